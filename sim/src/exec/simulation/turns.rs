//! The turns that the interpreter and the JIT take.

use std::mem::take;

use super::smlal::smlal_needs_signs;
use super::Simulation;
use crate::config::Core;
use crate::exec::jit::{Budget, Deadline};
use crate::isa::features::Feature;
use crate::machine::fault::Fault;
use crate::timing::Pipeline;

/// In cycles. Up to a masked interrupt that is so near, translated code would get nowhere.
const SOON: u64 = 256;

/// No fetch, load or store takes more cycles, not even behind a full queue of stores and their evictions.
pub fn slowest_cached_access(core: &Core) -> u64 {
    if core.instruction_set().has(Feature::MProfileSystem) {
        return 0;
    }
    let caches = || [core.il1, core.dl1, core.l2].into_iter().flatten();
    let line = caches().map(|cache| u64::from(cache.line)).max().unwrap_or(0).max(64);
    let memory = core.memory.map_or(0, |it| u64::from(it.first_latency) + u64::from(it.next_latency) * line);
    let tlbs = [core.itlb, core.dtlb].into_iter().flatten().map(|tlb| tlb.miss_latency);
    16 * (64 + memory + caches().map(|cache| cache.latency).chain(tlbs).map(u64::from).sum::<u64>())
}

impl<P: Pipeline> Simulation<P> {
    /// Runs one instruction on the interpreter, and gives the number of its data accesses.
    pub fn interpret(&mut self) -> Result<usize, Fault> {
        if self.instructions() >= self.limit {
            return Err(Fault::InstructionLimit(self.limit));
        }
        let (cpu, at) = (&self.machine.cpu, self.machine.cpu.at);
        if self.refuses_negative_smlal && self.machine.decode(at).is_ok_and(|next| smlal_needs_signs(&next, cpu)) {
            self.interpreter.previous = Some(at.address);
            return Err(Fault::NegativeSmlal);
        }
        let stack_before = (cpu.stack_pointer(), cpu.system.on_process_stack);
        self.watch_stack();
        let accesses = match self.interpreter.step(&mut self.machine, &mut self.meter) {
            Err(Fault::Halted) => {
                self.end_asleep(at.address);
                0
            }
            // The Pico SDK's `_exit` is a breakpoint.
            Err(Fault::Breakpoint(_)) if self.ends.exit_status.is_some() => {
                self.machine.host.exit(self.ends.exit_status.unwrap_or_default()).map(|()| 0)?
            }
            outcome => outcome?,
        };
        if self.interpreter.slept > 0 {
            self.contexts.account().sleep_cycles += take(&mut self.interpreter.slept);
        }
        if take(&mut self.machine.cpu.stack_jumped) {
            self.follow_stack_jump(at, stack_before)?;
        }
        if self.needs_close_watch() {
            self.follow_closely(at)?;
        }
        self.end_turn().map(|()| accesses)
    }

    pub(super) fn end_turn(&mut self) -> Result<(), Fault> {
        self.change_context()?;
        self.follow_speed();
        self.follow_ends();
        Ok(())
    }

    /// Must follow a single step of the interpreter, or a change of context.
    pub(super) fn is_wanted_by_jit(&mut self) -> bool {
        let at = self.machine.cpu.at;
        let has_branched = self.interpreter.previous.is_none_or(|last| !matches!(at.address.wrapping_sub(last), 2 | 4));
        self.jit.as_mut().is_some_and(|jit| jit.wants(at, has_branched))
    }

    /// Its cycle, and whether no change of PRIMASK or BASEPRI can bring it sooner.
    fn next_interrupt(&mut self) -> (Option<u64>, bool) {
        let (now, machine) = (self.cycles(), &mut self.machine);
        let masks = (take(&mut machine.cpu.system.primask), take(&mut machine.cpu.system.basepri));
        let unmasked = machine.next_interrupt(now);
        (machine.cpu.system.primask, machine.cpu.system.basepri) = masks;
        if masks == (false, 0) || unmasked.is_none_or(|cycle| cycle > now + SOON) {
            return (unmasked, true);
        }
        (machine.next_interrupt(now), false)
    }

    /// Lets the JIT, if there is one, run up to the next boundary, and to no more than `instructions` in all.
    /// Gives whether the core has then gone to another context.
    pub fn run_translated(&mut self, instructions: u64) -> Result<bool, Fault> {
        if self.jit.is_none() || self.machine.host.has_exited || self.needs_close_watch() {
            return Ok(false);
        }
        let (interrupt, ignores_masks) = self.next_interrupt();
        let budget = Budget {
            ignores_masks,
            instructions: instructions.min(self.limit).min(self.next_pause()),
            deadline: Deadline {
                cycle: interrupt.unwrap_or(u64::MAX).min(self.machine.alarm),
                slowest_access: self.meter.instruments.hierarchy.slowest_access().max(self.slowest_cached_access),
            },
        };
        self.watch_stack();
        let Some(last) = self.jit.as_mut().and_then(|jit| jit.run(&mut self.machine, &mut self.meter, budget)) else {
            return Ok(false);
        };
        self.interpreter.previous = Some(last);
        let reached = self.machine.cpu.at;
        self.end_turn().map(|()| self.machine.cpu.at != reached)
    }
}
