//! The log of accesses as a stretch sees it, and the comparisons of its addresses.

use crate::measure::meter::{AccessLog, Offset};
use crate::timing::memory::access::Access;
use crate::timing::{bits_of, Answer};

/// The log around a stretch.
#[derive(Clone, Copy)]
pub struct LogView<'a> {
    pub log: &'a [Access; AccessLog::CAPACITY],
    pub position: usize,
}

impl LogView<'_> {
    /// For an offset that a question of the stretch has named.
    #[inline(always)]
    pub fn at(self, offset: Offset) -> Access {
        debug_assert!(self.position.wrapping_add_signed(offset.into()) < self.log.len());
        // SAFETY: the log holds the stretch's accesses, and as many before them as the pipeline can name.
        unsafe { *self.log.as_ptr().add(self.position).offset(offset.into()) }
    }
}

/// A `SameAddress` question and its answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Comparison {
    pub first: Offset,
    pub second: Offset,
    pub mask: i8,
    pub same: bool,
}

impl Comparison {
    /// Those that the answer to a `LatestSame` question rests on.
    pub fn of_latest(first: Offset, second: Offset, among: u32, answer: Answer) -> impl Iterator<Item = Self> {
        let compared = bits_of(among).take_while(move |before| answer == 0 || (*before as Answer) < answer);
        compared.map(move |before| Self {
            first,
            second: second - before as Offset,
            mask: -1,
            same: before as Answer + 1 == answer,
        })
    }

    #[inline(always)]
    pub fn holds(&self, view: LogView) -> bool {
        ((view.at(self.first).address() ^ view.at(self.second).address()) & self.mask as u32 == 0) == self.same
    }
}
