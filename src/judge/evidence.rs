//! Picks the run that shows a fault, and cuts it to what a reader needs.

use serde_json::Value;

use super::reproduce::{Script, Shell};
use crate::calls::{Learned, Typed, World};
use crate::facts::Source;
use crate::observe::{INVALID_BYTE, Observation, payload};
use crate::probe::Trial;
use crate::report::Evidence;
use crate::rules::pointer::Pointer;
use crate::run::Streams;
use crate::stream::{Stream, clip};
use crate::target::Target;
use crate::words::WORDS;

const EXCERPT: usize = 300;
pub const LONGEST_NAME: usize = 120;
const MOST_ARGUMENTS: usize = 30;

/// Writes evidence for one audit.
pub struct Witness {
    pub shell: Shell,
    /// Leave the target's own text out.
    pub sanitize: bool,
}

impl Witness {
    pub fn new(
        target: &Target,
        config_env: &[(String, String)],
        passed_env: &[String],
        sanitize: bool,
    ) -> Self {
        Self { shell: Shell::new(target, config_env, passed_env), sanitize }
    }

    /// `at` is the fact that did not fit.
    pub fn evidence(
        &self,
        trial: &Trial,
        at: Option<&Pointer>,
        expected: String,
        actual: String,
    ) -> Evidence {
        let subject = trial.subject;
        let file = subject.file.as_ref().map(|sheet| sheet.source.0.path.clone());
        let mut evidence = Evidence {
            command: clip(&subject.command_name(), LONGEST_NAME),
            parameter: subject.parameter_label().map(|label| clip(&label, LONGEST_NAME)),
            expected,
            actual,
            file,
            ..Evidence::default()
        };
        let is_of_base = at.is_some_and(|pointer| pointer.source == Source::Base);
        let named = at.and_then(Pointer::step).and_then(|name| trial.ran(name));
        let ran = named.or(trial.main()).or(trial.runs.last()).filter(|_| !is_of_base);
        let called = subject.called().filter(|_| is_of_base).zip(subject.base());
        match (ran, called, evidence.file.as_ref().zip(subject.context.tool.project.as_ref())) {
            (Some(ran), ..) => self.show(
                &mut evidence,
                &ran.done.typed,
                (&ran.world, ran.set_up),
                Some(ran.run()),
                ran.command,
            ),
            (_, Some((command, base)), _) => self.show(
                &mut evidence,
                &command.typed(),
                (&command.world, command.world.steps.len()),
                Some(&base.source.run),
                Some(command),
            ),
            (.., Some((path, project))) => evidence.reproduce = Shell::show_file(&project.root.join(path)),
            _ => {
                let is_global = subject.parameter.as_ref().is_some_and(|sheet| sheet.source.param().global);
                let words = subject
                    .plain()
                    .filter(|_| !is_global)
                    .map(|command| command.command.words.clone())
                    .unwrap_or_default();
                let typed = Typed { args: [words, vec!["--help".to_owned()]].concat(), ..Typed::default() };
                let root = subject.base().filter(|_| subject.plain().is_none()).map(|base| &*base.source.run);
                self.show(&mut evidence, &typed, (&World::default(), 0), root, None);
            }
        }
        if self.sanitize {
            (evidence.stdout, evidence.stderr) = Default::default();
            "left out by --sanitize".clone_into(&mut evidence.actual);
        }
        evidence
    }

    fn show(
        &self,
        evidence: &mut Evidence,
        typed: &Typed,
        (world, set_up): (&World, usize),
        run: Option<&Observation>,
        command: Option<&Learned>,
    ) {
        let script = Script::new(world, typed);
        let steady = |text: &str| without_times(&script.with_variables(text));
        let argument = |word: &String| ends(&steady(word), LONGEST_NAME).replace(INVALID_BYTE, "\\xff");
        evidence.argv = typed.args.iter().take(MOST_ARGUMENTS).map(argument).collect();
        evidence.actual = steady(&evidence.actual);
        evidence.expected = steady(&evidence.expected);
        let destroys = command.is_some_and(|command| command.profile.destructive);
        let writes = command.is_some_and(|command| command.mutates)
            || run.is_some_and(|run| !run.changed_files().is_empty())
            || world.steps.iter().any(|step| step.stored);
        let streams = run.map_or(&Streams::OpenPipe, |run| &run.request.streams);
        let waited = run.is_some_and(|run| run.outcome.waited_for_input);
        evidence.reproduce = self.shell.line(&script, set_up, (streams, waited), (destroys, writes));
        if let Some(run) = run {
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
