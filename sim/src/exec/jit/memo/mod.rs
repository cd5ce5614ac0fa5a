//! Times the log of translated code, in the cheapest of three ways that is exact:
//!
//! 1. A stretch that has often been seen in this pipeline state has a script, which finds its outcome.
//! 2. Else its remembered questions are put again, and lead to an outcome.
//! 3. If they lead nowhere yet, the pipeline model runs, and what it does is remembered.
//!
//! A passage whose code a flash's cache has lost by chance takes none of them, but one of the `walks`.

mod comparison;
mod graph;
mod guesses;
mod known_hits;
mod latest_load;
mod outcome_counts;
mod profiled;
mod record;
mod replay;
#[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), path = "no_scripting.rs")]
mod scripting;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod scripts;
mod state_hasher;
mod tables;
mod walks;

use std::io;
use std::ops::Range;

use super::trace::{Deadline, Passage, Trace};
use crate::exec::optimisations::Optimisations;
use crate::machine::memory::Memory;
use crate::measure::meter::{Instruments, Meter};
use crate::timing::memory::hierarchy::Hierarchy;
use crate::timing::Pipeline;
use guesses::Guesses;
use known_hits::KnownHits;
use latest_load::LatestLoad;
use outcome_counts::OutcomeCounts;
use profiled::Profiled;
use record::{record, Stretch};
use replay::{Nature, Replay};
use scripting::Scripts;
use tables::{Progress, Start, StateNumber, Tables};
use walks::{Finding, Walks, SHORTEST_WALK};

const FIRST_STATES: usize = 64;

pub struct Memo<P: Pipeline> {
    tables: Tables<P::State>,
    scripts: Option<Scripts>,
    optimisations: Optimisations,
    outcome_counts: OutcomeCounts,
    guesses: Option<Guesses>,
    walks: Walks<P::State>,
    profiled: Option<Profiled>,
    known_hits: KnownHits,
    nature: Nature,
    pub times_filled: u64,
    pub scripts_written: u64,
    pub times_walked: u64,
    /// dl1's misses when the last batch began.
    misses_before: u64,
    /// By the low bits of a trace's number, the state in which it last followed the interpreter.
    first_states: [StateNumber; FIRST_STATES],
    /// The next stretch: its state, its place in the passage, and its first access.
    state: StateNumber,
    progress: Progress,
    position: usize,
}

impl<P: Pipeline> Memo<P> {
    pub fn new(optimisations: Optimisations, meter: &mut Meter<P>) -> io::Result<Self> {
        let Instruments { hierarchy, profile, .. } = &meter.instruments;
        let mut memo = Self {
            tables: Tables::default(),
            scripts: None,
            optimisations,
            outcome_counts: OutcomeCounts::default(),
            guesses: hierarchy.branch_cache.has_entries().then(Guesses::default),
            walks: Walks::default(),
            profiled: profile.as_ref().map(|_| Profiled::new(meter.pipeline.longest_blame())),
            known_hits: KnownHits::new(hierarchy)?,
            nature: Nature::of::<P>(&meter.instruments, optimisations),
            times_filled: 0,
            scripts_written: 0,
            times_walked: 0,
            misses_before: 0,
            first_states: [0; FIRST_STATES],
            state: 0,
            progress: Progress::NONE,
            position: 0,
        };
        memo.scripts = memo.new_scripts(&meter.instruments.hierarchy);
        memo.take_state(meter, Passage::default());
        Ok(memo)
    }

    /// A handler mostly begins in the same state as the last time.
    pub fn take_state(&mut self, meter: &Meter<P>, first: Passage) {
        let latest = &mut self.first_states[first.trace() % FIRST_STATES];
        if self.tables.states.get(*latest as usize) != Some(&meter.state) {
            *latest = self.tables.number(&meter.state, &meter.pipeline);
        }
        self.state = *latest;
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
        self.outcome_counts.flush((&tables.outcomes, &tables.details), traces, instruments);
        if let Some((profiled, profile)) = self.profiled.as_mut().zip(instruments.profile.as_mut()) {
            profiled.catch_up(profile, &|outcome| tables.events_of(outcome));
            profiled.flush(profile, &|outcome| tables.events_of(outcome));
        }
    }

    #[cold]
    pub fn forget(&mut self, traces: &[Trace], meter: &mut Meter<P>) {
        self.flush(traces, &mut meter.instruments);
        let state = self.state().clone();
        (self.tables, self.walks) = Default::default();
        self.guesses.iter_mut().for_each(|guesses| *guesses = Guesses::default());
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
        self.position = meter.instruments.log.history;
        if !self.nature.settles_by_region {
            self.read_ahead_if_missing(&meter.instruments);
        }
        let mut done = 0;
        while done < passages.len() {
            let reached = self.run_scripts(passages, &mut done, memory, &mut meter.instruments, deadline.cycle);
            let Some(&passage) = passages.get(done) else { break };
            let longest = traces[passage.trace()].weight.cycles(deadline.slowest_access) + P::LONGEST_BACKLOG;
            if self.progress == Progress::NONE
                && reached.is_none()
                && meter.instruments.hierarchy.now + longest >= deadline.cycle
            {
                meter.instruments.log.length = self.position;
                break;
            }
            let is_at_start = self.progress == Progress::NONE && reached.is_none();
            if self.nature.walks && is_at_start && passage.length() >= SHORTEST_WALK {
                let finding = self.walk_if_lacking(passage, traces, memory, meter);
                if finding != Finding::Known {
                    done += usize::from(finding == Finding::Lacking);
                    continue;
                }
            }
            self.guess(passage, traces, meter);
            self.time_in_detail((passage, longest), reached, traces, memory, meter);
            done += usize::from(self.progress == Progress::NONE);
        }
        if let Some((profiled, profile)) = self.profiled.as_mut().zip(meter.instruments.profile.as_mut()) {
            profiled.catch_up(profile, &|outcome| self.tables.events_of(outcome));
        }
        done
    }

    /// Makes the passage's guesses, if it has any and they are yet to be made.
    #[inline(always)]
    fn guess(&mut self, passage: Passage, traces: &[Trace], meter: &mut Meter<P>) {
        let Some(guesses) = self.guesses.as_mut().filter(|_| self.progress == Progress::NONE) else {
            return;
        };
        let open = meter.pipeline.open_jump(&self.tables.states[self.state as usize]);
        let branches = || meter.pipeline.guesses(open, (0..passage.length()).map(|index| passage.step(traces, index)));
        self.progress = guesses.make((passage, open), &mut meter.instruments.hierarchy.branch_cache, branches);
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

    /// The other two ways, for one stretch of a passage that takes at most so many cycles.
    #[inline(never)]
    fn time_in_detail(
        &mut self,
        (passage, longest): (Passage, u64),
        reached: Option<u32>,
        traces: &[Trace],
        memory: &Memory,
        meter: &mut Meter<P>,
    ) {
        let (start, position) = (Start { passage, state: self.state, progress: self.progress }, self.position);
        let (instruments, nature) = (&mut meter.instruments, self.nature);
        let mut replay = Replay::new(instruments, &mut self.known_hits, memory, nature, position);
        let first = reached.unwrap_or_else(|| self.tables.root(start));
        let replayed = replay.follow(&mut self.tables.tree, first);
        let mut began = replay.began;
        let number = replayed.unwrap_or_else(|| {
            let stretch = Stretch { start, traces, memory, position, began: &mut began, nature };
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
        self.count_pages(position..self.position, memory, instruments);
        if replayed.is_some() {
            self.offer_script(start, outcome, position, longest, meter);
        } else {
            self.forget_if_full(traces, meter);
        }
    }

    #[inline]
    fn forget_if_full(&mut self, traces: &[Trace], meter: &mut Meter<P>) {
        if self.tables.is_full() {
            self.times_filled += 1;
            self.forget(traces, meter);
        }
    }

    #[inline(always)]
    fn count_pages(&mut self, places: Range<usize>, memory: &Memory, instruments: &mut Instruments) {
        for place in places {
            let access = instruments.log.entries[place];
            self.known_hits.count_pages(access, self.nature.settles_by_region, memory, instruments);
        }
    }
}
