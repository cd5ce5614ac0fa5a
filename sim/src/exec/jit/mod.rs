//! The fast engine. Translated code runs with no timing and logs what it did; `memo` then times the log, reusing
//! what the pipeline did the last time that it met the same instructions in the same state.
//!
//! Translated code never faults. It hands back before any instruction that might, and the interpreter runs that one.

#[cfg(target_arch = "aarch64")]
mod a64;
mod backend;
mod backup;
mod batches;
mod handovers;
mod heat;
mod ir;
mod memo;
mod mode;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod native;
mod pace;
mod paths;
mod portable;
mod rooms;
mod selector;
mod store;
mod trace;
mod vectors;
#[cfg(target_arch = "x86_64")]
mod x64;

use std::io;

use serde::Serialize;

use super::optimisations::{Optimisation, Optimisations};
use crate::isa::instruction::Location;
use crate::measure::meter::Meter;
use crate::timing::Pipeline;
use batches::Fallback;
use memo::Memo;
use pace::{Pace, LARGEST_BATCH};
use paths::Paths;
use store::Store;
pub use trace::Deadline;
use trace::Passage;

/// How far `Jit::run` may go.
#[derive(Clone, Copy)]
pub struct Budget {
    /// No more may have run in all.
    pub instructions: u64,
    pub deadline: Deadline,
    /// The deadline holds whatever PRIMASK and BASEPRI become.
    pub ignores_masks: bool,
}

/// How often it started afresh, and why; and what else it did.
#[derive(Serialize)]
pub struct Statistics {
    tables_filled: u64,
    code_rewritten: u64,
    traces: usize,
    joined: u64,
    scripts: u64,
    walks: u64,
    passages: u64,
    undone: u64,
}

pub struct Jit<P: Pipeline> {
    store: Store,
    memo: Option<Memo<P>>,
    passages: Vec<Passage>,
    /// By `Length`.
    paces: [Pace; 2],
    paths: Paths,
    fallback: Option<Fallback>,
    /// Translated code has handed an instruction over, so a trace may begin after that.
    has_handed_over: bool,
    /// So many more instructions are the interpreter's, because the end of the budget is among them.
    rest: usize,
    /// The deadline before which a full trace could not be timed.
    brief_until: u64,
    joined: u64,
    timed: u64,
    undone: u64,
}

impl<P: Pipeline> Jit<P> {
    pub fn new(optimisations: Optimisations, meter: &mut Meter<P>) -> io::Result<Self> {
        let memo = optimisations.has(Optimisation::Memo).then(|| Memo::new(optimisations, meter)).transpose()?;
        Ok(Self {
            store: Store::new(optimisations)?,
            memo,
            passages: vec![Passage::default(); LARGEST_BATCH as usize],
            paces: Default::default(),
            paths: Paths::new(optimisations.has(Optimisation::Patience)),
            fallback: None,
            has_handed_over: false,
            rest: 0,
            brief_until: 0,
            joined: 0,
            timed: 0,
            undone: 0,
        })
    }

    pub fn statistics(&self) -> Statistics {
        let tables_filled = self.store.times_filled + self.memo.as_ref().map_or(0, |memo| memo.times_filled);
        Statistics {
            tables_filled,
            code_rewritten: self.store.times_rewritten,
            traces: self.store.traces.len(),
            joined: self.joined,
            scripts: self.memo.as_ref().map_or(0, |memo| memo.scripts_written),
            walks: self.memo.as_ref().map_or(0, |memo| memo.times_walked),
            passages: self.timed,
            undone: self.undone,
        }
    }

    /// From now on `run` hands back at this address.
    pub fn stop_at(&mut self, address: u32) {
        self.store.stop_at(address);
    }

    pub fn stops_at(&self, address: u32) -> bool {
        self.store.stops_at(address)
    }

    /// Undoes `stop_at`.
    pub fn go_through(&mut self, address: u32) {
        self.store.go_through(address);
    }

    /// Until now `run` has handed back at a branch to itself, which mostly is the program's end.
    pub fn take_idle_loops(&mut self) {
        self.store.take_idle_loops();
    }

    /// Brings the meter's counters and footprint up to date, for a cut.
    pub fn end_interval(&mut self, meter: &mut Meter<P>) {
        if let Some(memo) = &mut self.memo {
            memo.end_interval(&self.store.traces, &mut meter.instruments);
        }
    }

    /// Forgets all that it knows of timing, for a pipeline or a cache that has changed.
    pub fn time_afresh(&mut self, meter: &mut Meter<P>) {
        self.end_interval(meter);
        // Without the memo it is only slower.
        self.memo = self.memo.take().and_then(|_| Memo::new(self.store.optimisations, meter).ok());
    }

    /// Must come before each instruction that the interpreter might run. Gives whether `run` is worth a call.
    ///
    /// A program goes on anywhere after an interrupt, and must not need a new chain of traces from each place.
    #[inline]
    pub fn wants(&mut self, at: Location, has_branched: bool) -> bool {
        let (is_hot, is_resting) = (self.store.heat.arrive(at), self.rest > 0);
        self.rest -= usize::from(is_resting);
        self.has_handed_over &= is_hot;
        let is_eager = !self.store.optimisations.has(Optimisation::Patience);
        is_hot
            && !is_resting
            && (has_branched || self.has_handed_over || is_eager || self.store.heat.trace_at(at).is_some())
    }
}
