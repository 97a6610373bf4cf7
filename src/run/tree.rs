//! One folder on disk that is made to match a part of a [`State`](super::State), and read back.
//!
//! It is touched only while no process of the probe is alive, so a path that was seen to be a
//! folder is still one when it is used.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, FileTypeExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use rustix::fs::{AtFlags, CWD, Timespec, Timestamps};

use super::Entry;
use super::disk::{self, Usage};
use super::mask::replace;
use super::runner::lock;
use super::store::{self, Store};

/// Python's compiled files are never state: they hold time stamps, and say nothing of the tool.
const COMPILED: &str = "__pycache__";

/// How the files of one slot are turned into values that fit any slot.
pub struct Codec<'a> {
    /// The scratch root as the target sees it.
    pub root: &'a str,
    /// Stands for the root inside files. It is as long as the root, so offsets in them stay right.
    pub placeholder: &'a str,
    /// Every file gets this past time, so that a write shows even within one tick of the clock.
    pub epoch: SystemTime,
    pub store: &'a Mutex<Store>,
}

/// A path, and what it now holds. `None` is nothing, or in the view the project's own file.
pub type Change = (String, Option<Entry>);

pub struct Tree {
    pub folder: PathBuf,
    /// The project, when this is the upper layer of its copy-on-write view.
    lower: Option<PathBuf>,
    known: BTreeMap<String, (Entry, Stamp)>,
    /// `known` does not describe the folder, which must be emptied before its next use.
    spoiled: bool,
}

/// Differs whenever a file's content or mode does.
type Stamp = [i64; 6];

fn stamp(file: &Metadata) -> Stamp {
    [file.ino() as i64, file.mode().into(), file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec()]
}

impl Tree {
    pub fn create(folder: PathBuf, lower: Option<PathBuf>) -> io::Result<Self> {
        create_folder(&folder)?;
        Ok(Self { folder, lower, known: BTreeMap::new(), spoiled: false })
    }

    pub fn spoil(&mut self) {
        self.spoiled = true;
    }

    /// Makes the folder hold `entries` and no more.
    ///
    /// An upper layer is changed through its mounted `view` where that has the same effect, which
    /// saves mounting it afresh. Returns whether the folder was changed directly instead.
    pub fn write<'e>(
        &mut self,
        entries: impl Iterator<Item = (&'e str, &'e Entry)>,
        view: Option<&Path>,
        codec: &Codec,
    ) -> io::Result<bool> {
        let wanted = with_parents(entries);
        if !self.spoiled {
            let is_stale = |path: &str, entry: &Entry| match wanted.get(path) {
                Some(wanted) => *wanted != entry,
                // The project's folders stay for the compiled files in them, unless one is to be replaced.
                None => {
                    let is_replaced =
                        |(end, _)| wanted.get(&path[..end]).is_some_and(|it| **it != Entry::Folder);
                    *entry != Entry::Folder
                        || !self.is_as_in_project(path, entry)
                        || path.match_indices('/').any(is_replaced)
                }
            };
            let stale = self.known.iter().filter(|(path, (entry, _))| is_stale(path, entry));
            let stale: Vec<_> = stale.map(|(path, _)| path.clone()).collect();
            let mut new = wanted.iter().filter(|(path, _)| !self.known.contains_key(**path)).peekable();
            if stale.is_empty() && new.peek().is_none() {
                return Ok(false);
            }
            // Through the view, removing one of the project's own paths would hide it, not restore it.
            let view = view.filter(|_| {
                !stale.iter().any(|path| self.original(path).is_some())
                    && new.all(|(path, entry)| match self.original(path) {
                        Some(original) => original.is_dir() && **entry == Entry::Folder,
                        None => **entry != Entry::Removed,
                    })
            });
            if self.apply(view, &stale, &wanted, codec).is_ok() {
                return Ok(view.is_none());
            }
        }
        self.spoiled = true;
        disk::empty(&self.folder)?;
        self.known.clear();
        self.apply(None, &[], &wanted, codec)?;
        self.spoiled = false;
        Ok(true)
    }

    fn apply(
        &mut self,
        view: Option<&Path>,
        stale: &[String],
        wanted: &BTreeMap<&str, &Entry>,
        codec: &Codec,
    ) -> io::Result<()> {
        let base = view.unwrap_or(&self.folder);
        for path in stale.iter().rev() {
            disk::remove(&base.join(path))?;
            self.known.remove(path);
        }
        for (&path, &entry) in wanted {
            if !self.known.contains_key(path) {
                // The view has the project's folders already.
                if !(view.is_some() && *entry == Entry::Folder && self.is_as_in_project(path, entry)) {
                    self.create_entry(&base.join(path), entry, codec)?;
                }
                let is_file = matches!(entry, Entry::File { .. });
                let stamp = if is_file {
                    stamp(&fs::symlink_metadata(self.folder.join(path))?)
                } else {
                    Stamp::default()
                };
                self.known.insert(path.to_owned(), (entry.clone(), stamp));
            }
        }
        Ok(())
    }

    fn create_entry(&self, path: &Path, entry: &Entry, codec: &Codec) -> io::Result<()> {
        match entry {
            Entry::Folder => create_folder(path)?,
            Entry::Link(to) => std::os::unix::fs::symlink(to.replace(codec.placeholder, codec.root), path)?,
            Entry::Removed if self.lower.is_some() => super::platform::create_whiteout(path)?,
            Entry::Removed => {}
            Entry::File { content, mode } => {
                let mut file = File::create_new(path)?;
                file.write_all(&replace(content, codec.placeholder.as_bytes(), codec.root.as_bytes()))?;
                file.set_permissions(fs::Permissions::from_mode(mode & 0o777))?;
                file.set_modified(codec.epoch)?;
            }
        }
        Ok(())
    }

    /// What the target changed since `write`. Paths for which `is_litter` holds are removed unread.
    pub fn read(
        &mut self,
        usage: &mut Usage,
        is_litter: impl Fn(&str) -> bool,
        codec: &Codec,
    ) -> io::Result<Vec<Change>> {
        self.spoiled = true;
        disk::set_mode(&self.folder, disk::FOLDER_MODE)?;
        let mut before = std::mem::take(&mut self.known);
        let (mut fresh, mut litter) = (Vec::new(), Vec::new());
        for (path, metadata) in disk::list(&self.folder, usage, true)? {
            let is_compiled = path.iter().any(|part| part == COMPILED);
            let is_whiteout = self.lower.is_some() && metadata.file_type().is_char_device();
            let is_plain = metadata.is_file() || metadata.is_dir() || metadata.is_symlink() || is_whiteout;
            match path.to_str() {
                // They stay in the view, so that a project is compiled once and not on every start.
                _ if is_compiled && self.lower.is_some() => {}
                Some(name) if is_plain && !is_compiled && !is_litter(name) => match before.remove_entry(name)
                {
                    Some((name, old)) if is_unchanged(&old, &metadata) => drop(self.known.insert(name, old)),
                    old => fresh.push((name.to_owned(), metadata, old.map(|(_, (entry, _))| entry))),
                },
                _ => litter.push(path),
            }
        }
        litter.iter().rev().try_for_each(|path| disk::remove(&self.folder.join(path)))?;
        let is_bulky = store::is_bulky(fresh.iter().map(|(_, file, _)| file.len()).sum());

        let mut changes: Vec<Change> = before.into_keys().map(|path| (path, None)).collect();
        for (path, metadata, old) in fresh {
            let (entry, stamp) = read_entry(&self.folder.join(&path), &metadata, is_bulky, codec)?;
            if old.as_ref() != Some(&entry) {
                changes.push((path.clone(), (!self.is_as_in_project(&path, &entry)).then(|| entry.clone())));
            }
            self.known.insert(path, (entry, stamp));
        }
        let hidden = self.hidden_by_new_folders();
        self.spoiled = hidden.is_some();
        changes.extend(hidden.into_iter().flatten().map(|path| (path, Some(Entry::Removed))));
        Ok(changes)
    }

    pub fn holds_folder(&self, path: &str) -> bool {
        matches!(self.known.get(path), Some((Entry::Folder, _)))
            && !self.is_as_in_project(path, &Entry::Folder)
    }

    /// The view copies a file up when it is opened for writing, even if nothing is then written.
    fn is_as_in_project(&self, path: &str, entry: &Entry) -> bool {
        let (Some(lower), Some(original)) = (&self.lower, self.original(path)) else { return false };
        match entry {
            Entry::Folder => original.is_dir(),
            Entry::File { content, mode } => {
                original.is_file()
                    && (original.len(), original.mode() & 0o777) == (content.len() as u64, *mode)
                    && fs::read(lower.join(path)).is_ok_and(|bytes| bytes == **content)
            }
            Entry::Link(_) | Entry::Removed => false,
        }
    }

    /// What the project itself has at `path`. Like the view, this does not look through its links.
    fn original(&self, path: &str) -> Option<Metadata> {
        let lower = self.lower.as_ref()?;
        let at = |path: &str| fs::symlink_metadata(lower.join(path)).ok();
        let is_folder = |(end, _)| at(&path[..end]).is_some_and(|parent| parent.is_dir());
        at(path).filter(|_| path.match_indices('/').all(is_folder))
    }

    /// A project folder that was deleted and made again hides its old files with a mark of its
    /// own, in place of one whiteout for each. `None` when there is no such folder.
    fn hidden_by_new_folders(&self) -> Option<Vec<String>> {
        let lower = self.lower.as_ref()?;
        let folders =
            || self.known.iter().filter(|(_, (entry, _))| *entry == Entry::Folder).map(|(path, _)| path);
        let opaque: Vec<_> = folders()
            .filter(|path| {
                super::platform::is_opaque(&self.folder.join(path)) && self.original(path).is_some()
            })
            .collect();
        let hidden = folders()
            .filter(|path| opaque.iter().any(|top| Path::new(path).starts_with(top)))
            .filter(|path| self.is_as_in_project(path, &Entry::Folder))
            .flat_map(|path| {
                let children = fs::read_dir(lower.join(path)).into_iter().flatten().flatten();
                children.filter_map(move |child| Some(format!("{path}/{}", child.file_name().to_str()?)))
            })
            .filter(|path| !self.known.contains_key(path));
        (!opaque.is_empty()).then(|| hidden.collect())
    }
}

pub fn create_folder(path: &Path) -> io::Result<()> {
    fs::DirBuilder::new().mode(disk::FOLDER_MODE).create(path)
}

fn is_unchanged((entry, old): &(Entry, Stamp), now: &Metadata) -> bool {
    match entry {
        Entry::Folder => now.is_dir(),
        Entry::File { .. } => *old == stamp(now),
        Entry::Link(_) | Entry::Removed => false,
    }
}

fn read_entry(path: &Path, metadata: &Metadata, is_bulky: bool, codec: &Codec) -> io::Result<(Entry, Stamp)> {
    if metadata.is_dir() {
        return Ok((Entry::Folder, Stamp::default()));
    }
    if metadata.is_symlink() {
        let to = fs::read_link(path)?.to_string_lossy().replace(codec.root, codec.placeholder);
        return Ok((Entry::Link(to), Stamp::default()));
    }
    if !metadata.is_file() {
        return Ok((Entry::Removed, Stamp::default()));
    }
    let mode = metadata.mode() & 0o777;
    // Held while reading, so that however many probes run, one large file at most is in transit.
    let mut store = lock(codec.store);
    let bytes = if mode & 0o400 == 0 {
        disk::set_mode(path, 0o400)?;
        let bytes = fs::read(path)?;
        disk::set_mode(path, mode)?;
        bytes
    } else {
        fs::read(path)?
    };
    let portable = replace(&bytes, codec.root.as_bytes(), codec.placeholder.as_bytes());
    let content = store.content(&portable, is_bulky).ok_or(io::ErrorKind::QuotaExceeded)?;
    drop(store);
    let since = codec.epoch.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    let time = Timespec::try_from(since).map_err(io::Error::other)?;
    let times = Timestamps { last_access: time, last_modification: time };
    rustix::fs::utimensat(CWD, path, &times, AtFlags::SYMLINK_NOFOLLOW)?;
    Ok((Entry::File { content, mode }, stamp(&fs::symlink_metadata(path)?)))
}

/// Adds the folders above each entry. They win over a link of the same name, so that no write can
/// pass through one. A path that would leave the tree is dropped.
fn with_parents<'e>(entries: impl Iterator<Item = (&'e str, &'e Entry)>) -> BTreeMap<&'e str, &'e Entry> {
    let is_name = |part: &str| !matches!(part, "" | "." | "..") && part.len() < 256 && !part.contains('\0');
    let mut all: BTreeMap<_, _> = entries.filter(|(path, _)| path.split('/').all(is_name)).collect();
    for path in all.keys().copied().collect::<Vec<_>>() {
        for (at, _) in path.rmatch_indices('/') {
            if all.insert(&path[..at], &Entry::Folder) == Some(&Entry::Folder) {
                break;
            }
        }
    }
    all
}
