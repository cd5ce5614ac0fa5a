//! An LRU cache of one set before a flash, as the time at which each line of that flash was used last.
//!
//! It holds the lines that have been used since a time. So it needs no tags, and a miss needs no search for a victim.

use std::mem::offset_of;
use std::ops::Range;

/// When time reaches this, the lines are numbered afresh.
const END: u32 = 1 << 18;

pub struct Timeline {
    ways: u32,
    lines: Range<u32>,
    /// By line, from the first one on. 0 is never.
    used: Vec<u32>,
    /// By time: 0 if its line has been used again.
    is_latest: Vec<u8>,
    now: u32,
    /// No line that has been used since then has left.
    since: u32,
    /// The indices of all lines that have been used.
    seen: Vec<u32>,
}

/// For generated code that does what `Timeline::read` does, with lines that have been read before.
#[repr(C)]
pub struct TimelineTables {
    pub timeline: *mut Timeline,
    pub used: *mut u32,
    pub is_latest: *mut u8,
}

impl TimelineTables {
    pub const NONE: Self =
        Self { timeline: std::ptr::null_mut(), used: std::ptr::null_mut(), is_latest: std::ptr::null_mut() };

    /// Offsets in the timeline.
    pub const NOW: usize = offset_of!(Timeline, now);
    pub const SINCE: usize = offset_of!(Timeline, since);

    /// So many reads may follow the making of these tables.
    pub const MOST_READS: u32 = 1 << 18;
}

pub enum Read {
    Hit,
    Fill,
    Replacement,
}

impl Timeline {
    pub fn new(ways: u32, lines: Range<u32>) -> Self {
        let (used, is_latest) = (vec![0; lines.len()], vec![1; (END + TimelineTables::MOST_READS) as usize + 1]);
        Self { ways, lines, used, is_latest, now: 0, since: 1, seen: Vec::new() }
    }

    pub fn empty(&mut self) {
        *self = Self::new(self.ways, self.lines.clone());
    }

    #[inline(always)]
    pub fn index(&self, line: u32) -> u32 {
        line - self.lines.start
    }

    #[inline(always)]
    pub fn read(&mut self, line: u32) -> Read {
        self.make_room();
        let index = self.index(line);
        self.now += 1;
        let before = std::mem::replace(&mut self.used[index as usize], self.now);
        if before >= self.since {
            self.is_latest[before as usize] = 0;
            return Read::Hit;
        }
        self.seen.extend((before == 0).then_some(index));
        if self.seen.len() <= self.ways as usize {
            return Read::Fill;
        }
        while self.is_latest[self.since as usize] == 0 {
            self.since += 1;
        }
        self.since += 1;
        Read::Replacement
    }

    #[inline(always)]
    fn make_room(&mut self) {
        if self.now >= END {
            self.number_afresh();
        }
    }

    /// All lines that have left get the time 1, and the others follow in their order.
    #[cold]
    fn number_afresh(&mut self) {
        self.is_latest[..=self.now as usize].fill(1);
        let mut held = Vec::with_capacity(self.ways as usize);
        for index in &self.seen {
            let time = std::mem::replace(&mut self.used[*index as usize], 1);
            held.extend((time >= self.since).then_some((time, *index)));
        }
        held.sort_unstable();
        (self.now, self.since) = (1, 2);
        for (_, index) in held {
            self.now += 1;
            self.used[index as usize] = self.now;
        }
    }

    #[inline]
    pub fn tables(&mut self) -> TimelineTables {
        self.make_room();
        TimelineTables { used: self.used.as_mut_ptr(), is_latest: self.is_latest.as_mut_ptr(), timeline: self }
    }
}
