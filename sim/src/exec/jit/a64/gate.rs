//! The way into translated code and out again, and what the host's registers hold in between.
//!
//! x0 to x2 are free, w3 to w17 hold r0 to r14, and `asm!` names x19 to x28. The upper half of a register that holds a
//! value is 0. x18 is the platform's.

use std::mem::offset_of;

use dynasmrt::DynasmApi;

use super::{finished, Code};
use crate::exec::jit::native::context::{home, Context};
use crate::exec::jit::rooms::GRANULES;
use crate::isa::cpu::Cpu;
use crate::isa::instruction::{Reg, LR};

pub type Register = u32;
pub const X0: Register = 0;
pub const X1: Register = 1;
pub const X2: Register = 2;
pub const ADDRESS: Register = 19;
pub const SCRATCH: Register = 20;
pub const LOAD_ROOMS: Register = 23;
pub const STORE_ROOMS: Register = 24;
pub const ZERO: Register = 31;
const CPU: Register = 21;
/// The number of the system register that holds the flags.
pub const NZCV: u32 = 0x5a10;

pub fn resident(register: Reg) -> Register {
    3 + Register::from(register)
}

/// The offsets of the code that all translations share.
#[derive(Clone, Copy)]
pub struct Routines {
    /// To jump to, with the number of the exit in w0 and any pointer in `scratch`.
    pub exit: usize,
    /// Calls the function in x0 with the `World`, x1 and x2. The guest's state goes to the `Cpu` and comes back.
    pub call: usize,
}

/// Writes the registers and flags as the `Cpu` begins. Destroys x1 and x2.
pub fn store_guest(code: &mut Code, to: Register) {
    for first in (0..LR).step_by(2) {
        asm!(code; stp W(resident(first)), W(resident(first + 1)), [XSP(to), i32::from(home(first))]);
    }
    // The product moves bits 0 to 3, which are N, Z, C and V, into a byte each.
    asm!(code
        ; mrs x1, NZCV; rbit w1, w1
        ; movz w2, 0x4081; movk w2, 0x20, lsl 16
        ; mul w1, w1, w2; and w1, w1, 0x0101_0101
        ; stp W(resident(LR)), w1, [XSP(to), i32::from(home(LR))]
    );
}

fn load_guest(code: &mut Code) {
    for first in (0..LR).step_by(2) {
        asm!(code; ldp W(resident(first)), W(resident(first + 1)), [cpu, i32::from(home(first))]);
    }
    // The product moves bits 0, 8, 16 and 24 to bits 31 to 28.
    asm!(code
        ; ldr W(resident(LR)), [cpu, u32::from(home(LR))]
        ; ldr w1, [cpu, offset_of!(Cpu, negative) as u32]
        ; movz w2, 0x2010; movk w2, 0x8040, lsl 16
        ; mul w1, w1, w2; and w1, w1, 0xf000_0000
        ; msr NZCV, x1
    );
}

/// The code of the `Gate`, and of the routines after it.
pub fn gate() -> (Vec<u8>, Routines) {
    let mut code = Code::new(0);
    asm!(code
        ; stp x29, x30, [sp, -96]!; mov x29, sp
        ; stp x19, x20, [sp, 16]; stp x21, x22, [sp, 32]; stp x23, x24, [sp, 48]
        ; stp x25, x26, [sp, 64]; stp x27, x28, [sp, 80]
        ; mov context, x0
        ; mov x0, x1
        ; ldr cpu, [context, offset_of!(Context, cpu) as u32]
        ; ldr memory, [context, offset_of!(Context, memory) as u32]
        ; ldr load_rooms, [context, offset_of!(Context, rooms) as u32]
        ; movz x1, (GRANULES >> 16) as u32, lsl 16; add store_rooms, load_rooms, x1
        ; ldr passage, [context, offset_of!(Context, passages) as u32]
        ; ldr effort_left, [context, offset_of!(Context, effort_left) as u32]
        ; ldr access, [context, offset_of!(Context, accesses) as u32]
    );
    load_guest(&mut code);
    asm!(code; br x0);

    let exit = code.offset().0;
    store_guest(&mut code, CPU);
    asm!(code
        ; str passage, [context, offset_of!(Context, passages) as u32]
        ; str effort_left, [context, offset_of!(Context, effort_left) as u32]
        ; str access, [context, offset_of!(Context, accesses) as u32]
        ; str scratch, [context, offset_of!(Context, pointer) as u32]
        ; ldp x19, x20, [sp, 16]; ldp x21, x22, [sp, 32]; ldp x23, x24, [sp, 48]
        ; ldp x25, x26, [sp, 64]; ldp x27, x28, [sp, 80]
        ; ldp x29, x30, [sp], 96
        ; ret
    );

    let call = code.offset().0;
    asm!(code; stp x29, x30, [sp, -32]!; mov x29, sp; stp x1, x2, [sp, 16]);
    store_guest(&mut code, CPU);
    asm!(code
        ; mov x3, x0
        ; ldr x0, [context, offset_of!(Context, world) as u32]
        ; ldp x1, x2, [sp, 16]
        ; blr x3
    );
    load_guest(&mut code);
    asm!(code; ldp x29, x30, [sp], 32; ret);
    (finished(code), Routines { exit, call })
}
