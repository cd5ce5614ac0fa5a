//! Sorts the questions on one path through a tree into those that a shortcut checks, asks and skips.

use super::known_hits::Marks;
use super::replay::Nature;
use super::tables::{Outcome, Tree};
use super::work::{Effect, MixedHit, Quickly, Request, Work};
use crate::config::FirstCache;
use crate::measure::meter::{AccessLog, Offset};
use crate::timing::memory::access::Access;
use crate::timing::memory::bus::Reach;
use crate::timing::memory::cache::Cache;
use crate::timing::memory::hierarchy::Hierarchy;
use crate::timing::{bits_of, Answer, Question};

/// The log around a stretch.
#[derive(Clone, Copy)]
pub struct LogView<'a> {
    pub log: &'a [Access; AccessLog::CAPACITY],
    pub position: usize,
}

impl<'a> LogView<'a> {
    /// For an offset that a question of the stretch has named.
    #[inline(always)]
    pub fn at(self, offset: Offset) -> Access {
        debug_assert!(self.position.wrapping_add_signed(offset.into()) < self.log.len());
        // SAFETY: the log holds the stretch's accesses, and as many before them as the pipeline can name.
        unsafe { *self.log.as_ptr().add(self.position).offset(offset.into()) }
    }

    pub fn accesses(self, count: u16) -> &'a [Access] {
        &self.log[self.position..][..count.into()]
    }
}

/// A `SameAddress` question and its answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Comparison {
    pub first: Offset,
    pub second: Offset,
    pub mask: i8,
    pub same: bool,
}

impl Comparison {
    /// Those that the answer to a `LatestSame` question rests on.
    pub fn of_latest(first: Offset, second: Offset, among: u32, answer: Answer) -> impl Iterator<Item = Self> {
        let compared = bits_of(among).take_while(move |before| answer == 0 || (*before as Answer) < answer);
        compared.map(move |before| Self {
            first,
            second: second - before as Offset,
            mask: -1,
            same: before as Answer + 1 == answer,
        })
    }

    #[inline(always)]
    pub fn holds(&self, view: LogView) -> bool {
        ((view.at(self.first).address() ^ view.at(self.second).address()) & self.mask as u32 == 0) == self.same
    }
}

#[derive(Default)]
pub struct Plan {
    pub comparisons: Vec<Comparison>,
    /// Those that must be known hits.
    pub fetches: Vec<u32>,
    /// Where data settles by region, for each of the stretch's accesses. They can stand in for known hits.
    pub marks: Option<Vec<Marks>>,
    /// Some of them are no hits.
    pub needs_marks: bool,
    pub work: Work,
}

type Step = (u32, Question<Offset>, Answer);

struct Planner<'a> {
    plan: Plan,
    view: LogView<'a>,
    hierarchy: &'a Hierarchy,
    nature: Nature,
    effects: Vec<Effect>,
    /// The same as questions.
    asked: Vec<(Question<Offset>, Answer)>,
}

fn if_it_minds(cache: &Option<Cache>) -> Option<&Cache> {
    cache.as_ref().filter(|cache| cache.minds_hits())
}

/// Those that `Hits::code` goes to.
fn caches_of_code(hierarchy: &Hierarchy) -> [&Option<Cache>; 2] {
    let first = if hierarchy.fetch_through == FirstCache::L2 { &hierarchy.l2 } else { &hierarchy.code.cache };
    [first, &hierarchy.code.tlb]
}

impl Plan {
    /// For the stretch in `view`, which has just come to this outcome. None if data missed a cache.
    pub fn of(tree: &Tree, outcome: Outcome, view: LogView, hierarchy: &Hierarchy, nature: Nature) -> Option<Self> {
        let with_question = |(node, answer): (u32, Answer)| Some((node, tree.nodes[node as usize].question?, answer));
        let mut path: Vec<Step> = tree.path_of(outcome.number).into_iter().filter_map(with_question).collect();
        let (plan, effects, asked) = Default::default();
        let mut planner = Planner { plan, view, hierarchy, nature, effects, asked };
        if let Some(end) = path.iter().position(|(_, question, _)| matches!(question, Question::Speculate(_))) {
            planner.plan.work.stops_at = Some(path[end].0);
            path.truncate(end);
        }
        if nature.settles_by_region {
            planner.plan.marks = Some(view.accesses(outcome.accesses).iter().copied().map(Marks::of_counted).collect());
        }
        let asks_for_code = path.iter().any(|step| planner.disturbs_code(step));
        if hierarchy.shares_a_cache() && asks_for_code {
            return None;
        }
        let cycle_of = |node: u32| tree.nodes[node as usize].cycle.try_into().ok();
        for (node, question, answer) in path {
            let request = match question {
                Question::Predict { address, in_flight } => Request::Predict { address, in_flight },
                Question::Train { address, taken, place } => Request::Train { address, taken, place },
                Question::Fetch(address) if asks_for_code => Request::Fetch { address, cycle: cycle_of(node)? },
                Question::Load(offset) | Question::Store(offset) if planner.must_ask(offset) => {
                    planner.plan.needs_marks |= !nature.must_answer(view.at(offset));
                    let request = Request::Data { offset, cycle: cycle_of(node)? };
                    Some(request).filter(|_| offset >= 0 && view.at(offset).span_words() == 0)?
                }
                _ => {
                    planner.skip(question, answer)?;
                    continue;
                }
            };
            let after = planner.plan.work.hits.lengths()?;
            planner.effects.push(Effect { request, answer: answer.try_into().ok()?, node, after });
            planner.asked.push((question, answer));
        }
        Some(planner.finish())
    }
}

impl Planner<'_> {
    /// Whether data goes to a cache or buffer in which nothing counts as settled.
    fn must_ask(&self, offset: Offset) -> bool {
        let (hierarchy, access) = (self.hierarchy, self.view.at(offset));
        let is_unsettled = || !hierarchy.is_settled(access) && hierarchy.fixed_reach(access).is_none();
        self.nature.settles_by_region && (self.nature.must_answer(access) || is_unsettled())
    }

    fn disturbs_code(&self, (_, question, answer): &Step) -> bool {
        let missed = self.hierarchy.is_miss(question, *answer);
        match *question {
            Question::Fetch(address) => missed || !self.hierarchy.is_code_settled(address),
            Question::Load(offset) if self.nature.mixes_code_and_data && self.must_ask(offset) => {
                missed || self.nature.minds_code_hits
            }
            _ => false,
        }
    }

    fn skip(&mut self, question: Question<Offset>, answer: Answer) -> Option<()> {
        let (plan, hierarchy) = (&mut self.plan, self.hierarchy);
        let (is_hit, hits) = (hierarchy.settled_answer(&question) == Some(answer), &mut plan.work.hits);
        let is_mixed = hierarchy.fetch_through == FirstCache::Dl1;
        match question {
            Question::SameAddress { first, second, mask } => {
                plan.comparisons.push(Comparison { first, second, mask, same: answer == 1 })
            }
            Question::LatestSame { first, second, among } => {
                plan.comparisons.extend(Comparison::of_latest(first, second, among, answer))
            }
            Question::Fetch(address) if is_hit => {
                plan.fetches.push(address);
                for (list, cache) in hits.code.iter_mut().zip(caches_of_code(hierarchy)) {
                    let is_new =
                        |cache: &&Cache| list.last().is_none_or(|last| (last ^ address) >> cache.line_bits() != 0);
                    let new = if_it_minds(cache).filter(is_new).map(|_| address);
                    list.extend(new);
                }
                if let Some(dl1) = if_it_minds(&hierarchy.data.cache).filter(|_| is_mixed) {
                    // An effect may end the work, and all that came before it must then have been told.
                    let first = self.effects.last().map_or(0, |effect| effect.after[4].into());
                    let is_same = |hit: &MixedHit| hit.code().is_some_and(|at| (at ^ address) >> dl1.line_bits() == 0);
                    if let Some(index) = hits.mixed[first..].iter().position(is_same) {
                        hits.mixed.remove(first + index);
                    }
                    hits.mixed.push(MixedHit::of_code(address));
                }
            }
            Question::Load(offset) | Question::Store(offset) if self.nature.settles_by_region => {
                let access = self.view.at(offset);
                let fixed = hierarchy
                    .fixed_reach(access)
                    .filter(|target| answer == Answer::from(Reach { target: *target, ..Reach::default() }));
                *plan.marks.as_mut()?.get_mut(usize::try_from(offset).ok()?)? =
                    if is_hit { Marks::of_hit(access) } else { Marks::of_fixed(access, fixed?) };
                plan.needs_marks |= !is_hit;
            }
            Question::Load(offset) | Question::Store(offset) | Question::Translate(offset) if is_hit => {
                let minds = |cache| (self.nature.minds_data_hits && if_it_minds(cache).is_some()).then_some(offset);
                let in_dl1 = minds(&hierarchy.data.cache).filter(|_| question != Question::Translate(offset));
                hits.data[0].extend(in_dl1.filter(|_| !is_mixed));
                hits.mixed.extend(in_dl1.filter(|_| is_mixed).map(MixedHit::of_data));
                hits.data[1].extend(minds(&hierarchy.data.tlb));
            }
            _ => return None,
        }
        Some(())
    }

    fn finish(mut self) -> Plan {
        let (Plan { fetches, work, .. }, hierarchy) = (&mut self.plan, self.hierarchy);
        keep_last_of_each(fetches, hierarchy.code_block_bits());
        if self.effects.is_empty() {
            for (list, cache) in work.hits.code.iter_mut().zip(caches_of_code(hierarchy)) {
                cache.iter().for_each(|cache| keep_last_of_each(list, cache.line_bits()));
            }
        }
        (work.quickly, work.effects) = (Quickly::of(&self.asked, hierarchy), self.effects.into());
        self.plan
    }
}

/// Only the last use of a line bears on any cache.
fn keep_last_of_each(addresses: &mut Vec<u32>, bits: u32) {
    let all = std::mem::take(addresses);
    let is_last = |index: &usize| all[index + 1..].iter().all(|later| (later ^ all[*index]) >> bits != 0);
    addresses.extend((0..all.len()).filter(is_last).map(|index| all[index]));
}
