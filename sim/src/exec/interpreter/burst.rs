//! Ordinary instructions in a row, with nobody to ask between them. Each is run and timed as in a single step.

use super::{make_room, retire, run_checked, Interpreter};
use crate::isa::execute::execute_arithmetic;
use crate::machine::Machine;
use crate::measure::meter::Meter;
use crate::timing::{Pipeline, Step};

/// A burst begins no instruction once either has been reached.
#[derive(Clone, Copy)]
pub struct Limits {
    /// Of the whole run.
    pub instructions: u64,
    pub cycle: u64,
}

/// Hears of each instruction of a burst.
pub trait Observer {
    /// So many instructions have run. The next may still turn out not to be the burst's.
    #[inline(always)]
    fn before(&mut self, _: &mut Machine, _instructions: u64) {}

    /// Gives whether the burst may go on.
    fn after(&mut self, machine: &mut Machine, step: Step) -> bool;
}

impl Interpreter {
    /// From now on a burst ends before this address.
    pub fn stop_at(&mut self, address: u32) {
        self.code.stop_at(address);
    }

    /// Ends before an instruction that is not ordinary, and before one that would reach a device or fault.
    /// Gives whether any ran.
    #[inline(never)]
    pub fn run_burst<P: Pipeline>(
        &mut self,
        machine: &mut Machine,
        meter: &mut Meter<P>,
        limits: Limits,
        observer: &mut impl Observer,
    ) -> bool {
        if machine.profiling().is_some() {
            return false;
        }
        self.code.follow_edition(&machine.memory);
        meter.instruments.sure_fetches.begin(&meter.instruments.hierarchy);
        let before = meter.instruments.tally.instructions;
        while meter.instruments.tally.instructions < limits.instructions
            && meter.instruments.hierarchy.now < limits.cycle
        {
            let Some(decoded) = self.code.fetch_ordinary(machine, meter) else { break };
            observer.before(machine, meter.instruments.tally.instructions);
            make_room(&mut meter.instruments.log);
            let (step, logged) = (decoded.step(&machine.cpu), meter.instruments.log.length);
            if !step.passed {
                machine.cpu.pass_over(step.instruction);
            } else if execute_arithmetic(machine.set, step.instruction, &mut machine.cpu) {
                machine.cpu.at = step.instruction.next();
            } else if run_checked(decoded, machine, &mut meter.instruments).is_err() {
                (machine.cpu.at, meter.instruments.log.length) = (step.instruction.at, logged);
                break;
            }
            self.previous = Some(step.instruction.at.address);
            retire(step, machine, meter);
            if !observer.after(machine, step) {
                break;
            }
        }
        meter.instruments.sure_fetches.end();
        let count = meter.instruments.tally.instructions - before;
        self.instructions += count;
        count > 0
    }
}
