//! Routines for a core that stands still while dl1 fills a line. They serve what data that streams does most: a load
//! that replaces a line drawn by lot, and the first store to a line. Each stands in for a helper, and leaves all else to it.

use super::code::Operation::{Add, And, ShiftLeft, ShiftRight, Xor};
use super::code::Reg::{self, A, B, C};
use super::code::Relation::{Below, Equal, Unequal};
use super::code::Size::{Byte, Long, Word};
use super::code::{Code, Encode, Jump, Place};
use super::frame::{field, Side};
use crate::exec::jit::memo::known_hits::LARGEST_BLOCK_BITS;
use crate::machine::memory::PAGE;
use crate::timing::memory::access::{Access, Kind};
use crate::timing::memory::cache::layout::{FillTables, Lots};
use crate::timing::memory::hierarchy::Hierarchy;
use crate::timing::memory::random::Random;
use crate::timing::memory::tags::Tags;
use crate::timing::{Answer, Question};

/// This dl1 keeps no order and has no TLB, and no load waits for the one before. So these are free.
const DL1: Reg = Reg::Uses;
const PLACE: Reg = Reg::TlbHints;
const STATE: Reg = Reg::TlbUses;
const SPARE: Reg = Reg::LatestLoad;

pub struct Fills {
    lots: Lots,
    latency: i32,
    hit: Answer,
}

/// Leaves the line in `B`, for an access of that kind.
fn find_line(code: &mut Code, kind: Kind, line_bits: u32) -> Jump {
    let access = Reg::Log.item(A, Long);
    code.copy(Word, B, access);
    code.apply(Word, B, ShiftRight, line_bits);
    code.jump_if(Word, Place { offset: 4, ..access }, Unequal, kind as u32)
}

fn find_state(code: &mut Code) {
    code.copy(Word, STATE, PLACE);
    code.apply(Word, STATE, ShiftLeft, FillTables::STATE_BYTES.ilog2());
    code.apply(Long, STATE, Add, field!(tables.fills.states));
}

fn demand(kind: Kind) -> i32 {
    Access::new(kind, 0, 4).demand().into()
}

impl Fills {
    pub fn of(hierarchy: &Hierarchy) -> Option<Self> {
        let (lots, latency) = hierarchy.plain_fills().filter(|(it, _)| it.indexing.line_bits <= LARGEST_BLOCK_BITS)?;
        let latency = latency.try_into().ok().filter(|cycles| *cycles > 0)?;
        Some(Self { lots, latency, hit: hierarchy.settled_answer(&Question::Load(()))? })
    }

    /// What they need in registers.
    pub fn tables() -> Vec<(Reg, Place)> {
        vec![(Reg::Lines, Side::Data.lines()), (Reg::Hints, Side::Data.hints()), (DL1, field!(tables.fills.cache))]
    }

    /// Puts in `PLACE` where the line in `B` was last, and in `SPARE` the line that is there now.
    fn follow_hint(&self, code: &mut Code) {
        code.copy(Word, PLACE, B);
        code.apply(Word, PLACE, And, self.lots.indexing.hint_mask);
        code.copy(Word, PLACE, Reg::Hints.item(PLACE, Word));
        code.copy(Word, SPARE, Reg::Lines.item(PLACE, Word));
    }

    fn end(&self, code: &mut Code, kind: Kind, rare: Vec<Jump>, helper: usize) {
        code.store(Byte, Reg::KnownData.item(B, Byte), demand(kind));
        code.set(A, self.hit);
        code.end_routine();
        rare.into_iter().for_each(|jump| code.point(jump, helper));
    }

    /// It does what `Cache::read_absent` and `KnownHits::learn` do, where nothing is in the way.
    pub fn write_load(&self, code: &mut Code, helper: usize) {
        let Lots { sets, ways, indexing } = self.lots;
        let mut rare = vec![find_line(code, Kind::Load, indexing.line_bits)];
        // A page that has had a known hit is counted, and goes through dl1.
        code.copy(Word, SPARE, B);
        code.apply(Word, SPARE, ShiftRight, PAGE.ilog2() - indexing.line_bits);
        code.apply(Long, SPARE, Add, field!(tables.pages_in_use));
        rare.push(code.jump_if(Byte, SPARE.at(0), Equal, 0));
        self.follow_hint(code);
        code.apply(Word, SPARE, Xor, B);
        code.apply(Word, SPARE, And, indexing.hint_mask);
        rare.push(code.jump_if(Word, SPARE, Equal, 0));
        rare.push(code.jump_if(Long, DL1.at(FillTables::CROWDED_SETS), Unequal, 0));

        code.copy(Word, PLACE, B);
        code.apply(Word, PLACE, And, sets - 1);
        code.apply(Word, PLACE, ShiftLeft, ways.ilog2());
        let last_way = Place { offset: 4 * (ways as i32 - 1), ..Reg::Lines.item(PLACE, Word) };
        rare.push(code.jump_if(Word, last_way, Equal, Tags::EMPTY));
        code.copy(Long, STATE, field!(tables.random));
        code.copy(Long, SPARE, STATE.at(Random::NEXT));
        rare.push(code.jump_if(Long, SPARE, Equal, Random::LENGTH as i32));
        code.copy(Word, SPARE, Place { offset: Random::SUMS as i32, ..STATE.item(SPARE, Word) });
        code.apply(Word, SPARE, ShiftRight, 1);
        code.apply(Word, SPARE, And, ways - 1);
        code.apply(Word, PLACE, Add, SPARE);
        find_state(code);
        code.locate(SPARE, Reg::Began.item(C, Byte));
        rare.push(code.jump_if(Long, SPARE, Below, STATE.at(FillTables::ARRIVES)));
        rare.push(code.jump_if(Long, SPARE, Below, DL1.at(FillTables::BUS_FREE)));

        code.copy(Long, A, field!(tables.random));
        code.add_to_long(A.at(Random::NEXT), 1);
        for (place, cycles) in [(DL1.at(FillTables::BUS_FREE), 1), (STATE.at(FillTables::ARRIVES), self.latency)] {
            code.locate(A, SPARE.at(cycles));
            code.store(Long, place, A);
        }
        code.apply(Long, Reg::Began, Add, self.latency - 1);
        code.add_to_long(DL1.at(FillTables::MISSES), 1);
        code.add_to_long(DL1.at(FillTables::REPLACEMENTS), 1);
        code.copy(Byte, A, STATE.at(FillTables::DIRTY));
        code.apply(Long, A, Add, DL1.at(FillTables::WRITEBACKS));
        code.store(Long, DL1.at(FillTables::WRITEBACKS), A);
        code.store(Byte, STATE.at(FillTables::DIRTY), 0);
        code.store(Byte, STATE.at(FillTables::IS_WATCHED), 1);
        code.copy(Word, A, Reg::Lines.item(PLACE, Word));
        code.store(Byte, Reg::KnownData.item(A, Byte), 0);
        code.store(Word, Reg::Lines.item(PLACE, Word), B);
        code.copy(Word, A, B);
        code.apply(Word, A, And, indexing.hint_mask);
        code.store(Word, Reg::Hints.item(A, Word), PLACE);
        self.end(code, Kind::Load, rare, helper);
    }

    /// For a line whose loads are known hits.
    pub fn write_store(&self, code: &mut Code, helper: usize) {
        let mut rare = vec![find_line(code, Kind::Store, self.lots.indexing.line_bits)];
        rare.push(code.jump_if(Byte, Reg::KnownData.item(B, Byte), Unequal, demand(Kind::Load)));
        self.follow_hint(code);
        rare.push(code.jump_if(Word, SPARE, Unequal, B));
        find_state(code);
        code.store(Byte, STATE.at(FillTables::DIRTY), 1);
        self.end(code, Kind::Store, rare, helper);
    }
}
