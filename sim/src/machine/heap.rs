//! The memory above a program's segments, and how much of it is in use.

use std::ops::Range;

use super::memory::{Memory, Rights, PAGE};
use super::program::Program;

/// Our runtime counts its heap in the first. It defines the second, and a program with a heap of its own one of the rest.
const HEAP_PEAK: &str = "armcycles_heap_peak";
const OUR_STACK: &str = "armcycles_stack_top";
const ALLOCATORS: [&str; 3] = ["_sbrk", "malloc", "_malloc_r"];

/// How its size is known.
#[derive(Clone, Copy)]
enum Count {
    InWord(u32),
    ByBreak,
    Unknown,
}

pub struct Heap {
    count: Count,
    region: usize,
    room: Range<u32>,
    end: u32,
    peak: u32,
    is_of_firmware: bool,
}

impl Heap {
    pub(super) fn new(program: &Program, room: Range<u32>, memory: &mut Memory) -> Self {
        let has = |name: &str| program.symbol(name).is_some();
        let count = match program.symbol(HEAP_PEAK) {
            Some(word) => Count::InWord(word.address),
            None if has(OUR_STACK) && !ALLOCATORS.into_iter().any(has) => Count::ByBreak,
            None => Count::Unknown,
        };
        let (start, is_of_firmware) = (room.start, program.vectors.is_some());
        Self { count, region: memory.map(start..start, Rights::DATA), room, end: start, peak: start, is_of_firmware }
    }

    /// The most that it has held. A program that keeps a heap in memory of its own tells nobody.
    pub fn peak_bytes(&self, memory: &Memory) -> Option<u32> {
        match self.count {
            Count::InWord(address) => Some(memory.read(address, 4)),
            Count::ByBreak => Some(self.peak - self.room.start),
            Count::Unknown => None,
        }
    }

    /// Where its size is unknown, the pages that the run touched in it still give a bound: all but the last are full.
    pub fn least_bytes(&self, memory: &Memory, pages: impl Iterator<Item = u32>) -> u32 {
        let touched = pages.filter(|page| !self.is_of_firmware && self.room.contains(&(page * PAGE))).count() as u32;
        self.peak_bytes(memory).unwrap_or(touched.saturating_sub(1) * PAGE)
    }

    /// Our runtime's heap grows towards its stack.
    pub fn bytes_below_stack(&self, memory: &Memory) -> u32 {
        self.peak_bytes(memory).filter(|_| matches!(self.count, Count::InWord(_))).unwrap_or(0)
    }

    /// Leaves all the room to the program.
    pub(super) fn lend(&self, memory: &mut Memory) -> Range<u32> {
        memory.grow(self.region, self.room.end);
        self.room.clone()
    }

    /// Gives the new break, or the old one if it cannot move there.
    pub(super) fn set_break(&mut self, end: u32, memory: &mut Memory) -> u32 {
        if matches!(self.count, Count::Unknown) {
            self.count = Count::ByBreak;
        }
        if (self.room.start..=self.room.end).contains(&end) {
            memory.bytes_to_write(end, self.end.saturating_sub(end)).fill(0);
            memory.grow(self.region, end.next_multiple_of(PAGE));
            (self.end, self.peak) = (end, self.peak.max(end));
        }
        self.end
    }
}
