//! The parameters that an error shows, where the help left them out.

use super::forms::after_words;
use super::usage::{form_parameters, merge_forms};
use super::words::WORDS;
use super::{Parameters, Subject};
use crate::surface::{Parameter, ValueKind};

/// The parameters that an error names for the command `words`: in usage lines, or in a list of valid flags.
pub fn usage_parameters(text: &str, words: &[String]) -> Vec<Parameter> {
    let subject = Subject { tool: "", words };
    let none = Parameters::default();
    let mut forms = Vec::new();
    let mut listed = Vec::new();
    let page = super::prose::read(text, subject);
    let mut all = Parameters::from(if page.has_usage { page.parameters } else { Vec::new() });
    for line in text.lines().flat_map(|line| line.split(". ")) {
        let lower = line.to_ascii_lowercase();
        if let Some(start) = lower.find("usage:").map(|at| at + "usage:".len()) {
            let usage = line[start..].trim().trim_matches('`');
            forms.extend(after_words(usage, subject).map(|syntax| form_parameters(&syntax, &none)));
        } else if let Some(start) = WORDS.phrases.flag_list.ends_in(&lower).max() {
            let items = line[start..].split([',', ':', ';']).flat_map(|item| item.split(" and "));
            let items = items.map(|item| {
                item.trim_matches([' ', '.', '\'', '"', '`', ')']).trim_start_matches("flags are ")
            });
            listed.extend(items.filter(|item| item.starts_with('-')).flat_map(listed_flags));
        }
    }
    if !page.has_usage {
        merge_forms(forms, &none).into_iter().for_each(|parameter| all.add(parameter));
    }
    listed.into_iter().for_each(|parameter| all.add(parameter));
    all.into_vec()
}

/// A list of flags seldom shows their values, so one without a placeholder may still take one.
fn listed_flags(item: &str) -> Vec<Parameter> {
    let flags = form_parameters(item, &Parameters::default()).into_iter().filter(|p| p.flag.is_some());
    let unknown_kind = |kind| if kind == ValueKind::Switch { ValueKind::Text } else { kind };
    flags
        .map(|p| Parameter {
            required: false,
            value_optional: p.kind == ValueKind::Switch,
            kind: unknown_kind(p.kind),
            ..p
        })
        .collect()
}
