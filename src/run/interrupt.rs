//! Ends all probes and removes the scratch folders when the audit is told to stop.

use std::fs::Permissions;
use std::io::{self, IsTerminal};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError, RwLock, RwLockReadGuard};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::disk;
use super::runner::lock;

static REQUESTED: AtomicBool = AtomicBool::new(false);
/// Shared by all who use a scratch folder; taken for good by the thread that cleans up.
static IN_USE: RwLock<()> = RwLock::new(());
static FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// From now on Ctrl-C, SIGTERM and a hang-up end every probe and remove the scratch folders, and then
/// end this process by the same signal. For a binary to call once; a library should not.
pub fn end_on_signals() -> io::Result<()> {
    // Away from a terminal, SIGHUP is left as it is: under `nohup` it must stay ignored.
    let hang_up = io::stderr().is_terminal().then_some(SIGHUP);
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM].into_iter().chain(hang_up))?;
    std::thread::Builder::new().name("signals".into()).spawn(move || {
        if let Some(signal) = signals.forever().next() {
            REQUESTED.store(true, Ordering::SeqCst);
            let _alone = IN_USE.write();
            for folder in lock(&FOLDERS).iter() {
                let _ = disk::remove(folder);
            }
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(())
}

pub fn is_requested() -> bool {
    REQUESTED.load(Ordering::SeqCst)
}

/// Holds off the clean-up. Once that has been asked for, this waits for the process to end.
pub fn hold() -> RwLockReadGuard<'static, ()> {
    while is_requested() {
        std::thread::park();
    }
    IN_USE.read().unwrap_or_else(PoisonError::into_inner)
}

/// The folder of one audit, removed on drop or on a signal.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn create() -> io::Result<Self> {
        let _held = hold();
        let temp = std::env::temp_dir().canonicalize()?;
        let private = Permissions::from_mode(disk::FOLDER_MODE);
        let folder =
            tempfile::Builder::new().prefix("cli-audit-").permissions(private).tempdir_in(temp)?.keep();
        lock(&FOLDERS).push(folder.clone());
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _held = hold();
        let _ = disk::remove(&self.0);
        lock(&FOLDERS).retain(|folder| *folder != self.0);
    }
}
