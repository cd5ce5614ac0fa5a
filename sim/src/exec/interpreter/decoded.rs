//! The instructions that the interpreter has decoded lately, with all that it can work out beforehand.

use rustc_hash::FxHashSet;

use crate::isa::class::Class;
use crate::isa::cpu::Cpu;
use crate::isa::instruction::{Instruction, Location, Operation, SP};
use crate::isa::trap::Abort;
use crate::isa::usage::bit;
use crate::machine::memory::Memory;
use crate::machine::Machine;
use crate::measure::footprint::Footprint;
use crate::measure::meter::Meter;
use crate::timing::memory::access::Kind;
use crate::timing::probe::Probe;
use crate::timing::{Pipeline, Step};

const SLOTS: usize = 1 << 14;

pub struct Decoded {
    pub instruction: Instruction,
    pub load_kind: Kind,
    probe: Probe,
    is_conditional: bool,
    /// What memory held at its address, if the program may write there.
    changeable: Option<u32>,
    /// Nothing but the next instruction needs to know that it has run.
    is_ordinary: bool,
    /// The interval in which the footprint last saw it.
    seen: u64,
    /// An interval in which a burst may run it with no further check, or 0.
    cleared: u64,
}

fn is_ordinary(instruction: &Instruction) -> bool {
    let may_switch_stacks = instruction.usage.writes & bit(SP) != 0 && instruction.stack_step().is_none();
    let is_barrier = matches!(instruction.class, Class::DataBarrier | Class::InstructionBarrier);
    !(matches!(instruction.operation, Operation::System(_)) && !is_barrier
        || matches!(instruction.class, Class::SystemCall | Class::Undefined)
        || may_switch_stacks
        || instruction.is_idle_loop())
}

impl Decoded {
    /// Comes before the instruction runs.
    #[inline(always)]
    pub fn step(&self, cpu: &Cpu) -> Step<'_> {
        let Self { instruction, probe, .. } = self;
        let passed = !self.is_conditional || cpu.passes(instruction);
        let operands = probe.shape.filter(|_| passed).map_or(0, |shape| shape.classify(cpu));
        Step { instruction, probe, passed, operands }
    }

    #[inline]
    fn note(&mut self, footprint: &mut Footprint) {
        if std::mem::replace(&mut self.seen, footprint.interval) != footprint.interval {
            footprint.note_instruction(&self.instruction);
        }
    }
}

pub struct DecodedCode {
    slots: Box<[Option<Box<Decoded>>; SLOTS]>,
    /// That of the memory which they came from.
    edition: u64,
    /// No instruction at these addresses counts as ordinary.
    stops: FxHashSet<u32>,
    last_fetched: usize,
}

impl Default for DecodedCode {
    fn default() -> Self {
        let slots = Box::new([const { None }; SLOTS]);
        Self { slots, edition: 0, stops: FxHashSet::default(), last_fetched: 0 }
    }
}

#[inline(always)]
fn slot_of(at: Location) -> usize {
    (at.address >> (2 - u32::from(at.thumb))) as usize % SLOTS
}

/// As one number, which the host compares at once.
#[inline(always)]
fn key_of(Location { address, thumb, if_then }: Location) -> u64 {
    u64::from(address) | u64::from(thumb) << 32 | u64::from(if_then) << 40
}

impl DecodedCode {
    #[inline]
    pub fn follow_edition(&mut self, memory: &Memory) {
        if std::mem::replace(&mut self.edition, memory.edition) != memory.edition {
            self.slots.fill_with(|| None);
        }
    }

    pub fn stop_at(&mut self, address: u32) {
        if self.stops.insert(address) {
            [false, true].map(|thumb| slot_of(Location::aligned(address, thumb))).into_iter().for_each(|slot| {
                self.slots[slot] = None;
            });
        }
    }

    pub fn last_fetched(&self) -> Option<&Instruction> {
        self.slots[self.last_fetched].as_ref().map(|decoded| &decoded.instruction)
    }

    /// The next instruction, which is about to run.
    #[inline]
    pub fn fetch<P: Pipeline>(&mut self, machine: &Machine, meter: &mut Meter<P>) -> Result<&Decoded, Abort> {
        self.last_fetched = slot_of(machine.cpu.at);
        let decoded = self.find(machine, meter)?;
        decoded.note(&mut meter.instruments.footprint);
        Ok(decoded)
    }

    /// The same, if a burst may run it.
    #[inline(always)]
    pub fn fetch_ordinary<P: Pipeline>(&mut self, machine: &Machine, meter: &mut Meter<P>) -> Option<&Decoded> {
        let (at, interval) = (machine.cpu.at, meter.instruments.footprint.interval);
        let is_cleared =
            |decoded: &Decoded| decoded.cleared == interval && key_of(decoded.instruction.at) == key_of(at);
        let is_sure = self.slots[slot_of(at)].as_deref().is_some_and(is_cleared) && machine.memory.protection.is_none();
        if is_sure {
            self.slots[slot_of(at)].as_deref()
        } else {
            self.check_ordinary(machine, meter)
        }
    }

    #[inline(never)]
    fn check_ordinary<P: Pipeline>(&mut self, machine: &Machine, meter: &mut Meter<P>) -> Option<&Decoded> {
        let decoded = self.find(machine, meter).ok().filter(|decoded| decoded.is_ordinary)?;
        let uses_fpu = decoded.instruction.uses_fpu();
        if uses_fpu && !machine.floats_are_ready() {
            return None;
        }
        decoded.note(&mut meter.instruments.footprint);
        if decoded.changeable.is_none() && !uses_fpu {
            decoded.cleared = decoded.seen;
        }
        Some(decoded)
    }

    #[inline(always)]
    fn find<P: Pipeline>(&mut self, machine: &Machine, meter: &Meter<P>) -> Result<&mut Decoded, Abort> {
        let at = machine.cpu.at;
        let is_current = |known: &Decoded| {
            known.instruction.at == at && known.changeable.is_none_or(|word| word == machine.memory.read(at.address, 4))
        };
        let slot = &mut self.slots[slot_of(at)];
        let decoded = match slot.take().filter(|known| is_current(known)) {
            Some(known) => slot.insert(known),
            None => slot.insert(decode(machine, meter, &self.stops)?),
        };
        if machine.memory.protection.is_some() {
            machine.check_fetch(at.address, decoded.instruction.size)?;
        }
        Ok(decoded)
    }
}

#[inline(never)]
fn decode<P: Pipeline>(machine: &Machine, meter: &Meter<P>, stops: &FxHashSet<u32>) -> Result<Box<Decoded>, Abort> {
    let at = machine.cpu.at;
    let instruction = machine.decode(at).map_err(|abort| machine.check_fetch(at.address, 2).err().unwrap_or(abort))?;
    Ok(Box::new(Decoded {
        instruction,
        load_kind: Kind::of_load(&instruction),
        probe: meter.probe(&instruction),
        is_conditional: instruction.is_conditional() || matches!(instruction.operation, Operation::Loop(_)),
        changeable: (!machine.is_fixed(&instruction)).then(|| machine.memory.read(at.address, 4)),
        is_ordinary: is_ordinary(&instruction) && !stops.contains(&at.address),
        seen: 0,
        cleared: 0,
    }))
}
