//! A Cortex-M7's guesses depend on no timing. So those of a passage are made before it is timed, and join its key.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::tables::Progress;
use crate::exec::jit::trace::Passage;
use crate::timing::predictors::branch_cache::{Branch, BranchCache, OpenJump, Run};

#[derive(Default)]
pub struct Guesses {
    runs: Vec<Run>,
    /// Numbers of those, by the passage's route and the jump that was open before it.
    known: FxHashMap<(Passage, OpenJump), Range<u32>>,
}

impl Guesses {
    /// Makes them. `branches` gives `Pipeline::guesses`, and is called only the first time.
    #[inline]
    pub fn make(
        &mut self,
        (passage, open): (Passage, OpenJump),
        cache: &mut BranchCache,
        branches: impl FnOnce() -> Vec<Branch>,
    ) -> Progress {
        let numbers = self.known.entry((passage.route_alone(), open)).or_insert_with(|| {
            let first = self.runs.len() as u32;
            self.runs.extend(cache.runs(&branches()));
            first..self.runs.len() as u32
        });
        let numbers = numbers.clone();
        Progress::guessed(cache.guess_all(self.runs(numbers)))
    }

    /// For a passage whose guesses have been made after that jump.
    pub fn numbers_of_runs(&self, passage: Passage, open: OpenJump) -> Range<u32> {
        self.known[&(passage.route_alone(), open)].clone()
    }

    #[inline(always)]
    pub fn runs(&self, numbers: Range<u32>) -> &[Run] {
        &self.runs[numbers.start as usize..numbers.end as usize]
    }
}
