//! The reads of a cache whose lines arrive at once, as a flash's do.

use super::streak::Streak;
use super::Cache;
use crate::timing::memory::random::Random;
use crate::timing::memory::tags::Tags;

impl Cache {
    /// Gives whether it hits.
    #[inline(always)]
    pub fn read_instantly(&mut self, address: u32, random: &mut Random) -> bool {
        let tag = address >> self.line_bits;
        self.look_up(tag).is_some() || self.read_untagged(tag, random)
    }

    #[inline(always)]
    fn read_untagged(&mut self, tag: u32, random: &mut Random) -> bool {
        if (self.streak.is_on() || self.recency.has_replaced_all()) && self.classifier.is_none() {
            if self.misses_in_streak(tag) {
                self.count_replaced(1);
                return false;
            } else if self.look_up(tag).is_some() {
                return true;
            }
        }
        self.count_miss(tag);
        let set = self.tags.set_of(tag);
        let way = self.victim(set, random);
        self.replace(tag, set * self.ways + way);
        false
    }

    /// Begins one, goes on with it, or ends it.
    #[inline(never)]
    fn misses_in_streak(&mut self, tag: u32) -> bool {
        if !self.streak.is_on() {
            let lines = self.recency.order_without_hits().map(|ways| ways.map(|way| self.tags.lines[way]));
            if let Some(streak) = lines.and_then(|lines| Streak::begin(lines, tag)) {
                self.streak = streak;
                self.tags.lines.fill(Tags::EMPTY);
            }
        } else if !self.streak.take(tag, self.ways) {
            let rows = std::mem::replace(&mut self.streak, Streak::none()).rows(self.ways);
            for (place, line) in rows.into_iter().flatten().enumerate() {
                self.tags.replace(line, place);
            }
            self.recency.touch_all();
        }
        self.streak.is_on()
    }
}
