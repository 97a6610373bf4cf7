//! The process that starts and ends the probes of one slot.
//!
//! It pays once for what is slow (namespaces, the seccomp filter), and each probe inherits that.
//! Orphans become its children, so nothing escapes it by `setsid` or a double fork, and when the
//! auditor goes away, however that happens, it ends them all. Probes cannot reach it, because each
//! enters a Landlock domain that it is not in.

use std::ffi::CStr;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::event::{PollFd, PollFlags};
use rustix::io::Errno;
use rustix::process::{self, Pid, Resource, Rlimit, WaitOptions};
use rustix::thread::CapabilitySet;

use super::filter::Filter;
use super::mounts::Mounts;
use super::wire::{self, Kind, Message};
use super::{processes, sys};
use crate::run::disk;

/// Threads that a probe may add to those on the machine. The kernel exempts root from this limit.
const SPARE_THREADS: u64 = 4096;

pub struct Setup {
    pub mounts: Option<Mounts>,
    /// `None` with `--no-sandbox`.
    pub filter: Option<Filter>,
    pub pass: u64,
}

struct Keeper<'a> {
    socket: &'a UnixStream,
    setup: &'a Setup,
    /// The first process of the running probe, until it has been reported.
    first: Option<Pid>,
    stack: Vec<u128>,
}

/// The whole life of a keeper. Its first message says whether it is ready.
pub fn live(socket: &UnixStream, setup: &Setup) {
    let mut keeper = Keeper { socket, setup, first: None, stack: vec![0; 4096] };
    if let Err(cause) = keeper.serve() {
        let _ = keeper.reply(Err(cause));
    }
    keeper.end_all();
}

impl Keeper<'_> {
    fn serve(&mut self) -> io::Result<()> {
        let listener = self.prepare()?;
        let signals = sys::child_signals()?;
        wire::send(self.socket, Kind::Done, 0, &[], listener.as_ref().map(AsFd::as_fd).as_slice())?;
        drop(listener);
        loop {
            let mut sources = [PollFd::new(self.socket, PollFlags::IN), PollFd::new(&signals, PollFlags::IN)];
            rustix::io::retry_on_intr(|| rustix::event::poll(&mut sources, None))?;
            if !sources[1].revents().is_empty() {
                let _ = rustix::io::read(&signals, &mut [0; 512]);
                self.reap()?;
            }
            if !sources[0].revents().is_empty() {
                self.obey(wire::receive(self.socket)?)?;
            }
        }
    }

    fn prepare(&self) -> io::Result<Option<OwnedFd>> {
        process::setsid()?;
        process::chdir("/")?;
        process::umask(rustix::fs::Mode::from_raw_mode(0o022));
        process::set_child_subreaper(Some(process::getpid()))?;
        // A limit of one byte also keeps a crash from the system's crash reporter, which 0 does not.
        lower_limit(Resource::Core, 1)?;
        lower_limit(Resource::Fsize, disk::MAX_BYTES)?;
        if let Some(threads) = processes::threads_on_machine() {
            lower_limit(Resource::Nproc, threads + SPARE_THREADS)?;
        }
        if let Some(mounts) = &self.setup.mounts {
            mounts.enter()?;
        }
        let Some(filter) = &self.setup.filter else { return Ok(None) };
        rustix::thread::set_no_new_privs(true)?;
        // Without the right to do this there is nothing to drop, as no exec can now gain rights.
        let _ = (0..64).try_for_each(|bit| {
            rustix::thread::remove_capability_from_bounding_set(CapabilitySet::from_bits_retain(1 << bit))
        });
        filter.install()
    }

    fn obey(&mut self, request: Message) -> io::Result<()> {
        match request.kind {
            Kind::End => {
                self.end_all();
                self.reply(Ok(()))
            }
            Kind::Mount => self.reply(self.setup.mounts.as_ref().map_or(Ok(()), Mounts::refresh_view)),
            _ => self.start(request).or_else(|cause| {
                self.end_all();
                self.reply(Err(cause))
            }),
        }
    }

    fn reply(&self, result: io::Result<()>) -> io::Result<()> {
        match result {
            Ok(()) => wire::send(self.socket, Kind::Done, 0, &[], &[]),
            Err(cause) => {
                wire::send(self.socket, Kind::Failed, cause.raw_os_error().unwrap_or(libc::EIO), &[], &[])
            }
        }
    }

    fn start(&mut self, mut request: Message) -> io::Result<()> {
        if request.kind == Kind::StartUnread && !request.files.is_empty() {
            // Made here, where no other thread's fork can hold the reading end open for a moment.
            request.files.insert(1, io::pipe()?.1.into());
        }
        let strings = request.bytes.split_inclusive(|&byte| byte == 0).flat_map(CStr::from_bytes_with_nul);
        let strings: Vec<_> = strings.collect();
        let (Some(([folder, argv @ ..], env)), [stdin, stdout, stderr, ruleset @ ..]) =
            (strings.split_at_checked(request.number as usize + 1), &request.files[..])
        else {
            return Err(Errno::INVAL.into());
        };
        if ruleset.is_empty() && self.setup.filter.is_some() {
            return Err(Errno::MFILE.into());
        }
        let exec = sys::Exec {
            argv,
            env,
            folder,
            stdio: [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()],
            terminal: request.kind == Kind::StartOnTerminal,
            ruleset: ruleset.first().map(AsFd::as_fd),
            pass: self.setup.pass,
        };
        self.first = Some(sys::spawn(&exec, &mut self.stack)?);
        Ok(())
    }

    /// Collects the children that have ended, and reports the first process if it is one of them.
    fn reap(&mut self) -> io::Result<()> {
        let mut status = None;
        let kind = loop {
            match process::wait(WaitOptions::NOHANG | WaitOptions::UNTRACED) {
                Ok(Some((child, ended))) => {
                    status = self.first.take_if(|first| *first == child).map(|_| ended).or(status)
                }
                Ok(None) => break Kind::EndedWithOthers,
                Err(_) => break Kind::Ended,
            }
        };
        status.map_or(Ok(()), |status| wire::send(self.socket, kind, status.as_raw(), &[], &[]))
    }

    /// Kills by group as well as by process, because no fork can outrun a signal to its group.
    fn end_all(&mut self) {
        self.first = None;
        let me = process::getpid();
        loop {
            let children = processes::children(me.as_raw_pid());
            for &child in &children {
                let group = Pid::from_raw(child).and_then(|child| process::getpgid(Some(child)).ok());
                if let Some(group) = group.filter(|&group| group != me) {
                    sys::kill(-group.as_raw_pid(), self.setup.pass);
                }
                sys::kill(child, self.setup.pass);
            }
            let mut options = if children.is_empty() { WaitOptions::NOHANG } else { WaitOptions::empty() };
            loop {
                match process::wait(options) {
                    Ok(Some(_)) => options = WaitOptions::NOHANG,
                    Ok(None) | Err(Errno::INTR) => break,
                    Err(_) => return,
                }
            }
        }
    }
}

fn lower_limit(resource: Resource, limit: u64) -> io::Result<()> {
    let limit = Some(process::getrlimit(resource).maximum.map_or(limit, |maximum| maximum.min(limit)));
    Ok(process::setrlimit(resource, Rlimit { current: limit, maximum: limit })?)
}
