//! Follows a loop by its code alone, where its turns are too long or too varied to follow by their values.
//!
//! Every branch goes both ways, and a call through a pointer goes to every function whose address is held anywhere.
//! If no way then leads to an exit, a reset, another task or another endless loop, only a fault can leave the loop.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::console::{Library, Routine, LINUX_WRITE, SEMIHOSTING};
use super::pointers::{is_entry, Pointers};
use super::reach::leading_to;
use super::{Loop, Places};
use crate::exec::backtrace::SCRATCH;
use crate::isa::instruction::{AluOp, Instruction, Location, Operand, Operation, Reg, Width, LR, PC, SP};
use crate::isa::system::{Special, System};
use crate::isa::usage::bit;
use crate::machine::Machine;
use crate::timing::bits_of;

const MOST_STEPS: usize = 1 << 20;
const DEEPEST_CALLS: usize = 200;
const LONGEST_TABLE: u32 = 4096;
const SEMIHOSTING_EXITS: [u32; 2] = [0x18, 0x20];
const SEMIHOSTING_OPERATIONS: u32 = 0x32;
/// libgcc's helpers for a switch in Thumb-1, with the entries of the table that follows their call.
const SWITCHES: [(&str, Width); 4] = [
    ("__gnu_thumb1_case_uqi", Width::Byte),
    ("__gnu_thumb1_case_sqi", Width::SignedByte),
    ("__gnu_thumb1_case_uhi", Width::Half),
    ("__gnu_thumb1_case_shi", Width::SignedHalf),
];

/// The address of an instruction that may lead out of the loop, or that cannot be followed.
pub type WayOut = u32;
/// The registers that hold the same constant on every way to an instruction.
type Known = [Option<u32>; 15];

/// What can run from one place on, apart from the functions that it calls.
#[derive(Default)]
struct Body {
    next: BTreeMap<u32, BTreeSet<u32>>,
    returns: BTreeSet<u32>,
}

impl Body {
    /// An instruction from which no way leads to any of these.
    fn cut_off_from(&self, goals: &BTreeSet<u32>) -> Option<u32> {
        let steps = self.next.iter().flat_map(|(from, targets)| targets.iter().map(|to| (*from, *to)));
        let leading = leading_to(goals.iter().copied(), steps);
        self.next.keys().copied().find(|address| !(leading.contains(address) || goals.contains(address)))
    }
}

pub struct Outline {
    pub found: Loop,
    /// Where each turn begins.
    pub head: u32,
    body: Body,
}

impl Outline {
    /// Otherwise the work at that address may be over one day, and the loop go round without it.
    pub fn always_passes(&self, address: u32) -> bool {
        let (mut open, mut seen) = (vec![self.head], FxHashSet::default());
        while let Some(from) = open.pop() {
            let next = self.body.next.get(&from).filter(|_| from != address);
            open.extend(next.into_iter().flatten().filter(|to| seen.insert(**to)));
        }
        !seen.contains(&self.head) || address == self.head
    }
}

struct Walker<'a> {
    machine: &'a Machine,
    places: Places<'a>,
    library: Library,
    pointers: Option<Pointers>,
    /// With the first argument, if that may name an operation of the host.
    called: FxHashSet<(Location, Option<u32>)>,
    code: BTreeSet<u32>,
    steps: usize,
    depth: usize,
}

/// `start` lies in the loop's own function, and `handlers` are the entries of those that may come.
pub fn outline(machine: &Machine, start: Location, handlers: &[u32], places: Places) -> Result<Outline, WayOut> {
    let library = Library::of(machine, places.ends.iter().chain(places.boundaries));
    let (pointers, called, code, steps, depth) = Default::default();
    let mut walker = Walker { machine, places, library, pointers, called, code, steps, depth };
    // A compiler may have loaded that constant before the loop.
    if machine.cpu.registers.into_iter().any(asks_for_reset) {
        return Err(start.address);
    }
    let body = walker.walk(start, Known::default())?;
    body.returns.first().copied().or(body.cut_off_from(&[start.address].into())).map_or(Ok(()), Err)?;
    handlers.iter().try_for_each(|entry| walker.call(Location::from_pointer(*entry), None))?;
    let outermost: BTreeSet<u32> = body.next.keys().copied().collect();
    let crossed = places.boundaries.iter().copied().filter(|address| walker.code.contains(address)).collect();
    let head = first_reached(&outermost, start, machine).unwrap_or(start.address);
    let (code, waits_for, precision) = (walker.code, None, None);
    let found = Loop { code, outermost, crossed, waits_for, prints: true, precision, is_outlined: true };
    Ok(Outline { found, head, body })
}

/// The instruction of a loop that its function comes to first.
fn first_reached(members: &BTreeSet<u32>, inside: Location, machine: &Machine) -> Option<u32> {
    let function = machine.program.function_at(inside.address)?;
    let (mut open, mut seen) = (vec![Location::aligned(function.address, inside.thumb)], FxHashSet::default());
    while let Some(at) = open.pop() {
        if members.contains(&at.address) {
            return Some(at.address);
        }
        let is_new = at.address.wrapping_sub(function.address) < function.size && seen.insert(at.address);
        let Some(instruction) = machine.decode(at).ok().filter(|_| is_new) else { continue };
        let goes_on = !instruction.usage.branches() || instruction.is_conditional() || instruction.is_call();
        open.extend(instruction.direct_target().into_iter().chain(goes_on.then(|| instruction.next())));
    }
    None
}

/// It holds AIRCR's key and SYSRESETREQ, and perhaps a grouping of priorities.
fn asks_for_reset(word: u32) -> bool {
    word & !0x700 == 0x05fa_0004
}

fn forget(known: &mut Known, registers: u16) {
    bits_of((registers & !bit(PC)).into()).for_each(|register| known[register] = None);
}

impl Walker<'_> {
    fn walk(&mut self, start: Location, known: Known) -> Result<Body, WayOut> {
        let (mut body, mut open) = (Body::default(), vec![start]);
        let mut states = FxHashMap::from_iter([(start, known)]);
        while let Some(at) = open.pop() {
            self.steps += 1;
            if self.steps > MOST_STEPS || self.places.ends.contains(&at.address) {
                return Err(at.address);
            }
            self.code.insert(at.address);
            let mut known = states[&at];
            let (targets, may_return) = self.step(at, &mut known)?;
            body.returns.extend(may_return.then_some(at.address));
            body.next.entry(at.address).or_default().extend(targets.iter().map(|to| to.address));
            for to in targets {
                let before = states.get(&to).copied();
                let met = before.map_or(known, |old| std::array::from_fn(|r| old[r].filter(|_| old[r] == known[r])));
                open.extend((states.insert(to, met) != Some(met)).then_some(to));
            }
        }
        Ok(body)
    }

    /// It must return, whichever way it goes.
    fn call(&mut self, entry: Location, argument: Option<u32>) -> Result<(), WayOut> {
        let argument = argument.filter(|value| *value < SEMIHOSTING_OPERATIONS);
        if !self.called.insert((entry, argument)) {
            return Ok(());
        } else if self.depth == DEEPEST_CALLS {
            return Err(entry.address);
        }
        self.depth += 1;
        let body = self.walk(entry, std::array::from_fn(|register| argument.filter(|_| register == 0)))?;
        self.depth -= 1;
        body.cut_off_from(&body.returns).map_or(Ok(()), Err)
    }

    fn call_through(&mut self, pointer: Option<u32>, argument: Option<u32>) -> Result<(), WayOut> {
        let targets = pointer.map_or_else(|| self.pointers().functions.clone(), |pointer| [pointer].into());
        targets.into_iter().try_for_each(|pointer| self.call(Location::from_pointer(pointer), argument))
    }

    fn pointers(&mut self) -> &Pointers {
        self.pointers.get_or_insert_with(|| Pointers::of(self.machine))
    }

    fn name_at(&self, address: u32) -> &str {
        self.machine.program.function_at(address).map_or("", |function| &function.name)
    }

    /// Gives where the instruction may go on, and whether it may return instead.
    fn step(&mut self, at: Location, known: &mut Known) -> Result<(Vec<Location>, bool), WayOut> {
        if let Some(routine) = self.library.at(at.address) {
            if matches!(routine, Routine::Print { .. } | Routine::Put { .. }) {
                self.call(Location::aligned(self.library.write.ok_or(at.address)?, at.thumb), None)?;
            }
            return Ok((Vec::new(), true));
        }
        let instruction = self.machine.decode(at).ok().filter(|it| self.is_harmless(it, known)).ok_or(at.address)?;
        if !instruction.usage.branches() {
            self.follow_constants(&instruction, known)?;
            return Ok((vec![instruction.next()], false));
        }
        let (mut targets, may_return) = self.branch(&instruction, known)?;
        forget(known, instruction.usage.writes);
        targets.extend(instruction.is_conditional().then(|| instruction.next()));
        Ok((targets, may_return))
    }

    fn is_harmless(&self, instruction: &Instruction, known: &Known) -> bool {
        let stays = known[0].is_some_and(|operation| !SEMIHOSTING_EXITS.contains(&operation));
        match instruction.operation {
            Operation::Undefined => false,
            Operation::System(System::Breakpoint(number)) => u32::from(number) == SEMIHOSTING[0] && stays,
            Operation::System(System::Write { special: Special::Stack { .. } | Special::Control, .. }) => false,
            Operation::SystemCall(_) if self.machine.takes_faults() => false,
            Operation::SystemCall(0) => known[7] == Some(LINUX_WRITE),
            Operation::SystemCall(number) => number == SEMIHOSTING[usize::from(!instruction.at.thumb)] && stays,
            _ if instruction.usage.writes & bit(SP) == 0 || instruction.stack_step().is_some() => true,
            // A frame pointer may give the stack pointer back, but another stack or frame is another place.
            _ => instruction.usage.loads == 0 && !self.name_at(instruction.at.address).contains("longjmp"),
        }
    }

    fn follow_constants(&mut self, instruction: &Instruction, known: &mut Known) -> Result<(), WayOut> {
        let of = |register: Reg| known.get(usize::from(register)).copied().unwrap_or(Some(instruction.pc_value()));
        let result = match instruction.operation {
            Operation::Alu { op: AluOp::Mov, rd, operand: Operand::Immediate { value, .. }, .. } => Some((rd, value)),
            Operation::Alu { op: AluOp::Mov, rd, operand: operand @ Operand::Shifted { rm, .. }, .. } => {
                of(rm).filter(|_| operand == Operand::register(rm)).map(|value| (rd, value))
            }
            Operation::MoveTop { rd, value } => of(rd).map(|low| (rd, low & 0xffff | u32::from(value) << 16)),
            Operation::Transfer { load: true, width: Width::Word, rt, .. } => {
                let is_fixed = |address: &u32| self.machine.memory.rights(*address).is_some();
                instruction.literal_address().filter(is_fixed).map(|address| (rt, self.machine.memory.read(address, 4)))
            }
            _ => None,
        };
        let is_host_call =
            matches!(instruction.operation, Operation::SystemCall(_) | Operation::System(System::Breakpoint(_)));
        forget(known, instruction.usage.writes | u16::from(is_host_call));
        let Some((register, value)) = result else { return Ok(()) };
        known[usize::from(register)] = (!instruction.is_conditional()).then_some(value);
        if asks_for_reset(value) {
            return Err(instruction.at.address);
        }
        // It may be stored, and called from anywhere. A small number is likelier than the address of a function.
        let may_be_pointer = instruction.usage.loads > 0 || value > u16::MAX.into();
        if may_be_pointer && is_entry(value, self.machine) {
            self.call(Location::from_pointer(value), None)?;
        }
        Ok(())
    }

    fn branch(&mut self, instruction: &Instruction, known: &mut Known) -> Result<(Vec<Location>, bool), WayOut> {
        let (next, machine) = (instruction.next(), self.machine);
        // ARMv4 calls through a pointer by setting LR first.
        let calls = instruction.is_call() || !next.thumb && known[usize::from(LR)] == Some(next.address);
        let pointer = match instruction.operation {
            Operation::BranchExchange { rm, .. } => known.get(usize::from(rm)).copied().flatten(),
            _ => instruction.direct_target().map(Location::pointer),
        };
        if calls {
            let name = pointer.map_or("", |pointer| self.name_at(pointer & !1));
            if let Some((_, width)) = SWITCHES.into_iter().find(|(helper, _)| *helper == name) {
                return Ok((cases(next.address, width, machine), false));
            } else if name.starts_with("__gnu_thumb1_case") {
                return Err(instruction.at.address);
            }
            self.call_through(pointer, known[0])?;
            forget(known, SCRATCH);
            return Ok((vec![next], false));
        }
        match instruction.operation {
            _ if instruction.direct_target().is_some() => {
                Ok((instruction.direct_target().into_iter().collect(), false))
            }
            _ if instruction.is_return() => Ok((Vec::new(), true)),
            Operation::TableBranch { width, rn: PC, .. } => Ok((cases(instruction.pc_value(), width, machine), false)),
            Operation::BranchExchange { .. } => self.call_through(pointer, known[0]).map(|()| (Vec::new(), true)),
            Operation::Transfer { .. } | Operation::Alu { op: AluOp::Mov, .. } => {
                let labels = self.pointers().labels_around(instruction.at, machine);
                Some((labels, false)).filter(|(labels, _)| !labels.is_empty()).ok_or(instruction.at.address)
            }
            _ => Err(instruction.at.address),
        }
    }
}

/// The targets of a table of offsets in halfwords. It ends where the first case after it begins.
fn cases(table: u32, width: Width, machine: &Machine) -> Vec<Location> {
    let (mut targets, mut end) = (Vec::new(), table.saturating_add(LONGEST_TABLE));
    let mut entry = table;
    while entry < end && machine.memory.rights(entry).is_some() {
        let target = table.wrapping_add(width.extend(machine.memory.read(entry, width.bytes())) << 1);
        entry += width.bytes();
        // A byte may pad the table.
        if !(table..entry).contains(&target) {
            end = if target >= entry { end.min(target) } else { end };
            targets.push(Location::aligned(target, true));
        }
    }
    targets
}
