//! Registers that only hold what is written.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Device, Refusal, World, Written};

/// They change no count of a program that takes no exception but SysTick's.
pub const REGISTERS: [Range<u32>; 13] = [
    0xe000_0e00..0xe000_1000, // ITM: enables and lock
    0xe000_1fb0..0xe000_1fb8, // the DWT's lock
    0xe000_e01c..0xe000_e020, // SysTick's calibration
    0xe000_e100..0xe000_e120, // NVIC: enable
    0xe000_e180..0xe000_e1a0, // NVIC: disable
    0xe000_e280..0xe000_e2a0, // NVIC: clear pending
    0xe000_e400..0xe000_e4f0, // NVIC: priorities
    0xe000_ed24..0xe000_ed40, // the faults' control and status
    0xe000_ed88..0xe000_ed8c, // CPACR
    0xe000_ed90..0xe000_edbc, // MPU
    0xe000_edf0..0xe000_edf4, // DHCSR
    0xe000_edfc..0xe000_ee00, // DEMCR
    0xe000_ef34..0xe000_ef38, // FPCCR
];

#[derive(Default)]
pub struct Settings(BTreeMap<u32, u32>);

impl Device for Settings {
    fn read(&mut self, register: u32, _: &mut World) -> Result<u32, Refusal> {
        Ok(self.0.get(&register).copied().unwrap_or(0))
    }

    fn write(&mut self, register: u32, written: Written, _: &mut World) -> Result<(), Refusal> {
        let word = self.0.entry(register).or_default();
        *word = written.over(*word);
        Ok(())
    }
}
