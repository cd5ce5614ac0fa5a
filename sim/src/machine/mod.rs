//! The machine around a core: its memory, devices and exceptions, and what a program may ask of the host.
//!
//! It keeps no clock. Whoever runs it says which cycle it is.

pub mod devices;
mod events;
mod exceptions;
pub mod fault;
mod firmware;
pub mod heap;
pub mod host;
mod layout;
pub mod mapping;
pub mod memory;
mod nvic;
pub mod program;

use std::rc::Rc;

use crate::config::Core;
use crate::error::Error;
use crate::isa::cpu::Cpu;
use crate::isa::ieee::Status;
use crate::isa::instruction::{Instruction, Location};
use crate::isa::trap::{Abort, Call, Trap};
use crate::isa::InstructionSet;
use devices::Devices;
use fault::Fault;
use heap::Heap;
use host::Host;
use memory::{Memory, Rights};
use program::Program;

const SEMIHOSTING: u8 = 0xab;

pub struct Machine {
    pub set: InstructionSet,
    pub program: Rc<Program>,
    pub cpu: Cpu,
    pub memory: Memory,
    pub heap: Heap,
    pub host: Host,
    devices: Devices,
    first_stack_top: u32,
    /// Kept here during a handler, not on the stack, as if lazy stacking never had to save them.
    interrupted_floats: ([u32; 32], Status),
}

impl Machine {
    pub fn load(program: Rc<Program>, core: &Core, host: Host) -> Result<Self, Error> {
        let mut memory = Memory::new()
            .map_err(|error| Error::Run(format!("cannot reserve 4 GiB of address space (see ulimit -v): {error}")))?;
        let (first_stack_top, heap_room) = layout::lay_out(&program, core, &mut memory).map_err(Error::DoesNotFit)?;
        let heap = Heap::new(&program, heap_room, &mut memory);
        let devices = Devices::new(core, program.vectors.map_or(0, |vectors| vectors.address), &mut memory);
        let (set, cpu) = (core.instruction_set(), Cpu::new(program.entry, first_stack_top));
        Ok(Self {
            set,
            program,
            cpu,
            memory,
            heap,
            host,
            devices,
            first_stack_top,
            interrupted_floats: Default::default(),
        })
    }

    pub fn decode(&self, at: Location) -> Result<Instruction, Abort> {
        if !self.memory.rights(at.address).is_some_and(|rights| rights.execute) {
            return Err(Abort::WildJump(at.address));
        }
        if !self.set.has_state(at.thumb) {
            return Err(Abort::MissingState(at, self.set));
        }
        Ok(self.set.decode(at, self.memory.read(at.address, 4)))
    }

    /// Whether an instruction can never change.
    pub fn is_fixed(&self, instruction: &Instruction) -> bool {
        let first = instruction.at.address;
        [first, first + u32::from(instruction.size) - 1]
            .iter()
            .all(|byte| self.memory.rights(*byte) == Some(Rights::CODE))
    }

    /// Serves a trap, or gives the reason why the run must stop. Gives the cycles that the core slept.
    pub fn serve(&mut self, trap: Trap, now: u64) -> Result<u64, Fault> {
        match trap {
            Trap::Call(Call::Supervisor(immediate)) => self.linux_call(immediate, now).map(|()| 0),
            Trap::Call(Call::Breakpoint(SEMIHOSTING)) => self.semihost(now).map(|()| 0),
            Trap::Call(Call::Breakpoint(number)) => Err(Fault::Breakpoint(number)),
            Trap::Call(Call::WaitForInterrupt) => {
                self.devices.next_request(now, |_, _| true).map(|cycle| cycle - now).ok_or(Fault::Halted)
            }
            Trap::Abort(abort) => Err(abort.into()),
        }
    }

    /// Firmware that branches to itself is waiting for an interrupt.
    pub fn check_idle_loop(&mut self, now: u64) -> Result<(), Fault> {
        let waits_in_vain = self.program.vectors.is_some() && self.next_interrupt(now).is_none();
        (!waits_in_vain).then_some(()).ok_or(Fault::Halted)
    }
}
