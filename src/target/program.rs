//! Finds the first word of a target, and says exactly why it cannot be run when it cannot.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use rustix::fs::Access;

use crate::error::ErrorKind;
use crate::{Error, Result};

/// How native programs begin: ELF, and Mach-O for one architecture or for several.
const NATIVE: [&[u8]; 3] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];

/// The absolute path of a program that can start. Links stay, as programs go by the name that they
/// are called by, and a virtual environment by the place of its `python`.
pub fn find(word: &str, base: &Path) -> Result<PathBuf> {
    let path = if word.contains('/') {
        join(base, word)
    } else {
        on_path(word, base).ok_or_else(|| not_on_path(word, base))?
    };
    check(&path, word)?;
    Ok(path)
}

/// `base` and `word` as one path, less any leading `..` where that leads to the same place.
pub fn join(base: &Path, word: &str) -> PathBuf {
    let whole: PathBuf = base.join(word).components().collect();
    let parts: Vec<_> = whole.components().collect();
    let Some(last) = parts.iter().rposition(|part| *part == Component::ParentDir) else { return whole };
    let start = parts[..=last].iter().collect::<PathBuf>().canonicalize();
    start.map_or_else(
        |_| whole.clone(),
        |start| start.components().chain(parts[last + 1..].iter().copied()).collect(),
    )
}

/// The first executable of this name, or failing that the first file, so that the error can name it.
fn on_path(name: &str, base: &Path) -> Option<PathBuf> {
    let list = std::env::var_os("PATH")?;
    let files = || {
        std::env::split_paths(&list).map(|folder| base.join(folder).join(name)).filter(|path| path.is_file())
    };
    files().find(|path| is_executable(path)).or_else(|| files().next())
}

fn is_executable(path: &Path) -> bool {
    rustix::fs::access(path, Access::EXEC_OK).is_ok()
}

pub fn absent(message: String, advice: impl Into<String>) -> Error {
    Error::new(ErrorKind::NotFound, "TARGET_NOT_FOUND", message, advice)
}

fn not_on_path(name: &str, base: &Path) -> Error {
    let advice = if base.join(name).is_file() {
        format!("For the file in this folder, write ./{name}")
    } else {
        "Install it, or give its path.".to_owned()
    };
    absent(format!("there is no program named {name} on PATH"), advice)
}

fn cannot_start(message: String, advice: &str) -> Error {
    Error::new(ErrorKind::General, "TARGET_CANNOT_START", message, advice)
}

/// The first bytes of a regular file that may be read.
pub fn head(path: &Path, word: &str) -> Result<Vec<u8>> {
    let failed = |cause: io::Error| match cause.kind() {
        io::ErrorKind::NotFound if path.is_symlink() => absent(
            format!("{word} is a link to a file that does not exist"),
            "Build the program, or mend the link.",
        ),
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => absent(
            format!("{word} does not exist"),
            "Check the path, and build the program first if it needs that.",
        ),
        _ => Error::file("read", Path::new(word), &cause),
    };
    let metadata = fs::metadata(path).map_err(failed)?;
    if !metadata.is_file() {
        let kind = if metadata.is_dir() { "a folder" } else { "a special file" };
        return Err(cannot_start(
            format!("{word} is {kind}, not a program"),
            "Give the path of the executable file.",
        ));
    }
    let mut head = Vec::new();
    File::open(path).and_then(|file| file.take(256).read_to_end(&mut head)).map_err(failed)?;
    Ok(head)
}

/// What follows `#!` in a script.
fn interpreter_line(path: &Path) -> Option<String> {
    let head = head(path, "").ok()?;
    let line = head.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?;
    Some(String::from_utf8_lossy(line).into_owned())
}

fn check(path: &Path, word: &str) -> Result<()> {
    let head = head(path, word)?;
    if !is_executable(path) {
        let advice = "Make it executable with chmod +x, or name its interpreter, as in: cli-audit check -- python3 tool.py";
        let message = format!("{word} is not executable");
        return Err(Error::new(ErrorKind::Permission, "PERMISSION_DENIED", message, advice));
    }
    if NATIVE.iter().any(|magic| head.starts_with(magic)) {
        return Ok(());
    }
    let Some(line) = interpreter_line(path) else {
        let message = format!("{word} is neither a program for this system nor a script that starts with #!");
        return Err(cannot_start(
            message,
            "Start the script with a line such as #!/bin/sh, or name its interpreter.",
        ));
    };
    let Some((interpreter, found)) = find_interpreter(&line) else { return Ok(()) };
    if found.is_some() {
        Ok(())
    } else if interpreter.ends_with('\r') {
        let message =
            format!("the #! line of {word} ends in CRLF, so its interpreter {interpreter:?} is not found");
        Err(cannot_start(message, "Save the script with Unix line endings."))
    } else {
        let message = format!("{word} needs the interpreter {interpreter}, which is missing");
        Err(cannot_start(message, "Install the interpreter, or correct the script's #! line."))
    }
}

/// The interpreter that a `#!` line names, and its file if it exists. `None` when `env` has options
/// or settings, so that only it can tell what it would run.
fn find_interpreter(line: &str) -> Option<(&str, Option<PathBuf>)> {
    let mut words = line.split([' ', '\t']).filter(|word| !word.is_empty());
    let first = words.next().unwrap_or_default();
    let file = Some(PathBuf::from(first)).filter(|file| file.is_file());
    if file.is_none() || !first.ends_with("/env") {
        return Some((first, file));
    }
    let name =
        words.find(|word| *word != "-S").filter(|word| !word.starts_with('-') && !word.contains('='))?;
    Some((name, on_path(name, Path::new(""))))
}

pub fn interpreter(script: &Path) -> Option<PathBuf> {
    find_interpreter(&interpreter_line(script)?)?.1
}
