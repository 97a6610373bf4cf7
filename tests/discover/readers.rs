//! The readers that also serve errors and documents, and what holds for any input.

use cli_audit::help::{examples, listed_choices, usage_parameters};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

use super::{brief, explore};

#[test]
fn closed_sets_are_read_from_any_wording() {
    let texts = [
        "must be one of low, high",
        "invalid choice: 'x' (choose from 'low', 'high')",
        "Level [possible values: low, high] [default: low]",
        "Level (low|high)",
        "Level: low | high",
        "Valid levels are low and high.",
        "must be 'low' or 'high', got 'x'",
        "'x' is not one of 'low', 'high'.",
        "One of: low (the default), high",
        "must be one of [\"low\", \"high\"]",
    ];
    for text in texts {
        assert_eq!(listed_choices(text), ["low", "high"], "{text}");
    }
}

#[test]
fn examples_and_sentences_are_no_closed_sets() {
    let texts = [
        "Level, e.g. low|high",
        "one of low, high, etc.",
        "must be a number, or empty",
        "expected integer or string",
        "Read from one of the files, then stop",
        "Pipe it: tool list | head",
    ];
    for text in texts {
        assert_eq!(listed_choices(text), [""; 0], "{text}");
    }
}

#[test]
fn errors_name_parameters() {
    let words = ["pot".to_owned(), "add".to_owned()];
    let read = |text| brief(&usage_parameters(text, &words));
    assert_eq!(read("Usage: tool pot add <id> --size <n> [--wet]"), "<id>! --size:Integer! --wet:Switch");
    assert_eq!(read("No size. Usage: tool pot add --sun full|shade."), "--sun!{full,shade}");
    assert_eq!(read("Unknown flag --zz. Valid flags: --size, --wet"), "--size? --wet?");
    assert_eq!(read("Usage: tool pot drop <id>"), "");
}

#[test]
fn calls_are_found_in_markdown() {
    let text = "\
tool is a shed. Run `tool add 'big pot' --size 3` or `tool show <id>`.

```sh
$ echo x | ./tool load --from - > out.json
python3 -m tool list \\
  --all  # everything
other list
```
";
    let calls: Vec<_> = examples(text, "tool").iter().map(|call| call.join("+")).collect();
    assert_eq!(calls, ["add+big pot+--size+3", "load+--from+-", "list+--all"]);
}

/// Text made of the pieces that the readers react to.
fn help_like() -> impl Strategy<Value = String> {
    let pieces = "Usage: ~Commands:\n~Options:\n~tool ~add~ ~  ~\n~\n  ~\n    ~\t~-a~--all~--[no-]x~=~[~]~<~>~(~)~{~}~|~,~\
                  ...~:~FILE~é~…~│~╭─~\u{8}~\u{a0}~'~\"~`~*~one of ~default: ~ - ~$ ~valid ~python -m ";
    let pieces: Vec<_> = pieces.split('~').collect();
    prop::collection::vec(prop::sample::select(pieces), 0..60).prop_map(|pieces| pieces.concat())
}

fn json_like() -> impl Strategy<Value = Value> {
    let keys = "commands name parameters options usage type enum long short properties required examples add";
    let key = prop::sample::select(keys.split(' ').map(str::to_owned).collect::<Vec<_>>());
    let short = help_like().prop_map(|text| text.chars().take(12).collect::<String>());
    let leaf = prop_oneof![
        short.prop_map(Value::from),
        key.clone().prop_map(Value::from),
        any::<bool>().prop_map(Value::from)
    ];
    leaf.prop_recursive(5, 40, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((key.clone(), inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

/// Reads `text` in every way. What comes out, and how often the tool is asked, is bounded by its length.
fn read_every_way(text: &str) -> Result<(), TestCaseError> {
    let (found, asked) = explore(&[], |_| (0, text.to_owned()));
    let found = found.unwrap_or_default();
    let parameters: usize = found.commands.iter().map(|command| command.parameters.len()).sum();
    let others = examples(text, "tool").len() + listed_choices(text).len();
    let from_errors = usage_parameters(text, &[]).len() + usage_parameters(text, &["add".to_owned()]).len();
    prop_assert!(found.commands.len() + parameters + others + from_errors + asked.len() <= text.len() + 4);
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_read_within_its_size(text in help_like()) {
        read_every_way(&text)?;
    }

    #[test]
    fn any_json_is_read_within_its_size(value in json_like()) {
        read_every_way(&serde_json::json!({"commands": value}).to_string())?;
    }
}
