//! The system bus of the Cortex-M3 and M4, on which code in RAM competes with the data there.
//!
//! Which fetches get in a transfer's way depends on the instructions after it. So it is charged as if the bus were
//! free, and the cycles that it loses are added as they pass.

use super::prefetch::Prefetch;

/// The addresses that a transfer has yet to put out.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Addresses {
    left: u8,
    are_writes: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct SystemBus {
    /// The rest of an unaligned transfer that the latest one overlaps.
    earlier: Addresses,
    latest: Addresses,
    /// Cycles until the latest one is ready to begin.
    delay: u8,
    has_yet_to_begin: bool,
    /// A write has its data phase in this cycle. A read's address beside it makes both wait a cycle.
    is_writing: bool,
    /// A load has waited so, and keeps the bus though a fetch comes.
    holds_load: bool,
}

impl SystemBus {
    /// Takes the addresses of a transfer that could begin after a `delay` if the bus were free.
    pub fn enqueue(&mut self, addresses: u16, is_store: bool, delay: u16) {
        self.delay = if self.is_idle() { delay.try_into().unwrap_or(u8::MAX) } else { 0 };
        self.earlier = std::mem::replace(&mut self.latest, Addresses { left: addresses as u8, are_writes: is_store });
        self.has_yet_to_begin = true;
    }

    fn is_idle(&self) -> bool {
        self.latest.left == 0
    }

    pub fn has_begun(&self) -> bool {
        !self.has_yet_to_begin
    }

    /// Between two cycles: whether a fetch is about to make the last word of a store wait.
    #[inline(always)]
    pub fn delays_last_write(&self, prefetch: &Prefetch) -> bool {
        self.is_writing && self.is_idle() && prefetch.wants_system_bus()
    }

    /// Runs a cycle, and gives whether an address of data was kept waiting.
    #[inline(always)]
    pub fn tick(&mut self, prefetch: &mut Prefetch) -> bool {
        (!self.is_idle() || self.is_writing) && self.arbitrate(prefetch)
    }

    fn arbitrate(&mut self, prefetch: &mut Prefetch) -> bool {
        let (must_turn, holds_load) = (std::mem::take(&mut self.is_writing), std::mem::take(&mut self.holds_load));
        let is_fetching = prefetch.wants_system_bus();
        if is_fetching && (must_turn || holds_load) {
            prefetch.delay_fetch();
        }
        if self.is_idle() || self.delay > 0 {
            self.delay = self.delay.saturating_sub(1);
            return false;
        }
        let is_latest = self.earlier.left == 0;
        let next = if is_latest { &mut self.latest } else { &mut self.earlier };
        if is_fetching && !holds_load || must_turn && !next.are_writes {
            self.holds_load = !is_fetching;
            prefetch.held_by_split += u16::from(prefetch.held_by_split > 0);
            return true;
        }
        self.is_writing = next.are_writes;
        *next = Addresses { left: next.left - 1, are_writes: next.are_writes && next.left > 1 };
        self.has_yet_to_begin &= !is_latest;
        false
    }
}
