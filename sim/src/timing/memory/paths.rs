//! The way that each region of the address space is reached.

use std::ops::Range;

use super::bus::Target;
use crate::config::Core;
use crate::isa::address_map::{CORE_REGISTERS, DEVICES};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Path {
    /// Through the TLBs and caches to main memory.
    Caches,
    /// Over one of a microcontroller's buses.
    Bus(Target),
    /// Over one of a Cortex-M7's or M55's.
    Interfaces,
}

pub struct Paths {
    /// Where regions overlap, the earlier one decides.
    regions: Vec<(Range<u32>, Path)>,
    elsewhere: Path,
}

impl Paths {
    /// `flash` is the part of a microcontroller's program that lies in flash.
    pub fn new(core: &Core, flash: Range<u32>) -> Self {
        if core.coupling().is_some() {
            return Self { regions: Vec::new(), elsewhere: Path::Interfaces };
        }
        if !core.runs_from_flash() {
            return Self { regions: Vec::new(), elsewhere: Path::Caches };
        }
        let mut regions =
            vec![(flash, Path::Bus(Target::Flash)), (CORE_REGISTERS.start..DEVICES.end, Path::Bus(Target::Core))];
        let slow_ram = core.board.as_ref().and_then(|board| board.slow_ram);
        regions.extend(slow_ram.map(|bank| (bank.addresses(), Path::Bus(Target::SlowRam))));
        let beside_flash = Some(core.ram_beside_flash()).filter(|ram| !ram.is_empty());
        regions.extend(beside_flash.map(|ram| (ram, Path::Bus(Target::BesideFlash))));
        Self { regions, elsewhere: Path::Bus(Target::Ram) }
    }

    #[inline(always)]
    pub fn to(&self, address: u32) -> Path {
        self.regions
            .iter()
            .find(|(addresses, _)| addresses.contains(&address))
            .map_or(self.elsewhere, |(_, path)| *path)
    }

    /// Its addresses, on a microcontroller's bus.
    #[inline(always)]
    pub fn flash(&self) -> Range<u32> {
        let flash = self.regions.first().filter(|(_, path)| *path == Path::Bus(Target::Flash));
        flash.map_or(0..0, |(addresses, _)| addresses.clone())
    }

    /// Which bus is the pipeline's to know.
    #[inline(always)]
    pub fn to_code(&self) -> Path {
        self.elsewhere
    }

    pub fn use_caches(&self) -> bool {
        !matches!(self.elsewhere, Path::Bus(_))
    }
}
