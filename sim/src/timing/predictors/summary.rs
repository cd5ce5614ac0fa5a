//! What a row of questions does to a bimodal predictor, worked out for each branch.

use super::tables::Counters;
use super::{slot_of, Prediction, Predictor};
use crate::timing::{Answer, Question};

/// In place of a counter's next value, where a prediction would be another.
const OTHERWISE: u8 = 4;

#[derive(Clone, Copy)]
pub struct Summary {
    address: u32,
    counter: u32,
    /// By the counter's value before.
    after: [u8; 4],
    /// Where the branch target buffer has its latest branch of that set, and what it must be.
    target: (u32, u32),
}

impl Predictor {
    /// None unless all go to different counters, and the branch target buffer knew each.
    pub fn summarise<A>(&self, questions: &[(Question<A>, Answer)]) -> Option<Box<[Summary]>> {
        let mut summaries = self.is_bimodal().then(Vec::<Summary>::new)?;
        for (question, answer) in questions {
            let (Question::Predict { address, .. } | Question::Train { address, .. }) = *question else { return None };
            let counter = self.bimodal.place_of(slot_of(address));
            let index = summaries.iter().position(|known| known.counter == counter).unwrap_or_else(|| {
                summaries.push(Summary { address, counter, after: [0, 1, 2, 3], target: self.targets.no_condition() });
                summaries.len() - 1
            });
            let summary = Some(&mut summaries[index]).filter(|summary| summary.address == address)?;
            let values = summary.after.iter_mut().filter(|value| **value != OTHERWISE);
            let taken = match (question, Prediction::from(*answer)) {
                (&Question::Train { taken, .. }, _) => {
                    values.for_each(|value| *value = Counters::trained(*value, taken));
                    taken
                }
                (_, Prediction::TakenToUnknownTarget) => return None,
                (_, prediction) => {
                    let taken = prediction == Prediction::Taken;
                    values.filter(|value| Counters::means_taken(**value) != taken).for_each(|value| *value = OTHERWISE);
                    taken
                }
            };
            if taken {
                summary.target = (self.targets.first_way(address) as u32, address);
            }
        }
        Some(summaries.into())
    }

    /// Does what the questions do, if they would get the same answers and leave the branch target buffer as it is.
    ///
    /// # Safety
    /// They must be this predictor's.
    #[inline(always)]
    pub unsafe fn repeat(&mut self, summaries: &[Summary]) -> bool {
        let (counters, targets) = (self.bimodal.values(), &self.targets.branches);
        let after = |summary: &Summary, value: u8| summary.after[usize::from(value % 4)];
        let holds = |summary: &Summary| {
            after(summary, *counters.get_unchecked(summary.counter as usize)) != OTHERWISE
                && *targets.get_unchecked(summary.target.0 as usize) == summary.target.1
        };
        if !summaries.iter().all(holds) {
            return false;
        }
        for summary in summaries {
            let value = counters.get_unchecked_mut(summary.counter as usize);
            *value = after(summary, *value);
        }
        true
    }
}
