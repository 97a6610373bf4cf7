//! Picks the run that shows a fault, and cuts it to what a reader needs.

use serde_json::Value;

use super::reproduce::{self, Script};
use super::shell::quote;
use crate::calls::{Learned, Typed, World};
use crate::facts::Source;
use crate::observe::{INVALID_BYTE, Observation, payload};
use crate::probe::Trial;
use crate::report::Evidence;
use crate::rules::pointer::{Pointer, Template};
use crate::stream::{Stream, clip};
use crate::target::Target;
use crate::words::WORDS;

const EXCERPT: usize = 300;
pub const LONGEST_NAME: usize = 120;
const MOST_ARGUMENTS: usize = 30;

/// Writes evidence for one audit.
pub struct Witness {
    launcher: String,
    /// Leave the target's own text out.
    sanitize: bool,
}

/// The call that shows a fault.
struct Scene<'a> {
    typed: Typed,
    world: World,
    /// How many of that world's steps are mere set-up.
    set_up: usize,
    /// `None` where the fault is in what a command's help declares.
    run: Option<&'a Observation>,
    command: Option<&'a Learned>,
}

impl<'a> Scene<'a> {
    /// The run that `at` points into, or else the trial's main one.
    fn of(trial: &'a Trial, at: Option<&Pointer>) -> Option<Self> {
        if at.is_some_and(|pointer| pointer.source == Source::Base) {
            let (command, base) = trial.subject.called().zip(trial.subject.base())?;
            return Some(Self {
                typed: command.typed(),
                world: command.world.clone(),
                set_up: command.world.steps.len(),
                run: Some(&base.source.run),
                command: Some(command),
            });
        }
        let named = at.and_then(Pointer::step).and_then(|name| trial.ran(name));
        let ran = named.or(trial.main()).or(trial.runs.last())?;
        Some(Self {
            typed: ran.done.typed.clone(),
            world: ran.world.clone(),
            set_up: ran.set_up,
            run: Some(ran.run()),
            command: ran.command,
        })
    }

    /// The help page that describes the trial's subject.
    fn of_help(trial: &'a Trial) -> Self {
        let subject = trial.subject;
        let owner = subject.plain().filter(|_| !subject.is_global());
        let args = match owner.map(|owner| &owner.command) {
            Some(command) if !command.help_args.is_empty() => command.help_args.clone(),
            command => command.iter().flat_map(|it| it.words.clone()).chain(["--help".to_owned()]).collect(),
        };
        let typed = Typed { args, ..Typed::default() };
        let run = subject.plain().is_none().then_some(&*subject.context.tool.help);
        Self { typed, world: World::default(), set_up: 0, run, command: None }
    }

    /// What repeating it does to data.
    fn effect(&self) -> Option<&'static str> {
        let writes = self.command.is_some_and(|command| command.mutates)
            || self.run.is_some_and(|run| !run.changed_files().is_empty())
            || self.world.steps.iter().any(|step| step.stored);
        let destroys = self.command.is_some_and(|command| command.profile.destructive);
        destroys.then_some("deletes").or(writes.then_some("changes"))
    }
}

impl Witness {
    pub fn new(
        target: &Target,
        config_env: &[(String, String)],
        passed_env: &[String],
        sanitize: bool,
    ) -> Self {
        Self { launcher: reproduce::launcher(target, config_env, passed_env), sanitize }
    }

    /// `at` is the fact that did not fit.
    pub fn evidence(
        &self,
        trial: &Trial,
        at: Option<&Pointer>,
        expected: &Template,
        actual: String,
    ) -> Evidence {
        let subject = trial.subject;
        let mut evidence = Evidence {
            command: clip(&subject.command_name(), LONGEST_NAME),
            parameter: subject.parameter_label().map(|label| clip(&label, LONGEST_NAME)),
            file: subject.file_path(),
            expected: if self.sanitize { expected.outline() } else { expected.describe(trial) },
            actual,
            ..Evidence::default()
        };
        match (Scene::of(trial, at), evidence.file.as_ref().zip(subject.context.tool.project.as_ref())) {
            (None, Some((path, project))) => {
                evidence.reproduce = format!("cat {}", quote(&project.root.join(path).to_string_lossy()));
            }
            (scene, _) => self.show(&mut evidence, &scene.unwrap_or_else(|| Scene::of_help(trial))),
        }
        if self.sanitize {
            (evidence.stdout, evidence.stderr) = Default::default();
            "left out by --sanitize".clone_into(&mut evidence.actual);
        }
        evidence
    }

    fn show(&self, evidence: &mut Evidence, scene: &Scene) {
        let script = Script::new(&scene.world, scene.set_up, &scene.typed);
        let steady = |text: &str| without_times(&script.with_variables(text));
        let argument = |word: &String| ends(&steady(word), LONGEST_NAME).replace(INVALID_BYTE, "\\xff");
        evidence.argv = scene.typed.args.iter().take(MOST_ARGUMENTS).map(argument).collect();
        evidence.actual = steady(&evidence.actual);
        evidence.expected = steady(&evidence.expected);
        evidence.reproduce = script.line(&self.launcher, scene.effect(), scene.run);
        if let Some(run) = scene.run {
            evidence.exit_code = run.exit();
            evidence.stdout = ends(&steady(&excerpt(&run.stdout, &run.outcome.stdout)), EXCERPT);
            evidence.stderr = ends(&steady(&excerpt(&run.stderr, &run.outcome.stderr)), EXCERPT);
        }
    }
}

/// A clean response without the envelope that rides on every one; anything else as it came.
fn excerpt(stream: &Stream, bytes: &[u8]) -> String {
    match stream.main_value().filter(|_| stream.strict) {
        Some(Value::Object(fields)) => {
            let shorten = |(key, value): (&String, &Value)| {
                let is_long = || WORDS.responses.envelope.has(key) && value.to_string().len() > 40;
                (key.clone(), if is_long() { "...".into() } else { value.clone() })
            };
            Value::Object(fields.iter().map(shorten).collect()).to_string()
        }
        _ => ends(String::from_utf8_lossy(bytes).trim_end(), EXCERPT * 2),
    }
}

/// The start and the end of a long text: a parser puts the cause first, and a traceback last.
fn ends(text: &str, characters: usize) -> String {
    let tail = text.char_indices().nth_back(characters / 3).map(|(start, _)| &text[start..]);
    match tail.filter(|_| text.chars().nth(characters).is_some()) {
        Some(tail) => clip(text, characters * 2 / 3) + tail,
        None => text.to_owned(),
    }
}

/// Times in a response, and the thread id in a panic, would make two reports on one tool differ.
fn without_times(text: &str) -> String {
    let thread_id = text
        .split_once(") panicked at")
        .and_then(|(before, _)| before.rsplit_once(" ("))
        .map(|(_, id)| format!(" ({id}) panicked"));
    let text = thread_id.map_or_else(|| text.to_owned(), |id| text.replace(&id, " panicked"));
    let is_part = |c: char| c.is_ascii_digit() || "-:.TZ+".contains(c);
    let pieces = text.split_inclusive(|c| !is_part(c)).map(|piece| {
        let word = piece.trim_end_matches(|c| !is_part(c));
        if payload::is_timestamp(word) && !word.starts_with("2031") {
            piece.replacen(word, "<time>", 1)
        } else {
            piece.to_owned()
        }
    });
    pieces.collect()
}

#[cfg(test)]
mod tests {
    use super::{ends, without_times};

    #[test]
    fn a_long_text_keeps_both_ends() {
        assert_eq!(ends("abcdefghijkl", 6), "abcd...jkl");
        assert_eq!(ends("abcdef", 6), "abcdef");
    }

    #[test]
    fn times_are_left_out() {
        assert_eq!(
            without_times("{\"at\":\"2027-01-02T09:00:00.5Z\",\"n\":10}"),
            "{\"at\":\"<time>\",\"n\":10}"
        );
    }
}
