//! Runs translated code and times it, batch after batch, up to the end of a budget.
//!
//! Translated code cannot tell the time. So near a deadline it runs ahead, and what cannot be timed before that is undone.
//! Brief traces then go the last of the way, and they lead back to a full one after the interrupt.

use super::backend::{Departure, Entry};
use super::pace::{Risk, LARGEST_BATCH};
use super::trace::{Deadline, Length, Passage, Trace};
use super::{Budget, Jit};
use crate::exec::optimisations::Optimisation;
use crate::isa::cpu::Cpu;
use crate::machine::memory::Memory;
use crate::machine::Machine;
use crate::measure::meter::{Instruments, Meter};
use crate::timing::Pipeline;

/// Running so many passages again costs about as much as a new fallback.
const CHEAP_RERUN: usize = 16;
/// The same, where it is unlikely to come to that.
const RARE_RERUN: usize = 96;
/// So many brief passages may look for a full trace to go on with.
const LONGEST_RESUMPTION: usize = 32;

/// A state to go back to. `Rooms::backup` has its memory.
pub struct Fallback {
    cpu: Cpu,
    /// Those that have been timed since.
    passages: usize,
    /// Another translation may divide the same instructions otherwise.
    traces: usize,
}

impl<P: Pipeline> Jit<P> {
    /// Runs until the next instruction is the interpreter's, or until one more trace could overrun the budget.
    /// Gives the address of the last instruction that ran.
    pub fn run(&mut self, machine: &mut Machine, meter: &mut Meter<P>, budget: Budget) -> Option<u32> {
        if machine.profiling().is_some() {
            return None;
        }
        self.catch_up(machine, meter);
        self.store.may_change_masks = budget.ignores_masks;
        let mut previous = None;
        self.has_handed_over = self.run_batches(machine, meter, budget, &mut previous);
        self.paths.note_gap();
        self.drop_fallback();
        self.memo.iter().filter(|_| previous.is_some()).for_each(|memo| meter.state.clone_from(memo.state()));
        previous
    }

    /// Gives whether it ended at an instruction that translated code does not run.
    fn run_batches(
        &mut self,
        machine: &mut Machine,
        meter: &mut Meter<P>,
        budget: Budget,
        previous: &mut Option<u32>,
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
            let (room @ 1.., risk) = self.next_batch(length, meter, budget) else { return false };
            self.provide_for(risk, machine);
            let (departure, count) = self.run_batch(entry, if resumes { 1 } else { room }, machine, meter);
            if previous.is_none() && count > 0 {
                self.memo.iter_mut().for_each(|memo| memo.take_state(meter));
            }
            let timed = self.time(count, length, &machine.memory, meter, (budget.deadline, risk));
            let (passages, traces) = (&self.passages[..timed], &self.store.traces);
            *previous = passages.last().map(|passage| passage.last_address(traces)).or(*previous);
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
        let needed = if self.runs_ahead() {
            self.paces[Length::Full as usize].cycles_of_last_passages()
        } else {
            self.store.bounds(Length::Full).weight.cycles(deadline.slowest_access)
        };
        deadline.cycle == self.brief_until
            || meter.instruments.hierarchy.now + P::LONGEST_BACKLOG + needed >= deadline.cycle
    }

    fn next_batch(&self, length: Length, meter: &Meter<P>, budget: Budget) -> (usize, Risk) {
        let (Instruments { tally, hierarchy, .. }, bounds) = (&meter.instruments, self.store.bounds(length));
        let most = budget.instructions.saturating_sub(tally.instructions) / bounds.instructions;
        let left = budget.deadline.cycle.saturating_sub(hierarchy.now + P::LONGEST_BACKLOG + 1);
        let longest = bounds.weight.cycles(budget.deadline.slowest_access);
        self.paces[length as usize].batch(length, most, left, longest, self.runs_ahead())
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

    fn run_batch(
        &mut self,
        entry: Entry,
        room: usize,
        machine: &mut Machine,
        meter: &mut Meter<P>,
    ) -> (Departure, usize) {
        let Instruments { log, trail, .. } = &mut meter.instruments;
        log.trim();
        trail.clear();
        self.store.run(entry, machine, &mut self.passages[..room], log, trail)
    }

    /// Gives how many of the passages it could time before the deadline.
    fn time(
        &mut self,
        count: usize,
        length: Length,
        memory: &Memory,
        meter: &mut Meter<P>,
        (deadline, risk): (Deadline, Risk),
    ) -> usize {
        let minded = Deadline { cycle: if risk == Risk::None { u64::MAX } else { deadline.cycle }, ..deadline };
        let (passages, traces, began) = (&self.passages[..count], &self.store.traces, meter.instruments.hierarchy.now);
        let timed = match &mut self.memo {
            Some(memo) => memo.time(passages, traces, memory, meter, minded),
            None => time_each_step(passages, traces, memory, meter),
        };
        let Instruments { hierarchy, log, .. } = &meter.instruments;
        assert!(hierarchy.now <= deadline.cycle, "a passage took longer than its weight allows");
        self.paces[length as usize].note(timed, log.length - log.history, hierarchy.now - began);
        self.fallback.iter_mut().for_each(|fallback| fallback.passages += timed);
        self.timed += timed as u64;
        timed
    }

    fn provide_for(&mut self, risk: Risk, machine: &Machine) {
        let traces = self.store.traces.len();
        let longest_rerun = if risk == Risk::Slight { RARE_RERUN } else { CHEAP_RERUN };
        let serves = |old: &Fallback| old.traces == traces && old.passages <= longest_rerun;
        if risk != Risk::None && !self.fallback.as_ref().is_some_and(serves) {
            self.store.rooms.begin_backup(&machine.memory);
            self.fallback = Some(Fallback { cpu: machine.cpu.clone(), passages: 0, traces });
        }
    }

    fn drop_fallback(&mut self) {
        self.fallback = None;
        self.store.rooms.backup.end();
    }

    /// Brings the machine to the end of the last passage that was timed.
    fn fall_back(&mut self, machine: &mut Machine, meter: &mut Meter<P>) {
        let Fallback { cpu, mut passages, .. } = self.fallback.take().expect("only a batch at risk is cut short");
        machine.cpu = cpu;
        self.store.rooms.backup.restore(&mut machine.memory);
        meter.instruments.log.trim();
        while passages > 0 {
            let entry = self.store.entry(machine, meter, false).expect("it has run before");
            passages -= self.run_batch(entry, passages.min(LARGEST_BATCH), machine, meter).1;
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
