//! What the first-level caches miss to: the second level, if there is one, and main memory.

use std::ops::Range;

use super::cache::{Backing, Cache};
use super::random::Random;
use super::write_buffer::Drain;
use crate::config::MemoryConfig;

/// Main memory. It serves reads in order, and takes a cache's writebacks for free.
#[derive(Default)]
pub struct MainMemory {
    config: Option<MemoryConfig>,
    free: u64,
    /// The latest cycle up to which a request had to wait for an earlier one.
    pub busy_until: u64,
    pub random: Random,
    /// A read of these addresses takes `flash_wait` cycles more.
    pub flash: Range<u32>,
    pub flash_wait: u64,
}

impl MainMemory {
    pub fn new(config: Option<MemoryConfig>) -> Self {
        Self { config, ..Self::default() }
    }

    #[inline]
    pub fn latency(&self, bytes: u32) -> u64 {
        let Some(config) = self.config else { return 1 };
        let transfers = u64::from((bytes + config.bus_width - 1) >> config.bus_width.trailing_zeros());
        u64::from(config.first_latency) + u64::from(config.next_latency) * (transfers - 1)
    }

    /// The same, if it is all that any read takes.
    pub fn steady_latency(&self, bytes: u32) -> Option<u64> {
        (self.flash_wait == 0 && self.config.is_none_or(|config| config.pipelined)).then(|| self.latency(bytes))
    }
}

/// Main memory during one cycle: a request joins its queue at once, whatever it waited for in a cache.
pub struct MemoryAt<'a>(pub &'a mut MainMemory, pub u64);

pub struct SecondLevel<'a> {
    pub cache: Option<&'a mut Cache>,
    pub accesses: &'a mut u64,
    pub memory: MemoryAt<'a>,
}

impl Backing for MemoryAt<'_> {
    #[inline(always)]
    fn read(&mut self, address: u32, bytes: u32, _: u64) -> u64 {
        let Self(memory, now) = self;
        let Some(config) = memory.config else { return 1 };
        let latency = memory.latency(bytes) + if memory.flash.contains(&address) { memory.flash_wait } else { 0 };
        if config.pipelined {
            return latency;
        }
        if memory.free > *now {
            memory.busy_until = memory.free;
        }
        memory.free = memory.free.max(*now) + latency;
        memory.free - *now
    }

    fn write(&mut self, _: u32, _: u64) {}

    fn random(&mut self) -> &mut Random {
        &mut self.0.random
    }
}

impl SecondLevel<'_> {
    #[inline(always)]
    fn access(&mut self, address: u32, write: bool, now: u64) -> Option<u64> {
        let cache = self.cache.as_mut()?;
        *self.accesses += 1;
        Some(cache.access(address, write, now, &mut self.memory))
    }
}

impl Backing for SecondLevel<'_> {
    #[inline(always)]
    fn read(&mut self, address: u32, bytes: u32, now: u64) -> u64 {
        self.access(address, false, now).unwrap_or_else(|| self.memory.read(address, bytes, now))
    }

    #[inline(always)]
    fn write(&mut self, address: u32, now: u64) {
        self.access(address, true, now);
    }

    fn random(&mut self) -> &mut Random {
        self.memory.random()
    }
}

impl Drain for SecondLevel<'_> {
    /// A write holds the memory as long as a read of its size does.
    fn begin_write(&mut self, address: u32, bytes: u32, now: u64) -> u64 {
        now + self.access(address, true, now).unwrap_or_else(|| self.memory.read(address, bytes, now))
    }

    fn lengthen_write(&mut self) -> u64 {
        let MemoryAt(memory, _) = &mut self.memory;
        let config = memory.config.filter(|_| self.cache.is_none());
        let cycles = config.map_or(0, |config| config.next_latency * 4_u32.div_ceil(config.bus_width)).into();
        memory.free += cycles;
        cycles
    }
}
