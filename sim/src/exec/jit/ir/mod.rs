//! What a trace does, in a few operations on 32-bit values that any host has.
//!
//! All that is particular to ARM is spelt out here once: the PC, addressing modes, register lists and conditions.
//! So are the guards and the log. What is not in the hot integer subset becomes `Op::Execute`.

mod constants;
mod flags;
mod guards;
mod lower;

use std::ops::Range;

use super::selector::Selector;
use super::trace::{Route, Trace};
use crate::exec::optimisations::{Optimisation, Optimisations};
use crate::isa::cpu::Cpu;
use crate::isa::float::FloatReg;
use crate::isa::instruction::{Condition, Instruction, Location, LongMultiply, Reg, Shift, Width, PC};
use crate::isa::usage::{bit, Flags, ALL_FLAGS};
use crate::timing::memory::access::Access;
use crate::timing::shape::Shape;
pub use lower::{can_translate, changes_mask, sets_process_stack};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// Never the PC.
    Core(Reg),
    Float(FloatReg),
    State(State),
    /// The two temporaries. An operation that says so destroys both.
    Address,
    Scratch,
}

/// Another word of the `Cpu`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Vpr,
    Tail,
    Timed(u8),
}

impl State {
    pub fn of(self, cpu: &mut Cpu) -> &mut u32 {
        match self {
            Self::Vpr => &mut cpu.vpr,
            Self::Tail => &mut cpu.tail,
            Self::Timed(number) => &mut cpu.timed_addresses[usize::from(number)],
        }
    }

    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    pub fn offset(self) -> usize {
        match self {
            Self::Vpr => std::mem::offset_of!(Cpu, vpr),
            Self::Tail => std::mem::offset_of!(Cpu, tail),
            Self::Timed(number) => std::mem::offset_of!(Cpu, timed_addresses) + 4 * usize::from(number),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Constant(u32),
    In(Place),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Logic {
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, Debug)]
pub enum Test {
    Flags(Condition),
    /// Whether the place holds the constant, or else whether it does not.
    Equals(Place, u32, bool),
}

/// The way to the interpreter, before an instruction has changed anything.
#[derive(Clone, Copy, Debug)]
pub struct Handover {
    pub at: Location,
    /// That of the passage to log, unless it is the trace's first instruction.
    pub route: Option<Route>,
}

/// Hands over unless the window's start is aligned and the program may use all of it.
#[derive(Clone, Debug)]
pub struct Guard {
    pub base: Value,
    /// Offsets from the base.
    pub window: Range<i32>,
    pub alignment: u32,
    pub store: bool,
    pub otherwise: Handover,
}

/// Each sets only those flags that its `Node` names.
#[derive(Clone, Debug)]
pub enum Op {
    Move {
        to: Place,
        from: Value,
    },
    Not {
        to: Place,
        from: Value,
    },
    /// May set N and Z.
    Logic {
        op: Logic,
        to: Option<Place>,
        left: Value,
        right: Value,
    },
    /// May set all flags, as ARM does.
    Add {
        to: Option<Place>,
        left: Value,
        right: Value,
        subtract: bool,
        with_carry: bool,
    },
    /// By 1 to 32. May set C.
    Shift {
        to: Place,
        shift: Shift,
        from: Value,
        amount: u8,
    },
    /// Into `Scratch`, by the low byte of `amount`. May set C, unless that is 0. Destroys `Address`.
    ShiftByRegister {
        shift: Shift,
        from: Value,
        amount: Value,
    },
    SetCarry(bool),
    Multiply {
        to: Place,
        left: Value,
        right: Value,
    },
    /// `sum` is the low and the high addend, or zeros. May set N and Z. Destroys the temporaries, and reads neither.
    MultiplyLong {
        kind: LongMultiply,
        low: Reg,
        high: Reg,
        factors: [Value; 2],
        sum: [Value; 2],
    },
    /// By zero it gives zero. Destroys the temporaries.
    Divide {
        signed: bool,
        to: Reg,
        dividend: Reg,
        divisor: Reg,
    },
    Extend {
        width: Width,
        to: Place,
        from: Value,
    },
    SwapBytes {
        to: Place,
        from: Value,
    },
    LeadingZeros {
        to: Place,
        from: Value,
    },
    Guard(Guard),
    /// Hands over if the stack pointer plus the offset is below `SystemRegisters::stack_limit`.
    GuardStack {
        offset: i32,
        otherwise: Handover,
    },
    /// Hands over unless `Scratch` is within `Cpu::plain_stack_moves`, and not below the same limit.
    GuardStackMove {
        otherwise: Handover,
    },
    /// At an offset from `Address`, which a guard has allowed.
    Load {
        width: Width,
        to: Place,
        offset: u8,
    },
    Store {
        width: Width,
        from: Value,
        offset: u8,
    },
    /// Appends `access`, whose own address is 0, to the log: once for each of so many words from `base` on.
    LogAccess {
        access: Access,
        base: Value,
        words: u8,
    },
    /// Puts 1 plus twice the class of the operands in the passage's slot, which starts as 0.
    /// Destroys `Address`, and with a shape `Scratch` too.
    LogOutcome {
        slot: u8,
        shape: Option<Shape>,
    },
    /// `Trail::save`. Destroys `Address`.
    SaveRegisters,
    /// `Trail::save_word`, at an offset from `Address`, which a guard has allowed.
    SaveWord {
        offset: u8,
    },
    /// Lowers `Cpu::stack_low` to the stack pointer.
    NoteStackDepth,
    /// `World::execute`. Where it branches to is ignored. A guard has allowed any access, unless `transfer_warily`
    /// makes it. Destroys the temporaries.
    Execute {
        instruction: Box<Instruction>,
        otherwise: Handover,
    },
    /// These two destroy `Address`. The second is for a rare path, whose body ends with `Leave`.
    When {
        test: Test,
        body: Vec<Node>,
    },
    LeaveWhen {
        test: Test,
        body: Vec<Node>,
    },
    /// Logs the passage. With no location it goes to the pointer in `Scratch`.
    Leave {
        route: Route,
        to: Option<Location>,
    },
}

impl Op {
    #[deny(clippy::wildcard_enum_match_arm)]
    fn written_registers(&self) -> u16 {
        let of = |place: Option<Place>| if let Some(Place::Core(register)) = place { bit(register) } else { 0 };
        match self {
            Op::Move { to, .. }
            | Op::Not { to, .. }
            | Op::Shift { to, .. }
            | Op::Multiply { to, .. }
            | Op::Extend { to, .. }
            | Op::SwapBytes { to, .. }
            | Op::LeadingZeros { to, .. }
            | Op::Load { to, .. } => of(Some(*to)),
            Op::Logic { to, .. } | Op::Add { to, .. } => of(*to),
            Op::MultiplyLong { low, high, .. } => bit(*low) | bit(*high),
            Op::Divide { to, .. } => bit(*to),
            Op::Execute { instruction, .. } => instruction.usage.writes & !bit(PC),
            Op::When { body, .. } => body.iter().fold(0, |all, node| all | node.op.written_registers()),
            Op::ShiftByRegister { .. }
            | Op::SetCarry(_)
            | Op::Guard(_)
            | Op::GuardStack { .. }
            | Op::GuardStackMove { .. }
            | Op::Store { .. }
            | Op::LogAccess { .. }
            | Op::LogOutcome { .. }
            | Op::SaveRegisters
            | Op::SaveWord { .. }
            | Op::NoteStackDepth
            | Op::LeaveWhen { .. }
            | Op::Leave { .. } => 0,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    pub op: Op,
    /// For a way out, the flags that are needed there.
    pub reads: Flags,
    pub sets: Flags,
    /// Other flags need not be kept.
    pub live_before: Flags,
    pub live_after: Flags,
}

impl Node {
    fn new(op: Op, reads: Flags, sets: Flags) -> Self {
        Self { op, reads, sets, live_before: ALL_FLAGS, live_after: ALL_FLAGS }
    }

    /// The flags that must outlive it.
    pub fn keeps(&self) -> Flags {
        let may_keep_carry = matches!(self.op, Op::ShiftByRegister { .. });
        self.live_after & if may_keep_carry { ALL_FLAGS } else { !self.sets }
    }
}

/// The block of the trace with this number. It ends with `Op::Leave`.
pub fn translate(trace: &Trace, number: usize, selector: &Selector, optimisations: Optimisations) -> Vec<Node> {
    let mut block = lower::lower(trace, number, selector.machine);
    if optimisations.has(Optimisation::MergedGuards) {
        guards::merge(&mut block, selector.handovers);
    }
    if optimisations.has(Optimisation::DeadFlags) {
        flags::drop_dead(&mut block, 0, selector);
    }
    if optimisations.has(Optimisation::Constants) {
        constants::propagate(&mut block);
    }
    block
}
