//! The M profile's exceptions: when the core enters a handler, and where it goes from the handler's end.

mod faults;
mod floats;
mod frames;
mod latency;
mod sleep;

use std::ops::Range;

use super::controls::THREAD_WITH_ACTIVE_HANDLERS;
use super::fault::Fault;
use super::nvic::{Exception, Priority, HARD_FAULT, NMI, SYSTICK};
use super::Machine;
use crate::isa::cpu::Cpu;
use crate::isa::instruction::{Location, LR};
use crate::isa::trap::Abort;
pub use faults::{Stage, TakenFault};
use frames::ExceptionReturn;
pub use frames::{Bank, Move, STACKED};
use latency::head_start;
pub(super) use latency::Latencies;

/// A branch to here or above ends a handler.
pub const FIRST_RETURN: u32 = 0xf000_0000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Entry(Exception),
    Return(Exception),
    /// One handler ends and the next begins, on the frame of the first.
    TailChain {
        from: Exception,
        to: Exception,
    },
    Reset,
}

pub struct Switch {
    pub change: Change,
    /// The cycles that the core slept on exit from a handler. They come first.
    pub slept: u64,
    /// Those until the next instruction can execute, if its fetch has no wait states.
    pub cycles: u64,
    /// The last of those, in which it can be fetched.
    pub head_start: u16,
    /// The address of the vector that was read.
    pub vector: Option<u32>,
    /// The bytes that were pushed or popped.
    pub frame: Range<u32>,
    pub on_process_stack: bool,
}

impl Switch {
    fn new(change: Change, cycles: u64) -> Self {
        let head_start = head_start(cycles);
        Self { change, slept: 0, cycles, head_start, vector: None, frame: 0..0, on_process_stack: false }
    }
}

impl Machine {
    fn execution_priority(&self) -> Priority {
        self.devices.nvic.execution_priority(&self.cpu.system)
    }

    /// The first cycle, from `now` on, at which the program as it stands may be interrupted. If that is `now`, it will be.
    /// Up to then no device need be woken, unless it is accessed.
    #[inline]
    pub fn next_interrupt(&mut self, now: u64) -> Option<u64> {
        if self.devices.events.is_empty() && self.devices.nvic.pending().is_empty() {
            return None;
        }
        let next = self.next_to_beat(self.execution_priority(), now)?;
        Some(if next == now {
            now.max(self.devices.recognised_at)
        } else {
            next.saturating_add(self.latencies.recognition)
        })
    }

    /// Each enabled exception that is pending or that a device may raise by itself, whatever the masks, with its handler.
    pub fn coming_exceptions(&self) -> Vec<(Exception, u32)> {
        let (nvic, events) = (&self.devices.nvic, &self.devices.events);
        let may_come = |each: &Exception| nvic.pending().has(*each) || *each >= SYSTICK && events.may_raise(*each);
        nvic.enabled.iter().filter(may_come).map(|each| (each, self.handler_of(each))).collect()
    }

    /// Whether the exception would be taken if the core had these masks.
    pub fn preempts(&self, exception: Exception, cpu: &Cpu) -> bool {
        self.devices.nvic.beats(exception, self.devices.nvic.execution_priority(&cpu.system))
    }

    /// 0 if the vector cannot be read.
    pub fn handler_of(&self, exception: Exception) -> u32 {
        self.vector(exception).unwrap_or(0)
    }

    fn next_to_beat(&mut self, priority: Priority, now: u64) -> Option<u64> {
        self.catch_up(now);
        let nvic = &self.devices.nvic;
        nvic.preempting(priority).map(|_| now).or_else(|| self.devices.events.first(|each| nvic.beats(each, priority)))
    }

    /// Lets time pass up to `last` at most, and gives the cycle in which an exception that beats the priority is pending.
    fn arrival(&mut self, priority: Priority, mut now: u64, last: u64) -> Option<u64> {
        loop {
            match self.next_to_beat(priority, now).filter(|cycle| *cycle <= last)? {
                cycle if cycle == now => return Some(now),
                cycle => now = cycle,
            }
        }
    }

    fn is_returning(&self) -> bool {
        self.cpu.system.exception != 0 && self.cpu.at.address >= FIRST_RETURN
    }

    /// Whether it is time to enter or leave a handler. It may be again when a switch's cycles have passed.
    #[inline]
    pub fn must_switch(&mut self, now: u64) -> bool {
        let may_be_interrupted = self.devices.events.any_is_due(now) || !self.devices.nvic.pending().is_empty();
        self.is_returning()
            || self.devices.controls.wants_reset
            || may_be_interrupted && self.next_interrupt(now) == Some(now)
    }

    /// If the latest instruction branched, `refilled` of its cycles went to a fetch that a return does not make.
    #[inline(never)]
    pub fn switch(&mut self, now: u64, refilled: u64) -> Result<Switch, Fault> {
        let switch = if self.devices.controls.wants_reset {
            self.reset(now).map(|()| Switch::new(Change::Reset, 0))?
        } else if self.is_returning() {
            self.devices.controls.profiling.count_as_exception(refilled);
            self.end_handler(now, refilled)?
        } else {
            self.interrupt(now)?
        };
        self.cpu.system.exclusive = false;
        self.follow_controls();
        Ok(switch)
    }

    fn interrupt(&mut self, now: u64) -> Result<Switch, Fault> {
        let on_process_stack = self.cpu.system.on_process_stack;
        let pushed = self.push_frame(now)?;
        let stacking = self.latencies.entry(self.devices.nvic.vector_table, pushed.has_floats);
        let switch = self.begin_handler(Change::Entry, pushed.way_back, now, stacking, 0)?;
        Ok(Switch { frame: pushed.bytes, on_process_stack, ..switch })
    }

    /// Goes to the handler of the most urgent exception, in no fewer than `cycles`, of which `past` lie before `now`.
    /// One must be pending.
    fn begin_handler(
        &mut self,
        change: impl Fn(Exception) -> Change,
        way_back: ExceptionReturn,
        now: u64,
        cycles: u64,
        past: u64,
    ) -> Result<Switch, Fault> {
        let mut exception = self.devices.nvic.most_urgent().unwrap_or(HARD_FAULT);
        let (mut chosen, mut end, mut since_choice) = (now, now + cycles - past, cycles);
        // One that is more urgent and arrives late takes the frame over, and only its vector is read afresh.
        while let Some(arrival) = self.arrival(self.devices.nvic.group_priority(exception), chosen, end) {
            (exception, chosen) = (self.devices.nvic.most_urgent().unwrap_or(exception), arrival);
            end = end.max(arrival + self.latencies.tail_chain);
            since_choice = end - arrival;
        }
        let mut vector = self.vector(exception);
        if let Err(abort) = vector {
            self.take_fault(abort, Stage::Vector(exception), now)?;
            (exception, vector) = (HARD_FAULT, self.vector(HARD_FAULT));
        }
        let pointer = vector.map_err(|abort| self.lockup(abort))?;
        self.devices.nvic.activate(exception);
        let cpu = &mut self.cpu;
        cpu.select_stack(false);
        cpu.registers[usize::from(LR)] = way_back.0;
        (cpu.system.exception, cpu.system.has_float_context) = (exception, false);
        cpu.system.has_secure_floats = false;
        cpu.at = Location::from_pointer(pointer);
        let further = self.latencies.handler_delay(pointer);
        let (head_start, vector) = (head_start(since_choice + further), Some(self.vector_address(exception)));
        Ok(Switch { head_start, vector, ..Switch::new(change(exception), end - now + further) })
    }

    fn vector_address(&self, exception: Exception) -> u32 {
        self.devices.nvic.vector_table.wrapping_add(4 * u32::from(exception))
    }

    /// The MPU has no say in reading it.
    fn vector(&self, exception: Exception) -> Result<u32, Abort> {
        let address = self.vector_address(exception);
        self.memory.check(address, false)?;
        // Erased flash holds such a word, and nothing may take it for the handler's end.
        let pointer = self.memory.read(address, 4);
        (pointer < FIRST_RETURN).then_some(pointer).ok_or(Abort::WildJump(pointer & !1))
    }

    fn is_legal(&self, way_back: ExceptionReturn) -> bool {
        let is_nested = !self.devices.nvic.active.is_empty();
        let may_leave_others = self.devices.controls.ccr & THREAD_WITH_ACTIVE_HANDLERS != 0;
        way_back.is_defined(&self.build)
            && if way_back.to_thread() { !is_nested || may_leave_others } else { is_nested }
    }

    fn end_handler(&mut self, now: u64, refilled: u64) -> Result<Switch, Fault> {
        let (ended, way_back) = (self.cpu.system.exception, ExceptionReturn(self.cpu.at.pointer()));
        if way_back.leaves_secure_state(&self.build) {
            let what = "a handler's return to the Non-secure state (board.trustzone=false suits a chip that has TrustZone off)";
            return Err(Abort::Unmodelled(what).into());
        }
        self.clear_floats_if_asked();
        self.catch_up(now);
        let was_active = self.devices.nvic.active.has(ended);
        self.devices.nvic.deactivate(ended);
        self.cpu.system.faultmask &= ended == NMI;
        let mut slept = 0;
        if !was_active || !self.is_legal(way_back) {
            self.take_fault(Abort::BadReturn(way_back.0), Stage::Return, now)?;
        } else if self.devices.controls.sleeps_on_exit && self.devices.nvic.active.is_empty() {
            slept = self.wait_for_interrupt(now)?;
        }
        let (now, past) = (now + slept, if slept == 0 { refilled } else { 0 });
        let popping = self.latencies.exit(self.must_restore_floats(way_back)) - past;
        let last = if self.latencies.abandons_pops { now + popping } else { now };
        let arrival = match self.arrival(self.execution_priority(), now, last) {
            Some(arrival) => arrival,
            None => match self.pop_frame(way_back) {
                Ok(frame) => {
                    let cycles = popping + self.latencies.return_delay(self.cpu.at.address);
                    let switch = Switch::new(Change::Return(ended), cycles + past);
                    return Ok(Switch {
                        slept,
                        cycles,
                        frame,
                        on_process_stack: way_back.to_process_stack(),
                        ..switch
                    });
                }
                Err(abort) => self.take_fault(abort, Stage::Return, now).map(|()| now)?,
            },
        };
        let (change, past) = (|to| Change::TailChain { from: ended, to }, if arrival == now { past } else { 0 });
        let switch = self.begin_handler(change, way_back, arrival, self.latencies.tail_chain, past)?;
        Ok(Switch { slept, cycles: arrival - now + switch.cycles, ..switch })
    }
}
