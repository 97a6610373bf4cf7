//! The `agent/` folder, built into the binary.

use schemars::JsonSchema;
use serde::Serialize;

use super::NAME;

const BRIEF: &str = include_str!("../../agent/brief.md");

const RULES: [&str; 3] = [
    include_str!("../../agent/rules/trigger.md"),
    include_str!("../../agent/rules/workflow.md"),
    include_str!("../../agent/rules/writeback.md"),
];

const SKILLS: [&str; 3] = [
    include_str!("../../agent/skills/getting-started.md"),
    include_str!("../../agent/skills/ci-gate.md"),
    include_str!("../../agent/skills/custom-rules.md"),
];

/// What the spec has a tool add to each response, and to its help.
#[derive(Serialize)]
pub struct Guidance {
    rules: Vec<Rule>,
    skills: Vec<Skill>,
    issue: &'static str,
}

#[derive(Serialize)]
struct Rule {
    name: &'static str,
    content: &'static str,
}

/// A guide for agents.
#[derive(Serialize, JsonSchema)]
pub struct Skill {
    pub name: &'static str,
    pub description: &'static str,
    /// The call that shows it.
    pub command: String,
    /// Its whole text, when it was asked for by name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content: Option<&'static str>,
}

pub fn brief() -> &'static str {
    BRIEF.trim()
}

pub fn guidance() -> Guidance {
    let rule = |text| Rule { name: front_matter(text, "name:"), content: body(text) };
    Guidance {
        rules: RULES.map(rule).into(),
        skills: skills(),
        issue: "cli-audit issue create --type bug|requirement|suggestion|bad-output --message TEXT",
    }
}

pub fn skill_names() -> [&'static str; SKILLS.len()] {
    SKILLS.map(|text| front_matter(text, "name:"))
}

/// Every skill, without its text.
pub fn skills() -> Vec<Skill> {
    SKILLS.map(|text| Skill { content: None, ..read_skill(text) }).into()
}

pub fn skill(name: &str) -> Option<Skill> {
    SKILLS.into_iter().map(read_skill).find(|skill| skill.name == name)
}

fn read_skill(text: &'static str) -> Skill {
    let name = front_matter(text, "name:");
    let command = format!("{NAME} skills {name}");
    Skill { name, description: front_matter(text, "description:"), command, content: Some(text) }
}

/// Our own front matter is one plain line a key, so no start of the program pays for a YAML parser.
fn front_matter(text: &'static str, key: &str) -> &'static str {
    text.lines().find_map(|line| line.strip_prefix(key)).unwrap_or_default().trim()
}

pub fn body(text: &'static str) -> &'static str {
    text.splitn(3, "---").last().unwrap_or_default().trim()
}
