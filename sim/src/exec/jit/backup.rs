//! Copies of the memory that translated code may write, for when it has run too far.

use std::ops::Range;

use crate::machine::memory::Memory;

/// After so many backups, some of it may have gone out of use.
const AGE: u32 = 512;

#[derive(Default)]
pub struct Backup {
    is_open: bool,
    begun: u32,
    ranges: Vec<Range<usize>>,
    bytes: Vec<u8>,
}

impl Backup {
    /// Gives whether it is time to find out afresh what is in use.
    pub fn begin(&mut self) -> bool {
        self.ranges.clear();
        self.bytes.clear();
        (self.is_open, self.begun) = (true, (self.begun + 1) % AGE);
        self.begun == 0
    }

    pub fn end(&mut self) {
        self.is_open = false;
    }

    pub fn add(&mut self, memory: &Memory, addresses: Range<usize>) {
        if self.is_open {
            self.bytes.extend_from_slice(memory.bytes(addresses.start as u32, addresses.len() as u32));
            self.ranges.push(addresses);
        }
    }

    /// Ends it, too. Where copies overlap, the earlier one counts.
    pub fn restore(&mut self, memory: &mut Memory) {
        let mut earlier = &self.bytes[..];
        for addresses in self.ranges.iter().rev() {
            let copy;
            (earlier, copy) = earlier.split_at(earlier.len() - addresses.len());
            // SAFETY: `Memory::bytes` gave this range. Bytes that no guard allowed get the values that they have.
            unsafe { memory.base().add(addresses.start).copy_from_nonoverlapping(copy.as_ptr(), copy.len()) };
        }
        self.end();
    }
}
