//! One run of one program: the engines take turns, and the counters are cut at marks.

mod blame;
mod bursts;
mod contexts;
mod cuts;
mod ends;
mod options;
mod smlal;
mod speed;
mod stacks;
mod superloops;
mod turns;

use std::io::{sink, stderr, Write};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::interpreter::Interpreter;
use super::jit::Jit;
use super::optimisations::Optimisation;
use crate::error::Error;
use crate::machine::fault::Fault;
use crate::machine::host::Host;
use crate::machine::program::Program;
use crate::machine::Machine;
use crate::measure::address_trace::AddressTrace;
use crate::measure::calls::{Calls, Function};
use crate::measure::contexts::{Context, Contexts};
use crate::measure::marks::{self, Marks};
use crate::measure::meter::Meter;
use crate::measure::operations::Operations;
use crate::measure::profile::Profile;
use crate::measure::span::Span;
use crate::measure::stack::Stacks;
use crate::timing::memory::hierarchy::Hierarchy;
use crate::timing::Pipeline;
pub use ends::{End, Ends, Until};
pub use options::{Engine, Options, Rehearsal};

/// MIRACL's. It answers an error by exiting with status 0, so a program that ends during a call of it has failed.
const ERROR_HANDLER: &str = "mr_berror";

/// Where `run_until` pauses, unless the program exits first. Both engines are then in the same state.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stop {
    Exit,
    /// When so many have run in all.
    Instructions(u64),
    /// When the program next comes to this address.
    Address(u32),
}

pub struct Simulation<P: Pipeline> {
    pub machine: Machine,
    pub meter: Meter<P>,
    pub operations: Operations,
    pub interpreter: Interpreter,
    pub jit: Option<Jit<P>>,
    pub marks: Marks,
    pub contexts: Contexts,
    pub stacks: Stacks,
    pub ends: Ends,
    measured: Vec<Calls>,
    span: Option<Span>,
    error_handler: Calls,
    /// The last instruction of each context that has been left.
    interrupted_after: FxHashMap<Context, Option<u32>>,
    /// The task that has only just begun.
    starting: Option<(usize, stacks::Start)>,
    refuses_negative_smlal: bool,
    limit: u64,
    /// 0 on a microcontroller, whose bus knows its own.
    slowest_cached_access: u64,
}

fn unwritten_trace(error: std::io::Error) -> String {
    format!("cannot write the trace: {error}")
}

impl<P: Pipeline> Simulation<P> {
    pub fn new(options: &Options, program: Rc<Program>, pipeline: P) -> Result<Self, Error> {
        let core = options.core;
        let console: Box<dyn Write> = if options.is_quiet { Box::new(sink()) } else { Box::new(stderr()) };
        let mut host = Host::new(console, core.clock_mhz, options.rehearsal.is_some());
        host.awaited = options.until.output.clone().map(String::into_bytes);
        let machine = Machine::load(program.clone(), core, host)?;
        let mut hierarchy = Hierarchy::new(core, program.flash.clone());
        hierarchy.connect_interfaces(core, program.flash.clone(), program.vectors.is_some());
        hierarchy.mapped = machine.memory.mapped().cloned().collect();
        if core.makes_stray_accesses() {
            hierarchy.taken_for_mapped = program.data_span.clone();
        }
        hierarchy.seed_replacement(options.replacement_seed);
        if options.classify_misses {
            hierarchy.classify_misses();
        }
        let profile = options.profile.map(|layout| Profile::new(program.entry.address, layout.clone()));
        let mut meter = Meter::new(pipeline, hierarchy, profile);
        meter.clock = machine.may_set_own_speed().then_some(machine.host.clock);
        meter.trace =
            options.trace.map(AddressTrace::new).transpose().map_err(|error| Error::Input(unwritten_trace(error)))?;
        let optimisations =
            if meter.trace.is_some() { options.optimisations.step_by_step() } else { options.optimisations };
        meter.joins_words = optimisations.has(Optimisation::Spans);
        let marks = Marks::new(if options.ignores_marks { Vec::new() } else { program.entries_of(marks::SYMBOL) });
        let ends = Ends::new(options.until.clone(), options.replay.clone(), &program);
        let error_handler = Function { entries: program.entries_of(ERROR_HANDLER), ..Function::default() };
        let refuses_negative_smlal = options.rehearsal.is_some_and(|rehearsal| rehearsal.unsigned_smlal);
        let mut jit = (options.engine == Engine::Jit).then(|| Jit::new(optimisations, &mut meter).ok()).flatten();
        if let Some(jit) = &mut jit {
            let entries = options.functions.iter().chain([&error_handler]).flat_map(|function| &function.entries);
            let spanned = options.span.iter().flat_map(|span| span.starts.iter().chain(&span.ends));
            let code = program.text.arm_instructions().take_while(|_| refuses_negative_smlal);
            let smlals = code.filter(|each| smlal::smlal_factors(each).is_some()).map(|each| each.at.address);
            let stops = entries.chain(spanned).chain(&marks.entries).chain(ends.stops()).copied();
            stops.chain(smlals).for_each(|address| jit.stop_at(address));
        }
        let mut simulation = Self {
            stacks: Stacks::new(&machine),
            contexts: Contexts::new(program.entry.address),
            machine,
            meter,
            operations: Operations::new(options.lists_calls, options.unfinished.clone()),
            interpreter: Interpreter::default(),
            jit,
            marks,
            ends,
            measured: options.functions.iter().cloned().map(Calls::new).collect(),
            span: options.span.cloned(),
            error_handler: Calls::new(error_handler),
            interrupted_after: FxHashMap::default(),
            starting: None,
            refuses_negative_smlal,
            limit: options.max_instructions.unwrap_or(u64::MAX),
            slowest_cached_access: turns::slowest_cached_access(core),
        };
        simulation.stop_bursts_at_boundaries();
        simulation.follow_speed();
        simulation.follow_ends();
        Ok(simulation)
    }

    /// Runs at least one instruction, unless the program has exited. It may be called again to go on.
    pub fn run_until(&mut self, stop: Stop) -> Result<(), Fault> {
        if let Stop::Address(address) = stop {
            self.jit.iter_mut().for_each(|jit| jit.stop_at(address));
            self.interpreter.stop_at(address);
        }
        let last = if let Stop::Instructions(count) = stop { count } else { u64::MAX };
        while !self.machine.host.has_exited {
            self.cross_boundary()?;
            self.interpret()?;
            if self.is_wanted_by_jit() || self.run_burst(last)? {
                while self.run_translated(last)? && self.is_wanted_by_jit() {}
            }
            if self.instructions() >= last
                || matches!(stop, Stop::Address(address) if address == self.machine.cpu.at.address)
            {
                break;
            }
        }
        Ok(())
    }

    /// Closes the last operations of a run that has ended.
    pub fn finish(&mut self) -> Result<(), Fault> {
        let end = self.ends.reached;
        let is_stuck = self.ends.found.is_some() || end == End::Sleep;
        if is_stuck && self.machine.fault_under_way().is_some() || end != End::Exit && self.machine.host.is_rehearsal {
            return Err(Fault::Halted);
        } else if self.error_handler.current.is_some() {
            return Err(Fault::MiraclError);
        }
        self.cut_at_end(end)?;
        let written = self.meter.trace.take().map_or(Ok(()), AddressTrace::finish);
        written.map_err(|error| Fault::Unmeasurable(unwritten_trace(error)))
    }

    pub fn cycles(&self) -> u64 {
        self.meter.instruments.hierarchy.now
    }

    pub fn instructions(&self) -> u64 {
        self.meter.instruments.tally.instructions
    }
}
