//! The steps of a script that find a known hit, and tell the caches that mind it.

use std::mem::offset_of;

use super::code::Operation::{Add, And, ShiftLeft, ShiftRight, Subtract};
use super::code::Reg::{self, A, B, C};
use super::code::Relation::{self, Below, Equal, NotBelow, Unequal};
use super::code::Size::{Byte, Long, Word};
use super::code::{Code, Encode, Jump, Place};
use super::frame::{field, Side};
use super::writer::{logged, Step, Writer};
use crate::exec::jit::memo::known_hits::marks_of;
use crate::exec::jit::memo::latest_load::LatestLoad;
use crate::exec::jit::memo::replay::Way;
use crate::measure::meter::Offset;
use crate::timing::memory::bus::{Reach, Target};
use crate::timing::memory::cache::layout::Indexing;
use crate::timing::memory::cache::Cache;
use crate::timing::memory::classify::{Hit, HIT_SLOTS};
use crate::timing::{Answer, Delay};

/// A load that waits is taken to wait for its line if one of so many accesses before it is in the same block.
const NEIGHBOURS: Offset = 2;

fn if_it_minds(cache: Option<&Cache>) -> Option<Indexing> {
    cache.filter(|cache| cache.minds_hits()).map(Cache::indexing)
}

/// Jumps unless the access is in the block of the `LatestLoad`, and if a cycle of the stretch `fails` so to its arrival.
fn test_latest(code: &mut Code, offset: Offset, block_bits: u32, cycle: i32, fails: Relation) -> [Jump; 2] {
    code.copy(Long, C, logged(offset));
    code.apply(Long, C, ShiftRight, block_bits);
    let elsewhere = code.jump_if(Long, C, Unequal, Reg::LatestLoad.at(offset_of!(LatestLoad, block)));
    code.locate(C, Reg::Began.at(cycle));
    [elsewhere, code.jump_if(Long, C, fails, Reg::LatestLoad.at(offset_of!(LatestLoad, arrives)))]
}

impl Writer<'_> {
    pub fn test_data(&mut self, way: Way, offset: Offset, step: Step) {
        let (sample, [_, blocks]) = (self.sample, self.sample.known_hits.glances());
        let (access, is_hit, delay) = (sample.logged(offset), sample.is_hit(step), Delay::from(step.answer as Answer));
        let may_be_latest = way == Way::Load
            && !sample.nature.settles_by_region
            && !sample.nature.splits_waits
            && sample.hierarchy.is_plain(access);
        let waits = may_be_latest
            && !delay.from_tlb
            && delay.cycles > sample.hierarchy.data.hit_latency()
            && (1..=NEIGHBOURS)
                .any(|before| blocks.block_of(sample.logged(offset - before)) == blocks.block_of(access));
        if !access.is_aligned() || sample.nature.must_answer(access) {
            return;
        } else if !(is_hit || waits) {
            return self.test_fixed_reach(offset, step);
        }
        let cache = if_it_minds(sample.hierarchy.data.cache.as_ref())
            .filter(|_| sample.nature.minds_data_hits && way != Way::Translate);
        let tlb = if_it_minds(sample.hierarchy.data.tlb.as_ref());
        self.hot.copy(Word, B, logged(offset));
        if tlb.is_some() {
            self.hot.copy(Word, A, B);
        }
        self.hot.apply(Word, B, ShiftRight, blocks.bits);
        if !is_hit {
            let jumps = test_latest(&mut self.hot, offset, blocks.bits, step.cycle + delay.cycles as i32, Unequal);
            jumps.into_iter().for_each(|jump| self.fail_by(jump));
        } else {
            // The passage fixes the kinds of its own accesses.
            if offset < 0 {
                let kind = Place { offset: logged(offset).offset + 4, ..logged(offset) };
                self.fail_if(Word, kind, Unequal, (access.0 >> 32) as u32);
            }
            let unknown = self.hot.jump_if(Byte, Reg::KnownData.item(B, Byte), Below, i32::from(access.demand()));
            if may_be_latest {
                self.hot.point(unknown, self.cold.here());
                let jumps = test_latest(&mut self.cold, offset, blocks.bits, step.cycle + 1, Below);
                jumps.into_iter().for_each(|jump| self.fail_by(jump));
                let _ = self.cold.jump_to(self.hot.here());
            } else {
                self.fail_by(unknown);
            }
        }
        self.use_data(blocks.bits, cache, tlb);
    }

    /// For a memory whose mark alone gives the answer.
    fn test_fixed_reach(&mut self, offset: Offset, step: Step) {
        let (access, [_, blocks]) = (self.sample.logged(offset), self.sample.known_hits.glances());
        let gives_answer =
            |target: &Target| Answer::from(Reach { target: *target, ..Reach::default() }) == step.answer as Answer;
        let Some(target) =
            self.sample.hierarchy.fixed_reach(access).filter(|target| offset >= 0 && gives_answer(target))
        else {
            return;
        };
        let marks = marks_of(access, target);
        self.hot.copy(Word, B, logged(offset));
        self.hot.apply(Word, B, ShiftRight, blocks.bits);
        self.hot.copy(Byte, B, Reg::KnownData.item(B, Byte));
        self.hot.apply(Word, B, Subtract, i32::from(marks.start));
        self.fail_if(Word, B, NotBelow, marks.len() as u32);
    }

    /// With the block in `B`, and for a TLB the address in `A`.
    fn use_data(&mut self, block_bits: u32, cache: Option<Indexing>, tlb: Option<Indexing>) {
        if cache.is_some() || tlb.is_some() {
            self.hot.apply(Long, Reg::Clock, Add, 1);
        }
        if let Some(cache) = cache {
            if cache.line_bits > block_bits {
                self.hot.apply(Word, B, ShiftRight, cache.line_bits - block_bits);
            }
            if cache.orders_by_use {
                self.find_hint(B, Reg::Hints, cache);
                self.fail_if(Word, B, Unequal, Reg::Lines.item(C, Word));
                self.hot.store(Long, Reg::Uses.item(C, Long), Reg::Clock);
            }
            if cache.classifies {
                self.hot.copy(Word, C, B);
                self.hot.apply(Word, C, And, HIT_SLOTS as u32 - 1);
                self.hot.apply(Word, C, ShiftLeft, size_of::<Hit>().ilog2());
                self.hot.apply(Long, C, Add, Side::Data.hits());
                self.fail_if(Word, B, Unequal, C.at(offset_of!(Hit, line)));
                self.hot.store(Long, C.at(offset_of!(Hit, when)), Reg::Clock);
            }
        }
        if let Some(tlb) = tlb {
            self.hot.apply(Word, A, ShiftRight, tlb.line_bits);
            self.find_hint(A, Reg::TlbHints, tlb);
            if !tlb.are_hints_sure() {
                self.hot.copy(Long, B, Side::Dtlb.lines());
                self.fail_if(Word, A, Unequal, B.item(C, Word));
            }
            self.hot.store(Long, Reg::TlbUses.item(C, Long), Reg::Clock);
        }
    }

    /// Puts it in `C`.
    pub fn find_hint(&mut self, line: Reg, hints: Reg, indexing: Indexing) {
        if indexing.are_hints_sure() {
            return self.hot.copy(Word, C, hints.item(line, Word));
        }
        self.hot.copy(Word, C, line);
        self.hot.apply(Word, C, And, indexing.hint_mask);
        self.hot.copy(Word, C, hints.item(C, Word));
    }

    pub fn test_fetch(&mut self, address: u32, step: Step) {
        if !self.sample.is_hit(step) {
            return;
        }
        let (hierarchy, [blocks, _]) = (self.sample.hierarchy, self.sample.known_hits.glances());
        self.hot.copy(Long, A, field!(tables.known_code));
        self.fail_if(Byte, A.at(address >> blocks.bits), Equal, 0);
        for (side, cache) in [(Side::Code, hierarchy.code_cache()), (Side::Itlb, hierarchy.code.tlb.as_ref())] {
            let Some(indexing) = if_it_minds(cache) else { continue };
            let (line, serves_data) = (address >> indexing.line_bits, side == Side::Code && hierarchy.shares_a_cache());
            if serves_data || self.last_fetch.is_none_or(|last| last >> indexing.line_bits != line) {
                self.use_code(side, indexing, line);
            }
        }
    }

    /// Tells the classifier of a hit. It destroys only `A`.
    pub fn classify_code(&mut self, side: Side, line: u32) {
        let slot = line as usize % HIT_SLOTS * size_of::<Hit>();
        self.hot.copy(Long, A, side.hits());
        self.fail_if(Word, A.at(slot + offset_of!(Hit, line)), Unequal, line);
        self.hot.store(Long, A.at(slot + offset_of!(Hit, when)), Reg::Clock);
    }

    fn use_code(&mut self, side: Side, indexing: Indexing, line: u32) {
        self.hot.apply(Long, Reg::Clock, Add, 1);
        if indexing.classifies {
            self.classify_code(side, line);
        }
        if !indexing.orders_by_use {
            return;
        }
        self.hot.copy(Long, A, side.hints());
        self.hot.copy(Word, A, A.at(4 * (line & indexing.hint_mask)));
        if !indexing.are_hints_sure() {
            self.hot.copy(Long, B, side.lines());
            self.fail_if(Word, B.item(A, Word), Unequal, line);
        }
        self.hot.copy(Long, B, side.uses());
        self.hot.store(Long, B.item(A, Long), Reg::Clock);
    }
}
