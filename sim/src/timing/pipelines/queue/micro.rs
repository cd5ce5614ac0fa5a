//! How the queue model splits an instruction into micro-operations, and what each one waits for.

use crate::config::QueueConfig;
use crate::isa::class::Class;
use crate::isa::instruction::{Addressing, Condition, Instruction, Operand, Operation, Reg, RegisterList, PC};

/// A set of r0 to r15, two hidden address registers, and the flags.
pub type Resources = u32;
const ADDRESS: Resources = 1 << 16;
const BASE: Resources = 1 << 17;
pub const FLAGS: Resources = 1 << 18;
pub const RESOURCES: u32 = 19;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unit {
    #[default]
    Alu,
    Multiplier,
    /// A system call, or a coprocessor's computation on a wrong path. Neither waits for a unit.
    Other,
    /// B and BL, which use an ALU.
    Branch,
    Load,
    Store,
}

impl Unit {
    #[inline(always)]
    pub fn is_memory(self) -> bool {
        self as u8 >= Self::Load as u8
    }

    #[inline(always)]
    pub fn is_alu(self) -> bool {
        matches!(self, Self::Alu | Self::Branch)
    }

    /// It issues before older computations.
    #[inline(always)]
    pub fn is_urgent(self) -> bool {
        self as u8 >= Self::Branch as u8
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Micro {
    pub unit: Unit,
    pub reads: Resources,
    /// The register that a store stores, unless its address needs that too. Or the upper half of a long product.
    pub value: u16,
    pub writes: Resources,
}

/// The micro-operations of an instruction whose condition passes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Flow {
    length: u8,
    /// Only a swap and a block transfer have more.
    first: [Micro; 2],
    /// Those of a block transfer in their order, with four bits each.
    registers: u64,
}

fn register(number: Reg) -> Resources {
    1 << number
}

fn only_if(wanted: bool, resources: Resources) -> Resources {
    if wanted {
        resources
    } else {
        0
    }
}

fn alu(reads: Resources, writes: Resources) -> Micro {
    Micro { unit: Unit::Alu, reads, value: 0, writes }
}

fn access(load: bool, rt: Reg, address: Resources) -> Micro {
    if load {
        Micro { unit: Unit::Load, reads: address, value: 0, writes: register(rt) }
    } else {
        Micro { unit: Unit::Store, reads: address | register(rt), value: (register(rt) & !address) as u16, writes: 0 }
    }
}

fn is_shifted(operand: Operand) -> bool {
    !matches!(operand, Operand::Immediate { .. } | Operand::Shifted { amount: 0, .. })
}

/// Whether the instruction redirects fetching when it is dispatched: all that write the PC, except B and BL.
pub fn jumps(instruction: &Instruction) -> bool {
    instruction.direct_target().is_none() && instruction.usage.writes & 1 << PC != 0
}

impl Flow {
    pub fn of(config: &QueueConfig, instruction: &Instruction) -> Self {
        let flow = unconditional_flow(config, instruction);
        Self { first: flow.first.map(|micro| under_condition(micro, instruction)), ..flow }
    }

    /// Gives the micro-operation of this number, and whether it is the last.
    #[inline(always)]
    pub fn at(&self, number: u8, instruction: &Instruction, passed: bool, config: &QueueConfig) -> (Micro, bool) {
        let is_last = number + 1 == self.length;
        if passed || self.first[0].unit == Unit::Branch {
            (
                self.first
                    .get(usize::from(number))
                    .copied()
                    .unwrap_or_else(|| later(instruction, self.registers, number)),
                is_last,
            )
        } else if config.failed_condition_uses_r0 {
            (alu(register(0), register(0)), is_last)
        } else {
            (alu(FLAGS, 0), true)
        }
    }
}

fn under_condition(micro: Micro, instruction: &Instruction) -> Micro {
    Micro { reads: micro.reads | only_if(instruction.condition != Condition::Always, FLAGS), ..micro }
}

/// One that `Flow::first` has no room for.
#[inline]
fn later(instruction: &Instruction, registers: u64, number: u8) -> Micro {
    let micro = match instruction.operation {
        Operation::TransferMultiple { load, list } => of_block(load, list, registers, number),
        Operation::Swap { rm, .. } => access(false, rm, ADDRESS),
        _ => unreachable!("the others have one or two"),
    };
    under_condition(micro, instruction)
}

#[deny(clippy::wildcard_enum_match_arm)]
fn unconditional_flow(config: &QueueConfig, instruction: &Instruction) -> Flow {
    use Class::*;
    let usage = instruction.usage;
    let whole = alu(
        Resources::from(usage.reads) | only_if(usage.flags_read != 0, FLAGS),
        Resources::from(usage.writes) | only_if(usage.flags_written != 0, FLAGS),
    );
    let single = match instruction.class {
        Transfer | TransferMultiple | Swap => return memory_flow(instruction.operation, usage.address.into()),
        Alu | ShiftByRegister => Micro { reads: whole.reads | shifter_reads(instruction), ..whole },
        Multiply | MultiplyAccumulate => Micro { unit: Unit::Multiplier, ..whole },
        MultiplyLong => {
            let Operation::MultiplyLong { rn, rm, high, .. } = instruction.operation else {
                unreachable!("ARMv4 has no other of this class")
            };
            let reads = if config.accumulator_is_free { register(rn) | register(rm) } else { whole.reads };
            Micro { unit: Unit::Multiplier, reads, value: 1 << high, ..whole }
        }
        Branch => Micro { unit: Unit::Branch, writes: whole.writes & !register(PC), ..whole },
        SystemCall => Micro { unit: Unit::Other, ..whole },
        BranchExchange | Nop | Undefined => whole,
        MultiplyDsp | Divide | TransferWords | Exclusive | ClearExclusive | CompareBranch | TableBranch | IfThen
        | FloatMove | FloatMovePair | FloatArithmetic | FloatAccumulate | FloatDivide | ReadSpecial | WriteSpecial
        | MaskInterrupts | DataBarrier | InstructionBarrier | WaitForInterrupt | Breakpoint | Loop | Vector
        | VectorTransfer => {
            unreachable!("ARMv4 lacks these")
        }
    };
    Flow { length: 1, first: [single; 2], registers: 0 }
}

fn memory_flow(operation: Operation, address: Resources) -> Flow {
    match operation {
        Operation::Transfer { load, rt, addressing, .. } => {
            Flow { length: 2, first: transfer(load, rt, addressing, address), registers: 0 }
        }
        Operation::TransferMultiple { load, list } => {
            let length =
                2 * list.registers.count_ones() as u8 + u8::from(load || list.writeback) + u8::from(list.writeback);
            let registers =
                list.iter().zip((0..).step_by(4)).map(|(register, place)| u64::from(register) << place).sum();
            Flow { length, first: [0, 1].map(|number| of_block(load, list, registers, number)), registers }
        }
        Operation::Swap { rt, .. } => {
            Flow { length: 3, first: [alu(address, ADDRESS), access(true, rt, ADDRESS)], registers: 0 }
        }
        _ => unreachable!("ARMv4 has no other loads and stores"),
    }
}

/// SimpleScalar makes any shift wait for the flags, and for the register that bits 8 to 11 would name.
/// A logical operation on registers that sets the flags waits for them too.
fn shifter_reads(instruction: &Instruction) -> Resources {
    let Operation::Alu { op, set_flags, operand, .. } = instruction.operation else { return 0 };
    let merges_flags = set_flags && op.is_logical() && !matches!(operand, Operand::Immediate { .. });
    let shift_register = only_if(!instruction.at.thumb, 1 << (instruction.encoding >> 8 & 15));
    only_if(is_shifted(operand), FLAGS | shift_register) | only_if(merges_flags, FLAGS)
}

fn transfer(load: bool, rt: Reg, addressing: Addressing, address: Resources) -> [Micro; 2] {
    let base = register(addressing.rn);
    let reads = address | only_if(is_shifted(addressing.offset), FLAGS);
    let sum = if addressing.writeback { base } else { ADDRESS };
    if addressing.before {
        [alu(reads, sum), access(load, rt, sum)]
    } else {
        [access(load, rt, base), alu(reads, base)]
    }
}

/// A base that may change is copied first. Each word takes an address and an access, and writeback follows the first.
#[inline]
fn of_block(load: bool, list: RegisterList, registers: u64, number: u8) -> Micro {
    let (base, is_copied) = (register(list.rn), load || list.writeback);
    let number = match number.checked_sub(is_copied.into()) {
        None => return alu(base, BASE),
        Some(2) if list.writeback => return alu(base, base),
        Some(number) => number - u8::from(list.writeback && number > 2),
    };
    if number % 2 == 0 {
        return alu(if is_copied { BASE } else { base }, ADDRESS);
    }
    access(load, (registers >> (number / 2 * 4)) as Reg % 16, ADDRESS)
}
