//! What a shortcut must still do to the hierarchy: ask its effects, and tell il1 of its hits.

use super::known_hits::KnownHits;
use super::log_view::LogView;
use crate::measure::meter::Offset;
use crate::timing::memory::hierarchy::Hierarchy;
use crate::timing::Answer;

/// A question that changes the hierarchy, but not which data is settled.
#[derive(Clone, Copy)]
pub enum Request {
    Fetch(u32),
    Data(Offset),
}

#[derive(Clone, Copy)]
pub struct Effect {
    pub request: Request,
    pub cycle: u16,
    pub hits_before: u16,
    pub answer: u32,
    pub node: u32,
}

/// The node at which an effect got another answer, and that answer.
pub type Fork = (u32, Answer);

/// The effects again, in the form that a flash's cache takes quickest.
struct FlashFetches {
    /// For each effect, its address and whether it hits if it is a fetch.
    fetches: Box<[(u32, bool)]>,
    /// The indices of the others.
    others: Box<[u16]>,
}

#[derive(Default)]
pub struct Work {
    /// The fetches that il1 must hear of, if it minds hits.
    hits: Box<[u32]>,
    effects: Box<[Effect]>,
    flash_fetches: Option<FlashFetches>,
}

impl FlashFetches {
    fn of(effects: &[Effect], hierarchy: &Hierarchy) -> Option<Self> {
        let as_fetch = |effect: &Effect| match effect.request {
            Request::Fetch(address) => Some((address, Answer::from(effect.answer) == hierarchy.code_hit_answer())),
            Request::Data(_) => None,
        };
        let has_flash_cache = hierarchy.has_flash_cache() && !hierarchy.bus.buffers_misses();
        (has_flash_cache && effects.iter().any(|effect| as_fetch(effect).is_some())).then(|| Self {
            fetches: effects.iter().map(|effect| as_fetch(effect).unwrap_or_default()).collect(),
            others: (0..)
                .zip(effects)
                .filter(|(_, effect)| as_fetch(effect).is_none())
                .map(|(index, _)| index)
                .collect(),
        })
    }
}

impl Work {
    pub fn new(hits: Vec<u32>, effects: Vec<Effect>, hierarchy: &Hierarchy) -> Self {
        Self { flash_fetches: FlashFetches::of(&effects, hierarchy), hits: hits.into(), effects: effects.into() }
    }

    pub fn is_empty(&self) -> bool {
        self.hits.is_empty() && self.effects.is_empty()
    }

    pub fn size(&self) -> usize {
        size_of_val(&self.hits[..]) + 2 * size_of_val(&self.effects[..])
    }

    /// For a stretch that began in this cycle. It stops at the first effect that gets another answer.
    #[inline(always)]
    pub fn run(
        &self,
        (view, began): (LogView, u64),
        known_hits: &mut KnownHits,
        hierarchy: &mut Hierarchy,
    ) -> Option<Fork> {
        let otherwise = if self.effects.is_empty() { None } else { self.ask_all((view, began), known_hits, hierarchy) };
        let hits = otherwise.map_or(&self.hits[..], |(index, _)| &self.hits[..self.effects[index].hits_before.into()]);
        if let (false, Some(il1)) = (hits.is_empty(), &mut hierarchy.code.cache) {
            il1.note_hits(hits);
        }
        otherwise.map(|(index, answer)| (self.effects[index].node, answer))
    }

    /// Gives the index of the first effect that got another answer, and that answer.
    #[inline(never)]
    fn ask_all(
        &self,
        (view, began): (LogView, u64),
        known_hits: &mut KnownHits,
        hierarchy: &mut Hierarchy,
    ) -> Option<(usize, Answer)> {
        let otherwise = match &self.flash_fetches {
            Some(flash_fetches) => self.ask_flash(flash_fetches, (view, began), hierarchy),
            None => (self.effects.iter().enumerate())
                .find_map(|(index, effect)| Some((index, effect.asks_otherwise(view, began, hierarchy)?))),
        };
        known_hits.forget_evicted_code(hierarchy);
        otherwise
    }

    #[inline(always)]
    fn ask_flash(
        &self,
        FlashFetches { fetches, others }: &FlashFetches,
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
        hierarchy.now = began + u64::from(self.cycle);
        let answer = match self.request {
            Request::Fetch(address) => hierarchy.fetch(address),
            Request::Data(offset) => hierarchy.access(view.at(offset), view.at(offset).is_store()),
        };
        (answer != Answer::from(self.answer)).then_some(answer)
    }
}
