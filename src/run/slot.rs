//! A reusable place where one probe runs at a time: its folders, and what starts processes in them.

use std::io;
use std::path::Path;

use super::disk::{self, Usage};
use super::launch::Places;
use super::platform::{Launcher, Sandbox};
use super::runner::lock;
use super::tree::{self, Codec, Tree};
use super::{Entry, HOME, PROJECT, State, WORK};

/// The probe's `TMPDIR`. What it holds is no part of a state.
pub const TEMP: &str = "tmp";
/// The folders that every probe finds, whatever its state.
const ALWAYS: [&str; 3] = [HOME, WORK, TEMP];

pub struct Slot {
    pub launcher: Launcher,
    pub places: Places,
    pub network: bool,
    root: Tree,
    upper: Option<Tree>,
    /// The state that the folders are known to hold exactly.
    holds: Option<State>,
}

impl Slot {
    pub fn create(scratch: &Path, number: usize, sandbox: &Sandbox, network: bool) -> io::Result<Self> {
        let places = Places::new(scratch, number, sandbox.has_namespaces());
        tree::create_folder(&places.folder)?;
        let root = Tree::create(places.root.clone(), None)?;
        let upper =
            sandbox.view().map(|view| Tree::create(places.upper(), Some(view.to_owned()))).transpose()?;
        let launcher = Launcher::new(sandbox, &places, network)?;
        Ok(Self { launcher, places, network, root, upper, holds: None })
    }

    /// Lays out `state` for the next probe.
    pub fn prepare(&mut self, state: &State, codec: &Codec) -> io::Result<()> {
        if self.holds.take().as_ref() == Some(state) {
            return Ok(());
        }
        let entries = || state.entries().iter().map(|(path, entry)| (path.as_str(), entry));
        let own = entries().filter(|(path, _)| !is_litter(path));
        self.root.write(own.chain(ALWAYS.map(|path| (path, &Entry::Folder))), None, codec)?;
        if let Some(upper) = &mut self.upper {
            let project = entries().filter_map(|(path, entry)| Some((below(path, PROJECT)?, entry)));
            if upper.write(project, self.launcher.view(), codec)? {
                self.launcher.refresh_view()?;
            }
        }
        Ok(())
    }

    /// The state that the probe left, or `None` when it is too large to keep.
    pub fn collect(&mut self, before: &State, codec: &Codec) -> Option<State> {
        let after = self.read(before, codec).ok().flatten();
        if after.is_none() {
            self.discard();
        }
        after
    }

    /// Gives up on what the folders hold, and frees the disk.
    pub fn discard(&mut self) {
        for tree in std::iter::once(&mut self.root).chain(&mut self.upper) {
            tree.spoil();
            // The next `prepare` tries again, and reports the error.
            let _ = disk::empty(&tree.folder);
        }
        let _ = self.launcher.clear_shared_memory();
    }

    fn read(&mut self, before: &State, codec: &Codec) -> io::Result<Option<State>> {
        self.launcher.clear_shared_memory()?;
        let mut usage = Usage::default();
        let mut changes = self.root.read(&mut usage, is_litter, codec)?;
        if let Some(upper) = &mut self.upper {
            let project = upper.read(&mut usage, |_| false, codec)?;
            changes.extend(project.into_iter().map(|(path, entry)| (format!("{PROJECT}/{path}"), entry)));
        }
        if changes.is_empty() {
            self.holds = Some(before.clone());
            return Ok(Some(before.clone()));
        }
        let mut entries = before.entries().clone();
        for (path, entry) in changes {
            if let Some(entry) = entry {
                entries.insert(path, entry);
            } else if entries.remove(&path).is_some()
                && let Some((parent, _)) = path.rsplit_once('/')
                && self.needs_entry(parent)
            {
                entries.insert(parent.to_owned(), Entry::Folder);
            }
        }
        Ok(lock(codec.store).state(entries.into()))
    }

    /// Whether a folder is there now, and would not be laid out again without an entry.
    fn needs_entry(&self, folder: &str) -> bool {
        match (below(folder, PROJECT), &self.upper) {
            (Some(path), Some(upper)) => upper.holds_folder(path),
            _ => {
                self.root.holds_folder(folder)
                    && !ALWAYS.iter().any(|path| Path::new(path).starts_with(folder))
            }
        }
    }

    /// Whether the running probe has passed the limits on disk use.
    pub fn is_overfull(&self) -> bool {
        let mut usage = Usage::default();
        [self.places.root.clone(), self.places.upper(), self.places.shared_memory()]
            .iter()
            .any(|folder| disk::list(folder, &mut usage, false).is_err())
    }
}

fn below<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
    path.strip_prefix(folder)?.strip_prefix('/')
}

fn is_litter(path: &str) -> bool {
    below(path, TEMP).is_some() || Path::new(path).starts_with(PROJECT)
}
