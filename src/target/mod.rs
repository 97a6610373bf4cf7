//! The program under audit: finding it, and the project that it belongs to.

mod installers;
mod program;
mod project;
mod words;

use std::path::{Path, PathBuf};

use crate::error::ErrorKind;
use crate::{Error, Result};

/// A program that exists and may be run, with the project that it belongs to.
#[derive(Debug, Clone, Default)]
pub struct Target {
    /// What the tool is called: `mytool` for `./mytool` and for `python3 -m mytool`.
    pub name: String,
    /// The words that start it from any folder: relative paths are made absolute.
    pub argv: Vec<String>,
    /// The folder that holds its `agent/`, AGENTS.md and `cli-audit.toml`.
    pub project_root: Option<PathBuf>,
    /// The tool's own main file, with links resolved: the script, and not its interpreter.
    pub file: PathBuf,
    /// What a shell line must set to start the tool from another folder, with another home.
    pub env: Vec<(String, String)>,
    /// `env`, and the same for every other installer, since the tool may call their programs too.
    pub probe_env: Vec<(String, String)>,
}

impl Target {
    /// Finds the program that `words` start from the folder `base`. Nothing is run.
    pub fn resolve(words: &[String], base: &Path, project_root: Option<&Path>) -> Result<Self> {
        let Some((first, rest)) = words.split_first().filter(|(first, _)| !first.is_empty()) else {
            let advice = "Name the program to audit, as in: cli-audit ./mytool";
            return Err(Error::new(ErrorKind::Usage, "MISSING_TARGET", "no target was given", advice));
        };
        let base = std::path::absolute(base.join(".")).map_err(|cause| Error::file("find", base, &cause))?;
        let program = program::find(first, &base)?;
        let command = words::read(&program, rest, &base)?;
        let file = command.file.canonicalize().unwrap_or_else(|_| command.file.clone());
        let project_root = match project_root {
            Some(root) => Some(project::given(&base.join(root))?),
            None if command.belongs_to_caller => project::of_folder(&base),
            None if rest.is_empty() => project::of_file(&file, &command.name),
            None if command.file == program && !first.contains('/') => project::of_folder(&base),
            None => project::of_file(&file, &command.name).or_else(|| project::of_folder(&base)),
        };
        let paths = installers::search_paths(&base, command.imports_from_caller);
        let (homes, versions) = (installers::homes(&base), installers::versions(&base));
        let programs: Vec<_> = program::interpreter(&program).into_iter().chain([program]).collect();
        let env =
            installers::needed_by(&programs, &homes, &versions).into_iter().chain(paths.clone()).collect();
        let probe_env = homes.into_iter().chain(versions).chain(paths).collect();
        Ok(Self { name: command.name, argv: command.argv, project_root, file, env, probe_env })
    }

    /// Where the tool may keep data beside its own files: its project, or else the folder of its file.
    pub(crate) fn own_folder(&self) -> Option<PathBuf> {
        let beside = || self.file.parent().filter(|folder| !project::is_shared(folder)).map(Path::to_owned);
        let is_launched = self
            .argv
            .first()
            .is_some_and(|first| Path::new(first).canonicalize().is_ok_and(|it| it != self.file));
        match &self.project_root {
            Some(root) if is_launched && !self.file.starts_with(root) => beside(),
            root => root.clone().or_else(beside),
        }
    }

    /// Whether this is a Python tool that saves what it compiles. One that does not would, with its
    /// cache moved, compile even the standard library on every start.
    pub(crate) fn saves_compiled_python(&self) -> bool {
        let interpreter = program::interpreter(&self.file).unwrap_or_default();
        let is_python = words::is_python(&interpreter.to_string_lossy())
            || self.argv.iter().any(|word| words::is_python(word));
        let opts_out = |source: String| {
            source.contains("dont_write_bytecode")
                || source.lines().next().is_some_and(|line| line.contains(" -B"))
        };
        is_python
            && !self.argv.iter().any(|word| word == "-B")
            && !std::fs::read_to_string(&self.file).is_ok_and(opts_out)
    }
}
