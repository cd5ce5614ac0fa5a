//! What is learnt from the loads and stores that guards keep handing to the interpreter.

use rustc_hash::FxHashSet;

use crate::isa::execute::first_access;
use crate::isa::features::Feature;
use crate::isa::instruction::{Instruction, Operation, PC, SP};
use crate::machine::Machine;

/// One handover in so many is looked into. It is prime, so that each in a loop gets its turn.
const STRIDE: u32 = 17;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lesson {
    Unaligned,
    NearAnEdge,
}

#[derive(Default)]
pub struct Handovers {
    /// Those that have been seen at unaligned addresses. Only these are translated to allow for it.
    unaligned: FxHashSet<u32>,
    /// Those whose guards failed only for covering later accesses too, as at the end of the last array on the stack.
    near_an_edge: FxHashSet<u32>,
    count: u32,
}

fn may_be_unaligned(instruction: &Instruction, machine: &Machine) -> bool {
    let Operation::Transfer { rt, addressing, .. } = instruction.operation else { return false };
    let is_allowed = machine.set.has(Feature::UnalignedAccess) && !machine.cpu.system.traps_unaligned;
    let is_plain = rt != PC && addressing.rn != PC && instruction.usage.moved_base >> SP & 1 == 0;
    is_allowed && is_plain && !instruction.is_ordered() && !instruction.is_conditional()
}

impl Handovers {
    pub fn is_unaligned(&self, instruction: &Instruction, machine: &Machine) -> bool {
        self.unaligned.contains(&instruction.at.address) && may_be_unaligned(instruction, machine)
    }

    pub fn is_near_an_edge(&self, address: u32) -> bool {
        self.near_an_edge.contains(&address)
    }

    /// The next instruction has been handed over. Gives whether its traces should be made again, and how.
    #[inline]
    pub fn note(&mut self, machine: &Machine, is_patient: bool) -> Option<Lesson> {
        self.count = (self.count + 1) % STRIDE;
        (self.count == 0 || !is_patient).then(|| self.look_into(machine))?
    }

    #[cold]
    fn look_into(&mut self, machine: &Machine) -> Option<Lesson> {
        let next = machine.decode(machine.cpu.at).ok()?;
        let (address, bytes) = first_access(&next, &machine.cpu)?;
        if address % bytes != 0 {
            self.unaligned.extend(may_be_unaligned(&next, machine).then_some(next.at.address));
            return self.is_unaligned(&next, machine).then_some(Lesson::Unaligned);
        }
        let has_room = machine.memory.room(address, next.usage.stores > 0) >= bytes * u32::from(next.usage.accesses());
        (has_room && self.near_an_edge.insert(next.at.address)).then_some(Lesson::NearAnEdge)
    }
}
