//! Where generated code finds the machine and its logs, and the functions that it calls.

use std::mem::offset_of;

use crate::exec::jit::backend::World;
use crate::exec::jit::trace::Passage;
use crate::isa::cpu::Cpu;
use crate::isa::instruction::{Instruction, Reg};
use crate::measure::trail::{Checkpoint, Overwritten, Trail};
use crate::timing::memory::access::Access;
use crate::timing::shape::Shape;

// The `Cpu` begins as a `Checkpoint` does.
const _: () = assert!(offset_of!(Cpu, registers) == 0 && offset_of!(Cpu, negative) == 60);
const _: () = assert!(offset_of!(Cpu, zero) == 61 && offset_of!(Cpu, carry) == 62 && offset_of!(Cpu, overflow) == 63);

/// The offset of the slots in a `Passage`.
pub const OUTCOMES: u8 = 4;

/// The offset of a register in the `Cpu`.
pub fn home(register: Reg) -> u8 {
    4 * register
}

#[repr(C)]
pub struct Context<'a> {
    pub world: *mut World<'a>,
    pub cpu: *mut Cpu,
    pub memory: *mut u8,
    pub rooms: *const u8,
    pub passages: *mut Passage,
    /// No passage begins once it is below 0.
    pub effort_left: i64,
    pub accesses: *mut Access,
    pub trail: Cursors,
    /// The target of an indirect branch that found no translation.
    pub pointer: u32,
}

/// Runs a translation, and gives the number of the `Exit` that was taken.
pub type Gate = unsafe extern "C" fn(*mut Context, *const u8) -> u32;

/// Where translated code goes on writing the `Trail`.
#[repr(C)]
pub struct Cursors {
    pub checkpoint: *mut Checkpoint,
    pub stores: *mut Overwritten,
    pub store_count: usize,
}

impl Cursors {
    pub fn of(trail: &mut Trail) -> Self {
        let checkpoint = trail.checkpoints[trail.checkpoint_count..].as_mut_ptr();
        Self { checkpoint, stores: trail.stores.as_mut_ptr(), store_count: trail.store_count }
    }

    pub fn hand_back(self, trail: &mut Trail) {
        trail.checkpoint_count =
            (self.checkpoint as usize - trail.checkpoints.as_ptr() as usize) / size_of::<Checkpoint>();
        trail.store_count = self.store_count;
    }
}

/// A function whose argument `Tables::keep` holds.
pub type Helper<T> = extern "C" fn(&mut World, &T) -> u32;

pub extern "C" fn execute(world: &mut World, instruction: &Instruction) -> u32 {
    world.execute(instruction).into()
}

pub extern "C" fn classify(world: &mut World, shape: &Shape) -> u32 {
    shape.classify(world.cpu).into()
}

/// `request` is twice a length, plus 1 for a store.
pub extern "C" fn allows(world: &mut World, address: u32, request: u32) -> u32 {
    world.allows(address, request / 2, request % 2 == 1).into()
}
