//! Follows one probe from its start until none of its processes is left.

use std::io;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec};

use super::launch::Event;
use super::prompt::Detector;
use super::slot::Slot;
use super::streams::{Ends, Output};
use super::{End, interrupt};

pub const MAX_PROCESSES: usize = 256;
const MAX_MEMORY: u64 = 2 << 30;
/// Looks start early, for a quick tool that prompts, and thin out to the longest gap.
const FIRST_LOOK: Duration = Duration::from_millis(4);
const LONGEST_GAP: Duration = Duration::from_millis(30);
const DISK_GAP: Duration = Duration::from_millis(100);
/// How long children may go on writing after the first process has exited.
const GRACE: Duration = Duration::from_millis(100);
/// A probe that asks again after this many ends of input never will stop asking.
const MAX_PROMPTS: u32 = 3;

/// What was seen of a probe, apart from its output.
pub struct Seen {
    pub end: End,
    pub waited_for_input: bool,
    pub duration: Duration,
    pub first_stderr: Option<Duration>,
}

pub struct Watch<'a> {
    slot: &'a mut Slot,
    ends: &'a mut Ends,
    timeout: Duration,
    /// Bytes at the start of stderr that are our doing.
    notice: &'a [u8],
    // All times count from the start.
    deadline: Duration,
    next_look: Duration,
    next_disk_look: Duration,
    first_stderr: Option<Duration>,
    detector: Detector,
    prompts: u32,
}

impl<'a> Watch<'a> {
    pub fn new(slot: &'a mut Slot, ends: &'a mut Ends, timeout: Duration, notice: &'a [u8]) -> Self {
        Self {
            slot,
            ends,
            timeout,
            notice,
            deadline: timeout,
            next_look: FIRST_LOOK,
            next_disk_look: DISK_GAP,
            first_stderr: None,
            detector: Detector::default(),
            prompts: 0,
        }
    }

    /// The inner error is the reason why the program did not start.
    pub fn finish(mut self) -> io::Result<Result<Seen, io::Error>> {
        let (end, alone, exited) = loop {
            match self.wait(self.next_look.min(self.deadline))? {
                Some(Event::CannotStart(cause)) => return Ok(Err(cause)),
                Some(Event::Ended { end, alone }) => break (end, alone, end != End::TimedOut),
                None => {}
            }
            if let Some(end) = self.reason_to_end() {
                break (end, false, false);
            }
        };
        let duration = self.elapsed();
        if !alone {
            let is_writing = |ends: &Ends| ends.outputs[..2].iter().any(|output| output.source().is_some());
            while exited && is_writing(self.ends) && !self.is_flooded() && self.elapsed() < duration + GRACE {
                self.wait(duration + GRACE)?;
            }
            self.slot.launcher.end()?;
        }
        self.ends.outputs.iter_mut().for_each(Output::drain);
        self.note_stderr();
        Ok(Ok(Seen {
            end: if self.is_flooded() { End::OverLimit("output") } else { end },
            waited_for_input: self.prompts > 0 || self.detector.took_offer(&self.ends.input),
            duration,
            first_stderr: self.first_stderr.map(|first| first.min(duration)),
        }))
    }

    fn elapsed(&self) -> Duration {
        Instant::now() - self.ends.opened
    }

    fn is_flooded(&self) -> bool {
        self.ends.outputs.iter().any(Output::is_flooded)
    }

    fn note_stderr(&mut self) {
        if self.first_stderr.is_none() && !self.notice.starts_with(&self.ends.outputs[1].bytes) {
            self.first_stderr = Some(self.elapsed());
        }
    }

    /// Sleeps until something happens or the time comes, and deals with the streams.
    fn wait(&mut self, until: Duration) -> io::Result<Option<Event>> {
        let [stdout, stderr, screen] = self.ends.outputs.each_ref().map(Output::source);
        let launcher = &self.slot.launcher;
        let sources =
            [stdout, stderr, screen, launcher.requests(), Some(launcher.events()), self.ends.input.hungry()];
        let mut polled = Vec::with_capacity(sources.len());
        for (index, source) in sources.iter().enumerate() {
            let interest = if index + 1 == sources.len() { PollFlags::OUT } else { PollFlags::IN };
            polled.extend(source.map(|source| PollFd::from_borrowed_fd(source, interest)));
        }
        let left = Timespec::try_from(until.saturating_sub(self.elapsed())).map_err(io::Error::other)?;
        rustix::io::retry_on_intr(|| rustix::event::poll(&mut polled, Some(&left)))?;
        let mut results = polled.iter().map(|source| !source.revents().is_empty());
        let [stdout, stderr, screen, request, event, hungry] =
            sources.map(|source| source.is_some() && results.next() == Some(true));

        for (output, is_ready) in self.ends.outputs.iter_mut().zip([stdout, stderr, screen]) {
            if is_ready {
                output.drain();
            }
        }
        self.note_stderr();
        if hungry {
            self.ends.input.feed();
        }
        if request && self.slot.launcher.serve() {
            self.next_look = Duration::ZERO;
        }
        event.then(|| self.slot.launcher.event()).transpose()
    }

    fn reason_to_end(&mut self) -> Option<End> {
        let elapsed = self.elapsed();
        if self.is_flooded() {
            return Some(End::OverLimit("output"));
        }
        if elapsed >= self.deadline || interrupt::is_requested() {
            return Some(End::TimedOut);
        }
        if elapsed < self.next_look {
            return None;
        }
        self.next_look = elapsed + (elapsed * 2).min(LONGEST_GAP);
        let input = &mut self.ends.input;
        let sample = self.slot.launcher.sample(input.is_held_open().then_some(&input.reader));
        if sample.processes > MAX_PROCESSES {
            return Some(End::OverLimit("processes"));
        }
        if sample.memory > MAX_MEMORY {
            return Some(End::OverLimit("memory"));
        }
        if input.is_held_open() && self.detector.observe(sample.wait, input, elapsed) {
            input.finish();
            self.detector = Detector::default();
            self.prompts += 1;
            // A tool that reads its input and then works needs some time yet; one that loops gets no more.
            self.deadline = self.deadline.min(elapsed + (self.timeout / 5).max(Duration::from_secs(1)));
            if self.prompts > MAX_PROMPTS {
                return Some(End::TimedOut);
            }
        }
        if elapsed >= self.next_disk_look {
            if self.slot.is_overfull() {
                return Some(End::OverLimit("disk"));
            }
            // Counting many files takes time, which must stay a small share of the whole.
            let now = self.elapsed();
            self.next_disk_look = now + DISK_GAP.max((now - elapsed) * 4);
        }
        None
    }
}
