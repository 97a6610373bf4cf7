//! One test for each dialect of prose help.

use super::{brief, names, one_page, outline, surface};

#[test]
fn argparse_subcommands_are_found_without_their_aliases() {
    let root = "\
usage: tool [-h] [--db DB] {plant,uproot,rm} ...

positional arguments:
  {plant,uproot,rm}
    plant            Plant a seed
    uproot (rm)      Take a plant out

options:
  -h, --help         show help
  --db DB            where the beds are kept
";
    let plant = "\
usage: tool plant [-h] --bed BED [--sun {full,shade}] [--tag TAG [TAG ...]]
                  [--water | --no-water]
                  seed [note]

positional arguments:
  seed                 what to plant
  note

options:
  -h, --help           show help
  --bed BED, -b BED    where it goes, unlike
                       --pot which is gone
  --sun {full,shade}   light (default: full)
  --tag TAG [TAG ...]
  --water, --no-water  water it at once
";
    let found = surface(&[("--help", 0, root), ("plant --help", 0, plant)]);
    let expected = "plant <seed>! <note> --help,-h:Switch --bed,-b! --sun{full,shade}=full --tag* \
                    --water,--no-water:Switch";
    assert_eq!(outline(&found), [expected, "uproot"]);
    assert_eq!(found.commands[0].description, "Plant a seed");
    assert_eq!(brief(&found.global_parameters), "--help,-h:Switch --db");
    assert!(found.known && !found.first_word_is_data);
}

#[test]
fn a_positional_enum_is_no_command() {
    let found = one_page("usage: tool [-h] {oak,elm}\n\npositional arguments:\n  {oak,elm}  the tree\n");
    assert_eq!(outline(&found), ["<oak|elm>!{oak,elm} -h:Switch"]);
}

#[test]
fn click_groups_are_followed_to_their_leaves() {
    let group = |words: &str, row: &str| {
        format!("Usage: tool {words}[OPTIONS] COMMAND [ARGS]...\n\n  Tend it.\n\nCommands:\n  {row}\n")
    };
    let add = "\
Usage: tool bed add [OPTIONS] NAME [SEEDS]...

  Dig a new bed. Pass
  --deep to dig further.

Options:
  -w, --width INTEGER RANGE  In feet  [default: 4; 1<=x<=9]
  --soil [clay|sand]         [required]
  --edge / --no-edge         Edge it
  --plan FILE
";
    let (root, bed) = (group("", "bed  Beds"), group("bed ", "add"));
    let found = surface(&[("--help", 0, &root), ("bed --help", 0, &bed), ("bed add --help", 0, add)]);
    let expected = "bed add <NAME>! <SEEDS>* --width,-w:Integer=4 --soil!{clay,sand} \
                    --edge,--no-edge:Switch --plan:File";
    assert_eq!(outline(&found), [expected]);
    assert!(found.commands[0].description.starts_with("Dig a new bed."));
}

#[test]
fn boxes_are_read_like_plain_sections() {
    let root = "
 Usage: tool [OPTIONS] COMMAND [ARGS]...

╭─ Commands ───────────╮
│ sow    Sow a row of  │
│        seeds         │
╰──────────────────────╯
╭─ Autumn ─────────────╮
│ reap   Bring it in   │
╰──────────────────────╯
";
    let sow = "
 Usage: tool sow [OPTIONS] ROW

╭─ Arguments ──────────────────────────────────────────╮
│ *    row      INTEGER  Which row [required]          │
╰──────────────────────────────────────────────────────╯
╭─ Options ────────────────────────────────────────────╮
│ *  --seed  -s               TEXT   Kind [required]   │
│    --wet       --no-wet            Soak them first   │
│    --gap                    FLOAT  [default: 0.5]    │
╰──────────────────────────────────────────────────────╯
";
    let reap = " Usage: tool reap [OPTIONS]";
    let found = surface(&[("--help", 0, root), ("sow --help", 0, sow), ("reap --help", 0, reap)]);
    assert_eq!(
        outline(&found),
        ["sow <ROW>:Integer! --seed,-s! --wet,--no-wet:Switch --gap:Number=0.5", "reap"]
    );
}

#[test]
fn docopt_commands_come_from_the_usage_lines() {
    let found = one_page(
        "\
Usage:
  tool hive new <name>...
  tool hive (open|shut) <name> [--smoke=<puffs>]
  tool count [-a | --all]
  tool -h | --help

Options:
  -h --help        Show this.
  -a --all         Drones too.
  --smoke=<puffs>  How much [default: 2].
",
    );
    let expected = [
        "hive new <name>!*",
        "hive open <name>! --smoke=2",
        "hive shut <name>! --smoke=2",
        "count --all,-a:Switch",
    ];
    assert_eq!(outline(&found), expected);
    assert_eq!(brief(&found.global_parameters), "--help,-h:Switch");
}

#[test]
fn clap_long_help_gives_values_and_defaults() {
    let root = "Usage: tool <COMMAND>\n\nCommands:\n  bake, b  Bake\n  ...      And more\n  help     Help\n";
    let bake = "\
Usage: tool bake [OPTIONS] --heat <N> <LOAF>

Arguments:
  <LOAF>
          Which loaf

Options:
  -v, --verbose...
          Say more
      --heat <N>
          Degrees

      --crust[=<KIND>]
          How it ends up

          Possible values:
          - soft: Pale
          - hard: Dark

          [default: soft]
";
    let found = surface(&[("--help", 0, root), ("bake --help", 0, bake)]);
    assert_eq!(
        outline(&found),
        ["bake <LOAF>! --verbose,-v:Switch* --heat:Integer! --crust?{soft,hard}=soft", "help"]
    );
    assert!(found.commands[0].parameters[3].joined);
}

#[test]
fn cobra_topics_and_global_flags_stay_out_of_the_commands() {
    let root = "\
Usage:
  tool [command]

Available Commands:
  brew        Brew a pot

Flags:
      --config string   settings

Additional help topics:
  tool leaves     About leaves
";
    let brew = "\
Usage:
  tool brew <tea> [flags]

Aliases:
  brew, steep

Examples:
  tool brew green --minutes 3   # a light one

Flags:
  -m, --minutes int     how long (default 4)
      --with strings    additions
      --cup string      which cup (default \"blue\")

Global Flags:
      --config string   settings
";
    let found = surface(&[("--help", 0, root), ("brew --help", 0, brew)]);
    assert_eq!(outline(&found), ["brew <tea>! --minutes,-m:Integer=4 --with* --cup=blue"]);
    assert_eq!(found.commands[0].examples, [["green", "--minutes", "3"]]);
}

#[test]
fn urfave_categories_divide_the_commands() {
    let root = "\
NAME:
   tool - keeps bees

USAGE:
   tool [global options] command [command options] [arguments...]

COMMANDS:
   help, h  Shows help
   spring:
     split, s  Split a hive
   summer:
     spin  Spin the combs

GLOBAL OPTIONS:
   --yard value, -y value  which yard (default: \"home\")
";
    let found = one_page(root);
    assert_eq!(names(&found), ["help", "split", "spin"]);
    assert_eq!(brief(&found.global_parameters), "--yard,-y=home");
}

#[test]
fn commander_names_keep_their_colons() {
    let root = "\
Usage: tool [options] [command]

Commands:
  wool:dye|d [options] <colour>  Dye a skein
  wool:wind [count]              Wind it
";
    assert_eq!(outline(&one_page(root)), ["wool:dye <colour>!", "wool:wind <count>"]);
}

#[test]
fn yargs_types_come_from_tags() {
    let root = "\
tool [script]

Commands:
  tool fold <sheet>  Fold a sheet   [aliases: f]
";
    let fold = "\
tool fold <sheet>

Positionals:
  sheet  Which one                  [number] [required]

Options:
      --help   Show help                      [boolean]
  -s, --shape  What to make
                   [required] [choices: \"crane\", \"boat\"]
      --marks  Pencil marks                     [array]
";
    let found =
        surface(&[("--help", 0, root), ("fold --help", 0, fold), ("zzunknown", 1, "cannot start it")]);
    assert_eq!(outline(&found), ["fold <sheet>:Number! --help:Switch --shape,-s!{crane,boat} --marks*"]);
    assert!(found.first_word_is_data);
}

#[test]
fn oclif_topics_are_groups() {
    let root = "USAGE\n  $ tool [COMMAND]\n\nTOPICS\n  kiln  Kilns\n\nCOMMANDS\n  glaze  Glaze a pot\n";
    let kiln = "USAGE\n  $ tool kiln:COMMAND\n\nCOMMANDS\n  kiln:fire  Fire it\n";
    let fire = "\
USAGE
  $ tool kiln:fire POT -c <value> [--air
    rich|lean]

ARGUMENTS
  POT  Which pot

FLAGS
  -c, --cone=<value>  (required) How hot
      --air=<option>  [default: rich] Atmosphere
                      <options: rich|lean>
";
    let found = surface(&[("--help", 0, root), ("kiln --help", 0, kiln), ("kiln:fire --help", 0, fire)]);
    assert_eq!(outline(&found), ["kiln:fire <POT>! --cone,-c! --air{rich,lean}=rich", "glaze"]);
}

#[test]
fn picocli_rows_need_no_heading() {
    let found = one_page(
        "\
Usage: tool [-hV] -k=<key> <file>...
Tunes some scores.
      <file>...     The scores.
  -h, --help        Show help.
  -k, --key=<key>   Valid values: major, minor
  -V, --version     Show the version.
",
    );
    assert_eq!(
        outline(&found),
        ["<file>:File!* --help,-h:Switch --key,-k!{major,minor} --version,-V:Switch"]
    );
    assert!(found.first_word_is_data);
}

#[test]
fn thor_pages_are_found_behind_the_help_command() {
    let root = "Commands:\n  tool help [COMMAND]  # Describe one\n  tool knit SIZE       # Knit a sock\n";
    let knit = "\
Usage:
  tool knit SIZE --yarn=YARN

Options:
  -y, --yarn=YARN            # What from
      [--heel], [--no-heel]  # Turn a heel
      [--rows=N]             # How long
                             # Default: 40
";
    let found = surface(&[("--help", 0, root), ("help knit", 0, knit)]);
    assert_eq!(outline(&found)[1], "knit <SIZE>! --yarn,-y! --heel,--no-heel:Switch --rows:Integer=40");
}

#[test]
fn only_what_every_form_needs_is_required() {
    let found = one_page(
        "\
Usage: tool [OPTION]... FROM TO
  or:  tool [OPTION]... -t DIR FROM
Moves sheep.

  -a, --all                  lambs too
      --dog[=NAME]           use a dog
  -t, --to=DIR               the field
      --[no-]count           count them
      --a-rather-long-flag=N how many
",
    );
    let expected = "<FROM>! <TO> --all,-a:Switch --dog? --to,-t:Folder --count,--no-count:Switch \
                    --a-rather-long-flag:Integer";
    assert_eq!(outline(&found), [expected]);
}

#[test]
fn single_dash_flags_are_read_from_stderr() {
    let help =
        "Usage of tool:\n  -depth int\n    \thow deep (default 3)\n  -v\tsay more\n  -wet\n    \train\n";
    assert_eq!(outline(&surface(&[("--help", 2, help)])), ["-depth:Integer=3 -v:Switch -wet:Switch"]);
}

#[test]
fn hand_written_rows_carry_words_and_parameters() {
    let found = one_page(
        "\
tool - a ledger of eggs

Usage: tool <command>

Commands:
  hen add --name <name> [--age N]   Add a hen
  hen show <id>                     Show one
  collect - Gather the eggs
      --basket NAME   Which basket
  sell                              Sell them

Options for sell:
  --price NUMBER   For a dozen
",
    );
    let expected =
        ["hen add --name! --age:Integer", "hen show <id>!", "collect --basket", "sell --price:Number"];
    assert_eq!(outline(&found), expected);
}

#[test]
fn commands_may_stand_in_a_grid_or_a_comma_list() {
    let grid = "Standard commands\nsaw     plane    sand\nwax\n\nWax commands (see the `wax' command)\nbee   oil   soy\n";
    assert_eq!(names(&one_page(grid)), ["saw", "plane", "sand", "wax"]);
    assert_eq!(names(&one_page("All commands:\n\n    saw, plane,\n    sand\n")), ["saw", "plane", "sand"]);
    assert_eq!(names(&one_page("Usage: tool CMD\nCommands: saw, plane\n")), ["saw", "plane"]);
}

#[test]
fn rows_under_an_unknown_heading_need_help_of_their_own() {
    let root = "usage: tool <command>\n\nin the morning\n   wake    Get up\n\ncolours\n   red     Warm\n";
    let manual = "TOOL-WAKE(1)   Manual   TOOL-WAKE(1)\n\nSYNOPSIS\n   tool wake\n\nEXAMPLES\n   o---o---A  a diagram\n";
    let short = "usage: tool wake [--early]\n";
    let found = surface(&[("-h", 0, root), ("wake --help", 0, manual), ("wake -h", 129, short)]);
    assert_eq!(outline(&found), ["wake --early:Switch"]);
    assert_eq!(found.help_args, ["-h"]);
}

#[test]
fn a_command_with_work_of_its_own_stays_beside_its_children() {
    let root = "Usage: tool <command>\n\nCommands:\n  shelf  Shelves\n";
    let shelf = "usage: tool shelf [-v]\n   or: tool shelf add <name>\n   or: tool shelf drop <name>\n";
    let found = surface(&[("--help", 0, root), ("shelf --help", 0, shelf)]);
    assert_eq!(names(&found), ["shelf", "shelf add", "shelf drop"]);
}

#[test]
fn a_tool_without_help_is_one_unknown_command() {
    let found = one_page("");
    assert_eq!(names(&found), [""]);
    assert!(!found.known);
}

#[test]
fn line_ends_a_bom_and_colours_change_nothing() {
    let help = "Usage: tool <command>\n\nCommands:\n  mow <lawn>  Mow it\n";
    let dressed = format!("\u{feff}{}", help.replace('\n', "\r\n").replace("mow", "\u{1b}[1mmow\u{1b}[0m"));
    assert_eq!(outline(&one_page(&dressed)), ["mow <lawn>!"]);
}

#[test]
fn an_example_that_starts_with_a_path_names_no_command() {
    let help = "\
Usage: /opt/bin/tool [OPTION]... [FILE]...

  -c, --check, --check=MODE  only check

To name a file that starts with a dash, use one of these commands:
  /opt/bin/tool -- -x

  /opt/bin/tool ./-x
";
    assert_eq!(outline(&one_page(help)), ["<FILE>:File* --check,-c?"]);
}

#[test]
fn a_heading_needs_no_colon_and_no_blank_line_above_it() {
    let found = one_page(
        "\n  Keeps bees\n\n  Usage\n    $ tool [command]\n  Commands\n    init\n    feed [--syrup]\n",
    );
    assert_eq!(outline(&found), ["init", "feed --syrup:Switch"]);
}

#[test]
fn a_tagline_that_opens_with_the_name_of_the_tool_is_no_command() {
    let help = "Usage: tool [OPTIONS] COMMAND\n\n  tool — Keeps bees\n\nCommands:\n  feed  Feed them\n";
    let refusal = "Usage: tool [OPTIONS] COMMAND\n\nError: No such command 'tool'.";
    assert_eq!(names(&surface(&[("--help", 0, help), ("tool --help", 2, refusal)])), ["feed"]);
}

#[test]
fn a_bare_list_is_closed_for_a_status_and_not_for_anything_else() {
    let found = one_page(
        "Usage: tool [options]\n\n  --status <s>  Filter (new, fed, lost)\n  --show <s>    Columns (age, hive, mood)\n",
    );
    assert_eq!(outline(&found), ["--status{new,fed,lost} --show"]);
}

#[test]
fn a_description_may_stand_only_behind_the_help_command() {
    let help = "Usage: tool action\n\nActions:\n  feed HIVE\n  help [ACTION]\n";
    let found = surface(&[("--help", 0, help), ("help feed", 0, "  feed HIVE\n    Feeds a hive.\n")]);
    assert_eq!(found.commands[0].description, "Feeds a hive.");
}

#[test]
fn a_fenced_sample_lists_no_commands() {
    let help = "Usage: tool [flags] [job]\n\nRuns the jobs of a file like this:\n\n'''\ntasks:\n  echo   Say it\n'''\n\nOptions:\n  --all  All\n";
    assert_eq!(outline(&one_page(help)), ["<job> --all:Switch"]);
}

#[test]
fn a_shortcut_with_a_plus_is_a_command() {
    assert_eq!(
        names(&one_page("Usage: tool COMMAND\n\nCommands:\n  feed  Feed them\n  +all  Feed all\n")),
        ["feed", "+all"]
    );
}
