//! The Cortex-M7: two instructions a cycle, in order. docs/reference/timing-m7.md gives each rule with its source.
//!
//! A step places an instruction in the cycle of the one before, if the two can pair, or else in the first cycle in
//! which its operands are ready. A cycle is charged to the instruction that opens it.

mod accesses;
mod branches;
mod demands;
mod results;

use crate::config::dual_issue::CortexM7Config;
use crate::config::{Core, PredictorKind};
use crate::isa::class::Class;
use crate::isa::float::{Arithmetic, Float, FloatOp};
use crate::isa::instruction::{Instruction, Operation, PC};
use crate::isa::usage::bit;
use crate::timing::predictors::branch_cache::{Branch, OpenJump};
use crate::timing::probe::Probe;
use crate::timing::shape::Shape;
use crate::timing::{Cause, Count, Delay, Hardware, Pipeline, Question, Step};
use accesses::{FirstLoad, StoreBuffer};
use demands::{Demands, Place, Shortcut, Units, SHIFTER};
use results::{Need, Waits, EARLY, FLOAT_NEEDS, NEEDS};

/// Code is fetched in aligned blocks of this size, one in a cycle.
const FETCH_BYTES: u32 = 8;
const QUEUED_FETCHES: u8 = 4;
/// What a wrong guess costs, and what it does if the flags have settled by the time that the branch issues.
const LATE_MISS: u8 = 8;
const EARLY_MISS: u8 = 6;
const FLAGS_SETTLE: u8 = 3;
/// The FPU's adder is taken for so long after a multiply-accumulate has issued.
const ADDER_TAKEN: u8 = 4;

pub struct CortexM7 {
    itcm: u32,
    predictor: PredictorKind,
}

/// The first of a pair, while its second place is free.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct First {
    holds: Units,
    /// It is a plain shift, which leaves the shifter to another one.
    only_shifts: bool,
    load: Option<FirstLoad>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct State {
    first: Option<First>,
    registers: Waits<NEEDS, 16>,
    floats: Waits<FLOAT_NEEDS, 32>,
    flags_settle_in: u8,
    adder_free_in: u8,
    stores: StoreBuffer,
    /// The block of code that the latest instruction ended in, unless it branched.
    block: Option<u32>,
    /// The blocks that have been fetched beyond that one.
    queued: u8,
    open_jump: OpenJump,
}

impl State {
    fn pass(&mut self, cycles: u8) {
        self.first = None;
        self.registers.pass(cycles);
        self.floats.pass(cycles);
        self.stores.pass(cycles);
        self.flags_settle_in = self.flags_settle_in.saturating_sub(cycles);
        self.adder_free_in = self.adder_free_in.saturating_sub(cycles);
        self.queued = (self.queued + cycles).min(QUEUED_FETCHES);
    }

    fn spend(&mut self, cycles: u8, cause: Cause, instructions_ago: u8, hardware: &mut impl Hardware) {
        if cycles > 0 {
            self.pass(cycles);
            hardware.elapse(cycles.into(), cause, instructions_ago);
        }
    }

    /// Throws away what has been fetched, and starts again.
    fn refill(&mut self, cycles: u8, instructions_ago: u8, hardware: &mut impl Hardware) {
        self.spend(cycles, Cause::Branch, instructions_ago, hardware);
        (self.block, self.queued) = (None, 0);
    }

    /// The cycles from this one until all that an instruction reads is there.
    fn wait_for(&self, instruction: &Instruction, demands: &Demands) -> u8 {
        let (usage, is_conditional) = (instruction.usage, instruction.condition.flags() != 0);
        let reads_flags = usage.flags_read != 0 || is_conditional && !usage.branches();
        let adds = matches!(instruction.operation, Operation::Float(Float { op, .. }) if is_sum(op));
        let for_flags = u8::from(reads_flags && self.flags_settle_in == FLAGS_SETTLE);
        let for_floats = self.floats.longest(demands.float_needs).max(u8::from(adds) * self.adder_free_in);
        self.registers.longest(demands.needs).max(for_flags).max(for_floats)
    }

    /// Moves on to the instruction's cycle, and gives its partner if it is the second of a pair.
    fn issue(&mut self, step: Step, demands: &Demands, starved: u8, hardware: &mut impl Hardware) -> Option<First> {
        let wait = self.wait_for(step.instruction, demands);
        let may_follow = wait == 0 && starved == 0 && demands.place == Place::Either;
        let partner =
            self.first.take().filter(|first| may_follow && first.holds & demands.wants == 0).filter(|first| {
                !first.load.zip(FirstLoad::of(step)).is_some_and(|(one, other)| one.shares_bank_with(other, hardware))
            });
        if partner.is_none() {
            self.spend(wait.saturating_sub(1), Cause::Interlock, 0, hardware);
            self.spend(starved.saturating_sub(wait.max(1)), Cause::Il1, 0, hardware);
            self.spend(1, Cause::Issue, 0, hardware);
        }
        partner
    }

    fn transfer(&mut self, step: Step, is_second: bool, hardware: &mut impl Hardware) {
        let is_aligned = accesses::reach_memory(step, hardware);
        let for_room = self.stores.take(step.instruction, is_aligned, hardware);
        self.spend(for_room, Cause::Dl1, 0, hardware);
        if !is_aligned && step.instruction.usage.loads > 0 {
            hardware.elapse(3 + u64::from(is_second), Cause::Dl1, 0);
        }
        self.spend(accesses::is_askew(step, hardware).into(), Cause::Issue, 0, hardware);
    }

    /// A skipped instruction counts as if it had run.
    fn note_results(&mut self, instruction: &Instruction, demands: &Demands, is_early: bool) {
        let usage = instruction.usage;
        self.registers.write((usage.writes & !bit(PC)).into(), if is_early { EARLY } else { demands.result });
        self.floats.write(usage.floats_written, demands.float_result);
        if usage.flags_written != 0 {
            self.flags_settle_in = FLAGS_SETTLE;
        }
        if instruction.class == Class::FloatAccumulate && matches!(instruction.operation, Operation::Float(_)) {
            self.adder_free_in = ADDER_TAKEN;
        }
    }
}

fn is_sum(op: FloatOp) -> bool {
    matches!(op, FloatOp::Arithmetic(Arithmetic::Add { .. }))
}

impl CortexM7 {
    pub fn new(core: &Core, config: CortexM7Config) -> Self {
        Self { itcm: config.itcm, predictor: core.predictor.map_or(PredictorKind::NotTaken, |it| it.kind) }
    }

    /// Reads the blocks that the instruction is the first to reach into, and gives their number.
    fn fetch(&self, state: &mut State, instruction: &Instruction, hardware: &mut impl Hardware) -> u8 {
        let (addresses, mut count) = (instruction.addresses(), 0);
        for block in [addresses.start, addresses.end - 1].map(|address| address / FETCH_BYTES) {
            if state.block.replace(block) == Some(block) {
                continue;
            }
            count += 1;
            if addresses.start >= self.itcm {
                let wait = Delay::from(hardware.ask(Question::Fetch(block * FETCH_BYTES))).cycles.saturating_sub(1);
                if wait > 0 {
                    state.pass(wait.min(LATE_MISS.into()) as u8);
                    hardware.elapse(wait, Cause::Il1, 0);
                }
            }
        }
        count
    }

    fn branch(&self, state: &mut State, step: Step, hardware: &mut impl Hardware) {
        let instruction = step.instruction;
        if !branches::foresees_direction(self.predictor, step, hardware) {
            let is_late = match instruction.operation {
                Operation::CompareBranch { rn, .. } => state.registers.for_use(Need::Index as usize, 1 << rn) > 0,
                _ => state.flags_settle_in > 0,
            };
            hardware.count(Count::Misprediction);
            state.refill(if is_late { LATE_MISS } else { EARLY_MISS }, 0, hardware);
        } else if step.passed {
            state.block = None;
            state.open_jump = branches::left_open(instruction);
        }
    }
}

impl Pipeline for CortexM7 {
    type State = State;

    const PREDICTS: bool = true;
    const STANDS_STILL_FOR_DATA: bool = true;

    fn step(&self, state: &mut State, step: Step, hardware: &mut impl Hardware) {
        let (instruction, usage) = (step.instruction, step.instruction.usage);
        if let Some(jump) = state.open_jump.close(instruction.at.address) {
            if !branches::foresees_target(self.predictor, jump, hardware) {
                hardware.count(Count::Misprediction);
                state.refill(LATE_MISS, 1, hardware);
            }
        }
        let (demands, blocks) = (Demands::of(step), self.fetch(state, instruction, hardware));
        let partner = state.issue(step, &demands, blocks.saturating_sub(state.queued), hardware);
        state.queued -= blocks;

        let takes_shortcut = match demands.shortcut {
            Shortcut::None => false,
            Shortcut::Sum => partner.is_none(),
            Shortcut::Shift => partner.is_none_or(|first| first.only_shifts || first.holds & SHIFTER == 0),
        };
        let is_early = takes_shortcut
            && !instruction.is_conditional()
            && state.registers.for_use(Need::Early as usize, usage.reads.into()) == 0;
        if partner.is_none() && demands.place != Place::Alone {
            let only_shifts = demands.shortcut == Shortcut::Shift;
            state.first = Some(First { holds: demands.holds, only_shifts, load: FirstLoad::of(step) });
        }
        if step.accesses() > 0 {
            state.transfer(step, partner.is_some(), hardware);
        }
        let cause = if instruction.class == Class::Divide { Cause::Multiply } else { Cause::Issue };
        state.spend(demands.further_cycles, cause, 0, hardware);
        if demands.stops_for > 0 {
            hardware.elapse(demands.stops_for.into(), Cause::Multiply, 0);
        }
        if usage.branches() {
            self.branch(state, step, hardware);
        } else if instruction.class == Class::InstructionBarrier {
            state.refill(EARLY_MISS, 0, hardware);
        }
        state.note_results(instruction, &demands, is_early);
        state.registers.write(usage.moved_base.into(), EARLY);
    }

    fn open_jump(&self, state: &State) -> OpenJump {
        state.open_jump
    }

    fn guesses<'a>(&self, mut open: OpenJump, steps: impl Iterator<Item = Step<'a>>) -> Vec<Branch> {
        let mut guesses = Vec::new();
        for step @ Step { instruction, passed, .. } in steps {
            guesses.extend(open.close(instruction.at.address));
            if instruction.usage.branches() {
                guesses.extend(instruction.is_conditional().then(|| branches::direction(step)));
                open = if passed { branches::left_open(instruction) } else { OpenJump::NONE };
            }
        }
        guesses
    }

    fn probe(&self, instruction: &Instruction) -> Probe {
        let shape = match instruction.operation {
            Operation::Divide { signed, rn, rm, .. } => Some(Shape::Quotient { signed, dividend: rn, divisor: rm }),
            _ => None,
        };
        let guesses = match (instruction.is_conditional(), branches::is_computed(instruction)) {
            _ if !instruction.usage.branches() || !self.predictor.has_tables() => 0,
            // Its target is guessed only after a right guess of its direction.
            (true, true) => Probe::UNFORESEEABLE,
            (is_conditional, is_computed) => u8::from(is_conditional || is_computed),
        };
        Probe { shape, guesses, ..Probe::default() }
    }
}
