//! Branch predictors that have state. A pipeline guesses statically by itself.

pub mod bimodal;

use super::Answer;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Prediction {
    NotTaken,
    TakenToUnknownTarget,
    Taken,
}

impl From<Answer> for Prediction {
    fn from(answer: Answer) -> Self {
        [Self::NotTaken, Self::TakenToUnknownTarget, Self::Taken][answer as usize]
    }
}
