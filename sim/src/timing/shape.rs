//! Classes of operand values that make an instruction take more or less time.

use crate::isa::cpu::Cpu;
use crate::isa::float::FloatReg;
use crate::isa::instruction::{Condition, Reg, PC};
use crate::isa::system::Special;
use crate::isa::usage::Flags;

/// A way to sort operands into classes below 128.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// 0 if the register fits 12 signed bits, 1 if it fits 24, else 2.
    Magnitude(Reg),
    /// Bits 0 and 1: the low and high half of the first register are not zero. Bits 2 and 3: the same for the second.
    Halves(Reg, Reg),
    /// As `Halves`, and bits 4 and 5: the first and the second register are negative.
    SignedHalves(Reg, Reg),
    /// The cycles that a divider of four bits a cycle needs beyond its first two.
    Quotient { signed: bool, dividend: Reg, divisor: Reg },
    /// 0 for a divisor of 0. Else 1, and where the dividend is no shorter than the divisor, 1 more and one for each four
    /// bits or fewer that it is longer.
    Lengths { signed: bool, dividend: Reg, divisor: Reg },
    /// 1 if a floating-point division or, with no dividend, a root has its result at once: an operand of so many bits is a
    /// zero, an infinity or a NaN, or a root's is negative.
    SpecialFloats { bits: u8, dividend: Option<FloatReg>, other: FloatReg },
    /// 1 if the flags satisfy the condition.
    Satisfies(Condition),
    /// 1 if writing the register to this mask of exceptions holds back more of them.
    RaisesPriority(Special, Reg),
    /// The same for a CPSID.
    SetsMask { interrupts: bool, faults: bool },
    /// How many lines after that of `pc` a table's entry of `1 << scale` bytes lies, up to `FARTHEST_LINE`.
    Line { pc: u32, table: Reg, index: Reg, scale: u8, line_bits: u8 },
}

fn halves(value: u32) -> u8 {
    u8::from(value & 0xffff != 0) | u8::from(value >> 16 != 0) << 1
}

fn quotient(signed: bool, dividend: u32, divisor: u32) -> u8 {
    let magnitude = |value: u32| if signed { (value as i32).unsigned_abs() } else { value };
    let (Some(top), Some(divisor_top)) = (magnitude(dividend).checked_ilog2(), magnitude(divisor).checked_ilog2())
    else {
        return 0;
    };
    // By a negative divisor, minus a power of two counts as a bit shorter, and so does the most negative dividend.
    let by_negative = signed && (divisor as i32) < 0;
    let shorter = |is_so: bool| u32::from(by_negative && is_so);
    (top + shorter(magnitude(divisor).is_power_of_two()))
        .checked_sub(divisor_top + shorter(dividend == 1 << 31))
        .map_or(1, |bits| 3 + bits as u8 / 4)
}

fn lengths(signed: bool, dividend: u32, divisor: u32) -> u8 {
    let sign_bits =
        |value: u32| if signed && (value as i32) < 0 { value.leading_ones() } else { value.leading_zeros() };
    let longer = sign_bits(divisor).checked_sub(sign_bits(dividend));
    u8::from(divisor != 0) * longer.map_or(1, |bits| 2 + bits.div_ceil(4) as u8)
}

fn has_special_float(bits: u8, dividend: Option<FloatReg>, other: FloatReg, cpu: &Cpu) -> bool {
    let word = |register: FloatReg| u64::from(cpu.float_registers[usize::from(register) % 32]);
    let on_top = |register: FloatReg| (word(register + 1) << 32 | word(register)) << (64 - bits);
    let exponent_bits = 3 * bits.ilog2() - 7;
    let is_special = |register| on_top(register) << 1 == 0 || (on_top(register) << 1).leading_ones() >= exponent_bits;
    is_special(other) || dividend.map_or(on_top(other) >> 63 == 1, is_special)
}

fn raises_priority(mask: Special, value: u32, cpu: &Cpu) -> bool {
    let (system, priority) = (&cpu.system, value as u8 & cpu.system.basepri_bits);
    match mask {
        Special::Primask => value & 1 == 1 && !system.primask,
        Special::Faultmask => value & 1 == 1 && !system.faultmask,
        _ => priority != 0 && (system.basepri == 0 || priority < system.basepri),
    }
}

impl Shape {
    pub const FARTHEST_LINE: u8 = 127;

    pub fn flags_read(self) -> Flags {
        match self {
            Self::Satisfies(condition) => condition.flags(),
            _ => 0,
        }
    }

    pub fn classify(self, cpu: &Cpu) -> u8 {
        let value = |register: Reg| cpu.registers[usize::from(register)];
        match self {
            Self::Satisfies(condition) => cpu.satisfies(condition).into(),
            Self::RaisesPriority(mask, register) => raises_priority(mask, value(register), cpu).into(),
            Self::SetsMask { interrupts, faults } => {
                (interrupts && !cpu.system.primask || faults && !cpu.system.faultmask).into()
            }
            Self::Line { pc, table, index, scale, line_bits } => {
                let entry = if table == PC { pc } else { value(table) }.wrapping_add(value(index) << scale);
                (entry >> line_bits).wrapping_sub(pc >> line_bits).min(Self::FARTHEST_LINE.into()) as u8
            }
            Self::Magnitude(register) => {
                let exceeds = |bits: u32| u8::from(value(register).wrapping_add(1 << (bits - 1)) >> bits != 0);
                exceeds(12) + exceeds(24)
            }
            Self::Halves(first, second) => halves(value(first)) | halves(value(second)) << 2,
            Self::SignedHalves(first, second) => {
                let class = |value: u32| halves(value) | ((value >> 31) as u8) << 4;
                let (first, second) = (class(value(first)), class(value(second)));
                first | (second & 3) << 2 | (second & 16) << 1
            }
            Self::Quotient { signed, dividend, divisor } => quotient(signed, value(dividend), value(divisor)),
            Self::SpecialFloats { bits, dividend, other } => has_special_float(bits, dividend, other, cpu).into(),
            Self::Lengths { signed, dividend, divisor } => lengths(signed, value(dividend), value(divisor)),
        }
    }
}
