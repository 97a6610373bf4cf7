//! How a rule file names a fact, alone or inside text.

use serde::Deserialize;
use serde_json::Value;

use crate::facts::{self, Source};
use crate::files::nearest;

/// The step that a pointer means when it names none.
pub const MAIN_STEP: &str = "run";

/// `/command/kind`, `/again/exit`, or `/error/code` for a fact of the main step.
#[derive(Debug, Clone, PartialEq)]
pub struct Pointer {
    pub source: Source,
    pub fact: String,
    /// A JSON Pointer into the fact.
    pub inside: String,
    pub text: String,
}

/// Gives the value that a pointer names: `null` where there is none.
pub trait Lookup {
    fn get(&self, pointer: &Pointer) -> &Value;
}

impl Pointer {
    pub fn parse(text: &str) -> Result<Self, String> {
        let path =
            text.strip_prefix('/').ok_or_else(|| format!("`{text}` is no pointer: it must start with /"))?;
        let split = |path: &'_ str| {
            let (first, rest) = path.split_once('/').unwrap_or((path, ""));
            (first.to_owned(), rest.to_owned())
        };
        let (first, rest) = split(path);
        let main = Source::Step(MAIN_STEP.to_owned());
        let (source, (fact, inside)) = match Source::named(&first) {
            Source::Item => (Source::Item, (String::new(), rest)),
            Source::Step(_) if rest.is_empty() || facts::names(&main).any(|name| name == first) => {
                (main, (first, rest))
            }
            source => (source, split(&rest)),
        };
        if source != Source::Item && !facts::names(&source).any(|name| name == fact) {
            let hint = nearest(&fact, facts::names(&source)).map(|name| format!("; did you mean `{name}`?"));
            return Err(format!("`{text}` names no fact{}", hint.unwrap_or_default()));
        }
        let inside = if inside.is_empty() { inside } else { format!("/{inside}") };
        Ok(Self { source, fact, inside, text: text.to_owned() })
    }

    pub fn step(&self) -> Option<&str> {
        match &self.source {
            Source::Step(name) => Some(name),
            _ => None,
        }
    }
}

/// Text in which `{/a/b}` stands for a fact, and `{x*9}` for nine of `x`.
#[derive(Debug, Clone, Default, Deserialize, schemars::JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub struct Template(Vec<Part>);

#[derive(Debug, Clone)]
enum Part {
    Text(String),
    Fact(Pointer),
}

/// Linux passes no longer argument.
const LONGEST_REPEAT: usize = 131_000;

impl TryFrom<String> for Template {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let mut pieces = text.split('{');
        let mut parts = vec![Part::Text(pieces.next().unwrap_or_default().to_owned())];
        for piece in pieces {
            let (inner, rest) = piece.split_once('}').unwrap_or(("", piece));
            let repeat =
                inner.split_once('*').and_then(|(unit, count)| Some((unit, count.parse::<usize>().ok()?)));
            parts.extend(match repeat {
                Some((unit, count)) if unit.len().saturating_mul(count) > LONGEST_REPEAT => {
                    return Err(format!("`{{{inner}}}` is longer than {LONGEST_REPEAT} bytes"));
                }
                Some((unit, count)) => vec![Part::Text(unit.repeat(count) + rest)],
                None if inner.starts_with('/') => {
                    vec![Part::Fact(Pointer::parse(inner)?), Part::Text(rest.to_owned())]
                }
                None => vec![Part::Text(format!("{{{piece}"))],
            });
        }
        parts.retain(|part| !matches!(part, Part::Text(text) if text.is_empty()));
        Ok(Self(parts))
    }
}

impl Template {
    pub fn pointers(&self) -> impl Iterator<Item = &Pointer> {
        self.0.iter().filter_map(|part| match part {
            Part::Fact(pointer) => Some(pointer),
            Part::Text(_) => None,
        })
    }

    /// The text with each fact put through `show`. `None` when `show` gives none.
    fn fill_with(&self, show: impl Fn(&Pointer) -> Option<String>) -> Option<String> {
        let piece = |part: &Part| match part {
            Part::Text(text) => Some(text.clone()),
            Part::Fact(pointer) => show(pointer),
        };
        self.0.iter().map(piece).collect()
    }

    /// The exact text, for a call. `None` when a fact is absent.
    pub fn fill(&self, facts: &dyn Lookup) -> Option<String> {
        self.fill_with(|pointer| crate::observe::payload::typed(facts.get(pointer)))
    }

    /// As [`Template::fill`], where a fact that stands alone and is an array gives a word for each item.
    pub fn words(&self, facts: &dyn Lookup) -> Option<Vec<String>> {
        match self.0.as_slice() {
            [Part::Fact(pointer)] if facts.get(pointer).is_array() => {
                facts.get(pointer).as_array()?.iter().map(crate::observe::payload::typed).collect()
            }
            _ => self.fill(facts).map(|word| vec![word]),
        }
    }

    /// The text for a report, with each fact cut short.
    pub fn describe(&self, facts: &dyn Lookup) -> String {
        self.fill_with(|pointer| Some(brief(facts.get(pointer)))).unwrap_or_default()
    }

    /// The text for a reference page, with each fact as its name.
    pub fn outline(&self) -> String {
        let name = |pointer: &Pointer| {
            pointer.text.rsplit('/').find(|part| part.parse::<usize>().is_err()).map(str::to_uppercase)
        };
        self.fill_with(name).unwrap_or_default()
    }
}

/// A value in a few words.
pub fn brief(value: &Value) -> String {
    let text = match value {
        Value::Null => "none".to_owned(),
        Value::String(text) => text.trim().to_owned(),
        Value::Array(items) if !items.is_empty() && items.iter().all(Value::is_string) => {
            crate::observe::payload::strings(value).join(", ")
        }
        other => other.to_string(),
    };
    crate::stream::clip(&text, 100)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::{Pointer, Template};

    #[test]
    fn a_pointer_without_a_step_means_the_main_one() {
        let pointer = Pointer::parse("/error/code").unwrap();
        assert_eq!(
            (pointer.step(), pointer.fact.as_str(), pointer.inside.as_str()),
            (Some("run"), "error", "/code")
        );
        assert_eq!(Pointer::parse("/again/exit").unwrap().step(), Some("again"));
    }

    #[test]
    fn a_misspelt_fact_gets_the_nearest_one() {
        assert_eq!(
            Pointer::parse("/command/knid").unwrap_err(),
            "`/command/knid` names no fact; did you mean `kind`?"
        );
    }

    #[test]
    fn other_braces_are_plain_text() {
        assert_eq!(
            Template::try_from("{\"a\": {b*3}} {/item}".to_owned()).unwrap().outline(),
            "{\"a\": bbb} ITEM"
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn text_without_facts_or_repeats_stays_as_it_is(text in "[a-z{}é \"]{0,30}") {
            prop_assert_eq!(Template::try_from(text.clone()).unwrap().outline(), text);
        }
    }
}
