//! Devices, and the list of those that a core has.

mod cycle_counter;
mod settings;
mod system_control;
mod systick;

use std::ops::Range;

use super::events::{Event, Events};
use super::fault::Fault;
use super::memory::Memory;
use super::nvic::{Exception, Nvic};
use super::Machine;
use crate::config::Core;
use crate::isa::address_map::{CORE_REGISTERS, DEVICES};
use crate::isa::execute::{execute, Bus};
use crate::isa::features::Feature;
use crate::isa::instruction::Instruction;
use crate::isa::trap::{Abort, Trap};
use cycle_counter::CycleCounter;
use settings::Settings;
use system_control::SystemControl;
use systick::SysTick;

pub type DeviceNumber = usize;

/// Registers of 32 bits, named by their addresses.
trait Device {
    fn read(&mut self, register: u32, world: &mut World) -> Result<u32, Refusal>;

    fn write(&mut self, register: u32, written: Written, world: &mut World) -> Result<(), Refusal>;

    /// Comes in or after the cycle that the device gave to `World::wake_at`, and before any later access.
    fn wake(&mut self, _world: &mut World) {}
}

/// Makes the fault from the address that the program used.
type Refusal = fn(u32) -> Fault;

/// The bytes of a register that a store gives.
#[derive(Clone, Copy)]
struct Written {
    bits: u32,
    mask: u32,
}

impl Written {
    fn over(self, old: u32) -> u32 {
        old & !self.mask | self.bits
    }
}

/// What a device can see and do.
struct World<'a> {
    now: u64,
    nvic: &'a mut Nvic,
    events: &'a mut Events,
    device: DeviceNumber,
}

impl World<'_> {
    /// Replaces the device's event. It will then ask for the exception `raises`.
    fn wake_at(&mut self, cycle: Option<u64>, raises: Exception) {
        let device = self.device;
        self.events.replace(device, cycle.map(|cycle| Event { cycle, device, raises }));
    }
}

/// Stands where a chip has something that we do not model.
struct Absent(Refusal);

impl Device for Absent {
    fn read(&mut self, _: u32, _: &mut World) -> Result<u32, Refusal> {
        Err(self.0)
    }

    fn write(&mut self, _: u32, _: Written, _: &mut World) -> Result<(), Refusal> {
        Err(self.0)
    }
}

/// Where their addresses overlap, the earlier one decides.
fn devices_of(core: &Core) -> Vec<(Range<u32>, Box<dyn Device>)> {
    let mut devices: Vec<(Range<u32>, Box<dyn Device>)> = Vec::new();
    let set = core.instruction_set();
    if !set.has(Feature::MProfileSystem) {
        return devices;
    }
    if !set.has(Feature::CycleCounter) {
        devices.push((cycle_counter::COUNT..cycle_counter::COUNT + 4, Box::new(Absent(Fault::NoCycleCounter))));
    }
    devices.push((cycle_counter::REGISTERS, Box::new(CycleCounter::default())));
    devices.push((systick::REGISTERS, Box::new(SysTick::new(core))));
    devices.push((system_control::REGISTERS, Box::new(SystemControl::new(set))));
    for registers in settings::REGISTERS {
        devices.push((registers, Box::new(Settings::default())));
    }
    devices.push((CORE_REGISTERS, Box::new(Absent(Fault::UnmodelledRegister))));
    devices.push((DEVICES, Box::new(Absent(Fault::Peripheral))));
    devices
}

pub(super) struct Devices {
    list: Vec<Box<dyn Device>>,
    events: Events,
    pub nvic: Nvic,
}

impl Devices {
    pub fn new(core: &Core, vector_table: u32, memory: &mut Memory) -> Self {
        let (addresses, list): (Vec<_>, _) = devices_of(core).into_iter().unzip();
        addresses.into_iter().zip(0..).for_each(|(addresses, device)| memory.map_device(addresses, device));
        Self { list, events: Events::default(), nvic: Nvic::new(vector_table) }
    }

    fn with_world(&mut self, device: DeviceNumber, now: u64) -> (&mut dyn Device, World<'_>) {
        (&mut *self.list[device], World { now, nvic: &mut self.nvic, events: &mut self.events, device })
    }

    #[inline]
    fn catch_up(&mut self, now: u64) {
        while let Some(event) = self.events.take_due(now) {
            let (device, mut world) = self.with_world(event.device, now);
            device.wake(&mut world);
        }
    }

    /// The first cycle, from `now` on, in which an exception is pending that `counts`.
    #[inline]
    pub fn next_request(&mut self, now: u64, counts: impl Fn(&Nvic, Exception) -> bool) -> Option<u64> {
        self.catch_up(now);
        let pending = self.nvic.pending.iter().map(|exception| (now, *exception));
        let mut requests = pending.chain(self.events.iter().map(|event| (event.cycle, event.raises)));
        requests.find(|(_, exception)| counts(&self.nvic, *exception)).map(|(cycle, _)| cycle)
    }
}

struct DeviceBus<'a> {
    devices: &'a mut Devices,
    memory: &'a Memory,
    now: u64,
    /// Why the last access aborted, if a device refused it.
    refusal: Option<Fault>,
}

impl DeviceBus<'_> {
    fn reach<T>(
        &mut self,
        (address, bytes): (u32, u32),
        wild: Abort,
        access: impl FnOnce(&mut dyn Device, &mut World) -> Result<T, Refusal>,
    ) -> Result<T, Abort> {
        let (device, mut world) = self.devices.with_world(self.memory.device_at(address).ok_or(wild)?, self.now);
        let result = access(device, &mut world);
        self.refusal = result.as_ref().err().map(|refusal| refusal(address));
        let value = result.map_err(|_| wild)?;
        (address % bytes == 0).then_some(value).ok_or(Abort::Unaligned(address))
    }
}

impl Bus for DeviceBus<'_> {
    fn load(&mut self, address: u32, bytes: u32) -> Result<u32, Abort> {
        let word =
            self.reach((address, bytes), Abort::WildLoad(address), |device, world| device.read(address & !3, world))?;
        Ok(word >> (8 * (address % 4)) & u32::MAX >> (32 - 8 * bytes))
    }

    fn store(&mut self, address: u32, bytes: u32, value: u32) -> Result<(), Abort> {
        let shift = 8 * (address % 4);
        let mask = u32::MAX >> (32 - 8 * bytes) << shift;
        let written = Written { bits: value << shift & mask, mask };
        self.reach((address, bytes), Abort::WildStore(address), |device, world| {
            device.write(address & !3, written, world)
        })
    }
}

impl Machine {
    pub fn has_devices(&self) -> bool {
        !self.devices.list.is_empty()
    }

    /// Runs a load or store whose first address is a device's, in the cycle `now`.
    pub fn execute_on_devices(&mut self, instruction: &Instruction, now: u64) -> Result<Option<Trap>, Fault> {
        self.devices.catch_up(now);
        let mut bus = DeviceBus { devices: &mut self.devices, memory: &self.memory, now, refusal: None };
        let trap = execute(self.set, instruction, &mut self.cpu, &mut bus).err();
        bus.refusal.map_or(Ok(trap), Err)
    }
}
