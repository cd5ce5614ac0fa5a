//! The way into scripts and out again, and the ways to the helpers.

use super::code::Operation::{Add, Multiply, ShiftLeft, ShiftRight, Xor};
use super::code::Reg::{self, A, B, C};
use super::code::Relation::Equal;
use super::code::Size::{Long, Word};
use super::code::{Code, Encode, Place};
use super::fills::Fills;
use super::frame::{field, Side, NO_NODE};
use super::helpers::{Helper, FUNCTIONS, LAST_TO_USE_LINES};
use super::timeline;
use crate::exec::jit::memo::tables::Start;
use crate::timing::memory::hierarchy::Hierarchy;

pub const ENTRY_BITS: u32 = 14;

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

/// Jumps to the entry at the `Start::slot` of the next stretch.
pub fn go_on(code: &mut Code) {
    code.copy(Long, B, C);
    code.apply(Long, B, ShiftLeft, Start::SHIFT);
    code.apply(Long, B, Xor, Reg::Passage.at(0));
    code.apply(Long, B, Multiply, field!(golden));
    code.apply(Long, B, ShiftRight, 64 - ENTRY_BITS);
    code.copy(Long, A, field!(entries));
    code.jump_via(A.item(B, Long));
}

/// The registers that a call destroys, and where they are loaded from.
fn tables(hierarchy: &Hierarchy, has_fills: bool) -> Vec<(Reg, Place)> {
    if timeline::is_there(hierarchy) {
        return timeline::tables();
    } else if hierarchy.has_flash_cache() {
        return vec![
            (Reg::Lines, Side::Code.lines()),
            (Reg::Hints, Side::Code.hints()),
            (Reg::Uses, Side::Code.uses()),
        ];
    } else if has_fills {
        return Fills::tables();
    }
    let of_dl1 = [(Reg::Lines, Side::Data.lines()), (Reg::Hints, Side::Data.hints()), (Reg::Uses, Side::Data.uses())];
    let minded = of_dl1.into_iter().chain([(Reg::TlbHints, Side::Dtlb.hints()), (Reg::TlbUses, Side::Dtlb.uses())]);
    minded.filter(|_| hierarchy.minds_hits()[1]).chain([(Reg::LatestLoad, field!(tables.latest_load))]).collect()
}

fn load(code: &mut Code, registers: &[(Reg, Place)]) {
    registers.iter().for_each(|(register, place)| code.copy(Long, *register, *place));
}

/// The times by which caches keep their order: the `UseClock` if that is wanted, and those of any timeline.
fn load_clocks(code: &mut Code, hierarchy: &Hierarchy, with_use_clock: bool) {
    if with_use_clock {
        code.copy(Long, B, field!(tables.clock));
        code.copy(Long, Reg::Clock, B.at(0));
    }
    timeline::load_times(code, hierarchy);
}

fn store_clocks(code: &mut Code, hierarchy: &Hierarchy, with_use_clock: bool) {
    if with_use_clock {
        code.copy(Long, B, field!(tables.clock));
        code.store(Long, B.at(0), Reg::Clock);
    }
    timeline::store_times(code, hierarchy);
}

/// A function of the `Frame`, and the routines after it.
pub fn gate(hierarchy: &Hierarchy, splits_waits: bool) -> (Code, Routines) {
    let fills = Fills::of(hierarchy).filter(|_| splits_waits);
    let (mut code, tables) = (Code::at(0), tables(hierarchy, fills.is_some()));
    let has_clock = hierarchy.minds_hits()[0] || hierarchy.data.minds_hits();
    let kept = [(Reg::Log, field!(log)), (Reg::Passage, field!(passage)), (Reg::Began, field!(now))];
    code.enter();
    load(&mut code, &kept);
    code.copy(Long, Reg::KnownData, field!(tables.known_data));
    code.copy(Long, C, field!(start));
    load_clocks(&mut code, hierarchy, has_clock);
    load(&mut code, &tables);
    go_on(&mut code);

    let give_up = code.here();
    code.abandon_routine();
    code.copy(Long, C, field!(start));
    let leave = code.here();
    code.store(Long, field!(start), C);
    code.copy(Word, B, NO_NODE);
    let fork = code.here();
    code.store(Word, field!(node), B);
    code.store(Long, field!(answer), A);
    kept.into_iter().for_each(|(register, place)| code.store(Long, place, register));
    store_clocks(&mut code, hierarchy, has_clock);
    code.leave();

    let give_up_if_late = |code: &mut Code| _ = code.go_if(Long, Reg::Passage, Equal, field!(late), give_up);
    let mut helpers: [usize; FUNCTIONS.len()] = std::array::from_fn(|number| {
        let start = code.here();
        give_up_if_late(&mut code);
        // A call keeps the `UseClock`'s register, but not those of a timeline.
        let shares_clock = has_clock && number <= LAST_TO_USE_LINES as usize;
        store_clocks(&mut code, hierarchy, shares_clock);
        code.call_function(FUNCTIONS[number] as usize);
        load_clocks(&mut code, hierarchy, shares_clock);
        if (Helper::AwaitedLoad as usize..=Helper::AwaitedStore as usize).contains(&number) {
            code.apply(Long, Reg::Began, Add, field!(wait));
        }
        load(&mut code, &tables);
        code.end_routine();
        start
    });
    let mut stand_in = |helper: Helper, write: &dyn Fn(&mut Code, usize)| {
        let helper = std::mem::replace(&mut helpers[helper as usize], code.here());
        give_up_if_late(&mut code);
        write(&mut code, helper);
    };
    if let Some(fills) = fills {
        stand_in(Helper::AwaitedLoad, &|code, helper| fills.write_load(code, helper));
        stand_in(Helper::AwaitedStore, &|code, helper| fills.write_store(code, helper));
    }
    (code, Routines { leave, fork, helpers })
}
