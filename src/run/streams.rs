//! The runner's ends of a probe's standard streams.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::Arc;
use std::time::Instant;

use rustix::fs::OFlags;
use rustix::io::Errno;
use rustix::pty::OpenptFlags;
use rustix::termios::{self, LocalModes, OptionalActions, OutputModes, Winsize};

use super::Streams;
use super::launch::Stdio;

/// The most that is read of one stream.
const MAX_OUTPUT: usize = 8 << 20;
/// Questions that programs put to a terminal, with a real one's answers. Left unanswered, the
/// wait for the cursor's place or the terminal's kind would look like a prompt.
const QUERIES: [(&[u8], &[u8]); 3] =
    [(b"\x1b[6n", b"\x1b[1;1R"), (b"\x1b[c", b"\x1b[?62c"), (b"\x1b[0c", b"\x1b[?62c")];

/// A stream that the target writes.
#[derive(Default)]
pub struct Output {
    /// `None` once it has ended.
    source: Option<OwnedFd>,
    is_terminal: bool,
    pub bytes: Vec<u8>,
}

impl Output {
    fn new(source: OwnedFd, is_terminal: bool) -> io::Result<Self> {
        rustix::fs::fcntl_setfl(&source, OFlags::NONBLOCK)?;
        Ok(Self { source: Some(source), is_terminal, bytes: Vec::new() })
    }

    pub fn source(&self) -> Option<BorrowedFd<'_>> {
        self.source.as_ref().map(AsFd::as_fd)
    }

    pub fn is_flooded(&self) -> bool {
        self.bytes.len() > MAX_OUTPUT
    }

    /// Reads all that is there now.
    pub fn drain(&mut self) {
        while let Some(source) = self.source.as_ref().filter(|_| !self.is_flooded()) {
            let start = self.bytes.len();
            self.bytes.reserve(4096);
            match rustix::io::read(source, rustix::buffer::spare_capacity(&mut self.bytes)) {
                Err(Errno::AGAIN) => return,
                Err(Errno::INTR) => {}
                // A terminal that nobody holds gives an error where a pipe gives its end.
                Ok(0) | Err(_) => self.source = None,
                Ok(_) if self.is_terminal => answer_queries(source, &self.bytes[start..]),
                Ok(_) => {}
            }
        }
    }
}

fn answer_queries(terminal: &OwnedFd, written: &[u8]) {
    for at in memchr::memchr_iter(0x1b, written) {
        if let Some((_, answer)) = QUERIES.iter().find(|(query, _)| written[at..].starts_with(query)) {
            let _ = rustix::io::write(terminal, answer);
        }
    }
}

/// The target's stdin.
pub struct Input {
    /// `None` once the target has been given the end of its input.
    writer: Option<OwnedFd>,
    /// A copy of the target's end. It tells what is unread, and spares us SIGPIPE.
    pub reader: OwnedFd,
    /// What is yet to be written, when the input is given beforehand.
    pending: Option<(Arc<[u8]>, usize)>,
    pub is_terminal: bool,
}

impl Input {
    /// Whether the target would wait for ever if it read.
    pub fn is_held_open(&self) -> bool {
        self.writer.is_some() && self.pending.is_none()
    }

    /// The pipe, while there is more to put in it.
    pub fn hungry(&self) -> Option<BorrowedFd<'_>> {
        self.pending.as_ref().and(self.writer.as_ref()).map(AsFd::as_fd)
    }

    pub fn feed(&mut self) {
        if let (Some(writer), Some((bytes, done))) = (&self.writer, &mut self.pending) {
            *done += rustix::io::write(writer, &bytes[*done..]).unwrap_or(0);
            if *done == bytes.len() {
                self.writer = None;
            }
        }
    }

    pub fn send(&self, bytes: &[u8]) {
        if let Some(writer) = &self.writer {
            let _ = rustix::io::write(writer, bytes);
        }
    }

    pub fn has_unread(&self) -> bool {
        rustix::io::ioctl_fionread(&self.reader).is_ok_and(|count| count > 0)
    }

    /// Closes the pipe, or types Ctrl-D.
    pub fn finish(&mut self) {
        if self.is_terminal {
            self.send(b"\x04");
        } else {
            self.writer = None;
        }
    }
}

pub struct Ends {
    pub input: Input,
    /// stdout, stderr, and what is written to `/dev/tty`.
    pub outputs: [Output; 3],
    pub opened: Instant,
}

pub fn open(streams: &Streams) -> io::Result<(Ends, Stdio)> {
    let terminal = *streams == Streams::Terminal;
    let output = || -> io::Result<(Output, OwnedFd)> {
        let (ours, theirs) = if terminal { pty()? } else { pipe()? };
        Ok((Output::new(ours, terminal)?, theirs))
    };
    let (reader, writer) = if terminal { pty().map(|(ours, theirs)| (theirs, ours))? } else { pipe()? };
    let screen = if terminal { Output::new(writer.try_clone()?, true)? } else { Output::default() };
    let (stdout, their_stdout) =
        (!matches!(streams, Streams::ClosedStdout(_))).then(output).transpose()?.unzip();
    let (stderr, their_stderr) = output()?;
    let pending = match streams {
        Streams::Input(bytes) | Streams::ClosedStdout(Some(bytes)) => {
            rustix::fs::fcntl_setfl(&writer, OFlags::NONBLOCK)?;
            Some((bytes.clone(), 0))
        }
        _ => None,
    };
    let stdio = Stdio { stdin: reader.try_clone()?, stdout: their_stdout, stderr: their_stderr, terminal };
    let mut input = Input { writer: Some(writer), reader, pending, is_terminal: terminal };
    input.feed();
    Ok((Ends { input, outputs: [stdout.unwrap_or_default(), stderr, screen], opened: Instant::now() }, stdio))
}

fn pipe() -> io::Result<(OwnedFd, OwnedFd)> {
    io::pipe().map(|(reader, writer)| (reader.into(), writer.into()))
}

/// Our end and the target's end of a terminal that passes bytes through unchanged.
fn pty() -> io::Result<(OwnedFd, OwnedFd)> {
    let ours = rustix::pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
    rustix::io::fcntl_setfd(&ours, rustix::io::FdFlags::CLOEXEC)?;
    rustix::pty::grantpt(&ours)?;
    rustix::pty::unlockpt(&ours)?;
    let theirs = super::platform::open_terminal(&ours)?;
    let mut modes = termios::tcgetattr(&theirs)?;
    modes.output_modes.remove(OutputModes::OPOST);
    modes.local_modes.remove(LocalModes::ECHO);
    termios::tcsetattr(&theirs, OptionalActions::Now, &modes)?;
    termios::tcsetwinsize(&theirs, Winsize { ws_row: 500, ws_col: 200, ws_xpixel: 0, ws_ypixel: 0 })?;
    Ok((ours, theirs))
}
