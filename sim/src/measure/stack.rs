//! How deep the stack is, and whether it has outgrown its room.

use std::ops::Range;

use crate::isa::cpu::Cpu;
use crate::isa::trap::Abort;
use crate::machine::fault::Fault;
use crate::machine::Machine;

/// A move of the stack pointer down by more than this goes to another stack.
const LARGEST_FRAME: u32 = 16 << 20;
/// All the floating-point registers.
const LARGEST_PUSH: u32 = 128;

pub struct Stack {
    /// From the end of what lies below it, up to its top.
    pub room: Range<u32>,
    /// The program left a stack that was in use. It has several, or uses the register for data, so it has no one depth.
    pub is_lost: bool,
}

/// A stack that lies in a variable has that one. Any other reaches down to the next, or to the end of the memory.
fn room_below(top: u32, machine: &Machine) -> Range<u32> {
    let below = machine.program.variables.iter().filter(|variable| variable.start < top);
    let limits = below.map(|variable| if variable.end < top { variable.end } else { variable.start });
    limits.fold(machine.memory.start_of_writable(top), u32::max)..top
}

impl Stack {
    pub fn new(machine: &Machine) -> Self {
        Self { room: room_below(machine.cpu.stack_pointer(), machine), is_lost: false }
    }

    pub fn holds(&self, pointer: u32) -> bool {
        (self.room.start..=self.room.end).contains(&pointer)
    }

    /// Must follow each jump of the stack pointer. `by_selection` says that the core took up its other one.
    pub fn follow_jump(&mut self, from: u32, by_selection: bool, machine: &mut Machine) {
        let to = machine.cpu.stack_pointer();
        if !by_selection && self.holds(to) && from.saturating_sub(to) <= LARGEST_FRAME {
            return machine.cpu.adjust_stack(to);
        }
        self.is_lost |= from != self.room.end;
        self.room = room_below(to, machine);
        machine.cpu.stack_low = to;
    }

    /// The moves of the stack pointer that need no look, from where it is now.
    pub fn plain_moves(&self, cpu: &Cpu) -> Range<u32> {
        self.room.start.max(cpu.stack_pointer().saturating_sub(LARGEST_FRAME))..self.room.end.saturating_add(1)
    }

    /// The deepest since the last cut.
    pub fn depth(&self, cpu: &Cpu) -> Option<u32> {
        (!self.is_lost).then(|| self.room.end - cpu.stack_low)
    }

    fn bytes_of_room(&self, machine: &Machine) -> u32 {
        (self.room.len() as u32).saturating_sub(machine.heap.bytes_below_stack(&machine.memory))
    }

    pub fn check(&self, machine: &Machine) -> Result<(), Fault> {
        match self.depth(&machine.cpu) {
            Some(depth) if depth > self.bytes_of_room(machine) => {
                Err(Fault::StackOverflow(self.bytes_of_room(machine)))
            }
            _ => Ok(()),
        }
    }

    /// An overflow explains whatever went wrong after it. A push that fails has not moved the pointer yet.
    pub fn blame(&self, fault: Fault, machine: &Machine) -> Fault {
        let pushed = machine.cpu.stack_low.saturating_sub(LARGEST_PUSH)..self.room.start;
        match fault {
            Fault::Abort(Abort::WildStore(address) | Abort::ReadOnly(address))
                if !self.is_lost && pushed.contains(&address) =>
            {
                Fault::StackOverflow(self.bytes_of_room(machine))
            }
            _ => self.check(machine).err().unwrap_or(fault),
        }
    }
}
