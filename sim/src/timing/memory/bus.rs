//! A microcontroller's buses. Its caches stand before the flash alone, and have no timing of their own.

use crate::config::board::{FlashConfig, FlashMode};
use crate::config::Core;
use crate::timing::memory::access::{Access, Kind};
use crate::timing::memory::cache::Cache;
use crate::timing::memory::hierarchy::Hierarchy;
use crate::timing::memory::random::Random;
use crate::timing::{Answer, Delay};

const HIT: Answer = 2;
/// As the number of a line.
const FAR_FROM_ALL: u32 = 1 << 31;

/// Which of its buses the core reaches an address by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Target {
    #[default]
    Ram,
    Flash,
    Core,
    /// A further bank, which takes a cycle more to begin.
    SlowRam,
    /// RAM on the flash's bus. A `Reach` gives it as `Flash`, with `is_ram`.
    BesideFlash,
}

impl Target {
    pub fn is_ram(self) -> bool {
        matches!(self, Self::Ram | Self::SlowRam)
    }

    /// What the program can write is RAM, even where the file stores it among its code.
    #[inline]
    fn of(self, access: Access) -> Self {
        if self == Self::Flash && access.is_store() {
            Self::Ram
        } else {
            self
        }
    }
}

/// Where a line of the flash lies, seen from the one that was read before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Nearness {
    #[default]
    Far,
    Same,
    Next,
}

impl Nearness {
    pub fn of(previous: Option<u32>, line: u32) -> Self {
        match previous.map(|previous| line.wrapping_sub(previous)) {
            Some(0) => Self::Same,
            Some(1) => Self::Next,
            _ => Self::Far,
        }
    }
}

/// The answer to a fetch, which reads as a `Delay` of so many cycles. The pipeline keeps the flash's time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Cache = 1,
    Flash,
    /// Behind a cache of shorter lines, the flash still holds the line that it read last.
    Buffer,
}

impl From<Source> for Answer {
    fn from(source: Source) -> Self {
        Delay { cycles: source as u64, from_tlb: false }.into()
    }
}

impl From<Answer> for Source {
    fn from(answer: Answer) -> Self {
        match Delay::from(answer).cycles {
            1 => Self::Cache,
            2 => Self::Flash,
            _ => Self::Buffer,
        }
    }
}

/// The end of an unaligned constant, where that lies in the line after its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NextLine {
    /// How many of the constant's transfers go there.
    pub parts: u8,
    pub cached: bool,
    pub buffered: bool,
}

/// The answer to a load or store. The default, an aligned access to RAM, reads as a hit in an ideal memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reach {
    /// The transfers that an unaligned access needs beyond the first.
    pub extra_transfers: u8,
    pub target: Target,
    /// It goes over the flash's bus, but to RAM.
    pub is_ram: bool,
    pub cached: bool,
    /// It missed, but came from `Source::Buffer`.
    pub buffered: bool,
    /// To the previous constant that was no literal. It is told only where constants are buffered.
    pub nearness: Nearness,
    /// This too is told only where constants are buffered.
    pub next_line: Option<NextLine>,
}

impl From<Reach> for Answer {
    fn from(reach: Reach) -> Self {
        let place = (reach.target as Self) << 16 | Self::from(reach.cached) << 18 | (reach.nearness as Self) << 19;
        let next_line =
            reach.next_line.map_or(0, |it| it.parts << 2 | u8::from(it.cached) << 1 | u8::from(it.buffered));
        let rest = Self::from(reach.buffered) << 21 | Self::from(next_line) << 22 | Self::from(reach.is_ram) << 26;
        HIT | Self::from(reach.extra_transfers) << 8 | place | rest
    }
}

impl From<Answer> for Reach {
    fn from(answer: Answer) -> Self {
        let target = [Target::Ram, Target::Flash, Target::Core, Target::SlowRam][answer as usize >> 16 & 3];
        let nearness = [Nearness::Far, Nearness::Same, Nearness::Next, Nearness::Far][answer as usize >> 19 & 3];
        let (cached, buffered) = (answer >> 18 & 1 == 1, answer >> 21 & 1 == 1);
        let parts = (answer >> 24 & 3) as u8;
        let next_line =
            (parts > 0).then_some(NextLine { parts, cached: answer >> 23 & 1 == 1, buffered: answer >> 22 & 1 == 1 });
        Self {
            extra_transfers: (answer >> 8) as u8,
            target,
            is_ram: answer >> 26 & 1 == 1,
            cached,
            buffered,
            nearness,
            next_line,
        }
    }
}

pub struct Bus {
    /// Whether constants go through il1.
    pub unified_cache: bool,
    /// Whether they go through any cache.
    caches_constants: bool,
    pub(super) caches_code: bool,
    /// The reads of constants that reached a cache.
    pub cached_reads: u64,
    random: Random,
    flash: FlashConfig,
    /// Of the run so far: a read that has begun outlasts a change.
    most_wait_states: u8,
    has_slow_ram: bool,
    buffers_constants: bool,
    /// The line of the latest constant that was no literal.
    pub latest_line: u32,
    cached_line: u32,
    /// The flash's line that the latest miss read, while that can serve another.
    latest_miss: Option<u32>,
    has_line_buffer: bool,
}

impl Bus {
    pub fn new(core: &Core) -> Self {
        let (flash, mode) = (core.flash(), core.flash_mode());
        Self {
            unified_cache: flash.unified_cache,
            caches_constants: flash.caches_constants(mode),
            caches_code: mode.il1,
            cached_reads: 0,
            random: Random::default(),
            flash,
            most_wait_states: mode.wait_states,
            has_slow_ram: core.board.as_ref().is_some_and(|board| board.slow_ram.is_some()),
            buffers_constants: core.shares_flash_buffer(),
            latest_line: FAR_FROM_ALL,
            cached_line: core.cached_flash_line(),
            latest_miss: None,
            has_line_buffer: mode.line_buffer,
        }
    }

    /// No fetch, load or store takes more cycles.
    pub fn slowest_access(&self) -> u64 {
        let of_flash = self.most_wait_states + self.flash.miss_penalty + self.flash.lookup_penalty;
        1 + u64::from(of_flash.max(self.has_slow_ram.into()))
    }

    pub fn seed_replacement(&mut self, random: Random) {
        self.random = random;
    }

    /// Whether a miss can come from `Source::Buffer`.
    pub fn buffers_misses(&self) -> bool {
        self.cached_line < self.flash.line
    }

    fn source_of_miss(&mut self, address: u32) -> Source {
        let line = (self.buffers_misses() && self.has_line_buffer).then(|| address / self.flash.line);
        if std::mem::replace(&mut self.latest_miss, line) == line && line.is_some() {
            Source::Buffer
        } else {
            Source::Flash
        }
    }

    #[inline]
    pub fn fetch(&mut self, il1: Option<&mut Cache>, address: u32) -> Answer {
        let hit = il1.is_none_or(|cache| cache.read_instantly(address, &mut self.random));
        Answer::from(if hit { Source::Cache } else { self.source_of_miss(address) })
    }

    /// The bytes that a constant brings with it.
    #[inline(always)]
    fn line_of_constants(&self) -> u32 {
        if self.caches_constants {
            self.cached_line
        } else {
            self.flash.line
        }
    }

    /// Gives `Reach::cached` and `Reach::buffered`.
    #[inline(always)]
    fn read_through(&mut self, cache: Option<&mut Cache>, address: u32) -> (bool, bool) {
        let Some(cache) = cache else { return (false, false) };
        self.cached_reads += 1;
        let hit = cache.read_instantly(address, &mut self.random);
        (hit, !hit && self.source_of_miss(address) == Source::Buffer)
    }

    #[cold]
    fn read_next_line(&mut self, cache: Option<&mut Cache>, access: Access) -> Option<NextLine> {
        let bytes = self.line_of_constants();
        let last = access.address().wrapping_add(access.unaligned_bytes() as u32 - 1);
        if last / bytes == access.address() / bytes {
            return None;
        }
        if access.kind() != Kind::Literal {
            self.latest_line = last / bytes;
        }
        let (cached, buffered) = self.read_through(cache, last);
        // Three bytes are a halfword and a byte.
        Some(NextLine { parts: 1 + u8::from(last % bytes == 2), cached, buffered })
    }

    #[inline(always)]
    pub fn access(&mut self, cache: Option<&mut Cache>, access: Access, region: Target) -> Answer {
        let target = region.of(access);
        let mut cache = cache.filter(|_| target == Target::Flash && self.caches_constants);
        let (cached, buffered) = self.read_through(cache.as_deref_mut(), access.address());
        let extra_transfers = match access.unaligned_bytes() {
            0 => 0,
            4 if access.address() % 2 == 1 => 2,
            _ => 1,
        };
        let mut nearness = Nearness::Far;
        if let Some(bits) = self.nearness_bits(access).filter(|_| target == Target::Flash) {
            let line = access.address() >> bits;
            nearness = Nearness::of(Some(std::mem::replace(&mut self.latest_line, line)), line);
        }
        let may_cross = extra_transfers > 0 && self.buffers_constants && target == Target::Flash;
        let next_line = if may_cross { self.read_next_line(cache, access) } else { None };
        let is_ram = target == Target::BesideFlash;
        let target = if is_ram { Target::Flash } else { target };
        Reach { extra_transfers, target, is_ram, cached, buffered, nearness, next_line }.into()
    }

    /// Those of an address within its line, if a constant is told its `Nearness`.
    #[inline(always)]
    pub fn nearness_bits(&self, constant: Access) -> Option<u32> {
        (self.buffers_constants && constant.kind() != Kind::Literal).then(|| self.line_of_constants().trailing_zeros())
    }

    /// Whether the region alone gives the answer, and asking changes nothing.
    pub fn is_fixed(&self, access: Access, region: Target) -> bool {
        let is_plain_flash = region.of(access) == Target::Flash && !(self.caches_constants || self.buffers_constants);
        access.is_aligned() && (is_plain_flash || region == Target::SlowRam)
    }

    pub fn is_miss(&self, reach: Reach) -> bool {
        self.caches_constants && reach.target == Target::Flash && !(reach.cached || reach.is_ram)
    }

    /// A literal counts as settled. Pipelines ask about one only when there is a cache to consult, and then each must
    /// be answered all the same.
    #[inline]
    pub fn is_settled(&self, access: Access, region: Target) -> bool {
        // The flash is whole blocks, so that each block is settled or not as a whole.
        access.is_aligned() && (access.kind() == Kind::Literal || region.of(access) == Target::Ram)
    }
}

impl Hierarchy {
    /// A cache that is turned off loses its lines, and nobody is told of each.
    pub fn set_flash_mode(&mut self, mode: FlashMode) {
        let bus = &mut self.bus;
        bus.caches_constants = bus.flash.caches_constants(mode);
        (bus.caches_code, bus.has_line_buffer) = (mode.il1, mode.line_buffer);
        bus.most_wait_states = bus.most_wait_states.max(mode.wait_states);
        for (port, is_on) in [(&mut self.code, mode.il1), (&mut self.data, mode.dl1)] {
            port.cache.iter_mut().filter(|_| !is_on).for_each(Cache::empty);
        }
        self.switch_interfaces(mode);
    }
}
