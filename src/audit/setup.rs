//! Reads everything that an audit is given: the target, its config, the rules and the baseline.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use crate::config::{Config, ConfigFile, FILE_NAME};
use crate::error::ErrorKind;
use crate::judge::gate::Extent;
use crate::options::{Options, Selection};
use crate::rules::Catalogue;
use crate::rules::format::{Rule, Subject};
use crate::snapshot::Snapshot;
use crate::target::Target;
use crate::terms::{Depth, Edition};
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
        let (target, file) = target_and_config(options, &mut notes)?;
        let config = file.as_ref().map(|file| file.config.clone()).unwrap_or_default();
        let baseline = options.baseline.as_deref().map(Snapshot::load).transpose()?;
        let edition = options
            .spec
            .or(config.spec)
            .or(baseline.as_ref().map(|baseline| baseline.spec_version))
            .unwrap_or(Edition::V0_1);
        if let Some(recorded) =
            baseline.as_ref().map(|baseline| baseline.spec_version).filter(|recorded| *recorded != edition)
        {
            let message =
                format!("the baseline was recorded under edition {recorded}, and this audit uses {edition}");
            return Err(Error::new(
                ErrorKind::Usage,
                "EDITION_MISMATCH",
                message,
                format!("Pass --spec {recorded}, or record a new snapshot."),
            ));
        }
        let configured_rules =
            file.as_ref().and_then(|file| Some(folder_of(&file.path).join(config.rules_dir.as_ref()?)));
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
        let Selection { layers, priorities, dimensions, rules, commands } = &self.options.selection;
        match layers.len() + priorities.len() + dimensions.len() + rules.len() + commands.len() {
            _ if self.options.depth == Some(Depth::Quick) => Extent::Quick,
            0 => Extent::Whole,
            _ => Extent::Narrowed,
        }
    }

    pub fn selected_rules(&self) -> Result<Vec<&Rule>> {
        let Selection { layers, priorities, dimensions, rules, commands } = &self.options.selection;
        let find = |id: &String| {
            self.catalogue
                .find(id)
                .ok_or_else(|| self.catalogue.unknown_rule(id, ErrorKind::Usage, "UNKNOWN_RULE"))
        };
        let named: Vec<&str> = rules.iter().map(|id| Ok(find(id)?.id.as_str())).collect::<Result<_>>()?;
        fn admits<T: PartialEq>(wanted: &[T], value: T) -> bool {
            wanted.is_empty() || wanted.contains(&value)
        }
        let is_selected = |rule: &&Rule| {
            admits(layers, rule.layer)
                && admits(priorities, rule.priority)
                && admits(dimensions, rule.dimension)
                && admits(&named, &rule.id)
                && (commands.is_empty() || !named.is_empty() || self.is_about_commands(rule))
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

    pub fn progress(&self, stage: &str, done: usize, total: usize) {
        if let Some(listener) = &self.options.progress {
            listener(stage, done, total);
        }
    }

    pub fn config_env(&self) -> Vec<(String, String)> {
        self.config.env.clone().into_iter().collect()
    }
}

fn folder_of(file: &Path) -> PathBuf {
    let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    file.parent().map(Path::to_owned).unwrap_or_default()
}

fn target_and_config(options: &Options, notes: &mut Vec<String>) -> Result<(Target, Option<ConfigFile>)> {
    let here = std::env::current_dir().map_err(|cause| Error::file("read", Path::new("."), &cause))?;
    let root = options.project_root.as_deref();
    if options.target.is_empty() {
        let no_target = |message: String| {
            Error::new(
                ErrorKind::Usage,
                "MISSING_TARGET",
                message,
                "Name the tool, as in `cli-audit ./mytool`, or set `target` in cli-audit.toml.",
            )
        };
        let path = options.config.clone().unwrap_or_else(|| root.unwrap_or(Path::new("")).join(FILE_NAME));
        if options.config.is_none() && !path.exists() {
            return Err(no_target(format!("no target is given, and there is no {}", path.display())));
        }
        let file = ConfigFile::load(&path)?;
        if file.config.target.is_empty() {
            return Err(no_target(format!("no target is given, and {} names none", path.display())));
        }
        let folder = folder_of(&path);
        // A config under its usual name marks the root of the project.
        let own_root = path.file_name().is_some_and(|name| name == FILE_NAME).then_some(folder.as_path());
        let found = Target::resolve(&file.config.target, &folder, root)?;
        let target = if found.project_root.is_some() {
            found
        } else {
            Target::resolve(&file.config.target, &folder, own_root)?
        };
        return Ok((target, Some(file)));
    }
    let mut target = Target::resolve(&options.target, &here, root)?;
    // A program that is built outside its project belongs to the config here that names it.
    let is_named_here = |file: ConfigFile| {
        Target::resolve(&file.config.target, &here, None).is_ok_and(|named| named.file == target.file)
    };
    if target.project_root.is_none()
        && ConfigFile::load(Path::new(FILE_NAME))
            .is_ok_and(|file| !file.config.target.is_empty() && is_named_here(file))
    {
        target = Target::resolve(&options.target, &here, Some(&here))?;
    }
    if let Some(path) = &options.config {
        return Ok((target, Some(ConfigFile::load(path)?)));
    }
    let found = target.project_root.as_ref().map(|root| root.join(FILE_NAME)).filter(|path| path.exists());
    let mut file = found.as_deref().map(ConfigFile::load).transpose()?;
    let names_it = |word: &String| {
        options.target.contains(word)
            || Path::new(word)
                .file_stem()
                .is_some_and(|stem| Some(stem) == target.file.file_stem() || stem == target.name.as_str())
    };
    if file
        .take_if(|file| {
            !file.config.target.is_empty()
                && !file.config.target.last().is_some_and(names_it)
                && !names_it(&file.config.target[0])
        })
        .is_some()
    {
        notes.push(format!(
            "The project's {FILE_NAME} is for another target, and was not used. Pass --config to use it."
        ));
    }
    Ok((target, file))
}
