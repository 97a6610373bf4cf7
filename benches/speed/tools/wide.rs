//! A native tool with as many commands as `COMMANDS` says at compile time: five verbs for each noun.
//! Only its root help grows with the count, so any other growth in an audit is the auditor's.

use std::io::{self, Write};
use std::path::PathBuf;
use std::{env, fs, process};

/// Each verb with its flags, all of which are required.
const VERBS: [(&str, &[&str]); 5] = [
    ("create", &["--name", "--text"]),
    ("list", &[]),
    ("show", &["--name"]),
    ("update", &["--name", "--text"]),
    ("delete", &["--name"]),
];
const SWITCHES: [&str; 7] = ["--help", "--version", "--agent", "--human", "--quiet", "--yes", "--dry-run"];

fn fail(status: i32, code: &str, message: &str) -> ! {
    eprintln!(r#"{{"error":true,"code":"{code}","message":"{message}","suggestion":"See wide --help"}}"#);
    process::exit(status)
}

fn nouns() -> impl Iterator<Item = String> {
    let commands: usize = env!("COMMANDS").parse().expect("COMMANDS is a number");
    (0..commands / VERBS.len()).map(|number| format!("shelf{number}"))
}

fn entry(noun: &str, (verb, flags): (&str, &[&str])) -> String {
    let parameter =
        |flag| format!(r#"{{"name":"{flag}","type":"string","required":true,"description":"Text"}}"#);
    format!(
        r#"{{"name":"{noun} {verb}","description":"{verb} records","destructive":{},"parameters":[{}]}}"#,
        verb == "delete",
        flags.iter().map(parameter).collect::<Vec<_>>().join(",")
    )
}

fn help(nouns: impl Iterator<Item = String>) -> String {
    let commands: Vec<_> = nouns.flat_map(|noun| VERBS.map(|verb| entry(&noun, verb))).collect();
    format!(r#"{{"name":"wide","help":"Keeps records on shelves","commands":[{}]}}"#, commands.join(","))
}

/// Plain values need no escaping, in a file name or in JSON, and are too short to be keys.
fn is_plain(value: &str) -> bool {
    (1..20).contains(&value.len())
        && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" -_".contains(&byte))
}

fn act(noun: &str, verb: &str, values: &[&str], has: impl Fn(&str) -> bool) -> io::Result<String> {
    let shelf = PathBuf::from(env::var_os("HOME").unwrap_or_default()).join(".wide").join(noun);
    let Some(name) = values.first() else {
        let files = fs::read_dir(shelf).into_iter().flatten();
        let mut records =
            files.map(|file| fs::read_to_string(file?.path())).collect::<io::Result<Vec<_>>>()?;
        records.sort();
        return Ok(format!("[{}]", records.join(",")));
    };
    let file = shelf.join(name);
    match (verb, file.exists()) {
        ("create", true) => fail(30, "ALREADY_EXISTS", "A record has that name"),
        ("show" | "update" | "delete", false) => fail(20, "NOT_FOUND", "No record has that name"),
        ("show", _) => return fs::read_to_string(file),
        _ if has("--dry-run") => return Ok(r#"{"dry_run":true}"#.to_owned()),
        ("delete", _) if !has("--yes") => fail(30, "CONFIRMATION_REQUIRED", "Add --yes to delete"),
        ("delete", _) => return fs::remove_file(file).map(|()| format!(r#"{{"deleted":"{name}"}}"#)),
        _ => fs::create_dir_all(shelf)?,
    }
    let record = format!(r#"{{"name":"{name}","text":"{}"}}"#, values[1]);
    fs::write(file, &record).map(|()| record)
}

fn answer(arguments: &[String]) -> String {
    let has = |switch: &str| arguments.iter().any(|argument| argument == switch);
    let words: Vec<_> =
        arguments.iter().map(String::as_str).filter(|word| !SWITCHES.contains(word)).collect();
    let is_noun = |word: &str| nouns().any(|noun| noun == word);
    let (noun, verb, rest) = match words[..] {
        _ if has("--version") => return "wide 1.0.0".to_owned(),
        [] if has("--help") => return help(nouns()),
        [noun] if has("--help") && is_noun(noun) => return help([noun.to_owned()].into_iter()),
        [noun, verb, ref rest @ ..] if is_noun(noun) => {
            (noun, VERBS.iter().find(|known| known.0 == verb), rest)
        }
        _ => fail(2, "UNKNOWN_COMMAND", "Unknown command"),
    };
    let Some(&(verb, flags)) = verb else { fail(2, "UNKNOWN_COMMAND", "Unknown command") };
    if has("--help") {
        return entry(noun, (verb, flags));
    }
    if rest.chunks(2).any(|pair| !flags.contains(&pair[0])) {
        fail(2, "UNKNOWN_FLAG", "Unknown flag or argument");
    }
    let value = |flag: &&str| match rest.chunks(2).find(|pair| pair[0] == *flag) {
        Some(&[_, value]) if is_plain(value) => value,
        Some(&[_, _]) => fail(2, "INVALID_VALUE", &format!("{flag} takes up to 19 letters and digits")),
        _ => fail(2, "MISSING_REQUIRED", &format!("{flag} is required")),
    };
    match act(noun, verb, &flags.iter().map(value).collect::<Vec<_>>(), has) {
        Ok(result) => format!(r#"{{"result":{result}}}"#),
        Err(cause) => fail(1, "STORAGE_FAILED", &cause.kind().to_string()),
    }
}

fn main() {
    let arguments: Vec<_> = env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    // A reader that has left wants nothing more.
    let _ = writeln!(io::stdout(), "{}", answer(&arguments));
}
