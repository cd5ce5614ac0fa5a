//! Saves registers and overwritten words in the `Trail`.

use std::mem::offset_of;

use dynasmrt::DynasmApi;

use super::emitter::Emitter;
use super::gate::{home, CONTEXT, RESIDENT};
use crate::exec::jit::ir::Node;
use crate::exec::jit::native::context::Context;
use crate::isa::cpu::Cpu;
use crate::isa::instruction::PC;
use crate::measure::trail::Checkpoint;

const CHECKPOINT: i32 = offset_of!(Context, trail.checkpoint) as i32;
const STORES: i32 = offset_of!(Context, trail.stores) as i32;
const STORE_COUNT: i32 = offset_of!(Context, trail.store_count) as i32;

impl Emitter<'_> {
    pub fn save_registers(&mut self, node: &Node) {
        self.save_flags(node.live_before);
        asm!(self.code
            ; mov rax, [rsp + CONTEXT]
            ; mov rcx, [rax + CHECKPOINT]
            ; lea rcx, [BYTE rcx + size_of::<Checkpoint>() as i8]
            ; mov [rax + CHECKPOINT], rcx
            ; mov eax, [rax + STORE_COUNT]
            ; mov [BYTE rcx - 4], eax
        );
        let start = -(size_of::<Checkpoint>() as i8);
        for (register, host) in (0..).zip(RESIDENT) {
            asm!(self.code; mov [BYTE rcx + start + home(register) as i8], Rd(host));
        }
        // Part by part, because a wide read of what was just written in parts would stall the host.
        for offset in (4 * RESIDENT.len() as i8..home(PC) as i8).step_by(4) {
            asm!(self.code; mov eax, [BYTE rbp + offset]; mov [BYTE rcx + start + offset], eax);
        }
        for flag in [offset_of!(Cpu, negative), offset_of!(Cpu, zero), offset_of!(Cpu, overflow)].map(|at| at as i8) {
            asm!(self.code; movzx eax, BYTE [BYTE rbp + flag]; mov [BYTE rcx + start + flag], al);
        }
        asm!(self.code; mov [BYTE rcx + start + offset_of!(Cpu, carry) as i8], r13b);
    }

    pub fn save_word(&mut self, node: &Node, offset: i32) {
        self.clobber_flags(node.live_before);
        asm!(self.code
            ; push rdx
            ; mov rdx, [rsp + 8 + CONTEXT]
            ; mov rcx, [rdx + STORE_COUNT]
            ; inc QWORD [rdx + STORE_COUNT]
            ; shl rcx, 3
            ; add rcx, [rdx + STORES]
            ; lea edx, [rax + offset]
            ; and edx, -4
            ; mov [rcx], edx
            ; mov edx, [r15 + rdx]
            ; mov [rcx + 4], edx
            ; pop rdx
        );
    }
}
