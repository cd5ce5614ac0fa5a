//! The back end of the queue model: micro-operations between dispatch and commit.

use arrayvec::ArrayVec;

use super::micro::{Micro, Resources, Unit};
use super::QueuePipeline;
use crate::config::{PredictorKind, QueueConfig};
use crate::timing::{Age, Cause, Delay, Hardware, Question};

/// A set of entries, by their distance from the oldest.
type Entries = u64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stage {
    Waiting,
    Ready,
    Executing,
    Done,
}

/// How a B or BL turned out.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Resolution {
    pub address: u32,
    pub taken: bool,
    pub mispredicted: bool,
    /// What was fetched after it is thrown away when it completes.
    pub recovers: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Entry {
    unit: Unit,
    stage: Stage,
    waits_for: Entries,
    /// The producer of a store's value.
    value_from: Entries,
    writes: Resources,
    /// None on the wrong path, whose addresses are unknown, except for a stray.
    access: Option<Age>,
    resolution: Option<Resolution>,
    instructions_ago: u8,
    /// What an access that takes more than a cycle is waiting for.
    late: Option<Cause>,
}

impl Entry {
    fn has_operands(&self) -> bool {
        self.waits_for | self.value_from == 0
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Window {
    /// The window and the load-store queue together, oldest first.
    entries: Vec<Entry>,
    memory_entries: u8,
    /// Entries that may issue, in the order in which they are tried.
    ready: Vec<u8>,
    /// Cycles left and entry, in the order in which they complete.
    executing: Vec<(u64, u8)>,
    /// Ports that loads took in the last cycle: commit runs before they are released.
    busy_ports: u8,
    /// For each multiplier that cannot start yet, the cycles until it can.
    busy_multipliers: ArrayVec<u8, { QueueConfig::LONGEST_QUEUE as usize }>,
}

impl Window {
    pub fn is_drained(&self) -> bool {
        self.entries.len() == usize::from(self.memory_entries)
    }

    /// Issue is in order: nothing enters behind a computation that lacks an operand.
    pub fn accepts(&self, config: &QueueConfig) -> bool {
        self.entries.len() as u8 - self.memory_entries < config.window
            && self.memory_entries < config.load_store_queue
            && self.youngest_computation().is_none_or(Entry::has_operands)
    }

    fn youngest_computation(&self) -> Option<&Entry> {
        self.entries.iter().rfind(|entry| !entry.unit.is_memory())
    }

    pub fn pending_accesses(&self) -> usize {
        let pending =
            |entry: &&Entry| entry.unit == Unit::Store || matches!(entry.stage, Stage::Waiting | Stage::Ready);
        self.entries.iter().filter(pending).find_map(|entry| entry.access).map_or(0, |age| usize::from(age) + 1)
    }

    pub fn begin_instruction(&mut self, accesses: u8) {
        for entry in &mut self.entries {
            entry.instructions_ago += 1;
            entry.access = entry.access.map(|age| age + accesses);
        }
    }

    fn producers(&self, mut resources: Resources) -> Entries {
        let mut producers = 0;
        for (index, entry) in self.entries.iter().enumerate().rev() {
            if entry.writes & resources != 0 && entry.stage != Stage::Done {
                producers |= 1 << index;
            }
            resources &= !entry.writes;
        }
        producers
    }

    pub fn dispatch(&mut self, micro: Micro, access: Option<Age>, resolution: Option<Resolution>) {
        self.entries.push(Entry {
            unit: micro.unit,
            stage: Stage::Waiting,
            waits_for: self.producers(micro.reads),
            value_from: self.producers(micro.stores),
            writes: micro.writes,
            access,
            resolution,
            instructions_ago: 0,
            late: None,
        });
        self.memory_entries += u8::from(micro.unit.is_memory());
        self.wake(self.entries.len() - 1);
    }

    /// A load is woken by `release_loads` instead, since it depends on older stores too.
    fn wake(&mut self, index: usize) {
        let entry = &self.entries[index];
        if entry.has_operands() && entry.unit != Unit::Load {
            self.enqueue(index);
        }
    }

    /// Loads, stores and branches jump the queue; the rest go by age.
    fn enqueue(&mut self, index: usize) {
        let entry = &mut self.entries[index];
        entry.stage = Stage::Ready;
        let urgent = entry.unit.is_memory() || entry.unit == Unit::Branch;
        let place = self.ready.iter().position(|other| urgent || usize::from(*other) > index);
        self.ready.insert(place.unwrap_or(self.ready.len()), index as u8);
    }

    /// Gives whether anything changed.
    pub fn commit(&mut self, model: &QueuePipeline, hardware: &mut impl Hardware) -> bool {
        let (config, trains) = (&model.config, model.predictor == PredictorKind::Bimodal);
        let mut free_ports = config.memory_ports - self.busy_ports;
        let mut count = 0;
        while let Some(entry) = self.entries.get(count).filter(|entry| entry.stage == Stage::Done) {
            // A computation right behind a load or store commits with it, even past the width.
            let rides_along = count > 0 && self.entries[count - 1].unit.is_memory() && !entry.unit.is_memory();
            if count >= config.commit_width.into() && !rides_along {
                break;
            }
            if let (Unit::Store, Some(access)) = (entry.unit, entry.access) {
                if free_ports == 0 {
                    break;
                }
                free_ports -= 1;
                let wait = Delay::from(hardware.ask(Question::Store(access))).cycles - model.store_latency;
                if wait > 0 {
                    // It has reached dl1, and holds up all that follows until the backlog has room for it.
                    (self.entries[count].access, self.entries[count].late) = (None, Some(Cause::Dl1));
                    self.execute(count, wait);
                    break;
                }
            }
            if let Some(Resolution { address, taken, mispredicted, .. }) = entry.resolution {
                if trains {
                    hardware.ask(Question::Train { address, taken });
                }
                if mispredicted {
                    hardware.count_misprediction();
                }
            }
            self.memory_entries -= u8::from(entry.unit.is_memory());
            count += 1;
        }
        self.remove_oldest(count);
        std::mem::take(&mut self.busy_ports) > 0 || count > 0
    }

    fn remove_oldest(&mut self, count: usize) {
        if count == 0 {
            return;
        }
        self.entries.drain(..count);
        for entry in &mut self.entries {
            entry.waits_for >>= count;
            entry.value_from >>= count;
        }
        let indexes = self.ready.iter_mut().chain(self.executing.iter_mut().map(|(_, index)| index));
        indexes.for_each(|index| *index -= count as u8);
    }

    /// Gives whether anything completed, and whether a mispredicted branch was among it.
    pub fn complete(&mut self) -> (bool, bool) {
        let (mut completed, mut recovered) = (false, false);
        while let Some(&(0, index)) = self.executing.first() {
            self.executing.remove(0);
            let index = usize::from(index);
            completed = true;
            self.entries[index].stage = Stage::Done;
            self.entries[index].late = None;
            if self.entries[index].resolution.is_some_and(|branch| branch.recovers) {
                self.squash_after(index);
                recovered = true;
            }
            for consumer in (index + 1..self.entries.len()).rev() {
                let entry = &mut self.entries[consumer];
                if (entry.waits_for | entry.value_from) >> index & 1 == 1 {
                    entry.waits_for &= !(1 << index);
                    entry.value_from &= !(1 << index);
                    self.wake(consumer);
                }
            }
        }
        (completed, recovered)
    }

    fn squash_after(&mut self, branch: usize) {
        let mut last = branch;
        if let Some(stray) = self.entries.get_mut(branch + 1).filter(|entry| entry.access.is_some()) {
            (stray.writes, last) = (0, branch + 1);
        }
        self.memory_entries -= self.entries.drain(last + 1..).filter(|entry| entry.unit.is_memory()).count() as u8;
        self.ready.retain(|index| usize::from(*index) <= last);
        self.executing.retain(|(_, index)| usize::from(*index) <= last);
    }

    /// The youngest store before a load that has its address, among the entries from `oldest` on.
    fn matching_store(&self, load: usize, oldest: usize, hardware: &mut impl Hardware) -> Option<&Entry> {
        let first = self.entries[load].access?;
        self.entries[oldest..load].iter().rev().filter(|entry| entry.unit == Unit::Store).find(|store| {
            let question = |second| Question::SameAddress { first, second, ignored_bits: 0 };
            store.access.is_some_and(|second| hardware.ask(question(second)) == 1)
        })
    }

    /// A load waits for the address of every older store, and for the value of the one that it would read.
    pub fn release_loads(&mut self, hardware: &mut impl Hardware) {
        let mut oldest_without_value = None;
        for index in 0..self.entries.len() {
            let entry = &self.entries[index];
            match entry.unit {
                Unit::Store if entry.waits_for != 0 => break,
                Unit::Store if entry.value_from != 0 => oldest_without_value = oldest_without_value.or(Some(index)),
                Unit::Load if entry.stage == Stage::Waiting && entry.has_operands() => {
                    let source = oldest_without_value.and_then(|oldest| self.matching_store(index, oldest, hardware));
                    if source.is_none_or(Entry::has_operands) {
                        self.enqueue(index);
                    }
                }
                _ => {}
            }
        }
    }

    /// Gives whether anything was ready.
    pub fn issue(&mut self, config: &QueueConfig, hardware: &mut impl Hardware) -> bool {
        let candidates: ArrayVec<u8, 64> = self.ready.drain(..).collect();
        let (mut slots, mut alus, mut multipliers) =
            (config.issue_width, config.alus, config.multipliers - self.busy_multipliers.len() as u8);
        let mut ports = config.memory_ports;
        for index in candidates.iter().map(|index| usize::from(*index)) {
            let free_units = match self.entries[index].unit {
                Unit::Alu | Unit::Branch => &mut alus,
                Unit::Multiplier => &mut multipliers,
                Unit::Load => &mut ports,
                Unit::Store | Unit::Trap => &mut 1,
            };
            if slots == 0 || *free_units == 0 {
                self.enqueue(index);
            } else {
                slots -= 1;
                *free_units -= 1;
                self.start(index, config, hardware);
            }
        }
        self.busy_ports = config.memory_ports - ports;
        !candidates.is_empty()
    }

    fn start(&mut self, index: usize, config: &QueueConfig, hardware: &mut impl Hardware) {
        let cycles = match (self.entries[index].unit, self.entries[index].access) {
            (Unit::Store, _) => {
                self.entries[index].stage = Stage::Done;
                return;
            }
            (Unit::Load, Some(access)) => {
                let forwarded = config.store_forwarding && self.matching_store(index, 0, hardware).is_some();
                let question = if forwarded { Question::Translate(access) } else { Question::Load(access) };
                let delay = Delay::from(hardware.ask(question));
                let cause = if delay.from_tlb { Cause::Tlb } else { Cause::Dl1 };
                self.entries[index].late = (delay.cycles > 1).then_some(cause);
                delay.cycles
            }
            (Unit::Load, None) => {
                hardware.count_wrong_path_load();
                1
            }
            (Unit::Multiplier, _) => {
                self.busy_multipliers.extend(config.multiply_interval.filter(|cycles| *cycles > 1));
                config.multiply_latency.unwrap_or(1).into()
            }
            _ => 1,
        };
        self.execute(index, cycles);
    }

    fn execute(&mut self, index: usize, cycles: u64) {
        self.entries[index].stage = Stage::Executing;
        let place = self.executing.partition_point(|(left, _)| *left < cycles);
        self.executing.insert(place, (cycles, index as u8));
    }

    pub fn cycles_to_next_completion(&self) -> Option<u64> {
        self.executing.first().map(|(left, _)| *left)
    }

    pub fn elapse(&mut self, cycles: u64) {
        self.executing.iter_mut().for_each(|(left, _)| *left -= cycles);
        self.busy_multipliers.retain(|left| {
            *left = u64::from(*left).saturating_sub(cycles) as u8;
            *left > 0
        });
    }

    /// Why nothing can enter, and how many instructions ago the one to blame came.
    pub fn holdup(&self) -> (Cause, u8) {
        if let Some((load, cause)) = self.entries.iter().find_map(|entry| Some((entry, entry.late?))) {
            return (cause, load.instructions_ago);
        }
        let awaited = self.youngest_computation().map_or(0, |entry| entry.waits_for);
        let blocker = self.entries.get(awaited.checked_ilog2().unwrap_or(0) as usize);
        blocker.map_or((Cause::Interlock, 0), |entry| {
            (if entry.unit == Unit::Multiplier { Cause::Multiply } else { Cause::Interlock }, entry.instructions_ago)
        })
    }
}
