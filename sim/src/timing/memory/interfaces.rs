//! A Cortex-M7's and M55's ways to memory: two tightly coupled memories, and caches before the bus that leads to all the rest.

use std::ops::Range;

use super::access::{Access, Kind};
use super::cache::layout::Lots;
use super::cache::Backing;
use super::hierarchy::Hierarchy;
use super::main_memory::{MemoryAt, SecondLevel};
use super::port::Backlog;
use crate::config::board::FlashMode;
use crate::config::Core;
use crate::isa::address_map::{may_hold_code, PRIVATE_BUS, RAM};
use crate::timing::{Answer, Delay};

/// So many lines can be on their way for stores, which do not wait for them.
const LINE_FILLS: usize = 2;
/// Code is read in bursts of this size even with no cache, and the latest one is kept.
const BURST_BYTES: u32 = 32;
const UNALIGNED: Answer = 1;
/// So many low bits of an answer are those of its `Delay`. Two flags follow, and then its higher bits.
const LOW_BITS: u32 = 29;
const IN_ITCM: Answer = 1 << LOW_BITS;
const OUTSIDE_TCM: Answer = 2 << LOW_BITS;

/// The answer to a load or store. A plain one reads as a `Delay` too.
pub struct Arrival {
    pub cycles: u64,
    pub is_aligned: bool,
    /// Only a Cortex-M55 with a tightly coupled memory is told these. It knows by itself where its literals are.
    pub is_in_itcm: bool,
    pub is_outside_tcm: bool,
}

impl Arrival {
    /// Gives the cycles after the first, and the answer as it would be with none.
    #[inline(always)]
    pub fn split_wait(answer: Answer) -> (u64, Answer) {
        let at_once = Answer::from(Delay { cycles: 1, from_tlb: false });
        (Self::from(answer).cycles - 1, at_once | answer & (UNALIGNED | IN_ITCM | OUTSIDE_TCM))
    }
}

impl From<Answer> for Arrival {
    fn from(answer: Answer) -> Self {
        let cycles = Delay::from(answer % IN_ITCM + (answer >> (LOW_BITS + 2) << LOW_BITS)).cycles;
        let [is_unaligned, is_in_itcm, is_outside_tcm] = [UNALIGNED, IN_ITCM, OUTSIDE_TCM].map(|bit| answer & bit != 0);
        Self { cycles, is_aligned: !is_unaligned, is_in_itcm, is_outside_tcm }
    }
}

#[derive(Clone, Default)]
pub struct Interfaces {
    coupled: [Range<u32>; 2],
    /// The bit of an address that they ignore.
    alias: u32,
    /// Whether answers tell of the ITCM, and of what is outside both.
    tells: [bool; 2],
    bus_divider: u64,
    /// Whether il1 and dl1 are there and turned on.
    are_on: [bool; 2],
    burst: Option<u32>,
    /// The fetches and data accesses that went past the caches, and those that reached dl1, unless they were settled.
    pub uncached: [u64; 2],
    pub cached_data: u64,
    /// No line takes longer, wait states aside.
    longest_fill: u64,
}

impl Interfaces {
    /// Then hits in dl1 must be counted one by one, since a settled access may not have been to it.
    pub fn has_coupled_memory(&self) -> bool {
        self.coupled.iter().any(|memory| !memory.is_empty())
    }

    #[inline]
    fn is_coupled(&self, address: u32) -> bool {
        self.coupled.iter().any(|memory| memory.contains(&(address & !self.alias)))
    }

    #[inline]
    fn place(&self, access: Access) -> Answer {
        let is_in_itcm = || self.coupled[0].contains(&(access.address() & !self.alias));
        match self.tells {
            [true, _] if is_in_itcm() && access.kind() != Kind::Literal => IN_ITCM,
            [_, true] if !self.is_coupled(access.address()) => OUTSIDE_TCM,
            _ => 0,
        }
    }
}

impl Hierarchy {
    /// Does nothing on another core. A program that is no firmware is linked loosely, so if its data begins in the DTCM,
    /// all of it counts as there, and so do the constants among its code.
    pub fn connect_interfaces(&mut self, core: &Core, flash: Range<u32>, is_firmware: bool) {
        let Some(config) = core.coupling() else { return };
        let mut dtcm = RAM.start..RAM.start + config.dtcm;
        if !is_firmware {
            let ram = core.board.as_ref().and_then(|board| board.ram).map_or(RAM.start, |ram| ram.origin);
            dtcm = if dtcm.contains(&(ram & !config.alias)) { RAM } else { 0..0 };
        }
        let line = core.il1.iter().chain(&core.dl1).map(|cache| cache.line).fold(BURST_BYTES, u32::max);
        self.interfaces = Some(Interfaces {
            tells: [is_firmware, config.itcm > 0 || !dtcm.is_empty()].map(|has_need| has_need && core.is_m55()),
            coupled: [0..config.itcm, dtcm],
            alias: config.alias,
            bus_divider: config.bus_divider.into(),
            longest_fill: self.memory.latency(line),
            ..Interfaces::default()
        });
        self.memory.flash = flash;
        self.data.backlog = Some(Backlog::new(LINE_FILLS));
        self.set_flash_mode(core.flash_mode());
    }

    pub(super) fn switch_interfaces(&mut self, mode: FlashMode) {
        let Some(interfaces) = &mut self.interfaces else { return };
        interfaces.are_on = [mode.il1, mode.dl1];
        (self.code.is_uncached, self.data.is_uncached) = (!mode.il1, !mode.dl1);
        self.memory.flash_wait = u64::from(mode.wait_states) * interfaces.bus_divider;
        let answers_are_delays = !interfaces.has_coupled_memory() && self.slowest_access() < IN_ITCM / 2;
        let is_plain = answers_are_delays && mode.dl1 && self.data.writes_back_plainly();
        self.plain_eighths = (0..8).map(|eighth| u8::from(is_plain && may_hold_code(eighth << 29)) << eighth).sum();
    }

    /// No fetch, load or store takes more cycles, with the longest stall of the pipeline that may come with it.
    pub fn slowest_access(&self) -> u64 {
        const STALL: u64 = 32;
        let Some(interfaces) = &self.interfaces else { return self.bus.slowest_access() };
        let fill = interfaces.longest_fill + self.bus.slowest_access() * interfaces.bus_divider;
        STALL + (LINE_FILLS as u64 + 2) * fill
    }

    pub(super) fn fetch_over_interfaces(&mut self, address: u32) -> Answer {
        let Self { interfaces: Some(interfaces), code, memory, now, .. } = self else { unreachable!() };
        let mut memory = MemoryAt(memory, *now);
        let cycles = match &mut code.cache {
            Some(cache) if interfaces.are_on[0] => cache.access(address, false, *now, &mut memory),
            _ => {
                interfaces.uncached[0] += 1;
                let burst = Some(address / BURST_BYTES);
                if std::mem::replace(&mut interfaces.burst, burst) == burst {
                    1
                } else {
                    memory.read(address, BURST_BYTES, *now)
                }
            }
        };
        Delay { cycles: cycles.max(1), from_tlb: false }.into()
    }

    pub(super) fn access_over_interfaces(&mut self, access: Access) -> Answer {
        let Self { interfaces: Some(interfaces), data, memory, now, l2_accesses, .. } = self else { unreachable!() };
        let (address, mut memory) = (access.address(), MemoryAt(memory, *now));
        let is_near = interfaces.is_coupled(address) || PRIVATE_BUS.contains(&address);
        let is_cached = !is_near && interfaces.are_on[1] && may_hold_code(address);
        interfaces.cached_data += u64::from(is_cached);
        interfaces.uncached[1] += u64::from(!is_cached);
        let cycles = if is_cached {
            let behind = SecondLevel { cache: None, accesses: l2_accesses, memory };
            Delay::from(if access.is_store() { data.store(address, behind) } else { data.load(address, behind) }).cycles
        } else if is_near || access.is_store() {
            1
        } else {
            memory.read(address, 4, *now)
        };
        let unaligned = if access.is_aligned() { 0 } else { UNALIGNED };
        let delay = Answer::from(Delay { cycles: cycles.max(1), from_tlb: false });
        (delay % IN_ITCM) | delay >> LOW_BITS << (LOW_BITS + 2) | unaligned | interfaces.place(access)
    }

    /// dl1's shape and the cycles of each of its misses, if those of a plain load draw a victim and do no more.
    pub fn plain_fills(&self) -> Option<(Lots, u64)> {
        let is_plain = self.interfaces.is_some() && self.plain_eighths != 0;
        let lots = self.data.cache.as_ref().filter(|_| is_plain)?.lots()?;
        Some((lots, self.memory.steady_latency(1 << lots.indexing.line_bits)?))
    }

    #[inline]
    pub(super) fn is_settled_over_interfaces(&self, access: Access) -> bool {
        let (Some(interfaces), address) = (&self.interfaces, access.address()) else { return false };
        match interfaces.has_coupled_memory() {
            _ if !access.is_aligned() => false,
            true => interfaces.is_coupled(address) && interfaces.place(access) == 0,
            false => self.data.is_settled(address, access.is_store(), self.now),
        }
    }

    /// Those of il1 and dl1, out of all the `fetches` and `data_accesses` that the pipeline made.
    pub fn accesses_of_caches(&self, fetches: u64, data_accesses: u64) -> (u64, u64) {
        let Some(interfaces) = &self.interfaces else { return (fetches, data_accesses) };
        let by_difference = data_accesses - interfaces.uncached[1];
        let data = if interfaces.has_coupled_memory() { interfaces.cached_data } else { by_difference };
        (fetches - interfaces.uncached[0], data)
    }
}
