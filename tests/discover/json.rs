//! The shapes of JSON help.

use serde_json::{Value, json};

use super::{brief, explore, names, one_page, outline, surface, table};

fn outline_of(help: Value) -> Vec<String> {
    outline(&one_page(&help.to_string()))
}

#[test]
fn commands_are_found_in_lists_maps_and_envelopes() {
    let shapes = [
        json!({"commands": [{"name": "pot add"}, {"name": "pot list"}]}),
        json!({"commands": [{"name": "pot"}, {"name": "pot add"}, {"name": "pot list"}]}),
        json!({"result": {"commands": [{"command": "tool pot add"}, {"command": "tool pot list"}]}}),
        json!({"data": {"commands": {"pot": {"subcommands": {"add": "Add", "list": "List"}}}}}),
        json!({"commands": [{"name": "pot", "commands": [{"name": "pot add"}, "list"]}]}),
        json!({"commands": {"Pots": [{"name": "pot add"}, {"name": "pot list"}]}}),
    ];
    for shape in shapes {
        assert_eq!(outline_of(shape.clone()), ["pot add", "pot list"], "{shape}");
    }
}

#[test]
fn a_declared_name_is_a_command_however_it_is_spelled() {
    let help =
        json!({"commands": [{"name": "añadir"}, {"name": "c++"}, {"name": "<command>"}, {"name": "b"}]});
    assert_eq!(outline_of(help), ["añadir", "c++", "b"]);
}

#[test]
fn a_bare_name_is_an_operand_where_another_command_spells_out_its_dashes() {
    let command =
        |name, parameter| json!({"name": name, "parameters": [{"name": parameter, "type": "string"}]});
    let help = json!({"commands": [command("add", "--size"), command("show", "id")]});
    assert_eq!(outline_of(help), ["add --size", "show <id>~"]);
}

#[test]
fn parameters_are_found_in_every_shape() {
    let shapes = [
        json!({"parameters": [{"name": "id", "required": true}, {"name": "--size", "type": "int"}]}),
        json!({"params": {"id": {"positional": true, "optional": false}, "size": {"type": "integer"}}}),
        json!({"arguments": [{"name": "<id>"}], "options": [{"long": "size", "type": "integer"}]}),
        json!({"args": [{"name": "id", "kind": "positional", "required": true}, {"flag": "--size <N>"}]}),
        json!({"usage": "tool add <id> [--size N]"}),
        json!({"usage": "add <id> [--size N]", "parameters": [{"name": "id"}, {"name": "size"}]}),
    ];
    for mut shape in shapes {
        shape["name"] = "add".into();
        assert_eq!(outline_of(json!({"commands": [shape, "b"]}))[0], "add <id>! --size:Integer", "{shape}");
    }
}

#[test]
fn a_schema_gives_types_choices_and_presence() {
    let schema = json!({"type": "object", "required": ["kind"], "properties": {
        "kind": {"type": "string", "enum": ["clay", "tin"]},
        "tags": {"type": "array", "items": {"type": "string"}},
        "wet": {"type": "boolean", "default": false},
    }});
    let found = outline_of(json!({"commands": [{"name": "add", "inputSchema": schema}]}));
    assert_eq!(found, ["add --kind!~{clay,tin} --tags*~ --wet:Switch~=false"]);
}

#[test]
fn declared_holds_only_what_the_help_states() {
    let sun = json!({"name": "--sun", "description": "One of full, shade (default: full)"});
    let root = json!({"help": "Pots", "commands": [{"name": "add <id>", "parameters": [sun]}, "b"]});
    let own = json!({"name": "add", "destructive": false, "rules": [], "issue": "text",
        "parameters": [{"name": "--sun", "optional": true}]});
    let found = surface(&[("--help", 0, &root.to_string()), ("add --help", 0, &own.to_string())]);
    let add = &found.commands[0];
    assert_eq!(brief(&add.parameters), "--sun{full,shade}=full <id>!");
    let declared = add.parameters[0].declared.as_ref().unwrap();
    assert_eq!(declared["required"], false);
    assert!(["type", "enum", "default"].iter().all(|key| !declared.contains_key(*key)));
    assert!(add.parameters[1].declared.is_none());
    assert_eq!(
        add.declared.as_ref().unwrap().keys().collect::<Vec<_>>(),
        ["name", "parameters", "destructive"]
    );
    assert_eq!(add.description, "");
}

#[test]
fn the_root_help_again_adds_nothing_even_when_it_varies() {
    let answer =
        |args: &str| (0, json!({"help": "Pots", "asked": args, "commands": ["add", "list"]}).to_string());
    let found = explore(&[], answer).0.unwrap();
    assert_eq!(names(&found), ["add", "list"]);
    assert!(found.commands.iter().all(|command| command.description.is_empty()));
}

#[test]
fn a_tool_without_subcommands_is_one_command() {
    let parameters = json!([{"name": "file", "type": "path", "positional": true}]);
    let shapes = [
        json!({"help": "Counts", "commands": [], "parameters": parameters}),
        json!({"help": "Counts", "commands": [{"name": "tool", "parameters": parameters}]}),
    ];
    for shape in shapes {
        let found = one_page(&shape.to_string());
        assert_eq!(outline(&found), ["<file>:File"]);
        assert!(found.first_word_is_data);
    }
}

#[test]
fn the_tools_own_work_stands_beside_the_commands_of_the_spec() {
    let parameters = json!([{"name": "file", "required": true}]);
    for name in ["", "(default)", "tool"] {
        let help = json!({"commands": [{"name": name, "parameters": parameters}, "skills", "issue list"]});
        assert_eq!(outline_of(help), ["--file!~", "skills", "issue list"], "{name}");
    }
    let help = json!({"usage": "tool count FILE", "commands": ["count: Counts", "list, ls"]});
    assert_eq!(outline_of(help), ["count", "list"]);
}

#[test]
fn global_flags_are_kept_apart() {
    let help =
        json!({"commands": ["add"], "global_flags": [{"name": "--quiet", "type": "bool"}, "--db PATH"]});
    assert_eq!(brief(&one_page(&help.to_string()).global_parameters), "--quiet:Switch --db:File");
}

#[test]
fn describe_adds_parameters_but_declares_nothing() {
    let root = json!({"commands": ["add", "describe"]}).to_string();
    let detail = json!({"commands": [{"name": "add", "options": [{"name": "size", "type": "int"}]}]});
    let found = surface(&[("--help", 0, &root), ("describe", 0, &detail.to_string())]);
    assert_eq!(outline(&found), ["add --size:Integer", "describe"]);
    assert!(found.commands[0].parameters[0].declared.is_none());
}

fn refusal(message: &str, suggestion: &str) -> String {
    json!({"error": true, "code": "BAD", "message": message, "suggestion": suggestion}).to_string()
}

#[test]
fn a_groups_error_names_its_children() {
    let root = json!({"commands": [{"name": "pot", "description": "Manage pots", "parameters": []}, "wipe"]});
    let root = root.to_string();
    for suggestion in
        ["Use one of: add, list", "Usage: tool pot <add|list>", "Valid subcommands are add and list."]
    {
        let error = refusal("Unknown subcommand", suggestion);
        let (found, asked) = explore(&[], table(&[("--help", 0, &root), ("pot zzunknown", 2, &error)]));
        assert_eq!(names(&found.unwrap()), ["pot add", "pot list", "wipe"], "{suggestion}");
        assert!(!asked.contains("wipe") && !asked.contains("wipe zzunknown"));
    }
}

#[test]
fn an_action_enum_becomes_children_only_when_the_tool_treats_it_so() {
    let action = json!({"name": "action", "positional": true, "enum": ["add", "list"]});
    let root =
        json!({"commands": [{"name": "pot", "parameters": [action, {"name": "--size"}]}, "b"]}).to_string();
    let error = refusal("Unknown action", "See the help");
    let group = surface(&[("--help", 0, &root), ("pot zzunknown", 2, &error)]);
    assert_eq!(outline(&group), ["pot add --size?", "pot list --size?", "b"]);
    let leaf = surface(&[("--help", 0, &root), ("pot zzunknown", 0, "{}")]);
    assert_eq!(outline(&leaf), ["pot <action>{add,list} --size?", "b"]);
}

#[test]
fn the_usual_feedback_commands_are_checked_against_a_control() {
    let root = json!({"commands": [{"name": "issue", "parameters": []}, "b"]}).to_string();
    let missing = refusal("A message is needed", "");
    let found = surface(&[("--help", 0, &root), ("issue create", 2, &missing), ("issue list", 0, "[]")]);
    assert_eq!(names(&found), ["issue create", "issue list", "b"]);
}
