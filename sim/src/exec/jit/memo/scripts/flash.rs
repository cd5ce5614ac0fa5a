//! The steps of a script that fetch through a flash's cache. They look at its lines, since these come and go so often.
//!
//! Each line that a script fetches has been in the cache before. So if it misses, its set is full, and another leaves.

use super::code::Encode;
use super::code::Operation::{Add, ShiftRight, Subtract};
use super::code::Reg::{self, A, C};
use super::code::Relation::{Equal, Unequal};
use super::code::Size::{Byte, Half, Long, Word};
use super::frame::{field, Side};
use super::writer::{Step, Writer};
use crate::timing::memory::bus::Source;
use crate::timing::memory::cache::layout::Victims;
use crate::timing::{Answer, Question};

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
        // Otherwise a miss does more than replace a line.
        let are_misses_plain = !hierarchy.bus.buffers_misses();
        if let Some(timeline) = &il1.timeline {
            if is_hit || are_misses_plain {
                self.test_timeline(timeline.index(line), is_hit);
            }
            return;
        }
        match il1.plain_victims().filter(|_| are_misses_plain) {
            Some(Victims::Direct) if is_hit => self.fail_if(Word, Reg::Lines.at(offset), Unequal, line),
            Some(Victims::Direct) => {
                self.fail_if(Word, Reg::Lines.at(offset), Equal, line);
                self.hot.store(Word, Reg::Lines.at(offset), line);
                self.hot.add_to_long(field!(replaced), 1);
            }
            // Unless the flash is so large that two of its lines can have one hint.
            Some(Victims::OlderOfTwo { sets })
                if !is_hit && hierarchy.flash().len() >> indexing.line_bits < indexing.hint_mask as usize =>
            {
                self.replace_older(line, 2 * (line % sets), offset)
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
