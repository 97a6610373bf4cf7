//! Looks for one command's working call: a first guess, then a bounded number of repairs.

use std::sync::Arc;
use std::time::Duration;

use super::call::{Call, Typed, Val};
use super::param::Sort;
use super::repair::{CONFIRMATIONS, Clue, REPAIRS, Repair, VALUE_REPAIRS};
use super::world::state_path;
use super::{Learned, Standing, values};
use crate::Result;
use crate::observe::{Observation, Prober, Request};
use crate::run::End;
use crate::words::{Class, Kind, Plain, WORDS};

const ATTEMPTS: usize = 10;
/// The same answer this often in a row means that the repairs are beside the point.
const SAME_ANSWERS: usize = 3;
const RETRIES: Duration = Duration::from_secs(2);
/// A call that fails only after this long got past the parser, and is too dear to try again.
const SLOW: Duration = Duration::from_secs(4);

type Run<'a> = &'a dyn Fn(Request) -> Result<Arc<Observation>>;

impl Learned {
    /// This command with the best call that was found in its world.
    pub fn search(mut self, prober: &Prober) -> Result<Self> {
        self.guess();
        self.reads_stdin = self.declares_stdin(prober);
        if self.settings.args.is_some() {
            return self.confirmed(prober);
        }
        self.mend(&|request| prober.observe_and_keep(request).map(Arc::new), REPAIRS, ATTEMPTS)
    }

    /// This command with its call as it is, and a confirmation if the tool asks for one.
    pub fn confirmed(self, prober: &Prober) -> Result<Self> {
        self.mend(&|request| prober.observe_and_keep(request).map(Arc::new), CONFIRMATIONS, ATTEMPTS)
    }

    /// Sets the call to the config's, or else to one with the required parameters.
    pub fn guess(&mut self) {
        let passes_flags_on =
            |param: &super::Param| param.is_positional() && WORDS.parameters.passthrough.name(&param.name);
        if let Some(call) = self.configured_call() {
            self.call = call;
            return;
        }
        self.call = Call { flags_first: self.params.iter().any(passes_flags_on), ..Call::default() };
        // A command may mark the id optional because it has a second way, such as `--all`.
        let acts_on =
            |index: usize| self.profile.kind == Kind::Delete && super::references::is_wanted(self, index);
        let first: Vec<usize> = self
            .unused_params()
            .filter(|&index| self.params[index].found.required || acts_on(index))
            .collect();
        first.into_iter().for_each(|index| self.add(index));
    }

    /// JSON help is read by command. A prose page may say it anywhere.
    fn declares_stdin(&self, prober: &Prober) -> bool {
        let says_so = |text: &str| WORDS.commands.stdin.occur_in(&Plain::of(text));
        let page =
            || prober.kept(&Request::of(&[self.command.words.clone(), vec!["--help".to_owned()]].concat()));
        // By custom, `[FILE]...` means stdin when no file is given.
        let is_operand = |param: &super::Param| {
            param.is_positional()
                && param.sort == Sort::File
                && !param.found.required
                && !param.seems_output()
        };
        self.settings.stdin.is_some()
            || self.params.iter().any(is_operand)
            || says_so(&self.help_text())
            || match &self.command.declared {
                Some(declared) => declared.iter().any(|(key, value)| {
                    says_so(key) && *value != false || key == "input" && says_so(&value.to_string())
                }),
                None => page().is_some_and(|page| says_so(&String::from_utf8_lossy(&page.stdout))),
            }
    }

    /// This command with one more parameter in its call, in the form and with a value that it takes.
    pub fn including(&self, index: usize, run: Run) -> Result<Self> {
        let has_content = self.params[index].sort == Sort::File || self.params[index].is_json_input();
        self.guessing(index).mend(run, VALUE_REPAIRS, if has_content { 6 } else { 3 })
    }

    /// As [`Learned::including`], with nothing run.
    pub fn guessing(&self, index: usize) -> Self {
        let mut with = Self { focus: Some(index), ..self.clone() };
        with.add(index);
        with
    }

    fn mend(mut self, run: Run, repairs: &[Repair], attempts: usize) -> Result<Self> {
        let mut tried = vec![self.typed()];
        let mut gists: Vec<String> = Vec::new();
        let mut best: Option<(bool, Self)> = None;
        loop {
            let mut observation = run(self.request(&self.typed(), &self.world))?;
            if self.may_have_held_back(&observation) {
                observation = self.try_confirming(observation, run)?;
            }
            if observation.outcome.waited_for_input
                && observation.succeeded()
                && observation.stdout.text.is_empty()
            {
                observation = self.try_input(observation, run)?;
            }
            self.assess(&observation);
            let needs_credentials = observation.class() == Class::Auth;
            if self.works() || self.endless || observation.denial().is_some() && !needs_credentials {
                return Ok(self);
            }
            // A call that got past the parser is closer than one that did not.
            let past_the_parser = observation.class() != Class::Usage;
            if best.as_ref().is_none_or(|(was_past, _)| past_the_parser && !was_past) {
                best = Some((past_the_parser, self.clone()));
            }
            gists.push(observation.gist());
            let tries_content = self.call.input.is_some()
                || self.call.args.iter().any(|arg| matches!(arg.value, Val::File { .. } | Val::Input { .. }));
            let is_stalled = !tries_content
                && observation.code().is_none()
                && gists.iter().rev().take_while(|gist| Some(*gist) == gists.last()).count() >= SAME_ANSWERS;
            let clue = Clue::of(&observation);
            let mut mended = repairs.iter().filter_map(|repair| {
                let mut next = self.clone();
                (repair(&mut next, &clue) && !tried.contains(&next.typed())).then_some(next)
            });
            match mended
                .next()
                .filter(|_| tried.len() < attempts && !is_stalled && observation.outcome.duration < SLOW)
            {
                Some(next) => self = next,
                None => return Ok(best.map_or(self, |(_, best)| best)),
            }
            tried.push(self.typed());
        }
    }

    /// Without a confirmation, a destructive command may only say what it would do, and exit 0.
    fn may_have_held_back(&self, run: &Observation) -> bool {
        let offers_yes = self.params.iter().any(|param| !param.global && param.name.as_str() == "yes");
        (self.profile.destructive
            || self.profile.kind == Kind::Delete
            || offers_yes
            || run.outcome.waited_for_input)
            && self.call.confirmation.is_none()
            && self.settings.args.is_none()
            && run.succeeded()
            && run.changed_files().is_empty()
    }

    fn try_confirming(&mut self, unconfirmed: Arc<Observation>, run: Run) -> Result<Arc<Observation>> {
        self.call.confirmation = WORDS.confirmations.first().cloned();
        let confirmed = run(self.request(&self.typed(), &self.world))?;
        if confirmed.succeeded() && !confirmed.changed_files().is_empty() {
            return Ok(confirmed);
        }
        self.call.confirmation = None;
        Ok(unconfirmed)
    }

    /// A filter that is given nothing prints nothing, which shows none of its work.
    fn try_input(&mut self, unfed: Arc<Observation>, run: Run) -> Result<Arc<Observation>> {
        for input in self
            .sample
            .inputs(false)
            .into_iter()
            .filter(|_| self.reads_stdin && self.settings.args.is_none())
            .take(3)
        {
            let fed = run(self.request(&Typed { input: Some(input.clone()), ..self.typed() }, &self.world))?;
            if fed.succeeded() && !fed.stdout.text.is_empty() {
                self.call.input = Some(input);
                return Ok(fed);
            }
        }
        Ok(unfed)
    }

    fn assess(&mut self, run: &Observation) {
        self.base = Some((run.request.clone(), run.outcome.clone()));
        self.endless = run.outcome.end == End::TimedOut && !run.outcome.waited_for_input;
        let streams = self.endless
            && !run.reports_error
            && (!run.stdout.values.is_empty() || self.profile.streaming && !run.stdout.text.is_empty());
        let shows_usage =
            run.stdout.text.trim_start().get(..6).is_some_and(|start| start.eq_ignore_ascii_case("usage:"))
                && self.profile.responds();
        // A command that retries what the sandbox denies would do so in every probe.
        self.endless |= run.outcome.duration > RETRIES && run.denial() == Some("network");
        self.standing = if streams || run.succeeded() && !shows_usage || run.delivered_despite_status() {
            self.success_exit = run.exit().unwrap_or(0);
            self.profile.streaming |= streams;
            self.note_paths_written(run);
            Standing::Works
        } else {
            standing_after_failure(run, self)
        };
    }

    /// Text that the command makes a file or folder of is a path, whatever it is called.
    fn note_paths_written(&mut self, run: &Observation) {
        for index in self.open_params().collect::<Vec<_>>() {
            let Some(Val::Text(text)) = self.call.value(index) else { continue };
            let path = state_path(text);
            let is_new = |state: &crate::run::State| {
                state.entries().keys().any(|known| {
                    known.strip_prefix(&path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
                })
            };
            if self.params[index].sort == Sort::Text
                && is_new(&run.outcome.state)
                && !is_new(&run.request.state)
            {
                self.params[index].sort = Sort::File;
            }
        }
    }

    /// The config's call, with `{id}` and the config's files tied to their parameters.
    fn configured_call(&self) -> Option<Call> {
        let mut call = Call::parse(self.settings.args.as_ref()?, &self.params);
        call.input.clone_from(&self.settings.stdin);
        for arg in &mut call.args {
            let Val::Text(text) = &arg.value else { continue };
            let planted = self
                .world
                .plants
                .iter()
                .find(|plant| state_path(&plant.text(&self.world)) == state_path(text));
            let field = self.world.reference_in(text);
            if let Some(value) = planted.cloned().or(field.map(Val::Record)) {
                arg.value = value;
            }
        }
        Some(call)
    }

    /// Puts a parameter into the call with its likeliest value, after the positional ones before it.
    pub(super) fn add(&mut self, index: usize) {
        let is_earlier = |other: &usize| {
            *other < index && self.params[index].is_positional() && self.params[*other].is_positional()
        };
        for index in self.unused_params().filter(is_earlier).chain([index]).collect::<Vec<_>>() {
            if let Some(value) = values::candidates(self, index).into_iter().next() {
                self.give(index, value);
            }
        }
    }

    pub(super) fn give(&mut self, index: usize, value: Val) {
        self.call.set(index, [value], &self.params);
    }

    pub(super) fn try_next_value(&mut self, index: usize) -> bool {
        let candidates = values::candidates(self, index);
        let tried = candidates.iter().position(|value| Some(value) == self.call.value(index));
        let next = candidates.into_iter().nth(tried.map_or(1, |place| place + 1));
        next.map(|value| self.give(index, value)).is_some()
    }

    /// Passes a parameter in its next form, keeping its value.
    pub(super) fn respell(&mut self, index: usize) -> bool {
        let value = self.call.value(index).cloned();
        let changed = self.params[index].try_next_form();
        self.call.set(index, [], &self.params);
        self.call.set(index, value, &self.params);
        changed
    }

    /// Adds a parameter that an error named, unless the help has it.
    pub(super) fn discover(&mut self, parameter: crate::surface::Parameter) {
        let new = super::Param::new(parameter, false);
        let is_same = |known: &super::Param| {
            known.name == new.name || known.spellings().any(|flag| Some(flag) == new.found.flag.as_deref())
        };
        let positional_is_taken = new.is_positional()
            && self.params.iter().any(|known| known.is_positional() && known.found.declared.is_some());
        match self.params.iter_mut().find(|known| is_same(known)) {
            Some(known) if known.found.form_guessed => {
                Arc::make_mut(&mut known.found).flag.clone_from(&new.found.flag)
            }
            None if !WORDS.parameters.reserved.name(&new.name) && !positional_is_taken => {
                self.params.push(new)
            }
            _ => {}
        }
    }
}

fn standing_after_failure(run: &Observation, command: &Learned) -> Standing {
    let message = run.message();
    // A traceback has its cause at the end.
    let mut lines = message.lines().filter(|line| !line.trim().is_empty());
    let line = if message.starts_with("Traceback") { lines.next_back() } else { lines.next() };
    let said = crate::stream::clip(line.unwrap_or_default(), 120);
    let has_error_object = run.error_object().is_some();
    match (run.outcome.end, run.denial(), run.class()) {
        (End::OverLimit(limit), ..) => Standing::stuck(&format!("it passed the sandbox's {limit} limit"), ""),
        (_, Some("network"), _) if has_error_object => Standing::Withheld("it needs the network".to_owned()),
        (_, _, Class::Auth) if has_error_object => Standing::Withheld("it needs credentials".to_owned()),
        (_, Some("network"), _) => Standing::stuck("the sandbox denied it the network", &said),
        (_, Some(_), _) => {
            Standing::stuck("the sandbox denied it a path outside its home and working folder", &said)
        }
        (End::TimedOut, ..) if command.profile.kind == Kind::Server => {
            Standing::stuck("it does not return", "")
        }
        (End::TimedOut, ..) if !run.outcome.waited_for_input => {
            Standing::stuck("it did not return in time", "")
        }
        _ if run.crashed() => Standing::stuck("it crashed", &said),
        _ if run.succeeded() => Standing::stuck("it only printed its usage", ""),
        _ if command.settings.args.is_some() => Standing::stuck("the call from the config failed", &said),
        _ => Standing::stuck("no call that was tried worked", &said),
    }
}
