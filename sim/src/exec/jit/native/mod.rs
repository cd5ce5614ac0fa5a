//! What the back ends that generate code have in common: its memory, and how it is entered, left and linked.

pub mod code_memory;
pub mod context;

use std::any::Any;
use std::io;

use super::backend::{Backend, Batch, Departure, Entry, World};
use super::ir::{Guard, Handover, Node};
use super::trace::Passage;
use crate::isa::instruction::Location;
use crate::measure::meter::AccessLog;
use code_memory::CodeMemory;
use context::{Context, Cursors, Gate};

const CODE_BYTES: usize = 24 << 20;
/// More than the longest translation.
const RESERVE_BYTES: usize = 1 << 18;
pub const JUMP_SLOTS: usize = 1 << 12;

#[cfg(target_arch = "aarch64")]
pub type ThisHost = super::a64::A64;
#[cfg(target_arch = "x86_64")]
pub type ThisHost = super::x64::X64;

/// An instruction set to compile for. Offsets count from the start of the `Gate`.
pub trait Host: Sized {
    /// Also gives the code of the `Gate`, and of the routines after it.
    fn new(has_intrinsics: bool) -> (Self, Vec<u8>);

    /// The code of a block that will stand at `origin`.
    fn emit(&self, tables: &mut Tables, origin: usize, start: Location, block: &[Node]) -> Vec<u8>;

    /// The last bytes of a direct exit's jump, which ends at `jump_end` and is to go to `target`.
    fn aim(jump_end: usize, target: usize) -> [u8; 4];
}

/// A way out of translated code.
#[derive(Clone, Copy)]
pub enum Exit {
    Interpret(Location),
    Spent(Location),
    Direct { to: Location, jump_end: usize },
    Indirect,
}

/// A rare path, whose code goes after its block's.
pub enum Detour<'a, Label> {
    Nodes(&'a [Node]),
    HandOver(Handover),
    /// `back` lies after the guard.
    AskForRoom {
        guard: &'a Guard,
        back: Label,
    },
    Exit(Exit),
}

/// A slot of the table in which indirect branches look their target up.
#[derive(Clone, Copy)]
#[repr(C)]
struct Jump {
    pointer: u64,
    translation: *const u8,
}

impl Jump {
    const NONE: Self = Self { pointer: u64::MAX, translation: std::ptr::null() };

    fn slot(pointer: u32) -> usize {
        pointer as usize / 2 % JUMP_SLOTS
    }
}

/// What translated code refers to.
#[derive(Default)]
pub struct Tables {
    exits: Vec<Exit>,
    /// One for each mode.
    jumps: Vec<Box<[Jump]>>,
    mode: usize,
    arguments: Vec<Box<dyn Any>>,
}

impl Tables {
    /// Gives the number that the `Gate` is to return for it.
    pub fn add_exit(&mut self, exit: Exit) -> u32 {
        self.exits.push(exit);
        self.exits.len() as u32 - 1
    }

    /// The address of this mode's `Jump`s.
    pub fn jumps(&self) -> u64 {
        self.jumps[self.mode].as_ptr() as u64
    }

    /// Gives an address at which it stays for as long as the translations do.
    pub fn keep<T: Any>(&mut self, argument: T) -> u64 {
        let argument = Box::new(argument);
        let address = std::ptr::from_ref(&*argument) as u64;
        self.arguments.push(argument);
        address
    }
}

pub struct Native<H> {
    host: H,
    code: CodeMemory,
    gate_end: usize,
    used: usize,
    tables: Tables,
}

impl<H: Host> Native<H> {
    pub fn new(has_intrinsics: bool) -> io::Result<Self> {
        let (host, gate) = H::new(has_intrinsics);
        let code = CodeMemory::new(CODE_BYTES, &gate)?;
        Ok(Self { host, code, gate_end: gate.len(), used: gate.len(), tables: Tables::default() })
    }
}

impl<H: Host> Backend for Native<H> {
    fn is_full(&self) -> bool {
        self.used + RESERVE_BYTES > CODE_BYTES
    }

    fn clear(&mut self) {
        (self.tables, self.used) = (Tables::default(), self.gate_end);
    }

    fn select(&mut self, mode: usize) {
        let jumps = &mut self.tables.jumps;
        jumps.resize_with(jumps.len().max(mode + 1), || vec![Jump::NONE; JUMP_SLOTS].into());
        self.tables.mode = mode;
    }

    fn compile(&mut self, start: Location, block: Vec<Node>) -> Entry {
        let origin = self.used.next_multiple_of(32);
        let code = self.host.emit(&mut self.tables, origin, start, &block);
        self.used = origin + code.len();
        self.code.write(origin, &code);
        Entry(origin)
    }

    fn link(&mut self, exit: usize, to: Location, entry: Entry) {
        let Tables { exits, jumps, mode, .. } = &mut self.tables;
        match exits[exit] {
            Exit::Direct { jump_end, .. } => self.code.write(jump_end - 4, &H::aim(jump_end, entry.0)),
            _ => {
                let jump = Jump { pointer: to.pointer().into(), translation: self.code.address_of(entry.0) };
                jumps[*mode][Jump::slot(to.pointer())] = jump;
            }
        }
    }

    fn run(
        &mut self,
        entry: Entry,
        effort: u32,
        world: &mut World,
        passages: &mut [Passage],
        log: &mut AccessLog,
    ) -> Batch {
        let (passages, accesses) = (passages.as_mut_ptr(), log.entries[log.length..].as_mut_ptr());
        let mut context = Context {
            cpu: world.cpu,
            memory: world.memory.base(),
            rooms: world.rooms.base(),
            trail: Cursors::of(world.trail),
            world,
            passages,
            effort_left: i64::from(effort) - 1,
            accesses,
            pointer: 0,
        };
        // SAFETY: the gate is at offset 0 and `entry` is a translation. Translated code touches only the context, the
        // CPU, the jump table, `memory` and `rooms` as far as a 32-bit address reaches, and the logs, which have room.
        let (exit, passage_count, access_count) = unsafe {
            let gate = std::mem::transmute::<*const u8, Gate>(self.code.address_of(0));
            let exit = gate(&mut context, self.code.address_of(entry.0)) as usize;
            (exit, context.passages.offset_from(passages), context.accesses.offset_from(accesses))
        };
        context.trail.hand_back(world.trail);
        log.length += access_count as usize;
        let (at, departure) = match self.tables.exits[exit] {
            Exit::Interpret(at) => (at, Departure::Interpret),
            Exit::Spent(at) => (at, Departure::Spent),
            Exit::Direct { to, .. } => (to, Departure::Jump(exit)),
            Exit::Indirect => (Location::from_pointer(context.pointer), Departure::Jump(exit)),
        };
        world.cpu.at = at;
        Batch {
            departure,
            passages: passage_count as usize,
            effort: (i64::from(effort) - 1 - context.effort_left) as u32,
        }
    }
}
