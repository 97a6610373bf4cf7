//! What the report leaves out, and formats that point at files need.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::report::{Report, RuleResult};

/// Files that stand for a project, best first.
const LANDMARKS: [&str; 9] = [
    "Cargo.toml",
    "pyproject.toml",
    "package.json",
    "go.mod",
    "setup.py",
    "cli-audit.toml",
    "README.md",
    "README",
    "AGENTS.md",
];

/// Folders whose content is made by a build, and so is not in the repository.
const GENERATED: [&str; 6] = ["target", "build", "dist", "node_modules", ".venv", "venv"];

/// The project's files, as far as a report needs them. Paths are relative to `root`.
#[derive(Debug, Clone, Default)]
pub struct Context {
    pub root: PathBuf,
    /// A real file for the failures that are about no file.
    pub fallback: Option<String>,
    /// The files named in evidence that exist.
    pub files: BTreeSet<String>,
    /// Why each rule matters, by id. Optional.
    pub reasons: BTreeMap<String, String>,
}

impl Context {
    /// Looks at the project once, so that rendering reads no file. `target` is the words that start
    /// the tool. Without a project root, the current folder stands in.
    pub fn find(report: &Report, project_root: Option<&Path>, target: &[String]) -> Self {
        let root = project_root.unwrap_or(Path::new(".")).canonicalize().unwrap_or_default();
        let exists = |file: &String| root.join(file).is_file();
        let named =
            report.rules().flat_map(|rule| &rule.evidence).filter_map(|evidence| evidence.file.clone());
        let files = named.filter(exists).collect();
        let fallback = (target.iter().find_map(|word| source_file(&root, word)))
            .or_else(|| LANDMARKS.into_iter().map(String::from).find(exists))
            .or_else(|| first_file(&root));
        Self { root, fallback, files, reasons: BTreeMap::new() }
    }

    /// The file that `rule` is about where it exists, or else the fallback.
    pub(super) fn file_for(&self, rule: &RuleResult) -> Option<&str> {
        let own = rule.evidence.iter().find_map(|evidence| self.files.get(evidence.file.as_ref()?));
        own.or(self.fallback.as_ref()).map(String::as_str)
    }
}

/// `word` from the root, if it names a text file that someone wrote there.
fn source_file(root: &Path, word: &str) -> Option<String> {
    let path = Path::new(word).canonicalize().ok().filter(|path| path.is_file())?;
    let relative = path.strip_prefix(root).ok()?;
    let mut start = Vec::new();
    std::fs::File::open(&path).ok()?.take(512).read_to_end(&mut start).ok()?;
    let generated = GENERATED.iter().any(|folder| relative.starts_with(folder));
    (!generated && !start.contains(&0)).then(|| relative.to_string_lossy().into_owned())
}

fn first_file(root: &Path) -> Option<String> {
    let paths = root.read_dir().ok()?.flatten().map(|entry| entry.path());
    paths
        .filter_map(|path| source_file(root, path.to_str()?))
        .min_by_key(|name| (name.starts_with('.'), name.clone()))
}
