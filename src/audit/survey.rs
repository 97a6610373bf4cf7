//! Gets to know the tool: whether it starts, which commands it has, and how each is called.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use super::setup::Setup;
use crate::calls::{Knowledge, Learned, Learner, Standing};
use crate::error::ErrorKind;
use crate::facts::{self, Project, Tool};
use crate::files::{did_you_mean, nearest};
use crate::judge::gate::Extent;
use crate::observe::{Observation, Prober, Request};
use crate::probe::Plan;
use crate::run::{End, Runner};
use crate::stream::clip;
use crate::words::{Plain, WORDS};
use crate::{Error, Result, discover, help};

/// A target that has printed nothing by then ends the audit.
const FIRST_ANSWER: Duration = Duration::from_secs(10);

pub struct Survey {
    pub tool: Tool,
    pub prober: Prober,
    /// The commands to probe, in order.
    pub wanted: Vec<usize>,
    /// Whether working calls were looked for.
    pub learned: bool,
}

/// With no plan, every command is learned. With `may_call` false, only help is asked for.
pub fn survey(setup: &Setup, plan: Option<&Plan>, may_call: bool) -> Result<Survey> {
    let Setup { options, target, config, .. } = setup;
    setup.progress("Reading the help", 0, 0);
    let runner = Runner::new(target, &options.containment, options.timeout)?;
    let prober = Prober::new(
        runner,
        setup.config_env(),
        options.timeout.map_or(FIRST_ANSWER, |given| given.max(FIRST_ANSWER)),
    )?;
    let help = Arc::new(prober.help());
    ensure_it_starts(&target.name, &help)?;

    let only: Vec<String> = options
        .selection
        .commands
        .iter()
        .map(|name| name.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    let ask = |args: &[String]| prober.keep(&Request::of(args));
    let is_sampled = setup.extent() == Extent::Quick && only.is_empty();
    let read = if is_sampled {
        Some(super::sampling::pages(setup, &discover::outline(&target.name, &[], &ask)?))
    } else {
        None
    };
    let surface = match &read {
        Some(names) => discover::outline(&target.name, names, &ask)?,
        None => discover::discover(&target.name, &only, &ask)?,
    };
    let project = target.project_root.clone().map(|root| Project { root });
    let mut knowledge = Knowledge::unlearned(&target.name, &surface, config);
    let names: Vec<String> = knowledge.commands.iter().map(Learned::name).collect();
    if let Some(file) = setup.file.as_ref().filter(|_| only.is_empty() && !is_sampled) {
        file.check_commands(&names)?;
    }
    let named = named_commands(&only, &names)?;
    for command in &mut knowledge.commands {
        command.network =
            options.containment.network && (command.profile.only_reads() || named.contains(&command.index));
    }
    let skills = help.response().map(|help| crate::observe::payload::strings(&help["skills"]).join("\n"));
    add_examples(&mut knowledge, project.iter().flat_map(Project::agent_texts).chain(skills), &target.name);

    let mut wanted = match &read {
        Some(read) => super::sampling::commands(&knowledge, read),
        None if only.is_empty() => (0..names.len()).collect(),
        None => Vec::from_iter(named),
    };
    let learns_all = plan.is_none_or(Plan::needs_working_calls);
    let by_name = plan
        .into_iter()
        .flat_map(Plan::named_commands)
        .filter(|_| only.is_empty() || !options.selection.rules.is_empty());
    let mut to_learn: BTreeSet<usize> =
        by_name.filter_map(|name| names.iter().position(|known| known == name)).collect();
    to_learn.extend(wanted.iter().filter(|_| learns_all));
    if !may_call {
        for command in knowledge.commands.iter_mut().filter(|command| command.settings.exclude.is_none()) {
            command.guess();
            command.standing = Standing::Works;
        }
    } else if !to_learn.is_empty() || !config.errors.is_empty() {
        let reads_only = options.containment.no_sandbox && !options.yes;
        let learner = Learner {
            prober: &prober,
            config,
            reads_only,
            progress: &|done, total| setup.progress("Finding working calls", done, total),
        };
        learner.learn(&mut knowledge, &Vec::from_iter(to_learn))?;
    }

    // A flag counts as a job of its own only once it is known to destroy.
    wanted.retain(|&index| {
        knowledge.commands[index].mode.is_none() || knowledge.commands[index].profile.destructive
    });

    let asks_version =
        may_call && plan.is_some() && (setup.extent() != Extent::Narrowed || setup.baseline.is_some());
    let version_run =
        asks_version.then(|| prober.observe_and_keep(Request::of(&["--version".to_owned()]))).transpose()?;
    let stated = version_run
        .filter(|run| run.succeeded() && run.stdout.text != help.stdout.text)
        .and_then(|run| facts::version(&run, &target.name));
    let tool = Tool {
        name: target.name.clone(),
        version: stated.or_else(|| help.response().and_then(facts::declared_version)),
        file: project
            .as_ref()
            .and_then(|project| Some(target.file.strip_prefix(&project.root).ok()?.to_str()?.to_owned())),
        startup: prober.startup(),
        baseline: setup.baseline.clone(),
        examples: config
            .errors
            .iter()
            .filter(|_| !options.containment.no_sandbox || options.yes)
            .cloned()
            .collect(),
        surface,
        knowledge,
        help,
        project,
    };
    Ok(Survey { tool, prober, wanted, learned: learns_all })
}

/// A tool that cannot start is not at fault for the rules that it then breaks.
fn ensure_it_starts(name: &str, help: &Observation) -> Result<()> {
    if help.outcome.end == End::TimedOut && help.outcome.stdout.is_empty() && help.outcome.stderr.is_empty() {
        let message = format!("`{name} --help` printed nothing and did not end");
        return Err(Error::new(
            ErrorKind::General,
            "TARGET_NEVER_ANSWERS",
            message,
            "Make --help print and exit. If the tool only starts slowly, raise --timeout.",
        ));
    }
    let message = help.message();
    let is_broken = WORDS.errors.cannot_start.occur_in(&Plain::of(&message))
        || matches!(help.exit(), Some(126 | 127)) && !message.is_empty();
    let is_denied = help.denial() == Some("path") && help.stdout.text.is_empty();
    if help.exit().is_some_and(|status| status != 0)
        && (is_broken && help.stdout.text.is_empty() || is_denied)
    {
        let advice = if is_denied {
            "It writes outside its home and working folder as it starts. Point it there with --env or with [env] in cli-audit.toml."
        } else {
            "Install what it lacks. Probes get an empty home and few variables: pass any that it needs with --env NAME."
        };
        return Err(Error::new(
            ErrorKind::General,
            "TARGET_CANNOT_START",
            format!("{name} cannot start: {}", clip(&message, 400)),
            advice,
        ));
    }
    Ok(())
}

/// The commands that `--command` names. A group stands for all of its own.
fn named_commands(only: &[String], names: &[String]) -> Result<BTreeSet<usize>> {
    let mut named = BTreeSet::new();
    for wanted in only {
        let prefix = format!("{} ", wanted.to_lowercase());
        let found: Vec<usize> = (0..names.len())
            .filter(|&index| format!("{} ", names[index].to_lowercase()).starts_with(&prefix))
            .collect();
        if found.is_empty() {
            let advice = did_you_mean(nearest(wanted, names), "`cli-audit discover` lists the commands.");
            return Err(Error::new(
                ErrorKind::Usage,
                "UNKNOWN_TARGET_COMMAND",
                format!("the target has no command `{wanted}`"),
                advice,
            ));
        }
        named.extend(found);
    }
    Ok(named)
}

/// Gives each command the calls of it that these texts show.
fn add_examples(knowledge: &mut Knowledge, texts: impl Iterator<Item = String>, tool: &str) {
    for example in texts.flat_map(|text| help::examples(&text, tool)) {
        let owner = knowledge.commands.iter_mut().find(|command| example.starts_with(&command.command.words));
        if let Some(command) = owner.map(|command| &mut command.command) {
            command.examples.push(example[command.words.len()..].to_vec());
        }
    }
}
