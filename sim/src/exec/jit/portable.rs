//! A back end that interprets the IR. It serves any host, and says what each operation means.

use std::ops::ControlFlow::{self, Break, Continue};

use rustc_hash::FxHashMap;

use super::backend::{Backend, Batch, Departure, Entry, World};
use super::ir::{Guard, Handover, Logic, Node, Op, Place, Test, Value};
use super::trace::{Passage, Route};
use crate::isa::execute::{add, divide, long_product, shift};
use crate::isa::instruction::{Location, Reg};
use crate::isa::usage::{Flags, C, N, V, Z};
use crate::measure::meter::AccessLog;
use crate::timing::memory::access::Access;

const MOST_NODES: usize = 1 << 20;

#[derive(Default)]
pub struct Portable {
    blocks: Vec<Vec<Node>>,
    nodes: usize,
    mode: usize,
    links: FxHashMap<(usize, Location), Entry>,
}

impl Backend for Portable {
    fn is_full(&self) -> bool {
        self.nodes >= MOST_NODES
    }

    fn clear(&mut self) {
        *self = Self::default();
    }

    fn select(&mut self, mode: usize) {
        self.mode = mode;
    }

    fn compile(&mut self, _: Location, block: Vec<Node>) -> Entry {
        self.nodes += block.len();
        self.blocks.push(block);
        Entry(self.blocks.len() - 1)
    }

    fn link(&mut self, _: usize, to: Location, entry: Entry) {
        self.links.insert((self.mode, to), entry);
    }

    fn run(
        &mut self,
        mut entry: Entry,
        effort: u32,
        world: &mut World,
        passages: &mut [Passage],
        log: &mut AccessLog,
    ) -> Batch {
        let mut batch = Batch { departure: Departure::Spent, passages: 0, effort: 0 };
        while batch.effort < effort {
            let mut run = Run { world, log, address: 0, scratch: 0, outcomes: [0; 4] };
            let Break(Exit { route, to, departure }) = run.nodes(&self.blocks[entry.0]) else {
                unreachable!("a block ends by leaving")
            };
            if let Some(route) = route {
                passages[batch.passages] =
                    Passage(u64::from(u32::from_le_bytes(run.outcomes)) << 32 | u64::from(route.word));
                (batch.passages, batch.effort) = (batch.passages + 1, batch.effort + route.effort);
            }
            world.cpu.at = to;
            match self.links.get(&(self.mode, to)).filter(|_| departure != Departure::Interpret) {
                Some(next) => entry = *next,
                None => return Batch { departure, ..batch },
            }
        }
        batch
    }
}

struct Exit {
    route: Option<Route>,
    to: Location,
    departure: Departure,
}

fn go_on_if(holds: bool, otherwise: Handover) -> ControlFlow<Exit> {
    if holds {
        Continue(())
    } else {
        Break(Exit { route: otherwise.route, to: otherwise.at, departure: Departure::Interpret })
    }
}

/// One run through a block.
struct Run<'a, 'b> {
    world: &'a mut World<'b>,
    log: &'a mut AccessLog,
    address: u32,
    scratch: u32,
    outcomes: [u8; 4],
}

impl Run<'_, '_> {
    fn at(&mut self, place: Place) -> &mut u32 {
        match place {
            Place::Core(register) => &mut self.world.cpu.registers[usize::from(register)],
            Place::Float(register) => &mut self.world.cpu.float_registers[usize::from(register)],
            Place::State(state) => state.of(self.world.cpu),
            Place::Address => &mut self.address,
            Place::Scratch => &mut self.scratch,
        }
    }

    fn get(&mut self, value: Value) -> u32 {
        match value {
            Value::Constant(constant) => constant,
            Value::In(place) => *self.at(place),
        }
    }

    fn core(&self, register: Reg) -> u32 {
        self.world.cpu.registers[usize::from(register)]
    }

    fn set_flags(&mut self, sets: Flags, [negative, zero, carry, overflow]: [bool; 4]) {
        let cpu = &mut *self.world.cpu;
        let flags = [
            (N, &mut cpu.negative, negative),
            (Z, &mut cpu.zero, zero),
            (C, &mut cpu.carry, carry),
            (V, &mut cpu.overflow, overflow),
        ];
        flags.into_iter().filter(|(flag, ..)| sets & flag != 0).for_each(|(_, flag, value)| *flag = value);
    }

    fn finish(&mut self, to: Option<Place>, sets: Flags, (result, carry, overflow): (u32, bool, bool)) {
        self.set_flags(sets, [result >> 31 == 1, result == 0, carry, overflow]);
        to.into_iter().for_each(|to| *self.at(to) = result);
    }

    fn holds(&mut self, test: Test) -> bool {
        match test {
            Test::Flags(condition) => self.world.cpu.satisfies(condition),
            Test::Equals(place, constant, wanted) => (*self.at(place) == constant) == wanted,
        }
    }

    fn nodes(&mut self, nodes: &[Node]) -> ControlFlow<Exit> {
        nodes.iter().try_for_each(|node| self.node(node))
    }

    fn node(&mut self, Node { op, sets, .. }: &Node) -> ControlFlow<Exit> {
        let (sets, carry) = (*sets, self.world.cpu.carry);
        match *op {
            Op::Move { to, from } => *self.at(to) = self.get(from),
            Op::Not { to, from } => *self.at(to) = !self.get(from),
            Op::Logic { op, to, left, right } => {
                let (left, right) = (self.get(left), self.get(right));
                let result = match op {
                    Logic::And => left & right,
                    Logic::Or => left | right,
                    Logic::Xor => left ^ right,
                };
                self.finish(to, sets, (result, false, false));
            }
            Op::Add { to, left, right, subtract, with_carry } => {
                let (left, right) = (self.get(left), self.get(right));
                self.finish(
                    to,
                    sets,
                    add(left, if subtract { !right } else { right }, if with_carry { carry } else { subtract }),
                );
            }
            Op::Shift { to, shift: kind, from, amount } => {
                let (result, carry) = shift(self.get(from), kind, amount.into(), carry);
                self.finish(Some(to), sets, (result, carry, false));
            }
            Op::ShiftByRegister { shift: kind, from, amount } => {
                let (result, carry) = shift(self.get(from), kind, self.get(amount) & 0xff, carry);
                self.finish(Some(Place::Scratch), sets, (result, carry, false));
            }
            Op::SetCarry(carry) => self.world.cpu.carry = carry,
            Op::Multiply { to, left, right } => *self.at(to) = self.get(left).wrapping_mul(self.get(right)),
            Op::MultiplyLong { kind, low, high, factors, sum } => {
                let result = long_product(kind, sum.map(|each| self.get(each)), factors.map(|each| self.get(each)));
                *self.at(Place::Core(low)) = result as u32;
                *self.at(Place::Core(high)) = (result >> 32) as u32;
                self.set_flags(sets, [result >> 63 == 1, result == 0, false, false]);
            }
            Op::Divide { signed, to, dividend, divisor } => {
                *self.at(Place::Core(to)) = divide(signed, self.core(dividend), self.core(divisor))
            }
            Op::Extend { width, to, from } => *self.at(to) = width.extend(self.get(from)),
            Op::SwapBytes { to, from } => *self.at(to) = self.get(from).swap_bytes(),
            Op::LeadingZeros { to, from } => *self.at(to) = self.get(from).leading_zeros(),
            Op::Guard(Guard { base, ref window, alignment, store, otherwise }) => {
                let start = self.get(base).wrapping_add_signed(window.start);
                go_on_if(start % alignment == 0 && self.world.allows(start, window.len() as u32, store), otherwise)?;
            }
            Op::Load { width, to, offset } => {
                *self.at(to) = width.extend(self.world.memory.read(self.address + u32::from(offset), width.bytes()))
            }
            Op::Store { width, from, offset } => {
                let value = self.get(from);
                self.world.memory.write(self.address + u32::from(offset), width.bytes(), value);
            }
            Op::LogAccess { access, base, words } => {
                let first = access.0 | u64::from(self.get(base));
                (0..words.into()).for_each(|word: u64| self.log.push(Access(first + 4 * word)));
            }
            Op::LogOutcome { slot, shape } => {
                self.outcomes[usize::from(slot)] = 1 + 2 * shape.map_or(0, |shape| shape.classify(self.world.cpu))
            }
            Op::SaveRegisters => self.world.trail.save(self.world.cpu),
            Op::SaveWord { offset } => self.world.trail.save_word(self.world.memory, self.address + u32::from(offset)),
            Op::GuardStack { offset, otherwise } => {
                let cpu = &self.world.cpu;
                go_on_if(cpu.stack_pointer().wrapping_add_signed(offset) >= cpu.system.stack_limit, otherwise)?
            }
            Op::GuardStackMove { otherwise } => {
                let (cpu, to) = (&self.world.cpu, self.scratch);
                go_on_if(cpu.plain_stack_moves.contains(&to) && to >= cpu.system.stack_limit, otherwise)?
            }
            Op::NoteStackDepth => self.world.cpu.adjust_stack(self.world.cpu.stack_pointer()),
            Op::Execute { ref instruction, otherwise } => go_on_if(self.world.execute(instruction), otherwise)?,
            Op::When { test, ref body } | Op::LeaveWhen { test, ref body } if self.holds(test) => self.nodes(body)?,
            Op::When { .. } | Op::LeaveWhen { .. } => {}
            Op::Leave { route, to } => {
                let to = to.unwrap_or(Location::from_pointer(self.scratch));
                return Break(Exit { route: Some(route), to, departure: Departure::Jump(0) });
            }
        }
        Continue(())
    }
}
