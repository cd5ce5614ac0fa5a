//! The operations of scripts on x86-64, each in its shortest form.

use dynasmrt::DynasmApi;

use super::code::{Code, Encode, Jump, Operation, Place, Reg, Relation, Size, Value};

/// By `Reg`: rax, rcx, rdx, rbp, rbx, r13, r12, r14, r15, rdi, rsi and r8 to r11.
const NUMBERS: [u8; 15] = [0, 1, 2, 5, 3, 13, 12, 14, 15, 7, 6, 8, 9, 10, 11];
/// What stands for each of these in an instruction.
const ADD: u8 = 0;
const ADD_WITH_CARRY: u8 = 2;
const COMPARE: u8 = 7;

macro_rules! asm {
    ($code:expr; $($lines:tt)*) => {{
        let mut assembler = dynasmrt::SimpleAssembler::new();
        dynasmrt::dynasm!(assembler; .arch x64; $($lines)*);
        $code.bytes.extend(assembler.ops);
    }};
}

fn number(register: Reg) -> u8 {
    NUMBERS[register as usize]
}

/// A byte of two, three and three bits.
fn fields(high: u8, middle: u8, low: u8) -> u8 {
    high << 6 | (middle & 7) << 3 | low & 7
}

impl Code {
    /// An instruction with a register, or more of its opcode, and a register or a place.
    fn instruction(&mut self, size: Size, opcode: &[u8], first: u8, second: Value) {
        let (base, index) = match second {
            Value::In(register) => (number(register), None),
            Value::At(place) => (number(place.base), place.index.map(|(index, size)| (number(index), size as u8))),
            Value::Constant(_) => unreachable!("a constant follows the instruction"),
        };
        let high_bits = (first >> 3) << 2 | index.map_or(0, |(index, _)| index >> 3) << 1 | base >> 3;
        let prefix = 0x40 | u8::from(size == Size::Long) << 3 | high_bits;
        self.bytes.extend((size == Size::Half).then_some(0x66));
        self.bytes.extend((prefix != 0x40).then_some(prefix));
        self.bytes.extend_from_slice(opcode);
        let Value::At(Place { offset, .. }) = second else { return self.bytes.push(fields(3, first, base)) };
        let (mode, length) = match offset {
            0 if base % 8 != 5 => (0, 0),
            -128..128 => (1, 1),
            _ => (2, 4),
        };
        match index.or((base % 8 == 4).then_some((4, 0))) {
            Some((index, scale)) => self.bytes.extend([fields(mode, first, 4), fields(scale, index, base)]),
            None => self.bytes.push(fields(mode, first, base)),
        }
        self.bytes.extend_from_slice(&offset.to_le_bytes()[..length]);
    }

    /// One of the eight operations that share their forms.
    fn arithmetic(&mut self, size: Size, kind: u8, left: Value, right: Value) {
        let wide = u8::from(size != Size::Byte);
        match (left, right) {
            (_, Value::Constant(constant)) if size == Size::Byte || i8::try_from(constant).is_ok() => {
                self.instruction(size, &[0x80 + 3 * wide], kind, left);
                self.bytes.push(constant as u8);
            }
            (_, Value::Constant(constant)) => {
                self.instruction(size, &[0x81], kind, left);
                self.constant(size, constant);
            }
            (Value::In(left), _) => self.instruction(size, &[8 * kind + 2 + wide], number(left), right),
            (_, Value::In(right)) => self.instruction(size, &[8 * kind + wide], number(right), left),
            _ => unreachable!("no instruction has two places"),
        }
    }

    fn constant(&mut self, size: Size, constant: i32) {
        self.bytes.extend_from_slice(&constant.to_le_bytes()[..4.min(1 << size as u8)]);
    }

    fn branch(&mut self, opcode: &[u8]) -> Jump {
        self.bytes.extend_from_slice(opcode);
        self.bytes.extend([0; 4]);
        Jump(self.here())
    }
}

impl Encode for Code {
    fn enter(&mut self) {
        asm!(self; push rbx; push rbp; push r12; push r13; push r14; push r15; mov rbp, rdi);
    }

    fn leave(&mut self) {
        asm!(self; pop r15; pop r14; pop r13; pop r12; pop rbp; pop rbx; ret);
    }

    /// The routine's own return address has aligned the stack.
    fn call_function(&mut self, address: usize) {
        asm!(self; mov rdi, rbp; mov esi, eax; mov rcx, r12; mov r8, rbx; mov rax, QWORD address as i64; call rax);
    }

    fn abandon_routine(&mut self) {
        asm!(self; pop rcx);
    }

    fn end_routine(&mut self) {
        asm!(self; ret);
    }

    fn copy(&mut self, size: Size, to: Reg, from: impl Into<Value>) {
        match (size, from.into()) {
            (_, Value::Constant(constant)) => {
                self.set(to, if size == Size::Long { constant as u64 } else { constant as u32 as u64 })
            }
            (Size::Byte, from) => self.instruction(Size::Word, &[0x0f, 0xb6], number(to), from),
            (Size::Half, from) => self.instruction(Size::Word, &[0x0f, 0xb7], number(to), from),
            (_, from) => self.instruction(size, &[0x8b], number(to), from),
        }
    }

    fn set(&mut self, to: Reg, constant: u64) {
        let is_long = u32::try_from(constant).is_err();
        let prefix = 0x40 | u8::from(is_long) << 3 | number(to) >> 3;
        self.bytes.extend((prefix != 0x40).then_some(prefix));
        self.bytes.push(0xb8 + number(to) % 8);
        self.bytes.extend_from_slice(&constant.to_le_bytes()[..if is_long { 8 } else { 4 }]);
    }

    fn store(&mut self, size: Size, to: Place, from: impl Into<Value>) {
        let wide = u8::from(size != Size::Byte);
        match from.into() {
            Value::In(from) => self.instruction(size, &[0x88 + wide], number(from), to.into()),
            Value::Constant(constant) => {
                self.instruction(size, &[0xc6 + wide], 0, to.into());
                self.constant(size, constant);
            }
            Value::At(_) => unreachable!("no instruction has two places"),
        }
    }

    fn apply(&mut self, size: Size, to: Reg, operation: Operation, with: impl Into<Value>) {
        use Operation::*;
        let kind = match operation {
            Multiply => return self.instruction(size, &[0x0f, 0xaf], number(to), with.into()),
            Add => ADD,
            Or => 1,
            And | ShiftLeft => 4,
            Subtract | ShiftRight => 5,
            Xor => 6,
            ShiftRightSigned => 7,
        };
        match (matches!(operation, ShiftLeft | ShiftRight | ShiftRightSigned), with.into()) {
            (true, Value::Constant(amount)) => {
                self.instruction(size, &[0xc1], kind, to.into());
                self.bytes.push(amount as u8);
            }
            (true, _) => self.instruction(size, &[0xd3], kind, to.into()),
            (false, with) => self.arithmetic(size, kind, to.into(), with),
        }
    }

    fn locate(&mut self, to: Reg, place: Place) {
        self.instruction(Size::Long, &[0x8d], number(to), place.into());
    }

    fn add_to_long(&mut self, place: Place, constant: i32) {
        self.arithmetic(Size::Long, ADD, place.into(), constant.into());
    }

    fn add_with_below(&mut self, to: Reg, constant: i32, limit: i32) {
        self.arithmetic(Size::Word, COMPARE, to.into(), limit.into());
        self.arithmetic(Size::Word, ADD_WITH_CARRY, to.into(), constant.into());
    }

    fn jump_if(&mut self, size: Size, left: impl Into<Value>, relation: Relation, right: impl Into<Value>) -> Jump {
        self.arithmetic(size, COMPARE, left.into(), right.into());
        let test = match relation {
            Relation::Below => 2,
            Relation::NotBelow => 3,
            Relation::Equal => 4,
            Relation::Unequal => 5,
            Relation::Above => 7,
        };
        self.branch(&[0x0f, 0x80 | test])
    }

    fn jump(&mut self) -> Jump {
        self.branch(&[0xe9])
    }

    fn call(&mut self, routine: usize) {
        let call = self.branch(&[0xe8]);
        self.point(call, routine);
    }

    fn jump_via(&mut self, place: Place) {
        self.instruction(Size::Word, &[0xff], 4, place.into());
    }
}
