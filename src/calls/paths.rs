//! The files and folders to try for a path parameter.

use super::samples::{FileSample, SAMPLES};
use super::values::word_for;
use super::{Learned, Param, Val, formats, state_path};
use crate::observe::state;
use crate::run::WORK;
use crate::words::{Kind, Plain, WORDS};

/// The files to try for a path, or for text that the tool takes for one.
pub fn files(command: &Learned, param: &Param) -> Vec<Val> {
    let found = &param.found;
    let own = format!(
        "{} {} {} {}",
        found.name,
        found.placeholder,
        found.description,
        found.default.as_deref().unwrap_or_default()
    );
    let hinted = |text: &str| {
        let text = Plain::of(text);
        SAMPLES.files.iter().filter(|sample| sample.words.occur_in(&text)).collect::<Vec<_>>()
    };
    let mut formats =
        [hinted(&own), hinted(&command.command.description), SAMPLES.files.iter().take(3).collect()].concat();
    let mut seen = std::collections::HashSet::new();
    formats.retain(|sample| seen.insert(&sample.ending));
    let name = |sample: &FileSample| format!("{}.{}", word_for(param), sample.ending);
    // What an earlier call left under that name is likelier to suit than a sample.
    let planted = formats.iter().flat_map(|sample| {
        let left = as_it_lies(command, &name(sample));
        // No file can be planted where a folder is.
        let is_taken = matches!(left, Some(Val::Text(_)))
            && state::content(&command.world.state, &state_path(&name(sample))).is_none();
        let samples =
            sample.r#try.iter().filter(move |_| !is_taken).map(|content| command.sample.fill(content));
        left.into_iter().chain(samples.map(|content| Val::file(name(sample), content)))
    });
    let free_name = |sample: &FileSample| {
        let names =
            (0..9).map(|step| format!("{}.{}", formats::later(&word_for(param), step), sample.ending));
        names.into_iter().find(|name| !state::exists(&command.world.state, &state_path(name)))
    };
    let fresh = formats.iter().take(1).filter_map(|sample| free_name(sample)).map(Val::Text);
    let writes = param.seems_output() || WORDS.parameters.outputs.occur_in(&command.profile.name);
    // A command may want the file that another one said it made.
    let made = command
        .world
        .steps
        .iter()
        .rev()
        .filter(|step| step.kind == Kind::Create)
        .flat_map(|step| &step.fields)
        .find_map(|field| {
            let path = field.value.strip_prefix(&format!("$SCRATCH/{WORK}/")).unwrap_or(&field.value);
            let is_a_file =
                field.is_shown() && state::content(&command.world.state, &state_path(path)).is_some();
            as_it_lies(command, path).filter(|_| is_a_file)
        });
    let mut files: Vec<Val> = if writes {
        fresh.chain(planted).collect()
    } else {
        // `restore` takes what `backup` wrote.
        let output = command.world.latest_output().and_then(|path| as_it_lies(command, path));
        output
            .into_iter()
            .chain(planted.clone().take(1))
            .chain(made)
            .chain(planted.skip(1))
            .chain(fresh)
            .collect()
    };
    files.dedup();
    files
}

/// What an earlier call left at the path. A folder, or a file that is not text, cannot be planted again and is only named.
fn as_it_lies(command: &Learned, path: &str) -> Option<Val> {
    let (files, place) = (&command.world.state, state_path(path));
    match state::content(files, &place).map(str::from_utf8) {
        Some(Ok(text)) if !text.contains('\0') => Some(Val::file(path.to_owned(), text.to_owned())),
        _ => state::exists(files, &place).then(|| Val::Text(path.to_owned())),
    }
}

/// The folder that an earlier call gave to a parameter of the same name.
pub fn recorded_folder(command: &Learned, param: &Param) -> Option<Val> {
    let folder = Val::Folder(folder_for(param));
    command.world.steps.iter().any(|step| step.typed.plants.contains(&folder)).then_some(folder)
}

pub fn folder_for(param: &Param) -> String {
    format!("{}-dir", word_for(param))
}
