//! Proves that the core is in a loop that nothing can leave.
//!
//! The program runs on from a copy of its state, with no timing. A value that differs from one turn to the next
//! becomes unknown, and a branch on one goes both ways. Each handler that may come runs too, and what it stores may
//! show in any load. The loop is endless if all ways come round again, with no exit, fault or change of task.
//! Whatever cannot be followed, such as a store through an unknown pointer, counts as a way out.
//!
//! A deep search also lets the loop print. When it needs a value that it has lost, it starts again and keeps that one.

mod console;
mod graph;
pub mod outline;
mod path;
mod pointers;
mod precision;
mod reach;
mod remainders;
mod stores;
pub mod superloop;
mod values;
mod written;

use std::collections::BTreeSet;

use crate::isa::address_map::CORE_REGISTERS;
use crate::isa::cpu::Cpu;
use crate::isa::instruction::{Instruction, Location, Operation};
use crate::machine::exceptions::FIRST_RETURN;
use crate::machine::nvic::Exception;
use crate::machine::Machine;
use console::Library;
use graph::{Graph, Joining, START};
use path::{is_plain_float, Few, Path, Stuck, HANDLER_STACK};
use precision::Losses;
pub use precision::Precision;
use stores::Stores;
use values::{Loss, Value, OUTSIDE};

pub const MOST_STEPS: u64 = 100_000;
const MOST_DEEP_STEPS: u64 = 600_000;
/// Keeping so many words of a state counts as a step, which bounds the search's memory.
const WORDS_PER_STEP: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Loop {
    /// The address of each of its instructions, with those of the functions that it calls.
    pub code: BTreeSet<u32>,
    /// Those in the function that holds the loop.
    pub outermost: BTreeSet<u32>,
    /// The boundaries that it, or a handler, may come to.
    pub crossed: BTreeSet<u32>,
    /// A device's register, if only a change of that could end it.
    pub waits_for: Option<u32>,
    pub prints: bool,
    /// What a deep search had to keep, if it took one.
    pub precision: Option<Precision>,
    /// It was followed by its code alone, so a fault may yet leave it.
    pub is_outlined: bool,
}

impl Loop {
    pub fn spinning_at(address: u32) -> Self {
        Self { code: [address].into(), outermost: [address].into(), ..Self::default() }
    }

    /// The first and the last address in the function that holds it.
    pub fn extent(&self) -> [u32; 2] {
        [self.outermost.first(), self.outermost.last()].map(|address| address.copied().unwrap_or(0))
    }
}

#[derive(Clone, Copy)]
pub struct Places<'a> {
    /// Where the run is to end.
    pub ends: &'a [u32],
    /// Where operations begin and end.
    pub boundaries: &'a [u32],
    /// Some output is to end the run.
    pub awaits_output: bool,
}

/// How long a search may take, and what it starts from if it is deep.
pub struct Depth {
    pub precision: Option<Precision>,
    pub steps: u64,
}

impl Depth {
    pub fn shallow(steps: u64) -> Self {
        Self { precision: None, steps }
    }
}

struct Search<'a> {
    machine: &'a mut Machine,
    now: u64,
    places: Places<'a>,
    is_deep: bool,
    steps: u64,
    most_steps: u64,
    /// The exceptions that may come, with their handlers, and whether the loop ever lets them.
    coming: Vec<(Exception, u32, bool)>,
    library: Library,
    precision: Precision,
    losses: Losses,
    stores: Stores,
    /// A register that does not change by itself is taken to keep its value.
    trusts_registers: bool,
    polled: Option<u32>,
    crossed: BTreeSet<u32>,
    prints: bool,
}

/// Gives the steps that the search took, too.
pub fn find(machine: &mut Machine, now: u64, places: Places, depth: Depth) -> (Option<Loop>, u64) {
    let Depth { precision: deep, steps } = depth;
    machine.catch_up(now);
    let coming = machine.coming_exceptions().into_iter().map(|(exception, entry)| (exception, entry, false)).collect();
    let watched = places.ends.iter().chain(places.boundaries);
    let library = if deep.is_some() { Library::of(machine, watched) } else { Library::default() };
    let mut search = Search {
        machine,
        now,
        places,
        is_deep: deep.is_some(),
        steps: 0,
        most_steps: steps.min(if deep.is_some() { MOST_DEEP_STEPS } else { MOST_STEPS }),
        coming,
        library,
        precision: deep.unwrap_or_default(),
        losses: Losses::default(),
        stores: Stores::default(),
        trusts_registers: false,
        polled: None,
        crossed: BTreeSet::new(),
        prints: false,
    };
    let mut found = search.refine();
    if found.is_none() && search.polled.take().is_some() {
        search.trusts_registers = true;
        found = search.refine().map(|found| Loop { waits_for: search.polled, ..found });
    }
    (found, search.steps)
}

impl Search<'_> {
    fn refine(&mut self) -> Option<Loop> {
        loop {
            (self.stores, self.crossed, self.prints) = Default::default();
            match self.prove() {
                Ok(found) => return Some(found),
                Err(cause) if self.is_deep && self.precision.undo(self.losses.loss(cause)) => {}
                Err(_) => return None,
            }
        }
    }

    fn prove(&mut self) -> Result<Loop, Stuck> {
        self.note_masks(&self.machine.cpu.clone());
        if self.is_deep {
            self.follow_handlers()?;
        }
        loop {
            self.polled = None;
            let graph = self.explore(Path::from(&self.machine.cpu), None)?;
            if !self.follow_handlers()? {
                let (code, outermost) = graph.endless_loop().ok_or(OUTSIDE)?;
                if self.prints && graph.may_fall_silent() {
                    return Err(OUTSIDE);
                }
                let (crossed, precision) = (self.crossed.clone(), self.is_deep.then(|| self.precision.clone()));
                let (waits_for, prints) = (None, self.prints);
                return Ok(Loop { code, outermost, crossed, waits_for, prints, precision, is_outlined: false });
            }
        }
    }

    /// Until they store nothing new. Gives whether the loop has to be followed again.
    fn follow_handlers(&mut self) -> Result<bool, Stuck> {
        let mut has_news = false;
        loop {
            for (exception, entry, _) in self.coming.clone().into_iter().filter(|(.., is_let_in)| *is_let_in) {
                let start = Path::of_handler(&self.machine.cpu, exception, Location::from_pointer(entry));
                self.explore(start, Some(exception))?.always_returns().then_some(()).ok_or(OUTSIDE)?;
            }
            if !self.stores.take_news() {
                return Ok(has_news);
            }
            has_news = true;
        }
    }

    fn note_masks(&mut self, cpu: &Cpu) {
        for (exception, _, is_let_in) in &mut self.coming {
            *is_let_in |= self.machine.preempts(*exception, cpu);
        }
    }

    /// Follows every way from the start, in a handler or else in the loop. It fails if one of them may lead out.
    fn explore(&mut self, start: Path, handler: Option<Exception>) -> Result<Graph, Stuck> {
        let mut graph = Graph::default();
        let mut open = vec![(START, start)];
        while let Some((node, path)) = open.pop() {
            let (address, outputs) = (path.cpu.at.address, path.outputs);
            if handler.is_some() && address >= FIRST_RETURN {
                graph.note_return(node);
                continue;
            }
            self.steps += 1;
            if self.steps > self.most_steps || self.places.ends.contains(&address) {
                return Err(OUTSIDE);
            }
            self.crossed.extend(self.places.boundaries.iter().find(|boundary| **boundary == address));
            graph.note_instruction(node, address);
            let (paths, branches) = match self.library.at(address).filter(|_| handler.is_none()) {
                Some(routine) => (self.pass_routine(path, routine)?, true),
                None => {
                    let instruction = self.machine.decode(path.cpu.at).or(Err(OUTSIDE))?;
                    if self.weigh_doubt(&path, &instruction)? {
                        graph.note_count_of_outputs(node);
                    }
                    (self.step(path, &instruction, handler)?, instruction.usage.branches())
                }
            };
            for next in paths {
                if next.outputs != outputs {
                    self.prints = self.is_deep && handler.is_none() && !self.places.awaits_output;
                    self.prints.then(|| graph.note_output(node)).ok_or(OUTSIDE)?;
                }
                if branches {
                    self.steps += (next.written.words() / WORDS_PER_STEP) as u64;
                    let (precision, losses, memory) = (&self.precision, &mut self.losses, &self.machine.memory);
                    open.extend(graph.join(node, next, address, Joining { precision, losses, memory }));
                } else {
                    open.push((node, next));
                }
            }
        }
        Ok(graph)
    }

    /// Gives whether a count of outputs decides this instruction. A loop that moves a kept pointer needs its bound too.
    fn weigh_doubt(&self, path: &Path, instruction: &Instruction) -> Result<bool, Stuck> {
        let Some(cause) = path.doubt(instruction).filter(|_| self.is_deep) else { return Ok(false) };
        let is_in_turn = |head: u32| path.turns.iter().any(|(depth, at, _)| *depth > 0 && (head == 0 || *at == head));
        match self.losses.loss(cause) {
            Loss::Widened { at, .. } if is_in_turn(at) => Err(cause),
            Loss::Narrowed { at } if is_in_turn(0) && self.library.at(at).is_some() => Err(cause),
            Loss::Widened { spans_output, .. } => Ok(spans_output),
            _ => Ok(false),
        }
    }

    fn step(&mut self, path: Path, instruction: &Instruction, handler: Option<Exception>) -> Result<Vec<Path>, Stuck> {
        if instruction.uses_fpu() && !is_plain_float(instruction) {
            return Err(OUTSIDE);
        }
        let (passing, mut next) = path.split_on_condition(instruction);
        for mut path in passing {
            if instruction.uses_fpu() {
                self.machine.check_float_access(path.cpu.system.is_privileged()).or(Err(OUTSIDE))?;
            }
            if let Some(outcome) = self.print_by_call(&mut path, instruction) {
                outcome?;
                path.outputs += 1;
                next.push(path);
                continue;
            }
            let choices = self.loads(&path, instruction, handler)?;
            let narrow = self.is_deep.then(|| path.narrow_result(instruction)).flatten();
            for (loaded, mut path) in choices.iter().zip(std::iter::repeat_n(path, choices.len())) {
                for (address, bytes, value) in path.run(self.machine.set, instruction, loaded)? {
                    self.store(&mut path, (address, bytes), value, handler)?;
                }
                if path.cpu.system != self.machine.cpu.system && handler.is_none() {
                    self.note_masks(&path.cpu);
                }
                match narrow.filter(|(register, _)| path.get(*register).is_err()) {
                    Some(result) => self.narrow(path, instruction, result, &mut next),
                    None => next.push(path),
                }
            }
        }
        Ok(next)
    }

    /// The instruction has given an unknown result, which is one of a few.
    fn narrow(&mut self, mut path: Path, instruction: &Instruction, (register, few): (u8, Few), next: &mut Vec<Path>) {
        let at = instruction.at.address;
        if self.precision.enumerates(at) {
            for value in few.values() {
                path.set(register, Ok(value));
                next.push(path.clone());
            }
            return;
        }
        // An index that is merely held in a byte takes fewer values where it comes from.
        let is_byte = matches!(instruction.operation, Operation::Extend { .. } | Operation::Transfer { .. });
        if !is_byte || path.get(register) == Err(OUTSIDE) {
            path.set(register, Err(self.losses.cause(Loss::Narrowed { at })));
        }
        next.push(path);
    }

    /// Each list of words that the instruction may load.
    fn loads(
        &mut self,
        path: &Path,
        instruction: &Instruction,
        handler: Option<Exception>,
    ) -> Result<Vec<Vec<Value>>, Stuck> {
        if instruction.usage.loads == 0 {
            return Ok(vec![Vec::new()]);
        }
        let (first, bytes) = path.first_access(instruction)?;
        let addresses = (0..instruction.usage.loads.into()).map(|word: u32| first.wrapping_add(4 * word));
        let words: Vec<_> =
            addresses.map(|address| self.load(path, (address, bytes), handler)).collect::<Result<_, _>>()?;
        let only = |choices: &Vec<Value>| if let [value] = choices[..] { value } else { Err(OUTSIDE) };
        Ok(match &words[..] {
            [choices] => choices.iter().map(|choice| vec![*choice]).collect(),
            _ => vec![words.iter().map(only).collect()],
        })
    }

    /// Each value that it may give.
    fn load(&mut self, path: &Path, place: (u32, u32), handler: Option<Exception>) -> Result<Vec<Value>, Stuck> {
        let (address, bytes) = place;
        if handler.is_some() && HANDLER_STACK.contains(&address) {
            return Ok(vec![path.read(place, None)]);
        } else if self.machine.memory.device_for(address, false).is_some() {
            let is_steady = !CORE_REGISTERS.contains(&address)
                && self.machine.is_steady(address)
                && !self.stores.has_reached_device(self.machine.behind_alias(address));
            self.polled = self.polled.or(is_steady.then_some(address));
            let word = (is_steady && self.trusts_registers).then(|| self.machine.peek(address, self.now)).flatten();
            let part = word.map(|word| word >> (8 * (address % 4)) & u32::MAX >> (32 - 8 * bytes));
            return Ok(vec![part.ok_or(OUTSIDE)]);
        }
        self.machine.memory.check(address, false).or(Err(OUTSIDE))?;
        let own = path.read(place, Some(&self.machine.memory));
        // A handler also finds what its earlier runs have left.
        let is_hidden = |writer| writer == handler && (handler.is_none() || path.written.has(place));
        Ok(self.stores.choices(own, place, is_hidden))
    }

    fn store(
        &mut self,
        path: &mut Path,
        place: (u32, u32),
        value: Value,
        handler: Option<Exception>,
    ) -> Result<(), Stuck> {
        let (address, _) = place;
        if handler.is_none() || !HANDLER_STACK.contains(&address) {
            if self.machine.memory.device_for(address, true).is_some() {
                return self.store_to_device(path, address);
            }
            self.machine.memory.check(address, true).or(Err(OUTSIDE))?;
            let keeps_all = self.precision.keeps_all_stored_at(address);
            let excess = || (!keeps_all).then(|| self.losses.cause(Loss::Shared { address }));
            self.stores.note(place, value, handler, excess);
        }
        path.written.write(place, value);
        Ok(())
    }

    fn store_to_device(&mut self, path: &mut Path, address: u32) -> Result<(), Stuck> {
        let is_new = |raised: &Exception| self.coming.iter().all(|(exception, ..)| exception != raised);
        if let Some(raised) = self.machine.interrupt_of(address).filter(is_new) {
            self.coming.push((raised, self.machine.handler_of(raised), true));
        }
        self.stores.note_device(self.machine.behind_alias(address));
        if !self.machine.is_inert(address) {
            self.machine.only_prints(address).then_some(()).ok_or(OUTSIDE)?;
            path.outputs += 1;
        }
        Ok(())
    }
}
