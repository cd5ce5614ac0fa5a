//! How much effort to make before it is timed.

use super::trace::{Length, MOST_ACCESSES};
use crate::measure::meter::AccessLog;

/// Little enough that the log stays in the host's first-level cache.
pub const LARGEST_BATCH: u32 = 8192;
const _: () = assert!(AccessLog::LONGEST_HISTORY + LARGEST_BATCH as usize + MOST_ACCESSES <= AccessLog::CAPACITY);
/// The limit after a batch was cut short.
const CAUTIOUS_BATCH: u64 = 2048;
/// Going back costs more than interpreting so many cycles.
pub const FEWEST_CYCLES: u64 = 12;
/// Brief traces take over when there is likely to be time for only so many full passages.
const LAST_FULL_PASSAGES: u64 = 3;
/// When the deadline is likely to come within so much effort, a brief batch aims at it.
const LAST_EFFORT: u64 = 128;
/// Any other leaves one part in so many of the time.
const SPARE: u64 = 6;
const MOST_REFUSALS: usize = 4;
/// In effort.
const MEMORY: u64 = 4096;

/// Sums over the latest batches. The older ones fade by up to half with each, but hardly with a handler's few passages.
pub struct Pace {
    passages: u64,
    effort: u64,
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
        Self { passages: 1, effort: 1, cycles: 1, limit: LARGEST_BATCH.into(), refusals: 0 }
    }
}

impl Pace {
    pub fn note(&mut self, passages: usize, effort: u32, cycles: u64) {
        let kept = MEMORY - u64::from(effort).min(MEMORY / 2);
        let faded = |sum: u64| (sum * kept).div_ceil(MEMORY);
        self.passages = faded(self.passages) + passages as u64;
        self.effort = faded(self.effort) + u64::from(effort);
        self.cycles = faded(self.cycles) + cycles;
        self.refusals *= usize::from(passages == 0);
        self.limit = (2 * self.limit).min(LARGEST_BATCH.into());
    }

    /// So many passages of a batch were timed before one that was refused. Gives how many like it to interpret.
    pub fn note_overrun(&mut self, timed: usize) -> usize {
        (self.limit, self.refusals) =
            (CAUTIOUS_BATCH, if timed == 0 { (self.refusals + 1).min(MOST_REFUSALS) } else { 0 });
        self.refusals.max(1)
    }

    /// Whether the last full passages are likely to take all those cycles.
    pub fn needs(&self, cycles: u64) -> bool {
        cycles.saturating_mul(self.passages) <= LAST_FULL_PASSAGES * self.cycles
    }

    /// No more than `most`, for the cycles that are `left`. Those are `sure` to suffice for so much.
    pub fn batch(&self, length: Length, most: u64, left: u64, sure: u64) -> (u64, Risk) {
        if left < FEWEST_CYCLES {
            return (sure, Risk::None);
        }
        let likely = left.saturating_mul(self.effort) / self.cycles;
        let is_last = length == Length::Brief && likely <= LAST_EFFORT;
        // The last passage goes beyond the aim.
        let aim =
            if is_last { likely + 1 } else { (likely - likely / SPARE).saturating_sub(self.effort / self.passages) };
        match aim.min(self.limit).clamp(1, most) {
            effort if effort <= sure => (sure, Risk::None),
            effort if likely > LARGEST_BATCH.into() => (effort, Risk::Slight),
            effort => (effort, Risk::High),
        }
    }
}
