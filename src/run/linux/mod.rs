//! Containment on Linux: Landlock and seccomp always, and a mount namespace where one is allowed.

mod access;
mod filter;
mod keeper;
mod mounts;
mod processes;
mod supervisor;
mod sys;
mod waiting;
mod wire;

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::Arc;

use rustix::process::{Pid, WaitOptions};
use rustix::pty::OpenptFlags;

use self::access::Rules;
use self::filter::Filter;
use self::mounts::{Mounts, SHARED_MEMORY};
pub use self::mounts::{create_whiteout, is_opaque};
use self::supervisor::Supervisor;
use self::wire::{Kind, Message};
use super::launch::{Event, Launch, Places, Policy, Sample, Wait, no_sandbox};
use super::{disk, tree};
use crate::Result;

/// Every so many new process groups, the probe's processes are counted ahead of time.
const GROUPS_PER_COUNT: usize = 32;

/// What this machine can enforce for one audit.
pub struct Sandbox {
    /// `None` with `--no-sandbox`.
    rules: Option<Arc<Rules>>,
    abi: i32,
    namespaces: bool,
    view: Option<PathBuf>,
    own_shared_memory: bool,
}

impl Sandbox {
    pub fn new(policy: Policy) -> Result<Self> {
        let abi = sys::landlock_abi().min(policy.ceiling.landlock_abi);
        if policy.enforced && abi < 1 {
            return Err(no_sandbox("the kernel does not offer Landlock"));
        }
        let own_files = [Some(&policy.scratch), policy.project.as_ref(), Some(&policy.program)];
        let in_shared_memory: Vec<_> =
            own_files.into_iter().flatten().filter(|path| path.starts_with(SHARED_MEMORY)).collect();
        let rules = policy.enforced.then(|| {
            let mut rules = Rules::new(abi.min(access::NEWEST_ABI), &policy.secrets);
            in_shared_memory.iter().for_each(|path| rules.allow_reading(path));
            // A plug-in may be installed inside its host's credential store.
            if policy.program.is_file() {
                rules.allow_reading(&policy.program);
            }
            Arc::new(rules)
        });
        let namespaces = policy.enforced && policy.ceiling.namespaces;
        Ok(Self {
            rules,
            abi,
            namespaces,
            view: namespaces.then(|| mounts::viewable_project(&policy)).flatten(),
            own_shared_memory: in_shared_memory.is_empty() && Path::new(SHARED_MEMORY).is_dir(),
        })
    }

    /// Gives up the view, or else the namespace. False when there is nothing left to give up.
    pub fn do_with_less(&mut self) -> bool {
        self.view.take().is_some() || std::mem::take(&mut self.namespaces)
    }

    pub fn is_enforced(&self) -> bool {
        self.rules.is_some()
    }

    pub fn has_namespaces(&self) -> bool {
        self.namespaces
    }

    pub fn view(&self) -> Option<&Path> {
        self.view.as_deref()
    }

    pub fn describe(&self) -> String {
        if !self.is_enforced() {
            return "none".to_owned();
        }
        let project = if self.view.is_some() { "copy-on-write" } else { "read-only" };
        format!("Landlock ABI {}, seccomp, {project} project", self.abi)
    }
}

/// The auditor's side of one slot's keeper.
pub struct Launcher {
    socket: UnixStream,
    keeper: Pid,
    supervisor: Option<Supervisor>,
    mounts: Option<Mounts>,
    rules: Option<Arc<Rules>>,
    /// By paths that work from here.
    writable: Vec<PathBuf>,
    view: Option<PathBuf>,
    /// Serves every probe without a terminal, until the view is mounted afresh.
    ruleset: Option<OwnedFd>,
    new_groups: usize,
}

impl Launcher {
    pub fn new(sandbox: &Sandbox, places: &Places, network: bool) -> io::Result<Self> {
        let mounts = sandbox.namespaces.then(|| Mounts {
            places: places.clone(),
            view: sandbox.view.clone(),
            own_shared_memory: sandbox.own_shared_memory,
        });
        if let Some(mounts) = &mounts {
            tree::create_folder(&places.shared_memory())?;
            tree::create_folder(&mounts.overlay_folder())?;
        }
        let pass = RandomState::new().hash_one(&places.root);
        let filter = sandbox.is_enforced().then_some(Filter { abi: sandbox.abi, network, pass });
        let setup = keeper::Setup { mounts, filter, pass };
        let (socket, theirs) = UnixStream::pair()?;
        let keeper = sys::fork(theirs.as_fd(), || keeper::live(&theirs, &setup))?;
        drop(theirs);

        let mut visible = vec![PathBuf::from(&places.visible_root), places.cache.clone()];
        visible.extend(setup.mounts.iter().flat_map(Mounts::writable).map(Path::to_owned));
        let keepers_root = setup.mounts.as_ref().map(|_| format!("/proc/{}/root", keeper.as_raw_pid()));
        let from_here = |path: &PathBuf| {
            let mut whole = std::ffi::OsString::from(keepers_root.clone().unwrap_or_default());
            whole.push(path);
            PathBuf::from(whole)
        };
        let mut launcher = Self {
            socket,
            keeper,
            supervisor: None,
            writable: visible.iter().map(from_here).collect(),
            view: sandbox.view.as_ref().map(from_here),
            mounts: setup.mounts,
            rules: sandbox.rules.clone(),
            ruleset: None,
            new_groups: 0,
        };
        let listener = launcher.reply()?.files.pop();
        launcher.supervisor =
            listener.map(|listener| Supervisor { listener, keeper: keeper.as_raw_pid(), writable: visible });
        launcher.ruleset = launcher.build_ruleset(&[])?;
        Ok(launcher)
    }

    fn build_ruleset(&self, terminals: &[BorrowedFd]) -> io::Result<Option<OwnedFd>> {
        self.rules.as_ref().map(|rules| rules.build(&self.writable, terminals)).transpose()
    }

    /// Waits for the answer to a request, past any news of a probe that was ending anyway.
    fn reply(&self) -> io::Result<Message> {
        loop {
            let message = wire::receive(&self.socket)?;
            match message.kind {
                Kind::Done => return Ok(message),
                Kind::Failed => return Err(io::Error::from_raw_os_error(message.number)),
                _ => {}
            }
        }
    }

    fn request(&self, kind: Kind) -> io::Result<()> {
        wire::send(&self.socket, kind, 0, &[], &[])?;
        self.reply().map(drop)
    }

    /// A path that leads from here into the mounted view.
    pub fn view(&self) -> Option<&Path> {
        self.view.as_deref()
    }

    pub fn refresh_view(&mut self) -> io::Result<()> {
        self.mounts.iter().try_for_each(|mounts| disk::empty(&mounts.overlay_folder()))?;
        self.request(Kind::Mount)?;
        self.ruleset = self.build_ruleset(&[])?;
        Ok(())
    }

    pub fn clear_shared_memory(&self) -> io::Result<()> {
        self.mounts.iter().try_for_each(|mounts| disk::empty(&mounts.places.shared_memory()))
    }

    pub fn start(&mut self, launch: Launch) -> io::Result<()> {
        let stdio = &launch.stdio;
        let mut files: Vec<_> = [Some(&stdio.stdin), stdio.stdout.as_ref(), Some(&stdio.stderr)]
            .into_iter()
            .flatten()
            .map(AsFd::as_fd)
            .collect();
        // Opening `/dev/stdout` opens the terminal behind it, which needs a rule of its own.
        let for_terminal = if stdio.terminal { self.build_ruleset(&files)? } else { None };
        files.extend(for_terminal.as_ref().or(self.ruleset.as_ref()).map(AsFd::as_fd));
        let mut bytes = Vec::with_capacity(2048);
        for string in [launch.folder.into_os_string()].iter().chain(&launch.argv).chain(&launch.env) {
            bytes.extend(string.as_bytes().iter().take_while(|&&byte| byte != 0));
            bytes.push(0);
        }
        let kind = match stdio.stdout {
            None => Kind::StartUnread,
            Some(_) if stdio.terminal => Kind::StartOnTerminal,
            Some(_) => Kind::Start,
        };
        wire::send(&self.socket, kind, launch.argv.len() as i32, &bytes, &files)
    }

    /// Readable when `event` has something to tell.
    pub fn events(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }

    pub fn event(&mut self) -> io::Result<Event> {
        let message = wire::receive(&self.socket)?;
        Ok(match message.kind {
            Kind::Failed => Event::CannotStart(io::Error::from_raw_os_error(message.number)),
            kind => {
                Event::Ended { end: ExitStatus::from_raw(message.number).into(), alone: kind == Kind::Ended }
            }
        })
    }

    /// Readable when the probe waits for `serve`.
    pub fn requests(&self) -> Option<BorrowedFd<'_>> {
        self.supervisor.as_ref().map(|supervisor| supervisor.listener.as_fd())
    }

    /// Answers one request. Returns whether the probe's processes should be counted now.
    pub fn serve(&mut self) -> bool {
        let made_group = self.supervisor.as_ref().is_some_and(Supervisor::serve);
        self.new_groups += usize::from(made_group);
        made_group && self.new_groups.is_multiple_of(GROUPS_PER_COUNT)
    }

    /// With `input`, also finds out whether the probe waits for it.
    pub fn sample(&self, input: Option<&OwnedFd>) -> Sample {
        let probe = processes::descendants(self.keeper.as_raw_pid());
        Sample {
            processes: probe.len(),
            memory: probe.iter().map(|process| process.pages).sum::<u64>() * sys::page_size(),
            wait: input.map_or(Wait::No, |input| waiting::of(&probe, input)),
        }
    }

    /// Returns when no process of the probe is left.
    pub fn end(&mut self) -> io::Result<()> {
        self.request(Kind::End)
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(std::net::Shutdown::Both);
        let _ =
            rustix::io::retry_on_intr(|| rustix::process::waitpid(Some(self.keeper), WaitOptions::empty()));
    }
}

/// The other end of a new terminal. It is not opened by name, which a sandbox around us forbids.
pub fn open_terminal(master: &OwnedFd) -> io::Result<OwnedFd> {
    Ok(rustix::pty::ioctl_tiocgptpeer(
        master,
        OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC,
    )?)
}
