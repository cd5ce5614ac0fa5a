//! Puts a tree's questions again, one by one. Those about known hits do not reach the hierarchy.

use super::known_hits::KnownHits;
use super::latest_load::LatestLoad;
use super::tables::Tree;
use crate::exec::optimisations::{Optimisation, Optimisations};
use crate::machine::memory::Memory;
use crate::measure::meter::{Instruments, Offset};
use crate::timing::memory::access::{Access, Kind};
use crate::timing::memory::interfaces::Arrival;
use crate::timing::wrong_path::Speculation;
use crate::timing::{Answer, Delay, Pipeline, Question};

/// How a question uses an address.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    Load,
    Store,
    Translate,
}

/// What stays the same in a hierarchy for as long as the memo lives.
#[derive(Clone, Copy)]
pub struct Nature {
    pub minds_code_hits: bool,
    pub minds_data_hits: bool,
    pub mixes_code_and_data: bool,
    pub settles_by_region: bool,
    /// The wait of a load or store is no part of its answer, and puts off the whole stretch instead.
    pub splits_waits: bool,
    /// A passage that lacks a line of its code is timed by a walk through a `Graph`.
    pub walks: bool,
}

impl Nature {
    pub fn of<P: Pipeline>(Instruments { hierarchy, profile, .. }: &Instruments, optimisations: Optimisations) -> Self {
        let [minds_code_hits, minds_data_hits] = hierarchy.minds_hits();
        // A profile must know whose each cycle is, and only an outcome tells.
        let may_bypass_outcomes = |optimisation| optimisations.has(optimisation) && profile.is_none();
        Self {
            minds_code_hits,
            minds_data_hits,
            mixes_code_and_data: hierarchy.mixes_code_and_data(),
            settles_by_region: hierarchy.settles_by_region(),
            splits_waits: may_bypass_outcomes(Optimisation::SplitWaits) && P::STANDS_STILL_FOR_DATA,
            walks: may_bypass_outcomes(Optimisation::Walks) && hierarchy.has_random_flash_cache() && !minds_code_hits,
        }
    }

    /// A microcontroller's literal passes for a known hit, since mostly only its page counts. One that is asked about does not.
    #[inline(always)]
    pub fn must_answer(self, access: Access) -> bool {
        self.settles_by_region && access.kind() == Kind::Literal
    }
}

pub struct Replay<'a> {
    pub instruments: &'a mut Instruments,
    pub known_hits: &'a mut KnownHits,
    pub memory: &'a Memory,
    pub nature: Nature,
    /// The log position and cycle at which the stretch began.
    pub position: usize,
    pub began: u64,
}

impl<'a> Replay<'a> {
    #[inline(always)]
    pub fn new(
        instruments: &'a mut Instruments,
        known_hits: &'a mut KnownHits,
        memory: &'a Memory,
        nature: Nature,
        position: usize,
    ) -> Self {
        let began = instruments.hierarchy.now;
        Self { instruments, known_hits, memory, nature, position, began }
    }

    /// Follows a tree to an outcome. If it has none for these answers, the next node that is recorded continues it.
    #[inline(never)]
    pub fn follow(&mut self, tree: &mut Tree, mut place: u32) -> Option<u32> {
        loop {
            let node = tree.nodes.get(place as usize)?;
            let Some(question) = &node.question else { return Some(node.outcome()) };
            let answer = self.answer(question, node.cycle);
            place = tree.after(place, answer);
        }
    }

    #[inline(always)]
    pub fn answer(&mut self, question: &Question<Offset>, cycle: u64) -> Answer {
        // It reaches no cache, and to look it up among the known hits would cost the host a page.
        let is_wild = |slot| self.instruments.hierarchy.is_dropped(self.instruments.speculated(slot));
        let (way, access) = match *question {
            Question::Fetch(address) => return self.fetch(address, cycle),
            Question::Load(offset) => (Way::Load, self.logged(offset)),
            Question::Store(offset) => (Way::Store, self.logged(offset)),
            Question::Translate(offset) => (Way::Translate, self.logged(offset)),
            Question::Speculate(Speculation::Load(slot)) if !is_wild(slot) => {
                (Way::Load, self.instruments.speculated(slot))
            }
            Question::Speculate(Speculation::Translate(slot)) if !is_wild(slot) => {
                (Way::Translate, self.instruments.speculated(slot))
            }
            other => return self.instruments.answer(other, self.position, self.memory),
        };
        self.data(way, access, cycle)
    }

    #[inline(always)]
    fn logged(&self, offset: Offset) -> Access {
        self.instruments.log.at(self.position, offset)
    }

    #[inline(always)]
    fn hit(&self, way: Way) -> Answer {
        let question = if way == Way::Translate { Question::Translate(()) } else { Question::Load(()) };
        self.instruments.hierarchy.settled_answer(&question).unwrap_or_default()
    }

    #[inline(always)]
    pub fn fetch(&mut self, address: u32, cycle: u64) -> Answer {
        if !self.known_hits.holds_fetch(address) {
            return self.ask_for_code(address, cycle);
        }
        let hierarchy = &mut self.instruments.hierarchy;
        if self.nature.minds_code_hits {
            hierarchy.note_code_hit(address);
        }
        hierarchy.code_hit_answer()
    }

    #[inline(never)]
    fn ask_for_code(&mut self, address: u32, cycle: u64) -> Answer {
        let hierarchy = &mut self.instruments.hierarchy;
        hierarchy.now = self.began + cycle;
        let answer = hierarchy.fetch(address);
        self.known_hits.forget_evicted_code(hierarchy);
        if self.nature.mixes_code_and_data {
            self.known_hits.forget_evicted_data(hierarchy);
            self.known_hits.latest_load = LatestLoad::NONE;
        }
        if answer == hierarchy.code_hit_answer() && !hierarchy.has_flash_cache() {
            self.known_hits.learn_fetch(address, hierarchy);
        }
        answer
    }

    #[inline(always)]
    fn data(&mut self, way: Way, access: Access, cycle: u64) -> Answer {
        self.known_data(way, access, self.began + cycle).unwrap_or_else(|| self.ask_for_data(way, access, cycle))
    }

    /// The answer, if it is a known hit or waits for the latest load.
    #[inline(always)]
    pub fn known_data(&mut self, way: Way, access: Access, now: u64) -> Option<Answer> {
        let ([_, data], hit) = (self.known_hits.glances(), self.hit(way));
        let answer = match self.known_hits.latest_load.delay(data.block_of(access), now) {
            Some(cycles) if way == Way::Load => hit.max(Delay { cycles, from_tlb: false }.into()),
            _ if data.holds(access) && !self.nature.must_answer(access) => hit,
            _ => return None,
        };
        if self.nature.minds_data_hits {
            self.instruments.hierarchy.data.note_hit(access.address(), way != Way::Translate);
        }
        Some(answer)
    }

    #[inline(never)]
    fn ask_for_data(&mut self, way: Way, access: Access, cycle: u64) -> Answer {
        let answer = self.ask_hierarchy(way, access, self.began + cycle);
        let (wait, answer) = if self.nature.splits_waits { Arrival::split_wait(answer) } else { (0, answer) };
        self.began += wait;
        answer
    }

    #[inline(always)]
    pub fn ask_hierarchy(&mut self, way: Way, access: Access, now: u64) -> Answer {
        let Instruments { hierarchy, footprint, .. } = &mut *self.instruments;
        hierarchy.now = now;
        let answer = if way == Way::Translate {
            hierarchy.translate(access)
        } else {
            hierarchy.access(access, way == Way::Store)
        };
        if self.nature.mixes_code_and_data {
            self.known_hits.forget_evicted_code(hierarchy);
        }
        self.known_hits.forget_evicted_data(hierarchy);
        if self.nature.settles_by_region {
            return answer;
        }
        // The access may belong to the last interval, or to a wrong path, so it must add no page here.
        let (is_counted, delay) = (footprint.has_page(access.address()), Delay::from(answer));
        if self.nature.splits_waits {
            // Nothing comes before the wait has passed, and a load's line is there by then.
            hierarchy.now += Arrival::split_wait(answer).0;
            let _ = is_counted && self.known_hits.learn(access, self.memory, self.instruments);
            return answer;
        }
        let [_, data] = self.known_hits.glances();
        let is_plain = way == Way::Load && !delay.from_tlb && hierarchy.is_plain(access);
        self.known_hits.latest_load = match is_plain && is_counted {
            true => LatestLoad::new(data.block_of(access), hierarchy.now + delay.cycles),
            false => LatestLoad::NONE,
        };
        if answer != self.hit(way) {
            self.known_hits.note_miss(access);
        } else if is_counted && !self.known_hits.take_miss(access) {
            self.known_hits.learn(access, self.memory, self.instruments);
        }
        answer
    }
}
