//! Stands in for `scripting.rs` on a host for which no code is generated.

use super::tables::{Outcome, Start};
use super::Memo;
use crate::exec::jit::trace::Passage;
use crate::machine::memory::Memory;
use crate::measure::meter::{Instruments, Meter};
use crate::timing::memory::hierarchy::Hierarchy;
use crate::timing::Pipeline;

pub enum Scripts {}

impl<P: Pipeline> Memo<P> {
    pub(super) fn new_scripts(&self, _: &Hierarchy) -> Option<Scripts> {
        None
    }

    pub(super) fn offer_script(&mut self, _: Start, _: Outcome, _: usize, _: u64, _: &Meter<P>) {}

    pub(super) fn run_scripts(
        &self,
        _: &[Passage],
        _: &mut usize,
        _: &Memory,
        _: &mut Instruments,
        _: u64,
    ) -> Option<u32> {
        None
    }
}
