//! Puts a page of prose help together from its sections.

use std::collections::{HashMap, HashSet};

use super::calls::only_shows_calls;
use super::layout::{
    HEADING_INDENT, Line, Row, Section, Topic, has_gap, rows, sections, split_columns, starts_with_flag,
};
use super::listing::{self, Entry};
use super::opening::{description, promote_bare_usage};
use super::parameters::{join, join_lists};
use super::roles::Usage;
use super::rows::{find_unshown_values, flag_row, operand_row, strip_separator};
use super::syntax::{alternatives, bare_name, enclosed, is_capitals, is_literal, is_name, tokens};
use super::usage::{
    Form, after_words, form_parameters, is_command_slot, merge_forms, only_asks, opens_with_flags,
    usage_lines,
};
use super::words::WORDS;
use super::{Page, Parameters, Subject, examples};
use crate::surface::Parameter;

/// What the sections say, before it is put together.
#[derive(Default)]
struct Findings {
    /// The tool's name as the usage spells it.
    program: String,
    forms: Vec<Form>,
    /// Lines such as `[-a|--all] [--tag <tag>]` in a section of flags.
    synopses: Vec<String>,
    flags: Vec<Parameter>,
    inherited: Vec<Parameter>,
    operands: Vec<Parameter>,
    entries: Vec<Entry>,
    /// Rows that look like commands, under a heading that does not say so.
    doubtful: Vec<Entry>,
    /// Flags under a heading such as "Options for add", by that heading.
    headed_flags: Vec<(String, Vec<Parameter>)>,
}

pub fn read(text: &str, subject: Subject) -> Page {
    let mut sections = sections(text);
    promote_bare_usage(&mut sections, subject);
    for section in sections.iter_mut().filter(|section| only_shows_calls(section, subject)) {
        section.topic = Topic::Examples;
    }
    let mut findings = Findings::default();
    for section in sections.iter().filter(|section| section.topic == Topic::Usage) {
        findings.read_usage(section, subject);
    }
    let mut seen = HashSet::new();
    for section in &sections {
        let before = findings.entries.len();
        findings.read_section(section, subject, &seen);
        seen.extend(findings.entries[before..].iter().map(|entry| entry.words.join(" ")));
    }
    let is_table = |section: &Section| {
        section.lines.iter().filter(|line| line.text.starts_with(char::is_lowercase)).count() > 1
    };
    let mut page = findings.into_page(subject);
    page.announces_commands = sections.iter().any(|section| {
        section.topic == Topic::Commands && is_table(section) && !starts_with_flag(&section.lines[0].text)
    });
    page.description = description(&sections, subject);
    for section in sections.iter().filter(|section| !matches!(section.topic, Topic::Usage | Topic::Commands))
    {
        let calls = section
            .lines
            .iter()
            .filter(|line| section.topic == Topic::Examples || line.text.starts_with("$ "));
        let text: Vec<_> = calls.map(|line| format!("    {}", line.text)).collect();
        page.examples.extend(examples(&text.join("\n"), subject.tool));
    }
    page
}

impl Findings {
    fn read_usage(&mut self, section: &Section, subject: Subject) {
        let lines = usage_lines(&section.lines);
        let first_word = |form: &Form| form.syntax.split(' ').next().unwrap_or_default().to_owned();
        let Some(program) = lines.first().map(first_word) else { return };
        // Under "Usage", some tools list their commands without their own name.
        if !subject.is_tool(&program) && lines.iter().any(|form| first_word(form) != program) {
            self.entries.extend(listing::listed(&section.lines, subject, "", 0));
            return;
        }
        // Below "Usage: ping [options]", "ping the server" is the description.
        let is_form = |(nth, form): &(usize, Form)| {
            *nth == 0
                || subject.words.last() != Some(&program)
                || !form.syntax.split(' ').take(3).all(is_name)
        };
        let lines = lines.into_iter().enumerate().filter(is_form).map(|(_, form)| form).collect::<Vec<_>>();
        self.program = program;
        let forms = lines
            .into_iter()
            .filter_map(|form| Some(Form { syntax: after_words(&form.syntax, subject)?, ..form }));
        self.forms.extend(forms);
    }

    fn read_section(&mut self, section: &Section, subject: Subject, seen: &HashSet<String>) {
        // "Ciphers (see the `enc' command)" lists shorthands for that command.
        let refers_to_command =
            section.heading.split(['`', '\'']).skip(1).step_by(2).any(|quoted| seen.contains(quoted));
        match section.topic {
            Topic::Examples => return,
            Topic::Commands if refers_to_command => return,
            Topic::Commands => {
                self.entries.extend(listing::listed(&section.lines, subject, &self.program, 0))
            }
            Topic::Other | Topic::Flags => {
                let is_flag_list = section
                    .lines
                    .iter()
                    .any(|line| line.text.starts_with("--") && section.topic == Topic::Flags);
                // Calls of the tool may follow its flags with no heading between.
                let is_call = |line: &Line| {
                    line.after_blank
                        && line.indent <= HEADING_INDENT
                        && subject.is_tool(tokens(&line.text)[0])
                };
                let start = section.lines.iter().take_while(|line| is_flag_list && !is_call(line)).count();
                let lines = &section.lines[start..];
                let doubtful = Some(self.doubtful.len());
                // Above a table of "Modes:", a last `<mode>` is the place of a command.
                let slot = format!("<{}>", section.heading.to_lowercase().trim_end_matches("s:"));
                if let Some(form) = self
                    .forms
                    .first_mut()
                    .filter(|form| form.syntax.ends_with(&slot) && section.topic == Topic::Other)
                {
                    form.syntax = form.syntax.replace(&slot, "<command>");
                }
                let entries = listing::listed(lines, subject, &self.program, 0);
                self.doubtful.extend(entries.into_iter().map(|entry| Entry { doubtful, ..entry }));
            }
            _ => {}
        }
        let mut flags = Vec::new();
        self.read_rows(&section.lines, section.topic, subject, &mut flags, 0);
        find_unshown_values(&mut flags);
        if WORDS.headings.inherited.occurs_in(&section.heading) && !subject.words.is_empty() {
            self.inherited.extend(flags);
        } else {
            self.headed_flags.push((section.heading.clone(), flags));
        }
    }

    fn read_rows(
        &mut self,
        lines: &[Line],
        topic: Topic,
        subject: Subject,
        flags: &mut Vec<Parameter>,
        depth: usize,
    ) {
        let mut after_text = false;
        for row in rows(lines) {
            let text = row.head.text.as_str();
            let is_synopsis =
                text.starts_with("[-") && !has_gap(text) && topic == Topic::Flags && !text.contains("], [");
            if is_synopsis {
                self.synopses.push(text.to_owned());
            } else if let Some((flag, cramped)) = flag_row(&row) {
                // A sentence may wrap so that a flag's name opens a line.
                let in_sentence = !has_gap(text)
                    && (after_text && !row.head.after_blank
                        || cramped && flags.is_empty() && topic != Topic::Flags);
                if !in_sentence && (topic != Topic::Usage || has_gap(text)) {
                    flags.push(flag);
                    after_text = false;
                }
            } else if !matches!(topic, Topic::Usage | Topic::Commands) {
                after_text = row.body.is_empty() && !has_gap(text);
                if topic == Topic::Operands
                    || text.starts_with(['<', '['])
                    || is_capitals(split_columns(text).0)
                {
                    self.read_operand(&row, topic, subject);
                }
                if depth < 2 && !has_gap(text) {
                    self.read_rows(row.body, Topic::Other, subject, flags, depth + 1);
                }
            }
        }
    }

    /// A positional parameter, or the placeholder under which commands are listed.
    fn read_operand(&mut self, row: &Row, topic: Topic, subject: Subject) {
        let (term, description) = split_columns(&row.head.text);
        let operand = operand_row(row);
        let is_slot = term.starts_with('{') || operand.as_ref().is_some_and(is_command_slot);
        let nested = if topic == Topic::Operands || is_slot {
            listing::nested(row, strip_separator(description), subject, &self.program, 0)
        } else {
            Vec::new()
        };
        if nested.is_empty() || !is_slot && row.body.iter().all(|line| line.indent != row.head.indent + 2) {
            self.operands.extend(operand);
        } else {
            self.entries.extend(nested);
        }
    }

    /// Settles which rows and usage lines are commands. Returns whether the usage lines alone gave them.
    fn settle_entries(&mut self) -> bool {
        self.confirm_described_choices();
        self.add_listed_choices();
        self.add_spelled_commands()
    }

    /// Where a usage line opens with `a|b|c` and a table describes each, that is the table of commands.
    fn confirm_described_choices(&mut self) {
        let first = self.forms.first().and_then(|form| tokens(&form.syntax).into_iter().next());
        let names: HashSet<_> =
            first.filter(|first| !first.starts_with('[')).into_iter().flat_map(alternatives).collect();
        let is_named =
            |entry: &Entry| entry.is_row && matches!(&entry.words[..], [word] if names.contains(word));
        if self.doubtful.iter().filter(|entry| is_named(entry)).count() == names.len() {
            let rows = self.doubtful.extract_if(.., |entry| is_named(entry));
            self.entries.extend(rows.map(|entry| Entry { doubtful: None, ..entry }));
        }
    }

    fn add_listed_choices(&mut self) {
        // `{a,b} ...` hands the rest of the line to a subcommand.
        for form in &self.forms {
            let all = tokens(&form.syntax);
            let takes_rest = |token: &str| token == "..." || WORDS.usage.any_operands.has(bare_name(token));
            let names = |pair: &[&str]| match enclosed(pair[0]) {
                Some(('{', only))
                    if is_literal(only) && pair[1] == "..." && !WORDS.usage.operands.has(only) =>
                {
                    vec![only.to_owned()]
                }
                Some(('[', _)) => Vec::new(),
                _ => alternatives(pair[0]),
            };
            let mut lists = all.windows(2).filter(|pair| takes_rest(pair[1])).map(names);
            // Where the page lists one of `a|b|c` as a command, so are the others.
            let is_listed = |name: &String| self.entries.iter().any(|entry| entry.words == [name.as_str()]);
            let first =
                || all.first().map(|token| alternatives(token)).filter(|names| names.iter().any(is_listed));
            let names = lists.find(|names| !names.is_empty()).or_else(first).unwrap_or_default();
            self.entries.extend(names.iter().map(|name| Entry::named(name)));
        }
    }

    fn add_spelled_commands(&mut self) -> bool {
        let described: HashSet<_> = self.operands.iter().map(|operand| operand.name.as_str()).collect();
        let is_operand = |word: &str| {
            described.contains(word)
                || word
                    .rsplit('_')
                    .next()
                    .is_some_and(|noun| WORDS.usage.operands.has(noun.trim_end_matches(char::is_numeric)))
        };
        let mut spelled = listing::spelled_out(&self.forms, |word, _| is_operand(word));
        let several = spelled.iter().any(|entry| entry.words != spelled[0].words);
        if several {
            // Beside `cache list` and `cache purge`, `cache dir` is a command too.
            spelled = listing::spelled_out(&self.forms, |word, is_first| !is_first && is_operand(word));
        }
        // In `tool web api  Build specific parts`, the words are samples of what may be chosen.
        spelled.retain(|entry| {
            entry.words.len() < 2
                || !entry.form.syntax.is_empty()
                || !WORDS.phrases.selection.occurs_in(&entry.form.description)
        });
        let listed: HashSet<_> = self.entries.iter().map(|entry| entry.words.clone()).collect();
        // An operand would stand after its flags.
        let precedes_flags = spelled
            .iter()
            .any(|entry| entry.form.syntax.contains(['<', '-']) || entry.form.syntax.contains("[options]"));
        let from_usage = listed.is_empty() && self.forms.len() > 1 && (several || precedes_flags);
        let listed_first: HashSet<_> = listed.iter().filter_map(|words| words.first()).collect();
        let is_listed = |entry: &Entry| {
            listed.contains(&entry.words)
                || entry.form.description.is_empty()
                    && entry.form.syntax.contains(['<', '['])
                    && listed_first.contains(&entry.words[0])
        };
        // Where some usage lines are those of listed commands, the others are commands too.
        let spells_commands = spelled.iter().any(|entry| listed.contains(&entry.words));
        let is_left_out = |entry: &Entry| spells_commands && entry.words.len() == 1;
        self.entries
            .extend(spelled.into_iter().filter(|entry| from_usage || is_listed(entry) || is_left_out(entry)));
        listing::tidy(&mut self.entries);
        // Elsewhere on the page, a row that starts with a listed command is an example of it.
        let is_example = |entry: &Entry| entry.words.first().is_none_or(|word| listed_first.contains(word));
        self.doubtful.retain(|entry| entry.is_row && !is_example(entry));
        listing::tidy(&mut self.doubtful);
        from_usage
    }

    /// Gives the flags under "Options for add" to `add`, and the rest to the subject.
    fn place_flags(&mut self) {
        let places: HashMap<_, _> =
            self.entries.iter().enumerate().map(|(at, entry)| (entry.words.join(" "), at)).collect();
        for (heading, flags) in std::mem::take(&mut self.headed_flags) {
            let heading = heading.to_ascii_lowercase();
            let words = heading.split(|c: char| !c.is_alphanumeric() && c != '-');
            let is_filler = |word: &str| {
                ["", "for", "of", "the"].contains(&word)
                    || WORDS.headings.flags.has(word)
                    || WORDS.usage.any_command.has(word)
            };
            match places
                .get(&words.filter(|word| !is_filler(word)).collect::<Vec<_>>().join(" "))
                .filter(|at| !self.entries[**at].words.is_empty())
            {
                Some(at) => self.entries[*at].flags.extend(flags),
                None => self.flags.extend(flags),
            }
        }
    }

    /// The parameters of `forms`, with what the rows say of each. Operands come first.
    fn parameters(&mut self, forms: Vec<Vec<Parameter>>, known: &Parameters) -> Vec<Parameter> {
        let (mut operands, usage_flags): (Vec<_>, Vec<_>) =
            merge_forms(forms, known).into_iter().partition(|p| p.flag.is_none());
        let rows = std::mem::take(&mut self.operands);
        if self.forms.is_empty() && operands.is_empty() {
            operands = rows;
        } else {
            let rows = Parameters::from(rows);
            for operand in &mut operands {
                if let Some(row) = rows.find(operand) {
                    join(operand, row.clone());
                }
            }
        }
        let synopses = self.synopses.iter().flat_map(|line| form_parameters(line, known));
        let flags = self.flags.drain(..).chain(usage_flags).chain(synopses.filter(|p| p.flag.is_some()));
        operands.extend(Parameters::from(flags.collect::<Vec<_>>()).into_vec());
        operands
    }

    fn into_page(mut self, subject: Subject) -> Page {
        let from_usage = self.settle_entries();
        self.place_flags();
        let known = Parameters::from([&self.flags[..], &self.inherited].concat());
        let defaults: Vec<_> = self.entries.iter().filter(|entry| entry.words.is_empty()).collect();
        let forms = self.forms.iter().chain(defaults.iter().map(|entry| &entry.form));
        let usage = Usage {
            forms: forms.map(|form| form_parameters(&form.syntax, &known)).collect(),
            children: self.entries.iter().filter_map(|entry| entry.words.first()).collect(),
        };
        let takes_operand = self.entries.iter().any(|entry| entry.is_default) || usage.takes_operand();
        let runs_alone =
            !defaults.is_empty() || usage.shows_work(subject.words.is_empty(), from_usage, &self.operands);
        let may_have_children = usage.has_slot() || !usage.children.is_empty();
        let before_child =
            usage.before_child().and_then(|(nth, before)| Some((self.forms.get(nth)?, before)));
        let (flags_lead, leading) =
            before_child.map(|(line, before)| (opens_with_flags(&line.syntax), before)).unwrap_or_default();
        let forms = usage.own_forms(runs_alone || takes_operand);

        let mut parameters = self.parameters(forms, &known);
        let is_leading = |p: &&Parameter| {
            flags_lead && p.flag.is_some() && !only_asks(std::slice::from_ref(p))
                || leading.iter().any(|lead: &Parameter| lead.name == p.name)
        };
        let leading = parameters.iter().filter(is_leading).cloned().collect();
        let mut children = children(self.entries, subject, &known);
        if from_usage && !runs_alone {
            // A flag that the usage lines of children show is theirs.
            let theirs = Parameters::from(
                children.iter().flat_map(|child| child.parameters.clone()).collect::<Vec<_>>(),
            );
            parameters.retain(|parameter| theirs.find(parameter).is_none());
        }
        if may_have_children || self.forms.is_empty() && subject.words.is_empty() {
            children.extend(self::children(self.doubtful, subject, &known));
        }
        Page {
            words: subject.words.to_vec(),
            parameters,
            inherited: self.inherited,
            children: super::nest(children),
            program: self.program,
            has_usage: !self.forms.is_empty(),
            takes_operand,
            flags_lead,
            leading,
            runs_alone,
            ..Page::default()
        }
    }
}

/// One page for each command, from all of its mentions.
fn children(entries: Vec<Entry>, subject: Subject, known: &Parameters) -> Vec<Page> {
    let mut places = HashMap::new();
    let mut groups: Vec<Vec<Entry>> = Vec::new();
    for entry in entries.into_iter().filter(|entry| !entry.words.is_empty()) {
        let at = *places.entry(entry.words.clone()).or_insert(groups.len());
        groups.resize_with(groups.len().max(at + 1), Vec::new);
        groups[at].push(entry);
    }
    let page = |mentions: Vec<Entry>| {
        let forms = mentions.iter().map(|entry| &entry.form);
        let description = forms.clone().map(|form| form.description.trim()).find(|text| !text.is_empty());
        let syntaxes = forms.filter(|form| !form.syntax.is_empty());
        let mut parameters =
            merge_forms(syntaxes.map(|form| form_parameters(&form.syntax, known)).collect(), known);
        for parameter in parameters.iter_mut().filter(|p| p.flag.is_some()) {
            if let Some(row) = known.find(parameter) {
                let mention = std::mem::replace(parameter, row.clone());
                join(parameter, mention);
            }
        }
        let mut described: Vec<_> = mentions.iter().flat_map(|entry| entry.flags.clone()).collect();
        join_lists(&mut described, Parameters::from(parameters).into_vec(), |_| true);
        Page {
            words: subject.child(&mentions[0].words),
            description: description.unwrap_or_default().to_owned(),
            parameters: described,
            doubtful: mentions[0].doubtful,
            ..Page::default()
        }
    };
    groups.into_iter().map(page).collect()
}
