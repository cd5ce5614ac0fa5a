//! The Cortex-M7's predictor: one table of the branches that have been taken, each with a counter and a loop's length.

/// A loop that goes round more often is not foreseen to end.
pub const LONGEST_LOOP: u8 = 31;
pub const WEAKLY_TAKEN: u8 = 2;
pub const SURELY_TAKEN: u8 = 3;

/// A branch, and how it went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Branch {
    pub address: u32,
    pub goes_back: bool,
    pub taken: bool,
}

/// The latest instruction, if it branched to a target that only the next one shows.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct OpenJump(pub u32);

impl OpenJump {
    pub const NONE: Self = Self(0);

    pub fn at(address: u32) -> Self {
        Self(address | 1)
    }

    /// Each target has an entry of its own.
    pub fn close(&mut self, target: u32) -> Option<Branch> {
        let Self(branch) = Some(std::mem::take(self)).filter(|open| *open != Self::NONE)?;
        Some(Branch { address: branch ^ target << 1, goes_back: false, taken: true })
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(C, align(8))]
pub struct Entry {
    pub address: u32,
    pub counter: u8,
    /// For a branch that goes back, how often it has been taken in a row: now, and before it last fell through.
    pub row: u8,
    pub row_before: u8,
    /// It closes a loop whose last two runs were equally long.
    pub is_regular: bool,
}

impl Entry {
    /// Gives whether its guess was wrong, and learns the truth.
    #[inline(always)]
    fn misguesses(&mut self, Branch { address, goes_back, taken }: Branch) -> bool {
        if self.address != address {
            if taken {
                *self = Self { address, counter: WEAKLY_TAKEN, row: goes_back.into(), ..Self::default() };
            }
            return taken;
        }
        let guesses_taken = self.foresees_taken(1);
        if taken {
            self.take(1, goes_back);
        } else {
            self.counter = self.counter.saturating_sub(1);
            self.is_regular = goes_back & (self.row == self.row_before) & (self.row < LONGEST_LOOP);
            self.row_before = std::mem::take(&mut self.row);
        }
        guesses_taken != taken
    }

    /// For once, it is exact. For more, it may say no although each guess would be that.
    #[inline(always)]
    fn foresees_taken(&self, times: u8) -> bool {
        let goes_on = self.row_before.wrapping_sub(self.row) >= times;
        self.is_regular & goes_on | !self.is_regular & (self.counter >= WEAKLY_TAKEN)
    }

    #[inline(always)]
    fn take(&mut self, times: u8, goes_back: bool) {
        self.counter = self.counter.saturating_add(times).min(SURELY_TAKEN);
        self.row = self.row.saturating_add(times * u8::from(goes_back));
    }
}

/// A branch that went the same way so many times in a row.
#[derive(Clone, Copy)]
pub struct Run {
    pub branch: Branch,
    pub slot: u32,
    pub times: u8,
    /// How many guesses come before it.
    pub index: u8,
}

impl Run {
    /// Gives a bit for each guess that was wrong.
    #[inline(always)]
    fn guess(&self, entry: &mut Entry) -> u32 {
        let Branch { address, goes_back, taken } = self.branch;
        if entry.address == address && taken && entry.foresees_taken(self.times) {
            entry.take(self.times, goes_back);
            return 0;
        }
        match self.times {
            1 => entry.misguesses(self.branch).into(),
            _ => self.guess_each(entry),
        }
    }

    #[inline(never)]
    fn guess_each(&self, entry: &mut Entry) -> u32 {
        (0..self.times).fold(0, |wrong, time| wrong | u32::from(entry.misguesses(self.branch)) << time)
    }
}

#[derive(Default)]
pub struct BranchCache {
    entries: Vec<Entry>,
}

impl BranchCache {
    /// For a power of two of entries.
    pub fn new(entries: u32) -> Self {
        Self { entries: vec![Entry::default(); entries as usize] }
    }

    pub fn has_entries(&self) -> bool {
        !self.entries.is_empty()
    }

    /// That of the run's branch, if it has one.
    pub fn entry_of(&self, run: &Run) -> Option<&Entry> {
        Some(&self.entries[run.slot as usize]).filter(|entry| entry.address == run.branch.address)
    }

    /// For generated code that makes the commonest guesses.
    #[inline]
    pub fn table(&mut self) -> *mut Entry {
        self.entries.as_mut_ptr()
    }

    #[inline(always)]
    fn slot(&self, branch: Branch) -> usize {
        (branch.address >> 1 ^ branch.address >> 9) as usize & (self.entries.len() - 1)
    }

    /// Gives whether its guess was wrong, and learns the truth.
    #[inline(always)]
    pub fn misguesses(&mut self, branch: Branch) -> bool {
        let slot = self.slot(branch);
        self.entries[slot].misguesses(branch)
    }

    /// For no more than 32 guesses.
    pub fn runs<'a>(&'a self, branches: &'a [Branch]) -> impl Iterator<Item = Run> + 'a {
        branches.chunk_by(|one, next| one == next).scan(0, |index, same| {
            let (branch, times) = (same[0], same.len() as u8);
            let run = Run { branch, slot: self.slot(branch) as u32, times, index: *index };
            *index += run.times;
            Some(run)
        })
    }

    /// Gives a bit for each guess that was wrong, from the first one up.
    #[inline(always)]
    pub fn guess_all(&mut self, runs: &[Run]) -> u32 {
        let (entries, mut wrong) = (self.entries.as_mut_slice(), 0);
        for run in runs {
            wrong |= run.guess(&mut entries[run.slot as usize]) << run.index;
        }
        wrong
    }
}
