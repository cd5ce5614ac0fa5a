//! The paths through the trees that are taken most, as code of the host. One script goes straight on to the next.
//!
//! A script does what a replay would. Each step has a quick test for the answer of its path, and calls a helper where
//! that fails. Another answer leads to another script, or else back to the replay.

#[cfg(target_arch = "aarch64")]
mod a64;
mod code;
mod constants;
mod fills;
mod flash;
mod frame;
mod gate;
mod guessing;
mod helpers;
mod hits;
mod predictions;
mod timeline;
mod writer;
#[cfg(target_arch = "x86_64")]
mod x64;

use std::io;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::guesses::Guesses;
use super::known_hits::KnownHits;
use super::replay::Nature;
use super::tables::{Outcome, Progress, Start, Tree, GOLDEN};
use crate::exec::jit::native::code_memory::CodeMemory;
use crate::exec::jit::trace::{Passage, MOST_INSTRUCTIONS};
use crate::measure::meter::{AccessLog, Offset};
use crate::timing::memory::access::Access;
use crate::timing::memory::bus::Reach;
use crate::timing::memory::hierarchy::Hierarchy;
use crate::timing::predictors::branch_cache::OpenJump;
use crate::timing::{Answer, Question};
use code::{Code, Jump};
pub use frame::World;
use frame::{Frame, Tables, NO_NODE};
use gate::{gate, Routines, ENTRY_BITS};
use writer::{Step, Writer};

/// An outcome gets its script when it has been replayed so often.
const PATIENCE: u8 = 16;
/// One of so few instructions gets it sooner: it costs little, and only a script can run right up to an interrupt.
const FEW_INSTRUCTIONS: u16 = 8;
const SHORT_PATIENCE: u8 = 4;
const HOT_BYTES: usize = 8 << 20;
const COLD_BYTES: usize = 10 << 20;
/// In `Scripts::forks`, for a node that is in no script.
const UNWRITTEN: u32 = 0;
/// And for one that can have no other answer.
const SURE: u32 = 1;

/// A stretch that has just been replayed, and all that it met.
pub struct Sample<'a> {
    pub start: Start,
    pub outcome: Outcome,
    /// The most cycles that its passage can take.
    pub longest: u64,
    /// With the jump that was open before it.
    pub guesses: Option<(&'a Guesses, OpenJump)>,
    /// With the position of its first access.
    pub log: &'a AccessLog,
    pub position: usize,
    /// The rows of blocks that were known hits when it began, and must be for its script to run.
    pub own_code: &'a [Range<u32>],
    pub tree: &'a Tree,
    pub hierarchy: &'a Hierarchy,
    pub known_hits: &'a KnownHits,
    pub nature: Nature,
}

/// The next stretch: its passage, `Start::without_passage`, its first access and its cycle.
pub struct Cursor {
    pub passage: usize,
    pub start: u64,
    pub position: usize,
    pub now: u64,
}

pub struct Scripts {
    code: CodeMemory,
    routines: Routines,
    /// Those of the hot and the cold code so far.
    ends: [usize; 2],
    /// By `Start::slot`, the latest script that begins there.
    entries: Box<[*const u8]>,
    starts: FxHashSet<Start>,
    /// By node, the `Jump` that its answers take if they have no script.
    forks: Vec<u32>,
    /// By outcome.
    replays: Vec<u8>,
    patience: u8,
    is_profiled: bool,
    /// A script has found no room.
    pub is_full: bool,
}

impl Sample<'_> {
    fn logged(&self, offset: Offset) -> Access {
        self.log.at(self.position, offset)
    }

    /// None if a number is too large for an instruction.
    fn steps(&self) -> Option<Vec<Step>> {
        i32::try_from(self.longest.max(self.outcome.cycles)).ok()?;
        let step = |(node, answer): (u32, Answer)| {
            let (question, cycle) = self.tree.question_at(node)?;
            i32::try_from(cycle + answer + 1).ok()?;
            Some(Step { node, question, cycle: cycle as i32, answer: answer as i32 })
        };
        self.tree.path_of(self.outcome.number).into_iter().map(step).collect()
    }

    fn is_hit(&self, step: Step) -> bool {
        self.hierarchy.settled_answer(&step.question) == Some(step.answer as Answer)
    }

    /// On a flash's bus.
    fn may_evict_code(&self, step: Step) -> bool {
        let is_cached = |reach: Reach| reach.cached && reach.next_line.is_none();
        match step.question {
            Question::Load(_) => !self.is_hit(step) && !is_cached((step.answer as Answer).into()),
            _ => !self.is_hit(step),
        }
    }

    /// One with a fixed answer is none: that needs its block marked.
    fn is_constant(&self, offset: Offset) -> bool {
        let access = self.logged(offset);
        offset >= 0
            && self.hierarchy.is_constant(access)
            && self.hierarchy.fixed_reach(access).is_none()
            && access.span_words() == 0
    }

    /// Whether its script would take a whole passage, and change nothing before its end unless by a call. It may tell
    /// a cache of hits: if it then gives up, the same hits come again in the same order, and before any miss.
    fn only_looks(&self, steps: &[Step]) -> bool {
        let looks = |step: &Step| match step.question {
            Question::Load(offset) => !self.is_constant(offset),
            Question::Store(_) => true,
            _ => self.is_hit(*step),
        };
        let is_whole = self.start.progress == Progress::NONE && self.outcome.next_index == 0;
        is_whole && steps.iter().all(looks)
    }
}

impl Scripts {
    pub fn new(hierarchy: &Hierarchy, nature: Nature, is_patient: bool, is_profiled: bool) -> io::Result<Self> {
        let (gate, routines) = gate(hierarchy, nature.splits_waits);
        let code = CodeMemory::new(HOT_BYTES + COLD_BYTES, &gate.bytes)?;
        let (ends, entries) = ([gate.here(), HOT_BYTES], vec![code.address_of(routines.leave); 1 << ENTRY_BITS].into());
        let (patience, (starts, forks, replays)) = (if is_patient { PATIENCE } else { 1 }, Default::default());
        Ok(Self { code, routines, ends, entries, starts, forks, replays, patience, is_profiled, is_full: false })
    }

    /// Counts a replay, and gives whether its outcome is now due for a script.
    #[inline]
    pub fn is_due(&mut self, outcome: Outcome) -> bool {
        self.replays.resize(self.replays.len().max(outcome.number as usize + 1), 0);
        let replays = &mut self.replays[outcome.number as usize];
        *replays = replays.saturating_add(1);
        *replays
            == if outcome.instructions <= FEW_INSTRUCTIONS { self.patience.min(SHORT_PATIENCE) } else { self.patience }
    }

    /// Writes what is missing of the path to the sample's outcome, if it can. Gives whether it did.
    #[cold]
    pub fn write(&mut self, sample: &Sample) -> bool {
        let Some(steps) = sample.steps() else { return false };
        self.forks.resize(sample.tree.nodes.len(), UNWRITTEN);
        let (old, new) = steps.split_at(steps.partition_point(|step| self.forks[step.node as usize] != UNWRITTEN));
        let mut writer =
            Writer::new(sample, self.routines, [self.ends[0].next_multiple_of(16), self.ends[1]].map(Code::at));
        old.iter().for_each(|step| writer.pass(*step));
        let mut forks: Vec<_> = old.last().map(|step| (step.node, Some(writer.take_fork(*step)))).into_iter().collect();
        let start = old.is_empty().then(|| self.begin(&mut writer, &steps));
        for step in new {
            forks.push((step.node, writer.step(*step)));
            writer.pass(*step);
        }
        writer.end(sample.outcome, self.is_profiled);
        let Writer { hot, cold, .. } = writer;
        if hot.here() > HOT_BYTES || cold.here() > HOT_BYTES + COLD_BYTES {
            self.is_full = true;
            return false;
        }
        self.code.write(hot.origin, &hot.bytes);
        self.code.write(cold.origin, &cold.bytes);
        if let Some(start) = start {
            self.starts.insert(start);
            self.entries[start.slot(ENTRY_BITS)] = self.code.address_of(hot.origin);
        } else {
            let jump = Jump(self.forks[forks[0].0 as usize] as usize);
            assert_ne!(jump.0, SURE as usize, "a line that was there has missed");
            self.code.write(jump.0 - 4, &jump.aimed_at(hot.origin));
        }
        forks.into_iter().for_each(|(node, jump)| self.forks[node as usize] = jump.map_or(SURE, |it| it.0 as u32));
        self.ends = [hot.here(), cold.here()];
        true
    }

    /// Gives the start at which it can be entered. The first script of a passage and a state makes the guesses.
    fn begin(&self, writer: &mut Writer, steps: &[Step]) -> Start {
        let sample = writer.sample;
        let unguessed = Start { progress: Progress::NONE, ..sample.start };
        let guesses =
            sample.guesses.filter(|_| sample.start.progress.index() == 0 && !self.starts.contains(&unguessed));
        let start = if guesses.is_some() { unguessed } else { sample.start };
        writer.begin(start, self.entries[start.slot(ENTRY_BITS)] as usize - self.code.address_of(0) as usize);
        writer.require_own_code();
        if start.progress == Progress::NONE {
            writer.mind_deadline(sample.only_looks(steps));
        }
        if let Some((guesses, open)) = guesses {
            writer.guess(guesses, open);
            writer.expect_guesses(sample.start);
        }
        writer.note_start();
        start
    }

    #[inline]
    pub fn may_begin(&self, start: Start) -> bool {
        self.entries[start.slot(ENTRY_BITS)] != self.code.address_of(self.routines.leave)
    }

    /// Runs scripts for as long as there are any, and moves the cursor on. If the last one ends at an answer for which
    /// it has no code, gives that node and answer.
    #[inline(always)]
    pub fn run(
        &self,
        passages: &[Passage],
        cursor: &mut Cursor,
        deadline: u64,
        mut world: World,
        mut profiled: Option<&mut Vec<u32>>,
    ) -> Option<(u32, Answer)> {
        let log = world.replay.instruments.log.entries.as_ptr();
        profiled.iter_mut().for_each(|outcomes| outcomes.reserve(passages.len() * MOST_INSTRUCTIONS));
        let mut frame = Frame {
            entries: self.entries.as_ptr(),
            golden: GOLDEN,
            passages_end: passages.as_ptr_range().end,
            deadline,
            start: cursor.start,
            instructions: 0,
            checkpoints: 0,
            replaced: 0,
            cached_constants: 0,
            wait: 0,
            late: std::ptr::null(),
            counts: world.counts.table(),
            node: NO_NODE,
            tables: Tables::of(&mut world.replay),
            profiled: profiled.as_mut().map_or(std::ptr::null_mut(), |it| it.spare_capacity_mut().as_mut_ptr().cast()),
            passage: passages[cursor.passage..].as_ptr(),
            log: log.wrapping_add(cursor.position),
            now: cursor.now,
            answer: 0,
            world,
        };
        // SAFETY: the gate is at offset 0. Scripts touch only the frame's tables, at places that these have, and the
        // log as a replay does. Each stretch has an instruction, so there is room for its outcome.
        let (passage, position) = unsafe {
            std::mem::transmute::<*const u8, extern "C" fn(*mut Frame)>(self.code.address_of(0))(&mut frame);
            profiled.into_iter().for_each(|it| it.set_len(frame.profiled.offset_from(it.as_ptr()) as usize));
            (frame.passage.offset_from(passages.as_ptr()) as usize, frame.log.offset_from(log) as usize)
        };
        *cursor = Cursor { passage, start: frame.start, position, now: frame.now };
        let replay = frame.world.replay;
        replay.instruments.hierarchy.code.cache.iter_mut().for_each(|il1| il1.count_replaced(frame.replaced));
        replay.instruments.hierarchy.bus.cached_reads += frame.cached_constants;
        replay.instruments.tally.instructions += frame.instructions;
        replay.instruments.trail.passed += frame.checkpoints;
        (frame.node != NO_NODE).then_some((frame.node, frame.answer))
    }
}
