//! `init`.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use super::launch::{Destination, launch};
use crate::audit;
use crate::cli::args::InitArgs;
use crate::cli::console::Console;
use crate::error::Result;
use crate::options::Options;
use crate::render::inert;
use crate::{config, files};

/// What `init` did.
#[derive(Serialize, JsonSchema)]
pub struct Started {
    file: String,
    /// A file of that name was there before.
    replaced: bool,
    /// Nothing was written.
    dry_run: bool,
    tool: String,
    /// The commands that have no working call. The file has a stub for each.
    stubs: Vec<String>,
    /// With `--dry-run`, what the file would hold.
    #[serde(skip_serializing_if = "Option::is_none")]
    content: Option<String>,
}

pub fn init(args: InitArgs, console: &Console) -> Result<()> {
    let path = args.output.unwrap_or_else(|| config::FILE_NAME.into());
    let destination = Destination::claim(&path, console)?;
    let target: Vec<_> = args.target.iter().map(|word| seen_from(&path, word)).collect();
    // An empty config, because the one that is being replaced may be broken.
    let options = Options { config: Some("/dev/null".into()), ..args.launch.options(args.target, console) };
    let discovery = launch(audit::find_calls, options, console)?;
    let content = config::starter(&target, &discovery);
    destination.write(&content)?;

    let stubs = discovery.commands.into_iter().filter(|command| command.call.is_none());
    let started = Started {
        file: path.display().to_string(),
        replaced: destination.exists,
        dry_run: console.flags.dry_run,
        tool: discovery.tool,
        stubs: stubs.map(|command| command.name).collect(),
        content: console.flags.dry_run.then_some(content),
    };
    console.respond(&started, || {
        let rest = match (&started.content, started.stubs.len()) {
            (Some(content), _) => format!(":\n\n{content}"),
            (None, 0) => ". Every command has a working call.\nNext, run `cli-audit check`.".to_owned(),
            (None, stubs) => format!(".\nFill in its stubs ({stubs}), then run `cli-audit check`."),
        };
        inert(&(destination.deed() + &rest))
    })
}

/// A word of the target as the config at `config` must spell it: its paths start at its own folder.
fn seen_from(config: &Path, word: &str) -> String {
    let folder = files::resolve(config).parent().map(Path::to_owned).unwrap_or_default();
    let is_relative_path = Path::new(word).is_relative() && Path::new(word).exists();
    let Some(here) = std::env::current_dir().ok().filter(|here| is_relative_path && *here != folder) else {
        return word.to_owned();
    };
    // A bare name that is on PATH stays one, whatever else is called so here.
    if !word.contains('/') && which::which(word).is_ok() {
        return word.to_owned();
    }
    let whole: PathBuf = here.join(word).components().collect();
    let shared = folder.components().zip(whole.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| "..");
    let start: PathBuf = if folder.components().count() == shared { ".".into() } else { up.collect() };
    start.join(whole.components().skip(shared).collect::<PathBuf>()).display().to_string()
}
