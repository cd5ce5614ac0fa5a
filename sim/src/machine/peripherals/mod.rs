//! A chip's peripherals, which its board file describes as data. docs/reference/peripherals.md has the format.

mod aliases;
mod chip;
mod counter;
mod design;
mod formula;
mod syntax;
mod waits;

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use super::controls::{Build, CACHES_LOOPS, CODE_CACHE_ON, DATA_CACHE_ON, FLOAT_ACCESS, WRITE_BUFFER_OFF};
use super::devices::{Device, Mapped, World, Written};
use super::fault::Fault;
use super::nvic::{Exception, FIRST_INTERRUPT};
use super::program::Program;
use super::Machine;
use crate::config::Core;
use crate::isa::address_map::{CORE_REGISTERS, DEVICES};
use chip::Chip;
pub use chip::Speed;
use design::Design;

/// A handle on the chip's state, which outlives the devices of a core that is reset.
#[derive(Clone)]
pub(super) struct Peripherals(Rc<RefCell<Chip>>);

impl Peripherals {
    pub fn new(program: &Rc<Program>, core: &Core, build: &Build) -> Result<Self, String> {
        let board = core.board.clone().unwrap_or_default();
        let design = Design::new(&board, &program.attachments.svd, core.clock_mhz)?;
        let mut interrupts = design.peripherals.iter().filter_map(|it| Some((&it.name, it.interrupt.as_ref()?.0)));
        if let Some((name, _)) = interrupts.find(|(_, number)| u32::from(*number) >= build.interrupts) {
            return Err(format!("board.peripherals.{name}.interrupt: the core has only {}", build.interrupts));
        }
        let mut chip = Chip::new(design, program.clone(), core);
        chip.follow_registers(0).map_err(|fault| fault.to_string())?;
        Ok(Self(Rc::new(RefCell::new(chip))))
    }

    /// All the addresses that the core leaves to the chip, and the peripherals that lie among its memories.
    pub fn mapped(&self) -> Mapped {
        let chip = self.0.borrow();
        let described = chip.design.peripherals.iter().map(|peripheral| peripheral.addresses.clone());
        let listed = chip.program.attachments.svd.blocks.iter().map(|(first, last, _)| *first..last.saturating_add(1));
        let low = described.chain(listed).filter(|block: &Range<u32>| block.start < DEVICES.start);
        Mapped::new(low.chain([DEVICES.start..CORE_REGISTERS.start, CORE_REGISTERS.end..DEVICES.end]), self.clone())
    }

    pub fn reset(&self, now: u64) -> Result<(), Fault> {
        self.0.borrow_mut().reset(now)
    }
}

impl Device for Peripherals {
    fn read(&mut self, register: u32, world: &mut World) -> Result<u32, Fault> {
        self.0.borrow_mut().read(register, world)
    }

    fn write(&mut self, register: u32, written: Written, world: &mut World) -> Result<(), Fault> {
        self.0.borrow_mut().write(register, written, world)
    }

    fn peek(&mut self, register: u32, world: &mut World) -> Option<u32> {
        let mut chip = self.0.borrow_mut();
        let random = chip.values.random;
        let word = chip.look(register, world.now);
        chip.values.random = random;
        word
    }

    fn wake(&mut self, world: &mut World) {
        let mut chip = self.0.borrow_mut();
        chip.catch_up(world.now);
        chip.plan_interrupts(world);
    }

    fn is_inert(&self, address: u32) -> bool {
        self.0.borrow().is_quiet(address, false)
    }

    fn only_prints(&self, address: u32) -> bool {
        self.0.borrow().is_quiet(address, true)
    }

    fn programs_flash(&self) -> bool {
        self.0.borrow().design.flash.programming.is_some()
    }
}

impl Machine {
    /// The speed at the last call and the one now, if the firmware has changed it.
    #[inline(always)]
    pub fn take_change_of_speed(&mut self, now: u64) -> Option<[Speed; 2]> {
        std::mem::take(&mut self.devices.may_have_changed_speed).then(|| self.announce_speed(now))?
    }

    fn announce_speed(&mut self, now: u64) -> Option<[Speed; 2]> {
        let mut chip = self.peripherals.0.borrow_mut();
        let mut speed = chip.speed;
        if self.build.switches_caches {
            speed.flash.il1 &= self.devices.controls.ccr & CODE_CACHE_ON != 0;
            speed.flash.dl1 &= self.devices.controls.ccr & DATA_CACHE_ON != 0;
        }
        speed.flash.write_buffer &= self.devices.controls.actlr & WRITE_BUFFER_OFF == 0;
        if self.build.switches_loops {
            speed.flash.caches_loops = self.devices.controls.ccr & CACHES_LOOPS != 0;
            speed.flash.fpu_is_on = self.devices.controls.cpacr & FLOAT_ACCESS != 0;
        }
        let speed = Some(speed).filter(|speed| *speed != chip.announced)?;
        self.host.clock.set(speed.mhz, now);
        Some([std::mem::replace(&mut chip.announced, speed), speed])
    }

    pub fn may_set_own_speed(&self) -> bool {
        self.peripherals.0.borrow().sets_speed.contains(&true)
    }

    /// Whether the firmware has taken its clock and its flash's speed out of the board file's hands.
    pub fn sets_own_speed(&self) -> bool {
        self.peripherals.0.borrow().follows_firmware
    }

    /// The register of the chip that a load from the address reads.
    fn chip_register(&self, address: u32) -> Option<u32> {
        let is_the_chips = self.memory.device_for(address, false).is_some() && !CORE_REGISTERS.contains(&address);
        let target = is_the_chips.then(|| self.behind_alias(address))?;
        self.memory.rights(target).is_none().then(|| self.peripherals.0.borrow().design.aliases.register(target & !3))
    }

    /// The enabled interrupt that a store to the address may raise, even if it is inert.
    pub fn interrupt_of(&self, address: u32) -> Option<Exception> {
        let chip = self.peripherals.0.borrow();
        let (line, _) = chip.design.peripheral_at(self.chip_register(address)?)?.interrupt.as_ref()?;
        line.checked_add(FIRST_INTERRUPT).filter(|exception| self.devices.nvic.enabled.has(*exception))
    }

    /// False for a register of the chip that changes by itself, as a running timer's or a random one does.
    pub fn is_steady(&self, address: u32) -> bool {
        self.chip_register(address).is_none_or(|register| self.peripherals.0.borrow().is_steady(register))
    }

    /// For a loop that never ends and loads from the address: what it waits for, if that is a register of the chip.
    pub fn explain_wait(&self, address: u32, now: u64) -> Option<String> {
        let register = self.chip_register(address).filter(|_| self.is_steady(address))?;
        Some(self.peripherals.0.borrow_mut().explain_wait(register, now))
    }
}
