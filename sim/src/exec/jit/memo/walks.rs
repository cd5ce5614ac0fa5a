//! A flash's cache that draws its victims loses ever new sets of a passage's lines, and a tree would need an outcome
//! for each set. So a passage that lacks any of its own code walks through a graph instead.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::graph::{Builder, Graph, Subject, Vertex};
use super::replay::Replay;
use super::tables::{Details, Outcome, Start, StateNumber, Tables};
use super::Memo;
use crate::exec::jit::trace::{Passage, Trace};
use crate::machine::memory::Memory;
use crate::measure::counts::Tally;
use crate::measure::meter::Meter;
use crate::timing::memory::hierarchy::Hierarchy;
use crate::timing::{Pipeline, Question};

/// A shorter passage has so few lines that scripts for all their sets are quicker.
pub const SHORTEST_WALK: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Finding {
    /// The passage has been timed.
    Lacking,
    /// Its own code is all there, but was not all known hits, so no script has been tried.
    Learnt,
    Known,
}

/// What is the same in all walks of a passage.
struct Outline {
    /// Rows of the blocks of known hits that hold its instructions in flash.
    own_code: Vec<Range<u32>>,
    /// It counts all but cycles and fetches.
    outcome: Outcome,
}

#[derive(Default)]
pub struct Walks<S> {
    outlines: FxHashMap<Passage, Outline>,
    graphs: FxHashMap<Subject, Graph<S>>,
}

impl Outline {
    #[cold]
    fn of<S: Clone + Eq + std::hash::Hash>(
        passage: Passage,
        traces: &[Trace],
        tables: &mut Tables<S>,
        hierarchy: &Hierarchy,
        block_bits: u32,
    ) -> Self {
        let (mut tally, mut accesses, mut blocks) = (Tally::default(), 0, Vec::new());
        for step in (0..passage.length()).map(|index| passage.step(traces, index)) {
            tally.count_step(step);
            accesses += u16::from(step.accesses());
            let in_flash = step.instruction.addresses().step_by(2).filter(|half| hierarchy.flash().contains(half));
            blocks.extend(in_flash.map(|half| half >> block_bits));
        }
        blocks.sort_unstable();
        let rows = blocks.chunk_by(|block, next| next - block <= 1);
        let instructions = std::mem::take(&mut tally.instructions) as u16;
        let outcome = Outcome { instructions, accesses, ..Outcome::default() };
        let details = Details { start: Start { passage, ..Start::default() }, tally, events: 0..0 };
        Self {
            own_code: rows.map(|row| row[0]..row[row.len() - 1] + 1).collect(),
            outcome: Outcome { number: tables.add_bare_outcome(outcome, details), ..outcome },
        }
    }
}

impl<S> Walks<S> {
    /// For a passage that has been found not to lack any of it.
    pub fn own_code(&self, passage: Passage) -> Option<&[Range<u32>]> {
        self.outlines.get(&passage).map(|outline| &outline.own_code[..])
    }
}

/// Counts the pages of so many accesses, and gives `Subject::unknown`.
#[inline(always)]
fn unknown_accesses(replay: &mut Replay, accesses: u16) -> u128 {
    let Replay { instruments, known_hits, memory, nature, position, .. } = replay;
    let mut unknown = 0;
    for offset in 0..usize::from(accesses) {
        let access = instruments.log.entries[*position + offset];
        if !known_hits.holds(access) || nature.must_answer(access) {
            known_hits.count_pages(access, nature.settles_by_region, memory, instruments);
            unknown |= u128::from(!known_hits.holds(access) || nature.must_answer(access)) << offset;
        }
    }
    unknown
}

/// Gives the state at the end.
#[inline(never)]
fn walk<P: Pipeline>(
    graph: &mut Graph<P::State>,
    state: StateNumber,
    mut builder: Builder<P>,
    replay: &mut Replay,
) -> StateNumber {
    let mut edge = graph.root(state, &mut builder, &replay.instruments.hierarchy);
    let (mut cycles, mut fetches) = (0, 0);
    loop {
        cycles += u64::from(edge.cycles);
        let [code, _] = replay.known_hits.glances();
        while let Vertex::Fetch(address, [for_hit, ..]) = graph.vertices[edge.to as usize] {
            let Some(next) = for_hit.if_tried().filter(|_| code.holds_fetch(address)) else { break };
            (edge, cycles, fetches) = (next, cycles + u64::from(next.cycles), fetches + 1);
        }
        // A flash's cache does not heed the time.
        let answer = match graph.vertices[edge.to as usize] {
            Vertex::Fetch(address, _) => {
                fetches += 1;
                let answer = replay.fetch(address, 0);
                replay.known_hits.learn_fetch(address, &mut replay.instruments.hierarchy);
                answer
            }
            Vertex::Data { is_store, offset, .. } => {
                replay.answer(&if is_store { Question::Store(offset) } else { Question::Load(offset) }, 0)
            }
            Vertex::End(state) => {
                replay.instruments.hierarchy.now = replay.began + cycles;
                replay.instruments.tally.fetches += fetches;
                return state;
            }
        };
        edge = graph.after((edge.to, answer), &mut builder, &replay.instruments.hierarchy);
    }
}

impl<P: Pipeline> Memo<P> {
    #[inline(never)]
    pub(super) fn walk_if_lacking(
        &mut self,
        passage: Passage,
        traces: &[Trace],
        memory: &Memory,
        meter: &mut Meter<P>,
    ) -> Finding {
        let Self { walks: Walks { outlines, graphs }, tables, known_hits, .. } = self;
        let (hierarchy, block_bits) = (&mut meter.instruments.hierarchy, known_hits.glances()[0].bits);
        let Outline { own_code, outcome } =
            outlines.entry(passage).or_insert_with(|| Outline::of(passage, traces, tables, hierarchy, block_bits));
        let mut finding = Finding::Known;
        for address in own_code.iter().cloned().flatten().map(|block| block << block_bits) {
            if !known_hits.holds_fetch(address) {
                finding = if known_hits.learn_fetch(address, hierarchy) { Finding::Learnt } else { Finding::Lacking };
                if finding == Finding::Lacking {
                    break;
                }
            }
        }
        if finding != Finding::Lacking {
            return finding;
        }
        let mut replay = Replay::new(&mut meter.instruments, known_hits, memory, self.nature, self.position);
        let subject = Subject { passage, unknown: unknown_accesses(&mut replay, outcome.accesses) };
        let builder = Builder { subject, pipeline: &meter.pipeline, traces, tables };
        self.state = walk(graphs.entry(subject).or_default(), self.state, builder, &mut replay);
        self.times_walked += 1;
        self.outcome_counts.count(outcome.number);
        meter.instruments.tally.instructions += u64::from(outcome.instructions);
        self.position += usize::from(outcome.accesses);
        self.forget_if_full(traces, meter);
        finding
    }
}
