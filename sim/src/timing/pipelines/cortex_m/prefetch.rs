//! The prefetch unit of the Cortex-M3 and M4: a queue of three words, fed by a bus with an address and a data phase.

use super::flash::{Flash, FlashState};
use crate::isa::address_map::CODE;
use crate::timing::Hardware;

/// In halfwords.
const CAPACITY: u8 = 6;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct DataPhase {
    /// 0 if the word is no longer wanted.
    halfwords: u8,
    wait: u8,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Prefetch {
    /// Halfwords that the decoder can have.
    pub queued: u8,
    /// The first halfword that has not reached a data phase.
    next: u32,
    /// Whether `next` is in its address phase.
    requested: bool,
    data_phase: Option<DataPhase>,
    /// Cycles for which loads or stores keep the memory that holds the code.
    pub held_by_data: u16,
    pub flash: FlashState,
}

impl Prefetch {
    pub fn redirect(&mut self, target: u32) {
        self.flush();
        self.next = target;
    }

    pub fn flush(&mut self) {
        (self.queued, self.next, self.requested) = (0, 0, false);
        self.data_phase = self.data_phase.map(|phase| DataPhase { halfwords: 0, ..phase });
    }

    pub fn uses_system_bus(address: u32) -> bool {
        !CODE.contains(&address)
    }

    /// Whether a wanted word is kept waiting by memory.
    pub fn is_waiting(&self) -> bool {
        self.data_phase.is_some_and(|phase| phase.wait > 0)
    }

    /// Asks for the next word if it will fit. `held` halfwords are in the way, and `leaving` are expected to go.
    pub fn request(&mut self, held: u8, leaving: u8) {
        let in_flight = self.data_phase.is_some_and(|phase| phase.halfwords > 0);
        // The decoder's register takes a whole word, even for one halfword.
        let whole = |halfwords: u8| if halfwords == 1 { 2 } else { halfwords };
        let staying = if self.queued == 1 && leaving > 0 { 0 } else { whole(self.queued) - leaving };
        self.requested |= held + staying + 2 * u8::from(in_flight) + 2 <= CAPACITY;
    }

    /// Takes back a request, for a cycle in which the bus carries something else.
    pub fn give_way(&mut self) {
        self.requested = false;
    }

    /// Ends a cycle.
    pub fn tick(&mut self, flash: &Flash, hardware: &mut impl Hardware) {
        self.flash.pass(1);
        match &mut self.data_phase {
            Some(phase) if phase.wait > 0 => phase.wait -= 1,
            phase => self.queued += phase.take().map_or(0, |phase| phase.halfwords),
        }
        let competes = Self::uses_system_bus(self.next) || flash.competes(&self.flash, self.next);
        if self.requested && self.data_phase.is_none() && !(competes && self.held_by_data > 0) {
            let wait = u8::from(Self::uses_system_bus(self.next)) + flash.fetch(&mut self.flash, self.next, hardware);
            self.data_phase = Some(DataPhase { halfwords: if self.next & 2 == 0 { 2 } else { 1 }, wait });
            (self.next, self.requested) = ((self.next | 3).wrapping_add(1), false);
        }
        self.held_by_data = self.held_by_data.saturating_sub(1);
    }
}
