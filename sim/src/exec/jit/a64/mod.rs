//! The back end for AArch64.
//!
//! All the guest's registers and flags stay in the host's from the gate to the exit. So no code that stands for
//! anything but a guest's own sum or comparison may change the host's flags.

macro_rules! asm {
    ($code:expr; $($lines:tt)*) => {
        dynasmrt::dynasm!($code
            ; .arch aarch64
            ; .alias address, w19
            ; .alias scratch, w20
            ; .alias cpu, x21
            ; .alias memory, x22
            ; .alias load_rooms, x23
            ; .alias store_rooms, x24
            ; .alias passage, x25
            ; .alias effort_left, x26
            ; .alias access, x27
            ; .alias context, x28
            ; $($lines)*
        )
    };
}

mod arithmetic;
mod control;
mod emitter;
mod gate;
mod intrinsics;
mod transfer;

use super::ir::Node;
use super::native::{Host, Tables};
use crate::isa::instruction::Location;
use gate::Routines;

type Code = dynasmrt::VecAssembler<dynasmrt::aarch64::Aarch64Relocation>;

pub struct A64 {
    routines: Routines,
    has_intrinsics: bool,
}

impl Host for A64 {
    fn new(has_intrinsics: bool) -> (Self, Vec<u8>) {
        let (gate, routines) = gate::gate();
        (Self { routines, has_intrinsics }, gate)
    }

    fn emit(&self, tables: &mut Tables, origin: usize, start: Location, block: &[Node]) -> Vec<u8> {
        emitter::emit(self, tables, origin, start, block)
    }

    fn aim(jump_end: usize, target: usize) -> [u8; 4] {
        const BRANCH: u32 = 0x1400_0000;
        let words = (target / 4).wrapping_sub(jump_end / 4 - 1) as u32;
        (BRANCH | words & 0x03ff_ffff).to_le_bytes()
    }
}

fn finished(code: Code) -> Vec<u8> {
    code.finalize().expect("a conditional branch reaches 1 MiB, and no block is so long")
}
