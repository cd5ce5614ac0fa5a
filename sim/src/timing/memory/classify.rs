//! Splits misses into compulsory, capacity and conflict (Hill's three Cs).

use rustc_hash::FxHashMap;

/// The place in `ring` that stands between the newest line and the oldest.
const HEAD: u32 = 0;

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
    latest: Option<u32>,
    /// Compulsory, capacity and conflict misses.
    pub counts: [u64; 3],
}

impl Classifier {
    pub fn new(lines: usize) -> Self {
        let (places, ring) = (FxHashMap::default(), vec![Link::default()]);
        Self { free_lines: lines, places, ring, latest: None, counts: [0; 3] }
    }

    /// A write that misses, and brings the line into neither cache.
    pub fn record_without_allocating(&mut self, line: u32) {
        let class = self.places.get(&line).map_or(0, |place| 1 + usize::from(self.ring[*place as usize].is_resident));
        self.counts[class] += 1;
    }

    #[inline(never)]
    pub fn record(&mut self, line: u32, missed: bool) {
        if self.latest.replace(line) == Some(line) {
            return;
        }
        let next_place = self.ring.len() as u32;
        let place = *self.places.entry(line).or_insert(next_place);
        let is_new = place == next_place;
        if is_new {
            self.ring.push(Link::default());
        }
        let is_resident = self.link(place).is_resident;
        self.counts[if is_new { 0 } else { 1 + usize::from(is_resident) }] += u64::from(missed);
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
