//! Runs a program on the interpreter, with the tracker of secrets at its side.

use serde_json::Value;

use super::changes::Changes;
use super::interpreter::Observer;
use super::simulation::Simulation;
use crate::error::Error;
use crate::isa::instruction::Instruction;
use crate::machine::fault::Fault;
use crate::machine::Machine;
use crate::measure::leak::costs::Stopwatch;
use crate::measure::leak::sources::Secrets;
use crate::measure::leak::Tracker;
use crate::timing::probe::Probe;
use crate::timing::{Cause, Hardware, Pipeline, Step};

/// A cycle for each instruction. Where secrets go does not depend on time, and timing is most of the interpreter's work.
pub struct Untimed;

impl Pipeline for Untimed {
    type State = ();

    const PREDICTS: bool = false;

    #[inline]
    fn step(&self, (): &mut (), _: Step, hardware: &mut impl Hardware) {
        hardware.elapse(1, Cause::Issue, 0);
    }

    fn probe(&self, _: &Instruction) -> Probe {
        Probe::default()
    }
}

impl Observer for Tracker {
    #[inline(always)]
    fn before(&mut self, machine: &mut Machine, instructions: u64) {
        self.prepare(machine, instructions);
    }

    #[inline(always)]
    fn after(&mut self, machine: &mut Machine, step: Step) -> bool {
        self.follow_instruction(step.instruction, step.passed, machine);
        true
    }
}

fn run<P: Pipeline>(
    simulation: &mut Simulation<P>,
    tracker: &mut Tracker,
    operations: &[String],
    mut changes: Changes,
) -> Result<(), Fault> {
    let mut mix = simulation.operations.mix;
    while !simulation.machine.host.has_exited {
        let next_change = changes.make_due(simulation);
        simulation.cross_boundary()?;
        if std::mem::replace(&mut mix, simulation.operations.mix) != mix {
            let counting = operations.iter().position(|name| simulation.operations.is_counting(name));
            tracker.begin_operation(counting.unwrap_or(operations.len()));
        }
        let before = simulation.instructions();
        tracker.prepare(&mut simulation.machine, before);
        simulation.interpret()?;
        let has_run = simulation.instructions() > before;
        tracker.follow(&mut simulation.machine, simulation.interpreter.last().filter(|_| has_run));
        simulation.observe_burst(next_change, tracker)?;
        // A handler may have been entered at its end.
        tracker.follow(&mut simulation.machine, None);
    }
    Ok(())
}

/// The stopwatch is the core's own pipeline, whichever one the simulation has. The operations must not overlap.
pub fn track<P: Pipeline>(
    mut simulation: Simulation<P>,
    stopwatch: Box<dyn Stopwatch>,
    secrets: &Secrets,
    operations: &[String],
    changes: Changes,
) -> Result<Value, Error> {
    let mut tracker = Tracker::new(secrets.clone(), operations.len(), stopwatch, &mut simulation.machine)
        .map_err(Error::no_address_space)?;
    let ran = run(&mut simulation, &mut tracker, operations, changes).and_then(|()| simulation.finish());
    ran.map(|()| tracker.report(&simulation.machine)).map_err(|fault| simulation.explain(fault))
}
