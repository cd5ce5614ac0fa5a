//! The Cortex-M55: one instruction a cycle or a pair of short ones, and vector instructions whose two ticks overlap.
//! docs/reference/timing-m55.md gives each rule with its source.
//!
//! The state is that of the cycle in which the latest instruction issued. A cycle is charged to the instruction that
//! opens it, so a vector's second tick shows only where it holds up the next instruction.

mod accesses;
mod demands;
mod fetch;
mod pairs;
mod results;
mod scalar;
mod vectors;

use crate::config::board::{FlashMode, SECURE_ALIAS};
use crate::config::coupled::CortexM55Config;
use crate::config::Core;
use crate::isa::class::Class;
use crate::isa::instruction::{Addressing, Instruction, Operation, LR};
use crate::isa::usage::bit;
use crate::isa::v81m::Loop;
use crate::timing::probe::Probe;
use crate::timing::{Cause, Delay, Hardware, Pipeline, Question, Step};
use demands::{Demands, Units, ALONE, SCALAR};
use fetch::Fetcher;
use results::Results;

/// A vector store writes its first half so many cycles after it has issued.
const WRITES_AFTER: u8 = 2;

pub struct CortexM55 {
    itcm: u32,
    has_tcm: bool,
    mode: FlashMode,
}

/// What a vector instruction keeps in the next cycle.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct SecondTick {
    holds: Units,
    reads: u16,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct State {
    results: Results,
    fetcher: Fetcher,
    /// The next instruction may issue in this cycle too.
    takes_partner: bool,
    second_tick: SecondTick,
    /// The cycles since a vector store to the DTCM has issued, up to `WRITES_AFTER`.
    since_store: Option<u8>,
    /// The address of an LE that has branched, while its loop lasts.
    loop_end: Option<u32>,
    /// The cycles of the latest instruction that went to fetching its target.
    refilled: u8,
}

impl State {
    fn spend(&mut self, cycles: u8, cause: Cause, hardware: &mut impl Hardware) {
        if cycles > 0 {
            hardware.elapse(cycles.into(), cause, 0);
            self.results.pass(cycles);
            self.fetcher.pass(cycles);
            (self.takes_partner, self.second_tick) = (false, SecondTick::default());
            self.since_store = self.since_store.map(|since| since + cycles).filter(|since| *since <= WRITES_AFTER);
        }
    }

    /// The cycles from this one until the instruction has its operands and its units.
    fn wait_for(&self, step: Step, demands: &Demands) -> u8 {
        let (instruction, usage) = (step.instruction, step.instruction.usage);
        let reads_flags = usage.flags_read != 0 || instruction.condition.flags() != 0;
        // A branch can be decided a stage later, and so beside the instruction that sets its flags.
        let for_flags = match self.results.for_flags() {
            1 if instruction.class == Class::Branch => 0,
            wait => u8::from(reads_flags) * wait,
        };
        let has_operands = step.passed || instruction.tested_register().is_some();
        let for_operands = if has_operands { self.results.for_operands(instruction, demands) } else { 0 };
        let overwrites = demands.wants & SCALAR != 0 && usage.writes & self.second_tick.reads != 0;
        let is_kept_out = self.second_tick.holds & demands.wants != 0 || overwrites;
        for_flags.max(for_operands).max(2 * u8::from(is_kept_out))
    }

    /// Moves on to the instruction's cycle, and gives whether it is the second of a pair.
    fn issue(&mut self, step: Step, demands: &Demands, words: u8, hardware: &mut impl Hardware) -> bool {
        let (wait, starved) = (self.wait_for(step, demands), self.fetcher.wait_for(words));
        let is_second = self.takes_partner && wait.max(starved) == 0 && pairs::may_be_second(step.instruction);
        if !is_second {
            let cause = if self.fetcher.is_in_sequence { Cause::Il1 } else { Cause::Branch };
            self.spend(wait.saturating_sub(1), Cause::Interlock, hardware);
            self.spend(starved.saturating_sub(wait.max(1)), cause, hardware);
            self.spend(1, Cause::Issue, hardware);
        }
        self.fetcher.take(words);
        self.fetcher.is_in_sequence = true;
        is_second
    }

    /// The cycles of a taken branch after its own, by the stage that finds its target.
    fn refill(&self, instruction: &Instruction, link_is_new: bool) -> u8 {
        match instruction.operation {
            Operation::Branch { .. } => 1 + u8::from(instruction.is_conditional() && self.results.for_flags() > 0),
            Operation::BranchExchange { rm: LR, link: false } => 1 + u8::from(link_is_new),
            Operation::BranchExchange { .. } | Operation::CompareBranch { .. } | Operation::Loop(_) => 2,
            Operation::TableBranch { .. } => 4,
            _ => 3,
        }
    }
}

fn ends_loop(instruction: &Instruction) -> bool {
    matches!(instruction.operation, Operation::Loop(Loop::End { .. } | Loop::Forever { .. }))
}

impl CortexM55 {
    pub fn new(core: &Core, config: CortexM55Config) -> Self {
        Self { itcm: config.itcm, has_tcm: config.dtcm > 0, mode: core.flash_mode() }
    }

    fn is_in_itcm(&self, address: u32) -> bool {
        address & !SECURE_ALIAS < self.itcm
    }

    /// Gives the number of words that the instruction needs. A miss stops the pipeline.
    fn fetch(&self, state: &mut State, instruction: &Instruction, hardware: &mut impl Hardware) -> u8 {
        let words = state.fetcher.new_words(instruction);
        let count = words.len() as u8;
        for address in words.filter(|address| !self.is_in_itcm(*address)) {
            let wait = Delay::from(hardware.ask(Question::Fetch(address))).cycles.saturating_sub(1);
            if wait > 0 {
                let fetcher = state.fetcher;
                let first = wait.min(Self::LONGEST_BACKLOG);
                state.spend(first as u8, Cause::Il1, hardware);
                hardware.elapse(wait - first, Cause::Il1, 0);
                state.fetcher = fetcher;
            }
        }
        count
    }

    /// Gives whether it went to the DTCM.
    fn transfer(&self, state: &mut State, step: Step, hardware: &mut impl Hardware) -> bool {
        let (instruction, usage) = (step.instruction, step.instruction.usage);
        let reached = accesses::reach_memory(step, hardware);
        let is_literal =
            instruction.addressing().is_some_and(Addressing::is_literal) || instruction.class == Class::TableBranch;
        let in_itcm =
            if is_literal && self.is_in_itcm(instruction.at.address) { usage.accesses() } else { reached.in_itcm };
        let is_banked = self.has_tcm && in_itcm == 0 && !reached.is_outside_tcm;
        let follows_store = state.since_store.take() == Some(WRITES_AFTER);
        let mut further =
            u8::from(is_banked && follows_store && usage.loads > 0 && accesses::meets_store(step, hardware));
        further += match instruction.operation {
            // The ITCM gives one word in a cycle, and none of code meanwhile.
            _ if in_itcm > 0 => in_itcm / 2 + reached.unaligned,
            Operation::VectorTransfer(transfer) => accesses::split_ticks(transfer, is_banked, hardware),
            _ => reached.unaligned,
        };
        state.fetcher.take(in_itcm);
        state.spend(further, Cause::Dl1, hardware);
        is_banked
    }
}

impl Pipeline for CortexM55 {
    type State = State;

    const PREDICTS: bool = false;
    const STANDS_STILL_FOR_DATA: bool = true;
    const LONGEST_BACKLOG: u64 = 8;

    fn step(&self, state: &mut State, step: Step, hardware: &mut impl Hardware) {
        let (instruction, usage) = (step.instruction, step.instruction.usage);
        state.refilled = 0;
        let is_known_end = state.loop_end == Some(instruction.at.address) && state.fetcher.is_in_sequence;
        if is_known_end && step.passed && ends_loop(instruction) {
            // The prefetcher has turned back by itself, and never read this instruction.
            (state.fetcher.is_in_sequence, state.takes_partner) = (false, false);
            state.second_tick.holds |= u8::from(state.second_tick.holds & ALONE != 0) * SCALAR;
            return;
        }
        let (demands, words) = (Demands::of(step, self.mode.fpu_is_on), self.fetch(state, instruction, hardware));
        let link_is_new = state.results.for_registers(bit(LR), 0) > 0;
        let is_second = state.issue(step, &demands, words, hardware);
        let is_banked = step.accesses() > 0 && self.transfer(state, step, hardware);
        state.spend(demands.further_cycles, demands.cause, hardware);
        let branches = step.passed && (usage.branches() || instruction.class == Class::InstructionBarrier);
        if branches {
            let cycles = state.refill(instruction, link_is_new);
            state.spend(cycles, Cause::Branch, hardware);
            (state.fetcher, state.refilled) = (Fetcher::default(), cycles);
        } else if step.passed {
            state.results.note(instruction, &demands);
        }
        if demands.holds != 0 {
            state.second_tick = SecondTick { holds: demands.holds, reads: usage.reads };
            state.since_store = (is_banked && usage.stores > 0).then_some(0).or(state.since_store);
        }
        if ends_loop(instruction) || instruction.class == Class::InstructionBarrier {
            state.loop_end =
                (branches && ends_loop(instruction) && self.mode.caches_loops).then_some(instruction.at.address);
        }
        state.takes_partner = !is_second && pairs::may_be_first(instruction);
    }

    fn refill_cycles(&self, state: &State) -> u64 {
        state.refilled.into()
    }

    fn probe(&self, instruction: &Instruction) -> Probe {
        Probe { shape: scalar::shape(instruction.operation), ..Probe::default() }
    }

    fn set_flash_mode(&mut self, mode: FlashMode) {
        self.mode = mode;
    }
}
