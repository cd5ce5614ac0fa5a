//! Thumb's 16-bit instructions.

use super::{aligned_pc, displaced, hint, indexed, row, target, undefined, Row};
use crate::isa::features::Feature;
use crate::isa::instruction::{
    Accumulate, AluOp, Location, Operand, Operation, Reg, RegisterList, Shift, Unary, Width, LR, PC, SP,
};
use crate::isa::pattern::Fields;
use crate::isa::system::System;

pub const TABLE: &[Row] = &[
    row("0001 1iom mmnn nddd", Feature::Thumb, add_or_subtract),
    row("000t tiii iimm mddd", Feature::Thumb, shift_by_constant),
    row("001o oddd iiii iiii", Feature::Thumb, with_constant),
    row("0100 00oo oomm mddd", Feature::Thumb, data_processing),
    row("0100 0111 0mmm m000", Feature::Thumb, branch_exchange),
    row("0100 0111 1mmm m000", Feature::Baseline, branch_exchange),
    row("0100 0111 xxxx xxxx", Feature::Thumb, undefined),
    row("0100 01oo dmmm mddd", Feature::Thumb, with_high_registers),
    row("0100 1ttt iiii iiii", Feature::Thumb, load_literal),
    row("0101 ooom mmnn nttt", Feature::Thumb, transfer_indexed),
    row("011b liii iinn nttt", Feature::Thumb, transfer_displaced),
    row("1000 liii iinn nttt", Feature::Thumb, transfer_displaced),
    row("1001 lttt iiii iiii", Feature::Thumb, transfer_on_stack),
    row("1010 sddd iiii iiii", Feature::Thumb, form_address),
    row("1011 0000 oiii iiii", Feature::Thumb, adjust_stack),
    row("1011 n0i1 iiii innn", Feature::Mainline, compare_branch),
    row("1011 0010 oomm mddd", Feature::Baseline, extend),
    row("1011 l10p rrrr rrrr", Feature::Thumb, push_or_pop),
    row("1011 0110 011d 0010", Feature::Baseline, mask_interrupts),
    row("1011 0110 011d 00i1", Feature::Mainline, mask_interrupts),
    row("1011 1010 oomm mddd", Feature::Baseline, reverse),
    row("1011 1110 iiii iiii", Feature::Baseline, |word, _| Some(Operation::System(System::Breakpoint(word.0 as u8)))),
    row("1011 1111 hhhh 0000", Feature::Baseline, |word, _| hint(word.field(4, 4))),
    row("1011 1111 cccc mmmm", Feature::Mainline, if_then),
    row("1100 lnnn rrrr rrrr", Feature::Thumb, transfer_multiple),
    row("1101 1110 xxxx xxxx", Feature::Thumb, undefined),
    row("1101 1111 iiii iiii", Feature::Thumb, |word, _| Some(Operation::SystemCall(word.field(0, 8)))),
    row("1101 cccc iiii iiii", Feature::Thumb, |word, at| branch(word, at, 8)),
    row("1110 0iii iiii iiii", Feature::Thumb, |word, at| branch(word, at, 11)),
];

fn low(word: Fields, lowest: u32) -> Reg {
    word.field(lowest, 3) as Reg
}

/// Inside an IT block, only comparisons set the flags.
fn alu(op: AluOp, rd: Reg, rn: Reg, operand: Operand, at: Location) -> Option<Operation> {
    Some(Operation::Alu { op, set_flags: at.if_then == 0 || !op.writes_result(), rd, rn, operand })
}

fn alu_keeping_flags(op: AluOp, rd: Reg, rn: Reg, operand: Operand) -> Option<Operation> {
    Some(Operation::Alu { op, set_flags: false, rd, rn, operand })
}

fn add_or_subtract(word: Fields, at: Location) -> Option<Operation> {
    let operand = if word.flag(10) { Operand::constant(word.field(6, 3)) } else { Operand::register(low(word, 6)) };
    alu(if word.flag(9) { AluOp::Sub } else { AluOp::Add }, low(word, 0), low(word, 3), operand, at)
}

fn shift_by_constant(word: Fields, at: Location) -> Option<Operation> {
    alu(AluOp::Mov, low(word, 0), 0, Operand::shifted(low(word, 3), word.field(11, 2), word.field(6, 5)), at)
}

fn with_constant(word: Fields, at: Location) -> Option<Operation> {
    let op = [AluOp::Mov, AluOp::Cmp, AluOp::Add, AluOp::Sub][word.field(11, 2) as usize];
    alu(op, low(word, 8), low(word, 8), Operand::constant(word.field(0, 8)), at)
}

fn data_processing(word: Fields, at: Location) -> Option<Operation> {
    use AluOp::*;
    let (rd, rm) = (low(word, 0), low(word, 3));
    let shifted = |shift| alu(Mov, rd, 0, Operand::ShiftedByRegister { rm: rd, shift, rs: rm }, at);
    let plain = |op| alu(op, rd, rd, Operand::register(rm), at);
    match word.field(6, 4) {
        0 => plain(And),
        1 => plain(Eor),
        2 => shifted(Shift::Lsl),
        3 => shifted(Shift::Lsr),
        4 => shifted(Shift::Asr),
        5 => plain(Adc),
        6 => plain(Sbc),
        7 => shifted(Shift::Ror),
        8 => plain(Tst),
        9 => alu(Rsb, rd, rm, Operand::constant(0), at),
        10 => plain(Cmp),
        11 => plain(Cmn),
        12 => plain(Orr),
        13 => Some(Operation::Multiply { rd, rn: rm, rm: rd, accumulate: Accumulate::No, set_flags: at.if_then == 0 }),
        14 => plain(Bic),
        _ => plain(Mvn),
    }
}

fn with_high_registers(word: Fields, at: Location) -> Option<Operation> {
    let (rd, rm) = (low(word, 0) | u8::from(word.flag(7)) << 3, word.register(3));
    match word.field(8, 2) {
        0 if rd != PC || rm != PC => alu_keeping_flags(AluOp::Add, rd, rd, Operand::register(rm)),
        1 if rd != PC && rm != PC => alu(AluOp::Cmp, 0, rd, Operand::register(rm), at),
        2 => alu_keeping_flags(AluOp::Mov, rd, 0, Operand::register(rm)),
        _ => None,
    }
}

fn branch_exchange(word: Fields, _: Location) -> Option<Operation> {
    let (rm, link) = (word.register(3), word.flag(7));
    (!link || rm != PC).then_some(Operation::BranchExchange { rm, link })
}

fn load_literal(word: Fields, at: Location) -> Option<Operation> {
    let addressing = displaced(PC, 4 * word.field(0, 8), true, at);
    Some(Operation::Transfer { load: true, width: Width::Word, rt: low(word, 8), addressing })
}

fn transfer_indexed(word: Fields, _: Location) -> Option<Operation> {
    use Width::*;
    let kind = word.field(9, 3) as usize;
    let width = [Word, Half, Byte, SignedByte, Word, Half, Byte, SignedHalf][kind];
    let addressing = indexed(low(word, 3), Operand::register(low(word, 6)));
    Some(Operation::Transfer { load: kind >= 3, width, rt: low(word, 0), addressing })
}

fn transfer_displaced(word: Fields, at: Location) -> Option<Operation> {
    let width = [Width::Word, Width::Byte, Width::Half][word.field(12, 4) as usize - 0b0110];
    let addressing = displaced(low(word, 3), width.bytes() * word.field(6, 5), true, at);
    Some(Operation::Transfer { load: word.flag(11), width, rt: low(word, 0), addressing })
}

fn transfer_on_stack(word: Fields, at: Location) -> Option<Operation> {
    let addressing = displaced(SP, 4 * word.field(0, 8), true, at);
    Some(Operation::Transfer { load: word.flag(11), width: Width::Word, rt: low(word, 8), addressing })
}

fn form_address(word: Fields, at: Location) -> Option<Operation> {
    let (rd, offset) = (low(word, 8), 4 * word.field(0, 8));
    if word.flag(11) {
        alu_keeping_flags(AluOp::Add, rd, SP, Operand::constant(offset))
    } else {
        alu_keeping_flags(AluOp::Mov, rd, 0, Operand::constant(aligned_pc(at).wrapping_add(offset)))
    }
}

fn adjust_stack(word: Fields, _: Location) -> Option<Operation> {
    let op = if word.flag(7) { AluOp::Sub } else { AluOp::Add };
    alu_keeping_flags(op, SP, SP, Operand::constant(4 * word.field(0, 7)))
}

fn compare_branch(word: Fields, at: Location) -> Option<Operation> {
    let target = target(at, word.field(9, 1) << 6 | word.field(3, 5) << 1, 8);
    Some(Operation::CompareBranch { rn: low(word, 0), if_zero: !word.flag(11), target })
}

fn extend(word: Fields, _: Location) -> Option<Operation> {
    let width = [Width::SignedHalf, Width::SignedByte, Width::Half, Width::Byte][word.field(6, 2) as usize];
    Some(Operation::Extend { width, rd: low(word, 0), rm: low(word, 3), rotation: 0, addend: None })
}

fn reverse(word: Fields, _: Location) -> Option<Operation> {
    let op = [Some(Unary::Rev), Some(Unary::Rev16), None, Some(Unary::Revsh)][word.field(6, 2) as usize]?;
    Some(Operation::Unary { op, rd: low(word, 0), rm: low(word, 3) })
}

fn push_or_pop(word: Fields, _: Location) -> Option<Operation> {
    let load = word.flag(11);
    let registers = (word.field(0, 8) | word.field(8, 1) << if load { PC } else { LR }) as u16;
    let list = RegisterList { rn: SP, registers, add: load, before: !load, writeback: true };
    (registers != 0).then_some(Operation::TransferMultiple { load, list })
}

fn transfer_multiple(word: Fields, _: Location) -> Option<Operation> {
    let (load, rn, registers) = (word.flag(11), low(word, 8), word.field(0, 8) as u16);
    let names_base = registers >> rn & 1 == 1;
    let list = RegisterList { rn, registers, add: true, before: false, writeback: !load || !names_base };
    let stores_moved_base = !load && names_base && list.iter().next() != Some(rn);
    (registers != 0 && !stores_moved_base).then_some(Operation::TransferMultiple { load, list })
}

fn mask_interrupts(word: Fields, _: Location) -> Option<Operation> {
    Some(Operation::System(System::Mask { masked: word.flag(4), interrupts: word.flag(1), faults: word.flag(0) }))
}

fn if_then(word: Fields, _: Location) -> Option<Operation> {
    let (condition, mask) = (word.field(4, 4), word.field(0, 4));
    (condition < 14 || condition == 14 && mask.is_power_of_two()).then_some(Operation::IfThen(word.0 as u8))
}

fn branch(word: Fields, at: Location, bits: u32) -> Option<Operation> {
    Some(Operation::Branch { target: target(at, word.field(0, bits) << 1, bits + 1), link: false })
}
