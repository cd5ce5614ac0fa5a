//! Where generated code finds the parts of a cache, so that it can serve the commonest accesses itself.

use std::mem::offset_of;
use std::ptr::{null, null_mut};

use super::{Cache, CacheCounts, Line};
use crate::config::Replacement;
use crate::timing::memory::classify::Hit;

/// How an address leads to its hint in `Tags`, and who must hear of a hit.
#[derive(Clone, Copy)]
pub struct Indexing {
    pub line_bits: u32,
    pub hint_mask: u32,
    pub orders_by_use: bool,
    pub classifies: bool,
}

impl Indexing {
    /// Whether no two lines have one hint.
    pub fn are_hints_sure(self) -> bool {
        self.hint_mask >= u32::MAX >> self.line_bits
    }
}

/// For generated code that does what `Cache::note_hit` does.
#[repr(C)]
pub struct CacheTables {
    pub hints: *const u32,
    pub lines: *const u32,
    pub last_used: *mut u64,
    pub hits: *mut Hit,
}

impl CacheTables {
    pub const NONE: Self = Self { hints: null(), lines: null(), last_used: null_mut(), hits: null_mut() };
}

/// The ways of choosing a victim that generated code can follow.
#[derive(Clone, Copy)]
pub enum Victims {
    Direct,
    /// LRU, in sets of two ways.
    OlderOfTwo {
        sets: u32,
    },
}

/// A cache that draws its victims, and whose misses do no more than replace one.
#[derive(Clone, Copy)]
pub struct Lots {
    pub sets: u32,
    pub ways: u32,
    pub indexing: Indexing,
}

/// What generated code needs for such a miss.
#[repr(C)]
pub struct FillTables {
    pub cache: *mut Cache,
    /// By place, `FillTables::STATE_BYTES` each.
    pub states: *mut u8,
}

impl FillTables {
    pub const NONE: Self = Self { cache: null_mut(), states: null_mut() };

    /// Offsets in the cache.
    pub const BUS_FREE: usize = offset_of!(Cache, bus_free);
    pub const CROWDED_SETS: usize = offset_of!(Cache, tags.crowded_sets);
    pub const MISSES: usize = offset_of!(Cache, counts.misses);
    pub const REPLACEMENTS: usize = offset_of!(Cache, counts.replacements);
    pub const WRITEBACKS: usize = offset_of!(Cache, counts.writebacks);

    /// The size of a line's state, and offsets in it.
    pub const STATE_BYTES: usize = size_of::<Line>();
    pub const ARRIVES: usize = offset_of!(Line, arrives);
    pub const DIRTY: usize = offset_of!(Line, dirty);
    pub const IS_WATCHED: usize = offset_of!(Line, is_watched);
}

impl Cache {
    pub fn indexing(&self) -> Indexing {
        let Self { line_bits, orders_by_use, .. } = *self;
        Indexing { line_bits, hint_mask: self.tags.hint_mask, orders_by_use, classifies: self.classifier.is_some() }
    }

    #[inline]
    pub fn tables(&mut self) -> CacheTables {
        let (hints, lines) = (self.tags.hints.as_ptr(), self.tags.lines.as_ptr());
        let hits = self.classifier.as_mut().map_or(null_mut(), |classifier| classifier.hits.as_mut_ptr());
        CacheTables { hints, lines, last_used: self.recency.last_used.as_mut_ptr(), hits }
    }

    pub fn plain_victims(&self) -> Option<Victims> {
        match self.replacement {
            _ if self.classifier.is_some() => None,
            Replacement::Lru if self.ways == 2 => Some(Victims::OlderOfTwo { sets: self.next_victims.len() as u32 }),
            Replacement::Lru | Replacement::Fifo if self.ways == 1 => Some(Victims::Direct),
            _ => None,
        }
    }

    /// For the misses that generated code has served.
    #[inline]
    pub fn count_replaced(&mut self, lines: u64) {
        self.counts = self.counts + CacheCounts { misses: lines, replacements: lines, writebacks: 0 };
    }

    pub fn lots(&self) -> Option<Lots> {
        let is_plain = self.draws_victims() && self.ways.is_power_of_two() && !(self.prefetches || self.minds_hits);
        is_plain.then(|| Lots {
            sets: self.next_victims.len() as u32,
            ways: self.ways as u32,
            indexing: self.indexing(),
        })
    }

    #[inline]
    pub fn fill_tables(&mut self) -> FillTables {
        FillTables { states: self.lines.as_mut_ptr().cast(), cache: self }
    }
}
