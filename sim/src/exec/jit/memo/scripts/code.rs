//! The few operations that scripts are made of. `x64.rs` and `a64.rs` encode each.

use crate::exec::jit::native::{Host, ThisHost};

/// The first three are free. The others hold the same all through, and a call keeps them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reg {
    A,
    /// Only this one can give the amount of a shift.
    B,
    /// Between two stretches it holds `Start::without_passage`.
    C,
    Frame,
    /// The stretch's first access, its passage, and the cycle in which it began.
    Log,
    Passage,
    Began,
    /// The `UseClock`.
    Clock,
    /// These point to what a data access looks at.
    KnownData,
    LatestLoad,
    /// Those of dl1 and its TLB, or else of a flash's cache.
    Lines,
    Hints,
    Uses,
    TlbHints,
    TlbUses,
}

/// A register is written whole, so a shorter value fills it with zeros.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Size {
    Byte,
    Half,
    Word,
    Long,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub base: Reg,
    /// It counts in items of that size.
    pub index: Option<(Reg, Size)>,
    pub offset: i32,
}

#[derive(Clone, Copy)]
pub enum Value {
    In(Reg),
    At(Place),
    /// It is extended by its sign.
    Constant(i32),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Add,
    Subtract,
    And,
    Or,
    Xor,
    Multiply,
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
}

/// With no signs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Below,
    NotBelow,
    Equal,
    Unequal,
    Above,
}

/// The end of a jump, whose last four bytes say where it goes.
#[derive(Clone, Copy)]
#[must_use]
pub struct Jump(pub usize);

/// Code that will stand at `origin`.
pub struct Code {
    pub origin: usize,
    pub bytes: Vec<u8>,
}

impl Reg {
    pub fn at(self, offset: impl TryInto<i32>) -> Place {
        Place { base: self, index: None, offset: offset.try_into().ok().expect("no table is so large") }
    }

    pub fn item(self, index: Self, size: Size) -> Place {
        Place { base: self, index: Some((index, size)), offset: 0 }
    }
}

impl From<Reg> for Value {
    fn from(register: Reg) -> Self {
        Self::In(register)
    }
}

impl From<Place> for Value {
    fn from(place: Place) -> Self {
        Self::At(place)
    }
}

impl From<i32> for Value {
    fn from(constant: i32) -> Self {
        Self::Constant(constant)
    }
}

/// For operations on words.
impl From<u32> for Value {
    fn from(constant: u32) -> Self {
        Self::Constant(constant as i32)
    }
}

/// What a host must encode. Only `copy`, `store` and `jump_if` take a byte or a half.
pub trait Encode {
    /// The start of a function of the `Frame`, and its end.
    fn enter(&mut self);
    fn leave(&mut self);

    /// Within a routine, calls a `Function` with `A` and `C`. It gives `A`, and keeps the registers up to `KnownData`.
    fn call_function(&mut self, address: usize);
    fn end_routine(&mut self);

    /// Lets a routine jump on, and never return. It destroys `B`.
    fn abandon_routine(&mut self);

    fn copy(&mut self, size: Size, to: Reg, from: impl Into<Value>);
    fn set(&mut self, to: Reg, constant: u64);

    /// From a register or a constant.
    fn store(&mut self, size: Size, to: Place, from: impl Into<Value>);
    fn apply(&mut self, size: Size, to: Reg, operation: Operation, with: impl Into<Value>);

    /// Gives the address of a place.
    fn locate(&mut self, to: Reg, place: Place);
    fn add_to_long(&mut self, place: Place, constant: i32);

    /// Adds `constant`, and 1 more if the word was below `limit`.
    fn add_with_below(&mut self, to: Reg, constant: i32, limit: i32);

    /// At most one of the two is in memory, and the left one is no constant.
    fn jump_if(&mut self, size: Size, left: impl Into<Value>, relation: Relation, right: impl Into<Value>) -> Jump;
    fn jump(&mut self) -> Jump;
    fn call(&mut self, routine: usize);
    fn jump_via(&mut self, place: Place);
}

impl Jump {
    /// Its last bytes, if it is to go to `target`.
    pub fn aimed_at(self, target: usize) -> [u8; 4] {
        ThisHost::aim(self.0, target)
    }
}

impl Code {
    pub fn at(origin: usize) -> Self {
        Self { origin, bytes: Vec::with_capacity(1 << 12) }
    }

    pub fn here(&self) -> usize {
        self.origin + self.bytes.len()
    }

    /// For one of its own jumps.
    pub fn point(&mut self, jump: Jump, target: usize) {
        self.bytes[jump.0 - self.origin - 4..][..4].copy_from_slice(&jump.aimed_at(target));
    }

    pub fn go_if(
        &mut self,
        size: Size,
        left: impl Into<Value>,
        relation: Relation,
        right: impl Into<Value>,
        target: usize,
    ) -> Jump {
        let jump = self.jump_if(size, left, relation, right);
        self.point(jump, target);
        jump
    }

    pub fn jump_to(&mut self, target: usize) -> Jump {
        let jump = self.jump();
        self.point(jump, target);
        jump
    }
}
