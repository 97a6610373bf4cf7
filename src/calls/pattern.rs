//! Makes up a text that fits a regular expression from the help or from an error.

use regex_syntax::hir::{Class, Hir, HirKind};

/// Patterns and the texts made from them are no longer than this.
const LONGEST: usize = 300;
/// How often an open-ended part is repeated, so that the value can be traced in the tool's files.
const REPEATS: u32 = 6;

pub fn fitting(pattern: &str) -> Option<String> {
    let parsed = regex_syntax::parse(Some(pattern).filter(|pattern| pattern.len() <= LONGEST)?).ok()?;
    text_of(&parsed).filter(|text| !text.is_empty())
}

/// A text that fits the first pattern that a sentence quotes, as in "must match ^[A-Z]{3}$".
pub fn fitting_quoted(sentence: &str) -> Option<String> {
    let words = sentence.split_whitespace().map(|word| word.trim_matches(|c| "\"'`/,;.".contains(c)));
    let mut patterns =
        words.filter(|word| ["a-z", "A-Z", "0-9", "\\d"].iter().any(|class| word.contains(class)));
    patterns.find(|word| word.contains(['[', '\\']) && word.contains(['{', '+', '*', '$'])).and_then(fitting)
}

fn text_of(part: &Hir) -> Option<String> {
    let text = match part.kind() {
        HirKind::Empty | HirKind::Look(_) => String::new(),
        HirKind::Literal(bytes) => String::from_utf8_lossy(&bytes.0).into_owned(),
        HirKind::Class(Class::Unicode(class)) => {
            let is_member = |c: &char| class.iter().any(|range| (range.start()..=range.end()).contains(c));
            "aA1".chars().chain('!'..='~').find(is_member)?.to_string()
        }
        HirKind::Class(Class::Bytes(_)) => return None,
        HirKind::Capture(group) => text_of(&group.sub)?,
        HirKind::Concat(parts) => parts.iter().map(text_of).collect::<Option<_>>()?,
        HirKind::Alternation(options) => options.iter().find_map(text_of)?,
        HirKind::Repetition(repeated) => {
            let once = text_of(&repeated.sub)?;
            let wanted = if once.len() == 1 { REPEATS.min(repeated.max.unwrap_or(REPEATS)) } else { 0 };
            once.repeat((wanted.max(repeated.min) as usize).min(LONGEST + 1))
        }
    };
    (text.len() <= LONGEST).then_some(text)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::{fitting, fitting_quoted};

    #[test]
    fn a_text_is_made_from_a_pattern() {
        assert_eq!(fitting(r"^[A-Z]{2}-\d{3}$").as_deref(), Some("AA-111"));
        assert_eq!(fitting("^[a-z0-9]+(-[a-z0-9]+)*$").as_deref(), Some("aaaaaa"));
        assert_eq!(["(a{200}){200}", "[", ""].map(fitting), [None, None, None]);
    }

    #[test]
    fn a_pattern_is_found_in_a_sentence() {
        assert_eq!(fitting_quoted("The code must match '^T[0-9]{2}$'.").as_deref(), Some("T11"));
        assert_eq!(fitting_quoted("Use a-z only, as in [name]"), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_text_matches_its_pattern(pattern in r"((\[[a-f]-z\]|\\d|-|\(x\|y1\))([+*?]|\{2,3\})?){1,5}") {
            let whole = regex::Regex::new(&format!("^(?:{pattern})$")).unwrap();
            prop_assert!(fitting(&pattern).is_none_or(|text| whole.is_match(&text)));
        }
    }
}
