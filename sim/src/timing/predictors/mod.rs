//! Branch predictors that have state. A pipeline guesses statically by itself.

pub mod branch_cache;
pub mod in_flight;
pub mod layout;
mod tables;

use super::Answer;
use crate::config::{PredictorConfig, PredictorKind};
use in_flight::{InFlight, Lookup};
use tables::{Counters, Histories, Targets};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Prediction {
    NotTaken,
    TakenToUnknownTarget,
    Taken,
}

impl From<Answer> for Prediction {
    fn from(answer: Answer) -> Self {
        [Self::NotTaken, Self::TakenToUnknownTarget, Self::Taken][answer as usize]
    }
}

/// A bimodal predictor, a two-level one, or both with a chooser.
pub struct Predictor {
    kind: PredictorKind,
    bimodal: Counters,
    histories: Histories,
    patterns: Counters,
    /// Taken stands for the two-level predictor.
    choosers: Counters,
    targets: Targets,
    in_flight: InFlight,
}

fn slot_of(address: u32) -> u32 {
    address >> 19 ^ address >> 2
}

impl Predictor {
    pub fn new(config: PredictorConfig) -> Self {
        Self {
            kind: config.kind,
            bimodal: Counters::new(config.entries),
            histories: Histories::new(config),
            patterns: Counters::new(config.patterns),
            choosers: Counters::new(config.choosers),
            targets: Targets::new(config),
            in_flight: InFlight::new(config.kind != PredictorKind::Bimodal),
        }
    }

    #[inline(always)]
    fn look_up(&self, address: u32) -> Lookup {
        let pattern = self.patterns.place_of(self.histories.pattern(address));
        let two_level_says = self.patterns.says_taken(pattern);
        let bimodal_says = match self.kind {
            PredictorKind::TwoLevel => two_level_says,
            _ => self.bimodal.says_taken(slot_of(address)),
        };
        Lookup::new(address, pattern, bimodal_says, two_level_says)
    }

    /// The oldest `in_flight` branches are still to be trained. Any others were thrown away.
    #[inline(always)]
    pub fn predict(&mut self, address: u32, in_flight: u16) -> Prediction {
        let taken = match self.kind {
            PredictorKind::Bimodal => self.bimodal.says_taken(slot_of(address)),
            _ => self.predict_from_history(address, in_flight),
        };
        match taken {
            false => Prediction::NotTaken,
            true if self.targets.holds(address) => Prediction::Taken,
            true => Prediction::TakenToUnknownTarget,
        }
    }

    #[inline(always)]
    fn predict_from_history(&mut self, address: u32, in_flight: u16) -> bool {
        let lookup = self.look_up(address);
        self.in_flight.put(in_flight, lookup);
        lookup.says_taken(self.choosers.says_taken(slot_of(address)))
    }

    /// `place` counts from the oldest branch in flight.
    #[inline(always)]
    pub fn train(&mut self, address: u32, taken: bool, place: u16) {
        if self.kind != PredictorKind::TwoLevel {
            self.bimodal.train(slot_of(address), taken);
        }
        if self.kind != PredictorKind::Bimodal {
            self.train_history(address, taken, place);
        }
        if taken {
            self.targets.note(address);
        }
    }

    #[inline(always)]
    fn train_history(&mut self, address: u32, taken: bool, place: u16) {
        // A branch that the program wrote itself was never fetched ahead.
        let lookup = self.in_flight.take(place, address).unwrap_or_else(|| self.look_up(address));
        self.histories.record(address, taken);
        self.patterns.train(lookup.pattern(), taken);
        if !lookup.is_agreed() {
            self.choosers.train(slot_of(address), lookup.two_level_says() == taken);
        }
    }
}
