//! The steps of a script that ask and train a `Predictor`, where its tables need nothing rare.

use std::mem::offset_of;

use super::code::Operation::{Add, And, Or, ShiftRight, Xor};
use super::code::Reg::{A, B, C};
use super::code::Relation::{Above, Equal, NotBelow, Unequal};
use super::code::Size::{Byte, Half, Long, Word};
use super::code::{Code, Encode, Place, Reg};
use super::frame::field;
use super::writer::Writer;
use crate::config::PredictorKind;
use crate::timing::predictors::in_flight::{InFlight, Lookup, MOST_SPENT};
use crate::timing::predictors::layout::{Places, CHOICES, TRAINED_CHOOSERS};
use crate::timing::predictors::Prediction;

/// A script searches no larger set of the branch target buffer.
const MOST_WAYS: u32 = 8;

/// Moves a counter of two bits, by way of a register.
pub fn train_counter(code: &mut Code, counter: Place, spare: Reg, taken: bool) {
    code.copy(Byte, spare, counter);
    step_counter(code, spare, taken);
    code.store(Byte, counter, spare);
}

pub fn step_counter(code: &mut Code, counter: Reg, taken: bool) {
    let (constant, limit) = if taken { (0, 3) } else { (-1, 1) };
    code.add_with_below(counter, constant, limit);
}

fn spent() -> Place {
    C.at(offset_of!(InFlight, spent))
}

fn end() -> Place {
    C.at(offset_of!(InFlight, end))
}

/// A word of the `Lookup` at `B`, in the table at `C`.
fn lookup(offset: usize) -> Place {
    Place { offset: offset as i32, ..C.item(B, Long) }
}

impl Writer<'_> {
    /// Gives whether it needs a call for other answers.
    pub fn test_prediction(&mut self, address: u32, in_flight: u16, answer: i32) -> bool {
        let places = self.sample.hierarchy.predictor.as_ref().map(|predictor| Places::of(predictor, address));
        let Some(places) = places.filter(|places| places.target_ways <= MOST_WAYS) else { return true };
        if places.kind == PredictorKind::Bimodal {
            self.hot.copy(Long, A, field!(tables.predictor.counters));
            self.hot.copy(Byte, B, A.at(places.counter));
            self.hot.apply(Word, B, And, 2);
        } else {
            self.predict_from_history(address, in_flight, &places);
        }
        let target = |way| C.at(4 * (places.first_target + way));
        let prediction = Prediction::from(answer as u64);
        self.fail_if(Word, B, if prediction == Prediction::NotTaken { Unequal } else { Equal }, 0);
        if prediction != Prediction::NotTaken {
            self.hot.copy(Long, C, field!(tables.predictor.targets));
        }
        match prediction {
            Prediction::NotTaken => {}
            Prediction::Taken => self.fail_if(Word, target(0), Unequal, address),
            Prediction::TakenToUnknownTarget => {
                (0..places.target_ways).for_each(|way| self.fail_if(Word, target(way), Equal, address))
            }
        }
        self.catch();
        let cold = &mut self.cold;
        cold.copy(Word, A, Prediction::NotTaken as u32);
        let mut found = vec![cold.jump_if(Word, B, Equal, 0)];
        cold.copy(Word, A, Prediction::Taken as u32);
        cold.copy(Long, C, field!(tables.predictor.targets));
        found.extend((0..places.target_ways).map(|way| cold.jump_if(Word, target(way), Equal, address)));
        cold.copy(Word, A, Prediction::TakenToUnknownTarget as u32);
        found.into_iter().for_each(|jump| cold.point(jump, cold.here()));
        false
    }

    /// Leaves 0 in `B` if it says that the branch is not taken.
    fn predict_from_history(&mut self, address: u32, in_flight: u16, places: &Places) {
        let hot = &mut self.hot;
        hot.copy(Long, B, field!(tables.predictor.histories));
        hot.copy(Word, A, B.at(4 * places.history));
        if places.pattern_xor != 0 {
            hot.apply(Word, A, Xor, places.pattern_xor);
        }
        hot.apply(Word, A, And, places.pattern_mask);
        hot.apply(Word, A, Or, places.first_pattern);
        hot.copy(Long, B, field!(tables.predictor.patterns));
        hot.copy(Byte, B, B.item(A, Byte));
        if places.kind == PredictorKind::TwoLevel {
            hot.apply(Word, B, ShiftRight, 1);
            hot.locate(B, B.item(B, Half));
        } else {
            hot.copy(Long, C, field!(tables.predictor.counters));
            hot.copy(Byte, C, C.at(places.counter));
            hot.apply(Word, C, And, 2);
            hot.apply(Word, B, ShiftRight, 1);
            hot.apply(Word, B, Or, C);
        }
        hot.locate(A, B.item(A, Word));

        hot.copy(Long, C, field!(tables.predictor.in_flight));
        hot.copy(Word, B, spent());
        hot.apply(Word, B, Add, i32::from(in_flight));
        let _ = hot.go_if(Word, B, Above, end(), self.cold.here());
        self.cold.copy(Word, B, end());
        let _ = self.cold.jump_to(hot.here());
        hot.apply(Word, B, Add, 1);
        hot.store(Word, end(), B);
        hot.copy(Long, C, field!(tables.predictor.lookups));
        let last = |offset| Place { offset: lookup(offset).offset - size_of::<Lookup>() as i32, ..lookup(offset) };
        hot.store(Word, last(offset_of!(Lookup, address)), address);
        hot.store(Word, last(offset_of!(Lookup, findings)), A);

        hot.apply(Word, A, And, 3);
        if places.kind == PredictorKind::TwoLevel {
            return hot.copy(Word, B, A);
        }
        self.look_up_by_chooser(places, CHOICES);
        self.hot.copy(Word, B, A);
    }

    /// With what the two predictors say in `A`, finds two bits of a table there. The choosers are then at `C`.
    fn look_up_by_chooser(&mut self, places: &Places, table: u32) {
        let hot = &mut self.hot;
        hot.copy(Long, C, field!(tables.predictor.choosers));
        hot.copy(Byte, B, C.at(places.chooser));
        hot.locate(B, B.item(A, Word));
        hot.apply(Word, B, Add, B);
        hot.copy(Word, A, table);
        hot.apply(Word, A, ShiftRight, B);
        hot.apply(Word, A, And, 3);
    }

    /// Whatever fails does so before anything has changed that training again would.
    pub fn train(&mut self, address: u32, taken: bool, place: u16) {
        let places = self.sample.hierarchy.predictor.as_ref().map(|predictor| Places::of(predictor, address));
        let Some(places) = places.filter(|places| place == 0 || places.kind == PredictorKind::Bimodal) else { return };
        if taken {
            self.hot.copy(Long, A, field!(tables.predictor.targets));
            match places.target_ways {
                1 => self.hot.store(Word, A.at(4 * places.first_target), address),
                _ => self.fail_if(Word, A.at(4 * places.first_target), Unequal, address),
            }
        }
        if places.kind != PredictorKind::Bimodal {
            self.train_history(address, taken, &places);
        }
        if places.kind != PredictorKind::TwoLevel {
            self.hot.copy(Long, A, field!(tables.predictor.counters));
            train_counter(&mut self.hot, A.at(places.counter), B, taken);
        }
    }

    fn train_history(&mut self, address: u32, taken: bool, places: &Places) {
        self.hot.copy(Long, C, field!(tables.predictor.in_flight));
        self.hot.copy(Word, B, spent());
        self.fail_if(Word, B, NotBelow, end());
        self.fail_if(Word, B, NotBelow, MOST_SPENT);
        self.hot.copy(Long, A, field!(tables.predictor.lookups));
        let oldest = |offset| Place { base: A, ..lookup(offset) };
        self.fail_if(Word, oldest(offset_of!(Lookup, address)), Unequal, address);
        let hot = &mut self.hot;
        hot.copy(Word, A, oldest(offset_of!(Lookup, findings)));
        hot.apply(Word, B, Add, 1);
        hot.store(Word, spent(), B);

        let history = C.at(4 * places.history);
        hot.copy(Long, C, field!(tables.predictor.histories));
        hot.copy(Word, B, history);
        hot.locate(B, Place { offset: taken.into(), ..B.item(B, Byte) });
        hot.store(Word, history, B);

        hot.copy(Word, C, A);
        hot.apply(Word, C, ShiftRight, 2);
        hot.apply(Long, C, Add, field!(tables.predictor.patterns));
        train_counter(hot, C.at(0), B, taken);
        if places.kind != PredictorKind::TwoLevel {
            hot.apply(Word, A, And, 3);
            self.look_up_by_chooser(places, TRAINED_CHOOSERS[usize::from(taken)]);
            self.hot.store(Byte, C.at(places.chooser), A);
        }
    }
}
