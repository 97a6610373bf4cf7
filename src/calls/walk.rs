//! Works through the tool as a person would, for commands that need a long chain of calls before them.
//!
//! One world grows a call at a time, in the help's order. Each stuck command is tried at every stage of it.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::formats::later;
use super::learn::{is_open, lacks_state};
use super::{Knowledge, Learned, Learner, Role, Sort, Val, World, references, values};
use crate::Result;
use crate::observe::{Observation, Request, payload};
use crate::words::{Kind, Plain};

/// The calls that a walk may make. Prose says less of what is missing, so fewer are of use there.
const CALLS: usize = 900;
const CALLS_ON_PROSE: usize = 120;

#[derive(Clone, Copy, PartialEq)]
enum Lap {
    First,
    /// Makes records of another sort, and takes the choices in the other order.
    OtherSorts,
    /// Keeps the records that the stuck commands name, and gives them a longer history.
    Again,
}

/// A call that is still to be made in this lap.
struct Move {
    command: usize,
    /// The value for the command's closed set.
    choice: Option<(usize, String)>,
}

struct Walk<'a> {
    learner: &'a Learner<'a>,
    world: World,
    /// The last change made a record or a file, and so gave the commands something new to name.
    has_grown: bool,
    /// By the command's place: its working call, or else its latest try.
    tries: Vec<Learned>,
    stuck: Vec<usize>,
    calls: AtomicUsize,
    most_calls: usize,
}

/// One of the tool's own commands, whose call the config leaves open.
fn takes_part(command: &Learned) -> bool {
    command.profile.role == Role::Own && command.settings.args.is_none()
}

fn answers_in_json(command: &Learned) -> bool {
    command.observation().is_some_and(|run| run.reported().is_some())
}

fn lists_nothing(command: &Learned) -> bool {
    let is_empty = |run: Observation| run.payload.as_ref().and_then(payload::list).is_some_and(Vec::is_empty);
    takes_part(command)
        && command.profile.kind == Kind::List
        && command.works_and_returns()
        && command.observation().is_some_and(is_empty)
}

fn may_move_on(command: &Learned) -> bool {
    let writes = || command.observation().is_some_and(|run| !run.changed_files().is_empty());
    matches!(command.profile.kind, Kind::Create | Kind::Update | Kind::Context | Kind::Other)
        && takes_part(command)
        && !command.profile.destructive
        && if command.works() { !command.endless && writes() } else { is_open(command) }
}

impl Learner<'_> {
    /// Looks for a working call of those of `wanted` that have none, with the help of `all`.
    pub(super) fn walk(&self, known: &mut Knowledge, all: &[usize], wanted: &[usize]) -> Result<()> {
        let stuck = known.select(wanted, |command| {
            takes_part(command) && is_open(command) && (answers_in_json(command) || lacks_state(command))
        });
        if stuck.is_empty() {
            return Ok(());
        }
        known.share_samples();
        let in_json = !known.select(&stuck, answers_in_json).is_empty();
        let mut walk = Walk {
            learner: self,
            world: known.empty.clone(),
            has_grown: true,
            tries: known.commands.clone(),
            stuck: stuck.clone(),
            calls: AtomicUsize::new(0),
            most_calls: if in_json { CALLS } else { CALLS_ON_PROSE },
        };
        let movers = known.select(all, may_move_on);
        walk.lap(Lap::First, &movers)?;
        walk.lap(Lap::OtherSorts, &movers)?;
        let named = walk.makers_of_named_records();
        walk.lap(Lap::Again, &known.select(&movers, |command| !named.contains(&command.index)))?;
        for index in known.select(wanted, lists_nothing) {
            let tried = walk.attempt(walk.moved_here(index))?;
            if tried.works() && !lists_nothing(&tried) {
                known.commands[index] = tried;
            }
        }
        for found in walk.tries {
            let held = &mut known.commands[found.index];
            let got_further = stuck.contains(&found.index) && found.progress() > held.progress();
            // A call that works only while there is no record must not hide the crash on one.
            let hides_a_crash = found.world.steps.len() == known.empty.steps.len()
                && held.world.steps.len() > found.world.steps.len()
                && held.observation().is_some_and(|run| run.crashed());
            if !held.works() && !hides_a_crash && (found.works() || got_further) {
                *held = found;
            }
        }
        Ok(())
    }
}

impl Walk<'_> {
    fn goes_on(&self) -> bool {
        !self.stuck.is_empty() && self.calls.load(Ordering::Relaxed) < self.most_calls
    }

    fn makers_of_named_records(&self) -> Vec<usize> {
        let values = self.stuck.iter().flat_map(|&index| &self.tries[index].call.args).map(|arg| &arg.value);
        values
            .filter_map(|value| if let Val::Record(record) = value { record.command } else { None })
            .collect()
    }

    fn lap(&mut self, lap: Lap, movers: &[usize]) -> Result<()> {
        let mut moves = Vec::from_iter(movers.iter().flat_map(|&index| moves_of(&self.tries[index], lap)));
        moves.sort_by_key(|next| self.tries[next.command].profile.kind != Kind::Create);
        if lap == Lap::First {
            self.try_stuck()?;
        }
        let mut place = 0;
        while self.goes_on() && place < moves.len() {
            if self.stuck.contains(&moves[place].command) || !self.make(&moves[place], lap)? {
                place += 1;
                continue;
            }
            let made = moves.remove(place).command;
            // A command that turns out to make records makes a second one too.
            let times = self.world.steps.iter().filter(|step| step.command == Some(made)).count();
            if lap == Lap::First && times == 1 && self.tries[made].profile.kind == Kind::Create {
                moves.insert(place, Move { command: made, choice: None });
            }
            self.try_stuck()?;
            place = 0;
        }
        Ok(())
    }

    fn try_stuck(&mut self) -> Result<()> {
        let room = self.most_calls.saturating_sub(self.calls.load(Ordering::Relaxed));
        let tried = self.stuck.par_iter().take(room / 4).map(|&index| self.attempt(self.moved_here(index)));
        for found in tried.collect::<Result<Vec<_>>>()? {
            let index = found.index;
            self.tries[index] = found;
        }
        self.stuck.retain(|&index| is_open(&self.tries[index]));
        Ok(())
    }

    /// Makes the call, and moves the world on if it works.
    fn make(&mut self, next: &Move, lap: Lap) -> Result<bool> {
        let mut command = self.moved_here(next.command);
        if let Some((index, choice)) = &next.choice {
            command.give(*index, Val::Text(choice.clone()));
        }
        if lap == Lap::OtherSorts && command.profile.kind == Kind::Create {
            let errors =
                self.stuck.iter().filter_map(|&index| Some(self.tries[index].observation()?.message()));
            other_sorts(&command, &Plain::of(&Vec::from_iter(errors).join(" ")))
                .into_iter()
                .for_each(|(index, choice)| command.give(index, Val::Text(choice)));
        }
        let done = self.attempt(command)?;
        let Some(run) = done.observation().filter(|_| done.works_and_returns()) else { return Ok(false) };
        let mut step = done.step(&done.call, done.typed(), &self.world);
        let makes_one =
            super::learn::shows_a_new_id(&self.world, &self.world.after(step.clone(), &run), &run);
        let held = &mut self.tries[next.command];
        if !held.works() {
            *held = done;
        }
        if makes_one && held.profile.kind == Kind::Other {
            (held.profile.kind, step.kind) = (Kind::Create, Kind::Create);
        }
        self.has_grown = step.kind == Kind::Create
            || run.outcome.state.entries().len() > run.request.state.entries().len();
        self.world = self.world.after(step, &run);
        Ok(true)
    }

    /// The command in this world, with the records and files that are here and with names that are still free.
    fn moved_here(&self, index: usize) -> Learned {
        let mut command = Learned { world: self.world.clone(), ..self.tries[index].clone() };
        if command.base.is_none() {
            command.guess();
        }
        let times = self.world.steps.iter().filter(|step| step.command == Some(index)).count();
        let held = Vec::from_iter(
            command.open_params().filter_map(|at| Some((at, command.call.value(at)?.clone()))),
        );
        // Emptied first, so that each parameter finds which records those before it have taken.
        let names_a_record = |(at, value): &(usize, Val)| {
            matches!(value, Val::Record(_)) || references::is_wanted(&command, *at)
        };
        let (naming, others): (Vec<_>, Vec<_>) = held.into_iter().partition(names_a_record);
        naming.iter().for_each(|(at, _)| command.give(*at, Val::Nothing));
        for (at, value) in naming {
            command.params[at].names_record = true;
            let record = values::candidates(&command, at)
                .into_iter()
                .next()
                .filter(|_| !references::candidates(&command, &command.params[at]).is_empty());
            command.give(at, record.unwrap_or(value));
        }
        for (at, value) in others {
            match (command.params[at].sort, value) {
                (Sort::Text, Val::Text(text)) if command.profile.kind == Kind::Create => {
                    command.give(at, Val::Text(later(&text, times)))
                }
                (Sort::File, _) if !command.works() => command.add(at),
                _ => {}
            }
        }
        command
    }

    /// Runs the call, and mends it unless it fails as before with nothing new to name.
    fn attempt(&self, command: Learned) -> Result<Learned> {
        let run = |request: Request| {
            self.calls.fetch_add(1, Ordering::Relaxed);
            self.learner.prober.observe_and_keep(request).map(std::sync::Arc::new)
        };
        let complaint = |run: &Observation| (run.gist(), run.message());
        let before =
            command.observation().filter(|_| !command.works() && !self.has_grown).map(|run| complaint(&run));
        if before.is_some()
            && before == Some(complaint(&*run(command.request(&command.typed(), &command.world))?))
        {
            return Ok(self.tries[command.index].clone());
        }
        command.mended(&run)
    }
}

/// A creator's calls in a lap, or another command's: one for each value of its closed set.
fn moves_of(command: &Learned, lap: Lap) -> Vec<Move> {
    let plain = || Move { command: command.index, choice: None };
    if command.profile.kind == Kind::Create {
        let has_parent = command.call.names_a_record();
        let times = match lap {
            Lap::First => 1,
            Lap::OtherSorts if !other_sorts(command, &Plain::default()).is_empty() => 2,
            Lap::OtherSorts | Lap::Again => usize::from(has_parent || !command.works()),
        };
        return std::iter::repeat_with(plain).take(times).collect();
    }
    let Some(index) = command.open_params().find(|&index| command.params[index].sort == Sort::Enum) else {
        return vec![plain()];
    };
    let mut choices = command.params[index].found.choices.clone();
    choices.truncate(6);
    if lap == Lap::OtherSorts {
        choices.reverse();
    }
    choices.into_iter().map(|choice| Move { choice: Some((index, choice)), ..plain() }).collect()
}

/// For each closed set, the value that a stuck command speaks of, or else the last, such as the role `manager`.
fn other_sorts(command: &Learned, said: &Plain) -> Vec<(usize, String)> {
    let is_a_sort =
        |index: &usize| command.params[*index].sort == Sort::Enum && !command.params[*index].shapes_output();
    let other = |index: usize| {
        let found = &command.params[index].found;
        let mut others = found.choices.iter().filter(|choice| Some(*choice) != found.default.as_ref());
        let named = others.clone().rfind(|choice| said.contains(&Plain::of(choice)));
        Some((index, named.or(others.next_back())?.clone()))
    };
    command.unused_params().chain(command.open_params()).filter(is_a_sort).filter_map(other).collect()
}
