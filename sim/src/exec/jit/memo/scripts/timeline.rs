//! The steps of a script that fetch through a `Timeline`.
//!
//! A loop in a stretch hits the same lines again and again. They need no second test, and only their order at the end
//! counts. So the timeline hears of such hits late, and not at all of whole rounds.

use super::code::Operation::Add;
use super::code::Reg::{self, B, C};
use super::code::Relation::{Below, Equal, NotBelow};
use super::code::Size::{Byte, Long, Word};
use super::code::{Code, Encode, Place};
use super::frame::field;
use super::writer::{Step, Writer};
use super::Sample;
use crate::exec::jit::pace::LARGEST_BATCH;
use crate::exec::jit::trace::{MOST_ACCESSES, MOST_INSTRUCTIONS};
use crate::timing::memory::cache::timeline::TimelineTables;
use crate::timing::memory::hierarchy::Hierarchy;
use crate::timing::Question;

/// Such a core has no TLB, and a timeline no tags. So these are free for its parts.
const USED: Reg = Reg::Uses;
const IS_LATEST: Reg = Reg::Lines;
const NOW: Reg = Reg::TlbHints;
const SINCE: Reg = Reg::TlbUses;
const TIMES: [(Reg, usize); 2] = [(NOW, TimelineTables::NOW), (SINCE, TimelineTables::SINCE)];

const _: () = {
    // By its `Weight`, no instruction reads the flash more often for each unit of its effort.
    let most_reads_per_effort = 17;
    let most_effort = LARGEST_BATCH as usize + MOST_INSTRUCTIONS + MOST_ACCESSES;
    assert!(most_reads_per_effort * most_effort < TimelineTables::MOST_READS as usize);
};

/// The indices of the lines that have hit since anything else happened to the timeline, the least recently used first.
#[derive(Default)]
pub struct Hits {
    true_order: Vec<u32>,
    /// As the timeline has them.
    told: Vec<u32>,
}

pub fn is_there(hierarchy: &Hierarchy) -> bool {
    hierarchy.code.cache.as_ref().is_some_and(|il1| il1.timeline.is_some())
}

/// What a script needs of it in registers, beside its times.
pub fn tables() -> Vec<(Reg, Place)> {
    vec![(USED, field!(tables.timeline.used)), (IS_LATEST, field!(tables.timeline.is_latest))]
}

/// These two destroy `B`, if there is a timeline.
pub fn load_times(code: &mut Code, hierarchy: &Hierarchy) {
    if is_there(hierarchy) {
        code.copy(Long, B, field!(tables.timeline.timeline));
        TIMES.into_iter().for_each(|(register, offset)| code.copy(Word, register, B.at(offset)));
    }
}

pub fn store_times(code: &mut Code, hierarchy: &Hierarchy) {
    if is_there(hierarchy) {
        code.copy(Long, B, field!(tables.timeline.timeline));
        TIMES.into_iter().for_each(|(register, offset)| code.store(Word, B.at(offset), register));
    }
}

fn used(index: u32) -> Place {
    USED.at(4 * index)
}

fn use_now(code: &mut Code, index: u32) {
    code.apply(Word, NOW, Add, 1);
    code.store(Word, used(index), NOW);
}

/// With the time of its last use in `C`.
fn use_again(code: &mut Code, index: u32) {
    code.store(Byte, IS_LATEST.item(C, Byte), 0);
    use_now(code, index);
}

/// Its line's index, if it is a fetch that hits in a timeline.
fn hit_line(sample: &Sample, step: Step) -> Option<u32> {
    let (Question::Fetch(address), il1) = (step.question, sample.hierarchy.code.cache.as_ref()?) else { return None };
    Some(il1.timeline.as_ref()?.index(address >> il1.line_bits())).filter(|_| sample.is_hit(step))
}

/// Whether its helper or its test may use the timeline.
fn may_reach(sample: &Sample, step: Step) -> bool {
    matches!(step.question, Question::Fetch(_)) || sample.nature.mixes_code_and_data
}

impl Hits {
    /// Whether the step is one more of them, and so needs no code.
    pub fn repeats(&self, sample: &Sample, step: Step) -> bool {
        hit_line(sample, step).is_some_and(|index| self.true_order.contains(&index))
    }

    /// Writes what brings the timeline up to date. It destroys only `C`.
    pub fn tell(&self, code: &mut Code) {
        // Those at the start that are in their order already stay where they are.
        let mut told = self.told.iter();
        for index in self.true_order.iter().skip_while(|index| told.any(|other| other == *index)) {
            code.copy(Word, C, used(*index));
            use_again(code, *index);
        }
    }

    /// Must follow what `tell` has written, on the way that the script goes on.
    pub fn note_told(&mut self) {
        self.told.clone_from(&self.true_order);
    }

    /// Must come before the code of a step that is no repeat.
    pub fn prepare(&mut self, code: &mut Code, sample: &Sample, step: Step) {
        if may_reach(sample, step) {
            self.tell(code);
            self.note_told();
        }
    }

    pub fn pass(&mut self, sample: &Sample, step: Step) {
        match hit_line(sample, step) {
            Some(index) => {
                let is_repeat = self.repeats(sample, step);
                self.true_order.retain(|other| *other != index);
                self.true_order.push(index);
                if !is_repeat {
                    self.note_told();
                }
            }
            None if may_reach(sample, step) => *self = Self::default(),
            None => {}
        }
    }
}

impl Writer<'_> {
    /// For the line with this index.
    pub fn test_timeline(&mut self, index: u32, is_hit: bool) {
        if is_hit {
            self.hot.copy(Word, C, used(index));
            self.fail_if(Word, C, Below, SINCE);
            return use_again(&mut self.hot, index);
        }
        self.fail_if(Word, used(index), NotBelow, SINCE);
        let (next, hot) = (self.hot.here(), &mut self.hot);
        hot.apply(Word, SINCE, Add, 1);
        let _ = hot.go_if(Byte, Place { offset: -1, ..IS_LATEST.item(SINCE, Byte) }, Equal, 0, next);
        hot.add_to_long(field!(replaced), 1);
        use_now(hot, index);
    }
}
