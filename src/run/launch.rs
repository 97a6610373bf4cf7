//! What the runner and each platform's launcher say to one another.

use std::ffi::OsString;
use std::os::fd::OwnedFd;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

use super::End;
use crate::{Error, Result, error::ErrorKind};

/// Makes the sandbox do without features that this machine has, to imitate one that lacks them.
/// Every guarantee holds under any ceiling.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ceiling {
    /// The newest Landlock ABI to use. Below 1 there is no sandbox, and so no audit.
    pub landlock_abi: i32,
    pub namespaces: bool,
}

impl Default for Ceiling {
    fn default() -> Self {
        Self { landlock_abi: i32::MAX, namespaces: true }
    }
}

impl Ceiling {
    /// Holds words such as `landlock=4,no-namespaces`.
    pub const VARIABLE: &str = "CLI_AUDIT_IMITATE";

    pub(super) fn from_environment() -> Result<Self> {
        let mut ceiling = Self::default();
        for word in std::env::var(Self::VARIABLE).unwrap_or_default().split_terminator(',') {
            match word.strip_prefix("landlock=").map(str::parse) {
                Some(Ok(abi)) => ceiling.landlock_abi = abi,
                None if word == "no-namespaces" => ceiling.namespaces = false,
                _ => {
                    let message = format!("{} holds the unknown word {word:?}", Self::VARIABLE);
                    let advice = "Unset it, or use words such as landlock=4,no-namespaces.";
                    return Err(Error::new(ErrorKind::Usage, "INVALID_VARIABLE", message, advice));
                }
            }
        }
        Ok(ceiling)
    }
}

/// What a sandbox is asked to enforce.
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
pub struct Policy {
    /// False with `--no-sandbox`.
    pub enforced: bool,
    pub ceiling: Ceiling,
    /// The folder of the whole audit, which holds every slot.
    pub scratch: PathBuf,
    /// Real paths that may not be read.
    pub secrets: Vec<PathBuf>,
    /// The folder that should get a copy-on-write view.
    pub project: Option<PathBuf>,
    /// The program's own file, which no mount may hide.
    pub program: PathBuf,
}

/// The folders of one slot.
#[derive(Clone)]
pub struct Places {
    pub folder: PathBuf,
    /// The one folder that the target may write.
    pub root: PathBuf,
    /// The path of `root` for the target. All slots have paths of one length.
    pub visible_root: String,
    /// A cache that all probes of the audit may write.
    pub cache: PathBuf,
}

impl Places {
    /// With `same_path`, a mount shows every slot at one path, which keeps even hashes of it equal.
    pub fn new(scratch: &Path, number: usize, same_path: bool) -> Self {
        let folder = |number: usize| scratch.join(format!("{number:04x}"));
        let visible_root = if same_path { scratch.join(Self::MOUNT) } else { folder(number).join("s") };
        Self {
            root: folder(number).join("s"),
            folder: folder(number),
            visible_root: visible_root.to_string_lossy().into_owned(),
            cache: scratch.join(Self::CACHE),
        }
    }

    pub const MOUNT: &str = "probe";
    pub const CACHE: &str = "cache";

    pub fn upper(&self) -> PathBuf {
        self.folder.join("upper")
    }

    pub fn shared_memory(&self) -> PathBuf {
        self.folder.join("shm")
    }
}

/// One process to start.
pub struct Launch {
    pub argv: Vec<OsString>,
    /// `NAME=VALUE`.
    pub env: Vec<OsString>,
    pub folder: PathBuf,
    pub stdio: Stdio,
}

/// The target's ends of its streams.
pub struct Stdio {
    pub stdin: OwnedFd,
    /// `None` is a pipe that nobody reads.
    pub stdout: Option<OwnedFd>,
    pub stderr: OwnedFd,
    /// All three are terminals, and stdin is to be the controlling one.
    pub terminal: bool,
}

/// What a launcher has to tell about its probe.
pub enum Event {
    /// The first process is over. Unless `alone`, it left others, which `end` must remove.
    Ended {
        end: End,
        alone: bool,
    },
    CannotStart(std::io::Error),
}

/// One look at the processes of a running probe.
#[derive(Default)]
pub struct Sample {
    pub processes: usize,
    pub memory: u64,
    pub wait: Wait,
}

/// How a probe stands towards its input, from the weakest sign of a prompt to the strongest.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
pub enum Wait {
    /// The system does not say what the processes wait for.
    #[default]
    Unknown,
    No,
    /// It listens for input, but is also at work or has a timer set.
    Listening,
    /// It listens for input and all of it is asleep, though something else might wake it.
    Idle,
    /// Nothing but input can wake it.
    Blocked,
}

pub fn no_sandbox(cause: impl std::fmt::Display) -> Error {
    Error::new(
        ErrorKind::General,
        "NO_SANDBOX",
        format!("there is no sandbox on this machine: {cause}"),
        "Use Linux 5.13 or later with Landlock enabled (on Windows, WSL 2), or macOS. For a tool that you trust, \
         --no-sandbox runs the probes that only read.",
    )
}

impl From<ExitStatus> for End {
    /// A process that stopped itself would only sit out the time-out.
    fn from(status: ExitStatus) -> Self {
        status.code().map(Self::Exit).or(status.signal().map(Self::Signal)).unwrap_or(Self::TimedOut)
    }
}
