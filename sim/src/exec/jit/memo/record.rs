//! Runs the pipeline model over a stretch, and adds what it did to the tables.

use arrayvec::ArrayVec;

use super::comparison::Comparison;
use super::replay::Nature;
use super::tables::{Details, Outcome, Start, Tables};
use crate::exec::jit::trace::Trace;
use crate::machine::memory::Memory;
use crate::measure::counts::Tally;
use crate::measure::event::Event;
use crate::measure::meter::{Instruments, Offset};
use crate::timing::memory::interfaces::Arrival;
use crate::timing::wrong_path::Speculation;
use crate::timing::{Answer, Cause, Count, Hardware, Pipeline, Question};

/// More would make stretches longer, but so varied that few would recur.
const MOST_MISSES: u8 = 4;
/// Where any fetch may miss, a stretch with a miss ends at such a multiple, and so does each later one of its passage.
/// They then begin at a few places, and another miss has little to record.
const ALIGNED_ENDS: usize = 8;
const MOST_FETCHED: usize = 16;

struct Recorder<'a, S> {
    tables: &'a mut Tables<S>,
    instruments: &'a mut Instruments,
    memory: &'a Memory,
    /// Answers that the hierarchy has given already, to the questions that the tree holds.
    given: std::vec::IntoIter<(u32, Answer)>,
    /// The log position and cycle at which the stretch began.
    position: usize,
    began: &'a mut u64,
    splits_waits: bool,
    accesses: Offset,
    checkpoints: u8,
    wrong_guesses: u32,
    guesses: u8,
    cycles: u64,
    tally: Tally,
    comparisons: Vec<Comparison>,
    /// The blocks whose fetches have hit since the last miss, and would hit again with nothing changed.
    fetched: ArrayVec<u32, MOST_FETCHED>,
    /// That holds only while fetches stay within an aligned range of so many bits.
    order_bits: u32,
    block_bits: u32,
    misses: u8,
    /// The misses of fetches recur with the code, so they end no stretch.
    has_regular_fetches: bool,
}

impl<S> Recorder<'_, S> {
    /// The answer, if it follows from earlier ones.
    fn implied(&mut self, question: Question<Offset>) -> Option<Answer> {
        let hierarchy = &self.instruments.hierarchy;
        match question {
            Question::Fetch(address) if self.fetched.iter().rev().any(|block| *block == address >> self.block_bits) => {
                hierarchy.settled_answer(&question)
            }
            Question::Guess(_) => {
                self.guesses += 1;
                Some((self.wrong_guesses >> (self.guesses - 1) & 1).into())
            }
            Question::SameAddress { first, second, mask } => self
                .comparisons
                .iter()
                .rfind(|known| (known.first, known.second, known.mask) == (first, second, mask))
                .map(|known| known.same.into()),
            _ => None,
        }
    }

    fn is_near_last_fetch(&self, address: u32) -> bool {
        self.fetched.last().is_some_and(|last| u64::from(last << self.block_bits ^ address) >> self.order_bits == 0)
    }

    fn keep_for_profile(&mut self, event: impl FnOnce() -> Event) {
        if self.instruments.profile.is_some() {
            self.tables.events.push(event());
        }
    }

    fn note(&mut self, question: Question<Offset>, answer: Answer) {
        let hierarchy = &self.instruments.hierarchy;
        let missed = hierarchy.is_miss(&question, answer);
        let is_regular = self.has_regular_fetches && matches!(question, Question::Fetch(_));
        self.misses = self.misses.saturating_add((missed && !is_regular).into());
        match question {
            Question::Fetch(address) => {
                let (block, hit) = (address >> self.block_bits, !missed && !hierarchy.code.is_uncached);
                if !hit || self.fetched.is_full() || !self.is_near_last_fetch(address) {
                    self.fetched.clear();
                }
                self.fetched.extend(hit.then_some(block));
            }
            Question::SameAddress { first, second, mask } => {
                self.comparisons.push(Comparison { first, second, mask, same: answer == 1 });
            }
            // A constant that goes through il1 may evict those blocks, or be used more recently.
            Question::Load(_) if hierarchy.bus.unified_cache && hierarchy.settled_answer(&question) != Some(answer) => {
                self.fetched.clear()
            }
            // So may any data access, in a cache that fetches share.
            Question::Load(_) | Question::Store(_) | Question::Speculate(Speculation::Load(_))
                if hierarchy.shares_a_cache() =>
            {
                self.fetched.clear()
            }
            _ => {}
        }
    }
}

impl<S> Hardware for Recorder<'_, S> {
    fn ask(&mut self, question: Question) -> Answer {
        self.tally.count_question(question);
        let mut question = question.map(|age| self.accesses - 1 - age as Offset);
        if let Question::Speculate(Speculation::Begin { checkpoint, .. }) = &mut question {
            *checkpoint = self.checkpoints;
        }
        if let Some(answer) = self.implied(question) {
            return answer;
        }
        let answer = self.given.next().map(|(_, answer)| answer).unwrap_or_else(|| {
            self.instruments.hierarchy.now = *self.began + self.cycles;
            let mut answer = self.instruments.answer(question, self.position, self.memory);
            if self.splits_waits && matches!(question, Question::Load(_) | Question::Store(_)) {
                let wait;
                (wait, answer) = Arrival::split_wait(answer);
                *self.began += wait;
            }
            self.tables.tree.push(Some(question), self.cycles, answer);
            answer
        });
        self.note(question, answer);
        answer
    }

    fn elapse(&mut self, cycles: u64, cause: Cause, instructions_ago: u8) {
        self.cycles += cycles;
        self.keep_for_profile(|| Event::Cycles { cycles, cause, instructions_ago });
    }

    fn count(&mut self, what: Count) {
        self.tally.count(what);
        // Else a long passage would have an outcome for each set of its branches.
        if matches!(what, Count::Misprediction) && self.instruments.hierarchy.predictor.is_some() {
            self.misses = MOST_MISSES;
        }
    }

    fn wants_causes(&self) -> bool {
        self.instruments.profile.is_some()
    }
}

/// A stretch that the tables do not hold to its end.
pub struct Stretch<'a> {
    pub start: Start,
    pub traces: &'a [Trace],
    pub memory: &'a Memory,
    pub position: usize,
    /// A wait that is split off puts it off.
    pub began: &'a mut u64,
    pub nature: Nature,
}

/// Appends the nodes of the branch that has just been begun, and gives its outcome.
#[cold]
pub fn record<P: Pipeline>(
    stretch: Stretch,
    pipeline: &P,
    tables: &mut Tables<P::State>,
    instruments: &mut Instruments,
) -> u32 {
    let Stretch { start, traces, memory, position, began, nature } = stretch;
    let given = tables.tree.path_of(tables.outcomes.len() as u32);
    let mut state = P::State::clone(&tables.states[start.state as usize]);
    let misses_at_random = instruments.hierarchy.has_random_flash_cache();
    let has_regular_fetches = instruments.hierarchy.has_flash_cache() && !misses_at_random;
    let first_event = tables.events.len() as u32;
    let mut recorder = Recorder {
        block_bits: instruments.hierarchy.code_block_bits(),
        order_bits: instruments.hierarchy.code_order_bits(),
        has_regular_fetches,
        tables,
        instruments,
        memory,
        checkpoints: 0,
        wrong_guesses: start.progress.wrong_guesses(),
        guesses: 0,
        given: given.into_iter(),
        position,
        began,
        splits_waits: nature.splits_waits,
        accesses: 0,
        cycles: 0,
        tally: Tally::default(),
        comparisons: Vec::new(),
        fetched: ArrayVec::new(),
        misses: 0,
    };
    for index in start.progress.index()..start.passage.length() {
        let step = start.passage.step(traces, index);
        recorder.accesses += Offset::from(step.accesses());
        recorder.tally.count_step(step);
        recorder.keep_for_profile(|| Event::of_step(step));
        pipeline.step(&mut state, step, &mut recorder);
        recorder.checkpoints += u8::from(step.probe.saves_registers);
        let has_missed = recorder.misses > 0 || start.progress.index() > 0;
        if recorder.misses >= MOST_MISSES || misses_at_random && has_missed && (index + 1) % ALIGNED_ENDS == 0 {
            break;
        }
    }

    let is_blamed_further = |event: &Event| matches!(event, Event::Cycles { instructions_ago, .. } if *instructions_ago > pipeline.longest_blame());
    assert!(!recorder.tables.events[first_event as usize..].iter().any(is_blamed_further), "see `longest_blame`");
    let Recorder { accesses, checkpoints, guesses, cycles, mut tally, .. } = recorder;
    let instructions = std::mem::take(&mut tally.instructions) as u16;
    let next_state = tables.number(&state, pipeline);
    let next_index = ((start.progress.index() + usize::from(instructions)) % start.passage.length()) as u8;
    let accesses = accesses as u16;
    let outcome = Outcome { number: 0, next_state, cycles, instructions, next_index, guesses, accesses, checkpoints };
    tables.add_outcome(outcome, Details { start, tally, events: first_event..tables.events.len() as u32 })
}
