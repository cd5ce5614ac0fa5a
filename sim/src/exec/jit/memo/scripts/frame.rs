//! Where a script finds the log and the tables, and the functions that it calls.

use std::ptr::null_mut;

use crate::exec::jit::memo::gist::Way;
use crate::exec::jit::memo::guesses::Guesses;
use crate::exec::jit::memo::latest_load::LatestLoad;
use crate::exec::jit::memo::outcome_counts::OutcomeCounts;
use crate::exec::jit::memo::replay::Replay;
use crate::exec::jit::memo::tables::Tree;
use crate::exec::jit::trace::Passage;
use crate::measure::meter::Offset;
use crate::timing::memory::access::Access;
use crate::timing::memory::cache::{Cache, CacheTables};
use crate::timing::predictors::branch_cache::OpenJump;
use crate::timing::Answer;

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
    pub instructions: u64,
    pub checkpoints: usize,
    pub counts: *mut u64,
    /// The end of `Profiled::outcomes`.
    pub profiled: *mut u32,
    pub tables: Tables,
    /// A script keeps these three in registers, and gives the last two only as it ends.
    pub passage: *const Passage,
    pub log: *const Access,
    pub now: u64,
    pub node: u32,
    pub answer: Answer,
    pub world: World<'a>,
}

#[repr(C)]
pub struct Tables {
    /// The known hits.
    pub code: *const u8,
    pub data: *const u8,
    /// `Footprint::page_used`, and what it holds for a page that is counted.
    pub pages: *const u64,
    pub interval: u64,
    pub counters: *mut u8,
    pub targets: *const u32,
    /// By `Side`.
    pub caches: [CacheTables; 4],
    pub latest_load: *const LatestLoad,
    pub clock: *mut u64,
}

pub struct World<'a> {
    pub replay: Replay<'a>,
    pub tree: &'a Tree,
    pub counts: &'a mut OutcomeCounts,
    pub guesses: Option<&'a mut Guesses>,
}

impl Tables {
    pub fn of(replay: &mut Replay) -> Self {
        let ([code, data], instruments) = (replay.known_hits.glances(), &mut *replay.instruments);
        let hierarchy = &mut instruments.hierarchy;
        let tables = |cache: Option<&mut Cache>| cache.map_or(CacheTables::NONE, Cache::tables);
        let (counters, targets) = hierarchy.predictor.as_mut().map_or((null_mut(), std::ptr::null()), |it| it.tables());
        Self {
            code: code.bytes.as_ptr(),
            data: data.bytes.as_ptr(),
            pages: instruments.footprint.page_used.as_ptr(),
            interval: instruments.footprint.interval,
            counters,
            targets,
            caches: [
                tables(hierarchy.code_cache_mut()),
                tables(hierarchy.code.tlb.as_mut()),
                tables(hierarchy.data.cache.as_mut()),
                tables(hierarchy.data.tlb.as_mut()),
            ],
            latest_load: &replay.known_hits.latest_load,
            clock: hierarchy.use_clock.as_ptr(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Helper {
    /// With the offset, the `Way` above it, and the cycle.
    Data,
    /// With the address and the cycle.
    Fetch,
    Predict,
    /// Above its place stands whether it is taken.
    Train,
    /// Puts the question of the node with this number.
    Node,
    /// With the number of the `Guesses::known`. Gives the `Progress`.
    Guess,
    /// For so many accesses.
    CountPages,
    /// For the outcome with this number, whose count is 0.
    CountFirst,
}

/// After its own two arguments come the cycle and the place in the log at which the stretch began.
pub type Function = extern "C" fn(&mut Frame, u32, u32, u64, *const Access) -> Answer;

impl Helper {
    pub const ALL: [Self; 8] =
        [Self::Data, Self::Fetch, Self::Predict, Self::Train, Self::Node, Self::Guess, Self::CountPages, Self::CountFirst];

    pub fn function(self) -> Function {
        [data, fetch, predict, train, node, guess, count_pages, count_first][self as usize]
    }

    /// Whether it may use a line of a cache.
    pub fn reaches_caches(self) -> bool {
        matches!(self, Self::Data | Self::Fetch | Self::Node)
    }
}

impl<'a> World<'a> {
    #[inline(always)]
    fn replay_from(&mut self, began: u64, log: *const Access) -> &mut Replay<'a> {
        let position = (log as usize - self.replay.instruments.log.entries.as_ptr() as usize) / size_of::<Access>();
        (self.replay.began, self.replay.position) = (began, position);
        &mut self.replay
    }
}

extern "C" fn data(frame: &mut Frame, asked: u32, cycle: u32, began: u64, log: *const Access) -> Answer {
    let (offset, way) = (asked as Offset, [Way::Load, Way::Store, Way::Translate][(asked >> 16) as usize]);
    // SAFETY: as in `LogView::at`.
    let (access, replay) = (unsafe { *log.offset(offset.into()) }, &mut frame.world.replay);
    replay.began = began;
    let answer = replay.data(way, access, cycle.into());
    if replay.met_new_page {
        replay.met_new_page = false;
        if offset >= 0 {
            replay.instruments.note_pages(replay.memory, access);
        }
    }
    answer
}

extern "C" fn fetch(frame: &mut Frame, address: u32, cycle: u32, began: u64, _: *const Access) -> Answer {
    frame.world.replay.began = began;
    frame.world.replay.fetch(address, cycle.into())
}

extern "C" fn predict(frame: &mut Frame, address: u32, in_flight: u32, _: u64, _: *const Access) -> Answer {
    frame.world.replay.instruments.hierarchy.predict(address, in_flight as u16)
}

extern "C" fn train(frame: &mut Frame, address: u32, place: u32, _: u64, _: *const Access) -> Answer {
    frame.world.replay.instruments.hierarchy.train(address, place >> 16 == 1, place as u16)
}

extern "C" fn node(frame: &mut Frame, number: u32, _: u32, began: u64, log: *const Access) -> Answer {
    let node = &frame.world.tree.nodes[number as usize];
    let replay = frame.world.replay_from(began, log);
    replay.instruments.trail.passed += std::mem::take(&mut frame.checkpoints);
    let answer = replay.answer(node.question.as_ref().expect("a step has a question"), node.cycle);
    replay.met_new_page = false;
    answer
}

extern "C" fn guess(frame: &mut Frame, runs: u32, leaves_open: u32, _: u64, _: *const Access) -> Answer {
    let World { guesses, replay, .. } = &mut frame.world;
    let guesses = guesses.as_mut().expect("only a core with guesses makes them");
    let runs = runs >> 8..(runs >> 8) + runs % 256;
    guesses.make_runs(runs, OpenJump(leaves_open), &mut replay.instruments.hierarchy.branch_cache).0.into()
}

extern "C" fn count_pages(frame: &mut Frame, accesses: u32, _: u32, began: u64, log: *const Access) -> Answer {
    let Replay { instruments, memory, position, .. } = frame.world.replay_from(began, log);
    for place in *position..*position + accesses as usize {
        instruments.note_pages(memory, instruments.log.entries[place]);
    }
    0
}

extern "C" fn count_first(frame: &mut Frame, outcome: u32, _: u32, _: u64, _: *const Access) -> Answer {
    frame.world.counts.count(outcome);
    0
}
