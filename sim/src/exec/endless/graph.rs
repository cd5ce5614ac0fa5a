//! The places that branches lead to, and which leads to which.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use super::path::{Path, Turn};
use super::precision::{Losses, Precision};
use super::values::{Loss, Slot};
use crate::isa::instruction::Location;
use crate::machine::memory::Memory;

pub const START: usize = 0;
/// So many states of one place are kept apart, before they are widened into one. Loops branch back.
const MOST_STATES_BACK: usize = 3;
const MOST_STATES_FORWARD: usize = 24;

/// The instruction, the stack pointer, the interrupt masks, the calls under way and the turns of their loops.
type Place = (Location, u32, (bool, bool, u8), Vec<u32>, Vec<Turn>);

#[derive(Default)]
struct Node {
    states: Vec<Path>,
    /// Up to the next branch, once for each path.
    code: Vec<u32>,
    calls: usize,
    next: BTreeSet<usize>,
    previous: BTreeSet<usize>,
    returns: bool,
    prints: bool,
    /// It branches on a value that changes from one output to the next.
    counts_outputs: bool,
}

pub struct Graph {
    nodes: Vec<Node>,
    numbers: FxHashMap<Place, usize>,
}

pub struct Joining<'a> {
    pub precision: &'a Precision,
    pub losses: &'a mut Losses,
    pub memory: &'a Memory,
}

fn hash_of(slots: &BTreeSet<Slot>, path: &Path, memory: &Memory) -> u64 {
    let mut hasher = FxHasher::default();
    for slot in slots {
        let value = match *slot {
            Slot::Register(register) => path.get(register),
            Slot::Byte(address) => path.read((address, 1), memory.rights(address).map(|_| memory)),
        };
        value.ok().hash(&mut hasher);
    }
    hasher.finish()
}

impl Default for Graph {
    fn default() -> Self {
        Self { nodes: vec![Node::default()], numbers: FxHashMap::default() }
    }
}

impl Graph {
    pub fn note_instruction(&mut self, node: usize, address: u32) {
        self.nodes[node].code.push(address);
    }

    pub fn note_return(&mut self, node: usize) {
        self.nodes[node].returns = true;
    }

    pub fn note_output(&mut self, node: usize) {
        self.nodes[node].prints = true;
    }

    pub fn note_count_of_outputs(&mut self, node: usize) {
        self.nodes[node].counts_outputs = true;
    }

    /// The path has come by the branch at that address. Gives the node and the state to go on with, if that is new.
    pub fn join(&mut self, from: usize, mut path: Path, branch: u32, with: Joining) -> Option<(usize, Path)> {
        path.tidy();
        let (at, calls) = (path.cpu.at.address, path.returns.len());
        let is_back = at <= branch && self.nodes[from].calls == calls;
        let kept = with.precision.kept_at(at);
        // A loop that lies inside this one is over.
        let is_over = |head: u32| head == at || is_back && (at..=branch).contains(&head) && calls == 0;
        path.turns.retain(|(depth, head, _)| *depth < calls || !is_over(*head));
        if let Some(slots) = kept {
            path.turns.push((calls, at, hash_of(slots, &path, with.memory)));
            path.turns.sort_unstable();
        }
        let cpu = &path.cpu;
        let masks = (cpu.system.primask, cpu.system.faultmask, cpu.system.basepri);
        let place = (cpu.at, cpu.stack_pointer(), masks, path.returns.clone(), path.turns.clone());
        let number = *self.numbers.entry(place).or_insert_with(|| {
            self.nodes.push(Node { calls, ..Node::default() });
            self.nodes.len() - 1
        });
        self.nodes[from].next.insert(number);
        let node = &mut self.nodes[number];
        node.previous.insert(from);
        if node.states.iter().any(|state| state.covers(&path)) {
            return None;
        }
        if node.states.len() >= if is_back { MOST_STATES_BACK } else { MOST_STATES_FORWARD } {
            let spans_output = node.states.last().is_some_and(|state| state.outputs != path.outputs);
            for state in &node.states {
                path.widen(state, |slot| with.losses.cause(Loss::Widened { at, slot, spans_output }));
            }
        }
        node.states.push(path.clone());
        Some((number, path))
    }

    fn closure(&self, first: impl IntoIterator<Item = usize>, links: fn(&Node) -> &BTreeSet<usize>) -> BTreeSet<usize> {
        let (mut reached, mut open) = (BTreeSet::new(), Vec::from_iter(first));
        while let Some(node) = open.pop() {
            if reached.insert(node) {
                open.extend(links(&self.nodes[node]));
            }
        }
        reached
    }

    pub fn always_returns(&self) -> bool {
        let returning = (0..self.nodes.len()).filter(|node| self.nodes[*node].returns);
        self.closure(returning, |node| &node.previous).len() == self.nodes.len()
    }

    /// Whether a count of its outputs may make it go round in silence, as it does once it has printed all it has.
    pub fn may_fall_silent(&self) -> bool {
        // What is left when those that are on no silent round, nor between two, have been taken away.
        let mut silent: BTreeSet<usize> = (0..self.nodes.len()).filter(|node| !self.nodes[*node].prints).collect();
        let mut open: Vec<usize> = silent.iter().copied().collect();
        while let Some(number) = open.pop() {
            let Node { next, previous, .. } = &self.nodes[number];
            if (next.is_disjoint(&silent) || previous.is_disjoint(&silent)) && silent.remove(&number) {
                open.extend(next.union(previous));
            }
        }
        let comes_round = |start: &usize| {
            let (mut reached, mut open) = (BTreeSet::new(), vec![*start]);
            while let Some(node) = open.pop() {
                open.extend(self.nodes[node].next.intersection(&silent).filter(|next| reached.insert(**next)));
            }
            reached.contains(start)
        };
        silent.iter().filter(|node| self.nodes[**node].counts_outputs).any(comes_round)
    }

    /// The code of the loop that all ways end in, if they run no other code first. Then that of its outermost function.
    pub fn endless_loop(&self) -> Option<(BTreeSet<u32>, BTreeSet<u32>)> {
        let mut member = START;
        let members = loop {
            let (ahead, behind) = (self.closure([member], |it| &it.next), self.closure([member], |it| &it.previous));
            match ahead.difference(&behind).last() {
                Some(later) => member = *later,
                None => break ahead,
            }
        };
        let members = || members.iter().map(|node| &self.nodes[*node]);
        let code: BTreeSet<u32> = members().flat_map(|node| &node.code).copied().collect();
        let fewest = members().map(|node| node.calls).min();
        let outermost = members().filter(|node| Some(node.calls) == fewest).flat_map(|node| &node.code).copied();
        self.nodes
            .iter()
            .flat_map(|node| &node.code)
            .all(|address| code.contains(address))
            .then_some((code, outermost.collect()))
    }
}
