//! The program under audit: finding it, and the project that it belongs to.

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
            None => project::of_file(&file, &command.name),
        };
        let mut env = crate::run::portable_variables(&base);
        if command.imports_from_caller {
            let inherited = env.remove("PYTHONPATH").or_else(|| std::env::var("PYTHONPATH").ok());
            let paths =
                std::iter::once(base.display().to_string()).chain(inherited.filter(|it| !it.is_empty()));
            env.insert("PYTHONPATH".to_owned(), paths.collect::<Vec<_>>().join(":"));
        }
        Ok(Self {
            name: command.name,
            argv: command.argv,
            project_root,
            file,
            env: env.into_iter().collect(),
        })
    }

    /// Where the tool may keep data beside its own files: its project, or else the folder of its file.
    pub(crate) fn own_folder(&self) -> Option<PathBuf> {
        self.project_root
            .clone()
            .or_else(|| self.file.parent().filter(|it| !project::is_shared(it)).map(Path::to_owned))
    }

    pub(crate) fn is_python(&self) -> bool {
        let interpreter = program::interpreter_line(&self.file).unwrap_or_default();
        interpreter.contains("python") || self.argv.iter().any(|word| words::is_python(word))
    }
}
