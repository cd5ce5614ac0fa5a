//! The stream behind random replacement.

const DEGREE: usize = 31;
const SEPARATION: usize = 3;
const MODULUS: u64 = 0x7fff_ffff;

/// The additive lagged Fibonacci generator that C libraries offer as `random()`.
/// SimpleScalar draws its victims from it, so the two simulators evict the same lines.
pub struct Random {
    history: [u32; DEGREE],
    oldest: usize,
}

impl Default for Random {
    fn default() -> Self {
        Self::new(0)
    }
}

impl Random {
    /// Stream 0 is the C library's seed 1, and so on through all its seeds.
    pub fn new(stream: u64) -> Self {
        let mut history = [1 + (stream % (MODULUS - 1)) as u32; DEGREE];
        for index in 1..DEGREE {
            history[index] = (u64::from(history[index - 1]) * 16807 % MODULUS) as u32;
        }
        let mut random = Self { history, oldest: SEPARATION };
        for _ in 0..10 * DEGREE {
            random.draw();
        }
        random
    }

    #[inline]
    pub fn draw(&mut self) -> u32 {
        let wrap = |index: usize| index.min(index.wrapping_sub(DEGREE));
        let sum = self.history[self.oldest].wrapping_add(self.history[wrap(self.oldest + DEGREE - SEPARATION)]);
        self.history[self.oldest] = sum;
        self.oldest = wrap(self.oldest + 1);
        sum >> 1
    }

    #[inline]
    pub fn draw_below(&mut self, limit: u32) -> u32 {
        let drawn = self.draw();
        if limit.is_power_of_two() {
            drawn & (limit - 1)
        } else {
            drawn % limit
        }
    }
}
