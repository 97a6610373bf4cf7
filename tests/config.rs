//! Reading `cli-audit.toml`, and the one that `init` writes.

use std::path::Path;

use cli_audit::config::{self, ConfigFile};
use cli_audit::report::discovery::{DiscoveredCommand, Discovery};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn parse(text: &str) -> cli_audit::Result<ConfigFile> {
    ConfigFile::parse(text.to_owned(), Path::new("c.toml"))
}

/// The message and suggestion for a config of a tool that has `item list`.
fn refusal(text: &str) -> String {
    let checked = parse(text).and_then(|file| {
        file.check_rules(&["E1", "G8"])?;
        file.check_commands(&["item list".to_owned()])
    });
    let error = checked.unwrap_err();
    assert_eq!((error.code, error.exit_status()), ("INVALID_CONFIG", 2));
    format!("{} {}", error.message, error.suggestion)
}

fn project_file(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

/// The first TOML block of the manual's page, which uses every key.
fn manual_example() -> String {
    let page = std::fs::read_to_string(project_file("docs/config.md")).unwrap();
    page.split("```toml\n").nth(1).unwrap().split("```").next().unwrap().to_owned()
}

#[test]
fn a_slip_gets_its_line_and_the_nearest_match() {
    for (text, line, advice) in [
        ("\ntraget = 'x'", 2, "Did you mean `target`?"),
        ("require = 'agent-redy'", 1, "Did you mean `agent-ready`?"),
        ("[commands.'item list']\n\nargz = []", 3, "Did you mean `args`?"),
        ("[[waivers]]", 1, "Did you mean `waiver`?"),
        ("[[error]]\nargs = []\nkind = 'notfound'", 3, "Did you mean `not-found`?"),
        ("\n\n[commands.'item lst']\nargs = []", 3, "Did you mean `item list`?"),
        (
            "[[waiver]]\nrule = 'E1'\nreason = 'x'\n[[waiver]]\nrule = 'g88'\nreason = 'x'",
            5,
            "Did you mean `G8`?",
        ),
        ("[[waiver]]\nrule = 'E1'\ncommand = 'item'\nreason = 'x'", 3, "Did you mean `item list`?"),
        ("[[waiver]]\nrule = 'E1'\nreason = ' '", 3, "needs a reason"),
        ("[[waiver]]\nrule = 'E1'", 1, "`reason`"),
        ("[commands.'item list']\nexclude = ''", 2, "needs a reason"),
        ("target = 3", 1, "a string, or a list of strings"),
        ("\ntarget = [", 2, "unclosed array"),
        ("[env]\n'A=B' = 'x'", 2, "not the name of a variable"),
    ] {
        let refusal = refusal(text);
        assert!(refusal.starts_with(&format!("c.toml:{line}: ")) && refusal.contains(advice), "{refusal}");
    }
}

#[test]
fn a_config_cannot_loosen_containment() {
    for text in ["network = true", "no_sandbox = true", "sandbox = false"] {
        assert!(refusal(text).contains("unknown field"));
    }
    for name in ["/etc/x", "../x", "~/../x", "~//x", "a/../../x", "", "~/"] {
        assert!(refusal(&format!("[files]\n'{name}' = ''")).contains("not a file inside"), "{name}");
    }
}

#[test]
fn a_target_is_one_word_or_a_list_and_an_id_has_either_case() {
    assert_eq!(parse("target = './my tool'").unwrap().config.target, ["./my tool"]);
    assert_eq!(parse("target = ['sh', '-c', 'a | b']").unwrap().config.target, ["sh", "-c", "a | b"]);
    let file = parse("[[waiver]]\nrule = 'g8'\nreason = 'x'").unwrap();
    file.check_rules(&["G8"]).unwrap();
    assert_eq!(file.config.waivers[0].rule, "G8");
}

#[test]
fn crlf_a_bom_and_blank_lines_change_nothing() {
    let clean = manual_example();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("\u{feff}\n\n{clean}\n\n").replace('\n', "\r\n")).unwrap();
    let [saved, clean] = [ConfigFile::load(file.path()), parse(&clean)].map(|file| file.unwrap().config);
    assert_eq!(format!("{saved:?}"), format!("{clean:?}"));
}

#[test]
fn the_published_schema_accepts_the_manuals_example() {
    let text = std::fs::read_to_string(project_file("docs/schemas/config.json")).unwrap();
    let schema = serde_json::from_str(&text).unwrap();
    let accepts = |text: &str| jsonschema::is_valid(&schema, &toml::from_str(text).unwrap());
    assert!(accepts(&manual_example()));
    assert!(!accepts("traget = 'x'"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_config_is_read_or_refused_by_line(start in 0..900_usize, length in 0..40_usize, patch in "(?s).{0,3}") {
        let example = manual_example();
        let text: String = example.chars().take(start).chain(patch.chars()).chain(example.chars().skip(start + length)).collect();
        if let Err(error) = parse(&text) {
            prop_assert!(error.message.starts_with("c.toml:"));
        }
    }

    #[test]
    fn no_text_of_the_target_breaks_out_of_the_starter(text in "(?s)(.|[\n\r\"'\\\\\u{7f}\u{0}]){0,30}") {
        let command = |name: String, call| DiscoveredCommand {
            name,
            description: text.clone(),
            kind: String::new(),
            destructive: false,
            parameters: Vec::new(),
            call,
            stdin: None, setup: vec![vec![text.clone()]],
            problem: Some(text.clone()),
            attempt: vec![text.clone()],
argv: Vec::new(),
        };
        let commands = vec![command(text.clone(), None), command(format!("{text}2"), Some(vec![text.clone()]))];
        let discovery = Discovery { tool: text.clone(), calls_tried: true, first_word_is_data: false, global_parameters: Vec::new(), commands };
        let config = parse(&config::starter(std::slice::from_ref(&text), &discovery)).unwrap().config;
        prop_assert_eq!(config.commands.keys().collect::<Vec<_>>(), [&text]);
        prop_assert!(config.commands[&text].args.is_none() && config.waivers.is_empty());
        prop_assert_eq!(config.target, [text]);
    }
}
