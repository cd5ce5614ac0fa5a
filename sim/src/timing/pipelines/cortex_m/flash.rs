//! The flash's wait states, its buffer of one line of code, and its prefetch of the next.

use std::ops::Range;

use crate::config::board::{FlashConfig, FlashMode};
use crate::config::{Core, PipelineConfig};
use crate::isa::instruction::Instruction;
use crate::timing::memory::access::{Access, Kind};
use crate::timing::memory::bus::{Nearness, Reach, Source, Target};
use crate::timing::{Age, Hardware, Question, Step};

pub struct Flash {
    addresses: Range<u32>,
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
}

/// An instruction's data accesses.
pub struct Transfers {
    /// Their data phases, with the wait states.
    pub cycles: u16,
    pub last_wait: u8,
    pub target: Target,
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
            config,
            mode,
            line_bits: 0,
            cached_line_bits: core.cached_flash_line().ilog2(),
            caches_constants,
            may_cache_constants: caches_constants,
            is_shared: core.shares_flash_buffer(),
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
        if self.mode.il1 && self.config.lookup_penalty > 0 && !cached {
            state.filling = read_ends + look_up + 4;
        }
        state.hit_while_filling = cached && state.filling > 0;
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

    /// Only a cache or buffer of constants tells the words of a block transfer apart.
    pub fn joins_words(&self, instruction: &Instruction) -> bool {
        let is_block = (2..=Access::LONGEST_SPAN).contains(&instruction.usage.accesses());
        let tells_apart = instruction.usage.loads > 0 && (self.may_cache_constants || self.is_shared);
        is_block && !tells_apart && Kind::of_load(instruction) != Kind::Literal
    }

    /// Asks where the access of that `age` goes.
    fn reach(&self, step: Step, age: Age, hardware: &mut impl Hardware) -> Reach {
        let (instruction, age) = (step.instruction, if step.probe.joins_words { 0 } else { age });
        let is_known = Kind::of_load(instruction) == Kind::Literal && !self.caches_constants;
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
        let line = literal.map(|address| address >> self.line_bits);
        let nearness = match line {
            Some(line) => Nearness::of(state.line, line),
            None if state.holds_constant => reach.nearness,
            None => Nearness::Far,
        };
        (state.line, state.holds_constant) = (line, line.is_none());
        nearness
    }

    /// The wait states of one read of a constant.
    fn read(&self, state: &mut FlashState, literal: Option<u32>, reach: Reach) -> u8 {
        let nearness = if self.is_shared { self.buffer_constant(state, literal, reach) } else { Nearness::Far };
        if self.is_buffered(nearness) {
            return 0;
        }
        let look_up = if self.caches_constants { self.look_up(nearness) } else { 0 };
        if reach.cached || reach.buffered {
            return look_up;
        }
        state.is_in_burst = false;
        let wait = self.mode.wait_states + u8::from(self.caches_constants) * self.config.miss_penalty;
        if state.busy > 0 {
            // Constants go first, and the prefetch starts again behind them.
            state.busy = (2 + self.mode.wait_states + wait).max(state.busy);
        }
        wait + look_up
    }

    /// Asks about the accesses of an instruction that follow the `first`, and times them all.
    pub fn transfers(
        &self,
        state: &mut FlashState,
        step: Step,
        first: Reach,
        hardware: &mut impl Hardware,
    ) -> Transfers {
        let (accesses, literal) = (step.instruction.usage.accesses(), step.instruction.literal_address());
        let (mut cycles, mut last_wait, mut reach) = (0, 0, first);
        for word in 0..accesses {
            // A block transfer stays in one memory, and only flash has more to tell.
            if word > 0 && !step.probe.joins_words && !reach.target.is_ram() {
                reach = self.reach(step, (accesses - 1 - word).into(), hardware);
            }
            let literal = literal.map(|address| address.wrapping_add(4 * u32::from(word)));
            last_wait = if reach.target == Target::Flash { self.read(state, literal, reach) } else { 0 };
            // The further parts of an unaligned constant are taken to lie in the line that it has just brought.
            let further_wait = if self.is_shared && self.is_buffered(Nearness::Same) { 0 } else { last_wait };
            cycles += u16::from(1 + last_wait) + u16::from(reach.extra_transfers) * u16::from(1 + further_wait);
        }
        Transfers { cycles, last_wait, target: reach.target }
    }

    /// Asks about each access of an instruction, and gives its cycles on the bus and where they go.
    pub fn transfer(&self, state: &mut FlashState, step: Step, hardware: &mut impl Hardware) -> (u16, Target) {
        let Some(first) = self.first_reach(step, hardware) else { return (0, Target::default()) };
        let Transfers { cycles, target, .. } = self.transfers(state, step, first, hardware);
        (cycles, target)
    }
}
