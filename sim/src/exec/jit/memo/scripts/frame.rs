//! Where a script finds the log and the tables.

use std::mem::offset_of;

use super::code::{Place, Reg};
use crate::exec::jit::memo::guesses::Guesses;
use crate::exec::jit::memo::latest_load::LatestLoad;
use crate::exec::jit::memo::outcome_counts::OutcomeCounts;
use crate::exec::jit::memo::replay::Replay;
use crate::exec::jit::memo::tables::Tree;
use crate::exec::jit::trace::Passage;
use crate::timing::memory::access::Access;
use crate::timing::memory::cache::layout::{CacheTables, FillTables};
use crate::timing::memory::cache::timeline::{Timeline, TimelineTables};
use crate::timing::memory::cache::Cache;
use crate::timing::memory::random::Random;
use crate::timing::predictors::branch_cache::Entry;
use crate::timing::predictors::layout::PredictorTables;
use crate::timing::Answer;

/// The place of a field of the `Frame`.
macro_rules! field {
    ($($name:tt)*) => { super::code::Reg::Frame.at(std::mem::offset_of!(super::frame::Frame, $($name)*)) };
}
pub(super) use field;

/// A cache or TLB that may mind hits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Code,
    Itlb,
    Data,
    Dtlb,
}

/// In place of a node, where a script ends between two stretches.
pub const NO_NODE: u32 = u32::MAX;

/// What scripts read most comes first, where an instruction is shortest.
#[repr(C)]
pub struct Frame<'a> {
    /// `Scripts::entries`, and the factor of their hash.
    pub entries: *const *const u8,
    pub golden: u64,
    pub passages_end: *const Passage,
    /// No passage may begin that could end in this cycle.
    pub deadline: u64,
    /// `Start::without_passage`.
    pub start: u64,
    /// Those that the instruments have yet to hear of.
    pub instructions: u64,
    pub checkpoints: usize,
    /// Lines of a flash's cache.
    pub replaced: u64,
    pub cached_constants: u64,
    pub wait: u64,
    /// The passage that is in time only if it keeps to its first script.
    pub late: *const Passage,
    /// `OutcomeCounts::table`.
    pub counts: *mut u64,
    pub tables: Tables,
    /// The end of `Profiled::outcomes`.
    pub profiled: *mut u32,
    /// While scripts run, these three are in registers.
    pub passage: *const Passage,
    pub log: *const Access,
    pub now: u64,
    /// Where the last script has ended, and the answer there.
    pub node: u32,
    pub answer: Answer,
    pub world: World<'a>,
}

#[repr(C)]
pub struct Tables {
    pub known_code: *const u8,
    /// `Footprint::page_used`, and what it holds for a page that is counted.
    pub pages: *const u64,
    pub interval: u64,
    pub branch_cache: *mut Entry,
    pub predictor: PredictorTables,
    /// By `Side`.
    pub caches: [CacheTables; 4],
    pub timeline: TimelineTables,
    pub fills: FillTables,
    pub random: *mut Random,
    pub known_data: *const u8,
    /// `KnownHits::pages_in_use`.
    pub pages_in_use: *const bool,
    pub latest_load: *const LatestLoad,
    /// `Bus::latest_line`.
    pub latest_constant: *mut u32,
    pub clock: *mut u64,
}

/// What the helpers work on.
pub struct World<'a> {
    pub replay: Replay<'a>,
    pub tree: &'a Tree,
    pub counts: &'a mut OutcomeCounts,
    pub guesses: Option<&'a Guesses>,
}

impl Side {
    fn table(self, offset: usize) -> Place {
        Reg::Frame.at(offset_of!(Frame, tables.caches) + self as usize * size_of::<CacheTables>() + offset)
    }

    pub fn hints(self) -> Place {
        self.table(offset_of!(CacheTables, hints))
    }

    pub fn lines(self) -> Place {
        self.table(offset_of!(CacheTables, lines))
    }

    pub fn hits(self) -> Place {
        self.table(offset_of!(CacheTables, hits))
    }

    pub fn uses(self) -> Place {
        self.table(offset_of!(CacheTables, last_used))
    }
}

impl Tables {
    #[inline(always)]
    pub fn of(replay: &mut Replay) -> Self {
        let ([code, data], instruments) = (replay.known_hits.glances(), &mut *replay.instruments);
        let hierarchy = &mut instruments.hierarchy;
        let tables = |cache: Option<&mut Cache>| cache.map_or(CacheTables::NONE, Cache::tables);
        Self {
            known_code: code.bytes.as_ptr(),
            pages: instruments.footprint.page_used.as_ptr(),
            interval: instruments.footprint.interval,
            branch_cache: hierarchy.branch_cache.table(),
            predictor: hierarchy.predictor.as_mut().map_or(PredictorTables::NONE, PredictorTables::of),
            caches: [
                tables(hierarchy.code_cache_mut()),
                tables(hierarchy.code.tlb.as_mut()),
                tables(hierarchy.data.cache.as_mut()),
                tables(hierarchy.data.tlb.as_mut()),
            ],
            timeline: (hierarchy.code.cache.as_mut().and_then(|il1| il1.timeline.as_mut()))
                .map_or(TimelineTables::NONE, Timeline::tables),
            fills: hierarchy.data.cache.as_mut().map_or(FillTables::NONE, Cache::fill_tables),
            random: &mut hierarchy.memory.random,
            known_data: data.bytes.as_ptr(),
            pages_in_use: replay.known_hits.pages_in_use().as_ptr(),
            latest_load: &replay.known_hits.latest_load,
            latest_constant: &mut hierarchy.bus.latest_line,
            clock: hierarchy.use_clock.as_ptr(),
        }
    }
}
