//! The fast engine. Translated code runs with no timing and logs what it did; `memo` then times the log, reusing
//! what the pipeline did the last time that it met the same instructions in the same state.

mod code;
mod memo;
mod trace;
mod x64;

use rustc_hash::FxHashSet;

use crate::fault::Fault;
use crate::measure::meter::{AccessLog, Meter};
use crate::process::Process;
use crate::timing::Pipeline;
use code::{Code, Departure};
use memo::Memo;
use trace::{Passage, Trace, MOST_ACCESSES, MOST_INSTRUCTIONS};

/// Passages between two rounds of timing. Few enough that their accesses stay in the host's first-level cache.
const BATCH: usize = 128;
const _: () = assert!(AccessLog::HISTORY + BATCH * MOST_ACCESSES <= AccessLog::CAPACITY);

/// How many instructions `Jit::run` may go beyond the count that it is given.
pub const MOST_OVERSHOOT: u64 = MOST_INSTRUCTIONS as u64;

pub struct Jit<P: Pipeline> {
    code: Code,
    memo: Memo<P>,
    /// Addresses at which `run` hands back, because counters may be cut there.
    stops: FxHashSet<u32>,
    passages: Box<[Passage; BATCH]>,
}

impl<P: Pipeline> Jit<P> {
    /// Gives None if the host allows no generated code.
    pub fn new(meter: &mut Meter<P>) -> Option<Self> {
        Some(Self {
            code: Code::new().ok()?,
            memo: Memo::new(meter).ok()?,
            stops: FxHashSet::default(),
            passages: Box::new([Passage::default(); BATCH]),
        })
    }

    pub fn stop_at(&mut self, address: u32, meter: &mut Meter<P>) {
        if self.stops.insert(address) && !self.code.is_empty() {
            self.forget(meter);
        }
    }

    /// Brings the meter's counters and footprint up to date, for a cut.
    pub fn end_interval(&mut self, meter: &mut Meter<P>) {
        self.memo.end_interval(&self.code.traces, &mut meter.instruments);
    }

    fn forget(&mut self, meter: &mut Meter<P>) {
        self.memo.forget(&self.code.traces, meter);
        self.code.clear();
    }

    /// Runs until the next instruction is the interpreter's, or until at least `instructions` have run in all.
    /// `previous` becomes the address of the last instruction that ran, or of the one to blame for a fault.
    pub fn run(
        &mut self,
        process: &mut Process,
        meter: &mut Meter<P>,
        instructions: u64,
        previous: &mut Option<u32>,
    ) -> Result<(), Fault> {
        self.memo.note_changes(&mut meter.instruments.hierarchy);
        if self.code.is_full() || self.memo.is_full() {
            self.forget(meter);
        }
        let Some(mut entry) = self.entry(process, &meter.pipeline) else { return Ok(()) };
        self.memo.take_state(meter);
        loop {
            let log = &mut meter.instruments.log;
            log.trim();
            let left = instructions.saturating_sub(meter.instruments.tally.instructions);
            let room = (left / MOST_OVERSHOOT).clamp(1, BATCH as u64) as usize;
            let (departure, count) = self.code.enter(entry, process, &mut self.passages[..room], log);
            let passages = &self.passages[..count];
            self.memo.time(passages, &self.code.traces, &process.memory, meter).map_err(|(fault, address)| {
                *previous = Some(address);
                fault
            })?;
            if let Some(last) = passages.last() {
                *previous = Some(last.step(&self.code.traces, last.length() - 1).instruction.at.address);
            }
            if departure == Departure::Interpret || meter.instruments.tally.instructions >= instructions {
                break;
            }
            let Some(next) = self.entry(process, &meter.pipeline) else { break };
            self.code.link(departure, next);
            entry = next;
        }
        meter.state.clone_from(self.memo.state());
        Ok(())
    }

    fn entry(&mut self, process: &Process, pipeline: &P) -> Option<code::Entry> {
        let at = process.cpu.at;
        let architecture = process.program.instruction_set.architecture;
        self.code.find_or_translate(at, architecture, || Trace::select(at, process, pipeline, &self.stops))
    }
}
