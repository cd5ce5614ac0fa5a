//! Ways to an outcome that skip the questions about known hits.

use std::cell::Cell;

use super::known_hits::{KnownHits, Marks};
use super::log_view::{Comparison, LogView};
use super::plan::Plan;
use super::tables::{Outcome, Root, Start};
use super::work::Work;
use crate::exec::jit::trace::Passage;
use crate::timing::memory::hierarchy::Hierarchy;

const RECENT_BITS: u32 = 14;
const MOST_BYTES: usize = 1 << 25;
/// For one start.
const MOST_SIBLINGS: usize = 16;
/// A shortcut that has failed so often gives way to the one that would have held.
const MOST_FAILURES: u8 = 16;
/// Number 0 stands for none.
const NONE: u32 = 0;
/// In place of a number, for an outcome that can have no shortcut.
const UNFIT: u32 = u32::MAX;

/// Holds if its comparisons do, its fetches and data accesses are known hits, and its effects get their answers.
/// What every use reads comes first.
#[derive(Default)]
#[repr(C, align(64))]
pub struct Shortcut {
    start: Start,
    pub outcome: Outcome,
    /// Its fetches are known hits up to this `KnownHits::code_edition`.
    code_edition: Cell<u64>,
    /// So many known hits must follow, or else its `marks` must hold.
    hits_needed: u32,
    has_comparisons: bool,
    pub has_work: bool,
    /// It is the first of its start to be tried.
    is_preferred: bool,
    /// Since its outcome's count last heard of them.
    pub uses: Cell<u64>,
    failures: u8,
    /// The next of the same start, in a ring.
    sibling: u32,
    comparisons: Box<[Comparison]>,
    pub work: Work,
    marks: Box<[Marks]>,
    fetches: Box<[u32]>,
}

/// The stretch that a shortcut is looked for.
#[derive(Clone, Copy)]
pub struct Ahead<'a> {
    pub start: Start,
    pub view: LogView<'a>,
    /// The log holds known hits up to here.
    pub known_end: usize,
}

impl Shortcut {
    /// Whether it holds with no look at its fetches, its effects aside.
    #[inline(always)]
    pub fn surely_holds(&self, ahead: Ahead, known_hits: &KnownHits) -> bool {
        self.start == ahead.start
            && self.code_edition.get() >= known_hits.code_edition
            && self.suits_data(ahead, known_hits)
    }

    #[inline(always)]
    fn suits_data(&self, Ahead { view, known_end, .. }: Ahead, known_hits: &KnownHits) -> bool {
        let has_marks = || known_hits.have_marks(view.accesses(self.outcome.accesses), &self.marks);
        (view.position + self.hits_needed as usize <= known_end || has_marks())
            && (!self.has_comparisons || self.comparisons.iter().all(|each| each.holds(view)))
    }

    fn has_its_code(&self, known_hits: &mut KnownHits, hierarchy: &mut Hierarchy) -> bool {
        self.code_edition.get() >= known_hits.code_edition || {
            let has_all =
                self.fetches.iter().all(|at| known_hits.holds_fetch(*at) || known_hits.learn_fetch(*at, hierarchy));
            self.code_edition.set(if has_all { known_hits.code_edition } else { 0 });
            has_all
        }
    }
}

pub struct Shortcuts {
    list: Vec<Shortcut>,
    by_outcome: Vec<u32>,
    /// The one that is tried first.
    by_root: Vec<u32>,
    /// Those of them that were used lately, by the slots of their starts.
    recent: Box<[u32; 1 << RECENT_BITS]>,
    /// The same by their passages and the ones before.
    after_passage: Box<[Cell<u32>; 1 << RECENT_BITS]>,
    bytes: usize,
}

impl Default for Shortcuts {
    fn default() -> Self {
        let (by_outcome, by_root, bytes) = Default::default();
        let recent = Box::new([NONE; 1 << RECENT_BITS]);
        let after_passage = Box::new([const { Cell::new(NONE) }; 1 << RECENT_BITS]);
        Self { list: vec![Shortcut::default()], by_outcome, by_root, recent, after_passage, bytes }
    }
}

fn entry(numbers: &mut Vec<u32>, index: u32) -> &mut u32 {
    if numbers.len() <= index as usize {
        numbers.resize(index as usize + 1, NONE);
    }
    &mut numbers[index as usize]
}

impl Shortcuts {
    pub fn is_full(&self) -> bool {
        self.bytes >= MOST_BYTES
    }

    /// The uses that an outcome's shortcut has counted since the last call.
    pub fn take_uses(&self, outcome: u32) -> u64 {
        let number = self.by_outcome.get(outcome as usize).filter(|number| **number != UNFIT);
        number.map_or(0, |number| self.numbered(*number).uses.take())
    }

    /// The one that is tried first, or one of another start.
    ///
    /// The passage `before` mostly decides the state. A guess from that need not wait for the last shortcut to be read,
    /// so the host's cache misses overlap.
    #[inline(always)]
    pub fn likely(&self, before: Passage, start: Start) -> &Shortcut {
        // SAFETY: both tables hold only numbers from the list.
        let numbered = |number: u32| unsafe { self.list.get_unchecked(number as usize) };
        let guess = &self.after_passage[start.slot_after(before, RECENT_BITS)];
        if numbered(guess.get()).start != start || !numbered(guess.get()).is_preferred {
            guess.set(self.recent[start.slot(RECENT_BITS)]);
        }
        numbered(guess.get())
    }

    /// The one that is tried first, if it holds once its fetches have been looked at.
    #[inline(always)]
    pub fn renew_recent(&self, ahead: Ahead, known_hits: &mut KnownHits, hierarchy: &mut Hierarchy) -> Option<u32> {
        let number = self.recent[ahead.start.slot(RECENT_BITS)];
        let shortcut = self.numbered(number);
        let is_stale = shortcut.start == ahead.start && shortcut.code_edition.get() < known_hits.code_edition;
        (is_stale && shortcut.suits_data(ahead, known_hits) && shortcut.has_its_code(known_hits, hierarchy))
            .then_some(number)
    }

    #[inline(always)]
    pub fn numbered(&self, number: u32) -> &Shortcut {
        &self.list[number as usize]
    }

    fn ring(&self, first: u32) -> impl Iterator<Item = u32> + '_ {
        let next = move |number: &u32| Some(self.numbered(*number).sibling).filter(|next| *next != first);
        std::iter::successors(Some(first).filter(|first| *first != NONE), next)
    }

    /// Any of a root's that holds, its effects aside.
    #[inline(always)]
    pub fn find(
        &mut self,
        root: Root,
        ahead: Ahead,
        known_hits: &mut KnownHits,
        hierarchy: &mut Hierarchy,
    ) -> Option<u32> {
        let first = *self.by_root.get(root.number as usize).filter(|first| **first != NONE)?;
        self.recent[ahead.start.slot(RECENT_BITS)] = first;
        let number = self.ring(first).find(|number| {
            let shortcut = self.numbered(*number);
            shortcut.suits_data(ahead, known_hits) && shortcut.has_its_code(known_hits, hierarchy)
        })?;
        if number != first {
            self.note_failure(root, number);
        }
        Some(number)
    }

    /// The root's first shortcut did not hold, where `better` does.
    fn note_failure(&mut self, root: Root, better: u32) {
        let first = &mut self.list[self.by_root[root.number as usize] as usize];
        first.failures = (first.failures + 1) % MOST_FAILURES;
        if first.failures == 0 {
            self.prefer(root, better);
        }
    }

    fn prefer(&mut self, root: Root, number: u32) {
        let former = std::mem::replace(&mut self.by_root[root.number as usize], number);
        self.list[former as usize].is_preferred = false;
        self.list[number as usize].is_preferred = true;
        self.recent[self.list[number as usize].start.slot(RECENT_BITS)] = number;
    }

    /// Follows each replay.
    #[inline(always)]
    pub fn offer(&mut self, (start, root): (Start, Root), outcome: Outcome, plan: impl FnOnce() -> Option<Plan>) {
        match *entry(&mut self.by_outcome, outcome.number) {
            UNFIT => {}
            NONE => {
                let first = *entry(&mut self.by_root, root.number);
                let plan = (self.ring(first).count() < MOST_SIBLINGS).then(plan).flatten();
                let number = plan.map_or(UNFIT, |plan| self.add((start, root), outcome, plan));
                self.by_outcome[outcome.number as usize] = number;
            }
            number if number != self.by_root[root.number as usize] => self.note_failure(root, number),
            _ => {}
        }
    }

    #[cold]
    fn add(&mut self, (start, root): (Start, Root), outcome: Outcome, plan: Plan) -> u32 {
        let Plan { comparisons, fetches, marks, needs_marks, work } = plan;
        let (number, first) = (self.list.len() as u32, self.by_root[root.number as usize]);
        let sibling = match first {
            NONE => number,
            _ => std::mem::replace(&mut self.list[first as usize].sibling, number),
        };
        let lists = size_of_val(&comparisons[..]) + size_of_val(&fetches[..]) + size_of_val(&marks[..]);
        self.bytes += size_of::<Shortcut>() + lists + work.size();
        self.list.push(Shortcut {
            start,
            outcome,
            code_edition: Cell::new(if fetches.is_empty() { u64::MAX } else { 0 }),
            hits_needed: if needs_marks { u32::MAX } else { outcome.accesses.into() },
            has_comparisons: !comparisons.is_empty(),
            has_work: !work.is_empty(),
            is_preferred: false,
            failures: 0,
            uses: Cell::new(0),
            sibling,
            comparisons: comparisons.into(),
            work,
            marks: marks.into(),
            fetches: fetches.into(),
        });
        // One that ends early, at a wrong guess, is quickly reached from the first.
        if self.numbered(first).outcome.instructions <= outcome.instructions {
            self.prefer(root, number);
        }
        number
    }
}
