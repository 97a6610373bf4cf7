//! What the help says of each command that its clap definition cannot hold.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde_json::{Value, json};

use super::agent::Skill;
use super::commands::{Comparison, Recorded, Started};
use super::issues::Issue;
use crate::report::Report;
use crate::report::discovery::{Discovery, Plan};
use crate::report::rule::{Explanation, RuleSummary};

/// What a command may do. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Permission {
    Read,
    Write,
    /// Starts the target.
    Execute,
}

pub struct Traits {
    pub name: &'static str,
    pub permission: Permission,
    /// With `--yes`, it replaces a file.
    pub destructive: bool,
    /// Its result in a few words, for the root's help.
    pub output: &'static str,
    /// The JSON Schema of its result. Built on demand: the larger ones cost a millisecond.
    pub schema: fn() -> Value,
    /// The arguments after its words.
    pub examples: &'static [&'static str],
}

const READS: Traits = Traits {
    name: "",
    permission: Permission::Read,
    destructive: false,
    output: "",
    schema: schema::<Issue>,
    examples: &[],
};
const WRITES: Traits = Traits { permission: Permission::Write, ..READS };
const EXECUTES: Traits = Traits { permission: Permission::Execute, ..READS };

static COMMANDS: [Traits; 13] = [
    Traits {
        name: "check",
        output: "The report; with --dry-run, the planned probes",
        schema: either::<Report, Plan>,
        examples: &[
            "./mytool",
            "./mytool --require agent-ready --sarif audit.sarif",
            "./mytool --layer core --fields gate,next_steps",
            "-- python3 -m mytool",
        ],
        ..EXECUTES
    },
    Traits {
        name: "discover",
        output: "The target's commands, each with its parameters and a working call",
        schema: schema::<Discovery>,
        examples: &["./mytool"],
        ..EXECUTES
    },
    Traits {
        name: "init",
        destructive: true,
        output: "The file written, and the commands that still need a working call",
        schema: schema::<Started>,
        examples: &["./mytool"],
        ..EXECUTES
    },
    Traits {
        name: "snapshot",
        destructive: true,
        output: "The file written, and counts of what it records",
        schema: schema::<Recorded>,
        examples: &["./mytool --output cli-audit.snapshot.json"],
        ..EXECUTES
    },
    Traits {
        name: "diff",
        output: "The changes, breaking ones first; with --dry-run, the planned probes",
        schema: either::<Comparison, Plan>,
        examples: &["./mytool --baseline cli-audit.snapshot.json"],
        ..EXECUTES
    },
    Traits {
        name: "rules",
        output: "A list of rules, or one rule with its reason, fix and examples",
        schema: either::<Vec<RuleSummary>, Explanation>,
        examples: &["--layer core"],
        ..READS
    },
    Traits {
        name: "skills",
        output: "A list of skills, or one skill with its text",
        schema: either::<Vec<Skill>, Skill>,
        examples: &["getting-started"],
        ..READS
    },
    Traits {
        name: "issue create",
        output: "The new issue",
        examples: &["--type bug --message 'The badge shows the wrong level'"],
        ..WRITES
    },
    Traits {
        name: "issue list",
        output: "A list of issues",
        schema: schema::<Vec<Issue>>,
        examples: &["--status open"],
        ..READS
    },
    Traits { name: "issue show", output: "The issue", examples: &["1"], ..READS },
    Traits { name: "issue close", output: "The changed issue", examples: &["1"], ..WRITES },
    Traits {
        name: "issue transition",
        output: "The changed issue",
        examples: &["1 --status resolved"],
        ..WRITES
    },
    Traits {
        name: "completions",
        output: "The script, as plain text; with --agent, as the result",
        schema: schema::<String>,
        examples: &["bash"],
        ..READS
    },
];

/// `None` for the root and for a group of commands.
pub fn of(words: &[String]) -> Option<&'static Traits> {
    let name = words.join(" ");
    COMMANDS.iter().find(|traits| traits.name == name)
}

/// Without references, so that the schema can be nested in another as it is.
fn schema<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().for_serialize().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

fn either<A: JsonSchema, B: JsonSchema>() -> Value {
    json!({"anyOf": [schema::<A>(), schema::<B>()]})
}
