//! Conditions, calls, and the ways out of a block.

use std::any::Any;

use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi};

use super::emitter::Emitter;
use super::gate::{SCRATCH, X0, X1};
use crate::exec::jit::ir::{Handover, Node, Test, Value};
use crate::exec::jit::native::context::{classify, execute, Helper, OUTCOMES};
use crate::exec::jit::native::{self, Exit, JUMP_SLOTS};
use crate::exec::jit::trace::Route;
use crate::isa::instruction::{Condition, Instruction, Location};
use crate::timing::shape::Shape;

pub type Detour<'a> = native::Detour<'a, DynamicLabel>;

impl<'a> Emitter<'a> {
    /// Gives the label that it will have.
    pub fn detour_to(&mut self, detour: Detour<'a>) -> DynamicLabel {
        let label = self.code.new_dynamic_label();
        self.detours.push((label, detour));
        label
    }

    pub fn detour(&mut self, detour: Detour<'a>) {
        match detour {
            Detour::Nodes(nodes) => self.nodes(nodes),
            Detour::HandOver(handover) => self.hand_over(handover),
            Detour::AskForRoom { guard, back } => self.ask_for_room(guard, back),
            Detour::Exit(exit) => self.exit(exit),
        }
    }

    /// Jumps if the test's result is `wanted`.
    pub fn jump_if(&mut self, test: Test, wanted: bool, to: DynamicLabel) {
        match test {
            Test::Flags(Condition::Always) if !wanted => {}
            Test::Flags(condition) => self.jump_on(if wanted { condition } else { condition.opposite() }, to),
            Test::Equals(place, constant, is_equal) => {
                let difference = self.offset_from(Value::In(place), constant.wrapping_neg() as i32);
                if is_equal == wanted {
                    asm!(self.code; cbz W(difference), =>to);
                } else {
                    asm!(self.code; cbnz W(difference), =>to);
                }
            }
        }
    }

    fn jump_on(&mut self, condition: Condition, to: DynamicLabel) {
        match condition {
            Condition::Eq => asm!(self.code; b.eq =>to),
            Condition::Ne => asm!(self.code; b.ne =>to),
            Condition::Cs => asm!(self.code; b.cs =>to),
            Condition::Cc => asm!(self.code; b.cc =>to),
            Condition::Mi => asm!(self.code; b.mi =>to),
            Condition::Pl => asm!(self.code; b.pl =>to),
            Condition::Vs => asm!(self.code; b.vs =>to),
            Condition::Vc => asm!(self.code; b.vc =>to),
            Condition::Hi => asm!(self.code; b.hi =>to),
            Condition::Ls => asm!(self.code; b.ls =>to),
            Condition::Ge => asm!(self.code; b.ge =>to),
            Condition::Lt => asm!(self.code; b.lt =>to),
            Condition::Gt => asm!(self.code; b.gt =>to),
            Condition::Le => asm!(self.code; b.le =>to),
            Condition::Always => asm!(self.code; b =>to),
        }
    }

    pub fn when(&mut self, test: Test, body: &'a [Node]) {
        let skip = self.code.new_dynamic_label();
        self.jump_if(test, false, skip);
        self.nodes(body);
        asm!(self.code; =>skip);
    }

    pub fn begin_passage(&mut self, start: Location) {
        let spent = self.detour_to(Detour::Exit(Exit::Spent(start)));
        asm!(self.code; lsr x0, effort_left, 63; cbnz x0, =>spent; str wzr, [passage, u32::from(OUTCOMES)]);
    }

    pub fn log_outcome(&mut self, slot: u8, shape: Option<Shape>) {
        if let Some(shape) = shape {
            if !(self.host.has_intrinsics && self.classify_inline(shape)) {
                self.call_with(classify, shape);
            }
            asm!(self.code; lsl w0, w0, 1; orr w0, w0, 1);
        } else {
            self.constant(X0, 1);
        }
        asm!(self.code; strb w0, [passage, u32::from(OUTCOMES + slot)]);
    }

    fn log_passage(&mut self, Route { word, effort }: Route) {
        self.constant(X0, word.into());
        asm!(self.code; str w0, [passage], 8; sub effort_left, effort_left, effort);
    }

    pub fn execute(&mut self, instruction: &Instruction, otherwise: Handover) {
        if !(self.host.has_intrinsics && self.execute_inline(instruction)) {
            self.call_with(execute, *instruction);
            let failed = self.detour_to(Detour::HandOver(otherwise));
            asm!(self.code; cbz w0, =>failed);
        }
    }

    fn call_with<T: Any>(&mut self, function: Helper<T>, argument: T) {
        let argument = self.tables.keep(argument);
        self.constant(X1, argument);
        self.call(function as *const ());
    }

    /// See `Routines::call`. Leaves the result in w0.
    pub fn call(&mut self, function: *const ()) {
        self.constant(X0, function as u64);
        let distance = self.distance_to(self.host.routines.call);
        asm!(self.code; bl distance);
    }

    fn distance_to(&self, routine: usize) -> i32 {
        routine.wrapping_sub(self.here()) as i32
    }

    pub fn hand_over(&mut self, Handover { at, route }: Handover) {
        route.into_iter().for_each(|route| self.log_passage(route));
        self.exit(Exit::Interpret(at));
    }

    pub fn leave(&mut self, route: Route, to: Option<Location>) {
        self.log_passage(route);
        let Some(to) = to else { return self.jump_to_pointer() };
        let unlinked = self.detour_to(Detour::Exit(Exit::Direct { to, jump_end: self.here() + 4 }));
        asm!(self.code; b =>unlinked);
    }

    fn jump_to_pointer(&mut self) {
        let unknown = self.detour_to(Detour::Exit(Exit::Indirect));
        self.constant(X1, self.tables.jumps());
        asm!(self.code
            ; ubfx w0, scratch, 1, JUMP_SLOTS.ilog2()
            ; add x0, x1, x0, lsl 4
            ; ldp x1, x2, [x0]
            ; eor x1, x1, X(SCRATCH); cbnz x1, =>unknown
            ; br x2
        );
    }

    fn exit(&mut self, exit: Exit) {
        let number = self.tables.add_exit(exit);
        self.constant(X0, number.into());
        let distance = self.distance_to(self.host.routines.exit);
        asm!(self.code; b distance);
    }
}
