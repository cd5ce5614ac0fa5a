//! One step of the queue model: the cycles until an instruction has been dispatched.

use super::accesses::Address;
use super::front::EARLY_BRANCH;
use super::speculator::Speculator;
use super::steering::{dispatch_wrong_path, steer};
use super::{QueuePipeline, QueueState, Switches};
use crate::isa::class::Class;
use crate::isa::instruction::Instruction;
use crate::timing::predictors::Prediction;
use crate::timing::{Cause, Count, Hardware, Step};

/// All its methods are inlined and it is passed to nothing else, so that it can live in the host's registers.
struct Stepper<'a, 'b, H> {
    model: &'a QueuePipeline,
    switches: Switches,
    state: &'a mut QueueState,
    hardware: &'a mut Speculator<'b, H>,
    step: &'a Step<'a>,
    accesses_left: u8,
    /// The step's own instruction has been dispatched, and its wrong path is being executed.
    is_dispatched: bool,
    /// Something moved in this cycle, so the next one may differ from it.
    active: bool,
}

#[inline(never)]
pub fn run<const IS_PLAIN: bool>(
    model: &QueuePipeline,
    state: &mut QueueState,
    step: &Step,
    hardware: &mut impl Hardware,
) {
    let switches = if IS_PLAIN { Switches::PLAIN } else { model.switches };
    // Otherwise the compiler copies every other setting to the stack, which a step of one cycle does not repay.
    let model = std::hint::black_box(model);
    let accesses_left = step.accesses();
    state.window.begin_instruction(accesses_left);
    state.worked_for = state.worked_for.map(|ago| ago + 1);
    if !state.wrong_path {
        state.front.aim_at(step.instruction.at);
    }
    let hardware = &mut Speculator::new(hardware, step.instruction);
    let mut stepper =
        Stepper { model, switches, state, hardware, step, accesses_left, is_dispatched: false, active: true };
    loop {
        if stepper.dispatch() {
            return;
        }
        let starved = stepper.state.front.queue.is_empty();
        if stepper.fetch() {
            stepper.end_cycle(starved);
            if stepper.begin_cycle() {
                return;
            }
        }
    }
}

impl QueueState {
    /// Gives false while a system call waits for the window to drain.
    #[inline(always)]
    pub(super) fn begin_micro(&mut self, instruction: &Instruction) -> bool {
        if self.progress == 0 {
            if instruction.class == Class::SystemCall && !self.window.is_drained() {
                return false;
            }
            self.started += 1;
        }
        true
    }

    #[inline(always)]
    pub(super) fn end_micro(&mut self, is_last: bool, hardware: &mut impl Hardware) {
        hardware.count(Count::MicroOperation);
        if is_last {
            self.progress = 0;
            self.front.queue.remove_oldest();
        } else {
            self.progress += 1;
        }
    }

    /// Why this cycle passed. It is `starved` if the fetch queue was empty after dispatch.
    #[inline(never)]
    fn blame(&self, model: &QueuePipeline, starved: bool, branch_ago: u8) -> (Cause, u8) {
        if starved && !self.wrong_path {
            return match self.front.starved_by {
                Some(Cause::Branch) => (Cause::Branch, branch_ago),
                cause => (cause.unwrap_or(Cause::Il1), 0),
            };
        }
        match self.window.holdup(&model.config) {
            (Cause::Interlock, _) if self.wrong_path => (Cause::Branch, branch_ago),
            holdup => holdup,
        }
    }

    /// Few machines do, so this is kept apart from the usual cycle.
    #[inline(never)]
    fn issue_after_dispatch(&mut self, model: &QueuePipeline, hardware: &mut impl Hardware) -> bool {
        self.window.issue(&model.config, model.switches, hardware)
    }
}

impl<H: Hardware> Stepper<'_, '_, H> {
    /// Gives whether the step is over.
    #[inline(always)]
    fn dispatch(&mut self) -> bool {
        let model = self.model;
        while self.state.started < self.switches.front_width && self.state.window.accepts(&model.config, self.switches)
        {
            let Some(fetched) = self.state.front.queue.oldest() else { break };
            if self.state.wrong_path {
                // Unless its wrong path is executed, the branch came just before this step's instruction.
                let stray_age = if self.is_dispatched { 0 } else { self.accesses_left };
                if !dispatch_wrong_path(model, self.state, fetched, stray_age.into(), self.hardware) {
                    break;
                }
            } else if !self.state.begin_micro(self.step.instruction) {
                break;
            } else if self.dispatch_micro(fetched.prediction) {
                if !(self.state.wrong_path && self.switches.executes_wrong_path) {
                    return true;
                }
                self.is_dispatched = true;
            }
            self.active = true;
        }
        false
    }

    /// Gives whether that was the last micro-operation of its instruction.
    #[inline(always)]
    fn dispatch_micro(&mut self, prediction: Option<Prediction>) -> bool {
        let (Step { instruction, probe, passed, .. }, state) = (*self.step, &mut *self.state);
        let (micro, is_last) = probe.flow.at(state.progress, instruction, passed, &self.model.config);
        state.window.dispatch(micro, || {
            self.accesses_left -= 1;
            Address::Logged(self.accesses_left.into())
        });
        state.worked_for = Some(0);
        if state.front.stall == 0 {
            state.front.starved_by = None;
        }
        state.end_micro(is_last, self.hardware);
        if is_last && (instruction.usage.branches() || prediction.is_some()) {
            steer(self.model, state, self.step, prediction, self.hardware);
        }
        is_last
    }

    /// Follows a round of dispatch. Gives whether the cycle is over, or has a second round to come.
    #[inline(always)]
    fn fetch(&mut self) -> bool {
        let Self { model, switches, state, hardware, active, .. } = self;
        state.started = 0;
        if switches.same_cycle_issue && !state.second_round {
            *active |= state.issue_after_dispatch(model, *hardware);
        }
        let stall = state.front.stall;
        if stall != 0 && stall != EARLY_BRANCH && !state.second_round {
            (state.front.stall, *active) = (stall - 1, *active || stall == 1);
            return true;
        }
        let tried = state.front.fetch(model, switches.front_width, &state.window, *hardware);
        if state.second_round {
            (state.second_round, state.front.stall) = (false, 0);
        } else if stall == EARLY_BRANCH {
            (state.second_round, *active) = (true, true);
            return false;
        } else {
            *active |= tried;
        }
        true
    }

    /// Ends this cycle, and with it all that follow in which nothing can move.
    #[inline(always)]
    fn end_cycle(&mut self, starved: bool) {
        let (cause, instructions_ago) = match self.state.worked_for.take() {
            _ if !self.hardware.wants_causes() => (Cause::Issue, 0),
            Some(instructions_ago) => (Cause::Issue, instructions_ago),
            None => self.state.blame(self.model, starved, u8::from(!self.is_dispatched)),
        };
        let QueueState { front, window, .. } = self.state;
        let mut cycles = 1;
        if !self.active {
            let stall_left = if front.stall >= EARLY_BRANCH { front.stall - EARLY_BRANCH } else { front.stall };
            let until_fetch = (front.stall > 0).then_some(stall_left + 1);
            cycles = until_fetch.into_iter().chain(window.units.cycles_to_next_completion()).min().unwrap_or(1);
            front.stall = front.stall.saturating_sub(cycles - 1);
        }
        window.units.elapse(cycles);
        self.hardware.elapse(cycles, cause, instructions_ago);
    }

    /// Runs a cycle up to its dispatch. Gives whether the step is over, since the wrong path that it executed is.
    #[inline(always)]
    fn begin_cycle(&mut self) -> bool {
        let Self { model, switches, state, hardware, .. } = self;
        let committed = state.window.commit(model, *switches, *hardware);
        let (completed, recovered) = state.window.complete(model, *switches, *hardware);
        let issued = !switches.same_cycle_issue && state.window.issue(&model.config, *switches, *hardware);
        self.active = committed || completed || issued;
        if !recovered {
            return false;
        }
        if model.code.leaves_flags {
            hardware.leave_flags();
        }
        state.front.redirect(None, state.front.stall.max(model.branch_stall()));
        (state.wrong_path, state.stray, state.progress) = (false, None, 0);
        if !self.is_dispatched {
            state.front.aim_at(self.step.instruction.at);
        }
        self.is_dispatched
    }
}
