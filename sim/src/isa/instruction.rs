//! The decoded form of an instruction, shared by ARM and Thumb.

use std::ops::Range;

use super::class::Class;
use super::double::Double;
use super::dsp::Dsp;
use super::float::{Float, FloatReg};
use super::half::Half;
use super::helium::transfer::VectorTransfer;
use super::helium::Vector;
use super::system::System;
use super::usage::{bit, Usage};
use super::v81m::{FloatSpecial, LaneMove, LongShift, Loop, Select};

pub type Reg = u8;
pub const SP: Reg = 13;
pub const LR: Reg = 14;
pub const PC: Reg = 15;

/// Everything that decides how the bytes at an address decode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Location {
    pub address: u32,
    pub thumb: bool,
    /// ITSTATE: the condition in the high nibble, what is left of the block's mask in the low.
    pub if_then: u8,
}

impl Location {
    /// The place that a function pointer names: bit 0 selects Thumb.
    pub fn from_pointer(pointer: u32) -> Self {
        Self::aligned(pointer, pointer & 1 == 1)
    }

    pub fn aligned(address: u32, thumb: bool) -> Self {
        Self { address: address & if thumb { !1 } else { !3 }, thumb, if_then: 0 }
    }

    pub fn pointer(self) -> u32 {
        self.address | u32::from(self.thumb)
    }
}

/// In the order of their encodings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Eq,
    Ne,
    Cs,
    Cc,
    Mi,
    Pl,
    Vs,
    Vc,
    Hi,
    Ls,
    Ge,
    Lt,
    Gt,
    Le,
    Always,
}

impl Condition {
    pub fn from_bits(bits: u32) -> Option<Self> {
        use Condition::*;
        [Eq, Ne, Cs, Cc, Mi, Pl, Vs, Vc, Hi, Ls, Ge, Lt, Gt, Le, Always].get(bits as usize).copied()
    }

    pub fn opposite(self) -> Self {
        Self::from_bits(self as u32 ^ 1).expect("only Always has none")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AluOp {
    And,
    Eor,
    Sub,
    Rsb,
    Add,
    Adc,
    Sbc,
    Rsc,
    Tst,
    Teq,
    Cmp,
    Cmn,
    Orr,
    Mov,
    Bic,
    Mvn,
    Orn,
}

impl AluOp {
    /// Logical operations take C from the shifter and leave V alone.
    pub fn is_logical(self) -> bool {
        use AluOp::*;
        matches!(self, And | Eor | Tst | Teq | Orr | Mov | Bic | Mvn | Orn)
    }

    pub fn writes_result(self) -> bool {
        !matches!(self, Self::Tst | Self::Teq | Self::Cmp | Self::Cmn)
    }

    pub fn reads_rn(self) -> bool {
        !matches!(self, Self::Mov | Self::Mvn)
    }

    pub fn reads_carry(self) -> bool {
        matches!(self, Self::Adc | Self::Sbc | Self::Rsc)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shift {
    Lsl,
    Lsr,
    Asr,
    Ror,
    Rrx,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// `carry` is what a rotated constant puts in C.
    Immediate {
        value: u32,
        carry: Option<bool>,
    },
    /// `amount` is 0 only for a plain register (LSL), 1 for RRX, and at most 32.
    Shifted {
        rm: Reg,
        shift: Shift,
        amount: u8,
    },
    ShiftedByRegister {
        rm: Reg,
        shift: Shift,
        rs: Reg,
    },
}

impl Operand {
    pub fn constant(value: u32) -> Self {
        Self::Immediate { value, carry: None }
    }

    pub fn register(rm: Reg) -> Self {
        Self::Shifted { rm, shift: Shift::Lsl, amount: 0 }
    }

    /// From the two-bit type and five-bit amount of an encoding, where an amount of 0 has special meanings.
    pub fn shifted(rm: Reg, kind: u32, amount: u32) -> Self {
        let (shift, amount) = match (kind, amount as u8) {
            (0, amount) => (Shift::Lsl, amount),
            (1, 0) => (Shift::Lsr, 32),
            (1, amount) => (Shift::Lsr, amount),
            (2, 0) => (Shift::Asr, 32),
            (2, amount) => (Shift::Asr, amount),
            (_, 0) => (Shift::Rrx, 1),
            (_, amount) => (Shift::Ror, amount),
        };
        Self::Shifted { rm, shift, amount }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    Byte,
    SignedByte,
    Half,
    SignedHalf,
    Word,
}

impl Width {
    pub fn bytes(self) -> u32 {
        match self {
            Self::Byte | Self::SignedByte => 1,
            Self::Half | Self::SignedHalf => 2,
            Self::Word => 4,
        }
    }

    pub fn extend(self, value: u32) -> u32 {
        match self {
            Self::Byte => value & 0xff,
            Self::SignedByte => value as i8 as u32,
            Self::Half => value & 0xffff,
            Self::SignedHalf => value as i16 as u32,
            Self::Word => value,
        }
    }
}

/// With `rn` the PC, the base is `Instruction::pc_value`: Thumb's word alignment of it goes into the offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Addressing {
    pub rn: Reg,
    pub offset: Operand,
    pub add: bool,
    /// The offset applies before the access; otherwise `writeback` is set.
    pub before: bool,
    pub writeback: bool,
}

impl Addressing {
    pub fn is_literal(self) -> bool {
        self.rn == PC && matches!(self.offset, Operand::Immediate { .. })
    }
}

/// The registers and addresses of an LDM or STM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterList {
    pub rn: Reg,
    pub registers: u16,
    pub add: bool,
    pub before: bool,
    pub writeback: bool,
}

impl RegisterList {
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Reg> {
        let mut left = self.registers;
        std::iter::from_fn(move || {
            let lowest = (left != 0).then(|| left.trailing_zeros() as Reg);
            left &= left.wrapping_sub(1);
            lowest
        })
    }

    pub fn contains(self, register: Reg) -> bool {
        self.registers >> register & 1 == 1
    }

    /// What writeback adds to the base.
    pub fn stride(self) -> i32 {
        let bytes = 4 * self.registers.count_ones() as i32;
        if self.add {
            bytes
        } else {
            -bytes
        }
    }

    /// The lowest address, relative to the base.
    pub fn first_offset(self) -> i32 {
        self.stride().min(0) + if self.add == self.before { 4 } else { 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accumulate {
    No,
    Add(Reg),
    SubtractFrom(Reg),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LongMultiply {
    Umull,
    Smull,
    Umlal,
    Smlal,
    Umaal,
}

impl LongMultiply {
    pub fn accumulates(self) -> bool {
        !matches!(self, Self::Umull | Self::Smull)
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::Smull | Self::Smlal)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Rev,
    Rev16,
    Revsh,
    Rbit,
    Clz,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Alu {
        op: AluOp,
        set_flags: bool,
        rd: Reg,
        rn: Reg,
        operand: Operand,
    },
    /// `rm` is the multiplier, which ARMv4's manuals call Rs.
    Multiply {
        rd: Reg,
        rn: Reg,
        rm: Reg,
        accumulate: Accumulate,
        set_flags: bool,
    },
    MultiplyLong {
        kind: LongMultiply,
        low: Reg,
        high: Reg,
        rn: Reg,
        rm: Reg,
        set_flags: bool,
    },
    Transfer {
        load: bool,
        width: Width,
        rt: Reg,
        addressing: Addressing,
    },
    TransferPair {
        load: bool,
        rt: Reg,
        rt2: Reg,
        addressing: Addressing,
    },
    TransferMultiple {
        load: bool,
        list: RegisterList,
    },
    Swap {
        width: Width,
        rt: Reg,
        rm: Reg,
        rn: Reg,
    },
    Branch {
        target: u32,
        link: bool,
    },
    BranchExchange {
        rm: Reg,
        link: bool,
    },
    /// CBZ and CBNZ. The comparison counts as the instruction's condition.
    CompareBranch {
        rn: Reg,
        if_zero: bool,
        target: u32,
    },
    /// Holds the ITSTATE of the next instruction.
    IfThen(u8),
    ReadStatus {
        rd: Reg,
    },
    WriteFlags(Operand),
    MoveTop {
        rd: Reg,
        value: u16,
    },
    /// Rotates right, extends the lowest byte or halfword, and adds.
    Extend {
        width: Width,
        rd: Reg,
        rm: Reg,
        rotation: u8,
        addend: Option<Reg>,
    },
    ExtractBits {
        signed: bool,
        rd: Reg,
        rn: Reg,
        lowest: u8,
        length: u8,
    },
    /// With no `rn`, clears the bits.
    InsertBits {
        rd: Reg,
        rn: Option<Reg>,
        lowest: u8,
        length: u8,
    },
    Unary {
        op: Unary,
        rd: Reg,
        rm: Reg,
    },
    Divide {
        signed: bool,
        rd: Reg,
        rn: Reg,
        rm: Reg,
    },
    /// TBB and TBH.
    TableBranch {
        width: Width,
        rn: Reg,
        rm: Reg,
    },
    Dsp(Dsp),
    Float(Float),
    Double(Double),
    /// Between one or two of the core's registers and as many floating-point ones, from `first` up.
    FloatMove {
        to_core: bool,
        first: FloatReg,
        rt: Reg,
        rt2: Option<Reg>,
    },
    /// `count` words; `multiple` tells VLDM and VSTM from VLDR and VSTR.
    FloatTransfer {
        load: bool,
        first: FloatReg,
        count: u8,
        multiple: bool,
        addressing: Addressing,
    },
    Half(Half),
    /// VLDR.16 and VSTR.16.
    HalfTransfer {
        load: bool,
        register: FloatReg,
        addressing: Addressing,
    },
    Select(Select),
    LongShift(LongShift),
    Loop(Loop),
    /// CLRM: a set of registers, and perhaps APSR.
    Clear {
        registers: u16,
        status: bool,
    },
    /// VSCCLRM, which clears VPR too.
    ClearFloats {
        first: FloatReg,
        count: u8,
    },
    /// VMRS and VMSR of what ARMv8.1-M adds.
    FloatSpecialMove {
        to_core: bool,
        special: FloatSpecial,
        rt: Reg,
    },
    FloatSpecialTransfer {
        load: bool,
        special: FloatSpecial,
        addressing: Addressing,
    },
    LaneMove(LaneMove),
    Vector(Vector),
    VectorTransfer(VectorTransfer),
    System(System),
    SystemCall(u32),
    Nop,
    /// No instruction of this core, or one whose result the architecture leaves unpredictable.
    Undefined,
}

#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub at: Location,
    /// In bytes.
    pub size: u8,
    pub encoding: u32,
    pub condition: Condition,
    pub operation: Operation,
    pub usage: Usage,
    pub class: Class,
}

// Every core's speed depends on this.
const _: () = assert!(size_of::<Operation>() <= 20);

impl Instruction {
    pub fn new(at: Location, size: u8, encoding: u32, condition: Condition, operation: Operation) -> Self {
        Self { at, size, encoding, condition, operation, usage: operation.usage(), class: operation.class() }
    }

    pub fn nop(at: Location) -> Self {
        Self::new(at, 4, 0, Condition::Always, Operation::Nop)
    }

    pub fn addresses(&self) -> Range<u32> {
        self.at.address..self.at.address.saturating_add(self.size.into())
    }

    /// What the instruction sees when it reads the PC.
    pub fn pc_value(&self) -> u32 {
        self.at.address.wrapping_add(if self.at.thumb { 4 } else { 8 })
    }

    /// Where execution goes on when the instruction does not branch.
    pub fn next(&self) -> Location {
        let state = self.at.if_then;
        let if_then = match self.operation {
            Operation::IfThen(first) => first,
            _ if state & 7 == 0 => 0,
            _ => state & 0xe0 | state << 1 & 0x1f,
        };
        Location { address: self.at.address.wrapping_add(self.size.into()), thumb: self.at.thumb, if_then }
    }

    /// The target of a branch that holds it in its encoding.
    pub fn direct_target(&self) -> Option<Location> {
        match self.operation {
            Operation::Branch { target, .. } | Operation::CompareBranch { target, .. } => {
                Some(Location::aligned(target, self.at.thumb))
            }
            Operation::Loop(each) => each.target().map(|target| Location::aligned(target, true)),
            _ => None,
        }
    }

    /// Where a load finds its constant, if that lies at a fixed offset from the PC.
    pub fn literal_address(&self) -> Option<u32> {
        let addressing = self.addressing().filter(|addressing| addressing.is_literal())?;
        let Operand::Immediate { value, .. } = addressing.offset else { return None };
        Some(if addressing.add { self.pc_value().wrapping_add(value) } else { self.pc_value().wrapping_sub(value) })
    }

    pub fn is_call(&self) -> bool {
        matches!(self.operation, Operation::Branch { link: true, .. } | Operation::BranchExchange { link: true, .. })
    }

    /// Whether it branches to LR, or to an address that it takes from the stack.
    pub fn is_return(&self) -> bool {
        self.usage.branches() && (self.usage.reads == bit(LR) || self.usage.moved_base == bit(SP))
    }

    /// How a load or store with an offset finds its address.
    pub fn addressing(&self) -> Option<Addressing> {
        match self.operation {
            Operation::Transfer { addressing, .. }
            | Operation::TransferPair { addressing, .. }
            | Operation::FloatTransfer { addressing, .. }
            | Operation::HalfTransfer { addressing, .. }
            | Operation::FloatSpecialTransfer { addressing, .. } => Some(addressing),
            _ => None,
        }
    }

    pub fn register_list(&self) -> Option<RegisterList> {
        let Operation::TransferMultiple { list, .. } = self.operation else { return None };
        Some(list)
    }

    /// LDRT, STRT and their kin for bytes and halfwords.
    #[inline]
    pub fn drops_privilege(&self) -> bool {
        self.at.thumb && self.encoding & 0xfe80_0f00 == 0xf800_0e00 && self.encoding >> 16 & 15 != u32::from(PC)
    }

    /// LDA, STL and their kin, whose addresses must be aligned.
    pub fn is_ordered(&self) -> bool {
        self.at.thumb && self.encoding & 0xffe0_0f80 == 0xe8c0_0f80
    }

    /// BXNS and BLXNS, which are BX and BLX if bit 0 of the target is set.
    pub fn may_leave_secure_state(&self) -> bool {
        self.at.thumb && self.encoding & 0xffff_ff07 == 0x4704
    }

    /// The constant that it adds to the stack pointer, if it does no more to it.
    pub fn stack_step(&self) -> Option<i32> {
        let signed = |value: u32, add: bool| if add { value } else { value.wrapping_neg() } as i32;
        match (self.operation, self.addressing()) {
            (Operation::TransferMultiple { list, .. }, _) if list.rn == SP && list.writeback => Some(list.stride()),
            (Operation::Alu { op, rd: SP, rn: SP, operand: Operand::Immediate { value, .. }, .. }, _) => {
                matches!(op, AluOp::Add | AluOp::Sub).then(|| signed(value, op == AluOp::Add))
            }
            (_, Some(Addressing { rn: SP, offset: Operand::Immediate { value, .. }, add, writeback: true, .. })) => {
                Some(signed(value, add))
            }
            _ => None,
        }
    }

    #[inline]
    pub fn is_for_coprocessor(&self) -> bool {
        self.at.thumb && self.encoding & 0xec00_0000 == 0xec00_0000
    }

    /// Whether it needs the FPU or Helium to be on, and their context to be ready.
    #[inline]
    pub fn uses_fpu(&self) -> bool {
        const NON_SECURE: FloatSpecial = FloatSpecial::Context { secure: false };
        if !self.is_for_coprocessor() {
            return self.class == Class::Vector || matches!(self.operation, Operation::Loop(each) if each.has_tail());
        }
        !matches!(
            self.operation,
            Operation::Undefined
                | Operation::System(System::Coprocessor { .. })
                | Operation::ClearFloats { .. }
                | Operation::FloatSpecialMove { special: NON_SECURE, .. }
                | Operation::FloatSpecialTransfer { special: NON_SECURE, .. }
        )
    }

    /// As `uses_fpu`, for a run in which its condition passes or fails.
    #[inline]
    pub fn needs_fpu(&self, passed: bool) -> bool {
        self.uses_fpu()
            && match self.operation {
                Operation::Loop(Loop::While { .. }) => !passed,
                Operation::Loop(Loop::End { .. }) => true,
                _ => passed,
            }
    }

    /// The register whose value is the condition of CBZ, CBNZ, WLS or LE.
    pub fn tested_register(&self) -> Option<Reg> {
        match self.operation {
            Operation::CompareBranch { rn, .. } => Some(rn),
            Operation::Loop(each) => each.tested(),
            _ => None,
        }
    }

    /// A Thumb branch to itself, which only an interrupt gets the program past.
    pub fn is_idle_loop(&self) -> bool {
        self.at.thumb && !self.is_conditional() && self.direct_target() == Some(self.at)
    }

    pub fn is_conditional(&self) -> bool {
        self.condition != Condition::Always || self.tested_register().is_some()
    }
}
