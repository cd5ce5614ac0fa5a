//! Whether the fetch unit has guessed where a branch goes.

use crate::config::PredictorKind;
use crate::isa::instruction::{AluOp, Instruction, Operand, Operation, LR, SP};
use crate::isa::usage::bit;
use crate::timing::predictors::branch_cache::{Branch, OpenJump};
use crate::timing::{Hardware, Question, Step};

/// Whether its target comes from a register or from memory, and it is no return.
pub fn is_computed(instruction: &Instruction) -> bool {
    match instruction.operation {
        Operation::Branch { .. } | Operation::CompareBranch { .. } => false,
        Operation::BranchExchange { rm, link } => link || rm != LR,
        Operation::Alu { op, operand, .. } => op != AluOp::Mov || operand != Operand::register(LR),
        _ => instruction.usage.address != bit(SP),
    }
}

/// For a branch that was taken.
pub fn left_open(instruction: &Instruction) -> OpenJump {
    if is_computed(instruction) {
        OpenJump::at(instruction.at.address)
    } else {
        OpenJump::NONE
    }
}

/// For a conditional branch.
pub fn direction(step: Step) -> Branch {
    let address = step.instruction.at.address;
    let goes_back = step.instruction.direct_target().is_some_and(|target| target.address <= address);
    Branch { address, goes_back, taken: step.passed }
}

pub fn foresees_direction(kind: PredictorKind, step: Step, hardware: &mut impl Hardware) -> bool {
    match kind {
        _ if !step.instruction.is_conditional() => true,
        PredictorKind::Perfect => true,
        PredictorKind::Taken => step.passed,
        PredictorKind::NotTaken => !step.passed,
        _ => hardware.ask(Question::Guess(direction(step))) == 0,
    }
}

pub fn foresees_target(kind: PredictorKind, jump: Branch, hardware: &mut impl Hardware) -> bool {
    kind == PredictorKind::Perfect || kind.has_tables() && hardware.ask(Question::Guess(jump)) == 0
}
