//! From instructions that work on registers to the IR.

use super::{place, Lowering, ADDRESS, SCRATCH};
use crate::exec::jit::ir::{Logic, Op, Place, Value};
use crate::isa::float::{Float, FloatOp};
use crate::isa::instruction::{Accumulate, AluOp, Instruction, Operand, Operation, Reg, Shift, Unary, Width, PC, SP};
use crate::isa::usage::{Flags, C, N, Z};

/// Whether it adds to or subtracts from its result, which keeps a stack pointer on its stack.
pub fn adjusts(instruction: &Instruction) -> bool {
    matches!(instruction.operation, Operation::Alu { op: AluOp::Add | AluOp::Sub, rd, rn, .. } if rd == rn)
}

impl Lowering<'_> {
    pub fn data(&mut self) {
        let (operation, sets) = (self.site.instruction.operation, self.site.instruction.usage.flags_written);
        match operation {
            Operation::Alu { op, rd, rn, operand, .. } if op.is_logical() => self.logical(op, rd, rn, operand, sets),
            Operation::Alu { op, rd, rn, operand, .. } => self.additive(op, rd, rn, operand, sets),
            Operation::Multiply { rd, rn, rm, accumulate, .. } => self.multiply(place(rd), [rn, rm], accumulate, sets),
            Operation::MultiplyLong { kind, low, high, rn, rm, .. } => {
                let factors = [rn, rm].map(|factor| self.value(factor));
                let sum =
                    [low, high].map(|part| if kind.accumulates() { self.value(part) } else { Value::Constant(0) });
                self.emit_with_flags(Op::MultiplyLong { kind, low, high, factors, sum }, 0, sets)
            }
            Operation::Divide { signed, rd, rn, rm } if !self.machine.cpu.system.traps_division => {
                self.emit(Op::Divide { signed, to: rd, dividend: rn, divisor: rm })
            }
            Operation::MoveTop { rd, value } => {
                self.emit(Op::Extend { width: Width::Half, to: place(rd), from: self.value(rd) });
                self.add(place(rd), self.value(rd), Value::Constant(u32::from(value) << 16));
            }
            Operation::Extend { width, rd, rm, rotation, addend } => {
                let from = self.shifted(Place::Scratch, Shift::Ror, self.value(rm), rotation);
                self.emit(Op::Extend { width, to: addend.map_or(place(rd), |_| Place::Scratch), from });
                addend.into_iter().for_each(|rn| self.add(place(rd), SCRATCH, self.value(rn)));
            }
            Operation::ExtractBits { signed, rd, rn, lowest, length } => {
                let on_top = self.shifted(place(rd), Shift::Lsl, self.value(rn), 32 - lowest - length);
                let result = self.shifted(place(rd), if signed { Shift::Asr } else { Shift::Lsr }, on_top, 32 - length);
                self.copy(place(rd), result);
            }
            Operation::InsertBits { rd, rn, lowest, length } => self.insert_bits(rd, rn, lowest, length),
            Operation::Unary { op: Unary::Clz, rd, rm } => {
                self.emit(Op::LeadingZeros { to: place(rd), from: self.value(rm) })
            }
            Operation::Unary { op: op @ (Unary::Rev | Unary::Rev16 | Unary::Revsh), rd, rm } => {
                self.emit(Op::SwapBytes { to: place(rd), from: self.value(rm) });
                let shift = if op == Unary::Revsh { Shift::Asr } else { Shift::Ror };
                self.shifted(place(rd), shift, self.value(rd), if op == Unary::Rev { 0 } else { 16 });
            }
            Operation::Float(Float { op: FloatOp::Copy, sd, sm, .. }) => {
                self.copy(Place::Float(sd), Value::In(Place::Float(sm)))
            }
            Operation::FloatMove { to_core, first, rt, rt2 } => {
                for (core, float) in [rt].into_iter().chain(rt2).map(place).zip((first..).map(Place::Float)) {
                    let (to, from) = if to_core { (core, float) } else { (float, core) };
                    self.copy(to, Value::In(from));
                }
            }
            Operation::Select(select) => self.select(select),
            Operation::LongShift(shift) => self.long_shift(shift),
            Operation::Vector(vector) => self.vector(vector),
            _ => self.execute(),
        }
    }

    /// For an instruction that may take the stack pointer anywhere.
    pub fn move_stack(&mut self) {
        let Operation::Alu { op, set_flags: false, rn, operand, .. } = self.site.instruction.operation else {
            return self.execute();
        };
        // A result for the PC goes to `Scratch`.
        if op.is_logical() {
            self.logical(op, PC, rn, operand, 0);
        } else {
            self.additive(op, PC, rn, operand, 0);
        }
        self.guard_stack_move();
        self.set_stack();
    }

    /// These two are for a pointer in `Scratch`.
    pub fn guard_stack_move(&mut self) {
        self.emit_with_flags(Op::GuardStackMove { otherwise: self.handover() }, self.flags_for_handover(), 0);
    }

    pub fn set_stack(&mut self) {
        self.copy(Place::Core(SP), SCRATCH);
        self.emit(Op::NoteStackDepth);
    }

    /// Gives where the result is: in `to`, unless there is nothing to do.
    pub fn shifted(&mut self, to: Place, shift: Shift, from: Value, amount: u8) -> Value {
        if amount == 0 {
            return from;
        }
        self.emit(Op::Shift { to, shift, from, amount });
        Value::In(to)
    }

    /// Gives the shifter's result, for which it may use `spare` or `Scratch`. `sets` may name C.
    pub fn operand(&mut self, operand: Operand, spare: Place, sets: Flags) -> Value {
        match operand {
            Operand::Immediate { value, carry } => {
                if let (Some(carry), C) = (carry, sets) {
                    self.emit_with_flags(Op::SetCarry(carry), 0, C);
                }
                Value::Constant(value)
            }
            Operand::Shifted { rm, amount: 0, .. } => self.value(rm),
            Operand::Shifted { rm, shift, amount } => {
                let reads = if shift == Shift::Rrx { C } else { 0 };
                self.emit_with_flags(Op::Shift { to: spare, shift, from: self.value(rm), amount }, reads, sets);
                Value::In(spare)
            }
            Operand::ShiftedByRegister { rm, shift, rs } => {
                self.emit_with_flags(
                    Op::ShiftByRegister { shift, from: self.value(rm), amount: self.value(rs) },
                    0,
                    sets,
                );
                SCRATCH
            }
        }
    }

    fn inverted(&mut self, to: Place, from: Value) -> Value {
        if let Value::Constant(constant) = from {
            return Value::Constant(!constant);
        }
        self.emit(Op::Not { to, from });
        Value::In(to)
    }

    fn set_sign_and_zero(&mut self, result: Place, sets: Flags) {
        if sets != 0 {
            let result = Value::In(result);
            self.emit_with_flags(Op::Logic { op: Logic::And, to: None, left: result, right: result }, 0, N | Z);
        }
    }

    fn logical(&mut self, op: AluOp, rd: Reg, rn: Reg, operand: Operand, sets: Flags) {
        let spare = if op.reads_rn() { Place::Scratch } else { place(rd) };
        let mut right = self.operand(operand, spare, sets & C);
        if matches!(op, AluOp::Bic | AluOp::Mvn | AluOp::Orn) {
            right = self.inverted(spare, right);
        }
        let logic = match op {
            AluOp::Mov | AluOp::Mvn => {
                self.copy(place(rd), right);
                return self.set_sign_and_zero(place(rd), sets);
            }
            AluOp::Eor | AluOp::Teq => Logic::Xor,
            AluOp::Orr | AluOp::Orn => Logic::Or,
            _ => Logic::And,
        };
        let to = op.writes_result().then(|| place(rd));
        self.emit_with_flags(Op::Logic { op: logic, to, left: self.value(rn), right }, 0, sets & (N | Z));
    }

    fn additive(&mut self, op: AluOp, rd: Reg, rn: Reg, operand: Operand, sets: Flags) {
        let (register, shifted) = (self.value(rn), self.operand(operand, Place::Scratch, 0));
        let (left, right) =
            if matches!(op, AluOp::Rsb | AluOp::Rsc) { (shifted, register) } else { (register, shifted) };
        let (subtract, with_carry) = (!matches!(op, AluOp::Add | AluOp::Adc | AluOp::Cmn), op.reads_carry());
        let to = op.writes_result().then(|| place(rd));
        self.emit_with_flags(Op::Add { to, left, right, subtract, with_carry }, if with_carry { C } else { 0 }, sets);
        if to == Some(Place::Core(SP)) {
            self.emit(Op::NoteStackDepth);
        }
    }

    fn multiply(&mut self, to: Place, factors: [Reg; 2], accumulate: Accumulate, sets: Flags) {
        let [left, right] = factors.map(|register| self.value(register));
        match accumulate {
            Accumulate::No => self.emit(Op::Multiply { to, left, right }),
            Accumulate::Add(ra) | Accumulate::SubtractFrom(ra) => {
                self.emit(Op::Multiply { to: Place::Scratch, left, right });
                let subtract = matches!(accumulate, Accumulate::SubtractFrom(_));
                self.emit(Op::Add { to: Some(to), left: self.value(ra), right: SCRATCH, subtract, with_carry: false });
            }
        }
        self.set_sign_and_zero(to, sets);
    }

    fn insert_bits(&mut self, rd: Reg, rn: Option<Reg>, lowest: u8, length: u8) {
        let mask = u32::MAX >> (32 - length) << lowest;
        let Some(rn) = rn else { return self.logic(Logic::And, place(rd), self.value(rd), Value::Constant(!mask)) };
        let bits = self.shifted(Place::Address, Shift::Lsl, self.value(rn), lowest);
        self.logic(Logic::And, Place::Address, bits, Value::Constant(mask));
        self.logic(Logic::And, Place::Scratch, self.value(rd), Value::Constant(!mask));
        self.logic(Logic::Or, place(rd), SCRATCH, ADDRESS);
    }
}
