//! Reads everything that an audit is given: the target, its config, the rules and the baseline.

use std::num::NonZero;

use super::locate;
use crate::config::{Config, ConfigFile};
use crate::error::ErrorKind;
use crate::judge::gate::Extent;
use crate::options::Options;
use crate::probe::Plan;
use crate::rules::Catalogue;
use crate::rules::format::{Rule, Subject};
use crate::snapshot::Snapshot;
use crate::target::Target;
use crate::terms::{Depth, Edition, Layer, Level};
use crate::{Error, Result};

pub struct Setup<'a> {
    pub options: &'a Options,
    pub target: Target,
    pub file: Option<ConfigFile>,
    pub config: Config,
    pub edition: Edition,
    pub catalogue: Catalogue,
    pub baseline: Option<Snapshot>,
    pub notes: Vec<String>,
}

impl<'a> Setup<'a> {
    /// Does the work on a pool of `--jobs` threads.
    pub fn with<T: Send>(options: &'a Options, work: impl FnOnce(&Self) -> Result<T> + Send) -> Result<T> {
        // A thread mostly waits for its probe, so one more than the cores keeps them all busy.
        let jobs =
            options.jobs.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, NonZero::get) + 1);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).build().map_err(|cause| {
            Error::new(
                ErrorKind::General,
                "INTERNAL_ERROR",
                format!("cannot start {jobs} threads: {cause}"),
                "Lower --jobs.",
            )
        })?;
        // A caller on another pool would take up that pool's work while it waited here.
        let outcome =
            std::thread::scope(|scope| scope.spawn(|| pool.install(|| work(&Self::read(options)?))).join());
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    fn read(options: &'a Options) -> Result<Self> {
        let mut notes = Vec::new();
        let (target, file) = locate::target_and_config(options, &mut notes)?;
        let config = file.as_ref().map(|file| file.config.clone()).unwrap_or_default();
        let baseline = options.baseline.as_deref().map(Snapshot::load).transpose()?;
        let edition = edition(options.spec.or(config.spec), baseline.as_ref())?;
        let configured_rules =
            file.as_ref().and_then(|file| Some(file.folder().join(config.rules_dir.as_ref()?)));
        let catalogue =
            Catalogue::load(edition, options.rules_dir.as_deref().or(configured_rules.as_deref()))?;
        if let Some(file) = &file {
            // A waiver for a rule of another edition is stale here, not wrong.
            let built_in = crate::rules::index().iter().map(|rule| rule.id.as_ref());
            file.check_rules(&built_in.chain(catalogue.ids()).collect::<Vec<_>>())?;
        }
        Ok(Self { options, target, file, config, edition, catalogue, baseline, notes })
    }

    pub fn extent(&self) -> Extent {
        match self.options.depth {
            Some(Depth::Quick) => Extent::Quick,
            _ if self.options.selection.is_empty() => Extent::Whole,
            _ => Extent::Narrowed,
        }
    }

    /// The checks to make. A quick audit spends its runs on the rules that can close the gate.
    pub fn plan(&self) -> Result<Plan<'_>> {
        let mut plan = Plan::new(&self.catalogue, self.selected_rules()?);
        if self.extent() == Extent::Quick && self.options.selection.is_empty() {
            let required = self.required_level().unwrap_or(Level::AgentFriendly).layers();
            for planned in &mut plan.checks {
                let layer = plan.rules[planned.rule].layer;
                planned.is_spare = layer != Layer::Custom && !required.contains(&layer);
            }
        }
        Ok(plan)
    }

    pub fn required_level(&self) -> Option<Level> {
        self.options.require.or(self.config.require)
    }

    fn selected_rules(&self) -> Result<Vec<&Rule>> {
        let selection = &self.options.selection;
        if let Some(id) = selection.rules.iter().find(|id| self.catalogue.find(id).is_none()) {
            return Err(self.catalogue.unknown_rule(id, ErrorKind::Usage, "UNKNOWN_RULE"));
        }
        // `--command` alone leaves out the rules on the tool as a whole.
        let only_on_commands = !selection.commands.is_empty() && selection.rules.is_empty();
        let is_selected = |rule: &&Rule| {
            selection.admits(&rule.summary()) && (!only_on_commands || self.is_about_commands(rule))
        };
        let selected: Vec<&Rule> = self.catalogue.rules.iter().filter(is_selected).collect();
        if selected.is_empty() {
            let advice = "Flags of different kinds narrow each other. `cli-audit rules` shows each rule's layer, priority and dimension.";
            return Err(Error::new(
                ErrorKind::Usage,
                "EMPTY_SELECTION",
                "no rule fits all the narrowing flags",
                advice,
            ));
        }
        Ok(selected)
    }

    pub fn is_about_commands(&self, rule: &Rule) -> bool {
        let mut families =
            rule.checks.iter().flat_map(|check| &check.on).flat_map(|word| self.catalogue.families_for(word));
        families.any(|index| {
            matches!(self.catalogue.families[index].1.each, Subject::Command | Subject::Parameter)
        })
    }

    /// With no sandbox and no `--yes`, nothing is run that may write.
    pub fn reads_only(&self) -> bool {
        self.options.containment.no_sandbox && !self.options.yes
    }

    pub fn has_waiver(&self, rule: &str) -> bool {
        self.config.waivers.iter().any(|waiver| waiver.rule.eq_ignore_ascii_case(rule))
    }

    pub fn progress(&self, stage: &str, done: usize, total: usize) {
        if let Some(listener) = &self.options.progress {
            listener(stage, done, total);
        }
    }

    pub fn config_env(&self) -> Vec<(String, String)> {
        self.config.env.clone().into_iter().collect()
    }
}

/// The edition that was asked for, or else the baseline's. Findings compare only within one.
fn edition(asked: Option<Edition>, baseline: Option<&Snapshot>) -> Result<Edition> {
    match (asked, baseline.map(|baseline| baseline.spec_version)) {
        (Some(asked), Some(recorded)) if asked != recorded => Err(Error::new(
            ErrorKind::Usage,
            "EDITION_MISMATCH",
            format!("the baseline was recorded under edition {recorded}, and this audit uses {asked}"),
            format!("Pass --spec {recorded}, or record a new snapshot."),
        )),
        (asked, recorded) => Ok(asked.or(recorded).unwrap_or(Edition::V0_1)),
    }
}
