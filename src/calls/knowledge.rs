//! All the tool's commands, with what is known of each and of how they relate.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::references::{Affinity, affinity};
use super::samples::SampleRecord;
use super::{Call, Learned, Param, Profile, Role, Standing, Val, World};
use crate::config::Config;
use crate::surface::{Command, Parameter, Surface};
use crate::words::{Kind, singular};

/// How many commands' records one command is given.
pub(super) const PROVIDERS: usize = 3;

/// All that was learned by calling the tool.
#[derive(Debug, Default)]
pub struct Knowledge {
    pub commands: Vec<Learned>,
    /// The config's files only.
    pub blank: World,
    /// After set-up, `init` and `login`, with no records.
    pub empty: World,
    /// Files that reading commands change, and that are therefore not state.
    pub restless_files: BTreeSet<String>,
    /// Set-up steps of the config that failed.
    pub notes: Vec<String>,
}

impl Knowledge {
    /// The commands as the help and the config describe them, none of them run yet.
    pub fn unlearned(tool: &str, surface: &Surface, config: &Config) -> Self {
        let plants = config.files.iter().map(|(path, content)| Val::file(path.clone(), content.clone()));
        let blank = World::with_plants(plants.collect());
        let globals: Vec<Param> =
            surface.global_parameters.iter().map(|found| Param::new(found.clone(), true)).collect();
        let unlearned = |(index, command): (usize, &Command)| Learned {
            index,
            world: blank.clone(),
            ..describe(tool, command.clone(), &globals, config)
        };
        let mut commands: Vec<Learned> = surface.commands.iter().enumerate().map(unlearned).collect();
        name_shared_nouns(&mut commands);
        demote_loose_creators(&mut commands);
        for mut mode in commands.iter().flat_map(super::modes::of).collect::<Vec<_>>() {
            mode.index = commands.len();
            commands.push(mode);
        }
        Self { commands, empty: blank.clone(), blank, ..Self::default() }
    }

    /// Takes each command's first guess for a working call, for a listing that runs nothing.
    pub fn assume_first_guesses(&mut self) {
        for command in self.commands.iter_mut().filter(|command| command.settings.exclude.is_none()) {
            command.guess();
            command.standing = Standing::Works;
        }
    }

    pub fn named(&self, name: &str) -> Option<&Learned> {
        self.commands.iter().find(|command| command.name() == name)
    }

    /// The commands that the help lists, without the modes that flags make of them.
    pub fn listed(&self) -> impl Iterator<Item = &Learned> + Clone {
        self.commands.iter().filter(|command| command.mode.is_none())
    }

    /// The working command of a kind that acts on the same records.
    pub fn peer(&self, command: &Learned, kind: Kind) -> Option<&Learned> {
        let fits = |peer: &&Learned| peer.works_and_returns() && peer.profile.kind == kind;
        let rank = |peer: &&Learned| {
            let shares_records = peer.world.steps.iter().any(|step| {
                step.command.is_some_and(|index| index == command.index || command.world.has_run(index))
            });
            (
                affinity(command, peer) != Affinity::SameNoun,
                !shares_records,
                peer.call.args.is_empty() != (kind == Kind::List),
            )
        };
        let related = self
            .commands
            .iter()
            .filter(fits)
            .filter(|peer| matches!(affinity(command, peer), Affinity::SameNoun | Affinity::Possible));
        related.min_by_key(rank)
    }

    /// The commands among `pool` whose records concern a command, the closest first.
    pub(super) fn providers(&self, command: &Learned, pool: &[usize]) -> Vec<usize> {
        let rank = |&index: &usize| {
            let provider = &self.commands[index];
            let is_named_so = provider.profile.named_kind == Some(provider.profile.kind);
            let affinity = affinity(command, provider);
            // With no noun to go by, the words of their help must tell.
            let is_vague = affinity > Affinity::None && provider.profile.noun.is_empty();
            let shared_topics =
                is_vague.then(|| command.profile.topics.intersection(&provider.profile.topics).count());
            (affinity > Affinity::None).then_some((
                Reverse(affinity),
                provider.profile.batch,
                !is_named_so,
                Reverse(shared_topics),
                index,
            ))
        };
        let mut ranked: Vec<_> = pool.iter().filter_map(rank).collect();
        ranked.sort_unstable();
        ranked.into_iter().map(|(.., index)| index).collect()
    }

    /// One provider for each sort of record. Loosely related ones count only when no other does.
    pub(super) fn closest(&self, command: &Learned, pool: &[usize]) -> Vec<usize> {
        let mut providers = self.providers(command, pool);
        let is_close = |index: &usize| affinity(command, &self.commands[*index]) >= Affinity::SameNoun;
        if providers.iter().any(is_close) {
            providers.retain(is_close);
        }
        // Commands without a noun may well make different records.
        let mut nouns = HashSet::new();
        providers.retain(|&index| {
            let profile = &self.commands[index].profile;
            nouns.insert((
                &profile.noun,
                profile.named_kind.is_none().then_some(index).filter(|_| profile.noun.is_empty()),
            ))
        });
        providers.truncate(PROVIDERS);
        providers
    }

    pub(super) fn select(&self, among: &[usize], test: impl Fn(&Learned) -> bool) -> Vec<usize> {
        among.iter().copied().filter(|&index| test(&self.commands[index])).collect()
    }

    /// Lets each command fill files and stdin with what the creator of its records takes.
    pub(super) fn share_samples(&mut self) {
        let is_creator = |command: &&Learned| {
            command.profile.kind == Kind::Create
                && !command.profile.batch
                && command.profile.role == Role::Own
        };
        let sample =
            |create: &Learned| (create.profile.noun.clone(), Arc::new(SampleRecord::for_creating(create)));
        let samples: Vec<(String, Arc<SampleRecord>)> =
            self.commands.iter().filter(is_creator).map(sample).collect();
        for command in &mut self.commands {
            if let Some((_, sample)) =
                samples.iter().find(|(noun, _)| *noun == command.profile.noun).or(samples.first())
            {
                command.sample = sample.clone();
            }
        }
    }
}

fn describe(tool: &str, mut command: Command, globals: &[Param], config: &Config) -> Learned {
    let settings = config.commands.get(&command.name()).cloned().unwrap_or_default();
    let mut profile = Profile::of(&command, tool);
    profile.destructive = settings.destructive.unwrap_or(profile.destructive);
    profile.streaming = settings.streaming.unwrap_or(profile.streaming);
    let standing = match &settings.exclude {
        Some(reason) => Standing::Withheld(format!("the config excludes it: {reason}")),
        None => Standing::stuck("it was not run", ""),
    };
    Learned {
        index: 0,
        tool: tool.to_owned(),
        params: with_globals(command.parameters.drain(..).map(|found| Param::new(found, false)), globals),
        command,
        profile,
        settings,
        call: Call::default(),
        world: World::default(),
        standing,
        base: None,
        success_exit: 0,
        endless: false,
        network: false,
        mutates: false,
        reads_stdin: false,
        mode: None,
        sample: Arc::default(),
        examples_tried: 0,
        focus: None,
    }
}

/// A command's own parameters, and then the root's flags that none of them shadows.
fn with_globals(own: impl Iterator<Item = Param>, globals: &[Param]) -> Vec<Param> {
    // Many frameworks repeat the root's flags on every page.
    let repeats = |param: &Param, global: &Param| {
        let says_less = global.found.declared.is_some() && param.found.declared.is_none();
        let is_same = || *param.found == Parameter { before_word: None, ..(*global.found).clone() };
        global.found.flag == param.found.flag && (says_less || is_same())
    };
    let own: Vec<Param> = own.filter(|param| !globals.iter().any(|global| repeats(param, global))).collect();
    let unshadowed =
        globals.iter().filter(|global| own.iter().all(|own| own.found.flag != global.found.flag));
    own.iter().chain(unshadowed).cloned().collect()
}

/// In `plan-route`, whose verb is unknown, the noun is the word that another command's name, or `--route-id`, has too.
fn name_shared_nouns(commands: &mut [Learned]) {
    let last_word = |command: &Learned| command.profile.name.words().skip(1).last().map(singular);
    let ids = commands
        .iter()
        .flat_map(|command| &command.params)
        .filter_map(|param| param.name.as_str().strip_suffix(" id"));
    let mut counts: HashMap<String, usize> = HashMap::new();
    commands
        .iter()
        .filter_map(last_word)
        .chain(ids.map(singular))
        .for_each(|word| *counts.entry(word).or_default() += 1);
    for command in commands
        .iter_mut()
        .filter(|command| command.profile.noun.is_empty() && command.profile.named_kind.is_none())
    {
        let shared = last_word(command).filter(|word| counts[word] > 1 && word.len() > 3);
        command.profile.noun = shared.unwrap_or_default();
    }
}

/// Beside `note add`, a command that "adds" something changes a note, and makes none.
fn demote_loose_creators(commands: &mut [Learned]) {
    let profiles = commands.iter_mut().map(|command| &mut command.profile);
    let (named, loose): (Vec<_>, Vec<_>) = profiles
        .filter(|profile| profile.kind == Kind::Create)
        .partition(|profile| profile.named_kind.is_some());
    let made: HashSet<&str> = named.iter().map(|profile| profile.noun.as_str()).collect();
    for profile in loose.into_iter().filter(|profile| !profile.batch && made.contains(profile.noun.as_str()))
    {
        profile.kind = Kind::Other;
    }
}
