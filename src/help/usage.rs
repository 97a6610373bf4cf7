//! Usage lines: which command each one is for, and the parameters that it names.

use std::collections::HashMap;

use super::layout::{Line, has_gap, split_columns};
use super::rows::strip_separator;
use super::syntax::{
    add_flag, alternatives, bare_name, enclosed, is_flag, is_literal, is_name, set_value, strip_dots, tokens,
};
use super::words::WORDS;
use super::{Parameters, Subject};
use crate::surface::{Parameter, ValueKind};

/// Brackets nested deeper than this are not read.
const MAX_NESTING: usize = 8;

/// One way to call a command.
#[derive(Debug, Clone, Default)]
pub struct Form {
    /// What follows the command's words.
    pub syntax: String,
    pub description: String,
}

/// The lines of a usage section, with wrapped ones joined. Each still opens with the program's name.
pub fn usage_lines(lines: &[Line]) -> Vec<Form> {
    let mut forms: Vec<Form> = Vec::new();
    let mut start: Option<(&str, usize)> = None;
    for line in lines.iter().filter(|line| !line.text.starts_with("# ")) {
        let text = ["or:", "or ", "$ "]
            .iter()
            .fold(line.text.as_str(), |text, mark| text.trim_start_matches(mark).trim_start());
        let numbered = text.split_once(". ").filter(|(number, _)| number.parse::<u8>().is_ok());
        let text = numbered.map_or(text, |(_, form)| form);
        // In `cat FILE | tool`, what feeds the program is no part of its call.
        let piped = text.rsplit_once(" | ").filter(|(feed, call)| {
            let is_program = |(program, _): (&str, usize)| call.split(' ').next() == Some(program);
            *feed == "..." || start.is_some_and(is_program)
        });
        let text = piped.map_or(text, |(_, call)| call);
        let first = text.split(' ').next().unwrap_or_default();
        let (syntax, description) = match split_columns(text) {
            (syntax, rest)
                if !rest.starts_with(['[', '<', '(', '{'])
                    && syntax.matches('[').count() <= syntax.matches(']').count()
                    && !is_flag(bare_name(rest).split(' ').next().unwrap_or_default()) =>
            {
                (syntax, rest)
            }
            _ => (text, ""),
        };
        let (syntax, description) = split_at_remark(syntax).unwrap_or((syntax, description));
        // Lines that open with `[OPTIONS]`, as the first does after the program, leave only its name out.
        if let Some((program, _)) = start
            && first.starts_with('[')
            && names_any_flags(bare_name(first))
            && forms[0].syntax.split(' ').nth(1) == Some(first)
        {
            forms.push(Form { syntax: format!("{program} {syntax}"), description: description.to_owned() });
            continue;
        }
        let wraps = start.is_some_and(|(program, indent)| {
            first != program && (line.indent > indent || !is_literal(first) || !has_gap(text))
        });
        match forms.last_mut().filter(|_| wraps) {
            Some(form) if form.description.is_empty() && !is_sentence(syntax) => {
                let joint = if is_cut(&form.syntax, syntax) { "" } else { " " };
                form.syntax.extend([joint, syntax]);
            }
            Some(form) => form.description.extend([" ", text]),
            None => {
                start = Some((first, line.indent));
                forms.push(Form {
                    syntax: Vec::from_iter(syntax.split(' ').map(spelled_in_full)).join(" "),
                    description: strip_separator(description).to_owned(),
                });
            }
        }
    }
    forms
}

/// Parts a form from words that follow it after a mark.
fn split_at_remark(text: &str) -> Option<(&str, &str)> {
    let is_prose = |rest: &str| rest.split(' ').take(2).filter(|word| is_name(word)).count() == 2;
    let at = |mark| {
        text.split_once(mark).filter(|(form, rest)| is_prose(rest) && (mark != " -- " || !form.contains(' ')))
    };
    [" : ", " # ", " - ", " -- "].into_iter().find_map(at)
}

/// `create` for `c(reate)`. The `(s)` of `file(s)` is no part of the word.
fn spelled_in_full(word: &str) -> String {
    match word.strip_suffix(')').and_then(|word| word.split_once('(')) {
        Some((start, rest)) if is_literal(start) && is_literal(rest) && rest.len() > 2 => {
            format!("{start}{rest}")
        }
        _ => word.to_owned(),
    }
}

/// Whether a long `[a|b|c]` was wrapped in the middle.
fn is_cut(start: &str, rest: &str) -> bool {
    let last = start.chars().rev().take(200).take_while(|c| *c != ' ' && *c != ']');
    last.clone().any(|c| c == '|') && last.last() == Some('[') && !rest.starts_with(['-', '[', '<'])
}

fn is_sentence(text: &str) -> bool {
    let words = tokens(text);
    let capitalised = |word: &&str| word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
    words.first().is_some_and(capitalised)
        || words.iter().any(|word| is_literal(word) && WORDS.usage.sentence.has(word))
}

/// How many of `tokens` name the program: `tool`, `python -m tool`, `java -jar tool.jar`.
pub fn program_length(tokens: &[&str]) -> usize {
    let launcher = tokens.first().and_then(|first| first.rsplit('/').next()?.split('.').next());
    match tokens.get(1) {
        _ if !launcher.is_some_and(|name| WORDS.usage.launchers.has(name)) => tokens.len().min(1),
        Some(&"-m" | &"-jar") => tokens.len().min(3),
        Some(script)
            if !script.starts_with(['-', '[', '<']) && (script.contains('.') || tokens[0].ends_with('x')) =>
        {
            2
        }
        _ => 1,
    }
}

/// What follows the subject's words in a usage line. `None` when the line is for another command.
pub fn after_words(line: &str, subject: Subject) -> Option<String> {
    let tokens = tokens(line);
    let Some(last) = subject.words.last() else {
        return Some(tokens[program_length(&tokens)..].join(" "));
    };
    let names_it = |token: &&str| {
        let token = enclosed(token).filter(|(open, _)| *open == '(').map_or(*token, |(_, inner)| inner);
        token.split('|').any(|name| name.trim().trim_end_matches(',') == last)
            || token
                .strip_suffix(last.as_str())
                .is_some_and(|start| start.strip_suffix('-') == Some(subject.tool))
    };
    // The last word may also be the tool's name, or an earlier word.
    let earlier =
        subject.words.iter().filter(|word| *word == last).count() - 1 + usize::from(subject.tool == last);
    let at = tokens.iter().enumerate().filter(|(_, token)| names_it(token)).take(earlier + 1).last()?.0;
    Some(tokens[at + 1..].join(" "))
}

pub fn is_command_slot(parameter: &Parameter) -> bool {
    let last_word = parameter.name.rsplit([' ', '_']).next().unwrap_or_default();
    parameter.flag.is_none() && WORDS.usage.any_command.has(last_word)
}

/// Collects the parameters of one form.
struct Reader<'a> {
    /// The flags that rows describe, which tell a switch before an operand from a flag with its value.
    known: &'a Parameters,
    found: Vec<Parameter>,
}

impl Reader<'_> {
    fn group(&mut self, text: &str, required: bool, depth: usize) {
        let mut tokens = tokens(text);
        // In `[a|b ID|c ID]` the bars part whole phrases, which fill one place.
        let is_barred = |token: &&&str| token.starts_with(char::is_alphabetic) && token.contains('|');
        if depth > 0 && !text.starts_with('-') && tokens.iter().filter(is_barred).count() > 1 {
            tokens = vec![bare_name(tokens[0])];
        }
        let branches: Vec<_> = tokens.split(|token| *token == "|").collect();
        let is_flag_branch = |branch: &&[&str]| {
            branch.first().is_some_and(|token| token.trim_start_matches(['[', '(']).starts_with('-'))
        };
        let required = required && (branches.len() == 1 || !branches.iter().any(is_flag_branch));
        let start = self.found.len();
        let mut has_operand = false;
        for branch in &branches {
            // Alternative operands fill the same place.
            if is_flag_branch(branch) || !std::mem::replace(&mut has_operand, true) {
                self.sequence(branch, required, depth);
            } else if let Some(operand) = self.found.get_mut(start).filter(|p| p.flag.is_none()) {
                operand.kind = ValueKind::Text;
            }
        }
        if branches.len() > 1 {
            self.pair_spellings(start, branches.len() == 2);
        }
    }

    /// Makes one flag of `-a | --all`, unless rows describe the two apart.
    fn pair_spellings(&mut self, start: usize, only_pair: bool) {
        for mut long in self.found.split_off(start) {
            let short = self.found[start..]
                .last()
                .and_then(|short| short.flag.clone())
                .filter(|flag| flag.len() == 2);
            let is_same = |short: &String| {
                let Some(flag) = long.flag.as_ref().filter(|flag| flag.starts_with("--")) else {
                    return false;
                };
                only_pair && self.known.is_empty()
                    || self.known.flag(short).is_none() && flag[1..].starts_with(&short.to_ascii_lowercase())
            };
            if let Some(short) = short.filter(is_same) {
                long.aliases.push(short);
                self.found.pop();
            }
            self.found.push(long);
        }
    }

    fn sequence(&mut self, mut tokens: &[&str], required: bool, depth: usize) {
        while let [token, rest @ ..] = tokens {
            tokens = rest;
            // Neither a redirection nor the second of `FILES and/or FOLDERS...` takes a place of its own.
            if let ("<" | ">" | "and/or" | "or" | "OR" | "and", [next, rest @ ..]) = (*token, rest)
                && !next.starts_with('-')
            {
                if let Some(last) = self.found.last_mut().filter(|_| token.len() > 1) {
                    last.repeated |= strip_dots(next).1;
                }
                tokens = rest;
                continue;
            }
            let (bare, repeated) = strip_dots(token.trim_end_matches(','));
            let start = self.found.len();
            let mut flag = Parameter { required, ..Parameter::default() };
            // `--force,-f` and `--force/-f` are two spellings, and `--path=x,-p x` has its value twice.
            let (bare, short) = bare
                .split_once(",-")
                .or(bare.split_once("/-"))
                .filter(|_| bare.starts_with('-'))
                .unwrap_or((bare, ""));
            if add_flag(&mut flag, bare) {
                add_flag(&mut flag, &format!("-{}", bare_name(short)));
                if !short.is_empty() && tokens.first() == Some(&flag.placeholder.as_str()) {
                    tokens = &tokens[1..];
                }
                tokens = self.flag(flag, tokens, depth);
            } else if let Some((open, inner)) =
                enclosed(bare).filter(|(open, _)| *open != '<' && alternatives(bare).is_empty())
            {
                let is_remark = open == '(' && inner.starts_with("alias");
                let stands_for_flags = names_any_flags(inner)
                    || WORDS.usage.any_flags.has(inner.trim_start_matches('-'))
                        && self.known.flag(inner).is_none();
                if is_remark || stands_for_flags || token.eq(&"[arguments...]") || depth >= MAX_NESTING {
                    continue;
                } else if inner.split(' ').all(is_literal)
                    && (open == '[' || open == '{' && inner.contains(' '))
                {
                    self.operand(inner, false);
                } else if open != '(' || inner.contains(['|', '<', '-', '[']) {
                    self.group(inner, required && open != '[', depth + 1);
                }
            } else if !names_any_flags(bare_name(bare)) {
                let is_set = bare.starts_with('[') && enclosed(bare).is_some();
                self.operand(bare, required && !is_set);
            }
            self.found[start..].iter_mut().for_each(|parameter| parameter.repeated |= repeated);
            if let Some(last) =
                self.found.last_mut().filter(|last| bare.is_empty() && (last.flag.is_none() || depth > 0))
            {
                last.repeated |= repeated;
            }
        }
    }

    /// Adds a flag, and returns the tokens after its value.
    fn flag<'t, 's>(
        &mut self,
        mut flag: Parameter,
        mut tokens: &'t [&'s str],
        depth: usize,
    ) -> &'t [&'s str] {
        let spelling = flag.flag.clone().unwrap_or_default();
        let known = self.known.flag(&spelling);
        let takes_value = known.map(|known| known.kind != ValueKind::Switch && !known.joined);
        let is_value = |token: &str| {
            let name = bare_name(token);
            let is_optional = token.starts_with('[') && alternatives(token).is_empty();
            // A row may leave the placeholder out, but `[-t <seconds>]` and `-n <name>` are plain.
            let is_plainly_its_own = depth > 0 && tokens.len() == 1 && (token.contains('<') || !is_optional)
                || known.is_some_and(|known| {
                    !known.joined
                        && (token.starts_with('<') && known.name == name
                            || token.contains('/') && WORDS.types.file.has(&known.name))
                });
            !name.starts_with('-')
                && !names_any_flags(name)
                && (is_plainly_its_own || takes_value.unwrap_or(!is_optional || depth > 0))
        };
        if let [value, rest @ ..] = tokens
            && flag.kind == ValueKind::Switch
            && is_value(value)
        {
            set_value(&mut flag, value);
            flag.repeated &= *value != "...";
            flag.value_optional = value.starts_with('[') && flag.choices.is_empty();
            // In `--hosts north south`, both words are samples of a flag that takes several.
            let takes_samples = is_literal(value) && known.is_some_and(|known| known.repeated);
            tokens = &rest[rest.iter().take_while(|word| takes_samples && is_literal(word)).count()..];
            if let [more, rest @ ..] = tokens
                && more.contains("..")
                && flag.placeholder == bare_name(more)
            {
                flag.repeated = true;
                tokens = rest;
            }
        }
        // `[-abc]` is three switches, unless a row describes `-abc`.
        let letters = &spelling[1..];
        let is_cluster = known.is_none()
            && letters.len() > 1
            && flag.kind == ValueKind::Switch
            && !letters.contains('-')
            && (letters.contains(char::is_uppercase)
                || letters.chars().all(|letter| self.known.flag(&format!("-{letter}")).is_some()));
        if is_cluster {
            for letter in letters.chars() {
                let mut switch = Parameter::default();
                if add_flag(&mut switch, &format!("-{letter}")) {
                    self.found.push(switch);
                }
            }
        } else {
            self.found.push(flag);
        }
        tokens
    }

    fn operand(&mut self, token: &str, required: bool) {
        let marked = token.strip_prefix(['@', '#', '%']).filter(|rest| rest.starts_with('<'));
        let (sigil, token) = (marked.and(token.chars().next()), marked.unwrap_or(token));
        let mut operand =
            Parameter { name: bare_name(token).to_owned(), required, sigil, ..Parameter::default() };
        set_value(&mut operand, token);
        // In `copy <a> to <b>`, the middle word stands for itself.
        if WORDS.usage.connectives.iter().any(|word| word == token) {
            operand.choices = vec![token.to_owned()];
        }
        // `<id|name|all>` takes any id.
        if operand.choices.iter().any(|value| WORDS.usage.record_names.has(value)) {
            operand.choices.clear();
        }
        if !operand.choices.is_empty() {
            operand.name = operand.choices.join("|");
        }
        if !operand.name.starts_with(char::is_alphanumeric) || ["or", "OR", "and"].contains(&token) {
            return;
        }
        match self.found.last_mut() {
            Some(last) if last.flag.is_none() && last.name == operand.name && !required => {
                last.repeated = true
            }
            _ => self.found.push(operand),
        }
    }
}

/// Whether a form opens with flags.
pub fn opens_with_flags(syntax: &str) -> bool {
    tokens(syntax)
        .first()
        .map(|first| bare_name(first))
        .is_some_and(|name| is_flag(name.split(' ').next().unwrap_or_default()) || names_any_flags(name))
}

/// `OPTIONS`, `global options`, `diff-options`.
fn names_any_flags(name: &str) -> bool {
    let name = name.trim_matches(|c| "<>.".contains(c));
    !name.starts_with('-')
        && !name.contains(['[', '<', '|'])
        && name
            .rsplit([' ', '-', '_'])
            .next()
            .is_some_and(|word| WORDS.usage.any_flags.has(word) || word.ends_with("OPTIONS"))
}

/// The parameters of one form, in its order.
pub fn form_parameters(syntax: &str, known: &Parameters) -> Vec<Parameter> {
    let mut reader = Reader { known, found: Vec::new() };
    reader.group(if strip_dots(syntax).1 { syntax } else { syntax.trim_end_matches('.') }, true, 0);
    // Before other operands, `[arg]` stands for the flags.
    if let [first, second, ..] = &reader.found[..]
        && [first, second].iter().all(|p| p.flag.is_none())
        && !first.required
        && WORDS.usage.any_operands.has(&first.name)
    {
        reader.found.remove(0);
    }
    reader.found
}

/// Whether a form only asks for help or for the version.
pub fn only_asks(form: &[Parameter]) -> bool {
    !form.is_empty()
        && form.iter().all(|p| p.flag.is_some() && ["help", "h", "version", "V"].contains(&p.name.as_str()))
}

/// The parameters of all forms together. One is required only when every form needs it.
pub fn merge_forms(forms: Vec<Vec<Parameter>>, known: &Parameters) -> Vec<Parameter> {
    let working = || forms.iter().filter(|form| !only_asks(form));
    let needed_operands =
        working().map(|form| form.iter().filter(|p| p.flag.is_none() && p.required).count()).min();
    let spelling =
        |flag: &String| known.flag(flag).and_then(|known| known.flag.clone()).unwrap_or(flag.clone());
    let mut needed_by: HashMap<String, usize> = HashMap::new();
    for flag in working().flatten().filter(|p| p.required).filter_map(|p| p.flag.as_ref()) {
        *needed_by.entry(spelling(flag)).or_default() += 1;
    }
    let count = working().count();
    let mut operands_left = needed_operands.unwrap_or_default();
    let mut merged = Parameters::default();
    let mut operands: Vec<String> = Vec::new();
    for form in forms {
        // A later form adds operands only after all of those so far.
        let names = Vec::from_iter(form.iter().filter(|p| p.flag.is_none()).map(|p| p.name.clone()));
        let mut passed_over = if names.starts_with(&operands) { operands.len() } else { names.len() };
        operands.extend(names.into_iter().skip(passed_over));
        for mut parameter in form {
            match &parameter.flag {
                Some(flag) => {
                    parameter.required = needed_by.get(&spelling(flag)).is_some_and(|n| *n >= count)
                }
                None if passed_over > 0 => {
                    passed_over -= 1;
                    continue;
                }
                None => {
                    parameter.required &= operands_left > 0;
                    operands_left -= usize::from(parameter.required);
                }
            }
            merged.add(parameter);
        }
    }
    merged.into_vec()
}
