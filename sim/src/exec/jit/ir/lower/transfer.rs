//! From loads and stores to the IR. A guard comes before anything changes, and each access is logged.

use super::{place, Lowering, ADDRESS, SCRATCH};
use crate::exec::jit::ir::{Guard, Logic, Op, Place, Test, Value};
use crate::isa::instruction::{Addressing, Instruction, Operand, Operation, Reg, RegisterList, Shift, Width, PC, SP};
use crate::isa::system::System;
use crate::isa::usage::{bit, ALL_FLAGS};
use crate::machine::memory::PAGE;
use crate::timing::memory::access::{Access, Kind};

/// The core's registers that an instruction loads.
fn loaded(instruction: &Instruction) -> u16 {
    match instruction.operation {
        Operation::Transfer { load: true, rt, .. } => bit(rt),
        Operation::TransferPair { load: true, rt, rt2, .. } => bit(rt) | bit(rt2),
        Operation::TransferMultiple { load: true, list } => list.registers,
        _ => 0,
    }
}

/// The base and the offset, if it does nothing but load the stack pointer, as the end of a variable-length array does.
fn stack_load(instruction: &Instruction) -> Option<(Reg, i32)> {
    let Operation::Transfer { load: true, width: Width::Word, rt: SP, addressing } = instruction.operation else {
        return None;
    };
    Some((addressing.rn, constant_offset(addressing).filter(|_| addressing.before && !addressing.writeback)?))
}

/// It loads nothing that its writeback needs, and the stack pointer only as a `stack_load`.
pub fn is_plain(instruction: &Instruction) -> bool {
    let steps_by_register =
        instruction.addressing().is_some_and(|each| !each.before && constant_offset(each).is_none());
    let needed = bit(SP) | instruction.usage.moved_base | if steps_by_register { bit(PC) } else { 0 };
    loaded(instruction) & needed == 0 || stack_load(instruction).is_some()
}

fn constant_offset(addressing: Addressing) -> Option<i32> {
    let Operand::Immediate { value, .. } = addressing.offset else { return None };
    Some(if addressing.add { value } else { value.wrapping_neg() } as i32)
}

impl Lowering<'_> {
    pub fn transfer(&mut self) {
        if let Some((base, offset)) = stack_load(&self.site.instruction) {
            return self.load_stack(self.value(base), offset);
        }
        match self.site.instruction.operation {
            Operation::Transfer { load, width, rt, addressing } if self.site.may_be_unaligned => {
                self.at_any_address(load, width, rt, addressing)
            }
            Operation::Transfer { width, rt, addressing, .. } => self.with_offset(addressing, width, [self.ends(rt)]),
            Operation::TransferPair { rt, rt2, addressing, .. } => {
                self.with_offset(addressing, Width::Word, [self.ends(rt), self.ends(rt2)])
            }
            Operation::FloatTransfer { first, count, addressing, .. } => {
                let floats = (first..first + count).map(Place::Float);
                self.with_offset(addressing, Width::Word, floats.map(|float| (float, Value::In(float))));
            }
            Operation::TransferMultiple { list, .. } => self.multiple(list),
            Operation::TableBranch { width, rn, rm } => {
                let offset = Operand::shifted(rm, 0, width.bytes() - 1);
                self.with_offset(
                    Addressing { rn, offset, add: true, before: true, writeback: false },
                    width,
                    [self.ends(PC)],
                );
                self.shifted(Place::Scratch, Shift::Lsl, SCRATCH, 1);
                self.add(Place::Scratch, SCRATCH, self.value(PC));
            }
            Operation::System(System::LoadExclusive { width, rn, offset, .. }) => {
                self.guard(self.value(rn), offset.into(), width, false);
                self.log_single(Kind::Load, rn, offset, width);
                self.execute();
            }
            // One that is going to fail hands over, so the log must wait.
            Operation::System(System::StoreExclusive { width, rn, offset, .. }) => {
                self.guard(self.value(rn), offset.into(), width, true);
                self.execute();
                self.log_single(Kind::Store, rn, offset, width);
            }
            Operation::VectorTransfer(transfer) => self.transfer_vector(transfer),
            Operation::FloatSpecialTransfer { .. } | Operation::HalfTransfer { .. } => self.transfer_by_call(),
            operation => unreachable!("`can_translate` refuses {operation:?}"),
        }
    }

    /// A pointer that jumps is the interpreter's to load, so the log must wait for that guard.
    fn load_stack(&mut self, base: Value, offset: i32) {
        self.guard(base, offset, Width::Word, false);
        self.add(Place::Address, base, Value::Constant(offset as u32));
        self.emit(Op::Load { width: Width::Word, to: Place::Scratch, offset: 0 });
        self.guard_stack_move();
        let access = Access::new(Kind::of_load(&self.site.instruction), 0, 4);
        self.emit(Op::LogAccess { access, base: ADDRESS, words: 1 });
        self.set_stack();
    }

    fn log_single(&mut self, kind: Kind, base: Reg, offset: u16, width: Width) {
        self.add(Place::Address, self.value(base), Value::Constant(offset.into()));
        self.emit(Op::LogAccess { access: Access::new(kind, 0, width.bytes()), base: ADDRESS, words: 1 });
    }

    /// Where a load puts a register, and what a store takes.
    fn ends(&self, register: Reg) -> (Place, Value) {
        (place(register), self.value(register))
    }

    fn with_offset(
        &mut self,
        addressing: Addressing,
        width: Width,
        registers: impl IntoIterator<Item = (Place, Value)>,
    ) {
        let Addressing { rn, before, writeback, .. } = addressing;
        if let Some(offset) = constant_offset(addressing) {
            self.access(self.value(rn), if before { offset } else { 0 }, width, registers);
            return self.step_base(writeback, rn, offset);
        }
        let (moved, right) =
            (if before { Place::Address } else { Place::Scratch }, self.operand(addressing.offset, Place::Scratch, 0));
        self.emit(Op::Add {
            to: Some(moved),
            left: self.value(rn),
            right,
            subtract: !addressing.add,
            with_carry: false,
        });
        self.access(if before { ADDRESS } else { self.value(rn) }, 0, width, registers);
        if writeback {
            self.copy(place(rn), Value::In(moved));
            self.note_stack_depth(rn);
        }
    }

    /// For a Thumb instruction, which writes its base back only with a constant offset.
    fn at_any_address(&mut self, load: bool, width: Width, rt: Reg, addressing: Addressing) {
        let Addressing { rn, before, writeback, .. } = addressing;
        let step = constant_offset(addressing);
        let offset = match step {
            Some(step) => Value::Constant(if before { step as u32 } else { 0 }),
            None => self.operand(addressing.offset, Place::Scratch, 0),
        };
        self.add(Place::Scratch, self.value(rn), offset);
        let (kind, bytes) = (if load { Kind::Load } else { Kind::Store }, width.bytes());
        self.guard_bytes(SCRATCH, 0, bytes, 1, !load);
        // An access counts only the page in which it begins, so the interpreter gets one that may leave it.
        self.when_address_has(PAGE - 4, PAGE - 4, true, |lowering| lowering.guard(SCRATCH, 0, width, !load));
        let log = |address| Op::LogAccess {
            access: Access(Access::new(kind, address, bytes).0 & !1),
            base: SCRATCH,
            words: 1,
        };
        self.when_address_has(bytes - 1, 0, true, |lowering| lowering.emit(log(0)));
        self.when_address_has(bytes - 1, 0, false, |lowering| {
            lowering.emit(Op::LogOutcome { slot: lowering.site.slot.expect("it needs one"), shape: None });
            lowering.emit(log(1));
        });
        self.copy(Place::Address, SCRATCH);
        let (to, from) = self.ends(rt);
        self.emit(if load { Op::Load { width, to, offset: 0 } } else { Op::Store { width, from, offset: 0 } });
        self.step_base(writeback, rn, step.unwrap_or(0));
    }

    /// Tests whether the bits of the address in `Scratch` have this value, or else whether they do not.
    fn when_address_has(&mut self, bits: u32, value: u32, wanted: bool, emit: impl FnOnce(&mut Self)) {
        self.logic(Logic::And, Place::Address, SCRATCH, Value::Constant(bits));
        let body = self.body(emit);
        self.emit(Op::When { test: Test::Equals(Place::Address, value, wanted), body });
    }

    fn multiple(&mut self, list: RegisterList) {
        let registers: Vec<_> = list.iter().map(|register| self.ends(register)).collect();
        self.access(self.value(list.rn), list.first_offset(), Width::Word, registers);
        self.step_base(list.writeback, list.rn, list.stride());
    }

    fn step_base(&mut self, wanted: bool, base: Reg, step: i32) {
        if wanted {
            self.add(place(base), self.value(base), Value::Constant(step as u32));
            if step < 0 {
                self.note_stack_depth(base);
            }
        }
    }

    fn note_stack_depth(&mut self, moved: Reg) {
        if moved == SP {
            self.emit(Op::NoteStackDepth);
        }
    }

    fn guard(&mut self, base: Value, offset: i32, width: Width, store: bool) {
        let (alignment, length) = (width.bytes(), width.bytes() * u32::from(self.site.instruction.usage.accesses()));
        self.guard_bytes(base, offset, length, alignment, store);
    }

    pub fn guard_bytes(&mut self, base: Value, offset: i32, length: u32, alignment: u32, store: bool) {
        // Without the MPU, what may be read stays so.
        let memory = &self.machine.memory;
        let is_safe = |address: u32| {
            !store && memory.protection.is_none() && address % alignment == 0 && memory.room(address, false) >= length
        };
        if !matches!(base, Value::Constant(base) if is_safe(base.wrapping_add_signed(offset))) {
            let guard =
                Guard { base, window: offset..offset + length as i32, alignment, store, otherwise: self.handover() };
            let reads = if store && self.may_be_rewritten { ALL_FLAGS } else { self.flags_for_handover() };
            self.emit_with_flags(Op::Guard(guard), reads, 0);
        }
    }

    /// Moves registers to or from consecutive addresses, the first of which it leaves in `Address`.
    fn access(&mut self, base: Value, offset: i32, width: Width, registers: impl IntoIterator<Item = (Place, Value)>) {
        let (instruction, joins_words) = (&self.site.instruction, self.site.probe.joins_words);
        let load = instruction.usage.loads > 0;
        self.guard(base, offset, width, !load);
        match base {
            Value::Constant(base) => self.copy(Place::Address, Value::Constant(base.wrapping_add_signed(offset))),
            _ if offset == 0 => self.copy(Place::Address, base),
            _ => self.add(Place::Address, base, Value::Constant(offset as u32)),
        }
        let (kind, count) = (if load { Kind::of_load(instruction) } else { Kind::Store }, instruction.usage.accesses());
        let (access, words) =
            if joins_words { (Access::span(load, 0, count), 1) } else { (Access::new(kind, 0, width.bytes()), count) };
        self.emit(Op::LogAccess { access, base: ADDRESS, words });
        for ((to, from), offset) in registers.into_iter().zip((0..).step_by(4)) {
            if self.site.probe.saves_words {
                self.emit(Op::SaveWord { offset });
            }
            self.emit(if load { Op::Load { width, to, offset } } else { Op::Store { width, from, offset } });
        }
    }
}
