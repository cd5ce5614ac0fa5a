//! Conditions, and the ways out of a block.

use dynasmrt::DynasmApi;

use super::emitter::{Emitter, Known};
use super::flags::{HostFlags, Test};
use super::gate::{EFFORT_LEFT, NEXT_PASSAGE};
use super::X64;
use crate::exec::jit::ir::{self, Handover, Node};
use crate::exec::jit::native::context::OUTCOMES;
use crate::exec::jit::native::{self, Exit, Host, JUMP_SLOTS};
use crate::exec::jit::trace::Route;
use crate::isa::instruction::Location;

/// The end of a jump whose target is not set yet.
#[must_use]
pub struct Fixup(usize);

pub type Detour<'a> = native::Detour<'a, usize>;

impl<'a> Emitter<'a> {
    fn branch(&mut self, opcode: &[u8]) -> Fixup {
        self.code.extend(opcode.iter().chain(&[0; 4]));
        Fixup(self.code.ops.len())
    }

    pub fn jump_if(&mut self, test: Test) -> Fixup {
        self.branch(&[0x0f, 0x80 | test.0])
    }

    fn jump(&mut self) -> Fixup {
        self.branch(&[0xe9])
    }

    pub fn point(&mut self, fixup: Fixup, target: usize) {
        self.code.ops[fixup.0 - 4..fixup.0].copy_from_slice(&X64::aim(fixup.0, target));
    }

    pub fn bind(&mut self, fixup: Fixup) {
        self.point(fixup, self.code.ops.len());
    }

    pub fn call_routine(&mut self, routine: usize) {
        let call = self.branch(&[0xe8]);
        self.point(call, routine.wrapping_sub(self.origin));
    }

    pub fn detour_if(&mut self, test: Test, detour: Detour<'a>) {
        let fixup = self.jump_if(test);
        self.detours.push((fixup, self.known, detour));
    }

    pub fn detour(&mut self, detour: Detour<'a>) {
        match detour {
            Detour::Nodes(nodes) => self.nodes(nodes),
            Detour::HandOver(handover) => self.hand_over(handover),
            Detour::AskForRoom { guard, back } => self.ask_for_room(guard, back),
            Detour::Exit(exit) => self.exit(exit),
        }
    }

    pub fn begin_passage(&mut self, start: Location) {
        asm!(self.code; cmp DWORD [BYTE rsp + EFFORT_LEFT as i8], BYTE 0);
        self.detour_if(Test::SIGN, Detour::Exit(Exit::Spent(start)));
        if self.has_outcomes {
            asm!(self.code; mov rcx, [BYTE rsp + NEXT_PASSAGE as i8]; mov DWORD [BYTE rcx + OUTCOMES as i8], 0);
        }
    }

    pub fn when(&mut self, node: &Node, test: ir::Test, body: &'a [Node]) {
        let holds = self.test(test, node.live_before);
        self.save_flags(node.live_after | body.first().map_or(0, |first| first.live_before));
        let (skip, before) = (self.jump_if(holds.opposite()), self.known);
        self.nodes(body);
        self.save_flags(node.live_after);
        if self.known.logged != before.logged {
            asm!(self.code; lea r14, [r14 + 8 * (self.known.logged - before.logged)]);
        }
        self.bind(skip);
        let keeps_flags = self.known.flags == before.flags && body.iter().all(|node| node.sets == 0);
        self.known = Known { flags: if keeps_flags { before.flags } else { HostFlags::default() }, ..before };
    }

    /// The flags that are needed must have been saved.
    pub fn hand_over(&mut self, Handover { at, route }: Handover) {
        route.into_iter().for_each(|route| self.log_passage(route));
        self.exit(Exit::Interpret(at));
    }

    pub fn leave(&mut self, node: &Node, route: Route, to: Option<Location>) {
        self.clobber_flags(node.reads);
        self.log_passage(route);
        let Some(to) = to else { return self.jump_to_pointer() };
        let jump = self.jump();
        let exit = Exit::Direct { to, jump_end: self.origin + jump.0 };
        self.detours.push((jump, self.known, Detour::Exit(exit)));
    }

    fn log_passage(&mut self, Route { word, effort }: Route) {
        asm!(self.code; sub DWORD [BYTE rsp + EFFORT_LEFT as i8], effort as i32; mov rcx, [BYTE rsp + NEXT_PASSAGE as i8]);
        if self.has_outcomes {
            asm!(self.code; mov DWORD [rcx], word as i32);
        } else {
            asm!(self.code; mov QWORD [rcx], word as i32);
        }
        asm!(self.code; add rcx, 8; mov [BYTE rsp + NEXT_PASSAGE as i8], rcx);
        if self.known.logged > 0 {
            asm!(self.code; add r14, 8 * self.known.logged);
        }
    }

    fn jump_to_pointer(&mut self) {
        asm!(self.code
            ; mov eax, edx
            ; and eax, 2 * (JUMP_SLOTS as i32 - 1)
            ; mov rcx, QWORD self.tables.jumps() as i64
            ; cmp rdx, [rcx + 8 * rax]
        );
        self.detour_if(Test::NOT_ZERO, Detour::Exit(Exit::Indirect));
        asm!(self.code; jmp QWORD [rcx + 8 * rax + 8]);
    }

    fn exit(&mut self, exit: Exit) {
        let number = self.tables.add_exit(exit);
        asm!(self.code; mov eax, number as i32);
        let jump = self.jump();
        self.point(jump, self.host.routines.exit.wrapping_sub(self.origin));
    }
}
