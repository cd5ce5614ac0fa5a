//! What the pipeline did in one passage, from each question to the next. Unlike those of a tree, ways meet again wherever
//! they have the same state at the same instruction. So misses at any of n places need a few times n vertices, and not 2^n.

use rustc_hash::FxHashMap;

use super::tables::{StateNumber, Tables};
use crate::exec::jit::trace::{Passage, Trace};
use crate::measure::meter::Offset;
use crate::timing::memory::bus::Source;
use crate::timing::memory::hierarchy::Hierarchy;
use crate::timing::{Answer, Cause, Count, Hardware, Pipeline, Question};

/// What has one graph: a passage, and a bit for each of its accesses that is no known hit. Only those are asked about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Subject {
    pub passage: Passage,
    pub unknown: u128,
}

/// Its cycles are those between the starts of the two instructions that ask.
#[derive(Clone, Copy)]
pub struct Edge {
    pub to: u32,
    pub cycles: u32,
}

pub enum Vertex {
    /// With an edge for each `Source`.
    Fetch(u32, [Edge; 3]),
    Data {
        is_store: bool,
        offset: Offset,
        edges: Vec<(Answer, Edge)>,
    },
    End(StateNumber),
}

/// How the pipeline comes to a vertex.
#[derive(Clone)]
struct Origin<S> {
    /// Its instruction, and the state and the number of accesses before that.
    index: u8,
    state: S,
    accesses: Offset,
    /// The vertex of the same instruction's question before, and its answer.
    after: Option<(u32, Answer)>,
}

#[derive(Default)]
pub struct Graph<S> {
    /// These two are by the number of the vertex.
    pub vertices: Vec<Vertex>,
    origins: Vec<Origin<S>>,
    roots: FxHashMap<StateNumber, Edge>,
    /// By instruction, the vertices of its first question. Those of the end come last.
    firsts: Vec<Vec<u32>>,
}

/// All that it takes to add to a graph.
pub struct Builder<'a, P: Pipeline> {
    pub subject: Subject,
    pub pipeline: &'a P,
    pub traces: &'a [Trace],
    pub tables: &'a mut Tables<P::State>,
}

/// Gives the answers that are known, and notes the first question that has none. What follows that is of no account.
struct Prompter<'a> {
    hierarchy: &'a Hierarchy,
    unknown: u128,
    /// The last one first.
    given: Vec<Answer>,
    open: Option<Vertex>,
    accesses: Offset,
    cycles: u32,
}

impl Edge {
    const UNTRIED: Self = Self { to: u32::MAX, cycles: 0 };

    #[inline(always)]
    pub fn if_tried(self) -> Option<Self> {
        (self.to != Self::UNTRIED.to).then_some(self)
    }
}

impl Vertex {
    /// The one for an answer, which may be untried.
    #[inline(always)]
    fn edge(&mut self, answer: Answer) -> &mut Edge {
        match self {
            Self::Fetch(_, edges) => &mut edges[Source::from(answer) as usize - Source::Cache as usize],
            Self::Data { edges, .. } => {
                let place = edges.iter().position(|(known, _)| *known == answer).unwrap_or_else(|| {
                    edges.push((answer, Edge::UNTRIED));
                    edges.len() - 1
                });
                &mut edges[place].1
            }
            Self::End(_) => unreachable!("an end is not asked"),
        }
    }
}

impl Hardware for Prompter<'_> {
    fn ask(&mut self, question: Question) -> Answer {
        let hit = self.hierarchy.settled_answer(&question).unwrap_or_default();
        let vertex = match question.map(|age| self.accesses - 1 - age as Offset) {
            Question::Fetch(address) => Vertex::Fetch(address, [Edge::UNTRIED; 3]),
            Question::Load(offset) | Question::Store(offset) if self.unknown >> offset & 1 == 0 => return hit,
            Question::Load(offset) => Vertex::Data { is_store: false, offset, edges: Vec::new() },
            Question::Store(offset) => Vertex::Data { is_store: true, offset, edges: Vec::new() },
            _ => unreachable!("a core on a flash's bus asks nothing else"),
        };
        self.given.pop().unwrap_or_else(|| {
            self.open.get_or_insert(vertex);
            hit
        })
    }

    fn elapse(&mut self, cycles: u64, _: Cause, _: u8) {
        self.cycles += cycles as u32;
    }

    fn count(&mut self, _: Count) {
        unreachable!("a core on a flash's bus counts nothing itself");
    }

    fn wants_causes(&self) -> bool {
        false
    }
}

impl<S: Clone + Eq + std::hash::Hash> Graph<S> {
    #[inline(always)]
    pub fn root(
        &mut self,
        number: StateNumber,
        builder: &mut Builder<impl Pipeline<State = S>>,
        hierarchy: &Hierarchy,
    ) -> Edge {
        self.roots.get(&number).copied().unwrap_or_else(|| {
            let state = builder.tables.states[number as usize].clone();
            let edge = self.extend(Origin { index: 0, state, accesses: 0, after: None }, builder, hierarchy);
            *self.roots.entry(number).or_insert(edge)
        })
    }

    #[inline(always)]
    pub fn after(
        &mut self,
        (vertex, answer): (u32, Answer),
        builder: &mut Builder<impl Pipeline<State = S>>,
        hierarchy: &Hierarchy,
    ) -> Edge {
        self.vertices[vertex as usize].edge(answer).if_tried().unwrap_or_else(|| {
            let origin = Origin { after: Some((vertex, answer)), ..self.origins[vertex as usize].clone() };
            let edge = self.extend(origin, builder, hierarchy);
            *self.vertices[vertex as usize].edge(answer) = edge;
            edge
        })
    }

    fn add(&mut self, vertex: Vertex, origin: Origin<S>) -> u32 {
        self.vertices.push(vertex);
        self.origins.push(origin);
        self.vertices.len() as u32 - 1
    }

    /// Runs the pipeline to its next question.
    #[cold]
    fn extend(
        &mut self,
        mut origin: Origin<S>,
        builder: &mut Builder<impl Pipeline<State = S>>,
        hierarchy: &Hierarchy,
    ) -> Edge {
        let Subject { passage, unknown } = builder.subject;
        let earlier = std::iter::successors(origin.after, |(vertex, _)| self.origins[*vertex as usize].after);
        let given = earlier.map(|(_, answer)| answer).collect();
        let mut prompter = Prompter { hierarchy, unknown, given, open: None, accesses: origin.accesses, cycles: 0 };
        let mut cycles = 0;
        while usize::from(origin.index) < passage.length() {
            let (step, mut state) = (passage.step(builder.traces, origin.index.into()), origin.state.clone());
            prompter.accesses += Offset::from(step.accesses());
            builder.pipeline.step(&mut state, step, &mut prompter);
            if prompter.open.is_some() {
                break;
            }
            origin = Origin { index: origin.index + 1, state, accesses: prompter.accesses, after: None };
            cycles = prompter.cycles;
        }
        self.firsts.resize(passage.length() + 1, Vec::new());
        let (index, is_first) = (usize::from(origin.index), origin.after.is_none());
        let is_same = |vertex: &&u32| is_first && self.origins[**vertex as usize].state == origin.state;
        let to = self.firsts[index].iter().find(is_same).copied().unwrap_or_else(|| {
            let end = || Vertex::End(builder.tables.number(&origin.state, builder.pipeline));
            let new = self.add(prompter.open.unwrap_or_else(end), origin);
            self.firsts[index].extend(is_first.then_some(new));
            builder.tables.vertices += 1;
            new
        });
        Edge { to, cycles }
    }
}
