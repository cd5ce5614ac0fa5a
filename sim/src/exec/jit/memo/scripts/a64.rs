//! The operations of scripts on AArch64. x15 to x17 hold what an instruction cannot take as it is.

use dynasmrt::DynasmApi;

use super::code::{Code, Encode, Jump, Operation, Place, Reg, Relation, Size, Value};

/// By `Reg`.
const NUMBERS: [u32; 15] = [0, 1, 2, 19, 20, 21, 22, 23, 24, 9, 10, 11, 12, 13, 14];
const LEFT: u32 = 15;
const RIGHT: u32 = 16;
const ADDRESS: u32 = 17;
const ZERO: u32 = 31;

/// The opcodes of operations on three registers, for words.
const ADD: u32 = 0x0b00_0000;
const OR: u32 = 0x2a00_0000;
const COMPARE: u32 = 0x6b00_0000;
const STORE: u32 = 0x3800_0000;
const LOAD: u32 = STORE | 1 << 22;
const BRANCH: u32 = 0x1400_0000;
const WITH_LINK: u32 = 1 << 31;

macro_rules! asm {
    ($code:expr; $($lines:tt)*) => {{
        let mut assembler = dynasmrt::SimpleAssembler::new();
        dynasmrt::dynasm!(assembler; .arch aarch64; $($lines)*);
        $code.bytes.extend(assembler.ops);
    }};
}

fn number(register: Reg) -> u32 {
    NUMBERS[register as usize]
}

fn wide(size: Size) -> u32 {
    u32::from(size == Size::Long) << 31
}

impl Code {
    fn word(&mut self, word: u32) {
        self.bytes.extend(word.to_le_bytes());
    }

    fn three(&mut self, opcode: u32, size: Size, to: u32, left: u32, right: u32) {
        self.word(opcode | wide(size) | right << 16 | left << 5 | to);
    }

    fn set_number(&mut self, to: u32, constant: u64) {
        const MOVE: u32 = 0xd280_0000;
        const MOVE_AND_KEEP: u32 = 0xf280_0000;
        for part in 0..4 {
            let bits = u32::from((constant >> (16 * part)) as u16);
            if part == 0 || bits != 0 {
                self.word(if part == 0 { MOVE } else { MOVE_AND_KEEP } | part << 21 | bits << 5 | to);
            }
        }
    }

    /// Gives a register that holds a value: its own, or else `spare`.
    fn source(&mut self, size: Size, value: Value, spare: u32) -> u32 {
        match value {
            Value::In(register) => return number(register),
            Value::At(place) => self.transfer(LOAD, size, spare, place),
            Value::Constant(constant) => {
                self.set_number(spare, constant as u64 & u64::MAX >> (64 - (8 << size as u32)))
            }
        }
        spare
    }

    fn address(&mut self, to: u32, place: Place) {
        let offset = self.source(Size::Long, place.offset.into(), ADDRESS);
        self.three(ADD, Size::Long, if place.index.is_some() { ADDRESS } else { to }, number(place.base), offset);
        if let Some((index, size)) = place.index {
            self.three(ADD | (size as u32) << 10, Size::Long, to, ADDRESS, number(index));
        }
    }

    fn transfer(&mut self, opcode: u32, size: Size, register: u32, place: Place) {
        let (opcode, base, scale) = (opcode | (size as u32) << 30 | register, number(place.base) << 5, size as u32);
        match (place.index, place.offset) {
            (Some((index, items)), 0) if items == size => self.word(opcode | 0x20_7800 | number(index) << 16 | base),
            (None, offset @ -256..256) => self.word(opcode | (offset as u32 % 512) << 12 | base),
            (None, offset @ 0..) if offset % (1 << scale) == 0 && offset >> scale < 1 << 12 => {
                self.word(opcode | 1 << 24 | (offset as u32 >> scale) << 10 | base)
            }
            _ => {
                self.address(ADDRESS, place);
                self.word(opcode | ADDRESS << 5);
            }
        }
    }

    fn branch(&mut self, opcode: u32) -> Jump {
        self.word(opcode);
        Jump(self.here())
    }
}

impl Encode for Code {
    fn enter(&mut self) {
        asm!(self; stp x19, x20, [sp, -64]!; stp x21, x22, [sp, 16]; stp x23, x24, [sp, 32]; stp x25, x30, [sp, 48]);
        asm!(self; mov x19, x0);
    }

    fn leave(&mut self) {
        asm!(self; ldp x25, x30, [sp, 48]; ldp x23, x24, [sp, 32]; ldp x21, x22, [sp, 16]; ldp x19, x20, [sp], 64; ret);
    }

    fn call_function(&mut self, address: usize) {
        self.set_number(RIGHT, address as u64);
        asm!(self; mov x25, x30; mov w1, w0; mov x0, x19; mov x3, x22; mov x4, x20; blr x16; mov x30, x25);
    }

    fn abandon_routine(&mut self) {}

    fn end_routine(&mut self) {
        asm!(self; ret);
    }

    fn copy(&mut self, size: Size, to: Reg, from: impl Into<Value>) {
        match (size, from.into()) {
            (Size::Byte, Value::In(from)) => asm!(self; uxtb W(number(to)), W(number(from))),
            (Size::Half, Value::In(from)) => asm!(self; uxth W(number(to)), W(number(from))),
            (_, Value::In(from)) => self.three(OR, size, number(to), ZERO, number(from)),
            (_, from) => _ = self.source(size, from, number(to)),
        }
    }

    fn set(&mut self, to: Reg, constant: u64) {
        self.set_number(number(to), constant);
    }

    fn store(&mut self, size: Size, to: Place, from: impl Into<Value>) {
        let from = self.source(size, from.into(), LEFT);
        self.transfer(STORE, size, from, to);
    }

    fn apply(&mut self, size: Size, to: Reg, operation: Operation, with: impl Into<Value>) {
        let opcode = match operation {
            Operation::Add => ADD,
            Operation::Subtract => 0x4b00_0000,
            Operation::And => 0x0a00_0000,
            Operation::Or => OR,
            Operation::Xor => 0x4a00_0000,
            Operation::Multiply => 0x1b00_7c00,
            Operation::ShiftLeft => 0x1ac0_2000,
            Operation::ShiftRight => 0x1ac0_2400,
            Operation::ShiftRightSigned => 0x1ac0_2800,
        };
        let with = self.source(size, with.into(), RIGHT);
        self.three(opcode, size, number(to), number(to), with);
    }

    fn locate(&mut self, to: Reg, place: Place) {
        self.address(number(to), place);
    }

    fn add_to_long(&mut self, place: Place, constant: i32) {
        let [old, more] =
            [(place.into(), LEFT), (constant.into(), RIGHT)].map(|(it, spare)| self.source(Size::Long, it, spare));
        self.three(ADD, Size::Long, LEFT, old, more);
        self.transfer(STORE, Size::Long, LEFT, place);
    }

    fn add_with_below(&mut self, to: Reg, constant: i32, limit: i32) {
        let limit = self.source(Size::Word, limit.into(), RIGHT);
        self.three(COMPARE, Size::Word, ZERO, number(to), limit);
        asm!(self; cinc W(number(to)), W(number(to)), lo);
        self.apply(Size::Word, to, Operation::Add, constant);
    }

    /// A conditional branch does not reach far enough, so one skips the jump.
    fn jump_if(&mut self, size: Size, left: impl Into<Value>, relation: Relation, right: impl Into<Value>) -> Jump {
        let (left, right) = (self.source(size, left.into(), LEFT), self.source(size, right.into(), RIGHT));
        self.three(COMPARE, size, ZERO, left, right);
        match relation {
            Relation::Below => asm!(self; b.hs 8),
            Relation::NotBelow => asm!(self; b.lo 8),
            Relation::Equal => asm!(self; b.ne 8),
            Relation::Unequal => asm!(self; b.eq 8),
            Relation::Above => asm!(self; b.ls 8),
        }
        self.jump()
    }

    fn jump(&mut self) -> Jump {
        self.branch(BRANCH)
    }

    fn call(&mut self, routine: usize) {
        let call = self.jump();
        let word = u32::from_le_bytes(call.aimed_at(routine)) | WITH_LINK;
        self.bytes[call.0 - self.origin - 4..].copy_from_slice(&word.to_le_bytes());
    }

    fn jump_via(&mut self, place: Place) {
        self.transfer(LOAD, Size::Long, RIGHT, place);
        asm!(self; br x16);
    }
}
