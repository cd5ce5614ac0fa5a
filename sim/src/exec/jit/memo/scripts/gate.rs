//! The way into scripts and out again, and the ways to the helpers.

use super::code::Operation::{Multiply, ShiftLeft, ShiftRight, Xor};
use super::code::Reg::{self, A, B, C};
use super::code::Size::{Long, Word};
use super::code::{Code, Encode};
use super::frame::{field, Side, NO_NODE};
use super::helpers::{FUNCTIONS, LAST_TO_USE_LINES};
use crate::exec::jit::memo::tables::{hash, Start};

pub const ENTRY_BITS: u32 = 14;
/// It keeps the state clear of the bits in which passages differ most.
const START_SHIFT: u32 = 20;

/// The offsets of the code that all scripts share.
#[derive(Clone, Copy)]
pub struct Routines {
    /// To jump to between two stretches.
    pub leave: usize,
    /// To jump to with a node in `B` and its answer in `A`.
    pub fork: usize,
    /// By `Helper`, to call with the arguments in `A` and `C`.
    pub helpers: [usize; FUNCTIONS.len()],
}

/// Its place in `Scripts::entries`.
pub fn slot(start: Start) -> usize {
    hash(start.without_passage() << START_SHIFT ^ start.passage.0, ENTRY_BITS)
}

/// Jumps to the entry of that slot.
pub fn go_on(code: &mut Code) {
    code.copy(Long, B, C);
    code.apply(Long, B, ShiftLeft, START_SHIFT);
    code.apply(Long, B, Xor, Reg::Passage.at(0));
    code.apply(Long, B, Multiply, field!(golden));
    code.apply(Long, B, ShiftRight, 64 - ENTRY_BITS);
    code.copy(Long, A, field!(entries));
    code.jump_via(A.item(B, Long));
}

fn load_tables(code: &mut Code, minds_data_hits: bool) {
    code.copy(Long, Reg::LatestLoad, field!(tables.latest_load));
    if minds_data_hits {
        code.copy(Long, Reg::Dl1Lines, Side::Data.lines());
        code.copy(Long, Reg::Dl1Hints, Side::Data.hints());
        code.copy(Long, Reg::Dl1Uses, Side::Data.uses());
        code.copy(Long, Reg::DtlbHints, Side::Dtlb.hints());
        code.copy(Long, Reg::DtlbUses, Side::Dtlb.uses());
    }
}

fn load_clock(code: &mut Code) {
    code.copy(Long, B, field!(tables.clock));
    code.copy(Long, Reg::Clock, B.at(0));
}

fn store_clock(code: &mut Code) {
    code.copy(Long, B, field!(tables.clock));
    code.store(Long, B.at(0), Reg::Clock);
}

/// A function of the `Frame`, and the routines after it.
pub fn gate([minds_code_hits, minds_data_hits]: [bool; 2]) -> (Code, Routines) {
    let (mut code, has_clock) = (Code::at(0), minds_code_hits || minds_data_hits);
    let kept = [(Reg::Log, field!(log)), (Reg::Passage, field!(passage)), (Reg::Began, field!(now))];
    code.enter();
    kept.into_iter().for_each(|(register, place)| code.copy(Long, register, place));
    code.copy(Long, Reg::KnownData, field!(tables.known_data));
    code.copy(Long, C, field!(start));
    load_clock(&mut code);
    load_tables(&mut code, minds_data_hits);
    go_on(&mut code);

    let leave = code.here();
    code.store(Long, field!(start), C);
    code.copy(Word, B, NO_NODE);
    let fork = code.here();
    code.store(Word, field!(node), B);
    code.store(Long, field!(answer), A);
    kept.into_iter().for_each(|(register, place)| code.store(Long, place, register));
    if has_clock {
        store_clock(&mut code);
    }
    code.leave();

    let helpers = std::array::from_fn(|number| {
        let start = code.here();
        let shares_clock = has_clock && number <= LAST_TO_USE_LINES as usize;
        if shares_clock {
            store_clock(&mut code);
        }
        code.call_function(FUNCTIONS[number] as usize);
        if shares_clock {
            load_clock(&mut code);
        }
        load_tables(&mut code, minds_data_hits);
        code.end_routine();
        start
    });
    (code, Routines { leave, fork, helpers })
}
