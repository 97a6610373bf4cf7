use crate::workspace::{Reply, Workspace, assert_holds, commands};

/// A call for each free-text or path parameter that the help declares, with `{}` for its value.
fn open_parameters(only_paths: bool) -> Vec<Vec<String>> {
    let mut calls = Vec::new();
    for command in commands() {
        let parameters = command["parameters"].as_array().unwrap();
        let open = parameters.iter().filter(|it| it["type"] == "string" && it["enum"].is_null());
        for tried in open.filter(|it| !only_paths || it["format"] == "path") {
            let mut call = shlex::split(command["name"].as_str().unwrap()).unwrap();
            for parameter in parameters.iter().filter(|it| *it == tried || it["required"] == true) {
                if parameter["positional"].is_null() {
                    call.push(parameter["name"].as_str().unwrap().to_owned());
                }
                call.push(
                    if parameter == tried { "{}" } else { parameter["enum"][0].as_str().unwrap_or("x") }
                        .into(),
                );
            }
            calls.push(call);
        }
    }
    assert!(calls.len() > 20);
    calls
}

fn with_value(workspace: &Workspace, call: &[String], value: &str) -> Reply {
    workspace.command(call.iter().map(|word| word.replace("{}", value))).output().unwrap().into()
}

fn fake_key(prefix: &str, length: usize) -> String {
    format!("{prefix}FAKE{}", "0".repeat(length - 4))
}

#[test]
fn every_open_parameter_refuses_shell_syntax_controls_and_keys() {
    let workspace = Workspace::new();
    let key = fake_key("ghp_", 36);
    for call in open_parameters(false) {
        for (value, code) in
            [("a;b", "SHELL_CHARACTERS"), ("a\u{1b}b", "CONTROL_CHARACTER"), (&key, "SECRET_IN_ARGUMENT")]
        {
            with_value(&workspace, &call, value).refusal(2, code);
        }
    }
}

#[test]
fn every_path_parameter_refuses_a_climb_and_a_file_of_secrets() {
    let workspace = Workspace::new();
    for call in open_parameters(true) {
        let refusal = with_value(&workspace, &call, "../../far").refusal(2, "PATH_TRAVERSAL");
        assert!(refusal.ends_with(workspace.home().join("far").to_str().unwrap()), "{refusal}");
        with_value(&workspace, &call, "prod.env").refusal(2, "SENSITIVE_PATH");
    }
}

#[test]
fn each_form_of_a_guarded_value_is_refused_and_no_key_is_quoted() {
    let workspace = Workspace::new();
    for value in ["a|b", "a&&b", "a$(b)", "a`b`", &format!("{};", "a".repeat(65_000))] {
        workspace.call(&format!("check -- tool '{value}'")).refusal(2, "SHELL_CHARACTERS");
    }
    for key in [fake_key("sk-", 48), fake_key("AKIA", 16), fake_key("github_pat_", 82)] {
        for line in [format!("check --env TOKEN={key}"), format!("check --require {key}")] {
            assert!(!workspace.call(&line).refusal(2, "SECRET_IN_ARGUMENT").contains("FAKE"));
        }
    }
    workspace.write("id.pem", "secret");
    std::os::unix::fs::symlink("id.pem", workspace.path("link.txt")).unwrap();
    for path in [".env", ".env.local", "keys/ID.KEY", "id.pem", "link.txt"] {
        workspace
            .call(&format!("issue create --type bug --message-file {path}"))
            .refusal(2, "SENSITIVE_PATH");
    }
    std::fs::create_dir(workspace.path("rules.env")).unwrap();
    workspace.call("rules --rules-dir rules.env").refusal(2, "SENSITIVE_PATH");
    assert!(!workspace.call("rules --rules-dir rules.env/").stderr.contains("SENSITIVE_PATH"));
    workspace.call("check .././../tool").refusal(2, "PATH_TRAVERSAL");
    workspace.call("check --command 'a\nb'").refusal(2, "CONTROL_CHARACTER");
    workspace.call(&format!("check {}", "a".repeat(9000))).refusal(2, "ARGUMENT_TOO_LONG");
}

#[test]
fn honest_text_passes() {
    let workspace = Workspace::new();
    for message in
        ["R&D costs $5 (../../ too)", "two\n\tlines", "the task-runner-with-a-very-long-name", "naïve 日本"]
    {
        assert_eq!(
            workspace.call(&format!("issue create --type bug --message '{message}'")).result()["message"],
            message
        );
    }
}

#[test]
fn a_file_one_folder_up_carries_what_an_argument_may_not() {
    let workspace = Workspace::new();
    assert_holds(
        &workspace.call("issue create --type bug --message 'a | b'").refusal(2, "SHELL_CHARACTERS"),
        "--message-file",
    );
    workspace.write("../note.txt", "\u{feff}a | b\r\nc; d\r\n");
    assert_eq!(
        workspace.call("issue create --type bug --message-file ../note.txt").result()["message"],
        "a | b\nc; d"
    );
}
