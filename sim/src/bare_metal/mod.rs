//! What a microcontroller's own program expects: reset from a vector table, the core's registers, and a debugger.

mod bus;
mod devices;
mod exceptions;
pub mod image;
mod semihosting;

use crate::config::Core;
use crate::fault::Fault;
use crate::isa::ieee::Status;
use crate::isa::instruction::{Instruction, Operation};
use crate::isa::system::System;
use crate::process::Process;
use crate::program::Program;
use devices::Devices;

const SEMIHOSTING: u8 = 0xab;

pub struct BareMetal {
    pub devices: Devices,
    /// Kept here during a handler, not on the stack, as if lazy stacking never had to save them.
    interrupted_floats: ([u32; 32], Status),
    /// How much of semihosting's feature file has been read.
    features_read: usize,
    cycles_per_second: f64,
}

impl BareMetal {
    pub fn new(program: &Program, core: &Core) -> Self {
        let table = program.vectors.map_or(0, |vectors| vectors.address);
        let devices = Devices::new(core, table);
        Self {
            devices,
            interrupted_floats: Default::default(),
            features_read: 0,
            cycles_per_second: core.clock_mhz * 1e6,
        }
    }

    pub fn seconds_at(&self, cycle: u64) -> f64 {
        cycle as f64 / self.cycles_per_second
    }
}

impl Instruction {
    /// Whether only an interrupt gets the program past it.
    pub fn waits(&self) -> bool {
        let is_idle_loop = self.at.thumb && !self.is_conditional() && self.direct_target() == Some(self.at);
        is_idle_loop || self.operation == Operation::System(System::WaitForInterrupt)
    }
}

impl Process {
    /// Does what an instruction that passed asks of the world outside the core. Gives the cycles that it slept.
    pub fn serve_debugger(&mut self, instruction: &Instruction, now: u64) -> Result<u64, Fault> {
        match instruction.operation {
            Operation::System(System::Breakpoint(SEMIHOSTING)) => self.semihost(now)?,
            Operation::System(System::Breakpoint(number)) => return Err(Fault::Breakpoint(number)),
            Operation::System(System::WaitForInterrupt) => {
                return self.bare_metal.devices.next_interrupt(now).map(|cycle| cycle - now).ok_or(Fault::Halted);
            }
            _ if self.program.vectors.is_some() && instruction.waits() && self.next_interrupt(now).is_none() => {
                return Err(Fault::Halted);
            }
            _ => {}
        }
        Ok(0)
    }
}
