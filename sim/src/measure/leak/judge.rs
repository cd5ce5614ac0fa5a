//! Takes one instruction that has run: moves its secret bits, and notes what of it a secret decided.

use super::bits::Bits;
use super::choices::truth_value;
use super::compute::Flow;
use super::costs::{any_class, factors};
use super::helium::transfer::Moved;
use super::sites::Reason;
use super::transfer::{Transfer, VectorMemory};
use super::trials::Outcome;
use super::{callers, Tracker};
use crate::isa::class::Class;
use crate::isa::cpu::Cpu;
use crate::isa::features::Feature;
use crate::isa::helium::ops::{LaneOp, VectorOp};
use crate::isa::helium::transfer::VectorTransfer;
use crate::isa::helium::{Source, Vector};
use crate::isa::instruction::{AluOp, Instruction, Operand, Operation, LR, PC, SP};
use crate::isa::usage::{bit, C};
use crate::isa::InstructionSet;
use crate::machine::Machine;
use crate::timing::bits_of;
use crate::timing::probe::Probe;
use crate::timing::shape::Shape;

impl Tracker {
    fn flow<'a>(&'a mut self, instruction: &'a Instruction) -> Flow<'a> {
        Flow { instruction, cpu: &self.before, registers: &mut self.registers }
    }

    /// That of the core's own pipeline, which need not be the one that times this run.
    fn probe(&self, instruction: &Instruction) -> Probe {
        self.trials.stopwatch.probe_of(instruction)
    }

    fn note(&mut self, instruction: &Instruction, reason: Reason, seen: Bits) {
        self.note_all(instruction, reason, &[seen]);
    }

    fn note_all(&mut self, instruction: &Instruction, reason: Reason, seen: &[Bits]) {
        let findings = &mut self.operations[self.operation];
        findings.add(instruction, reason, seen, &self.context.callers, &self.comparisons);
    }

    /// It is all of `follow`, for an instruction that calls on neither the host nor the exception model.
    #[inline]
    pub fn follow_instruction(&mut self, instruction: &Instruction, passed: bool, machine: &Machine) {
        let usage = instruction.usage;
        if let Some(hook) = self.sources.hook_of(instruction, &machine.memory) {
            self.sources.serve(hook, &self.before, &machine.memory, &mut self.memory);
        }
        let is_chosen = self.flow(instruction).is_chosen();
        let carrier = self.context.carrier.take();
        if is_chosen && usage.branches() {
            self.note(instruction, Reason::Direction, Bits::public(passed.into()));
        }
        if is_chosen && !usage.branches() {
            self.follow_choice(instruction, passed, machine);
        } else if passed || instruction.tested_register().is_some() {
            self.context.choices.forget_what_is_written(instruction);
            if usage.accesses() > 0 {
                self.transfer(instruction, false, machine);
            } else {
                self.compute(instruction, carrier, machine);
            }
        }
        if self.registers.core[usize::from(SP)] != 0 {
            // Were it left secret, so would be every later use of the stack, and all that a function restores from it.
            let secret = std::mem::take(&mut self.registers.core[usize::from(SP)]);
            self.note(instruction, Reason::Stack, Bits { value: machine.cpu.stack_pointer(), secret });
        }
        if usage.branches() {
            self.follow_branch(instruction, passed, machine);
        }
        self.trials.note(instruction, passed);
        self.operations[self.operation].instructions += 1;
    }

    #[inline]
    fn compute(&mut self, instruction: &Instruction, carrier: Option<Instruction>, machine: &Machine) {
        let usage = instruction.usage;
        let has_secret = self.registers.any(usage.reads);
        if has_secret {
            self.operations[self.operation].is_reached |= !is_copy(instruction);
            self.note_comparison(instruction);
        }
        if has_secret || instruction.uses_fpu() {
            self.judge_operands(instruction, machine);
        }
        if instruction.class == Class::Vector {
            self.operations[self.operation].is_reached |=
                self.flow(instruction).reads_secret_float() && !is_copy(instruction);
        }
        self.flow(instruction).compute();
        if has_secret && self.registers.flags.secret & C != 0 {
            if let Some(register) = carrier.and_then(|first| truth_value(&first, instruction)) {
                self.registers.core[usize::from(register)] &= 1;
            }
            self.context.carrier = (usage.flags_written != 0).then_some(*instruction);
        }
    }

    #[inline]
    fn transfer(&mut self, instruction: &Instruction, is_chosen: bool, machine: &Machine) {
        if let Operation::VectorTransfer(transfer) = &instruction.operation {
            return self.transfer_vector(instruction, transfer, is_chosen, machine);
        }
        let (address, moved_base) = self.flow(instruction).address();
        if address.is_secret() && instruction.class != Class::TableBranch {
            self.note(instruction, Reason::Address, address);
        }
        self.reads_index |= Some(address.value) == self.index_address && !self.sources.has_leases();
        let flow = Flow { instruction, cpu: &self.before, registers: &mut self.registers };
        let is_chosen = is_chosen || address.is_secret();
        let mut transfer = Transfer { flow, memory: &mut self.memory, machine, is_chosen, loaded: 0 };
        transfer.run(address.value, moved_base);
        // A function saves and restores its caller's registers, whatever they hold.
        self.operations[self.operation].is_reached |= transfer.loaded != 0 && instruction.usage.address != bit(SP);
    }

    fn transfer_vector(
        &mut self,
        instruction: &Instruction,
        transfer: &VectorTransfer,
        is_chosen: bool,
        machine: &Machine,
    ) {
        let mut flow = Flow { instruction, cpu: &self.before, registers: &mut self.registers };
        let mut memory = VectorMemory { memory: &mut self.memory, machine, loaded: 0 };
        let Moved { addresses, lanes } = flow.transfer_vector(transfer, is_chosen, &mut memory);
        self.operations[self.operation].is_reached |= memory.loaded != 0 && instruction.usage.address != bit(SP);
        if !addresses.is_empty() {
            self.note_all(instruction, Reason::Address, &addresses);
        }
        lanes.filter(|_| !is_chosen).into_iter().for_each(|active| self.note(instruction, Reason::Lanes, active));
    }

    /// For an instruction with a secret condition, other than a branch.
    fn follow_choice(&mut self, instruction: &Instruction, passed: bool, machine: &Machine) {
        let usage = instruction.usage;
        self.operations[self.operation].is_reached = true;
        let traps = matches!(instruction.class, Class::SystemCall | Class::Undefined | Class::Breakpoint);
        let class = self.probe(instruction).shape.map_or(0, |shape| shape.classify(&self.before));
        let mut time = |outcome| self.trials.time(instruction, outcome, &self.before, machine);
        if traps || usage.accesses() > 0 || time(Outcome::Skipped) != time(Outcome::Passed(class)) {
            self.note(instruction, Reason::Condition, Bits::public(passed.into()));
        } else {
            self.judge_operands(instruction, machine);
        }
        if usage.accesses() == 0 {
            let flow = Flow { instruction, cpu: &self.before, registers: &mut self.registers };
            return self.context.choices.follow(machine.set, flow);
        }
        self.context.choices.forget_what_is_written(instruction);
        self.transfer(instruction, true, machine);
        for register in (0..15).filter(|register| usage.writes >> register & 1 == 1) {
            self.registers.core[register] = u32::MAX;
        }
        bits_of(usage.floats_written).for_each(|register| self.registers.floats[register] = u32::MAX);
    }

    fn judge_operands(&mut self, instruction: &Instruction, machine: &Machine) {
        if has_unmodelled_times(instruction, machine.set) && self.flow(instruction).reads_secret_float() {
            return self.note(instruction, Reason::Operand, Bits::public(0));
        }
        let Some(registers) = factors(instruction) else { return };
        let words = registers.map(|register| self.flow(instruction).get(register));
        let has_secret = words.iter().any(|word| word.is_secret());
        let Some(shape) = has_secret.then(|| self.probe(instruction).shape).flatten() else { return };
        let (actual, trials) = (shape.classify(&self.before), &mut self.trials);
        let mut time = |class, cpu: &Cpu| trials.time(instruction, Outcome::Passed(class), cpu, machine);
        let cycles = time(actual, &self.before);
        let differs = |class, cpu: &Cpu| class != actual && time(class, cpu) != cycles;
        if any_class(shape, registers, words, &mut self.before, differs) {
            self.note(instruction, Reason::Operand, Bits::public(cycles[0] as u32));
        }
    }

    fn follow_branch(&mut self, instruction: &Instruction, passed: bool, machine: &Machine) {
        if std::mem::take(&mut self.registers.core[usize::from(PC)]) != 0 {
            self.note(instruction, Reason::Target, Bits::public(machine.cpu.at.address));
        }
        // SimpleScalar makes some loads and stores of the wrong path.
        let probe = self.probe(instruction);
        if let Some(stray) = probe.extra_access[usize::from(passed)] {
            let base = self.flow(instruction).get(stray.base);
            let is_secret = |condition| self.registers.flags.decide(condition, &self.before);
            if base.is_secret() || matches!(probe.shape, Some(Shape::Satisfies(each)) if is_secret(each)) {
                self.note(instruction, Reason::Address, base);
            }
        }
        let may_call = instruction.usage.writes & bit(LR) == 0 || !callers::is_long_jump(instruction, &machine.program);
        self.context.branch = passed.then_some((instruction.at.address, instruction.next().address, may_call));
    }

    fn note_comparison(&mut self, instruction: &Instruction) {
        use AluOp::*;
        let Operation::Alu { op: Cmp | Teq | Sub | Eor, rn, operand, .. } = instruction.operation else { return };
        let flow = self.flow(instruction);
        let comparison = match (flow.get(rn), flow.operand(operand).0) {
            (secret, Bits { value, secret: 0 }) | (Bits { value, secret: 0 }, secret) => (secret.value, value),
            _ => return,
        };
        self.comparisons = [Some(comparison), self.comparisons[0]];
    }
}

/// The chip is quicker or slower with such operands as zeros and subnormal numbers, though the model is not.
fn has_unmodelled_times(instruction: &Instruction, set: InstructionSet) -> bool {
    let divides_on_m55 = instruction.class == Class::FloatDivide && set.has(Feature::V81M);
    divides_on_m55 || matches!(instruction.operation, Operation::Double(double) if double.computes())
}

fn is_copy(instruction: &Instruction) -> bool {
    match instruction.operation {
        Operation::Alu { op: AluOp::Mov, operand: Operand::Shifted { amount: 0, .. }, .. } => true,
        Operation::Vector(Vector { op: VectorOp::Lanes(LaneOp::Or), first, second, .. }) => {
            first.map(Source::Vector) == Some(second)
        }
        _ => false,
    }
}
