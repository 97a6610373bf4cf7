//! Fetches parameters from `describe` or `schema`, for a tool whose help leaves them out.

use std::collections::HashMap;

use rayon::prelude::*;

use super::Asker;

use crate::error::Result;
use crate::help::words::WORDS;
use crate::help::{Page, join_lists};
use crate::surface::{Command, Parameter};

/// The page without declarations, as only `--help` declares.
fn undeclared(mut page: Page) -> Page {
    page.declared = None;
    page.parameters.iter_mut().chain(&mut page.inherited).for_each(|parameter| parameter.declared = None);
    page.children = page.children.into_iter().map(undeclared).collect();
    page
}

fn collect(page: Page, found: &mut HashMap<Vec<String>, Vec<Parameter>>) {
    page.children.into_iter().for_each(|child| collect(child, found));
    if !page.parameters.is_empty() {
        found.insert(page.words, page.parameters);
    }
}

impl Asker<'_> {
    /// The JSON description of the command `words`, or of the whole tool.
    pub fn described(&self, describer: &str, words: &[String]) -> Result<Option<Page>> {
        let mut args = words.to_vec();
        args.insert(if describer.starts_with('-') { words.len() } else { 0 }, describer.to_owned());
        let answer = self.answer(&args, &[])?;
        let page = answer.page(self.subject(words)).filter(|page| page.declared.is_some());
        Ok(page.filter(|page| self.ancestor_in(&answer, page).is_none()).map(undeclared))
    }

    /// Adds parameters to `commands` when the help gave none to any of the tool's own.
    pub fn add_detail(&self, commands: &mut [Command], describers: &[String]) -> Result<()> {
        let is_own = |command: &Command| {
            let first = command.words.first().map_or("", String::as_str);
            !WORDS.commands.auxiliary.has(first) && !WORDS.commands.describers.has(first)
        };
        let mut own: Vec<_> = commands.iter_mut().filter(|command| is_own(command)).collect();
        if own.is_empty() || own.iter().any(|command| !command.parameters.is_empty()) {
            return Ok(());
        }
        for describer in describers {
            let mut found = HashMap::new();
            self.described(describer, &[])?.into_iter().for_each(|page| collect(page, &mut found));
            if !own.iter().any(|command| found.contains_key(&command.words))
                && self.described(describer, &own[0].words)?.is_some()
            {
                let wanted = own.par_iter().filter(|command| self.wants(&command.words));
                let pages: Result<Vec<_>> =
                    wanted.map(|command| self.described(describer, &command.words)).collect();
                pages?.into_iter().flatten().for_each(|page| collect(page, &mut found));
            }
            for command in &mut own {
                join_lists(&mut command.parameters, found.remove(&command.words).unwrap_or_default(), |_| {
                    true
                });
            }
            if own.iter().any(|command| !command.parameters.is_empty()) {
                break;
            }
        }
        Ok(())
    }
}
