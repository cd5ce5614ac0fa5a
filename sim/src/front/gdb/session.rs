//! Runs the program up to whatever gdb is to hear of.

use std::ops::Range;

use gdbstub::common::Signal;
use gdbstub::stub::SingleThreadStopReason;
use gdbstub::target::ext::breakpoints::WatchKind;

use crate::exec::simulation::{End, Simulation};
use crate::isa::cpu::Cpu;
use crate::isa::execute::first_access;
use crate::isa::instruction::{Instruction, Operation};
use crate::isa::trap::Abort;
use crate::machine::fault::Fault;
use crate::machine::nvic::PEND_SV;
use crate::measure::contexts::Context;
use crate::timing::Pipeline;

pub type StopReason = SingleThreadStopReason<u32>;

/// Instructions between looks at the connection.
const STRIDE: u64 = 1 << 18;

pub struct Session<'a, P: Pipeline> {
    pub simulation: &'a mut Simulation<P>,
    pub breakpoints: Vec<u32>,
    pub watchpoints: Vec<(Range<u32>, WatchKind)>,
    /// The context in which a step began, if one is under way.
    pub step_in: Option<Context>,
    /// The run cannot go on, but gdb may still look at it.
    pub fault: Option<Fault>,
    /// The cycle of the latest `monitor cycles`.
    pub last_reading: u64,
    has_told_of_end: bool,
    /// The count of instructions at the latest stop for a watchpoint, and the cycle of the latest fault that was taken.
    watched_at: Option<u64>,
    fault_cycle: Option<u64>,
}

fn accessed_ranges(instruction: &Instruction, cpu: &Cpu) -> Vec<Range<u32>> {
    let Some((first, size)) = first_access(instruction, cpu) else { return Vec::new() };
    let range = |start: u32, count: u8| start..start.saturating_add(size * u32::from(count));
    let Operation::VectorTransfer(transfer) = instruction.operation else {
        return vec![range(first, instruction.usage.loads.max(instruction.usage.stores))];
    };
    transfer.elements(cpu).iter().filter(|each| each.is_active).map(|each| range(each.address, 1)).collect()
}

fn signal_of(abort: Abort) -> Signal {
    match abort {
        Abort::Undefined { .. } | Abort::MissingState(..) | Abort::FloatsAreOff => Signal::SIGILL,
        Abort::Unaligned(_) => Signal::SIGBUS,
        Abort::DivisionByZero => Signal::SIGFPE,
        _ => Signal::SIGSEGV,
    }
}

impl<'a, P: Pipeline> Session<'a, P> {
    pub fn new(simulation: &'a mut Simulation<P>) -> Self {
        let (breakpoints, watchpoints, step_in, fault, watched_at, fault_cycle) = Default::default();
        let (last_reading, has_told_of_end) = (0, false);
        Self {
            simulation,
            breakpoints,
            watchpoints,
            step_in,
            fault,
            last_reading,
            has_told_of_end,
            watched_at,
            fault_cycle,
        }
    }

    pub fn run_a_while(&mut self) -> Option<StopReason> {
        let last = self.simulation.instructions() + STRIDE;
        while self.fault.is_none() && !self.simulation.machine.host.has_exited {
            match self.take_turn(last) {
                Ok(None) if self.simulation.instructions() < last => {}
                Ok(reason) => return reason,
                Err(Fault::Breakpoint(_)) => return Some(StopReason::Signal(Signal::SIGTRAP)),
                Err(fault) => self.fault = Some(fault),
            }
        }
        Some(self.at_end())
    }

    fn take_turn(&mut self, last: u64) -> Result<Option<StopReason>, Fault> {
        if let Some(reason) = self.watched_access() {
            return Ok(Some(reason));
        }
        self.simulation.cross_boundary()?;
        self.simulation.interpret()?;
        let reason = self.after_turn();
        if reason.is_some() || self.step_in.is_some() || !self.watchpoints.is_empty() {
            return Ok(reason);
        }
        self.simulation.run_translated(last).map(|_| self.after_turn())
    }

    fn after_turn(&mut self) -> Option<StopReason> {
        let Simulation { machine, contexts, .. } = &*self.simulation;
        if let Some(taken) = machine.fault_under_way().filter(|taken| self.fault_cycle != Some(taken.cycle)) {
            self.fault_cycle = Some(taken.cycle);
            self.has_told_of_end = machine.host.has_exited;
            eprintln!("armcycles: {taken}");
            return Some(StopReason::Signal(signal_of(taken.cause)));
        } else if machine.host.has_exited {
            return None;
        }
        // A step passes over an interrupt, and over the other tasks that this may bring in.
        let is_away = match (self.step_in, contexts.running()) {
            (Some(Context::Task(own)), Context::Task(running)) => own != running,
            (Some(Context::Task(own)), _) => machine.cpu.system.exception >= PEND_SV || own != contexts.task,
            (Some(Context::Handler(own)), Context::Handler(running)) => running > own,
            _ => false,
        };
        if self.step_in.is_some() && !is_away {
            return Some(StopReason::DoneStep);
        }
        self.breakpoints.contains(&machine.cpu.at.address).then_some(StopReason::SwBreak(()))
    }

    /// On ARM, gdb expects to stop before the access, and steps over it by itself.
    fn watched_access(&mut self) -> Option<StopReason> {
        let (machine, now) = (&self.simulation.machine, Some(self.simulation.instructions()));
        if self.watchpoints.is_empty() || self.watched_at == now {
            return None;
        }
        let next = machine.decode(machine.cpu.at).ok().filter(|next| machine.cpu.passes(next))?;
        let (usage, accessed) = (next.usage, accessed_ranges(&next, &machine.cpu));
        let (addr, kind) = self.watchpoints.iter().find_map(|(watched, kind)| {
            let is_of_kind =
                usage.loads > 0 && *kind != WatchKind::Write || usage.stores > 0 && *kind != WatchKind::Read;
            let hit =
                accessed.iter().find(|each| is_of_kind && watched.start < each.end && each.start < watched.end)?;
            Some((watched.start.max(hit.start), *kind))
        })?;
        self.watched_at = now;
        Some(StopReason::Watch { tid: (), kind, addr })
    }

    /// Any end but an exit is first a stop, at which gdb can look around.
    fn at_end(&mut self) -> StopReason {
        let is_news = !std::mem::replace(&mut self.has_told_of_end, true);
        let signal = match &self.fault {
            Some(Fault::Exit(status)) => return StopReason::Exited(*status as u8),
            None if self.simulation.ends.reached == End::Exit => return StopReason::Exited(0),
            None if !is_news => return StopReason::Exited(self.simulation.machine.fault_under_way().is_some().into()),
            None => {
                eprintln!("armcycles: the run is at its end");
                return StopReason::Signal(Signal::SIGTRAP);
            }
            Some(Fault::Abort(abort) | Fault::Lockup { cause: abort, .. }) => signal_of(*abort),
            Some(_) => Signal::SIGABRT,
        };
        match &self.fault {
            Some(fault) if is_news => eprintln!("armcycles: {fault}"),
            _ => return StopReason::Terminated(signal),
        }
        StopReason::Signal(signal)
    }
}
