//! Chooses the commands of a quick audit: one that makes, one that reads and one that destroys.

use super::setup::Setup;
use crate::calls::{Knowledge, Learned, Role};
use crate::surface::Surface;
use crate::terms::Level;
use crate::words::Kind;

/// The commands or groups whose help is worth reading, given only the root's.
pub fn pages(setup: &Setup, outline: &Surface) -> Vec<String> {
    let known = Knowledge::unlearned(&setup.target.name, outline, &setup.config);
    let is_needed = |command: &&Learned| {
        let is_called_anyway = matches!(command.profile.kind, Kind::Init | Kind::Login)
            || command.profile.role == Role::Feedback && setup.required_level() == Some(Level::AgentNative);
        is_called_anyway && command.command.declared.is_none()
    };
    one_of_each(known.listed())
        .into_iter()
        .chain(known.listed().filter(is_needed))
        .map(Learned::name)
        .collect()
}

/// The commands to probe, from among those whose help was `read`.
pub fn commands(known: &Knowledge, read: &[String]) -> Vec<usize> {
    let was_read = |command: &&Learned| {
        read.iter().any(|name| format!("{} ", command.name()).starts_with(&format!("{name} ")))
    };
    let mut chosen: Vec<usize> =
        one_of_each(known.commands.iter().filter(was_read)).iter().map(|command| command.index).collect();
    chosen.sort_unstable();
    chosen
}

fn one_of_each<'a>(commands: impl Iterator<Item = &'a Learned>) -> Vec<&'a Learned> {
    let mut own: Vec<&Learned> = commands
        .filter(|command| command.profile.role == Role::Own && command.settings.exclude.is_none())
        .collect();
    // Commands on the same records supply each other, and need no fourth.
    let noun = own
        .iter()
        .find(|command| command.profile.kind == Kind::Create)
        .map(|command| command.profile.noun.clone());
    own.sort_by_key(|command| Some(&command.profile.noun) != noun.as_ref());
    let first = |kinds: &[Kind]| {
        kinds.iter().find_map(|&kind| own.iter().copied().find(|command| command.profile.kind == kind))
    };
    let destructive =
        own.iter().copied().find(|command| command.profile.destructive).or(first(&[Kind::Delete]));
    let mut chosen: Vec<&Learned> =
        [first(&[Kind::Create, Kind::Other, Kind::Update]), first(&[Kind::List, Kind::Read]), destructive]
            .into_iter()
            .flatten()
            .collect();
    chosen.extend(own.first().filter(|_| chosen.is_empty()));
    chosen.sort_by_key(|command| command.index);
    chosen.dedup_by_key(|command| command.index);
    chosen
}
