//! The step of a script that finds a constant in a flash's cache.

use super::code::Encode;
use super::code::Operation::{Add, ShiftRight, Subtract};
use super::code::Reg::{self, A, B, C};
use super::code::Relation::{Below, NotBelow, Unequal};
use super::code::Size::{Long, Word};
use super::frame::{field, Side};
use super::writer::{logged, Step, Writer};
use crate::machine::memory::PAGE;
use crate::measure::meter::Offset;
use crate::timing::memory::bus::{Nearness, Reach};
use crate::timing::Answer;

impl Writer<'_> {
    /// It does what `Bus::access` does for a hit.
    pub fn test_constant(&mut self, offset: Offset, step: Step) {
        let (hierarchy, access) = (self.sample.hierarchy, self.sample.logged(offset));
        let (side, port) =
            if hierarchy.bus.unified_cache { (Side::Code, &hierarchy.code) } else { (Side::Data, &hierarchy.data) };
        let (reach, flash) = (Reach::from(step.answer as Answer), hierarchy.flash());
        let indexing = port.cache.as_ref().map(|cache| cache.indexing());
        let Some(indexing) = indexing.filter(|it| reach.cached && access.is_aligned() && !it.classifies) else {
            return;
        };
        self.hot.copy(Word, A, logged(offset));
        self.hot.copy(Word, B, A);
        self.hot.apply(Word, B, Subtract, flash.start);
        self.fail_if(Word, B, NotBelow, flash.len() as u32);

        self.hot.copy(Word, C, A);
        self.hot.apply(Word, C, ShiftRight, PAGE.ilog2());
        self.hot.copy(Long, B, field!(tables.pages));
        self.hot.copy(Long, C, B.item(C, Long));
        self.fail_if(Long, C, Unequal, field!(tables.interval));

        let nearness_bits = hierarchy.bus.nearness_bits(access);
        if let Some(bits) = nearness_bits {
            self.hot.copy(Word, C, A);
            self.hot.apply(Word, C, ShiftRight, bits);
            self.hot.copy(Long, B, field!(tables.latest_constant));
            self.hot.apply(Word, C, Subtract, B.at(0));
            match reach.nearness {
                Nearness::Same => self.fail_if(Word, C, Unequal, 0),
                Nearness::Next => self.fail_if(Word, C, Unequal, 1),
                Nearness::Far => self.fail_if(Word, C, Below, 2),
            }
        }
        self.hot.apply(Word, A, ShiftRight, indexing.line_bits);
        self.hot.copy(Long, B, side.hints());
        self.find_hint(A, B, indexing);
        self.hot.copy(Long, B, side.lines());
        self.fail_if(Word, A, Unequal, B.item(C, Word));

        let hot = &mut self.hot;
        if indexing.orders_by_use {
            hot.apply(Long, Reg::Clock, Add, 1);
            hot.copy(Long, B, side.uses());
            hot.store(Long, B.item(C, Long), Reg::Clock);
        }
        if let Some(bits) = nearness_bits {
            hot.copy(Word, A, logged(offset));
            hot.apply(Word, A, ShiftRight, bits);
            hot.copy(Long, B, field!(tables.latest_constant));
            hot.store(Word, B.at(0), A);
        }
        hot.add_to_long(field!(cached_constants), 1);
    }
}
