//! Lays out a shell line so that it still means the same when it is pasted.

use unicode_width::UnicodeWidthStr;

use super::escape::{acts, awaits_command_bracket, inert_line};

const CONTINUATION: &str = " \\";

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

    /// The quoting after an unescaped character. Inside `$(...)` it starts afresh, and `outer` remembers it.
    fn after(self, character: char, follows_dollar: bool, outer: &mut Vec<Self>) -> Self {
        match (self, character, follows_dollar) {
            (Self::Bare, '(', _) | (Self::Double, '(', true) => {
                outer.push(self);
                Self::Bare
            }
            (Self::Bare, ')', _) => outer.pop().unwrap_or(Self::Bare),
            (Self::Bare, '\'', true) => Self::Dollar,
            (Self::Bare, '\'', false) => Self::Single,
            (Self::Bare, '"', _) => Self::Double,
            (Self::Single | Self::Dollar, '\'', _) | (Self::Double, '"', _) => Self::Bare,
            _ => self,
        }
    }
}

#[derive(Default)]
struct Word {
    text: String,
    /// Where it may be split: an offset, and the quoting in force there.
    seams: Vec<(usize, Quote)>,
}

impl Word {
    fn shares_clause_with(&self, next: &Self) -> bool {
        !(self.text == "&&" || self.text.ends_with(';')) || next.text.starts_with('}')
    }

    /// Writes a character that would act as escapes for its bytes.
    fn spell_out(&mut self, character: char, quote: Quote) {
        for byte in character.encode_utf8(&mut [0; 4]).bytes() {
            self.text += &quote.around(&format!("$'\\x{byte:02x}'"));
            self.seams.push((self.text.len(), quote));
        }
    }
}

/// The command on one line, with whatever would act on a terminal or a runner quoted away.
pub fn inert(command: &str) -> String {
    lines(command, 0, usize::MAX).concat()
}

/// The command as indented lines of at most `width` columns, joined by backslash continuations.
pub fn lines(command: &str, indent: usize, width: usize) -> Vec<String> {
    let (words, comment) = split(command.trim());
    let limit = width - CONTINUATION.len();
    let mut lines = Vec::new();
    let mut line = " ".repeat(indent);
    let mut clauses = words.chunk_by(Word::shares_clause_with).peekable();
    while let Some(clause) = clauses.next() {
        for (index, word) in clause.iter().enumerate() {
            // A clause starts on a line of its own, unless all of it fits on this one. The last is
            // the call at fault, and always stands apart from a set-up of several lines.
            let ahead = if index == 0 { clause } else { std::slice::from_ref(word) };
            let needed: usize = ahead.iter().map(|word| 1 + word.text.width()).sum();
            let apart = index == 0 && clauses.peek().is_none() && !lines.is_empty();
            if (apart || line.width() + needed > limit) && !line.trim().is_empty() {
                lines.push(line + CONTINUATION);
                line = " ".repeat(indent + if index == 0 { 0 } else { 2 });
            } else if !line.trim().is_empty() {
                line.push(' ');
            }
            append(word, limit, &mut line, &mut lines);
        }
    }
    let comment = inert_line(comment);
    if line.width() + 1 + comment.width() > width {
        let prefix = format!("{:indent$}# ", "");
        let options = textwrap::Options::new(width).initial_indent(&prefix).subsequent_indent(&prefix);
        let above = textwrap::wrap(comment.trim_start_matches(['#', ' ']), options);
        lines.splice(..0, above.into_iter().filter(|_| !comment.is_empty()).map(String::from));
    } else if !comment.is_empty() {
        line = format!("{line} {comment}");
    }
    lines.push(line);
    lines
}

/// Adds a word to `line`. What does not fit goes on at the margin, since indentation would end the word.
fn append(word: &Word, limit: usize, line: &mut String, lines: &mut Vec<String>) {
    let (mut start, mut quote, mut column) = (0, Quote::Bare, line.width());
    for &(end, next_quote) in word.seams.iter().chain(&[(word.text.len(), Quote::Bare)]) {
        let piece = &word.text[start..end];
        if start > 0 && column + piece.width() > limit {
            lines.push(format!("{line}{}\\", quote.close()));
            *line =
                if quote == Quote::Bare && piece.starts_with(':') { "''" } else { quote.open() }.to_owned();
            column = line.len();
        }
        line.push_str(piece);
        (start, quote, column) = (end, next_quote, column + piece.width());
    }
}

/// Splits at unquoted spaces, and takes off a closing comment.
fn split(command: &str) -> (Vec<Word>, &str) {
    let mut words = Vec::new();
    let mut word = Word::default();
    let mut quote = Quote::Bare;
    let mut outer = Vec::new();
    let (mut escaped, mut follows_dollar) = (false, false);
    // A `$name` or a `\x41` must stay in one piece.
    let mut in_name = false;
    for (offset, character) in command.char_indices() {
        match (quote, character) {
            (Quote::Bare, '\n') if !escaped => word.text.push(';'),
            _ if acts(character) => word.spell_out(character, quote),
            _ if escaped => word.text.push(character),
            (Quote::Bare, ' ') => words.extend((!word.text.is_empty()).then(|| std::mem::take(&mut word))),
            (Quote::Bare, '#') if word.text.is_empty() => return (words, &command[offset..]),
            // An empty pair of quotes changes nothing for the shell, and hides a command from a runner.
            (Quote::Bare, ':') if word.text.is_empty() && command[offset..].starts_with("::") => {
                word.text.push_str("'':")
            }
            (_, '[') if awaits_command_bracket(&word.text) => word.text += &(quote.around("''") + "["),
            _ => {
                quote = quote.after(character, follows_dollar, &mut outer);
                word.text.push(character);
            }
        }
        follows_dollar = !escaped && character == '$';
        escaped = !escaped && character == '\\' && quote != Quote::Single;
        in_name = match (quote, character) {
            (Quote::Dollar, '\\') | (Quote::Bare | Quote::Double, '$') => true,
            _ => in_name && (character.is_ascii_alphanumeric() || "_{".contains(character)),
        };
        if !escaped && !in_name && !word.text.is_empty() {
            word.seams.push((word.text.len(), quote));
        }
    }
    words.push(word);
    (words, "")
}
