//! Finds the loop that a function under way has no way out of by its own code, as firmware's `while (1)` has none.
//!
//! This proves nothing, since a function that it calls may exit. It says where a costly proof is worth trying.

use rustc_hash::FxHashSet;

use super::reach::leading_to;
use crate::exec::backtrace::{backtrace, call_before, Layouts};
use crate::isa::instruction::{Instruction, Location, Operation};
use crate::machine::Machine;

const LONGEST_LOOP: usize = 4096;
const DEEPEST_STACK: u32 = 1 << 17;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Superloop {
    /// Its lowest address.
    pub first: u32,
    /// The next of its instructions that the core will come to.
    pub next: u32,
}

pub fn find(machine: &Machine, layouts: &mut Layouts) -> Option<Superloop> {
    let at = machine.cpu.at;
    let frames = backtrace(&machine.cpu, at.address, machine, layouts);
    let calls = frames[1..].iter().filter_map(|frame| machine.decode(Location::aligned(frame.address, at.thumb)).ok());
    let places: Vec<Location> = [at].into_iter().chain(calls.map(|call| call.next())).collect();
    places.into_iter().find_map(|at| Some(Superloop { first: loop_through(at, machine)?, next: at.address }))
}

/// For where the backtrace breaks off, as it may in assembly. A call from such a loop leaves its return address on the
/// stack, above those of all later calls.
pub fn find_on_stack(machine: &Machine) -> Option<Superloop> {
    let (memory, low) = (&machine.memory, machine.cpu.stack_pointer() & !3);
    let words = (0..memory.room(low, true).min(DEEPEST_STACK) / 4).rev().map(|word| memory.read(low + 4 * word, 4));
    let mut tried = FxHashSet::default();
    let mut links = words.filter(|word| *word != 0 && machine.program.has_code_at(word & !1) && tried.insert(*word));
    links.find_map(|link| {
        let call = call_before(link, machine).and_then(|at| machine.decode(at).ok()).filter(Instruction::is_call)?;
        Some(Superloop { first: loop_through(call.at, machine)?, next: call.next().address })
    })
}

/// Gives its lowest address, if all ways from `start` stay in the function and lead back to `start`.
fn loop_through(start: Location, machine: &Machine) -> Option<u32> {
    let function_at = |address| machine.program.function_at(address).map(|symbol| symbol.address);
    let function = function_at(start.address);
    let (mut open, mut seen) = (vec![start], FxHashSet::from_iter([start.address]));
    let mut steps = Vec::new();
    while let Some(at) = open.pop() {
        let instruction = machine.decode(at).ok().filter(|_| seen.len() < LONGEST_LOOP)?;
        let goes_on = Some(instruction.next());
        let targets = match instruction.operation {
            _ if instruction.is_call() => [goes_on, None],
            // Its cases are taken to come back.
            Operation::TableBranch { .. } => [Some(start), None],
            _ if !instruction.usage.branches() => [goes_on, None],
            _ => [Some(instruction.direct_target()?), goes_on.filter(|_| instruction.is_conditional())],
        };
        for target in targets.into_iter().flatten() {
            (function_at(target.address) == function).then_some(())?;
            steps.push((at.address, target.address));
            open.extend(seen.insert(target.address).then_some(target));
        }
    }
    seen.iter().min().copied().filter(|_| leading_to([start.address], steps) == seen)
}
