//! The way into translated code and out again, and what the host's registers hold in between.
//!
//! eax is the IR's `Address`, edx its `Scratch`, and rcx is free. The upper half of a register that holds a value is 0.
//! rbp points to the `Cpu`, r14 to the next `Access` and r15 to guest address 0.
//! r13 holds the carry flag, which long arithmetic cannot wait for. The rest hold r0 to r7.

use std::mem::offset_of;

use dynasmrt::{DynasmApi, SimpleAssembler};

use crate::exec::jit::native::context::{self, allows, Context};
use crate::isa::cpu::Cpu;
use crate::isa::instruction::Reg;
use crate::timing::memory::access::{Access, Kind};

pub type Host = u8;
pub const EAX: Host = 0;
pub const ECX: Host = 1;
pub const EDX: Host = 2;
/// By guest register.
pub const RESIDENT: [Host; 8] = [3, 6, 7, 8, 9, 10, 11, 12];

/// Offsets from rsp.
pub const EFFORT_LEFT: i32 = 0;
pub const ROOMS: i32 = 8;
pub const CONTEXT: i32 = 16;
pub const NEXT_PASSAGE: i32 = 24;
/// What makes two entries of the log from two copies of an address, and the next two from those.
pub const PAIR_OF_LOADS: i32 = 32;
pub const PAIR_OF_STORES: i32 = 48;
pub const NEXT_PAIR: i32 = 64;
/// It leaves the stack aligned for calls.
const FRAME: i32 = 88;
const CARRY: i32 = offset_of!(Cpu, carry) as i32;

pub fn home(register: Reg) -> i32 {
    context::home(register).into()
}

pub fn load_resident(code: &mut SimpleAssembler) {
    for (register, host) in (0..).zip(RESIDENT) {
        asm!(code; mov Rd(host), [rbp + home(register)]);
    }
    asm!(code; movzx r13d, BYTE [rbp + CARRY]);
}

pub fn store_resident(code: &mut SimpleAssembler) {
    for (register, host) in (0..).zip(RESIDENT) {
        asm!(code; mov [rbp + home(register)], Rd(host));
    }
    asm!(code; mov [rbp + CARRY], r13b);
}

/// The offsets of the code that all translations share.
#[derive(Clone, Copy)]
pub struct Routines {
    /// To jump to, with the number of the exit in eax and any pointer in edx.
    pub exit: usize,
    /// To call after a push of rax, with an address in ecx and twice a length in eax, plus 1 for a store.
    /// It sets the zero flag if that is refused, and keeps all other registers.
    pub ask_for_room: usize,
}

/// The code of the `Gate`, and of the routines after it.
pub fn gate() -> (Vec<u8>, Routines) {
    let mut code = SimpleAssembler::new();
    asm!(code; push rbx; push rbp; push r12; push r13; push r14; push r15; sub rsp, FRAME; mov [rsp + CONTEXT], rdi);
    for (place, field) in [
        (EFFORT_LEFT, offset_of!(Context, effort_left)),
        (ROOMS, offset_of!(Context, rooms)),
        (NEXT_PASSAGE, offset_of!(Context, passages)),
    ] {
        asm!(code; mov rax, [rdi + field as i32]; mov [rsp + place], rax);
    }
    let pair = |kind| [0, 4].map(|address| Access::new(kind, address, 4).0);
    for (place, [low, high]) in
        [(PAIR_OF_LOADS, pair(Kind::Load)), (PAIR_OF_STORES, pair(Kind::Store)), (NEXT_PAIR, [8, 8])]
    {
        asm!(code; mov rax, QWORD low as i64; mov [rsp + place], rax; mov rax, QWORD high as i64; mov [rsp + place + 8], rax);
    }
    asm!(code
        ; mov rbp, [rdi + offset_of!(Context, cpu) as i32]
        ; mov r14, [rdi + offset_of!(Context, accesses) as i32]
        ; mov r15, [rdi + offset_of!(Context, memory) as i32]
        ; mov rax, rsi
    );
    load_resident(&mut code);
    asm!(code; jmp rax);
    let exit = code.ops.len();
    store_resident(&mut code);
    asm!(code
        ; mov rdi, [rsp + CONTEXT]
        ; mov rcx, [rsp + NEXT_PASSAGE]
        ; mov [rdi + offset_of!(Context, passages) as i32], rcx
        ; movsxd rcx, DWORD [rsp + EFFORT_LEFT]
        ; mov [rdi + offset_of!(Context, effort_left) as i32], rcx
        ; mov [rdi + offset_of!(Context, accesses) as i32], r14
        ; mov [rdi + offset_of!(Context, pointer) as i32], edx
        ; add rsp, FRAME
        ; pop r15; pop r14; pop r13; pop r12; pop rbp; pop rbx
        ; ret
    );
    let ask_for_room = code.ops.len();
    asm!(code
        ; push rdx; push rsi; push rdi; push r8; push r9; push r10; push r11; push r11
        ; mov rdi, [rsp + 80 + CONTEXT]
        ; mov rdi, [rdi + offset_of!(Context, world) as i32]
        ; mov esi, ecx
        ; mov edx, eax
        ; mov rax, QWORD allows as *const () as i64
        ; call rax
        ; test al, al
        ; pop r11; pop r11; pop r10; pop r9; pop r8; pop rdi; pop rsi; pop rdx
        ; ret
    );
    (code.ops, Routines { exit, ask_for_room })
}
