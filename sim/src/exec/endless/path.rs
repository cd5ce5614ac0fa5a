//! One way that the program may go, with what is known along it.

use super::remainders::Division;
use super::values::{Cause, Slot, Value, OUTSIDE};
use super::written::Written;
use crate::isa::class::Class;
use crate::isa::cpu::Cpu;
use crate::isa::execute::{execute, first_access, Bus};
use crate::isa::instruction::{AluOp, Instruction, Location, Operand, Operation, Reg, Shift, Width, LR, PC, SP};
use crate::isa::system::{Special, System};
use crate::isa::trap::{Abort, Call, Trap};
use crate::isa::usage::{bit, Flags, ALL_FLAGS};
use crate::isa::InstructionSet;
use crate::machine::memory::Memory;
use crate::machine::nvic::Exception;

/// No memory lies here, so a handler that looks into the frame above its stack cannot be followed.
pub const HANDLER_STACK: std::ops::Range<u32> = 0xffff_0000..0xffff_8000;
const TO_THREAD: u32 = 0xffff_fff9;
const DEEPEST_CALLS: usize = 32;
const MOST_ENUMERATED: u32 = 1024;

/// The values that a result can have.
#[derive(Clone, Copy)]
pub enum Few {
    /// No other bits are set.
    Within(u32),
    Below(u32),
}

impl Few {
    pub fn values(self) -> Vec<u32> {
        match self {
            Self::Within(bits) => {
                std::iter::successors(Some(bits), |value| Some(value.checked_sub(1)? & bits)).collect()
            }
            Self::Below(end) => (0..end).collect(),
        }
    }
}

/// Why a path cannot be followed: the cause of the unknown value that it needed, if there is one.
pub type Stuck = Cause;
/// The depth of calls, the instruction, and a hash of the values that are kept apart there.
pub type Turn = (usize, u32, u64);

#[derive(Clone)]
pub struct Path {
    /// A path is moved at each step, which the box keeps cheap.
    pub cpu: Box<Cpu>,
    /// Where the calls return that have been made along it.
    pub returns: Vec<u32>,
    /// Paths with different turns are never joined.
    pub turns: Vec<Turn>,
    /// How often it has printed.
    pub outputs: u32,
    pub written: Written,
    division: Division,
    unknown: u16,
    causes: [Cause; 16],
    unknown_flags: Flags,
    cause_of_flags: Cause,
}

/// Gives out words that were chosen beforehand, and keeps the stores.
struct Script<'a> {
    loaded: std::slice::Iter<'a, Value>,
    stored: Vec<(u32, u32, Value)>,
}

impl Bus for Script<'_> {
    fn load(&mut self, _: u32, _: u32) -> Result<u32, Abort> {
        Ok(self.loaded.next().map_or(0, |value| value.unwrap_or(0)))
    }

    fn store(&mut self, address: u32, bytes: u32, value: u32) -> Result<(), Abort> {
        self.stored.push((address, bytes, Ok(value & u32::MAX >> (32 - 8 * bytes))));
        Ok(())
    }
}

/// Those that it loads or stores, word by word. None if it does more with memory than that.
fn moved_registers(instruction: &Instruction) -> Option<Vec<Reg>> {
    match instruction.operation {
        Operation::Transfer { rt, .. } => Some(vec![rt]),
        Operation::TransferPair { rt, rt2, .. } => Some(vec![rt, rt2]),
        Operation::TransferMultiple { list, .. } => Some(list.iter().collect()),
        Operation::TableBranch { .. } => Some(vec![PC]),
        Operation::FloatTransfer { .. } => Some(Vec::new()),
        _ => (instruction.usage.accesses() == 0).then(Vec::new),
    }
}

/// Nothing is known of the FPU's registers, so all that comes out of them is unknown.
pub fn is_plain_float(instruction: &Instruction) -> bool {
    matches!(
        instruction.operation,
        Operation::Float(_)
            | Operation::Double(_)
            | Operation::FloatMove { .. }
            | Operation::FloatTransfer { .. }
            | Operation::System(System::ReadFloatStatus(_) | System::WriteFloatStatus(_))
    )
}

impl From<&Cpu> for Path {
    /// The JIT may have left flags stale, and both engines must find the same.
    fn from(cpu: &Cpu) -> Self {
        let cpu = Box::new(Cpu { stack_low: cpu.stack_pointer(), plain_stack_moves: 0..u32::MAX, ..cpu.clone() });
        let (returns, turns, outputs, written, division, unknown, causes, cause_of_flags) = Default::default();
        Self {
            cpu,
            returns,
            turns,
            outputs,
            written,
            division,
            unknown,
            causes,
            unknown_flags: ALL_FLAGS,
            cause_of_flags,
        }
    }
}

impl Path {
    pub fn of_handler(interrupted: &Cpu, exception: Exception, entry: Location) -> Self {
        let mut cpu = Cpu { system: interrupted.system.clone(), ..Cpu::new(entry, HANDLER_STACK.end) };
        (cpu.system.exception, cpu.system.on_process_stack) = (exception, false);
        cpu.registers[usize::from(LR)] = TO_THREAD;
        Self { unknown: bit(SP) - 1, ..Self::from(&cpu) }
    }

    /// A byte that it has not written comes from the memory.
    pub fn read(&self, place: (u32, u32), memory: Option<&Memory>) -> Value {
        self.written.read(place, || memory.map(|memory| memory.read(place.0, place.1)).ok_or(OUTSIDE))
    }

    pub fn get(&self, register: Reg) -> Value {
        self.require(bit(register)).and(self.cpu.registers.get(usize::from(register)).copied().ok_or(OUTSIDE))
    }

    pub fn set(&mut self, register: Reg, value: Value) {
        self.division.forget(bit(register));
        match value {
            Ok(word) => {
                (self.cpu.registers[usize::from(register)], self.unknown) = (word, self.unknown & !bit(register))
            }
            Err(cause) => self.lose(bit(register), cause),
        }
    }

    pub fn lose(&mut self, registers: u16, cause: Cause) {
        self.unknown |= registers;
        (0..=PC).filter(|each| registers & bit(*each) != 0).for_each(|each| self.causes[usize::from(each)] = cause);
    }

    pub fn lose_flags(&mut self, flags: Flags, cause: Cause) {
        if flags != 0 {
            (self.unknown_flags, self.cause_of_flags) = (self.unknown_flags | flags, cause);
        }
    }

    fn require(&self, registers: u16) -> Result<(), Cause> {
        if registers & self.unknown == 0 {
            return Ok(());
        }
        let lacking = (0..=PC).filter(|each| registers & self.unknown & bit(*each) != 0);
        Err(lacking.map(|each| self.causes[usize::from(each)]).reduce(Cause::with).unwrap_or(OUTSIDE))
    }

    pub fn first_access(&self, instruction: &Instruction) -> Result<(u32, u32), Stuck> {
        self.require(instruction.usage.address)?;
        first_access(instruction, &self.cpu).filter(|(address, bytes)| address % bytes == 0).ok_or(OUTSIDE)
    }

    /// Why it is not known whether the instruction is to run.
    pub fn doubt(&self, instruction: &Instruction) -> Option<Cause> {
        let tested = instruction.tested_register().and_then(|register| self.get(register).err());
        tested.or((instruction.condition.flags() & self.unknown_flags != 0).then_some(self.cause_of_flags))
    }

    /// The paths on which the instruction is to run, and those on which it has been skipped.
    pub fn split_on_condition(self, instruction: &Instruction) -> (Vec<Self>, Vec<Self>) {
        let open = instruction.condition.flags() & self.unknown_flags;
        let doubt = self.doubt(instruction);
        let (passing, mut failing): (Vec<_>, Vec<_>) = if doubt.is_none() {
            [self].into_iter().partition(|path| path.cpu.passes(instruction))
        } else if instruction.usage.branches() {
            (vec![self.clone()], vec![self])
        } else {
            // The rest of an IT block must take the same side.
            let settle = |flags: Flags| {
                let mut path = Self { unknown_flags: self.unknown_flags & !open, ..self.clone() };
                path.cpu.set_flags(self.cpu.flags() & !(u32::from(open) << 28) | u32::from(flags) << 28);
                path
            };
            (0..=open).filter(|flags| flags & !open == 0).map(settle).partition(|path| path.cpu.passes(instruction))
        };
        for path in &mut failing {
            path.cpu.pass_over(instruction);
            if instruction.class == Class::Loop {
                path.set(LR, doubt.map_or(Ok(path.cpu.registers[usize::from(LR)]), Err));
            }
        }
        (passing, failing)
    }

    /// The register that the instruction is about to write, if that can only get a few values. It must see each one.
    pub fn narrow_result(&mut self, instruction: &Instruction) -> Option<(Reg, Few)> {
        let mut division = std::mem::take(&mut self.division);
        let remainder = division.follow(instruction, |register| self.get(register).ok());
        self.division = division;
        if let Some((register, divisor)) = remainder {
            return (divisor <= MOST_ENUMERATED && register < SP).then_some((register, Few::Below(divisor)));
        }
        let (register, bits) = match instruction.operation {
            Operation::Alu { op: AluOp::And, rd, operand: Operand::Immediate { value, .. }, .. } => (rd, value),
            Operation::Alu { op: AluOp::And, rd, rn, operand: Operand::Shifted { rm, amount, .. }, .. } => {
                let known = |register| self.get(register).ok();
                (rd, known(rn).or(known(rm).filter(|_| amount == 0))?)
            }
            Operation::Alu {
                op: AluOp::Mov, rd, operand: Operand::Shifted { shift: Shift::Lsr, amount, .. }, ..
            } => (rd, u32::MAX.checked_shr(amount.into())?),
            Operation::ExtractBits { signed: false, rd, length, .. } => (rd, u32::MAX >> (32 - length)),
            Operation::Extend { width: Width::Byte, rd, addend: None, .. }
            | Operation::Transfer { load: true, width: Width::Byte, rt: rd, .. } => (rd, 0xff),
            _ => return None,
        };
        (bits.count_ones() <= MOST_ENUMERATED.ilog2() && register < SP).then_some((register, Few::Within(bits)))
    }

    /// Gives its stores.
    pub fn run(
        &mut self,
        set: InstructionSet,
        instruction: &Instruction,
        loaded: &[Value],
    ) -> Result<Vec<(u32, u32, Value)>, Stuck> {
        let (mut usage, moved) = (instruction.usage, moved_registers(instruction).ok_or(OUTSIDE)?);
        let mut inputs = self.require(usage.reads);
        if usage.flags_read & self.unknown_flags != 0 {
            inputs = inputs.and(Err(self.cause_of_flags));
        }
        match instruction.operation {
            Operation::FloatSpecialMove { .. } => return Err(OUTSIDE),
            _ if usage.accesses() > 0 => inputs = Ok(self.first_access(instruction).map(drop)?),
            _ if instruction.uses_fpu() => inputs = Err(OUTSIDE),
            Operation::System(System::Write { special: Special::Stack { .. } | Special::Control, .. }) => {
                return Err(OUTSIDE)
            }
            Operation::System(System::Write { .. }) | Operation::WriteFlags(_) => inputs?,
            Operation::System(System::Read {
                special: Special::Stack { .. } | Special::Status { .. } | Special::Control,
                ..
            })
            | Operation::ReadStatus { .. }
            | Operation::Dsp(_) => inputs = Err(OUTSIDE),
            Operation::CompareBranch { .. } => inputs = Ok(()),
            // Its target is known whatever the count is, and an unknown count stays so.
            Operation::Loop(_) if usage.branches() => (usage.writes, inputs) = (bit(PC), Ok(())),
            _ => {}
        }
        let mut script = Script { loaded: loaded.iter(), stored: Vec::new() };
        match execute(set, instruction, &mut self.cpu, &mut script) {
            Ok(()) | Err(Trap::Call(Call::WaitForInterrupt | Call::WaitForEvent | Call::SendEvent)) => {}
            Err(_) => return Err(OUTSIDE),
        }
        for (index, (.., value)) in script.stored.iter_mut().enumerate() {
            *value = moved.get(index).map_or(Err(OUTSIDE), |register| self.require(bit(*register))).and(*value);
        }
        (self.unknown, self.unknown_flags) = (self.unknown & !usage.writes, self.unknown_flags & !usage.flags_written);
        if let Err(cause) = inputs {
            self.lose(usage.writes, cause);
            self.lose_flags(usage.flags_written, cause);
        }
        for (register, word) in moved.iter().zip(loaded) {
            word.err().into_iter().for_each(|cause| self.lose(bit(*register), cause));
        }
        if instruction.is_call() {
            self.returns.push(instruction.next().address);
        } else {
            self.note_return();
        }
        self.require(bit(SP) | bit(PC))?;
        (self.returns.len() <= DEEPEST_CALLS).then_some(script.stored).ok_or(OUTSIDE)
    }

    pub fn note_return(&mut self) {
        if self.returns.last() == Some(&self.cpu.at.address) {
            self.returns.pop();
        }
    }

    /// Forgets what lies below the stack pointer, the turns of functions that have returned, and any division.
    pub fn tidy(&mut self) {
        let (pointer, calls) = (self.cpu.stack_pointer(), self.returns.len());
        self.written.forget(std::mem::replace(&mut self.cpu.stack_low, pointer)..pointer);
        self.turns.retain(|(depth, ..)| *depth <= calls);
        self.division = Division::default();
    }

    fn differences(&self, other: &Self) -> (u16, Flags) {
        let differs =
            |register: &Reg| self.cpu.registers[usize::from(*register)] != other.cpu.registers[usize::from(*register)];
        let flags = ((self.cpu.flags() ^ other.cpu.flags()) >> 28) as Flags;
        ((0..PC).filter(differs).fold(other.unknown, |all, each| all | bit(each)), flags | other.unknown_flags)
    }

    /// Whether it can go wherever the other can.
    pub fn covers(&self, other: &Self) -> bool {
        let (registers, flags) = self.differences(other);
        registers & !self.unknown == 0 && flags & !self.unknown_flags == 0 && self.written.covers(&other.written)
    }

    /// Forgets all that the other does not agree with. `lose` gives the cause for a slot that both knew.
    pub fn widen(&mut self, other: &Self, mut lose: impl FnMut(Slot) -> Cause) {
        let (registers, flags) = self.differences(other);
        let lost = registers & !self.unknown;
        for register in (0..PC).filter(|each| lost & bit(*each) != 0) {
            self.lose(bit(register), other.get(register).err().unwrap_or_else(|| lose(Slot::Register(register))));
        }
        self.lose_flags(flags & !self.unknown_flags, other.cause_of_flags);
        self.written.widen(&other.written, |address| lose(Slot::Byte(address)));
    }
}
