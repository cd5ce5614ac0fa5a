//! Puts a tree's questions again, one by one. Those about known hits do not reach the hierarchy.

use super::gist::{Asked, Gist, Way};
use super::known_hits::KnownHits;
use super::latest_load::LatestLoad;
use super::log_view::LogView;
use super::tables::Tree;
use crate::machine::memory::Memory;
use crate::measure::meter::{Instruments, Offset};
use crate::timing::memory::access::{Access, Kind};
use crate::timing::memory::hierarchy::Hierarchy;
use crate::timing::wrong_path::Speculation;
use crate::timing::{bits_of, Answer, Delay, Question};

/// What stays the same in a hierarchy for as long as the memo lives.
#[derive(Clone, Copy)]
pub struct Nature {
    pub minds_code_hits: bool,
    pub minds_data_hits: bool,
    pub mixes_code_and_data: bool,
    pub settles_by_region: bool,
}

impl Nature {
    pub fn of(hierarchy: &Hierarchy) -> Self {
        let [minds_code_hits, minds_data_hits] = hierarchy.minds_hits();
        let (mixes_code_and_data, settles_by_region) = (hierarchy.mixes_code_and_data(), hierarchy.settles_by_region());
        Self { minds_code_hits, minds_data_hits, mixes_code_and_data, settles_by_region }
    }

    /// A microcontroller's literal may pass for a known hit, so that it holds up no others. A question about it does not.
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
    /// It has asked about data whose page is not counted yet.
    pub met_new_page: bool,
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
        Self { instruments, known_hits, memory, nature, position, began, met_new_page: false }
    }

    /// Follows a tree to an outcome. If it has none for these answers, the next node that is recorded continues it.
    #[inline(always)]
    pub fn follow(&mut self, tree: &mut Tree, first: u32) -> Option<u32> {
        if self.nature.minds_code_hits || self.nature.minds_data_hits {
            self.follow_gists::<true>(tree, first as usize)
        } else {
            self.follow_gists::<false>(tree, first as usize)
        }
    }

    #[inline(never)]
    fn follow_gists<const MINDS_HITS: bool>(&mut self, tree: &mut Tree, mut place: usize) -> Option<u32> {
        loop {
            let (passed, prediction) = self.pass::<MINDS_HITS>(tree.gists.get(place..)?);
            place += passed;
            let (answer, expected) = match *tree.gists.get(place)? {
                Gist::End(outcome) => return Some(outcome),
                Gist::DataHit(asked) => {
                    (self.ask_for_data(asked.way, self.logged(asked.offset), asked.cycle.into()), self.hit(asked.way))
                }
                Gist::DataMiss(Asked { way, offset, cycle }, expected) => {
                    (self.data(way, self.logged(offset), cycle.into()), expected.into())
                }
                Gist::CodeHit { address, cycle, .. } => {
                    (self.ask_for_code(address, cycle.into()), self.instruments.hierarchy.code_hit_answer())
                }
                Gist::CodeMiss { address, cycle, answer } => (self.fetch(address, cycle.into()), answer.into()),
                Gist::Predict { answer, .. } => (prediction, answer.into()),
                _ => {
                    let node = &tree.nodes[place];
                    let question = node.question.as_ref().expect("an end has its own gist");
                    (self.answer(question, node.cycle), node.expected())
                }
            };
            place = if answer == expected { place + 1 } else { tree.fork(place as u32, answer) as usize };
        }
    }

    /// Goes past the first nodes whose gists hold, and gives how many they are. If the next is a prediction, it has
    /// been made, and comes second.
    #[inline(always)]
    fn pass<const MINDS_HITS: bool>(&mut self, gists: &[Gist]) -> (usize, Answer) {
        let (Instruments { hierarchy, log, .. }, nature) = (&mut *self.instruments, self.nature);
        let (view, [code, data]) = (LogView { log: &log.entries, position: self.position }, self.known_hits.glances());
        let (latest, mut rest) = (&self.known_hits.latest_load, gists);
        while let [gist, later @ ..] = rest {
            let holds = if let Gist::DataHit(asked) = *gist {
                let access = view.at(asked.offset);
                let holds =
                    data.holds(access) || latest.hits(data.block_of(access), self.began + u64::from(asked.cycle));
                if holds && MINDS_HITS && nature.minds_data_hits {
                    hierarchy.data.note_hit(access.address(), asked.way != Way::Translate);
                }
                holds
            } else if let Gist::CodeHit { address, reorders, .. } = *gist.afresh() {
                let holds = code.holds_fetch(address);
                if holds && MINDS_HITS && reorders {
                    hierarchy.note_code_hit(address);
                }
                holds
            } else if let Gist::Apart { first, second, among } = *gist.afresh() {
                let address = view.at(first).address();
                bits_of(among.into()).all(|before| view.at(second - before as Offset).address() != address)
            } else if let Gist::Predict { address, in_flight, answer } = *gist.afresh() {
                let prediction = hierarchy.predict(address, in_flight);
                if prediction != Answer::from(answer) {
                    return (gists.len() - rest.len(), prediction);
                }
                true
            } else if let Gist::Train { address, taken, place } = *gist.afresh() {
                hierarchy.train(address, taken, place) == 0
            } else if let Gist::Compared(comparison) = *gist.afresh() {
                comparison.holds(view)
            } else {
                false
            };
            if !holds {
                break;
            }
            rest = later;
        }
        (gists.len() - rest.len(), 0)
    }

    #[inline(never)]
    pub fn answer(&mut self, question: &Question<Offset>, cycle: u64) -> Answer {
        let (way, access) = match *question {
            Question::Fetch(address) => return self.fetch(address, cycle),
            Question::Load(offset) => (Way::Load, self.logged(offset)),
            Question::Store(offset) => (Way::Store, self.logged(offset)),
            Question::Translate(offset) => (Way::Translate, self.logged(offset)),
            Question::Speculate(Speculation::Load(slot)) => (Way::Load, self.instruments.speculated(slot)),
            Question::Speculate(Speculation::Translate(slot)) => (Way::Translate, self.instruments.speculated(slot)),
            other => return self.instruments.answer(other, self.position, self.memory),
        };
        self.data(way, access, cycle)
    }

    #[inline(always)]
    fn logged(&self, offset: Offset) -> Access {
        LogView { log: &self.instruments.log.entries, position: self.position }.at(offset)
    }

    #[inline(always)]
    fn hit(&self, way: Way) -> Answer {
        self.instruments.hierarchy.settled_answer(&way.question(())).unwrap_or_default()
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
        self.ask_hierarchy(way, access, self.began + cycle)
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
        self.met_new_page |= !is_counted;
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
