//! The front end of the queue model: fetching ahead along the predicted path.

use std::collections::VecDeque;

use super::micro::jumps;
use super::QueuePipeline;
use crate::config::PredictorKind;
use crate::isa::instruction::{Instruction, Location};
use crate::timing::predictors::Prediction;
use crate::timing::{Cause, Delay, Hardware, Question};

/// SimpleScalar keeps its early branch in the same counter as its fetch stalls, as this value.
/// So a recovery cancels any shorter stall, and a longer stall has one early fetch on its way down.
pub const EARLY_BRANCH: u64 = 9999;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fetched {
    pub at: Location,
    pub prediction: Prediction,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Front {
    pub queue: VecDeque<Fetched>,
    /// None while fetching has nowhere to go: the next instruction to run then gives the place.
    pub next: Option<Location>,
    pub stall: u64,
    /// Why the queue last ran dry.
    pub starved_by: Option<Cause>,
}

impl Front {
    pub fn redirect(&mut self, to: Option<Location>, stall: u64) {
        self.queue.clear();
        (self.next, self.stall, self.starved_by) = (to, stall, Some(Cause::Branch));
    }

    /// Gives whether it tried to fetch.
    pub fn fetch(&mut self, model: &QueuePipeline, hardware: &mut impl Hardware) -> bool {
        let room = (model.config.fetch_queue - self.queue.len()).min(model.config.decode_width.into());
        let tried = room > 0 && self.next.is_some();
        for _ in 0..room {
            let Some(at) = self.next else { break };
            let instruction = model.text.at(at);
            if instruction.is_some() {
                let delay = Delay::from(hardware.ask(Question::Fetch(at.address)));
                if delay.cycles != model.fetch_latency {
                    self.stall += delay.cycles.saturating_sub(1);
                    self.starved_by = Some(if delay.from_tlb { Cause::Tlb } else { Cause::Il1 });
                    break;
                }
            }
            let (prediction, ends_group) = self.advance(model, at, instruction, hardware);
            self.queue.push_back(Fetched { at, prediction });
            if ends_group {
                break;
            }
        }
        tried
    }

    /// Moves on past an instruction. Gives its prediction, and whether it is the last of this cycle.
    fn advance(
        &mut self,
        model: &QueuePipeline,
        at: Location,
        instruction: Option<&Instruction>,
        hardware: &mut impl Hardware,
    ) -> (Prediction, bool) {
        let beyond_text = Location { address: at.address.wrapping_add(if at.thumb { 2 } else { 4 }), ..at };
        let sequential = instruction.map_or(beyond_text, Instruction::next);
        let target = instruction.and_then(Instruction::direct_target);
        let prediction = match model.predictor {
            _ if target.is_none() => Prediction::NotTaken,
            PredictorKind::Bimodal => hardware.ask(Question::Predict(at.address)).into(),
            PredictorKind::Taken if !model.config.static_prediction_has_no_target => Prediction::Taken,
            PredictorKind::Taken | PredictorKind::NotTaken => Prediction::NotTaken,
        };
        self.next = match prediction {
            _ if !model.config.wrong_path_fetch && (target.is_some() || instruction.is_some_and(jumps)) => None,
            Prediction::NotTaken => Some(sequential),
            Prediction::TakenToUnknownTarget => None,
            Prediction::Taken => target,
        };
        let chose_a_path = target.is_some() && model.predictor == PredictorKind::NotTaken;
        (prediction, chose_a_path || prediction != Prediction::NotTaken)
    }
}
