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

/// What it has learnt of the code does not follow a rewrite.
#[derive(Default)]
pub struct Finder {
    layouts: Layouts,
    /// The instructions from which a way is known to lead out of their function.
    leaving: FxHashSet<u32>,
}

/// None for a return, or for any other branch whose target is not known.
fn targets_of(instruction: &Instruction, start: Location) -> Option<[Option<Location>; 2]> {
    let goes_on = Some(instruction.next());
    Some(match instruction.operation {
        _ if instruction.is_call() => [goes_on, None],
        // Its cases are taken to come back.
        Operation::TableBranch { .. } => [Some(start), None],
        _ if !instruction.usage.branches() => [goes_on, None],
        _ => [Some(instruction.direct_target()?), goes_on.filter(|_| instruction.is_conditional())],
    })
}

impl Finder {
    pub fn find(&mut self, machine: &Machine) -> Option<Superloop> {
        let at = machine.cpu.at;
        let frames = backtrace(&machine.cpu, at.address, machine, &mut self.layouts);
        let calls =
            frames[1..].iter().filter_map(|frame| machine.decode(Location::aligned(frame.address, at.thumb)).ok());
        let mut places = [at].into_iter().chain(calls.map(|call| call.next()));
        places.find_map(|at| Some(Superloop { first: self.loop_through(at, machine)?, next: at.address }))
    }

    /// For where the backtrace breaks off, as it may in assembly. A call from such a loop leaves its return address on
    /// the stack, above those of all later calls.
    pub fn find_on_stack(&mut self, machine: &Machine) -> Option<Superloop> {
        let (memory, low) = (&machine.memory, machine.cpu.stack_pointer() & !3);
        let words = (0..memory.room(low, true).min(DEEPEST_STACK) / 4).rev().map(|word| memory.read(low + 4 * word, 4));
        let mut tried = FxHashSet::default();
        let mut links =
            words.filter(|word| *word != 0 && machine.program.has_code_at(word & !1) && tried.insert(*word));
        links.find_map(|link| {
            let call =
                call_before(link, machine).and_then(|at| machine.decode(at).ok()).filter(Instruction::is_call)?;
            Some(Superloop { first: self.loop_through(call.at, machine)?, next: call.next().address })
        })
    }

    /// Gives its lowest address, if all ways from `start` stay in the function and lead back to `start`.
    fn loop_through(&mut self, start: Location, machine: &Machine) -> Option<u32> {
        let function_at = |address| machine.program.function_at(address).map(|symbol| symbol.address);
        let function = function_at(start.address);
        let (mut open, mut seen) = (vec![start], FxHashSet::from_iter([start.address]));
        let mut steps = Vec::new();
        while let Some(at) = open.pop() {
            let instruction = machine.decode(at).ok().filter(|_| seen.len() < LONGEST_LOOP)?;
            let stays = |to: &Location| function_at(to.address) == function && !self.leaving.contains(&to.address);
            let Some(targets) = targets_of(&instruction, start).filter(|all| all.iter().flatten().all(stays)) else {
                self.note_way_out(at.address, &steps, start.address);
                return None;
            };
            for target in targets.into_iter().flatten() {
                steps.push((at.address, target.address));
                open.extend(seen.insert(target.address).then_some(target));
            }
        }
        seen.iter().min().copied().filter(|_| leading_to([start.address], steps) == seen)
    }

    /// A step to the `start` may be a table's, which is only taken to go there.
    fn note_way_out(&mut self, last: u32, steps: &[(u32, u32)], start: u32) {
        self.leaving.insert(last);
        for (from, to) in steps.iter().rev() {
            if *to != start && self.leaving.contains(to) {
                self.leaving.insert(*from);
            }
        }
    }
}
