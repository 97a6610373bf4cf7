//! Decides the system calls that the filter holds back, because the answer depends on which file
//! or process they name.
//!
//! A call that names a file is never let through, as the path could change after the check. It is
//! carried out here instead, on the very file that was checked.

use std::ffi::OsStr;
use std::fs;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, CWD, Mode, OFlags, ResolveFlags, Timespec, Timestamps, UTIME_NOW};
use rustix::io::Errno;

use super::filter::FCHMODAT2;
use super::{processes, sys};

type Result<T> = std::result::Result<T, Errno>;

pub struct Supervisor {
    pub listener: OwnedFd,
    pub keeper: i32,
    /// By their paths as the probe sees them.
    pub writable: Vec<PathBuf>,
}

enum Answer {
    Proceed,
    Return(i64),
}

impl Supervisor {
    /// Answers one call. Returns whether that call made a new process group.
    pub fn serve(&self) -> bool {
        let Ok(call) = sys::receive_call(self.listener.as_fd()) else { return false };
        let (val, error, flags) = match self.decide(&call) {
            Ok(Answer::Proceed) => (0, 0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Ok(Answer::Return(value)) => (value, 0, 0),
            Err(errno) => (0, -errno.raw_os_error(), 0),
        };
        sys::answer_call(self.listener.as_fd(), libc::seccomp_notif_resp { id: call.id, val, error, flags });
        [libc::SYS_setsid, libc::SYS_setpgid].contains(&call.data.nr.into())
    }

    fn decide(&self, call: &libc::seccomp_notif) -> Result<Answer> {
        let caller = Caller(call.pid as i32);
        let [a, b, c, d, e, _] = call.data.args;
        #[cfg(target_arch = "x86_64")]
        let (here, no_follow) = (libc::AT_FDCWD as u64, libc::AT_SYMLINK_NOFOLLOW as u64);
        let (file, change) = match call.data.nr.into() {
            libc::SYS_fchmod => (caller.descriptor(a), Change::Mode(b)),
            libc::SYS_fchmodat => (caller.file(a, b, 0), Change::Mode(c)),
            FCHMODAT2 => (caller.file(a, b, d), Change::Mode(c)),
            libc::SYS_fchown => (caller.descriptor(a), Change::Owner),
            libc::SYS_fchownat => (caller.file(a, b, e), Change::Owner),
            libc::SYS_utimensat => (caller.file(a, b, d), caller.times(c, Some(1))?),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_chmod => (caller.file(here, a, 0), Change::Mode(b)),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_chown => (caller.file(here, a, 0), Change::Owner),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_lchown => (caller.file(here, a, no_follow), Change::Owner),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_utime => (caller.file(here, a, 0), caller.times(b, None)?),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_utimes => (caller.file(here, a, 0), caller.times(b, Some(1000))?),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_futimesat => (caller.file(a, b, 0), caller.times(c, Some(1000))?),
            libc::SYS_ioctl => return self.open_terminal(call, &caller),
            libc::SYS_setsid | libc::SYS_setpgid => return Ok(Answer::Proceed),
            libc::SYS_fcntl => return self.reach(c as i32),
            _ => return self.reach(a as i32),
        };
        self.apply(&file?, change).map(|()| Answer::Return(0))
    }

    /// Lets a call through if the process, or the group when negative, is the probe's own.
    fn reach(&self, named: i32) -> Result<Answer> {
        let is_own = match named {
            0 => true,
            -1 => false,
            // A group lies within one session, and every session of a probe is its own.
            ..0 => processes::descendants(self.keeper)
                .iter()
                .any(|process| process.group == named.wrapping_neg()),
            _ => processes::descends_from(named, self.keeper).ok_or(Errno::SRCH)?,
        };
        if is_own { Ok(Answer::Proceed) } else { Err(if named < -1 { Errno::SRCH } else { Errno::PERM }) }
    }

    fn apply(&self, file: &OwnedFd, change: Change) -> Result<()> {
        let handle = format!("/proc/self/fd/{}", file.as_raw_fd());
        let path = read_link(&handle)?;
        if !self.writable.iter().any(|folder| path.starts_with(folder)) {
            return Err(Errno::PERM);
        }
        match change {
            Change::Mode(mode) => rustix::fs::chmod(handle, Mode::from_raw_mode(mode as u32 & 0o777)),
            Change::Times(times) => rustix::fs::utimensat(CWD, handle, &times, AtFlags::empty()),
            // A probe has one user, who owns the file already.
            Change::Owner => Ok(()),
        }
    }

    /// Landlock closes `/dev/pts`, where the user's terminal is. A probe that has made a terminal
    /// of its own is handed the other end.
    fn open_terminal(&self, call: &libc::seccomp_notif, caller: &Caller) -> Result<Answer> {
        let [master, _, flags, ..] = call.data.args;
        let index = || {
            let facts = fs::read_to_string(format!("/proc/{}/fdinfo/{}", caller.0, master as i32)).ok()?;
            facts.lines().find_map(|line| line.strip_prefix("tty-index:")?.trim().parse::<u32>().ok())
        };
        let before = index().ok_or(Errno::NOTTY)?;
        let access = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let terminal = rustix::fs::open(format!("/dev/pts/{before}"), access, Mode::empty())?;
        if index() != Some(before) {
            return Err(Errno::IO);
        }
        let on_exec = flags as u32 & libc::O_CLOEXEC as u32;
        sys::give_file(self.listener.as_fd(), call.id, terminal.as_fd(), on_exec)
            .map(Answer::Return)
            .or(Err(Errno::IO))
    }
}

enum Change {
    Mode(u64),
    Owner,
    Times(Timestamps),
}

/// The thread that made a call.
struct Caller(i32);

impl Caller {
    fn link(&self, descriptor: u64) -> String {
        match descriptor as i32 {
            libc::AT_FDCWD => format!("/proc/{}/cwd", self.0),
            number => format!("/proc/{}/fd/{number}", self.0),
        }
    }

    fn descriptor(&self, descriptor: u64) -> Result<OwnedFd> {
        rustix::fs::open(self.link(descriptor), OFlags::PATH | OFlags::CLOEXEC, Mode::empty())
            .or(Err(Errno::BADF))
    }

    /// The file that an `*at` call names, found as the caller would find it.
    fn file(&self, folder: u64, address: u64, flags: u64) -> Result<OwnedFd> {
        if address == 0 {
            return self.descriptor(folder);
        }
        let bytes = processes::memory(self.0, address, libc::PATH_MAX as usize).ok_or(Errno::FAULT)?;
        let name = &bytes[..memchr::memchr(0, &bytes).ok_or(Errno::NAMETOOLONG)?];
        let path = Path::new(OsStr::from_bytes(name));
        if name.is_empty() {
            return if flags & libc::AT_EMPTY_PATH as u64 == 0 {
                Err(Errno::NOENT)
            } else {
                self.descriptor(folder)
            };
        }
        // The C library names a descriptor this way, and `self` here would be the auditor.
        if let Some(number) = path.to_str().and_then(|path| path.strip_prefix("/proc/self/fd/")?.parse().ok())
        {
            return self.descriptor(number);
        }
        let path =
            if path.is_absolute() { path.to_owned() } else { read_link(&self.link(folder))?.join(path) };
        let mut access = OFlags::PATH | OFlags::CLOEXEC;
        let root = rustix::fs::open(format!("/proc/{}/root", self.0), access, Mode::empty())?;
        access.set(OFlags::NOFOLLOW, flags & libc::AT_SYMLINK_NOFOLLOW as u64 != 0);
        // The kernel gives up when a rename or a mount anywhere races with a `..`.
        let open = || rustix::fs::openat2(&root, &path, access, Mode::empty(), ResolveFlags::IN_ROOT);
        std::iter::repeat_with(open)
            .take(16)
            .find(|file| !matches!(file, Err(Errno::AGAIN)))
            .ok_or(Errno::AGAIN)?
    }

    /// Two times, each in seconds and then, if `unit` gives their nanoseconds, in fractions.
    fn times(&self, address: u64, unit: Option<i64>) -> Result<Change> {
        let mut times = [Timespec { tv_sec: 0, tv_nsec: UTIME_NOW }; 2];
        if address != 0 {
            let words = if unit.is_some() { 2 } else { 1 };
            let bytes = processes::memory(self.0, address, 16 * words).ok_or(Errno::FAULT)?;
            let word = |at: usize| {
                bytes.as_chunks().0.get(at).map(|word| i64::from_ne_bytes(*word)).ok_or(Errno::FAULT)
            };
            for (index, time) in times.iter_mut().enumerate() {
                time.tv_sec = word(index * words)?;
                time.tv_nsec = word(index * words + words - 1)?.saturating_mul(unit.unwrap_or(0));
            }
        }
        Ok(Change::Times(Timestamps { last_access: times[0], last_modification: times[1] }))
    }
}

fn read_link(link: &str) -> Result<PathBuf> {
    Ok(OsStr::from_bytes(rustix::fs::readlink(link, Vec::new())?.as_bytes()).into())
}
