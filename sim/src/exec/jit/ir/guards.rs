//! Lets one guard cover all the accesses that lie at known offsets from one value.
//!
//! A wider guard may hand over where a narrow one would not have. That costs time, and changes nothing.

use std::ops::Range;

use super::{Guard, Node, Op, Place, Value};
use crate::exec::jit::handovers::Handovers;

const WIDEST_WINDOW: i64 = 512;

/// A register holds some value that is known only by its number, plus an offset.
#[derive(Clone, Copy)]
struct Origin {
    value: usize,
    offset: i64,
}

/// A guard on every path to here. Its window is counted from the value, not from its base.
struct Established {
    node: usize,
    origin: Origin,
    window: Range<i64>,
    alignment: i64,
    store: bool,
    /// It is near the edge of its memory, so it must not cover what comes after a way out. One seals it.
    is_wary: bool,
    is_sealed: bool,
}

impl Established {
    /// The window that would cover `other` too.
    fn widened(&self, other: &Self) -> Option<Range<i64>> {
        let lower = (self.window.start - other.window.start).max(0);
        let start = self.window.start - (lower + self.alignment - 1) / self.alignment * self.alignment;
        let window = start..self.window.end.max(other.window.end);
        let is_aligned = other.alignment <= self.alignment && (other.window.start - start) % other.alignment == 0;
        // A load may lie where a store may not.
        let has_rights = self.store == other.store || self.store && window == self.window;
        let is_near = self.origin.value == other.origin.value && window.end - window.start <= WIDEST_WINDOW;
        (is_near && is_aligned && has_rights && (!self.is_sealed || window == self.window)).then_some(window)
    }
}

struct Merger<'a> {
    handovers: &'a Handovers,
    origins: [Origin; 15],
    values: usize,
    established: Vec<Established>,
}

pub fn merge(block: &mut Vec<Node>, handovers: &Handovers) {
    let origins = std::array::from_fn(|value| Origin { value, offset: 0 });
    let mut merger = Merger { handovers, origins, values: origins.len(), established: Vec::new() };
    let mut kept = Vec::with_capacity(block.len());
    for mut node in block.drain(..) {
        if let Op::When { body, .. } = &mut node.op {
            let before = merger.origins;
            body.retain(|inner| merger.visit(inner, None));
            merger.origins = before;
        }
        if merger.visit(&node, Some(kept.len())) {
            kept.push(node);
        }
    }
    for Established { node, origin, window, .. } in merger.established {
        if let Op::Guard(guard) = &mut kept[node].op {
            guard.window = (window.start - origin.offset) as i32..(window.end - origin.offset) as i32;
        }
    }
    *block = kept;
}

impl Merger<'_> {
    /// Gives whether the node is still needed. It has an index if it is on every path.
    fn visit(&mut self, node: &Node, index: Option<usize>) -> bool {
        if let Op::Guard(guard @ Guard { base: Value::In(Place::Core(base)), .. }) = &node.op {
            return self.admit(guard, self.origins[usize::from(*base)], index);
        }
        if let Op::LeaveWhen { .. } = node.op {
            self.established.iter_mut().for_each(|known| known.is_sealed = known.is_wary);
        }
        let derived = derivation(&node.op).map(|(from, step)| {
            let origin = self.origins[usize::from(from)];
            Origin { offset: origin.offset + step, ..origin }
        });
        let written = node.op.written_registers();
        for register in (0..self.origins.len()).filter(|register| written >> register & 1 == 1) {
            self.values += 1;
            self.origins[register] = derived.unwrap_or(Origin { value: self.values, offset: 0 });
        }
        true
    }

    fn admit(&mut self, guard: &Guard, origin: Origin, index: Option<usize>) -> bool {
        let window = origin.offset + i64::from(guard.window.start)..origin.offset + i64::from(guard.window.end);
        let new = Established {
            node: index.unwrap_or(0),
            origin,
            window,
            alignment: guard.alignment.into(),
            store: guard.store,
            is_wary: self.handovers.is_near_an_edge(guard.otherwise.at.address),
            is_sealed: false,
        };
        for known in &mut self.established {
            // What a condition protects may well be out of bounds.
            if let Some(window) = known.widened(&new).filter(|window| index.is_some() || *window == known.window) {
                known.window = window;
                return false;
            }
        }
        self.established.extend(index.map(|_| new));
        true
    }
}

/// The register, and the constant, whose sum an operation computes.
fn derivation(op: &Op) -> Option<(u8, i64)> {
    match *op {
        Op::Move { from: Value::In(Place::Core(from)), .. } => Some((from, 0)),
        Op::Add {
            left: Value::In(Place::Core(from)),
            right: Value::Constant(step),
            subtract,
            with_carry: false,
            ..
        } => {
            let step = i64::from(step as i32);
            Some((from, if subtract { -step } else { step }))
        }
        _ => None,
    }
}
