//! Chooses the first trace at a place, from its code and from how often each instruction has run.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::handovers::Handovers;
use super::heat::Heat;
use super::ir::can_translate;
use super::trace::{successor, Length, Site, Size, Trace};
use crate::isa::instruction::{Condition, Instruction, Location, LR};
use crate::isa::usage::bit;
use crate::machine::Machine;
use crate::timing::probe::Probe;

/// Most code is too cool to pay for more. `paths` makes longer traces of the rest.
const FIRST_LENGTH: usize = 40;
const UNROLLED_LENGTH: usize = 24;
/// A brief trace ends where so many bytes of code do, so that few are needed wherever a run enters them.
const BRIEF_BYTES: u32 = 16;
/// The code around the latest traces is what is read again.
const MOST_DECODED: usize = 400;

pub struct Selector<'a> {
    pub machine: &'a Machine,
    pub heat: &'a Heat,
    pub handovers: &'a Handovers,
    /// Decoding takes longer than a look-up, and each exit of a trace has the code after it read.
    pub fixed_code: &'a RefCell<FxHashMap<Location, Instruction>>,
    pub probe: &'a dyn Fn(&Instruction) -> Probe,
    /// A trace ends before any other instruction.
    pub accepts: &'a dyn Fn(&Instruction) -> bool,
    pub follows_branches: bool,
    pub length: Length,
}

impl Selector<'_> {
    fn decode(&self, at: Location) -> Option<Instruction> {
        let mut known = self.fixed_code.borrow_mut();
        known.get(&at).copied().or_else(|| {
            let instruction = self.machine.decode(at).ok()?;
            if known.len() == MOST_DECODED {
                known.clear();
            }
            known.extend(self.machine.is_fixed(&instruction).then_some((at, instruction)));
            Some(instruction)
        })
    }

    pub fn translatable(&self, at: Location) -> Option<Instruction> {
        let machine = self.machine;
        self.decode(at).filter(|instruction| {
            can_translate(instruction)
                && (!instruction.uses_fpu() || machine.floats_are_ready() || may_be_skipped(instruction))
                && machine.check_fetch(at.address, instruction.size).is_ok()
        })
    }

    /// Gives None if the first instruction is the interpreter's.
    pub fn select(&self, start: Location) -> Option<Trace> {
        let (mut sites, mut size) = (Vec::<Site>::new(), Size::default());
        let (mut next, mut calls) = (Some(start), Vec::new());
        while let Some(at) = next.filter(|at| self.heat.has_run(*at)) {
            let leaves_block = || (at.address ^ start.address) >= BRIEF_BYTES || self.begins_full_trace(at);
            if self.length == Length::Brief && !sites.is_empty() && leaves_block() {
                break;
            }
            let Some(instruction) = self.translatable(at).filter(self.accepts) else { break };
            let site = Site {
                instruction,
                probe: (self.probe)(&instruction),
                is_fixed: self.machine.is_fixed(&instruction),
                slot: None,
                effort_so_far: 0,
                may_be_unaligned: self.handovers.is_unaligned(&instruction, self.machine),
                follows_pass: self.is_likely_to_pass(&instruction),
                expected_target: (instruction.is_return() && !instruction.is_conditional())
                    .then(|| calls.pop())
                    .flatten(),
            };
            size = size.and(std::slice::from_ref(&site));
            if !size.fits(FIRST_LENGTH) {
                // Where another trace begins, no new one is needed to go on.
                let meets = sites.iter().rposition(|site| self.begins_full_trace(site.instruction.at));
                sites.truncate(meets.filter(|index| *index > 0).unwrap_or(sites.len()));
                break;
            }
            calls.extend(is_direct_call(&instruction).then(|| instruction.next()));
            next = (site.expected_target.or(successor(&instruction, site.follows_pass)))
                .filter(|_| self.follows_branches || !instruction.usage.branches());
            let loops_to = loop_head(&instruction).filter(|_| site.follows_pass);
            sites.push(site);
            // Ending at a loop's head, not in its middle, keeps the number of traces through the loop small.
            if loops_to.is_some_and(|head| !has_room_for_round(&sites, size, head)) {
                break;
            }
        }
        (!sites.is_empty()).then(|| Trace::new(sites, self.machine.set))
    }

    fn begins_full_trace(&self, at: Location) -> bool {
        self.heat.trace_at(at) == Some(Length::Full)
    }

    fn is_likely_to_pass(&self, instruction: &Instruction) -> bool {
        if !(instruction.is_conditional() && instruction.usage.branches()) {
            return true;
        }
        match loop_head(instruction) {
            Some(head) => self.heat.has_run(head),
            None => 2 * self.heat.runs(instruction.next()) < self.heat.runs(instruction.at),
        }
    }
}

/// As a task switch skips the FPU's registers of a task that has none.
fn may_be_skipped(instruction: &Instruction) -> bool {
    instruction.condition != Condition::Always && !instruction.usage.branches()
}

fn loop_head(instruction: &Instruction) -> Option<Location> {
    instruction.direct_target().filter(|to| instruction.is_conditional() && to.address <= instruction.at.address)
}

fn is_direct_call(instruction: &Instruction) -> bool {
    !instruction.is_conditional() && instruction.direct_target().is_some() && instruction.usage.writes & bit(LR) != 0
}

fn has_room_for_round(sites: &[Site], size: Size, head: Location) -> bool {
    let start = sites.iter().rposition(|site| site.instruction.at == head);
    start.is_some_and(|start| size.and(&sites[start..]).fits(UNROLLED_LENGTH))
}
