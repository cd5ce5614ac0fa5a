//! The calls that are under way. Each function's code shows where it keeps its return address, so no debug
//! information is needed.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::isa::cpu::Cpu;
use crate::isa::execute::{execute, Bus};
use crate::isa::instruction::{Instruction, Location, Reg, LR, SP};
use crate::isa::trap::Abort;
use crate::isa::usage::bit;
use crate::machine::exceptions::FIRST_RETURN;
use crate::machine::Machine;

const MOST_FRAMES: usize = 200;
const LONGEST_FUNCTION: usize = 1 << 17;
/// Made-up values for a function's first stack pointer, and for its other registers, by their numbers.
const TOP: u32 = 0xa000_0000;
const TAG: u32 = 0xcafe_0000;
const FRAME_POINTERS: [Reg; 2] = [7, 11];
/// A call may change r0 to r3, r12 and LR.
pub const SCRATCH: u16 = 0x500f;

pub struct Frame {
    /// Of the call, or of the instruction that was running.
    pub address: u32,
    /// The frame before it is a handler's.
    pub was_interrupted: bool,
}

/// What a function has done to its stack by some instruction.
#[derive(Clone)]
struct Progress {
    cpu: Cpu,
    unknown: u16,
    /// Where each register's first value has been saved.
    slots: [Option<u32>; 15],
}

/// A frame at some instruction, in bytes below the function's first stack pointer.
#[derive(Clone, Copy)]
struct Layout {
    /// A register that points into it.
    anchor: (Reg, u32),
    link: Option<u32>,
    frame_pointers: [Option<u32>; 2],
}

/// Those that have been worked out. They do not follow code that is rewritten.
#[derive(Default)]
pub struct Layouts(FxHashMap<Location, Option<Layout>>);

struct Watcher<'a> {
    machine: &'a Machine,
    slots: &'a mut [Option<u32>; 15],
}

impl Bus for Watcher<'_> {
    fn load(&mut self, address: u32, bytes: u32) -> Result<u32, Abort> {
        Ok(self.machine.memory.rights(address).map_or(0, |_| self.machine.memory.read(address, bytes)))
    }

    fn store(&mut self, address: u32, _: u32, value: u32) -> Result<(), Abort> {
        if let Some(slot) = self.slots.get_mut(value.wrapping_sub(TAG) as usize).filter(|_| is_in_frame(address)) {
            slot.get_or_insert(address);
        }
        Ok(())
    }
}

fn is_in_frame(address: u32) -> bool {
    TOP.wrapping_sub(address) < 1 << 28
}

impl Progress {
    fn at_entry(entry: Location) -> Self {
        let mut cpu = Cpu { registers: std::array::from_fn(|number| TAG + number as u32), ..Cpu::new(entry, TOP) };
        cpu.adjust_stack(TOP);
        Self { cpu, unknown: 0, slots: [None; 15] }
    }

    fn value(&self, register: Reg) -> Option<u32> {
        let value = self.cpu.registers[usize::from(register)];
        (self.unknown & bit(register) == 0 && is_in_frame(value)).then_some(value)
    }

    fn layout(&self) -> Option<Layout> {
        let anchor_of = |register| Some((register, TOP - self.value(register)?));
        let saved = |register: Reg| {
            let slot = self.slots[usize::from(register)].filter(|slot| self.value(SP).is_none_or(|it| *slot >= it));
            Some(TOP - slot?)
        };
        let anchor = [SP].into_iter().chain(FRAME_POINTERS).find_map(anchor_of)?;
        Some(Layout { anchor, link: saved(LR), frame_pointers: FRAME_POINTERS.map(saved) })
    }

    /// Takes in an instruction that does not branch.
    fn run(&mut self, instruction: &Instruction, machine: &Machine) {
        let usage = instruction.usage;
        let is_literal = instruction.addressing().is_some_and(|addressing| addressing.is_literal());
        let inputs = if usage.accesses() > 0 { usage.address } else { usage.reads };
        let lost = match inputs & self.unknown {
            0 if usage.loads == 0 || is_literal => 0,
            0 => usage.writes & !usage.moved_base,
            _ => usage.writes,
        };
        execute(machine.set, instruction, &mut self.cpu, &mut Watcher { machine, slots: &mut self.slots }).ok();
        self.unknown = self.unknown & !usage.writes | lost;
    }
}

/// Walks from the function's entry to the instruction. One behind a table of jumps is taken to be as that jump is.
fn progress_at(at: Location, machine: &Machine) -> Option<Progress> {
    let function_at = |address| machine.program.function_at(address).map(|symbol| symbol.address);
    let start = function_at(at.address)?;
    let is_inside = |target: &Location| function_at(target.address) == Some(start);
    let mut open = VecDeque::from([Progress::at_entry(Location::aligned(start, at.thumb))]);
    let (mut seen, mut at_switch) = (FxHashSet::default(), None);
    while let Some(mut progress) = open.pop_front().filter(|_| seen.len() < LONGEST_FUNCTION) {
        let here = Some(progress.cpu.at).filter(|here| is_inside(here) && seen.insert(here.address));
        let Some(instruction) = here.and_then(|here| machine.decode(here).ok()) else { continue };
        let (usage, next) = (instruction.usage, instruction.next());
        // ARMv4 calls through a pointer by setting LR first.
        let calls =
            instruction.is_call() || usage.branches() && progress.cpu.registers[usize::from(LR)] == next.address;
        if instruction.addresses().contains(&at.address) {
            return Some(progress);
        } else if !usage.branches() && !instruction.is_conditional() {
            progress.run(&instruction, machine);
        } else if usage.branches() && usage.reads & (bit(SP) | bit(LR)) == 0 {
            let may_be_switch = calls || instruction.direct_target().is_none();
            at_switch = may_be_switch.then(|| progress.clone()).or(at_switch);
        }
        if let Some(at) = instruction.direct_target().filter(|target| is_inside(target) && target.address != start) {
            open.push_front(Progress { cpu: Cpu { at, ..progress.cpu.clone() }, ..progress });
        }
        progress.cpu.at = next;
        if calls {
            // What follows a call that never returns belongs to another way, which should come first.
            open.push_back(Progress { unknown: progress.unknown | SCRATCH, ..progress });
        } else if !usage.branches() || instruction.is_conditional() {
            open.push_front(progress);
        }
    }
    at_switch
}

fn word_at(address: u32, machine: &Machine) -> Option<u32> {
    machine.memory.check_all(address, 4, false).ok().map(|()| machine.memory.read(address, 4))
}

/// Makes the registers those of the caller, and gives the return address.
fn leave_function(cpu: &mut Cpu, knows_link: bool, machine: &Machine, layouts: &mut Layouts) -> Option<u32> {
    let Layout { anchor: (anchor, depth), link, frame_pointers } =
        (*layouts.0.entry(cpu.at).or_insert_with(|| progress_at(cpu.at, machine)?.layout()))?;
    let top = cpu.registers[usize::from(anchor)].wrapping_add(depth);
    let saved = |slot: Option<u32>| word_at(top.wrapping_sub(slot?), machine);
    for (register, slot) in FRAME_POINTERS.into_iter().zip(frame_pointers) {
        cpu.registers[usize::from(register)] = saved(slot).unwrap_or(cpu.registers[usize::from(register)]);
    }
    cpu.registers[usize::from(SP)] = top;
    saved(link).or(knows_link.then_some(cpu.registers[usize::from(LR)]))
}

fn leave_handler(cpu: &mut Cpu, way_back: u32, machine: &Machine) -> Option<()> {
    let frame = if way_back & 4 != 0 { cpu.system.parked_stack } else { cpu.stack_pointer() };
    let word = |number: u32| word_at(frame.wrapping_add(4 * number), machine);
    let bytes = if way_back & 0x10 != 0 { 32 } else { 104 } + (word(7)? >> 7 & 4);
    (cpu.registers[usize::from(LR)], cpu.registers[usize::from(SP)]) = (word(5)?, frame.wrapping_add(bytes));
    (cpu.at, cpu.system.exception) = (Location::aligned(word(6)?, true), word(7)? as u8);
    Some(())
}

pub fn call_before(link: u32, machine: &Machine) -> Option<Location> {
    let next = Location::from_pointer(link);
    let before = [4, 2].map(|size| machine.decode(Location::aligned(next.address.wrapping_sub(size), next.thumb)).ok());
    let is_it = |last: &Instruction| last.next().address == next.address && last.usage.branches();
    before.into_iter().flatten().find(is_it).map(|call| call.at)
}

/// The innermost first, at `blamed`. It stops where the stack gives no caller that can be trusted.
pub fn backtrace(cpu: &Cpu, blamed: u32, machine: &Machine, layouts: &mut Layouts) -> Vec<Frame> {
    let mut frames = vec![Frame { address: blamed, was_interrupted: false }];
    let (mut cpu, mut knows_link) = (cpu.clone(), true);
    if cpu.at.address != blamed {
        let at = Location::aligned(blamed, cpu.at.thumb || !machine.set.has_state(false));
        match machine.decode(at) {
            // It has run, so the stack is no longer its function's.
            Ok(last) if last.usage.writes & bit(SP) != 0 => return frames,
            last => (cpu.at, knows_link) = (at, !last.is_ok_and(|last| last.is_call())),
        }
    }
    while let Some(link) = leave_function(&mut cpu, knows_link, machine, layouts).filter(|_| frames.len() < MOST_FRAMES)
    {
        let was_interrupted = link >= FIRST_RETURN && cpu.system.exception != 0;
        let caller = match was_interrupted {
            true => leave_handler(&mut cpu, link, machine).map(|()| cpu.at),
            false => call_before(link, machine),
        };
        let Some(at) = caller else { break };
        (cpu.at, knows_link) = (at, was_interrupted);
        frames.push(Frame { address: at.address, was_interrupted });
    }
    frames
}
