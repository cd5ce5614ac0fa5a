//! Devices, and the list of those that a core has.

mod bit_band;
mod bus;
mod caches;
mod coprocessors;
mod debug;
mod dwt;
mod interfaces;
mod interrupts;
mod itm;
mod mpu_registers;
mod mpu_v8_registers;
mod pmu;
mod security;
mod system_control;
mod systick;

use std::ops::Range;

use super::controls::{Build, Controls};
use super::events::{Event, Events};
use super::fault::Fault;
use super::host::Host;
use super::memory::Memory;
use super::nvic::{Exception, Nvic};
use super::peripherals::Peripherals;
use super::Machine;
use crate::config::Core;
use crate::isa::address_map::CORE_REGISTERS;
use crate::isa::cpu::Cpu;
use crate::isa::features::Feature;
pub use bit_band::behind as bit_band_target;
pub(super) use bit_band::reserve_aliases;

pub type DeviceNumber = usize;

/// Registers of 32 bits, named by their addresses.
///
/// An `Abort` is an error on the bus, which firmware may handle. Any other fault ends the run.
pub(super) trait Device {
    fn read(&mut self, register: u32, world: &mut World) -> Result<u32, Fault>;

    fn write(&mut self, register: u32, written: Written, world: &mut World) -> Result<(), Fault>;

    /// A read that the program cannot notice.
    fn peek(&mut self, register: u32, world: &mut World) -> Option<u32> {
        self.read(register, world).ok()
    }

    /// Comes before any access in or after the cycle that the device gave to `World::wake_at`, which is `world.now`.
    fn wake(&mut self, _world: &mut World) {}

    /// Whether no write to the register can print, reset the chip, or raise any exception but its peripheral's own.
    fn is_inert(&self, _register: u32) -> bool {
        false
    }

    /// Whether a write to the register is inert but for printing a byte.
    fn only_prints(&self, _register: u32) -> bool {
        false
    }

    /// Whether stores to read-only memory come to `write` too.
    fn programs_flash(&self) -> bool {
        false
    }
}

pub(super) struct Mapped {
    pub addresses: Vec<Range<u32>>,
    pub device: Box<dyn Device>,
}

impl Mapped {
    pub fn new(addresses: impl IntoIterator<Item = Range<u32>>, device: impl Device + 'static) -> Self {
        Self { addresses: addresses.into_iter().collect(), device: Box::new(device) }
    }
}

/// The bytes of a register that a store gives.
#[derive(Clone, Copy)]
pub(super) struct Written {
    pub bits: u32,
    pub mask: u32,
}

impl Written {
    pub fn over(self, old: u32) -> u32 {
        old & !self.mask | self.bits
    }
}

/// What a device can see and do.
pub(super) struct World<'a> {
    pub now: u64,
    /// As the program gave it, where `register` is that of the whole word.
    pub address: u32,
    pub cpu: &'a Cpu,
    pub memory: &'a mut Memory,
    pub host: &'a mut Host,
    pub nvic: &'a mut Nvic,
    controls: &'a mut Controls,
    build: &'a Build,
    events: &'a mut Events,
    device: DeviceNumber,
}

impl World<'_> {
    /// Replaces the device's event. If it names the one exception that it `raises`, it is not waited for while that is masked.
    pub fn wake_at(&mut self, cycle: Option<u64>, raises: Option<Exception>) {
        let device = self.device;
        self.events.replace(device, cycle.map(|cycle| Event { cycle, device, raises }));
    }
}

/// Stands where a chip has something that we do not model.
struct Absent(fn(u32) -> Fault);

impl Device for Absent {
    fn read(&mut self, _: u32, world: &mut World) -> Result<u32, Fault> {
        Err(self.0(world.address))
    }

    fn write(&mut self, _: u32, _: Written, world: &mut World) -> Result<(), Fault> {
        Err(self.0(world.address))
    }
}

/// Where their addresses overlap, the earlier one decides. A reset makes them again, at the same addresses.
fn devices_of(core: &Core, build: &Build, chip: &Peripherals) -> Vec<Mapped> {
    let mut devices = Vec::new();
    if !build.set.has(Feature::MProfileSystem) {
        return devices;
    }
    if build.is_v8() {
        devices.push(Mapped::new([mpu_v8_registers::REGISTERS], mpu_v8_registers::MpuRegisters::default()));
        devices.push(Mapped::new(security::REGISTERS, security::Security::default()));
    }
    if let Some(coupling) = core.coupling() {
        devices.push(Mapped::new(caches::REGISTERS, caches::Caches::new(core)));
        devices.push(interfaces::mapped(core, coupling));
    }
    devices.push(Mapped::new([systick::REGISTERS], systick::SysTick::new(core)));
    devices.push(Mapped::new(interrupts::REGISTERS, interrupts::Interrupts));
    devices.push(Mapped::new([mpu_registers::REGISTERS], mpu_registers::MpuRegisters::default()));
    let counters = dwt::REGISTERS.into_iter().chain(build.is_m55.then_some(pmu::REGISTERS));
    devices.push(Mapped::new(counters, dwt::Dwt::new(build)));
    devices.push(Mapped::new(debug::REGISTERS, debug::Debug));
    devices.push(Mapped::new(itm::REGISTERS, itm::Itm::default()));
    devices.push(Mapped::new(system_control::REGISTERS, system_control::SystemControl::default()));
    devices.push(Mapped::new([CORE_REGISTERS], Absent(Fault::UnmodelledRegister)));
    devices.push(chip.mapped());
    devices
}

pub(super) struct Devices {
    list: Vec<Box<dyn Device>>,
    pub events: Events,
    pub nvic: Nvic,
    pub controls: Controls,
    /// The core knows of the most urgent pending exception from this cycle on.
    pub recognised_at: u64,
    /// One of them has been accessed or woken since the speed was last worked out.
    pub may_have_changed_speed: bool,
}

impl Devices {
    pub fn new(core: &Core, build: &Build, vector_table: u32, chip: &Peripherals, memory: &mut Memory) -> Self {
        let mut list = Vec::new();
        for Mapped { addresses, device } in devices_of(core, build, chip) {
            addresses.into_iter().for_each(|addresses| memory.map_device(addresses, list.len()));
            memory.programmer = memory.programmer.or(device.programs_flash().then_some(list.len()));
            list.push(device);
        }
        let (nvic, controls) = (Nvic::new(vector_table), Controls::new(build));
        Self { list, events: Events::default(), nvic, controls, recognised_at: 0, may_have_changed_speed: true }
    }
}

impl Machine {
    pub fn has_devices(&self) -> bool {
        !self.devices.list.is_empty()
    }

    fn with_world(&mut self, device: DeviceNumber, address: u32, now: u64) -> (&mut dyn Device, World<'_>) {
        self.devices.may_have_changed_speed = true;
        let Self { devices: Devices { list, events, nvic, controls, .. }, cpu, memory, host, build, .. } = self;
        (&mut *list[device], World { now, address, cpu, memory, host, nvic, controls, build, events, device })
    }

    /// Wakes the devices whose time has come.
    #[inline]
    pub fn catch_up(&mut self, now: u64) {
        while let Some(event) = self.devices.events.take_due(now) {
            let urgent = self.devices.nvic.most_urgent();
            let (device, mut world) = self.with_world(event.device, 0, event.cycle);
            device.wake(&mut world);
            self.recognise_after(urgent, event.cycle);
        }
    }

    /// It takes the core a moment to learn that the most urgent exception is another than `before`.
    fn recognise_after(&mut self, before: Option<Exception>, now: u64) {
        if self.devices.nvic.most_urgent() != before {
            self.devices.recognised_at = now + self.latencies.recognition;
        }
    }
}
