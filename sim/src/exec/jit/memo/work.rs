//! What a shortcut must still do to the hierarchy: ask its effects, and tell of its hits.

use super::known_hits::KnownHits;
use super::plan::LogView;
use crate::measure::meter::Offset;
use crate::timing::memory::cache::Cache;
use crate::timing::memory::hierarchy::Hierarchy;
use crate::timing::predictors::summary::Summary;
use crate::timing::{Answer, Question};

/// A question that changes the hierarchy, but not which data is settled.
#[derive(Clone, Copy)]
pub enum Request {
    Predict {
        address: u32,
        in_flight: u16,
    },
    Train {
        address: u32,
        taken: bool,
        place: u16,
    },
    Fetch {
        address: u32,
        cycle: u16,
    },
    /// Only where data settles by region.
    Data {
        offset: Offset,
        cycle: u16,
    },
}

#[derive(Clone, Copy)]
pub struct Effect {
    pub request: Request,
    pub answer: u32,
    pub node: u32,
    /// The hits that come before it.
    pub after: Lengths,
}

/// Those of the lists in `Hits`, in their order.
pub type Lengths = [u16; 5];

/// The node at which an effect got another answer, and that answer.
pub type Fork = (u32, Answer);

/// For each cache and then its TLB, if it minds them.
#[derive(Default)]
pub struct Hits {
    pub code: [Vec<u32>; 2],
    pub data: [Vec<Offset>; 2],
    /// For a dl1 that holds code too.
    pub mixed: Vec<MixedHit>,
}

/// A fetch or a data access, in a form that takes no branch to read.
#[derive(Clone, Copy)]
pub struct MixedHit {
    code: u32,
    offset: Offset,
    data_mask: i16,
}

impl MixedHit {
    pub fn of_code(address: u32) -> Self {
        Self { code: address, offset: 0, data_mask: 0 }
    }

    pub fn of_data(offset: Offset) -> Self {
        Self { code: 0, offset, data_mask: -1 }
    }

    pub fn code(&self) -> Option<u32> {
        (self.data_mask == 0).then_some(self.code)
    }

    #[inline(always)]
    fn address(&self, view: LogView) -> u32 {
        view.at(self.offset).address() & self.data_mask as u32 | self.code
    }
}

/// The effects again, in the form that their kind is quickest in.
#[derive(Default)]
pub enum Quickly {
    #[default]
    None,
    Bimodal(Box<[Summary]>),
    /// For each effect, its address and whether it hits if it is a fetch. Then the indices of the others.
    FlashFetches(Box<[(u32, bool)]>, Box<[u16]>),
    OneByOne,
}

#[derive(Default)]
#[repr(C)]
pub struct Work {
    pub quickly: Quickly,
    /// The node at which a wrong path begins, which is left to a replay.
    pub stops_at: Option<u32>,
    pub hits: Hits,
    pub effects: Box<[Effect]>,
}

impl Hits {
    pub fn lengths(&self) -> Option<Lengths> {
        let Self { code, data, mixed } = self;
        let lengths = [code[0].len(), code[1].len(), data[0].len(), data[1].len(), mixed.len()];
        lengths.iter().all(|length| *length <= u16::MAX.into()).then(|| lengths.map(|length| length as u16))
    }

    pub fn is_empty(&self) -> bool {
        self.lengths() == Some(Lengths::default())
    }

    /// Tells of the first so many of each list.
    #[inline(always)]
    fn tell(&self, most: Lengths, view: LogView, hierarchy: &mut Hierarchy) {
        let Hierarchy { code, data, l2, .. } = hierarchy;
        let locate = move |offset: &Offset| view.at(*offset).address();
        tell(if code.cache.is_some() { &mut code.cache } else { l2 }, &self.code[0], most[0], |address| *address);
        tell(&mut code.tlb, &self.code[1], most[1], |address| *address);
        tell(&mut data.cache, &self.data[0], most[2], locate);
        tell(&mut data.tlb, &self.data[1], most[3], locate);
        tell(&mut data.cache, &self.mixed, most[4], move |hit| hit.address(view));
    }
}

#[inline(always)]
fn tell<T>(cache: &mut Option<Cache>, hits: &[T], most: u16, locate: impl Fn(&T) -> u32 + Clone) {
    if let (false, Some(cache)) = (hits.is_empty(), cache) {
        cache.note_hits(hits[..hits.len().min(most.into())].iter().map(locate));
    }
}

impl Quickly {
    pub fn of(asked: &[(Question<Offset>, Answer)], hierarchy: &Hierarchy) -> Self {
        let as_fetch = |(question, answer): &(Question<Offset>, Answer)| match question {
            Question::Fetch(address) => Some((*address, *answer == hierarchy.code_hit_answer())),
            _ => None,
        };
        let has_flash_cache = hierarchy.has_flash_cache() && !hierarchy.bus.buffers_misses();
        if asked.is_empty() {
            Self::None
        } else if let Some(summaries) = hierarchy.predictor.as_ref().and_then(|tables| tables.summarise(asked)) {
            Self::Bimodal(summaries)
        } else if has_flash_cache && asked.iter().any(|one| as_fetch(one).is_some()) {
            let others = (0..).zip(asked).filter(|(_, one)| as_fetch(one).is_none()).map(|(index, _)| index);
            Self::FlashFetches(asked.iter().map(|one| as_fetch(one).unwrap_or_default()).collect(), others.collect())
        } else {
            Self::OneByOne
        }
    }
}

impl Work {
    pub fn size(&self) -> usize {
        let Hits { code, data, mixed } = &self.hits;
        let lists =
            code.iter().map(|list| size_of_val(&list[..])).chain(data.iter().map(|list| size_of_val(&list[..])));
        lists.sum::<usize>() + size_of_val(&mixed[..]) + 2 * size_of_val(&self.effects[..])
    }

    /// For a stretch that began in this cycle. It stops at the first effect that gets another answer.
    #[inline(always)]
    pub fn run(
        &self,
        has_hits: bool,
        (view, began): (LogView, u64),
        known_hits: &mut KnownHits,
        hierarchy: &mut Hierarchy,
    ) -> Option<Fork> {
        let otherwise = match &self.quickly {
            Quickly::None => None,
            // SAFETY: the memo lives no longer than the predictor that made them.
            Quickly::Bimodal(summaries)
                if hierarchy.predictor.as_mut().is_some_and(|tables| unsafe { tables.repeat(summaries) }) =>
            {
                None
            }
            _ => self.ask_all((view, began), known_hits, hierarchy),
        };
        if let Some((index, answer)) = otherwise {
            return Some(self.fork_at(index, answer, view, hierarchy));
        }
        if has_hits {
            self.hits.tell([u16::MAX; 5], view, hierarchy);
        }
        None
    }

    #[cold]
    fn fork_at(&self, index: usize, answer: Answer, view: LogView, hierarchy: &mut Hierarchy) -> Fork {
        self.hits.tell(self.effects[index].after, view, hierarchy);
        (self.effects[index].node, answer)
    }

    /// Gives the index of the first effect that got another answer, and that answer.
    #[inline(never)]
    fn ask_all(
        &self,
        (view, began): (LogView, u64),
        known_hits: &mut KnownHits,
        hierarchy: &mut Hierarchy,
    ) -> Option<(usize, Answer)> {
        let otherwise = match &self.quickly {
            Quickly::FlashFetches(fetches, others) => self.ask_flash((fetches, others), (view, began), hierarchy),
            _ => (self.effects.iter().enumerate())
                .find_map(|(index, effect)| Some((index, effect.asks_otherwise(view, began, hierarchy)?))),
        };
        known_hits.forget_evicted_code(hierarchy);
        otherwise
    }

    #[inline(always)]
    fn ask_flash(
        &self,
        (fetches, others): (&[(u32, bool)], &[u16]),
        (view, began): (LogView, u64),
        hierarchy: &mut Hierarchy,
    ) -> Option<(usize, Answer)> {
        let (mut first, mut others) = (0, others.iter());
        loop {
            let other = others.next().map_or(fetches.len(), |index| usize::from(*index));
            let il1 = hierarchy.code.cache.as_mut().expect("these fetches go through a cache");
            if let Some((index, answer)) = hierarchy.bus.repeat_fetches(il1, &fetches[first..other]) {
                return Some((first + index, answer));
            } else if let Some(answer) = self.effects.get(other)?.asks_otherwise(view, began, hierarchy) {
                return Some((other, answer));
            }
            first = other + 1;
        }
    }
}

impl Effect {
    /// The answer, if it is another.
    #[inline(always)]
    fn asks_otherwise(&self, view: LogView, began: u64, hierarchy: &mut Hierarchy) -> Option<Answer> {
        let answer = match self.request {
            Request::Predict { address, in_flight } => hierarchy.predict(address, in_flight),
            Request::Train { address, taken, place } => hierarchy.train(address, taken, place),
            Request::Fetch { address, cycle } => {
                hierarchy.now = began + u64::from(cycle);
                hierarchy.fetch(address)
            }
            Request::Data { offset, cycle } => {
                let access = view.at(offset);
                hierarchy.now = began + u64::from(cycle);
                hierarchy.answer(if access.is_store() { Question::Store(access) } else { Question::Load(access) })
            }
        };
        (answer != Answer::from(self.answer)).then_some(answer)
    }
}
