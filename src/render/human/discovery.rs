//! What was found in a tool, and what an audit would run.

use std::collections::BTreeMap;

use super::page::{BAD, CODE, FAINT, LABEL, PLAIN, Page, STRONG, UNSURE};
use crate::render::wording::count;
use crate::report::discovery::{DiscoveredCommand, DiscoveredParameter, Discovery, Plan, PlannedProbe};

/// Some probes carry values of many kilobytes.
const ARGUMENT_LIMIT: usize = 40;

pub fn discovery(discovery: &Discovery) -> String {
    let mut page = Page::default();
    let working = discovery.commands.iter().filter(|command| command.call.is_some()).count();
    let calls = if discovery.calls_tried {
        format!("{working} with a working call")
    } else {
        "read from the help; --try-calls runs them".to_owned()
    };
    let found = format!("{}, {calls}", count(discovery.commands.len(), "command"));
    page.hanging(&[(STRONG, &discovery.tool), (PLAIN, ": ")], PLAIN, &found);
    if discovery.first_word_is_data {
        page.paragraph(PLAIN, "It takes an unknown first word as data, not as a command.");
    }
    if !discovery.global_parameters.is_empty() {
        page.gap();
        page.field("global", &usage(&discovery.global_parameters));
    }
    discovery.commands.iter().for_each(|found| command(&mut page, &discovery.tool, found));
    page.finish()
}

fn command(page: &mut Page, tool: &str, command: &DiscoveredCommand) {
    let name = if command.name.is_empty() { tool } else { &command.name };
    let danger = if command.destructive { " (destructive)" } else { "" };
    let colon = if command.description.is_empty() { "" } else { ": " };
    page.gap();
    page.hanging(&[(STRONG, name), (BAD, danger), (PLAIN, colon)], PLAIN, &command.description);
    page.field("kind", &command.kind);
    page.field("takes", &usage(&command.parameters));
    command.setup.iter().for_each(|step| page.command("set-up", &shell_line(tool, step)));
    if command.call.is_some() || !command.attempt.is_empty() {
        page.command(if command.call.is_some() { "call" } else { "tried" }, &shell_line(tool, &command.argv));
    }
    page.styled_field(UNSURE, "problem", command.problem.as_deref().unwrap_or_default());
}

fn usage(parameters: &[DiscoveredParameter]) -> String {
    let one = |parameter: &DiscoveredParameter| {
        let choices = (!parameter.choices.is_empty()).then(|| parameter.choices.join("|"));
        let form = match &parameter.flag {
            Some(flag) if parameter.r#type == "switch" => flag.clone(),
            Some(flag) => format!("{flag}=<{}>", choices.as_ref().unwrap_or(&parameter.r#type)),
            None => format!("<{}>", choices.as_ref().unwrap_or(&parameter.name)),
        };
        let form = if parameter.repeated { form + "..." } else { form };
        if parameter.required { form } else { format!("[{form}]") }
    };
    parameters.iter().map(one).collect::<Vec<_>>().join(" ")
}

fn shell_line(tool: &str, arguments: &[String]) -> String {
    let words = [tool].into_iter().chain(arguments.iter().map(String::as_str));
    shlex::Quoter::new().allow_nul(true).join(words).unwrap_or_default()
}

pub fn plan(plan: &Plan) -> String {
    let mut page = Page::default();
    let planned = format!("an audit would start with {}", count(plan.probes.len(), "probe"));
    page.hanging(&[(STRONG, &plan.tool), (PLAIN, ": ")], PLAIN, &planned);
    let mut by_command: BTreeMap<&str, Vec<&PlannedProbe>> = BTreeMap::new();
    for probe in &plan.probes {
        by_command.entry(&probe.command).or_default().push(probe);
    }
    for (command, probes) in by_command {
        page.heading(&format!("{} {command}", plan.tool));
        for family in probes.chunk_by(|one, other| one.probe == other.probe && one.rules == other.rules) {
            let readers = format!("for {}", family[0].rules.join(", "));
            page.hanging(&[(LABEL, &family[0].probe), (PLAIN, " ")], FAINT, &readers);
            for probe in family {
                let argv: Vec<_> =
                    probe.argv.iter().map(|word| crate::render::escape::cut(word, ARGUMENT_LIMIT)).collect();
                let line = crate::render::shell::inert(&shell_line(&plan.tool, &argv));
                page.hanging(&[(PLAIN, "  ")], CODE, &line);
            }
        }
    }
    page.finish()
}
