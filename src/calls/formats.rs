//! Makes up a text in a format that a description or an error states in words.

use crate::words::{Plain, WORDS};

const NUMBER_WORDS: [&str; 12] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
/// No value is made longer than this.
const LONGEST: usize = 300;

/// A text that fits the sentence. It is `word` as far as the format allows.
pub fn stated(sentence: &str, word: &str) -> Option<String> {
    let plain = Plain::of(sentence);
    let in_capitals =
        WORDS.formats.capitals.occur_in(&plain) || sentence.contains("A-Z") && !sentence.contains("a-z");
    filled_template(sentence)
        .or_else(|| shaped(&plain, &if in_capitals { word.to_uppercase() } else { word.to_owned() }))
}

/// `2031-W10` for "an ISO week (YYYY-Www)".
pub fn filled_template(sentence: &str) -> Option<String> {
    const PARTS: [(&str, &str); 8] = [
        ("YYYY", "2031"),
        ("WWW", "W10"),
        ("WW", "10"),
        ("HH:MM", "10:00"),
        ("HH", "10"),
        ("MM", "01"),
        ("DD", "15"),
        ("SS", "00"),
    ];
    let fill = |word: &str| {
        let word = word.trim_start_matches(['(', '[', '<', '\'', '"', '`']).to_ascii_uppercase();
        let template =
            word.split([')', '[', ']', '>', '\'', '"', '`', ',', ';', '|']).next()?.trim_end_matches('.');
        let filled = PARTS.iter().fold(template.to_owned(), |text, (part, value)| text.replace(part, value));
        let is_template = template.contains("YYYY") || template.contains("HH:MM");
        (is_template && filled.chars().all(|c| c.is_ascii_digit() || "TWZ-/.:".contains(c))).then_some(filled)
    };
    let mut words = sentence.split_whitespace().map(fill).skip_while(Option::is_none);
    let (first, second) = (words.next()??, words.next().flatten());
    // A time may follow a date after a space.
    let time = second.filter(|time| !first.contains(':') && time.starts_with("10:"));
    Some(time.map_or(first.clone(), |time| format!("{first} {time}")))
}

fn number(word: &str) -> Option<usize> {
    word.parse().ok().or_else(|| Some(NUMBER_WORDS.iter().position(|known| *known == word)? + 1))
}

/// The least and the greatest count that the words before a noun allow. A lone number is `lone_is_exact` or a limit.
fn bounds(before: &[&str], lone_is_exact: bool) -> Option<(usize, usize)> {
    let (last, rest) = before.split_last()?;
    let count = number(last).filter(|count| *count > 0)?;
    let earlier = match rest {
        [.., first, "to" | "and"] | [.., first] => number(first).filter(|first| *first < count),
        [] => None,
    };
    let says = |words: &[&str]| rest.iter().rev().take(3).any(|word| words.contains(word));
    Some(match earlier {
        Some(first) => (first, count),
        None if says(&["least", "min", "minimum"]) => (count, LONGEST.max(count)),
        None if says(&["exactly"]) || lone_is_exact && !says(&["most", "max", "maximum", "up"]) => {
            (count, count)
        }
        None => (1, count),
    })
}

/// `word`, cut or repeated to a length within the bounds.
pub fn sized(word: &str, (least, most): (usize, usize)) -> String {
    word.chars().cycle().take(word.len().min(most).max(least).min(LONGEST)).collect()
}

/// `SA-123` for "two capitals, a dash and three digits", and `SAMPLE` for "4 to 6 characters from A-Z".
fn shaped(sentence: &Plain, word: &str) -> Option<String> {
    let (known, words) = (&WORDS.formats, Vec::from_iter(sentence.words()));
    let group = |(place, noun): (usize, &&str)| {
        let (alphabet, lone_is_exact) = match () {
            () if known.characters.has(noun) => (word, false),
            () if known.letters.has(noun) => (word, true),
            () if known.digits.has(noun) => ("12345678", true),
            () => return None,
        };
        let mut before = &words[..place];
        let mut is_hex = false;
        while let [rest @ .., adjective] = before
            && known.adjectives.has(adjective)
        {
            is_hex |= adjective.starts_with("hex");
            before = rest;
        }
        Some(sized(if is_hex { "abc12345" } else { alphabet }, bounds(before, lone_is_exact || is_hex)?))
    };
    let groups = Vec::from_iter(words.iter().enumerate().filter_map(group).take(8));
    let joint = if known.dashes.occur_in(sentence) { "-" } else { "" };
    (!groups.is_empty()).then(|| groups.join(joint))
}

/// The value `steps` further on in the same format: a later date, a higher version, another name.
pub fn later(value: &str, steps: usize) -> String {
    let stem = value.strip_suffix('Z').filter(|stem| stem.contains(':')).unwrap_or(value);
    let last = stem.char_indices().rfind(|(_, c)| c.is_ascii_alphanumeric());
    let Some((place, last)) = last else { return value.to_owned() };
    let (first, count) = match last {
        '0'..='9' => (b'0', 10),
        'a'..='z' => (b'a', 26),
        _ => (b'A', 26),
    };
    let next = first + ((usize::from(last as u8 - first) + steps) % count) as u8;
    format!("{}{}{}", &value[..place], next as char, &value[place + 1..])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::{LONGEST, later, stated};

    #[test]
    fn a_value_fits_what_a_sentence_states() {
        let cases = [
            ("an ISO week (YYYY-Www).", "2031-W10"),
            ("a time as YYYY-MM-DDTHH:MM:SSZ", "2031-01-15T10:00:00Z"),
            ("Use 'dd/mm/yyyy hh:mm[:ss]'", "15/01/2031 10:00"),
            ("two capitals, a dash and three digits", "SA-123"),
            ("must be 4-6 characters from A-Z and 0-9", "SAMPLE"),
            ("between 10 and 40 hex digits", "abc12345ab"),
            ("at least 12 characters", "samplekeysam"),
            ("no more than 200 characters", "samplekey"),
            ("a 3-letter code", "sam"),
        ];
        for (sentence, value) in cases {
            assert_eq!(stated(sentence, "samplekey").as_deref(), Some(value), "{sentence}");
        }
        assert_eq!(stated("lowercase letters, digits and dashes", "samplekey"), None);
    }

    #[test]
    fn a_later_value_keeps_the_format() {
        let values = ["1.2.3", "2031-01-15T10:00:00Z", "10%", "quiz"].map(|value| later(value, 2));
        assert_eq!(values, ["1.2.5", "2031-01-15T10:00:02Z", "12%", "quib"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn no_sentence_gives_a_long_value(sentence in "(([0-9]{1,20}|to|least|hex|digits|characters|YYYY|é) ){0,12}") {
            prop_assert!(stated(&sentence, "sample").is_none_or(|value| value.len() <= 8 * LONGEST));
        }
    }
}
