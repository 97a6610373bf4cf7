//! Starts the target. Nothing else in the crate starts a process.
//!
//! A run is a function of its [`Invocation`]: the files that it starts with go in as a value, and
//! the files that it leaves come out as one, so order and parallelism change nothing.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

/// The probe's home folder, as a path in a [`State`].
pub const HOME: &str = "home";
/// The probe's working folder. It is nested so that `../../` stays inside the scratch folder.
pub const WORK: &str = "work/a/b";
/// What the target wrote into its own project, through the copy-on-write view.
pub const PROJECT: &str = "project";

/// The files of one probe, by path from the scratch root. Cloning is cheap.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct State(Arc<BTreeMap<String, Entry>>);

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Entry {
    File {
        content: Arc<[u8]>,
        mode: u32,
    },
    Folder,
    Link(String),
    /// A file of the project that the target deleted.
    Removed,
}

impl State {
    pub fn entries(&self) -> &BTreeMap<String, Entry> {
        &self.0
    }

    /// This state with one entry set. Folders above it need no entry of their own.
    pub fn with(&self, path: &str, entry: Entry) -> Self {
        let mut next = self.clone();
        Arc::make_mut(&mut next.0).insert(path.to_owned(), entry);
        next
    }
}

/// One start of the target.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Invocation {
    pub args: Vec<std::ffi::OsString>,
    pub state: State,
    pub streams: Streams,
    /// Variables from the config, on top of the short list that every probe gets.
    pub env: Vec<(String, String)>,
    /// Whether this probe may use the network. It has no effect without `--network`.
    pub network: bool,
    /// Replaces the runner's time-out, for a command that is known not to return.
    pub timeout: Option<Duration>,
}

/// What the target finds on its standard streams.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub enum Streams {
    /// stdin is an empty pipe that stays open until the target waits on it; then it is closed.
    #[default]
    OpenPipe,
    /// stdin holds these bytes, then ends.
    Input(Arc<[u8]>),
    /// All three streams and `/dev/tty` are terminals. stdout and stderr are still kept apart.
    Terminal,
    /// As `OpenPipe`, and the reader of stdout has already left.
    ClosedStdout,
}

/// What one start of the target did.
#[derive(Debug, Clone)]
pub struct Outcome {
    pub end: End,
    /// Both streams have the scratch root written as `$SCRATCH`, and `--env` values masked.
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// It blocked on a read of stdin or the terminal. A look that does not block is no wait.
    pub waited_for_input: bool,
    pub state: State,
    pub duration: Duration,
    /// How long after the start its first byte reached stderr.
    pub first_stderr: Option<Duration>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum End {
    Exit(i32),
    Signal(i32),
    /// The runner ended it at the time-out, or because it stopped itself.
    TimedOut,
    /// The runner ended it for passing the named limit, such as "output" or "disk".
    OverLimit(&'static str),
}

/// How the user loosened containment. Only flags set these.
#[derive(Debug, Clone, Default)]
pub struct Containment {
    /// `NAME` or `NAME=VALUE`.
    pub env: Vec<String>,
    pub network: bool,
    pub no_sandbox: bool,
}
