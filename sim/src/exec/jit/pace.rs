//! How many passages to run before they are timed.

use super::trace::{Length, MOST_ACCESSES};
use crate::measure::meter::AccessLog;

pub const LARGEST_BATCH: usize = 384;
const _: () = assert!(AccessLog::LONGEST_HISTORY + LARGEST_BATCH * MOST_ACCESSES <= AccessLog::CAPACITY);
/// Few enough that the log stays in the host's first-level cache.
const ACCESSES_PER_BATCH: u64 = 3000;
/// Going back costs more than interpreting so many cycles.
const FEWEST_CYCLES: u64 = 12;
/// Brief traces take over when there is likely to be time for only so many full passages.
const LAST_FULL_PASSAGES: u64 = 2;
/// When the deadline is likely to come within so many passages, the risk is high, and a brief batch aims at it.
const LAST_PASSAGES: u64 = 32;
const MOST_REFUSALS: usize = 4;
/// In passages.
const MEMORY: u64 = 128;

/// Sums over the latest batches. The older ones fade by up to half with each, but hardly with a handler's few passages.
pub struct Pace {
    passages: u64,
    accesses: u64,
    cycles: u64,
    /// Low after a batch was cut short, since near a deadline the next may well be too.
    limit: u64,
    /// The batches in a row of which nothing could be timed.
    refusals: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Risk {
    /// The batch surely ends before the deadline.
    None,
    Slight,
    High,
}

impl Default for Pace {
    fn default() -> Self {
        Self { passages: 1, accesses: 1, cycles: 1, limit: LARGEST_BATCH as u64, refusals: 0 }
    }
}

impl Pace {
    pub fn note(&mut self, passages: usize, accesses: usize, cycles: u64) {
        let kept = MEMORY - (passages as u64).min(MEMORY / 2);
        let faded = |sum: u64| (sum * kept).div_ceil(MEMORY);
        self.passages = faded(self.passages) + passages as u64;
        self.accesses = faded(self.accesses) + accesses as u64;
        self.cycles = faded(self.cycles) + cycles;
        self.refusals *= usize::from(passages == 0);
        self.limit = (2 * self.limit).min(LARGEST_BATCH as u64);
    }

    /// So many passages of a batch were timed before one that was refused. Gives how many like it to interpret.
    pub fn note_overrun(&mut self, timed: usize) -> usize {
        (self.limit, self.refusals) =
            (LAST_PASSAGES, if timed == 0 { (self.refusals + 1).min(MOST_REFUSALS) } else { 0 });
        self.refusals.max(1)
    }

    pub fn cycles_of_last_passages(&self) -> u64 {
        (LAST_FULL_PASSAGES * self.cycles).div_ceil(self.passages)
    }

    /// No more than `most` passages, of which none takes longer than `longest` cycles, for the cycles that are `left`.
    pub fn batch(&self, length: Length, most: u64, left: u64, longest: u64, runs_ahead: bool) -> (usize, Risk) {
        let most = most.min(LARGEST_BATCH as u64).min(1 + ACCESSES_PER_BATCH * self.passages / self.accesses);
        if left >= most * longest {
            return (most as usize, Risk::None);
        }
        let (sure, likely) = (left / longest, left * self.passages / self.cycles);
        if !runs_ahead || left < FEWEST_CYCLES {
            return (sure as usize, Risk::None);
        }
        let is_last = length == Length::Brief && likely <= LAST_PASSAGES;
        // The more passages a batch has, the more it costs to run them again.
        let spare = if likely > LAST_PASSAGES { 2 } else { 4 };
        let aim = if is_last { likely + 2 } else { (likely - likely / spare).saturating_sub(1).max(1) };
        match aim.min(most) {
            passages if likely <= LAST_PASSAGES || sure == 0 => (passages.min(self.limit) as usize, Risk::High),
            passages => (passages as usize, Risk::Slight),
        }
    }
}
