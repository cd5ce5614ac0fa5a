//! The prefetch unit of the Cortex-M3 and M4: a queue of three words, fed by a bus with an address and a data phase.

use super::flash::{Flash, FlashState, Transfers};
use crate::isa::address_map::CODE;
use crate::timing::memory::bus::Reach;
use crate::timing::Hardware;

/// In halfwords.
const CAPACITY: u8 = 6;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct AddressPhase {
    address: u32,
    is_wanted: bool,
    /// The bus has shown the address for a cycle, and so must keep it until the memory takes it.
    is_on_bus: bool,
    /// It is not withdrawn even if it has not got there.
    is_kept: bool,
    /// Its wait states, if a constant has queued behind it and so they are settled already.
    wait: Option<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct DataPhase {
    /// 0 if the word is no longer wanted.
    halfwords: u8,
    wait: u8,
    is_in_ram: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Prefetch {
    /// Halfwords that the decoder can have.
    pub queued: u8,
    /// The first halfword that has not reached a data phase.
    next: u32,
    address_phase: Option<AddressPhase>,
    data_phase: Option<DataPhase>,
    /// Cycles for which constants keep the flash, and those of them in which they have an address on its bus.
    held_by_data: u16,
    denied_by_data: u16,
    /// A flash that outruns the core holds no fetch, or no further one, for this run of constants.
    has_yielded: bool,
    /// Such runs since the latest branch, up to 3.
    runs: u8,
    /// Cycles for which an unaligned transfer lets no fetch from RAM begin.
    pub held_by_split: u16,
    pub flash: FlashState,
}

impl AddressPhase {
    fn settle(&mut self, flash: &Flash, state: &mut FlashState, hardware: &mut impl Hardware) -> u8 {
        *self.wait.get_or_insert_with(|| match self.address {
            Prefetch::ELSEWHERE => flash.fetch_elsewhere(state),
            address => flash.fetch(state, address, hardware),
        })
    }
}

impl Prefetch {
    /// Stands for a word of the flash whose address is not known.
    pub const ELSEWHERE: u32 = 1;

    pub fn redirect(&mut self, target: u32) {
        self.flush();
        self.next = target;
    }

    pub fn flush(&mut self) {
        (self.queued, self.next, self.runs) = (0, 0, 0);
        self.withdraw();
        self.data_phase = self.data_phase.map(|phase| DataPhase { halfwords: 0, ..phase });
    }

    /// An address that is on the bus, or kept, is read all the same, and its word thrown away.
    fn withdraw(&mut self) {
        let stays = self.address_phase.filter(|phase| phase.is_on_bus || phase.is_kept);
        self.address_phase = stays.map(|phase| AddressPhase { is_wanted: false, ..phase });
    }

    pub fn uses_system_bus(address: u32) -> bool {
        !CODE.contains(&address)
    }

    /// Whether a wanted word is kept waiting by memory.
    pub fn is_waiting(&self) -> bool {
        self.data_phase.is_some_and(|phase| phase.wait > 0)
    }

    /// A fetch from RAM gets to the system bus a cycle late, and goes before any data.
    pub fn wants_system_bus(&self) -> bool {
        self.data_phase.is_some_and(|phase| phase.is_in_ram && phase.wait > 0)
    }

    /// The cycles until a fetch from RAM has ended.
    pub fn left_in_ram(&self) -> u16 {
        self.data_phase.filter(|phase| phase.is_in_ram).map_or(0, |phase| 1 + u16::from(phase.wait))
    }

    /// Keeps that fetch waiting for one more cycle.
    pub fn delay_fetch(&mut self) {
        self.data_phase.iter_mut().for_each(|phase| phase.wait += 1);
    }

    /// Asks for the next word if it will fit. `held` halfwords are in the way, and `leaving` are expected to go.
    #[inline(always)]
    pub fn request(&mut self, held: u8, leaving: u8) {
        let in_flight = self.data_phase.is_some_and(|phase| phase.halfwords > 0);
        // The decoder's register takes a whole word, even for one halfword.
        let whole = |halfwords: u8| if halfwords == 1 { 2 } else { halfwords };
        let staying = if self.queued == 1 && leaving > 0 { 0 } else { whole(self.queued) - leaving };
        let coming = 2 * u8::from(in_flight) + 2;
        if self.address_phase.is_some_and(|phase| phase.is_wanted) && whole(self.queued) + coming > CAPACITY {
            // It was asked for in the hope of room that has not come.
            self.withdraw();
        } else if held + staying + coming <= CAPACITY {
            let address = self.next & !3;
            let phase = self.present(address);
            phase.is_wanted = phase.address == address;
        }
    }

    /// Gives the address phase, which is another's if that has yet to end.
    fn present(&mut self, address: u32) -> &mut AddressPhase {
        self.address_phase.get_or_insert(AddressPhase {
            address,
            is_wanted: false,
            is_on_bus: false,
            is_kept: false,
            wait: None,
        })
    }

    /// Reads the target of a branch that will not be taken, in place of the next word.
    pub fn speculate(&mut self, target: u32) {
        self.withdraw();
        self.present(target);
    }

    /// Lets a fetch go first, because a constant cannot leave for the flash in this cycle.
    pub fn overtake(&mut self) {
        self.request(0, 0);
        self.address_phase.iter_mut().for_each(|phase| phase.is_on_bus = true);
    }

    /// Gives the cycles that a constant waits for the fetches which are ahead of it.
    pub fn finish_reads(&mut self, constant: Reach, flash: &Flash, hardware: &mut impl Hardware) -> u16 {
        let under_way = self.data_phase.filter(|phase| !phase.is_in_ram).map_or(0, |phase| phase.wait.into());
        if !flash.is_shared {
            return if constant.cached { 0 } else { under_way };
        }
        let is_ahead =
            |phase: &AddressPhase| phase.is_on_bus && phase.wait.is_none() && !Self::uses_system_bus(phase.address);
        let ahead = self.address_phase.as_mut().filter(|phase| is_ahead(phase));
        let wait =
            ahead.map(|phase| self.flash.read_later(under_way + 1, |state| phase.settle(flash, state, hardware)));
        under_way + wait.map_or(0, |wait| 1 + u16::from(wait))
    }

    pub fn begin_run_of_constants(&mut self, flash: &Flash) {
        if flash.outruns_core() {
            self.has_yielded = !flash.holds_fetch_for(self.runs);
            self.runs = (self.runs + 1) % 4;
        }
    }

    /// Leaves the flash's bus to data that begins after a `delay`. After a write, the bus needs a cycle to turn round.
    pub fn hold(&mut self, delay: u16, constants: &Transfers, is_store: bool) {
        self.held_by_data = self.held_by_data.max(delay + constants.cycles + u16::from(is_store));
        self.denied_by_data = delay + constants.cycles - u16::from(constants.last_wait);
    }

    /// Ends a cycle.
    #[inline(always)]
    pub fn tick(&mut self, flash: &Flash, is_early_m3: bool, hardware: &mut impl Hardware) {
        self.flash.pass(1);
        let was_in_ram = self.data_phase.map(|phase| phase.is_in_ram);
        match &mut self.data_phase {
            Some(phase) if phase.wait > 0 => phase.wait -= 1,
            phase => self.queued += phase.take().map_or(0, |phase| phase.halfwords),
        }
        if let Some(phase) = &mut self.address_phase {
            let is_in_ram = Self::uses_system_bus(phase.address);
            let is_let_through = phase.wait.is_some() || self.has_yielded && flash.outruns_core();
            let competes = !is_in_ram && !is_let_through && flash.competes(&self.flash, phase.address);
            self.has_yielded |= competes && flash.outruns_core();
            // An early M3 shows no new address while it passes one on to the system bus.
            let is_behind_ram = is_early_m3 && self.data_phase.is_some_and(|phase| phase.is_in_ram);
            phase.is_kept = flash.keeps_addresses;
            // An address goes to another bus only once the word before it has come.
            let changes_bus = was_in_ram == Some(!is_in_ram);
            let is_barred = changes_bus || is_in_ram && self.held_by_split > 0;
            phase.is_on_bus |= !(is_behind_ram || changes_bus || competes && self.denied_by_data > 0);
            if self.data_phase.is_none() && !(is_barred || competes && self.held_by_data > 0) {
                let wait = phase.settle(flash, &mut self.flash, hardware);
                let halfwords = u8::from(phase.is_wanted) * if self.next & 2 == 0 { 2 } else { 1 };
                if phase.is_wanted {
                    self.next = phase.address.wrapping_add(4);
                }
                self.data_phase = Some(DataPhase { halfwords, wait: wait + u8::from(is_in_ram), is_in_ram });
                self.address_phase = None;
            }
        }
        self.has_yielded &= self.held_by_data > 0;
        self.held_by_split = self.held_by_split.saturating_sub(1);
        self.held_by_data = self.held_by_data.saturating_sub(1);
        self.denied_by_data = self.denied_by_data.saturating_sub(1);
    }
}
