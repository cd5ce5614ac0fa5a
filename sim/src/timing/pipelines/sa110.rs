//! The StrongARM SA-110's five stages, from its manuals. docs/reference/timing.md gives each rule with its source.

use crate::isa::class::Class;
use crate::isa::instruction::{AluOp, Instruction, Operand, Operation, Width};
use crate::isa::usage::bit;
use crate::timing::probe::Probe;
use crate::timing::shape::Shape;
use crate::timing::{Age, Cause, Delay, Hardware, Pipeline, Question, Step};

pub struct Sa110;

/// What the next instruction would have to wait a cycle for.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct State {
    late_registers: u16,
    multiplier_busy: bool,
}

fn spend(cycles: u64, cause: Cause, hardware: &mut impl Hardware) {
    if cycles > 0 {
        hardware.elapse(cycles, cause, 0);
    }
}

/// A miss stops the pipeline until the whole line is there. Gives whether time was lost.
fn access(question: Question, cause: Cause, hardware: &mut impl Hardware) -> bool {
    let delay = Delay::from(hardware.ask(question));
    spend(delay.cycles.saturating_sub(1), if delay.from_tlb { Cause::Tlb } else { cause }, hardware);
    delay.cycles > 1
}

impl Sa110 {
    #[deny(clippy::wildcard_enum_match_arm)]
    fn issue_cycles(step: Step) -> u64 {
        use Class::*;
        let Instruction { class, usage, operation, .. } = *step.instruction;
        match class {
            TransferMultiple => usage.accesses().max(2).into(),
            Swap | ShiftByRegister => 1 + u64::from(step.passed),
            Transfer => {
                let extends =
                    matches!(operation, Operation::Transfer { width: Width::SignedByte | Width::SignedHalf, .. });
                1 + u64::from(step.passed && extends)
            }
            Alu | Multiply | MultiplyAccumulate | MultiplyLong | Branch | BranchExchange | Nop | SystemCall => 1,
            // Its condition failed, or it would have trapped.
            Undefined => 1,
            MultiplyDsp | Divide | TransferWords | Exclusive | ClearExclusive | CompareBranch | TableBranch
            | IfThen | FloatMove | FloatMovePair | FloatArithmetic | FloatAccumulate | FloatDivide | ReadSpecial
            | WriteSpecial | MaskInterrupts | DataBarrier | InstructionBarrier | WaitForInterrupt | Breakpoint
            | Loop | Vector | VectorTransfer => {
                unreachable!("ARMv4 lacks these")
            }
        }
    }

    /// Gives the cycles beyond the first, and what is left unfinished.
    fn multiply(operation: Operation, rounds: u64) -> (u64, State) {
        let unfinished = |register| State { late_registers: bit(register), multiplier_busy: true };
        match operation {
            Operation::Multiply { set_flags: true, .. } => (3, State::default()),
            Operation::Multiply { rd, .. } => (rounds - 1, unfinished(rd)),
            Operation::MultiplyLong { set_flags: false, high, .. } => (rounds, unfinished(high)),
            _ => (4, State::default()),
        }
    }

    /// The cycles from the start of a taken branch to the start of its target.
    fn branch_cycles(step: Step) -> u64 {
        match step.instruction.operation {
            Operation::Alu { op: AluOp::Mov, operand: Operand::Shifted { amount: 0, .. }, .. } => 2,
            Operation::Alu { .. } => Self::issue_cycles(step) + 2,
            Operation::Branch { .. } | Operation::BranchExchange { .. } => 2,
            _ => u64::from(step.instruction.usage.loads) + 3,
        }
    }
}

impl Pipeline for Sa110 {
    type State = State;

    const PREDICTS: bool = false;

    fn step(&self, state: &mut State, step: Step, hardware: &mut impl Hardware) {
        let (instruction, usage, previous) = (step.instruction, step.instruction.usage, std::mem::take(state));
        let multiplies = step.probe.shape.is_some();
        let fetch_was_slow = access(Question::Fetch(instruction.at.address), Cause::Il1, hardware);
        if !fetch_was_slow && (usage.reads & previous.late_registers != 0 || multiplies && previous.multiplier_busy) {
            hardware.elapse(1, if previous.multiplier_busy { Cause::Multiply } else { Cause::Interlock }, 0);
        }
        let (issue, accesses) = (Self::issue_cycles(step), u8::from(step.passed) * usage.accesses());
        for age in (0..Age::from(accesses)).rev() {
            access(
                if age < usage.stores.into() { Question::Store(age) } else { Question::Load(age) },
                Cause::Dl1,
                hardware,
            );
            hardware.elapse(1, Cause::Issue, 0);
        }
        spend(issue - u64::from(accesses), Cause::Issue, hardware);

        match instruction.operation {
            _ if !step.passed => {}
            _ if usage.branches() => spend(Self::branch_cycles(step) - issue, Cause::Branch, hardware),
            operation if multiplies => {
                let (cycles, unfinished) = Self::multiply(operation, u64::from(step.operands) + 1);
                spend(cycles, Cause::Multiply, hardware);
                *state = unfinished;
            }
            Operation::Transfer { load: true, rt, .. } => state.late_registers = bit(rt),
            Operation::TransferMultiple { load: true, list } if usage.loads > 1 => {
                state.late_registers = list.iter().last().map_or(0, bit);
            }
            _ => {}
        }
    }

    fn probe(&self, instruction: &Instruction) -> Probe {
        let shape = match instruction.operation {
            Operation::Multiply { rm, .. } | Operation::MultiplyLong { rm, .. } => Some(Shape::Magnitude(rm)),
            _ => None,
        };
        Probe { shape, ..Probe::default() }
    }
}
