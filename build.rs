//! Builds the rule files into the binary, with an index that lists them without parsing any.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

const DIMENSIONS: [&str; 11] = [
    "discoverability",
    "output",
    "error",
    "input",
    "safety",
    "exit-code",
    "composability",
    "naming",
    "meta",
    "feedback",
    "guardrails",
];

/// `exit-code` as the variant `ExitCode`.
fn variant(name: &str) -> String {
    name.split('-').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

/// Relocating the tables of a position-independent binary takes a third of the time of `--help`.
fn link_at_a_fixed_address() {
    let setting = |name| env::var(format!("CARGO_CFG_TARGET_{name}")).unwrap_or_default();
    if setting("OS") == "linux" && setting("ENV") == "gnu" && !setting("FEATURE").contains("crt-static") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    link_at_a_fixed_address();
    println!("cargo::rerun-if-changed=rules");
    for embedded in ["data/probes", "data/recipes", "agent"] {
        println!("cargo::rerun-if-changed={embedded}");
    }
    let mut rules = Vec::new();
    for (place, dimension) in DIMENSIONS.iter().enumerate() {
        for entry in fs::read_dir(Path::new("rules").join(dimension))? {
            let path = entry?.path();
            let text = fs::read_to_string(&path)?.replace("{{issue}}", "issue");
            let table: toml::Table = text.parse().map_err(|cause| format!("{}: {cause}", path.display()))?;
            let field = |key: &str| {
                let value = table.get(key).and_then(toml::Value::as_str).map(str::to_owned);
                value.ok_or_else(|| format!("{} has no `{key}`", path.display()))
            };
            let id = field("id")?;
            let summary = format!(
                "RuleSummary {{ id: Cow::Borrowed({id:?}), name: Cow::Borrowed({:?}), layer: Layer::{}, \
                 priority: Priority::{}, dimension: Dimension::{} }}",
                field("name")?,
                variant(&field("layer")?),
                field("priority")?,
                variant(&field("dimension")?),
            );
            rules.push(((place, id[..1].to_owned(), id.len(), id), summary, path.display().to_string()));
        }
    }
    rules.sort();
    let (mut index, mut files) = (String::new(), String::new());
    for (_, summary, path) in rules {
        writeln!(index, "{summary},")?;
        writeln!(files, "({path:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {path:?}))),")?;
    }
    let code =
        format!("static INDEX: &[RuleSummary] = &[{index}];\nstatic FILES: &[(&str, &str)] = &[{files}];\n");
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("rules.rs"), code)?)
}
