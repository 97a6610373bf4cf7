//! The one error type: what the spec's error object needs, and an exit status.

/// Why a command could not do its job.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    /// SCREAMING_SNAKE_CASE, and always paired with the same `kind`.
    pub code: &'static str,
    /// Names the cause.
    pub message: String,
    /// Says how to get the job done.
    pub suggestion: String,
}

/// The rows of the spec's exit status table that this program uses.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    General = 1,
    Usage = 2,
    Permission = 11,
    NotFound = 20,
    Conflict = 30,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(
        kind: ErrorKind,
        code: &'static str,
        message: impl Into<String>,
        suggestion: impl Into<String>,
    ) -> Self {
        Self { kind, code, message: message.into(), suggestion: suggestion.into() }
    }

    /// A failed read or write of `path`, where `action` is a verb such as "read".
    pub fn file(action: &str, path: &std::path::Path, cause: &std::io::Error) -> Self {
        let (kind, code, suggestion) = match cause.kind() {
            std::io::ErrorKind::NotFound => (ErrorKind::NotFound, "FILE_NOT_FOUND", "Check the path."),
            std::io::ErrorKind::PermissionDenied => (
                ErrorKind::Permission,
                "PERMISSION_DENIED",
                "Check the owner and mode of the file and its folder.",
            ),
            _ => (ErrorKind::General, "IO_ERROR", "Check the path and the disk, then try again."),
        };
        Self::new(kind, code, format!("cannot {action} {}: {cause}", path.display()), suggestion)
    }

    pub fn exit_status(&self) -> u8 {
        self.kind as u8
    }
}
