//! The decoder for ARMv4's 32-bit instructions in user mode.

use super::features::Feature;
use super::instruction::{
    Accumulate, Addressing, AluOp, Condition, Instruction, Location, LongMultiply, Operand, Operation, RegisterList,
    Shift, Width, PC,
};
use super::pattern::{Fields, Pattern};
use super::InstructionSet;

/// Gives `None` for an unpredictable form.
type Decoder = fn(Fields, u32) -> Option<Operation>;

/// The first match wins.
const TABLE: &[(Pattern, Decoder)] = &[
    (Pattern::new("cccc 0001 0010 1111 1111 1111 0001 mmmm"), branch_exchange),
    (Pattern::new("cccc 0000 00as dddd nnnn ssss 1001 mmmm"), multiply),
    (Pattern::new("cccc 0000 1uas hhhh llll ssss 1001 mmmm"), multiply_long),
    (Pattern::new("cccc 0001 0b00 nnnn dddd 0000 1001 mmmm"), swap),
    (Pattern::new("cccc 000p uiwl nnnn dddd iiii 1sh1 mmmm"), transfer_half),
    (Pattern::new("cccc 0001 0000 1111 dddd 0000 0000 0000"), read_status),
    (Pattern::new("cccc 0001 0010 fsxc 1111 0000 0000 mmmm"), write_status),
    (Pattern::new("cccc 0011 0010 fsxc 1111 rrrr iiii iiii"), write_status),
    (Pattern::new("cccc 00i1 0xx0 xxxx xxxx xxxx xxxx xxxx"), undefined),
    (Pattern::new("cccc 00io ooos nnnn dddd xxxx xxxx xxxx"), data_processing),
    (Pattern::new("cccc 011x xxxx xxxx xxxx xxxx xxx1 xxxx"), undefined),
    (Pattern::new("cccc 01ip ubwl nnnn dddd xxxx xxxx xxxx"), transfer),
    (Pattern::new("cccc 100p u0wl nnnn rrrr rrrr rrrr rrrr"), transfer_multiple),
    (Pattern::new("cccc 101l iiii iiii iiii iiii iiii iiii"), branch),
    (Pattern::new("cccc 1111 iiii iiii iiii iiii iiii iiii"), system_call),
];

pub fn decode(set: InstructionSet, at: Location, encoding: u32) -> Instruction {
    let condition = Condition::from_bits(encoding >> 28);
    let operation = TABLE
        .iter()
        .find(|(pattern, _)| condition.is_some() && pattern.matches(encoding))
        .and_then(|(_, decoder)| decoder(Fields(encoding), at.address))
        .filter(|operation| set.has(Feature::Thumb) || !matches!(operation, Operation::BranchExchange { .. }))
        .unwrap_or(Operation::Undefined);
    Instruction::new(at, 4, encoding, condition.unwrap_or(Condition::Always), operation)
}

fn undefined(_: Fields, _: u32) -> Option<Operation> {
    None
}

fn branch_exchange(word: Fields, _: u32) -> Option<Operation> {
    Some(Operation::BranchExchange { rm: word.register(0), link: false })
}

fn branch(word: Fields, address: u32) -> Option<Operation> {
    let offset = (word.0 << 8) as i32 >> 6;
    Some(Operation::Branch { target: address.wrapping_add(8).wrapping_add_signed(offset), link: word.flag(24) })
}

fn system_call(word: Fields, _: u32) -> Option<Operation> {
    Some(Operation::SystemCall(word.field(0, 24)))
}

fn multiply(word: Fields, _: u32) -> Option<Operation> {
    let [rn, rm, ra, rd] = [0, 8, 12, 16].map(|lowest| word.register(lowest));
    let accumulate = if word.flag(21) { Accumulate::Add(ra) } else { Accumulate::No };
    (![rn, rm, ra, rd].contains(&PC)).then_some(Operation::Multiply {
        rd,
        rn,
        rm,
        accumulate,
        set_flags: word.flag(20),
    })
}

fn multiply_long(word: Fields, _: u32) -> Option<Operation> {
    use LongMultiply::*;
    let [rn, rm, low, high] = [0, 8, 12, 16].map(|lowest| word.register(lowest));
    let kind = [Umull, Umlal, Smull, Smlal][word.field(21, 2) as usize];
    let predictable = low != high && ![rn, rm, low, high].contains(&PC);
    predictable.then_some(Operation::MultiplyLong { kind, low, high, rn, rm, set_flags: word.flag(20) })
}

fn swap(word: Fields, _: u32) -> Option<Operation> {
    let [rm, rt, rn] = [0, 12, 16].map(|lowest| word.register(lowest));
    let width = if word.flag(22) { Width::Byte } else { Width::Word };
    (![rm, rt, rn].contains(&PC)).then_some(Operation::Swap { width, rt, rm, rn })
}

fn read_status(word: Fields, _: u32) -> Option<Operation> {
    let rd = word.register(12);
    (rd != PC).then_some(Operation::ReadStatus { rd })
}

/// User mode can change the flags alone. With no field named, the encoding is a later architecture's hint.
fn write_status(word: Fields, _: u32) -> Option<Operation> {
    match word.field(16, 4) {
        0 => None,
        1..=7 => Some(Operation::Nop),
        _ => Some(Operation::WriteFlags(shifter_operand(word))),
    }
}

fn shifter_operand(word: Fields) -> Operand {
    if word.flag(25) {
        let rotation = 2 * word.field(8, 4);
        let value = word.field(0, 8).rotate_right(rotation);
        Operand::Immediate { value, carry: (rotation != 0).then_some(value >> 31 == 1) }
    } else if word.flag(4) {
        let shift = [Shift::Lsl, Shift::Lsr, Shift::Asr, Shift::Ror][word.field(5, 2) as usize];
        Operand::ShiftedByRegister { rm: word.register(0), shift, rs: word.register(8) }
    } else {
        shifted_register(word)
    }
}

fn shifted_register(word: Fields) -> Operand {
    Operand::shifted(word.register(0), word.field(5, 2), word.field(7, 5))
}

fn data_processing(word: Fields, _: u32) -> Option<Operation> {
    use AluOp::*;
    let op =
        [And, Eor, Sub, Rsb, Add, Adc, Sbc, Rsc, Tst, Teq, Cmp, Cmn, Orr, Mov, Bic, Mvn][word.field(21, 4) as usize];
    let (rd, rn, set_flags, operand) = (word.register(12), word.register(16), word.flag(20), shifter_operand(word));
    let returns_from_exception = set_flags && rd == PC;
    let shifts_with_pc = matches!(operand, Operand::ShiftedByRegister { rm, rs, .. } if [rd, rn, rm, rs].contains(&PC));
    (!returns_from_exception && !shifts_with_pc).then_some(Operation::Alu { op, set_flags, rd, rn, operand })
}

fn single_transfer(word: Fields, width: Width, offset: Operand) -> Option<Operation> {
    let (rt, rn, load, before) = (word.register(12), word.register(16), word.flag(20), word.flag(24));
    let addressing = Addressing { rn, offset, add: word.flag(23), before, writeback: !before || word.flag(21) };
    let unpredictable = addressing.writeback && (rn == PC || load && rn == rt)
        || rt == PC && width != Width::Word
        || matches!(offset, Operand::Shifted { rm: PC, .. });
    (!unpredictable).then_some(Operation::Transfer { load, width, rt, addressing })
}

fn transfer(word: Fields, _: u32) -> Option<Operation> {
    let offset = if word.flag(25) { shifted_register(word) } else { Operand::constant(word.field(0, 12)) };
    single_transfer(word, if word.flag(22) { Width::Byte } else { Width::Word }, offset)
}

fn transfer_half(word: Fields, _: u32) -> Option<Operation> {
    let width = match (word.field(5, 2), word.flag(20)) {
        (1, _) => Width::Half,
        (2, true) => Width::SignedByte,
        (3, true) => Width::SignedHalf,
        _ => return None,
    };
    let offset = match (word.flag(22), word.field(8, 4)) {
        (true, high) => Operand::constant(high << 4 | word.field(0, 4)),
        (false, 0) => Operand::register(word.register(0)),
        _ => return None,
    };
    single_transfer(word, width, offset).filter(|_| word.flag(24) || !word.flag(21))
}

fn transfer_multiple(word: Fields, _: u32) -> Option<Operation> {
    let (rn, load) = (word.register(16), word.flag(20));
    let list = RegisterList {
        rn,
        registers: word.0 as u16,
        add: word.flag(23),
        before: word.flag(24),
        writeback: word.flag(21),
    };
    let base_conflicts = list.writeback && list.contains(rn) && (load || list.iter().next() != Some(rn));
    (rn != PC && list.registers != 0 && !base_conflicts).then_some(Operation::TransferMultiple { load, list })
}
