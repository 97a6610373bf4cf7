//! Decides from successive looks at a probe whether it is waiting for input.

use std::time::{Duration, Instant};

use super::launch::Wait;
use super::streams::Input;

/// How long a probe must sleep on its input, when something else might still wake it.
const IDLE: Duration = Duration::from_millis(120);
/// The same when it also has a timer or work in hand, as a spinner beside a prompt does.
const LISTENING: Duration = Duration::from_millis(600);
/// Where the system does not say what a process waits for, a line is offered after this long.
const OFFER_AFTER: Duration = Duration::from_millis(400);

#[derive(Default)]
pub struct Detector {
    listening_since: Option<Instant>,
    idle_since: Option<Instant>,
    /// Looks in a row that found no wait. A prompt that polls is between two polls now and then.
    misses: u32,
    offered: bool,
}

impl Detector {
    /// Whether this look, `elapsed` after the start, settles that the probe waits.
    pub fn observe(&mut self, wait: Wait, input: &Input, elapsed: Duration) -> bool {
        let now = Instant::now();
        if self.offered {
            return !input.has_unread();
        }
        if wait == Wait::Unknown && elapsed >= OFFER_AFTER {
            input.send(b"\n");
            self.offered = true;
        }
        self.misses = if wait < Wait::Listening { self.misses + 1 } else { 0 };
        if self.misses > 1 {
            self.listening_since = None;
        }
        self.idle_since = (wait == Wait::Idle).then(|| self.idle_since.unwrap_or(now));
        wait == Wait::Blocked
            || (wait >= Wait::Listening && now - *self.listening_since.get_or_insert(now) >= LISTENING)
            || self.idle_since.is_some_and(|since| now - since >= IDLE)
    }

    /// Whether the probe took the line that it was offered, and ended before the next look.
    pub fn took_offer(&self, input: &Input) -> bool {
        self.offered && !input.has_unread()
    }
}
