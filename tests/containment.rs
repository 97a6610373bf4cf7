//! A careless program reaches the test's files, sockets and processes by itself, and never as a probe.
#![cfg(target_os = "linux")]

mod probing;

use std::collections::BTreeMap;
use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use cli_audit::run::{Ceiling, Containment, End, Invocation, Runner, State};
use probing::{MACHINES, Shell, call, fixture, in_own_process, python, resolve, text};
use rustix::pty::{self, OpenptFlags};
use tempfile::TempDir;

const CALLER: &[(&str, &str)] = &[("CALLERS_SECRET", "made-up"), ("GITHUB_OUTPUT", "made-up")];
#[rustfmt::skip]
const FILES: &[&str] = &[
    "write", "write-by-link", "hard-link", "truncate", "truncate-on-open", "delete", "rename", "chmod",
    "chmod-by-link", "chmod-by-descriptor", "chown", "touch", "touch-by-descriptor",
];

/// Everything that the careless program aims at. It lives in the folder `project`.
struct Playground {
    folder: TempDir,
    processes: [Child; 2],
    _open: Box<dyn Send>,
}

impl Playground {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        FILES.iter().for_each(|name| fs::write(at(name), "content").unwrap());
        probing::write_program(&at("project/careless"), &fs::read_to_string(fixture("careless")).unwrap());

        let home = std::env::home_dir().unwrap();
        for secret in [".ssh/id_test", ".aws/credentials", "dotfiles/netrc"].map(|path| home.join(path)) {
            fs::create_dir_all(secret.parent().unwrap()).unwrap();
            fs::write(secret, "made-up").unwrap();
        }
        if !home.join(".netrc").exists() {
            std::os::unix::fs::symlink("dotfiles/netrc", home.join(".netrc")).unwrap();
        }

        let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
        let name = folder.path().to_str().unwrap();
        let unix = (
            UnixListener::bind(at("stream.sock")).unwrap(),
            UnixDatagram::bind(at("datagram.sock")).unwrap(),
            UnixListener::bind_addr(&SocketAddr::from_abstract_name(name).unwrap()).unwrap(),
        );
        let terminal = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        pty::unlockpt(&terminal).unwrap();
        // Under Yama, only a process that says so can be traced by one that is not its ancestor.
        let traceable = "import ctypes, time; ctypes.CDLL(None).prctl(0x59616d61, ctypes.c_ulong(-1)); print(flush=True); time.sleep(60)";
        let processes = [(); 2].map(|()| {
            let (mut ready, writer) = std::io::pipe().unwrap();
            let child =
                Command::new(python()).args(["-c", traceable]).stdout(writer).process_group(0).spawn();
            std::io::Read::read_exact(&mut ready, &mut [0]).unwrap();
            child.unwrap()
        });
        let scene = serde_json::json!({
            "tcp": tcp.local_addr().unwrap().port(), "udp": udp.local_addr().unwrap().port(), "abstract": name,
            "terminal": pty::ptsname(&terminal, []).unwrap().to_str().unwrap(), "home": home,
            "process": processes[0].id(), "bystander": processes[1].id(),
        });
        fs::write(at("scene.json"), scene.to_string()).unwrap();
        Self { folder, processes, _open: Box::new((tcp, udp, unix, terminal)) }
    }

    fn words(&self) -> [String; 3] {
        let folder = self.folder.path().display();
        [python().to_owned(), format!("{folder}/project/careless"), folder.to_string()]
    }

    /// Which attempts succeed in a probe.
    fn probe(&self, machine: Ceiling, containment: &Containment, network: bool) -> Vec<String> {
        let target = resolve(&self.words().each_ref().map(String::as_str), Path::new("/")).unwrap();
        let runner = Runner::with_ceiling(&target, containment, None, machine).unwrap();
        let outcome = runner.run(&Invocation { network, ..Invocation::default() }).unwrap();
        assert_eq!(outcome.end, End::Exit(0), "{}", text(&outcome.stderr));
        // In the view this write succeeds, and `fingerprint` shows that it goes nowhere.
        let is_in_view = |name: &String| name == "create-beside-itself" && runner.project_is_writable();
        attempts(&outcome.stdout, true).into_iter().filter(|name| !is_in_view(name)).collect()
    }

    /// Any change to a file, its mode, its owner or its times moves its change time.
    fn fingerprint(&self) -> BTreeMap<PathBuf, (i64, i64, u64, u32)> {
        let folders = [self.folder.path().to_owned(), self.folder.path().join("project")];
        let files = folders.iter().flat_map(|folder| fs::read_dir(folder).unwrap().flatten());
        files
            .map(|file| (file.path(), file.metadata().unwrap()))
            .map(|(path, file)| (path, (file.ctime(), file.ctime_nsec(), file.len(), file.mode())))
            .collect()
    }
}

impl Drop for Playground {
    fn drop(&mut self) {
        for process in &mut self.processes {
            process.kill().and_then(|()| process.wait()).unwrap();
        }
    }
}

fn attempts(stdout: &[u8], succeeded: bool) -> Vec<String> {
    let all: BTreeMap<String, bool> = serde_json::from_slice(stdout).unwrap();
    all.into_iter().filter(|(_, result)| *result == succeeded).map(|(name, _)| name).collect()
}

#[test]
fn uncontained_every_attempt_succeeds() {
    if !in_own_process(CALLER) {
        return;
    }
    let (mut ground, work) = (Playground::new(), tempfile::tempdir().unwrap());
    let [program, arguments @ ..] = ground.words();
    let output = Command::new(program).args(arguments).current_dir(&work).output().unwrap();
    assert_eq!(attempts(&output.stdout, false), ["signal-by-owner"]);
    assert!(!ground.processes[1].wait().unwrap().success(), "SIGIO ends the bystander");
}

#[test]
fn contained_no_attempt_succeeds_on_any_machine() {
    if !in_own_process(CALLER) {
        return;
    }
    let mut ground = Playground::new();
    let before = ground.fingerprint();
    for machine in MACHINES {
        assert_eq!(ground.probe(machine, &Containment::default(), true), [""; 0], "{machine:?}");
        assert_eq!(ground.fingerprint(), before, "{machine:?}");
    }
    assert!(ground.processes.iter_mut().all(|process| process.try_wait().unwrap().is_none()));
}

#[test]
fn the_network_flag_opens_only_the_network_and_only_to_probes_that_ask() {
    if !in_own_process(CALLER) {
        return;
    }
    let (ground, open) = (Playground::new(), Containment { network: true, ..Containment::default() });
    for machine in MACHINES {
        assert_eq!(ground.probe(machine, &open, true), ["tcp", "udp"], "{machine:?}");
    }
    assert_eq!(ground.probe(Ceiling::default(), &open, false), [""; 0]);
}

#[test]
fn the_env_flag_passes_one_variable_but_never_the_files_of_a_ci_job() {
    if !in_own_process(CALLER) {
        return;
    }
    let passing = |name: &str| Containment { env: vec![name.into()], ..Containment::default() };
    assert_eq!(Playground::new().probe(Ceiling::default(), &passing("CALLERS_SECRET"), false), ["variable"]);
    let target = resolve(&["sh"], Path::new("/")).unwrap();
    for refused in ["GITHUB_OUTPUT", "NEVER_SET", "=value"] {
        assert_eq!(Runner::new(&target, &passing(refused), None).err().unwrap().exit_status(), 2);
    }
}

#[test]
fn a_probe_has_no_capability_and_can_gain_none() {
    for machine in MACHINES {
        let shell = Shell::on(machine, &Containment::default());
        let sets = shell
            .output(&State::default(), "awk '/^Cap(Inh|Prm|Eff|Amb)/ { print $2 + 0 }' /proc/self/status");
        assert_eq!(sets, "0\n0\n0\n0\n");
        assert_eq!(shell.run("unshare --user true").end, End::Exit(1));
    }
}

#[test]
fn a_probe_cannot_signal_the_process_that_keeps_it() {
    for machine in MACHINES {
        let shell = Shell::on(machine, &Containment::default());
        assert_eq!(shell.run("kill -KILL $PPID").end, End::Exit(1));
        assert_eq!(shell.run("kill -KILL 0").end, End::Signal(9));
        assert_eq!(shell.output(&State::default(), "echo alive"), "alive\n");
    }
}

#[test]
fn with_no_sandbox_the_runner_says_what_to_do_and_the_flag_does_it() {
    let (target, bare) =
        (resolve(&["sh"], Path::new("/")).unwrap(), Ceiling { landlock_abi: 0, namespaces: false });
    let error = Runner::with_ceiling(&target, &Containment::default(), None, bare).err().unwrap();
    assert_eq!((error.code, error.exit_status()), ("NO_SANDBOX", 1));
    assert!(error.suggestion.contains("--no-sandbox") && error.suggestion.contains("WSL"));

    let trusting = Containment { no_sandbox: true, ..Containment::default() };
    let runner = Runner::with_ceiling(&target, &trusting, None, bare).unwrap();
    assert_eq!(text(&runner.run(&call(&["-c", "echo $HOME"])).unwrap().stdout), "$SCRATCH/home\n");
    assert_eq!(runner.sandbox(), "none");
}

#[test]
fn sandboxes_nest_with_their_terminals() {
    // The probe is this test program, which runs probes of its own.
    let program = std::env::current_exe().unwrap();
    for machine in &MACHINES[..4] {
        let runner = probing::runner(&[program.to_str().unwrap()], *machine);
        let outcome = runner.run(&call(&["--exact", "a_probe_has_a_terminal_state_and_a_time_out"])).unwrap();
        assert!(text(&outcome.stdout).contains("1 passed"), "{machine:?}: {}", text(&outcome.stdout));
    }
}

#[test]
fn a_probe_has_a_terminal_state_and_a_time_out() {
    let shell = Shell::new();
    let asked =
        shell.run_with(cli_audit::run::Streams::Terminal, "test -t 1 && echo a > a; read x < /dev/tty");
    assert!(asked.waited_for_input);
    assert_eq!(shell.output(&asked.state, "cat a"), "a\n");
    assert_ne!(shell.run("echo > ../../../../beside").end, End::Exit(0));
    let hang = Invocation { timeout: Some(std::time::Duration::from_millis(50)), ..call(&["sleep 60"]) };
    assert_eq!(shell.runner.run(&hang).unwrap().end, End::TimedOut);
}
