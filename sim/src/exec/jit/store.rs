//! The translated traces: finding or making them, and knowing when they are out of date.

use std::cell::RefCell;
use std::io;

use rustc_hash::{FxHashMap, FxHashSet};

use super::backend::{self, Backend, Batch, Departure, Entry, World};
use super::handovers::{Handovers, Lesson};
use super::heat::Heat;
use super::ir;
use super::mode::Modes;
use super::rooms::Rooms;
use super::selector::Selector;
use super::trace::{Length, Passage, Site, Size, Trace, Weight, MOST_ACCESSES, MOST_INSTRUCTIONS};
use crate::exec::optimisations::{Optimisation, Optimisations};
use crate::isa::instruction::{Instruction, Location};
use crate::machine::memory::Memory;
use crate::machine::Machine;
use crate::measure::meter::{AccessLog, Meter};
use crate::measure::trail::Trail;
use crate::timing::Pipeline;

const MOST_PLACES: usize = 1 << 18;
const MOST_MODES: usize = 256;
/// Translating everything again costs about as much as interpreting so many instructions.
const SHORT_LIFE: u64 = 20_000;
/// Code that is rewritten so often, each time after a short life, is left to the interpreter.
const MOST_SHORT_LIVES: u8 = 3;

/// No trace has more.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub weight: Weight,
    pub weight_of_effort: Weight,
    pub instructions: u64,
}

pub struct Store {
    pub traces: Vec<Trace>,
    pub heat: Heat,
    /// By `Length`.
    bounds: [Bounds; 2],
    /// By the number of the trace. None for one that has been replaced.
    modes_of_traces: Vec<Option<usize>>,
    handovers: Handovers,
    fixed_code: RefCell<FxHashMap<Location, Instruction>>,
    pub may_change_masks: bool,
    pub times_filled: u64,
    pub times_rewritten: u64,
    backend: Box<dyn Backend>,
    pub optimisations: Optimisations,
    modes: Modes,
    /// By the number of the mode. None where the first instruction is the interpreter's.
    entries: FxHashMap<(usize, Location), Option<Entry>>,
    /// The exits that go straight to each of those.
    links: FxHashSet<((usize, Location), usize)>,
    /// That of the memory which they came from.
    edition: u64,
    pub rooms: Rooms,
    /// No trace holds these addresses, because counters may be cut there.
    stops: FxHashSet<u32>,
    has_new_stop: bool,
    takes_idle_loops: bool,
    /// The count of instructions at the latest rewrite.
    rewritten_at: u64,
    /// By the address of a halfword.
    short_lives: FxHashMap<u32, u8>,
}

impl Store {
    pub fn new(optimisations: Optimisations) -> io::Result<Self> {
        Ok(Self {
            traces: Vec::new(),
            heat: Heat::new(optimisations.has(Optimisation::Patience))?,
            bounds: [Bounds { weight: Weight::LEAST, weight_of_effort: Weight::NONE, instructions: 1 }; 2],
            modes_of_traces: Vec::new(),
            handovers: Handovers::default(),
            fixed_code: RefCell::default(),
            may_change_masks: false,
            times_filled: 0,
            times_rewritten: 0,
            backend: backend::for_this_host(optimisations),
            optimisations,
            modes: Modes::default(),
            entries: FxHashMap::default(),
            links: FxHashSet::default(),
            edition: 0,
            rooms: Rooms::new()?,
            stops: FxHashSet::default(),
            has_new_stop: false,
            takes_idle_loops: false,
            rewritten_at: 0,
            short_lives: FxHashMap::default(),
        })
    }

    pub fn stop_at(&mut self, address: u32) {
        self.has_new_stop |= self.stops.insert(address) && !self.entries.is_empty();
    }

    pub fn stops_at(&self, address: u32) -> bool {
        self.stops.contains(&address)
    }

    pub fn go_through(&mut self, address: u32) {
        self.has_new_stop |= self.stops.remove(&address);
    }

    /// Must follow whatever the interpreter has done, and `clear`.
    pub fn follow_mode(&mut self, machine: &Machine, length: Length) {
        if self.modes.follow(machine, length) {
            self.rooms.forget();
        }
        self.backend.select(self.modes.current);
    }

    pub fn bounds(&self, length: Length) -> Bounds {
        self.bounds[length as usize]
    }

    pub fn take_idle_loops(&mut self) {
        self.has_new_stop |= !std::mem::replace(&mut self.takes_idle_loops, true);
    }

    fn is_full(&self) -> bool {
        self.backend.is_full()
            || self.modes.count() >= MOST_MODES
            || self.entries.len() + self.links.len() >= MOST_PLACES
    }

    /// If so, `clear` must follow.
    pub fn is_outdated(&mut self, memory: &Memory, instructions: u64) -> bool {
        if let Some(halfword) = memory.written_code {
            let life = instructions - std::mem::replace(&mut self.rewritten_at, instructions);
            *self.short_lives.entry(halfword).or_default() += u8::from(life < SHORT_LIFE);
            self.times_rewritten += 1;
        }
        self.times_filled += u64::from(self.is_full());
        self.has_new_stop || memory.written_code.is_some() || memory.edition != self.edition || self.is_full()
    }

    pub fn clear(&mut self, memory: &mut Memory) {
        self.traces.clear();
        self.modes_of_traces.clear();
        self.fixed_code.get_mut().clear();
        self.entries.clear();
        self.links.clear();
        self.backend.clear();
        self.rooms.forget();
        (self.modes, self.edition, self.has_new_stop) = (Modes::default(), memory.edition, false);
        memory.end_watching();
    }

    /// The translation that begins at the next instruction. A new one that `rejoins` ends where another begins.
    pub fn entry<P: Pipeline>(&mut self, machine: &mut Machine, meter: &Meter<P>, rejoins: bool) -> Option<Entry> {
        let at = machine.cpu.at;
        match self.entries.get(&(self.modes.current, at)) {
            Some(known) => *known,
            None if !self.heat.arrive(at) || self.is_full() => None,
            None => {
                let entry = self.translate(machine, meter, rejoins);
                *self.entries.entry((self.modes.current, at)).or_insert(entry)
            }
        }
    }

    fn may_translate_writable(&self, instruction: &Instruction) -> bool {
        let is_restless = |halfword| self.short_lives.get(&halfword).is_some_and(|lives| *lives >= MOST_SHORT_LIVES);
        self.optimisations.has(Optimisation::WritableCode) && !instruction.addresses().step_by(2).any(is_restless)
    }

    #[inline(never)]
    fn translate<P: Pipeline>(&mut self, machine: &mut Machine, meter: &Meter<P>, rejoins: bool) -> Option<Entry> {
        let at = machine.cpu.at;
        let trace = self.with_selector(machine, meter, rejoins, |selector| selector.select(at))?;
        self.heat.note_trace(at, self.modes.length());
        Some(self.compile(trace, machine, meter))
    }

    fn with_selector<P: Pipeline, T>(
        &self,
        machine: &Machine,
        meter: &Meter<P>,
        rejoins: bool,
        work: impl FnOnce(&Selector) -> T,
    ) -> T {
        work(&Selector {
            machine,
            heat: &self.heat,
            handovers: &self.handovers,
            fixed_code: &self.fixed_code,
            probe: &|instruction| meter.probe(instruction),
            accepts: &|instruction| {
                let has_rejoined = rejoins && self.entries.contains_key(&(self.modes.current, instruction.at));
                !has_rejoined
                    && !self.stops.contains(&instruction.at.address)
                    && (self.takes_idle_loops || !instruction.is_idle_loop())
                    && (machine.is_fixed(instruction) || self.may_translate_writable(instruction))
            },
            follows_branches: self.optimisations.has(Optimisation::LongTraces) && self.modes.length() == Length::Full,
            length: self.modes.length(),
        })
    }

    fn compile<P: Pipeline>(&mut self, trace: Trace, machine: &mut Machine, meter: &Meter<P>) -> Entry {
        let (number, start) = (self.traces.len(), trace.sites[0].instruction.at);
        let block = self.with_selector(machine, meter, false, |selector| {
            ir::translate(&trace, number, selector, self.optimisations)
        });
        for site in trace.sites.iter().filter(|site| !site.is_fixed) {
            machine.memory.watch(site.instruction.addresses());
            self.rooms.forget_stores_up_to(site.instruction.addresses().end);
        }
        let Bounds { weight, weight_of_effort, instructions } = &mut self.bounds[self.modes.length() as usize];
        (*weight, *instructions) = (trace.weight.max(*weight), (trace.sites.len() as u64).max(*instructions));
        *weight_of_effort = trace.weight_of_effort.max(*weight_of_effort);
        self.traces.push(trace);
        self.modes_of_traces.push(Some(self.modes.current));
        self.backend.compile(start, block)
    }

    /// Puts a trace in the place of the one with this number, unless that is not in use in this mode.
    pub fn replace<P: Pipeline>(&mut self, old: usize, trace: Trace, machine: &mut Machine, meter: &Meter<P>) {
        let place = (self.modes.current, trace.sites[0].instruction.at);
        if !self.is_full() && self.modes_of_traces[old].take_if(|mode| *mode == place.0).is_some() {
            let entry = self.compile(trace, machine, meter);
            self.entries.insert(place, Some(entry));
            for (_, exit) in self.links.iter().filter(|(to, _)| *to == place) {
                self.backend.link(*exit, place.1, entry);
            }
        }
    }

    /// Must follow each handover.
    #[inline]
    pub fn note_handover<P: Pipeline>(&mut self, machine: &mut Machine, meter: &Meter<P>) {
        if let Some(lesson) = self.handovers.note(machine, self.optimisations.has(Optimisation::Patience)) {
            self.learn(lesson, machine, meter);
        }
    }

    /// Makes the traces again that hold the next instruction.
    #[cold]
    fn learn<P: Pipeline>(&mut self, lesson: Lesson, machine: &mut Machine, meter: &Meter<P>) {
        let at = machine.cpu.at;
        let is_strict = |site: &Site| site.instruction.at == at && !site.may_be_unaligned;
        for old in 0..self.traces.len() {
            if self.modes_of_traces[old] == Some(self.modes.current) && self.traces[old].sites.iter().any(is_strict) {
                let (mut sites, mut size) = (self.traces[old].sites.clone(), Size::default());
                sites
                    .iter_mut()
                    .for_each(|site| site.may_be_unaligned |= lesson == Lesson::Unaligned && is_strict(site));
                sites.retain(|site| {
                    size = size.and(std::slice::from_ref(site));
                    size.fits(MOST_INSTRUCTIONS)
                });
                self.replace(old, Trace::new(sites, machine.set), machine, meter);
            }
        }
    }

    /// Makes the same departure go straight to `entry` from now on.
    pub fn link(&mut self, departure: Departure, to: Location, entry: Entry) {
        if let (Departure::Jump(exit), true) = (departure, self.optimisations.has(Optimisation::Links)) {
            self.backend.link(exit, to, entry);
            self.links.insert(((self.modes.current, to), exit));
        }
    }

    /// Runs translated code and moves `cpu.at` on.
    pub fn run(
        &mut self,
        entry: Entry,
        effort: u32,
        machine: &mut Machine,
        passages: &mut [Passage],
        log: &mut AccessLog,
        trail: &mut Trail,
    ) -> Batch {
        assert!(effort as usize <= passages.len() && log.length + effort as usize + MOST_ACCESSES <= log.entries.len());
        let mut world = World {
            set: machine.set,
            cpu: &mut machine.cpu,
            memory: &mut machine.memory,
            trail,
            may_change_masks: self.may_change_masks,
            rooms: &mut self.rooms,
        };
        self.backend.run(entry, effort, &mut world, passages, log)
    }
}
