//! The variables that a probe gets, and the files that it may not read.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use rustix::fs::{Access, access};

use super::launch::Places;
use super::mask::Mask;
use super::slot::TEMP;
use super::{HOME, SCRATCH, WORK, known};
use crate::error::ErrorKind;
use crate::target::Target;
use crate::{Error, Result};

pub struct Environment {
    base: BTreeMap<String, String>,
    /// From `--env`. These win over all others.
    granted: BTreeMap<String, String>,
    /// Python has nowhere to keep the project's compiled files but the audit's cache.
    pub needs_python_cache: bool,
}

impl Environment {
    pub fn new(target: &Target, flags: &[String]) -> Result<Self> {
        let mut base: BTreeMap<_, _> =
            known::FIXED.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        base.extend(known::PASSED.iter().filter_map(|&name| Some((name.into(), env::var(name).ok()?))));
        base.extend(target.probe_env.iter().cloned());
        let granted = flags.iter().map(|flag| grant(flag)).collect::<Result<_>>()?;
        Ok(Self { base, granted, needs_python_cache: false })
    }

    pub fn mask(&self) -> Mask {
        Mask::new(self.granted.values().map(String::as_str))
    }

    /// `NAME=VALUE` for each variable of one probe.
    pub fn of_probe(&self, places: &Places, configured: &[(String, String)]) -> Vec<OsString> {
        let root = &places.visible_root;
        let mut own = vec![
            ("HOME", format!("{root}/{HOME}")),
            ("PWD", format!("{root}/{WORK}")),
            ("TMPDIR", format!("{root}/{TEMP}")),
            (known::JAVA_OPTIONS, java_options(root)),
        ];
        if self.needs_python_cache {
            own.push(("PYTHONPYCACHEPREFIX", places.cache.to_string_lossy().into_owned()));
        }
        let mut all: BTreeMap<&str, &str> =
            self.base.iter().map(|(name, value)| (&**name, &**value)).collect();
        // A config cannot move the home or the temporary folder, since that would loosen containment.
        let configured: Vec<_> =
            configured.iter().map(|(name, value)| (name, value.replace(SCRATCH, root))).collect();
        all.extend(configured.iter().map(|(name, value)| (name.as_str(), &**value)));
        all.extend(own.iter().map(|(name, value)| (*name, &**value)));
        all.extend(self.granted.iter().map(|(name, value)| (&**name, &**value)));
        all.into_iter().map(|(name, value)| [name, "=", value].concat().into()).collect()
    }

    /// The caller's credential stores that exist, less any that `--env` points the target at.
    pub fn secrets(&self) -> Vec<PathBuf> {
        let mut homes: Vec<_> = env::home_dir().into_iter().chain(registered_home()).collect();
        homes.dedup();
        let moved = known::SECRET_VARIABLES.iter().filter_map(env::var_os).collect::<Vec<_>>();
        let config = env::var_os("XDG_CONFIG_HOME").map(PathBuf::from);
        let opened: Vec<_> = self.granted.values().filter_map(|value| fs::canonicalize(value).ok()).collect();
        let mut secrets: Vec<_> = (homes
            .iter()
            .flat_map(|home| known::SECRETS.iter().map(|path| home.join(path))))
        .chain(
            known::SECRETS
                .iter()
                .filter_map(|path| Some(config.as_ref()?.join(path.strip_prefix(".config/")?))),
        )
        .chain(moved.iter().flat_map(env::split_paths))
        // What this user cannot open anyway needs no rule, and each rule slows every start a little.
        .filter(|path| [Access::READ_OK, Access::EXEC_OK].iter().any(|&how| access(path, how).is_ok()))
        .filter(|path| path.is_file() || path.is_dir())
        .filter_map(|path| path.canonicalize().ok())
        .filter(|path| !opened.contains(path))
        .collect();
        secrets.sort();
        secrets.dedup();
        secrets
    }
}

fn grant(flag: &str) -> Result<(String, String)> {
    let refuse =
        |message: String, advice: &str| Error::new(ErrorKind::Usage, "INVALID_VARIABLE", message, advice);
    let (name, value) =
        flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value.to_owned())));
    if name.is_empty() || name.contains('\0') {
        return Err(refuse(
            "--env needs the name of a variable".into(),
            "Write --env NAME or --env NAME=VALUE.",
        ));
    }
    if known::NEVER_PASSED.contains(&name) {
        let message = format!("{name} is never passed on, because it would let the target steer the CI job");
        return Err(refuse(message, "Leave this --env out."));
    }
    let value = value.or_else(|| env::var(name).ok()).ok_or_else(|| {
        refuse(
            format!("--env {name} names a variable that is not set"),
            "Export it, or write --env NAME=VALUE.",
        )
    })?;
    Ok((name.to_owned(), value))
}

fn java_options(root: &str) -> String {
    format!(r#"-Duser.home="{root}/{HOME}" -Djava.io.tmpdir="{root}/{TEMP}" -XX:-UsePerfData"#)
}

/// The line that Java prints because of our variable. It is not the tool's doing.
pub fn java_notice(root: &str) -> String {
    format!("Picked up {}: {}\n", known::JAVA_OPTIONS, java_options(root))
}

/// The home in the user database, which programs can find whatever `HOME` says.
fn registered_home() -> Option<PathBuf> {
    let user = rustix::process::getuid().as_raw().to_string();
    fs::read_to_string("/etc/passwd").ok()?.lines().find_map(|line| {
        let fields: Vec<_> = line.split(':').collect();
        (*fields.get(2)? == user).then_some(fields.get(5)?.into())
    })
}

/// Whether `folder` holds a Python package, at most `depth` down, that has never been compiled.
pub fn has_uncompiled_python(folder: &Path, depth: usize) -> bool {
    if folder.join("__init__.py").exists() {
        return !folder.join("__pycache__").exists() && !folder.ends_with("tests");
    }
    let children = fs::read_dir(folder).into_iter().flatten().flatten();
    depth > 0
        && children
            .filter(|child| child.file_type().is_ok_and(|kind| kind.is_dir()))
            .any(|child| has_uncompiled_python(&child.path(), depth - 1))
}
