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

#[test]
fn an_output_gets_a_name_that_no_earlier_call_took() {
    let commands = [
        command("new", "Write a page", &["--output"]),
        command("shift", "Write a copy", &["--file", "--output"]),
    ];
    let cases = r#"'new --output '*) echo sealed > "$3"; echo "{\"path\":\"$3\"}";;
'shift --file '*) [ -e "$5" ] && fail 30 EXISTS "$5 already exists"
  grep -qsx sealed "$3" || fail 2 INVALID "$3 is no page"; echo x > "$5"; echo '{}';;"#;
    let commands = commands.join(",").replace("string", "path");
    assert_eq!(calls(&declared(&commands, cases))[1], "--file sampleoutput.txt --output sampleoutpuu.txt");
}

#[test]
fn a_record_is_made_with_the_role_that_a_command_needs() {
    let role = r#"{"name":"--role","type":"string","required":true,"enum":["clerk","head","guest"]}"#;
    let commands =
        [command("staff add", "Add one", &["--name", role]), command("approve", "Approve", &["--staff-id"])];
    let cases = r#"'staff add --name '*) echo "$4 $6" >> "$store"; echo "{\"id\":\"$4\"}";;
'approve --staff-id '*) grep -qs "^$3 " "$store" || fail 20 NOT_FOUND "No staff '$3'"
  grep -qx "$3 head" "$store" || fail 30 PRECONDITION 'Only a head may'; echo '{}';;"#;
    assert!(calls(&declared(&commands.join(","), cases))[1].starts_with("--staff-id samplenam"));
}

#[test]
fn a_record_is_given_a_long_history() {
    let commands =
        [command("deploy", "Deploy one", &["--id"]), command("undo", "Take a deploy back", &["--id"])];
    let cases = r#"'deploy --id '*) KNOWN; known "$3"; echo x >> ~/"$3"; echo '{}';;
'undo --id '*) KNOWN; known "$3"; [ "$(cat ~/"$3" | wc -l)" -ge 3 ] || fail 30 PRECONDITION 'Too early'; echo '{}';;"#;
    assert!(call_of(&commands, cases).starts_with("--id samplenam"));
}

#[test]
fn a_placeholder_in_a_batch_gives_way_to_an_id() {
    let input = r#"{"name":"--json-input","type":"boolean","required":true,"description":"Such as [{\"member\": \"<id>\"}]"}"#;
    let cases = r#"'batch --json-input') KNOWN; known "$(jq -r '.[0].member')"; echo '{}';;"#;
    assert_eq!(call_of(&[command("batch", "Mark many", &[input])], cases), "--json-input");
}

#[test]
fn a_record_in_the_wrong_state_is_a_failed_precondition() {
    let commands = [command("lease", "Hand one out", &["--worker"]), command("settle", "End one", &["--id"])];
    let cases = r#"'lease --worker '*) echo "$3" > ~/worker; echo "{\"id\":\"$(cat "$store")\"}";;
'settle --id '*) KNOWN; known "$3"; [ -f ~/worker ] || fail 1 NOT_LEASED 'Lease it'; echo '{}';;"#;
    assert_status(&keeper(&commands, &cases.replace("KNOWN", KNOWN)), "X7", Status::Fail);
}

#[test]
fn a_token_that_the_tool_issues_is_used() {
    let token = r#"{"name":"--token","type":"string"}"#;
    let commands =
        [command("mint", "Issue an access token", &[]), command("fire", "Fire the kiln", &[token])];
    let cases = r#"mint) echo t-1 > ~/key; echo '{"token":"t-1"}';;
'fire --token t-1') [ -f ~/key ] && echo '{}';; fire*) fail 10 NO_BADGE 'Who are you?';;"#;
    assert_eq!(calls(&declared(&commands.join(","), cases))[1], "--token t-1");
}
