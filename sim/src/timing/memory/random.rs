//! The stream behind random replacement.

const DEGREE: usize = 31;
const SEPARATION: usize = 3;

/// The additive lagged Fibonacci generator that C libraries offer as `random()`, with seed 1.
/// SimpleScalar draws its victims from it, so the two simulators evict the same lines.
pub struct Random {
    history: [u32; DEGREE],
    oldest: usize,
}

impl Default for Random {
    fn default() -> Self {
        let mut history = [1; DEGREE];
        for index in 1..DEGREE {
            history[index] = (u64::from(history[index - 1]) * 16807 % 0x7fff_ffff) as u32;
        }
        let mut random = Self { history, oldest: SEPARATION };
        for _ in 0..10 * DEGREE {
            random.draw();
        }
        random
    }
}

impl Random {
    pub fn draw(&mut self) -> u32 {
        let sum = self.history[self.oldest].wrapping_add(self.history[(self.oldest + DEGREE - SEPARATION) % DEGREE]);
        self.history[self.oldest] = sum;
        self.oldest = (self.oldest + 1) % DEGREE;
        sum >> 1
    }
}
