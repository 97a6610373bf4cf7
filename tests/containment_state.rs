//! A probe's files go in and come out as a value, and its streams are what was asked for.
#![cfg(target_os = "linux")]

mod probing;

use std::fs;

use cli_audit::run::{Ceiling, Containment, End, Entry, Invocation, State, Streams};
use probing::{MACHINES, Shell, call, file, text};
use proptest::collection::vec;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use proptest::{prop_assert_eq, proptest};
use rayon::prelude::*;

fn paths(state: &State) -> Vec<&str> {
    state.entries().keys().map(String::as_str).collect()
}

#[test]
fn status_and_streams_come_back_apart() {
    let shell = Shell::new();
    let outcome = shell.run("echo out; printf 'err\\377' >&2; exit 3");
    assert_eq!(
        (outcome.end, &outcome.stdout[..], &outcome.stderr[..]),
        (End::Exit(3), &b"out\n"[..], &b"err\xff"[..])
    );
    assert!(outcome.first_stderr.is_some() && !outcome.waited_for_input);
    assert_eq!(shell.run("kill -SEGV $$").end, End::Signal(11));
    assert_eq!(shell.runner.starts(), 2);
}

#[test]
fn written_files_are_state_and_reach_only_the_probes_that_ask_for_them() {
    let shell = Shell::new();
    let made =
        shell.run("mkdir ~/.tool; echo one > ~/.tool/db; ln -s db ~/.tool/link; echo x > $TMPDIR/x").state;
    assert_eq!(paths(&made), ["home/.tool", "home/.tool/db", "home/.tool/link"]);
    assert_eq!(shell.output(&State::default(), "find ~ $TMPDIR -mindepth 1"), "");
    assert_eq!(shell.output(&made, "cat ~/.tool/link"), "one\n");
    assert_eq!(shell.run_from(&made, "cat ~/.tool/db; touch ~/.tool/db").state, made);
    assert_eq!(paths(&shell.run_from(&made, "rm -r ~/.tool").state), [""; 0]);
}

#[test]
fn a_rewrite_of_the_same_size_is_seen() {
    let shell = Shell::new();
    let mut state = State::default().with("work/a/b/n", file("0", 0o644));
    for number in 1..10 {
        state = shell.run_from(&state, &format!("printf {number} 1<> n")).state;
        assert_eq!(state.entries()["work/a/b/n"], file(&number.to_string(), 0o644));
    }
}

#[test]
fn stored_paths_work_in_any_slot() {
    for machine in MACHINES {
        let shell = Shell::on(machine, &Containment::default());
        let line = "echo data > file; echo $PWD/file > ~/path; ln -s $PWD/file ~/link; sleep 0.05";
        let states: Vec<_> = (0..4).into_par_iter().map(|_| shell.run(line).state).collect();
        assert!(states.iter().all(|state| *state == states[0]));
        (0..4).into_par_iter().for_each(|_| {
            let seen = shell.output(&states[0], "cat ~/path $(cat ~/path) ~/link; sleep 0.02");
            assert_eq!(seen, "$SCRATCH/work/a/b/file\ndata\ndata\n");
        });
    }
}

#[test]
fn scratch_is_expanded_at_the_start_of_a_value() {
    let arguments = call(&["test \"$2 $3\" = \"$HOME --to=$HOME\"", "$SCRATCH/home", "--to=$SCRATCH/home"]);
    assert_eq!(Shell::new().runner.run(&arguments).unwrap().end, End::Exit(0));
}

#[test]
fn modes_are_kept_and_bind_root_too() {
    for machine in MACHINES {
        let shell = Shell::on(machine, &Containment::default());
        let planted = State::default().with("work/a/b/locked", file("secret", 0));
        let denied = shell.run_from(&planted, "cat locked");
        assert!(text(&denied.stderr).contains("Permission denied"));
        assert_eq!(denied.state, planted);
        let changed =
            shell.run("echo a > a; chmod 0 a; echo b > b; chmod 750 $PWD/b; cp -p b c; mkdir -m 0 d").state;
        assert_eq!(changed.entries()["work/a/b/a"], file("a\n", 0));
        assert_eq!(changed.entries()["work/a/b/c"], file("b\n", 0o750));
    }
}

#[test]
fn links_and_fifos_that_a_probe_leaves_are_never_followed() {
    let (shell, outside) = (Shell::new(), tempfile::tempdir().unwrap());
    fs::write(outside.path().join("private"), "private").unwrap();
    let line = format!("mkfifo ../fifo; cd /; rm -r ~; ln -s {} ~", outside.path().display());
    let left = shell.run(&line).state;
    assert!(matches!(left.entries().values().collect::<Vec<_>>()[..], [Entry::Link(_)]));
    let next = left.with("home/planted", file("x", 0o644)).with("../escaped", file("x", 0o644));
    assert_eq!(shell.output(&next, "ls ~"), "planted\n");
    assert_eq!(fs::read_dir(outside.path()).unwrap().count(), 1);
}

#[test]
fn a_probe_that_wrecks_its_folders_does_not_harm_the_next() {
    let shell = Shell::new();
    for line in [
        "rm -rf ~/../*",
        "chmod 0 . .. ~ ~/..",
        "touch \"$(printf '\\377')\"",
        "rmdir $TMPDIR; touch $TMPDIR",
    ] {
        shell.run(line);
        assert_eq!(shell.output(&State::default(), "touch x ~/x $TMPDIR/x; ls"), "x\n", "after {line}");
    }
}

#[test]
fn writes_to_the_project_come_back_as_state_and_leave_it_as_it_was() {
    let shell = Shell::new();
    if !shell.runner.project_is_writable() {
        return eprintln!("skipped: this machine allows no namespaces");
    }
    let made = shell.run("cd $PROJECT; echo 1 > data; echo more >> agent/brief.md; mkdir __pycache__").state;
    assert_eq!(paths(&made), ["project/agent/brief.md", "project/data"]);
    assert_eq!(shell.output(&State::default(), "cd $PROJECT; cat agent/brief.md; test ! -e data"), "brief\n");
    assert_eq!(shell.output(&made, "cd $PROJECT; cat data agent/brief.md"), "1\nbrief\nmore\n");
    assert_eq!(shell.run(": 1<> $PROJECT/agent/brief.md").state, State::default());

    for (line, left) in [("rm agent/*", ""), ("rm -r agent; mkdir agent; touch agent/new", "new\n")] {
        let removed = shell.run(&format!("cd $PROJECT; {line}")).state;
        assert_eq!(removed.entries()["project/agent/brief.md"], Entry::Removed);
        assert_eq!(shell.output(&State::default(), "ls $PROJECT/agent"), "brief.md\n");
        assert_eq!(shell.output(&removed, "ls $PROJECT/agent"), left);
    }
    assert_eq!(fs::read_to_string(shell.project.path().join("agent/brief.md")).unwrap(), "brief\n");
    assert_eq!(fs::read_dir(shell.project.path()).unwrap().count(), 2);
}

#[test]
fn without_namespaces_the_project_is_read_only() {
    let shell = Shell::on(Ceiling { namespaces: false, ..Ceiling::default() }, &Containment::default());
    assert!(!shell.runner.project_is_writable());
    assert!(shell.runner.sandbox().ends_with("read-only project"));
    assert!(text(&shell.run("echo 1 > $PROJECT/data").stderr).contains("Permission denied"));
}

#[test]
fn given_input_arrives_whole_and_is_no_wait() {
    let shell = Shell::new();
    let input = Streams::Input(vec![b'x'; 300_000].into());
    let outcome = shell.run_with(input.clone(), "wc -c");
    assert_eq!((text(&outcome.stdout).trim(), outcome.waited_for_input), ("300000", false));
    assert_eq!(shell.run_with(input, "true").end, End::Exit(0));
}

#[test]
fn terminals_pass_bytes_unchanged_and_keep_the_streams_apart() {
    for machine in MACHINES {
        let shell = Shell::on(machine, &Containment::default());
        let line =
            "test -t 0 -a -t 1 -a -t 2 && echo tty > /dev/tty && echo out > /dev/stdout && echo err >&2";
        let outcome = shell.run_with(Streams::Terminal, line);
        assert_eq!((text(&outcome.stdout), text(&outcome.stderr)), ("out\n".into(), "err\n".into()));
    }
}

#[test]
fn a_closed_stdout_raises_sigpipe() {
    assert_eq!(Shell::new().run_with(Streams::ClosedStdout(None), "echo lost").end, End::Signal(13));
}

#[test]
fn no_descriptor_is_inherited() {
    assert_eq!(Shell::new().output(&State::default(), "exec ls /proc/self/fd"), "0\n1\n2\n3\n");
}

#[test]
fn passed_values_are_masked_and_json_stays_json() {
    let env = ["TOKEN=s3cr\"et", "PIN=123456", "DEBUG=true"].map(String::from).to_vec();
    let shell = Shell::on(Ceiling::default(), &Containment { env, ..Containment::default() });
    let line = r#"echo $TOKEN $COLOUR; printf '%s\n' "[\"s3cr\\\"et\", $PIN, $DEBUG]""#;
    let configured = Invocation { env: vec![("COLOUR".into(), "green".into())], ..call(&[line]) };
    assert_eq!(text(&shell.runner.run(&configured).unwrap().stdout), "*** green\n[\"***\", 999999, true]\n");
    assert_eq!(shell.runner.mask("a s3cr\"et b"), "a *** b");
}

#[test]
fn a_config_can_name_the_scratch_folder_but_cannot_move_the_home() {
    let env = vec![("HOME".into(), "/elsewhere".into()), ("STORE".into(), "$SCRATCH/home/db".into())];
    let outcome = Shell::new().runner.run(&Invocation { env, ..call(&["test $STORE = ~/db"]) }).unwrap();
    assert_eq!(outcome.end, End::Exit(0));
}

/// Whatever a slot held before, a state lays out the files that the probe which made it left.
#[test]
fn a_state_is_replayed_exactly_in_any_order() {
    const STEPS: [&str; 12] = [
        "echo 0 >> a",
        "rm -rf a",
        "mkdir -p a/b; echo 1 > a/b/c",
        "ln -s agent a",
        "chmod 700 tool",
        "rm -rf agent",
        "mkdir -p agent/sub; echo 2 > agent/sub/new",
        "echo 3 >> agent/brief.md",
        "echo 4 > agent",
        "rm -f a/b/c",
        "mv agent/brief.md moved",
        "rm -rf agent/sub",
    ];
    const SHOW: &str =
        "find $HOME $PROJECT -type d -print -o -type l -printf '%p %l\\n' -o -printf '%p %m %s\\n' | sort";
    let shell = Shell::new();
    let seen = std::cell::RefCell::new(vec![(State::default(), shell.output(&State::default(), SHOW))]);
    let config = Config {
        cases: 80,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    proptest!(config, |(from: Index, steps in vec(select(&STEPS[..]), 1..4), at_home: bool)| {
        let (state, files) = from.get(&seen.borrow()).clone();
        let line = format!("{SHOW} >&2; cd {}; ({}) 2> /dev/null; {SHOW}", if at_home { "~" } else { "$PROJECT" }, steps.join("; "));
        let outcome = shell.run_from(&state, &line);
        prop_assert_eq!(text(&outcome.stderr), files, "from {:?}", state);
        seen.borrow_mut().push((outcome.state, text(&outcome.stdout)));
    });
}
