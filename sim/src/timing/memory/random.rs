//! The stream behind random replacement.

use std::mem::offset_of;

const DEGREE: usize = 31;
const SEPARATION: usize = 3;
const MODULUS: u64 = 0x7fff_ffff;

/// The additive lagged Fibonacci generator that C libraries offer as `random()`.
/// SimpleScalar draws its victims from it, so the two simulators evict the same lines.
pub struct Random {
    /// They are worked out many at a time. A draw is one of them without its lowest bit.
    sums: [u32; Self::LENGTH],
    next: usize,
}

impl Default for Random {
    fn default() -> Self {
        Self::new(0)
    }
}

impl Random {
    /// For generated code, which may draw until the next one would be at this index.
    pub const LENGTH: usize = DEGREE + 160 * SEPARATION;
    pub const SUMS: usize = offset_of!(Self, sums);
    pub const NEXT: usize = offset_of!(Self, next);

    /// Stream 0 is the C library's seed 1, and so on through all its seeds.
    pub fn new(stream: u64) -> Self {
        let mut random = Self { sums: [1 + (stream % (MODULUS - 1)) as u32; Self::LENGTH], next: Self::LENGTH };
        let history = &mut random.sums[Self::LENGTH - DEGREE..];
        for index in 1..DEGREE {
            history[index] = (u64::from(history[index - 1]) * 16807 % MODULUS) as u32;
        }
        history.rotate_left(SEPARATION);
        for _ in 0..10 * DEGREE {
            random.draw();
        }
        random
    }

    #[cold]
    fn go_on(&mut self) {
        self.sums.copy_within(Self::LENGTH - DEGREE.., 0);
        let mut latest: [u32; SEPARATION] = std::array::from_fn(|index| self.sums[DEGREE - SEPARATION + index]);
        for first in (DEGREE..Self::LENGTH).step_by(SEPARATION) {
            latest = std::array::from_fn(|index| latest[index].wrapping_add(self.sums[first - DEGREE + index]));
            self.sums[first..first + SEPARATION].copy_from_slice(&latest);
        }
        self.next = DEGREE;
    }

    #[inline]
    pub fn draw(&mut self) -> u32 {
        if self.next >= Self::LENGTH {
            self.go_on();
        }
        self.next += 1;
        self.sums[self.next - 1] >> 1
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
