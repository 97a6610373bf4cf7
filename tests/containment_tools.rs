//! What good programs need still works inside the sandbox.
#![cfg(target_os = "linux")]

mod probing;

use cli_audit::run::{Ceiling, Containment, End, Runner, State};
use probing::{MACHINES, Shell, call, in_own_process, python, resolve, runner, text, write_program};

#[track_caller]
fn prints(runner: &Runner, args: &[&str], expected: &str) {
    let outcome = runner.run(&call(args)).unwrap();
    let seen = (outcome.end, text(&outcome.stdout), text(&outcome.stderr));
    assert_eq!(seen, (End::Exit(0), expected.into(), String::new()), "under {}", runner.sandbox());
}

#[test]
fn a_shell_tool_can_use_devices_and_signal_its_own_children() {
    let line = "echo x > /dev/null; head -c 1 /dev/urandom | wc -c > /dev/stdout
        timeout 0.01 sleep 60; echo $?; sleep 60 & kill $!; wait $! 2> /dev/null; echo $?; nice true";
    for machine in MACHINES {
        assert_eq!(
            Shell::on(machine, &Containment::default()).output(&State::default(), line),
            "1\n124\n143\n"
        );
    }
}

#[test]
fn a_python_tool_can_use_asyncio_children_terminals_and_files() {
    let program = "
import asyncio, os, shutil, signal, sqlite3, subprocess, tempfile
asyncio.run(asyncio.sleep(0))
child = subprocess.Popen(['sleep', '60'], start_new_session=True)
os.killpg(child.pid, signal.SIGTERM)
os.openpty()
sqlite3.connect('db').execute('create table t (c)')
os.utime('db', (5, 7))
print(child.wait(), os.stat(shutil.copy2('db', tempfile.mkdtemp())).st_mtime)";
    MACHINES.iter().for_each(|&machine| prints(&runner(&[python()], machine), &["-c", program], "-15 7.0\n"));
}

#[test]
fn a_python_tool_can_use_locks_in_shared_memory() {
    let shell = Shell::new();
    if !shell.runner.project_is_writable() {
        return eprintln!("skipped: this machine allows no namespaces");
    }
    let line = format!("{} -c 'import multiprocessing as m; m.Lock()' && touch /dev/shm/left", python());
    assert_eq!(shell.output(&State::default(), &line), "");
    assert_eq!(shell.output(&State::default(), "ls /dev/shm"), "");
}

#[test]
fn a_node_tool_can_start_children_and_list_interfaces() {
    let program = "require('os').networkInterfaces(); require('fs').copyFileSync('/bin/sh', 'copy');
        const child = require('child_process').spawn('sleep', ['60']);
        child.on('exit', (_, signal) => console.log(signal)).kill()";
    MACHINES.iter().for_each(|&machine| prints(&runner(&["node"], machine), &["-e", program], "SIGTERM\n"));
}

#[test]
fn a_java_tool_finds_the_throw_away_home_and_says_nothing_of_it() {
    if resolve(&["java"], "/".as_ref()).is_err() {
        return eprintln!("skipped: there is no Java");
    }
    let outcome =
        runner(&["java"], MACHINES[2]).run(&call(&["-XshowSettings:properties", "-version"])).unwrap();
    let settings = text(&outcome.stderr);
    assert!(settings.contains("user.home = $SCRATCH/home") && !settings.contains("Picked up"), "{settings}");
}

#[test]
fn a_module_is_found_from_the_callers_folder_and_compiled_once() {
    let project = tempfile::tempdir().unwrap();
    write_program(&project.path().join("pyproject.toml"), "");
    write_program(&project.path().join("mytool/__init__.py"), "");
    let main = "import mytool, os; print(os.path.exists(mytool.__cached__))";
    write_program(&project.path().join("mytool/__main__.py"), main);
    let target = resolve(&[python(), "-m", "mytool"], project.path()).unwrap();
    for machine in &MACHINES[..2] {
        let runner = Runner::with_ceiling(&target, &Containment::default(), None, *machine).unwrap();
        let outcome = runner.run(&call(&[])).unwrap();
        assert_eq!((text(&outcome.stdout), outcome.state), ("True\n".into(), State::default()));
    }
    assert!(!project.path().join("mytool/__pycache__").exists());
}

#[test]
fn a_tool_that_saves_no_compiled_files_keeps_those_of_the_standard_library() {
    let project = tempfile::tempdir().unwrap();
    write_program(&project.path().join("pyproject.toml"), "");
    write_program(&project.path().join("mytool/__init__.py"), "");
    let main = project.path().join("main.py");
    write_program(&main, "import sys; sys.dont_write_bytecode = True; print(sys.pycache_prefix)");
    prints(&runner(&[python(), main.to_str().unwrap()], MACHINES[1]), &[], "None\n");
}

#[test]
fn a_shim_finds_its_manager_and_version_and_sees_nothing_of_the_callers_settings() {
    if !in_own_process(&[("NO_COLOR", "1"), ("CI", "true"), ("GITHUB_ACTIONS", "true"), ("COLUMNS", "40")]) {
        return;
    }
    let home = std::env::home_dir().unwrap();
    let shim =
        "#!/bin/sh\necho ${ASDF_DATA_DIR##*/} $ASDF_MY_TOOL_VERSION $COLUMNS $NO_COLOR$CI$GITHUB_ACTIONS\n";
    write_program(&home.join(".asdf/shims/my-tool"), shim);
    write_program(&home.join(".tool-versions"), "# pinned\r\nmy-tool 1.2.3\r\n");
    let shim = home.join(".asdf/shims/my-tool");
    prints(&runner(&[shim.to_str().unwrap()], Ceiling::default()), &[], ".asdf 1.2.3 200\n");
}

#[test]
fn a_lone_script_can_store_data_beside_itself() {
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("my tööl, v1:2/tool");
    write_program(&script, "#!/bin/sh\necho 1 > \"$0.data\"\n");
    let runner = runner(&[script.to_str().unwrap()], Ceiling::default());
    assert_eq!(runner.project_is_writable(), Shell::new().runner.project_is_writable());
    let state = runner.run(&call(&[])).unwrap().state;
    assert_eq!(state.entries().contains_key("project/tool.data"), runner.project_is_writable());
}
