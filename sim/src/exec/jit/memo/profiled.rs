//! A profile of the outcomes. What one does from a place in the call tree is worked out once, and then only counted.

use rustc_hash::FxHashMap;

use super::tables::hash;
use crate::measure::event::Event;
use crate::measure::profile::{Bookmark, Profile};

/// Recursion can have no end of places. Past these limits, outcomes from a new one go to the profile as they come.
const MOST_PLACES: usize = 1 << 15;
const MOST_MOVES: usize = 1 << 18;
/// After so many of those it starts afresh, since the program may have gone on to something else.
const MOST_UNREMEMBERED: usize = 1 << 20;
const RECENT_BITS: u32 = 14;

/// An outcome from a place.
struct Move {
    from: u32,
    outcome: u32,
    to: u32,
    /// The move that followed it last.
    next: u32,
    /// How often it has been made, and the profile not told.
    untold: u64,
}

pub struct Profiled {
    /// Those that have come about since `catch_up`.
    pub outcomes: Vec<u32>,
    /// `Pipeline::longest_blame`.
    longest_blame: u8,
    places: Vec<Bookmark>,
    place_numbers: FxHashMap<Bookmark, u32>,
    moves: Vec<Move>,
    move_numbers: FxHashMap<(u32, u32), u32>,
    recent: Box<[u32; 1 << RECENT_BITS]>,
    /// The moves whose `untold` is not 0.
    used: Vec<u32>,
    unremembered: usize,
}

impl Profiled {
    pub fn new(longest_blame: u8) -> Self {
        let (outcomes, places, place_numbers, moves, move_numbers, used, unremembered) = Default::default();
        let recent = Box::new([0; 1 << RECENT_BITS]);
        Self { outcomes, longest_blame, places, place_numbers, moves, move_numbers, recent, used, unremembered }
    }

    /// Brings the profile to the place that the outcomes lead to. Its counts follow at `flush`.
    pub fn catch_up<'a>(&mut self, profile: &mut Profile, events_of: &impl Fn(u32) -> &'a [Event]) {
        let mut outcomes = std::mem::take(&mut self.outcomes);
        let (mut rest, mut place) = (outcomes.as_slice(), self.place_of(profile));
        while !rest.is_empty() {
            if let Some(place) = &mut place {
                rest = &rest[self.repeat(place, rest)..];
                profile.return_to(&self.places[*place as usize]);
            }
            let Some((&outcome, later)) = rest.split_first() else { break };
            profile.note_all(events_of(outcome), 1);
            let next = self.place_of(profile);
            match place.zip(next).filter(|_| self.moves.len() < MOST_MOVES) {
                Some((from, to)) => {
                    self.move_numbers.insert((from, outcome), self.moves.len() as u32);
                    self.moves.push(Move { from, outcome, to, next: 0, untold: 0 });
                }
                None => self.unremembered += 1,
            }
            (rest, place) = (later, next);
        }
        outcomes.clear();
        self.outcomes = outcomes;
        if self.unremembered > MOST_UNREMEMBERED {
            self.flush(profile, events_of);
            *self = Self::new(self.longest_blame);
        }
    }

    /// Makes known moves, and gives how many.
    #[inline(never)]
    fn repeat(&mut self, place: &mut u32, outcomes: &[u32]) -> usize {
        let (mut from, mut latest, mut number) = (*place, None, 0);
        let mut make = |outcome: u32| {
            let is_it = |number: u32| {
                self.moves.get(number as usize).is_some_and(|known| (known.from, known.outcome) == (from, outcome))
            };
            if !is_it(number) {
                let recent = &mut self.recent[hash(u64::from(from) << 32 | u64::from(outcome), RECENT_BITS)];
                if !is_it(*recent) {
                    *recent = *self.move_numbers.get(&(from, outcome))?;
                }
                number = *recent;
                latest.into_iter().for_each(|latest: u32| self.moves[latest as usize].next = number);
            }
            let known = &mut self.moves[number as usize];
            if known.untold == 0 {
                self.used.push(number);
            }
            (known.untold, from, latest, number) = (known.untold + 1, known.to, Some(number), known.next);
            Some(())
        };
        let made = outcomes.iter().map_while(|outcome| make(*outcome)).count();
        *place = from;
        made
    }

    fn place_of(&mut self, profile: &Profile) -> Option<u32> {
        let bookmark = profile.bookmark(self.longest_blame)?;
        self.place_numbers.get(&bookmark).copied().or_else(|| {
            let number = Some(self.places.len()).filter(|number| *number < MOST_PLACES)? as u32;
            self.places.push(bookmark.clone());
            self.place_numbers.insert(bookmark, number);
            Some(number)
        })
    }

    /// Tells the profile of the moves that have been counted.
    pub fn flush<'a>(&mut self, profile: &mut Profile, events_of: &impl Fn(u32) -> &'a [Event]) {
        profile.and_return(self.longest_blame, |profile| {
            for number in self.used.drain(..) {
                let known = &mut self.moves[number as usize];
                let times = std::mem::take(&mut known.untold);
                profile.return_to(&self.places[known.from as usize]);
                profile.note_all(events_of(known.outcome), times);
            }
        });
    }
}
