//! Drives a pipeline with the instructions that ran, against the real hierarchy.

use super::address_trace::AddressTrace;
use super::counts::{read_counts, Counts, Tally};
use super::event::Event;
use super::footprint::Footprint;
use super::live::{Live, SureFetches};
use super::profile::Profile;
use super::trail::Trail;
use crate::isa::instruction::{Instruction, Location};
use crate::machine::host::clock::Clock;
use crate::machine::memory::Memory;
use crate::machine::Machine;
use crate::timing::memory::access::Access;
use crate::timing::memory::hierarchy::Hierarchy;
use crate::timing::probe::Probe;
use crate::timing::wrong_path::{Slot, Speculation, WrongPath};
use crate::timing::{bits_of, Answer, Cause, Count, Hardware, Pipeline, Question, Step};

const HAS_WRONG_PATH: &str = "a pipeline that speculates has a wrong path";

/// Names a data access by its distance from a position in the log.
pub type Offset = i16;

/// The latest data accesses, in program order.
pub struct AccessLog {
    pub entries: Box<[Access; Self::CAPACITY]>,
    pub length: usize,
    /// So many are always kept, which is all that the pipeline can name.
    pub history: usize,
}

impl AccessLog {
    pub const LONGEST_HISTORY: usize = 1 << 11;
    pub const CAPACITY: usize = 1 << 16;

    fn new(history: usize) -> Self {
        assert!(history <= Self::LONGEST_HISTORY);
        let entries = vec![Access::default(); Self::CAPACITY].try_into().expect("it has that length");
        Self { entries, length: history, history }
    }

    #[inline]
    pub fn push(&mut self, access: Access) {
        self.entries[self.length] = access;
        self.length += 1;
    }

    #[inline]
    pub fn at(&self, position: usize, offset: Offset) -> Access {
        self.entries[position.wrapping_add_signed(offset.into()) % Self::CAPACITY]
    }

    /// The answer to `Question::SameAddress`.
    #[inline(always)]
    pub fn are_same(&self, position: usize, first: Offset, second: Offset, mask: i8) -> bool {
        (self.at(position, first).address() ^ self.at(position, second).address()) & mask as u32 == 0
    }

    /// The answer to `Question::LatestSame`, for a first access with this address.
    #[inline(always)]
    pub fn latest_same(&self, position: usize, address: u32, second: Offset, among: u32) -> Answer {
        let is_same = |before: &usize| self.at(position, second - *before as Offset).address() == address;
        bits_of(among).find(is_same).map_or(0, |before| before as Answer + 1)
    }

    /// Makes one span of the latest accesses.
    pub fn join(&mut self, words: u8) {
        self.length -= usize::from(words);
        let first = self.entries[self.length];
        self.push(Access::span(!first.is_store(), first.address(), words));
    }

    /// Forgets all but the history.
    pub fn trim(&mut self) {
        self.entries.copy_within(self.length - self.history..self.length, 0);
        self.length = self.history;
    }
}

/// All that timing changes, apart from the pipeline's own state.
pub struct Instruments {
    pub hierarchy: Hierarchy,
    pub tally: Tally,
    pub log: AccessLog,
    pub footprint: Footprint,
    pub profile: Option<Profile>,
    pub trail: Trail,
    pub sure_fetches: SureFetches,
    wrong_path: Option<WrongPath>,
}

impl Instruments {
    /// Counts the pages of an access that was made. A stray one may have gone anywhere.
    #[inline(always)]
    pub fn note_pages(&mut self, memory: &Memory, access: Access) {
        if !access.is_stray() || memory.check(access.address(), access.is_store()).is_ok() {
            self.footprint.note_page(access.address());
        }
        if let Some(further_words) = access.span_words().checked_sub(1) {
            self.footprint.note_page(access.address().wrapping_add(4 * further_words));
        }
    }

    /// The same, for an access that is no span and whose page is mostly counted.
    #[inline(always)]
    pub fn note_new_pages(&mut self, memory: &Memory, access: Access) {
        if !self.footprint.has_page(access.address()) {
            self.note_pages(memory, access);
        }
    }

    /// Puts a question whose accesses are counted from `position` in the log.
    #[inline]
    pub fn answer(&mut self, question: Question<Offset>, position: usize, memory: &Memory) -> Answer {
        match question {
            Question::Speculate(speculation) => self.speculate(&speculation, position, memory),
            _ => self.answer_on_right_path(question, position),
        }
    }

    #[inline]
    fn answer_on_right_path(&mut self, question: Question<Offset>, position: usize) -> Answer {
        let log = &self.log;
        match question {
            Question::SameAddress { first, second, mask } => log.are_same(position, first, second, mask).into(),
            Question::LatestSame { first, second, among } => {
                log.latest_same(position, log.at(position, first).address(), second, among)
            }
            _ => self.hierarchy.answer(question.map(|offset| log.at(position, offset))),
        }
    }

    pub fn speculated(&self, slot: Slot) -> Access {
        self.wrong_path.as_ref().map_or(Access::default(), |path| path.access(slot))
    }

    /// These two answer `Speculation::Begin` and `Speculation::Execute`.
    #[inline]
    pub fn begin_wrong_path(&mut self, branch: u32, thumb: bool, checkpoint: u8) -> Answer {
        let path = self.wrong_path.as_mut().expect(HAS_WRONG_PATH);
        path.begin(Location::aligned(branch, thumb), self.trail.restore(checkpoint));
        0
    }

    #[inline(never)]
    pub fn run_wrong_path(&mut self, first: u32, count: u8, memory: &Memory) -> Answer {
        let path = self.wrong_path.as_mut().expect(HAS_WRONG_PATH);
        path.execute(first, count, |address| self.trail.word_at(memory, address)).into()
    }

    #[inline(never)]
    pub fn speculate(&mut self, speculation: &Speculation<Offset>, position: usize, memory: &Memory) -> Answer {
        let Self { hierarchy, log, wrong_path, .. } = self;
        let path = wrong_path.as_mut().expect(HAS_WRONG_PATH);
        match *speculation {
            Speculation::Begin { branch, thumb, checkpoint } => self.begin_wrong_path(branch, thumb, checkpoint),
            Speculation::Execute { first, count } => self.run_wrong_path(first, count, memory),
            Speculation::Load(slot) => hierarchy.answer(Question::Load(path.access(slot))),
            Speculation::Translate(slot) => hierarchy.answer(Question::Translate(path.access(slot))),
            Speculation::LatestSame { slot, second, among } => {
                log.latest_same(position, path.access(slot).address(), second, among)
            }
            Speculation::LatestStore(slot) => path.latest_store(slot).map_or(0, |store| Answer::from(store) + 1),
        }
    }
}

#[inline(always)]
pub(super) fn from_end(question: Question) -> Question<Offset> {
    question.map(|age| -1 - age as Offset)
}

/// For a pipeline whose latest accesses are the last in the log, and that executes no wrong path.
impl Hardware for Instruments {
    #[inline]
    fn ask(&mut self, question: Question) -> Answer {
        self.tally.count_question(question);
        self.answer_on_right_path(from_end(question), self.log.length)
    }

    #[inline]
    fn elapse(&mut self, cycles: u64, cause: Cause, instructions_ago: u8) {
        self.hierarchy.now += cycles;
        if let Some(profile) = &mut self.profile {
            profile.note(Event::Cycles { cycles, cause, instructions_ago });
        }
    }

    #[inline]
    fn count(&mut self, what: Count) {
        self.tally.count(what);
    }
}

pub struct Meter<P: Pipeline> {
    pub pipeline: P,
    pub state: P::State,
    pub instruments: Instruments,
    /// Whether a pipeline's wish for one span in place of several words is granted. No count depends on it.
    pub joins_words: bool,
    /// It hears only of what passes through `retire`, and takes no spans.
    pub trace: Option<AddressTrace>,
    /// Where firmware may change the clock, time is counted beside cycles.
    pub clock: Option<Clock>,
}

impl<P: Pipeline> Meter<P> {
    pub fn new(pipeline: P, hierarchy: Hierarchy, profile: Option<Profile>) -> Self {
        let (tally, footprint, sure_fetches) = Default::default();
        let (log, wrong_path) = (AccessLog::new(pipeline.reach()), pipeline.wrong_path());
        let trail = Trail::new(if wrong_path.is_some() { AccessLog::CAPACITY } else { 0 });
        let instruments = Instruments { hierarchy, tally, log, footprint, profile, trail, sure_fetches, wrong_path };
        Self { pipeline, state: P::State::default(), instruments, joins_words: true, trace: None, clock: None }
    }

    pub fn probe(&self, instruction: &Instruction) -> Probe {
        let probe = self.pipeline.probe(instruction);
        Probe { joins_words: probe.joins_words && self.joins_words, ..probe }
    }

    /// Times the instruction that the machine has just run.
    #[inline]
    pub fn retire_latest(&mut self, step: Step, machine: &Machine) {
        if step.probe.saves_registers {
            self.instruments.trail.clear();
            self.instruments.trail.save(&machine.cpu);
        }
        self.retire(step, &machine.memory);
    }

    /// Times an instruction whose accesses are the last in the log.
    #[inline(always)]
    pub fn retire(&mut self, step: Step, memory: &Memory) {
        if let Some(trace) = &mut self.trace {
            let log = &self.instruments.log;
            trace
                .note(step.instruction.at.address, &log.entries[log.length - usize::from(step.accesses())..log.length]);
        }
        self.instruments.tally.count_step(step);
        if let Some(profile) = &mut self.instruments.profile {
            profile.note(Event::of_step(step));
        }
        self.pipeline.step(&mut self.state, step, &mut Live(&mut self.instruments, memory));
        self.instruments.trail.passed += usize::from(step.probe.saves_registers);
    }

    pub fn counts(&self) -> Counts {
        let mut counts = read_counts::<P>(&self.instruments.tally, &self.instruments.hierarchy);
        counts.extend(self.clock.map(|clock| ("clock_ticks", Some(clock.ticks_at(self.instruments.hierarchy.now)))));
        counts
    }
}
