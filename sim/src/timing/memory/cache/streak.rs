//! What an LRU cache of one set holds while nothing hits in it, as under a loop that outgrows it.

use std::iter::once;
use std::ops::Range;

use arrayvec::ArrayVec;

const MOST_ROWS: usize = 8;

/// Consecutive lines that came in one after the other.
type Row = Range<u32>;
/// The oldest first.
type Rows = ArrayVec<Row, MOST_ROWS>;

/// The cache holds the last of these lines, as many as it has ways. The latest row can go on for ever with no hit.
pub struct Streak {
    earlier: Rows,
    first: u32,
    /// The line after the latest one, or `NONE`.
    pub next: u32,
}

/// Whether each line of the rows has left by the time that reads from `first` on come to it.
fn misses_from(first: u32, rows: &[Row]) -> bool {
    let mut older = 0;
    rows.iter().all(|row| {
        let has_left = first >= row.end || first + older < row.start;
        older += row.len() as u32;
        has_left
    })
}

impl Streak {
    /// No address has this line number.
    const NONE: u32 = u32::MAX;

    pub fn none() -> Self {
        Self { earlier: Rows::new(), first: Self::NONE, next: Self::NONE }
    }

    #[inline(always)]
    pub fn is_on(&self) -> bool {
        self.next != Self::NONE
    }

    /// For a full cache whose lines are given from the oldest on, and a read of `line`.
    pub fn begin(lines: impl Iterator<Item = u32>, line: u32) -> Option<Self> {
        let mut rows = Rows::new();
        for held in lines {
            match rows.last_mut().filter(|row| row.end == held) {
                Some(row) => row.end += 1,
                None => rows.try_push(held..held.checked_add(1)?).ok()?,
            }
        }
        Self::after(rows, line)
    }

    fn after(earlier: Rows, line: u32) -> Option<Self> {
        (!earlier.is_full() && misses_from(line, &earlier)).then_some(Self { earlier, first: line, next: line + 1 })
    }

    /// Gives whether the read goes on with the streak, and so misses. Otherwise nothing changes.
    #[inline]
    pub fn take(&mut self, line: u32, ways: usize) -> bool {
        if line == self.next {
            self.next += 1;
            return true;
        }
        Self::after(self.rows(ways), line).map(|longer| *self = longer).is_some()
    }

    /// What the cache holds, the oldest first.
    pub fn rows(&self, ways: usize) -> Rows {
        let (mut rows, mut room) = (Rows::new(), ways as u32);
        for row in once(&(self.first..self.next)).chain(self.earlier.iter().rev()) {
            let kept = room.min(row.len() as u32);
            rows.extend((kept > 0).then_some(row.end - kept..row.end));
            room -= kept;
        }
        rows.reverse();
        rows
    }
}
