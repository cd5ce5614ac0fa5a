//! A pipeline's state is mostly small fields. They are packed into words first, since each word costs a product.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

#[derive(Default)]
pub struct StateHasher {
    words: FxHasher,
    /// The small fields since the last word. Where they overlap they are added, which loses little of such small numbers.
    packed: u64,
}

impl StateHasher {
    #[inline]
    pub fn of(state: &impl Hash) -> u64 {
        let mut hasher = Self::default();
        state.hash(&mut hasher);
        hasher.finish()
    }
}

impl Hasher for StateHasher {
    #[inline]
    fn finish(&self) -> u64 {
        let mut words = self.words.clone();
        words.write_u64(self.packed);
        words.finish()
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.words.write(bytes);
    }

    #[inline]
    fn write_u8(&mut self, field: u8) {
        self.write_u16(field.into());
    }

    #[inline]
    fn write_u16(&mut self, field: u16) {
        self.packed = self.packed.rotate_left(5).wrapping_add(field.into());
    }

    /// This is how a variant's number comes.
    #[inline]
    fn write_isize(&mut self, variant: isize) {
        self.write_u16(variant as u16);
    }

    #[inline]
    fn write_u32(&mut self, field: u32) {
        self.write_u64(field.into());
    }

    #[inline]
    fn write_u64(&mut self, field: u64) {
        self.words.write_u64(field ^ std::mem::take(&mut self.packed).rotate_left(32));
    }

    #[inline]
    fn write_usize(&mut self, field: usize) {
        self.write_u64(field as u64);
    }
}
