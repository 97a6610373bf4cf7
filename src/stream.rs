//! Splits an output stream into the JSON that it holds and everything else.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

/// One stream, read leniently. How far it is from strict JSON is recorded beside what was read.
#[derive(Debug, Clone, Default)]
pub struct Stream {
    /// The whole stream, without terminal escapes or a BOM.
    pub text: String,
    /// The objects and arrays that start a line, or the one value of a strict stream.
    pub values: Vec<Value>,
    /// The lines that belong to no value.
    pub noise: String,
    /// The bytes are exactly one JSON value in UTF-8.
    pub strict: bool,
    pub escapes: bool,
    /// The stream ends in the middle of a value.
    pub cut_off: bool,
}

/// The numbers that JavaScript and Python print, and JSON forbids.
static NOT_A_NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"([:\[,][ \n]*)(?:NaN|-?Infinity)").expect("a valid pattern"));

/// The start of a text, with `...` where it was cut.
pub fn clip(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

impl Stream {
    pub fn read(bytes: &[u8]) -> Self {
        let raw = String::from_utf8_lossy(bytes);
        if let Ok(value) = serde_json::from_slice(bytes) {
            return Self { text: raw.into_owned(), values: vec![value], strict: true, ..Self::default() };
        }
        let raw = raw.trim_start_matches('\u{feff}');
        let escapes = raw.contains('\u{1b}');
        let text = if escapes { anstream::adapter::strip_str(raw).to_string() } else { raw.to_owned() };
        let mut stream = Self { escapes, ..Self::default() };
        let has_bad_number = text.contains("NaN") || text.contains("Infinity");
        let repaired =
            if has_bad_number { NOT_A_NUMBER.replace_all(&text, "${1}null") } else { Cow::from(&text) };
        stream.split(repaired.trim());
        Self { text, ..stream }
    }

    /// The value that a caller would take for the answer: the largest, as logs are short.
    pub fn main_value(&self) -> Option<&Value> {
        match self.values.as_slice() {
            [only] => Some(only),
            values => values.iter().rev().max_by_key(|value| value.to_string().len()),
        }
    }

    pub fn last_object(&self) -> Option<&Value> {
        self.values.iter().rfind(|value| value.is_object())
    }

    fn split(&mut self, mut rest: &str) {
        while !rest.is_empty() {
            let taken = if rest.starts_with(['{', '[']) { self.take_value(rest) } else { Err(1) };
            let length = taken.unwrap_or_else(|lines| {
                let length = rest.split_inclusive(['\n', '\r']).take(lines).map(str::len).sum();
                if !rest[..length].trim().is_empty() {
                    self.noise.push_str(&rest[..length]);
                }
                length
            });
            rest = &rest[length..];
        }
    }

    /// The length of the value at the start, or else how many lines are no value. Skipping all the
    /// lines that the parser read keeps the time linear.
    fn take_value(&mut self, text: &str) -> Result<usize, usize> {
        let mut values = serde_json::Deserializer::from_str(text).into_iter::<Value>();
        match values.next().ok_or(1_usize)? {
            Ok(value) => {
                let after = text[values.byte_offset()..].trim_start_matches([' ', '\t']);
                // `[1] done` is a log line, while `{"a": 1} done` is a value and a remark.
                if value.is_array() && !after.is_empty() && !after.starts_with(['\n', '\r', '{', '[']) {
                    return Err(text[..values.byte_offset()].lines().count());
                }
                self.values.push(value);
                Ok(text.len() - after.len())
            }
            Err(error) => {
                self.cut_off |= error.is_eof();
                Err(if error.is_eof() { usize::MAX } else { error.line().saturating_sub(1).max(1) })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::Stream;

    #[test]
    fn only_one_plain_value_is_strict() {
        assert!(Stream::read(b"{\"a\": 1}\n").strict);
        let lenient: [&[u8]; 4] =
            [b"\xef\xbb\xbf{\"a\":null}", b"{\"a\":NaN}", b"\x1b[1m{\"a\":null}\x1b[0m", b"{\"a\":null}{}"];
        for bytes in lenient {
            let stream = Stream::read(bytes);
            assert!(!stream.strict);
            assert_eq!(stream.main_value(), Some(&json!({"a": null})));
            assert_eq!(stream.noise, "");
        }
    }

    #[test]
    fn log_lines_are_noise_around_the_value() {
        let stream = Stream::read(b"[1] start\n[info] go\n50%\r{\n  \"a\": [1]\n}\ndone\n");
        assert_eq!(stream.values, [json!({"a": [1]})]);
        assert_eq!(stream.noise, "[1] start\n[info] go\n50%\rdone");
    }

    #[test]
    fn the_inside_of_a_cut_value_is_no_value() {
        let stream = Stream::read(b"[\n{\"a\": 1},\n{\"a\":");
        assert!(stream.cut_off);
        assert!(stream.values.is_empty());
    }

    #[test]
    fn very_deep_nesting_is_noise() {
        assert!(Stream::read("[\n".repeat(200_000).as_bytes()).values.is_empty());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn an_object_on_its_own_line_is_found_after_any_log(log in "[a-z][a-zé{}\\[\\]\":, ]{0,40}") {
            let stream = Stream::read(format!("{log}\n{{\"ok\":1}}\n").as_bytes());
            prop_assert_eq!(stream.last_object(), Some(&json!({"ok": 1})));
        }

        #[test]
        fn noise_is_never_longer_than_the_text(text in "[{}\\[\\]\":,1é\r\n\u{1b} ]{0,80}") {
            let stream = Stream::read(text.as_bytes());
            prop_assert!(stream.noise.len() <= stream.text.len());
        }
    }
}
