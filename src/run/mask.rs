//! Keeps the values of `--env` out of everything that leaves the runner.

use std::borrow::Cow;

/// Shorter values, such as `1`, occur in any output by chance.
const SHORTEST: usize = 4;

/// Each text to hide, longest first, with what replaces it.
pub struct Mask(Vec<(String, String)>);

impl Mask {
    pub fn new<'v>(values: impl Iterator<Item = &'v str>) -> Self {
        let mut pairs = Vec::new();
        for value in
            values.filter(|value| value.len() >= SHORTEST && !["true", "false", "null"].contains(value))
        {
            // A number stays a number, so that masking never breaks the target's JSON.
            let is_number = value.bytes().all(|byte| byte.is_ascii_digit());
            let cover = if is_number { "9".repeat(value.len()) } else { "***".to_owned() };
            let quoted = serde_json::Value::from(value).to_string();
            let escaped = &quoted[1..quoted.len() - 1];
            let forms =
                [value.to_owned(), escaped.to_owned(), ascii_only(escaped), escaped.replace('/', "\\/")];
            pairs.extend(forms.map(|form| (form, cover.clone())));
        }
        pairs.sort_by(|a, b| b.0.len().cmp(&a.0.len()).then_with(|| a.cmp(b)));
        pairs.dedup();
        Self(pairs)
    }

    pub fn apply(&self, bytes: Vec<u8>) -> Vec<u8> {
        self.0
            .iter()
            .fold(bytes, |bytes, (text, cover)| replace_owned(bytes, text.as_bytes(), cover.as_bytes()))
    }
}

/// As JSON writers that keep to ASCII spell it.
fn ascii_only(text: &str) -> String {
    let spell = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    text.encode_utf16().map(spell).collect()
}

pub fn replace<'b>(bytes: &'b [u8], from: &[u8], to: &[u8]) -> Cow<'b, [u8]> {
    let (mut replaced, mut done) = (Vec::new(), 0);
    for at in memchr::memmem::find_iter(bytes, from) {
        replaced.extend_from_slice(&bytes[done..at]);
        replaced.extend_from_slice(to);
        done = at + from.len();
    }
    if done == 0 {
        return Cow::Borrowed(bytes);
    }
    replaced.extend_from_slice(&bytes[done..]);
    Cow::Owned(replaced)
}

/// Copies nothing when there is nothing to replace.
pub fn replace_owned(bytes: Vec<u8>, from: &[u8], to: &[u8]) -> Vec<u8> {
    match replace(&bytes, from, to) {
        Cow::Owned(replaced) => replaced,
        Cow::Borrowed(_) => bytes,
    }
}
