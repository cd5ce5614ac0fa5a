//! The beginning of a script that makes a passage's guesses in the `BranchCache`, where its entries need nothing rare.

use std::mem::offset_of;

use super::code::Operation::{Add, And, Or, ShiftLeft, ShiftRight, ShiftRightSigned, Subtract, Xor};
use super::code::Reg::{self, A, B, C};
use super::code::Relation::{Above, Below, Equal, Unequal};
use super::code::Size::{Byte, Half, Long, Word};
use super::code::{Code, Encode, Place};
use super::frame::field;
use super::helpers::Helper;
use super::predictions::{step_counter, train_counter};
use super::writer::Writer;
use crate::exec::jit::memo::guesses::Guesses;
use crate::timing::predictors::branch_cache::{Entry, OpenJump, Run, LONGEST_LOOP, SURELY_TAKEN, WEAKLY_TAKEN};

/// It points to the entries for as long as guesses are made, since no data is looked at then.
const ENTRIES: Reg = Reg::LatestLoad;
/// A Cortex-M7 has no TLB.
const SPARE: Reg = Reg::TlbHints;
const LEANING: Reg = Reg::TlbUses;
/// `Entry::is_regular`, in the half that it shares with `row_before`.
const REGULAR: i32 = 1 << 8;

fn of_entry(run: &Run, offset: usize) -> Place {
    ENTRIES.at(run.slot as usize * size_of::<Entry>() + offset)
}

/// Sets the run's bit in `C` if its guess was wrong. That was to take it if `B` has the bit `WEAKLY_TAKEN`.
fn note_guess(code: &mut Code, run: &Run) {
    code.apply(Word, B, And, i32::from(WEAKLY_TAKEN));
    if run.branch.taken {
        code.apply(Word, B, Xor, i32::from(WEAKLY_TAKEN));
    }
    match run.index {
        0 => code.apply(Word, B, ShiftRight, 1),
        1 => {}
        index => code.apply(Word, B, ShiftLeft, i32::from(index) - 1),
    }
    code.apply(Word, C, Or, B);
}

impl Writer<'_> {
    /// Leaves a bit in `C` for each that was wrong.
    pub fn guess(&mut self, guesses: &Guesses, open: OpenJump) {
        let numbers = guesses.numbers_of_runs(self.sample.start.passage, open);
        self.hot.copy(Word, C, 0);
        if numbers.is_empty() {
            return;
        }
        self.hot.copy(Long, ENTRIES, field!(tables.branch_cache));
        for (number, run) in numbers.clone().zip(guesses.runs(numbers)) {
            self.guess_run(run);
            self.mend(Helper::Guess, number, |cold| {
                cold.copy(Word, C, A);
                cold.copy(Long, ENTRIES, field!(tables.branch_cache));
            });
        }
        self.hot.copy(Long, Reg::LatestLoad, field!(tables.latest_load));
    }

    fn guess_run(&mut self, run: &Run) {
        let (branch, address) = (run.branch, of_entry(run, offset_of!(Entry, address)));
        let entry = self.sample.hierarchy.branch_cache.entry_of(run);
        if !branch.taken && entry.is_none() {
            return self.fail_if(Word, address, Equal, branch.address);
        }
        self.fail_if(Word, address, Unequal, branch.address);
        match (branch.goes_back, branch.taken, run.times) {
            (false, _, 1) => self.guess_forward(run),
            (true, _, 1) if !entry.is_some_and(|entry| entry.is_regular) => self.guess_any_loop(run),
            (true, true, _) => self.guess_rounds(run),
            (true, false, 1) => self.guess_exit(run),
            _ => {
                let always = self.hot.jump();
                self.fail_by(always);
            }
        }
    }

    /// The counter is the lowest byte of a word that is otherwise 0, unless a loop had the entry.
    fn guess_forward(&mut self, run: &Run) {
        let counter = of_entry(run, offset_of!(Entry, counter));
        self.hot.copy(Word, A, counter);
        self.fail_if(Word, A, Above, i32::from(SURELY_TAKEN));
        let hot = &mut self.hot;
        hot.copy(Word, B, A);
        note_guess(hot, run);
        step_counter(hot, A, run.branch.taken);
        hot.store(Word, counter, A);
    }

    /// Leaves the row in `A`. `B` is then `REGULAR` plus the rounds that are left, or less for a loop that is not regular.
    fn rounds_left(&mut self, run: &Run) {
        self.hot.copy(Byte, A, of_entry(run, offset_of!(Entry, row)));
        self.hot.copy(Half, B, of_entry(run, offset_of!(Entry, row_before)));
        self.hot.apply(Word, B, Subtract, A);
    }

    /// One guess, whatever the entry holds. It takes longer than the next two, but has no branch for the host to guess.
    fn guess_any_loop(&mut self, run: &Run) {
        let [counter, row, row_before, is_regular] = [
            offset_of!(Entry, counter),
            offset_of!(Entry, row),
            offset_of!(Entry, row_before),
            offset_of!(Entry, is_regular),
        ]
        .map(|offset| of_entry(run, offset));
        self.rounds_left(run);
        let hot = &mut self.hot;
        // It leans to being taken if it is regular, or by its counter.
        hot.copy(Byte, SPARE, counter);
        hot.copy(Byte, LEANING, is_regular);
        hot.apply(Word, LEANING, Add, LEANING);
        hot.apply(Word, LEANING, Or, SPARE);
        step_counter(hot, SPARE, run.branch.taken);
        hot.store(Byte, counter, SPARE);
        if run.branch.taken {
            hot.add_with_below(A, 0, u8::MAX.into());
            hot.store(Byte, row, A);
        } else {
            hot.store(Byte, row_before, A);
            hot.store(Byte, row, 0);
            // Both differences are negative if it is as long as before, and not too long.
            hot.copy(Byte, SPARE, B);
            hot.apply(Word, SPARE, Subtract, 1);
            hot.apply(Word, A, Subtract, i32::from(LONGEST_LOOP));
            hot.apply(Word, A, And, SPARE);
            hot.apply(Word, A, ShiftRight, 31);
            hot.store(Byte, is_regular, A);
        }
        // The sum carries unless a regular loop has no round left.
        hot.apply(Word, B, Xor, REGULAR);
        hot.apply(Word, B, And, 2 * REGULAR - 1);
        hot.apply(Word, B, Add, 2 * REGULAR - 1);
        hot.apply(Word, B, ShiftRight, REGULAR.ilog2());
        hot.apply(Word, B, And, LEANING);
        note_guess(hot, run);
    }

    fn guess_rounds(&mut self, run: &Run) {
        let (counter, times) = (of_entry(run, offset_of!(Entry, counter)), i32::from(run.times));
        self.fail_if(Byte, counter, Below, i32::from(WEAKLY_TAKEN));
        self.rounds_left(run);
        self.hot.apply(Word, B, Subtract, REGULAR);
        self.fail_if(Word, B, Below, times);
        let hot = &mut self.hot;
        hot.apply(Word, A, Add, times);
        // A sum with a ninth bit becomes 255.
        hot.copy(Word, B, A);
        hot.apply(Word, B, ShiftLeft, 23);
        hot.apply(Word, B, ShiftRightSigned, 31);
        hot.apply(Word, A, Or, B);
        hot.store(Byte, of_entry(run, offset_of!(Entry, row)), A);
        hot.store(Byte, counter, i32::from(SURELY_TAKEN));
    }

    /// For a regular loop that ends as it did before.
    fn guess_exit(&mut self, run: &Run) {
        self.rounds_left(run);
        self.fail_if(Word, B, Unequal, REGULAR);
        self.hot.store(Byte, of_entry(run, offset_of!(Entry, row)), 0);
        train_counter(&mut self.hot, of_entry(run, offset_of!(Entry, counter)), A, false);
    }
}
