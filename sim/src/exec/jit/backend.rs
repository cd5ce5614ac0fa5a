//! What a host must supply to run the IR, and what it may call on.

use super::ir::{changes_mask, sets_process_stack, Node};
use super::portable::Portable;
use super::rooms::Rooms;
use super::trace::Passage;
use crate::exec::optimisations::{Optimisation, Optimisations};
use crate::isa::class::Class;
use crate::isa::cpu::Cpu;
use crate::isa::execute::{execute, Bus};
use crate::isa::instruction::{Instruction, Location, Operation, SP};
use crate::isa::trap::Abort;
use crate::isa::usage::bit;
use crate::isa::InstructionSet;
use crate::machine::memory::Memory;
use crate::measure::meter::AccessLog;
use crate::measure::trail::Trail;

/// A back end's own name for a block.
#[derive(Clone, Copy)]
pub struct Entry(pub usize);

/// Why translated code came back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Departure {
    /// The next instruction is the interpreter's.
    Interpret,
    /// It has made the effort that it was allowed.
    Spent,
    /// Through an exit that is not linked yet, which the back end knows by this number.
    Jump(usize),
}

/// What one run of translated code has done.
#[derive(Clone, Copy)]
pub struct Batch {
    pub departure: Departure,
    pub passages: usize,
    pub effort: u32,
}

pub trait Backend {
    /// Whether another block might not fit.
    fn is_full(&self) -> bool;

    fn clear(&mut self);

    /// What is compiled and linked from now on belongs to this mode, and no link leads into another.
    fn select(&mut self, mode: usize);

    fn compile(&mut self, start: Location, block: Vec<Node>) -> Entry;

    /// The exit went to `to`, whose block is `entry`. It may go straight there from now on.
    /// The call comes again when `to` gets a better block.
    fn link(&mut self, exit: usize, to: Location, entry: Entry);

    /// Runs block after block until it has made that much effort, and sets `cpu.at`.
    /// There is room for as many passages, and the log has room for all their accesses.
    fn run(
        &mut self,
        entry: Entry,
        effort: u32,
        world: &mut World,
        passages: &mut [Passage],
        log: &mut AccessLog,
    ) -> Batch;
}

pub fn for_this_host(optimisations: Optimisations) -> Box<dyn Backend> {
    let native = optimisations.has(Optimisation::NativeCode).then(|| native(optimisations)).flatten();
    native.unwrap_or_else(|| Box::new(Portable::default()))
}

/// None if the host allows no generated code.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
fn native(optimisations: Optimisations) -> Option<Box<dyn Backend>> {
    use super::native::{Native, ThisHost};
    Some(Box::new(Native::<ThisHost>::new(optimisations.has(Optimisation::Intrinsics)).ok()?))
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
fn native(_: Optimisations) -> Option<Box<dyn Backend>> {
    None
}

/// The part of the machine that translated code works on.
pub struct World<'a> {
    pub set: InstructionSet,
    pub cpu: &'a mut Cpu,
    pub memory: &'a mut Memory,
    pub rooms: &'a mut Rooms,
    /// It has room for as many checkpoints and stores as the log has for accesses, if any block saves them.
    pub trail: &'a mut Trail,
    /// `Budget::ignores_masks`.
    pub may_change_masks: bool,
}

/// For accesses that a guard has allowed.
struct Guarded<'a>(&'a mut Memory);

impl Bus for Guarded<'_> {
    fn load(&mut self, address: u32, bytes: u32) -> Result<u32, Abort> {
        Ok(self.0.read(address, bytes))
    }

    fn store(&mut self, address: u32, bytes: u32, value: u32) -> Result<(), Abort> {
        self.0.write(address, bytes, value);
        Ok(())
    }
}

impl World<'_> {
    /// The second half of `Op::Guard`, after its alignment.
    #[inline]
    pub fn allows(&mut self, address: u32, length: u32, store: bool) -> bool {
        self.rooms.allows(self.memory, address, length, store)
    }

    /// `Op::Execute`. A stack pointer that jumps is the interpreter's to set, and an exclusive store that fails is too.
    pub fn execute(&mut self, instruction: &Instruction) -> bool {
        match &instruction.operation {
            Operation::Vector(vector) => return self.compute_vector(vector),
            Operation::VectorTransfer(_) | Operation::FloatSpecialTransfer { .. } | Operation::HalfTransfer { .. } => {
                return self.transfer_warily(instruction)
            }
            _ => {}
        }
        let cpu = &mut *self.cpu;
        let will_fail = instruction.class == Class::Exclusive && instruction.usage.stores > 0 && !cpu.system.exclusive;
        let leaves_stack = cpu.system.on_process_stack && sets_process_stack(instruction);
        if will_fail || leaves_stack || !self.may_change_masks && changes_mask(instruction) {
            return false;
        }
        let before = (instruction.usage.writes & bit(SP) != 0).then(|| (cpu.registers, cpu.flags()));
        let completed = execute(self.set, instruction, cpu, &mut Guarded(self.memory)).is_ok();
        let Some((registers, flags)) = before.filter(|_| std::mem::take(&mut cpu.stack_jumped)) else {
            return completed;
        };
        cpu.registers = registers;
        cpu.set_flags(flags);
        false
    }
}
