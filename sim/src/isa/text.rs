//! The code of a file, not of the running program: all that fetching ahead may rely on.

use std::cell::OnceCell;
use std::ops::Range;

use super::instruction::{Instruction, Location};
use super::InstructionSet;

/// Code that lies further than this from other code is in another memory.
const WIDEST_GAP: u32 = 64 << 20;
/// Instructions are decoded in runs of this many halfwords, when first needed.
const CHUNK: usize = 256;

pub struct Text {
    set: InstructionSet,
    parts: Vec<Part>,
    /// Gives the four bytes at an address.
    word_at: Box<dyn Fn(u32) -> u32>,
}

/// From the lowest to the highest address of code in one memory.
struct Part {
    addresses: Range<u32>,
    /// As ARM and as Thumb instructions.
    decoded: [Vec<OnceCell<Box<[Instruction]>>>; 2],
}

impl Text {
    pub fn new(set: InstructionSet, code: impl Iterator<Item = Range<u32>>, word_at: Box<dyn Fn(u32) -> u32>) -> Self {
        let mut ranges: Vec<_> = code.map(|range| range.start & !3..range.end).collect();
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, first| {
            let is_near = next.start.saturating_sub(first.end) < WIDEST_GAP;
            first.end = if is_near { first.end.max(next.end) } else { first.end };
            is_near
        });
        let chunks = |addresses: &Range<u32>| vec![OnceCell::new(); addresses.len().div_ceil(2 * CHUNK)];
        let parts =
            ranges.into_iter().map(|addresses| Part { decoded: [(); 2].map(|()| chunks(&addresses)), addresses });
        Self { set, parts: parts.collect(), word_at }
    }

    pub fn holds(&self, address: u32) -> bool {
        self.parts.iter().any(|part| part.addresses.contains(&address))
    }

    /// Each word, read as an ARM instruction.
    pub fn arm_instructions(&self) -> impl Iterator<Item = &Instruction> {
        let addresses = self.parts.iter().flat_map(|part| part.addresses.clone().step_by(4));
        addresses.filter_map(|address| self.at(Location::aligned(address, false)))
    }

    /// It is decoded as if outside any IT block.
    #[inline]
    pub fn at(&self, at: Location) -> Option<&Instruction> {
        let part = self.parts.iter().find(|part| part.addresses.contains(&at.address))?;
        let halfword = (at.address - part.addresses.start) as usize / 2;
        let halfwords_apart = if at.thumb { 1 } else { 2 };
        let chunk = part.decoded[usize::from(at.thumb)][halfword / CHUNK].get_or_init(|| {
            let first = at.address - 2 * (halfword % CHUNK) as u32;
            let places = (0..CHUNK).step_by(halfwords_apart).map(|index| first + 2 * index as u32);
            places
                .map(|address| self.set.decode(Location::aligned(address, at.thumb), (self.word_at)(address)))
                .collect()
        });
        Some(&chunk[halfword % CHUNK / halfwords_apart])
    }
}
