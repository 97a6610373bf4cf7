//! Calls that work on files and folders.

use cli_audit::terms::Status;

use crate::{assert_status, calls, listing, prose, tool};

#[test]
fn a_file_gives_way_to_the_folder_that_an_error_misses() {
    let cases = r#"'') no 'accepts 1 arg(s), received 0';; *) [ -d "$1" ] || no "Directory $1 does not exist"; echo ok;;"#;
    let tool = prose("Usage: tool [PATH]", cases);
    assert_eq!(calls(&tool), ["samplepath-dir"]);
    assert_status(&tool, "C6", Status::Pass);
}

#[test]
fn the_folder_that_init_made_is_given_to_the_other_commands() {
    let help = listing(&["init --store <FILE>   Start one", "count --from <FILE>  Count it"]);
    let cases = r#"'init --store '*) [ -e "$3" ] && no "   ! $3 already exists"; mkdir "$3"; echo 1 > "$3/n";;
'count --from '*) cat "$3/n";;"#;
    assert_eq!(calls(&prose(&help, cases)), ["--store samplestore.txt", "--from samplestore.txt"]);
}

#[test]
fn a_new_mode_destroys_nothing() {
    let help = listing(&["add <name>  Add one", "clean       Clean up"]);
    let cases = r#"'add '*) echo "$2" >> "$store"; echo ok;; clean) chmod 600 "$store"; echo ok;;"#;
    assert_ne!(crate::verdict(&prose(&help, cases), "S1").status, Status::Fail);
}

#[test]
fn a_filter_whose_help_is_on_stderr_is_given_input() {
    let tool = tool(
        r#"[ "$1" = --help ] && { echo 'Usage: tool [-x]

It reads standard input.' >&2; exit; }; [ $# = 0 ] || exit 2; tr a b"#,
    );
    assert_status(&tool, "C1", Status::Fail);
}

#[test]
fn a_folder_that_is_read_holds_a_file() {
    let cases = r#"-*) exit 2;; *) ls "$1" | sed 's/^/note: /'; echo '{}';;"#;
    assert_status(&prose("Usage: tool <DIR>", cases), "C1", Status::Fail);
}

#[test]
fn a_command_that_works_on_its_input_may_read_it_before_it_refuses_a_value() {
    let cases = r#"''|-*) exit 2;; *) cat > /dev/null; case $1 in *';'*) no refused;; esac; echo ok;;"#;
    let report = crate::narrowed(&prose("Usage: tool <bed>", cases), &["E7", "G8"]);
    assert_eq!(report.rule("E7").unwrap().status, Status::Pass);
}

#[test]
fn a_list_of_a_file_that_is_absent_is_no_empty_list() {
    let help = listing(&["new <FILE>   Make one", "list <FILE>  List it"]);
    let cases =
        r#"'new '*) printf '\377' > "$2";; 'list '*) [ -f "$2" ] || no "$2: no such file"; echo '[]';;"#;
    assert_ne!(crate::verdict(&prose(&help, cases), "O5").status, Status::Fail);
}
