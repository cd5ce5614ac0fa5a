//! A Cortex-M7's guesses depend on no timing. So those of a passage are made before it is timed, and join its key.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::tables::{Progress, Start, StateNumber};
use crate::exec::jit::trace::Passage;
use crate::timing::predictors::branch_cache::{Branch, BranchCache, Run};

const RECENT_BITS: u32 = 12;

#[derive(Clone, Default)]
struct Known {
    start: Start,
    /// In `Guesses::runs`.
    runs: Range<u32>,
}

pub struct Guesses {
    runs: Vec<Run>,
    all: FxHashMap<Start, Range<u32>>,
    recent: Box<[Known; 1 << RECENT_BITS]>,
}

impl Default for Guesses {
    fn default() -> Self {
        let recent = vec![Known::default(); 1 << RECENT_BITS].into_boxed_slice().try_into().ok();
        Self { runs: Vec::new(), all: FxHashMap::default(), recent: recent.expect("it has that length") }
    }
}

fn start_of(passage: Passage, state: StateNumber) -> Start {
    Start { passage: passage.route_alone(), state, progress: Progress::NONE }
}

impl Guesses {
    /// Makes them, if it knows which they are.
    #[inline(always)]
    pub fn make(&mut self, passage: Passage, state: StateNumber, cache: &mut BranchCache) -> Option<Progress> {
        let start = start_of(passage, state);
        let recent = &mut self.recent[start.slot(RECENT_BITS)];
        if recent.start != start {
            *recent = Known { start, runs: self.all.get(&start)?.clone() };
        }
        Some(Progress::guessed(cache.guess_all(&self.runs[recent.runs.start as usize..recent.runs.end as usize])))
    }

    #[cold]
    pub fn learn(&mut self, passage: Passage, state: StateNumber, branches: &[Branch], cache: &BranchCache) {
        let first = self.runs.len() as u32;
        self.runs.extend(cache.runs(branches));
        self.all.insert(start_of(passage, state), first..self.runs.len() as u32);
    }
}
