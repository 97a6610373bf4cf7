//! Orders the search for working calls, so that each command finds the records that it needs.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rayon::prelude::*;

use super::knowledge::PROVIDERS;
use super::references::{Affinity, affinity};
use super::{Field, Knowledge, Learned, Role, Standing, Val, World, catalogue, exports};
use crate::Result;
use crate::config::Config;
use crate::observe::{Observation, Prober, state};
use crate::words::{Class, Kind, Plain, WORDS};

/// How long a chain of records that need each other may be.
pub(super) const CHAIN: usize = 4;

pub struct Learner<'a> {
    pub prober: &'a Prober,
    pub config: &'a Config,
    /// There is no sandbox and no `--yes`.
    pub reads_only: bool,
    pub progress: &'a (dyn Fn(usize, usize) + Sync),
}

/// It has no working call yet, and another world or other values might give it one.
pub(super) fn is_open(command: &Learned) -> bool {
    command.is_stuck() && !command.endless && command.observation().is_none_or(|run| run.denial().is_none())
}

impl Learner<'_> {
    /// Learns the `wanted` commands, and those that supply their records.
    pub fn learn(&self, known: &mut Knowledge, wanted: &[usize]) -> Result<()> {
        known.empty = self.set_up(known.blank.clone(), &self.config.setup, &mut known.notes)?;
        known.share_samples();
        let all: Vec<usize> =
            (0..known.commands.len()).filter(|&index| self.may_run(&mut known.commands[index])).collect();
        for kind in [Kind::Init, Kind::Login] {
            self.open_with(known, &all, kind)?;
        }
        let needed = with_their_providers(known, &all, wanted);
        self.learn_in_order(known, &needed)?;
        if self.issue_credential(known, &all, &needed)? {
            self.learn_in_order(known, &needed)?;
        }
        // Which unknown verb makes the missing record shows only by trying them.
        let lacks_a_record = |command: &Learned| is_open(command) && lacks_state(command);
        if needed.len() < all.len() && !known.select(wanted, lacks_a_record).is_empty() {
            let may_help = |command: &Learned| {
                needed.contains(&command.index)
                    || matches!(command.profile.kind, Kind::Other | Kind::Update | Kind::List | Kind::Context)
            };
            self.learn_in_order(known, &known.select(&all, may_help))?;
        }
        self.walk(known, &all, &known.select(&all, |command| wanted.binary_search(&command.index).is_ok()))?;
        super::effects::observe(self.prober, known, wanted)
    }

    fn may_run(&self, command: &mut Learned) -> bool {
        let is_unsafe = self.reads_only && !command.profile.only_reads();
        if is_unsafe && command.settings.exclude.is_none() {
            command.standing =
                Standing::stuck("without a sandbox, a command that may write is run only with --yes", "");
        }
        !is_unsafe && command.settings.exclude.is_none()
    }

    fn learn_in_order(&self, known: &mut Knowledge, all: &[usize]) -> Result<()> {
        let mut creators = self.learn_creators(known, all)?;
        // A command that a helper got going may be the helper that the next one needs.
        for _ in 0..CHAIN {
            self.learn_users(known, all, &creators)?;
            let stuck = known.select(all, is_open);
            self.learn_from_catalogues(known, &stuck, &creators)?;
            self.learn_from_exports(known, &stuck)?;
            self.learn_followers(known, all, &creators)?;
            let freed = known.select(&stuck, Learned::works);
            if freed.is_empty() {
                break;
            }
            creators.extend(known.select(&freed, |command| command.profile.kind == Kind::Create));
        }
        Ok(())
    }

    /// Learns the commands that list or use the records of `creators`.
    fn learn_users(&self, known: &mut Knowledge, all: &[usize], creators: &[usize]) -> Result<()> {
        // What works with no record at hand is tried again with some.
        let is_unseeded = |command: &Learned| match command.profile.kind {
            Kind::Create | Kind::Init | Kind::Login => is_open(command) && command.base.is_none(),
            _ => is_open(command) || command.works_and_returns(),
        };
        let is_list = |command: &Learned| {
            command.profile.kind == Kind::List
                || command.profile.role == Role::Skills && command.command.words.len() == 1
        };
        let lists = known.select(all, |command| is_unseeded(command) && is_list(command));
        self.round(known, &lists, |known, command| {
            self.learn_in(known, command.clone(), &known.closest(command, creators))
        })?;

        // A list's records serve where no command makes any.
        let lists =
            known.select(all, |command| command.works_and_returns() && command.profile.kind == Kind::List);
        let others = known.select(all, |command| is_unseeded(command) && !is_list(command));
        self.round(known, &others, |known, command| {
            let takes_values = command.params.iter().any(|param| !param.global && !param.is_reserved());
            let list = known.closest(command, &lists).into_iter().take(usize::from(takes_values));
            let providers: Vec<usize> = known.closest(command, creators).into_iter().chain(list).collect();
            let mut learned = self.learn_in(known, command.clone(), &providers)?;
            if learned.profile.kind == Kind::Other
                && learned.looked_up().is_some()
                && makes_a_record(&learned)
            {
                learned.profile.kind = Kind::Create;
            }
            Ok(learned)
        })
    }

    /// Learns the commands that make records, those that need another's record last.
    fn learn_creators(&self, known: &mut Knowledge, all: &[usize]) -> Result<Vec<usize>> {
        let named = known.select(all, |command| command.profile.kind == Kind::Create);
        let named_nouns: BTreeSet<String> =
            named.iter().map(|&index| known.commands[index].profile.noun.clone()).collect();
        let may_create = |command: &Learned| match command.profile.kind {
            _ if !matches!(command.profile.role, Role::Own | Role::Feedback) => false,
            // A tool without subcommands calls itself destructive if any of its flags is.
            _ if command.profile.destructive && !command.command.words.is_empty() => false,
            Kind::Other | Kind::Update => {
                !named_nouns.contains(&command.profile.noun) && command.unused_params().next().is_some()
            }
            kind => kind == Kind::Create,
        };
        let mut creators = known.select(&named, Learned::works);
        let mut waiting = known.select(all, |command| is_open(command) && may_create(command));
        for turn in 1..=CHAIN {
            let untried = known.select(&named, |command| is_open(command) && command.base.is_none());
            let names_one_of = |command: &Learned, pool: &[usize]| {
                known.select(pool, |other| affinity(command, other) == Affinity::Named)
            };
            let ready = known.select(&waiting, |command| {
                // An unknown verb with an id more often acts on a record than makes one.
                let may_look_up = command.profile.kind != Kind::Create && !untried.is_empty();
                turn == CHAIN || !may_look_up && names_one_of(command, &untried).is_empty()
            });
            self.round(known, &ready, |known, command| {
                // A creator is tried alone first, or it might conflict with another of the same records.
                let is_due = |index: &usize| {
                    command.base.is_some()
                        || command.profile.kind != Kind::Create
                        || affinity(command, &known.commands[*index]) == Affinity::Named
                };
                let providers: Vec<usize> =
                    known.providers(command, &creators).into_iter().filter(is_due).take(PROVIDERS).collect();
                let mut as_creator = command.clone();
                as_creator.profile.kind = Kind::Create;
                let mut learned = self.learn_in(known, as_creator, &providers)?;
                if !makes_a_record(&learned) {
                    learned.profile.kind = command.profile.kind;
                }
                Ok(learned)
            })?;
            let new = known.select(&ready, |command| command.works() && command.profile.kind == Kind::Create);
            waiting = known.select(&waiting, |command| {
                is_open(command) && (command.base.is_none() || !new.is_empty() && lacks_state(command))
            });
            creators.extend(new);
        }
        Ok(creators)
    }

    fn learn_from_catalogues(
        &self,
        known: &mut Knowledge,
        stuck: &[usize],
        creators: &[usize],
    ) -> Result<()> {
        let stuck = known.select(stuck, |command| command.settings.args.is_none());
        let catalogues = if stuck.is_empty() { Vec::new() } else { catalogue::catalogues(known) };
        self.round(known, &stuck, |known, command| {
            let Some(offered) = catalogue::offer(known, &catalogues, command) else {
                return Ok(command.clone());
            };
            let learned = self.learn_in(known, offered, &known.closest(command, creators))?;
            Ok(if learned.works() || learned.progress() > command.progress() {
                learned
            } else {
                command.clone()
            })
        })
    }

    fn learn_from_exports(&self, known: &mut Knowledge, stuck: &[usize]) -> Result<()> {
        let stuck = known.select(stuck, |command| is_open(command) && command.settings.args.is_none());
        self.round(known, &stuck, |known, command| {
            for fed in exports::importing(known, command) {
                let tried = fed.confirmed(self.prober)?;
                if tried.works() {
                    return Ok(tried);
                }
            }
            Ok(command.clone())
        })
    }

    /// A command that is still stuck may need what another did first, as `restore` needs `archive`.
    fn learn_followers(&self, known: &mut Knowledge, all: &[usize], creators: &[usize]) -> Result<()> {
        let stuck = known.select(all, |command| {
            is_open(command) && command.settings.args.is_none() && lacks_state(command)
        });
        let writes =
            |command: &Learned| command.observation().is_some_and(|run| !run.changed_files().is_empty());
        let helpers = known.select(all, |command| {
            !stuck.is_empty()
                && command.works()
                && command.profile.kind != Kind::Login
                && !known.empty.has_run(command.index)
                && writes(command)
        });
        let context =
            known.select(&helpers, |command| command.profile.kind == Kind::Context).first().copied();
        self.round(known, &stuck, |known, command| {
            let mut helpers = known.providers(command, &helpers);
            // `comment add ID` may want the id of a record that nothing in its help names.
            let is_unrelated = |other: &Learned| {
                other.profile.role == command.profile.role
                    && affinity(command, other) == Affinity::None
                    && other.index != command.index
            };
            helpers.extend(known.select(creators, is_unrelated).into_iter().take(PROVIDERS));
            let advice = command.observation().map(|run| Plain::of(&run.advice())).unwrap_or_default();
            helpers.sort_by_key(|&index| {
                let Learned { profile, world, .. } = &known.commands[index];
                let is_advised = advice.contains(&profile.name);
                (
                    command.world.has_run(index),
                    !is_advised,
                    profile.kind == Kind::Delete,
                    Reverse(world.steps.len()),
                )
            });
            let mut best = command.clone();
            let in_context = context.map(|index| [vec![index], known.closest(command, creators)].concat());
            for providers in
                in_context.into_iter().chain(helpers.into_iter().take(PROVIDERS).map(|index| vec![index]))
            {
                let learned = self.learn_in(known, command.clone(), &providers)?;
                if learned.works() {
                    return Ok(learned);
                }
                if learned.progress() > best.progress() {
                    best = learned;
                }
            }
            Ok(best)
        })
    }

    /// Learns some commands in parallel. A working call is never given up for none.
    fn round(
        &self,
        known: &mut Knowledge,
        indices: &[usize],
        learn: impl Fn(&Knowledge, &Learned) -> Result<Learned> + Sync,
    ) -> Result<()> {
        let learned = indices.par_iter().with_max_len(1).map(|&index| learn(known, &known.commands[index]));
        for command in learned.collect::<Result<Vec<_>>>()? {
            let held = &mut known.commands[command.index];
            if command.works() || !held.works() {
                *held = command;
            }
        }
        (self.progress)(
            known.commands.iter().filter(|command| command.base.is_some()).count(),
            known.commands.len(),
        );
        Ok(())
    }
}

fn with_their_providers(known: &Knowledge, all: &[usize], wanted: &[usize]) -> Vec<usize> {
    let mut needed =
        BTreeSet::from_iter(known.select(all, |command| wanted.binary_search(&command.index).is_ok()));
    let creators = known.select(all, |command| command.profile.kind == Kind::Create);
    for _ in (0..CHAIN).take_while(|_| wanted.len() < all.len()) {
        let providers = needed.iter().map(|&index| &known.commands[index]).flat_map(|command| {
            let is_due = |other: &Learned| {
                command.profile.kind != Kind::Create || affinity(command, other) == Affinity::Named
            };
            known.select(&known.closest(command, &creators), is_due)
        });
        needed.extend(providers.collect::<Vec<_>>());
    }
    needed.into_iter().collect()
}

/// Its error is about what exists, and not about how it was called.
pub(super) fn lacks_state(command: &Learned) -> bool {
    command.observation().is_some_and(|run| match run.class() {
        Class::NotFound | Class::Conflict | Class::Precondition => true,
        Class::General => {
            run.code().is_some()
                || run.crashed()
                || WORDS.errors.lacks_state.occur_in(&Plain::of(&run.message()))
        }
        Class::Usage => {
            run.code().is_some()
                && command.call.args.iter().any(|arg| matches!(arg.value, Val::Text(_) | Val::Record(_)))
        }
        _ => false,
    })
}

/// A read may make an empty store, so a command must be seen to keep a value that it was given.
fn makes_a_record(command: &Learned) -> bool {
    let Some(run) = command.observation().filter(|_| command.works()) else { return false };
    let world = &command.world;
    let after = world.after(command.step(&command.call, command.typed(), world), &run);
    let is_own_record = |value: &Val| {
        let mut own = world.steps.iter().filter(|step| step.noun == command.profile.noun);
        matches!(value, Val::Record(reference) if own.any(|step| step.command == reference.command))
    };
    // Given a record, it changes that one, unless it answers with an id that is new.
    if command.call.args.iter().any(|arg| is_own_record(&arg.value)) {
        shows_a_new_id(world, &after, &run)
    } else {
        let is_old_id =
            |field: &Field| field.key == "id" && field.value.len() > 3 && world.knows(&field.value);
        last_fields(&after).any(|field| !field.is_shown() && is_kept(field, &run))
            && !last_fields(&after).any(is_old_id)
    }
}

fn last_fields(world: &World) -> impl Iterator<Item = &Field> {
    world.steps.last().into_iter().flat_map(|step| &step.fields)
}

fn is_kept(field: &Field, run: &Observation) -> bool {
    field.value.len() > 3
        && state::holds(&run.outcome.state, &field.value)
        && !state::holds(&run.request.state, &field.value)
}

/// Whether `run`, which led from one world to the other, answered with the id of a record that it made.
pub(super) fn shows_a_new_id(before: &World, after: &World, run: &Observation) -> bool {
    let was_given = |value: &String| last_fields(after).any(|own| !own.is_shown() && own.value == *value);
    // A short id is in most files by chance.
    let is_stored = |field: &Field| {
        is_kept(field, run) || field.key == "id" && field.value.len() <= 3 && !run.changed_files().is_empty()
    };
    last_fields(after).any(|field| {
        field.is_shown()
            && field.is_identifier()
            && !before.knows(&field.value)
            && !was_given(&field.value)
            && is_stored(field)
    })
}
