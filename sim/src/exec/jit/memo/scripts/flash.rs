//! The steps of a script that fetch through a flash's cache. They look at its lines, since these come and go so often.
//!
//! Each line that a script fetches has been in the cache before. So if it misses, its set is full, and another leaves.

use std::mem::offset_of;

use super::code::Operation::{Add, And, Or, ShiftLeft, ShiftRight, Subtract, Xor};
use super::code::Reg::{self, A, B, C};
use super::code::Relation::{Above, Equal, Unequal};
use super::code::Size::{Byte, Half, Long, Word};
use super::code::{Code, Encode, Place};
use super::frame::{field, Side};
use super::writer::{Step, Writer};
use crate::timing::memory::bus::Source;
use crate::timing::memory::cache::layout::{Indexing, Victims};
use crate::timing::memory::hierarchy::Hierarchy;
use crate::timing::memory::recency::{Round, WAY_BITS};
use crate::timing::{Answer, Question};

/// Such a core has no TLB, so these two are free to point into the cache's `Recency`.
const SORTED: Reg = Reg::TlbHints;
const ROUND: Reg = Reg::TlbUses;
/// Nor does a load ever wait for the one before.
const STREAK: Reg = Reg::LatestLoad;

/// What a script needs of the cache in registers.
pub fn tables() -> Vec<(Reg, Place)> {
    let of_cache = [(Reg::Lines, Side::Code.lines()), (Reg::Hints, Side::Code.hints()), (Reg::Uses, Side::Code.uses())];
    let of_victims = [
        (SORTED, field!(tables.victims.sorted)),
        (ROUND, field!(tables.victims.round)),
        (STREAK, field!(tables.victims.streak)),
    ];
    [of_cache, of_victims].concat()
}

/// How the cache finds its victims, if a miss does no more than replace one.
pub fn victims(hierarchy: &Hierarchy) -> Option<(Victims, Indexing)> {
    let il1 =
        hierarchy.code.cache.as_ref().filter(|_| hierarchy.has_flash_cache() && !hierarchy.bus.buffers_misses())?;
    Some((il1.plain_victims()?, il1.indexing()))
}

/// A routine that stands in for the helper of fetches at `helper`. It does what `Streak::take`, `Recency::oldest` and
/// `Cache::replace` do in code that outgrows the cache, and leaves all else to that.
pub fn write_miss(code: &mut Code, ways: u32, indexing: Indexing, helper: usize) {
    let (mut rare, looked_at) = (Vec::new(), ROUND.at(offset_of!(Round, looked_at)));
    code.apply(Word, A, ShiftRight, indexing.line_bits);
    let in_streak = code.jump_if(Word, A, Equal, STREAK.at(0));
    code.copy(Word, B, A);
    code.apply(Word, B, And, indexing.hint_mask);
    code.copy(Word, B, Reg::Hints.item(B, Word));
    code.copy(Word, B, Reg::Lines.item(B, Word));
    code.apply(Word, B, Xor, A);
    code.apply(Word, B, And, indexing.hint_mask);
    rare.push(code.jump_if(Word, B, Equal, 0));
    code.copy(Long, B, field!(tables.victims.crowded_sets));
    rare.push(code.jump_if(Long, B.at(0), Unequal, 0));
    let next_candidate = code.here();
    code.copy(Long, C, looked_at);
    rare.push(code.jump_if(Long, C, Equal, ways));
    code.copy(Long, C, SORTED.item(C, Long));
    code.copy(Half, B, C);
    code.apply(Long, C, ShiftRight, WAY_BITS);
    let is_stale = code.jump_if(Long, C, Unequal, Reg::Uses.item(B, Long));

    code.store(Word, Reg::Lines.item(B, Word), A);
    code.apply(Word, A, And, indexing.hint_mask);
    code.store(Word, Reg::Hints.item(A, Word), B);
    code.apply(Long, Reg::Clock, Add, 1);
    code.store(Long, Reg::Uses.item(B, Long), Reg::Clock);
    code.copy(Long, A, Reg::Clock);
    code.apply(Long, A, ShiftLeft, WAY_BITS);
    code.apply(Long, A, Or, B);
    code.copy(Long, C, looked_at);
    code.store(Long, SORTED.item(C, Long), A);
    code.apply(Long, C, Add, 1);
    code.store(Long, looked_at, C);
    let missed = code.here();
    code.add_to_long(field!(replaced), 1);
    code.set(A, Source::Flash.into());
    code.end_routine();

    code.point(in_streak, code.here());
    code.apply(Word, A, Add, 1);
    code.store(Word, STREAK.at(0), A);
    let _ = code.jump_to(missed);

    code.point(is_stale, code.here());
    code.copy(Long, C, Reg::Uses.item(B, Long));
    let is_newer = code.jump_if(Long, C, Above, ROUND.at(offset_of!(Round, began)));
    rare.into_iter().for_each(|jump| code.point(jump, code.here()));
    code.apply(Word, A, ShiftLeft, indexing.line_bits);
    code.copy(Word, C, 0);
    let _ = code.jump_to(helper);

    code.point(is_newer, code.here());
    code.store(Byte, ROUND.at(offset_of!(Round, has_skipped)), 1);
    code.add_to_long(looked_at, 1);
    let _ = code.jump_to(next_candidate);
}

impl Writer<'_> {
    /// Leaves unless all of `Sample::own_code` is known hits. It looks at up to eight blocks at once.
    pub fn require_own_code(&mut self) {
        for (index, row) in self.sample.own_code.iter().enumerate() {
            if index == 0 {
                self.hot.copy(Long, A, field!(tables.known_code));
            }
            let size = [Byte, Half, Word, Long][row.len().ilog2().min(3) as usize];
            let width = 1 << size as u32;
            for first in row.clone().step_by(width as usize) {
                let _ = self.hot.go_if(size, A.at(first.min(row.end - width)), Unequal, -1, self.routines.leave);
            }
        }
    }

    /// Whether it is a fetch that `require_own_code` has seen to.
    pub fn is_present(&self, step: Step) -> bool {
        let [blocks, _] = self.sample.known_hits.glances();
        let is_own = |address: u32| self.present.iter().any(|row| row.contains(&(address >> blocks.bits)));
        matches!(step.question, Question::Fetch(address) if is_own(address))
    }

    /// For a miss in the set that begins at that place.
    fn replace_older(&mut self, line: u32, first: u32, hint_offset: u32) {
        for place in [first, first + 1] {
            self.fail_if(Word, Reg::Lines.at(4 * place), Equal, line);
        }
        let hot = &mut self.hot;
        hot.copy(Long, C, Reg::Uses.at(8 * (first + 1)));
        hot.apply(Long, C, Subtract, Reg::Uses.at(8 * first));
        hot.apply(Long, C, ShiftRight, 63);
        hot.apply(Word, C, Add, first);
        hot.store(Word, Reg::Lines.item(C, Word), line);
        hot.store(Word, Reg::Hints.at(hint_offset), C);
        hot.apply(Long, Reg::Clock, Add, 1);
        hot.store(Long, Reg::Uses.item(C, Long), Reg::Clock);
        hot.add_to_long(field!(replaced), 1);
    }

    pub fn test_flash_fetch(&mut self, address: u32, step: Step) {
        let hierarchy = self.sample.hierarchy;
        let Some(il1) = &hierarchy.code.cache else { return };
        let indexing = il1.indexing();
        let (line, is_hit) = (address >> indexing.line_bits, Source::from(step.answer as Answer) == Source::Cache);
        let offset = 4 * (line & indexing.hint_mask);
        match victims(hierarchy) {
            Some((Victims::Direct, _)) if is_hit => self.fail_if(Word, Reg::Lines.at(offset), Unequal, line),
            Some((Victims::Direct, _)) => {
                self.fail_if(Word, Reg::Lines.at(offset), Equal, line);
                self.hot.store(Word, Reg::Lines.at(offset), line);
                self.hot.add_to_long(field!(replaced), 1);
            }
            // Unless the flash is so large that two of its lines can have one hint.
            Some((Victims::OlderOfTwo { sets }, _))
                if !is_hit && hierarchy.flash().len() >> indexing.line_bits < indexing.hint_mask as usize =>
            {
                self.replace_older(line, 2 * (line % sets), offset)
            }
            Some(_) if !is_hit && il1.is_in_streak() => {
                self.fail_if(Word, STREAK.at(0), Unequal, line);
                self.hot.store(Word, STREAK.at(0), line + 1);
                self.hot.add_to_long(field!(replaced), 1);
            }
            _ if is_hit => {
                self.hot.copy(Word, C, Reg::Hints.at(offset));
                self.fail_if(Word, Reg::Lines.item(C, Word), Unequal, line);
                if indexing.orders_by_use || indexing.classifies {
                    self.hot.apply(Long, Reg::Clock, Add, 1);
                }
                if indexing.classifies {
                    self.classify_code(Side::Code, line);
                }
                if indexing.orders_by_use {
                    self.hot.store(Long, Reg::Uses.item(C, Long), Reg::Clock);
                }
            }
            _ => {}
        }
    }
}
