//! The guest's flags stay in the host's for as long as they can, and are saved only if they are still needed.
//!
//! The carry is saved in r13, and the others in the `Cpu`.

use std::mem::offset_of;

use dynasmrt::DynasmApi;

use super::emitter::Emitter;
use super::gate::ECX;
use crate::exec::jit::ir;
use crate::isa::cpu::Cpu;
use crate::isa::instruction::Condition;
use crate::isa::usage::{Flags, C, N, V, Z};

const NEGATIVE: i32 = offset_of!(Cpu, negative) as i32;
const ZERO: i32 = offset_of!(Cpu, zero) as i32;
const OVERFLOW: i32 = offset_of!(Cpu, overflow) as i32;

/// An x86 condition code.
#[derive(Clone, Copy)]
pub struct Test(pub u8);

impl Test {
    const OVERFLOW: Self = Self(0);
    pub const BELOW: Self = Self(2);
    pub const ZERO: Self = Self(4);
    pub const NOT_ZERO: Self = Self(5);
    const ABOVE: Self = Self(7);
    pub const SIGN: Self = Self(8);
    const NOT_LESS: Self = Self(13);
    const GREATER: Self = Self(15);

    pub fn opposite(self) -> Self {
        self.opposite_if(true)
    }

    pub fn opposite_if(self, wanted: bool) -> Self {
        Self(self.0 ^ u8::from(wanted))
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct HostFlags {
    held: Flags,
    /// Held, and out of date in the `Cpu`.
    unsaved: Flags,
    /// After a subtraction, x86 keeps the opposite of ARM's carry.
    borrow: bool,
}

impl Emitter<'_> {
    /// Notes that the last host instruction computed these flags.
    pub fn produced_flags(&mut self, flags: Flags, borrow: bool) {
        self.known.flags = HostFlags { held: flags, unsaved: flags, borrow };
    }

    /// Stores those of `live` that need it. No other flag may be asked of the `Cpu` until it is set again.
    pub fn save_flags(&mut self, live: Flags) {
        let HostFlags { unsaved, borrow, .. } = self.known.flags;
        if unsaved & live & C != 0 {
            // setcc r13b
            self.code.extend([0x41, 0x0f, 0x90 | Test::BELOW.opposite_if(borrow).0, 0xc5]);
        }
        for (flag, test, place) in [(N, Test::SIGN, NEGATIVE), (Z, Test::ZERO, ZERO), (V, Test::OVERFLOW, OVERFLOW)] {
            if unsaved & live & flag != 0 {
                // setcc [rbp + place]
                self.code.extend([0x0f, 0x90 | test.0, 0x45, place as u8]);
            }
        }
        self.known.flags.unsaved = 0;
    }

    /// Whether the host's flags hold any of these.
    pub fn holds_flags(&self, live: Flags) -> bool {
        self.known.flags.held & live != 0
    }

    /// Comes before any host instruction that changes flags.
    pub fn clobber_flags(&mut self, live: Flags) {
        self.save_flags(live);
        self.known.flags = HostFlags::default();
    }

    /// As `clobber_flags`, and leaves the guest's carry, or its opposite, in the host's.
    pub fn load_carry(&mut self, live: Flags, as_borrow: bool) {
        let HostFlags { held, borrow, .. } = self.known.flags;
        self.clobber_flags(live);
        match (held & C != 0, as_borrow) {
            (false, true) => asm!(self.code; cmp r13b, 1),
            (false, false) => asm!(self.code; bt r13d, 0),
            (true, _) if as_borrow != borrow => asm!(self.code; cmc),
            (true, _) => {}
        }
    }

    /// Gives the host's test for one of the IR's. `live` are the flags that are needed from here on.
    pub fn test(&mut self, test: ir::Test, live: Flags) -> Test {
        let condition = match test {
            ir::Test::Flags(condition) => condition,
            ir::Test::Equals(place, constant, wanted) => {
                self.clobber_flags(live);
                let value = self.source(place, ECX);
                asm!(self.code; cmp Rd(value), constant as i32);
                return Test::NOT_ZERO.opposite_if(wanted);
            }
        };
        let first_of_pair = if condition.flags() & !self.known.flags.held == 0 {
            self.test_held(condition)
        } else {
            self.clobber_flags(live);
            self.test_saved(condition)
        };
        first_of_pair.opposite_if(condition as u8 & 1 == 1)
    }

    /// Leaves 1 in eax if the flags in the `Cpu` satisfy a condition, else 0.
    pub fn evaluate_saved(&mut self, condition: Condition) {
        let test = self.test_saved(condition).opposite_if(condition as u8 & 1 == 1);
        // setcc al
        self.code.extend([0x0f, 0x90 | test.0, 0xc0]);
        asm!(self.code; movzx eax, al);
    }

    fn test_held(&mut self, condition: Condition) -> Test {
        use Condition::*;
        match condition {
            Eq | Ne => Test::ZERO,
            Cs | Cc => Test::BELOW.opposite_if(self.known.flags.borrow),
            Mi | Pl => Test::SIGN,
            Vs | Vc => Test::OVERFLOW,
            Hi | Ls => {
                if !std::mem::replace(&mut self.known.flags.borrow, true) {
                    asm!(self.code; cmc);
                }
                Test::ABOVE
            }
            Ge | Lt => Test::NOT_LESS,
            Gt | Le | Always => Test::GREATER,
        }
    }

    fn test_saved(&mut self, condition: Condition) -> Test {
        use Condition::*;
        let place = match condition {
            Eq | Ne => ZERO,
            Cs | Cc => {
                asm!(self.code; test r13b, r13b);
                return Test::NOT_ZERO;
            }
            Mi | Pl => NEGATIVE,
            Vs | Vc => OVERFLOW,
            Hi | Ls => {
                asm!(self.code; cmp r13b, [rbp + ZERO]);
                return Test::ABOVE;
            }
            Ge | Lt | Gt | Le | Always => {
                asm!(self.code; movzx eax, BYTE [rbp + NEGATIVE]; xor al, [rbp + OVERFLOW]);
                if matches!(condition, Gt | Le) {
                    asm!(self.code; or al, [rbp + ZERO]);
                }
                return Test::ZERO;
            }
        };
        asm!(self.code; cmp BYTE [rbp + place], 0);
        Test::NOT_ZERO
    }
}
