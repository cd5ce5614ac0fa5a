//! Time. A pipeline is a pure function of its state, the instructions and the answers of the `Hardware`;
//! caches, TLBs, memory and the predictor stand behind that interface and are written once.

pub mod memory;
pub mod misread;
pub mod pipelines;
pub mod predictors;
pub mod probe;
pub mod shape;
pub mod wrong_path;

use std::hash::Hash;

use crate::config::board::FlashMode;
use crate::isa::instruction::Instruction;
use predictors::branch_cache::{Branch, OpenJump};
use probe::{ExtraAccess, Probe};
use wrong_path::{Speculation, WrongPath};

/// Goes up by one whenever any count changes for some program and core, and only then.
pub const MODEL_VERSION: u32 = 7;

/// Names a data access by how many came after it: 0 is the last access of the latest instruction.
pub type Age = u16;

/// Why a cycle passed. A profile lists cycles in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    Issue,
    Interlock,
    Multiply,
    Branch,
    Il1,
    Dl1,
    Tlb,
}

impl Cause {
    pub const COUNT: usize = Self::Tlb as usize + 1;
}

/// Something that a pipeline cannot know by itself. `A` names a data access.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question<A = Age> {
    /// Reads code through il1 and the ITLB. Gives a `Delay`, as the next three do.
    Fetch(u32),
    Load(A),
    Store(A),
    /// Looks an address up in the DTLB alone.
    Translate(A),
    /// Gives 1 if the two addresses agree in the bits of `mask`, whose sign stands for all the higher ones.
    SameAddress {
        first: A,
        second: A,
        mask: i8,
    },
    /// Compares `first` with the access that came n before `second`, for each bit n of `among`.
    /// Gives 1 plus the lowest n with the same address, or 0.
    LatestSame {
        first: A,
        second: A,
        among: u32,
    },
    /// Gives a `Prediction` for a branch that comes after so many that have been predicted and not trained.
    Predict {
        address: u32,
        in_flight: u16,
    },
    /// `place` counts from the oldest of those.
    Train {
        address: u32,
        taken: bool,
        place: u16,
    },
    /// Gives 1 if the `BranchCache` guesses wrongly, and lets it learn.
    Guess(Branch),
    Speculate(Speculation<A>),
}

impl<A> Question<A> {
    #[inline(always)]
    pub fn map<B>(self, rename: impl Fn(A) -> B) -> Question<B> {
        match self {
            Self::Fetch(address) => Question::Fetch(address),
            Self::Load(access) => Question::Load(rename(access)),
            Self::Store(access) => Question::Store(rename(access)),
            Self::Translate(access) => Question::Translate(rename(access)),
            Self::SameAddress { first, second, mask } => {
                Question::SameAddress { first: rename(first), second: rename(second), mask }
            }
            Self::LatestSame { first, second, among } => {
                Question::LatestSame { first: rename(first), second: rename(second), among }
            }
            Self::Predict { address, in_flight } => Question::Predict { address, in_flight },
            Self::Train { address, taken, place } => Question::Train { address, taken, place },
            Self::Guess(branch) => Question::Guess(branch),
            Self::Speculate(speculation) => Question::Speculate(speculation.map(rename)),
        }
    }
}

pub type Answer = u64;

/// The numbers of the bits that are set, lowest first.
#[inline(always)]
pub fn bits_of(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// How long an access takes, and whether the TLB is the slower part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Delay {
    pub cycles: u64,
    pub from_tlb: bool,
}

impl From<Delay> for Answer {
    fn from(delay: Delay) -> Self {
        delay.cycles << 1 | u64::from(delay.from_tlb)
    }
}

impl From<Answer> for Delay {
    fn from(answer: Answer) -> Self {
        Self { cycles: answer >> 1, from_tlb: answer & 1 == 1 }
    }
}

/// What only a pipeline knows to have happened.
#[derive(Clone, Copy)]
pub enum Count {
    Misprediction,
    /// One is dispatched, on the wrong path too.
    MicroOperation,
    /// A load on a wrong path that is not executed. It counts as a hit and leaves the cache as it is.
    UnknownLoad,
}

/// All that a pipeline can do to the world.
pub trait Hardware {
    fn ask(&mut self, question: Question) -> Answer;

    /// Lets time pass, and charges it to the instruction that came `instructions_ago` before the current one.
    fn elapse(&mut self, cycles: u64, cause: Cause, instructions_ago: u8);

    fn count(&mut self, what: Count);

    /// Otherwise a pipeline need not find out whom to charge.
    fn wants_causes(&self) -> bool {
        true
    }
}

/// An instruction that has run, with the outcomes that its timing may depend on.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub instruction: &'a Instruction,
    pub probe: &'a Probe,
    /// Its condition passed. If not, it made no data access.
    pub passed: bool,
    /// The class of its operands under `Probe::shape`; 0 without one, or if it did not pass.
    pub operands: u8,
}

impl Step<'_> {
    pub fn extra_access(self) -> Option<ExtraAccess> {
        self.probe.extra_access[usize::from(self.passed)]
    }

    /// Its entries in the log of accesses.
    pub fn accesses(self) -> u8 {
        let own = if self.probe.joins_words { 1 } else { self.instruction.usage.accesses() };
        u8::from(self.passed) * own + u8::from(self.extra_access().is_some())
    }
}

pub trait Pipeline {
    /// Holds relative times, code addresses and ages, but no data address and no running count,
    /// so that the same states recur and the JIT can reuse what followed them.
    type State: Clone + Default + Eq + Hash;

    /// Whether the core predicts branches, and so has a count of mispredictions.
    const PREDICTS: bool;

    /// Whether it splits instructions into micro-operations, and so has a count of those.
    const SPLITS: bool = false;

    /// The most cycles that a unit can go on working after its instruction's step, and so add to a later one.
    const LONGEST_BACKLOG: u64 = 0;

    /// Whether it stands still for a late `Arrival`, so that the wait of a load or store changes nothing but the time.
    const STANDS_STILL_FOR_DATA: bool = false;

    /// Takes in one instruction. Where an indirect branch went shows only in the next step.
    fn step(&self, state: &mut Self::State, step: Step, hardware: &mut impl Hardware);

    /// All of a state that bears on which guesses follow.
    fn open_jump(&self, _: &Self::State) -> OpenJump {
        OpenJump::NONE
    }

    /// Each `Question::Guess` that these steps ask, whatever the answers to any question are.
    fn guesses<'a>(&self, _: OpenJump, _: impl Iterator<Item = Step<'a>>) -> Vec<Branch> {
        Vec::new()
    }

    /// The cycles of the latest step, if it branched, that went to fetching its target.
    fn refill_cycles(&self, _: &Self::State) -> u64 {
        0
    }

    /// Begins afresh after an exception's entry or return, whose last `head_start` cycles are free for the next fetch.
    /// Gives the cycles that the wait states of the `vector` add.
    fn restart(&self, state: &mut Self::State, _head_start: u16, _vector: Option<u32>, _: &mut impl Hardware) -> u64 {
        *state = Self::State::default();
        0
    }

    /// What the pipeline must be told about each run of an instruction. It is asked once, at decode.
    fn probe(&self, instruction: &Instruction) -> Probe;

    /// Firmware has set its flash controller. What followed a state until now does so no longer.
    fn set_flash_mode(&mut self, _mode: FlashMode) {}

    /// How many data accesses before those of the latest instruction a question can name.
    fn reach(&self) -> usize {
        4
    }

    /// No cycle is charged to an instruction that came longer ago.
    fn longest_blame(&self) -> u8 {
        4
    }

    /// What answers `Question::Speculate`, if the pipeline asks that.
    fn wrong_path(&self) -> Option<WrongPath> {
        None
    }

    /// Roughly, the bytes that a state holds outside itself.
    fn heap_bytes(&self, _: &Self::State) -> usize {
        0
    }
}
