//! The load-store queue of the queue model: when a load may go ahead, and where its value comes from.

use std::hash::Hash;

use super::entries::{Entries, Index, Stage};
use super::micro::Unit;
use super::ring::{Each, Ring};
use crate::config::QueueConfig;
use crate::timing::wrong_path::{Slot, Speculation};
use crate::timing::{Age, Cause, Count, Delay, Hardware, Question};

/// Where the address of a load or store is to be found.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Address {
    /// It is on a wrong path that is not executed, or is needed no more.
    #[default]
    None,
    Logged(Age),
    Speculated(Slot),
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Queued {
    index: Index,
    address: Address,
    /// For a load, once it is known: how far back in this queue the latest store to its address was, or 0.
    source: Option<u16>,
    is_store: bool,
    /// What an access that takes more than a cycle is waiting for.
    late: Option<Cause>,
}

/// A place in it is a running number.
#[derive(Clone, Default)]
pub struct Accesses {
    queue: Ring<Queued>,
    /// The loads that `release_loads` has yet to release.
    held_loads: u16,
}

impl Accesses {
    pub fn reserve(&mut self, room: usize) {
        self.queue.reserve(room);
    }

    /// All that tells it from another, with entries counted from the `oldest`.
    pub fn essence(&self, oldest: Index) -> impl Eq + Hash + '_ {
        Each(self.queue.iter().map(move |queued| Queued { index: queued.index - oldest, ..queued }))
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.queue.len()
    }

    /// Gives the low bits of its place, for `Entry::access`.
    #[inline(always)]
    pub fn push(&mut self, index: Index, is_store: bool, address: Address) -> u16 {
        self.held_loads += u16::from(!is_store);
        self.queue.push(Queued { index, is_store, address, source: None, late: None }) as u16
    }

    #[inline(always)]
    fn oldest(&self) -> usize {
        self.queue.numbers().start
    }

    #[inline(always)]
    fn age(&self, place: usize) -> Option<Age> {
        let Address::Logged(age) = self.queue[place].address else { return None };
        Some(age)
    }

    #[inline(always)]
    pub fn grow_older(&mut self, accesses: u8) {
        for place in self.queue.numbers() {
            if let Address::Logged(age) = &mut self.queue[place].address {
                *age += Age::from(accesses);
            }
        }
    }

    /// The oldest access is a store. Gives its age, if it has yet to reach dl1.
    #[inline(always)]
    pub fn unwritten(&self) -> Option<Age> {
        self.age(self.oldest())
    }

    /// The oldest access is a store that has reached dl1, and waits.
    #[inline]
    pub fn hold(&mut self) {
        let place = self.oldest();
        (self.queue[place].address, self.queue[place].late) = (Address::None, Some(Cause::Dl1));
    }

    #[inline(always)]
    pub fn complete(&mut self, access: u16) {
        self.queue[access.into()].late = None;
    }

    pub fn oldest_late(&self) -> Option<(Index, Cause)> {
        self.queue.iter().find_map(|queued| Some((queued.index, queued.late?)))
    }

    #[inline(always)]
    pub fn remove_oldest(&mut self) {
        self.queue.remove_oldest();
    }

    /// Drops those that are no longer among the entries.
    #[inline]
    pub fn keep(&mut self, entries: &Entries) {
        self.queue.retain(|queued| queued.index < entries.end());
        let is_held = |queued: &Queued| !queued.is_store && entries.list[queued.index].stage == Stage::Waiting;
        self.held_loads = self.queue.iter().filter(is_held).count() as u16;
    }

    /// A load waits for the address of every older store, and for the value of the one that it would read.
    #[inline(always)]
    pub fn release_loads(&mut self, entries: &mut Entries, knows_addresses: bool, hardware: &mut impl Hardware) {
        let (mut lacks_a_value, mut place, mut unseen) = (false, self.oldest(), self.held_loads);
        while unseen > 0 {
            let Queued { index, is_store, .. } = self.queue[place];
            let entry = &entries.list[index];
            if entry.stage == Stage::Waiting && is_store {
                if !entry.has_address() && !knows_addresses {
                    break;
                }
                lacks_a_value = true;
            } else if entry.stage == Stage::Waiting {
                unseen -= 1;
                if entry.has_operands() {
                    let source = if lacks_a_value { self.source(place, hardware) } else { None };
                    if source.is_none_or(|store| entries.list[store].has_operands()) {
                        self.held_loads -= 1;
                        entries.make_ready(index, Unit::Load);
                    }
                }
            }
            place += 1;
        }
    }

    /// Starts a load, and gives the cycles that it takes.
    #[inline(always)]
    pub fn load(&mut self, access: u16, config: &QueueConfig, hardware: &mut impl Hardware) -> u64 {
        let place = self.oldest() + usize::from(access.wrapping_sub(self.oldest() as u16));
        let follows_a_store = (self.oldest()..place).any(|older| self.queue[older].is_store);
        let forwarded = follows_a_store && config.store_forwarding && self.source(place, hardware).is_some();
        let load = &mut self.queue[place];
        load.source = None;
        let delay = Delay::from(match std::mem::take(&mut load.address) {
            Address::Logged(age) if forwarded => hardware.ask(Question::Translate(age)),
            Address::Logged(age) => hardware.ask(Question::Load(age)),
            Address::Speculated(slot) if forwarded => hardware.ask(Question::Speculate(Speculation::Translate(slot))),
            Address::Speculated(slot) => hardware.ask(Question::Speculate(Speculation::Load(slot))),
            Address::None => {
                hardware.count(Count::UnknownLoad);
                return 1;
            }
        });
        if delay.cycles > 1 {
            load.late = Some(if delay.from_tlb { Cause::Tlb } else { Cause::Dl1 });
        }
        delay.cycles
    }

    /// The latest store before a load that has its address, if that is still here.
    #[inline(never)]
    fn source(&mut self, load: usize, hardware: &mut impl Hardware) -> Option<Index> {
        let distance = match self.queue[load].source {
            Some(known) => known,
            None => self.find_source(load, hardware).map_or(0, |store| (load - store) as u16),
        };
        self.queue[load].source = Some(distance);
        let is_here = (1..=load - self.oldest()).contains(&distance.into());
        let store = is_here.then(|| self.queue[load - usize::from(distance)])?;
        (store.address != Address::None).then_some(store.index)
    }

    #[inline(always)]
    fn find_source(&self, load: usize, hardware: &mut impl Hardware) -> Option<usize> {
        let (older, address) = (|| (self.oldest()..load).rev(), self.queue[load].address);
        let place_with = |address| older().find(|place| self.queue[*place].address == address);
        let stores = || older().filter(|place| self.queue[*place].is_store);
        if let Address::Speculated(slot) = address {
            if stores().any(|place| matches!(self.queue[place].address, Address::Speculated(_))) {
                if let Some(store) = hardware.ask(Question::Speculate(Speculation::LatestStore(slot))).checked_sub(1) {
                    return place_with(Address::Speculated(store as Slot));
                }
            }
        }
        let mut ages = stores().filter_map(|place| self.age(place)).peekable();
        while let Some(second) = ages.next() {
            let mut among = 1;
            while let Some(age) = ages.next_if(|age| u32::from(age - second) < u32::BITS) {
                among |= 1 << (age - second);
            }
            let question = match address {
                Address::Logged(first) => Question::LatestSame { first, second, among },
                Address::Speculated(slot) => Question::Speculate(Speculation::LatestSame { slot, second, among }),
                Address::None => break,
            };
            if let Some(before) = hardware.ask(question).checked_sub(1) {
                return place_with(Address::Logged(second + before as Age));
            }
        }
        None
    }
}
