//! The reads of constants from the flash, and the time that an instruction's other accesses take on their bus.

use super::{Flash, FlashState};
use crate::isa::instruction::{Addressing, Instruction, Operand, Operation, Width};
use crate::timing::memory::access::{Access, Kind};
use crate::timing::memory::bus::{Nearness, NextLine, Reach, Target};
use crate::timing::shape::Shape;
use crate::timing::{Age, Hardware, Question, Step};

/// An instruction's data accesses.
pub struct Transfers {
    /// Their data phases, with the wait states.
    pub cycles: u16,
    pub last_wait: u8,
}

impl Flash {
    /// Only a cache or buffer of constants tells the words of a block transfer apart.
    pub fn joins_words(&self, instruction: &Instruction) -> bool {
        let is_block = (2..=Access::LONGEST_SPAN).contains(&instruction.usage.accesses());
        let tells_apart = instruction.usage.loads > 0 && (self.may_cache_constants || self.is_shared);
        is_block && !tells_apart && Kind::of_load(instruction) != Kind::Literal
    }

    /// Asks where the access of that `age` goes.
    fn reach(&self, step: Step, age: Age, hardware: &mut impl Hardware) -> Reach {
        let (instruction, age) = (step.instruction, if step.probe.joins_words { 0 } else { age });
        let is_literal = Kind::of_load(instruction) == Kind::Literal;
        if is_literal && self.ram_beside.contains(&instruction.at.address) {
            return Reach { target: Target::Flash, is_ram: true, ..Reach::default() };
        }
        let is_known = is_literal && !self.caches_constants;
        match instruction.usage.loads {
            _ if is_known && self.holds(instruction.at.address) => Reach { target: Target::Flash, ..Reach::default() },
            _ if is_known => Reach::default(),
            0 => hardware.ask(Question::Store(age)).into(),
            _ => hardware.ask(Question::Load(age)).into(),
        }
    }

    /// None if the instruction makes no data access.
    #[inline(always)]
    pub fn first_reach(&self, step: Step, hardware: &mut impl Hardware) -> Option<Reach> {
        let age = step.instruction.usage.accesses().checked_sub(1).filter(|_| step.passed)?;
        Some(self.reach(step, age.into(), hardware))
    }

    /// Takes a constant into a shared buffer, and gives how near it lies to what that held.
    fn buffer_constant(&self, state: &mut FlashState, literal: Option<u32>, reach: Reach) -> Nearness {
        if !self.is_shared {
            return Nearness::Far;
        }
        let line = literal.map(|address| address >> self.line_bits);
        let nearness = match line {
            _ if state.holds_constant => reach.nearness,
            Some(line) => Nearness::of(state.line, line),
            None => Nearness::Far,
        };
        (state.line, state.holds_constant) = (line, line.is_none());
        nearness
    }

    /// The wait states of one read of a constant, which begins after a `delay`.
    fn read(&self, state: &mut FlashState, nearness: Nearness, reach: Reach, delay: u16) -> u8 {
        if self.is_buffered(nearness) {
            return 0;
        }
        let wait = self.mode.wait_states + u8::from(self.caches_constants) * self.config.miss_penalty;
        let look_up = match (self.caches_constants, self.is_shared) {
            (false, _) => 0,
            (true, false) => self.look_up(nearness),
            (true, true) => state.read_later(delay + 1, |state| {
                let look_up = self.look_up(if state.writes_tag() { Nearness::Far } else { nearness });
                self.note_look_up(state, reach.cached, look_up, 1 + if reach.buffered { 0 } else { wait });
                look_up
            }),
        };
        if reach.cached || reach.buffered {
            return look_up;
        }
        state.is_in_burst = false;
        let delay = delay.try_into().unwrap_or(u8::MAX);
        if state.busy > delay {
            // Constants go first, and the prefetch starts again behind them.
            state.busy = (2 + self.mode.wait_states + wait).saturating_add(delay).max(state.busy);
        }
        wait + look_up
    }

    /// The cycles of a constant's data phases, and the wait states of the last. An unaligned one has up to three parts.
    fn read_parts(&self, state: &mut FlashState, literal: Option<u32>, reach: Reach, delay: u16) -> (u16, u8) {
        let nearness = self.buffer_constant(state, literal, reach);
        let first_wait = self.read(state, nearness, reach, delay);
        let (mut cycles, mut wait) = (1 + u16::from(first_wait), first_wait);
        for left in (1..=reach.extra_transfers).rev() {
            wait = match reach.next_line {
                Some(NextLine { parts, cached, buffered }) if parts == left => {
                    state.line = state.line.map(|line| line + 1);
                    self.read(state, Nearness::Next, Reach { cached, buffered, ..reach }, delay + cycles)
                }
                _ if self.is_shared && self.is_buffered(Nearness::Same) => 0,
                _ => first_wait,
            };
            cycles += 1 + u16::from(wait);
        }
        (cycles, wait)
    }

    /// A table that follows its branch shares lines with the code, so a shared buffer must know which one is read.
    pub fn table_shape(&self, instruction: &Instruction) -> Option<Shape> {
        let (table, index, scale) = match instruction.operation {
            Operation::TableBranch { width, rn, rm } => (rn, rm, u8::from(width != Width::Byte)),
            _ => match instruction.addressing().filter(|_| instruction.usage.branches())? {
                Addressing { rn, offset: Operand::Shifted { rm, amount, .. }, .. } => (rn, rm, amount),
                _ => return None,
            },
        };
        let (pc, line_bits) = (instruction.pc_value(), self.cached_line_bits as u8);
        let is_told = self.is_shared && self.holds(instruction.at.address);
        is_told.then_some(Shape::Line { pc, table, index, scale, line_bits })
    }

    /// An address in the line of the first constant, if the instruction tells that.
    fn known_address(&self, step: Step) -> Option<u32> {
        match step.probe.shape {
            Some(Shape::Line { pc, line_bits, .. }) if step.operands < Shape::FARTHEST_LINE => {
                Some(pc + (u32::from(step.operands) << line_bits))
            }
            _ => step.instruction.literal_address(),
        }
    }

    /// Asks about the accesses of an instruction that follow the `first`, and times them all from a `delay` on.
    pub fn transfers(
        &self,
        state: &mut FlashState,
        step: Step,
        first: Reach,
        delay: u16,
        hardware: &mut impl Hardware,
    ) -> Transfers {
        let (accesses, literal) = (step.instruction.usage.accesses(), self.known_address(step));
        let (mut cycles, mut last_wait, mut reach) = (0, 0, first);
        for word in 0..accesses {
            // A block transfer stays in one memory, and only flash has more to tell.
            if word > 0 && !step.probe.joins_words && !reach.target.is_ram() {
                reach = self.reach(step, (accesses - 1 - word).into(), hardware);
            }
            let literal = literal.map(|address| address.wrapping_add(4 * u32::from(word)));
            let (of_word, wait) = match reach.target {
                Target::Flash if !reach.is_ram => {
                    self.read_parts(state, literal, reach, if self.is_shared { delay + cycles } else { delay })
                }
                _ => (1 + u16::from(reach.extra_transfers), 0),
            };
            (cycles, last_wait) = (cycles + of_word, wait);
        }
        Transfers { cycles, last_wait }
    }

    /// Asks about each access of an instruction, and gives its cycles on the bus and where they go.
    pub fn transfer(&self, state: &mut FlashState, step: Step, hardware: &mut impl Hardware) -> (u16, Target) {
        let Some(first) = self.first_reach(step, hardware) else { return (0, Target::default()) };
        (self.transfers(state, step, first, 0, hardware).cycles, first.target)
    }
}
