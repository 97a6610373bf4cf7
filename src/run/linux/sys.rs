//! The system calls that have no safe wrapper. All of the runner's `unsafe` on Linux is here.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_int, c_long, c_void};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::ptr::null;

use rustix::process::Pid;
use rustix::thread::{CapabilitySet, CapabilitySets};

fn checked(result: impl Into<c_long>) -> io::Result<c_long> {
    Some(result.into()).filter(|&result| result >= 0).ok_or_else(io::Error::last_os_error)
}

fn pid(result: c_int) -> io::Result<Pid> {
    Pid::from_raw(checked(result)? as i32).ok_or_else(|| io::ErrorKind::InvalidData.into())
}

/// The kernel's Landlock ABI, or 0 without Landlock.
pub fn landlock_abi() -> i32 {
    const VERSION: usize = 1;
    // SAFETY: with this flag the call reads no memory.
    unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, VERSION) }.max(0) as i32
}

/// Runs `body` in a copy of this process that holds no descriptor but `kept`, has every signal
/// blocked and at its default, and never returns. `body` may allocate, which the C library keeps
/// working across a fork, but must take no other lock: the thread that holds it is not copied.
pub fn fork(kept: BorrowedFd, body: impl FnOnce()) -> io::Result<Pid> {
    // SAFETY: the signal sets are plain data. The child closes descriptors that values of the
    // parent own, but leaves through `_exit`, so it neither uses nor drops those values.
    unsafe {
        let (mut all, mut before) = (std::mem::zeroed(), std::mem::zeroed());
        libc::sigfillset(&mut all);
        libc::pthread_sigmask(libc::SIG_SETMASK, &all, &mut before);
        let child = libc::fork();
        if child != 0 {
            let child = pid(child);
            libc::pthread_sigmask(libc::SIG_SETMASK, &before, std::ptr::null_mut());
            return child;
        }
        for signal in 1..=libc::SIGRTMAX() {
            libc::signal(signal, libc::SIG_DFL);
        }
        let kept = kept.as_raw_fd();
        let closed = libc::syscall(libc::SYS_close_range, 0, kept - 1, 0) == 0
            && libc::syscall(libc::SYS_close_range, kept + 1, c_int::MAX, 0) == 0;
        if !closed {
            for other in (0..libc::sysconf(libc::_SC_OPEN_MAX) as c_int).filter(|&other| other != kept) {
                libc::close(other);
            }
        }
        // Descriptors that arrive later must not land on the standard three.
        for _ in 0..3 {
            libc::open(c"/dev/null".as_ptr(), libc::O_RDWR);
        }
        let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(body));
        libc::_exit(0)
    }
}

pub fn unshare(flags: c_int) -> io::Result<()> {
    // SAFETY: callers unshare namespaces only, never the descriptor table.
    checked(unsafe { libc::unshare(flags) }).map(drop)
}

/// Becomes readable when a child changes state. SIGCHLD must be blocked.
pub fn child_signals() -> io::Result<OwnedFd> {
    // SAFETY: the set is plain data, and the new descriptor has no other owner.
    unsafe {
        let mut set = std::mem::zeroed();
        libc::sigaddset(&mut set, libc::SIGCHLD);
        let signals = checked(libc::signalfd(-1, &set, libc::SFD_CLOEXEC | libc::SFD_NONBLOCK))?;
        Ok(OwnedFd::from_raw_fd(signals as c_int))
    }
}

/// Sends SIGKILL to a process or, if negative, to a group. `pass` gets it through our own filter.
pub fn kill(process: i32, pass: u64) {
    // SAFETY: the call takes no pointer.
    unsafe { libc::syscall(libc::SYS_kill, process, libc::SIGKILL, pass) };
}

/// A program to start, and all that is set up for it between the fork and the exec.
pub struct Exec<'a> {
    pub argv: &'a [&'a CStr],
    pub env: &'a [&'a CStr],
    pub folder: &'a CStr,
    pub stdio: [BorrowedFd<'a>; 3],
    pub terminal: bool,
    /// With a Landlock ruleset the program also loses every capability.
    pub ruleset: Option<BorrowedFd<'a>>,
    pub pass: u64,
}

/// Starts a program in a session of its own, without copying this process's memory.
/// The caller has one thread, no signal handler, and reaps the child even after an error.
pub fn spawn(exec: &Exec, stack: &mut [u128]) -> io::Result<Pid> {
    struct Shared<'a> {
        exec: &'a Exec<'a>,
        argv: Vec<*const c_char>,
        env: Vec<*const c_char>,
        failure: Option<io::Error>,
    }

    fn enter(shared: &Shared) -> io::Result<c_long> {
        let exec = shared.exec;
        // SAFETY: `setsid` takes no pointer.
        checked(unsafe { libc::syscall(libc::SYS_setsid, 0, 0, exec.pass) })?;
        if exec.terminal {
            rustix::process::ioctl_tiocsctty(exec.stdio[0])?;
        }
        rustix::stdio::dup2_stdin(exec.stdio[0])?;
        rustix::stdio::dup2_stdout(exec.stdio[1])?;
        rustix::stdio::dup2_stderr(exec.stdio[2])?;
        rustix::process::chdir(exec.folder)?;
        if let Some(ruleset) = exec.ruleset {
            let none = CapabilitySet::empty();
            rustix::thread::set_capabilities(
                None,
                CapabilitySets { effective: none, permitted: none, inheritable: none },
            )?;
            // SAFETY: the call takes no pointer.
            checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) })?;
        }
        // SAFETY: both lists end in a null pointer, and their strings outlive the call.
        checked(unsafe {
            libc::sigprocmask(libc::SIG_SETMASK, &std::mem::zeroed(), std::ptr::null_mut());
            libc::execve(shared.argv[0], shared.argv.as_ptr(), shared.env.as_ptr())
        })
    }

    extern "C" fn child(shared: *mut c_void) -> c_int {
        // SAFETY: the parent, which owns the value, sleeps until this child has exec'd or exited.
        let shared = unsafe { &mut *shared.cast::<Shared>() };
        shared.failure = enter(shared).err();
        127
    }

    let pointers = |strings: &[&CStr]| strings.iter().map(|string| string.as_ptr()).chain([null()]).collect();
    let mut shared = Shared { exec, argv: pointers(exec.argv), env: pointers(exec.env), failure: None };
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: the child runs on its own aligned stack, and only makes system calls.
    let started = pid(unsafe {
        libc::clone(child, stack.as_mut_ptr_range().end.cast(), flags, (&raw mut shared).cast())
    });
    shared.failure.map_or(started, Err)
}

/// Puts a seccomp filter on this process. With a listener among `flags`, returns that.
pub fn install_filter(program: &[libc::sock_filter], flags: libc::c_ulong) -> io::Result<Option<OwnedFd>> {
    let program = libc::sock_fprog { len: program.len() as u16, filter: program.as_ptr().cast_mut() };
    // SAFETY: the kernel only reads the program, and the listener has no other owner.
    unsafe {
        let result =
            checked(libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program))?;
        Ok((flags & libc::SECCOMP_FILTER_FLAG_NEW_LISTENER != 0)
            .then(|| OwnedFd::from_raw_fd(result as c_int)))
    }
}

/// The next system call that the filter holds for a decision.
pub fn receive_call(listener: BorrowedFd) -> io::Result<libc::seccomp_notif> {
    // SAFETY: the type is plain data, and is the one that this request fills in.
    unsafe {
        let mut call: libc::seccomp_notif = std::mem::zeroed();
        checked(libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call))?;
        Ok(call)
    }
}

pub fn answer_call(listener: BorrowedFd, mut answer: libc::seccomp_notif_resp) {
    // SAFETY: the type is the one that this request reads. It fails only if the caller has died.
    unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &mut answer) };
}

/// Gives the process that made a held call a copy of `file`, and returns its number there.
pub fn give_file(listener: BorrowedFd, call: u64, file: BorrowedFd, flags: u32) -> io::Result<i64> {
    let srcfd = file.as_raw_fd() as u32;
    let gift = libc::seccomp_notif_addfd { id: call, flags: 0, srcfd, newfd: 0, newfd_flags: flags };
    // SAFETY: the type is the one that this request reads.
    checked(unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &gift) })
}

pub fn page_size() -> u64 {
    // SAFETY: the call takes no pointer.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) }.max(0) as u64
}
