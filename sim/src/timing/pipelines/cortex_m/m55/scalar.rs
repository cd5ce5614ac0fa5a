//! The demands of integer and scalar floating-point instructions.

use super::demands::*;
use crate::isa::dsp::{Dsp, DspOp};
use crate::isa::float::{Arithmetic, Float, FloatOp};
use crate::isa::half::Half;
use crate::isa::instruction::{AluOp, Instruction, Operand, Operation, Reg, Shift, SP};
use crate::isa::usage::bit;
use crate::isa::v81m::LaneMove;
use crate::timing::shape::Shape;
use crate::timing::{Cause, Step};

/// The adder of addresses can shift so far to the left, and does so for ADD and SUB.
const QUICK_SHIFT: u8 = 4;
/// The cycles of VDIV and VSQRT under `Shape::SpecialFloats`.
const SPECIAL_DIVISION: u8 = 5;

/// Each cycle moves two words.
fn cycles_for(words: u32) -> u8 {
    words.div_ceil(2) as u8
}

/// With the bits of its precision.
fn computation(operation: Operation) -> Option<(Float, u8)> {
    match operation {
        Operation::Half(Half::Compute(float)) => Some((float, 16)),
        Operation::Float(float) => Some((float, 32)),
        Operation::Double(double) => Some((double.float, 64)),
        _ => None,
    }
}

/// Only divisions and roots take a time that depends on their operands.
pub fn shape(operation: Operation) -> Option<Shape> {
    if let Operation::Divide { signed, rn, rm, .. } = operation {
        return Some(Shape::Lengths { signed, dividend: rn, divisor: rm });
    }
    let (Float { op, sn, sm, .. }, bits) = computation(operation)?;
    let divides = op == FloatOp::Arithmetic(Arithmetic::Divide);
    (divides || op == FloatOp::SquareRoot).then_some(Shape::SpecialFloats {
        bits,
        dividend: divides.then_some(sn),
        other: sm,
    })
}

impl Demands {
    /// With all that it reads but these wanted late.
    fn starting_with(self, instruction: &Instruction, registers: u16) -> Self {
        Self { read_late: instruction.usage.reads & !registers, ..self }
    }

    fn alu(self, instruction: &Instruction, op: AluOp, rd: Reg, operand: Operand) -> Self {
        let is_sum = matches!(op, AluOp::Add | AluOp::Sub);
        let is_wide_constant = instruction.size == 4 && matches!(operand, Operand::Immediate { .. });
        match operand {
            // The result goes round again, to be compared with the stack's limit.
            _ if is_sum && rd == SP && !is_wide_constant => self.wanting(ALONE).lasting(2, Cause::Issue),
            _ if instruction.usage.writes & bit(SP) != 0 || instruction.usage.branches() => self.wanting(ALONE),
            Operand::Shifted { shift: Shift::Lsl, amount: 0, .. } => self,
            Operand::Shifted { shift: Shift::Lsl, amount: ..=QUICK_SHIFT, .. } if is_sum => self,
            Operand::Shifted { .. } if op != AluOp::Mov => self.late(),
            _ => self,
        }
    }

    /// Those that are in `Class::Alu`.
    pub fn data(self, instruction: &Instruction, fpu_is_on: bool) -> Self {
        match instruction.operation {
            Operation::Alu { op, rd, operand, .. } => self.alu(instruction, op, rd, operand),
            Operation::Dsp(Dsp { op: DspOp::ExtendBytes { .. }, ra: None, .. }) => self,
            Operation::Extend { rm, addend: Some(_), .. }
            | Operation::Dsp(Dsp { op: DspOp::ExtendBytes { .. }, rm, .. }) => {
                self.starting_with(instruction, bit(rm)).late()
            }
            Operation::Dsp(_) => self.late(),
            Operation::Select(_) => self.wanting(ALONE),
            Operation::LongShift(_) => self.wanting(ALONE).lasting(if fpu_is_on { 1 } else { 4 }, Cause::Issue).late(),
            Operation::Clear { registers, .. } => {
                self.wanting(ALONE).lasting(cycles_for(registers.count_ones()), Cause::Issue).late()
            }
            _ => self,
        }
    }

    pub fn product(self, instruction: &Instruction) -> Self {
        let factors = match instruction.operation {
            Operation::Multiply { rn, rm, .. } | Operation::MultiplyLong { rn, rm, .. } => bit(rn) | bit(rm),
            Operation::Dsp(Dsp { rn, rm, .. }) => bit(rn) | bit(rm),
            _ => unreachable!("no other operation multiplies"),
        };
        self.starting_with(instruction, factors).late()
    }

    pub fn transfer(self, instruction: &Instruction) -> Self {
        let (usage, cycles) = (instruction.usage, cycles_for(instruction.usage.accesses().into()));
        let floats_read_late = usage.floats_read | usage.floats_read_later;
        let one = Self { floats_read_late, ..self.wanting(TRANSFER).starting_with(instruction, usage.address).late() };
        match instruction.operation {
            Operation::TransferMultiple { .. } => one.wanting(ALONE).lasting(cycles, Cause::Issue),
            Operation::FloatTransfer { multiple: true, .. } => {
                Self { float_latency: 1, ..one.wanting(ALONE).lasting(usage.accesses() + 1, Cause::Issue) }
            }
            _ if usage.branches() || usage.moved_base == bit(SP) => one.wanting(ALONE),
            _ => one,
        }
    }

    fn arithmetic(self, op: FloatOp, bits: u8) -> Self {
        let cycles = match (op, bits) {
            (FloatOp::Arithmetic(Arithmetic::Divide) | FloatOp::SquareRoot, 16) => 8,
            (FloatOp::Arithmetic(Arithmetic::Divide) | FloatOp::SquareRoot, 32) => 15,
            (FloatOp::Arithmetic(Arithmetic::Divide) | FloatOp::SquareRoot, _) => 29,
            (FloatOp::Arithmetic(Arithmetic::Accumulate { fused: false, .. }), 64) => 36,
            (FloatOp::Arithmetic(Arithmetic::Accumulate { fused: false, .. }), _) => 3,
            (FloatOp::Arithmetic(Arithmetic::Accumulate { .. }), 64) => 24,
            (FloatOp::Arithmetic(Arithmetic::Multiply { .. }), 64) => 21,
            (FloatOp::Arithmetic(Arithmetic::Add { .. }), 64) => 15,
            (FloatOp::Constant(_) | FloatOp::Copy | FloatOp::Compare { .. }, _) => return self,
            _ => 1,
        };
        // In double precision, the next instruction waits for the result whether it needs that or not.
        let working = self.lasting(cycles, Cause::Multiply);
        if bits == 64 && cycles > 1 {
            working
        } else {
            working.late()
        }
    }

    pub fn float(self, step: Step) -> Self {
        let alone = self.wanting(ALONE);
        match step.instruction.operation {
            Operation::FloatMove { .. } => self.wanting(MULTIPLIER).late(),
            Operation::LaneMove(LaneMove { to_core, rt2: Some(_), .. }) => {
                Self::two_ticks(if to_core { MULTIPLIER } else { INTEGER })
            }
            Operation::LaneMove(LaneMove { to_core: true, .. }) => Self::PLAIN.wanting(MULTIPLIER),
            Operation::LaneMove(_) => Self::PLAIN,
            Operation::FloatSpecialMove { .. } | Operation::System(_) => self.wanting(PREDICATE),
            Operation::ClearFloats { count, .. } => alone.lasting(cycles_for(count.into()) + 1, Cause::Issue),
            _ if step.operands == 1 => alone.lasting(SPECIAL_DIVISION, Cause::Multiply).late(),
            other => computation(other).map_or(alone.late(), |(float, bits)| alone.arithmetic(float.op, bits)),
        }
    }
}
