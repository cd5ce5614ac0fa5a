//! Thumb's 32-bit instructions that work on the core's registers alone.

use super::{aligned_pc, row, unless_pc, Row};
use crate::isa::dsp::{Dsp, DspOp, Lanes, Overflow, Product};
use crate::isa::features::Feature;
use crate::isa::instruction::{
    Accumulate, AluOp, Location, LongMultiply, Operand, Operation, Reg, Shift, Unary, Width, PC,
};
use crate::isa::pattern::Fields;

pub const TABLE: &[Row] = &[
    row("1110 1010 1100 nnnn  0iii dddd iit0 mmmm", Feature::Dsp, pack),
    row("1110 101o ooos nnnn  0iii dddd iitt mmmm", Feature::Mainline, |word, _| {
        alu(word, shifted(word, 0, word.field(4, 2)))
    }),
    row("1111 0i0o ooos nnnn  0iii dddd iiii iiii", Feature::Mainline, |word, _| alu(word, expanded_constant(word)?)),
    row("1111 0i10 0000 nnnn  0iii dddd iiii iiii", Feature::Mainline, add_wide_constant),
    row("1111 0i10 1010 nnnn  0iii dddd iiii iiii", Feature::Mainline, add_wide_constant),
    row("1111 0i10 t100 iiii  0iii dddd iiii iiii", Feature::Mainline, move_half),
    row("1111 0011 u010 nnnn  0000 dddd 0000 bbbb", Feature::Dsp, saturate_halves),
    row("1111 0011 u0s0 nnnn  0iii dddd ii0b bbbb", Feature::Mainline, saturate),
    row("1111 0011 u100 nnnn  0iii dddd ii0w wwww", Feature::Mainline, extract_bits),
    row("1111 0011 0110 nnnn  0iii dddd ii0h hhhh", Feature::Mainline, insert_bits),
    row("1111 1010 0tts nnnn  1111 dddd 0000 mmmm", Feature::Mainline, shift_by_register),
    row("1111 1010 0b0u 1111  1111 dddd 10rr mmmm", Feature::Mainline, extend),
    row("1111 1010 0b0u nnnn  1111 dddd 10rr mmmm", Feature::Dsp, extend),
    row("1111 1010 001u nnnn  1111 dddd 10rr mmmm", Feature::Dsp, extend_bytes),
    row("1111 1010 1ooo nnnn  1111 dddd 0ukk mmmm", Feature::Dsp, parallel),
    row("1111 1010 1000 nnnn  1111 dddd 10sd mmmm", Feature::Dsp, saturating_sum),
    row("1111 1010 1001 mmmm  1111 dddd 10oo mmmm", Feature::Mainline, reverse),
    row("1111 1010 1010 nnnn  1111 dddd 1000 mmmm", Feature::Dsp, |word, _| dsp(word, DspOp::Select, None)),
    row("1111 1010 1011 mmmm  1111 dddd 1000 mmmm", Feature::Mainline, |word, _| unary(word, Unary::Clz)),
    row("1111 1011 0000 nnnn  aaaa dddd 000s mmmm", Feature::Mainline, multiply),
    row("1111 1011 0001 nnnn  aaaa dddd 00nm mmmm", Feature::Dsp, |word, _| multiply_parts(word, halves(word))),
    row("1111 1011 0010 nnnn  aaaa dddd 000x mmmm", Feature::Dsp, |word, _| multiply_parts(word, dual(word, false))),
    row("1111 1011 0011 nnnn  aaaa dddd 000m mmmm", Feature::Dsp, multiply_word_by_half),
    row("1111 1011 0100 nnnn  aaaa dddd 000x mmmm", Feature::Dsp, |word, _| multiply_parts(word, dual(word, true))),
    row("1111 1011 0101 nnnn  aaaa dddd 000r mmmm", Feature::Dsp, multiply_top),
    row("1111 1011 0110 nnnn  aaaa dddd 000r mmmm", Feature::Dsp, multiply_top),
    row("1111 1011 0111 nnnn  aaaa dddd 0000 mmmm", Feature::Dsp, |word, _| {
        dsp(word, DspOp::SumOfDifferences, addend(word))
    }),
    row("1111 1011 10u1 nnnn  1111 dddd 1111 mmmm", Feature::Mainline, divide),
    row("1111 1011 1au0 nnnn  llll hhhh 0000 mmmm", Feature::Mainline, multiply_long),
    row("1111 1011 1110 nnnn  llll hhhh 0110 mmmm", Feature::Dsp, multiply_long),
    row("1111 1011 1100 nnnn  llll hhhh 10nm mmmm", Feature::Dsp, |word, _| accumulate_long(word, halves(word))),
    row("1111 1011 110s nnnn  llll hhhh 110x mmmm", Feature::Dsp, |word, _| {
        accumulate_long(word, dual(word, word.flag(20)))
    }),
];

/// Rd, Rn and Rm, where most encodings keep them.
fn registers(word: Fields) -> [Reg; 3] {
    [8, 16, 0].map(|lowest| word.register(lowest))
}

fn addend(word: Fields) -> Option<Reg> {
    unless_pc(word.register(12))
}

fn five_bits(word: Fields) -> u32 {
    word.field(12, 3) << 2 | word.field(6, 2)
}

fn twelve_bits(word: Fields) -> u32 {
    word.field(26, 1) << 11 | word.field(12, 3) << 8 | word.field(0, 8)
}

fn shifted(word: Fields, register_at: u32, kind: u32) -> Operand {
    Operand::shifted(word.register(register_at), kind, five_bits(word))
}

fn expanded_constant(word: Fields) -> Option<Operand> {
    let (bits, byte) = (twelve_bits(word), word.field(0, 8));
    match bits >> 8 {
        1..=3 if byte == 0 => None,
        spread @ 0..=3 => Some(Operand::constant(byte * [1, 0x0001_0001, 0x0100_0100, 0x0101_0101][spread as usize])),
        _ => {
            let value = (byte | 0x80).rotate_right(bits >> 7);
            Some(Operand::Immediate { value, carry: Some(value >> 31 == 1) })
        }
    }
}

fn alu(word: Fields, operand: Operand) -> Option<Operation> {
    use AluOp::*;
    let ([rd, rn, _], set_flags) = (registers(word), word.flag(20));
    let or_test = |op, test| if rd == PC && set_flags { test } else { op };
    let or_move = |op, alone| if rn == PC { alone } else { op };
    let op = match word.field(21, 4) {
        0 => or_test(And, Tst),
        1 => Bic,
        2 => or_move(Orr, Mov),
        3 => or_move(Orn, Mvn),
        4 => or_test(Eor, Teq),
        8 => or_test(Add, Cmn),
        10 => Adc,
        11 => Sbc,
        13 => or_test(Sub, Cmp),
        14 => Rsb,
        _ => return None,
    };
    let (rd, rn) = (if op.writes_result() { rd } else { 0 }, if op.reads_rn() { rn } else { 0 });
    Some(Operation::Alu { op, set_flags, rd, rn, operand })
}

fn move_constant(rd: Reg, value: u32) -> Option<Operation> {
    Some(Operation::Alu { op: AluOp::Mov, set_flags: false, rd, rn: 0, operand: Operand::constant(value) })
}

fn add_wide_constant(word: Fields, at: Location) -> Option<Operation> {
    let ([rd, rn, _], value, subtract) = (registers(word), twelve_bits(word), word.flag(23));
    if rn == PC {
        return move_constant(rd, aligned_pc(at).wrapping_add(if subtract { value.wrapping_neg() } else { value }));
    }
    let op = if subtract { AluOp::Sub } else { AluOp::Add };
    Some(Operation::Alu { op, set_flags: false, rd, rn, operand: Operand::constant(value) })
}

fn move_half(word: Fields, _: Location) -> Option<Operation> {
    let (rd, value) = (word.register(8), word.field(16, 4) << 12 | twelve_bits(word));
    if word.flag(23) {
        Some(Operation::MoveTop { rd, value: value as u16 })
    } else {
        move_constant(rd, value)
    }
}

fn extract_bits(word: Fields, _: Location) -> Option<Operation> {
    let ([rd, rn, _], lowest, length) = (registers(word), five_bits(word) as u8, word.field(0, 5) as u8 + 1);
    (lowest + length <= 32).then_some(Operation::ExtractBits { signed: !word.flag(23), rd, rn, lowest, length })
}

fn insert_bits(word: Fields, _: Location) -> Option<Operation> {
    let ([rd, rn, _], lowest) = (registers(word), five_bits(word) as u8);
    let length = (word.field(0, 5) as u8).checked_sub(lowest)? + 1;
    Some(Operation::InsertBits { rd, rn: unless_pc(rn), lowest, length })
}

fn shift_by_register(word: Fields, _: Location) -> Option<Operation> {
    let [rd, rm, rs] = registers(word);
    let shift = [Shift::Lsl, Shift::Lsr, Shift::Asr, Shift::Ror][word.field(21, 2) as usize];
    let operand = Operand::ShiftedByRegister { rm, shift, rs };
    Some(Operation::Alu { op: AluOp::Mov, set_flags: word.flag(20), rd, rn: 0, operand })
}

fn extend(word: Fields, _: Location) -> Option<Operation> {
    let [rd, rn, rm] = registers(word);
    let widths = if word.flag(22) { [Width::SignedByte, Width::Byte] } else { [Width::SignedHalf, Width::Half] };
    let (width, rotation) = (widths[usize::from(word.flag(20))], 8 * word.field(4, 2) as u8);
    Some(Operation::Extend { width, rd, rm, rotation, addend: unless_pc(rn) })
}

/// The encoding names Rm twice.
fn unary(word: Fields, op: Unary) -> Option<Operation> {
    let [rd, again, rm] = registers(word);
    (again == rm).then_some(Operation::Unary { op, rd, rm })
}

fn reverse(word: Fields, _: Location) -> Option<Operation> {
    unary(word, [Unary::Rev, Unary::Rev16, Unary::Rbit, Unary::Revsh][word.field(4, 2) as usize])
}

fn multiply(word: Fields, _: Location) -> Option<Operation> {
    let [rd, rn, rm] = registers(word);
    let accumulate = if word.flag(4) {
        Accumulate::SubtractFrom(addend(word)?)
    } else {
        addend(word).map_or(Accumulate::No, Accumulate::Add)
    };
    Some(Operation::Multiply { rd, rn, rm, accumulate, set_flags: false })
}

fn multiply_long(word: Fields, _: Location) -> Option<Operation> {
    use LongMultiply::*;
    let ([high, rn, rm], low) = (registers(word), word.register(12));
    let kind = if word.flag(6) { Umaal } else { [Smull, Umull, Smlal, Umlal][word.field(21, 2) as usize] };
    (low != high).then_some(Operation::MultiplyLong { kind, low, high, rn, rm, set_flags: false })
}

fn divide(word: Fields, _: Location) -> Option<Operation> {
    let [rd, rn, rm] = registers(word);
    Some(Operation::Divide { signed: !word.flag(21), rd, rn, rm })
}

fn dsp(word: Fields, op: DspOp, ra: Option<Reg>) -> Option<Operation> {
    let [rd, rn, rm] = registers(word);
    Some(Operation::Dsp(Dsp { op, rd, rn, rm, ra }))
}

fn dsp_of_one(word: Fields, op: DspOp, source: Reg, ra: Option<Reg>) -> Option<Operation> {
    Some(Operation::Dsp(Dsp { op, rd: word.register(8), rn: source, rm: source, ra }))
}

fn pack(word: Fields, _: Location) -> Option<Operation> {
    let (top, amount) = (word.flag(5), five_bits(word) as u8);
    dsp(word, DspOp::Pack { top, amount: if top && amount == 0 { 31 } else { amount } }, None)
}

fn saturate(word: Fields, _: Location) -> Option<Operation> {
    let (signed, amount) = (!word.flag(23), five_bits(word) as i8);
    let (bits, shift_left) = (word.field(0, 5) as u8 + u8::from(signed), if word.flag(21) { -amount } else { amount });
    dsp_of_one(word, DspOp::Saturate { signed, bits, shift_left }, word.register(16), None)
        .filter(|_| !word.flag(21) || amount != 0)
}

fn saturate_halves(word: Fields, _: Location) -> Option<Operation> {
    let signed = !word.flag(23);
    let op = DspOp::SaturateHalves { signed, bits: word.field(0, 4) as u8 + u8::from(signed) };
    dsp_of_one(word, op, word.register(16), None)
}

fn extend_bytes(word: Fields, _: Location) -> Option<Operation> {
    let op = DspOp::ExtendBytes { signed: !word.flag(20), rotation: 8 * word.field(4, 2) as u8 };
    dsp_of_one(word, op, word.register(0), unless_pc(word.register(16)))
}

fn parallel(word: Fields, _: Location) -> Option<Operation> {
    use Lanes::*;
    let lanes = [Some(Add8), Some(Add16), Some(Asx), None, Some(Sub8), Some(Sub16), Some(Sax), None];
    let overflow = *[Overflow::Wrap, Overflow::Saturate, Overflow::Halve].get(word.field(4, 2) as usize)?;
    dsp(word, DspOp::Parallel { lanes: lanes[word.field(20, 3) as usize]?, signed: !word.flag(6), overflow }, None)
}

fn saturating_sum(word: Fields, _: Location) -> Option<Operation> {
    dsp(word, DspOp::SaturatingSum { subtract: word.flag(5), double: word.flag(4) }, None)
}

fn halves(word: Fields) -> Product {
    Product::Halves { top_of_rn: word.flag(5), top_of_rm: word.flag(4) }
}

fn dual(word: Fields, subtract: bool) -> Product {
    Product::Dual { subtract, exchange: word.flag(4) }
}

fn multiply_parts(word: Fields, product: Product) -> Option<Operation> {
    dsp(word, DspOp::Multiply(product), addend(word))
}

fn multiply_word_by_half(word: Fields, _: Location) -> Option<Operation> {
    multiply_parts(word, Product::WordByHalf { top_of_rm: word.flag(4) })
}

fn multiply_top(word: Fields, _: Location) -> Option<Operation> {
    let subtract = word.flag(21);
    dsp(word, DspOp::MultiplyTop { subtract, round: word.flag(4) }, addend(word))
        .filter(|_| !subtract || addend(word).is_some())
}

fn accumulate_long(word: Fields, product: Product) -> Option<Operation> {
    let low = word.register(12);
    dsp(word, DspOp::AccumulateLong(product), Some(low)).filter(|_| low != word.register(8))
}
