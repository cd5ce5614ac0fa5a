//! A first-level cache and its TLB, which are looked up side by side.

use std::collections::VecDeque;

use super::cache::{Backing, Cache};
use super::main_memory::SecondLevel;
use super::random::Random;
use super::write_buffer::{Drain, WriteBuffer};
use crate::config::{CacheConfig, TlbConfig};
use crate::timing::{Answer, Delay};

const WORD_BYTES: u32 = 4;

pub struct Port {
    pub cache: Option<Cache>,
    pub tlb: Option<Cache>,
    walk_latency: u64,
    /// It has no cache, so that each access goes to the next level.
    pub is_uncached: bool,
    /// Without a cache: the word of code that was asked for last, and the cycle in which it arrives.
    fetched: Option<(u32, u64)>,
    pub write_buffer: Option<WriteBuffer>,
    pub backlog: Option<Backlog>,
    writes_through: bool,
    allocates_on_write: bool,
}

/// The latest stores that went beyond the cache, each as the cycle in which memory has served it.
pub struct Backlog {
    capacity: usize,
    ends: VecDeque<u64>,
}

impl Backlog {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, ends: VecDeque::new() }
    }

    /// Gives the cycles until there is room for one more.
    fn make_room(&mut self, now: u64) -> u64 {
        let oldest = if self.ends.len() == self.capacity { self.ends.pop_front() } else { None };
        oldest.map_or(0, |ends| ends.saturating_sub(now))
    }
}

struct PageWalk<'a>(u64, &'a mut Random);

impl Backing for PageWalk<'_> {
    fn read(&mut self, _: u32, _: u32, _: u64) -> u64 {
        self.0
    }

    fn write(&mut self, _: u32, _: u64) {}

    fn random(&mut self) -> &mut Random {
        self.1
    }
}

impl Port {
    /// With `memory_is_free`, an access that has no cache takes one cycle.
    pub fn new(cache: Option<CacheConfig>, tlb: Option<TlbConfig>, memory_is_free: bool) -> Self {
        Self {
            cache: cache.map(Cache::new),
            tlb: tlb.map(Cache::tlb),
            walk_latency: tlb.map_or(0, |tlb| tlb.miss_latency.into()),
            is_uncached: cache.is_none() && !memory_is_free,
            fetched: None,
            write_buffer: None,
            backlog: None,
            writes_through: cache.is_some_and(|cache| cache.write_through),
            allocates_on_write: cache.and_then(|cache| cache.write_allocate).unwrap_or(true),
        }
    }

    pub fn inherit(&mut self, earlier: &mut Self) {
        self.cache.iter_mut().zip(&mut earlier.cache).for_each(|(new, old)| new.inherit(old));
        self.tlb.iter_mut().zip(&mut earlier.tlb).for_each(|(new, old)| new.inherit(old));
        self.write_buffer.iter_mut().zip(&mut earlier.write_buffer).for_each(|(new, old)| new.inherit(old));
    }

    /// The cycles that a settled access takes.
    pub fn hit_latency(&self) -> u64 {
        self.cache.as_ref().map_or(1, Cache::hit_latency)
    }

    pub fn walk_latency(&self) -> Option<u64> {
        self.tlb.as_ref().map(|_| self.walk_latency)
    }

    /// Aligned blocks of this many address bits are settled, or not, as a whole. At most a 4 KiB page.
    pub fn block_bits(&self) -> u32 {
        let half_line = self.write_buffer.as_ref().map(WriteBuffer::half_line_bits);
        self.cache.iter().chain(&self.tlb).map(Cache::line_bits).chain(half_line).fold(12, u32::min)
    }

    #[inline]
    pub fn is_settled(&self, address: u32, write: bool, now: u64) -> bool {
        self.cache.as_ref().map_or(!self.is_uncached, |cache| cache.is_settled(address, write, now))
            && self.tlb.as_ref().is_none_or(|tlb| tlb.is_settled(address, false, now))
            && self.write_buffer.as_ref().is_none_or(|buffer| !write || buffer.is_dirty(address))
    }

    #[inline]
    pub fn watch(&mut self, address: u32) {
        self.cache.iter_mut().chain(&mut self.tlb).for_each(|cache| cache.watch(address));
    }

    pub fn minds_hits(&self) -> bool {
        self.cache.iter().chain(&self.tlb).any(Cache::minds_hits)
    }

    /// Does all that settled accesses do: they may change which line and page were used least recently.
    #[inline(always)]
    pub fn note_hit(&mut self, address: u32, reaches_cache: bool) {
        if let Some(cache) = self.cache.as_mut().filter(|_| reaches_cache) {
            cache.note_hit(address);
        }
        if let Some(tlb) = &mut self.tlb {
            tlb.note_hit(address);
        }
    }

    /// Whether a store that hits in its cache goes no further.
    pub fn writes_back_plainly(&self) -> bool {
        self.cache.is_some() && self.write_buffer.is_none() && !self.writes_through
    }

    /// Asking again for a word that is on its way gives the time that is left, as asking a cache does.
    #[inline(always)]
    pub fn fetch(&mut self, address: u32, mut behind: SecondLevel) -> Answer {
        if !self.is_uncached {
            return self.load(address, behind);
        }
        let (word, now) = (address / WORD_BYTES, behind.memory.1);
        let on_its_way = self.fetched.filter(|(fetched, _)| *fetched == word).map(|(_, arrives)| arrives);
        let arrives = on_its_way.unwrap_or_else(|| now + behind.read(address, WORD_BYTES, now));
        self.fetched = Some((word, arrives));
        self.translate(address, arrives.saturating_sub(now).max(1), now, behind.random())
    }

    #[inline(always)]
    pub fn load(&mut self, address: u32, mut behind: SecondLevel) -> Answer {
        let cycles = self.access(address, false, &mut behind);
        self.translate(address, cycles, behind.memory.1, behind.random())
    }

    /// Without a write buffer, a store waits for neither its line nor the TLB, but only for room in the backlog.
    #[inline(always)]
    pub fn store(&mut self, address: u32, mut behind: SecondLevel) -> Answer {
        let now = behind.memory.1;
        if self.write_buffer.is_some() {
            let cycles = self.access(address, true, &mut behind);
            return self.translate(address, cycles, now, behind.random());
        }
        let goes_beyond =
            || self.cache.as_ref().map_or(self.is_uncached, |cache| self.writes_through || !cache.holds(address));
        let wait = self.backlog.as_mut().filter(|_| goes_beyond()).map(|backlog| backlog.make_room(now));
        behind.memory.1 += wait.unwrap_or(0);
        let ends = behind.memory.1 + self.access(address, true, &mut behind);
        if let (Some(backlog), Some(_)) = (&mut self.backlog, wait) {
            backlog.ends.push_back(ends);
        }
        self.translate(address, 1, now, behind.random());
        Delay { cycles: self.hit_latency() + wait.unwrap_or(0), from_tlb: false }.into()
    }

    /// Gives the cycles that it takes, apart from the TLB.
    #[inline(always)]
    fn access(&mut self, address: u32, write: bool, behind: &mut SecondLevel) -> u64 {
        let now = behind.memory.1;
        match (&mut self.cache, &mut self.write_buffer) {
            (Some(cache), None) if write && (self.writes_through || !self.allocates_on_write) => {
                let goes_around = !self.allocates_on_write && cache.misses_without_allocating(address);
                let in_cache = if goes_around { 0 } else { cache.access(address, !self.writes_through, now, behind) };
                let goes_beyond = goes_around || self.writes_through;
                in_cache.max(if goes_beyond { behind.begin_write(address, WORD_BYTES, now) - now } else { 0 })
            }
            (Some(cache), None) => cache.access(address, write, now, behind),
            (Some(cache), Some(buffer)) => buffer.access(cache, address, write, now, behind),
            (None, _) if !self.is_uncached => 1,
            (None, _) if !write => behind.read(address, WORD_BYTES, now),
            (None, Some(buffer)) => 1 + buffer.store(address, now, behind),
            (None, None) => behind.begin_write(address, WORD_BYTES, now) - now,
        }
    }

    #[inline(always)]
    pub fn translate(&mut self, address: u32, cache_cycles: u64, now: u64, random: &mut Random) -> Answer {
        let mut walk = PageWalk(self.walk_latency, random);
        let cycles = if let Some(tlb) = &mut self.tlb { tlb.access(address, false, now, &mut walk) } else { 1 };
        Delay { cycles: cycles.max(cache_cycles), from_tlb: cycles > cache_cycles }.into()
    }
}
