//! A node of a tree in eight bytes, which is all that a replay reads of most nodes.

use super::log_view::{Comparison, LogView};
use super::replay::Nature;
use crate::measure::meter::Offset;
use crate::timing::memory::hierarchy::Hierarchy;
use crate::timing::{Answer, Question};

/// How a question uses an address.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    Load,
    Store,
    Translate,
}

impl Way {
    #[inline(always)]
    pub fn question<A>(self, access: A) -> Question<A> {
        match self {
            Self::Load => Question::Load(access),
            Self::Store => Question::Store(access),
            Self::Translate => Question::Translate(access),
        }
    }
}

/// A question about data. Its cycle counts from the start of the stretch.
#[derive(Clone, Copy)]
#[repr(C, packed)]
pub struct Asked {
    pub way: Way,
    pub offset: Offset,
    pub cycle: u16,
}

/// A node's question, and the answer that it expects.
#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Gist {
    DataHit(Asked),
    DataMiss(Asked, u16),
    /// It need not be told to a cache or TLB that minds hits, unless it `reorders` that.
    CodeHit {
        reorders: bool,
        cycle: u16,
        address: u32,
    },
    CodeMiss {
        answer: u8,
        cycle: u16,
        address: u32,
    },
    /// `Question::LatestSame` finds none.
    Apart {
        first: Offset,
        second: Offset,
        among: u16,
    },
    Compared(Comparison),
    Predict {
        answer: u8,
        in_flight: u16,
        address: u32,
    },
    Train {
        taken: bool,
        place: u16,
        address: u32,
    },
    End(u32),
    /// Only the node itself tells.
    Other,
}

const _: () = assert!(size_of::<Gist>() == 8);

impl Gist {
    /// Keeps a row of tests from becoming one jump through a table, which the host foresees less well.
    #[inline(always)]
    pub fn afresh(&self) -> &Self {
        std::hint::black_box(self)
    }

    /// None where the node has no brief form.
    pub fn of(
        (question, answer): (Question<Offset>, Answer),
        cycle: u64,
        reorders: bool,
        view: LogView,
        hierarchy: &Hierarchy,
        nature: Nature,
    ) -> Option<Self> {
        let (is_hit, cycle) = (hierarchy.settled_answer(&question) == Some(answer), cycle.try_into().ok()?);
        let data = |way, offset| {
            let asked = Asked { way, offset, cycle };
            let is_plain_hit = is_hit && !nature.must_answer(view.at(offset));
            Some(if is_plain_hit { Self::DataHit(asked) } else { Self::DataMiss(asked, answer.try_into().ok()?) })
        };
        match question {
            Question::Fetch(address) if is_hit => Some(Self::CodeHit { address, cycle, reorders }),
            Question::Fetch(address) => Some(Self::CodeMiss { address, cycle, answer: answer.try_into().ok()? }),
            Question::Load(offset) => data(Way::Load, offset),
            Question::Store(offset) => data(Way::Store, offset),
            Question::Translate(offset) => data(Way::Translate, offset),
            Question::SameAddress { first, second, mask } => {
                Some(Self::Compared(Comparison { first, second, mask, same: answer == 1 }))
            }
            Question::LatestSame { first, second, among } if answer == 0 => {
                Some(Self::Apart { first, second, among: among.try_into().ok()? })
            }
            Question::Predict { address, in_flight } => {
                Some(Self::Predict { address, in_flight, answer: answer as u8 })
            }
            Question::Train { address, taken, place } => Some(Self::Train { address, taken, place }),
            _ => None,
        }
    }
}
