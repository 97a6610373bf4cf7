//! Messages between the auditor and a keeper: a kind, a number, some bytes and some descriptors.

use std::io::{self, IoSlice, IoSliceMut, Read};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Start a probe. The number counts its arguments. The bytes are the folder, the arguments and
    /// the variables, each ended by a zero. The descriptors are the streams, then any ruleset.
    Start,
    StartOnTerminal,
    /// As `Start`, with no descriptor for stdout.
    StartUnread,
    /// End every process of the probe.
    End,
    /// Mount the view afresh.
    Mount,
    /// The request was carried out.
    Done,
    /// The number is an `errno`.
    Failed,
    /// The number is the wait status of the probe's first process, which left no other.
    Ended,
    EndedWithOthers,
}

const KINDS: [Kind; 9] = {
    use Kind::*;
    [Start, StartOnTerminal, StartUnread, End, Mount, Done, Failed, Ended, EndedWithOthers]
};
const SPACE: usize = rustix::cmsg_space!(ScmRights(4));

pub struct Message {
    pub kind: Kind,
    pub number: i32,
    pub bytes: Vec<u8>,
    pub files: Vec<OwnedFd>,
}

pub fn send(
    socket: &UnixStream,
    kind: Kind,
    number: i32,
    bytes: &[u8],
    files: &[BorrowedFd],
) -> io::Result<()> {
    let header = [kind as i32, number, bytes.len() as i32].map(i32::to_ne_bytes);
    let whole = [header.as_flattened(), bytes].concat();
    let mut space = [MaybeUninit::uninit(); SPACE];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !files.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(files));
    }
    let mut rest = &whole[..];
    while !rest.is_empty() {
        let part = [IoSlice::new(rest)];
        let sent = rustix::io::retry_on_intr(|| {
            rustix::net::sendmsg(socket, &part, &mut control, SendFlags::NOSIGNAL)
        })?;
        rest = &rest[sent..];
        control.clear();
    }
    Ok(())
}

pub fn receive(mut socket: &UnixStream) -> io::Result<Message> {
    let mut header = [[0; 4]; 3];
    let mut space = [MaybeUninit::uninit(); SPACE];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let received = rustix::io::retry_on_intr(|| {
        let parts = &mut [IoSliceMut::new(header.as_flattened_mut())];
        rustix::net::recvmsg(socket, parts, &mut control, RecvFlags::CMSG_CLOEXEC)
    })?;
    socket.read_exact(&mut header.as_flattened_mut()[received.bytes..])?;
    let mut files = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            files.extend(rights);
        }
    }
    let [kind, number, length] = header.map(i32::from_ne_bytes);
    let mut bytes = vec![0; length as usize];
    socket.read_exact(&mut bytes)?;
    Ok(Message { kind: *KINDS.get(kind as usize).ok_or(io::ErrorKind::InvalidData)?, number, bytes, files })
}
