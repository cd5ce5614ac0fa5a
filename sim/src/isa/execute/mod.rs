//! The meaning of each instruction.

mod m_profile;
mod v81m;

pub use m_profile::divide;

use super::cpu::Cpu;
use super::features::Feature;
use super::instruction::{
    Accumulate, Addressing, AluOp, Instruction, Location, LongMultiply, Operand, Operation, Reg, RegisterList, Shift,
    Width, LR, PC, SP,
};
use super::system::System;
use super::thumb::v8m;
use super::trap::{Abort, Call, Trap};
use super::usage::bit;
use super::InstructionSet;

const USER_MODE: u32 = 0x10;

/// Memory as instructions see it. Values are zero-extended.
pub trait Bus {
    fn load(&mut self, address: u32, bytes: u32) -> Result<u32, Abort>;
    fn store(&mut self, address: u32, bytes: u32, value: u32) -> Result<(), Abort>;

    /// A vector's transfer has `made` so many loads or stores, and is timed as a byte at each address in their place.
    fn time_as(&mut self, _made: usize, _store: bool, _addresses: &[u32]) {}
}

/// Runs an instruction whose condition has passed, and moves `cpu.at` on, unless it aborts.
pub fn execute(set: InstructionSet, instruction: &Instruction, cpu: &mut Cpu, bus: &mut impl Bus) -> Result<(), Trap> {
    cpu.at = instruction.next();
    let is_limited = cpu.system.stack_limit != 0 && instruction.usage.writes & bit(SP) != 0;
    let mut execution = Execution { set, instruction, cpu, bus };
    let outcome = if is_limited { execution.run_above_stack_limit() } else { execution.run() };
    if let Err(Trap::Abort(_)) = outcome {
        cpu.at = instruction.at;
    }
    outcome
}

/// The same in the caller's own code, if it is a sum or a logical operation that has nothing to do with the PC or SP.
/// Gives whether it is. It leaves `cpu.at` alone.
#[inline(always)]
pub fn execute_arithmetic(set: InstructionSet, instruction: &Instruction, cpu: &mut Cpu) -> bool {
    let Operation::Alu { op, set_flags, rd, rn, operand } = instruction.operation else { return false };
    let is_plain = (instruction.usage.reads | instruction.usage.writes) & (bit(PC) | bit(SP)) == 0;
    if is_plain {
        Execution { set, instruction, cpu, bus: &mut NoMemory }.alu(op, set_flags, rd, rn, operand);
    }
    is_plain
}

struct NoMemory;

impl Bus for NoMemory {
    fn load(&mut self, address: u32, _: u32) -> Result<u32, Abort> {
        Err(Abort::WildLoad(address))
    }

    fn store(&mut self, address: u32, _: u32, _: u32) -> Result<(), Abort> {
        Err(Abort::WildStore(address))
    }
}

/// The address and size of the first access that an instruction would make. Any more follow it word by word.
/// Those of a vector need not: see `VectorTransfer::elements`.
pub fn first_access(instruction: &Instruction, cpu: &Cpu) -> Option<(u32, u32)> {
    let reader = Reader { instruction, cpu };
    let bytes = match instruction.operation {
        Operation::Transfer { width, .. } => width.bytes(),
        Operation::HalfTransfer { .. } => 2,
        _ => 4,
    };
    match instruction.operation {
        Operation::TransferMultiple { list, .. } => {
            Some((reader.get(list.rn).wrapping_add_signed(list.first_offset()), 4))
        }
        Operation::VectorTransfer(ref transfer) => transfer.first_access(cpu),
        Operation::Swap { width, rn, .. } => Some((reader.get(rn), width.bytes())),
        Operation::TableBranch { width, rn, rm } => Some((reader.table_entry(width, rn, rm), width.bytes())),
        Operation::System(
            System::LoadExclusive { width, rn, offset, .. } | System::StoreExclusive { width, rn, offset, .. },
        ) => Some((reader.get(rn).wrapping_add(offset.into()), width.bytes())),
        _ => instruction.addressing().map(|addressing| (reader.addresses(addressing).0, bytes)),
    }
}

/// The barrel shifter, for any amount up to 255. Gives the result and the carry out.
pub fn shift(value: u32, kind: Shift, amount: u32, carry: bool) -> (u32, bool) {
    if amount == 0 {
        return (value, carry);
    }
    let right = |wide: i64| ((wide >> amount.min(33)) as u32, wide >> (amount.min(33) - 1) & 1 == 1);
    match kind {
        Shift::Lsl => {
            let wide = u64::from(value) << amount.min(33);
            (wide as u32, wide >> 32 & 1 == 1)
        }
        Shift::Lsr => right(value.into()),
        Shift::Asr => right((value as i32).into()),
        Shift::Ror => (value.rotate_right(amount), value.rotate_right(amount) >> 31 == 1),
        Shift::Rrx => (value >> 1 | u32::from(carry) << 31, value & 1 == 1),
    }
}

/// Gives the sum, the carry and the overflow.
pub fn add(left: u32, right: u32, carry: bool) -> (u32, bool, bool) {
    let wide = u64::from(left) + u64::from(right) + u64::from(carry);
    let sum = wide as u32;
    (sum, wide >> 32 == 1, ((left ^ sum) & (right ^ sum)) >> 31 == 1)
}

/// `sum` is the low and the high word of what it may accumulate.
pub fn long_product(kind: LongMultiply, sum: [u32; 2], factors: [u32; 2]) -> u64 {
    let [first, second] = factors.map(|value| if kind.is_signed() { value as i32 as u64 } else { value.into() });
    let [low, high] = sum.map(u64::from);
    let addend = match kind {
        LongMultiply::Umull | LongMultiply::Smull => 0,
        LongMultiply::Umlal | LongMultiply::Smlal => high << 32 | low,
        LongMultiply::Umaal => high + low,
    };
    first.wrapping_mul(second).wrapping_add(addend)
}

/// The operands of an instruction.
#[derive(Clone, Copy)]
struct Reader<'a> {
    instruction: &'a Instruction,
    cpu: &'a Cpu,
}

impl Reader<'_> {
    fn get(self, register: Reg) -> u32 {
        match register {
            PC => self.instruction.pc_value(),
            _ => self.cpu.registers[usize::from(register)],
        }
    }

    /// Gives the value and the shifter's carry.
    #[inline(always)]
    fn operand(self, operand: Operand) -> (u32, bool) {
        let carry = self.cpu.carry;
        match operand {
            Operand::Immediate { value, carry: forced } => (value, forced.unwrap_or(carry)),
            Operand::Shifted { rm, shift: kind, amount } => shift(self.get(rm), kind, amount.into(), carry),
            Operand::ShiftedByRegister { rm, shift: kind, rs } => shift(self.get(rm), kind, self.get(rs) & 0xff, carry),
        }
    }

    /// Gives the address to access and the base after writeback.
    fn addresses(self, addressing: Addressing) -> (u32, u32) {
        let (base, offset) = (self.get(addressing.rn), self.operand(addressing.offset).0);
        let moved = if addressing.add { base.wrapping_add(offset) } else { base.wrapping_sub(offset) };
        (if addressing.before { moved } else { base }, moved)
    }

    fn table_entry(self, width: Width, rn: Reg, rm: Reg) -> u32 {
        self.get(rn).wrapping_add(self.get(rm).wrapping_mul(width.bytes()))
    }
}

struct Execution<'a, B> {
    set: InstructionSet,
    instruction: &'a Instruction,
    cpu: &'a mut Cpu,
    bus: &'a mut B,
}

impl<B: Bus> Execution<'_, B> {
    #[deny(clippy::wildcard_enum_match_arm)]
    fn run(&mut self) -> Result<(), Trap> {
        match self.instruction.operation {
            Operation::Alu { op, set_flags, rd, rn, operand } => self.alu(op, set_flags, rd, rn, operand),
            Operation::Multiply { rd, rn, rm, accumulate, set_flags } => {
                let product = self.get(rn).wrapping_mul(self.get(rm));
                let result = match accumulate {
                    Accumulate::No => product,
                    Accumulate::Add(ra) => self.get(ra).wrapping_add(product),
                    Accumulate::SubtractFrom(ra) => self.get(ra).wrapping_sub(product),
                };
                self.set(rd, result);
                if set_flags {
                    self.set_sign_and_zero(result);
                }
            }
            Operation::MultiplyLong { kind, low, high, rn, rm, set_flags } => {
                let result = long_product(kind, [self.get(low), self.get(high)], [self.get(rn), self.get(rm)]);
                self.set(low, result as u32);
                self.set(high, (result >> 32) as u32);
                if set_flags {
                    (self.cpu.negative, self.cpu.zero) = (result >> 63 == 1, result == 0);
                }
            }
            Operation::Transfer { load, width, rt, addressing } => self.transfer(load, width, rt, addressing)?,
            Operation::TransferPair { load, rt, rt2, addressing } => {
                let (address, moved_base) = self.read().addresses(addressing);
                self.transfer_words(load, address, [rt, rt2].into_iter())?;
                self.write_back(addressing.writeback, addressing.rn, moved_base);
            }
            Operation::TransferMultiple { load, list } => self.transfer_multiple(load, list)?,
            Operation::Swap { width, rt, rm, rn } => {
                let old = self.load(self.get(rn), width)?;
                self.store(self.get(rn), width, self.get(rm))?;
                self.set(rt, old);
            }
            Operation::Branch { target, link } => {
                self.link(link);
                self.set(PC, target);
            }
            Operation::BranchExchange { rm, link } => {
                let target = self.get(rm);
                if target & 1 == 0 && self.instruction.may_leave_secure_state() {
                    return Err(Abort::Unmodelled("a branch to Non-secure code").into());
                }
                self.link(link);
                self.cpu.at = Location::from_pointer(target);
            }
            Operation::CompareBranch { target, .. } => self.set(PC, target),
            Operation::ReadStatus { rd } => self.set(rd, self.cpu.flags() | USER_MODE),
            Operation::WriteFlags(operand) => self.cpu.set_flags(self.read().operand(operand).0),
            Operation::MoveTop { rd, value } => self.set(rd, u32::from(value) << 16 | self.get(rd) & 0xffff),
            Operation::Extend { width, rd, rm, rotation, addend } => self.extend(width, rd, rm, rotation, addend),
            Operation::ExtractBits { signed, rd, rn, lowest, length } => {
                self.extract_bits(signed, rd, rn, lowest, length)
            }
            Operation::InsertBits { rd, rn, lowest, length } => self.insert_bits(rd, rn, lowest, length),
            Operation::Unary { op, rd, rm } => self.set(rd, op.of(self.get(rm))),
            Operation::Divide { rm, .. } if self.cpu.system.traps_division && self.get(rm) == 0 => {
                return Err(Abort::DivisionByZero.into())
            }
            Operation::Divide { signed, rd, rn, rm } => self.set(rd, divide(signed, self.get(rn), self.get(rm))),
            Operation::TableBranch { width, rn, rm } => {
                let halfwords = self.load(self.read().table_entry(width, rn, rm), width)?;
                self.set(PC, self.get(PC).wrapping_add(2 * halfwords));
            }
            Operation::Dsp(dsp) => self.dsp(dsp),
            Operation::Float(float) => float.execute(self.cpu),
            Operation::Double(double) => double.execute(self.cpu),
            Operation::FloatMove { to_core, first, rt, rt2 } => self.move_floats(to_core, first, rt, rt2),
            Operation::FloatTransfer { load, first, count, addressing, .. } => {
                self.transfer_floats(load, first, count, addressing)?
            }
            Operation::Half(half) => half.execute(self.cpu),
            Operation::HalfTransfer { load, register, addressing } => self.transfer_half(load, register, addressing)?,
            Operation::Select(select) => select.execute(self.cpu),
            Operation::LongShift(shift) => shift.execute(self.cpu),
            Operation::Loop(each) => self.run_loop(each)?,
            Operation::Clear { registers, status } => self.clear(registers, status),
            Operation::ClearFloats { first, count } => self.clear_floats(first, count),
            Operation::FloatSpecialMove { to_core, special, rt } => self.move_float_special(to_core, special, rt),
            Operation::FloatSpecialTransfer { load, special, addressing } => {
                self.transfer_float_special(load, special, addressing)?
            }
            Operation::LaneMove(each) => each.apply(&mut self.cpu.registers, &mut self.cpu.float_registers),
            Operation::Vector(ref vector) => vector.execute(self.cpu),
            Operation::VectorTransfer(ref transfer) => self.transfer_vector(transfer)?,
            Operation::System(system) => self.system(system)?,
            Operation::SystemCall(number) => return Err(Trap::Call(Call::Supervisor(number))),
            Operation::IfThen(_) | Operation::Nop => {}
            Operation::Undefined => {
                let Instruction { at, encoding, size, .. } = *self.instruction;
                let name = v8m::unmodelled(encoding).filter(|_| self.set.has(Feature::V8M));
                return Err(name
                    .map_or(Abort::Undefined { at, encoding, size, set: self.set }, Abort::Unmodelled)
                    .into());
            }
        }
        Ok(())
    }

    fn read(&self) -> Reader<'_> {
        Reader { instruction: self.instruction, cpu: self.cpu }
    }

    fn get(&self, register: Reg) -> u32 {
        self.read().get(register)
    }

    fn set(&mut self, register: Reg, value: u32) {
        match register {
            PC => self.cpu.at = Location::aligned(value, self.instruction.at.thumb),
            SP => self.cpu.move_stack(value),
            _ => self.cpu.registers[usize::from(register)] = value,
        }
    }

    /// Sets a register to its own value plus an offset, which keeps the stack pointer on its stack.
    fn write_back(&mut self, wanted: bool, register: Reg, value: u32) {
        match register {
            _ if !wanted => {}
            SP => self.cpu.adjust_stack(value),
            _ => self.set(register, value),
        }
    }

    fn set_loaded(&mut self, register: Reg, value: u32) {
        if register == PC && self.set.has(Feature::InterworkingLoads) {
            self.cpu.at = Location::from_pointer(value);
        } else {
            self.set(register, value);
        }
    }

    fn link(&mut self, wanted: bool) {
        if wanted {
            self.set(LR, self.instruction.next().pointer());
        }
    }

    fn set_sign_and_zero(&mut self, result: u32) {
        (self.cpu.negative, self.cpu.zero) = (result >> 31 == 1, result == 0);
    }

    #[inline(always)]
    fn alu(&mut self, op: AluOp, set_flags: bool, rd: Reg, rn: Reg, operand: Operand) {
        let left = self.get(rn);
        let (right, shifter_carry) = self.read().operand(operand);
        let logical = |result| (result, shifter_carry, self.cpu.overflow);
        let (result, carry, overflow) = match op {
            AluOp::And | AluOp::Tst => logical(left & right),
            AluOp::Eor | AluOp::Teq => logical(left ^ right),
            AluOp::Orr => logical(left | right),
            AluOp::Orn => logical(left | !right),
            AluOp::Bic => logical(left & !right),
            AluOp::Mov => logical(right),
            AluOp::Mvn => logical(!right),
            AluOp::Add | AluOp::Cmn => add(left, right, false),
            AluOp::Adc => add(left, right, self.cpu.carry),
            AluOp::Sub | AluOp::Cmp => add(left, !right, true),
            AluOp::Sbc => add(left, !right, self.cpu.carry),
            AluOp::Rsb => add(right, !left, true),
            AluOp::Rsc => add(right, !left, self.cpu.carry),
        };
        if set_flags {
            self.set_sign_and_zero(result);
            (self.cpu.carry, self.cpu.overflow) = (carry, overflow);
        }
        if rd == rn && matches!(op, AluOp::Add | AluOp::Sub) {
            self.write_back(true, rd, result);
        } else if op.writes_result() {
            self.set(rd, result);
        }
    }

    /// The address that reaches memory.
    fn aligned(&self, address: u32, bytes: u32) -> Result<u32, Abort> {
        let must_align = || self.cpu.system.traps_unaligned || self.instruction.is_ordered();
        if address % bytes == 0 || self.set.has(Feature::UnalignedAccess) && !must_align() {
            Ok(address)
        } else if bytes == 4 && self.set.has(Feature::RotatingLoads) {
            Ok(address & !3)
        } else {
            Err(Abort::Unaligned(address))
        }
    }

    fn load(&mut self, address: u32, width: Width) -> Result<u32, Abort> {
        let aligned = self.aligned(address, width.bytes())?;
        let value = self.bus.load(aligned, width.bytes())?;
        Ok(match width {
            Width::SignedByte => value as i8 as u32,
            Width::SignedHalf => value as i16 as u32,
            _ => value.rotate_right(8 * (address - aligned)),
        })
    }

    fn store(&mut self, address: u32, width: Width, value: u32) -> Result<(), Abort> {
        self.bus.store(self.aligned(address, width.bytes())?, width.bytes(), value)
    }

    fn transfer(&mut self, load: bool, width: Width, rt: Reg, addressing: Addressing) -> Result<(), Abort> {
        let (address, moved_base) = self.read().addresses(addressing);
        if load {
            let value = self.load(address, width)?;
            self.set_loaded(rt, value);
        } else {
            self.store(address, width, self.get(rt))?;
        }
        self.write_back(addressing.writeback, addressing.rn, moved_base);
        Ok(())
    }

    fn transfer_words(&mut self, load: bool, first: u32, registers: impl Iterator<Item = Reg>) -> Result<(), Abort> {
        if first % 4 != 0 && !self.set.has(Feature::RotatingLoads) {
            return Err(Abort::Unaligned(first));
        }
        let mut address = first & !3;
        for register in registers {
            if load {
                let value = self.bus.load(address, 4)?;
                self.set_loaded(register, value);
            } else {
                self.bus.store(address, 4, self.get(register))?;
            }
            address = address.wrapping_add(4);
        }
        Ok(())
    }

    fn transfer_multiple(&mut self, load: bool, list: RegisterList) -> Result<(), Abort> {
        let base = self.get(list.rn);
        self.transfer_words(load, base.wrapping_add_signed(list.first_offset()), list.iter())?;
        self.write_back(list.writeback, list.rn, base.wrapping_add_signed(list.stride()));
        Ok(())
    }
}
