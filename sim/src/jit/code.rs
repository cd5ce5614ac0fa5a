//! The store of translated traces: finding, linking and entering them.

use std::io;

use rustc_hash::FxHashMap;

use super::trace::{Passage, Trace};
use super::x64::{self, Context, Exit, Jump, Surroundings, JUMP_SLOTS};
use crate::isa::instruction::Location;
use crate::isa::Architecture;
use crate::mapping::Mapping;
use crate::measure::meter::AccessLog;
use crate::process::Process;

const CODE_BYTES: usize = 24 << 20;
/// More than the longest translation.
const RESERVE_BYTES: usize = 1 << 16;
const MOST_PLACES: usize = 1 << 18;

/// The offset of a translated trace.
#[derive(Clone, Copy)]
pub struct Entry(usize);

/// How translated code came back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Departure {
    /// The next instruction does something that only the interpreter can.
    Interpret,
    LogFull,
    /// Through the jump that ends at this offset.
    Direct(usize),
    /// Through a jump to this guest pointer.
    Indirect(u32),
}

pub struct Code {
    pub traces: Vec<Trace>,
    bytes: Mapping,
    used: usize,
    /// The gate stands at offset 0; its way out is here.
    gate_exit: usize,
    gate_end: usize,
    entries: FxHashMap<Location, Option<Entry>>,
    exits: Vec<Exit>,
    jumps: Box<[Jump]>,
}

impl Code {
    pub fn new() -> io::Result<Self> {
        let mut bytes = Mapping::code(CODE_BYTES)?;
        let (gate, gate_exit) = x64::gate();
        bytes[..gate.len()].copy_from_slice(&gate);
        let (traces, entries, exits) = Default::default();
        let jumps = vec![Jump::NONE; JUMP_SLOTS].into();
        Ok(Self { traces, bytes, used: gate.len(), gate_exit, gate_end: gate.len(), entries, exits, jumps })
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.used + RESERVE_BYTES > CODE_BYTES || self.entries.len() >= MOST_PLACES
    }

    pub fn clear(&mut self) {
        self.traces.clear();
        self.entries.clear();
        self.exits.clear();
        self.jumps.fill(Jump::NONE);
        self.used = self.gate_end;
    }

    pub fn find_or_translate(
        &mut self,
        at: Location,
        architecture: Architecture,
        select: impl FnOnce() -> Option<Trace>,
    ) -> Option<Entry> {
        if let Some(known) = self.entries.get(&at) {
            return *known;
        }
        if self.is_full() {
            return None;
        }
        let entry = select().map(|trace| self.translate(trace, architecture));
        self.entries.insert(at, entry);
        entry
    }

    fn translate(&mut self, trace: Trace, architecture: Architecture) -> Entry {
        let origin = self.used.next_multiple_of(32);
        let surroundings = Surroundings {
            architecture,
            number: self.traces.len(),
            origin,
            gate_exit: self.gate_exit,
            jumps: self.jumps.as_ptr(),
        };
        let translation = x64::translate(&trace, surroundings, &mut self.exits);
        self.used = origin + translation.len();
        self.bytes[origin..self.used].copy_from_slice(&translation);
        self.traces.push(trace);
        Entry(origin)
    }

    /// Makes the same departure go straight to `to` from now on.
    pub fn link(&mut self, departure: Departure, to: Entry) {
        match departure {
            Departure::Direct(end) => x64::aim(&mut self.bytes, end, to.0),
            Departure::Indirect(pointer) => self.jumps[Jump::slot(pointer)] = Jump::new(pointer, &self.bytes[to.0]),
            Departure::Interpret | Departure::LogFull => {}
        }
    }

    /// Runs translated code and moves `cpu.at` on. Gives the number of passages that it logged.
    pub fn enter(
        &mut self,
        entry: Entry,
        process: &mut Process,
        passages: &mut [Passage],
        log: &mut AccessLog,
    ) -> (Departure, usize) {
        assert!(log.length + passages.len() * super::MOST_ACCESSES <= log.entries.len());
        let (passages, accesses) = (passages.as_mut_ptr_range(), log.entries[log.length..].as_mut_ptr());
        let mut context = Context {
            cpu: &mut process.cpu,
            memory: process.memory.base(),
            passages: passages.start,
            passages_end: passages.end,
            accesses,
            pointer: 0,
        };
        // SAFETY: the gate is at offset 0 and `entry` is a translation. Translated code touches only the context, the
        // CPU, the jump table, `memory` plus a 32-bit address, and the logs, whose room it checks at each entry.
        let (exit, passage_count, access_count) = unsafe {
            let gate = std::mem::transmute::<*const u8, x64::Gate>(self.bytes.as_ptr());
            let exit = gate(&mut context, self.bytes.as_ptr().add(entry.0));
            (exit, context.passages.offset_from(passages.start), context.accesses.offset_from(accesses))
        };
        log.length += access_count as usize;
        let (at, departure) = match self.exits[exit as usize] {
            Exit::Interpret(at) => (at, Departure::Interpret),
            Exit::LogFull(at) => (at, Departure::LogFull),
            Exit::Direct { to, jump_end } => (to, Departure::Direct(jump_end)),
            Exit::Indirect => (Location::from_pointer(context.pointer), Departure::Indirect(context.pointer)),
        };
        process.cpu.at = at;
        (departure, passage_count as usize)
    }
}
