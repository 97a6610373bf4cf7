//! Finds the project that a program belongs to, and never one that merely lies above it.

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::{program, words};
use crate::error::ErrorKind;
use crate::{Error, Result};

/// What marks the top of a package.
#[rustfmt::skip]
const MANIFESTS: &[&str] = &[
    "Cargo.toml", "package.json", "pyproject.toml", "setup.py", "setup.cfg", "go.mod", "pom.xml", "build.gradle",
    "build.gradle.kts", "Gemfile", "composer.json", "deno.json", "Package.swift", "mix.exs",
];
/// These also stand above programs that have nothing to do with them.
const WEAK_MARKS: &[&str] = &["AGENTS.md", ".git"];
/// Folders of other people's packages. No search goes up through one.
#[rustfmt::skip]
const INSTALL_FOLDERS: &[&str] = &[
    "node_modules", "site-packages", "dist-packages", "shims", "versions", "installs", "toolchains", "Cellar",
    "Caskroom", "gems", "pipx", ".local", ".cargo", ".pyenv", ".rbenv", ".nvm", ".asdf", ".volta", ".bun",
];
/// What marks a Python or conda environment.
const ENVIRONMENT_MARKS: &[&str] = &["pyvenv.cfg", "conda-meta"];
/// Folders that belong to the whole machine.
#[rustfmt::skip]
const SYSTEM_FOLDERS: &[&str] = &[
    "/", "/usr", "/usr/local", "/opt", "/opt/homebrew", "/opt/local", "/home/linuxbrew/.linuxbrew", "/home",
    "/Users", "/var", "/tmp", "/var/tmp", "/private/tmp", "/etc", "/srv", "/mnt", "/snap", "/nix/store", "/dev/shm",
];
/// Where a system folder or a home keeps programs of many projects side by side.
const PROGRAM_FOLDERS: &[&str] = &["bin", "sbin", "lib", "libexec", "share", "games"];

fn has_any(folder: &Path, marks: &[&str]) -> bool {
    marks.iter().any(|mark| folder.join(mark).exists())
}

fn is_named(folder: &Path, names: &[&str]) -> bool {
    names.iter().any(|name| folder.ends_with(name))
}

fn is_same(real: &Path, other: Option<PathBuf>) -> bool {
    other.is_some_and(|other| other.canonicalize().is_ok_and(|other| other == real))
}

/// A hidden folder in the home, which is where installers and version managers live.
fn is_dot_folder(folder: &Path) -> bool {
    folder.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
        && folder.parent().is_some_and(|parent| is_same(parent, env::home_dir()))
}

/// The home folder, the folder for temporary files, or one of the machine's.
fn is_top(folder: &Path) -> bool {
    SYSTEM_FOLDERS.iter().any(|system| folder == Path::new(system))
        || is_same(folder, env::home_dir())
        || is_same(folder, Some(env::temp_dir()))
}

/// Whether a folder holds the files of many projects, and so is no single tool's own.
pub fn is_shared(folder: &Path) -> bool {
    is_top(folder)
        || is_named(folder, INSTALL_FOLDERS)
        || (is_named(folder, PROGRAM_FOLDERS)
            && folder.parent().is_some_and(|it| is_top(it) || is_dot_folder(it)))
}

/// A root that the user named.
pub fn given(root: &Path) -> Result<PathBuf> {
    let real = root.canonicalize().map_err(|cause| Error::file("open the project root", root, &cause))?;
    if real.is_dir() {
        return Ok(real);
    }
    let message = format!("the project root {} is not a folder", root.display());
    Err(Error::new(
        ErrorKind::Usage,
        "INVALID_VALUE",
        message,
        "Give the folder that holds agent/ or AGENTS.md.",
    ))
}

/// The project that the caller is in.
pub fn of_folder(folder: &Path) -> Option<PathBuf> {
    search(&folder.canonicalize().ok()?)
}

/// The project of the program `name`, whose main file has the real path `file`.
pub fn of_file(file: &Path, name: &str) -> Option<PathBuf> {
    let folder = file.parent()?;
    // Whatever the folder is, these beside the program can only be meant for it.
    if has_own_marks(folder) {
        return Some(folder.to_owned());
    }
    let is_python_script =
        || program::interpreter(file).is_some_and(|it| words::is_python(&it.to_string_lossy()));
    let prefixes = match folder.parent() {
        Some(manager) if folder.ends_with("shims") => {
            ["versions", "installs/python"].iter().flat_map(|all| children(manager.join(all))).collect()
        }
        Some(prefix)
            if has_any(prefix, ENVIRONMENT_MARKS) || (folder.ends_with("bin") && is_python_script()) =>
        {
            vec![prefix.to_owned()]
        }
        _ => Vec::new(),
    };
    let mut sources: Vec<_> = prefixes.iter().filter_map(|prefix| of_entry_point(prefix, name)).collect();
    sources.dedup();
    // Versions of Python that disagree on it leave the question open.
    if sources.len() == 1 { sources.pop() } else { search(folder) }
}

fn children(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|child| child.path())
}

/// Goes up to the nearest mark. A package without marks of ours yields to a folder above it in the
/// same repository that has them, as a workspace's member does, but only if it is listed there.
fn search(start: &Path) -> Option<PathBuf> {
    let mut package: Option<&Path> = None;
    for folder in start.ancestors() {
        let is_own = has_own_marks(folder);
        let is_manager = is_dot_folder(folder) && !is_own && folder != start;
        if is_shared(folder) || is_manager || has_any(folder, ENVIRONMENT_MARKS) {
            break;
        }
        match package {
            Some(member) if is_own && lists_member(folder, member) => return Some(folder.to_owned()),
            Some(_) if is_own => break,
            None if is_own => return Some(folder.to_owned()),
            None if has_any(folder, MANIFESTS) => package = Some(folder),
            None if has_any(folder, WEAK_MARKS) && !is_inner(folder) => return Some(folder.to_owned()),
            _ => {}
        }
        if folder.join(".git").exists() {
            break;
        }
    }
    package.map(Path::to_owned)
}

/// Whether a folder has what the audit reads. `agent/` does not count when it is a module of the code.
fn has_own_marks(folder: &Path) -> bool {
    let agent = folder.join("agent");
    let is_code = has_any(&agent, &["__init__.py", "index.js", "index.ts", "mod.rs"])
        && !has_any(&agent, &["brief.md"]);
    (agent.is_dir() && !is_code) || folder.join("cli-audit.toml").exists()
}

/// A folder of sources may have an AGENTS.md of its own, below the project's.
fn is_inner(folder: &Path) -> bool {
    !folder.join(".git").exists() && (is_named(folder, &["src"]) || folder.join("__init__.py").exists())
}

fn lists_member(workspace: &Path, member: &Path) -> bool {
    let Some(top) = member.strip_prefix(workspace).ok().and_then(|path| path.iter().next()?.to_str()) else {
        return false;
    };
    let mentions = |text: String| ['"', '\''].iter().any(|quote| text.contains(&format!("{quote}{top}/")));
    MANIFESTS
        .iter()
        .chain(&["pnpm-workspace.yaml"])
        .flat_map(|name| fs::read_to_string(workspace.join(name)))
        .any(mentions)
}

/// A command in an environment's `bin/` belongs to the folder that its package was installed from,
/// which pip records, or else to the installed package if that carries the spec's files.
fn of_entry_point(environment: &Path, name: &str) -> Option<PathBuf> {
    if !environment.join("bin").join(name).is_file() {
        return None;
    }
    let pythons = children(environment.join("lib"))
        .filter(|it| it.file_name().is_some_and(|name| words::is_python(&name.to_string_lossy())));
    let installed = pythons
        .flat_map(|python| ["site-packages", "dist-packages"].map(|all| python.join(all)))
        .flat_map(children);
    installed.filter(|path| path.extension().is_some_and(|ending| ending == "dist-info")).find_map(|record| {
        let entry_points = fs::read_to_string(record.join("entry_points.txt")).ok()?;
        let (_, function) = entry_points
            .lines()
            .filter_map(|line| line.split_once('='))
            .find(|(key, _)| key.trim() == name)?;
        let package = record.with_file_name(function.trim().split(['.', ':']).next()?);
        source_folder(&record).or_else(|| has_own_marks(&package).then_some(package))
    })
}

fn source_folder(record: &Path) -> Option<PathBuf> {
    let origin: serde_json::Value =
        serde_json::from_slice(&fs::read(record.join("direct_url.json")).ok()?).ok()?;
    let mut parts = origin["url"].as_str()?.strip_prefix("file://")?.split('%');
    let mut path = parts.next()?.as_bytes().to_vec();
    for part in parts {
        let (code, rest) = part.split_at_checked(2)?;
        path.push(u8::from_str_radix(code, 16).ok()?);
        path.extend(rest.bytes());
    }
    Path::new(&String::from_utf8(path).ok()?).canonicalize().ok().filter(|folder| folder.is_dir())
}
