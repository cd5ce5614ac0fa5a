//! The paths through the trees that are taken most, as code of the host. One script goes straight on to the next.

mod frame;
mod steps;
mod x64;

use std::io;

use rustc_hash::FxHashSet;

use super::guesses::Guesses;
use super::tables::{hash, Outcome, Progress, Start, GOLDEN};
use crate::exec::jit::native::code_memory::CodeMemory;
use crate::exec::jit::trace::Passage;
use crate::measure::meter::Offset;
use crate::timing::memory::access::Access;
use crate::timing::Answer;
pub use frame::World;
use frame::{Frame, Helper, Tables, NO_NODE};
use steps::Call;
pub use steps::Walker;
use x64::{aim, gate, Code, Emitter, Routines};

/// An outcome gets its script when it has been replayed so often.
const PATIENCE: u8 = 32;
const ENTRY_BITS: u32 = 14;
const START_ROTATION: u32 = 24;
const HOT_BYTES: usize = 8 << 20;
const COLD_BYTES: usize = 10 << 20;
/// In `Scripts::forks`, for a node that is in no script.
const UNWRITTEN: u32 = 0;

/// What comes before a script's first node.
struct Beginning {
    start: Start,
    /// The script of another start with the same slot.
    otherwise: usize,
    /// The cycles that a passage may take, where one begins.
    longest: Option<i32>,
    /// How its guesses are made, and how they must turn out.
    guess: Option<(Call, Progress)>,
}

struct End {
    outcome: Outcome,
    unasked: Vec<Offset>,
    /// `Start::without_passage`.
    next: u64,
    is_profiled: bool,
}

/// What is known of a stretch's passage.
pub struct Setting<'a> {
    pub start: Start,
    pub longest: u64,
    /// With those of the passage, if it begins here.
    pub guesses: Option<(&'a Guesses, crate::timing::predictors::branch_cache::OpenJump)>,
}

/// Where scripts begin or end.
pub struct Place {
    pub passage: usize,
    pub start: u64,
    pub position: usize,
    pub now: u64,
}

pub struct Scripts {
    code: CodeMemory,
    routines: Routines,
    /// The ends of the code so far.
    hot: usize,
    cold: usize,
    /// By `slot`, the latest script that begins there.
    entries: Box<[*const u8]>,
    starts: FxHashSet<Start>,
    /// By node, the end of the jump that its answers take if they have no script.
    forks: Vec<u32>,
    /// By outcome.
    replays: Vec<u8>,
    patience: u8,
    is_profiled: bool,
}

fn slot(passage: Passage, start: u64) -> usize {
    hash(start.rotate_left(START_ROTATION) ^ passage.0, ENTRY_BITS)
}

impl Scripts {
    pub fn new(minds_data_hits: bool, is_patient: bool, is_profiled: bool) -> io::Result<Self> {
        let ((gate, routines), mut code) = (gate(minds_data_hits), CodeMemory::new(HOT_BYTES + COLD_BYTES)?);
        code.write(0, &gate.bytes.ops)?;
        let entries = vec![code.address_of(routines.leave); 1 << ENTRY_BITS].into();
        let (starts, forks, replays) = Default::default();
        let patience = if is_patient { PATIENCE } else { 1 };
        Ok(Self { code, routines, hot: gate.here(), cold: HOT_BYTES, entries, starts, forks, replays, patience, is_profiled })
    }

    /// Counts a replay, and gives whether the outcome is now due for a script.
    #[inline]
    pub fn is_due(&mut self, outcome: u32) -> bool {
        if self.replays.len() <= outcome as usize {
            self.replays.resize(outcome as usize + 1024, 0);
        }
        let replays = &mut self.replays[outcome as usize];
        *replays = replays.saturating_add(1);
        *replays == self.patience
    }

    /// Writes what is missing of the path to an outcome. It may leave that undone.
    #[cold]
    pub fn write(&mut self, outcome: Outcome, setting: Setting, mut walker: Walker) -> Option<()> {
        let (tree, start) = (walker.tree, setting.start);
        self.forks.resize(tree.nodes.len(), UNWRITTEN);
        let path = tree.path_of(outcome.number);
        let steps: Vec<_> = path.iter().map(|(node, answer)| walker.step(*node, *answer)).collect::<Option<_>>()?;
        let written = steps.iter().take_while(|step| self.forks[step.node as usize] != UNWRITTEN).count();
        let longest = i32::try_from(setting.longest.max(outcome.cycles)).ok()?;
        let hot = self.hot.next_multiple_of(16);
        let mut emitter = Emitter { routines: self.routines, hot: Code::at(hot), cold: Code::at(self.cold) };
        let mut forks = Vec::with_capacity(steps.len() + 1);
        let mut begins = None;
        if let Some(last) = written.checked_sub(1).map(|index| &steps[index]) {
            forks.push((last.node, emitter.take_fork(last.answer)));
        } else {
            let unguessed = Start { progress: Progress::NONE, ..start };
            let guesses = setting.guesses.filter(|_| start.progress.index() == 0 && !self.starts.contains(&unguessed));
            let guess = guesses.map(|(guesses, open)| {
                let (runs, leaves_open) = guesses.known(start.passage, open);
                (Call(Helper::Guess, runs.start << 8 | runs.len() as u32, leaves_open.0), start.progress)
            });
            let start = if guess.is_some() { unguessed } else { start };
            let slot = slot(start.passage, start.without_passage());
            let otherwise = self.entries[slot] as usize - self.code.address_of(0) as usize;
            emitter.begin(&Beginning { start, otherwise, longest: (start.progress == Progress::NONE).then_some(longest), guess });
            begins = Some((start, slot));
        }
        forks.extend(steps[written..].iter().map(|step| (step.node, emitter.step(step))));
        let next = Start { state: outcome.next_state, progress: start.progress.after(&outcome), ..start };
        let is_profiled = self.is_profiled;
        emitter.end(&End { outcome, unasked: walker.unasked(outcome), next: next.without_passage(), is_profiled });
        if emitter.hot.here() > HOT_BYTES || emitter.cold.here() > HOT_BYTES + COLD_BYTES {
            return None;
        }
        for code in [&emitter.hot, &emitter.cold] {
            self.code.write(code.origin, &code.bytes.ops).ok()?;
        }
        (self.hot, self.cold) = (emitter.hot.here(), emitter.cold.here());
        if let Some((start, slot)) = begins {
            self.starts.insert(start);
            self.entries[slot] = self.code.address_of(hot);
        } else {
            let jump_end = self.forks[forks[0].0 as usize] as usize;
            self.code.write(jump_end - 4, &aim(jump_end, hot)).ok()?;
        }
        forks.into_iter().for_each(|(node, jump_end)| self.forks[node as usize] = jump_end as u32);
        Some(())
    }

    #[inline]
    pub fn may_begin(&self, start: Start) -> bool {
        self.entries[slot(start.passage, start.without_passage())] != self.code.address_of(self.routines.leave)
    }

    /// Runs scripts for as long as there are any, and moves `place` on. If the last one ends at an answer for which
    /// it has no code, gives that node and answer.
    #[inline(always)]
    pub fn run(
        &self,
        passages: &[Passage],
        place: &mut Place,
        deadline: u64,
        mut world: World,
        mut profiled: Option<&mut Vec<u32>>,
    ) -> Option<(u32, Answer)> {
        let log: *const Access = world.replay.instruments.log.entries.as_ptr();
        if let Some(outcomes) = &mut profiled {
            outcomes.reserve(passages.len() * crate::exec::jit::trace::MOST_INSTRUCTIONS);
        }
        let mut frame = Frame {
            entries: self.entries.as_ptr(),
            golden: GOLDEN,
            passages_end: passages.as_ptr_range().end,
            deadline,
            start: place.start,
            instructions: 0,
            checkpoints: 0,
            counts: world.counts.table(),
            profiled: profiled.as_mut().map_or(std::ptr::null_mut(), |it| it.spare_capacity_mut().as_mut_ptr().cast()),
            tables: Tables::of(&mut world.replay),
            passage: &passages[place.passage],
            log: log.wrapping_add(place.position),
            now: place.now,
            node: NO_NODE,
            answer: 0,
            world,
        };
        // SAFETY: the gate is at offset 0. Scripts touch only the frame's tables, at places that these have, and the
        // log as a replay does. Each stretch has an instruction, so there is room for its outcome.
        unsafe {
            std::mem::transmute::<*const u8, extern "C" fn(*mut Frame)>(self.code.address_of(0))(&mut frame);
            profiled.into_iter().for_each(|it| it.set_len(frame.profiled.offset_from(it.as_ptr()) as usize));
            let (passage, position) = (frame.passage.offset_from(passages.as_ptr()), frame.log.offset_from(log));
            *place = Place { passage: passage as usize, start: frame.start, position: position as usize, now: frame.now };
        }
        let instruments = frame.world.replay.instruments;
        instruments.tally.instructions += frame.instructions;
        instruments.trail.passed += frame.checkpoints;
        (frame.node != NO_NODE).then_some((frame.node, frame.answer))
    }
}
