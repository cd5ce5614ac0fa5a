//! Whether two accesses have the same address.

use crate::measure::meter::Offset;
use crate::timing::{bits_of, Answer};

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
}
