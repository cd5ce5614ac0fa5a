//! The guesses of a whole passage against the same guesses made one by one.

use armcycles_engine::timing::memory::random::Random;
use armcycles_engine::timing::predictors::branch_cache::{Branch, BranchCache};

#[test]
fn they_are_equal_even_where_new_code_puts_another_branch_at_an_address() {
    let (mut together, mut singly, mut draws) = (BranchCache::new(4), BranchCache::new(4), Random::default());
    for _ in 0..20_000 {
        let mut branches = Vec::new();
        for _ in 0..4 {
            let (address, goes_back) = (0x100 + 2 * (draws.draw() % 5), draws.draw() % 4 != 0);
            branches.extend((0..draws.draw() % 4).map(|_| Branch { address, goes_back, taken: true }));
            branches.push(Branch { address, goes_back, taken: draws.draw() % 4 == 0 });
        }
        let bits = (0..).zip(&branches).map(|(index, branch)| u32::from(singly.misguesses(*branch)) << index);
        let wrong: u32 = bits.sum();
        let runs: Vec<_> = together.runs(&branches).collect();
        assert_eq!(together.guess_all(&runs), wrong, "{branches:?}");
    }
}
