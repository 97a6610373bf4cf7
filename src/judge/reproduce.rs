//! Writes the shell line that repeats a run, set-up included, in a throw-away home and folder.

use std::path::Path;

use serde_json::Value;

use crate::calls::{Field, Typed, Val, World};
use crate::observe::INVALID_BYTE;
use crate::run::Streams;
use crate::target::Target;

/// A run of one character, or of one argument, is generated once it is this long.
const LONG_RUN: usize = 200;

/// How a shell starts the target.
pub struct Shell {
    start: String,
}

/// A call with its history. An id that the tool draws anew each time becomes a variable.
pub struct Script<'a> {
    world: &'a World,
    last: &'a Typed,
    /// The step whose output has the id, and the field.
    variables: Vec<(usize, &'a Field)>,
}

impl<'a> Script<'a> {
    pub fn new(world: &'a World, last: &'a Typed) -> Self {
        let mut variables: Vec<(usize, &Field)> = Vec::new();
        for (place, step) in world.steps.iter().enumerate() {
            let calls = || world.steps.iter().map(|step| &step.typed).chain([last]);
            let has = |typed: &Typed, value: &str| typed.args.iter().any(|word| word.contains(value));
            for field in step.fields.iter().filter(|field| field.path.is_some() && is_drawn(&field.value)) {
                let is_new = !calls().take(place + 1).any(|typed| has(typed, &field.value))
                    && !variables.iter().any(|(_, known)| known.value == field.value);
                if is_new && (field.key == "id" || calls().any(|typed| has(typed, &field.value))) {
                    variables.push((place, field));
                }
            }
        }
        Self { world, last, variables }
    }

    /// The text with each drawn id as the name of its variable.
    pub fn with_variables(&self, text: &str) -> String {
        self.variables.iter().enumerate().fold(text.to_owned(), |text, (number, (_, field))| {
            text.replace(&field.value, &format!("$id{}", number + 1))
        })
    }

    fn word(&self, word: &str) -> String {
        let found = self
            .variables
            .iter()
            .enumerate()
            .find_map(|(number, (_, field))| Some((number + 1, word.split_once(&field.value)?)));
        let Some((number, (before, after))) = found else { return quote(word) };
        let side = |text: &str| if text.is_empty() { String::new() } else { quote(text) };
        format!("{}\"$id{number}\"{}", side(before), side(after))
    }

    fn arguments(&self, mut args: &[String]) -> String {
        let mut line = String::new();
        while let [first, rest @ ..] = args {
            let repeats = |period: usize| {
                args.chunks(period).take_while(|chunk| *chunk == &args[..period.min(args.len())]).count()
            };
            match [1, 2]
                .into_iter()
                .map(|period| (period, repeats(period)))
                .find(|(_, times)| *times >= LONG_RUN)
            {
                Some((period, times)) => {
                    line += &format!(
                        " $(yes -- {} | head -n {times})",
                        args[..period].iter().map(|word| self.word(word)).collect::<Vec<_>>().join(" ")
                    );
                    args = &args[period * times..];
                }
                None => {
                    line += &format!(" {}", self.word(first));
                    args = rest;
                }
            }
        }
        line
    }
}

/// A counter starts at the same number in every empty home. A hash or a time does not.
fn is_drawn(id: &str) -> bool {
    let number = id.trim_start_matches(|c: char| !c.is_ascii_digit());
    id.len() > 3
        && !id.contains(char::is_whitespace)
        && !number.is_empty()
        && !number.parse::<u32>().is_ok_and(|number| number < 10)
}

impl Shell {
    pub fn new(target: &Target, config_env: &[(String, String)], passed_env: &[String]) -> Self {
        let fixed =
            target.env.iter().chain(config_env).map(|(name, value)| format!("{name}={}", quote(value)));
        // The value of an --env variable is never written out.
        let passed = passed_env
            .iter()
            .filter_map(|entry| entry.split('=').next())
            .map(|name| format!("{name}=\"${name}\""));
        let words: Vec<String> =
            fixed.chain(passed).chain(target.argv.iter().map(|word| quote(word))).collect();
        Self { start: format!("env -i HOME=\"$h\" PATH=\"$PATH\" {}", words.join(" ")) }
    }

    pub fn show_file(path: &Path) -> String {
        format!("cat {}", quote(&path.to_string_lossy()))
    }

    /// The first `set_up` steps of the history are silenced.
    pub fn line(
        &self,
        script: &Script,
        set_up: usize,
        (streams, waited): (&Streams, bool),
        (destroys, writes): (bool, bool),
    ) -> String {
        let Script { world, last, variables } = script;
        let plants = || {
            world
                .plants
                .iter()
                .chain(world.steps.iter().flat_map(|step| &step.typed.plants))
                .chain(&last.plants)
        };
        let mut parts: Vec<String> = Vec::new();
        parts.extend(
            (destroys || writes)
                .then(|| format!(": this {} data", if destroys { "deletes" } else { "changes" })),
        );
        parts.extend(
            plants()
                .any(|plant| matches!(plant, Val::File { mode: 0, .. }))
                .then(|| ": run this as a plain user".to_owned()),
        );
        parts.push("export h=$(mktemp -d)".to_owned());
        let climbs = last.args.iter().any(|word| word.contains("../"));
        parts.push(
            if climbs {
                "mkdir -p \"$h/w/a/b\" && cd \"$h/w/a/b\" || exit"
            } else {
                "cd \"$(mktemp -d)\" || exit"
            }
            .to_owned(),
        );
        let has_history = world.steps.iter().any(|step| !step.typed.args.is_empty());
        parts.extend(has_history.then(|| format!("t() {{ {} \"$@\"; }}", self.start)));
        let tool = if has_history { "t" } else { &self.start };
        let call = |tool: &str, typed: &Typed, stdin: &str| {
            let input = typed.input.as_ref().map(|input| format!("{} | ", print(input))).unwrap_or_default();
            format!(
                "{input}{tool}{}{}",
                script.arguments(&typed.args),
                if input.is_empty() { stdin } else { "" }
            )
        };
        parts.extend(world.plants.iter().map(plant));
        for (place, step) in world.steps.iter().enumerate() {
            parts.extend(step.typed.plants.iter().map(plant));
            let call = call(tool, &step.typed, " </dev/null");
            let own: Vec<(usize, &Field)> = variables
                .iter()
                .enumerate()
                .filter(|(_, (at, _))| *at == place)
                .map(|(number, (_, field))| (number + 1, *field))
                .collect();
            let is_used = |field: &Field| {
                world.steps[place + 1..]
                    .iter()
                    .map(|later| &later.typed)
                    .chain([*last])
                    .any(|typed| typed.args.iter().any(|word| word.contains(&field.value)))
            };
            let extract = |(number, field): &(usize, &Field)| {
                format!(
                    "export id{number}=$(printf %s \"$o\" | jq -r {})",
                    quote(&format!(".{}", field.path.as_deref().unwrap_or_default().trim_start_matches('.')))
                )
            };
            match own.iter().filter(|(_, field)| is_used(field)).map(extract).collect::<Vec<_>>() {
                _ if step.typed.args.is_empty() && step.command.is_none() => {}
                // A list that was only looked at changes nothing.
                extracts if extracts.is_empty() && place < set_up && !step.stored => {}
                extracts if extracts.is_empty() => {
                    parts.push(if place < set_up { format!("{call} >/dev/null 2>&1") } else { call })
                }
                extracts => parts.extend([format!("o=$({call} 2>/dev/null)")].into_iter().chain(extracts)),
            }
        }
        parts.extend(last.plants.iter().map(plant));
        parts.push(match streams {
            Streams::Terminal => on_terminal(&call(&self.start, last, "")),
            Streams::ClosedStdout => format!(
                "exit $({{ (sleep 0.2; {}; echo $? >&3) | true; }} 3>&1)",
                call(tool, last, " </dev/null")
            ),
            _ if waited && last.input.is_none() => format!("sleep 5 | (time {})", call(tool, last, "")),
            _ => call(tool, last, " </dev/null"),
        });
        format!("({})", parts.join("; "))
    }
}

fn on_terminal(call: &str) -> String {
    if cfg!(target_os = "macos") {
        format!("script -q /dev/null sh -c {}", quote(call))
    } else {
        format!("script -qec {} /dev/null", quote(call))
    }
}

fn plant(value: &Val) -> String {
    let place = |path: &str| {
        path.strip_prefix("~/").map_or_else(|| quote(path), |rest| format!("\"$h\"/{}", quote(rest)))
    };
    match value {
        Val::File { path, content, mode } => {
            let folder = path
                .rsplit_once('/')
                .filter(|(folder, _)| !folder.ends_with("..") && *folder != "~")
                .map(|(folder, _)| format!("mkdir -p {}; ", place(folder)));
            let locked = if *mode == 0 { format!("; chmod 0 {}", place(path)) } else { String::new() };
            format!("{}{} >{}{locked}", folder.unwrap_or_default(), print(content), place(path))
        }
        Val::Folder(path) => format!("mkdir -p {}", place(path)),
        _ => String::new(),
    }
}

/// A command that prints the text.
fn print(text: &str) -> String {
    let copies = serde_json::from_str(text).ok().and_then(|json: Value| {
        let items = crate::observe::payload::list(&json)
            .filter(|items| items.len() >= LONG_RUN && items.iter().all(|item| *item == items[0]))?;
        Some(json.to_string().replacen(
            &Value::from(items.clone()).to_string(),
            &format!("[range({}) | {}]", items.len(), items[0]),
            1,
        ))
    });
    copies.map_or_else(
        || format!("printf -- {}", single_quoted(&format_of(text))),
        |program| format!("jq -nc {}", quote(&program)),
    )
}

/// The text as a format for `printf`.
fn format_of(text: &str) -> String {
    let escape = |character: char| match character {
        '%' => "%%".to_owned(),
        '\\' => "\\\\".to_owned(),
        '\n' => "\\n".to_owned(),
        INVALID_BYTE => "\\377".to_owned(),
        control if control.is_control() => {
            control.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect()
        }
        plain => plain.to_string(),
    };
    text.chars().map(escape).collect()
}

fn single_quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', "'\\''"))
}

/// One word for any POSIX shell, on one line and with no character that a terminal acts on.
pub fn quote(word: &str) -> String {
    let characters: Vec<char> = word.chars().collect();
    let mut start = 0;
    for run in characters.chunk_by(|one, two| one == two) {
        if run.len() >= LONG_RUN && run[0].is_ascii_alphanumeric() {
            let side =
                |part: &[char]| if part.is_empty() { String::new() } else { quote(&String::from_iter(part)) };
            return format!(
                "{}\"$(printf %0{}d 0 | tr 0 {})\"{}",
                side(&characters[..start]),
                run.len(),
                run[0],
                side(&characters[start + run.len()..])
            );
        }
        start += run.len();
    }
    if characters.iter().any(|&character| character.is_control() || character == INVALID_BYTE) {
        format!("\"$(printf -- {})\"", single_quoted(&format_of(word)))
    } else if !word.is_empty()
        && !word.starts_with('=')
        && characters.iter().all(|&c| c.is_ascii_alphanumeric() || "-_./:@+,=".contains(c))
    {
        word.to_owned()
    } else {
        single_quoted(word)
    }
}

#[cfg(test)]
mod tests {
    use super::{is_drawn, print, quote};

    #[test]
    fn a_word_is_quoted_only_as_far_as_it_needs() {
        assert_eq!(["--a=1", "a;b", "it's", ""].map(quote), ["--a=1", "'a;b'", "'it'\\''s'", "''"]);
        assert_eq!(quote("a\u{1}%\u{f7ff}"), r#""$(printf -- 'a\001%%\377')""#);
        assert_eq!(quote(&format!("x{};b", "a".repeat(999))), r#"x"$(printf %0999d 0 | tr 0 a)"';b'"#);
    }

    #[test]
    fn a_huge_batch_is_generated() {
        let batch = serde_json::json!({"items": vec![1; 500]}).to_string();
        assert_eq!(print(&batch), r#"jq -nc '{"items":[range(500) | 1]}'"#);
    }

    #[test]
    fn a_counter_is_not_a_drawn_id() {
        assert_eq!(["1", "note-0001", "3fa91c", "n-1799999999"].map(is_drawn), [false, false, true, true]);
    }
}
