//! Tells from the system call that each thread sleeps in whether a probe waits for its input.
//! Nothing is put into the input to find out, so a tool that only peeks sees it empty.

use std::fs;
use std::io::ErrorKind;
use std::os::fd::OwnedFd;
use std::os::unix::fs::{FileTypeExt, MetadataExt};

use super::processes::{self, Process};
use crate::run::launch::Wait;

/// More descriptors than this in one wait are not looked at.
const MAX_WATCHED: u64 = 1024;

/// What one thread is doing.
#[derive(PartialEq)]
enum Doing {
    Hidden,
    /// Running, or in a wait that ends by itself.
    Working,
    /// Asleep until another process or thread of the probe acts.
    Following,
    Sleeping,
    ReadingInput,
    WatchingInput {
        with_timer: bool,
    },
}

pub fn of(probe: &[Process], input: &OwnedFd) -> Wait {
    let Ok(input) = rustix::fs::fstat(input) else { return Wait::Unknown };
    let doings: Vec<_> = (probe.iter().filter(|process| !process.is_zombie))
        .flat_map(|process| process.threads.iter())
        .map(|&id| Thread { id, input: (input.st_dev, input.st_ino) }.doing())
        .collect();
    let has = |doing: Doing| doings.contains(&doing);
    let waits_without_end = has(Doing::ReadingInput) || has(Doing::WatchingInput { with_timer: false });
    if !waits_without_end && !has(Doing::WatchingInput { with_timer: true }) {
        if has(Doing::Hidden) { Wait::Unknown } else { Wait::No }
    } else if !waits_without_end || has(Doing::Working) {
        Wait::Listening
    } else if doings.iter().all(|doing| matches!(doing, Doing::ReadingInput | Doing::Following)) {
        Wait::Blocked
    } else {
        Wait::Idle
    }
}

struct Thread {
    id: i32,
    /// The device and inode of stdin.
    input: (u64, u64),
}

impl Thread {
    fn doing(&self) -> Doing {
        let line = match processes::read(&format!("/proc/{}/syscall", self.id)) {
            Err(cause) if cause.kind() == ErrorKind::PermissionDenied => return Doing::Hidden,
            line => line.unwrap_or_default(),
        };
        let mut words = line.split(' ');
        let call = words.next().and_then(|word| word.parse::<libc::c_long>().ok());
        let arguments: Vec<_> =
            words.take(5).flat_map(|word| u64::from_str_radix(word.trim_start_matches("0x"), 16)).collect();
        let (Some(call), &[a, b, c, d, e]) = (call, &arguments[..]) else { return Doing::Working };
        let reading =
            |descriptor| if self.is_input(descriptor) { Doing::ReadingInput } else { Doing::Sleeping };
        let (watched, with_timer) = match call {
            libc::SYS_read | libc::SYS_readv | libc::SYS_splice | libc::SYS_tee => return reading(a),
            libc::SYS_wait4 | libc::SYS_waitid => return Doing::Following,
            libc::SYS_nanosleep | libc::SYS_clock_nanosleep => return Doing::Working,
            libc::SYS_ppoll => (self.polled(a, b), c != 0),
            libc::SYS_pselect6 => (self.selected(a, b), e != 0),
            libc::SYS_epoll_pwait => (self.registered(a), d as i32 >= 0),
            libc::SYS_epoll_pwait2 => (self.registered(a), d != 0),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_poll => (self.polled(a, b), c as i32 >= 0),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_select => (self.selected(a, b), e != 0),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_epoll_wait => (self.registered(a), d as i32 >= 0),
            _ => return Doing::Sleeping,
        };
        if watched.into_iter().any(|descriptor| self.is_input(descriptor)) {
            Doing::WatchingInput { with_timer }
        } else {
            Doing::Sleeping
        }
    }

    fn is_input(&self, descriptor: u64) -> bool {
        fs::metadata(format!("/proc/{}/fd/{}", self.id, descriptor as i32)).is_ok_and(|file| {
            let is_dev_tty = file.file_type().is_char_device() && file.rdev() == rustix::fs::makedev(5, 0);
            is_dev_tty || (file.dev(), file.ino()) == self.input
        })
    }

    /// The descriptors that a `poll` wants to read.
    fn polled(&self, address: u64, count: u64) -> Vec<u64> {
        let bytes =
            processes::memory(self.id, address, 8 * count.min(MAX_WATCHED) as usize).unwrap_or_default();
        let entries = bytes.as_chunks().0.iter().map(|entry| u64::from_le_bytes(*entry));
        entries.filter(|entry| (entry >> 32) & libc::POLLIN as u64 != 0).collect()
    }

    /// The descriptors that a `select` wants to read.
    fn selected(&self, count: u64, address: u64) -> Vec<u64> {
        let count = count.min(MAX_WATCHED);
        let bits = processes::memory(self.id, address, count.div_ceil(8) as usize).unwrap_or_default();
        (0..count)
            .filter(|bit| bits.get(*bit as usize / 8).is_some_and(|byte| byte >> (bit % 8) & 1 == 1))
            .collect()
    }

    /// The descriptors that an epoll instance wants to read.
    fn registered(&self, epoll: u64) -> Vec<u64> {
        let facts =
            processes::read(&format!("/proc/{}/fdinfo/{}", self.id, epoll as i32)).unwrap_or_default();
        let wanted = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["tfd:", descriptor, "events:", events, ..] => descriptor
                .parse()
                .ok()
                .filter(|_| i64::from_str_radix(events, 16).is_ok_and(|mask| mask & 1 == 1)),
            _ => None,
        };
        facts.lines().filter_map(wanted).take(MAX_WATCHED as usize).collect()
    }
}
