//! Which line each way of a cache holds, and a quick way to find one.

/// Enough to tell all pages of 4 KiB apart.
const HINT_BITS: u32 = 20;

/// Places count through all the ways of all the sets.
pub struct Tags {
    ways: usize,
    /// Line numbers, by place.
    pub(super) lines: Vec<u32>,
    /// The place that a line last went to, by the low bits of its number, which include its set.
    pub(super) hints: Vec<u32>,
    pub(super) hint_mask: u32,
    /// The sets that hold two lines with one hint, and so must be searched.
    crowded: Vec<bool>,
    pub(super) crowded_sets: usize,
}

impl Tags {
    /// No address has this line number, since a line holds at least 8 bytes.
    pub const EMPTY: u32 = u32::MAX;

    pub fn new(sets: usize, ways: usize) -> Self {
        let set_bits = sets.ilog2();
        let hint_bits = if ways == 1 { set_bits } else { HINT_BITS.max(set_bits + 2) };
        let lines = vec![Self::EMPTY; sets * ways];
        let hints = if ways == 1 { (0..sets as u32).collect() } else { vec![0; 1 << hint_bits] };
        Self { ways, lines, hints, hint_mask: (1 << hint_bits) - 1, crowded: vec![false; sets], crowded_sets: 0 }
    }

    #[inline(always)]
    pub fn set_of(&self, line: u32) -> usize {
        line as usize & (self.crowded.len() - 1)
    }

    /// If so, the hint of a line that is there is its place.
    #[inline(always)]
    pub fn are_hints_unique(&self) -> bool {
        self.crowded_sets == 0
    }

    #[inline(always)]
    pub fn hint(&self, line: u32) -> usize {
        // SAFETY: the mask leaves an index.
        unsafe { *self.hints.get_unchecked((line & self.hint_mask) as usize) as usize }
    }

    #[inline(always)]
    fn line_at_hint(&self, line: u32) -> u32 {
        // SAFETY: each hint is a place.
        unsafe { *self.lines.get_unchecked(self.hint(line)) }
    }

    #[inline(always)]
    pub fn find(&self, line: u32) -> Option<usize> {
        if self.line_at_hint(line) == line {
            return Some(self.hint(line));
        }
        (!self.are_hints_unique() && self.crowded[self.set_of(line)]).then(|| self.search(line))?
    }

    #[cold]
    fn search(&self, line: u32) -> Option<usize> {
        let first = self.set_of(line) * self.ways;
        (first..first + self.ways).find(|place| self.lines[*place] == line)
    }

    /// Gives the line that was at that place.
    #[inline(always)]
    pub fn replace(&mut self, line: u32, place: usize) -> Option<u32> {
        let evicted = std::mem::replace(&mut self.lines[place], line);
        let rival = self.line_at_hint(line);
        self.hints[(line & self.hint_mask) as usize] = place as u32;
        let has_rival = (rival ^ line) & self.hint_mask == 0 && rival != line && rival != Self::EMPTY;
        if has_rival || !self.are_hints_unique() && self.crowded[self.set_of(line)] {
            self.renew_hints(self.set_of(line));
        }
        (evicted != Self::EMPTY).then_some(evicted)
    }

    #[cold]
    fn renew_hints(&mut self, set: usize) {
        let held = (set * self.ways..(set + 1) * self.ways).filter(|place| self.lines[*place] != Self::EMPTY);
        held.clone().for_each(|place| self.hints[(self.lines[place] & self.hint_mask) as usize] = place as u32);
        let is_crowded = held.clone().any(|place| self.hint(self.lines[place]) != place);
        self.crowded_sets += usize::from(is_crowded);
        self.crowded_sets -= usize::from(std::mem::replace(&mut self.crowded[set], is_crowded));
    }
}
