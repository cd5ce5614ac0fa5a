//! The runs of instructions that are translated together, and the record of one pass through such a run.

use crate::isa::class::Class;
use crate::isa::features::Feature;
use crate::isa::instruction::{Instruction, Location, Operation};
use crate::isa::InstructionSet;
use crate::timing::probe::Probe;
use crate::timing::Step;

pub const MOST_INSTRUCTIONS: usize = 127;
pub const MOST_ACCESSES: usize = 128;
pub const MOST_GUESSES: usize = 23;
const OUTCOME_SLOTS: usize = 4;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Length {
    #[default]
    Full,
    /// For the last stretch before an interrupt, and the first after it.
    Brief,
}

/// An instruction in a trace.
#[derive(Clone)]
pub struct Site {
    pub instruction: Instruction,
    pub probe: Probe,
    /// The program cannot change it.
    pub is_fixed: bool,
    /// Its byte of the `Passage`: 0 if the condition failed, else 1 plus twice the class of its operands.
    pub slot: Option<u8>,
    /// That of the trace's sites up to this one.
    pub effort_so_far: u32,
    /// It has no condition, and its slot tells instead whether its address was unaligned.
    pub may_be_unaligned: bool,
    /// Whether the trace goes on as if the condition passed. A branch that does the opposite leaves the trace.
    pub follows_pass: bool,
    /// For an indirect branch that the trace follows: where it goes on. A branch to anywhere else leaves it.
    pub expected_target: Option<Location>,
}

/// What sites take up of a trace.
#[derive(Clone, Copy, Default)]
pub struct Size {
    instructions: usize,
    accesses: usize,
    slots: usize,
    guesses: usize,
}

impl Size {
    pub fn and(self, sites: &[Site]) -> Self {
        sites.iter().fold(self, |size, site| Self {
            instructions: size.instructions + 1,
            accesses: size.accesses
                + usize::from(site.instruction.usage.accesses())
                + usize::from(site.probe.extra_access.iter().any(Option::is_some)),
            slots: size.slots + usize::from(site.needs_slot()),
            guesses: size.guesses + usize::from(site.probe.guesses),
        })
    }

    pub fn fits(self, most_instructions: usize) -> bool {
        self.instructions <= most_instructions
            && self.accesses <= MOST_ACCESSES
            && self.slots <= OUTCOME_SLOTS
            && self.guesses <= MOST_GUESSES
    }
}

impl Site {
    fn needs_slot(&self) -> bool {
        let is_skipped_in_place = self.instruction.is_conditional() && !self.instruction.usage.branches();
        is_skipped_in_place || self.probe.shape.is_some() || self.may_be_unaligned
    }

    /// A rough measure of its time, which translated code can add up. It is no less than the entries that it logs.
    fn effort(&self) -> u32 {
        1 + u32::from(self.instruction.usage.accesses())
    }

    pub fn may_leave(&self) -> bool {
        self.instruction.is_conditional() && self.instruction.usage.branches()
    }

    /// Where execution goes on. None after an indirect branch.
    pub fn successor(&self, passed: bool) -> Option<Location> {
        successor(&self.instruction, passed)
    }
}

pub fn successor(instruction: &Instruction, passed: bool) -> Option<Location> {
    if passed && instruction.usage.branches() {
        instruction.direct_target()
    } else {
        Some(instruction.next())
    }
}

/// One entry and many exits. It follows calls and their returns, jumps and backward branches, and so unrolls short loops.
pub struct Trace {
    pub sites: Vec<Site>,
    pub weight: Weight,
    /// No site weighs more for each unit of its effort.
    pub weight_of_effort: Weight,
}

/// A bound on the time of a passage: so many accesses to the slowest memory, and so many other cycles.
#[derive(Clone, Copy)]
pub struct Weight {
    accesses: u64,
    cycles: u64,
}

impl Weight {
    /// What the instructions before a trace may have left under way.
    pub const LEAST: Self = Self { accesses: 4, cycles: 4 };
    pub const NONE: Self = Self { accesses: 0, cycles: 0 };

    pub fn cycles(self, slowest_access: u64) -> u64 {
        self.accesses * slowest_access + self.cycles
    }

    pub fn max(self, other: Self) -> Self {
        Self { accesses: self.accesses.max(other.accesses), cycles: self.cycles.max(other.cycles) }
    }

    /// A branch wastes the fetches of the queue, a load may have a fetch start again, and an unaligned one is three.
    fn and(self, instruction: &Instruction, set: InstructionSet) -> Self {
        let work = match instruction.class {
            _ if matches!(instruction.operation, Operation::Clear { .. } | Operation::ClearFloats { .. }) => 32,
            Class::Multiply if !set.has(Feature::Mainline) => 32,
            Class::MultiplyLong if !set.has(Feature::Dsp) => 8,
            Class::Divide | Class::FloatDivide => 16,
            Class::Alu | Class::ShiftByRegister | Class::IfThen | Class::Nop => 1,
            Class::Multiply | Class::MultiplyLong | Class::MultiplyDsp => 1,
            _ => 4,
        };
        let (data, branches) = (u64::from(instruction.usage.accesses()), u64::from(instruction.usage.branches()));
        let drains = 16 * u64::from(matches!(instruction.class, Class::DataBarrier | Class::InstructionBarrier));
        let accesses = 1 + 2 * data + u64::from(data == 1) + 3 * branches + drains;
        Self { accesses: self.accesses + accesses, cycles: self.cycles + work + 4 * branches + drains }
    }
}

impl Trace {
    /// Gives each site its slot and its effort. Their `Size` must fit.
    pub fn new(mut sites: Vec<Site>, set: InstructionSet) -> Self {
        let (mut slots, mut effort) = (0.., 0);
        for site in &mut sites {
            effort += site.effort();
            (site.slot, site.effort_so_far) = (site.needs_slot().then(|| slots.next()).flatten(), effort);
        }
        let weight = sites.iter().fold(Weight::LEAST, |weight, site| weight.and(&site.instruction, set));
        let for_each_unit = |site: &Site| {
            let (Weight { accesses, cycles }, effort) =
                (Weight::NONE.and(&site.instruction, set), site.effort().into());
            Weight { accesses: accesses.div_ceil(effort), cycles: cycles.div_ceil(effort) }
        };
        let weight_of_effort = sites.iter().map(for_each_unit).fold(Weight::NONE, Weight::max);
        Self { sites, weight, weight_of_effort }
    }
}

/// No passage may be timed that could end in this cycle, or later.
#[derive(Clone, Copy)]
pub struct Deadline {
    pub cycle: u64,
    /// No fetch, load or store takes more cycles.
    pub slowest_access: u64,
}

/// One way through a trace.
#[derive(Clone, Copy, Debug)]
pub struct Route {
    /// The low word of its `Passage`. The high one holds a byte for each slot.
    pub word: u32,
    /// That of all its sites.
    pub effort: u32,
}

impl Route {
    /// Through the first sites of a trace, unless there are none. `diverged` says that the last condition went the other way.
    pub fn through(sites: &[Site], trace: usize, diverged: bool) -> Option<Self> {
        let word = (trace << 8 | sites.len() << 1 | usize::from(diverged)) as u32;
        sites.last().map(|last| Self { word, effort: last.effort_so_far })
    }
}

/// One run through a trace, as translated code logs it: all that timing needs to know, apart from data addresses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Passage(pub u64);

impl Passage {
    /// With no outcomes in its slots.
    pub fn route_alone(self) -> Self {
        Self(self.0 & u64::from(u32::MAX))
    }

    pub fn trace(self) -> usize {
        (self.0 as u32 >> 8) as usize
    }

    pub fn length(self) -> usize {
        (self.0 >> 1 & 0x7f) as usize
    }

    pub fn last_site(self, traces: &[Trace]) -> &Site {
        &traces[self.trace()].sites[self.length() - 1]
    }

    pub fn step(self, traces: &[Trace], index: usize) -> Step<'_> {
        let site = &traces[self.trace()].sites[index];
        let outcome = site.slot.filter(|_| !site.may_be_unaligned).map_or(1, |slot| (self.0 >> (32 + 8 * slot)) as u8);
        let diverged = self.0 & 1 == 1 && index + 1 == self.length();
        let passed = if site.may_leave() { site.follows_pass != diverged } else { outcome & 1 == 1 };
        Step { instruction: &site.instruction, probe: &site.probe, passed, operands: outcome >> 1 }
    }
}
