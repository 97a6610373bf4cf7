//! Lists and removes what a target left, without following its links or opening its FIFOs.

use std::fs::{self, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

/// The most that one probe may keep in its folders.
pub const MAX_BYTES: u64 = 64 << 20;
const MAX_FILES: usize = 10_000;
/// Each use of a path walks all of it, so without this the cost of a deep folder is quadratic.
const MAX_PATH_BYTES: usize = 1024;
/// Every folder of a probe has this mode when the probe starts.
pub const FOLDER_MODE: u32 = 0o700;

/// What one probe has used so far, over all of its folders.
#[derive(Default)]
pub struct Usage {
    bytes: u64,
    files: usize,
}

/// Everything under `root`, parents first, by path from `root`.
///
/// With `settled`, no process of the probe is alive, so folders that it locked can be opened up.
/// Without, whatever cannot be read at this moment is left out.
pub fn list(root: &Path, usage: &mut Usage, settled: bool) -> io::Result<Vec<(PathBuf, Metadata)>> {
    let mut found = Vec::new();
    let mut pending = vec![PathBuf::new()];
    while let Some(folder) = pending.pop() {
        let children = match fs::read_dir(root.join(&folder)) {
            Err(_) if !settled => continue,
            children => children?,
        };
        for child in children.flatten() {
            let Ok(metadata) = child.metadata() else { continue };
            let path = folder.join(child.file_name());
            usage.files += 1;
            if metadata.is_dir() {
                if settled && metadata.mode() & 0o7777 != FOLDER_MODE {
                    set_mode(&root.join(&path), FOLDER_MODE)?;
                }
                pending.push(path.clone());
            } else {
                usage.bytes += metadata.len();
            }
            if usage.bytes >= MAX_BYTES || usage.files > MAX_FILES || path.as_os_str().len() > MAX_PATH_BYTES
            {
                return Err(io::ErrorKind::QuotaExceeded.into());
            }
            found.push((path, metadata));
        }
    }
    Ok(found)
}

pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(mode))
}

/// Removes a file or a whole folder. An absent one is no error.
pub fn remove(path: &Path) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Ok(metadata) if metadata.is_dir() => empty(path).and_then(|()| fs::remove_dir(path)),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}

/// Removes all that a folder holds, whatever its modes and however deep it goes.
pub fn empty(root: &Path) -> io::Result<()> {
    /// Folders deeper than this many bytes move to the top, so that no path passes the system's limit.
    const DEEPEST: usize = 256;
    set_mode(root, FOLDER_MODE)?;
    let mut folders = vec![root.to_owned()];
    let mut next = 0;
    while let Some(folder) = folders.get(next).cloned() {
        next += 1;
        for child in fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()? {
            let mut path = child.path();
            if !child.file_type()?.is_dir() {
                fs::remove_file(path)?;
                continue;
            }
            set_mode(&path, FOLDER_MODE)?;
            if path.as_os_str().len() > root.as_os_str().len() + DEEPEST {
                let top = tempfile::tempdir_in(root)?.keep();
                fs::rename(&path, &top)?;
                path = top;
            }
            folders.push(path);
        }
    }
    folders[1..].iter().rev().try_for_each(fs::remove_dir)
}
