//! The files and folders that an error says a command must be run among.

use super::call::Val;
use super::samples::{SAMPLES, format_of};
use super::{Learned, Sort, state_path};
use crate::observe::state;
use crate::words::{Plain, WORDS};

/// What a well-known error asks for, such as a git repository.
pub fn well_known(error: &Plain) -> Vec<Val> {
    let wanted = SAMPLES.surroundings.iter().filter(|surroundings| surroundings.phrases.occur_in(error));
    let plant = |(path, content): (&String, &String)| {
        path.strip_suffix('/')
            .map_or_else(|| Val::file(path.clone(), content.clone()), |folder| Val::Folder(folder.to_owned()))
    };
    wanted.flat_map(|surroundings| &surroundings.plant).map(plant).collect()
}

/// Whether a word can be a path in the working folder or the home.
pub fn is_local(path: &str) -> bool {
    !path.is_empty() && !path.starts_with(['/', '-']) && !path.contains([':', '=']) && !path.contains("..")
}

/// What may stand at the path that an error misses in the working folder or the home, the likeliest first.
pub fn missed(error: &str) -> Vec<Val> {
    let wants_folder =
        WORDS.errors.wants_folder.occur_in(&Plain::of(&error.replace("file or directory", "")));
    let pieces = error.split(|c: char| c.is_whitespace() || "()[],:".contains(c));
    let mut paths = pieces.filter_map(|piece| {
        let word = piece.trim_end_matches('.').trim_matches(['"', '\'', '`']);
        let path = word.strip_prefix("$SCRATCH/").map_or_else(|| word.to_owned(), super::typed_path);
        let is_marked = piece.starts_with(['"', '\'', '`']) || word.contains('/');
        (is_local(&path) && !path.contains("sample")).then_some((path, is_marked))
    });
    let plants = |(path, is_marked): (String, bool)| {
        let name = path.rsplit('/').next().unwrap_or_default();
        let is_hidden = name
            .strip_prefix('.')
            .is_some_and(|rest| rest.len() > 2 && rest.chars().all(char::is_alphabetic));
        let contents = match format_of(&path) {
            _ if SAMPLES.named_files.contains_key(name) => vec![SAMPLES.named_files[name].clone()],
            Some(format) => {
                let empty = format.r#try.iter().filter(|content| ["{}", "[]"].contains(&content.trim()));
                empty.cloned().chain((format.ending != "json").then(String::new)).collect()
            }
            None if wants_folder && (is_marked || is_hidden) => return Some(vec![Val::Folder(path)]),
            None if is_hidden || is_named_for_its_tool(name) => {
                vec![String::new()]
            }
            None => return None,
        };
        Some(contents.into_iter().map(|content| Val::file(path.clone(), content)).collect())
    };
    paths.find_map(plants).unwrap_or_default()
}

/// As `Rakefile` and `justfile` are, and `profile` is not.
fn is_named_for_its_tool(name: &str) -> bool {
    let shortest = if name.starts_with(char::is_uppercase) { "Afile" } else { "makefile" };
    name.len() >= shortest.len() && name.ends_with("file")
}

/// The files that a command's parameters name by default.
pub fn defaults(command: &Learned) -> Vec<Val> {
    let inputs = command.params.iter().filter(|param| param.sort == Sort::File && !param.seems_output());
    let plant = |path: &String| {
        let content = SAMPLES.named_files.get(path).or_else(|| format_of(path)?.r#try.first())?;
        let is_absent = is_local(path) && !state::exists(&command.world.state, &state_path(path));
        is_absent.then(|| Val::file(path.clone(), command.sample.fill(content)))
    };
    inputs.filter_map(|param| plant(param.found.default.as_ref()?)).collect()
}

#[cfg(test)]
mod tests {
    use super::{Val, missed};

    #[test]
    fn a_missed_path_is_a_folder_only_where_the_error_says_so() {
        assert_eq!(missed("Output directory 'notes.d' doesn't exist."), [Val::Folder("notes.d".into())]);
        assert_eq!(missed("No such file or directory: 'notes.d'"), []);
        assert_eq!(missed("/etc/hives.json not found"), []);
        let file = |content: &str| Val::file("hives.json".into(), content.into());
        assert_eq!(missed("hives.json not found"), [file("{}\n"), file("[]\n")]);
    }
}
