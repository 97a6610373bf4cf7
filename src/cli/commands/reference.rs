//! The commands that only look something up: `rules`, `skills` and `completions`.

use std::path::Path;

use crate::cli::args::{self, FilterArgs, RulesArgs};
use crate::cli::console::Console;
use crate::cli::{NAME, agent};
use crate::config::{self, Config, ConfigFile};
use crate::error::Result;
use crate::options::Selection;
use crate::render::human;
use crate::rules::{self, Catalogue};
use crate::terms::Edition;

pub fn rules(args: RulesArgs, console: &Console) -> Result<()> {
    // In a project, an id from its report must be found here, custom ones too.
    let local = Path::new(config::FILE_NAME);
    let config = if local.is_file() { ConfigFile::load(local)?.config } else { Config::default() };
    let edition = args.catalogue.spec.or(config.spec).unwrap_or(Edition::V0_1);
    let rules_dir = args.catalogue.rules_dir.as_deref().or(config.rules_dir.as_deref());
    if let Some(id) = &args.id {
        let explanation = Catalogue::load(edition, rules_dir)?.explain(id)?;
        return console.respond(&explanation, || human::explanation(&explanation));
    }
    let mut list = match (edition, rules_dir) {
        // The usual list was made at compile time, so no rule file is parsed for it.
        (Edition::V0_1, None) => rules::index().to_vec(),
        _ => Catalogue::load(edition, rules_dir)?.summaries(),
    };
    let FilterArgs { layer: layers, priority: priorities, dimension: dimensions } = args.filter;
    let selection = Selection { layers, priorities, dimensions, ..Selection::default() };
    list.retain(|rule| selection.admits(rule));
    console.respond(&list, || human::rule_list(&list))
}

pub fn skills(name: Option<&str>, console: &Console) -> Result<()> {
    if let Some(skill) = name.and_then(agent::skill) {
        return console.respond(&skill, || agent::body(skill.content.unwrap_or_default()).to_owned());
    }
    let skills = agent::skills();
    console.respond(&skills, || {
        skills.iter().map(|skill| format!("{:17}{}\n", skill.name, skill.description)).collect()
    })
}

pub fn completions(shell: clap_complete::Shell, console: &Console) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut args::definition(), NAME, &mut script);
    // clap_complete's bash script spells a hyphen in the program's name in two ways, so that
    // nothing would complete after a command.
    let script =
        String::from_utf8_lossy(&script).replace(&NAME.replace('-', "__subcmd__"), &NAME.replace('-', "__"));
    if console.flags.agent { console.respond(&script, String::new) } else { console.text(&script) }
}
