//! The one definition of the command line. Parsing, both kinds of help, the MCP schema and the
//! completions all come from it.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, Resettable, TypedValueParser};
use clap::{Arg, ArgAction, ArgGroup, Args, Command, CommandFactory, Parser, Subcommand, ValueHint};

use super::issues::{IssueStatus, IssueType};
use crate::terms::{Depth, Dimension, Edition, Layer, Level, Priority};

/// The command that a first word which names a program is short for.
pub const DEFAULT_COMMAND: &str = "check";

/// Flags that ask about this program, in place of running a command.
pub const QUESTIONS: [&str; 4] = ["help", "version", "brief", "mcp-schema"];

/// Tells whether a command-line program is fit for AI agents to call
#[derive(Parser)]
#[command(
    name = "cli-audit",
    disable_help_flag = true,
    disable_help_subcommand = true,
    args_override_self = true
)]
#[command(override_usage = "cli-audit <COMMAND> [OPTIONS]\n       cli-audit <TARGET> [OPTIONS]")]
struct Cli {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    globals: Globals,
}

#[derive(Args)]
#[command(next_help_heading = "Global options", next_display_order = 100)]
pub struct Globals {
    /// Print JSON, for programs
    #[arg(long, global = true, overrides_with = "human")]
    pub agent: bool,
    /// Print text, for people
    #[arg(long, global = true)]
    pub human: bool,
    /// Keep only these fields of the result, such as gate,summary.failed
    #[arg(long, global = true, value_name = "NAMES", value_delimiter = ',')]
    pub fields: Vec<String>,
    /// Print nothing on stderr but an error
    #[arg(long, short, global = true)]
    pub quiet: bool,
    /// Write nothing, and show what would be done
    #[arg(long, global = true)]
    pub dry_run: bool,
    /// Replace an existing file; with --no-sandbox, also run the probes that write
    #[arg(long, global = true)]
    pub yes: bool,
    /// Leave the target's own text out of the result
    #[arg(long, global = true)]
    pub sanitize: bool,
    /// Say in one paragraph what cli-audit is
    #[arg(long, global = true)]
    pub brief: bool,
    /// Describe the commands as MCP tools
    #[arg(long, global = true)]
    pub mcp_schema: bool,
    /// Show the help
    #[arg(long, short, global = true)]
    pub help: bool,
    /// Show the version
    #[arg(long, short = 'V', global = true)]
    pub version: bool,
}

#[derive(Subcommand)]
pub enum Action {
    /// Audit a program, and award it a level
    Check(Box<CheckArgs>),
    /// List a program's commands and parameters, and how each is called
    Discover(DiscoverArgs),
    /// Write a cli-audit.toml to start from
    Init(InitArgs),
    /// Record a program's contract and verdicts in a file
    Snapshot(SnapshotArgs),
    /// Show what changed since a snapshot, and what of it breaks callers
    Diff(DiffArgs),
    /// List the rules, or explain one
    Rules(RulesArgs),
    /// List the guides for agents, or show one
    Skills {
        /// The skill to show
        #[arg(value_parser = PossibleValuesParser::new(super::agent::skill_names()))]
        name: Option<String>,
    },
    /// Keep feedback about cli-audit on this machine
    #[command(subcommand)]
    Issue(IssueAction),
    /// Print a completion script for a shell
    Completions {
        /// The shell that will load the script
        shell: clap_complete::Shell,
    },
}

/// What every command that starts a target takes.
#[derive(Args)]
pub struct LaunchArgs {
    /// Run this many probes at once, in place of one more than there are cores
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// The time that one probe may take; a tool that starts slowly gets more unless this is given
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds, allow_negative_numbers = true)]
    pub timeout: Option<Duration>,
    /// The folder that holds the target's agent/ and AGENTS.md, when it is not found from the target
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub project_root: Option<PathBuf>,
    /// Pass a variable to the target, and mask its value in every output
    #[arg(long, value_name = "NAME[=VALUE]", value_parser = variable, help_heading = "Containment")]
    pub env: Vec<String>,
    /// Let reading commands, and those named with --command, use the network
    #[arg(long, help_heading = "Containment")]
    pub network: bool,
    /// Run the target uncontained, with only the probes that read unless --yes is given
    #[arg(long, help_heading = "Containment")]
    pub no_sandbox: bool,
}

/// A target and its config.
#[derive(Args)]
pub struct ProbeArgs {
    /// A path or a name on PATH, or several words after `--`; ./cli-audit.toml can name it instead
    #[arg(value_hint = ValueHint::AnyPath)]
    pub target: Vec<String>,
    /// Read this config, in place of the cli-audit.toml at the project root
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub config: Option<PathBuf>,
    #[command(flatten)]
    pub launch: LaunchArgs,
}

/// Which rules there are.
#[derive(Args)]
pub struct CatalogueArgs {
    /// The edition of the spec
    #[arg(long, value_name = "EDITION", default_value = "0.1", ignore_case = true)]
    pub spec: Option<Edition>,
    /// Add the custom rules in this folder
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub rules_dir: Option<PathBuf>,
}

/// Narrows the rules by what they are.
#[derive(Args)]
pub struct FilterArgs {
    /// Only the rules of this layer
    #[arg(long, ignore_case = true, value_delimiter = ',', help_heading = "Narrowing")]
    pub layer: Vec<Layer>,
    /// Only the rules of this priority
    #[arg(long, ignore_case = true, value_delimiter = ',', help_heading = "Narrowing")]
    pub priority: Vec<Priority>,
    /// Only the rules of this dimension, by name or number
    #[arg(long, ignore_case = true, value_delimiter = ',', value_parser = dimension(), help_heading = "Narrowing")]
    pub dimension: Vec<Dimension>,
}

#[derive(Args)]
pub struct CheckArgs {
    /// The level that the gate needs
    #[arg(long, value_name = "LEVEL", default_value = "agent-friendly", ignore_case = true)]
    pub require: Option<Level>,
    /// Gate on "nothing got worse since this snapshot", and on a level only if one is asked for
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub baseline: Option<PathBuf>,
    /// How much to probe: quick awards no level, and exhaustive never stops early
    #[arg(long, default_value = "normal", ignore_case = true)]
    pub depth: Option<Depth>,
    /// With --human, list the rules that pass too
    #[arg(long, short)]
    pub verbose: bool,
    #[command(flatten)]
    pub catalogue: CatalogueArgs,
    #[command(flatten)]
    pub filter: FilterArgs,
    /// Only this rule
    #[arg(long, value_name = "ID", value_delimiter = ',', help_heading = "Narrowing")]
    pub rule: Vec<String>,
    /// Only this command of the target, such as "item list"
    #[arg(long, value_name = "WORDS", help_heading = "Narrowing")]
    pub command: Vec<String>,
    #[command(flatten)]
    pub probe: ProbeArgs,
    #[command(flatten)]
    pub reports: ReportArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Report files")]
pub struct ReportArgs {
    /// Also write the report as SARIF, for code scanning
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub sarif: Option<PathBuf>,
    /// Also write the report as JUnit XML, with a case for each rule
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub junit: Option<PathBuf>,
    /// Also write the report as Markdown
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub markdown: Option<PathBuf>,
    /// Also write a badge: shields.io JSON for a name that ends in .json, and else SVG
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub badge: Option<PathBuf>,
}

#[derive(Args)]
pub struct DiscoverArgs {
    /// Run each command until a call works, as an audit does, in place of only reading the help
    #[arg(long)]
    pub try_calls: bool,
    #[command(flatten)]
    pub probe: ProbeArgs,
}

#[derive(Args)]
pub struct InitArgs {
    /// A path or a name on PATH, or several words after `--`
    #[arg(required = true, value_hint = ValueHint::AnyPath)]
    pub target: Vec<String>,
    /// The config to write
    #[arg(long, value_name = "FILE", default_value = crate::config::FILE_NAME, value_hint = ValueHint::FilePath)]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub launch: LaunchArgs,
}

#[derive(Args)]
pub struct SnapshotArgs {
    /// The snapshot to write
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub output: PathBuf,
    #[command(flatten)]
    pub catalogue: CatalogueArgs,
    #[command(flatten)]
    pub probe: ProbeArgs,
}

#[derive(Args)]
pub struct DiffArgs {
    /// The snapshot to compare with
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub baseline: PathBuf,
    #[command(flatten)]
    pub catalogue: CatalogueArgs,
    #[command(flatten)]
    pub probe: ProbeArgs,
}

#[derive(Args)]
pub struct RulesArgs {
    /// The rule to explain
    pub id: Option<String>,
    #[command(flatten)]
    pub catalogue: CatalogueArgs,
    #[command(flatten)]
    pub filter: FilterArgs,
}

#[derive(Subcommand)]
pub enum IssueAction {
    /// Record a bug, a wrong verdict or a wish
    Create(NewIssueArgs),
    /// List the recorded issues, oldest first
    List {
        /// Only the issues of this type
        #[arg(long = "type", value_name = "TYPE")]
        kind: Option<IssueType>,
        /// Only the issues with this status
        #[arg(long)]
        status: Option<IssueStatus>,
    },
    /// Show one issue
    Show {
        /// The issue's id
        id: String,
    },
    /// Set an issue's status to closed
    Close {
        /// The issue's id
        id: String,
    },
    /// Move an issue to another status
    Transition {
        /// The issue's id
        id: String,
        /// The new status
        #[arg(long)]
        status: IssueStatus,
    },
}

#[derive(Args)]
#[command(group = ArgGroup::new("text").args(["message", "message_file"]).required(true).multiple(true))]
pub struct NewIssueArgs {
    /// The kind of feedback
    #[arg(long = "type", value_name = "TYPE")]
    pub kind: IssueType,
    /// What happened and what you expected; --message-file can stand in for it
    #[arg(long, value_name = "TEXT", value_hint = ValueHint::Other)]
    pub message: Option<String>,
    /// Add this file's text to the message; it may hold shell characters
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub message_file: Option<PathBuf>,
    /// The exit status of the call that went wrong
    #[arg(long, value_name = "N")]
    pub exit_code: Option<u8>,
}

/// The whole command tree.
pub fn definition() -> Command {
    with_opposites(Cli::command())
}

/// The global flags alone, which take a fraction of the time to build.
pub fn without_commands() -> Command {
    with_opposites(Globals::augment_args(Command::new(super::NAME).disable_help_flag(true)))
}

/// Gives `--x` a `--no-x` and `--no-x` an `--x`. Of a pair, the last one typed counts.
fn with_opposites(command: Command) -> Command {
    // Leaves a place in the help after each flag.
    let command = command.mut_args(|arg| {
        let place = arg.get_display_order() * 2;
        arg.display_order(place)
    });
    let opposite = |switch: &Arg| {
        let long = switch
            .get_long()
            .filter(|long| !QUESTIONS.contains(long) && !["agent", "human"].contains(long))?;
        let name = long.strip_prefix("no-").map_or_else(|| format!("no-{long}"), str::to_owned);
        let arg = Arg::new(name.clone())
            .long(name)
            .action(ArgAction::SetFalse)
            .overrides_with(switch.get_id())
            .help(format!("The opposite of --{long}"))
            .help_heading(Resettable::from(
                switch.get_help_heading().map(|heading| heading.to_owned().into()),
            ))
            .display_order(switch.get_display_order() + 1)
            .global(switch.is_global_set())
            // The spec's reserved flags are known by their one name.
            .hide(["quiet", "dry-run", "yes"].contains(&long));
        Some(arg)
    };
    let switches = command.get_arguments().filter(|arg| matches!(arg.get_action(), ArgAction::SetTrue));
    let opposites: Vec<Arg> = switches.filter_map(opposite).collect();
    command.args(opposites).mut_subcommands(with_opposites)
}

/// Whether the argument's value names a file or a folder.
pub fn is_path(arg: &Arg) -> bool {
    matches!(arg.get_value_hint(), ValueHint::AnyPath | ValueHint::FilePath | ValueHint::DirPath)
}

/// Whether the argument's value is prose, which may hold tabs and line breaks.
pub fn is_prose(arg: &Arg) -> bool {
    arg.get_value_hint() == ValueHint::Other
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds, from 0.001 to 86400")
}

fn variable(text: &str) -> Result<String, &'static str> {
    if text.is_empty() || text.starts_with('=') {
        return Err("expected NAME or NAME=VALUE");
    }
    Ok(text.to_owned())
}

/// Takes each spelling that a report shows: `exit-code`, `Exit Code` and `06`.
fn dimension() -> impl TypedValueParser<Value = Dimension> {
    let spellings = |dimension: &Dimension| {
        let number = dimension.id();
        let short = number.trim_start_matches('0').to_owned();
        PossibleValue::new(dimension.as_str()).aliases([number, short, dimension.title()])
    };
    PossibleValuesParser::new(Dimension::ALL.iter().map(spellings)).try_map(move |text| {
        Dimension::ALL
            .iter()
            .copied()
            .find(|known| spellings(known).matches(&text, true))
            .ok_or("unknown dimension")
    })
}
