//! The board section of a core file.

use std::ops::Range;

use serde::Deserialize;

use super::peripherals::{ChipConfig, Named};
use super::{require, require_range, Core, MemoryConfig, PipelineConfig};
use crate::isa::address_map::CODE;
use crate::isa::features::Feature;

pub const MOST_WAIT_STATES: u32 = 30;
/// The bit of an address by which most ARMv8-M chips repeat a memory or peripheral for the Secure state.
pub const SECURE_ALIAS: u32 = 1 << 28;
/// With the wait states of two reads, it still fits a byte.
const LONGEST_MISS: u32 = 160;
const LONGEST_LOOKUP: u32 = 4;

#[derive(Clone, Debug, Default, Deserialize)]
pub struct BoardConfig {
    pub flash: Option<FlashConfig>,
    pub ram: Option<Region>,
    pub second_ram: Option<Region>,
    #[serde(default)]
    pub more_ram: Vec<Region>,
    pub slow_ram: Option<Region>,
    pub write_buffer: Option<bool>,
    pub systick_divider: Option<u32>,
    pub interrupts: Option<u8>,
    pub priority_bits: Option<u8>,
    pub mpu: Option<bool>,
    pub bit_band: Option<bool>,
    pub trustzone: Option<bool>,
    #[serde(default)]
    pub secure_aliases: bool,
    pub rom: Option<RomConfig>,
    pub atomic_aliases: Option<Region>,
    /// The register that each instruction stands for.
    #[serde(default)]
    pub coprocessors: Named<u32>,
    #[serde(flatten)]
    pub chip: ChipConfig,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct Region {
    pub origin: u32,
    pub size: u32,
}

#[derive(Clone, Debug, Deserialize)]
pub struct RomConfig {
    #[serde(flatten)]
    pub region: Region,
    /// What stands in for its content: runs of halfwords, each after its offset.
    #[serde(default)]
    pub stand_in: Vec<Vec<u16>>,
}

impl BoardConfig {
    /// The flash of a board that has a whole memory map. With less, it only has a size.
    pub fn placed_flash(&self) -> Option<FlashConfig> {
        self.flash.filter(|_| self.ram.is_some())
    }

    pub fn memories(&self) -> Vec<Range<u32>> {
        let regions = [self.placed_flash().map(|flash| flash.region), self.ram, self.second_ram];
        regions.iter().flatten().chain(&self.more_ram).copied().map(Region::addresses).collect()
    }
}

impl Region {
    pub fn addresses(self) -> Range<u32> {
        self.origin..self.origin.saturating_add(self.size)
    }
}

/// What firmware can change about its flash, and about the speed of the core.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FlashMode {
    pub wait_states: u8,
    pub prefetch: bool,
    pub line_buffer: bool,
    /// Whether each cache is there and turned on.
    pub il1: bool,
    pub dl1: bool,
    /// A Cortex-M55 remembers where its loop ends, and its FPU does the long shifts.
    pub caches_loops: bool,
    pub fpu_is_on: bool,
    /// That of a Cortex-M3 or M4.
    pub write_buffer: bool,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default)]
pub struct FlashConfig {
    #[serde(flatten)]
    pub region: Region,
    pub wait_states: u8,
    pub line: u32,
    pub prefetch: bool,
    pub miss_penalty: u8,
    pub burst_penalty: Option<u8>,
    pub unified_cache: bool,
    pub lookup_penalty: u8,
    pub shared_buffer: Option<bool>,
    pub line_buffer: bool,
    pub writable: bool,
}

impl FlashConfig {
    /// Whether constants are read through a cache.
    pub fn caches_constants(self, mode: FlashMode) -> bool {
        if self.unified_cache {
            mode.il1
        } else {
            mode.dl1
        }
    }
}

impl Default for FlashConfig {
    /// No wait states, and the 128 bits of code that an STM32F4 reads at once.
    fn default() -> Self {
        let region = Region::default();
        Self {
            region,
            wait_states: 0,
            line: 16,
            prefetch: false,
            miss_penalty: 0,
            burst_penalty: None,
            unified_cache: false,
            lookup_penalty: 0,
            shared_buffer: None,
            line_buffer: true,
            writable: false,
        }
    }
}

impl Core {
    pub fn flash(&self) -> FlashConfig {
        self.board.as_ref().and_then(|board| board.flash).unwrap_or_default()
    }

    /// That of a program which leaves the flash controller alone.
    pub fn flash_mode(&self) -> FlashMode {
        let FlashConfig { wait_states, prefetch, line_buffer, .. } = self.flash();
        let (il1, dl1) = (self.il1.is_some(), self.dl1.is_some());
        FlashMode {
            wait_states,
            prefetch,
            line_buffer,
            il1,
            dl1,
            caches_loops: true,
            fpu_is_on: true,
            write_buffer: self.board.as_ref().and_then(|board| board.write_buffer).unwrap_or(true),
        }
    }

    /// Whether code and constants come over one bus and through one buffer. Unless the board says, they do in the
    /// simplest flash that waits: one with no prefetch, and no cache that serves only one of the two.
    pub fn shares_flash_buffer(&self) -> bool {
        let flash = self.flash();
        let has_own_cache = self.dl1.is_some() || self.il1.is_some() && !flash.unified_cache;
        let is_simplest = flash.wait_states > 0 && !flash.prefetch && !has_own_cache;
        self.has_prefetch_queue() && flash.shared_buffer.unwrap_or(is_simplest)
    }

    /// A second RAM in the code region, if the board says that one bus serves all of the flash.
    pub fn ram_beside_flash(&self) -> Range<u32> {
        let ram =
            self.board.as_ref().and_then(|board| board.second_ram).filter(|_| self.flash().shared_buffer == Some(true));
        ram.filter(|ram| CODE.contains(&ram.origin)).map_or(0..0, Region::addresses)
    }

    /// The bytes that il1 gives the core at a time.
    pub fn cached_flash_line(&self) -> u32 {
        let cache = self.il1.filter(|_| self.shares_flash_buffer());
        cache.map_or(u32::MAX, |cache| cache.line).min(self.flash().line)
    }

    pub fn is_early_m3(&self) -> bool {
        matches!(self.pipeline.builtin, PipelineConfig::CortexM3 { revision: 1 })
    }

    pub fn switches_write_buffer(&self) -> bool {
        self.has_prefetch_queue() && !self.is_early_m3()
    }

    pub fn has_prefetch_queue(&self) -> bool {
        matches!(self.pipeline.builtin, PipelineConfig::CortexM3 { .. } | PipelineConfig::CortexM4)
    }

    pub(super) fn check_system(&self) -> Result<(), String> {
        let Some(board) = &self.board else { return Ok(()) };
        let is_v8 = self.instruction_set().has(Feature::V8M);
        require(is_v8 || board.trustzone.is_none(), "board.trustzone", "only an ARMv8-M core can have it")?;
        require(is_v8 || !board.secure_aliases, "board.secure_aliases", "only an ARMv8-M core has them")?;
        require(is_v8 || board.coprocessors.is_empty(), "board.coprocessors", "only an ARMv8-M core has them")?;
        require_range("board.interrupts", board.interrupts.unwrap_or(1), 1, 240)?;
        require_range("board.priority_bits", board.priority_bits.unwrap_or(2), 2, 8)
    }

    /// Refuses the settings that would change nothing, so that nobody takes them for modelled.
    pub(super) fn check_microcontroller(&self) -> Result<(), String> {
        const USE_FLASH: &str = "a Cortex-M core's memory is timed by board.flash.wait_states alone";
        for (key, present) in [("l2", self.l2.is_some()), ("itlb", self.itlb.is_some()), ("dtlb", self.dtlb.is_some())]
        {
            require(!present, key, "a Cortex-M core has none")?;
        }
        let is_ideal =
            |memory: MemoryConfig| memory.first_latency <= 1 && memory.next_latency <= 1 && memory.bus_width == 4;
        require(self.memory.is_none_or(is_ideal), "memory", USE_FLASH)?;
        if let Some(board) = &self.board {
            let is_whole_blocks = board.slow_ram.is_none_or(|bank| (bank.origin | bank.size) % 64 == 0);
            require(is_whole_blocks, "board.slow_ram", "its origin and size must be multiples of 64")?;
        }
        self.check_system()?;
        let flash = self.flash();
        for (key, cache) in [("il1.latency", self.il1), ("dl1.latency", self.dl1)] {
            require(cache.is_none_or(|cache| cache.latency == 1), key, USE_FLASH)?;
        }
        require(
            !flash.unified_cache || self.dl1.is_none(),
            "dl1",
            "with board.flash.unified_cache, il1 does its work",
        )?;
        require_range("board.flash.wait_states", flash.wait_states, 0, MOST_WAIT_STATES)?;
        require_range("board.flash.miss_penalty", flash.miss_penalty, 0, LONGEST_MISS)?;
        require_range("board.flash.burst_penalty", flash.burst_penalty.unwrap_or(0), 0, LONGEST_MISS)?;
        require_range("board.flash.lookup_penalty", flash.lookup_penalty, 0, LONGEST_LOOKUP)?;
        let can_do_without = flash.line_buffer || self.shares_flash_buffer();
        require(can_do_without, "board.flash.line_buffer", "only a flash with shared_buffer can do without it")?;
        require(
            self.flash_mode().write_buffer || self.switches_write_buffer(),
            "board.write_buffer",
            "only a Cortex-M4, or a Cortex-M3 of revision 2, can turn it off",
        )?;
        if flash.shared_buffer == Some(true) {
            require(self.has_prefetch_queue(), "board.flash.shared_buffer", "only the Cortex-M3 and M4 model it")?;
            require(!flash.prefetch, "board.flash.prefetch", "a flash with shared_buffer has none")?;
        }
        require(
            flash.line >= 4 && flash.line.is_power_of_two(),
            "board.flash.line",
            "must be a power of two, at least 4",
        )
    }
}
