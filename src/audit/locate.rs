//! Finds the target and its config. Either may be given, and lead to the other.

use std::path::Path;

use crate::config::{ConfigFile, FILE_NAME};
use crate::error::ErrorKind;
use crate::options::Options;
use crate::target::Target;
use crate::{Error, Result};

pub fn target_and_config(options: &Options, notes: &mut Vec<String>) -> Result<(Target, Option<ConfigFile>)> {
    if options.target.is_empty() {
        return from_config(options).map(|(target, file)| (target, Some(file)));
    }
    let target = from_arguments(options)?;
    if let Some(path) = &options.config {
        return Ok((target, Some(ConfigFile::load(path)?)));
    }
    let found = target.project_root.as_ref().map(|root| root.join(FILE_NAME)).filter(|path| path.exists());
    let mut file = found.as_deref().map(ConfigFile::load).transpose()?;
    if file.take_if(|file| names_another(&file.config.target, &options.target, &target)).is_some() {
        notes.push(format!(
            "The project's {FILE_NAME} is for another target, and was not used. Pass --config to use it."
        ));
    }
    Ok((target, file))
}

fn from_config(options: &Options) -> Result<(Target, ConfigFile)> {
    let no_target = |why: String| {
        Error::new(
            ErrorKind::Usage,
            "MISSING_TARGET",
            format!("no target is given, and {why}"),
            "Name the tool, as in `cli-audit ./mytool`, or set `target` in cli-audit.toml.",
        )
    };
    let root = options.project_root.as_deref();
    let path = options.config.clone().unwrap_or_else(|| root.unwrap_or(Path::new("")).join(FILE_NAME));
    if options.config.is_none() && !path.exists() {
        return Err(no_target(format!("there is no {}", path.display())));
    }
    let file = ConfigFile::load(&path)?;
    if file.config.target.is_empty() {
        return Err(no_target(format!("{} names none", path.display())));
    }
    let folder = file.folder();
    let mut target = Target::resolve(&file.config.target, &folder, root)?;
    // A config under its usual name marks the root of the project.
    if target.project_root.is_none() && path.ends_with(FILE_NAME) {
        target = Target::resolve(&file.config.target, &folder, Some(&folder))?;
    }
    Ok((target, file))
}

fn from_arguments(options: &Options) -> Result<Target> {
    let here = std::env::current_dir().map_err(|cause| Error::file("read", Path::new("."), &cause))?;
    let target = Target::resolve(&options.target, &here, options.project_root.as_deref())?;
    // A program that is built outside its project belongs to the config here that names it.
    let names_it = |file: ConfigFile| {
        !file.config.target.is_empty()
            && Target::resolve(&file.config.target, &here, None).is_ok_and(|named| named.file == target.file)
    };
    if target.project_root.is_none() && ConfigFile::load(Path::new(FILE_NAME)).is_ok_and(names_it) {
        return Target::resolve(&options.target, &here, Some(&here));
    }
    Ok(target)
}

/// Whether a config's `target` is a program other than the one that was given.
fn names_another(configured: &[String], given: &[String], target: &Target) -> bool {
    let names_it = |word: &String| {
        let stem = Path::new(word).file_stem();
        given.contains(word) || stem == target.file.file_stem() || stem == Some(target.name.as_ref())
    };
    !configured.is_empty() && !configured.first().into_iter().chain(configured.last()).any(names_it)
}
