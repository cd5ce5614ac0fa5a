//! A set-associative cache. A write allocates its line and makes it dirty; `Port` has the other policies.
//! A TLB is one whose lines are pages.

pub mod layout;
pub mod timeline;

use std::ops::Range;

use super::classify::Classifier;
use super::random::Random;
use super::recency::{Recency, UseClock};
use super::tags::Tags;
use crate::config::{CacheConfig, Replacement, TlbConfig};
use timeline::{Read, Timeline};

/// What stands behind a cache.
pub trait Backing {
    /// Gives the cycles until the line at `address` has arrived.
    fn read(&mut self, address: u32, bytes: u32, now: u64) -> u64;
    fn write(&mut self, address: u32, now: u64);
    fn random(&mut self) -> &mut Random;
}

#[derive(Clone, Copy, Default)]
struct Line {
    arrives: u64,
    dirty: bool,
    /// It is listed in `unsettled` when it leaves.
    is_watched: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CacheCounts {
    pub misses: u64,
    pub replacements: u64,
    pub writebacks: u64,
}

impl std::ops::Add for CacheCounts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            misses: self.misses + other.misses,
            replacements: self.replacements + other.replacements,
            writebacks: self.writebacks + other.writebacks,
        }
    }
}

pub struct Cache {
    line_bits: u32,
    ways: usize,
    replacement: Replacement,
    orders_by_use: bool,
    /// It orders by use, or classifies.
    minds_hits: bool,
    hit_latency: u64,
    tags: Tags,
    /// By their places in `tags`.
    lines: Vec<Line>,
    /// By set: FIFO's next victim, or how many ways have been filled.
    next_victims: Vec<u32>,
    recency: Recency,
    /// With one, `tags` stay empty, and only `read_instantly` may be asked.
    pub timeline: Option<Timeline>,
    prefetches: bool,
    /// Random replacement draws a victim only once a set is full.
    fills_empty_ways: bool,
    /// An eviction holds the bus to the next level for a cycle.
    bus_free: u64,
    pub counts: CacheCounts,
    pub classifier: Option<Box<Classifier>>,
    /// The addresses of the watched lines that have left.
    pub unsettled: Vec<u32>,
}

impl Cache {
    pub fn new(config: CacheConfig) -> Self {
        let cache =
            Self::with_lines(config.size / config.line, config.ways, config.line, config.replacement, config.latency);
        Self { prefetches: config.prefetch, ..cache }
    }

    pub fn tlb(config: TlbConfig) -> Self {
        Self::with_lines(config.entries, config.ways, config.page, config.replacement, 1)
    }

    fn with_lines(lines: u32, ways: u32, line: u32, replacement: Replacement, latency: u32) -> Self {
        let orders_by_use = matches!(replacement, Replacement::Lru | Replacement::Plru) && ways > 1;
        Self {
            line_bits: line.ilog2(),
            ways: ways as usize,
            replacement,
            orders_by_use,
            minds_hits: orders_by_use,
            hit_latency: latency.into(),
            tags: Tags::new((lines / ways) as usize, ways as usize),
            lines: vec![Line::default(); lines as usize],
            next_victims: vec![0; (lines / ways) as usize],
            recency: Recency::new((lines / ways) as usize, ways as usize, UseClock::default()),
            timeline: None,
            prefetches: false,
            fills_empty_ways: false,
            bus_free: 0,
            counts: CacheCounts::default(),
            classifier: None,
            unsettled: Vec::new(),
        }
    }

    /// Must come before its first use.
    pub fn share_clock(&mut self, clock: &UseClock) {
        self.recency.clock = clock.clone();
    }

    /// Must come before its first use. From then on it is only read instantly, and only at these addresses.
    pub fn stand_before(&mut self, flash: Range<u32>) {
        if self.replacement == Replacement::Lru && self.ways > 2 && self.next_victims.len() == 1 {
            // An unaligned constant may end in the line after the last.
            let lines = flash.start >> self.line_bits..(flash.end >> self.line_bits) + 2;
            self.timeline = Some(Timeline::new(self.ways as u32, lines));
        }
    }

    /// Must come before its first use.
    pub fn classify_misses(&mut self) {
        self.timeline = None;
        (self.classifier, self.minds_hits) =
            (Some(Box::new(Classifier::new(self.lines.len(), self.recency.clock.clone()))), true);
    }

    pub fn fill_empty_ways_first(&mut self) {
        self.fills_empty_ways = true;
    }

    /// Loses its lines, and keeps its counts.
    pub fn empty(&mut self) {
        let sets = self.next_victims.len();
        (self.tags, self.recency) =
            (Tags::new(sets, self.ways), Recency::new(sets, self.ways, self.recency.clock.clone()));
        self.lines.fill(Line::default());
        self.next_victims.fill(0);
        self.timeline.iter_mut().for_each(Timeline::empty);
        (self.unsettled, self.bus_free) = Default::default();
    }

    /// Swaps contents with an equal cache of an earlier run. The clock and the counts begin again.
    pub fn inherit(&mut self, earlier: &mut Self) {
        std::mem::swap(self, earlier);
        (self.unsettled, self.counts, self.bus_free) = Default::default();
        self.lines.iter_mut().for_each(|line| line.arrives = 0);
        self.classifier.iter_mut().for_each(|classifier| classifier.counts = [0; 3]);
    }

    pub fn line_bits(&self) -> u32 {
        self.line_bits
    }

    pub fn draws_victims(&self) -> bool {
        self.replacement == Replacement::Random && self.ways > 1
    }

    pub fn hit_latency(&self) -> u64 {
        self.hit_latency
    }

    /// Whether an access now, or later, would take the hit latency and do no more than `note_hit`.
    #[inline(always)]
    pub fn is_settled(&self, address: u32, write: bool, now: u64) -> bool {
        let Some(place) = self.tags.find(address >> self.line_bits) else { return false };
        let line = &self.lines[place];
        line.arrives <= now + self.hit_latency && (line.dirty || !write)
    }

    /// Does nothing if the line is absent.
    #[inline]
    pub fn watch(&mut self, address: u32) {
        if let Some(place) = self.tags.find(address >> self.line_bits) {
            self.lines[place].is_watched = true;
        }
    }

    /// Whether the line is there, or on its way.
    #[inline]
    pub fn holds(&self, address: u32) -> bool {
        self.tags.find(address >> self.line_bits).is_some()
    }

    /// The first thing that a lookup reads.
    #[inline]
    pub fn hint(&self, address: u32) -> usize {
        self.tags.hint(address >> self.line_bits)
    }

    /// Whether the order of its hits decides anything.
    #[inline]
    pub fn minds_hits(&self) -> bool {
        self.minds_hits
    }

    /// Does all that a settled access does.
    #[inline(always)]
    pub fn note_hit(&mut self, address: u32) {
        if !self.minds_hits {
            return;
        }
        if self.classifier.is_some() {
            self.note_classified_hit(address);
        } else if let Some(place) = self.tags.find(address >> self.line_bits) {
            self.recency.touch(place);
        }
    }

    #[inline(never)]
    fn note_classified_hit(&mut self, address: u32) {
        self.look_up(address >> self.line_bits);
    }

    /// Counts a miss if the line is absent, and leaves the cache as it is.
    pub fn misses_without_allocating(&mut self, address: u32) -> bool {
        let found = self.tags.find(address >> self.line_bits);
        self.counts.misses += u64::from(found.is_none());
        if let (Some(classifier), None) = (&mut self.classifier, found) {
            classifier.record_without_allocating(address >> self.line_bits);
        }
        found.is_none()
    }

    /// Gives the cycles until the data is there. A miss takes what the next level takes, with no hit latency on top.
    #[inline(always)]
    pub fn access(&mut self, address: u32, write: bool, now: u64, backing: &mut impl Backing) -> u64 {
        self.access_if_held(address, write, now).unwrap_or_else(|| self.miss(address, write, now, backing))
    }

    /// The same if the line is there or on its way. Else it does nothing.
    #[inline(always)]
    pub fn access_if_held(&mut self, address: u32, write: bool, now: u64) -> Option<u64> {
        let place = self.look_up(address >> self.line_bits)?;
        let line = &mut self.lines[place];
        line.dirty |= write;
        Some(line.arrives.saturating_sub(now).max(self.hit_latency))
    }

    /// The same for a read of a line that is not.
    #[inline(always)]
    pub fn read_absent(&mut self, address: u32, now: u64, backing: &mut impl Backing) -> u64 {
        self.bring(address >> self.line_bits, false, now, backing)
    }

    /// A read with no timing, for a cache whose lines arrive at once. Gives whether it hits.
    #[inline(always)]
    pub fn read_instantly(&mut self, address: u32, random: &mut Random) -> bool {
        let tag = address >> self.line_bits;
        match self.timeline.as_mut().map(|timeline| timeline.read(tag)) {
            Some(Read::Hit) => return true,
            Some(Read::Fill) => self.counts.misses += 1,
            Some(Read::Replacement) => self.count_replaced(1),
            None if self.look_up(tag).is_some() => return true,
            None => {
                self.count_miss(tag);
                let set = self.tags.set_of(tag);
                let way = self.victim(set, random);
                self.replace(tag, set * self.ways + way);
            }
        }
        false
    }

    /// Notes the use of a line, and gives its place if it is there.
    #[inline(always)]
    fn look_up(&mut self, tag: u32) -> Option<usize> {
        let place = self.tags.find(tag)?;
        if self.minds_hits {
            self.classifier.iter_mut().for_each(|classifier| classifier.record_hit(tag));
            self.recency.touch(place);
        }
        Some(place)
    }

    #[inline(always)]
    fn count_miss(&mut self, tag: u32) {
        self.counts.misses += 1;
        self.classifier.iter_mut().for_each(|classifier| classifier.record_miss(tag));
    }

    /// Gives the address of the line that leaves.
    #[inline(always)]
    fn replace(&mut self, tag: u32, place: usize) -> Option<u32> {
        if self.orders_by_use {
            self.recency.touch(place);
        }
        let evicted = self.tags.replace(tag, place)? << self.line_bits;
        self.counts.replacements += 1;
        if std::mem::take(&mut self.lines[place].is_watched) {
            self.unsettled.push(evicted);
        }
        Some(evicted)
    }

    #[inline(always)]
    fn victim(&mut self, set: usize, random: &mut Random) -> usize {
        match self.replacement {
            Replacement::Fifo => {
                let way = self.next_victims[set] as usize;
                self.next_victims[set] = if way + 1 == self.ways { 0 } else { way as u32 + 1 };
                way
            }
            Replacement::Lru => self.recency.oldest(set),
            Replacement::Random if !self.fills_empty_ways || self.next_victims[set] as usize == self.ways => {
                random.draw_below(self.ways as u32) as usize
            }
            Replacement::Plru | Replacement::Random => self.rarer_victim(set),
        }
    }

    #[inline(never)]
    fn rarer_victim(&mut self, set: usize) -> usize {
        if self.next_victims[set] as usize == self.ways {
            return self.recency.oldest_by_halves(set);
        }
        self.next_victims[set] += 1;
        self.next_victims[set] as usize - 1
    }

    #[inline(never)]
    fn miss(&mut self, address: u32, write: bool, now: u64, backing: &mut impl Backing) -> u64 {
        self.bring(address >> self.line_bits, write, now, backing)
    }

    #[inline(always)]
    fn bring(&mut self, tag: u32, write: bool, now: u64, backing: &mut impl Backing) -> u64 {
        self.count_miss(tag);
        let set = self.tags.set_of(tag);
        let way = self.victim(set, backing.random());
        let cycles = self.fill(tag, (set, way), write, now, backing);
        if self.prefetches {
            self.prefetch_after(tag, set * self.ways + way, now, backing);
        }
        cycles
    }

    /// The line that missed stays, and stays the one that was used last.
    #[inline(never)]
    fn prefetch_after(&mut self, missed: u32, its_place: usize, now: u64, backing: &mut impl Backing) {
        let tag = (missed + 1) & u32::MAX >> self.line_bits;
        if self.tags.find(tag).is_none() {
            let set = self.tags.set_of(tag);
            let way = self.victim(set, backing.random());
            if set * self.ways + way != its_place {
                self.fill(tag, (set, way), false, now, backing);
                self.recency.touch(its_place);
            }
        }
    }

    #[inline(always)]
    fn fill(&mut self, tag: u32, (set, way): (usize, usize), write: bool, now: u64, backing: &mut impl Backing) -> u64 {
        let place = set * self.ways + way;
        let mut start = now;
        if let Some(evicted) = self.replace(tag, place) {
            start = start.max(self.lines[place].arrives).max(self.bus_free);
            self.bus_free = start + 1;
            if self.lines[place].dirty {
                self.counts.writebacks += 1;
                backing.write(evicted, start);
            }
        }
        let arrives = start + backing.read(tag << self.line_bits, 1 << self.line_bits, start);
        self.lines[place] = Line { arrives, dirty: write, is_watched: false };
        arrives - now
    }
}
