//! Times the log of translated code, in the cheapest of three ways that is exact:
//!
//! 1. A stretch that has often been seen in this pipeline state has a script, or where data settles by region a shortcut.
//! 2. Else its remembered questions are put again, and lead to an outcome.
//! 3. If they lead nowhere yet, the pipeline model runs, and what it does is remembered.

mod gist;
mod guesses;
mod known_hits;
mod latest_load;
mod log_view;
mod outcome_counts;
mod plan;
mod profiled;
mod record;
mod replay;
#[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), path = "no_scripting.rs")]
mod scripting;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod scripts;
mod shortcuts;
mod tables;
mod work;

use std::io;
use std::ops::Range;

use super::trace::{Deadline, Passage, Trace};
use crate::exec::optimisations::{Optimisation, Optimisations};
use crate::machine::memory::Memory;
use crate::measure::meter::{Instruments, Meter};
use crate::timing::memory::access::Access;
use crate::timing::memory::hierarchy::Hierarchy;
use crate::timing::predictors::branch_cache::OpenJump;
use crate::timing::Pipeline;
use guesses::Guesses;
use known_hits::KnownHits;
use latest_load::LatestLoad;
use log_view::LogView;
use outcome_counts::OutcomeCounts;
use plan::Plan;
use profiled::Profiled;
use record::{record, Stretch};
use replay::{Nature, Replay};
use scripting::Scripts;
use shortcuts::{Ahead, Shortcuts};
use tables::{Progress, Start, StateNumber, Tables};

pub struct Memo<P: Pipeline> {
    tables: Tables<P::State>,
    shortcuts: Shortcuts,
    scripts: Option<Scripts>,
    optimisations: Optimisations,
    outcome_counts: OutcomeCounts,
    guesses: Option<Guesses>,
    profiled: Option<Profiled>,
    known_hits: KnownHits,
    nature: Nature,
    takes_shortcuts: bool,
    pub times_filled: u64,
    pub scripts_written: u64,
    /// The latest stretch may have added to the tables.
    has_grown: bool,
    /// dl1's misses when the last batch began.
    misses_before: u64,
    /// The next stretch: its state, its place in the passage, and its first access.
    state: StateNumber,
    progress: Progress,
    position: usize,
    /// For shortcuts: up to here the log holds known hits, from the oldest access that the pipeline may still ask about.
    known_end: usize,
}

impl<P: Pipeline> Memo<P> {
    pub fn new(optimisations: Optimisations, meter: &mut Meter<P>) -> io::Result<Self> {
        let Instruments { hierarchy, profile, .. } = &mut meter.instruments;
        let mut memo = Self {
            tables: Tables::default(),
            shortcuts: Shortcuts::default(),
            scripts: None,
            optimisations,
            outcome_counts: OutcomeCounts::default(),
            guesses: hierarchy.branch_cache.has_entries().then(|| Guesses::new(OpenJump::NONE)),
            profiled: profile.as_ref().map(|_| Profiled::new(meter.pipeline.longest_blame())),
            known_hits: KnownHits::new(hierarchy)?,
            nature: Nature::of(hierarchy),
            takes_shortcuts: optimisations.has(Optimisation::Shortcuts) && hierarchy.settles_by_region(),
            times_filled: 0,
            scripts_written: 0,
            has_grown: false,
            misses_before: 0,
            state: 0,
            progress: Progress::NONE,
            position: 0,
            known_end: 0,
        };
        memo.scripts = memo.new_scripts(&meter.instruments.hierarchy);
        memo.take_state(meter);
        Ok(memo)
    }

    pub fn take_state(&mut self, meter: &Meter<P>) {
        self.state = self.tables.number(&meter.state, &meter.pipeline);
        self.guesses.iter_mut().for_each(|guesses| guesses.open = meter.pipeline.open_jump(&meter.state));
    }

    pub fn state(&self) -> &P::State {
        &self.tables.states[self.state as usize]
    }

    /// Must follow every use of the hierarchy by others.
    pub fn note_changes(&mut self, hierarchy: &mut Hierarchy) {
        self.known_hits.latest_load = LatestLoad::NONE;
        self.known_hits.forget_evicted_code(hierarchy);
        self.known_hits.forget_evicted_data(hierarchy);
    }

    pub fn end_interval(&mut self, traces: &[Trace], instruments: &mut Instruments) {
        self.flush(traces, instruments);
        self.known_hits.forget_pages(&instruments.footprint.pages);
    }

    fn flush(&mut self, traces: &[Trace], instruments: &mut Instruments) {
        let tables = &self.tables;
        self.outcome_counts.flush((&tables.outcomes, &tables.details), &self.shortcuts, traces, instruments);
        if let Some((profiled, profile)) = self.profiled.as_mut().zip(instruments.profile.as_mut()) {
            profiled.catch_up(profile, &|outcome| tables.events_of(outcome));
            profiled.flush(profile, &|outcome| tables.events_of(outcome));
        }
    }

    #[cold]
    pub fn forget(&mut self, traces: &[Trace], meter: &mut Meter<P>) {
        self.flush(traces, &mut meter.instruments);
        let state = self.state().clone();
        (self.tables, self.shortcuts) = Default::default();
        self.guesses.iter_mut().for_each(|guesses| *guesses = Guesses::new(guesses.open));
        self.profiled.iter_mut().for_each(|profiled| *profiled = Profiled::new(meter.pipeline.longest_blame()));
        self.state = self.tables.number(&state, &meter.pipeline);
        self.scripts = self.new_scripts(&meter.instruments.hierarchy);
    }

    /// Times passages whose accesses follow the log's history. Gives how many: the others leave no mark, and leave the log.
    pub fn time(
        &mut self,
        passages: &[Passage],
        traces: &[Trace],
        memory: &Memory,
        meter: &mut Meter<P>,
        deadline: Deadline,
    ) -> usize {
        let is_too_late =
            |passage: Passage, now: u64| deadline.may_be_missed(&traces[passage.trace()], now + P::LONGEST_BACKLOG);
        self.known_hits.counts_pages_ahead = deadline.cycle == u64::MAX;
        (self.position, self.known_end) = (meter.instruments.log.history, 0);
        self.read_ahead_if_missing(&meter.instruments);
        let mut done = 0;
        while done < passages.len() {
            if self.has_grown && (self.tables.is_full() || self.shortcuts.is_full()) {
                self.times_filled += 1;
                self.forget(traces, meter);
            }
            let reached = if self.takes_shortcuts {
                self.extend_known_hits(memory, &mut meter.instruments);
                self.take_shortcuts(passages, &mut done, &mut meter.instruments, (deadline.cycle, &is_too_late))
            } else {
                self.run_scripts(passages, &mut done, memory, &mut meter.instruments, deadline.cycle)
            };
            if let Some(&passage) = passages.get(done) {
                if self.progress == Progress::NONE
                    && reached.is_none()
                    && is_too_late(passage, meter.instruments.hierarchy.now)
                {
                    meter.instruments.log.length = self.position;
                    break;
                }
                self.guess(passage, traces, meter);
                self.time_in_detail(passage, reached, traces, memory, meter, deadline);
                done += usize::from(self.progress == Progress::NONE);
            }
        }
        if let Some((profiled, profile)) = self.profiled.as_mut().zip(meter.instruments.profile.as_mut()) {
            profiled.catch_up(profile, &|outcome| self.tables.events_of(outcome));
        }
        done
    }

    /// Makes the passage's guesses, if it has any and they are yet to be made.
    #[inline(always)]
    fn guess(&mut self, passage: Passage, traces: &[Trace], meter: &mut Meter<P>) {
        let Some(guesses) = self.guesses.as_mut().filter(|_| P::GUESSES && self.progress == Progress::NONE) else {
            return;
        };
        let cache = &mut meter.instruments.hierarchy.branch_cache;
        self.progress = guesses.make(passage, cache).unwrap_or_else(|| {
            let steps = (0..passage.length()).map(|index| passage.step(traces, index));
            guesses.learn(passage, meter.pipeline.guesses(guesses.open, steps), cache);
            guesses.make(passage, cache).expect("it knows them now")
        });
    }

    #[inline]
    fn read_ahead_if_missing(&mut self, instruments: &Instruments) {
        let (dl1, log) = (instruments.hierarchy.data.cache.as_ref(), &instruments.log);
        let misses = dl1.map_or(0, |cache| cache.counts.misses);
        let accesses = &log.entries[log.history..log.length];
        if 8 * (misses - std::mem::replace(&mut self.misses_before, misses)) > accesses.len() as u64 {
            self.known_hits.read_ahead(accesses, dl1);
        }
    }

    /// The first way, for as many passages as it can take. Gives the node that the next stretch has reached, if any.
    #[inline(never)]
    fn take_shortcuts(
        &mut self,
        passages: &[Passage],
        done: &mut usize,
        instruments: &mut Instruments,
        (deadline, is_too_late): (u64, &dyn Fn(Passage, u64) -> bool),
    ) -> Option<u32> {
        let Instruments { hierarchy, log, tally, trail, .. } = instruments;
        let (mut state, mut progress, mut view) =
            (self.state, self.progress, LogView { log: &log.entries, position: self.position });
        let (mut now, mut instructions, mut checkpoints, mut next, mut reached) = (hierarchy.now, 0, 0, *done, None);
        let mut before = passages.get(next.wrapping_sub(1)).copied().unwrap_or_default();
        while let Some(&passage) = passages.get(next) {
            if let Some(guesses) = self.guesses.as_mut().filter(|_| P::GUESSES && progress == Progress::NONE) {
                let is_in_time = deadline == u64::MAX || !is_too_late(passage, now);
                let made = is_in_time.then(|| guesses.make(passage, &mut hierarchy.branch_cache));
                let Some(guessed) = made.flatten() else { break };
                progress = guessed;
            }
            if view.position > self.known_end {
                // Marks have stood in for known hits, which are quicker to check.
                let rest = &log.entries[view.position..log.length];
                self.known_end = view.position + self.known_hits.first_unknown(rest).unwrap_or(rest.len());
            }
            let ahead = Ahead { start: Start { passage, state, progress }, view, known_end: self.known_end };
            let mut shortcut = self.shortcuts.likely(before, ahead.start);
            if !shortcut.surely_holds(ahead, &self.known_hits) {
                hierarchy.now = now;
                let Some(number) = self.find_shortcut(passage, state, progress, view, hierarchy) else { break };
                shortcut = self.shortcuts.numbered(number);
            }
            before = passage;
            if deadline != u64::MAX && progress == Progress::NONE {
                let is_exact = !shortcut.has_work && shortcut.outcome.next_index == 0;
                if if is_exact { now + shortcut.outcome.cycles >= deadline } else { is_too_late(passage, now) } {
                    break;
                }
            }
            if shortcut.has_work {
                let fork = shortcut.work.run((view, now), &mut self.known_hits, hierarchy);
                reached = fork.map(|(node, answer)| self.tables.tree.fork(node, answer));
            }
            let outcome = match reached {
                None => {
                    self.outcome_counts.count_use(shortcut);
                    &shortcut.outcome
                }
                Some(node) => {
                    let outcome = self.tables.tree.outcome_at(node).map(|end| &self.tables.outcomes[end as usize]);
                    let Some(outcome) = outcome.filter(|it| it.accesses <= shortcut.outcome.accesses) else { break };
                    self.outcome_counts.count(outcome.number);
                    reached = None;
                    outcome
                }
            };
            self.profiled.iter_mut().for_each(|profiled| profiled.outcomes.push(outcome.number));
            now += outcome.cycles;
            instructions += u64::from(outcome.instructions);
            checkpoints += usize::from(outcome.checkpoints);
            view.position += usize::from(outcome.accesses);
            state = outcome.next_state;
            if outcome.next_index == 0 {
                (progress, next) = (Progress::NONE, next + 1);
            } else {
                progress = rarely(progress.after(outcome));
            }
        }
        (self.state, self.progress, self.position, *done, hierarchy.now) = (state, progress, view.position, next, now);
        tally.instructions += instructions;
        trail.passed += checkpoints;
        reached
    }

    #[cold]
    fn find_shortcut(
        &mut self,
        passage: Passage,
        state: StateNumber,
        progress: Progress,
        view: LogView,
        hierarchy: &mut Hierarchy,
    ) -> Option<u32> {
        let ahead = Ahead { start: Start { passage, state, progress }, view, known_end: self.known_end };
        if let Some(number) = self.shortcuts.renew_recent(ahead, &mut self.known_hits, hierarchy) {
            return Some(number);
        }
        self.shortcuts.find(self.tables.known_root(ahead.start)?, ahead, &mut self.known_hits, hierarchy)
    }

    /// The other two ways, for one stretch.
    #[inline(never)]
    fn time_in_detail(
        &mut self,
        passage: Passage,
        reached: Option<u32>,
        traces: &[Trace],
        memory: &Memory,
        meter: &mut Meter<P>,
        deadline: Deadline,
    ) {
        let (start, position) = (Start { passage, state: self.state, progress: self.progress }, self.position);
        let (instruments, root, nature) = (&mut meter.instruments, self.tables.root(start), self.nature);
        let (began, known_end) = (instruments.hierarchy.now, self.known_end);
        let mut replay = Replay::new(instruments, &mut self.known_hits, memory, nature, position);
        let replayed = replay.follow(&mut self.tables.tree, reached.unwrap_or(root.node));
        let met_new_page = replay.met_new_page;
        self.has_grown = replayed.is_none() || self.takes_shortcuts;
        let number = replayed.unwrap_or_else(|| {
            let stretch = Stretch { start, traces, memory, position, began, nature };
            let number = record(stretch, &meter.pipeline, &mut self.tables, instruments);
            self.note_changes(&mut instruments.hierarchy);
            number
        });
        let outcome = self.tables.outcomes[number as usize];
        self.outcome_counts.count(number);
        self.profiled.iter_mut().for_each(|profiled| profiled.outcomes.push(number));
        instruments.hierarchy.now = began + outcome.cycles;
        instruments.tally.instructions += u64::from(outcome.instructions);
        instruments.trail.passed += usize::from(outcome.checkpoints);
        (self.state, self.progress) = (outcome.next_state, start.progress.after(&outcome));
        self.position = position + usize::from(outcome.accesses);
        let has_seen_pages = replayed.is_some() && !met_new_page && !nature.settles_by_region;
        let counted = position + if has_seen_pages { outcome.asked.into() } else { 0 };
        self.count_pages(counted.max(known_end)..self.position, memory, instruments);
        if self.takes_shortcuts && replayed.is_some() {
            let (tree, view) = (&self.tables.tree, LogView { log: &instruments.log.entries, position });
            let plan = || Plan::of(tree, outcome, view, &instruments.hierarchy, nature);
            self.shortcuts.offer((start, root), outcome, plan);
        }
        if replayed.is_some() {
            let longest = traces[passage.trace()].weight.cycles(deadline.slowest_access) + P::LONGEST_BACKLOG;
            self.offer_script(start, outcome, position, longest, meter);
        }
    }

    #[inline(always)]
    fn count_pages(&mut self, places: Range<usize>, memory: &Memory, instruments: &mut Instruments) {
        let Instruments { log, footprint, .. } = &*instruments;
        let mut accesses = log.entries.get(places.clone()).unwrap_or_default().iter();
        let is_counted = |access: &Access| access.span_words() == 0 && footprint.has_page(access.address());
        if !self.nature.settles_by_region && accesses.all(is_counted) {
            return;
        }
        for place in places {
            let access = instruments.log.entries[place];
            if !self.known_hits.holds(access) {
                instruments.note_pages(memory, access);
                if self.nature.settles_by_region {
                    self.known_hits.mark(access, memory, instruments);
                }
            }
        }
    }

    #[inline]
    fn extend_known_hits(&mut self, memory: &Memory, instruments: &mut Instruments) {
        if self.known_end < self.position {
            // Accesses before the position may belong to the last interval, so their pages must not be noted again.
            let oldest = self.position - usize::from(self.tables.pending_accesses[self.state as usize]);
            self.known_end = self.known_end.max(oldest);
            let pending = instruments.log.entries[self.known_end..self.position].iter();
            self.known_end += pending.take_while(|access| self.known_hits.holds(**access)).count();
            if self.known_end < self.position {
                return;
            }
        }
        loop {
            let unknown = &instruments.log.entries[self.known_end..instruments.log.length];
            let offset = self.known_hits.first_unknown(unknown);
            self.known_end += offset.unwrap_or(unknown.len());
            if !offset
                .is_some_and(|_| self.known_hits.learn(instruments.log.entries[self.known_end], memory, instruments))
            {
                return;
            }
        }
    }
}

/// Makes the compiler branch, so that the next look-up need not wait for the value.
#[cold]
#[inline(never)]
fn rarely(value: Progress) -> Progress {
    std::hint::black_box(value)
}
