//! From instructions to the IR: conditions, branches and the ways out.

mod data;
mod helium;
mod transfer;
mod v81m;

use super::{flags, Guard, Handover, Logic, Node, Op, Place, Test, Value};
use crate::exec::jit::trace::{Route, Site, Trace};
use crate::isa::class::Class;
use crate::isa::features::Feature;
use crate::isa::instruction::{Condition, Instruction, Location, Operation, Reg, LR, PC, SP};
use crate::isa::system::{Special, System};
use crate::isa::usage::{bit, Flags, ALL_FLAGS};
use crate::isa::v81m::Loop;
use crate::machine::Machine;
use crate::timing::memory::access::Access;

const ADDRESS: Value = Value::In(Place::Address);
const SCRATCH: Value = Value::In(Place::Scratch);

/// The interpreter runs the others: those that trap, or change what the machine watches.
#[deny(clippy::wildcard_enum_match_arm)]
pub fn can_translate(instruction: &Instruction) -> bool {
    use Class::*;
    let usage = instruction.usage;
    match instruction.class {
        Nop => instruction.operation == Operation::Nop,
        BranchExchange if instruction.may_leave_secure_state() => false,
        _ if v81m::needs_interpreter(instruction) => false,
        Class::Loop | Vector | VectorTransfer => true,
        Transfer if instruction.drops_privilege() => false,
        Alu | ShiftByRegister => !(usage.branches() && usage.flags_written != 0),
        Transfer | TransferWords | TransferMultiple => transfer::is_plain(instruction),
        ReadSpecial => matches!(instruction.operation, Operation::System(System::Read { .. })),
        Exclusive => usage.writes & (bit(SP) | bit(PC) | if usage.stores > 0 { usage.address } else { 0 }) == 0,
        Branch | ClearExclusive | DataBarrier | InstructionBarrier => true,
        Multiply | MultiplyAccumulate | MultiplyLong | MultiplyDsp | Divide | CompareBranch | BranchExchange
        | TableBranch | IfThen | FloatMove | FloatMovePair | FloatArithmetic | FloatAccumulate | FloatDivide => true,
        WriteSpecial | MaskInterrupts => changes_mask(instruction) || sets_process_stack(instruction),
        Swap | WaitForInterrupt | Breakpoint | SystemCall | Undefined => false,
    }
}

/// PRIMASK and BASEPRI decide only when the next interrupt comes.
pub fn changes_mask(instruction: &Instruction) -> bool {
    use Special::{Basepri, BasepriMax, Primask};
    matches!(
        instruction.operation,
        Operation::System(
            System::Mask { faults: false, .. } | System::Write { special: Primask | Basepri | BasepriMax, .. }
        )
    )
}

/// As a handler does to switch tasks, while it runs on the main stack.
pub fn sets_process_stack(instruction: &Instruction) -> bool {
    matches!(instruction.operation, Operation::System(System::Write { special: Special::Stack { process: true }, .. }))
}

/// One instruction of a trace, and the nodes that it has so far.
struct Lowering<'a> {
    machine: &'a Machine,
    site: &'a Site,
    trace: usize,
    /// The trace's sites up to this one.
    so_far: &'a [Site],
    /// A store may change an instruction of this trace into one that reads any flag.
    may_be_rewritten: bool,
    nodes: Vec<Node>,
}

pub fn lower(trace: &Trace, number: usize, machine: &Machine) -> Vec<Node> {
    let may_be_rewritten = trace.sites.iter().any(|site| !site.is_fixed);
    let mut nodes = Vec::with_capacity(4 * trace.sites.len());
    for (index, site) in trace.sites.iter().enumerate() {
        let mut lowering =
            Lowering { machine, site, trace: number, so_far: &trace.sites[..=index], may_be_rewritten, nodes };
        lowering.instruction();
        if index + 1 == trace.sites.len() {
            lowering.leave(false);
        }
        nodes = lowering.nodes;
    }
    nodes
}

/// A value for the PC goes to `Scratch`, where `Op::Leave` finds it.
fn place(register: Reg) -> Place {
    if register == PC {
        Place::Scratch
    } else {
        Place::Core(register)
    }
}

impl Lowering<'_> {
    fn emit(&mut self, op: Op) {
        self.emit_with_flags(op, 0, 0);
    }

    fn emit_with_flags(&mut self, op: Op, reads: Flags, sets: Flags) {
        self.nodes.push(Node::new(op, reads, sets));
    }

    fn body(&mut self, emit: impl FnOnce(&mut Self)) -> Vec<Node> {
        let start = self.nodes.len();
        emit(self);
        self.nodes.split_off(start)
    }

    fn value(&self, register: Reg) -> Value {
        match register {
            PC => Value::Constant(self.site.instruction.pc_value()),
            _ => Value::In(Place::Core(register)),
        }
    }

    fn copy(&mut self, to: Place, from: Value) {
        if Value::In(to) != from {
            self.emit(Op::Move { to, from });
        }
    }

    fn add(&mut self, to: Place, left: Value, right: Value) {
        self.emit(Op::Add { to: Some(to), left, right, subtract: false, with_carry: false });
    }

    fn logic(&mut self, op: Logic, to: Place, left: Value, right: Value) {
        self.emit(Op::Logic { op, to: Some(to), left, right });
    }

    fn handover(&self) -> Handover {
        let route = Route::through(&self.so_far[..self.so_far.len() - 1], self.trace, false);
        Handover { at: self.site.instruction.at, route }
    }

    /// With a guard that nothing passes.
    fn hand_over(&mut self) {
        let guard =
            Guard { base: Value::Constant(1), window: 0..2, alignment: 2, store: false, otherwise: self.handover() };
        self.emit_with_flags(Op::Guard(guard), ALL_FLAGS, 0);
    }

    /// What the interpreter needs if it takes over here. A fault would stack all the flags.
    fn flags_for_handover(&self) -> Flags {
        if self.machine.takes_faults() {
            return ALL_FLAGS;
        }
        flags::read_by(&self.site.instruction, &self.site.probe)
    }

    /// The test that holds if the instruction's condition `passes`, or else if it fails.
    fn test(&mut self, passes: bool) -> Test {
        let instruction = &self.site.instruction;
        match instruction.operation {
            Operation::CompareBranch { rn, if_zero, .. } => Test::Equals(Place::Core(rn), 0, if_zero == passes),
            Operation::Loop(Loop::While { rn, .. }) => Test::Equals(Place::Core(rn), 0, passes),
            Operation::Loop(Loop::End { has_tail, .. }) => Test::Equals(self.turns_left(has_tail), 0, !passes),
            _ => Test::Flags(if passes { instruction.condition } else { instruction.condition.opposite() }),
        }
    }

    fn instruction(&mut self) {
        let site = self.site;
        let tested = site.instruction.condition.flags();
        if site.may_leave() {
            let body = self.body(|lowering| {
                lowering.outcome(!site.follows_pass);
                lowering.leave(true);
            });
            let test = self.test(!site.follows_pass);
            self.emit_with_flags(Op::LeaveWhen { test, body }, tested, 0);
            self.outcome(site.follows_pass);
        } else if site.instruction.condition != Condition::Always {
            let body = self.body(|lowering| lowering.outcome(true));
            let test = self.test(true);
            self.emit_with_flags(Op::When { test, body }, tested, 0);
        } else {
            self.outcome(true);
        }
        if let Some(expected) = site.expected_target {
            let body = self.body(|lowering| lowering.leave_for(None, false));
            self.emit(Op::LeaveWhen { test: Test::Equals(Place::Scratch, expected.pointer(), false), body });
        }
    }

    fn outcome(&mut self, passed: bool) {
        let Site { slot, probe, .. } = *self.site;
        if self.site.instruction.needs_fpu(passed) && !self.machine.floats_are_ready() {
            return self.hand_over();
        }
        if let (true, Some(slot)) = (passed && !self.site.may_be_unaligned, slot) {
            let reads = probe.shape.map_or(0, |shape| shape.flags_read());
            self.emit_with_flags(Op::LogOutcome { slot, shape: probe.shape }, reads, 0);
        }
        if let Operation::Loop(each) = self.site.instruction.operation {
            self.run_loop(each, passed);
        } else if passed {
            self.operation();
        }
        if passed && self.site.successor(true).is_none() {
            self.make_pointer();
        }
        if probe.saves_registers {
            self.emit_with_flags(Op::SaveRegisters, ALL_FLAGS, 0);
        }
        if let Some(extra) = probe.extra_access[usize::from(passed)] {
            self.emit(Op::LogAccess { access: Access::new(extra.kind, 0, 1), base: self.value(extra.base), words: 1 });
        }
    }

    fn operation(&mut self) {
        let instruction = &self.site.instruction;
        let is_limited = self.machine.set.has(Feature::V8M) && instruction.usage.writes & bit(SP) != 0;
        if let Some(step) = instruction.stack_step().filter(|_| is_limited) {
            let guard = Op::GuardStack { offset: step.min(0), otherwise: self.handover() };
            self.emit_with_flags(guard, self.flags_for_handover(), 0);
        }
        match instruction.operation {
            Operation::Branch { link, .. } => self.link(link),
            Operation::BranchExchange { rm, link } => {
                self.copy(Place::Scratch, self.value(rm));
                self.link(link);
            }
            Operation::CompareBranch { .. } | Operation::IfThen(_) | Operation::Nop => {}
            Operation::System(System::DataBarrier | System::InstructionBarrier) => {}
            _ if instruction.usage.accesses() > 0 => self.transfer(),
            _ if is_limited && instruction.stack_step().is_none() => self.move_stack(),
            _ if instruction.usage.writes & bit(SP) != 0 && !data::adjusts(instruction) => self.move_stack(),
            _ => self.data(),
        }
    }

    fn execute(&mut self) {
        let instruction = Box::new(self.site.instruction);
        let may_fail =
            matches!(instruction.class, Class::Divide | Class::Exclusive | Class::WriteSpecial | Class::MaskInterrupts)
                || instruction.usage.writes & bit(SP) != 0;
        let reads = if may_fail { self.flags_for_handover() } else { flags::read_by(&instruction, &self.site.probe) };
        let sets = instruction.usage.flags_written;
        self.emit_with_flags(Op::Execute { instruction, otherwise: self.handover() }, reads, sets);
    }

    /// For an instruction that may fault, or store to code.
    fn execute_or_hand_over(&mut self) {
        let reads = if self.may_be_rewritten { ALL_FLAGS } else { self.flags_for_handover() };
        let op = Op::Execute { instruction: Box::new(self.site.instruction), otherwise: self.handover() };
        self.emit_with_flags(op, reads, 0);
    }

    fn link(&mut self, wanted: bool) {
        if wanted {
            self.copy(Place::Core(LR), Value::Constant(self.site.instruction.next().pointer()));
        }
    }

    /// Gives the value for the PC the low bits of a pointer, where the instruction does not take the state from them.
    fn make_pointer(&mut self) {
        let Instruction { class, at, .. } = self.site.instruction;
        let is_loaded = matches!(class, Class::Transfer | Class::TransferMultiple);
        if class != Class::BranchExchange && !(is_loaded && self.machine.set.has(Feature::InterworkingLoads)) {
            let (op, bits) = if at.thumb { (Logic::Or, 1) } else { (Logic::And, !3) };
            self.logic(op, Place::Scratch, SCRATCH, Value::Constant(bits));
        }
    }

    /// Leaves the trace after the instruction.
    fn leave(&mut self, diverged: bool) {
        let site = self.site;
        let passed = !site.may_leave() || site.follows_pass != diverged;
        self.leave_for(site.expected_target.filter(|_| !diverged).or(site.successor(passed)), diverged);
    }

    fn leave_for(&mut self, to: Option<Location>, diverged: bool) {
        let route = Route::through(self.so_far, self.trace, diverged).expect("they end with this one");
        self.emit_with_flags(Op::Leave { route, to }, ALL_FLAGS, 0);
    }
}
