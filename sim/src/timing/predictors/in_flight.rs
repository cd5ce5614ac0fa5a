//! The branches that have been predicted and not trained.

/// So many trained branches are dropped together. A ring would take longer over each.
pub const MOST_SPENT: u32 = 256;

/// What training must know of a prediction, since the tables have moved on by then.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Lookup {
    pub address: u32,
    /// Four times the place of its pattern, plus 2 if the bimodal predictor says taken, and 1 if the two-level one does.
    pub findings: u32,
}

impl Lookup {
    #[inline(always)]
    pub fn new(address: u32, pattern: u32, bimodal_says: bool, two_level_says: bool) -> Self {
        Self { address, findings: pattern << 2 | u32::from(bimodal_says) << 1 | u32::from(two_level_says) }
    }

    #[inline(always)]
    pub fn pattern(self) -> u32 {
        self.findings >> 2
    }

    #[inline(always)]
    pub const fn two_level_says(self) -> bool {
        self.findings & 1 != 0
    }

    #[inline(always)]
    pub const fn is_agreed(self) -> bool {
        self.says_taken(false) == self.says_taken(true)
    }

    #[inline(always)]
    pub const fn says_taken(self, prefers_two_level: bool) -> bool {
        self.findings & if prefers_two_level { 1 } else { 2 } != 0
    }
}

/// Places count from the oldest branch.
pub struct InFlight {
    /// It never grows. Those from `spent` up to `end` are in flight.
    pub lookups: Box<[Lookup]>,
    pub spent: u32,
    pub end: u32,
}

impl InFlight {
    /// With room for a branch at any place, if any is kept at all.
    pub fn new(keeps_any: bool) -> Self {
        let room = if keeps_any { MOST_SPENT as usize + (1 << u16::BITS) } else { 0 };
        Self { lookups: vec![Lookup::default(); room].into(), spent: 0, end: 0 }
    }

    /// Throws away the branches from that place on.
    #[inline(always)]
    pub fn put(&mut self, place: u16, lookup: Lookup) {
        let index = self.end.min(self.spent + u32::from(place));
        (self.lookups[index as usize], self.end) = (lookup, index + 1);
    }

    #[inline(always)]
    pub fn take(&mut self, place: u16, address: u32) -> Option<Lookup> {
        let index = Some(self.spent + u32::from(place)).filter(|index| *index < self.end)?;
        let lookup = Some(self.lookups[index as usize]).filter(|lookup| lookup.address == address)?;
        if place == 0 && self.spent < MOST_SPENT {
            self.spent += 1;
        } else {
            self.remove(index as usize);
        }
        Some(lookup)
    }

    #[inline(never)]
    fn remove(&mut self, index: usize) {
        let (spent, end) = (self.spent as usize, self.end as usize);
        self.lookups.copy_within(spent..index, 0);
        self.lookups.copy_within(index + 1..end, index - spent);
        (self.spent, self.end) = (0, self.end - self.spent - 1);
    }
}
