//! Containment away from Linux: `sandbox-exec` on macOS, and elsewhere only `--no-sandbox`.

use std::ffi::OsStr;
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::thread::JoinHandle;

use rustix::fs::{Mode, OFlags};
use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitOptions};

use super::launch::{Event, Launch, Places, Policy, Sample, no_sandbox};
use super::{disk, seatbelt};
use crate::Result;

const SANDBOX_EXEC: &str = "/usr/bin/sandbox-exec";
/// Prints a word for each thing that it manages to do. All that it tries is the runner's own.
const CANARY: &str = r#"
: > "$1/open/file" && echo started
: > "$1/file" && echo write
read -r _ < "$1/secret" && echo read
chmod 644 "$1/secret" && echo chmod
(: <> "/dev/tcp/127.0.0.1/$2") && echo connect
kill -0 "$3" && echo signal
"#;

#[derive(Clone)]
pub struct Sandbox {
    /// `None` with `--no-sandbox`.
    secrets: Option<Vec<PathBuf>>,
}

impl Sandbox {
    pub fn new(policy: Policy) -> Result<Self> {
        if policy.enforced {
            let done =
                canary(&policy.scratch).map_err(|cause| no_sandbox(format!("{SANDBOX_EXEC}: {cause}")))?;
            if done != ["started"] {
                return Err(no_sandbox(format!("the profile does not hold: a canary could do {done:?}")));
            }
        }
        Ok(Self { secrets: policy.enforced.then_some(policy.secrets) })
    }

    pub fn do_with_less(&mut self) -> bool {
        false
    }

    pub fn is_enforced(&self) -> bool {
        self.secrets.is_some()
    }

    pub fn has_namespaces(&self) -> bool {
        false
    }

    pub fn view(&self) -> Option<&Path> {
        None
    }

    pub fn describe(&self) -> String {
        if self.is_enforced() { "sandbox-exec, read-only project" } else { "none" }.to_owned()
    }
}

fn canary(scratch: &Path) -> io::Result<Vec<String>> {
    let folder = tempfile::tempdir_in(scratch)?;
    let (open, secret) = (folder.path().join("open"), folder.path().join("secret"));
    std::fs::create_dir(&open)?;
    std::fs::write(&secret, "secret\n")?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let output = Command::new(SANDBOX_EXEC)
        .args(["-p", &seatbelt::profile(&[open], &[], &[secret], false), "/bin/bash", "-c", CANARY, "canary"])
        .arg(folder.path())
        .args([listener.local_addr()?.port().to_string(), std::process::id().to_string()])
        .env_clear()
        .output()?;
    Ok(String::from_utf8_lossy(&output.stdout).lines().map(str::to_owned).collect())
}

pub struct Launcher {
    sandbox: Sandbox,
    writable: [PathBuf; 2],
    network: bool,
    /// A thread waits for the probe, and writes its status to the second of these.
    statuses: (UnixStream, UnixStream),
    running: Option<(Pid, JoinHandle<()>)>,
    failure: Option<io::Error>,
}

impl Launcher {
    pub fn new(sandbox: &Sandbox, places: &Places, network: bool) -> io::Result<Self> {
        let writable = [places.root.clone(), places.cache.clone()];
        let statuses = UnixStream::pair()?;
        statuses.0.set_nonblocking(true)?;
        Ok(Self { sandbox: sandbox.clone(), writable, network, statuses, running: None, failure: None })
    }

    pub fn view(&self) -> Option<&Path> {
        None
    }

    pub fn refresh_view(&mut self) -> io::Result<()> {
        Ok(())
    }

    pub fn clear_shared_memory(&self) -> io::Result<()> {
        Ok(())
    }

    pub fn start(&mut self, launch: Launch) -> io::Result<()> {
        let mut reporter = self.statuses.1.try_clone()?;
        match self.command(launch)?.spawn() {
            Err(cause) => {
                self.failure = Some(cause);
                reporter.write_all(&[0; 4])
            }
            Ok(child) => {
                let first = Pid::from_child(&child);
                let waiter = std::thread::Builder::new().spawn(move || {
                    let wait =
                        || rustix::io::retry_on_intr(|| process::waitpid(Some(first), WaitOptions::UNTRACED));
                    // A process that has only stopped must still be reaped once it is killed.
                    while let Ok(Some((_, status))) = wait() {
                        if reporter.write_all(&status.as_raw().to_ne_bytes()).is_err() || !status.stopped() {
                            break;
                        }
                    }
                })?;
                self.running = Some((first, waiter));
                Ok(())
            }
        }
    }

    fn command(&self, Launch { argv, env, folder, stdio }: Launch) -> io::Result<Command> {
        let stdout = stdio.stdout.map_or_else(|| io::pipe().map(|(_, writer)| writer.into()), Ok)?;
        let mut words = argv.iter();
        let mut command = match &self.sandbox.secrets {
            None => Command::new(words.next().ok_or(io::ErrorKind::InvalidInput)?),
            Some(secrets) => {
                let names =
                    [&stdio.stdin, &stdout, &stdio.stderr].map(|end| rustix::termios::ttyname(end, []));
                let terminals: Vec<_> =
                    names.iter().flatten().map(|name| OsStr::from_bytes(name.as_bytes()).into()).collect();
                let mut command = Command::new(SANDBOX_EXEC);
                command.arg("-p").arg(seatbelt::profile(&self.writable, &terminals, secrets, self.network));
                command
            }
        };
        let up_to_zero =
            |word: &OsStr| word.as_bytes().split(|&byte| byte == 0).next().unwrap_or_default().to_vec();
        command.args(words.map(|word| OsStr::from_bytes(&up_to_zero(word)).to_owned()));
        command.env_clear().envs(env.iter().filter_map(|variable| variable.to_str()?.split_once('=')));
        command.current_dir(folder).stdin(stdio.stdin).stdout(stdout).stderr(stdio.stderr);
        let enter = move || {
            process::setsid()?;
            if stdio.terminal {
                process::ioctl_tiocsctty(rustix::stdio::stdin())?;
            }
            for (resource, limit) in [(Resource::Core, 0), (Resource::Fsize, disk::MAX_BYTES)] {
                // This fails only if the limit is lower already.
                let _ = process::setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) });
            }
            Ok(())
        };
        // SAFETY: `enter` only makes system calls, which is all that is allowed before the exec.
        #[allow(unsafe_code)]
        unsafe {
            command.pre_exec(enter)
        };
        Ok(command)
    }

    pub fn events(&self) -> BorrowedFd<'_> {
        self.statuses.0.as_fd()
    }

    pub fn event(&mut self) -> io::Result<Event> {
        let mut status = [0; 4];
        self.statuses.0.read_exact(&mut status)?;
        let end = ExitStatus::from_raw(i32::from_ne_bytes(status)).into();
        Ok(self.failure.take().map_or(Event::Ended { end, alone: false }, Event::CannotStart))
    }

    pub fn requests(&self) -> Option<BorrowedFd<'_>> {
        None
    }

    pub fn serve(&mut self) -> bool {
        false
    }

    pub fn sample(&self, _input: Option<&OwnedFd>) -> Sample {
        Sample::default()
    }

    /// Ends the probe's process group.
    pub fn end(&mut self) -> io::Result<()> {
        if let Some((first, waiter)) = self.running.take() {
            let _ = process::kill_process_group(first, Signal::KILL);
            let _ = waiter.join();
            // Drops the statuses that nobody asked for. It ends when it would block.
            let _ = io::copy(&mut self.statuses.0, &mut io::sink());
        }
        Ok(())
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        let _ = self.end();
    }
}

pub fn open_terminal(master: &OwnedFd) -> io::Result<OwnedFd> {
    let name = rustix::pty::ptsname(master, [])?;
    Ok(rustix::fs::open(name, OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty())?)
}

/// There is no view of the project here, so nothing asks for this.
pub fn create_whiteout(_path: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn is_opaque(_path: &Path) -> bool {
    false
}
