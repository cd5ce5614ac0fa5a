//! Sorts the questions on one path through a tree into those that a shortcut checks, asks and skips.

use super::known_hits::Marks;
use super::log_view::{Comparison, LogView};
use super::replay::Nature;
use super::tables::{Outcome, Tree};
use super::work::{Effect, Request, Work};
use crate::measure::meter::Offset;
use crate::timing::memory::bus::Reach;
use crate::timing::memory::hierarchy::Hierarchy;
use crate::timing::{Answer, Question};

#[derive(Default)]
pub struct Plan {
    pub comparisons: Vec<Comparison>,
    /// Those that must be known hits.
    pub fetches: Vec<u32>,
    /// For each of the stretch's accesses. They can stand in for known hits.
    pub marks: Vec<Marks>,
    /// Some of them are no hits.
    pub needs_marks: bool,
    pub work: Work,
}

type Step = (u32, Question<Offset>, u64, Answer);

struct Planner<'a> {
    plan: Plan,
    view: LogView<'a>,
    hierarchy: &'a Hierarchy,
    nature: Nature,
    hits: Vec<u32>,
}

impl Plan {
    /// For the stretch in `view`, which has just come to this outcome. None if no shortcut can stand in for it.
    pub fn of(tree: &Tree, outcome: Outcome, view: LogView, hierarchy: &Hierarchy, nature: Nature) -> Option<Self> {
        let step = |(node, answer)| tree.question_at(node).map(|(question, cycle)| (node, question, cycle, answer));
        let path: Vec<Step> = tree.path_of(outcome.number).into_iter().filter_map(step).collect();
        let marks = view.accesses(outcome.accesses).iter().copied().map(Marks::of_counted).collect();
        let mut planner =
            Planner { plan: Self { marks, ..Self::default() }, view, hierarchy, nature, hits: Vec::new() };
        let (asks_for_code, mut effects) = (path.iter().any(|step| planner.disturbs_code(step)), Vec::new());
        for (node, question, cycle, answer) in path {
            let request = match question {
                Question::Fetch(address) if asks_for_code => Request::Fetch(address),
                Question::Load(offset) | Question::Store(offset) if planner.must_ask(offset) => {
                    planner.plan.needs_marks |= !nature.must_answer(view.at(offset));
                    Some(Request::Data(offset)).filter(|_| offset >= 0 && view.at(offset).span_words() == 0)?
                }
                _ => {
                    planner.skip(question, answer)?;
                    continue;
                }
            };
            let (cycle, hits_before) = (cycle.try_into().ok()?, planner.hits.len().try_into().ok()?);
            effects.push(Effect { request, cycle, answer: answer.try_into().ok()?, node, hits_before });
        }
        let Planner { mut plan, mut hits, .. } = planner;
        keep_last_of_each(&mut plan.fetches, hierarchy.code_block_bits());
        if effects.is_empty() {
            hierarchy.code.cache.iter().for_each(|il1| keep_last_of_each(&mut hits, il1.line_bits()));
        }
        plan.work = Work::new(hits, effects, hierarchy);
        Some(plan)
    }
}

impl Planner<'_> {
    /// Whether data goes to a cache or buffer in which nothing counts as settled.
    fn must_ask(&self, offset: Offset) -> bool {
        let (hierarchy, access) = (self.hierarchy, self.view.at(offset));
        self.nature.must_answer(access) || !hierarchy.is_settled(access) && hierarchy.fixed_reach(access).is_none()
    }

    fn disturbs_code(&self, (_, question, _, answer): &Step) -> bool {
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
        let is_hit = hierarchy.settled_answer(&question) == Some(answer);
        match question {
            Question::SameAddress { first, second, mask } => {
                plan.comparisons.push(Comparison { first, second, mask, same: answer == 1 })
            }
            Question::Fetch(address) if is_hit => {
                plan.fetches.push(address);
                let il1 = hierarchy.code.cache.as_ref().filter(|il1| il1.minds_hits());
                let is_new = |bits: &u32| self.hits.last().is_none_or(|last| (last ^ address) >> bits != 0);
                let new = il1.map(|il1| il1.line_bits()).filter(is_new).map(|_| address);
                self.hits.extend(new);
            }
            Question::Load(offset) | Question::Store(offset) => {
                let access = self.view.at(offset);
                let fixed = hierarchy
                    .fixed_reach(access)
                    .filter(|target| answer == Answer::from(Reach { target: *target, ..Reach::default() }));
                *plan.marks.get_mut(usize::try_from(offset).ok()?)? =
                    if is_hit { Marks::of_hit(access) } else { Marks::of_fixed(access, fixed?) };
                plan.needs_marks |= !is_hit;
            }
            _ => return None,
        }
        Some(())
    }
}

/// Only the last use of a line bears on any cache.
fn keep_last_of_each(addresses: &mut Vec<u32>, bits: u32) {
    let all = std::mem::take(addresses);
    let is_last = |index: &usize| all[index + 1..].iter().all(|later| (later ^ all[*index]) >> bits != 0);
    addresses.extend((0..all.len()).filter(is_last).map(|index| all[index]));
}
