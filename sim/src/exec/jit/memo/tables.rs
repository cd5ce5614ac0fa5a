//! What the pipeline did before, as a tree of its questions for each state and stretch of instructions.

use std::hash::Hash;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::state_hasher::StateHasher;
use crate::exec::jit::trace::{Passage, MOST_GUESSES, MOST_INSTRUCTIONS};
use crate::measure::counts::Tally;
use crate::measure::event::Event;
use crate::measure::meter::Offset;
use crate::timing::{Answer, Pipeline, Question};

/// Past any of these the tables start afresh, which bounds their memory.
const MOST_STATES: usize = 1 << 15;
const MOST_STATE_BYTES: usize = 1 << 26;
const MOST_NODES: usize = 3 << 18;
const MOST_EVENTS: usize = 1 << 22;
const MOST_OUTCOMES: usize = 1 << 17;
const MOST_VERTICES: usize = 1 << 17;
/// Stands for an answer that is too large to be kept in a node, and equals none that is compared with it.
const TOO_LARGE: i32 = -1;

pub const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

pub type StateNumber = u32;

/// How far a passage has been timed: the next instruction, and which of the guesses that are left were wrong.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Progress(pub u32);

impl Progress {
    pub const NONE: Self = Self(0);
    pub const INDEX_BITS: u32 = 7;
    const HAS_GUESSED: u32 = 1 << 31;

    #[inline(always)]
    pub fn guessed(wrong: u32) -> Self {
        Self(Self::HAS_GUESSED | wrong << Self::INDEX_BITS)
    }

    pub fn index(self) -> usize {
        self.0 as usize % (1 << Self::INDEX_BITS)
    }

    /// A bit for each guess, from the next one up.
    pub fn wrong_guesses(self) -> u32 {
        (self.0 & !Self::HAS_GUESSED) >> Self::INDEX_BITS
    }

    #[inline(always)]
    pub fn after(self, outcome: &Outcome) -> Self {
        if outcome.next_index == 0 {
            return Self::NONE;
        }
        Self(self.wrong_guesses() >> outcome.guesses << Self::INDEX_BITS | u32::from(outcome.next_index))
    }
}

const _: () =
    assert!(MOST_INSTRUCTIONS < 1 << Progress::INDEX_BITS && MOST_GUESSES < 31 - Progress::INDEX_BITS as usize);

/// Where a stretch begins. It ends with its passage, or sooner if it meets many misses or a wrong guess.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Start {
    pub passage: Passage,
    pub state: StateNumber,
    pub progress: Progress,
}

impl Start {
    /// It keeps the state clear of the bits in which passages differ most.
    pub const SHIFT: u32 = 20;

    /// Its place in a table of so many bits.
    #[inline(always)]
    pub fn slot(self, bits: u32) -> usize {
        hash(self.without_passage() << Self::SHIFT ^ self.passage.0, bits)
    }

    /// The state in the low word, and the progress in the high one.
    #[inline(always)]
    pub fn without_passage(self) -> u64 {
        u64::from(self.state) | u64::from(self.progress.0) << 32
    }
}

#[inline(always)]
pub fn hash(key: u64, bits: u32) -> usize {
    (key.wrapping_mul(GOLDEN) >> (64 - bits)) as usize
}

#[derive(Clone, Copy)]
pub struct Node {
    /// None at an end.
    pub question: Option<Question<Offset>>,
    /// With this answer, the next node follows. `Tree::forks` has the others. An end has its outcome here.
    answer: i32,
    /// When its question is put, from the start of the stretch.
    pub cycle: u64,
}

impl Node {
    /// One that is `TOO_LARGE` is found among the forks.
    #[inline(always)]
    fn expected(&self) -> Answer {
        self.answer as Answer
    }

    #[inline(always)]
    pub fn outcome(&self) -> u32 {
        self.answer as u32
    }
}

fn narrow(answer: Answer) -> i32 {
    answer.try_into().unwrap_or(TOO_LARGE)
}

/// How a stretch ended.
#[derive(Clone, Copy, Default)]
pub struct Outcome {
    pub number: u32,
    pub next_state: StateNumber,
    pub cycles: u64,
    pub instructions: u16,
    /// Where the next stretch begins in the passage. 0 if that has ended.
    pub next_index: u8,
    /// Those of a `BranchCache` that it holds.
    pub guesses: u8,
    pub accesses: u16,
    /// Those of the `Trail` that it passes.
    pub checkpoints: u8,
}

/// The part of an outcome that is read only at a cut.
pub struct Details {
    pub start: Start,
    /// Without its instructions, which are counted at once.
    pub tally: Tally,
    /// In `Tables::events`.
    pub events: Range<u32>,
}

/// The nodes that were recorded in a row, up to an end.
struct Branch {
    first: u32,
    /// The branch, the node and the answer that it forks from, unless it is a root.
    parent: Option<(u32, u32, Answer)>,
}

#[derive(Default)]
pub struct Tree {
    /// These two are by node.
    pub nodes: Vec<Node>,
    /// The two other answers that came last, and their nodes.
    latest_forks: Vec<[(i32, u32); 2]>,
    forks: FxHashMap<(u32, Answer), u32>,
    /// The answers that nodes expect, where they are `TOO_LARGE`.
    large_answers: FxHashMap<u32, Answer>,
    branches: Vec<Branch>,
}

impl Tree {
    pub fn push(&mut self, question: Option<Question<Offset>>, cycle: u64, answer: Answer) {
        let node = self.nodes.len() as u32;
        if narrow(answer) == TOO_LARGE {
            self.large_answers.insert(node, answer);
            self.forks.insert((node, answer), node + 1);
        }
        self.nodes.push(Node { question, answer: narrow(answer), cycle });
        self.latest_forks.push([(TOO_LARGE, 0); 2]);
    }

    /// The first node of a branch that is yet to be recorded.
    fn begin_branch(&mut self, fork: Option<(u32, Answer)>) -> u32 {
        let branch_of = |node| self.branches.partition_point(|branch| branch.first <= node) as u32 - 1;
        let parent = fork.map(|(node, answer)| (branch_of(node), node, answer));
        let first = self.nodes.len() as u32;
        self.branches.push(Branch { first, parent });
        first
    }

    /// The node after an answer. If there is none, that is the next one to be recorded.
    #[inline(always)]
    pub fn after(&mut self, node: u32, given: Answer) -> u32 {
        if self.nodes[node as usize].expected() == given {
            return node + 1;
        }
        let latest = &self.latest_forks[node as usize];
        match latest[usize::from(latest[0].0 as Answer != given)] {
            (answer, next) if answer as Answer == given => next,
            _ => self.find_fork(node, given),
        }
    }

    /// With its cycle. None at an end.
    pub fn question_at(&self, node: u32) -> Option<(Question<Offset>, u64)> {
        let node = self.nodes[node as usize];
        Some((node.question?, node.cycle))
    }

    #[inline(never)]
    fn find_fork(&mut self, node: u32, given: Answer) -> u32 {
        let next = self.forks.get(&(node, given)).copied().unwrap_or_else(|| {
            let next = self.begin_branch(Some((node, given)));
            self.forks.insert((node, given), next);
            next
        });
        let latest = &mut self.latest_forks[node as usize];
        *latest = [(narrow(given), next), latest[0]];
        next
    }

    /// The questions' nodes that lead to an outcome, with their answers. Branches are numbered as their outcomes are.
    pub fn path_of(&self, outcome: u32) -> Vec<(u32, Answer)> {
        let expected = |node: u32| match self.nodes[node as usize].answer {
            TOO_LARGE => (node, self.large_answers[&node]),
            answer => (node, answer as Answer),
        };
        let mut branch = &self.branches[outcome as usize];
        let next = self.branches.get(outcome as usize + 1).map_or(self.nodes.len() as u32, |next| next.first);
        let mut path = Vec::with_capacity(256);
        path.extend((branch.first..next.saturating_sub(1)).rev().map(expected));
        while let Some((parent, node, answer)) = branch.parent {
            branch = &self.branches[parent as usize];
            path.push((node, answer));
            path.extend((branch.first..node).rev().map(expected));
        }
        path.reverse();
        path
    }
}

#[derive(Default)]
pub struct Tables<S> {
    roots: FxHashMap<Start, u32>,
    pub tree: Tree,
    /// These two are by the number of the outcome.
    pub outcomes: Vec<Outcome>,
    pub details: Vec<Details>,
    /// Kept only for a profile.
    pub events: Vec<Event>,
    /// Those of all graphs, which share the states.
    pub vertices: usize,
    pub states: Vec<S>,
    /// By the state's hash, or the next number that is free. A large state is so hashed only once.
    state_numbers: FxHashMap<u64, StateNumber>,
    state_bytes: usize,
}

impl<S: Clone + Eq + Hash> Tables<S> {
    pub fn is_full(&self) -> bool {
        self.states.len() >= MOST_STATES
            || self.state_bytes >= MOST_STATE_BYTES
            || self.tree.nodes.len() >= MOST_NODES
            || self.outcomes.len() >= MOST_OUTCOMES
            || self.vertices >= MOST_VERTICES
            || self.events.len() >= MOST_EVENTS
    }

    pub fn events_of(&self, outcome: u32) -> &[Event] {
        let Range { start, end } = self.details[outcome as usize].events;
        &self.events[start as usize..end as usize]
    }

    pub fn number(&mut self, state: &S, pipeline: &impl Pipeline<State = S>) -> StateNumber {
        let (mut key, next) = (StateHasher::of(state), self.states.len() as StateNumber);
        loop {
            let number = *self.state_numbers.entry(key).or_insert(next);
            if number == next {
                // A copy takes no more room than it needs.
                self.states.push(state.clone());
                self.state_bytes += size_of::<S>() + pipeline.heap_bytes(&self.states[next as usize]);
                return number;
            } else if self.states[number as usize] == *state {
                return number;
            }
            key = key.wrapping_add(1);
        }
    }

    /// Adds an outcome that no question leads to, and gives its number.
    pub fn add_bare_outcome(&mut self, outcome: Outcome, details: Details) -> u32 {
        self.tree.begin_branch(None);
        self.add_outcome(outcome, details)
    }

    /// Ends the branch that is being recorded, and gives the outcome's number.
    pub fn add_outcome(&mut self, outcome: Outcome, details: Details) -> u32 {
        let number = self.outcomes.len() as u32;
        self.outcomes.push(Outcome { number, ..outcome });
        self.details.push(details);
        self.tree.push(None, outcome.cycles, number.into());
        number
    }

    /// A stretch's first node. If it has none, that is the next one to be recorded.
    #[inline(always)]
    pub fn root(&mut self, start: Start) -> u32 {
        *self.roots.entry(start).or_insert_with(|| self.tree.begin_branch(None))
    }
}
