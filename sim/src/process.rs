//! A loaded program, and the system calls that it may make.

use std::io::Write;
use std::rc::Rc;

use crate::bare_metal::{image, BareMetal};
use crate::config::Core;
use crate::fault::{Error, Fault};
use crate::isa::cpu::Cpu;
use crate::isa::instruction::{Instruction, Location};
use crate::memory::{Memory, Rights, PAGE};
use crate::program::Program;

const STACK_BYTES: u32 = 8 << 20;
/// Left zero above the first stack pointer, where it reads as no arguments and no environment.
const ARGUMENT_BYTES: u32 = 16 << 10;
const LARGEST_HEAP: u32 = 256 << 20;
const MOST_OUTPUT: u64 = 16 << 20;
/// Our runtime counts its heap in the first. It defines the second, and a program with a heap of its own one of the rest.
const HEAP_PEAK: &str = "armcycles_heap_peak";
const OUR_STACK: &str = "armcycles_stack_top";
const ALLOCATORS: [&str; 3] = ["_sbrk", "malloc", "_malloc_r"];
/// The old ABI adds the number to this and puts it in the instruction.
const OLD_ABI: u32 = 0x90_0000;

const EXIT: u32 = 1;
const WRITE: u32 = 4;
const BRK: u32 = 45;
const EXIT_GROUP: u32 = 248;
const CLOCK_GETTIME: u32 = 263;

/// How the size of the heap is known.
#[derive(Clone, Copy)]
enum HeapCount {
    InWord(u32),
    ByBreak,
    Unknown,
}

struct Heap {
    count: HeapCount,
    region: usize,
    start: u32,
    end: u32,
    peak: u32,
    limit: u32,
}

pub struct Process {
    pub program: Rc<Program>,
    pub cpu: Cpu,
    pub memory: Memory,
    pub exited: bool,
    pub bare_metal: BareMetal,
    heap: Heap,
    first_stack_top: u32,
    output: Box<dyn Write>,
    printed: u64,
    /// Another simulator is to run it next, which has no clock and keeps all that is printed.
    pub is_rehearsal: bool,
}

impl Process {
    /// `output` gets all that the program writes.
    pub fn load(program: Rc<Program>, core: &Core, output: Box<dyn Write>) -> Result<Self, Error> {
        let mut memory = Memory::new()
            .map_err(|error| Error::Run(format!("cannot reserve 4 GiB of address space (see ulimit -v): {error}")))?;
        for code in &program.fixed_code {
            memory.map(code.clone(), Rights::CODE);
        }
        // As under Linux, the rest of a segment's first and last page belongs to it, unless another segment is there.
        for granule in [1, if program.vectors.is_some() { 1 } else { PAGE }] {
            for segment in &program.segments {
                let (start, end) = (segment.addresses.start, segment.addresses.end);
                let rights = Rights { write: segment.writable, execute: segment.executable };
                memory.map(start / granule * granule..end.next_multiple_of(granule), rights);
            }
        }
        for segment in &program.segments {
            memory.slice(segment.addresses.start, segment.bytes.len() as u32).copy_from_slice(&segment.bytes);
        }

        // The top of Linux's user space, or of a microcontroller's RAM region.
        let top: u32 =
            if program.instruction_set.architecture.is_microcontroller() { 0x4000_0000 } else { 0xc000_0000 };
        match program.vectors {
            Some(vectors) => image::map(&program, vectors, &core.board.unwrap_or_default(), &mut memory)
                .map_err(Error::DoesNotFit)?,
            None => drop(memory.map(top - STACK_BYTES..top, Rights::DATA)),
        }
        let start =
            program.segments.iter().map(|segment| segment.addresses.end).fold(0, u32::max).next_multiple_of(PAGE);
        let limit = start.saturating_add(LARGEST_HEAP).min(top - STACK_BYTES);
        let has = |name: &str| program.symbol(name).is_some();
        let count = match program.symbol(HEAP_PEAK) {
            Some(word) => HeapCount::InWord(word.address),
            None if has(OUR_STACK) && !ALLOCATORS.into_iter().any(has) => HeapCount::ByBreak,
            None => HeapCount::Unknown,
        };
        let heap =
            Heap { count, region: memory.map(start..start, Rights::DATA), start, end: start, peak: start, limit };
        let first_stack_top = program.vectors.map_or(top - ARGUMENT_BYTES, |vectors| vectors.stack_top);
        let (cpu, bare_metal) = (Cpu::new(program.entry, first_stack_top), BareMetal::new(&program, core));
        let (exited, printed, is_rehearsal) = Default::default();
        Ok(Self { cpu, bare_metal, program, memory, exited, heap, first_stack_top, output, printed, is_rehearsal })
    }

    pub fn decode(&self, at: Location) -> Result<Instruction, Fault> {
        let set = self.program.instruction_set;
        if !self.memory.rights(at.address).is_some_and(|rights| rights.execute) {
            return Err(Fault::WildJump(at.address));
        }
        if !set.has_state(at.thumb) {
            return Err(Fault::MissingState(at, set.architecture));
        }
        Ok(set.decode(at, self.memory.read(at.address, 4)))
    }

    /// Whether an instruction can never change, so that it may be decoded or translated once.
    pub fn is_fixed(&self, instruction: &Instruction) -> bool {
        let first = instruction.at.address;
        [first, first + u32::from(instruction.size) - 1]
            .iter()
            .all(|byte| self.memory.rights(*byte) == Some(Rights::CODE))
    }

    /// The most that the heap has held. A program that keeps one in memory of its own tells nobody.
    pub fn heap_bytes(&self) -> Option<u32> {
        match self.heap.count {
            HeapCount::InWord(address) => Some(self.memory.read(address, 4)),
            HeapCount::ByBreak => Some(self.heap.peak - self.heap.start),
            HeapCount::Unknown => None,
        }
    }

    /// Where its size is unknown, the pages that the run touched in it still give a bound: all but the last are full.
    pub fn least_heap_bytes(&self, pages: impl Iterator<Item = u32>) -> u32 {
        let in_heap = pages.filter(|page| (self.heap.start..self.heap.limit).contains(&(page * PAGE)));
        let touched = in_heap.filter(|_| self.program.vectors.is_none()).count() as u32;
        self.heap_bytes().unwrap_or(touched.saturating_sub(1) * PAGE)
    }

    /// Our runtime's heap grows towards its stack.
    pub fn heap_bytes_below_stack(&self) -> u32 {
        self.heap_bytes().filter(|_| matches!(self.heap.count, HeapCount::InWord(_))).unwrap_or(0)
    }

    pub fn system_call(&mut self, immediate: u32, now: u64) -> Result<(), Fault> {
        let [first, second, third, ..] = self.cpu.registers;
        let number = match immediate {
            0 => self.cpu.registers[7],
            _ if immediate & !0xffff == OLD_ABI => immediate - OLD_ABI,
            _ => return Err(Fault::UnknownSystemCall(immediate)),
        };
        match number {
            EXIT | EXIT_GROUP => self.exit(first as i32)?,
            WRITE if matches!(first, 1 | 2) => self.cpu.registers[0] = self.write(second, third)?,
            WRITE => return Err(Fault::BadDescriptor(first)),
            BRK => self.cpu.registers[0] = self.set_break(first),
            CLOCK_GETTIME => self.cpu.registers[0] = self.tell_time(second, now).map(|()| 0)?,
            _ => return Err(Fault::UnknownSystemCall(number)),
        }
        Ok(())
    }

    pub fn exit(&mut self, status: i32) -> Result<(), Fault> {
        self.exited = true;
        (status == 0).then_some(()).ok_or(Fault::Exit(status))
    }

    /// Every clock gives the simulated time since the start.
    fn tell_time(&mut self, timespec: u32, now: u64) -> Result<(), Fault> {
        if self.is_rehearsal {
            return Err(Fault::NoClock);
        }
        let seconds = self.bare_metal.seconds_at(now);
        self.give(timespec, [seconds as u32, (1e9 * seconds.fract()) as u32].map(u32::to_le_bytes).as_flattened())
    }

    pub fn give(&mut self, address: u32, bytes: &[u8]) -> Result<(), Fault> {
        if !bytes.is_empty() {
            self.memory.check_all(address, bytes.len() as u32, true)?;
            self.memory.slice(address, bytes.len() as u32).copy_from_slice(bytes);
        }
        Ok(())
    }

    /// Neither a closed stream nor the limit may change what the program does, or what it costs.
    pub fn write(&mut self, address: u32, length: u32) -> Result<u32, Fault> {
        if length > 0 {
            self.memory.check_all(address, length, false)?;
        }
        let Some(room) = MOST_OUTPUT.checked_sub(self.printed) else { return Ok(length) };
        self.output.write_all(self.memory.slice(address, room.min(length.into()) as u32)).ok();
        self.printed += u64::from(length);
        if self.printed > MOST_OUTPUT && self.is_rehearsal {
            return Err(Fault::TooMuchOutput(MOST_OUTPUT));
        } else if self.printed > MOST_OUTPUT {
            writeln!(self.output, "\narmcycles: the program's output is cut at the limit of {} MiB", MOST_OUTPUT >> 20)
                .ok();
        }
        Ok(length)
    }

    /// Semihosting's start and end of the heap, and top and bottom of the stack. A zero leaves one to the program.
    pub fn lend_heap(&mut self) -> [u32; 4] {
        let (heap, top) = (&self.heap, self.first_stack_top);
        if self.program.vectors.is_some() {
            return [0, 0, top, 0];
        }
        self.memory.grow(heap.region, heap.limit);
        [heap.start, heap.limit, top, top.saturating_sub(STACK_BYTES - ARGUMENT_BYTES)]
    }

    /// Gives the new break, or the old one if it cannot move there.
    fn set_break(&mut self, end: u32) -> u32 {
        let heap = &mut self.heap;
        if matches!(heap.count, HeapCount::Unknown) {
            heap.count = HeapCount::ByBreak;
        }
        if (heap.start..=heap.limit).contains(&end) {
            self.memory.slice(end, heap.end.saturating_sub(end)).fill(0);
            self.memory.grow(heap.region, end.next_multiple_of(PAGE));
            (heap.end, heap.peak) = (end, heap.peak.max(end));
        }
        heap.end
    }
}
