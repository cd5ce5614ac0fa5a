//! Where a predictor keeps what bears on one branch, for generated code that does its commonest work.

use std::ptr::null_mut;

use super::in_flight::{InFlight, Lookup};
use super::tables::Counters;
use super::{slot_of, Predictor};
use crate::config::PredictorKind;

/// Two bits for each value of a chooser, and those for each value of the low bits of `Lookup::findings`: 1 if it predicts a taken branch.
pub const CHOICES: u32 = by_chooser(None);
/// The same with the chooser's next value, by whether the branch is taken.
pub const TRAINED_CHOOSERS: [u32; 2] = [by_chooser(Some(false)), by_chooser(Some(true))];

const fn by_chooser(taken: Option<bool>) -> u32 {
    let (mut table, mut index) = (0, 0);
    while index < 16 {
        let (lookup, chooser) = (Lookup { address: 0, findings: index / 4 }, index as u8 % 4);
        let entry = match taken {
            None => lookup.says_taken(Counters::means_taken(chooser)) as u8,
            Some(_) if lookup.is_agreed() => chooser,
            Some(taken) => Counters::trained(chooser, lookup.two_level_says() == taken),
        };
        table |= (entry as u32) << (2 * index);
        index += 1;
    }
    table
}

#[repr(C)]
pub struct PredictorTables {
    pub counters: *mut u8,
    pub targets: *mut u32,
    pub histories: *mut u32,
    pub patterns: *mut u8,
    pub choosers: *mut u8,
    pub in_flight: *mut InFlight,
    pub lookups: *mut Lookup,
}

/// Indices in those tables.
pub struct Places {
    pub kind: PredictorKind,
    pub counter: u32,
    pub chooser: u32,
    pub first_target: u32,
    pub target_ways: u32,
    pub history: u32,
    /// A history leads to its pattern by an exclusive or, an and and an or with these.
    pub pattern_xor: u32,
    pub pattern_mask: u32,
    pub first_pattern: u32,
}

impl PredictorTables {
    pub const NONE: Self = Self {
        counters: null_mut(),
        targets: null_mut(),
        histories: null_mut(),
        patterns: null_mut(),
        choosers: null_mut(),
        in_flight: null_mut(),
        lookups: null_mut(),
    };

    #[inline]
    pub fn of(predictor: &mut Predictor) -> Self {
        Self {
            counters: predictor.bimodal.values().as_mut_ptr(),
            targets: predictor.targets.branches.as_mut_ptr(),
            histories: predictor.histories.registers.as_mut_ptr(),
            patterns: predictor.patterns.values().as_mut_ptr(),
            choosers: predictor.choosers.values().as_mut_ptr(),
            lookups: predictor.in_flight.lookups.as_mut_ptr(),
            in_flight: &mut predictor.in_flight,
        }
    }
}

impl Places {
    pub fn of(predictor: &Predictor, address: u32) -> Self {
        let Predictor { kind, bimodal, histories, patterns, choosers, targets, .. } = predictor;
        let (pattern_xor, pattern_mask, first_pattern) = histories.recipe(address);
        Self {
            kind: *kind,
            counter: bimodal.place_of(slot_of(address)),
            chooser: choosers.place_of(slot_of(address)),
            first_target: targets.first_way(address) as u32,
            target_ways: targets.ways as u32,
            history: histories.place_of(address) as u32,
            pattern_xor,
            pattern_mask: patterns.place_of(pattern_mask),
            first_pattern: patterns.place_of(first_pattern),
        }
    }
}
