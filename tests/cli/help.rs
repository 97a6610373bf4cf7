use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::workspace::{Workspace, assert_holds, column, commands};

fn project_file(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap()
}

#[test]
fn the_json_help_lists_every_command_of_the_human_help() {
    let workspace = Workspace::new();
    let listed = |group: &str| -> Vec<String> {
        let page = workspace.call(&format!("{group} --help --human")).stdout;
        let rows = page.split("Commands:\n").nth(1).unwrap().lines().take_while(|row| !row.is_empty());
        let names =
            rows.filter(|row| !row.starts_with("   ")).map(|row| row.split_whitespace().next().unwrap());
        names.map(|name| format!("{group} {name}").trim().to_owned()).collect()
    };
    let leaves =
        listed("").into_iter().flat_map(|name| if name == "issue" { listed(&name) } else { vec![name] });
    assert_eq!(column(&commands().into(), "name"), leaves.collect::<Vec<_>>());
}

#[test]
fn each_command_has_help_of_its_own_with_a_valid_output_schema() {
    let workspace = Workspace::new();
    for entry in commands() {
        let own = workspace.call(&format!("{} --help", entry["name"].as_str().unwrap())).json(0);
        assert_eq!((&own["name"], &own["parameters"]), (&entry["name"], &entry["parameters"]));
        assert!(jsonschema::meta::is_valid(&own["output_schema"]));
        for example in own["examples"].as_array().unwrap() {
            // With --help in front, the example is parsed and not run.
            workspace.call(&example.as_str().unwrap().replacen("cli-audit", "--help", 1)).json(0);
        }
    }
}

#[test]
fn parameters_have_their_types_defaults_and_choices() {
    let help = Workspace::new().call("check --help").json(0);
    let parameter =
        |name: &str| help["parameters"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap();
    assert_eq!(parameter("--require")["default"], "agent-friendly");
    assert_eq!(parameter("--depth")["enum"], json!(["quick", "normal", "exhaustive"]));
    assert_eq!(
        (&parameter("--timeout")["type"], &parameter("--timeout")["default"]),
        (&json!("number"), &json!(5))
    );
    assert_eq!(parameter("--jobs")["type"], "integer");
    assert_eq!(parameter("--rule")["repeatable"], true);
    assert_eq!([&parameter("--sandbox")["default"], &parameter("--network")["default"]], [true, false]);
}

#[test]
fn the_brief_and_the_version_need_no_arguments_on_any_command() {
    let workspace = Workspace::new();
    assert_eq!(workspace.call("--brief").stdout, project_file("agent/brief.md"));
    assert_eq!(
        workspace.call("issue create --version").stdout,
        format!("cli-audit {}\n", env!("CARGO_PKG_VERSION"))
    );
    assert_eq!(workspace.call("--version --agent").json(0)["version"], env!("CARGO_PKG_VERSION"));
}

#[test]
fn a_response_carries_the_whole_agent_folder_in_under_2_kb() {
    let workspace = Workspace::new();
    let reply = workspace.call("issue list");
    assert!(reply.stdout.len() < 2000);
    let response = reply.json(0);
    for folder in ["rules", "skills"] {
        let files = Path::new(env!("CARGO_MANIFEST_DIR")).join("agent").join(folder).read_dir().unwrap();
        assert_eq!(files.count(), response[folder].as_array().unwrap().len());
    }
    for (name, content) in
        column(&response["rules"], "name").iter().zip(column(&response["rules"], "content"))
    {
        assert!(project_file(&format!("agent/rules/{name}.md")).ends_with(&format!("---\n{content}\n")));
    }
    for command in column(&response["skills"], "command") {
        let skill = workspace.call(command.trim_start_matches("cli-audit")).result();
        assert_eq!(
            skill["content"],
            project_file(&format!("agent/skills/{}.md", skill["name"].as_str().unwrap()))
        );
    }
}

#[test]
fn the_mcp_schema_has_a_tool_for_each_command() {
    let tools = Workspace::new().call("--mcp-schema").json(0)["tools"].take();
    let names: Vec<_> =
        column(&commands().into(), "name").iter().map(|name| name.replace(' ', "_")).collect();
    assert_eq!(column(&tools, "name"), names);
    let accepts = |name: &str, input: Value| {
        let tool = tools.as_array().unwrap().iter().find(|tool| tool["name"] == name).unwrap();
        jsonschema::is_valid(&tool["inputSchema"], &input)
    };
    assert!(accepts("check", json!({"target": ["./tool"], "layer": ["core"], "jobs": 2, "dry-run": true})));
    assert!(!accepts("check", json!({"depth": "deep"})));
    assert!(!accepts("issue_show", json!({})));
}

#[test]
fn bash_completes_the_flags_and_values_of_a_command() {
    let workspace = Workspace::new();
    workspace.write("script", &workspace.call("completions bash").stdout);
    let complete = r#"source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        $(complete -p cli-audit | grep -o ' _cli[^ ]*') cli-audit "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
        echo "${COMPREPLY[@]}""#;
    for (line, offered) in
        [("ch", "check"), ("check --req", "--require"), ("issue create --type ba", "bad-output")]
    {
        let mut bash = Command::new("bash");
        bash.args(["-c", complete]).arg(workspace.path("script")).arg("cli-audit").args(line.split(' '));
        assert_eq!(String::from_utf8(bash.output().unwrap().stdout).unwrap().trim(), offered);
    }
}

#[test]
fn zsh_loads_its_completions() {
    if Command::new("zsh").arg("--version").output().is_err() {
        return eprintln!("skipped: there is no zsh");
    }
    let workspace = Workspace::new();
    workspace.write("script", &workspace.call("completions zsh").stdout);
    let load = r#"autoload compinit; compinit -u -D; source "$0"; echo $_comps[cli-audit]"#;
    let loaded = Command::new("zsh").args(["-fc", load]).arg(workspace.path("script")).output().unwrap();
    assert_eq!(String::from_utf8(loaded.stdout).unwrap(), "_cli-audit\n");
}

#[test]
fn the_commands_page_names_every_command_and_flag() {
    let page = project_file("docs/commands.md");
    for command in commands() {
        assert_holds(&page, command["name"].as_str().unwrap());
        for flag in column(&command["parameters"], "name").iter().filter(|name| name.starts_with("--")) {
            assert_holds(&page, &flag.replace("--no-", "--"));
        }
    }
}
