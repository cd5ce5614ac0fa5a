//! When a loop with no exit of its own gets a deep search, and then an outline. Both are too costly for any other.

use super::ends::End;
use super::Simulation;
use crate::exec::endless::outline::{Outline, WayOut};
use crate::exec::endless::superloop::{Finder, Superloop};
use crate::exec::endless::{Depth, Precision};
use crate::timing::Pipeline;

/// In looks for an endless loop, which are `Ends`' measure of time. The stride grows to this.
const FIRST_WATCH: u64 = 4;
const LONGEST_STRIDE: u64 = 16;
/// A search may take longer as the run does.
const STEPS_PER_LOOK: u64 = 10_000;
/// By then the run has taken a tenth of a second or more, and most faults have shown.
const LOOKS_BEFORE_OUTLINE: u64 = 32;
/// Between so many arrivals at its head lies a whole turn, with all that it prints.
const ARRIVALS: u8 = 2;
const LOOKS_OF_GRACE: u64 = 3;
/// Between two watches, as while a kernel starts.
const FEW_TURNS: u64 = 8;

#[derive(Default)]
pub struct Superloops {
    pub finder: Finder,
    next_watch: u64,
    /// At the latest watch.
    turns_of_tasks: u64,
    /// The search starts from the loop's own function. The flag says that the JIT stops there for no other reason.
    awaited: Option<(Superloop, bool)>,
    /// The lowest address of the latest loop, and the bytes printed when the core was first seen in it.
    latest: Option<(u32, u64)>,
    /// After a search of that loop has failed.
    next_search: u64,
    precision: Precision,
    /// The arrivals at the head of an outlined loop that are still awaited.
    arrivals_left: u8,
    /// It has an outline with a way out.
    is_open: bool,
    has_turned: bool,
    has_advised: bool,
}

impl Superloops {
    #[inline]
    pub fn awaits(&self, address: u32) -> bool {
        self.awaited.is_some_and(|(found, _)| found.next == address)
    }
}

impl<P: Pipeline> Simulation<P> {
    pub(super) fn watch_for_superloop(&mut self, looks: u64) {
        if looks < self.ends.superloops.next_watch.max(FIRST_WATCH) {
            return;
        }
        self.ends.superloops.next_watch = looks + looks.min(LONGEST_STRIDE);
        let (finder, machine) = (&mut self.ends.superloops.finder, &self.machine);
        let Some(found) = finder.find(machine).or_else(|| finder.find_on_stack(machine)) else { return };
        let (turns, state) = (self.contexts.tasks.iter().map(|task| task.turns).sum(), &mut self.ends.superloops);
        if turns > std::mem::replace(&mut state.turns_of_tasks, turns) + FEW_TURNS && looks >= LOOKS_BEFORE_OUTLINE {
            return self.advise_on(found, "takes turns with other tasks");
        }
        if state.latest.is_none_or(|(first, _)| first != found.first) {
            (state.latest, state.next_search) = (Some((found.first, self.machine.host.printed)), 0);
            (state.precision, state.arrivals_left, state.is_open) = Default::default();
        }
        if state.arrivals_left > 0 {
            return;
        }
        let (is_search_due, is_open) = (looks >= state.next_search, state.is_open);
        self.stop_awaiting();
        if !is_search_due {
            if looks >= LOOKS_BEFORE_OUTLINE && !is_open {
                self.try_outline(found);
            }
        } else if found.next == self.machine.cpu.at.address {
            self.look_deeply(looks);
        } else {
            self.await_arrival(found);
        }
    }

    fn await_arrival(&mut self, found: Superloop) {
        let jit = self.jit.as_mut().filter(|jit| !jit.stops_at(found.next));
        self.ends.superloops.awaited = Some((found, jit.map(|jit| jit.stop_at(found.next)).is_some()));
        self.interpreter.stop_at(found.next);
    }

    #[cold]
    pub(super) fn arrive_in_superloop(&mut self, looks: u64) {
        let state = &mut self.ends.superloops;
        let Some(left) = state.arrivals_left.checked_sub(1) else { return self.look_deeply(looks) };
        state.arrivals_left = left;
        let Some((found, _)) = state.awaited.filter(|_| left == 0) else { return };
        self.stop_awaiting();
        // That turn may have stored a pointer, or brought a handler.
        let Some(outline) = self.closed_outline(found) else { return };
        self.end_in(outline.found, End::LoopSeenLate);
        // Measured calls have to be seen to go on.
        if !std::mem::replace(&mut self.ends.superloops.has_turned, true) {
            self.ends.superloops.next_watch = looks + LOOKS_OF_GRACE;
        }
    }

    fn try_outline(&mut self, found: Superloop) {
        // Only names tell the address of a function from a number, or `longjmp` from a return.
        if !self.machine.program.names_all_functions() {
            return self.advise_on(found, "its calls cannot be followed without the symbols of every image");
        }
        match self.closed_outline(found) {
            Some(outline) if outline.always_passes(found.next) => {
                self.ends.superloops.arrivals_left = ARRIVALS;
                self.await_arrival(Superloop { next: outline.head, ..found });
            }
            Some(_) => self.advise_on(found, "may yet run out of work"),
            None => {}
        }
    }

    fn closed_outline(&mut self, found: Superloop) -> Option<Outline> {
        let outline = self.outline(found.next);
        let name_way_out = |way_out: &WayOut| {
            self.ends.superloops.is_open = true;
            self.advise_on(found, &format!("may be left at {}", self.describe(*way_out)));
        };
        outline?.inspect_err(name_way_out).ok()
    }

    fn stop_awaiting(&mut self) {
        if let (Some((found, true)), Some(jit)) = (self.ends.superloops.awaited.take(), &mut self.jit) {
            let mut open = self.measured.iter().chain([&self.error_handler]).filter_map(|calls| calls.current);
            if open.all(|call| call.returns_to != found.next) {
                jit.go_through(found.next);
            }
        }
    }

    #[cold]
    fn look_deeply(&mut self, looks: u64) {
        self.stop_awaiting();
        let depth = Depth { precision: Some(self.ends.superloops.precision.clone()), steps: STEPS_PER_LOOK * looks };
        let Some(found) = self.look(depth) else {
            self.ends.superloops.next_search = 4 * looks;
            return;
        };
        let state = &mut self.ends.superloops;
        state.precision = found.precision.clone().unwrap_or_default();
        // What a loop has yet to print for the first time may be all that it is run for.
        if !found.prints || state.latest.is_some_and(|(_, printed)| printed < self.machine.host.printed) {
            self.end_in(found, End::LoopSeenLate);
        }
    }

    fn describe(&self, address: u32) -> String {
        let function = self.machine.program.function_at(address);
        format!("{address:#010x}{}", function.map_or(String::new(), |it| format!(" in {}", it.name.escape_debug())))
    }

    fn advise_on(&mut self, found: Superloop, doubt: &str) {
        if !self.ends.has_been_chosen() && !std::mem::replace(&mut self.ends.superloops.has_advised, true) {
            self.machine.host.end_line();
            eprintln!(
                "armcycles: the loop at {} has no exit of its own, but {doubt}. \
                 If it is endless, end the run with --until-ms or --until-output",
                self.describe(found.first)
            );
        }
    }
}
