//! The record of one data access.

use crate::isa::instruction::{Addressing, Instruction};

/// In the order of what they ask of a cache: where one is sure to hit, so are those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u16)]
pub enum Kind {
    /// A load at a constant offset from the PC.
    Literal = 0xfa,
    Load = 0,
    Store = 1,
    /// The words of a block transfer, as one access.
    LoadSpan = 2,
    StoreSpan = 3,
    /// These two are no part of the program, and cannot fault. They ask as much as a load and a store.
    StrayLoad = 0x100,
    StrayStore = 0x101,
}

impl Kind {
    pub fn of_load(instruction: &Instruction) -> Self {
        if instruction.addressing().is_some_and(Addressing::is_literal) {
            Self::Literal
        } else {
            Self::Load
        }
    }
}

/// The address in bits 0 to 31, the kind in bits 32 to 40 and a span's words in 41 to 47, as translated code writes them.
/// Above them stands the size of an unaligned access, which only the interpreter makes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Access(pub u64);

impl Access {
    /// Bits that an aligned access can have set.
    const BITS: u32 = 48;
    const SPAN_SHIFT: u32 = 41;
    /// The demands below it are free for the JIT to mark what is no hit.
    pub const LOAD_DEMAND: u8 = 7;
    /// In words.
    pub const LONGEST_SPAN: u8 = 16;

    pub fn span(load: bool, address: u32, words: u8) -> Self {
        let first = Self::new(if load { Kind::LoadSpan } else { Kind::StoreSpan }, address, 4);
        Self(first.0 | u64::from(words) << Self::SPAN_SHIFT)
    }

    /// 0 if it is no span.
    #[inline]
    pub fn span_words(self) -> u32 {
        (self.0 >> Self::SPAN_SHIFT) as u32 & 0x7f
    }

    pub fn new(kind: Kind, address: u32, bytes: u32) -> Self {
        let unaligned_bytes = if address % bytes == 0 { 0 } else { bytes };
        Self(u64::from(unaligned_bytes) << Self::BITS | (kind as u64) << 32 | u64::from(address))
    }

    pub fn address(self) -> u32 {
        self.0 as u32
    }

    pub fn kind(self) -> Kind {
        match self.0 >> 32 & 0x1ff {
            0 => Kind::Load,
            1 => Kind::Store,
            2 => Kind::LoadSpan,
            3 => Kind::StoreSpan,
            0x100 => Kind::StrayLoad,
            0x101 => Kind::StrayStore,
            _ => Kind::Literal,
        }
    }

    /// Its kind's place in their order: 1 for a literal, and from `LOAD_DEMAND` on for the others.
    #[inline]
    pub fn demand(self) -> u8 {
        ((self.0 >> 32) as u8).wrapping_add(Self::LOAD_DEMAND)
    }

    pub fn is_store(self) -> bool {
        (self.0 >> 32) as u8 & !(Kind::LoadSpan as u8) == Kind::Store as u8
    }

    pub fn is_stray(self) -> bool {
        self.0 >> 40 & 1 == 1
    }

    /// Its size if it is unaligned, else 0.
    pub fn unaligned_bytes(self) -> u64 {
        self.0 >> Self::BITS
    }

    pub fn is_aligned(self) -> bool {
        self.unaligned_bytes() == 0
    }
}
