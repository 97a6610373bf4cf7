//! The Landlock rules: read all but secrets and devices, and write only the slot's own folders.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, BitFlags, PathBeneath, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    Scope,
};

use super::mounts::locate;

/// The devices that any program may use. `/dev/tty` leads only to the probe's own terminal.
const DEVICES: [&str; 7] = ["null", "zero", "full", "random", "urandom", "tty", "ptmx"];
/// The newest ABI whose rights these rules were written for.
pub const NEWEST_ABI: i32 = 9;

pub struct Rules {
    abi: ABI,
    /// Landlock can only allow, so this lists all that lies beside the way to each secret.
    readable: Vec<PathBuf>,
}

impl Rules {
    pub fn new(abi: i32, secrets: &[PathBuf]) -> Self {
        // Root owns the disks and the user's terminal, and needs no capability to read them.
        let closed: Vec<_> = secrets.iter().map(PathBuf::as_path).chain([Path::new("/dev")]).collect();
        let mut readable = Vec::new();
        collect_readable(Path::new("/"), &closed, &mut readable);
        Self { abi: abi.into(), readable }
    }

    /// Opens one more path to reading, even below a closed one.
    pub fn allow_reading(&mut self, path: &Path) {
        self.readable.push(path.to_owned());
    }

    /// A ruleset under which `folders` and `terminals` can be written too.
    pub fn build(&self, folders: &[PathBuf], terminals: &[BorrowedFd]) -> io::Result<OwnedFd> {
        let folders = folders.iter().map(|folder| locate(folder)).collect::<io::Result<Vec<_>>>()?;
        let ruleset =
            self.ruleset(&locate(Path::new("/"))?, &folders, terminals).map_err(io::Error::other)?;
        ruleset.ok_or_else(|| io::Error::other("Landlock is not enabled"))
    }

    fn ruleset(
        &self,
        root: &OwnedFd,
        folders: &[OwnedFd],
        terminals: &[BorrowedFd],
    ) -> Result<Option<OwnedFd>, RulesetError> {
        let all = AccessFs::from_all(self.abi);
        let device =
            all & (AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate | AccessFs::IoctlDev);
        let mut ruleset = Ruleset::default().handle_access(all)?;
        if !Scope::from_all(self.abi).is_empty() {
            ruleset = ruleset.scope(Scope::from_all(self.abi))?;
        }
        let mut ruleset = ruleset.create()?;
        let mut allow = |file: BorrowedFd, access: BitFlags<AccessFs>| {
            (&mut ruleset).add_rule(PathBeneath::new(file, access)).map(drop)
        };
        allow(root.as_fd(), AccessFs::ReadDir.into())?;
        for file in self.readable.iter().flat_map(|path| locate(path)) {
            allow(file.as_fd(), AccessFs::ReadFile | AccessFs::Execute)?;
        }
        for file in DEVICES.iter().flat_map(|name| locate(&Path::new("/dev").join(name))) {
            allow(file.as_fd(), device)?;
        }
        terminals.iter().try_for_each(|&terminal| allow(terminal, device))?;
        folders.iter().try_for_each(|folder| allow(folder.as_fd(), all))?;
        Ok(ruleset.into())
    }
}

fn collect_readable(folder: &Path, closed: &[&Path], readable: &mut Vec<PathBuf>) {
    // These are known even where the folder cannot be listed, as `/home` often cannot.
    let towards_closed: BTreeSet<_> = closed
        .iter()
        .filter_map(|path| Some(folder.join(path.strip_prefix(folder).ok()?.iter().next()?)))
        .collect();
    for child in fs::read_dir(folder).into_iter().flatten().flatten() {
        // A link is judged by where it leads.
        if !towards_closed.contains(&child.path()) && child.file_type().is_ok_and(|kind| !kind.is_symlink()) {
            readable.push(child.path());
        }
    }
    for next in towards_closed.iter().filter(|next| !closed.contains(&next.as_path())) {
        collect_readable(next, closed, readable);
    }
}
