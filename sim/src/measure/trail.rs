//! What the machine held at each branch, for a pipeline that executes the wrong path.
//!
//! The JIT times a batch after it has run, so it saves the registers at each branch and the word that each store replaces.

use crate::isa::cpu::Cpu;
use crate::machine::memory::Memory;
use crate::timing::wrong_path::Registers;

/// The `Cpu`'s first 16 words, and then the number of stores before it. Translated code writes these.
pub type Checkpoint = [u32; 17];
/// The address of a word, and its value before a store.
pub type Overwritten = [u32; 2];

const BUCKETS: usize = 1 << 10;
const END: u32 = u32::MAX;

pub struct Trail {
    pub checkpoints: Box<[Checkpoint]>,
    pub checkpoint_count: usize,
    pub stores: Box<[Overwritten]>,
    pub store_count: usize,
    /// The checkpoints of the instructions that have been timed.
    pub passed: usize,
    /// The stores before the checkpoint that was restored last.
    horizon: u32,
    /// The stores to the words of each bucket are chained, in the order in which they ran. Empty until one is needed.
    heads: Vec<u32>,
    links: Vec<u32>,
}

fn bucket_of(address: u32) -> usize {
    (address / 4) as usize % BUCKETS
}

/// Zeroed words come from the host untouched, where as many zeroed checkpoints would be written one by one.
fn zeroed_checkpoints(count: usize) -> Box<[Checkpoint]> {
    let words = Box::into_raw(vec![0u32; count * size_of::<Checkpoint>() / 4].into_boxed_slice());
    // SAFETY: the allocation has the size and the alignment of so many checkpoints, and zeros are one.
    unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(words.cast(), count)) }
}

impl Trail {
    /// With room for so many checkpoints, and as many stores.
    pub fn new(room: usize) -> Self {
        let (checkpoints, stores) = (zeroed_checkpoints(room), vec![[0; 2]; room].into());
        Self {
            checkpoints,
            checkpoint_count: 0,
            stores,
            store_count: 0,
            passed: 0,
            horizon: 0,
            heads: Vec::new(),
            links: Vec::new(),
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        (self.checkpoint_count, self.store_count, self.passed) = (0, 0, 0);
        self.heads.clear();
    }

    pub fn save(&mut self, cpu: &Cpu) {
        let checkpoint = &mut self.checkpoints[self.checkpoint_count];
        checkpoint[..15].copy_from_slice(&cpu.registers);
        checkpoint[15] = u32::from_le_bytes([cpu.negative, cpu.zero, cpu.carry, cpu.overflow].map(u8::from));
        checkpoint[16] = self.store_count as u32;
        self.checkpoint_count += 1;
    }

    /// Comes before a store.
    pub fn save_word(&mut self, memory: &Memory, address: u32) {
        self.stores[self.store_count] = [address & !3, memory.read(address & !3, 4)];
        self.store_count += 1;
    }

    /// Goes to a checkpoint after those that were passed. `word_at` then reads memory as it was there.
    #[inline]
    pub fn restore(&mut self, checkpoint: u8) -> Registers<'_> {
        let [values @ .., flags, stores] = &self.checkpoints[self.passed + usize::from(checkpoint)];
        self.horizon = *stores;
        Registers { values, flags: flags.to_le_bytes().map(|flag| flag & 1 == 1) }
    }

    #[inline]
    pub fn word_at(&mut self, memory: &Memory, address: u32) -> u32 {
        // A wrong path may load from anywhere, and the host would have to find a page for each such zero.
        if !memory.mapped().any(|region| (region.start & !3..region.end).contains(&address)) {
            return 0;
        } else if self.horizon as usize == self.store_count {
            return memory.read(address, 4);
        }
        if self.heads.is_empty() {
            self.chain_stores();
        }
        // The horizon only moves on, so earlier stores can leave their chain.
        let head = &mut self.heads[bucket_of(address)];
        while *head < self.horizon {
            *head = self.links[*head as usize];
        }
        let mut number = *head;
        while number != END {
            let [stored_to, before] = self.stores[number as usize];
            if stored_to == address {
                return before;
            }
            number = self.links[number as usize];
        }
        memory.read(address, 4)
    }

    #[inline(never)]
    fn chain_stores(&mut self) {
        self.heads.resize(BUCKETS, END);
        self.links.resize(self.links.len().max(self.store_count), END);
        for number in (self.horizon..self.store_count as u32).rev() {
            let head = &mut self.heads[bucket_of(self.stores[number as usize][0])];
            self.links[number as usize] = std::mem::replace(head, number);
        }
    }
}
