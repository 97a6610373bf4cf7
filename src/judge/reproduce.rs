//! Writes the shell line that repeats a run, set-up included, in a throw-away home and folder.

use super::shell::{self, LONG_RUN, quote};
use crate::calls::{Field, Origin, Typed, Val, World};
use crate::observe::Observation;
use crate::run::{Streams, WORK};
use crate::target::Target;

const NO_INPUT: &str = " </dev/null";

/// The words that start the target, with `$h` as its home.
pub fn launcher(target: &Target, config_env: &[(String, String)], passed_env: &[String]) -> String {
    let fixed = target.env.iter().chain(config_env).map(|(name, value)| format!("{name}={}", quote(value)));
    // The value of an --env variable is never written out.
    let names = passed_env.iter().filter_map(|entry| entry.split('=').next());
    let passed = names.map(|name| format!("{name}=\"${name}\""));
    let words: Vec<String> = fixed.chain(passed).chain(target.argv.iter().map(|word| quote(word))).collect();
    format!("env -i HOME=\"$h\" PATH=\"$PATH\" {}", words.join(" "))
}

/// A call with its history.
pub struct Script<'a> {
    world: &'a World,
    /// How many steps of the history are mere set-up, and are silenced.
    set_up: usize,
    last: &'a Typed,
    variables: Vec<Variable<'a>>,
}

/// An id that the tool draws anew each time.
struct Variable<'a> {
    name: String,
    /// The step whose output has it.
    step: usize,
    field: &'a Field,
}

impl<'a> Script<'a> {
    pub fn new(world: &'a World, set_up: usize, last: &'a Typed) -> Self {
        let mut script = Self { world, set_up, last, variables: Vec::new() };
        for (step, done) in world.steps.iter().enumerate() {
            for field in done.fields.iter().filter(|field| field.is_shown() && is_drawn(field, world)) {
                let first_use = script.first_use(field);
                let is_known = script.variables.iter().any(|known| known.field.value == field.value);
                if !is_known && first_use.map_or(field.key == "id", |place| place > step) {
                    let name = format!("id{}", script.variables.len() + 1);
                    script.variables.push(Variable { name, step, field });
                }
            }
        }
        script
    }

    fn calls(&self) -> impl Iterator<Item = &Typed> {
        self.world.steps.iter().map(|step| &step.typed).chain([self.last])
    }

    /// The place of the first call that has the field's value in its arguments, its input or its files.
    fn first_use(&self, field: &Field) -> Option<usize> {
        let is_in_file =
            |plant: &Val| matches!(plant, Val::File { content, .. } if content.contains(&field.value));
        self.calls().position(|typed| {
            typed.args.iter().chain(&typed.input).any(|text| text.contains(&field.value))
                || typed.plants.iter().any(is_in_file)
        })
    }

    /// The ids that the steps before this place gave.
    fn ids(&self, place: usize) -> Vec<(&str, &str)> {
        let known = self.variables.iter().filter(|id| id.step < place);
        known.map(|id| (id.name.as_str(), id.field.value.as_str())).collect()
    }

    fn plants(&self, plants: &[Val], place: usize) -> Vec<String> {
        plants.iter().map(|plant| shell::plant(plant, &self.ids(place))).collect()
    }

    /// The text with each drawn id as the name of its variable.
    pub fn with_variables(&self, text: &str) -> String {
        let replace = |text: String, id: &Variable| text.replace(&id.field.value, &format!("${}", id.name));
        self.variables.iter().fold(text.to_owned(), replace)
    }

    /// `effect` is what the line does to data, such as "deletes". `run` is the run to repeat.
    pub fn line(&self, launcher: &str, effect: Option<&str>, run: Option<&Observation>) -> String {
        let mut parts = Vec::from_iter(effect.map(|effect| format!(": this {effect} data")));
        parts.extend(self.opening());
        let has_history = self.world.steps.iter().any(|step| !step.typed.args.is_empty());
        parts.extend(has_history.then(|| format!("t() {{ {launcher} \"$@\"; }}")));
        let tool = if has_history { "t" } else { launcher };
        parts.extend(self.plants(&self.world.plants, 0));
        for (place, step) in self.world.steps.iter().enumerate() {
            parts.extend(self.plants(&step.typed.plants, place));
            parts.extend(self.earlier_call(tool, place));
        }
        parts.extend(self.plants(&self.last.plants, usize::MAX));
        parts.push(match run.map(|run| (&run.request.streams, run.outcome.waited_for_input)) {
            Some((Streams::Terminal, _)) => shell::on_terminal(&self.call(launcher, self.last, "")),
            Some((Streams::ClosedStdout(_), _)) => {
                let call = self.call(tool, self.last, NO_INPUT);
                format!("exit $({{ (sleep 0.2; {call}; echo $? >&3) | true; }} 3>&1)")
            }
            Some((Streams::OpenPipe, true)) => format!("sleep 5 | (time {})", self.call(tool, self.last, "")),
            _ => self.call(tool, self.last, NO_INPUT),
        });
        format!("({})", parts.join("; "))
    }

    /// Makes the throw-away home and folder.
    fn opening(&self) -> Vec<String> {
        let is_locked = |plant: &Val| matches!(plant, Val::File { mode: 0, .. });
        let needs_plain_user = self.calls().flat_map(|typed| &typed.plants).any(is_locked);
        let remark = needs_plain_user.then(|| ": run this as a plain user".to_owned());
        // Named as in the sandbox, since a tool may name a project after its folder.
        let folder = format!("cd \"$(mktemp -d)\" && mkdir -p {WORK} && cd {WORK} || exit");
        remark.into_iter().chain(["export h=$(mktemp -d)".to_owned(), folder]).collect()
    }

    /// A step of the history, with the ids that later calls take from it.
    fn earlier_call(&self, tool: &str, place: usize) -> Vec<String> {
        let step = &self.world.steps[place];
        let call = self.call(tool, &step.typed, NO_INPUT);
        let extract = |id: &Variable| {
            let filter = match &id.field.origin {
                Origin::Json(path) => {
                    format!("jq -r {}", quote(&format!(".{}", path.trim_start_matches('.'))))
                }
                Origin::Word(place) => format!("LC_ALL=C grep -oE '[[:alnum:]_-]+' | sed -n {}p", place + 1),
                Origin::Argument => return None,
            };
            Some(format!("export {}=$(printf %s \"$o\" | {filter})", id.name))
        };
        let is_taken = |id: &&Variable| id.step == place && self.first_use(id.field).is_some();
        let ids: Vec<String> = self.variables.iter().filter(is_taken).filter_map(extract).collect();
        let only_plants = step.typed.args.is_empty() && step.command.is_none();
        match (place < self.set_up, step.wrote) {
            _ if only_plants => Vec::new(),
            _ if !ids.is_empty() => [vec![format!("o=$({call} 2>/dev/null)")], ids].concat(),
            (true, true) => vec![format!("{call} >/dev/null 2>&1")],
            // A list that was only looked at changes nothing.
            (true, false) => Vec::new(),
            (false, _) => vec![call],
        }
    }

    /// `stdin` is the redirection for a call that has no input of its own.
    fn call(&self, tool: &str, typed: &Typed, stdin: &str) -> String {
        let arguments = self.arguments(&typed.args);
        match &typed.input {
            Some(input) => format!("{} | {tool}{arguments}", shell::print(input, &self.ids(usize::MAX))),
            None => format!("{tool}{arguments}{stdin}"),
        }
    }

    fn arguments(&self, mut args: &[String]) -> String {
        let mut line = String::new();
        while !args.is_empty() {
            // A long run is of one word, or of a flag and its value.
            let repeats = |period: usize| {
                let times = args.chunks_exact(period).take_while(|chunk| *chunk == &args[..period]).count();
                (times >= LONG_RUN).then_some((period, times))
            };
            let (period, times) = repeats(1).or_else(|| repeats(2)).unwrap_or((1, 1));
            let words = Vec::from_iter(args[..period].iter().map(|word| self.word(word))).join(" ");
            line += &if times > 1 {
                format!(" $(yes -- {words} | head -n {times})")
            } else {
                format!(" {words}")
            };
            args = &args[period * times..];
        }
        line
    }

    fn word(&self, word: &str) -> String {
        let found = self.variables.iter().find_map(|id| Some((&id.name, word.split_once(&id.field.value)?)));
        let Some((name, (before, after))) = found else { return quote(word) };
        let side = |text: &str| if text.is_empty() { String::new() } else { self.word(text) };
        format!("{}\"${name}\"{}", side(before), side(after))
    }
}

/// A counter starts at the same number in every empty home. A hash or a time does not.
fn is_drawn(field: &Field, world: &World) -> bool {
    let id = &field.value;
    let number = id.trim_start_matches(|c: char| !c.is_ascii_digit());
    // By chance, a drawn id may have no digit.
    let is_of_chance = match number {
        "" => field.key == "id" && !id.contains("sample") && !world.was_given(id),
        _ => !number.parse::<u32>().is_ok_and(|number| number < 10),
    };
    id.len() > 3 && !id.contains(char::is_whitespace) && is_of_chance
}

#[cfg(test)]
mod tests {
    use super::{Field, Origin, World, is_drawn};

    #[test]
    fn a_counter_is_not_a_drawn_id() {
        let drawn = |id: &str| {
            is_drawn(
                &Field { key: "id".into(), value: id.into(), origin: Origin::Word(0) },
                &World::default(),
            )
        };
        assert_eq!(["1", "note-0001", "sampletitle"].map(drawn), [false; 3]);
        assert_eq!(["3fa91c", "n-1799999999", "b_qvXRdh"].map(drawn), [true; 3]);
    }
}
