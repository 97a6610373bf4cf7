//! Lays out a shell line so that it still means the same when it is pasted.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::escape::{acts, awaits_command_bracket};

/// The quoting in force at one place in a word.
#[derive(Clone, Copy, PartialEq)]
enum Quote {
    Bare,
    Single,
    Double,
    /// `$'...'`, where a backslash starts an escape.
    Dollar,
}

impl Quote {
    fn open(self) -> &'static str {
        match self {
            Self::Bare => "",
            Self::Single => "'",
            Self::Double => "\"",
            Self::Dollar => "$'",
        }
    }

    fn close(self) -> &'static str {
        self.open().trim_start_matches('$')
    }

    /// `text` between two quoted stretches.
    fn around(self, text: &str) -> String {
        format!("{}{text}{}", self.close(), self.open())
    }
}

/// A word, and the places where it may be split: an offset, and the quoting in force there.
#[derive(Default)]
struct Word {
    text: String,
    seams: Vec<(usize, Quote)>,
}

/// The command on one line, with whatever would act on a terminal or a runner quoted away.
pub(super) fn inert(command: &str) -> String {
    lines(command, 0, usize::MAX).concat()
}

/// The command as indented lines of at most `width` columns, joined by backslash continuations.
pub(super) fn lines(command: &str, indent: usize, width: usize) -> Vec<String> {
    let (words, comment) = split(command.trim());
    let mut lines = Vec::new();
    let mut line = " ".repeat(indent);
    let limit = width - " \\".len();
    for (index, word) in words.iter().enumerate() {
        if index > 0 && line.width() + 1 + word.text.width() > limit {
            lines.push(line + " \\");
            line = " ".repeat(indent + 2);
        } else if index > 0 {
            line.push(' ');
        }
        let mut start = 0;
        let mut column = line.width();
        for &(end, quote) in &word.seams {
            let piece = &word.text[start..end];
            line.push_str(piece);
            column += piece.width();
            start = end;
            // Indentation would end the word, so its rest starts at the margin.
            if column + SEAM_ROOM > limit && column + word.text.len() - end > limit && end < word.text.len() {
                lines.push(format!("{line}{}\\", quote.close()));
                line = if word.text[end..].starts_with(':') && quote == Quote::Bare {
                    "''"
                } else {
                    quote.open()
                }
                .to_owned();
                column = line.len();
            }
        }
        line.push_str(&word.text[start..]);
    }
    if !comment.is_empty() {
        let comment = super::escape::inert_line(comment);
        if line.width() + 2 + comment.width() > width {
            let prefix = format!("{:indent$}# ", "");
            let options = textwrap::Options::new(width).initial_indent(&prefix).subsequent_indent(&prefix);
            let above = textwrap::wrap(comment.trim_start_matches(['#', ' ']), options);
            lines.splice(..0, above.into_iter().map(String::from));
        } else {
            line = format!("{line} {comment}");
        }
    }
    lines.push(line);
    lines
}

/// The widest stretch between two seams: a spelt-out character with its quotes.
const SEAM_ROOM: usize = 6;

/// Splits at unquoted spaces, and takes off a closing comment.
fn split(command: &str) -> (Vec<Word>, &str) {
    let mut words = Vec::new();
    let mut word = Word::default();
    let mut quote = Quote::Bare;
    let mut escaped = false;
    // Inside an escape or a `$name`, whose end is not tracked, a split could change the meaning.
    let mut unsplittable = 0_usize;
    for (offset, character) in command.char_indices() {
        let after_dollar = word.text.ends_with('$');
        match (quote, character) {
            _ if acts(character) => spell_out(character, quote, &mut word),
            _ if escaped => word.text.push(character),
            (Quote::Bare, ' ') => words.extend((!word.text.is_empty()).then(|| std::mem::take(&mut word))),
            (Quote::Bare, '#') if word.text.is_empty() => return (words, &command[offset..]),
            (Quote::Bare, ':') if word.text.is_empty() => word.text.push_str("'':"),
            (_, '[') if awaits_command_bracket(&word.text) => word.text += &(quote.around("''") + "["),
            _ => {
                word.text.push(character);
                quote = match (quote, character) {
                    (Quote::Bare, '\'') if after_dollar => Quote::Dollar,
                    (Quote::Bare, '\'') => Quote::Single,
                    (Quote::Bare, '"') => Quote::Double,
                    (Quote::Single | Quote::Dollar, '\'') | (Quote::Double, '"') => Quote::Bare,
                    _ => quote,
                };
            }
        }
        escaped = !escaped && character == '\\' && quote != Quote::Single;
        unsplittable = match (quote, character) {
            (Quote::Dollar, '\\') => "xHH".len(),
            (Quote::Bare | Quote::Double, '$') => usize::MAX,
            (_, '"' | '\'' | '/') => 0,
            (Quote::Bare, ' ') => 0,
            _ => unsplittable.saturating_sub(1),
        };
        if !escaped && unsplittable == 0 && !word.text.is_empty() && character.width() != Some(0) {
            word.seams.push((word.text.len(), quote));
        }
    }
    words.push(word);
    (words, "")
}

fn spell_out(character: char, quote: Quote, word: &mut Word) {
    if quote == Quote::Bare && character == '\n' {
        return word.text.push(';');
    }
    for byte in character.encode_utf8(&mut [0; 4]).bytes() {
        word.text += &quote.around(&format!("$'\\x{byte:02x}'"));
        word.seams.push((word.text.len(), quote));
    }
}
