//! Finds the flags that take a value, for a tool whose help shows no placeholder at all.

use rayon::prelude::*;

use super::Asker;
use crate::error::Result;
use crate::help::read_value_facts;
use crate::help::words::WORDS;
use crate::surface::{Parameter, Surface, ValueKind};

fn is_in_doubt(flag: &Parameter) -> bool {
    let is_long = flag.flag.as_ref().is_some_and(|flag| flag.starts_with("--"));
    let is_known = flag.name.starts_with("no-") || crate::words::WORDS.parameters.reserved.has(&flag.name);
    is_long && !is_known && flag.default.is_none()
}

impl Asker<'_> {
    /// Asks for help with each such flag last, where a parser that wants its value says so.
    pub fn find_unshown_values(&self, surface: &mut Surface) -> Result<()> {
        let Surface { commands, global_parameters, .. } = surface;
        let mut all = commands.iter().flat_map(|command| &command.parameters).chain(&*global_parameters);
        let shows_values = all.any(|p| p.declared.is_some() || p.flag.is_some() && !p.placeholder.is_empty());
        if shows_values {
            return Ok(());
        }
        let own = commands.iter_mut().filter(|command| self.wants(&command.words)).flat_map(|command| {
            let words = &command.words[..];
            command.parameters.iter_mut().map(move |parameter| (words, parameter))
        });
        let mut flags = Vec::from_iter(own.chain(global_parameters.iter_mut().map(|flag| (&[][..], flag))));
        flags.retain(|(_, flag)| is_in_doubt(flag));
        flags.into_par_iter().try_for_each(|(words, flag)| {
            let answer = self.answer(words, &["--help", flag.flag.as_deref().unwrap_or_default()])?;
            let wants_it =
                |line: &str| line.contains(&flag.name) && WORDS.phrases.absent_value.occurs_in(line);
            if !answer.succeeded && answer.text().lines().any(wants_it) {
                (flag.kind, flag.value_optional) = (ValueKind::Text, false);
                read_value_facts(flag);
            }
            Ok(())
        })
    }
}
