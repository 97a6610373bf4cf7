//! Working calls that must be learned.

use cli_audit::terms::Status;

use crate::{assert_status, calls, command, declared, tool};

#[test]
fn a_call_is_learned_from_what_its_errors_say() {
    let tool = tool(
        r#"case "$*" in
--help) echo '{"commands":[{"name":"book","description":"Book a seat"}]}';;
'book --seat B12 --class first') [ -f .git/HEAD ] || fail 1 NO_REPO 'not a git repository'; echo '{}';;
'book --seat B12 --class '*) fail 2 INVALID "--class must be one of: first, second";;
'book --seat B12') fail 2 MISSING 'missing required flag --class';;
'book --seat '*) fail 2 INVALID "bad seat $3, e.g. B12";;
book) fail 2 MISSING 'missing required flag --seat';;
*) fail 2 USAGE 'unknown command';;
esac"#,
    );
    let found = cli_audit::audit::find_calls(&tool.options()).unwrap();
    assert_eq!(found.commands[0].call.as_ref().unwrap().join(" "), "--seat B12 --class first");
    assert_status(&tool, "D4", Status::Fail);
}

#[test]
fn a_value_follows_the_pattern_in_the_help_or_in_an_error() {
    let plate = r#"{"name":"--plate","type":"string","required":true,"pattern":"^[A-Z]{2}[0-9]$"}"#;
    let commands = [command("park", "Park", &[plate]), command("pay", "Pay", &["--bay"])].join(",");
    let cases = "'park --plate '[A-Z][A-Z][0-9]|'pay --bay B'[0-9]) echo '{}';;
        'pay --bay '*) fail 2 INVALID '--bay must match ^B[0-9]$';;";
    assert_eq!(calls(&declared(&commands, cases)), ["--plate AA1", "--bay B1"]);
}

#[test]
fn a_guess_that_leads_nowhere_is_taken_back() {
    let sum = r#"{"name":"tool","destructive":true,"parameters":[{"name":"file","type":"path","positional":true}]}"#;
    let cases =
        "'') fail 2 USAGE 'give a FILE';; *--yes*) fail 2 USAGE 'unknown option --yes';; *.txt) echo '{}';;";
    assert_eq!(calls(&declared(sum, cases)), ["samplefile.txt"]);
}

#[test]
fn init_is_pointed_at_the_working_folder() {
    let init =
        command("init", "Start", &[r#"{"name":"path","type":"path","positional":true,"required":true}"#]);
    let cases = r#"'init '*) mkdir -p "$2"; echo x > "$2/vault"; echo '{}';;
        stats) [ -f vault ] || fail 1 NO_VAULT 'no vault here'; echo '{}';;"#;
    assert_eq!(calls(&declared(&[init, command("stats", "Count", &[])].join(","), cases)), [".", ""]);
}

#[test]
fn records_are_chained_by_the_words_of_the_help_where_no_name_tells() {
    let client = r#"{"name":"--client","type":"string","required":true,"description":"Alias of the client"}"#;
    let commands = [
        command("enlist", "Take on a client", &["--alias", "--name"]),
        command("bill", "Raise an invoice", &[client]),
        command("invoice", "Show one invoice", &["--number"]),
        command("void", "Strike an invoice", &["--number"]),
    ];
    let cases = r#"'enlist --alias '*) echo "$3" > "$store"; echo "{\"alias\":\"$3\",\"name\":\"$5\"}";;
'bill --client '*) grep -qsxF "$3" "$store" || fail 20 NOT_FOUND 'no such client'
  echo INV-1 >> "$store"; echo "{\"number\":\"INV-1\",\"client\":\"$3\"}";;
'invoice --number INV-1') grep -qs INV-1 "$store" || fail 20 NOT_FOUND 'no such invoice'; echo '{}';;
'void --number INV-1 --yes') grep -qs INV-1 "$store" || fail 20 NOT_FOUND 'no such invoice'; sed 1q "$store" > ~/new; mv ~/new "$store"; echo '{}';;
'invoice --number '*|'void --number '*' --yes') fail 20 NOT_FOUND 'no such invoice';;
'void --number '*) fail 30 CONFIRMATION_REQUIRED 'add --yes';;"#;
    let tool = declared(&commands.join(","), cases);
    assert_eq!(calls(&tool)[1..], ["--client samplealias", "--number INV-1", "--number INV-1 --yes"]);
    assert_status(&tool, "C5", Status::Pass);
    assert_status(&tool, "S6", Status::Fail);
}

#[test]
fn a_file_that_an_error_misses_is_planted() {
    let cases = r#"build) [ -f site.json ] || fail 1 NO_SITE "no such file: $PWD/site.json"; echo '{}';;"#;
    assert_eq!(calls(&declared(&command("build", "Build", &[]), cases)), [""]);
}

#[test]
fn a_record_is_taken_through_as_many_states_as_a_command_needs() {
    let commands = ["claim", "nack", "retry"].map(|name| command(name, "Acts on a job", &["--id"]));
    let step = |name, from, to| {
        format!(
            r#"'{name} --id '*) grep -qsxF "$3" "$store" || fail 20 NOT_FOUND 'no such job'
  [ "$(cat ~/state 2>/dev/null)" = '{from}' ] || fail 30 INVALID_STATE 'not now'; echo {to} > ~/state; echo '{{}}';;"#
        )
    };
    let cases =
        [step("claim", "", "running"), step("nack", "running", "failed"), step("retry", "failed", "queued")];
    assert_eq!(calls(&crate::keeper(&commands, &cases.join("\n")))[4], "--id samplename");
}

#[test]
fn an_error_may_ask_for_an_integer_or_for_the_only_choice() {
    let commands = [command("move", "Move", &["--gap"]), command("sign", "Sign", &["--form"])].join(",");
    let cases = r#"'move --gap 1'|'sign --form graph') echo '{}';; 'move --gap '*) fail 2 BAD '--gap: invalid int value';;
        'sign --form '*) fail 2 BAD "--form: invalid choice (choose from 'graph')";;"#;
    assert_eq!(calls(&declared(&commands, cases)), ["--gap 1", "--form graph"]);
}

#[test]
fn an_id_that_feeds_a_delete_is_a_chain() {
    let cases = r#"'delete --id '*) grep -qsxF "$3" "$store" || fail 20 NOT_FOUND 'no such record'; : > "$store"; echo '{}';;"#;
    assert_status(&crate::keeper(&[command("delete", "Delete one", &["--id"])], cases), "C5", Status::Pass);
}
