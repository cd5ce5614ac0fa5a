//! The Cortex-M33: one instruction a cycle, some results a cycle late, and a few 16-bit instructions folded into the one
//! before them. docs/reference/timing-m33.md gives each rule with its source.

mod costs;
mod fetch;
mod fpu;

use std::ops::Range;

use super::flash::Flash;
use crate::config::board::FlashMode;
use crate::config::Core;
use crate::isa::class::Class;
use crate::isa::instruction::{Instruction, Operation, LR, SP};
use crate::isa::usage::bit;
use crate::timing::memory::bus::Target;
use crate::timing::probe::Probe;
use crate::timing::shape::Shape;
use crate::timing::{Cause, Hardware, Pipeline, Step};
use costs::{Cost, Late};
use fetch::Fetcher;
use fpu::Fpu;

pub struct CortexM33 {
    flash: Flash,
}

/// What the instruction before means for this one.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Previous {
    /// This one may run in its last cycle.
    takes_partner: bool,
    sets_flags: bool,
    writes_link: bool,
    pushes_or_pops: bool,
    /// It branched here. If true, a 32-bit opcode off a word boundary costs a cycle.
    branched: Option<bool>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct State {
    fetcher: Fetcher,
    fpu: Fpu,
    late: Late,
    previous: Previous,
}

impl State {
    fn spend(&mut self, cycles: u16, cause: Cause, instructions_ago: u8, hardware: &mut impl Hardware) {
        if cycles > 0 {
            hardware.elapse(cycles.into(), cause, instructions_ago);
            let cycles = cycles.try_into().unwrap_or(u8::MAX);
            self.fetcher.pass(cycles);
            self.fpu.pass(cycles);
            self.late = Late::default();
        }
    }

    fn folds(&self, instruction: &Instruction) -> bool {
        let is_partner = match instruction.operation {
            Operation::Nop | Operation::IfThen(_) | Operation::Branch { .. } => true,
            Operation::BranchExchange { rm: LR, link: false } => !self.previous.writes_link,
            _ => false,
        };
        is_partner && instruction.size == 2 && self.previous.takes_partner
    }
}

impl CortexM33 {
    pub fn new(core: &Core, flash: Range<u32>) -> Self {
        Self { flash: Flash::new(core, flash) }
    }

    /// Gives whether the instruction came without a wait for the flash.
    fn fetch(&self, state: &mut State, instruction: &Instruction, hardware: &mut impl Hardware) -> bool {
        let wait = state.fetcher.fetch(&self.flash, instruction, hardware);
        let fetcher = state.fetcher;
        state.spend(wait, Cause::Il1, 0, hardware);
        state.fetcher = fetcher;
        let straddles = instruction.size == 4 && instruction.at.address % 4 != 0;
        state.spend((straddles && state.previous.branched == Some(true)).into(), Cause::Branch, 1, hardware);
        wait == 0
    }

    fn execute(&self, state: &mut State, step: Step, hardware: &mut impl Hardware) {
        let (instruction, words) = (step.instruction, u16::from(step.instruction.usage.accesses()));
        let Cost { cycles, cause, late } = costs::of(step);
        state.spend(state.late.holds_up(instruction).into(), Cause::Interlock, 0, hardware);
        if instruction.uses_fpu() {
            state.spend(state.fpu.wait(instruction).into(), Cause::Interlock, 0, hardware);
            state.fpu.begin(instruction);
        }
        state.spend(1, Cause::Issue, 0, hardware);
        state.spend(cycles - 1, cause, 0, hardware);
        if words > 0 {
            let (on_bus, target) = self.flash.transfer(&mut state.fetcher.flash, step, hardware);
            let wait = on_bus - words + u16::from(target == Target::SlowRam);
            state.spend(wait, Cause::Dl1, 0, hardware);
        }
        state.late = late;
    }
}

impl Pipeline for CortexM33 {
    type State = State;

    const PREDICTS: bool = false;
    const LONGEST_BACKLOG: u64 = 15;

    fn step(&self, state: &mut State, step: Step, hardware: &mut impl Hardware) {
        let (instruction, usage, previous) = (step.instruction, step.instruction.usage, state.previous);
        let is_skipped = !step.passed && !usage.branches() && instruction.at.if_then != 0;
        let is_folded = self.fetch(state, instruction, hardware) && !is_skipped && state.folds(instruction);
        if step.passed && !is_folded {
            self.execute(state, step, hardware);
        } else if !is_folded {
            let waits = usage.branches() && state.late.holds_up(instruction);
            state.spend(waits.into(), Cause::Interlock, 0, hardware);
            state.spend(1, Cause::Issue, 0, hardware);
        }
        let branches = step.passed && (usage.branches() || instruction.class == Class::InstructionBarrier);
        if branches {
            let waits_for_flags = is_folded && instruction.is_conditional() && previous.sets_flags;
            state.spend(costs::refill(instruction) + u16::from(waits_for_flags), Cause::Branch, 0, hardware);
            state.fetcher.redirect();
        }
        let came_off_boundary = previous.branched.is_some() && instruction.at.address % 4 != 0;
        state.previous = Previous {
            takes_partner: instruction.size == 2 && !is_folded && !branches && !came_off_boundary,
            sets_flags: step.passed && usage.flags_written != 0,
            writes_link: step.passed && usage.writes & bit(LR) != 0,
            pushes_or_pops: step.passed && instruction.class == Class::TransferMultiple && usage.moved_base == bit(SP),
            branched: branches.then_some(!previous.pushes_or_pops),
        };
    }

    fn refill_cycles(&self, state: &State) -> u64 {
        state.previous.branched.is_some().into()
    }

    fn restart(&self, state: &mut State, _: u16, vector: Option<u32>, hardware: &mut impl Hardware) -> u64 {
        *state = State::default();
        vector.map_or(0, |address| self.flash.fetch(&mut Default::default(), address, hardware)).into()
    }

    fn probe(&self, instruction: &Instruction) -> Probe {
        let shape = match instruction.operation {
            Operation::Divide { signed, rn, rm, .. } => Some(Shape::Quotient { signed, dividend: rn, divisor: rm }),
            _ => None,
        };
        Probe { shape, joins_words: self.flash.joins_words(instruction), ..Probe::default() }
    }

    fn set_flash_mode(&mut self, mode: FlashMode) {
        self.flash.set_mode(mode);
    }
}
