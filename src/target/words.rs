//! Reads a target of several words: which of them is the tool, and which are paths.

use std::path::{Path, PathBuf};

use super::program;
use crate::Result;

/// Programs that run another, which a later word names. A version may follow the name.
#[rustfmt::skip]
const LAUNCHERS: &[&str] = &[
    "python", "pypy", "node", "nodejs", "deno", "bun", "tsx", "ts-node", "npx", "java", "ruby", "perl", "php",
    "lua", "luajit", "tclsh", "Rscript", "dotnet", "sh", "bash", "dash", "zsh", "env", "uv", "uvx", "poetry",
    "pipx", "bundle",
];
/// Words between a launcher and the tool.
const LAUNCH_VERBS: &[&str] = &["run", "exec"];
/// Launchers' options whose value is not the tool.
#[rustfmt::skip]
const VALUED_OPTIONS: &[&str] = &[
    "-cp", "-classpath", "--class-path", "--module-path", "-r", "--require", "--import", "--loader", "-W", "-X",
    "--project", "--directory", "--with", "--from",
];
/// Launchers' options whose value is the program's text.
const INLINE_OPTIONS: &[&str] = &["-c", "-e", "--eval"];
#[rustfmt::skip]
const EXTENSIONS: &[&str] = &[
    "py", "pyz", "js", "mjs", "cjs", "ts", "jar", "java", "rb", "pl", "php", "phar", "lua", "tcl", "R", "dll",
    "sh", "bash", "zsh", "exe",
];

pub struct Command {
    pub name: String,
    pub argv: Vec<String>,
    pub file: PathBuf,
    /// The tool has no file that we can find, so its project is the one that the caller is in.
    pub belongs_to_caller: bool,
    /// Python would have looked for the module in the caller's folder.
    pub imports_from_caller: bool,
}

fn base_name(word: &str) -> &str {
    word.rsplit('/').next().unwrap_or(word).trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
}

pub fn is_python(word: &str) -> bool {
    ["python", "pypy"].contains(&base_name(word))
}

fn is_launcher(word: &str) -> bool {
    LAUNCHERS.contains(&base_name(word))
}

fn has_known_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension == *known))
}

fn name_of(path: &Path) -> String {
    let name = if has_known_extension(path) { path.file_stem() } else { path.file_name() };
    match (name, path.parent()) {
        (Some(name), Some(package)) if name == "__main__" => name_of(package),
        _ => name.unwrap_or_default().to_string_lossy().into_owned(),
    }
}

pub fn read(program: &Path, rest: &[String], base: &Path) -> Result<Command> {
    let first = program.to_string_lossy().into_owned();
    let mut command = Command {
        name: name_of(program),
        argv: vec![first.clone()],
        file: program.to_owned(),
        belongs_to_caller: false,
        imports_from_caller: false,
    };
    let mut seeking = is_launcher(&first);
    let mut previous = "";
    for word in rest {
        let is_launchers_value = seeking && VALUED_OPTIONS.contains(&previous);
        let mut anchored = anchor(word, base, is_launchers_value);
        let is_own = word.starts_with('-') || word.contains('=') || LAUNCH_VERBS.contains(&word.as_str());
        let is_inline = INLINE_OPTIONS.contains(&previous) && !base.join(word).is_file();
        if seeking && (is_inline || !(is_own || is_launchers_value || is_launcher(word))) {
            (anchored, seeking) = (word.clone(), false);
            if is_inline {
                command.belongs_to_caller = true;
            } else if previous == "-m" && command.argv.iter().any(|word| is_python(word)) {
                command.find_module(word, base);
            } else {
                anchored = command.find_script(word, base)?;
            }
        }
        command.argv.push(anchored);
        previous = word;
    }
    Ok(command)
}

impl Command {
    fn find_module(&mut self, module: &str, base: &Path) {
        self.name = module.split('.').next().unwrap_or(module).to_owned();
        self.imports_from_caller = true;
        let relative = module.replace('.', "/");
        let listed = std::env::var_os("PYTHONPATH").unwrap_or_default();
        let folders = [base.to_owned(), base.join("src")].into_iter().chain(std::env::split_paths(&listed));
        let mut files = folders.flat_map(|folder| {
            ["/__main__.py", ".py"].map(|ending| base.join(&folder).join(format!("{relative}{ending}")))
        });
        match files.find(|file| file.is_file()) {
            Some(file) => self.file = file,
            None => self.belongs_to_caller = true,
        }
    }

    /// Takes `word` for the tool, and returns it as the launcher needs it.
    fn find_script(&mut self, word: &str, base: &Path) -> Result<String> {
        let path = program::join(base, word);
        let takes_folders = self.argv.last().is_some_and(|last| !LAUNCH_VERBS.contains(&last.as_str()));
        let is_path = word.starts_with(['.', '/']) || has_known_extension(&path);
        if path.is_dir() && (takes_folders || is_path) {
            // Any name inside will do, since only the folder is used to find the project.
            (self.name, self.file) = (name_of(&path), path.join("__main__.py"));
        } else if is_path || path.is_file() {
            program::head(&path, word)?;
            (self.name, self.file) = (name_of(&path), path.clone());
        } else {
            // A command, a package or a class, which the launcher finds by itself.
            self.name = word.rsplit(['.', '/']).next().unwrap_or(word).to_owned();
            self.belongs_to_caller = true;
            return Ok(word.to_owned());
        }
        Ok(path.to_string_lossy().into_owned())
    }
}

/// Makes absolute each relative path in a word, also after `=` and in a list with colons. A plain
/// word is left alone as a rule, even if a file has its name: in `git status` or `npm test` it is a command.
fn anchor(word: &str, base: &Path, even_if_plain: bool) -> String {
    let start = word.find('=').map_or(0, |at| at + 1);
    let anchor_one = |part: &str| {
        let is_path = (part.contains(['/', '.']) || (even_if_plain && !part.is_empty()))
            && base.join(part.trim_end_matches('*')).exists();
        if is_path && !part.starts_with('/') {
            program::join(base, part).to_string_lossy().into_owned()
        } else {
            part.to_owned()
        }
    };
    word[..start].to_owned() + &word[start..].split(':').map(anchor_one).collect::<Vec<_>>().join(":")
}
