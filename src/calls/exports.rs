//! Gives a command that imports what the tool's own export printed.

use super::{Knowledge, Learned, Sort, Val};
use crate::words::WORDS;

/// A longer text would swamp the lines that repeat a fault.
const LONGEST: usize = 4096;

/// The command in a world with no records, once for each text that it may take.
pub fn importing(known: &Knowledge, command: &Learned) -> Vec<Learned> {
    let group = |command: &'_ Learned| command.command.words.split_last().map(|(_, group)| group.to_vec());
    let is_its_export = |other: &&Learned| {
        WORDS.commands.dumps.occur_in(&other.profile.name)
            && other.works_and_returns()
            && (group(other) == group(command) || other.profile.noun == command.profile.noun)
    };
    let imports = WORDS.commands.imports.occur_in(&command.profile.name);
    let export = known.commands.iter().filter(|_| imports).find(is_its_export);
    let Some(run) = export.and_then(Learned::observation) else { return Vec::new() };
    let payload = run.payload.as_ref().filter(|payload| Some(*payload) != run.response());
    let texts = [run.stdout.text.clone()].into_iter().chain(payload.map(ToString::to_string));
    let ending = if run.payload.is_some() { "json" } else { "txt" };
    let fed = |text: String| {
        let mut fed = Learned { world: known.empty.clone(), ..command.clone() };
        let file = command.open_params().find(|&index| command.params[index].sort == Sort::File);
        match file {
            Some(index) => fed.give(index, Val::file(format!("sampleexport.{ending}"), text)),
            None => fed.call.input = Some(command.call.input.as_ref().and(Some(text))?),
        }
        Some(fed)
    };
    texts.filter(|text| (1..=LONGEST).contains(&text.len())).filter_map(fed).collect()
}
