//! Runs translated code and times it, batch after batch, up to the end of a budget.
//!
//! Translated code cannot tell the time. So near a deadline it runs ahead, and what cannot be timed before that is undone.
//! Brief traces then go the last of the way, and they lead back to a full one after the interrupt.

use super::backend::{Batch, Departure, Entry};
use super::pace::{Risk, FEWEST_CYCLES, LARGEST_BATCH};
use super::trace::{Deadline, Length, Passage, Trace};
use super::{Budget, Jit};
use crate::exec::optimisations::Optimisation;
use crate::isa::cpu::Cpu;
use crate::machine::memory::Memory;
use crate::machine::Machine;
use crate::measure::meter::{Instruments, Meter};
use crate::timing::Pipeline;

/// Running so much effort again costs about as much as a new fallback.
const CHEAP_RERUN: u32 = 1536;
/// The same, where it is unlikely to come to that.
const RARE_RERUN: u32 = 2 * LARGEST_BATCH;
/// Many turns end within so much effort, at a device or a switch. Where that is sure to be in time, they need no fallback.
const SHORT_TURN: u64 = 128;
/// So many brief passages may look for a full trace to go on with.
const LONGEST_RESUMPTION: usize = 32;

/// A state to go back to. `Rooms::backup` has its memory.
pub struct Fallback {
    cpu: Cpu,
    /// That of the passages which have been timed since.
    effort: u32,
    /// Another translation may divide the same instructions otherwise.
    traces: usize,
}

impl<P: Pipeline> Jit<P> {
    /// Runs until the next instruction is the interpreter's, or until one more trace could overrun the budget.
    /// Gives the address of the last instruction that ran.
    pub fn run(&mut self, machine: &mut Machine, meter: &mut Meter<P>, budget: Budget) -> Option<u32> {
        if machine.profiling().is_some() || budget.deadline.cycle < meter.instruments.hierarchy.now + FEWEST_CYCLES {
            self.has_handed_over = false;
            return None;
        }
        self.catch_up(machine, meter);
        self.store.may_change_masks = budget.ignores_masks;
        let mut previous = None;
        self.has_handed_over = self.run_batches(machine, meter, budget, &mut previous);
        self.paths.note_gap();
        self.drop_fallback();
        self.memo.iter().filter(|_| previous.is_some()).for_each(|memo| meter.state.clone_from(memo.state()));
        previous.map(|passage| passage.last_site(&self.store.traces).instruction.at.address)
    }

    /// Gives whether it ended at an instruction that translated code does not run.
    fn run_batches(
        &mut self,
        machine: &mut Machine,
        meter: &mut Meter<P>,
        budget: Budget,
        previous: &mut Option<Passage>,
    ) -> bool {
        let is_resuming = self.store.heat.trace_at(machine.cpu.at) == Some(Length::Brief);
        let mut resumption = if is_resuming { LONGEST_RESUMPTION } else { 0 };
        let mut rejoins = budget.deadline.cycle != u64::MAX;
        let mut last: Option<(Length, Departure)> = None;
        loop {
            let resumes = resumption > 0 && self.store.heat.trace_at(machine.cpu.at) != Some(Length::Full);
            let length = if resumes || self.is_near(meter, budget.deadline) { Length::Brief } else { Length::Full };
            let came_from = last.filter(|(before, _)| *before == length).map(|(_, departure)| departure);
            if came_from.is_none() {
                self.store.follow_mode(machine, length);
                self.paths.note_gap();
                self.drop_fallback();
            }
            let Some(entry) = self.store.entry(machine, meter, rejoins) else { return true };
            came_from.into_iter().for_each(|departure| self.store.link(departure, machine.cpu.at, entry));
            let wanted = if resumes { 1 } else { LARGEST_BATCH };
            let (effort @ 1.., risk) = self.next_batch(length, wanted, previous.is_none(), meter, budget) else {
                return false;
            };
            self.provide_for(risk, machine);
            let batch @ Batch { departure, passages: count, .. } = self.run_batch(entry, effort, machine, meter);
            if previous.is_none() && count > 0 {
                self.memo.iter_mut().for_each(|memo| memo.take_state(meter, self.passages[0]));
            }
            let timed = self.time(batch, length, &machine.memory, meter, (budget.deadline, risk));
            let passages = &self.passages[..timed];
            *previous = passages.last().copied().or(*previous);
            let has_sample = length == Length::Full && self.paths.note(passages);
            (last, rejoins) = (Some((length, departure)), resumes);
            resumption = if resumes { resumption - timed } else { 0 };
            if timed < count {
                let rest = self.paces[length as usize].note_overrun(timed) * self.passages[timed].length() - 1;
                self.fall_back(machine, meter);
                if length == Length::Brief || !self.store.optimisations.has(Optimisation::BriefTraces) {
                    self.rest = rest;
                    return false;
                }
                self.brief_until = budget.deadline.cycle;
                continue;
            }
            if has_sample {
                self.join_paths(machine, meter);
            }
            if departure == Departure::Interpret {
                self.store.note_handover(machine, meter);
                return true;
            }
        }
    }

    fn runs_ahead(&self) -> bool {
        self.memo.is_some() && self.store.optimisations.has(Optimisation::RunningAhead)
    }

    /// Whether a full trace is likely not to end before the deadline.
    fn is_near(&self, meter: &Meter<P>, deadline: Deadline) -> bool {
        if deadline.cycle == u64::MAX || !self.store.optimisations.has(Optimisation::BriefTraces) {
            return false;
        }
        let left = deadline.cycle.saturating_sub(meter.instruments.hierarchy.now + P::LONGEST_BACKLOG);
        match self.runs_ahead() {
            _ if deadline.cycle == self.brief_until => true,
            true => self.paces[Length::Full as usize].needs(left),
            false => left <= self.store.bounds(Length::Full).weight.cycles(deadline.slowest_access),
        }
    }

    /// Its effort. The last passage may begin with any less than that made.
    fn next_batch(&self, length: Length, wanted: u32, is_first: bool, meter: &Meter<P>, budget: Budget) -> (u32, Risk) {
        let (Instruments { tally, hierarchy, .. }, bounds) = (&meter.instruments, self.store.bounds(length));
        let most = budget.instructions.saturating_sub(tally.instructions + bounds.instructions - 1).min(wanted.into());
        if budget.deadline.cycle == u64::MAX {
            return (most as u32, Risk::None);
        }
        let left = budget.deadline.cycle.saturating_sub(hierarchy.now);
        let [longest, slowest_unit] =
            [bounds.weight, bounds.weight_of_effort].map(|it| it.cycles(budget.deadline.slowest_access));
        let spare = left.checked_sub(P::LONGEST_BACKLOG + 1 + longest);
        if most == 0 || spare.is_some_and(|spare| spare >= most * slowest_unit) {
            return (most as u32, Risk::None);
        }
        let sure = spare.map_or(0, |spare| 1 + spare / slowest_unit);
        let (effort, risk) = if self.runs_ahead() && !(is_first && sure >= SHORT_TURN) {
            self.paces[length as usize].batch(length, most, left, sure)
        } else {
            (sure, Risk::None)
        };
        (effort as u32, risk)
    }

    /// Follows whatever the interpreter has done.
    fn catch_up(&mut self, machine: &mut Machine, meter: &mut Meter<P>) {
        let is_outdated = self.store.is_outdated(&machine.memory, meter.instruments.tally.instructions);
        if let Some(memo) = &mut self.memo {
            memo.note_changes(&mut meter.instruments.hierarchy);
            if is_outdated {
                memo.forget(&self.store.traces, meter);
            }
        }
        if is_outdated {
            self.store.clear(&mut machine.memory);
            self.paths.forget();
        }
    }

    fn run_batch(&mut self, entry: Entry, effort: u32, machine: &mut Machine, meter: &mut Meter<P>) -> Batch {
        let Instruments { log, trail, .. } = &mut meter.instruments;
        log.trim();
        trail.clear();
        self.store.run(entry, effort, machine, &mut self.passages, log, trail)
    }

    /// Gives how many of the passages it could time before the deadline.
    fn time(
        &mut self,
        batch: Batch,
        length: Length,
        memory: &Memory,
        meter: &mut Meter<P>,
        (deadline, risk): (Deadline, Risk),
    ) -> usize {
        let minded = Deadline { cycle: if risk == Risk::None { u64::MAX } else { deadline.cycle }, ..deadline };
        let (passages, traces, began) =
            (&self.passages[..batch.passages], &self.store.traces, meter.instruments.hierarchy.now);
        let timed = match &mut self.memo {
            Some(memo) => memo.time(passages, traces, memory, meter, minded),
            None => time_each_step(passages, traces, memory, meter),
        };
        let hierarchy = &meter.instruments.hierarchy;
        assert!(hierarchy.now <= deadline.cycle, "a passage took longer than its weight allows");
        let effort =
            batch.effort - passages[timed..].iter().map(|passage| passage.last_site(traces).effort_so_far).sum::<u32>();
        if deadline.cycle != u64::MAX {
            self.paces[length as usize].note(timed, effort, hierarchy.now - began);
        }
        self.fallback.iter_mut().for_each(|fallback| fallback.effort = fallback.effort.saturating_add(effort));
        self.timed += timed as u64;
        timed
    }

    fn provide_for(&mut self, risk: Risk, machine: &Machine) {
        let traces = self.store.traces.len();
        let longest_rerun = if risk == Risk::Slight { RARE_RERUN } else { CHEAP_RERUN };
        let serves = |old: &Fallback| old.traces == traces && old.effort <= longest_rerun;
        if risk != Risk::None && !self.fallback.as_ref().is_some_and(serves) {
            self.store.rooms.begin_backup(&machine.memory);
            self.fallback = Some(Fallback { cpu: machine.cpu.clone(), effort: 0, traces });
        }
    }

    fn drop_fallback(&mut self) {
        self.fallback = None;
        self.store.rooms.backup.end();
    }

    /// Brings the machine to the end of the last passage that was timed.
    fn fall_back(&mut self, machine: &mut Machine, meter: &mut Meter<P>) {
        let Fallback { cpu, mut effort, .. } = self.fallback.take().expect("only a batch at risk is cut short");
        machine.cpu = cpu;
        self.store.rooms.backup.restore(&mut machine.memory);
        meter.instruments.log.trim();
        while effort > 0 {
            let entry = self.store.entry(machine, meter, false).expect("it has run before");
            effort -= self.run_batch(entry, effort.min(LARGEST_BATCH), machine, meter).effort;
            meter.instruments.log.length = meter.instruments.log.history;
        }
        self.undone += 1;
    }

    #[cold]
    fn join_paths(&mut self, machine: &mut Machine, meter: &Meter<P>) {
        for (old, trace) in self.paths.join(&self.store.traces, machine.set) {
            if self.store.optimisations.has(Optimisation::JoinedTraces) {
                self.store.replace(old, trace, machine, meter);
                self.joined += 1;
            }
        }
    }
}

/// What `Memo::time` must equal.
fn time_each_step<P: Pipeline>(passages: &[Passage], traces: &[Trace], memory: &Memory, meter: &mut Meter<P>) -> usize {
    let log = &mut meter.instruments.log;
    let logged = log.entries[log.history..log.length].to_vec();
    log.length = log.history;
    let mut accesses = logged.into_iter();
    for step in passages.iter().flat_map(|passage| (0..passage.length()).map(|index| passage.step(traces, index))) {
        meter.instruments.footprint.note_instruction(step.instruction);
        for access in accesses.by_ref().take(step.accesses().into()) {
            meter.instruments.note_pages(memory, access);
            meter.instruments.log.push(access);
        }
        meter.retire(step, memory);
    }
    passages.len()
}
