//! Finding the program that some words name, and the project that it belongs to.

mod probing;

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;

use cli_audit::target::Target;
use probing::{in_own_process, resolve, write_program};
use tempfile::TempDir;

/// A folder of scripts. A path that ends in a slash is a folder.
struct Layout {
    root: PathBuf,
    _folder: Option<TempDir>,
}

impl Layout {
    fn new(paths: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { root: folder.path().canonicalize().unwrap(), _folder: Some(folder) }.with(paths)
    }

    fn with(self, paths: &[&str]) -> Self {
        for path in paths {
            match path.strip_suffix('/') {
                Some(folder) => fs::create_dir_all(self.root.join(folder)).unwrap(),
                None => self.write(path, "#!/bin/sh\n"),
            }
        }
        self
    }

    fn write(&self, path: &str, text: &str) {
        write_program(&self.root.join(path), text);
    }

    fn target(&self, line: &str) -> Target {
        resolve(&line.split(' ').collect::<Vec<_>>(), &self.root).unwrap()
    }

    /// The later words, with `@` for the layout's folder.
    fn arguments(&self, line: &str) -> String {
        self.target(line).argv[1..].join(" ").replace(self.root.to_str().unwrap(), "@")
    }

    fn project(&self, line: &str) -> Option<String> {
        Some(self.target(line).project_root?.strip_prefix(&self.root).unwrap().display().to_string())
    }
}

#[test]
fn each_reason_not_to_start_has_its_own_error() {
    let layout = Layout::new(&["folder/", "plain", "here"]);
    fs::set_permissions(layout.root.join("plain"), fs::Permissions::from_mode(0o644)).unwrap();
    symlink("nowhere", layout.root.join("dangling")).unwrap();
    layout.write("orphan", "#!/no/such/python\n");
    layout.write("orphan-env", "#!/usr/bin/env -S no-such-python -u\n");
    layout.write("crlf", "#!/usr/bin/env sh\r\n");
    layout.write("text", "echo hello\n");
    for (line, status, cause) in [
        ("./absent", 20, "does not exist"),
        ("./dangling", 20, "is a link"),
        ("here", 20, "on PATH"),
        ("sh absent.sh", 20, "absent.sh does not exist"),
        ("./plain", 11, "not executable"),
        ("./folder", 1, "is a folder"),
        ("./orphan", 1, "interpreter /no/such/python"),
        ("./orphan-env", 1, "interpreter no-such-python"),
        ("./crlf", 1, "CRLF"),
        ("./text", 1, "starts with #!"),
        ("", 2, "no target"),
    ] {
        let error = resolve(&line.split(' ').collect::<Vec<_>>(), &layout.root).unwrap_err();
        assert!(error.exit_status() == status && error.message.contains(cause), "{line}: {error:?}");
    }
}

#[test]
fn an_unreadable_program_is_refused() {
    let layout = Layout::new(&["locked"]);
    fs::set_permissions(layout.root.join("locked"), fs::Permissions::from_mode(0o000)).unwrap();
    assert_eq!(resolve(&["./locked"], &layout.root).unwrap_err().exit_status(), 11);
}

#[test]
fn the_name_is_the_tools_and_not_its_launchers() {
    let layout =
        Layout::new(&["bin/python3.12", "bin/java", "bin/node", "bin/git", "my.tool", "tool.py", "x.jar"])
            .with(&["pkg/__main__.py", "hook.js", "cli.mjs"]);
    for (line, name) in [
        ("./my.tool", "my.tool"),
        ("./tool.py", "tool"),
        ("bin/python3.12 -X dev -u tool.py", "tool"),
        ("bin/python3.12 -m mytool.cli", "mytool"),
        ("bin/python3.12 pkg", "pkg"),
        ("bin/java -Xmx1g -jar x.jar", "x"),
        ("bin/java -cp x.jar com.example.Main", "Main"),
        ("bin/node -r ./hook.js cli.mjs", "cli"),
        ("env A=1 ./tool.py", "tool"),
        ("bin/git -C . tool.py", "git"),
    ] {
        assert_eq!(layout.target(line).name, name, "{line}");
    }
}

#[test]
fn relative_paths_are_made_absolute_and_commands_are_not() {
    let layout =
        Layout::new(&["bin/java", "bin/tool", "x.jar", "lib/", "out/", "test/", "conf.toml", "script"]);
    assert_eq!(layout.arguments("bin/java -jar lib/../x.jar"), "-jar @/x.jar");
    assert_eq!(layout.arguments("bin/java -cp x.jar:lib/*:out Main"), "-cp @/x.jar:@/lib/*:@/out Main");
    assert_eq!(layout.arguments("bin/tool --config=conf.toml test a.b"), "--config=@/conf.toml test a.b");
    assert_eq!(layout.arguments("sh script test"), "@/script test");
    assert_eq!(layout.arguments("sh -e script"), "-e @/script");
}

#[test]
fn a_link_is_kept_for_starting_and_followed_for_the_project() {
    let layout = Layout::new(&["project/Cargo.toml", "project/target/release/tool", "links/"]);
    symlink("../project/target/release/tool", layout.root.join("links/alias")).unwrap();
    let target = layout.target("links/alias");
    assert_eq!((&*target.name, target.argv[0].as_ref()), ("alias", &*layout.root.join("links/alias")));
    assert_eq!(layout.project("links/alias").unwrap(), "project");
}

#[test]
fn the_root_is_the_nearest_folder_that_belongs_to_the_program() {
    for (paths, root) in [
        (&["p/bin/tool", "p/AGENTS.md", ".git/"][..], Some("p")),
        (&["p/tool", "p/agent/", "Cargo.toml"], Some("p")),
        (&["p/dist/cli/tool", "p/package.json", "agent/", ".git/"], Some("p")),
        (&["p/src/pkg/tool", "p/src/pkg/agent/__init__.py", "p/src/agent/mod.rs", "p/go.mod"], Some("p")),
        (&["p/src/tool", "p/src/AGENTS.md", "p/agent/", "p/setup.py"], Some("p")),
        (&["p/scripts/tool", "p/.git"], Some("p")),
        (
            &["node_modules/@s/p/bin/tool", "node_modules/@s/p/package.json", ".git/"],
            Some("node_modules/@s/p"),
        ),
        (&["node_modules/.bin/tool", "package.json"], None),
        (&[".venv/bin/tool", ".venv/pyvenv.cfg", "pyproject.toml"], None),
        (&["manager/versions/1.0/bin/tool", "manager/.git/"], None),
        (&["lone/tool"], None),
    ] {
        assert_eq!(Layout::new(paths).project(paths[0]).as_deref(), root, "{paths:?}");
    }
}

#[test]
fn a_workspace_is_the_root_of_its_members() {
    let layout = Layout::new(&["packages/cli/tool", "packages/cli/package.json", "agent/"]);
    layout.write("package.json", r#"{"workspaces": ["packages/*"]}"#);
    assert_eq!(layout.project("packages/cli/tool").unwrap(), "");
}

#[test]
fn an_installed_program_never_takes_a_repository_in_the_home_folder() {
    if !in_own_process(&[]) {
        return;
    }
    let home = Layout { root: std::env::home_dir().unwrap().canonicalize().unwrap(), _folder: None };
    let programs =
        ["bin/tool", ".local/bin/tool", ".cargo/bin/tool", ".manager/libexec/a/tool", "go/bin/tool"];
    let home = home.with(&programs).with(&[".git/", "AGENTS.md", "package.json", ".manager/.git/"]);
    assert_eq!(programs.map(|program| home.project(program)), [const { None }; 5]);
    assert_eq!(home.target("sh").project_root, None);
}

#[test]
fn a_command_of_an_environment_belongs_to_the_folder_that_it_was_installed_from() {
    let layout = Layout::new(&["venv/bin/tool", "venv/bin/pip", "venv/pyvenv.cfg", "my project/", ".git/"]);
    let record = "venv/lib/python3.12/site-packages/my_tool-1.0.dist-info";
    layout.write(&format!("{record}/entry_points.txt"), "[console_scripts]\ntool = my_tool.cli:main\n");
    let origin = format!(r#"{{"url": "file://{}/my%20project", "dir_info": {{}}}}"#, layout.root.display());
    layout.write(&format!("{record}/direct_url.json"), &origin);
    assert_eq!(layout.project("venv/bin/tool").unwrap(), "my project");
    assert_eq!(layout.project("venv/bin/pip"), None);
}

#[test]
fn a_target_of_several_words_finds_its_root_from_the_callers_folder() {
    let layout =
        Layout::new(&["venv/bin/python", "venv/pyvenv.cfg", "pyproject.toml", "src/mytool/__main__.py"]);
    for line in ["venv/bin/python -m mytool", "venv/bin/python -m installed", "sh src/mytool/__main__.py"] {
        assert_eq!(layout.project(line).unwrap(), "", "{line}");
    }
}

#[test]
fn a_root_that_the_user_names_wins_and_must_exist() {
    let layout = Layout::new(&["tool", "agent/", "other/"]);
    let with_root = |root: &str| Target::resolve(&["./tool".into()], &layout.root, Some(root.as_ref()));
    assert_eq!(with_root("other").unwrap().project_root.unwrap(), layout.root.join("other"));
    assert_eq!(["absent", "tool"].map(|root| with_root(root).unwrap_err().exit_status()), [20, 2]);
}

#[test]
fn a_shim_belongs_to_the_folder_that_its_command_was_installed_from() {
    let layout =
        Layout::new(&["manager/shims/tool", "manager/versions/3.12/bin/tool", "manager/.git/", "source/"]);
    let record = "manager/versions/3.12/lib/python3.12/site-packages/tool-1.dist-info";
    layout.write(&format!("{record}/entry_points.txt"), "[console_scripts]\ntool=tool:main\n");
    layout.write(
        &format!("{record}/direct_url.json"),
        &format!(r#"{{"url": "file://{}/source"}}"#, layout.root.display()),
    );
    assert_eq!(layout.project("manager/shims/tool").unwrap(), "source");
}

#[test]
fn a_shell_line_needs_only_the_variables_of_the_tools_own_installer() {
    if !in_own_process(&[("RUSTUP_HOME", "/toolchains"), ("NVM_DIR", "/nvm"), ("PYTHONPATH", "/lib")]) {
        return;
    }
    let layout = Layout::new(&["proxies/cargo", "proxies/rustup", "plain", "python3", "mytool.py"]);
    let pair = |name: &str, value: &str| (name.to_owned(), value.to_owned());
    assert_eq!(layout.target("./plain").env, []);
    assert!(layout.target("./plain").probe_env.contains(&pair("NVM_DIR", "/nvm")));
    assert_eq!(layout.target("proxies/cargo").env, [pair("RUSTUP_HOME", "/toolchains")]);
    let path = format!("{}:/lib", layout.root.display());
    assert_eq!(layout.target("./python3 -m mytool").env, [pair("PYTHONPATH", &path)]);
}
