//! The distinct pages and instructions that were used since the last cut.

use crate::isa::instruction::Instruction;
use crate::machine::memory::PAGE;

pub struct Footprint {
    /// Numbers the stretches between cuts, from 1.
    pub interval: u64,
    /// For each page, the interval in which it was last used.
    pub page_used: Vec<u64>,
    pub pages: Vec<u32>,
    /// Address and size. A caller that keeps the interval with its code need note each instruction only once.
    pub instructions: rustc_hash::FxHashSet<(u32, u8)>,
}

impl Default for Footprint {
    fn default() -> Self {
        Self { interval: 1, page_used: vec![0; 1 << 20], pages: Vec::new(), instructions: Default::default() }
    }
}

impl Footprint {
    #[inline]
    pub fn note_page(&mut self, address: u32) {
        let page = address / PAGE;
        if std::mem::replace(&mut self.page_used[page as usize], self.interval) != self.interval {
            self.pages.push(page);
        }
    }

    #[inline]
    pub fn has_page(&self, address: u32) -> bool {
        self.page_used[(address / PAGE) as usize] == self.interval
    }

    pub fn note_instruction(&mut self, instruction: &Instruction) {
        self.note_page(instruction.at.address);
        self.instructions.insert((instruction.at.address, instruction.size));
    }

    pub fn next_interval(&mut self) {
        self.interval += 1;
        self.pages.clear();
        self.instructions = Default::default();
    }
}
