//! A throw-away home and working folder in which to call the binary.

use std::ffi::OsStr;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub struct Workspace(TempDir);

/// What one call did.
#[derive(Debug)]
pub struct Reply {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Workspace {
    pub fn new() -> Self {
        let workspace = Self(TempDir::new().unwrap());
        std::fs::create_dir_all(workspace.path("")).unwrap();
        workspace
    }

    /// `name` in the working folder, which lies two folders down.
    pub fn path(&self, name: &str) -> PathBuf {
        self.home().join("a/b").join(name)
    }

    pub fn home(&self) -> PathBuf {
        self.0.path().canonicalize().unwrap()
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text).unwrap();
        let mode = if text.starts_with("#!") { 0o755 } else { 0o644 };
        std::fs::set_permissions(path, PermissionsExt::from_mode(mode)).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        assert_holds(&self.read(name), old);
        self.write(name, &self.read(name).replace(old, new));
    }

    pub fn command(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cli-audit"));
        command.args(arguments).current_dir(self.path("")).env_clear();
        command.env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", self.home());
        command
    }

    /// Calls the binary with the words of `line`, quoted as for a shell.
    pub fn call(&self, line: &str) -> Reply {
        self.command(shlex::split(line).unwrap()).output().unwrap().into()
    }
}

impl From<Output> for Reply {
    fn from(output: Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().unwrap(), stdout, stderr }
    }
}

impl Reply {
    /// The whole of stdout, after a call that exited with `status`.
    #[track_caller]
    pub fn json(&self, status: i32) -> Value {
        assert_eq!(self.status, status, "{self:#?}");
        serde_json::from_str(&self.stdout).unwrap()
    }

    #[track_caller]
    pub fn result(&self) -> Value {
        assert_eq!(self.stderr, "");
        self.json(0)["result"].take()
    }

    /// The result of a call that printed one and then closed its gate.
    #[track_caller]
    pub fn stopped(&self) -> Value {
        let result = self.json(30)["result"].take();
        let error: Value = serde_json::from_str(self.stderr.lines().last().unwrap()).unwrap();
        assert_eq!(error["code"], "GATE_FAILED");
        result
    }

    /// The message and suggestion of a call that printed this error and nothing else.
    #[track_caller]
    pub fn refusal(&self, status: i32, code: &str) -> String {
        assert_eq!((self.status, self.stdout.as_str()), (status, ""), "{self:#?}");
        let error: Value = serde_json::from_str(&self.stderr).unwrap();
        assert_eq!((&error["error"], &error["code"]), (&true.into(), &code.into()), "{error}");
        let [message, suggestion] = ["message", "suggestion"].map(|key| error[key].as_str().unwrap());
        assert!(!message.is_empty() && !suggestion.is_empty());
        format!("{message}\n{suggestion}")
    }
}

/// The entries of the root's help.
pub fn commands() -> Vec<Value> {
    Workspace::new().call("--help").json(0)["commands"].as_array().unwrap().clone()
}

/// The text at `key` of each item of a JSON list.
pub fn column(list: &Value, key: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap().to_owned()).collect()
}

#[track_caller]
pub fn assert_holds(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

/// A project that holds the tool `./notes`.
pub fn notes_project() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("AGENTS.md", "# notes\n");
    workspace.write("notes", include_str!("notes.sh"));
    workspace
}

/// The result of the rule `id` in a report.
pub fn rule<'a>(report: &'a Value, id: &str) -> &'a Value {
    let dimensions = report["dimensions"].as_array().unwrap().iter();
    dimensions
        .flat_map(|dimension| dimension["rules"].as_array().unwrap())
        .find(|rule| rule["id"] == id)
        .unwrap()
}
