//! The flash's wait states, its buffer of one line of code, and its prefetch of the next.

mod constants;

use std::ops::Range;

use crate::config::board::{FlashConfig, FlashMode};
use crate::config::{Core, PipelineConfig};
use crate::timing::memory::bus::{Nearness, Source};
use crate::timing::{Hardware, Question};
pub use constants::Transfers;

pub struct Flash {
    addresses: Range<u32>,
    ram_beside: Range<u32>,
    config: FlashConfig,
    mode: FlashMode,
    /// Of the lines that the core is given.
    line_bits: u32,
    cached_line_bits: u32,
    /// Whether constants go through a cache now, and whether they ever can.
    caches_constants: bool,
    may_cache_constants: bool,
    /// Code and constants come over one bus and through one buffer.
    pub is_shared: bool,
    serves_m3: bool,
    /// On that one bus, a later M3 or an M4 takes back no address, even one that has not been let through.
    pub keeps_addresses: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct FlashState {
    /// The number of the buffered line.
    line: Option<u32>,
    /// A shared buffer holds the latest constant instead, whose address only the bus knows.
    holds_constant: bool,
    /// Cycles until the latest read that was begun has had its last cycle.
    busy: u8,
    /// A serial flash has just given that line, and can go on with the next.
    is_in_burst: bool,
    /// Counts down to the fourth cycle after a line that missed has come.
    filling: u8,
    hit_while_filling: bool,
}

impl FlashState {
    /// A line that missed has its tag written two cycles after it came, or three if a hit is in the way.
    fn writes_tag(&self) -> bool {
        self.filling == 2 || self.filling == 1 && self.hit_while_filling
    }

    /// Times a `read` that a shared bus will begin after so many `cycles`, with no other before it.
    pub fn read_later<T>(&mut self, cycles: u16, read: impl FnOnce(&mut Self) -> T) -> T {
        let cycles = cycles.try_into().unwrap_or(u8::MAX);
        self.filling = self.filling.saturating_sub(cycles);
        let result = read(self);
        self.filling = if self.filling > 0 { self.filling.saturating_add(cycles) } else { 0 };
        result
    }

    pub fn pass(&mut self, cycles: u8) {
        self.busy = self.busy.saturating_sub(cycles);
        self.filling = self.filling.saturating_sub(cycles);
        self.hit_while_filling &= self.filling > 0;
    }
}

impl Flash {
    pub fn new(core: &Core, addresses: Range<u32>) -> Self {
        let (config, mode) = (core.flash(), core.flash_mode());
        let caches_constants = config.caches_constants(mode);
        let mut flash = Self {
            addresses,
            ram_beside: core.ram_beside_flash(),
            config,
            mode,
            line_bits: 0,
            cached_line_bits: core.cached_flash_line().ilog2(),
            caches_constants,
            may_cache_constants: caches_constants,
            is_shared: core.shares_flash_buffer(),
            keeps_addresses: core.shares_flash_buffer() && !core.is_early_m3(),
            serves_m3: matches!(core.pipeline.builtin, PipelineConfig::CortexM3 { .. }),
        };
        flash.set_mode(mode);
        flash
    }

    pub fn set_mode(&mut self, mode: FlashMode) {
        (self.mode, self.caches_constants) = (mode, self.config.caches_constants(mode));
        self.line_bits = if mode.il1 { self.cached_line_bits } else { self.config.line.ilog2() };
    }

    pub fn holds(&self, address: u32) -> bool {
        self.addresses.contains(&address)
    }

    /// Whether a fetch must wait while a constant is being read: the flash has one port, behind its buffers.
    pub fn competes(&self, state: &FlashState, address: u32) -> bool {
        let line = address >> self.line_bits;
        self.outruns_core()
            || self.is_shared
            || !self.mode.il1 && state.line != Some(line) && !self.has_prefetched(state, line)
    }

    /// With no wait states and several words to a line, the flash is ahead of the core wherever the lines begin.
    pub fn outruns_core(&self) -> bool {
        let FlashMode { wait_states, prefetch, il1, .. } = self.mode;
        wait_states == 0 && self.config.line > 4 && !(prefetch || il1 || self.is_shared)
    }

    /// Even then a run of constants holds a fetch for a cycle where it meets the start of a line. So that the link address
    /// does not matter, that is taken to be every second run with the M3's usual 8 bytes, and every fourth with 16.
    pub fn holds_fetch_for(&self, run: u8) -> bool {
        if self.serves_m3 {
            run % 2 == 0
        } else {
            run == 3
        }
    }

    /// A cache has a buffer of its own, which cannot be turned off.
    fn is_buffered(&self, nearness: Nearness) -> bool {
        nearness == Nearness::Same && (self.mode.line_buffer || self.mode.il1)
    }

    /// A cache looks up the next line's tag ahead of time, and any other's when it is asked.
    fn look_up(&self, nearness: Nearness) -> u8 {
        u8::from(nearness != Nearness::Next) * self.config.lookup_penalty
    }

    /// After a read through the cache, which takes the cycles of its `look_up` and perhaps those `of_miss`.
    fn note_look_up(&self, state: &mut FlashState, is_hit: bool, look_up: u8, of_miss: u8) {
        if self.config.lookup_penalty > 0 && !is_hit {
            state.filling = look_up + of_miss + 4;
        }
        state.hit_while_filling = is_hit && state.filling == look_up + 2;
    }

    fn has_prefetched(&self, state: &FlashState, line: u32) -> bool {
        self.mode.prefetch && state.line.is_some_and(|buffered| buffered + 1 == line)
    }

    /// The wait states of a fetch whose data phase begins now.
    pub fn fetch(&self, state: &mut FlashState, address: u32, hardware: &mut impl Hardware) -> u8 {
        let line = address >> self.line_bits;
        let nearness = Nearness::of(state.line, line);
        if !self.holds(address) || self.is_buffered(nearness) {
            return 0;
        }
        state.holds_constant = false;
        let look_up = u8::from(self.mode.il1) * self.look_up(if state.writes_tag() { Nearness::Far } else { nearness });
        let was_prefetched = self.has_prefetched(state, line);
        let goes_on = state.is_in_burst && state.line == Some(line.wrapping_sub(1));
        let penalty = self.config.burst_penalty.filter(|_| goes_on).unwrap_or(u8::MAX).min(self.config.miss_penalty);
        state.line = Some(line);
        let source = if self.mode.il1 { hardware.ask(Question::Fetch(address)).into() } else { Source::Flash };
        let cached = source == Source::Cache;
        state.is_in_burst = !cached && self.config.burst_penalty.is_some();
        // A read of another line gives up a prefetch that is under way.
        let read_ends = match (cached, was_prefetched) {
            (true, _) => 0,
            _ if source == Source::Buffer => 1,
            (false, true) => state.busy,
            (false, false) => 1 + self.mode.wait_states + if self.mode.il1 { penalty } else { 0 },
        };
        state.busy = read_ends + if self.mode.prefetch { 1 + self.mode.wait_states } else { 0 };
        if self.mode.il1 {
            self.note_look_up(state, cached, look_up, read_ends);
        }
        read_ends.saturating_sub(1) + look_up
    }

    /// The same for an address that is not known, and is taken to lie in another line that any cache holds.
    pub fn fetch_elsewhere(&self, state: &mut FlashState) -> u8 {
        *state = FlashState::default();
        if self.mode.il1 {
            self.look_up(Nearness::Far)
        } else {
            self.mode.wait_states
        }
    }
}
