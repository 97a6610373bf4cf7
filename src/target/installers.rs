//! What lets an installed program start from another folder, and with another home.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// Variables that hold lists of paths, where a relative one means the caller's folder.
const PATH_LISTS: &[&str] = &["PATH", "PYTHONPATH", "NODE_PATH", "RUBYLIB", "PERL5LIB", "CLASSPATH"];

/// Installers that find their files through the home folder, which a probe does not share. Each
/// gets its variable: the caller's value, or else this path in the real home if it exists.
const HOMES: &[(&str, &str)] = &[
    ("RUSTUP_HOME", ".rustup"),
    ("PYENV_ROOT", ".pyenv"),
    ("RBENV_ROOT", ".rbenv"),
    ("NODENV_ROOT", ".nodenv"),
    ("NVM_DIR", ".nvm"),
    ("VOLTA_HOME", ".volta"),
    ("ASDF_DATA_DIR", ".asdf"),
    ("MISE_DATA_DIR", ".local/share/mise"),
    ("MISE_GLOBAL_CONFIG_FILE", ".config/mise/config.toml"),
    ("SDKMAN_DIR", ".sdkman"),
    ("PYTHONUSERBASE", if cfg!(target_os = "macos") { "Library/Python" } else { ".local" }),
];

/// Files that pick a version for the folder they are in, with the variable that says the same.
const VERSION_FILES: &[(&str, &str)] = &[
    (".python-version", "PYENV_VERSION"),
    (".ruby-version", "RBENV_VERSION"),
    (".node-version", "NODENV_VERSION"),
];

/// asdf's list of versions, one tool a line, each of which has a variable `ASDF_<TOOL>_VERSION`.
const TOOL_VERSIONS: &str = ".tool-versions";

pub type Variables = BTreeMap<String, String>;

/// The caller's search paths that have relative parts, made absolute.
pub fn search_paths(base: &Path, with_own_modules: bool) -> Variables {
    let absolute = |name: &str| {
        let list = env::var(name).unwrap_or_default();
        let own = (with_own_modules && name == "PYTHONPATH").then(PathBuf::new);
        let paths: Vec<_> =
            own.into_iter().chain(env::split_paths(&list).filter(|_| !list.is_empty())).collect();
        let joined = paths.iter().map(|path| base.join(path).components().as_path().display().to_string());
        paths.iter().any(|path| path.is_relative()).then(|| joined.collect::<Vec<_>>().join(":"))
    };
    PATH_LISTS.iter().filter_map(|&name| Some((name.to_owned(), absolute(name)?))).collect()
}

/// Where each installer on this machine keeps its files.
pub fn homes(base: &Path) -> Variables {
    let place = |name: &str, default: &str| {
        let default = || Some(env::home_dir()?.join(default)).filter(|path| path.exists());
        Some(base.join(env::var_os(name).map(PathBuf::from).or_else(default)?).display().to_string())
    };
    HOMES.iter().filter_map(|&(name, default)| Some((name.to_owned(), place(name, default)?))).collect()
}

/// The versions that shims would pick in the caller's folder.
pub fn versions(base: &Path) -> Variables {
    let home = env::home_dir();
    let texts = |file: &'static str| {
        let files = base.ancestors().chain(home.as_deref()).map(move |folder| folder.join(file));
        files.filter(|file| file.is_file()).flat_map(fs::read_to_string)
    };
    let mut versions = Variables::new();
    let mut pin = |name: String, version: &str| {
        if !version.is_empty() {
            versions.entry(name).or_insert_with_key(|name| env::var(name).unwrap_or(version.to_owned()));
        }
    };
    for (file, name) in VERSION_FILES {
        let text = texts(file).next().unwrap_or_default();
        pin(name.to_string(), &words(&text).flatten().collect::<Vec<_>>().join(":"));
    }
    for text in texts(TOOL_VERSIONS) {
        for line in words(&text) {
            if let [tool, version, ..] = line[..] {
                pin(
                    format!("ASDF_{}_VERSION", tool.to_uppercase().replace(['-', '.', '/', '+'], "_")),
                    version,
                );
            }
        }
    }
    versions
}

/// The plain words of each line, up to any comment.
fn words(text: &str) -> impl Iterator<Item = Vec<&str>> {
    let is_plain = |word: &&str| word.chars().all(|c| c.is_ascii_alphanumeric() || "._-+/".contains(c));
    let lines = text.trim_start_matches('\u{feff}').lines();
    lines.map(move |line| line.split_whitespace().take_while(is_plain).collect())
}

/// Those of `homes` and `versions` that one of `programs` depends on, to keep a shell line short.
pub fn needed_by(programs: &[PathBuf], homes: &Variables, versions: &Variables) -> Variables {
    let is_shim =
        programs.iter().any(|program| program.parent().is_some_and(|folder| folder.ends_with("shims")));
    let is_needed = |name: &str, home: &str| {
        // rustup's proxies live apart from its toolchains, beside the program that it is named for.
        let installer = name.split('_').next().unwrap_or(name).to_lowercase();
        programs
            .iter()
            .any(|program| program.starts_with(home) || program.with_file_name(&installer).is_file())
    };
    let homes = homes.iter().filter(|(name, home)| is_needed(name, home));
    homes
        .chain(versions.iter().filter(|_| is_shim))
        .map(|(name, value)| (name.clone(), value.clone()))
        .collect()
}
