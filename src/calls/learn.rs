//! Orders the search for working calls, so that each command finds the records that it needs.

use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::references::{Affinity, affinity};
use super::values::SampleRecord;
use super::{Call, Learned, Param, Profile, Role, Standing, Step, Typed, Val, World};
use crate::Result;
use crate::config::Config;
use crate::observe::{Prober, state};
use crate::surface::Surface;
use crate::words::{Class, Kind};

/// How many commands' records one command is given.
const PROVIDERS: usize = 3;
/// How long a chain of records that need each other may be.
const CHAIN: usize = 4;

/// All that was learned by calling the tool.
#[derive(Debug, Default)]
pub struct Knowledge {
    pub commands: Vec<Learned>,
    /// The config's files only.
    pub blank: World,
    /// After set-up, `init` and `login`, with no records.
    pub empty: World,
    /// Files that reading commands change, and that are therefore not state.
    pub restless_files: std::collections::BTreeSet<String>,
    /// Set-up steps of the config that failed.
    pub notes: Vec<String>,
}

pub struct Learner<'a> {
    pub prober: &'a Prober,
    pub config: &'a Config,
    /// There is no sandbox and no `--yes`.
    pub reads_only: bool,
    pub progress: &'a (dyn Fn(usize, usize) + Sync),
}

impl Knowledge {
    /// The commands as the help and the config describe them, none of them run yet.
    pub fn unlearned(tool: &str, surface: &Surface, config: &Config) -> Self {
        let plants = config.files.iter().map(|(path, content)| Val::file(path.clone(), content.clone()));
        let blank = World::with_plants(plants.collect());
        let globals: Vec<Param> =
            surface.global_parameters.iter().map(|found| Param::new(found.clone(), true)).collect();
        let describe = |(index, command): (usize, &crate::surface::Command)| {
            let mut command = command.clone();
            let mut params: Vec<Param> =
                command.parameters.drain(..).map(|found| Param::new(found, false)).collect();
            // Many frameworks repeat the root's flags on every page.
            params.retain(|param| !globals.iter().any(|global| global.found == param.found));
            let unshadowed =
                globals.iter().filter(|global| !params.iter().any(|own| own.found.flag == global.found.flag));
            params.extend(unshadowed.cloned().collect::<Vec<_>>());
            let settings = config.commands.get(&command.name()).cloned().unwrap_or_default();
            let mut profile = Profile::of(&command, tool);
            profile.destructive = settings.destructive.unwrap_or(profile.destructive);
            profile.streaming = settings.streaming.unwrap_or(profile.streaming);
            let excluded = settings
                .exclude
                .as_ref()
                .map(|reason| Standing::Withheld(format!("the config excludes it: {reason}")));
            Learned {
                index,
                tool: tool.to_owned(),
                standing: excluded.unwrap_or_else(|| Standing::stuck("it was not run", "")),
                command,
                params,
                profile,
                settings,
                call: Call::default(),
                world: blank.clone(),
                base: None,
                success_exit: 0,
                endless: false,
                network: false,
                mutates: false,
                reads_stdin: false,
                sample: Arc::default(),
                focus: None,
            }
        };
        let commands = surface.commands.iter().enumerate().map(describe).collect();
        Self { commands, empty: blank.clone(), blank, ..Self::default() }
    }

    /// The working command of a kind that acts on the same records.
    pub fn peer(&self, command: &Learned, kind: Kind) -> Option<&Learned> {
        let fits = |peer: &&Learned| peer.works() && peer.profile.kind == kind && !peer.endless;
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

    /// The working commands among `pool` whose records concern a command, the closest first.
    fn providers(&self, command: &Learned, pool: &[usize]) -> Vec<usize> {
        let mut ranked: Vec<(Affinity, &Learned)> = pool
            .iter()
            .map(|&index| &self.commands[index])
            .map(|provider| (affinity(command, provider), provider))
            .filter(|(affinity, _)| *affinity > Affinity::None)
            .collect();
        ranked.sort_by_key(|(affinity, provider)| {
            (
                Reverse(*affinity),
                provider.profile.batch,
                super::profile::kind_of_name(&provider.profile.name) != Some(provider.profile.kind),
            )
        });
        ranked.into_iter().map(|(_, provider)| provider.index).collect()
    }
}

impl Learner<'_> {
    /// Learns the `wanted` commands, and those that supply their records.
    pub fn learn(&self, known: &mut Knowledge, wanted: &[usize]) -> Result<()> {
        known.empty = self.set_up(known.blank.clone(), &self.config.setup, &mut known.notes)?;
        self.prepare_samples(known);
        let all: Vec<usize> =
            (0..known.commands.len()).filter(|&index| self.may_run(&mut known.commands[index])).collect();
        for kind in [Kind::Init, Kind::Login] {
            self.open_with(known, &all, kind)?;
        }
        let needed = self.with_their_providers(known, &all, wanted);
        self.learn_in_order(known, &needed)?;
        let is_stuck = |index: &usize| {
            all.contains(index) && matches!(known.commands[*index].standing, Standing::Stuck { .. })
        };
        if needed.len() < all.len() && wanted.iter().any(is_stuck) {
            self.learn_in_order(known, &all)?;
        }
        super::effects::observe(self.prober, known, wanted)
    }

    fn may_run(&self, command: &mut Learned) -> bool {
        if command.settings.exclude.is_some() {
            return false;
        }
        if self.reads_only && !command.profile.only_reads() {
            command.standing =
                Standing::stuck("without a sandbox, a command that may write is run only with --yes", "");
            return false;
        }
        true
    }

    fn prepare_samples(&self, known: &mut Knowledge) {
        let is_creator = |command: &&Learned| {
            command.profile.kind == Kind::Create
                && !command.profile.batch
                && command.profile.role == Role::Own
        };
        let samples: Vec<(String, Arc<SampleRecord>)> = known
            .commands
            .iter()
            .filter(is_creator)
            .map(|create| (create.profile.noun.clone(), Arc::new(SampleRecord::for_creating(create))))
            .collect();
        for command in &mut known.commands {
            if let Some((_, sample)) =
                samples.iter().find(|(noun, _)| *noun == command.profile.noun).or(samples.first())
            {
                command.sample = sample.clone();
            }
        }
    }

    /// Runs calls that the config gives.
    fn set_up(&self, mut world: World, calls: &[Vec<String>], notes: &mut Vec<String>) -> Result<World> {
        for args in calls.iter().filter(|_| !self.reads_only) {
            let typed =
                Typed { args: args.iter().map(|word| world.fill(word)).collect(), ..Typed::default() };
            let run = self.prober.observe_and_keep(world.request(&typed))?;
            if !run.succeeded() {
                notes.push(format!("The config's set-up step `{}` failed.", args.join(" ")));
            }
            world = world.after(Step::of(typed, Kind::Create), &run);
        }
        Ok(world)
    }

    /// Runs the tool's `init` or `login`, after which every other command starts.
    fn open_with(&self, known: &mut Knowledge, all: &[usize], kind: Kind) -> Result<()> {
        let is_opener = |command: &Learned| {
            let words = command.profile.name.words().count();
            command.profile.kind == kind
                && words <= if kind == Kind::Init { 1 } else { 2 }
                && !command.command.words.is_empty()
        };
        let Some(&index) = all.iter().find(|&&index| is_opener(&known.commands[index])) else {
            return Ok(());
        };
        let mut opener = self.search_in(known, index, &[])?;
        // The config's set-up may have done it already; then its own call belongs before that.
        let is_done = |step: &Arc<Step>| step.typed.args.starts_with(&opener.command.words);
        if let Some(place) = known.empty.steps.iter().position(is_done).filter(|_| !opener.works()) {
            let world = self.set_up(known.blank.clone(), &self.config.setup[..place], &mut Vec::new())?;
            let args = known.empty.steps[place].typed.args[opener.command.words.len()..].to_vec();
            opener.settings.args.get_or_insert(args);
            opener = Learned { world, ..opener }.search(self.prober)?;
        } else if let Some(run) =
            opener.observation().filter(|run| opener.works() && !run.changed_files().is_empty())
        {
            known.empty = opener.world.after(opener.step(&opener.call, opener.typed(), &opener.world), &run);
        }
        known.commands[index] = opener;
        Ok(())
    }

    fn with_their_providers(&self, known: &Knowledge, all: &[usize], wanted: &[usize]) -> Vec<usize> {
        let mut needed: Vec<usize> =
            all.iter().copied().filter(|index| wanted.binary_search(index).is_ok()).collect();
        let creators: Vec<usize> =
            all.iter().copied().filter(|&index| known.commands[index].profile.kind == Kind::Create).collect();
        for _ in 0..CHAIN {
            if needed.len() == all.len() {
                break;
            }
            let providers = needed.iter().flat_map(|&index| {
                known.providers(&known.commands[index], &creators).into_iter().take(PROVIDERS)
            });
            needed.extend(providers.collect::<Vec<_>>());
            needed.sort_unstable();
            needed.dedup();
        }
        needed
    }

    fn learn_in_order(&self, known: &mut Knowledge, all: &[usize]) -> Result<()> {
        let done = AtomicUsize::new(0);
        let round =
            |known: &mut Knowledge,
             indices: &[usize],
             providers: &(dyn Fn(&Knowledge, &Learned) -> Vec<Vec<usize>> + Sync)| {
                let search = |&index: &usize| {
                    let mut best = known.commands[index].clone();
                    for providers in providers(known, &best) {
                        let tried = self.search_in(known, index, &providers)?;
                        let is_better = tried.works()
                            || !best.works()
                                && (best.base.is_none()
                                    || providers.len() > 1
                                    || best.world.steps.len() <= known.empty.steps.len());
                        if is_better {
                            best = tried;
                        }
                        if !matches!(best.standing, Standing::Stuck { .. }) || best.endless {
                            break;
                        }
                    }
                    (self.progress)(done.fetch_add(1, Ordering::Relaxed).min(all.len()), all.len());
                    Ok(best)
                };
                for learned in indices.par_iter().map(search).collect::<Result<Vec<_>>>()? {
                    let index = learned.index;
                    known.commands[index] = learned;
                }
                Ok::<_, crate::Error>(())
            };
        let select = |known: &Knowledge, test: &dyn Fn(&Learned) -> bool| {
            all.iter().copied().filter(|&index| test(&known.commands[index])).collect::<Vec<_>>()
        };
        let is_open =
            |command: &Learned| matches!(command.standing, Standing::Stuck { .. }) && !command.endless;

        // First the commands that may make a record, those that need another's record last.
        let named_creators = select(known, &|command| command.profile.kind == Kind::Create);
        let may_create = |known: &Knowledge, command: &Learned| match command.profile.kind {
            _ if command.profile.destructive
                || !command.profile.responds()
                || command.profile.role == Role::Skills =>
            {
                false
            }
            Kind::Create => true,
            Kind::Other | Kind::Update => !named_creators
                .iter()
                .any(|&index| affinity(command, &known.commands[index]) == Affinity::SameNoun),
            _ => false,
        };
        let mut waiting = select(known, &|command| is_open(command) && may_create(known, command));
        let mut creators: Vec<usize> =
            select(known, &|command| command.works() && command.profile.kind == Kind::Create);
        for turn in 0..CHAIN {
            let needs_another = |index: &usize| {
                let command = &known.commands[*index];
                turn < CHAIN - 1
                    && named_creators.iter().any(|&other| {
                        known.commands[other].base.is_none()
                            && waiting.contains(&other)
                            && affinity(command, &known.commands[other]) == Affinity::Named
                    })
            };
            let ready: Vec<usize> = waiting.iter().copied().filter(|index| !needs_another(index)).collect();
            round(known, &ready, &|known, command| {
                let named = |index: &usize| affinity(command, &known.commands[*index]) == Affinity::Named;
                let providers = known.providers(command, &creators).into_iter();
                // A second creator of the same records is tried alone first, or it would conflict.
                let providers: Vec<usize> = providers
                    .filter(|index| command.base.is_some() || named(index))
                    .take(PROVIDERS)
                    .collect();
                if command.base.is_none() || !providers.is_empty() { vec![providers] } else { Vec::new() }
            })?;
            for &index in &ready {
                if makes_a_record(&known.commands[index]) {
                    known.commands[index].profile.kind = Kind::Create;
                    creators.push(index);
                }
            }
            waiting.retain(|&index| {
                is_open(&known.commands[index])
                    && (known.commands[index].base.is_none()
                        || known.commands[index].profile.kind == Kind::Create
                        || turn == 0 && named_creators.is_empty())
            });
        }

        // Then the lists, whose records serve where no command makes any; then all the others.
        let closest = |known: &Knowledge, command: &Learned, pool: &[usize]| {
            let mut providers = known.providers(command, pool);
            let is_close = |index: &usize| affinity(command, &known.commands[*index]) >= Affinity::SameNoun;
            if providers.iter().any(is_close) {
                providers.retain(is_close);
            }
            let mut nouns = std::collections::HashSet::new();
            providers.retain(|&index| nouns.insert(&known.commands[index].profile.noun));
            providers.truncate(PROVIDERS);
            providers
        };
        let is_unseeded = |command: &Learned| {
            (is_open(command) || command.works() && !command.endless)
                && !matches!(command.profile.kind, Kind::Create | Kind::Init | Kind::Login)
                || is_open(command) && command.base.is_none()
        };
        let is_list = |command: &Learned| {
            command.profile.kind == Kind::List
                || command.profile.role == Role::Skills && command.command.words.len() == 1
        };
        let lists = select(known, &|command| is_unseeded(command) && is_list(command));
        round(known, &lists, &|known, command| vec![closest(known, command, &creators)])?;
        let lists = select(known, &|command| {
            command.works() && !command.endless && command.profile.kind == Kind::List
        });
        let others = select(known, &|command| is_unseeded(command) && !is_list(command));
        round(known, &others, &|known, command| {
            let takes_values = command.params.iter().any(|param| !param.global && !param.is_reserved());
            let list = closest(known, command, &lists).into_iter().take(usize::from(takes_values));
            vec![closest(known, command, &creators).into_iter().chain(list).collect()]
        })?;

        // Last, a command that is still stuck may need what another did first, as `restore` does.
        let helpers = select(known, &|command| {
            command.works()
                && command.observation().is_some_and(|run| !run.changed_files().is_empty())
                && !matches!(command.profile.kind, Kind::Init | Kind::Login)
        });
        let lacks_state = |command: &Learned| {
            command.observation().is_some_and(|run| run.denial().is_none() && run.class() != Class::Usage)
        };
        let stuck = select(known, &|command| {
            is_open(command) && command.settings.args.is_none() && lacks_state(command)
        });
        round(known, &stuck, &|known, command| {
            let mut helpers = known.providers(command, &helpers);
            helpers.sort_by_key(|&index| {
                (command.world.has_run(index), known.commands[index].profile.kind == Kind::Delete)
            });
            let contexts = (0..known.commands.len()).filter(|&index| {
                known.commands[index].works() && known.commands[index].profile.kind == Kind::Context
            });
            let with_own_records =
                |index| closest(known, command, &creators).into_iter().chain([index]).collect();
            let alone = helpers.into_iter().take(PROVIDERS + 1).map(|index| vec![index]);
            contexts.take(1).map(with_own_records).chain(alone).collect()
        })
    }

    /// Searches for a command's call in a world that holds the records of `providers`.
    fn search_in(&self, known: &Knowledge, index: usize, providers: &[usize]) -> Result<Learned> {
        let mut command = known.commands[index].clone();
        command.world = self.set_up(known.empty.clone(), &command.settings.setup, &mut Vec::new())?;
        if command.settings.setup.is_empty() {
            for &provider in providers {
                command.world = self.replay(known, provider, command.world, CHAIN)?;
            }
        }
        command.search(self.prober)
    }

    /// The world after a command's working call, and after those that it needs.
    fn replay(&self, known: &Knowledge, index: usize, mut world: World, depth: usize) -> Result<World> {
        let command = &known.commands[index];
        if world.has_run(index) || depth == 0 {
            return Ok(world);
        }
        world = self.set_up(world, &command.settings.setup, &mut Vec::new())?;
        for needed in command.world.steps.iter().filter(|step| step.stored).filter_map(|step| step.command) {
            world = self.replay(known, needed, world, depth - 1)?;
        }
        let typed = command.call.typed(&command.command.words, &command.params, &world);
        let run = self.prober.observe_and_keep(command.request(&typed, &world))?;
        let worked = run.exit() == Some(command.success_exit) && !run.reports_error;
        Ok(if worked { world.after(command.step(&command.call, typed, &world), &run) } else { world })
    }
}

/// A read may make an empty store, so an unknown verb must also be seen to keep what it was given.
fn makes_a_record(command: &Learned) -> bool {
    let keeps_a_value = |run: crate::observe::Observation| {
        let is_kept = |text: &String| {
            text.len() > 3
                && state::holds(&run.outcome.state, text)
                && !state::holds(&run.request.state, text)
        };
        command.call.args.iter().any(|arg| matches!(&arg.value, Val::Text(text) if is_kept(text) && !arg.param.is_some_and(|index| command.params[index].is_path())))
    };
    let acts_on_own_record = command.call.args.iter().any(|arg| matches!(&arg.value, Val::Record(reference) if command.world.steps.iter().any(|step| step.command == reference.command && step.noun == command.profile.noun)));
    command.works()
        && (command.profile.kind == Kind::Create
            || !acts_on_own_record && command.observation().is_some_and(keeps_a_value))
}
