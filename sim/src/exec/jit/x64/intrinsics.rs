//! Code of our own in place of some calls: for DSP instructions that tuned code uses all the time, and for shapes.
//!
//! A back end is complete without any of this.

use std::mem::offset_of;

use dynasmrt::DynasmApi;

use super::emitter::Emitter;
use super::gate::{Host, EAX, ECX, EDX};
use crate::exec::jit::ir::Place;
use crate::isa::cpu::Cpu;
use crate::isa::dsp::{Dsp, DspOp, Lanes, Overflow, Product};
use crate::isa::instruction::{Instruction, Operation, Reg, SP};
use crate::timing::shape::Shape;

const SATURATED: i32 = offset_of!(Cpu, saturated) as i32;
const GREATER_OR_EQUAL: i32 = offset_of!(Cpu, greater_or_equal) as i32;

impl Emitter<'_> {
    /// Leaves `Shape::classify` in eax, or gives false.
    pub fn classify_inline(&mut self, shape: Shape) -> bool {
        match shape {
            Shape::Magnitude(register) => {
                let value = self.source(register, ECX);
                asm!(self.code
                    ; xor eax, eax
                    ; lea edx, [Rq(value) + (1 << 11)]; cmp edx, 1 << 12; sbb eax, -1
                    ; lea edx, [Rq(value) + (1 << 23)]; cmp edx, 1 << 24; sbb eax, -1
                );
            }
            Shape::Halves(first, second) => {
                asm!(self.code; xor eax, eax);
                for register in [second, first] {
                    let value = self.source(register, ECX);
                    asm!(self.code
                        ; cmp Rd(value), 1 << 16; adc eax, eax
                        ; movzx edx, Rw(value); cmp edx, 1; adc eax, eax
                    );
                }
                asm!(self.code; xor eax, 15);
            }
            Shape::Satisfies(condition) => self.evaluate_saved(condition),
            _ => return false,
        }
        true
    }

    /// Gives false if it has no code for the instruction.
    pub fn execute_inline(&mut self, instruction: &Instruction) -> bool {
        let Operation::Dsp(Dsp { op, rd, rn, rm, ra }) = instruction.operation else { return false };
        match op {
            _ if rd == SP => return false,
            DspOp::Multiply(product) => {
                self.product(product, rn, rm);
                if let Some(ra) = ra {
                    self.copy(ECX, ra);
                    asm!(self.code; movsxd rcx, ecx; add rax, rcx);
                }
                if ra.is_some() || matches!(product, Product::Dual { .. }) {
                    asm!(self.code; movsxd rcx, eax; cmp rcx, rax; setne cl; or [rbp + SATURATED], cl);
                }
            }
            DspOp::Pack { top, amount } => {
                self.copy(EAX, rn);
                self.copy(ECX, rm);
                if top {
                    asm!(self.code; sar ecx, amount as i8; movzx ecx, cx; and eax, !0xffff; or eax, ecx);
                } else {
                    asm!(self.code; shl ecx, amount as i8; and ecx, !0xffff; movzx eax, ax; or eax, ecx);
                }
            }
            DspOp::Select => {
                self.copy(EAX, rn);
                let other = self.source(rm, ECX);
                asm!(self.code; xor eax, Rd(other); and eax, [rbp + GREATER_OR_EQUAL]; xor eax, Rd(other));
            }
            DspOp::Parallel { lanes: lanes @ (Lanes::Add16 | Lanes::Sub16), signed, overflow: Overflow::Wrap } => {
                self.add_halves(lanes == Lanes::Sub16, signed, rn, rm);
            }
            _ => return false,
        }
        self.set(Place::Core(rd), EAX);
        true
    }

    /// Leaves a half of a register, with its sign, in all 64 bits of a host register.
    fn signed_half(&mut self, to: Host, register: Reg, top: bool) {
        let value = self.source(register, to);
        if top {
            asm!(self.code; movsxd Rq(to), Rd(value); sar Rq(to), 16);
        } else {
            asm!(self.code; movsx Rq(to), Rw(value));
        }
    }

    /// Leaves `Product::of` in rax.
    fn product(&mut self, product: Product, rn: Reg, rm: Reg) {
        let mut multiply = |to: Host, top_of_rn, top_of_rm| {
            self.signed_half(to, rn, top_of_rn);
            self.signed_half(ECX, rm, top_of_rm);
            asm!(self.code; imul Rq(to), rcx);
        };
        match product {
            Product::Halves { top_of_rn, top_of_rm } => multiply(EAX, top_of_rn, top_of_rm),
            Product::Dual { subtract, exchange } => {
                multiply(EAX, false, exchange);
                multiply(EDX, true, !exchange);
                if subtract {
                    asm!(self.code; neg rdx);
                }
                asm!(self.code; add rax, rdx);
            }
            Product::WordByHalf { top_of_rm } => {
                self.copy(EAX, rn);
                self.signed_half(ECX, rm, top_of_rm);
                asm!(self.code; cdqe; imul rax, rcx; sar rax, 16);
            }
        }
    }

    /// UADD16, USUB16, SADD16 and SSUB16, into eax.
    fn add_halves(&mut self, subtract: bool, signed: bool, rn: Reg, rm: Reg) {
        self.copy(EAX, rn);
        self.copy(ECX, rm);
        for half in [0, 2] {
            if subtract {
                asm!(self.code; sub ax, cx);
            } else {
                asm!(self.code; add ax, cx);
            }
            match (signed, subtract) {
                (true, _) => asm!(self.code; setge dl),
                (false, true) => asm!(self.code; setae dl),
                (false, false) => asm!(self.code; setb dl),
            }
            asm!(self.code
                ; movzx edx, dl; neg edx; mov [rbp + GREATER_OR_EQUAL + half], dx
                ; ror eax, 16; ror ecx, 16
            );
        }
    }
}
