//! The state of a chip's peripherals, and what follows from it: clocks, the flash's speed and interrupts.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::counter::Pace;
use super::design::{blank, Design, Register};
use super::formula::{Action, Effect, Formula, Values};
use super::waits::Polls;
use crate::config::board::{FlashMode, MOST_WAIT_STATES};
use crate::config::Core;
use crate::isa::trap::Abort;
use crate::machine::devices::{World, Written};
use crate::machine::fault::Fault;
use crate::machine::firmware::ERASED;
use crate::machine::nvic::external;
use crate::machine::program::Program;

const POSSIBLE_MHZ: Range<f64> = 1e-3..1e4;

/// What firmware can choose about its own speed.
#[derive(Clone, Copy, PartialEq)]
pub struct Speed {
    pub mhz: f64,
    pub flash: FlashMode,
}

pub struct Chip {
    pub design: Rc<Design>,
    pub program: Rc<Program>,
    pub values: Values,
    /// By address, what was written to words that have no name.
    held: BTreeMap<u32, u32>,
    /// By peripheral. None unless its counter runs.
    pub paces: Vec<Option<Pace>>,
    pub polls: Polls,
    /// These two are by slot.
    pub sets_speed: Vec<bool>,
    pub is_driven: Vec<bool>,
    /// It holds until the firmware writes a register that has a say.
    of_board: Speed,
    pub follows_firmware: bool,
    pub speed: Speed,
    /// The speed that the pipeline was last told of.
    pub announced: Speed,
}

impl Chip {
    pub fn new(design: Design, program: Rc<Program>, core: &Core) -> Self {
        let speed = Speed { mhz: core.clock_mhz, flash: core.flash_mode() };
        let config = core.board.as_ref().map(|board| &board.chip);
        let random = config.map_or(0, |config| config.random_seed.into());
        let is_fixed = config.is_some_and(|config| config.fixed_speed);
        let follows_firmware = !is_fixed && program.vectors.is_some() && config.is_some_and(|it| it.speed_from_reset);
        let clocks = vec![0.0; design.clocks.len()];
        let mut chip = Self {
            values: Values { words: design.reset.clone(), clocks, random, ..Values::default() },
            held: BTreeMap::new(),
            paces: vec![None; design.peripherals.len()],
            polls: Polls::default(),
            sets_speed: design.timing_slots().into_iter().map(|has_a_say| has_a_say && !is_fixed).collect(),
            is_driven: design.driven_slots(),
            of_board: speed,
            follows_firmware,
            speed,
            announced: speed,
            design: design.into(),
            program,
        };
        chip.load_images();
        chip
    }

    fn load_images(&mut self) {
        let (design, program) = (self.design.clone(), self.program.clone());
        for settings in design.peripherals.iter().filter(|each| each.nonvolatile).map(|each| &each.addresses) {
            let segments = program.all_segments().filter(|segment| settings.contains(&segment.stored_at().start));
            for (address, byte) in segments.flat_map(|segment| segment.stored_at().zip(segment.stored())) {
                let mut bytes = self.stored(address & !3).unwrap_or(0).to_le_bytes();
                bytes[address as usize % 4] = *byte;
                self.store(address & !3, u32::from_le_bytes(bytes));
            }
        }
    }

    /// What is nonvolatile stays, and the random numbers go on.
    pub fn reset(&mut self, now: u64) -> Result<(), Fault> {
        let design = self.design.clone();
        for slots in design.peripherals.iter().filter(|each| !each.nonvolatile).map(|each| each.slots.clone()) {
            self.values.words[slots.clone()].copy_from_slice(&design.reset[slots]);
        }
        self.held.retain(|address, _| design.peripheral_at(*address).is_some_and(|each| each.nonvolatile));
        self.paces.fill(None);
        self.follow_registers(now)
    }

    /// None where the chip has no register that we know of.
    fn stored(&self, address: u32) -> Option<u32> {
        let svd = &self.program.attachments.svd;
        let named = self.design.registers.get(&address).map(|register| self.values.words[register.slot]);
        named
            .or_else(|| self.held.get(&address).copied())
            .or_else(|| svd.words.get(&address).map(|(_, reset)| *reset))
            .or_else(|| self.design.peripheral_at(address).map(|peripheral| blank(peripheral.nonvolatile)))
            .or_else(|| svd.block_at(address).and(Some(0)))
    }

    fn store(&mut self, address: u32, word: u32) {
        match self.design.registers.get(&address) {
            Some(register) => self.values.words[register.slot] = word,
            None => drop(self.held.insert(address, word)),
        }
    }

    pub fn catch_up(&mut self, now: u64) {
        for (peripheral, pace) in self.design.peripherals.iter().zip(&mut self.paces) {
            if let (Some(counter), Some(_)) = (&peripheral.counter, &pace) {
                counter.catch_up(pace, now, self.speed.mhz, &mut self.values);
            }
        }
    }

    /// It draws a random number, but runs no action.
    pub fn look(&mut self, address: u32, now: u64) -> Option<u32> {
        let address = self.design.aliases.register(address);
        self.catch_up(now);
        match self.design.registers.get(&address).and_then(|register| register.reads.as_ref()) {
            Some(formula) => Some(self.values.word(formula)),
            None => self.stored(address),
        }
    }

    pub fn read(&mut self, address: u32, world: &mut World) -> Result<u32, Fault> {
        let address = self.design.aliases.register(address);
        let word = self.look(address, world.now).ok_or(Fault::Peripheral(world.address))?;
        let design = self.design.clone();
        match design.registers.get(&address).filter(|register| !register.after_read.is_empty()) {
            Some(register) => self.act(address, &register.after_read, world)?,
            None => self.note_poll(address, world)?,
        }
        Ok(word)
    }

    pub fn write(&mut self, address: u32, written: Written, world: &mut World) -> Result<(), Fault> {
        self.catch_up(world.now);
        self.polls.clear();
        if world.memory.rights(address).is_some() {
            return self.program_flash(address, written, world);
        }
        let (alias, address) = (address, self.design.aliases.register(address));
        let old = self.stored(address).ok_or(Fault::Peripheral(world.address))?;
        let written = self.design.aliases.written(alias, written, old);
        self.store(address, written.over(old));
        let design = self.design.clone();
        let Some(register) = design.registers.get(&address) else { return Ok(()) };
        (self.values.written, self.values.old) = (written.bits, old);
        self.follows_firmware |= self.sets_speed[register.slot];
        self.act(address, &register.after_write, world)
    }

    /// Programming only clears bits.
    fn program_flash(&mut self, address: u32, written: Written, world: &mut World) -> Result<(), Fault> {
        let is_unlocked = self.design.flash.programming.as_ref().is_some_and(|formula| self.values.holds(formula));
        if !is_unlocked || !self.program.flash.contains(&address) {
            return Err(Abort::ReadOnly(world.address).into());
        }
        let old = world.memory.read(address, 4);
        world.memory.reprogram(address, &(old & written.over(old)).to_le_bytes());
        Ok(())
    }

    fn erase(&mut self, start: u32, length: u32, world: &mut World) -> Result<(), Fault> {
        let (design, end) = (self.design.clone(), start.saturating_add(length));
        let holds = |memory: &Range<u32>| memory.start <= start && end <= memory.end;
        if holds(&self.program.flash) {
            world.memory.reprogram(start, &vec![ERASED; length as usize]);
        } else if design.peripherals.iter().any(|each| each.nonvolatile && holds(&each.addresses)) {
            (start & !3..end).step_by(4).for_each(|address| self.store(address, u32::MAX));
        } else {
            return Err(Fault::Device(format!("an erase of {length} bytes at {start:#010x}, which are not all flash")));
        }
        Ok(())
    }

    fn act(&mut self, address: u32, actions: &[Action], world: &mut World) -> Result<(), Fault> {
        for action in actions {
            if !self.values.allows(action) {
                continue;
            }
            match &action.effect {
                Effect::Assign(slot, bits, formula) => {
                    self.values.assign(*slot, *bits, formula);
                    self.follows_firmware |= self.sets_speed[*slot];
                }
                Effect::PrintByte(byte) => world.host.print(&[self.values.word(byte) as u8])?,
                Effect::PrintMemory(start, length) => {
                    let (start, length) = (self.values.word(start), self.values.word(length));
                    if length > 0 {
                        world.memory.check_all(start, length, false)?;
                        world.host.print(world.memory.bytes(start, length))?;
                    }
                }
                Effect::Erase(start, length) => {
                    let (start, length) = (self.values.word(start), self.values.word(length));
                    self.erase(start, length, world)?;
                }
                Effect::Unmodelled => {
                    let (name, word) = (self.name_of(address), self.stored(address).unwrap_or(0));
                    let why = format!("{name} is set to {word:#x}, which asks for something that is not modelled");
                    return Err(Fault::Device(why));
                }
            }
        }
        self.follow_registers(world.now)?;
        self.plan_interrupts(world);
        Ok(())
    }

    fn chosen_flash_mode(&mut self) -> Result<FlashMode, Fault> {
        let (control, board) = (&self.design.flash, self.of_board.flash);
        let mut value = |formula: &Option<Formula>| formula.as_ref().map(|formula| self.values.word(formula));
        let wait_states = value(&control.wait_states).unwrap_or(board.wait_states.into());
        if wait_states > MOST_WAIT_STATES {
            let why = format!("the flash is set to {wait_states} wait states, above the limit of {MOST_WAIT_STATES}");
            return Err(Fault::Device(why));
        }
        Ok(FlashMode {
            wait_states: wait_states as u8,
            prefetch: value(&control.prefetch).map_or(board.prefetch, |on| on != 0),
            line_buffer: board.line_buffer && value(&control.line_buffer) != Some(0),
            il1: board.il1 && value(&control.il1) != Some(0),
            dl1: board.dl1 && value(&control.dl1) != Some(0),
            ..board
        })
    }

    /// Brings the clocks, the flash and the counters into line with the registers.
    pub fn follow_registers(&mut self, now: u64) -> Result<(), Fault> {
        for (clock, formula) in &self.design.clocks {
            let is_the_boards = !self.follows_firmware && self.design.core_clock == *clock;
            self.values.clocks[*clock] = if is_the_boards { self.of_board.mhz } else { self.values.number(formula) };
        }
        if self.follows_firmware {
            let mhz = self.values.clocks[self.design.core_clock];
            if !POSSIBLE_MHZ.contains(&mhz) {
                return Err(Fault::Device(format!("the core's clock is set to {mhz} MHz (see board.clocks)")));
            }
            self.speed = Speed { mhz, flash: self.chosen_flash_mode()? };
        }
        for (peripheral, pace) in self.design.peripherals.iter().zip(&mut self.paces) {
            let counter = peripheral.counter.as_ref();
            *pace = counter.and_then(|counter| counter.pace(*pace, now as f64, self.speed.mhz, &mut self.values));
        }
        Ok(())
    }

    /// Sets each interrupt's line, and asks to be woken when a counter will raise one.
    pub fn plan_interrupts(&mut self, world: &mut World) {
        let (mut lines, mut coming) = (BTreeMap::new(), Vec::new());
        for (peripheral, pace) in self.design.peripherals.iter().zip(&self.paces) {
            let Some((number, condition)) = &peripheral.interrupt else { continue };
            let is_high = self.values.holds(condition);
            *lines.entry(*number).or_default() |= is_high;
            if let (Some(counter), Some(pace), false) = (&peripheral.counter, pace, is_high) {
                let cycle = counter.foresee(condition, *pace, self.speed.mhz, self.values.clone());
                coming.extend(cycle.map(|cycle| (cycle.max(world.now + 1), external(*number))));
            }
        }
        lines.into_iter().for_each(|(number, is_high)| world.nvic.set_line(number, is_high));
        let first = coming.iter().min();
        world.wake_at(first.map(|(cycle, _)| *cycle), first.filter(|_| coming.len() == 1).map(|(_, raised)| *raised));
    }

    pub fn register(&self, address: u32) -> Option<&Register> {
        self.design.registers.get(&address)
    }
}
