//! What a keeper's own mount namespace adds, where one is allowed. No guarantee depends on it.

use std::ffi::CString;
use std::fs;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, FileType, Mode, OFlags};
use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};

use super::sys;
use crate::run::launch::{Places, Policy};

pub const SHARED_MEMORY: &str = "/dev/shm";

#[derive(Clone)]
pub struct Mounts {
    pub places: Places,
    /// The project, which is covered with a copy-on-write view of itself.
    pub view: Option<PathBuf>,
    pub own_shared_memory: bool,
}

impl Mounts {
    /// Moves this process, which must have one thread, into a namespace with these mounts.
    pub fn enter(&self) -> io::Result<()> {
        if sys::unshare(libc::CLONE_NEWNS).is_err() {
            let (user, group) = (rustix::process::geteuid().as_raw(), rustix::process::getegid().as_raw());
            sys::unshare(libc::CLONE_NEWUSER | libc::CLONE_NEWNS)?;
            fs::write("/proc/self/setgroups", "deny")?;
            fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
            fs::write("/proc/self/gid_map", format!("{group} {group} 1"))?;
        }
        mount::mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)?;
        mount::mount_bind(&self.places.root, &self.places.visible_root)?;
        if self.own_shared_memory {
            mount::mount_bind(self.places.shared_memory(), SHARED_MEMORY)?;
        }
        self.view.as_deref().map_or(Ok(()), |project| self.mount_view(project))
    }

    /// The view does not notice changes made to its upper layer from outside, so it is made anew.
    pub fn refresh_view(&self) -> io::Result<()> {
        let Some(project) = &self.view else { return Ok(()) };
        mount::unmount(project, UnmountFlags::DETACH)?;
        self.mount_view(project)
    }

    /// The overlay's own working folder, which must be empty at each mount.
    pub fn overlay_folder(&self) -> PathBuf {
        self.places.folder.join("overlay")
    }

    fn mount_view(&self, project: &Path) -> io::Result<()> {
        // Naming the layers by descriptor spares us the escaping of commas and colons.
        let layers = [locate(project)?, locate(&self.places.upper())?, locate(&self.overlay_folder())?];
        let [lower, upper, work] =
            layers.each_ref().map(|layer| format!("/proc/self/fd/{}", layer.as_raw_fd()));
        // Without `volatile`, each unmount would flush the whole disk.
        let options =
            CString::new(format!("lowerdir={lower},upperdir={upper},workdir={work},userxattr,volatile"))?;
        Ok(mount::mount("overlay", project, "overlay", MountFlags::NODEV | MountFlags::NOSUID, &*options)?)
    }

    /// The folders that these mounts let a probe write, by their paths inside the namespace.
    pub fn writable(&self) -> impl Iterator<Item = &Path> {
        self.view.as_deref().into_iter().chain(self.own_shared_memory.then_some(Path::new(SHARED_MEMORY)))
    }
}

/// A handle on a path that grants no access to it.
pub fn locate(path: &Path) -> io::Result<OwnedFd> {
    Ok(rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?)
}

/// The project, unless a view of it would lay open a secret or hide a mount, or it is another's.
pub fn viewable_project(policy: &Policy) -> Option<PathBuf> {
    let project = policy.project.as_ref()?.canonicalize().ok()?;
    let table = fs::read("/proc/self/mountinfo").ok()?;
    let inside = format!("{}/", project.to_str()?.replace('\\', "\\134").replace(' ', "\\040"));
    let holds_mount = String::from_utf8_lossy(&table)
        .lines()
        .any(|line| line.split(' ').nth(4).is_some_and(|point| point.starts_with(&inside)));
    let overlaps = |path: &PathBuf| path.starts_with(&project) || project.starts_with(path);
    let is_ours = fs::metadata(&project).ok()?.uid() == rustix::process::geteuid().as_raw();
    (is_ours && !holds_mount && !policy.secrets.iter().chain([&policy.scratch]).any(overlaps))
        .then_some(project)
}

/// Marks a file of the project as deleted, in the upper layer.
pub fn create_whiteout(path: &Path) -> io::Result<()> {
    Ok(rustix::fs::mknodat(CWD, path, FileType::CharacterDevice, Mode::empty(), 0)?)
}

/// Whether a folder of the upper layer hides the project's folder of the same name.
pub fn is_opaque(path: &Path) -> bool {
    let mut value = [0];
    rustix::fs::lgetxattr(path, "user.overlay.opaque", &mut value).is_ok() && value == *b"y"
}
