//! What a profile is made from. An event holds no register's value, so the JIT can remember it and give it again.

use crate::isa::instruction::{AluOp, Instruction, Operand, Operation, LR, PC, SP};
use crate::isa::usage::bit;
use crate::timing::{Cause, Step};

#[derive(Clone, Copy)]
pub enum Event {
    /// Comes before the instruction is timed.
    Instruction {
        address: u32,
        flow: Flow,
    },
    Cycles {
        cycles: u64,
        cause: Cause,
        instructions_ago: u8,
    },
}

/// What an instruction did to the flow of control. `next` is the address after it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Flow {
    Straight,
    /// With the new value of LR, if it was computed from the PC.
    SetsLink(Option<u32>),
    Call {
        next: u32,
    },
    Jump {
        next: u32,
        is_direct: bool,
    },
    /// Took the PC from the stack.
    Pop,
}

impl Event {
    pub fn of_step(step: Step) -> Self {
        let flow = if step.passed { flow_of(step.instruction) } else { Flow::Straight };
        Self::Instruction { address: step.instruction.at.address, flow }
    }
}

fn flow_of(instruction: &Instruction) -> Flow {
    let (usage, next) = (instruction.usage, instruction.next().address);
    if instruction.is_call() {
        Flow::Call { next }
    } else if usage.branches() && usage.reads & usage.writes & bit(SP) != 0 {
        Flow::Pop
    } else if usage.branches() {
        Flow::Jump { next, is_direct: instruction.direct_target().is_some() }
    } else if usage.writes & bit(LR) != 0 {
        Flow::SetsLink(address_from_pc(instruction).map(|address| address & !1))
    } else {
        Flow::Straight
    }
}

fn address_from_pc(instruction: &Instruction) -> Option<u32> {
    let Operation::Alu { op, rn, operand, .. } = instruction.operation else { return None };
    match (op, rn, operand) {
        (AluOp::Mov, _, source) if source == Operand::register(PC) => Some(instruction.pc_value()),
        (AluOp::Add, PC, Operand::Immediate { value, .. }) => Some(instruction.pc_value().wrapping_add(value)),
        _ => None,
    }
}
