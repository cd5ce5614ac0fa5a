//! How long the Cortex-M3 and M4 execute an instruction that makes no data access. A branch's refill comes on top.

use crate::isa::class::Class;
use crate::isa::instruction::{Instruction, Operation};
use crate::isa::system::Special::{Basepri, BasepriMax, Faultmask, Primask};
use crate::isa::system::System;
use crate::timing::shape::Shape;
use crate::timing::{Cause, Step};

/// Which halves of an operand are not zero.
const ZERO: u8 = 0;
const LOW: u8 = 1;
const HIGH: u8 = 2;
const BOTH: u8 = 3;

pub fn shape(instruction: &Instruction, fast_multiplier: bool) -> Option<Shape> {
    match instruction.operation {
        Operation::MultiplyLong { .. } if fast_multiplier => None,
        Operation::MultiplyLong { kind, rn, rm, .. } if kind.is_signed() => Some(Shape::SignedHalves(rn, rm)),
        Operation::MultiplyLong { rn, rm, .. } => Some(Shape::Halves(rn, rm)),
        Operation::Divide { signed, rn, rm, .. } => Some(Shape::Quotient { signed, dividend: rn, divisor: rm }),
        Operation::System(System::Mask { masked: true, interrupts, faults }) => {
            Some(Shape::SetsMask { interrupts, faults })
        }
        Operation::System(System::Write {
            special: mask @ (Primask | Faultmask | Basepri | BasepriMax), rn, ..
        }) => Some(Shape::RaisesPriority(mask, rn)),
        _ => None,
    }
}

/// The M3 multiplies 16-bit halves, and skips those that are zero.
fn long_multiply(accumulates: bool, class: u8) -> u16 {
    let (n, m, n_negative, m_negative) = (class & 3, class >> 2 & 3, class & 16 != 0, class & 32 != 0);
    let (plain, accumulating, corrects_sign) = match (n, m) {
        (ZERO, _) | (_, ZERO) | (LOW, LOW) => (3, 3, false),
        (HIGH, HIGH) => (3, 5, n_negative || m_negative),
        (BOTH, HIGH) => (4, 6, n_negative || m_negative),
        (HIGH, BOTH) => (4, 6, false),
        (BOTH, BOTH) => (5, 7, false),
        _ => (4, 5, m_negative),
    };
    u16::from(corrects_sign) + if accumulates { accumulating } else { plain }
}

#[deny(clippy::wildcard_enum_match_arm)]
#[inline(always)]
pub fn cycles(step: Step, fast_multiplier: bool) -> (u16, Cause) {
    use Class::*;
    let instruction = step.instruction;
    match instruction.class {
        Alu | ShiftByRegister | Multiply | MultiplyDsp | IfThen | Nop | FloatMove | FloatArithmetic => {
            (1, Cause::Issue)
        }
        Branch | CompareBranch | BranchExchange => (1, Cause::Issue),
        MultiplyAccumulate | MultiplyLong if fast_multiplier => (1, Cause::Issue),
        MultiplyAccumulate => (2, Cause::Multiply),
        MultiplyLong => {
            let accumulates =
                matches!(instruction.operation, Operation::MultiplyLong { kind, .. } if kind.accumulates());
            (long_multiply(accumulates, step.operands), Cause::Multiply)
        }
        Divide => (2 + u16::from(step.operands), Cause::Multiply),
        FloatAccumulate => (3, Cause::Multiply),
        FloatDivide => (14, Cause::Multiply),
        FloatMovePair => (2, Cause::Issue),
        WriteSpecial | MaskInterrupts => (1 + u16::from(step.operands), Cause::Issue),
        ReadSpecial | ClearExclusive | DataBarrier | InstructionBarrier => (1, Cause::Issue),
        WaitForInterrupt | Breakpoint | SystemCall => (1, Cause::Issue),
        Transfer | TransferWords | TransferMultiple | Exclusive | TableBranch => unreachable!("the bus times these"),
        Loop | Vector | VectorTransfer => unreachable!("only ARMv8.1-M has these"),
        Swap | Undefined => unreachable!("a Cortex-M never completes these"),
    }
}

/// The floating-point register that is ready a cycle after its instruction ends, as a bit set.
#[inline(always)]
pub fn late_float_result(instruction: &Instruction) -> u32 {
    let rounds = matches!(instruction.class, Class::FloatArithmetic | Class::FloatAccumulate);
    u32::from(rounds) * instruction.usage.floats_written
}
