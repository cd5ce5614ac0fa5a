//! The branches that have been predicted and not trained.

/// So many trained branches are dropped together. A `VecDeque` would take longer over each.
const MOST_SPENT: usize = 256;

/// What training must know of a prediction, since the tables have moved on by then.
#[derive(Clone, Copy)]
pub struct Lookup {
    pub address: u32,
    pub pattern: u32,
    pub bimodal_says: bool,
    pub two_level_says: bool,
}

/// Places count from the oldest branch.
#[derive(Default)]
pub struct InFlight {
    lookups: Vec<Lookup>,
    spent: usize,
}

impl InFlight {
    /// Throws away the branches from that place on.
    #[inline(always)]
    pub fn put(&mut self, place: usize, lookup: Lookup) {
        self.lookups.truncate(self.spent + place);
        self.lookups.push(lookup);
    }

    #[inline(always)]
    pub fn take(&mut self, place: usize, address: u32) -> Option<Lookup> {
        let lookup = *self.lookups.get(self.spent + place).filter(|lookup| lookup.address == address)?;
        if place == 0 && self.spent < MOST_SPENT {
            self.spent += 1;
        } else {
            self.remove(place);
        }
        Some(lookup)
    }

    #[inline(never)]
    fn remove(&mut self, place: usize) {
        self.lookups.drain(..std::mem::take(&mut self.spent));
        self.lookups.remove(place);
    }
}
