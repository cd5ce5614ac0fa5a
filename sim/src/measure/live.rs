//! The hardware as a pipeline meets it when each instruction is timed as it runs.

use super::meter::{from_end, Instruments};
use crate::machine::memory::Memory;
use crate::timing::memory::access::Access;
use crate::timing::memory::hierarchy::Hierarchy;
use crate::timing::{Age, Answer, Cause, Count, Hardware, Question};

const SURE_BLOCKS: usize = 1 << 10;

/// The blocks of code that have hit since the last miss, and so hit again with nothing changed.
/// Where the order of hits matters, that holds only for the latest.
pub struct SureFetches {
    /// Each block's number, above which stands the `era` in which it hit.
    blocks: Box<[u64; SURE_BLOCKS]>,
    era: u64,
    block_bits: u32,
    /// Nobody else uses the hierarchy, and no data goes through il1.
    is_watching: bool,
    minds_hits: bool,
    hit: Answer,
    misses: u64,
}

impl Default for SureFetches {
    fn default() -> Self {
        let blocks = Box::new([0; SURE_BLOCKS]);
        Self { blocks, era: 1 << 32, block_bits: 0, is_watching: false, minds_hits: false, hit: 0, misses: 0 }
    }
}

impl SureFetches {
    /// Until `end`, all questions must go through `Live`.
    #[inline]
    pub fn begin(&mut self, hierarchy: &Hierarchy) {
        self.is_watching = hierarchy.uses_caches && hierarchy.code.cache.is_some() && hierarchy.interfaces.is_none();
        if self.is_watching {
            (self.block_bits, self.minds_hits) = (hierarchy.code_block_bits(), hierarchy.code.minds_hits());
            self.hit = hierarchy.code_hit_answer();
        }
    }

    #[inline]
    pub fn end(&mut self) {
        self.is_watching = false;
        self.forget();
    }

    #[inline]
    fn forget(&mut self) {
        self.era = self.era.checked_add(1 << 32).unwrap_or_else(|| {
            self.blocks.fill(0);
            1 << 32
        });
    }

    #[inline(always)]
    fn holds(&self, address: u32) -> bool {
        let block = address >> self.block_bits;
        self.blocks[block as usize % SURE_BLOCKS] == self.era | u64::from(block)
    }

    /// Must follow each fetch that was really made.
    #[inline(always)]
    fn note(&mut self, address: u32, answer: Answer, hierarchy: &Hierarchy) {
        if !self.is_watching {
            return;
        }
        let misses = hierarchy.code.cache.iter().chain(&hierarchy.code.tlb).map(|cache| cache.counts.misses).sum();
        if std::mem::replace(&mut self.misses, misses) != misses || self.minds_hits {
            self.forget();
        }
        if answer == self.hit {
            let block = address >> self.block_bits;
            self.blocks[block as usize % SURE_BLOCKS] = self.era | u64::from(block);
        }
    }
}

/// The latest accesses are the last in the log. A wrong path reads the program's memory.
pub struct Live<'a>(pub &'a mut Instruments, pub &'a Memory);

// The commonest questions each have a function, in which the hierarchy need not tell their kinds apart.
impl Instruments {
    #[inline(never)]
    fn fetch_now(&mut self, address: u32) -> Answer {
        let answer = self.hierarchy.answer(Question::Fetch(address));
        self.sure_fetches.note(address, answer, &self.hierarchy);
        answer
    }

    #[inline(always)]
    fn latest(&self, age: Age) -> Access {
        self.log.at(self.log.length, -1 - age as i16)
    }

    #[inline(never)]
    fn load_now(&mut self, age: Age) -> Answer {
        self.hierarchy.access(self.latest(age), false)
    }

    #[inline(never)]
    fn store_now(&mut self, age: Age) -> Answer {
        self.hierarchy.access(self.latest(age), true)
    }

    #[inline(never)]
    fn answer_now(&mut self, question: Question, memory: &Memory) -> Answer {
        self.answer(from_end(question), self.log.length, memory)
    }
}

impl Hardware for Live<'_> {
    #[inline(always)]
    fn ask(&mut self, question: Question) -> Answer {
        let Self(instruments, memory) = self;
        instruments.tally.count_question(question);
        match question {
            Question::Fetch(address) if instruments.sure_fetches.holds(address) => instruments.sure_fetches.hit,
            Question::Fetch(address) => instruments.fetch_now(address),
            Question::Load(age) => instruments.load_now(age),
            Question::Store(age) => instruments.store_now(age),
            _ => instruments.answer_now(question, memory),
        }
    }

    #[inline(always)]
    fn elapse(&mut self, cycles: u64, cause: Cause, instructions_ago: u8) {
        self.0.elapse(cycles, cause, instructions_ago);
    }

    #[inline(always)]
    fn count(&mut self, what: Count) {
        self.0.count(what);
    }

    #[inline(always)]
    fn wants_causes(&self) -> bool {
        self.0.profile.is_some()
    }
}
