//! What a pipeline wants to hear about an instruction. By default that is whether it passed, and each address it used.

use super::memory::access::Kind;
use super::pipelines::queue::micro::Flow;
use super::shape::Shape;
use crate::isa::instruction::Reg;
use crate::isa::usage::{Flags, ALL_FLAGS};

#[derive(Clone, Copy, Debug, Default)]
pub struct Probe {
    /// What about its operands changes its timing.
    pub shape: Option<Shape>,
    /// Only the first word of this block transfer matters, so the log holds all its words as one span.
    pub joins_words: bool,
    /// If its condition fails, and if it passes.
    pub extra_access: [Option<ExtraAccess>; 2],
    /// A wrong path may be executed from the registers that this branch leaves.
    pub saves_registers: bool,
    /// A wrong path from before this store may read the words that it replaces.
    pub saves_words: bool,
    /// The most guesses that it needs of a `BranchCache`.
    pub guesses: u8,
    /// Its micro-operations, which the queue pipeline works out once.
    pub flow: Flow,
}

impl Probe {
    /// For `guesses`, where their number depends on an answer. No trace can hold so many.
    pub const UNFORESEEABLE: u8 = u8::MAX;

    pub fn flags_read(&self) -> Flags {
        self.shape.map_or(0, Shape::flags_read) | if self.saves_registers { ALL_FLAGS } else { 0 }
    }
}

/// An access that the pipeline makes by itself, to the address that the instruction leaves in a register.
#[derive(Clone, Copy, Debug)]
pub struct ExtraAccess {
    pub kind: Kind,
    pub base: Reg,
}
