//! The back end of the queue model: dispatch, issue, completion and commit.

use std::hash::{Hash, Hasher};

use super::accesses::{Accesses, Address};
use super::entries::{Entries, Entry, Index, Stage};
use super::micro::{Micro, Resources, Unit};
use super::ring::Each;
use super::units::Units;
use super::{QueuePipeline, Switches};
use crate::config::{QueueConfig, Update};
use crate::timing::{Cause, Count, Delay, Hardware, Question};

/// How a B or BL turned out.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Resolution {
    pub address: u32,
    pub taken: bool,
    pub mispredicted: bool,
}

/// A branch after which all is thrown away when it completes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Recovery {
    branch: Index,
    /// `Entries::owed`, without the wrong path.
    owed: Resources,
    /// The next entry is a `Stray`, which stays.
    has_stray: bool,
}

/// Indices run on, so that a commit changes little. Two windows are compared with theirs counted from the oldest.
#[derive(Clone, Default)]
pub struct Window {
    entries: Entries,
    accesses: Accesses,
    /// The entries that are no accesses.
    computations: u16,
    /// The branches that are yet to be counted, or to train the predictor.
    branches: Vec<(Index, Resolution)>,
    recovery: Option<Recovery>,
    pub units: Units,
    /// Ports that loads took in the last cycle: commit runs before they are released.
    busy_ports: u8,
}

impl PartialEq for Window {
    fn eq(&self, other: &Self) -> bool {
        self.essence() == other.essence()
    }
}

impl Eq for Window {}

impl Hash for Window {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.essence().hash(hasher);
    }
}

impl Window {
    /// All that tells it from another.
    fn essence(&self) -> impl Eq + Hash + '_ {
        let Self { entries, accesses, computations: _, branches, recovery, units, busy_ports } = self;
        let oldest = entries.oldest();
        let branches = Each(branches.iter().map(move |(index, resolution)| (index - oldest, resolution)));
        let recovery = recovery.map(|recovery| Recovery { branch: recovery.branch - oldest, ..recovery });
        (entries.essence(), accesses.essence(oldest), branches, recovery, units.essence(oldest), busy_ports)
    }

    pub fn reserve(&mut self, config: &QueueConfig) {
        self.entries.reserve((config.window + config.load_store_queue).into());
        self.accesses.reserve(config.load_store_queue.into());
        self.units.reserve(config.issue_width.into());
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.entries.list.len()
    }

    #[inline(always)]
    pub fn is_drained(&self) -> bool {
        self.computations == 0
    }

    /// With issue in order, nothing enters after a computation that lacks an operand.
    #[inline(always)]
    pub fn accepts(&self, config: &QueueConfig, switches: Switches) -> bool {
        self.computations < config.window
            && self.accesses.len() < config.load_store_queue.into()
            && (switches.out_of_order || self.entries.stuck().is_none())
    }

    #[inline(always)]
    pub fn unresolved_branches(&self) -> usize {
        self.branches.len()
    }

    #[inline(always)]
    pub fn begin_instruction(&mut self, accesses: u8) {
        self.entries.is_step_new = true;
        if accesses > 0 {
            self.accesses.grow_older(accesses);
        }
    }

    /// `address` is asked for only if it is a load or store.
    #[inline(always)]
    pub fn dispatch(&mut self, micro: Micro, address: impl FnOnce() -> Address) {
        let (index, is_store) = (self.entries.end(), micro.unit == Unit::Store);
        if micro.unit.is_memory() {
            self.entries.push(micro, self.accesses.push(index, is_store, address()));
        } else {
            self.computations += 1;
            self.entries.push(micro, 0);
        }
    }

    /// The youngest entry is a `Stray`.
    pub fn keep_stray(&mut self) {
        self.recovery.iter_mut().for_each(|recovery| recovery.has_stray = true);
    }

    /// The youngest entry is a branch that went this way.
    pub fn resolve(&mut self, branch: Resolution, model: &QueuePipeline, hardware: &mut impl Hardware) {
        if branch.mispredicted || model.predictor.has_tables() {
            self.branches.push((self.entries.end() - 1, branch));
            if model.switches.update == Update::Decode {
                self.report(self.entries.end() - 1, model, hardware);
            }
        }
    }

    /// All that follows the youngest entry is on the wrong path.
    pub fn diverge(&mut self) {
        self.recovery = Some(Recovery { branch: self.entries.end() - 1, owed: self.entries.owed, has_stray: false });
    }

    /// Counts a branch, and trains the predictor with it.
    #[inline(never)]
    fn report(&mut self, index: Index, model: &QueuePipeline, hardware: &mut impl Hardware) {
        let Some(place) = self.branches.iter().position(|(branch, _)| *branch == index) else { return };
        let (_, Resolution { address, taken, mispredicted }) = self.branches.remove(place);
        if model.predictor.has_tables() {
            hardware.ask(Question::Train { address, taken, place: place as u16 });
        }
        if mispredicted {
            hardware.count(Count::Misprediction);
        }
    }

    /// Gives whether anything changed.
    #[inline(always)]
    pub fn commit(&mut self, model: &QueuePipeline, switches: Switches, hardware: &mut impl Hardware) -> bool {
        let (mut count, mut stores, mut follows_access) = (0, 0, false);
        while let Some(unit) = self.entries.finished() {
            // A computation right after a load or store commits with it, even past the width.
            let rides_along = follows_access && !unit.is_memory();
            if count >= usize::from(model.config.commit_width) && !rides_along {
                break;
            }
            follows_access = unit.is_memory();
            if follows_access {
                if let Some(age) = (unit == Unit::Store).then(|| self.accesses.unwritten()).flatten() {
                    if self.busy_ports + stores == switches.memory_ports {
                        break;
                    }
                    stores += 1;
                    let wait = Delay::from(hardware.ask(Question::Store(age))).cycles - model.store_latency;
                    if wait > 0 {
                        self.hold_store(wait);
                        break;
                    }
                }
                self.accesses.remove_oldest();
            } else {
                self.computations -= 1;
                if unit == Unit::Branch && switches.update == Update::Commit {
                    self.report(self.entries.oldest(), model, hardware);
                }
            }
            self.entries.list.remove_oldest();
            count += 1;
        }
        std::mem::take(&mut self.busy_ports) > 0 || count > 0
    }

    /// The oldest entry has reached dl1, and holds up all that follows until the backlog has room for it.
    #[cold]
    fn hold_store(&mut self, cycles: u64) {
        let index = self.entries.oldest();
        self.accesses.hold();
        self.entries.list[index].stage = Stage::Executing;
        self.units.hold(index, cycles);
    }

    /// Gives whether anything completed, and whether a mispredicted branch was among it.
    #[inline(always)]
    pub fn complete(
        &mut self,
        model: &QueuePipeline,
        switches: Switches,
        hardware: &mut impl Hardware,
    ) -> (bool, bool) {
        let (mut completed, mut recovered) = (false, false);
        while let Some(index) = self.units.take_due() {
            completed = true;
            if self.recovery.is_some() {
                recovered |= self.complete_on_wrong_path(index);
            }
            let Entry { unit, access, .. } = self.entries.list[index];
            if unit.is_memory() {
                self.accesses.complete(access);
            } else if switches.update == Update::Writeback && unit == Unit::Branch {
                self.report(index, model, hardware);
            }
            self.entries.complete(index, switches.out_of_order);
        }
        (completed, recovered)
    }

    /// Gives whether the entry is the branch that ends that path.
    #[inline(never)]
    fn complete_on_wrong_path(&mut self, index: Index) -> bool {
        let Some(Recovery { branch, owed, has_stray }) = &mut self.recovery else { return false };
        if index != *branch {
            *owed &= !if index < *branch { self.entries.results_up_to(index, *branch) } else { 0 };
            return false;
        }
        self.entries.owed = *owed;
        self.entries.squash_after(index, *has_stray);
        self.accesses.keep(&self.entries);
        self.computations = (self.len() - self.accesses.len()) as u16;
        let end = self.entries.end();
        self.branches.retain(|(index, _)| *index < end);
        self.units.keep_before(end);
        self.recovery = None;
        true
    }

    /// Gives whether anything was ready.
    #[inline(always)]
    pub fn issue(&mut self, config: &QueueConfig, switches: Switches, hardware: &mut impl Hardware) -> bool {
        let Self { entries, accesses, units, busy_ports, .. } = self;
        accesses.release_loads(entries, switches.perfect_disambiguation, hardware);
        if !entries.any_is_ready() {
            return false;
        }
        // The commonest case: every machine has a slot and an ALU.
        if let Some(index) = entries.start_lone_computation() {
            units.start(index, 1);
            return true;
        }
        let (mut slots, mut alus) = (config.issue_width, switches.alus);
        // One with an interval of a cycle is free again in the next, and so is not listed as busy.
        let mut quick_multipliers = 0;
        entries.offer(
            #[inline(always)]
            |index, entry| {
                let is_alu = entry.unit.is_alu();
                if slots == 0 || is_alu && alus == 0 {
                    return false;
                }
                entry.stage = if is_alu {
                    alus -= 1;
                    units.start(index, 1);
                    Stage::Executing
                } else if entry.unit == Unit::Store {
                    Stage::Done
                } else if entry.unit == Unit::Load {
                    if *busy_ports == switches.memory_ports {
                        return false;
                    }
                    *busy_ports += 1;
                    units.start(index, accesses.load(entry.access, config, hardware));
                    Stage::Executing
                } else if entry.unit == Unit::Multiplier {
                    if quick_multipliers + units.busy_multipliers.len() == usize::from(config.multipliers) {
                        return false;
                    }
                    match config.multiply_interval {
                        1 => quick_multipliers += 1,
                        interval => units.busy_multipliers.push(interval),
                    }
                    units.start(index, config.multiply_latency.into());
                    Stage::Executing
                } else {
                    units.start(index, 1);
                    Stage::Executing
                };
                slots -= 1;
                true
            },
        );
        true
    }

    /// Why nothing can enter, and how many instructions ago the one to blame came.
    pub fn holdup(&self, config: &QueueConfig) -> (Cause, u8) {
        if let Some((index, cause)) = self.accesses.oldest_late() {
            return (cause, self.entries.steps_ago(index));
        }
        let awaited = (!config.out_of_order).then(|| self.entries.awaited()).flatten();
        let blocker = awaited.unwrap_or(self.entries.oldest());
        if blocker == self.entries.end() {
            return (Cause::Interlock, 0);
        }
        let cause =
            if self.entries.list[blocker].unit == Unit::Multiplier { Cause::Multiply } else { Cause::Interlock };
        (cause, self.entries.steps_ago(blocker))
    }
}
