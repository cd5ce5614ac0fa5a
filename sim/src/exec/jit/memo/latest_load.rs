//! The block that the caches were last asked for, if by a load. Data that streams is mostly loaded from there again.

/// It holds until the hierarchy is next asked about data, or the footprint is cut.
#[derive(Clone, Copy)]
pub struct LatestLoad {
    /// `Glance::block_of`.
    pub block: u64,
    /// The cycle in which that load had its data.
    pub arrives: u64,
}

impl LatestLoad {
    pub const NONE: Self = Self { block: u64::MAX, arrives: 0 };

    #[inline(always)]
    pub fn new(block: u64, arrives: u64) -> Self {
        Self { block, arrives }
    }

    /// The cycles that another load of it waits, unless a hit takes longer.
    #[inline(always)]
    pub fn delay(&self, block: u64, now: u64) -> Option<u64> {
        (block == self.block).then(|| self.arrives.saturating_sub(now))
    }
}
