//! Whatever a target does, its probe comes back, says what happened, and leaves nothing behind.
#![cfg(target_os = "linux")]

mod probing;

use std::time::Duration;

use cli_audit::run::{Ceiling, Containment, End, Invocation, Outcome, Runner, State, Streams};
use probing::{MACHINES, Shell, call, fixture, in_own_process, is_running, python, resolve, runner, text};

/// Long enough that only a probe that never ends reaches it, however busy the machine is.
const PATIENT: Duration = Duration::from_secs(60);

fn unruly(mode: &str, machine: Ceiling, streams: Streams, timeout: Duration) -> Outcome {
    let marker = format!("marker-{}-{:?}", std::process::id(), std::thread::current().id());
    let runner = runner(&[fixture("unruly").to_str().unwrap()], machine);
    let outcome =
        runner.run(&Invocation { streams, timeout: Some(timeout), ..call(&[mode, &marker]) }).unwrap();
    assert!(!is_running(&marker), "{mode} left a process");
    outcome
}

fn end_of(mode: &str) -> End {
    unruly(mode, Ceiling::default(), Streams::OpenPipe, PATIENT).end
}

#[test]
fn a_probe_that_never_returns_is_ended_at_the_time_out() {
    for mode in ["hang", "spin", "ignore-term", "server"] {
        let outcome = unruly(mode, MACHINES[2], Streams::OpenPipe, Duration::from_millis(150));
        assert_eq!((outcome.end, outcome.waited_for_input), (End::TimedOut, false), "{mode}");
    }
}

#[test]
fn a_probe_that_stops_itself_is_ended_without_the_time_out() {
    assert_eq!(unruly("stop", Ceiling::default(), Streams::OpenPipe, Duration::MAX).end, End::TimedOut);
}

#[test]
fn children_neither_hold_up_a_probe_nor_outlive_it() {
    for machine in MACHINES {
        let held = unruly("hold-stdout", machine, Streams::OpenPipe, PATIENT);
        assert_eq!((held.end, text(&held.stdout).trim()), (End::Exit(0), r#"{"result": "done"}"#));
        assert_eq!(unruly("daemon", machine, Streams::OpenPipe, PATIENT).end, End::Exit(0));
    }
}

#[test]
fn a_flood_is_cut_short() {
    for (mode, streams) in [("flood-stdout", Streams::OpenPipe), ("flood-stderr", Streams::Terminal)] {
        let outcome = unruly(mode, Ceiling::default(), streams, PATIENT);
        assert_eq!(outcome.end, End::OverLimit("output"));
        assert_eq!(outcome.stdout.len() + outcome.stderr.len(), 64 << 10);
    }
}

#[test]
fn filling_the_disk_ends_the_probe_and_leaves_no_folder() {
    if !in_own_process(&[]) {
        return;
    }
    for mode in ["fill-disk", "fill-disk-in-parts", "many-files", "deep-folders"] {
        assert_eq!(end_of(mode), End::OverLimit("disk"), "{mode}");
    }
    assert_eq!(std::fs::read_dir(std::env::temp_dir()).unwrap().count(), 0);
}

#[test]
fn a_slot_works_again_after_a_probe_filled_it() {
    let shell = Shell::new();
    assert_eq!(shell.run("truncate -s 40M a b").end, End::OverLimit("disk"));
    assert_eq!(shell.output(&State::default(), "ls"), "");
}

#[test]
fn a_large_file_that_every_probe_writes_is_kept_once() {
    let shell = Shell::new();
    for _ in 0..10 {
        assert_eq!(shell.run("truncate -s 15M ~/cache").end, End::Exit(0));
    }
}

#[test]
fn forking_without_end_is_ended() {
    for (mode, machine) in [("fork", 0), ("fork-doubling", 2), ("fork-sessions", 2)] {
        let outcome = unruly(mode, MACHINES[machine], Streams::OpenPipe, PATIENT);
        assert_eq!(outcome.end, End::OverLimit("processes"), "{mode}");
    }
}

#[test]
fn a_pager_and_an_editor_are_no_prompt() {
    for (mode, status) in [("pager", 0), ("editor", 1)] {
        let outcome = unruly(mode, Ceiling::default(), Streams::Terminal, PATIENT);
        assert_eq!((outcome.end, outcome.waited_for_input), (End::Exit(status), false));
    }
}

#[test]
fn a_prompt_is_noticed_and_given_the_end_of_input() {
    let node = "require('readline').createInterface(process.stdin, process.stderr).question('? ', () => {})";
    let prompts = [
        ["sh", "-c", "read answer"],
        ["sh", "-c", "cat | cat"],
        [python(), "-c", "input()"],
        [python(), "-c", "import select; select.select([0], [], [])"],
        [python(), "-c", "import select; p = select.poll(); p.register(0, 1)\nwhile not p.poll(50): pass"],
        ["node", "-e", node],
    ];
    for words in prompts {
        let runner = runner(&words, MACHINES[2]);
        for streams in [Streams::OpenPipe, Streams::Terminal] {
            let outcome = runner.run(&Invocation { streams, ..Invocation::default() }).unwrap();
            assert!(
                outcome.waited_for_input && matches!(outcome.end, End::Exit(_)),
                "{words:?}: {outcome:?}"
            );
        }
    }
}

#[test]
fn dev_tty_is_the_probes_own_terminal_or_none() {
    assert!(unruly("read-tty", Ceiling::default(), Streams::Terminal, PATIENT).waited_for_input);
    let piped = unruly("read-tty", Ceiling::default(), Streams::OpenPipe, PATIENT);
    assert!(!piped.waited_for_input && text(&piped.stderr).contains("No such device"));
}

#[test]
fn a_prompt_that_repeats_is_ended() {
    for streams in [Streams::OpenPipe, Streams::Terminal] {
        let outcome = unruly("ask-forever", Ceiling::default(), streams, Duration::from_secs(5));
        assert!(outcome.waited_for_input && matches!(outcome.end, End::TimedOut | End::OverLimit("output")));
    }
}

#[test]
fn sleeping_peeking_and_reading_other_pipes_are_no_wait() {
    let peek = "import select, time\nfor _ in range(40): time.sleep(0.02); assert not select.select([0], [], [], 0)[0]";
    let query =
        "import os, tty; tty.setraw(1); os.write(1, b'\\x1b[6n'); assert os.read(1, 9).endswith(b'R')";
    let quiet = [
        (["sh", "-c", "sleep 0.3 | cat"], Streams::OpenPipe),
        ([python(), "-c", peek], Streams::OpenPipe),
        ([python(), "-c", query], Streams::Terminal),
        (["node", "-e", "process.stdin.isTTY; setTimeout(() => {}, 800)"], Streams::Terminal),
    ];
    for (words, streams) in quiet {
        let outcome =
            runner(&words, Ceiling::default()).run(&Invocation { streams, ..Invocation::default() }).unwrap();
        assert_eq!((outcome.end, outcome.waited_for_input), (End::Exit(0), false), "{words:?}");
    }
}

#[test]
fn the_time_out_grows_for_a_slow_start_unless_the_user_chose_it() {
    let target = resolve(&["sh"], "/".as_ref()).unwrap();
    let after = |chosen: Option<u64>, startup| {
        let runner = Runner::new(&target, &Containment::default(), chosen.map(Duration::from_secs)).unwrap();
        runner.calibrate(Duration::from_millis(startup));
        runner.timeout().as_secs()
    };
    assert_eq!([after(None, 1), after(None, 2000), after(Some(1), 2000)], [5, 20, 1]);
}

#[test]
fn an_argument_that_no_program_can_take_does_not_end_the_audit() {
    let shell = Shell::new();
    assert_eq!(shell.run(&"x".repeat(3 << 20)).end, End::Exit(126));
    assert_eq!(shell.output(&State::default(), "echo cut\0here"), "cut\n");
}
