//! When each line of a cache was used last. A hit only notes its time, and the order is worked out at a miss.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

/// A set with no more ways is searched for its oldest line at each miss.
const FEW_WAYS: usize = 8;
/// The keys of one with more are not sorted by comparing, if their times are within so many of each other.
const MANY_WAYS: usize = 32;
const MARKED_TIMES: usize = 1 << 14;
/// A key is a time of use, with the way in these low bits.
const WAY_BITS: u32 = 16;

/// Goes up with each use. Only the order of times counts, so a hierarchy's caches share one.
pub type UseClock = Rc<Cell<u64>>;

pub struct Recency {
    ways: usize,
    pub clock: UseClock,
    /// By place.
    pub last_used: Vec<u64>,
    /// Each set's keys as they were when it was last sorted, oldest first. A victim's new key takes the place of its old one.
    sorted: Vec<u64>,
    rounds: Vec<Round>,
    /// Room for `sort_by_marking`.
    ways_by_time: Vec<u16>,
}

/// One pass over a set's sorted keys.
#[derive(Clone, Copy, Default)]
struct Round {
    /// The clock when it began.
    began: u64,
    looked_at: usize,
    /// Otherwise the keys are in order again at its end.
    has_skipped: bool,
}

fn key(last_used: u64, way: usize) -> u64 {
    last_used << WAY_BITS | way as u64
}

fn way_of(key: u64) -> usize {
    key as usize % (1 << WAY_BITS)
}

/// Makes the keys of ways whose times differ, and lie in a range of at most `MARKED_TIMES`.
fn sort_by_marking(keys: &mut [u64], last_used: &[u64], times: Range<u64>, ways_by_time: &mut [u16]) {
    let (mut marks, ways_by_time) = ([0_u64; MARKED_TIMES / 64], &mut ways_by_time[..MARKED_TIMES]);
    for (way, time) in last_used.iter().enumerate() {
        let since = (time - times.start) as usize % MARKED_TIMES;
        marks[since / 64] |= 1 << (since % 64);
        ways_by_time[since] = way as u16;
    }
    let mut sorted = 0;
    for (first, mut word) in (0..(times.end - times.start) as usize).step_by(64).zip(marks) {
        while word != 0 {
            let since = (first + word.trailing_zeros() as usize) % MARKED_TIMES;
            keys[sorted] = key(times.start + since as u64, ways_by_time[since].into());
            (sorted, word) = (sorted + 1, word & (word - 1));
        }
    }
}

impl Recency {
    pub fn new(sets: usize, ways: usize, clock: UseClock) -> Self {
        let sorted_sets = if ways > FEW_WAYS { sets } else { 0 };
        let sorted = (0..sorted_sets * ways).map(|place| key(0, place % ways)).collect();
        let (rounds, ways_by_time) = (vec![Round::default(); sorted_sets], Vec::new());
        Self { ways, clock, last_used: vec![0; sets * ways], sorted, rounds, ways_by_time }
    }

    #[inline(always)]
    pub fn touch(&mut self, place: usize) {
        let now = self.clock.get() + 1;
        self.clock.set(now);
        self.last_used[place] = now;
    }

    /// LRU's victim, which must be touched next.
    #[inline(always)]
    pub fn oldest(&mut self, set: usize) -> usize {
        let first = set * self.ways;
        if self.ways <= FEW_WAYS {
            let keys = self.last_used[first..][..self.ways].iter().enumerate().map(|(way, used)| key(*used, way));
            return way_of(keys.fold(u64::MAX, u64::min));
        }
        // A line that has been used since the round began is newer than all that have not.
        let mut must_sort = false;
        loop {
            if must_sort || self.rounds[set].looked_at == self.ways {
                if must_sort || self.rounds[set].has_skipped {
                    self.sort(set);
                }
                self.rounds[set] = Round { began: self.clock.get(), ..Round::default() };
            }
            let round = &mut self.rounds[set];
            let candidate = &mut self.sorted[first + round.looked_at];
            let way = way_of(*candidate);
            round.looked_at += 1;
            if *candidate == key(self.last_used[first + way], way) {
                *candidate = key(self.clock.get() + 1, way);
                return way;
            }
            (round.has_skipped, must_sort) = (true, self.last_used[first + way] <= round.began);
        }
    }

    #[inline(never)]
    fn sort(&mut self, set: usize) {
        let places = set * self.ways..(set + 1) * self.ways;
        let (keys, last_used) = (&mut self.sorted[places.clone()], &self.last_used[places]);
        // Only lines that were never used have the same time.
        let (now, oldest) =
            (self.clock.get(), if self.ways > MANY_WAYS { *last_used.iter().min().unwrap_or(&0) } else { 0 });
        if oldest > 0 && now - oldest < MARKED_TIMES as u64 {
            self.ways_by_time.resize(MARKED_TIMES, 0);
            return sort_by_marking(keys, last_used, oldest..now + 1, &mut self.ways_by_time);
        }
        keys.iter_mut().for_each(|old| *old = key(last_used[way_of(*old)], way_of(*old)));
        keys.sort_unstable();
    }

    /// Pseudo-LRU's victim. Each node of its tree points away from the half that was used last.
    pub fn oldest_by_halves(&self, set: usize) -> usize {
        let latest = |times: &[u64]| times.iter().copied().fold(0, u64::max);
        let (mut way, mut times) = (0, &self.last_used[set * self.ways..][..self.ways]);
        while times.len() > 1 {
            let (lower, upper) = times.split_at(times.len() / 2);
            (way, times) = if latest(upper) < latest(lower) { (way + lower.len(), upper) } else { (way, lower) };
        }
        way
    }
}
