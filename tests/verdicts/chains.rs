//! Working calls that need several earlier ones, or values that depend on each other.

use cli_audit::terms::Status;

use crate::{assert_status, calls, command, declared, keeper};

/// `known ID` fails unless `add` made that record.
const KNOWN: &str = r#"known() { grep -qsxF "$1" "$store" || fail 20 NOT_FOUND "No member '$1'"; }"#;

fn call_of(commands: &[String], cases: &str) -> String {
    calls(&keeper(commands, &cases.replace("KNOWN", KNOWN))).pop().unwrap()
}

#[test]
fn two_values_of_one_format_are_put_in_order() {
    let time = |name| format!(r#"{{"name":"--{name}","type":"datetime","required":true}}"#);
    let cases = r#"'book --starts '2031*' --ends '2031*) [ "$3" = "$5" ] && fail 2 INVALID '--ends must be later than --starts'; echo '{}';;"#;
    let call = call_of(&[command("book", "Book", &[&time("starts"), &time("ends")])], cases);
    assert_eq!(call, "--starts 2031-01-15T10:00:00Z --ends 2031-01-15T10:00:01Z");
}

#[test]
fn a_value_moves_to_the_range_that_an_error_states() {
    let cases = "'hire --born 2021-01-15 --age 18') echo '{}';;
        'hire --born 2021-01-15 '*) fail 2 INVALID '--age must be between 18 and 67';;
        'hire --born 2031-01-15 '*) fail 2 INVALID '--born must not be in the future';;
        'hire '*) fail 2 INVALID '--born must be YYYY-MM-DD';;";
    let call = call_of(&[command("hire", "Hire", &["--born", "--age"])], cases);
    assert_eq!(call, "--born 2021-01-15 --age 18");
}

#[test]
fn a_list_with_commas_gets_two_records() {
    let members =
        r#"{"name":"--members","type":"string","required":true,"description":"Comma-separated ids"}"#;
    let cases = r#"'team --members '*) KNOWN; known "${3%,*}"; known "${3#*,}"
  [ "${3%,*}" = "${3#*,}" ] && fail 2 INVALID 'A team needs two'; echo '{}';;"#;
    assert_eq!(
        call_of(&[command("team", "Form a team", &[members])], cases),
        "--members samplenamf,samplename"
    );
}

#[test]
fn a_record_goes_through_each_status_of_a_workflow() {
    let status = r#"{"name":"--to","type":"string","required":true,"enum":["sent","checked","approved"]}"#;
    let commands = [command("move", "Move one on", &["--id", status]), command("pay", "Pay one", &["--id"])];
    let cases = r#"'move --id '*) KNOWN; known "$3"
  case "$(cat ~/"$3" 2>/dev/null) $5" in ' sent'|'sent checked'|'checked approved') ;; *) fail 30 INVALID_STATE 'not now';; esac
  echo "$5" > ~/"$3"; echo '{}';;
'pay --id '*) KNOWN; known "$3"; grep -qsx approved ~/"$3" || fail 30 INVALID_STATE 'not now'; echo '{}';;"#;
    assert!(call_of(&commands, cases).starts_with("--id samplenam"));
}

#[test]
fn a_file_that_one_command_writes_is_given_to_another() {
    let commands =
        [command("backup", "Save all", &["--file"]), command("load", "Read a backup", &["--file"])];
    let cases = r#"'backup --file '*) echo sealed > "$3"; echo '{}';;
'load --file '*) grep -qsx sealed "$3" || fail 2 INVALID 'not a backup'; echo '{}';;"#;
    assert!(call_of(&commands, cases).starts_with("--file samplefile."));
}

#[test]
fn values_that_depend_on_another_parameter_are_no_closed_set() {
    let value = r#"{"name":"--value","type":"string","required":true,"description":"size: 1 to 9; sun: full, half or shade"}"#;
    let tool = declared(&command("set", "Set", &[value]), "'set --value '*) echo '{}';;");
    assert_status(&tool, "D5", Status::Skip);
}

#[test]
fn a_chain_is_not_blamed_for_joining_a_record_with_itself() {
    let cases = r#"'drop --id '*) KNOWN; known "$3"; known "$5"
  [ "$3" = "$5" ] && fail 30 INVALID 'Not into itself'; echo "$5" > "$store"; echo '{}';;"#;
    let tool = keeper(
        &[command("drop", "Move one into another", &["--id", "--into"])],
        &cases.replace("KNOWN", KNOWN),
    );
    assert_status(&tool, "C5", Status::Pass);
}
