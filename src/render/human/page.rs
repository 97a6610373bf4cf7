//! Lays out styled text in 80 columns. All text is made inert here, on its way in.

use anstyle::{AnsiColor, Style};
use textwrap::{Options, WordSeparator, WordSplitter};

use crate::render::escape::{guard_line_start, inert};
use crate::render::shell;

pub const WIDTH: usize = 80;
/// Where the text of a labelled field starts.
const FIELD_INDENT: usize = 12;

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const UNSURE: Style = AnsiColor::Yellow.on_default().bold();
pub const LABEL: Style = AnsiColor::BrightBlue.on_default().bold();
pub const CODE: Style = AnsiColor::Cyan.on_default();

#[derive(Default)]
pub struct Page(String);

impl Page {
    pub fn finish(self) -> String {
        self.0.trim_end().to_owned() + "\n"
    }

    /// One empty line, however often it is asked for.
    pub fn gap(&mut self) {
        if !self.0.is_empty() && !self.0.ends_with("\n\n") {
            self.0.push('\n');
        }
    }

    pub fn heading(&mut self, text: &str) {
        self.gap();
        self.paragraph(STRONG.underline(), text);
        self.gap();
    }

    pub fn paragraph(&mut self, style: Style, text: &str) {
        self.hanging(&[], style, text);
    }

    /// `text`, wrapped to the right of `lead`.
    pub fn hanging(&mut self, lead: &[(Style, &str)], style: Style, text: &str) {
        let lead: Vec<_> =
            lead.iter().map(|(style, text)| (*style, inert(text).replace('\n', " "))).collect();
        let indent = lead.iter().map(|(_, text)| textwrap::core::display_width(text)).sum();
        if indent > WIDTH / 2 {
            self.paragraph(
                lead[0].0,
                lead.iter().map(|(_, text)| text.as_str()).collect::<String>().trim_end(),
            );
            return self.hanging(&[(PLAIN, &" ".repeat(FIELD_INDENT))], style, text);
        }
        let mut margin: String = lead.iter().map(|(style, text)| paint(*style, text)).collect();
        for line in wrap(text, indent) {
            self.line(&(margin + &paint(style, &line)));
            margin = " ".repeat(indent);
        }
    }

    /// Where the matter above was found.
    pub fn pointer(&mut self, text: &str) {
        self.hanging(&[(LABEL, &format!("{:>FIELD_INDENT$}", "--> "))], PLAIN, text);
    }

    /// A labelled line, or nothing when there is no text.
    pub fn field(&mut self, label: &str, text: &str) {
        self.styled_field(LABEL, label, text);
    }

    pub fn styled_field(&mut self, style: Style, label: &str, text: &str) {
        if !text.is_empty() {
            self.hanging(&[(style, &field_label(label))], PLAIN, text);
        }
    }

    /// A shell line, with its set-up faint. Nothing stands in its margin, so that it can be copied whole.
    pub fn command(&mut self, label: &str, command: &str) {
        if command.is_empty() {
            return;
        }
        let lines = shell::lines(command, FIELD_INDENT, WIDTH);
        let starts_clause = |line: &String| line.len() - line.trim_start().len() == FIELD_INDENT;
        let last_clause = lines.iter().rposition(starts_clause).unwrap_or_default();
        for (index, line) in lines.iter().enumerate() {
            let style = if index < last_clause { FAINT } else { CODE };
            match index {
                0 => self.line(&(paint(LABEL, &field_label(label)) + &paint(style, &line[FIELD_INDENT..]))),
                _ => self.line(&paint(style, line)),
            }
        }
    }

    /// Source code. It is never wrapped, which could break it.
    pub fn code(&mut self, code: &str) {
        inert(code.trim_end()).lines().for_each(|line| self.line(&format!("    {}", paint(CODE, line))));
    }

    /// Someone else's text behind a bar, cut to `limit` lines.
    pub fn quote(&mut self, label: &str, text: &str, limit: usize) {
        let mut lines = wrap(text, FIELD_INDENT + 2);
        if lines.len() > limit {
            // A traceback says what matters last.
            lines.splice(limit / 2..lines.len() - (limit - 1) / 2, ["…".to_owned()]);
        }
        let mut margin = paint(LABEL, &field_label(label));
        for line in lines {
            self.line(&(margin + &paint(FAINT, format!("│ {line}").trim_end())));
            margin = " ".repeat(FIELD_INDENT);
        }
    }

    fn line(&mut self, line: &str) {
        self.0 += line.trim_end();
        self.0.push('\n');
    }
}

fn field_label(label: &str) -> String {
    format!("{label:>0$}: ", FIELD_INDENT - 2)
}

fn paint(style: Style, text: &str) -> String {
    if text.trim().is_empty() { text.to_owned() } else { format!("{style}{text}{style:#}") }
}

/// Breaks only at spaces where it can, so that flags and paths stay whole.
fn wrap(text: &str, indent: usize) -> Vec<String> {
    // A break may bring `::` to the start of a line, and guarding that takes a column.
    let options = Options::new(WIDTH - indent - usize::from(text.contains("::")))
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
    textwrap::wrap(&inert(text.trim_end()), options).iter().map(|line| guard_line_start(line)).collect()
}
