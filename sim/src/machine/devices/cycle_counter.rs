//! The DWT's counter of the core's cycles.

use std::ops::Range;

use super::{Device, Refusal, World, Written};

const CONTROL: u32 = 0xe000_1000;
pub const COUNT: u32 = CONTROL + 4;
pub const REGISTERS: Range<u32> = CONTROL..COUNT + 4;
const ENABLE: u32 = 1;

/// As it was in the cycle `since`.
pub struct CycleCounter {
    control: u32,
    count: u32,
    since: u64,
}

impl Default for CycleCounter {
    /// It runs from reset, as it does under a debugger.
    fn default() -> Self {
        Self { control: ENABLE, count: 0, since: 0 }
    }
}

impl CycleCounter {
    fn register_at(&mut self, register: u32, now: u64) -> &mut u32 {
        let passed = now - std::mem::replace(&mut self.since, now);
        if self.control & ENABLE != 0 {
            self.count = self.count.wrapping_add(passed as u32);
        }
        match register {
            CONTROL => &mut self.control,
            _ => &mut self.count,
        }
    }
}

impl Device for CycleCounter {
    fn read(&mut self, register: u32, world: &mut World) -> Result<u32, Refusal> {
        Ok(*self.register_at(register, world.now))
    }

    fn write(&mut self, register: u32, written: Written, world: &mut World) -> Result<(), Refusal> {
        let word = self.register_at(register, world.now);
        *word = written.over(*word);
        Ok(())
    }
}
