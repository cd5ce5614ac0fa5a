//! A Cortex-M7's guesses depend on no timing. So those of a passage are made before it is timed, and join its key.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::tables::{hash, Progress};
use crate::exec::jit::trace::Passage;
use crate::timing::predictors::branch_cache::{Branch, BranchCache, OpenJump, Run};

const RECENT_BITS: u32 = 11;

#[derive(Clone, Default)]
struct Known {
    /// `key_of`.
    key: u64,
    /// In `Guesses::runs`.
    runs: Range<u32>,
    leaves_open: OpenJump,
}

pub struct Guesses {
    /// It is in the pipeline's state too, but to wait for that would hold the host up.
    pub open: OpenJump,
    runs: Vec<Run>,
    all: FxHashMap<u64, Known>,
    recent: Box<[Known; 1 << RECENT_BITS]>,
}

#[inline(always)]
fn key_of(passage: Passage, open: OpenJump) -> u64 {
    passage.route_alone().0 | u64::from(open.0) << 32
}

impl Guesses {
    pub fn new(open: OpenJump) -> Self {
        let recent = vec![Known::default(); 1 << RECENT_BITS].into_boxed_slice().try_into().ok();
        Self { open, runs: Vec::new(), all: FxHashMap::default(), recent: recent.expect("it has that length") }
    }

    /// Makes them, if it knows which they are.
    #[inline(always)]
    pub fn make(&mut self, passage: Passage, cache: &mut BranchCache) -> Option<Progress> {
        let key = key_of(passage, self.open);
        let recent = &mut self.recent[hash(passage.route_alone().0, RECENT_BITS)];
        if recent.key != key {
            recent.clone_from(self.all.get(&key)?);
        }
        let runs = recent.runs.clone();
        self.open = recent.leaves_open;
        Some(Progress::guessed(cache.guess_all(self.runs(runs))))
    }

    /// The numbers of its runs and the jump that it leaves open, for a passage that has been guessed after that jump.
    pub fn known(&self, passage: Passage, open: OpenJump) -> (Range<u32>, OpenJump) {
        let known = &self.all[&key_of(passage, open)];
        (known.runs.clone(), known.leaves_open)
    }

    #[inline(always)]
    pub fn runs(&self, numbers: Range<u32>) -> &[Run] {
        &self.runs[numbers.start as usize..numbers.end as usize]
    }

    #[cold]
    pub fn learn(&mut self, passage: Passage, (branches, leaves_open): (Vec<Branch>, OpenJump), cache: &BranchCache) {
        let (key, first) = (key_of(passage, self.open), self.runs.len() as u32);
        self.runs.extend(cache.runs(&branches));
        self.all.insert(key, Known { key, runs: first..self.runs.len() as u32, leaves_open });
    }
}
