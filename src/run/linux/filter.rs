//! The seccomp filter. It closes what Landlock leaves open, on this kernel's ABI or on any.

use std::io;
use std::os::fd::OwnedFd;

use libc::*;

use super::sys;

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: u32 = 0xC000_003E;
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: u32 = 0xC000_00B7;
#[cfg(target_arch = "riscv64")]
const ARCHITECTURE: u32 = 0xC000_00F3;

/// It has one number on every architecture, but the C library's list lacks it on some.
pub const FCHMODAT2: c_long = 452;
/// Calls from here on (`setxattrat` and later) are newer than this filter, and look absent.
const FIRST_UNKNOWN: u32 = 463;
const F_SETOWN_EX: u32 = 15;

/// Calls that change a file's mode, owner or times, which Landlock never restricts.
#[rustfmt::skip]
const METADATA: &[c_long] = &[
    SYS_fchmod, SYS_fchmodat, FCHMODAT2, SYS_fchown, SYS_fchownat, SYS_utimensat,
    #[cfg(target_arch = "x86_64")] SYS_chmod,
    #[cfg(target_arch = "x86_64")] SYS_chown,
    #[cfg(target_arch = "x86_64")] SYS_lchown,
    #[cfg(target_arch = "x86_64")] SYS_utime,
    #[cfg(target_arch = "x86_64")] SYS_utimes,
    #[cfg(target_arch = "x86_64")] SYS_futimesat,
];
/// Calls that signal the process named by their first argument.
const SIGNALS: &[c_long] = &[SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo];
/// Calls that tune the process named by their first argument, where 0 is the caller.
const TUNING: &[c_long] =
    &[SYS_prlimit64, SYS_sched_setaffinity, SYS_sched_setscheduler, SYS_sched_setparam, SYS_sched_setattr];
/// Calls that hide their arguments from a filter, or reach the user's keys or objects that outlive
/// a process. Programs know how to do without them.
#[rustfmt::skip]
const ABSENT: &[c_long] = &[
    SYS_clone3, SYS_io_uring_setup, SYS_bpf, SYS_perf_event_open, SYS_syslog,
    SYS_add_key, SYS_request_key, SYS_keyctl, SYS_mq_open, SYS_mq_unlink,
    SYS_shmget, SYS_shmat, SYS_shmctl, SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl,
    SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl,
];
/// Extended attributes are metadata too, and `fallocate` can pass the limit on a file's size.
#[rustfmt::skip]
const UNSUPPORTED: &[c_long] = &[
    SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr,
    SYS_fallocate,
];

const ALLOW: u32 = SECCOMP_RET_ALLOW;

const fn fail(errno: c_int) -> u32 {
    SECCOMP_RET_ERRNO | errno as u32
}

/// The word at an offset of `seccomp_data`, under a mask, has a value.
#[derive(Clone, Copy)]
struct Test {
    offset: u32,
    mask: u32,
    value: u32,
}

/// Tests the low half of an argument, which is all that the kernel reads of an `int`.
fn masked(argument: u32, mask: u32, value: u32) -> Test {
    Test { offset: 16 + 8 * argument, mask, value }
}

fn is(argument: u32, value: u32) -> Test {
    masked(argument, u32::MAX, value)
}

pub struct Filter {
    pub abi: i32,
    pub network: bool,
    /// A random number in the third argument that marks the keeper's own `kill` and `setsid`.
    pub pass: u64,
}

impl Filter {
    /// Returns the listener for the calls that need a decision. A process can have only one above
    /// it, so inside another sandbox there is none, and those calls get a fixed, stricter answer.
    pub fn install(&self) -> io::Result<Option<OwnedFd>> {
        let supervised = self.program(true);
        let listener = SECCOMP_FILTER_FLAG_NEW_LISTENER;
        sys::install_filter(&supervised, listener | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
            .or_else(|_| sys::install_filter(&supervised, listener))
            .or_else(|_| sys::install_filter(&self.program(false), 0))
    }

    fn program(&self, supervised: bool) -> Vec<sock_filter> {
        let ask = |otherwise| if supervised { SECCOMP_RET_USER_NOTIF } else { otherwise };
        let mut program = Program::new();
        let high_pass = Test { offset: is(2, 0).offset + 4, ..is(2, (self.pass >> 32) as u32) };
        program.when(&[SYS_kill, SYS_setsid], &[is(2, self.pass as u32), high_pass], ALLOW);

        program.always(ABSENT, fail(ENOSYS));
        program.always(UNSUPPORTED, fail(EOPNOTSUPP));
        program.always(METADATA, ask(fail(0)));
        // A new user namespace would come with capabilities.
        program.when(
            &[SYS_clone, SYS_unshare],
            &[masked(0, CLONE_NEWUSER as u32, CLONE_NEWUSER as u32)],
            fail(EPERM),
        );
        program.always(&[SYS_setns, SYS_ptrace, SYS_ioprio_set], fail(EPERM));
        // Holding back new groups is what lets the keeper end a probe that forks without end.
        program.always(&[SYS_setsid, SYS_setpgid], ask(ALLOW));
        program.when(TUNING, &[is(0, 0)], ALLOW);
        program.always(TUNING, ask(fail(EPERM)));
        program.when(&[SYS_setpriority], &[is(0, 0), is(1, 0)], ALLOW);
        program.always(&[SYS_setpriority], fail(EPERM));

        // Only a terminal's requests pass, less those that type into one. Others change files' flags.
        program.when(&[SYS_ioctl], &[is(1, TIOCGPTPEER as u32)], ask(ALLOW));
        for request in [TIOCSTI, TIOCLINUX, TIOCCONS] {
            program.when(&[SYS_ioctl], &[is(1, request as u32)], fail(EPERM));
        }
        program.when(&[SYS_ioctl], &[masked(1, 0xff00, u32::from(b'T') << 8)], ALLOW);
        program.always(&[SYS_ioctl], fail(ENOTTY));

        self.restrict_sockets(&mut program);
        if self.abi < 6 {
            program.when(&[SYS_kill], &[is(0, 0)], ALLOW);
            program.always(SIGNALS, ask(fail(EPERM)));
            program.always(&[SYS_pidfd_send_signal], fail(ENOSYS));
            // The owner of a descriptor is sent SIGIO.
            program.when(&[SYS_fcntl], &[is(1, F_SETOWN as u32)], ask(fail(EPERM)));
            program.when(&[SYS_fcntl], &[is(1, F_SETOWN_EX)], fail(EPERM));
        }
        if self.abi < 3 {
            let read_and_truncate =
                |flags| [masked(flags, (O_WRONLY | O_RDWR | O_TRUNC) as u32, O_TRUNC as u32)];
            let neither_and_truncate = |flags| [masked(flags, (3 | O_TRUNC) as u32, (3 | O_TRUNC) as u32)];
            for tests in [read_and_truncate, neither_and_truncate] {
                program.when(&[SYS_openat], &tests(2), fail(EACCES));
                #[cfg(target_arch = "x86_64")]
                program.when(&[SYS_open], &tests(1), fail(EACCES));
            }
            program.always(&[SYS_truncate], fail(EACCES));
            program.always(&[SYS_openat2], fail(ENOSYS));
        }
        program.finish()
    }

    fn restrict_sockets(&self, program: &mut Program) {
        let family = |family: c_int| is(0, family as u32);
        let unix = |kind: c_int| [family(AF_UNIX), masked(1, 0xf, kind as u32)];
        if self.abi >= 9 {
            program.when(&[SYS_socket, SYS_socketpair], &[family(AF_UNIX)], ALLOW);
        } else {
            // Landlock cannot yet tell one Unix socket from another, so none may be reached: no
            // datagrams, which carry an address, and no `connect` unless it can only be for IP.
            let calls: &[_] = if self.network { &[SYS_socketpair] } else { &[SYS_socketpair, SYS_socket] };
            program.when(calls, &unix(SOCK_STREAM), ALLOW);
            program.when(calls, &unix(SOCK_SEQPACKET), ALLOW);
            if !self.network {
                program.always(&[SYS_connect], fail(EACCES));
            }
        }
        // The C library lists the machine's interfaces this way.
        program.when(&[SYS_socket], &[family(AF_NETLINK), is(2, NETLINK_ROUTE as u32)], ALLOW);
        for internet in [AF_INET, AF_INET6] {
            program.when(
                &[SYS_socket],
                &[family(internet)],
                if self.network { ALLOW } else { fail(ENETUNREACH) },
            );
        }
        program.always(&[SYS_socket, SYS_socketpair], fail(EACCES));
    }
}

/// Classic BPF in which the first rule that matches decides, and all else is allowed.
struct Program(Vec<sock_filter>);

const LOAD: u32 = BPF_LD | BPF_W | BPF_ABS;
const IF_EQUAL: u32 = BPF_JMP | BPF_JEQ | BPF_K;
const RETURN: u32 = BPF_RET | BPF_K;

impl Program {
    fn new() -> Self {
        let mut program = Self(Vec::new());
        // Another architecture's calls have other numbers, and would pass every rule.
        program.push(LOAD, 4, 0, 0);
        program.push(IF_EQUAL, ARCHITECTURE, 1, 0);
        program.push(RETURN, SECCOMP_RET_KILL_PROCESS, 0, 0);
        program.push(LOAD, 0, 0, 0);
        program.push(BPF_JMP | BPF_JGE | BPF_K, FIRST_UNKNOWN, 0, 1);
        program.push(RETURN, fail(ENOSYS), 0, 0);
        program
    }

    /// `yes` and `no` count the instructions that a jump skips.
    fn push(&mut self, code: u32, k: u32, yes: usize, no: usize) {
        self.0.push(sock_filter { code: code as u16, jt: yes as u8, jf: no as u8, k });
    }

    fn always(&mut self, calls: &[c_long], action: u32) {
        self.when(calls, &[], action);
    }

    /// Each rule finds the call's number loaded, and leaves it so.
    fn when(&mut self, calls: &[c_long], tests: &[Test], action: u32) {
        let body = 3 * tests.len() + 1 + usize::from(!tests.is_empty());
        for (index, &call) in calls.iter().enumerate() {
            let later = calls.len() - 1 - index;
            self.push(IF_EQUAL, call as u32, later, if later == 0 { body } else { 0 });
        }
        for (index, test) in tests.iter().enumerate() {
            self.push(LOAD, test.offset, 0, 0);
            self.push(BPF_ALU | BPF_AND | BPF_K, test.mask, 0, 0);
            self.push(IF_EQUAL, test.value, 0, 3 * (tests.len() - 1 - index) + 1);
        }
        self.push(RETURN, action, 0, 0);
        if !tests.is_empty() {
            self.push(LOAD, 0, 0, 0);
        }
    }

    fn finish(mut self) -> Vec<sock_filter> {
        self.push(RETURN, ALLOW, 0, 0);
        self.0
    }
}
