//! The functions that scripts call for all that they do not do themselves.

use super::frame::{Frame, World};
use crate::exec::jit::memo::replay::{Replay, Way};
use crate::measure::meter::Offset;
use crate::timing::memory::access::Access;
use crate::timing::memory::interfaces::Arrival;
use crate::timing::Answer;

/// Each takes two words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Helper {
    /// These four take an offset, and the next an address. Then comes the cycle.
    Load,
    /// A load that is likely to go to a flash.
    Constant,
    Store,
    Translate,
    Fetch,
    /// As `Load` and `Store`, but they split the wait off, and leave it in `Frame::wait`.
    AwaitedLoad,
    AwaitedStore,
    /// Puts the question of the node with this number.
    Node,
    /// An address, and the branches in flight.
    Predict,
    /// An address, and twice the place, plus 1 if it is taken.
    Train,
    /// The number of a run of guesses, and the bits of the wrong ones so far. Gives those with its own.
    Guess,
    /// The branch's pointer, and its checkpoint.
    BeginWrongPath,
    /// The first address, and how many instructions.
    RunWrongPath,
    /// For so many accesses.
    CountPages,
    /// For the outcome with this number, whose count is 0.
    CountFirst,
}

/// After its own two arguments come the cycle and the place in the log at which the stretch began.
pub type Function = extern "C" fn(&mut Frame, u32, u32, u64, *const Access) -> Answer;

/// By `Helper`.
pub const FUNCTIONS: [Function; 15] = [
    data::<{ Way::Load as u8 }>,
    constant,
    data::<{ Way::Store as u8 }>,
    data::<{ Way::Translate as u8 }>,
    fetch,
    awaited::<{ Way::Load as u8 }>,
    awaited::<{ Way::Store as u8 }>,
    node,
    predict,
    train,
    guess,
    begin_wrong_path,
    run_wrong_path,
    count_pages,
    count_first,
];

/// No later one uses a line of a cache.
pub const LAST_TO_USE_LINES: Helper = Helper::Node;

const WAYS: [Way; 3] = [Way::Load, Way::Store, Way::Translate];

impl<'a> World<'a> {
    #[inline(always)]
    fn replay_from(&mut self, began: u64, log: *const Access) -> &mut Replay<'a> {
        let position = (log as usize - self.replay.instruments.log.entries.as_ptr() as usize) / size_of::<Access>();
        (self.replay.began, self.replay.position) = (began, position);
        &mut self.replay
    }
}

#[inline(always)]
fn logged(log: *const Access, offset: u32) -> Access {
    // SAFETY: the log holds the stretch's accesses, and as many before them as the pipeline can name.
    unsafe { *log.offset((offset as Offset).into()) }
}

#[inline(never)]
extern "C" fn data<const WAY: u8>(
    frame: &mut Frame,
    offset: u32,
    cycle: u32,
    began: u64,
    log: *const Access,
) -> Answer {
    let (access, replay) = (logged(log, offset), &mut frame.world.replay);
    let now = began + u64::from(cycle);
    replay
        .known_data(WAYS[WAY as usize], access, now)
        .unwrap_or_else(|| ask::<WAY>(replay, access, now, offset as Offset))
}

extern "C" fn awaited<const WAY: u8>(
    frame: &mut Frame,
    offset: u32,
    cycle: u32,
    began: u64,
    log: *const Access,
) -> Answer {
    let answer;
    (frame.wait, answer) = Arrival::split_wait(data::<WAY>(frame, offset, cycle, began, log));
    answer
}

extern "C" fn constant(frame: &mut Frame, offset: u32, cycle: u32, began: u64, log: *const Access) -> Answer {
    let (access, instruments) = (logged(log, offset), &mut *frame.world.replay.instruments);
    let is_counted = instruments.footprint.has_page(access.address());
    let answer = if is_counted { instruments.hierarchy.load_constant(access) } else { None };
    if frame.world.replay.nature.walks {
        frame.world.replay.known_hits.forget_evicted_code(&mut frame.world.replay.instruments.hierarchy);
    }
    answer.unwrap_or_else(|| data::<{ Way::Load as u8 }>(frame, offset, cycle, began, log))
}

/// An access of an earlier stretch may belong to the last interval, and has had its page counted there.
#[inline(never)]
extern "C" fn ask<const WAY: u8>(replay: &mut Replay, access: Access, now: u64, offset: Offset) -> Answer {
    if offset >= 0 {
        replay.known_hits.count_pages(access, replay.nature.settles_by_region, replay.memory, replay.instruments);
    }
    replay.ask_hierarchy(WAYS[WAY as usize], access, now)
}

extern "C" fn fetch(frame: &mut Frame, address: u32, cycle: u32, began: u64, _: *const Access) -> Answer {
    frame.world.replay.began = began;
    frame.world.replay.fetch(address, cycle.into())
}

extern "C" fn node(frame: &mut Frame, number: u32, _: u32, began: u64, log: *const Access) -> Answer {
    let node = &frame.world.tree.nodes[number as usize];
    frame.world.replay_from(began, log).answer(node.question.as_ref().expect("an end is not asked"), node.cycle)
}

extern "C" fn predict(frame: &mut Frame, address: u32, in_flight: u32, _: u64, _: *const Access) -> Answer {
    frame.world.replay.instruments.hierarchy.predict(address, in_flight as u16)
}

extern "C" fn train(frame: &mut Frame, address: u32, place: u32, _: u64, _: *const Access) -> Answer {
    frame.world.replay.instruments.hierarchy.train(address, place % 2 == 1, (place / 2) as u16)
}

extern "C" fn guess(frame: &mut Frame, run: u32, wrong: u32, _: u64, _: *const Access) -> Answer {
    let World { guesses, replay, .. } = &mut frame.world;
    let runs = guesses.expect("only a core with guesses makes them").runs(run..run + 1);
    (wrong | replay.instruments.hierarchy.branch_cache.guess_all(runs)).into()
}

extern "C" fn begin_wrong_path(frame: &mut Frame, branch: u32, checkpoint: u32, _: u64, _: *const Access) -> Answer {
    let instruments = &mut *frame.world.replay.instruments;
    instruments.trail.passed += std::mem::take(&mut frame.checkpoints);
    instruments.begin_wrong_path(branch, branch % 2 == 1, checkpoint as u8)
}

extern "C" fn run_wrong_path(frame: &mut Frame, first: u32, count: u32, _: u64, _: *const Access) -> Answer {
    let Replay { instruments, memory, .. } = &mut frame.world.replay;
    instruments.run_wrong_path(first, count as u8, memory)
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
