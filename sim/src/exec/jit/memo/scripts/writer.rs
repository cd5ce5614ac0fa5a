//! Writes one script: its beginning, a step for each node of its path, and its end.

use std::ops::Range;

use super::code::Operation::{Add, And, Or, ShiftLeft, ShiftRight, Xor};
use super::code::Reg::{self, A, B, C};
use super::code::Relation::{self, Equal, NotBelow, Unequal};
use super::code::Size::{self, Long, Word};
use super::code::{Code, Encode, Jump, Place, Value};
use super::frame::field;
use super::gate::{go_on, Routines};
use super::helpers::Helper;
use super::timeline::Hits;
use super::Sample;
use crate::exec::jit::memo::comparison::Comparison;
use crate::exec::jit::memo::replay::Way;
use crate::exec::jit::memo::tables::{Outcome, Progress, Start};
use crate::machine::memory::PAGE;
use crate::measure::meter::Offset;
use crate::timing::memory::access::Access;
use crate::timing::wrong_path::Speculation;
use crate::timing::Question;

/// A node, and the answer that the path has there.
#[derive(Clone, Copy)]
pub struct Step {
    pub node: u32,
    pub question: Question<Offset>,
    pub cycle: i32,
    pub answer: i32,
}

/// What mostly runs goes to `hot`, and the rest to `cold`.
pub struct Writer<'a> {
    pub sample: &'a Sample<'a>,
    pub routines: Routines,
    pub hot: Code,
    pub cold: Code,
    /// The jumps of the present test that lead to the cold code after it.
    failures: Vec<Jump>,
    pub last_fetch: Option<u32>,
    /// `Sample::own_code`, until a step may have evicted any of it.
    pub present: &'a [Range<u32>],
    hits: Hits,
    /// A bit for each of the stretch's accesses that a question has named.
    asked: u128,
}

pub fn logged(offset: Offset) -> Place {
    Reg::Log.at(size_of::<Access>() as i32 * i32::from(offset))
}

impl<'a> Writer<'a> {
    pub fn new(sample: &'a Sample, routines: Routines, [hot, cold]: [Code; 2]) -> Self {
        Self {
            sample,
            routines,
            hot,
            cold,
            failures: Vec::new(),
            last_fetch: None,
            present: sample.own_code,
            hits: Hits::default(),
            asked: 0,
        }
    }

    pub fn point(&mut self, jump: Jump, target: usize) {
        if jump.0 > self.cold.origin { &mut self.cold } else { &mut self.hot }.point(jump, target);
    }

    pub fn fail_if(&mut self, size: Size, left: impl Into<Value>, relation: Relation, right: impl Into<Value>) {
        let jump = self.hot.jump_if(size, left, relation, right);
        self.fail_by(jump);
    }

    pub fn fail_by(&mut self, jump: Jump) {
        self.failures.push(jump);
    }

    /// Leads the failures so far to the cold code that follows. Gives whether there are any.
    pub fn catch(&mut self) -> bool {
        let has_any = !self.failures.is_empty();
        while let Some(jump) = self.failures.pop() {
            self.point(jump, self.cold.here());
        }
        has_any
    }

    /// Calls a helper in the cold code if a test has failed, with its first argument, and then goes on.
    pub fn mend(&mut self, helper: Helper, argument: u32, then: impl FnOnce(&mut Code)) {
        if self.catch() {
            self.cold.copy(Word, A, argument);
            self.cold.call(self.routines.helpers[helper as usize]);
            then(&mut self.cold);
            let _ = self.cold.jump_to(self.hot.here());
        }
    }

    /// Goes to `otherwise` unless the stretch has this start.
    pub fn begin(&mut self, start: Start, otherwise: usize) {
        for (actual, wanted) in [(Reg::Passage.at(0).into(), start.passage.0), (Value::In(C), start.without_passage())]
        {
            let wanted = i32::try_from(wanted).map_or_else(
                |_| {
                    self.hot.set(A, wanted);
                    Value::In(A)
                },
                Value::Constant,
            );
            let _ = self.hot.go_if(Long, actual, Unequal, wanted, otherwise);
        }
    }

    /// Leaves unless the passage surely ends in time. A script that `only_looks` needs time only for itself, since
    /// it can give up where it would call a helper.
    pub fn mind_deadline(&mut self, only_looks: bool) {
        self.hot.locate(A, Reg::Began.at(self.sample.longest));
        let otherwise = if only_looks { self.cold.here() } else { self.routines.leave };
        let _ = self.hot.go_if(Long, A, NotBelow, field!(deadline), otherwise);
        if only_looks {
            self.cold.locate(A, Reg::Began.at(self.sample.outcome.cycles));
            let _ = self.cold.go_if(Long, A, NotBelow, field!(deadline), self.routines.leave);
            self.cold.store(Long, field!(late), Reg::Passage);
            let _ = self.cold.jump_to(self.hot.here());
        }
    }

    /// With the wrong guesses in `C`, goes on if they give this start, and else to the script of the one that they give.
    pub fn expect_guesses(&mut self, start: Start) {
        let _ = self.hot.go_if(Word, C, Unequal, start.progress.wrong_guesses(), self.cold.here());
        self.hot.set(C, start.without_passage());
        self.cold.apply(Long, C, ShiftLeft, 32 + Progress::INDEX_BITS);
        self.cold.set(A, Start { progress: Progress::guessed(0), ..start }.without_passage());
        self.cold.apply(Long, C, Or, A);
        go_on(&mut self.cold);
    }

    pub fn note_start(&mut self) {
        self.hot.store(Long, field!(start), C);
    }

    /// Goes on if the step's node has got its answer. Gives the jump that any other one takes.
    pub fn take_fork(&mut self, step: Step) -> Jump {
        self.hits.note_told();
        self.hot.go_if(Long, A, Unequal, step.answer, self.routines.fork)
    }

    /// Must follow each step, and stands in for one that another script has.
    pub fn pass(&mut self, step: Step) {
        if self.sample.may_evict_code(step) {
            self.present = &[];
        }
        self.hits.pass(self.sample, step);
        match step.question {
            Question::Fetch(address) => self.last_fetch = Some(address),
            Question::Load(offset @ 0..) | Question::Store(offset @ 0..) | Question::Translate(offset @ 0..) => {
                self.asked |= 1 << offset
            }
            _ => {}
        }
    }

    /// Gives the same as `take_fork`, unless its answer is sure.
    pub fn step(&mut self, step: Step) -> Option<Jump> {
        if self.is_present(step) || self.hits.repeats(self.sample, step) {
            return None;
        }
        self.hits.prepare(&mut self.hot, self.sample, step);
        let before = self.hot.here();
        let call = self.test(step);
        let is_tested = self.hot.here() != before;
        self.catch();
        if let Some((helper, first, second)) = call {
            let code = if is_tested { &mut self.cold } else { &mut self.hot };
            code.copy(Word, A, first);
            code.copy(Word, C, second);
            code.call(self.routines.helpers[helper as usize]);
        }
        if is_tested {
            let _ = self.cold.go_if(Long, A, Equal, step.answer, self.hot.here());
        } else {
            let _ = self.hot.go_if(Long, A, Unequal, step.answer, self.cold.here());
        }
        self.hits.tell(&mut self.cold);
        self.cold.copy(Word, B, step.node);
        Some(self.cold.jump_to(self.routines.fork))
    }

    /// Writes what finds the step's answer with no call, if anything does. Gives the call that finds any answer,
    /// unless its own cold code leaves that in `A`.
    fn test(&mut self, step: Step) -> Option<(Helper, u32, u32)> {
        let (sample, hierarchy) = (self.sample, self.sample.hierarchy);
        let mut data = |helper, way, offset: Offset| {
            self.test_data(way, offset, step);
            (helper, offset as u32, step.cycle as u32)
        };
        Some(match step.question {
            Question::Load(offset) if sample.is_constant(offset) => {
                self.test_constant(offset, step);
                (Helper::Constant, offset as u32, step.cycle as u32)
            }
            Question::Load(offset) if sample.nature.splits_waits => data(Helper::AwaitedLoad, Way::Load, offset),
            Question::Store(offset) if sample.nature.splits_waits => data(Helper::AwaitedStore, Way::Store, offset),
            Question::Load(offset) => data(Helper::Load, Way::Load, offset),
            Question::Store(offset) => data(Helper::Store, Way::Store, offset),
            Question::Translate(offset) => data(Helper::Translate, Way::Translate, offset),
            Question::Fetch(address) => {
                match hierarchy.has_flash_cache() {
                    true => self.test_flash_fetch(address, step),
                    false => self.test_fetch(address, step),
                }
                (Helper::Fetch, address, step.cycle as u32)
            }
            Question::Predict { address, in_flight } => self
                .test_prediction(address, in_flight, step.answer)
                .then_some((Helper::Predict, address, in_flight.into()))?,
            Question::Train { address, taken, place } => {
                self.train(address, taken, place);
                (Helper::Train, address, 2 * u32::from(place) + u32::from(taken))
            }
            Question::SameAddress { first, second, mask } => {
                self.compare([Comparison { first, second, mask, same: step.answer == 1 }].into_iter());
                self.catch();
                self.cold.copy(Word, A, 1 - step.answer);
                return None;
            }
            Question::LatestSame { first, second, among } => {
                self.compare(Comparison::of_latest(first, second, among, step.answer as u64));
                (Helper::Node, step.node, 0)
            }
            Question::Speculate(Speculation::Begin { branch, thumb, checkpoint }) => {
                (Helper::BeginWrongPath, branch | u32::from(thumb), checkpoint.into())
            }
            Question::Speculate(Speculation::Execute { first, count }) => (Helper::RunWrongPath, first, count.into()),
            Question::Speculate(_) | Question::Guess(_) => (Helper::Node, step.node, 0),
        })
    }

    /// All have the same first access.
    fn compare(&mut self, comparisons: impl Iterator<Item = Comparison>) {
        for (index, Comparison { first, second, mask, same }) in comparisons.enumerate() {
            let fails = if same { Unequal } else { Equal };
            if index == 0 || mask != -1 {
                self.hot.copy(Word, A, logged(first));
            }
            if mask == -1 {
                self.fail_if(Word, A, fails, logged(second));
            } else {
                self.hot.apply(Word, A, Xor, logged(second));
                self.hot.apply(Word, A, And, i32::from(mask));
                self.fail_if(Word, A, fails, 0);
            }
        }
    }

    pub fn end(&mut self, outcome: Outcome, is_profiled: bool) {
        self.hits.tell(&mut self.hot);
        self.count_pages(outcome.accesses);
        let count = A.at(size_of::<u64>() * outcome.number as usize);
        self.hot.copy(Long, A, field!(counts));
        self.fail_if(Long, count, Equal, 0);
        self.hot.add_to_long(count, 1);
        self.mend(Helper::CountFirst, outcome.number, |_| {});
        let hot = &mut self.hot;
        if is_profiled {
            hot.copy(Long, A, field!(profiled));
            hot.store(Word, A.at(0), outcome.number);
            hot.add_to_long(field!(profiled), size_of::<u32>() as i32);
        }
        hot.apply(Long, Reg::Began, Add, outcome.cycles as i32);
        hot.locate(Reg::Log, logged(outcome.accesses as Offset));
        hot.add_to_long(field!(instructions), outcome.instructions.into());
        if outcome.checkpoints > 0 {
            hot.add_to_long(field!(checkpoints), outcome.checkpoints.into());
        }
        let start = self.sample.start;
        hot.set(
            C,
            Start { state: outcome.next_state, progress: start.progress.after(&outcome), ..start }.without_passage(),
        );
        if outcome.next_index == 0 {
            hot.apply(Long, Reg::Passage, Add, size_of_val(&start.passage) as i32);
            let _ = self.hot.go_if(Long, Reg::Passage, NotBelow, field!(passages_end), self.routines.leave);
        }
        go_on(&mut self.hot);
    }

    /// For the accesses that no step has seen to.
    fn count_pages(&mut self, accesses: u16) {
        let asked = self.asked;
        for (index, offset) in (0..accesses as Offset).filter(|offset| asked >> offset & 1 == 0).enumerate() {
            if index == 0 {
                self.hot.copy(Long, B, field!(tables.pages));
                self.hot.copy(Long, C, field!(tables.interval));
            }
            let last_word = self.sample.logged(offset).span_words().checked_sub(1);
            for further_bytes in [0].into_iter().chain(last_word.map(|word| 4 * word)) {
                self.hot.copy(Word, A, logged(offset));
                if further_bytes > 0 {
                    self.hot.apply(Word, A, Add, further_bytes);
                }
                self.hot.apply(Word, A, ShiftRight, PAGE.ilog2());
                self.fail_if(Long, C, Unequal, B.item(A, Long));
            }
        }
        self.mend(Helper::CountPages, accesses.into(), |_| {});
    }
}
