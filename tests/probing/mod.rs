//! Runs small programs through the runner, for the tests of containment and of misbehaving targets.
#![allow(dead_code)]

use std::fs;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use cli_audit::run::{Ceiling, Containment, Entry, Invocation, Outcome, Runner, State, Streams};
use cli_audit::target::Target;
use tempfile::TempDir;

/// This machine as it is, as GitHub's runners are, and as older kernels are.
pub const MACHINES: [Ceiling; 5] = [
    Ceiling { landlock_abi: i32::MAX, namespaces: true },
    Ceiling { landlock_abi: 7, namespaces: false },
    Ceiling { landlock_abi: 4, namespaces: false },
    Ceiling { landlock_abi: 4, namespaces: true },
    Ceiling { landlock_abi: 2, namespaces: false },
];

/// Writes in a child process: a file that is open here while another test forks cannot be started.
pub fn write_program(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let write = ["-c", r#"printf %s "$0" > "$1" && chmod 755 "$1""#, text];
    assert!(Command::new("sh").args(write).arg(path).status().unwrap().success());
}

pub fn resolve(words: &[&str], base: &Path) -> cli_audit::Result<Target> {
    Target::resolve(&words.iter().map(|word| word.to_string()).collect::<Vec<_>>(), base, None)
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/careless").join(name)
}

pub fn call(args: &[&str]) -> Invocation {
    Invocation { args: args.iter().map(Into::into).collect(), ..Invocation::default() }
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

pub fn file(content: &str, mode: u32) -> Entry {
    Entry::File { content: content.as_bytes().into(), mode }
}

/// A project whose one program runs its argument as a shell line, with `$PROJECT` set.
pub struct Shell {
    pub runner: Runner,
    pub project: TempDir,
}

impl Shell {
    pub fn new() -> Self {
        Self::on(Ceiling::default(), &Containment::default())
    }

    pub fn on(ceiling: Ceiling, containment: &Containment) -> Self {
        let project = tempfile::tempdir().unwrap();
        write_program(&project.path().join("tool"), "#!/bin/sh\nPROJECT=${0%/*}\neval \"$1\"\n");
        fs::create_dir(project.path().join("agent")).unwrap();
        fs::write(project.path().join("agent/brief.md"), "brief\n").unwrap();
        let target = resolve(&["./tool"], project.path()).unwrap();
        Self { runner: Runner::with_ceiling(&target, containment, None, ceiling).unwrap(), project }
    }

    pub fn run(&self, line: &str) -> Outcome {
        self.run_from(&State::default(), line)
    }

    pub fn run_from(&self, state: &State, line: &str) -> Outcome {
        self.runner.run(&Invocation { state: state.clone(), ..call(&[line]) }).unwrap()
    }

    pub fn run_with(&self, streams: Streams, line: &str) -> Outcome {
        self.runner.run(&Invocation { streams, ..call(&[line]) }).unwrap()
    }

    /// The stdout of a line that must succeed.
    #[track_caller]
    pub fn output(&self, state: &State, line: &str) -> String {
        let outcome = self.run_from(state, line);
        assert_eq!(outcome.end, cli_audit::run::End::Exit(0), "{line}: {}", text(&outcome.stderr));
        text(&outcome.stdout)
    }
}

/// Whether any process has `marker` on its command line.
pub fn is_running(marker: &str) -> bool {
    let lines =
        fs::read_dir("/proc").unwrap().flatten().flat_map(|entry| fs::read(entry.path().join("cmdline")));
    lines.into_iter().any(|line| text(&line).contains(marker))
}

/// Whether this is the run of the calling test in a process of its own, with a made-up home and
/// these variables. In the first process it starts that run, and checks that it passes.
pub fn in_own_process(variables: &[(&str, &str)]) -> bool {
    const MARK: &str = "CLI_AUDIT_TEST_IN_OWN_PROCESS";
    if std::env::var_os(MARK).is_some() {
        return true;
    }
    let folder = tempfile::tempdir().unwrap();
    let [home, temp] = ["home", "tmp"].map(|name| folder.path().join(name));
    [&home, &temp].iter().for_each(|path| fs::create_dir(path).unwrap());
    let output = Command::new(std::env::current_exe().unwrap())
        .args([std::thread::current().name().unwrap(), "--exact", "--nocapture"])
        .envs([(MARK, &home), ("HOME", &home), ("TMPDIR", &temp)])
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    assert!(text(&output.stdout).contains("1 passed"), "{}{}", text(&output.stdout), text(&output.stderr));
    false
}

/// The real Python behind any version manager's shim, which is slow to start.
pub fn python() -> &'static str {
    static PYTHON: LazyLock<String> = LazyLock::new(|| {
        let output =
            Command::new("python3").args(["-c", "import sys; print(sys.executable, end='')"]).output();
        text(&output.unwrap().stdout)
    });
    &PYTHON
}

pub fn runner(words: &[&str], ceiling: Ceiling) -> Runner {
    let target = resolve(words, &std::env::temp_dir()).unwrap();
    Runner::with_ceiling(&target, &Containment::default(), None, ceiling).unwrap()
}
