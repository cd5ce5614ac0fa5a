//! The ways in which a run ends without an exit: where it was asked to, or in a loop that nothing can leave.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::superloops::Superloops;
use super::Simulation;
use crate::exec::endless::outline::{outline, Outline, WayOut};
use crate::exec::endless::{self, Depth, Loop, Places, MOST_STEPS};
use crate::exec::jit::Jit;
use crate::isa::instruction::{Location, LR};
use crate::machine::program::Program;
use crate::timing::Pipeline;

/// Where the value that a reset leaves in LR leads.
const PAST_RESET_HANDLER: u32 = !1;
/// In Thumb: a branch to itself, and a WFI with a branch back to it.
const SPIN: u32 = 0xe7fe;
const SLEEP_FOR_EVER: u32 = 0xe7fd_bf30;
/// Instructions between looks for an endless loop. They are prime, so that the looks meet a loop in all its phases.
const FIRST_STRIDE: u64 = 16_381;
const LONGEST_STRIDE: u64 = 2_097_143;
/// The stride grows over so many.
const EARLY_LOOKS: u64 = 16;
/// A switch of context takes the host about as long as so many instructions.
const SWITCH_WEIGHT: u64 = 16;
/// Most looks take no more, since a loop that waits is short. One in so many is long even in ordinary code.
const FEW_STEPS: u64 = 400;
const RARE_LOOKS: u64 = 128;
/// The steps that long looks may take at first, and the instructions that earn one more.
const FIRST_CREDIT: i64 = 200_000;
const INSTRUCTIONS_PER_STEP: u64 = 1 << 14;
/// An endless loop that has measured calls in it may yet stop making them. It gets so many instructions to do so.
const GRACE: u64 = 1 << 22;

/// Whichever comes first ends the run.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Until {
    /// The name of the place at the addresses.
    pub place: Option<String>,
    pub addresses: Vec<u32>,
    pub output: Option<String>,
    pub ms: Option<f64>,
}

impl Until {
    fn places<'a>(&'a self, boundaries: &'a [u32]) -> Places<'a> {
        Places { ends: &self.addresses, boundaries, awaits_output: self.output.is_some() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum End {
    #[default]
    Exit,
    Address,
    Output,
    Time,
    /// The reset handler returned.
    Return,
    /// At the first arrival in an endless loop.
    Loop,
    /// Somewhere in an endless loop, which the program came to earlier. `Replay` finds when.
    LoopSeenLate,
    /// Somewhere in an endless loop that goes on making measured calls.
    Repeats,
    Sleep,
}

/// What a run has learnt of its endless loop, so that a second run can end where that begins.
#[derive(Clone, Debug)]
pub struct Replay {
    found: Loop,
    /// The program came to it for good between these two counts of instructions.
    after: u64,
    before: u64,
}

#[derive(Default)]
pub struct Ends {
    pub reached: End,
    /// The endless loop that the core is in.
    pub found: Option<Loop>,
    /// A measured call was under way where the core is.
    pub is_in_call: bool,
    /// A debugger has changed registers or memory, so no second run would be the same.
    pub is_altered: bool,
    pub asleep_at: Option<u32>,
    /// What `main` returned, and what `_exit` was given.
    pub main_result: Option<i32>,
    pub exit_status: Option<i32>,
    /// The count of instructions at which the next look is due.
    pub(super) next_look: u64,
    until: Until,
    replay: Option<Replay>,
    mains: Vec<u32>,
    main_returns_to: Option<u32>,
    exits: Vec<u32>,
    /// A look waits for the handlers to return.
    is_look_put_off: bool,
    looks: u64,
    steps_spent: i64,
    is_thrifty: bool,
    seen_idle_loops: FxHashSet<u32>,
    pub(super) superloops: Superloops,
    /// The count of instructions at the latest cut or change of task, that at the latest output, and the bytes printed.
    activity: u64,
    output: u64,
    printed: u64,
    /// When a loop with measured calls was first found endless, and how many calls had ended.
    repeating_since: Option<(u64, u64)>,
}

impl Ends {
    pub(super) fn new(until: Until, replay: Option<Replay>, program: &Program) -> Self {
        let next_look = replay.as_ref().map_or(FIRST_STRIDE, |replay| replay.after);
        let (mains, exits) = (program.entries_of("main"), program.entries_of("_exit"));
        Self { until, replay, next_look, mains, exits, is_thrifty: true, ..Self::default() }
    }

    /// Makes the times of the looks independent of the program's data, so that two runs in step end together.
    pub fn skip_no_look(&mut self) {
        self.is_thrifty = false;
    }

    pub fn has_been_chosen(&self) -> bool {
        self.until.place.is_some() || self.until.output.is_some() || self.until.ms.is_some()
    }

    pub(super) fn stops(&self) -> impl Iterator<Item = &u32> {
        self.until.addresses.iter().chain(&self.mains).chain(&self.exits)
    }

    pub(super) fn note_activity(&mut self, instructions: u64) {
        self.activity = instructions;
    }

    pub(super) fn note_switch(&mut self, is_in_task: bool) {
        let is_due = is_in_task && std::mem::take(&mut self.is_look_put_off);
        let weight = if self.replay.is_some() { 0 } else { SWITCH_WEIGHT };
        self.next_look = if is_due { 0 } else { self.next_look.saturating_sub(weight) };
    }
}

impl<P: Pipeline> Simulation<P> {
    fn end(&mut self, end: End) {
        (self.ends.reached, self.machine.host.has_exited) = (end, true);
        self.machine.host.end_line();
    }

    /// Must follow each turn of either engine.
    #[inline]
    pub(super) fn follow_ends(&mut self) {
        if self.machine.host.has_exited {
            return;
        }
        let (address, instructions) = (self.machine.cpu.at.address, self.instructions());
        let is_at_stop = self.ends.stops().chain(&self.ends.main_returns_to).any(|stop| *stop == address);
        if is_at_stop {
            self.note_statuses();
        }
        if std::mem::replace(&mut self.ends.printed, self.machine.host.printed) != self.machine.host.printed {
            self.ends.output = instructions;
        }
        self.set_alarm();
        if is_at_stop && self.ends.until.addresses.contains(&address) {
            self.end(End::Address);
        } else if self.machine.host.has_printed_awaited {
            self.end(End::Output);
        } else if address == PAST_RESET_HANDLER && self.machine.takes_faults() && self.contexts.task == 0 {
            self.end(End::Return);
        } else if self.cycles() >= self.machine.alarm {
            self.ends.found = self.look(Depth::shallow(MOST_STEPS));
            self.end(End::Time);
        } else if self.ends.replay.is_some() {
            self.find_first_arrival();
        } else if self.is_at_new_idle_loop() {
            self.end_if_endless(End::Loop, MOST_STEPS);
            self.end_if_in_exit(address);
            self.jit.iter_mut().for_each(Jit::take_idle_loops);
        } else if self.ends.superloops.awaits(address) {
            self.arrive_in_superloop(self.ends.looks);
        } else if instructions >= self.ends.next_look {
            self.take_turn_to_look();
        }
    }

    /// Firmware may change its clock at any time.
    fn set_alarm(&mut self) {
        if let Some(ms) = self.ends.until.ms {
            self.machine.alarm = self.machine.host.clock.cycle_at(ms / 1000.0);
        }
    }

    fn note_statuses(&mut self) {
        let (cpu, ends) = (&self.machine.cpu, &mut self.ends);
        if ends.main_returns_to.is_none() && ends.mains.contains(&cpu.at.address) {
            let link = *ends.main_returns_to.insert(cpu.registers[usize::from(LR)] & !1);
            self.jit.iter_mut().for_each(|jit| jit.stop_at(link));
            self.interpreter.stop_at(link);
        } else if ends.main_returns_to.take_if(|link| *link == cpu.at.address).is_some() {
            ends.main_result = Some(cpu.registers[0] as i32);
        }
        if ends.exits.contains(&cpu.at.address) {
            ends.exit_status.get_or_insert(cpu.registers[0] as i32);
        }
    }

    /// The commonest ends are so seen as they begin, and need no second run.
    fn is_at_new_idle_loop(&mut self) -> bool {
        let at = self.machine.cpu.at;
        let code = self.machine.memory.read(at.address, 4);
        (code & 0xffff == SPIN || code == SLEEP_FOR_EVER) && at.thumb && self.ends.seen_idle_loops.insert(at.address)
    }

    /// The addresses at which operations begin and end.
    fn boundaries(&self) -> Vec<u32> {
        let measured = self.measured.iter().flat_map(|calls| &calls.function.entries);
        let spanned = self.span.iter().flat_map(|span| span.awaited());
        measured.chain(spanned).chain(&self.marks.entries).copied().collect()
    }

    pub(super) fn look(&mut self, depth: Depth) -> Option<Loop> {
        let (boundaries, is_rationed) = (self.boundaries(), depth.precision.is_none() && depth.steps == MOST_STEPS);
        let (now, places) = (self.cycles(), self.ends.until.places(&boundaries));
        let (found, steps) = endless::find(&mut self.machine, now, places, depth);
        self.ends.steps_spent += if is_rationed { steps as i64 } else { 0 };
        found
    }

    /// For a loop through this address. None if an output is awaited, since any turn may print it.
    pub(super) fn outline(&self, address: u32) -> Option<Result<Outline, WayOut>> {
        let (machine, boundaries) = (&self.machine, self.boundaries());
        let taken = self.contexts.handlers.keys().map(|exception| machine.handler_of(*exception));
        let handlers: Vec<u32> = machine.coming_exceptions().into_iter().map(|(_, entry)| entry).chain(taken).collect();
        let (start, places) = (Location::aligned(address, machine.cpu.at.thumb), self.ends.until.places(&boundaries));
        (!places.awaits_output).then(|| outline(machine, start, &handlers, places))
    }

    #[cold]
    fn take_turn_to_look(&mut self) {
        let (instructions, ends) = (self.instructions(), &mut self.ends);
        ends.looks += 1;
        ends.next_look =
            instructions + if ends.looks < EARLY_LOOKS { FIRST_STRIDE * ends.looks } else { LONGEST_STRIDE };
        let credit = FIRST_CREDIT + (instructions / INSTRUCTIONS_PER_STEP) as i64 - ends.steps_spent;
        let (looks, has_credit) = (ends.looks, credit > 0 || !ends.is_thrifty);
        ends.is_look_put_off = !self.contexts.is_in_task();
        let steps = match () {
            () if has_credit && (looks % RARE_LOOKS == 0 || self.may_well_be_endless()) => MOST_STEPS,
            () if looks >= EARLY_LOOKS && looks.is_power_of_two() => 8 * FEW_STEPS,
            () => FEW_STEPS,
        };
        self.end_if_endless(End::LoopSeenLate, steps);
        if self.ends.until.ms.is_none() && !self.machine.host.has_exited && self.contexts.is_in_task() {
            self.watch_for_superloop(self.ends.looks);
        }
    }

    /// In a handler, in code with no names, or under a function that cannot return.
    fn may_well_be_endless(&mut self) -> bool {
        let has_name = self.machine.program.function_at(self.machine.cpu.at.address).is_some();
        !self.contexts.is_in_task() || !has_name || self.ends.superloops.finder.find(&self.machine).is_some()
    }

    /// A run that is to last a given time goes on through a loop, but not through a fault's handler.
    #[cold]
    fn end_if_endless(&mut self, end: End, steps: u64) {
        let has_failed = self.machine.fault_under_way().is_some();
        if self.ends.until.ms.is_some() && !has_failed {
            return;
        }
        if let Some(found) = self.look(Depth::shallow(steps)) {
            self.end_in(found, end);
        }
    }

    /// With no host to tell, `_exit` spins. Other tasks may still take their turns, but the program is over.
    fn end_if_in_exit(&mut self, address: u32) {
        let is_in_exit =
            self.machine.program.function_at(address).is_some_and(|it| self.ends.exits.contains(&it.address));
        if is_in_exit && self.ends.until.ms.is_none() && !self.machine.host.has_exited {
            self.end_in(Loop::spinning_at(address), End::Loop);
        }
    }

    pub(super) fn end_in(&mut self, found: Loop, end: End) {
        let has_failed = self.machine.fault_under_way().is_some();
        let (instructions, calls) = (self.instructions(), self.operations.calls());
        // A jump back to a function's own entry is no new call.
        let is_entry = |address| self.measured.iter().any(|calls| calls.function.entries.contains(address));
        let repeats = found.crossed.iter().any(|address| !(found.outermost.contains(address) && is_entry(address)));
        if repeats && !has_failed {
            let (since, calls_then) = *self.ends.repeating_since.get_or_insert((instructions, calls));
            if instructions - since < GRACE || calls == calls_then {
                return;
            }
        }
        self.end(if repeats { End::Repeats } else { end });
        self.ends.found = Some(found);
    }

    /// What a second run needs, if this one has run on into its endless loop.
    pub fn replay(&self) -> Option<Replay> {
        let is_late = self.ends.reached == End::LoopSeenLate && self.machine.fault_under_way().is_none();
        let found =
            self.ends.found.clone().filter(|_| is_late && !self.ends.is_altered && !self.machine.host.is_rehearsal)?;
        let after = self.ends.activity.max(if found.prints { 0 } else { self.ends.output });
        Some(Replay { found, after, before: self.instructions() })
    }

    fn find_first_arrival(&mut self) {
        let (instructions, address) = (self.instructions(), self.machine.cpu.at.address);
        let Some(replay) = self.ends.replay.as_ref().filter(|_| instructions >= self.ends.next_look) else { return };
        if let Some(jit) = &mut self.jit {
            replay.found.outermost.iter().for_each(|address| jit.stop_at(*address));
        }
        if !replay.found.outermost.contains(&address) {
            return;
        }
        let Replay { found, before, .. } = replay.clone();
        let depth = Depth { precision: found.precision.clone(), steps: u64::MAX };
        // A loop may have work to do in its first turns.
        if instructions >= before
            || found.is_outlined
            || self.look(depth).is_some_and(|now| now.code.is_subset(&found.code))
        {
            self.ends.found = Some(found);
            return self.end(End::Loop);
        }
        self.ends.looks += 1;
        let of_deep_look = if found.precision.is_some() { 1 << (self.ends.looks / 2).min(40) >> 4 } else { 0 };
        self.ends.next_look = instructions + 1 + self.ends.looks.pow(2) / 256 + of_deep_look;
    }

    /// Nothing can wake the core from the sleep that began at this address.
    pub(super) fn end_asleep(&mut self, address: u32) {
        (self.ends.found, self.ends.asleep_at) = (self.look(Depth::shallow(MOST_STEPS)), Some(address));
        self.end(End::Sleep);
    }

    /// The count of instructions up to which the JIT may run. In a second run, the loop's own addresses stop it.
    pub(super) fn next_pause(&self) -> u64 {
        Some(self.ends.next_look).filter(|look| *look > self.instructions()).unwrap_or(u64::MAX)
    }
}
