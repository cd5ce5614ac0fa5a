//! The table that guards look in: how much may be read, and written, from the start of each granule of memory.
//!
//! It never overstates. An entry that is too small is worked out again from the machine's regions.
//! So it also knows the few parts that translated code can have written, and a copy of those can undo its stores.

use std::io;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::backup::Backup;
use crate::machine::mapping::Mapping;
use crate::machine::memory::Memory;

pub const GRANULE_BITS: u32 = 6;
const GRANULE: u32 = 1 << GRANULE_BITS;
/// The entries for stores follow so many for loads.
pub const GRANULES: usize = 1 << (32 - GRANULE_BITS);
/// An entry counts words.
const MOST_ROOM: u32 = 4 * u8::MAX as u32;
/// Entries are worked out for aligned parts of this size.
const PART: u32 = 1 << 10;
/// Copying more parts costs more than finding out again which are in use.
const MOST_BACKED_UP: usize = 64;

pub struct Rooms {
    entries: Mapping,
    /// The addresses of the parts that have entries, for loads and for stores.
    filled: [FxHashSet<u32>; 2],
    /// The `reach` of those for stores, with neighbours joined. Empty if it must be worked out again.
    writable: Vec<Range<usize>>,
    pub backup: Backup,
}

/// What a guard allows from within a part may go on into the next.
fn reach(part: u32) -> Range<usize> {
    part as usize..part as usize + (PART + MOST_ROOM) as usize
}

fn index(address: u32, store: bool) -> usize {
    usize::from(store) * GRANULES + (address >> GRANULE_BITS) as usize
}

impl Rooms {
    pub fn new() -> io::Result<Self> {
        Mapping::data(2 * GRANULES).map(|entries| Self {
            entries,
            filled: Default::default(),
            writable: Vec::new(),
            backup: Backup::default(),
        })
    }

    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    pub fn base(&self) -> *const u8 {
        self.entries.as_ptr()
    }

    /// An entry that allows so many bytes from anywhere in its granule.
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    pub fn entry_for(length: u32) -> u8 {
        u8::try_from((GRANULE - 1 + length).div_ceil(4)).expect("no guard is so wide")
    }

    #[inline]
    pub fn allows(&mut self, memory: &Memory, address: u32, length: u32, store: bool) -> bool {
        4 * u32::from(self.entries[index(address, store)]) >= address % GRANULE + length
            || self.allows_afresh(memory, address, length, store)
    }

    /// Fills in the entries from the start of the part if that lies in the same memory, and else from the address's granule.
    #[cold]
    fn allows_afresh(&mut self, memory: &Memory, address: u32, length: u32, store: bool) -> bool {
        if memory.room(address, store) < length {
            return false;
        }
        let (part, granule) = (address / PART * PART, address / GRANULE * GRANULE);
        let start = if memory.room(part, store) > granule - part { part } else { granule };
        let room = memory.room(start, store);
        if self.filled[usize::from(store)].insert(part) && store {
            self.writable.clear();
            self.backup.add(memory, reach(part));
        }
        for offset in (0..room.min(PART - start % PART)).step_by(GRANULE as usize) {
            self.entries[index(start + offset, store)] = ((room - offset).min(MOST_ROOM) / 4) as u8;
        }
        true
    }

    /// Must follow when any rights are taken away.
    pub fn forget(&mut self) {
        [false, true].into_iter().for_each(|store| self.forget_all(store));
    }

    fn forget_all(&mut self, store: bool) {
        self.writable.clear();
        for part in self.filled[usize::from(store)].drain() {
            self.entries[index(part, store)..][..(PART / GRANULE) as usize].fill(0);
        }
    }

    /// From now on the backup holds all that a guard lets a store change.
    pub fn begin_backup(&mut self, memory: &Memory) {
        if self.backup.begin() || self.filled[1].len() > MOST_BACKED_UP {
            self.forget_all(true);
        }
        if self.writable.is_empty() {
            let mut parts = Vec::from_iter(self.filled[1].iter().copied());
            parts.sort_unstable();
            let rows = parts.chunk_by(|part, next| next - part == PART);
            self.writable.extend(rows.map(|row| reach(row[0]).start..reach(row[row.len() - 1]).end));
        }
        self.writable.iter().for_each(|addresses| self.backup.add(memory, addresses.clone()));
    }

    /// Must follow when memory that ends here is no longer free to be written.
    pub fn forget_stores_up_to(&mut self, end: u32) {
        self.entries[index(end.saturating_sub(MOST_ROOM + GRANULE), true)..=index(end, true)].fill(0);
    }
}
