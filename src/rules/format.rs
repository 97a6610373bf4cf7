//! The format of a rule file, and of the probe families that its checks name.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::condition::Condition;
use super::pointer::{MAIN_STEP, Pointer, Template};
use crate::terms::{Dimension, Layer, Priority};
use crate::words::Kind;

/// One rule of cli-audit.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// Letters, digits, `-`, `_` and `.`. No other rule may have it.
    pub id: String,
    /// The requirement, as one short line.
    pub name: String,
    /// A rule from `--rules-dir` is always in the custom layer.
    #[serde(default = "custom_layer")]
    pub layer: Layer,
    /// A rule from `--rules-dir` is always in the custom dimension.
    #[serde(default = "custom_dimension")]
    pub dimension: Dimension,
    /// P0 breaks an agent, P1 hurts it, P2 is polish. The default is P1.
    #[serde(default = "middle_priority")]
    pub priority: Priority,
    /// What goes wrong for an agent.
    pub why: String,
    /// What the maintainer should do.
    pub fix: String,
    /// An example that breaks the rule.
    #[serde(default)]
    pub wrong: String,
    /// An example that meets it.
    #[serde(default)]
    pub right: String,
    /// How a doubtful case is read, and why.
    pub reading: Option<String>,
    /// Why the rule does not apply when no check does. Without it, a built-in rule is then unverified.
    pub skip: Option<String>,
    /// Only a working call can show that the rule does not apply, so a command without one prevents the skip.
    #[serde(default)]
    pub skip_needs_calls: bool,
    /// The working calls without which it does not pass, where commands stop at an error in prose. Errors that lie
    /// behind that one may break it.
    pub pass_needs: Option<Calls>,
    /// What would settle the rule when no probe could.
    pub settle: Option<String>,
    /// Rules whose fix also mends this one, when they fail too.
    #[serde(default)]
    pub after: Vec<String>,
    /// A folder of `data/recipes`.
    pub recipes: Option<String>,
    /// Checks of other rules that count for this one too, as `ID` or `ID/name`.
    #[serde(default)]
    pub include: Vec<String>,
    /// The rule holds when all of these do.
    #[serde(default, rename = "check")]
    pub checks: Vec<Check>,
    /// Probe families of the rule's own.
    #[serde(default, rename = "probe")]
    pub probes: BTreeMap<String, Family>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Calls {
    /// That of some command of the tool's own.
    OneCall,
    /// That of each.
    EveryCall,
}

fn custom_layer() -> Layer {
    Layer::Custom
}

fn custom_dimension() -> Dimension {
    Dimension::Custom
}

fn middle_priority() -> Priority {
    Priority::P1
}

/// What each trial of some probe families must look like.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Check {
    /// Lets an edition replace it, and another rule include it.
    pub name: Option<String>,
    /// Names or tags of probe families.
    pub on: Vec<String>,
    /// The check applies only where this holds.
    #[serde(default)]
    pub when: Condition,
    /// Where this does not hold, the trial proves nothing either way.
    #[serde(default)]
    pub needs: Condition,
    /// Where this holds, the rule cannot pass, whatever other trials show.
    pub doubt: Option<Condition>,
    /// Where this does not hold, the rule fails.
    #[serde(default)]
    pub expect: Condition,
    /// Trials with the same `key` must have the same `value`.
    pub agree: Option<Agreement>,
    /// The report's words for what was expected.
    pub expected: Template,
    /// The report's words for what was found. By default, the fact that did not fit.
    pub actual: Option<Template>,
    /// Judge only the first trial of a family on each command.
    #[serde(default)]
    pub sample: bool,
    /// What normally excuses the tool, and does not here.
    #[serde(default)]
    pub despite: Vec<Excuse>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Agreement {
    pub key: Template,
    pub value: Template,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Excuse {
    /// A withheld command leaves the rule unverified.
    Withheld,
    /// A run that the time-out ended is judged.
    Timeout,
    /// A run that failed over the network is judged.
    Network,
}

/// A way to probe: its subjects, and the steps that each trial takes.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Family {
    /// What it does, in a sentence.
    #[serde(default)]
    pub about: String,
    /// Further names for it in `on`, which other families may share.
    #[serde(default)]
    pub tags: Vec<String>,
    /// The subject of a trial.
    pub each: Subject,
    /// For `each = "file"`: paths from the project root. A `*` may start the file's name.
    #[serde(default)]
    pub files: Vec<String>,
    /// Only the subjects of which this holds.
    #[serde(default)]
    pub r#for: Condition,
    /// Each subject gets a trial for each of these, as `/item`. A pointer names a list.
    pub items: Option<Items>,
    /// The items after the first are tried only where this holds of the first one's trial.
    #[serde(default)]
    pub more_items: Condition,
    /// Use the closest call of a command that has no working one.
    #[serde(default)]
    pub without_working_call: bool,
    /// Its rules fail only where a value is accepted. Once they cannot pass, it leaves out the commands
    /// without a working call, which accept nothing.
    #[serde(default)]
    pub seeks_acceptance: bool,
    /// A quick audit runs its main step on each subject that it tries, and not just on one.
    #[serde(default)]
    pub quick_on_each: bool,
    /// The runs of one trial, in order. With none, checks read only the subject's facts.
    #[serde(default, rename = "step")]
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Subject {
    Tool,
    Command,
    Parameter,
    File,
    /// An `[[error]]` of the config.
    Example,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Items {
    Given(Vec<Value>),
    Fact(#[schemars(with = "String")] Pointer),
}

impl<'de> Deserialize<'de> for Pointer {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

/// One run. By default it is the subject's working call, on the state that the call needs.
/// A step is run only when a check reads it.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Step {
    /// How pointers name it. The default is `run`, which a pointer need not spell out.
    pub name: String,
    /// The step is left out unless this holds.
    pub when: Condition,
    /// These exact arguments, in place of a working call.
    pub args: Option<Vec<Template>>,
    /// Other arguments to try in turn, until a run succeeds.
    pub or: Vec<Vec<Template>>,
    /// The working call of the command with this name.
    pub command: Option<String>,
    /// The working call of the command of this kind that acts on the same records.
    pub peer: Option<Kind>,
    /// The call of this earlier step, run afresh.
    pub repeat: Option<String>,
    /// Start from what this earlier step left.
    pub after: Option<String>,
    /// The files to start with.
    pub state: Start,
    /// The values of the subject parameter. An empty list leaves it out.
    pub values: Option<Vec<Template>>,
    /// Give the subject parameter's flag with no value.
    pub dangling: bool,
    /// Give the subject parameter's value, or the items of its JSON, this many times.
    pub times: Option<usize>,
    /// What stands at the path that the subject parameter names.
    pub plant: Plant,
    /// Values of other parameters, by name.
    pub set: BTreeMap<String, Template>,
    /// Keep the flag that confirms the call.
    pub confirm: bool,
    /// Keep the optional parameters that carry credentials.
    pub credentials: bool,
    /// Words to add.
    pub add: Vec<Template>,
    /// Global flags to add: after the command, or before it where only that works.
    pub flags: Vec<Template>,
    /// Flags that ride along to save a run. They are dropped unless the response is unchanged.
    pub with: Vec<String>,
    /// What stdin, stdout and stderr are.
    pub streams: StreamSetting,
    /// Text to send on stdin.
    pub input: Option<String>,
}

impl Default for Step {
    fn default() -> Self {
        Self {
            name: MAIN_STEP.to_owned(),
            when: Condition::default(),
            args: None,
            or: Vec::new(),
            command: None,
            peer: None,
            repeat: None,
            after: None,
            state: Start::Ready,
            values: None,
            dangling: false,
            times: None,
            plant: Plant::Same,
            set: BTreeMap::new(),
            confirm: true,
            credentials: true,
            add: Vec::new(),
            flags: Vec::new(),
            with: Vec::new(),
            streams: StreamSetting::Pipes,
            input: None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Start {
    /// What the working call needs.
    Ready,
    /// As `ready`, without a last call that moved a record on or set a context. If there is none, the step is left out.
    Unprepared,
    /// After `init` and `login`, with no records.
    Empty,
    /// Before any call.
    Blank,
    /// As `ready`, with garbage in the tool's files.
    Corrupt,
    /// As `corrupt`, with no permission to read those files.
    Locked,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Plant {
    /// Whatever the working call has there.
    Same,
    Nothing,
    /// A file that the tool did not write.
    Foreign,
    Unreadable,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum StreamSetting {
    /// stdin is a pipe that stays open.
    Pipes,
    Terminal,
    /// The reader of stdout has left.
    ClosedStdout,
}

impl Check {
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        [&self.when, &self.needs, &self.expect].into_iter().chain(&self.doubt)
    }

    pub fn pointers(&self) -> Vec<&Pointer> {
        let agreed = self.agree.iter().flat_map(|agreement| [&agreement.key, &agreement.value]);
        let texts = agreed.chain([&self.expected]).chain(&self.actual).flat_map(Template::pointers);
        self.conditions().flat_map(Condition::pointers).chain(texts).collect()
    }
}

impl Step {
    /// The earlier steps that it cannot be run without.
    pub fn prerequisites(&self) -> Vec<&str> {
        let lists = self.args.iter().chain(&self.or).chain(&self.values).chain([&self.add, &self.flags]);
        let texts = lists.flatten().chain(self.set.values()).flat_map(Template::pointers);
        let read = self.when.pointers().into_iter().chain(texts).filter_map(Pointer::step);
        read.chain(self.repeat.as_deref()).chain(self.after.as_deref()).collect()
    }
}
