//! Keeps one copy of each file and each state that probes leave, so that memory stays small.

use std::collections::HashMap;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::State;

/// What all the states of one audit may hold together.
const BUDGET: usize = 80 << 20;
/// What a probe adds, if this small, is kept even past the budget, so that ordinary probes go on working.
const SMALL: u64 = 64 << 10;
/// About what one entry of a state costs, apart from its content.
const ENTRY_COST: usize = 160;

#[derive(Default)]
pub struct Store {
    contents: HashMap<u64, Vec<Arc<[u8]>>>,
    states: HashSet<State>,
    size: usize,
}

impl Store {
    /// The shared copy of `bytes`, or `None` when there is no room for it.
    pub fn content(&mut self, bytes: &[u8], is_bulky: bool) -> Option<Arc<[u8]>> {
        let key = sample(bytes);
        if let Some(known) = self.contents.get(&key).and_then(|all| all.iter().find(|c| ***c == *bytes)) {
            return Some(known.clone());
        }
        self.reserve(bytes.len(), is_bulky)?;
        let content: Arc<[u8]> = bytes.into();
        self.contents.entry(key).or_default().push(content.clone());
        Some(content)
    }

    /// The shared copy of `state`, or `None` when there is no room for it.
    pub fn state(&mut self, state: State) -> Option<State> {
        if let Some(known) = self.states.get(&state) {
            return Some(known.clone());
        }
        let cost = state.entries().len() * ENTRY_COST;
        self.reserve(cost, is_bulky(cost as u64))?;
        self.states.insert(state.clone());
        Some(state)
    }

    fn reserve(&mut self, bytes: usize, is_bulky: bool) -> Option<()> {
        (!is_bulky || self.size + bytes <= BUDGET).then(|| self.size += bytes)
    }
}

/// Whether so many new bytes from one probe must fit the budget.
pub fn is_bulky(bytes: u64) -> bool {
    bytes > SMALL
}

/// A hash of the length and both ends of `bytes`.
pub fn sample(bytes: &[u8]) -> u64 {
    let edge = bytes.len().min(512);
    let mut hasher = DefaultHasher::new();
    (bytes.len(), &bytes[..edge], &bytes[bytes.len() - edge..]).hash(&mut hasher);
    hasher.finish()
}
