//! The interrupt controller's state: which exceptions wait, and how urgent each is.

use std::collections::BTreeSet;

pub type Exception = u8;
pub const SYSTICK: Exception = 15;

pub struct Nvic {
    pub vector_table: u32,
    pub pending: BTreeSet<Exception>,
    /// 0 in thread mode.
    pub active: Exception,
    /// By exception. The lowest is the most urgent.
    pub priorities: [u8; 256],
}

impl Nvic {
    pub fn new(vector_table: u32) -> Self {
        Self { vector_table, pending: BTreeSet::new(), active: 0, priorities: [0; 256] }
    }

    pub fn priority(&self, exception: Exception) -> u8 {
        self.priorities[usize::from(exception)]
    }

    /// Makes the most urgent exception that waits the active one.
    pub fn acknowledge(&mut self) -> Option<Exception> {
        self.active = self.pending.iter().copied().min_by_key(|exception| self.priority(*exception))?;
        self.pending.take(&self.active)
    }
}
