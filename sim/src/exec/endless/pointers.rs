//! The addresses of code that memory holds, to any of which a branch through a register may go.

use std::collections::BTreeSet;

use crate::isa::instruction::Location;
use crate::machine::nvic::Exception;
use crate::machine::Machine;

/// Of a larger region only the two ends are read, where the variables and the heap, and the stack, are.
const BYTES_AT_EACH_END: u32 = 4 << 20;

#[derive(Default)]
pub struct Pointers {
    /// The entries of functions. A constant among a function's own code counts only once that code is reached.
    pub functions: BTreeSet<u32>,
    /// Any other place in a function, as a table of a switch has them.
    labels: BTreeSet<u32>,
}

impl Pointers {
    pub fn of(machine: &Machine) -> Self {
        let (program, mut found) = (&machine.program, Self::default());
        let ends = machine.memory.mapped().flat_map(|region| {
            let middle = region.end.min(region.start.saturating_add(BYTES_AT_EACH_END));
            [region.start..middle, middle.max(region.end.saturating_sub(BYTES_AT_EACH_END))..region.end]
        });
        let words = ends.flat_map(|part| (part.start.next_multiple_of(4)..part.end & !3).step_by(4));
        let stored = words.map(|address| (Some(address), machine.memory.read(address, 4)));
        let held = stored.chain(machine.cpu.registers.map(|word| (None, word)));
        for (place, pointer) in held.filter(|(_, word)| *word != 0 && program.has_code_at(word & !1)) {
            let is_in_code = || place.and_then(|at| program.function_at(at)).is_some_and(|it| it.size > 0);
            if !is_entry(pointer, machine) {
                found.labels.insert(pointer & !1);
            } else if !is_in_code() {
                found.functions.insert(pointer);
            }
        }
        // The vector table is the core's to read.
        let vectors = (1..=Exception::MAX).filter(|_| machine.takes_faults()).map(|each| machine.handler_of(each));
        let vectors: Vec<u32> = vectors.take_while(|word| *word == 0 || program.has_code_at(word & !1)).collect();
        found.functions.retain(|pointer| !vectors.contains(pointer));
        found
    }

    pub fn labels_around(&self, at: Location, machine: &Machine) -> Vec<Location> {
        let Some(function) = machine.program.function_at(at.address) else { return Vec::new() };
        let inside = self.labels.range(function.address..function.address.saturating_add(function.size));
        inside.map(|address| Location::aligned(*address, at.thumb)).collect()
    }
}

pub fn is_entry(pointer: u32, machine: &Machine) -> bool {
    let at = Location::from_pointer(pointer);
    let begins_function = || machine.program.function_at(at.address).is_some_and(|it| it.address == pointer & !1);
    machine.set.has_state(at.thumb) && begins_function()
}
