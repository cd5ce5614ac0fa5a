//! The reference engine: one instruction at a time, each access checked and timed as it happens.

use crate::fault::Fault;
use crate::isa::execute::{execute, Bus};
use crate::isa::instruction::{Instruction, Location, Operation};
use crate::measure::meter::{AccessLog, Instruments, Meter};
use crate::memory::Memory;
use crate::process::Process;
use crate::timing::access::{Access, Kind};
use crate::timing::{Cause, Hardware, Pipeline, Step};

const DECODED_SLOTS: usize = 1 << 14;

struct CheckedBus<'a> {
    memory: &'a mut Memory,
    instruments: &'a mut Instruments,
    load_kind: Kind,
}

impl CheckedBus<'_> {
    #[inline]
    fn admit(&mut self, kind: Kind, address: u32, bytes: u32) -> Result<(), Fault> {
        let access = Access::new(kind, address, bytes);
        self.instruments.admit(self.memory, access)?;
        if !access.is_aligned() {
            self.instruments.admit(self.memory, Access::new(kind, address + bytes - 1, 1))?;
        }
        self.instruments.log.push(access);
        Ok(())
    }
}

impl Bus for CheckedBus<'_> {
    fn load(&mut self, address: u32, bytes: u32) -> Result<u32, Fault> {
        self.admit(self.load_kind, address, bytes)?;
        Ok(self.memory.read(address, bytes))
    }

    fn store(&mut self, address: u32, bytes: u32, value: u32) -> Result<(), Fault> {
        self.admit(Kind::Store, address, bytes)?;
        self.memory.write(address, bytes, value);
        Ok(())
    }
}

pub struct Interpreter {
    /// Fixed instructions, each with the interval in which the footprint last saw it.
    decoded: Vec<Option<(Instruction, u64)>>,
    /// The address of the last instruction that ran.
    pub previous: Option<u32>,
    /// All that its timing depended on, other than the addresses that it accessed and went to.
    pub outcome: (bool, u8),
}

impl Default for Interpreter {
    fn default() -> Self {
        Self { decoded: vec![None; DECODED_SLOTS], previous: None, outcome: (true, 0) }
    }
}

impl Interpreter {
    fn fetch(&mut self, at: Location, process: &Process, instruments: &mut Instruments) -> Result<Instruction, Fault> {
        let footprint = &mut instruments.footprint;
        let slot = &mut self.decoded[(at.address >> if at.thumb { 1 } else { 2 }) as usize % DECODED_SLOTS];
        match slot {
            Some((instruction, seen)) if instruction.at == at && *seen == footprint.interval => Ok(*instruction),
            _ => {
                let instruction = process.decode(at)?;
                footprint.note_instruction(&instruction);
                *slot = process.is_fixed(&instruction).then_some((instruction, footprint.interval));
                Ok(instruction)
            }
        }
    }

    /// Runs one instruction, and gives the number of its data accesses. After a fault, `previous` is to blame.
    pub fn step<P: Pipeline>(&mut self, process: &mut Process, meter: &mut Meter<P>) -> Result<usize, Fault> {
        let instruments = &mut meter.instruments;
        let instruction = &self.fetch(process.cpu.at, process, instruments)?;
        self.previous = Some(instruction.at.address);
        if instruments.log.length > AccessLog::CAPACITY / 16 {
            instruments.log.trim();
        }
        let logged = instruments.log.length;

        let architecture = process.program.instruction_set.architecture;
        let passed = process.cpu.passes(instruction);
        let shape = meter.pipeline.shape(instruction).filter(|_| passed);
        let operands = shape.map_or(0, |shape| shape.classify(&process.cpu));
        self.outcome = (passed, operands);
        let stray = meter.pipeline.stray(instruction, passed);
        let step =
            Step { instruction, passed, operands, strays: stray.is_some(), spans: meter.pipeline.spans(instruction) };
        if passed {
            let mut bus =
                CheckedBus { memory: &mut process.memory, instruments, load_kind: Kind::of_load(instruction) };
            if let Err(fault) = execute(architecture, instruction, &mut process.cpu, &mut bus) {
                if instruments.log.length > logged || !process.is_device_access(&fault) {
                    return Err(fault);
                }
                return process.run_on_devices(step, meter).map(|()| step.accesses().into());
            }
        } else {
            process.cpu.at = instruction.next();
        }
        if let Some(stray) = stray {
            let access = Access::new(stray.kind, process.cpu.registers[usize::from(stray.base)], 1);
            instruments.admit(&process.memory, access)?;
            instruments.log.push(access);
        }
        meter.retire(step);
        if let (true, Operation::SystemCall(immediate)) = (passed, instruction.operation) {
            process.system_call(immediate, meter.instruments.hierarchy.now)?;
            meter.instruments.hierarchy.mapped = process.memory.mapped();
        } else if passed && architecture.is_microcontroller() {
            let slept = process.serve_debugger(instruction, meter.instruments.hierarchy.now)?;
            meter.instruments.elapse(slept, Cause::Interlock, 0);
        }
        Ok(meter.instruments.log.length - logged)
    }
}
