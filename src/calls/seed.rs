//! Builds the world that a command is called in: the config's set-up, `init`, `login` and records.

use std::sync::Arc;

use super::learn::CHAIN;
use super::{Knowledge, Learned, Learner, Param, Sort, Standing, Step, Typed, Val, World, state_path};
use crate::Result;
use crate::observe::Observation;
use crate::words::{Class, Kind, Plain, WORDS};

impl Learner<'_> {
    /// Runs calls that the config gives, and notes each that fails.
    pub(super) fn set_up(
        &self,
        mut world: World,
        calls: &[Vec<String>],
        notes: &mut Vec<String>,
    ) -> Result<World> {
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
    pub(super) fn open_with(&self, known: &mut Knowledge, all: &[usize], kind: Kind) -> Result<()> {
        // `auth login` opens the tool, but `init-templates` does not.
        let most_words = if kind == Kind::Init { 1 } else { 2 };
        let is_opener = |command: &Learned| {
            command.profile.kind == kind
                && !command.command.words.is_empty()
                && command.profile.name.words().count() <= most_words
        };
        let Some(&index) = known.select(all, is_opener).first() else { return Ok(()) };
        let opener = self.learn_in(known, known.commands[index].clone(), &[])?;
        let run = opener.observation().filter(|run| opener.works() && !run.changed_files().is_empty());
        if let Some(run) = run.filter(|_| self.place_in_set_up(known, &opener).is_none()) {
            known.empty = opener.world.after(opener.step(&opener.call, opener.typed(), &opener.world), &run);
        }
        known.commands[index] = opener;
        Ok(())
    }

    /// Where the tool itself issues the token that some of `needed` lack, every command starts after that call.
    pub(super) fn issue_credential(
        &self,
        known: &mut Knowledge,
        all: &[usize],
        needed: &[usize],
    ) -> Result<bool> {
        let is_refused = |command: &Learned| {
            !command.works()
                && command.observation().is_some_and(|run| run.class() == Class::Auth)
                && command.params.iter().any(Param::is_credential)
        };
        let refused = known.select(needed, is_refused);
        let Some(wanted) = refused.first().and_then(|&index| {
            known.commands[index].params.iter().find(|param| param.is_credential()).cloned()
        }) else {
            return Ok(false);
        };
        let speaks_of_one = |command: &Learned| {
            matches!(command.profile.kind, Kind::Create | Kind::Other)
                && !command.profile.destructive
                && WORDS.parameters.credentials.occur_in(&Plain::of(&command.command.description))
        };
        for index in known.select(all, speaks_of_one) {
            let issuer = self.learn_in(known, known.commands[index].clone(), &[])?;
            let Some(run) = issuer.observation().filter(|_| issuer.works()) else { continue };
            let world = issuer.world.after(issuer.step(&issuer.call, issuer.typed(), &issuer.world), &run);
            if world.steps.last().is_some_and(|step| step.issued(&wanted)) {
                (known.empty, known.commands[index]) = (world, issuer);
                for index in refused {
                    (known.commands[index].standing, known.commands[index].base) =
                        (Standing::stuck("it was not tried", ""), None);
                }
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn place_in_set_up(&self, known: &Knowledge, command: &Learned) -> Option<usize> {
        let words = &command.command.words;
        let is_its_call = |step: &Arc<Step>| {
            step.command.is_none() && !words.is_empty() && step.typed.args.starts_with(words)
        };
        known.empty.steps.iter().position(is_its_call)
    }

    /// Searches for a command's call in a world that holds the records of `providers`.
    pub(super) fn learn_in(
        &self,
        known: &Knowledge,
        mut command: Learned,
        providers: &[usize],
    ) -> Result<Learned> {
        // A set-up step is a working call of its command, in the world before that step.
        if let Some(place) = self.place_in_set_up(known, &command).filter(|_| command.settings.args.is_none())
        {
            command.settings.args = Some(self.config.setup[place][command.command.words.len()..].to_vec());
        }
        let is_that_step = |place: &usize| {
            command.settings.args.as_ref().is_some_and(|args| self.config.setup[*place].ends_with(args))
        };
        command.world = match self.place_in_set_up(known, &command).filter(is_that_step) {
            Some(place) => self.set_up(known.blank.clone(), &self.config.setup[..place], &mut Vec::new())?,
            None if command.settings.setup.is_empty() => providers
                .iter()
                .try_fold(known.empty.clone(), |world, &index| self.replay(known, index, world, CHAIN))?,
            None => self.set_up(known.empty.clone(), &command.settings.setup, &mut Vec::new())?,
        };
        let mut learned = command.clone().search(self.prober)?;
        learned = self.without_init(known, learned, &command)?;
        learned = self.with_a_file_to_change(self.with_the_right_record(learned)?)?;
        self.with_something_to_overwrite(self.with_a_file_in_the_folder(learned)?)
    }

    /// An empty folder gives a command nothing to work on.
    fn with_a_file_in_the_folder(&self, learned: Learned) -> Result<Learned> {
        let input_folder = |index: usize| match learned.call.value(index)? {
            Val::Folder(path) if !learned.params[index].seems_output() => Some(path),
            _ => None,
        };
        let may_read = learned.works_and_returns()
            && learned.settings.args.is_none()
            && learned.profile.kind != Kind::Init;
        let Some(folder) = learned.open_params().find_map(input_folder).filter(|_| may_read) else {
            return Ok(learned);
        };
        let mut filled = learned.clone();
        filled.call.surroundings.push(Val::file(format!("{folder}/sample.txt"), "sample\n".to_owned()));
        let tried = filled.confirmed(self.prober)?;
        Ok(if tried.works() { tried } else { learned })
    }

    /// `clone` and `import` may do the job of `init`, whose work is then in their way.
    fn without_init(&self, known: &Knowledge, learned: Learned, fresh: &Learned) -> Result<Learned> {
        let follows_only_init = matches!(&fresh.world.steps[..], [step] if step.kind == Kind::Init);
        let clashes = || learned.observation().is_some_and(|run| run.class() == Class::Conflict);
        if learned.works() || !follows_only_init || !clashes() {
            return Ok(learned);
        }
        let tried = Learned { world: known.blank.clone(), ..fresh.clone() }.search(self.prober)?;
        Ok(if tried.works() { tried } else { learned })
    }

    /// A filter may work in place when it is given a file, which shows more of what it does.
    fn with_a_file_to_change(&self, learned: Learned) -> Result<Learned> {
        let is_a_filter = learned.works() && learned.prompts() && learned.settings.args.is_none();
        let operand = learned.unused_params().find(|&index| learned.params[index].is_positional());
        let is_input =
            |param: &Param| param.sort == Sort::File || WORDS.parameters.filter_inputs.name(&param.name);
        let Some(index) = operand.filter(|&index| is_a_filter && is_input(&learned.params[index])) else {
            return Ok(learned);
        };
        let mut with_file = Learned { reads_stdin: false, ..learned.clone() };
        with_file.params[index].sort = Sort::File;
        with_file.call.input = None;
        with_file.add(index);
        let tried = with_file.confirmed(self.prober)?;
        let changes = tried.observation().is_some_and(|run| !run.changed_files().is_empty());
        Ok(if tried.works() && changes && !tried.prompts() { tried } else { learned })
    }

    /// A call may succeed on any id or on none. One that did nothing is tried on the record's other fields,
    /// or with the operand that it left out.
    fn with_the_right_record(&self, learned: Learned) -> Result<Learned> {
        let acts = |command: &Learned| {
            command.observation().is_some_and(|run| {
                !run.written_files().is_empty() || !command.profile.destructive && !run.stdout.text.is_empty()
            })
        };
        let is_idle = learned.works()
            && learned.profile.kind != Kind::List
            && learned.settings.args.is_none()
            && !acts(&learned);
        if !is_idle {
            return Ok(learned);
        }
        let mut others = Vec::new();
        let mut other = learned.clone();
        if let Some(index) = learned.looked_up() {
            while other.try_next_value(index) && matches!(other.call.value(index), Some(Val::Record(_))) {
                others.push(other.clone());
            }
        } else if let Some(index) =
            learned.unused_params().find(|&index| learned.params[index].is_positional())
        {
            other.add(index);
            others.push(other);
        }
        for other in others {
            let tried = other.confirmed(self.prober)?;
            if tried.works() && acts(&tried) {
                return Ok(tried);
            }
        }
        Ok(learned)
    }

    /// A command that is destructive because it may overwrite has nothing to overwrite the first time.
    fn with_something_to_overwrite(&self, learned: Learned) -> Result<Learned> {
        let only_added = |run: &Observation| {
            let changed = run.changed_files();
            !changed.is_empty() && !changed.iter().any(|path| run.request.state.entries().contains_key(*path))
        };
        let may_overwrite = learned.works()
            && learned.profile.destructive
            && !matches!(learned.profile.kind, Kind::Delete | Kind::Init)
            && learned.call.confirmation.is_none();
        let Some(run) = learned.observation().filter(|run| may_overwrite && only_added(run)) else {
            return Ok(learned);
        };
        // Its own output written again would look like no change, so a user's file stands there if one can.
        let outputs =
            learned.path_values().filter(|path| run.changed_files().contains(&state_path(path).as_str()));
        let plants: Vec<Val> = outputs.map(Val::foreign).collect();
        let world = if plants.is_empty() {
            learned.world.after(Step::of(learned.typed(), Kind::Other), &run)
        } else {
            learned.world.with(plants)
        };
        let again = Learned { world, ..learned.clone() }.confirmed(self.prober)?;
        Ok(if again.works() { again } else { learned })
    }

    /// The world after a command's working call, and after those that it needs.
    fn replay(&self, known: &Knowledge, index: usize, mut world: World, depth: usize) -> Result<World> {
        let command = &known.commands[index];
        if world.has_run(index)
            || depth == 0
            || world.steps.iter().any(|step| step.typed.args == command.typed().args)
        {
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
