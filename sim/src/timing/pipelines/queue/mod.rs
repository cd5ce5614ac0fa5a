//! The pipeline of SimpleScalar/ARM's sim-outorder, which `sa1core` is built on.
//!
//! Each cycle commits, completes, issues, dispatches and fetches, in that order. A step runs cycles until its
//! instruction has been dispatched, and stops there, in the middle of a cycle. Where the wrong path is executed, the
//! step of a mispredicted branch goes on until that path has been thrown away.

mod accesses;
mod entries;
mod front;
pub mod micro;
mod ring;
mod speculator;
mod steering;
mod stepper;
pub mod stray;
mod units;
mod window;

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use crate::config::{Core, PredictorKind, QueueConfig, Update};
use crate::isa::instruction::{Condition, Instruction};
use crate::isa::text::Text;
use crate::timing::probe::{ExtraAccess, Probe};
use crate::timing::shape::Shape;
use crate::timing::wrong_path::{Code, WrongPath};
use crate::timing::{Hardware, Pipeline, Step};
use front::{Front, Straight, EARLY_BRANCH};
use micro::Flow;
use stray::Stray;
use window::Window;

pub struct QueuePipeline {
    config: QueueConfig,
    predictor: PredictorKind,
    switches: Switches,
    /// They are `Switches::PLAIN`.
    is_plain: bool,
    fetch_latency: u64,
    store_latency: u64,
    code: Code,
    straight: Straight,
}

/// The settings that each cycle looks at.
#[derive(Clone, Copy, PartialEq)]
struct Switches {
    front_width: u16,
    alus: u8,
    memory_ports: u8,
    out_of_order: bool,
    same_cycle_issue: bool,
    perfect_disambiguation: bool,
    update: Update,
    /// Otherwise the wrong path only takes slots: its conditions pass, except a branch's, and its loads hit.
    executes_wrong_path: bool,
}

impl Switches {
    /// The StrongARM's, for which a step is compiled a second time.
    const PLAIN: Self = Self {
        front_width: 1,
        alus: 1,
        memory_ports: 1,
        out_of_order: false,
        same_cycle_issue: false,
        perfect_disambiguation: false,
        update: Update::Commit,
        executes_wrong_path: false,
    };
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct QueueState {
    front: Front,
    window: Window,
    /// Between the dispatch of a mispredicted branch and its completion.
    wrong_path: bool,
    /// The wrong path begins with a `Stray`, which is yet to be dispatched, and whether its condition passes.
    stray: Option<bool>,
    /// Micro-operations dispatched of the first instruction in the fetch queue.
    progress: u8,
    /// Instructions that began to dispatch in this round.
    started: u16,
    /// This cycle is in its second round of dispatch, which follows an early branch.
    second_round: bool,
    /// How many instructions ago the one came that was dispatched in this cycle.
    worked_for: Option<u8>,
    has_room: HasRoom,
}

/// Whether the queues can hold all that the core's do. Those of a copy cannot, so that the JIT's many states are small.
#[derive(Default)]
struct HasRoom(bool);

impl Clone for HasRoom {
    fn clone(&self) -> Self {
        Self(false)
    }
}

impl PartialEq for HasRoom {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for HasRoom {}

impl Hash for HasRoom {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl QueueState {
    #[cold]
    fn make_room(&mut self, config: &QueueConfig) {
        self.front.queue.reserve(config.fetch_queue.into());
        self.window.reserve(config);
        self.has_room = HasRoom(true);
    }
}

impl QueuePipeline {
    pub fn new(core: &Core, config: QueueConfig, text: Rc<Text>) -> Self {
        let (predictor, update) = core
            .predictor
            .map_or((PredictorKind::NotTaken, Update::Commit), |predictor| (predictor.kind, predictor.update));
        let [fetch_latency, store_latency] =
            [core.code_cache(), core.dl1].map(|l1| l1.map_or(1, |cache| cache.latency.into()));
        let (set, has_faults) = (core.instruction_set(), config.stray_accesses);
        let misreads = has_faults && core.executes_wrong_path();
        let (loses_stores, leaves_flags) =
            (misreads && config.same_cycle_issue, misreads && update == Update::Writeback);
        let code = Code { set, text, has_faults, misreads, loses_stores, leaves_flags };
        let QueueConfig { alus, memory_ports, out_of_order, same_cycle_issue, perfect_disambiguation, .. } = config;
        let switches = Switches {
            front_width: config.front_width(),
            alus,
            memory_ports,
            out_of_order,
            same_cycle_issue,
            perfect_disambiguation,
            update,
            executes_wrong_path: core.executes_wrong_path(),
        };
        Self {
            config,
            predictor,
            switches,
            is_plain: switches == Switches::PLAIN,
            fetch_latency,
            store_latency,
            code,
            straight: Straight::default(),
        }
    }

    /// The access that the wrong path makes, if a branch that went this way is mispredicted.
    fn stray(&self, branch: &Instruction, passed: bool) -> Option<Stray> {
        let can_stray = self.config.stray_accesses && self.config.wrong_path_dispatch;
        let target = branch.direct_target().filter(|_| can_stray && self.predictor != PredictorKind::Perfect)?;
        let wrong_path = if passed { branch.next() } else { target };
        let may_go_wrong = passed || self.predictor != PredictorKind::NotTaken;
        let stray = Stray::of(self.code.text.at(wrong_path).filter(|_| may_go_wrong)?)?;
        // Only a branch that passes has a shape, which can tell of any condition.
        let is_sure = stray.condition == Condition::Always || stray.condition as u8 == branch.condition as u8 ^ 1;
        (passed || is_sure || self.switches.executes_wrong_path).then_some(stray)
    }

    fn branch_stall(&self) -> u64 {
        if self.config.early_branch {
            EARLY_BRANCH
        } else {
            self.config.branch_penalty.into()
        }
    }
}

impl Pipeline for QueuePipeline {
    type State = QueueState;
    const PREDICTS: bool = true;
    const SPLITS: bool = true;

    #[inline]
    fn step(&self, state: &mut QueueState, step: Step, hardware: &mut impl Hardware) {
        if !state.has_room.0 {
            state.make_room(&self.config);
        }
        if self.is_plain {
            stepper::run::<true>(self, state, &step, hardware);
        } else {
            stepper::run::<false>(self, state, &step, hardware);
        }
    }

    fn probe(&self, instruction: &Instruction) -> Probe {
        let strays = [false, true].map(|passed| self.stray(instruction, passed));
        let condition = strays[1].map(|stray| stray.condition).filter(|condition| *condition != Condition::Always);
        Probe {
            shape: condition.filter(|_| !self.switches.executes_wrong_path).map(Shape::Satisfies),
            extra_access: strays.map(|stray| stray.map(|Stray { kind, base, .. }| ExtraAccess { kind, base })),
            saves_registers: self.switches.executes_wrong_path && instruction.direct_target().is_some(),
            saves_words: self.switches.executes_wrong_path && instruction.usage.stores > 0,
            flow: Flow::of(&self.config, instruction),
            ..Probe::default()
        }
    }

    /// Each branch in the window may have logged a stray, and the latest instruction may be a block transfer.
    fn reach(&self) -> usize {
        usize::from(self.config.load_store_queue + self.config.window) + 32
    }

    fn longest_blame(&self) -> u8 {
        (self.config.load_store_queue + self.config.window + 1).try_into().unwrap_or(u8::MAX)
    }

    fn wrong_path(&self) -> Option<WrongPath> {
        self.switches.executes_wrong_path.then(|| WrongPath::new(self.code.clone()))
    }

    fn heap_bytes(&self, state: &QueueState) -> usize {
        160 + 40 * state.window.len() + 12 * state.front.queue.len()
    }
}
