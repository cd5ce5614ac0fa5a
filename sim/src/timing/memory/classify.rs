//! Splits misses into compulsory, capacity and conflict (Hill's three Cs).

use rustc_hash::FxHashMap;

use super::recency::UseClock;

/// The place in `ring` that stands between the newest line and the oldest.
const HEAD: u32 = 0;
pub const HIT_SLOTS: usize = 1 << 13;
/// No address has this line number.
const NO_LINE: u32 = u32::MAX;

#[derive(Clone, Copy)]
#[repr(align(16))]
pub struct Hit {
    pub line: u32,
    pub when: u64,
}

#[derive(Clone, Copy, Default)]
struct Link {
    older: u32,
    newer: u32,
    is_resident: bool,
}

/// Runs a fully associative LRU cache of the same size beside the real one.
pub struct Classifier {
    free_lines: usize,
    /// The place in `ring` of every line ever used.
    places: FxHashMap<u32, u32>,
    /// Links the lines that the fully associative cache holds, in the order of their last use.
    ring: Vec<Link>,
    /// Hits that `ring` has yet to hear of, by the low bits of their lines. Only a line's last use bears on an LRU
    /// cache's contents, and those matter only at a miss.
    pub hits: Box<[Hit; HIT_SLOTS]>,
    slots_in_use: Vec<usize>,
    clock: UseClock,
    /// Compulsory, capacity and conflict misses.
    pub counts: [u64; 3],
}

impl Classifier {
    pub fn new(lines: usize, clock: UseClock) -> Self {
        let (places, ring) = (FxHashMap::default(), vec![Link::default()]);
        let hits = Box::new([Hit { line: NO_LINE, when: 0 }; HIT_SLOTS]);
        Self { free_lines: lines, places, ring, hits, slots_in_use: Vec::new(), clock, counts: [0; 3] }
    }

    /// A write that misses, and brings the line into neither cache.
    pub fn record_without_allocating(&mut self, line: u32) {
        self.catch_up();
        let class = self.places.get(&line).map_or(0, |place| 1 + usize::from(self.ring[*place as usize].is_resident));
        self.counts[class] += 1;
    }

    #[inline]
    pub fn record_hit(&mut self, line: u32) {
        let slot = line as usize % HIT_SLOTS;
        if self.hits[slot].line != line {
            self.take_slot(slot, line);
        }
        self.clock.set(self.clock.get() + 1);
        self.hits[slot].when = self.clock.get();
    }

    #[cold]
    fn take_slot(&mut self, slot: usize, line: u32) {
        if self.hits[slot].line != NO_LINE {
            self.catch_up();
        }
        self.hits[slot].line = line;
        self.slots_in_use.push(slot);
    }

    #[inline(never)]
    pub fn record_miss(&mut self, line: u32) {
        self.catch_up();
        let class = self.use_line(line);
        self.counts[class] += 1;
    }

    fn catch_up(&mut self) {
        let mut slots = std::mem::take(&mut self.slots_in_use);
        slots.sort_unstable_by_key(|slot| self.hits[*slot].when);
        for slot in slots.drain(..) {
            let line = std::mem::replace(&mut self.hits[slot].line, NO_LINE);
            self.use_line(line);
        }
        self.slots_in_use = slots;
    }

    /// Gives the class that a miss on it would have.
    fn use_line(&mut self, line: u32) -> usize {
        let next_place = self.ring.len() as u32;
        let place = *self.places.entry(line).or_insert(next_place);
        let is_new = place == next_place;
        if is_new {
            self.ring.push(Link::default());
        }
        let is_resident = self.link(place).is_resident;
        if is_resident {
            self.remove(place);
        } else if self.free_lines > 0 {
            self.free_lines -= 1;
        } else {
            let oldest = self.link(HEAD).newer;
            self.remove(oldest);
        }
        let newest = std::mem::replace(&mut self.link(HEAD).older, place);
        self.link(newest).newer = place;
        *self.link(place) = Link { older: newest, newer: HEAD, is_resident: true };
        if is_new {
            0
        } else {
            1 + usize::from(is_resident)
        }
    }

    fn link(&mut self, place: u32) -> &mut Link {
        &mut self.ring[place as usize]
    }

    fn remove(&mut self, place: u32) {
        let Link { older, newer, .. } = std::mem::take(self.link(place));
        self.link(older).newer = newer;
        self.link(newer).older = older;
    }
}
