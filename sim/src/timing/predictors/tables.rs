//! The tables that predictors are made of. Each has a power of two of entries, and takes its index modulo that.

use crate::config::PredictorConfig;

#[inline(always)]
fn wrap<T>(table: &[T], index: u32) -> usize {
    let place = index as usize & (table.len() - 1);
    // SAFETY: no table is empty.
    unsafe { std::hint::assert_unchecked(place < table.len()) };
    place
}

/// Saturating counters of two bits.
pub struct Counters(Vec<u8>);

impl Counters {
    /// They start weakly not taken and weakly taken by turns.
    pub fn new(entries: u32) -> Self {
        Self((0..entries.max(1)).map(|index| 1 + index as u8 % 2).collect())
    }

    #[inline]
    pub fn place_of(&self, index: u32) -> u32 {
        wrap(&self.0, index) as u32
    }

    #[inline]
    pub fn values(&mut self) -> &mut [u8] {
        &mut self.0
    }

    #[inline]
    pub const fn means_taken(value: u8) -> bool {
        value >= 2
    }

    #[inline]
    pub const fn trained(value: u8, taken: bool) -> u8 {
        // Two bits for each value, first for a branch that is not taken.
        const NEXT: u32 = 0b11_11_10_01_10_01_00_00;
        (NEXT >> (8 * taken as u8 + 2 * value) & 3) as u8
    }

    #[inline]
    pub fn says_taken(&self, index: u32) -> bool {
        Self::means_taken(self.0[wrap(&self.0, index)])
    }

    #[inline]
    pub fn train(&mut self, index: u32, taken: bool) {
        let index = wrap(&self.0, index);
        self.0[index] = Self::trained(self.0[index], taken);
    }
}

/// The first level of a two-level predictor: how the latest branches went.
pub struct Histories {
    pub registers: Vec<u32>,
    bits: u32,
    xor_address: bool,
}

impl Histories {
    pub fn new(config: PredictorConfig) -> Self {
        Self {
            registers: vec![0; config.histories.max(1) as usize],
            bits: config.history_bits,
            xor_address: config.xor_address,
        }
    }

    #[inline]
    pub fn place_of(&self, address: u32) -> usize {
        wrap(&self.registers, address >> 2)
    }

    /// What `pattern` flips, keeps and adds: the history goes in the low bits, and the address above it.
    #[inline]
    pub fn recipe(&self, address: u32) -> (u32, u32, u32) {
        let word = address >> 2;
        (if self.xor_address { word } else { 0 }, (1 << self.bits) - 1, word << self.bits)
    }

    #[inline]
    pub fn pattern(&self, address: u32) -> u32 {
        let (flipped, kept, added) = self.recipe(address);
        (self.registers[self.place_of(address)] ^ flipped) & kept | added
    }

    #[inline]
    pub fn record(&mut self, address: u32, taken: bool) {
        let index = self.place_of(address);
        self.registers[index] = self.registers[index] << 1 | u32::from(taken);
    }
}

/// The branch target buffer. It holds only the addresses of branches: their targets are in their encodings.
pub struct Targets {
    /// Set after set, the most recently taken first.
    pub branches: Vec<u32>,
    sets: u32,
    pub ways: usize,
}

impl Targets {
    pub fn new(config: PredictorConfig) -> Self {
        let ways = config.btb_ways as usize;
        Self { branches: vec![0; config.btb_sets as usize * ways], sets: config.btb_sets, ways }
    }

    #[inline]
    pub fn first_way(&self, address: u32) -> usize {
        (address >> 2 & (self.sets - 1)) as usize * self.ways
    }

    #[inline(always)]
    pub fn holds(&self, address: u32) -> bool {
        let first = self.first_way(address);
        self.branches[first] == address || self.set_holds(first, address)
    }

    #[inline(never)]
    fn set_holds(&self, first: usize, address: u32) -> bool {
        self.branches[first..][..self.ways].contains(&address)
    }

    #[inline]
    pub fn note(&mut self, address: u32) {
        let first = self.first_way(address);
        if self.branches[first] != address {
            let set = &mut self.branches[first..][..self.ways];
            let way = set.iter().position(|held| *held == address).unwrap_or(set.len() - 1);
            set[..=way].rotate_right(1);
            set[0] = address;
        }
    }
}
