//! The reference engine: one instruction at a time, each access checked and timed as it happens.

mod burst;
mod decoded;

use crate::isa::class::Class;
use crate::isa::execute::{execute, first_access, Bus};
use crate::isa::instruction::Instruction;
use crate::isa::trap::{Abort, Trap, Use};
use crate::machine::exceptions::Switch;
use crate::machine::fault::Fault;
use crate::machine::memory::Memory;
use crate::machine::profiling::Counter;
use crate::machine::Machine;
use crate::measure::meter::{AccessLog, Instruments, Meter};
use crate::timing::memory::access::{Access, Kind};
use crate::timing::{Cause, Hardware, Pipeline, Step};
pub use burst::{Limits, Observer};
use decoded::{Decoded, DecodedCode};

struct CheckedBus<'a> {
    memory: &'a mut Memory,
    instruments: &'a mut Instruments,
    load_kind: Kind,
    privileged: bool,
}

impl CheckedBus<'_> {
    #[inline(always)]
    fn admit(&mut self, kind: Kind, address: u32, bytes: u32) -> Result<(), Abort> {
        let (is_store, is_aligned) = (kind == Kind::Store, address & (bytes - 1) == 0);
        self.admit_byte(address, is_store)?;
        if !is_aligned {
            return self.admit_unaligned(Access::new(kind, address, bytes));
        }
        self.instruments.log.push(Access::new(kind, address, 1));
        Ok(())
    }

    #[cold]
    fn admit_unaligned(&mut self, access: Access) -> Result<(), Abort> {
        self.admit_byte(access.address().wrapping_add(access.unaligned_bytes() as u32 - 1), access.is_store())?;
        self.instruments.log.push(access);
        Ok(())
    }

    #[inline(always)]
    fn admit_byte(&mut self, address: u32, is_store: bool) -> Result<(), Abort> {
        if self.memory.protection.is_some() {
            self.memory.check_protection(address, Use::of_data(is_store), self.privileged)?;
        }
        self.memory.admit(address, is_store)?;
        self.instruments.footprint.note_page(address);
        Ok(())
    }
}

impl Bus for CheckedBus<'_> {
    #[inline(always)]
    fn load(&mut self, address: u32, bytes: u32) -> Result<u32, Abort> {
        self.admit(self.load_kind, address, bytes)?;
        Ok(self.memory.read(address, bytes))
    }

    #[inline(always)]
    fn store(&mut self, address: u32, bytes: u32, value: u32) -> Result<(), Abort> {
        self.admit(Kind::Store, address, bytes)?;
        // A size that is known here needs no call to copy.
        match bytes {
            4 => self.memory.write(address, 4, value),
            _ => self.memory.write(address, bytes, value),
        }
        Ok(())
    }

    fn time_as(&mut self, made: usize, store: bool, addresses: &[u32]) {
        self.instruments.log.length -= made;
        for address in addresses {
            self.instruments.footprint.note_page(*address);
            self.instruments.log.push(Access::new(if store { Kind::Store } else { Kind::Load }, *address, 1));
        }
    }
}

#[derive(Default)]
pub struct Interpreter {
    code: DecodedCode,
    /// The address of the last instruction that ran.
    pub previous: Option<u32>,
    /// All that its timing depended on, other than the addresses that it accessed and went to.
    pub outcome: (bool, u8),
    pub instructions: u64,
    /// Cycles asleep that nobody has taken note of yet.
    pub slept: u64,
}

/// The first access of a step, if it goes to a device.
fn device_access(step: Step, machine: &Machine) -> Option<(u32, u32)> {
    let may_reach_one = step.passed && step.instruction.usage.accesses() > 0 && machine.has_devices();
    let first = may_reach_one.then(|| first_access(step.instruction, &machine.cpu))?;
    first.filter(|(address, _)| machine.memory.device_for(*address, step.instruction.usage.loads == 0).is_some())
}

/// What a device holds depends on the time, so the instruction is timed first and makes its accesses in its last cycle.
#[cold]
fn run_on_devices<P: Pipeline>(
    step: Step,
    (first, bytes): (u32, u32),
    machine: &mut Machine,
    meter: &mut Meter<P>,
) -> Result<Option<Trap>, Fault> {
    let usage = step.instruction.usage;
    let kind = if usage.loads > 0 { Kind::Load } else { Kind::Store };
    for word in 0..u32::from(usage.accesses()) {
        meter.instruments.log.push(Access::new(kind, first.wrapping_add(4 * word), bytes));
    }
    retire(step, machine, meter);
    machine.execute_on_devices(step.instruction, meter.instruments.hierarchy.now)
}

/// Runs an instruction whose condition has passed. After an abort it can be run again.
#[inline(always)]
fn run_checked(decoded: &Decoded, machine: &mut Machine, instruments: &mut Instruments) -> Result<(), Trap> {
    let Decoded { instruction, load_kind, .. } = decoded;
    let privileged = machine.memory.protection.is_none() || machine.cpu.has_privilege_for(instruction);
    let mut bus = CheckedBus { memory: &mut machine.memory, instruments, load_kind: *load_kind, privileged };
    if instruction.usage.loads <= 1 {
        return execute(machine.set, instruction, &mut machine.cpu, &mut bus);
    }
    // Its base must outlive a fault in the middle.
    let before = machine.cpu.registers;
    execute(machine.set, instruction, &mut machine.cpu, &mut bus).inspect_err(|_| machine.cpu.registers = before)
}

fn run_on_memory<P: Pipeline>(
    decoded: &Decoded,
    step: Step,
    machine: &mut Machine,
    meter: &mut Meter<P>,
) -> Option<Trap> {
    let trap = if step.passed {
        run_checked(decoded, machine, &mut meter.instruments).err()
    } else {
        machine.cpu.pass_over(step.instruction);
        None
    };
    if !matches!(trap, Some(Trap::Abort(_))) {
        retire(step, machine, meter);
    }
    trap
}

#[inline(always)]
fn make_room(log: &mut AccessLog) {
    if log.length > AccessLog::CAPACITY / 16 {
        log.trim();
    }
}

/// Gives the log what the step's probe asks for, and times it.
#[inline(always)]
fn retire<P: Pipeline>(step: Step, machine: &Machine, meter: &mut Meter<P>) {
    let instruments = &mut meter.instruments;
    if step.passed && step.probe.joins_words {
        instruments.log.join(step.instruction.usage.accesses());
    }
    if let Some(extra) = step.extra_access() {
        let access = Access::new(extra.kind, machine.cpu.registers[usize::from(extra.base)], 1);
        instruments.note_pages(&machine.memory, access);
        instruments.log.push(access);
    }
    meter.retire_latest(step, machine);
}

/// Gives the cycles that the core slept.
fn serve<P: Pipeline>(trap: Trap, machine: &mut Machine, meter: &mut Meter<P>) -> Result<u64, Fault> {
    let slept = machine.serve(trap, meter.instruments.hierarchy.now)?;
    meter.instruments.elapse(slept, Cause::Interlock, 0);
    meter.instruments.hierarchy.mapped = machine.memory.mapped().cloned().collect();
    Ok(slept)
}

/// Enters or leaves a handler, if it is time to, and restarts the pipeline. The caller lets the switch's cycles pass.
#[inline]
pub fn switch_context<P: Pipeline>(machine: &mut Machine, meter: &mut Meter<P>) -> Result<Option<Switch>, Fault> {
    let now = meter.instruments.hierarchy.now;
    if !machine.must_switch(now) {
        return Ok(None);
    }
    let mut switch = machine.switch(now, meter.pipeline.refill_cycles(&meter.state))?;
    switch.cycles += meter.pipeline.restart(&mut meter.state, switch.head_start, switch.vector, &mut meter.instruments);
    if let Some(profiling) = machine.profiling() {
        profiling.add(Counter::Exceptions, switch.cycles);
    }
    Ok(Some(switch))
}

impl Interpreter {
    /// The instruction that `step` has just run.
    pub fn last(&self) -> Option<&Instruction> {
        self.code.last_fetched()
    }

    /// Runs one instruction, and gives the number of its data accesses. After a fault, `previous` is to blame.
    pub fn step<P: Pipeline>(&mut self, machine: &mut Machine, meter: &mut Meter<P>) -> Result<usize, Fault> {
        self.code.follow_edition(&machine.memory);
        let decoded = match self.code.fetch(machine, meter) {
            Ok(decoded) => decoded,
            Err(abort) => return serve(abort.into(), machine, meter).map(|_| 0),
        };
        make_room(&mut meter.instruments.log);
        let step @ Step { instruction, passed, operands, .. } = decoded.step(&machine.cpu);
        (self.previous, self.outcome) = (Some(instruction.at.address), (passed, operands));
        self.instructions += 1;
        let (started, is_profiled) = (meter.instruments.hierarchy.now, machine.profiling().is_some());
        let mut saving = 0;
        if instruction.needs_fpu(passed) && !machine.floats_are_ready() {
            let Some(cycles) = machine.prepare_floats(started)? else { return Ok(0) };
            saving = cycles;
        }
        let trap = match device_access(step, machine) {
            Some(first) => run_on_devices(step, first, machine, meter)?,
            None => run_on_memory(decoded, step, machine, meter),
        };
        let is_aborted = matches!(trap, Some(Trap::Abort(_)));
        if let Some(profiling) = machine.profiling().filter(|_| is_profiled && !is_aborted) {
            profiling.count_instruction(instruction, meter.instruments.hierarchy.now - started);
        }
        if saving > 0 {
            meter.instruments.elapse(saving, Cause::Branch, 0);
        }
        match trap {
            Some(trap) => self.slept += serve(trap, machine, meter)?,
            None if matches!(instruction.class, Class::WriteSpecial | Class::MaskInterrupts) => {
                machine.follow_controls()
            }
            None => {}
        }
        Ok(if is_aborted { 0 } else { step.accesses().into() })
    }
}
