//! Runs the instructions after a mispredicted branch, on a copy of the registers, for their conditions and addresses.

use std::borrow::Cow;
use std::rc::Rc;

use super::memory::access::{Access, Kind};
use super::misread::{misread, never_passes, FILLER};
use super::pipelines::queue::stray::Stray;
use crate::isa::cpu::Cpu;
use crate::isa::execute::{execute, execute_arithmetic, first_access, Bus};
use crate::isa::features::Feature;
use crate::isa::instruction::{Condition, Instruction, Location, Operand, Operation, PC};
use crate::isa::text::Text;
use crate::isa::trap::Abort;
use crate::isa::usage::{bit, Flags, C};
use crate::isa::InstructionSet;

const ROWS: usize = 1 << 13;

/// Names a data access of the wrong path by how many it made before.
pub type Slot = u16;

/// A question about the wrong path. `A` names a data access of the right one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speculation<A> {
    /// It begins after the branch at this address. A pipeline leaves `checkpoint` 0, for whoever times several steps.
    Begin {
        branch: u32,
        thumb: bool,
        checkpoint: u8,
    },
    /// Runs so many instructions in a row. Gives 1 if the last one's condition passed.
    Execute {
        first: u32,
        count: u8,
    },
    /// These three are as the questions of the same names.
    Load(Slot),
    Translate(Slot),
    LatestSame {
        slot: Slot,
        second: A,
        among: u32,
    },
    /// Gives 1 plus the slot of the latest earlier store to the same address, or 0.
    LatestStore(Slot),
}

impl<A> Speculation<A> {
    #[inline(always)]
    pub fn map<B>(self, rename: impl Fn(A) -> B) -> Speculation<B> {
        match self {
            Self::Begin { branch, thumb, checkpoint } => Speculation::Begin { branch, thumb, checkpoint },
            Self::Execute { first, count } => Speculation::Execute { first, count },
            Self::Load(slot) => Speculation::Load(slot),
            Self::Translate(slot) => Speculation::Translate(slot),
            Self::LatestSame { slot, second, among } => Speculation::LatestSame { slot, second: rename(second), among },
            Self::LatestStore(slot) => Speculation::LatestStore(slot),
        }
    }
}

/// The registers as a branch left them, in the order of the `Cpu`'s first fields.
#[derive(Clone, Copy)]
pub struct Registers<'a> {
    pub values: &'a [u32; 15],
    /// N, Z, C and V.
    pub flags: [bool; 4],
}

/// The program's code, as a wrong path reads it.
#[derive(Clone)]
pub struct Code {
    pub set: InstructionSet,
    pub text: Rc<Text>,
    /// SimpleScalar takes more constants for loads and stores, and leaves the PC as the branch saw it.
    pub has_faults: bool,
    /// All its ways with constants and odd addresses are followed, which tell only where the wrong path is executed.
    pub misreads: bool,
    /// A store of the wrong path is lost to its loads.
    pub loses_stores: bool,
    /// When a wrong path first sets a flag, SimpleScalar takes the others from the last wrong path that set any.
    /// Each such path must then be executed to its end, which pays only where they train the predictor.
    pub leaves_flags: bool,
}

impl Code {
    /// None beyond the text.
    #[inline]
    pub fn within_text(&self, at: Location) -> Option<Cow<'_, Instruction>> {
        let ours = self.text.at(at)?;
        let theirs = match (self.misreads, self.has_faults) {
            (true, _) => misread(self.set, ours),
            (false, true) => Stray::in_place_of(ours),
            (false, false) => None,
        };
        Some(theirs.map_or(Cow::Borrowed(ours), Cow::Owned))
    }

    #[inline]
    pub fn at(&self, at: Location) -> Cow<'_, Instruction> {
        let filler = || if self.misreads && !at.thumb { self.set.decode(at, FILLER) } else { Instruction::nop(at) };
        self.within_text(at).unwrap_or_else(|| Cow::Owned(filler()))
    }
}

#[derive(Clone, Copy)]
struct Stored {
    address: u32,
    value: u32,
    slot: Slot,
}

/// The loads and stores of one wrong path.
#[derive(Default)]
struct Made {
    /// By slot.
    addresses: Vec<u32>,
    stores: Vec<Stored>,
}

impl Made {
    #[inline(always)]
    fn push(&mut self, address: u32, value: Option<u32>) {
        if let Some(value) = value {
            self.stores.push(Stored { address, value, slot: self.addresses.len() as Slot });
        }
        self.addresses.push(address);
    }
}

pub struct WrongPath {
    code: Code,
    /// That with which it executes.
    set: InstructionSet,
    /// By the low bits of a place where a run has begun lately, the instructions from there on, as far as any went.
    rows: Box<[Vec<Instruction>; ROWS]>,
    cpu: Cpu,
    /// The branch, or where the latest jump would have gone.
    stale_pc: Location,
    /// Those of an earlier wrong path, until this one sets a flag.
    stale_flags: Option<Flags>,
    made: Made,
}

/// A load sees a store of the wrong path only if they have the very same address. An unaligned one gives 0.
struct Overlay<'a, F> {
    made: &'a mut Made,
    word_at: &'a mut F,
    loses_stores: bool,
    loaded_last: u32,
}

impl<F: FnMut(u32) -> u32> Bus for Overlay<'_, F> {
    #[inline(always)]
    fn load(&mut self, address: u32, bytes: u32) -> Result<u32, Abort> {
        self.made.push(address, None);
        let value = match self.made.stores.iter().rfind(|stored| stored.address == address) {
            _ if address & (bytes - 1) != 0 => 0,
            Some(stored) if !self.loses_stores => stored.value,
            _ => (self.word_at)(address & !3) >> (8 * (address % 4)),
        };
        self.loaded_last = value & u32::MAX >> (32 - 8 * bytes);
        Ok(self.loaded_last)
    }

    #[inline(always)]
    fn store(&mut self, address: u32, bytes: u32, value: u32) -> Result<(), Abort> {
        self.made.push(address, Some(value & u32::MAX >> (32 - 8 * bytes)));
        Ok(())
    }
}

impl<F: FnMut(u32) -> u32> Overlay<'_, F> {
    #[inline(never)]
    fn execute(
        &mut self,
        set: InstructionSet,
        instruction: &Instruction,
        cpu: &mut Cpu,
        stale_pc: &mut Location,
        has_faults: bool,
    ) {
        let (usage, misplaced) = (instruction.usage, || Instruction { at: *stale_pc, ..*instruction });
        let instruction = if has_faults && usage.reads & bit(PC) != 0 { &misplaced() } else { instruction };
        let before = self.made.addresses.len();
        if execute(set, instruction, cpu, self).is_err() {
            let address = first_access(instruction, cpu).map_or(0, |(address, _)| address);
            for _ in self.made.addresses.len()..before + usize::from(usage.accesses()) {
                self.made.push(address, (usage.loads == 0).then_some(0));
            }
        } else if usage.branches() && instruction.direct_target().is_none() {
            // SimpleScalar does not align a target that it loads.
            stale_pc.address = if usage.loads > 0 { self.loaded_last } else { cpu.at.address };
        }
    }
}

/// In SimpleScalar the shifter always gives C, even where that is its old value.
fn flags_set_by(instruction: &Instruction) -> Flags {
    match instruction.operation {
        Operation::Alu { operand: Operand::Shifted { .. }, .. } => instruction.usage.flags_written | C,
        _ => instruction.usage.flags_written,
    }
}

impl WrongPath {
    pub fn new(code: Code) -> Self {
        let (rows, (cpu, stale_pc, made)) = (Box::new([const { Vec::new() }; ROWS]), Default::default());
        let set = if code.misreads { code.set.with(&[Feature::UnalignedAccess]) } else { code.set };
        Self { code, set, rows, cpu, stale_pc, stale_flags: None, made }
    }

    #[inline]
    pub fn begin(&mut self, branch: Location, registers: Registers) {
        let cpu = &mut self.cpu;
        if self.code.leaves_flags {
            self.stale_flags.get_or_insert((cpu.flags() >> 28) as Flags);
        }
        cpu.registers = *registers.values;
        [cpu.negative, cpu.zero, cpu.carry, cpu.overflow] = registers.flags;
        self.stale_pc = branch;
        self.made.addresses.clear();
        self.made.stores.clear();
    }

    /// `word_at` reads the program's memory as it was at the branch.
    #[inline]
    pub fn execute(&mut self, first: u32, count: u8, mut word_at: impl FnMut(u32) -> u32) -> bool {
        let Self { code, set, rows, cpu, stale_pc, stale_flags, made } = self;
        let (first, mut passed) = (Location::aligned(first, stale_pc.thumb), true);
        let row = &mut rows[first.address as usize / 4 % ROWS];
        if row.first().is_some_and(|instruction| instruction.at != first) {
            row.clear();
        }
        while row.len() < count.into() {
            row.push(*code.at(row.last().map_or(first, Instruction::next)));
        }
        for instruction in &row[..count.into()] {
            passed = instruction.condition == Condition::Always
                || cpu.satisfies(instruction.condition) && !(code.misreads && never_passes(instruction));
            if !passed || matches!(instruction.operation, Operation::Branch { link: false, .. }) {
                continue;
            }
            if !execute_arithmetic(*set, instruction, cpu) {
                let mut overlay =
                    Overlay { made, word_at: &mut word_at, loses_stores: code.loses_stores, loaded_last: 0 };
                overlay.execute(*set, instruction, cpu, stale_pc, code.has_faults);
            }
            if let Some(stale) = stale_flags.take_if(|_| instruction.usage.flags_written != 0) {
                let fresh = flags_set_by(instruction);
                cpu.set_flags(cpu.flags() & u32::from(fresh) << 28 | u32::from(stale & !fresh) << 28);
            }
        }
        passed
    }

    #[inline]
    pub fn access(&self, slot: Slot) -> Access {
        Access::new(Kind::StrayLoad, self.made.addresses[usize::from(slot)], 1)
    }

    pub fn latest_store(&self, slot: Slot) -> Option<Slot> {
        let address = self.access(slot).address();
        self.made
            .stores
            .iter()
            .rfind(|stored| stored.address == address && stored.slot < slot)
            .map(|stored| stored.slot)
    }
}
