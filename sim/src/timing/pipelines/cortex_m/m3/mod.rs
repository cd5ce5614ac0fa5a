//! The Cortex-M3 and M4: fetch, decode with address generation, and execute.
//!
//! A step runs the cycles from the moment that the previous instruction entered the execute stage to the moment that
//! this one does. Its own time in that stage is charged at once, so the next step finds those cycles paid for.

mod transfer;

use std::ops::Range;

use super::cost;
use super::divider::Divider;
use super::flash::Flash;
use super::prefetch::Prefetch;
use super::system_bus::SystemBus;
use crate::config::board::FlashMode;
use crate::config::{Core, PipelineConfig};
use crate::isa::class::Class;
use crate::isa::instruction::{Accumulate, Addressing, AluOp, Instruction, Operand, Operation, LR, PC, SP};
use crate::isa::usage::{bit, Usage};
use crate::timing::memory::bus::{Reach, Target};
use crate::timing::probe::Probe;
use crate::timing::{Cause, Hardware, Pipeline, Step};

/// A fetch that is asked for in one cycle is decoded two cycles later, and executed in the third.
const FETCH_TO_EXECUTE: i16 = 3;

pub struct CortexM3 {
    is_m4: bool,
    /// A Cortex-M3 of revision 1. Later ones, and the M4, differ from it in a few rules.
    is_early_m3: bool,
    buffers_writes: bool,
    flash: Flash,
}

/// What may begin before the instruction that is executing has ended.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
enum Overlap {
    #[default]
    Nothing,
    Nop,
    /// Also an instruction that is skipped.
    Skipped,
    /// Also a single load or store. A transfer over another bus loses the gain.
    Transfer(Target),
    /// An MLA that adds to this register, the top of a long product.
    Accumulate(u8),
    /// The same after such an MLA, and for the last time.
    AccumulateAgain(u8),
}

/// What the decoder knows of the instruction that is executing.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Executing {
    /// Cycles until the next instruction can follow it.
    busy: u16,
    /// The registers that cannot make an address: until its own has left, before its last one, and even in the last.
    written_first: u16,
    written_early: u16,
    written_last: u16,
    late_float: u32,
    /// The cycle in which a transfer moves its base. Only a fetch that is in the way puts that off.
    base_cycle: u16,
    /// The cycle by which an instruction must be decoded to overlap it. It then enters the execute stage at once.
    join_cycle: u16,
    overlap: Overlap,
    /// It may take several cycles, so the prefetch unit does not count on the queue moving behind it.
    is_slow: bool,
    is_store: bool,
    /// A store whose data is still on its way from the write buffer.
    buffered_store: bool,
    folds_if_then: bool,
    writes_link: bool,
    sets_flags: bool,
    sets_flags_late: bool,
    is_branch: bool,
}

impl Executing {
    fn lose_cycle(&mut self, has_begun: bool) {
        self.busy += 1;
        self.base_cycle += u16::from(!has_begun);
        self.join_cycle += u16::from(!has_begun);
    }
}

#[derive(Default)]
struct Decoded {
    /// How long ago a branch left the decoder.
    branched: Option<i16>,
    /// The decoder had the next halfword too.
    sees_next: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct State {
    prefetch: Prefetch,
    system_bus: SystemBus,
    executing: Executing,
    /// After a taken branch: in how many cycles its target is asked for. That may be in the past.
    redirect: Option<i16>,
    started: bool,
    divider: Divider,
}

/// A load or store of one register.
fn single_transfer(instruction: &Instruction) -> Option<Addressing> {
    instruction.addressing().filter(|_| instruction.class == Class::Transfer)
}

/// What the decoder fetches for a branch that may be taken. We do not know a return's address, only its memory.
fn forwarded_target(instruction: &Instruction, flash: &Flash) -> u32 {
    match instruction.operation {
        Operation::Branch { target, .. } => target & !3,
        _ if !flash.holds(instruction.at.address) => instruction.at.address & !3,
        _ => Prefetch::ELSEWHERE,
    }
}

impl CortexM3 {
    pub fn new(core: &Core, flash: Range<u32>) -> Self {
        let is_m4 = matches!(core.pipeline.builtin, PipelineConfig::CortexM4);
        let buffers_writes = core.flash_mode().write_buffer;
        Self { is_m4, is_early_m3: core.is_early_m3(), buffers_writes, flash: Flash::new(core, flash) }
    }

    /// Whether the prefetch unit takes an instruction for a slow one, though it has one cycle.
    #[inline(always)]
    fn seems_slow(&self, previous: &Executing, step: Step) -> bool {
        let follows_load = matches!(previous.overlap, Overlap::Transfer(_)) && !previous.is_store;
        previous.busy > 0
            || follows_load && self.may_overlap(Overlap::Skipped, step)
            || step.instruction.class == Class::CompareBranch && !self.is_early_m3
    }

    /// Whether an IT that is decoded beside it would take no cycle after this instruction.
    #[inline(always)]
    fn folds_if_then(&self, instruction: &Instruction) -> bool {
        let usage = instruction.usage;
        let is_barred =
            if self.is_early_m3 { instruction.class == Class::Multiply } else { usage.writes & bit(SP) != 0 };
        instruction.size == 2
            && instruction.at.if_then == 0
            && !(is_barred || usage.accesses() > 0 || usage.branches())
            && !matches!(
                instruction.class,
                Class::MaskInterrupts | Class::WaitForInterrupt | Class::Breakpoint | Class::IfThen
            )
    }

    #[inline(always)]
    fn may_overlap(&self, overlap: Overlap, step: Step) -> bool {
        let is_nop = step.instruction.class == Class::Nop;
        let is_skipped = !step.passed && step.instruction.at.if_then != 0;
        match (overlap, step.instruction.operation) {
            (Overlap::Nop, _) => is_nop,
            (Overlap::Skipped, _) => is_nop || is_skipped,
            (Overlap::Transfer(_), _) => {
                let transfer = single_transfer(step.instruction);
                is_nop || is_skipped || transfer.is_some_and(|addressing| self.is_m4 || !addressing.writeback)
            }
            (
                Overlap::Accumulate(high) | Overlap::AccumulateAgain(high),
                Operation::Multiply { rn, rm, accumulate, .. },
            ) => step.passed && accumulate == Accumulate::Add(high) && rn != high && rm != high,
            _ => false,
        }
    }

    /// Gives whether the transfer of so many `instructions_ago` has lost a cycle on the system bus.
    #[inline(always)]
    fn end_cycle(&self, state: &mut State, instructions_ago: u8, hardware: &mut impl Hardware) -> bool {
        let was_denied = state.system_bus.tick(&mut state.prefetch);
        state.prefetch.tick(&self.flash, self.is_early_m3, hardware);
        let is_lost = was_denied || state.system_bus.delays_last_write(&state.prefetch) && !self.buffers_writes;
        if is_lost {
            hardware.elapse(1, Cause::Dl1, instructions_ago);
        }
        is_lost
    }

    /// Runs cycles until the instruction may enter the execute stage.
    #[inline(always)]
    fn decode(&self, state: &mut State, step: Step, hardware: &mut impl Hardware) -> Decoded {
        let (instruction, mut previous) = (step.instruction, state.executing);
        let halfwords = instruction.size / 2;
        let address_registers = match instruction.operation {
            // The decoder learns too late that flags which are just being set skip the transfer.
            _ if !step.passed && !previous.sets_flags => 0,
            // Whichever register it adds, it waits for r0 as for an address.
            Operation::Alu { op: AluOp::Add, rd: PC, .. } => bit(0),
            _ => instruction.usage.address,
        };
        let float_waits = step.passed && instruction.usage.floats_read & previous.late_float != 0;
        let branches_early = match instruction.operation {
            Operation::Branch { .. } => true,
            Operation::BranchExchange { rm: LR, .. } => !previous.writes_link,
            Operation::Alu { op: AluOp::Mov, rd: PC, operand, .. } => {
                operand == Operand::register(LR) && !previous.writes_link
            }
            _ => false,
        };
        let waits_for_flags =
            previous.sets_flags_late && branches_early && instruction.is_conditional() && instruction.at.if_then == 0;
        let overlaps = self.may_overlap(previous.overlap, step);

        let mut fetch_from = 0;
        if let Some(delay) = state.redirect.take() {
            state.prefetch.redirect(instruction.at.address);
            // The target was not known in the branch's own step, so its first cycles are made up for here.
            let mut owed = -delay;
            while owed > 0 {
                state.prefetch.request(2, 0);
                owed -= i16::from(!self.end_cycle(state, 2, hardware));
            }
            fetch_from = delay;
        }
        let (mut decoded, mut branched, mut address_stalled, mut had_bytes) = (false, None, false, true);
        let mut divider_held = false;
        for cycle in 0i16.. {
            state.divider.tick();
            let divider_waits = state.divider.holds_up(step);
            let mut left = i32::from(previous.busy) - i32::from(cycle);
            let has_bytes = state.prefetch.queued >= halfwords && !(previous.is_branch && cycle == 0);
            let sees_next = state.prefetch.queued > halfwords;
            let unready = match left {
                ..=0 => 0,
                1 => previous.written_last,
                _ => previous.written_early,
            } | if cycle <= previous.base_cycle as i16 { previous.written_first } else { 0 };
            let was_decoded = decoded;
            let is_interlocked = address_registers & unready != 0 || (waits_for_flags || float_waits) && left > 0;
            decoded |= has_bytes && !is_interlocked && !divider_waits;
            if left <= 0 {
                let (cause, ago) = match () {
                    () if divider_held => (Cause::Multiply, 0),
                    () if had_bytes && !previous.is_branch => (Cause::Interlock, 0),
                    () if state.prefetch.is_waiting() || !previous.is_branch => (Cause::Il1, 0),
                    () => (Cause::Branch, 1),
                };
                hardware.elapse(1, cause, ago);
            }
            if decoded && !was_decoded && branches_early && step.passed {
                branched = Some(cycle);
                state.prefetch.flush();
            }
            if branched.is_none() {
                if decoded && !was_decoded && branches_early {
                    // The target of a conditional branch is fetched in case it is taken.
                    state.prefetch.speculate(forwarded_target(instruction, &self.flash));
                } else if cycle >= fetch_from {
                    let is_held_up = if left > 0 {
                        previous.is_slow || previous.is_branch || address_stalled && !decoded
                    } else {
                        address_stalled
                    };
                    // A branch keeps its place in the decoder during its own first cycle.
                    let held = if previous.is_branch && cycle == 0 { 2 } else { 0 };
                    state.prefetch.request(held, if has_bytes && !is_held_up { halfwords } else { 0 });
                }
                if self.end_cycle(state, 1, hardware) {
                    previous.lose_cycle(state.system_bus.has_begun());
                    left += 1;
                    fetch_from += i16::from(previous.is_branch);
                }
            }
            (address_stalled, had_bytes, divider_held) = (has_bytes && !decoded, has_bytes, divider_waits);
            if decoded && (left <= 1 || overlaps && cycle as u16 == previous.join_cycle) {
                state.executing.busy = (left - 1).max(0) as u16;
                state.executing.buffered_store &= left > 0;
                return Decoded { branched: branched.map(|then| cycle + 1 - then), sees_next };
            }
        }
        Decoded::default()
    }

    #[inline(always)]
    fn execute(
        &self,
        state: &mut State,
        step: Step,
        first: Option<Reach>,
        Decoded { branched, sees_next }: Decoded,
        hardware: &mut impl Hardware,
    ) {
        let (instruction, usage) = (step.instruction, step.instruction.usage);
        let mut executing = Executing::default();
        let (mut cycles, mut cause, mut memory_wait) = (1, Cause::Issue, 0);
        if let Some(first) = first {
            (cycles, memory_wait) = self.transfer(state, step, first, &mut executing, hardware);
        } else if step.passed && instruction.class == Class::FloatDivide {
            state.divider = Divider::begin(step, cost::cycles(step, self.is_m4).0);
        } else if step.passed {
            (cycles, cause) = cost::cycles(step, self.is_m4);
            (executing.written_early, executing.written_last) = (usage.writes, usage.writes);
            executing.is_slow = cycles > 1;
            executing.late_float = cost::late_float_result(instruction);
            if let (Operation::MultiplyLong { kind, high, .. }, false) = (instruction.operation, self.is_m4) {
                (executing.written_last, executing.join_cycle) = (bit(high), cycles - 2);
                executing.overlap = if kind.accumulates() { Overlap::Nothing } else { Overlap::Accumulate(high) };
            }
            if let (Operation::Multiply { rd, .. }, Overlap::Accumulate(_), 1..) =
                (instruction.operation, state.executing.overlap, state.executing.busy)
            {
                executing.overlap = Overlap::AccumulateAgain(rd);
            }
        }
        executing.is_slow |= self.seems_slow(&state.executing, step);
        executing.sets_flags = step.passed && instruction.class == Class::Alu && usage.flags_written != 0;
        executing.sets_flags_late = instruction.class == Class::Multiply && instruction.size == 2;
        // The note that LR is being written outlasts all that could overlap the load.
        let keeps_link = state.executing.writes_link && self.may_overlap(state.executing.overlap, step);
        let is_call = matches!(instruction.class, Class::Branch | Class::BranchExchange);
        executing.writes_link = keeps_link || step.passed && usage.writes & bit(LR) != 0 && !is_call;
        executing.folds_if_then = self.folds_if_then(instruction) && sees_next && state.executing.busy == 0;

        let mut paid = state.executing.busy;
        let mut charge = |cycles: u16, cause| {
            let due = cycles.saturating_sub(paid);
            paid -= cycles - due;
            if due > 0 {
                hardware.elapse(due.into(), cause, 0);
            }
        };
        charge(1, Cause::Issue);
        charge(cycles - 1, cause);
        charge(memory_wait, Cause::Dl1);
        executing.busy = (cycles + memory_wait).max(state.executing.busy);

        let is_barrier = instruction.class == Class::InstructionBarrier;
        if step.passed && (usage.branches() || is_barrier) {
            let delay = match instruction.operation {
                _ if branched.is_some() => -branched.unwrap_or_default(),
                Operation::TableBranch { .. } => executing.busy as i16 + 1,
                _ if usage.loads > 0 => executing.busy as i16,
                Operation::Alu { op: AluOp::Add, .. } => 1,
                _ => 0,
            };
            let total = (delay + FETCH_TO_EXECUTE).max(2) as u16;
            charge(total - executing.busy, Cause::Branch);
            state.prefetch.flush();
            state.redirect = Some(delay);
            executing =
                Executing { busy: total, is_branch: true, writes_link: executing.writes_link, ..Executing::default() };
        }
        state.executing = executing;
    }

    #[inline(always)]
    fn run(&self, state: &mut State, step: Step, hardware: &mut impl Hardware) {
        let first = self.flash.first_reach(step, hardware);
        let decoded = self.decode(state, step, hardware);
        state.prefetch.queued = state.prefetch.queued.saturating_sub(step.instruction.size / 2);
        self.execute(state, step, first, decoded, hardware);
    }
}

/// The same instruction, if it only computes, with all else that it might use spelled out as nothing.
#[inline(always)]
fn plain_computation(instruction: &Instruction) -> Option<Instruction> {
    let Instruction { operation: Operation::Alu { op, set_flags, rd, rn, operand }, class: Class::Alu, usage, .. } =
        *instruction
    else {
        return None;
    };
    let Usage { reads, writes, flags_read, flags_written, .. } = usage;
    let usage = Usage { reads, writes: writes & !bit(PC), flags_read, flags_written, ..Usage::default() };
    let operation = Operation::Alu { op, set_flags, rd, rn, operand };
    (rd != PC).then_some(Instruction { operation, class: Class::Alu, usage, ..*instruction })
}

impl Pipeline for CortexM3 {
    type State = State;

    const PREDICTS: bool = false;
    const LONGEST_BACKLOG: u64 = 15;

    fn step(&self, state: &mut State, step: Step, hardware: &mut impl Hardware) {
        if !std::mem::replace(&mut state.started, true) {
            state.redirect = Some(0);
        }
        if step.instruction.class == Class::IfThen && state.executing.folds_if_then {
            state.executing.folds_if_then = false;
            state.prefetch.queued -= 1;
            return;
        }
        // Both arms run the same code, but in the first the compiler can drop most of it.
        match plain_computation(step.instruction).filter(|_| step.passed && state.redirect.is_none()) {
            Some(plain) => self.run(state, Step { instruction: &plain, passed: true, ..step }, hardware),
            None => self.run(state, step, hardware),
        }
    }

    fn refill_cycles(&self, state: &State) -> u64 {
        state.redirect.map_or(0, |delay| if delay < 0 { 1 } else { 2 })
    }

    /// As after a branch that took the `head_start`.
    fn restart(&self, state: &mut State, head_start: u16, vector: Option<u32>, hardware: &mut impl Hardware) -> u64 {
        let wait = vector.map_or(0, |address| self.flash.fetch(&mut Default::default(), address, hardware));
        let busy = head_start.max(u16::from(wait) + FETCH_TO_EXECUTE as u16);
        let executing = Executing { busy, is_branch: true, ..Executing::default() };
        *state = State { executing, redirect: Some(wait.into()), started: true, ..State::default() };
        (busy - head_start).into()
    }

    fn probe(&self, instruction: &Instruction) -> Probe {
        let (shape, joins_words) = (
            cost::shape(instruction, self.is_m4).or(self.flash.table_shape(instruction)),
            self.flash.joins_words(instruction),
        );
        Probe { shape, joins_words, ..Probe::default() }
    }

    fn set_flash_mode(&mut self, mode: FlashMode) {
        self.buffers_writes = mode.write_buffer;
        self.flash.set_mode(mode);
    }
}
