//! What a script does at each node of a path, worked out for any host.

use super::frame::{Helper, Side};
use crate::exec::jit::memo::gist::Way;
use crate::exec::jit::memo::known_hits::KnownHits;
use crate::exec::jit::memo::plan::{Comparison, LogView};
use crate::exec::jit::memo::tables::{Outcome, Tree};
use crate::measure::meter::Offset;
use crate::timing::memory::access::Access;
use crate::timing::memory::cache::{Cache, Indexing};
use crate::timing::memory::hierarchy::Hierarchy;
use crate::timing::predictors::Places;
use crate::timing::{Answer, Delay, Question};

/// A script finds an answer by itself where its test holds, and else by a call.
pub struct Step {
    pub node: u32,
    pub answer: i32,
    pub quickly: Option<Test>,
    pub call: Call,
}

/// A function, and its two arguments.
#[derive(Clone, Copy)]
pub struct Call(pub Helper, pub u32, pub u32);

pub enum Test {
    Data(DataTest),
    /// The block is a known hit, and each of these lines is used.
    Code {
        block: u32,
        lines: Vec<(Side, Indexing, u32)>,
    },
    Compared(Vec<Comparison>),
    /// `target` must be the first in its set of the branch target buffer.
    Predict {
        places: Places,
        target: Option<u32>,
    },
    Train {
        places: Places,
        target: Option<u32>,
    },
}

pub struct DataTest {
    pub offset: Offset,
    /// The passage fixes all of it but its address, unless it comes from an earlier stretch.
    pub sample: Access,
    pub block_bits: u32,
    /// It is a known hit, or may be.
    pub may_be_known: bool,
    /// It may be in the block of the `LatestLoad`, which arrives by this cycle, or just then if it cannot be known.
    pub arrival: Option<i32>,
    pub cache: Option<Indexing>,
    pub tlb: Option<Indexing>,
}

/// Goes along the path to an outcome that the stretch in `view` has just come to.
pub struct Walker<'a> {
    pub tree: &'a Tree,
    pub view: LogView<'a>,
    pub hierarchy: &'a Hierarchy,
    pub known_hits: &'a KnownHits,
    last_fetch: Option<u32>,
    /// A bit for each of the stretch's accesses that a question has named.
    asked: u128,
}

fn indexing(cache: Option<&Cache>) -> Option<Indexing> {
    cache.filter(|cache| cache.minds_hits()).map(Cache::indexing)
}

impl<'a> Walker<'a> {
    pub fn new(tree: &'a Tree, view: LogView<'a>, hierarchy: &'a Hierarchy, known_hits: &'a KnownHits) -> Self {
        Self { tree, view, hierarchy, known_hits, last_fetch: None, asked: 0 }
    }

    /// None if a number is too large.
    pub fn step(&mut self, node: u32, answer: Answer) -> Option<Step> {
        let (question, cycle) = self.tree.question_at(node)?;
        let (cycle, answer_32) = (i32::try_from(cycle + answer).ok().map(|_| cycle as u32)?, answer as i32);
        let (hierarchy, is_hit) = (self.hierarchy, self.hierarchy.settled_answer(&question) == Some(answer));
        let mut data = |way: Way, offset: Offset| {
            let call = Call(Helper::Data, u32::from(offset as u16) | (way as u32) << 16, cycle);
            (self.data_test(way, offset, cycle, Some(answer).filter(|_| !is_hit)).map(Test::Data), call)
        };
        let places = |address| hierarchy.predictor.as_ref()?.bimodal_places(address);
        let (quickly, call) = match question {
            Question::Load(offset) => data(Way::Load, offset),
            Question::Store(offset) => data(Way::Store, offset),
            Question::Translate(offset) => data(Way::Translate, offset),
            Question::Fetch(address) => {
                let test = is_hit.then(|| self.code_test(address));
                self.last_fetch = Some(address);
                (test, Call(Helper::Fetch, address, cycle))
            }
            Question::Predict { address, in_flight } => {
                let target = (answer != 0).then_some(address);
                let test = places(address).filter(|_| answer != 1).map(|places| Test::Predict { places, target });
                (test, Call(Helper::Predict, address, in_flight.into()))
            }
            Question::Train { address, taken, place } => {
                let test = places(address).map(|places| Test::Train { places, target: taken.then_some(address) });
                (test, Call(Helper::Train, address, u32::from(place) | u32::from(taken) << 16))
            }
            Question::SameAddress { first, second, mask } => {
                (Some(Test::Compared(vec![Comparison { first, second, mask, same: answer == 1 }])), Call(Helper::Node, node, 0))
            }
            Question::LatestSame { first, second, among } => {
                (Some(Test::Compared(Comparison::of_latest(first, second, among, answer).collect())), Call(Helper::Node, node, 0))
            }
            _ => (None, Call(Helper::Node, node, 0)),
        };
        Some(Step { node, answer: answer_32, quickly, call })
    }

    /// Those whose pages no step has seen to.
    pub fn unasked(&self, outcome: Outcome) -> Vec<Offset> {
        (0..outcome.accesses as Offset).filter(|offset| self.asked >> offset & 1 == 0).collect()
    }

    fn data_test(&mut self, way: Way, offset: Offset, cycle: u32, miss: Option<Answer>) -> Option<DataTest> {
        let ([_, blocks], sample) = (self.known_hits.glances(), self.view.at(offset));
        self.asked |= u32::try_from(offset).map_or(0, |offset| 1 << offset);
        let is_load = way == Way::Load && self.hierarchy.is_plain(sample);
        let arrival = match miss.map(Delay::from) {
            None => is_load.then_some(cycle as i32 + 1),
            Some(Delay { cycles, from_tlb }) => {
                let earlier = |before: usize| self.view.position.checked_add_signed(isize::from(offset) - before as isize);
                let follows = |before| earlier(before).is_some_and(|at| blocks.block_of(self.view.log[at]) == blocks.block_of(sample));
                Some(cycle as i32 + cycles as i32).filter(|_| is_load && !from_tlb && cycles > self.hierarchy.data.hit_latency() && (1..=2).any(follows))
            }
        };
        (sample.is_aligned() && (miss.is_none() || arrival.is_some())).then(|| DataTest {
            offset,
            sample,
            block_bits: blocks.bits,
            may_be_known: miss.is_none(),
            arrival,
            cache: indexing(self.hierarchy.data.cache.as_ref()).filter(|_| way != Way::Translate),
            tlb: indexing(self.hierarchy.data.tlb.as_ref()),
        })
    }

    fn code_test(&self, address: u32) -> Test {
        let ([blocks, _], hierarchy) = (self.known_hits.glances(), self.hierarchy);
        let line = |(side, cache): (Side, Option<&Cache>)| {
            let indexing = indexing(cache)?;
            // Only fetches use that, and the last one has used this line.
            let is_latest = (side == Side::Itlb || !hierarchy.shares_a_cache())
                && self.last_fetch.is_some_and(|last| (last ^ address) >> indexing.line_bits == 0);
            (!is_latest).then_some((side, indexing, address >> indexing.line_bits))
        };
        let caches = [(Side::Code, hierarchy.code_cache()), (Side::Itlb, hierarchy.code.tlb.as_ref())];
        Test::Code { block: address >> blocks.bits, lines: caches.into_iter().filter_map(line).collect() }
    }
}
