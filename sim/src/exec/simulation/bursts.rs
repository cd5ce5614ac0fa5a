//! Lets the interpreter run on for as long as no boundary, interrupt or end can come.

use super::Simulation;
use crate::exec::interpreter::{Limits, Observer};
use crate::exec::jit::Jit;
use crate::machine::fault::Fault;
use crate::machine::Machine;
use crate::timing::{Pipeline, Step};

/// Ends a burst where the JIT wants to go on.
struct Scout<'a, P: Pipeline> {
    jit: Option<&'a mut Jit<P>>,
    is_wanted: bool,
}

impl<P: Pipeline> Observer for Scout<'_, P> {
    #[inline(always)]
    fn after(&mut self, machine: &mut Machine, step: Step) -> bool {
        let has_branched = step.passed && step.instruction.usage.branches();
        self.is_wanted = self.jit.as_mut().is_some_and(|jit| jit.wants(machine.cpu.at, has_branched));
        !self.is_wanted
    }
}

impl<P: Pipeline> Simulation<P> {
    pub(super) fn stop_bursts_at_boundaries(&mut self) {
        let entries = self.measured.iter().chain([&self.error_handler]).flat_map(|calls| &calls.function.entries);
        let spanned = self.span.iter().flat_map(|span| span.starts.iter().chain(&span.ends));
        let stops = entries.chain(spanned).chain(&self.marks.entries).chain(self.ends.stops());
        stops.for_each(|address| self.interpreter.stop_at(*address));
    }

    /// Runs to no more than `instructions` in all, and may run none. Gives whether the JIT wants to go on from there.
    pub(super) fn run_burst(&mut self, instructions: u64) -> Result<bool, Fault> {
        let Some(limits) = self.prepare_burst(instructions) else { return Ok(false) };
        let mut scout = Scout { jit: self.jit.as_mut(), is_wanted: false };
        let has_run = self.interpreter.run_burst(&mut self.machine, &mut self.meter, limits, &mut scout);
        let is_wanted = scout.is_wanted;
        if has_run {
            self.end_turn()?;
        }
        Ok(is_wanted)
    }

    /// The same with no JIT.
    pub fn observe_burst(&mut self, instructions: u64, observer: &mut impl Observer) -> Result<(), Fault> {
        let Some(limits) = self.prepare_burst(instructions) else { return Ok(()) };
        if self.interpreter.run_burst(&mut self.machine, &mut self.meter, limits, observer) {
            self.end_turn()?;
        }
        Ok(())
    }

    fn prepare_burst(&mut self, instructions: u64) -> Option<Limits> {
        if self.machine.host.has_exited || self.refuses_negative_smlal || self.needs_close_watch() {
            return None;
        }
        let open = self.measured.iter().chain([&self.error_handler]).filter_map(|calls| calls.current);
        open.for_each(|call| self.interpreter.stop_at(call.returns_to));
        let interrupt = self.machine.next_interrupt(self.cycles());
        Some(Limits {
            instructions: instructions.min(self.limit).min(self.ends.next_look),
            cycle: interrupt.unwrap_or(u64::MAX).min(self.machine.alarm),
        })
    }
}
