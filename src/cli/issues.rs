//! Feedback about cli-audit, kept on this machine as one JSON file an issue.
//!
//! A file appears whole or not at all, and never in the place of another. So writers need no lock,
//! and one that is killed leaves at most a hidden draft.

use std::io;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::VERSION;
use crate::error::{Error, ErrorKind, Result};
use crate::files;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum IssueType {
    Bug,
    Requirement,
    Suggestion,
    BadOutput,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum IssueStatus {
    Open,
    InProgress,
    Resolved,
    Closed,
}

/// One piece of feedback.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Issue {
    pub id: String,
    pub r#type: IssueType,
    pub status: IssueStatus,
    pub message: String,
    context: Context,
    created_at: String,
    updated_at: String,
    /// This is how the issue would be; nothing was stored.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    dry_run: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Context {
    /// The version of cli-audit.
    version: String,
    platform: String,
    /// The exit status of the call that went wrong.
    exit_code: Option<u8>,
}

pub struct Store {
    folder: PathBuf,
    dry_run: bool,
}

impl Store {
    /// The store in the user's data folder. With `dry_run`, it answers as usual and writes nothing.
    pub fn open(dry_run: bool) -> Result<Self> {
        let stated = std::env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
        let data = stated.or_else(|| Some(std::env::home_dir()?.join(".local/share"))).ok_or_else(|| {
            Error::new(ErrorKind::General, "NO_HOME", "there is no home folder", "Set HOME or XDG_DATA_HOME.")
        })?;
        Ok(Self { folder: data.join("cli-audit/issues"), dry_run })
    }

    pub fn create(&self, kind: IssueType, message: String, exit_code: Option<u8>) -> Result<Issue> {
        let platform = format!("{}-{}", std::env::consts::ARCH, std::env::consts::OS);
        let now = now();
        let mut issue = Issue {
            id: String::new(),
            r#type: kind,
            status: IssueStatus::Open,
            message,
            context: Context { version: VERSION.to_owned(), platform, exit_code },
            created_at: now.clone(),
            updated_at: now,
            dry_run: self.dry_run,
        };
        let mut number = self.numbers()?.last().copied().unwrap_or(0);
        loop {
            number = number.wrapping_add(1);
            issue.id = number.to_string();
            let path = self.path(number);
            if self.dry_run {
                return Ok(issue);
            }
            match files::write_new(&path, files::json_text(&issue)) {
                Ok(()) => return Ok(issue),
                // Another writer took this number.
                Err(_) if path.symlink_metadata().is_ok() => {}
                Err(error) => return Err(error),
            }
        }
    }

    /// Every issue, oldest first. A damaged file gives an error in its place.
    pub fn list(&self) -> Result<Vec<Result<Issue>>> {
        Ok(self.numbers()?.into_iter().map(|number| read(&self.path(number))).collect())
    }

    pub fn get(&self, id: &str) -> Result<Issue> {
        read(&self.find(id)?)
    }

    pub fn transition(&self, id: &str, status: IssueStatus) -> Result<Issue> {
        let path = self.find(id)?;
        let mut issue = Issue { dry_run: self.dry_run, ..read(&path)? };
        if issue.status != status {
            issue = Issue { status, updated_at: now(), ..issue };
            if !self.dry_run {
                files::write_atomically(&path, files::json_text(&issue))?;
            }
        }
        Ok(issue)
    }

    fn find(&self, id: &str) -> Result<PathBuf> {
        let path = id.parse().ok().map(|number| self.path(number));
        // A folder that may not be read is for `read` to report.
        path.filter(|path| path.try_exists().unwrap_or(true)).ok_or_else(|| {
            let message = format!("there is no issue `{id}`");
            Error::new(
                ErrorKind::NotFound,
                "ISSUE_NOT_FOUND",
                message,
                "`cli-audit issue list` shows the ids.",
            )
        })
    }

    fn path(&self, number: u64) -> PathBuf {
        self.folder.join(format!("{number}.json"))
    }

    fn numbers(&self) -> Result<Vec<u64>> {
        let entries = match self.folder.read_dir() {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.map_err(|cause| Error::file("read", &self.folder, &cause))?,
        };
        let number =
            |entry: std::fs::DirEntry| entry.file_name().to_str()?.strip_suffix(".json")?.parse().ok();
        let mut numbers: Vec<u64> = entries.flatten().filter_map(number).collect();
        numbers.sort_unstable();
        Ok(numbers)
    }
}

fn read(path: &Path) -> Result<Issue> {
    serde_json::from_str(&files::read_text(path)?).map_err(|cause| {
        let message = format!("{} is damaged: {cause}", path.display());
        Error::new(ErrorKind::General, "DAMAGED_ISSUE", message, "Repair or delete that file.")
    })
}

fn now() -> String {
    format!("{:.3}", jiff::Timestamp::now())
}
