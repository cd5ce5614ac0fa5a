//! A bimodal branch predictor: two-bit counters, and a buffer of the branches whose targets are known.

use super::Prediction;
use crate::config::PredictorConfig;

pub struct Bimodal {
    counters: Vec<u8>,
    /// Addresses of branches, set after set, the most recently taken first. Their targets are in their encodings.
    targets: Vec<u32>,
    ways: usize,
}

impl Bimodal {
    pub fn new(config: PredictorConfig) -> Self {
        // Counters start weakly not taken and weakly taken by turns.
        let counters = (0..config.entries).map(|index| 1 + index as u8 % 2).collect();
        let ways = config.btb_ways as usize;
        Self { counters, targets: vec![0; config.btb_sets as usize * ways], ways }
    }

    fn entries(&mut self, address: u32) -> (&mut u8, &mut [u32]) {
        let counter = (address >> 19 ^ address >> 2) as usize & (self.counters.len() - 1);
        let set = (address >> 2) as usize & (self.targets.len() / self.ways - 1);
        (&mut self.counters[counter], &mut self.targets[set * self.ways..][..self.ways])
    }

    pub fn predict(&mut self, address: u32) -> Prediction {
        match self.entries(address) {
            (0 | 1, _) => Prediction::NotTaken,
            (_, set) if set.contains(&address) => Prediction::Taken,
            _ => Prediction::TakenToUnknownTarget,
        }
    }

    pub fn train(&mut self, address: u32, taken: bool) {
        let (counter, set) = self.entries(address);
        *counter = if taken { (*counter + 1).min(3) } else { counter.saturating_sub(1) };
        if taken {
            let way = set.iter().position(|held| *held == address).unwrap_or(set.len() - 1);
            set[..=way].rotate_right(1);
            set[0] = address;
        }
    }
}
