//! Follows secrets bit by bit through a run, and finds each branch, address and time that depends on one.

mod bits;
mod callers;
mod choices;
mod compute;
pub mod costs;
mod doubles;
mod extensions;
mod flags;
mod frames;
mod helium;
mod judge;
mod memory;
mod shadow;
mod sites;
#[cfg(test)]
mod soundness;
pub mod sources;
mod transfer;
mod trials;
mod v81m;

use std::io;
use std::ops::Range;

use serde_json::{json, Value};

use crate::isa::class::Class;
use crate::isa::cpu::Cpu;
use crate::isa::instruction::Instruction;
use crate::machine::exceptions::{Bank, Move};
use crate::machine::Machine;
use costs::Stopwatch;
use frames::{Context, Suspended};
use memory::SecretMemory;
use shadow::Registers;
use sites::{Comparison, Findings};
use sources::{Secrets, Sources};
use trials::Trials;

/// A program may choose its secret by this number, in ways that cannot be followed.
const INDEX_SYMBOL: &str = "armcycles_secret";

pub struct Tracker {
    /// The core as it was before the current instruction.
    before: Cpu,
    lacks_float_context: bool,
    registers: Registers,
    memory: SecretMemory,
    sources: Sources,
    context: Context,
    suspended: Suspended,
    trials: Trials,
    comparisons: [Option<Comparison>; 2],
    index_address: Option<u32>,
    reads_index: bool,
    operations: Vec<Findings>,
    operation: usize,
}

impl Tracker {
    /// Findings are kept apart for so many operations, and last for what lies between them.
    pub fn new(
        secrets: Secrets,
        operations: usize,
        stopwatch: Box<dyn Stopwatch>,
        machine: &mut Machine,
    ) -> io::Result<Self> {
        (machine.moves, machine.memory.written) = (Some(Vec::new()), Some(Vec::new()));
        let mut memory = SecretMemory::new()?;
        Ok(Self {
            before: machine.cpu.clone(),
            lacks_float_context: false,
            registers: Registers::default(),
            sources: Sources::new(secrets, &machine.program, &mut memory),
            memory,
            context: Context::default(),
            suspended: Suspended::default(),
            trials: Trials::new(stopwatch),
            comparisons: [None; 2],
            index_address: machine.program.symbol(INDEX_SYMBOL).map(|symbol| symbol.address),
            reads_index: false,
            operations: (0..=operations).map(|_| Findings::default()).collect(),
            operation: operations,
        })
    }

    pub fn begin_operation(&mut self, number: usize) {
        self.operation = number;
        self.sources.publish(&mut self.memory);
    }

    /// Must come before each instruction. So many have run.
    #[inline]
    pub fn prepare(&mut self, machine: &mut Machine, instructions: u64) {
        let cpu = &machine.cpu;
        if let Some((site, next, may_call)) = self.context.branch.take() {
            self.context.callers.follow_branch(site, next, may_call, cpu);
        }
        self.sources.end_leases(cpu, self.before.stack_pointer(), &mut self.memory);
        self.before.clone_from(cpu);
        self.lacks_float_context = machine.lacks_float_context();
        self.memory.instructions = instructions;
        machine.memory.written.iter_mut().for_each(Vec::clear);
    }

    /// Must follow each instruction, also one that aborted and so has not `run`.
    #[inline]
    pub fn follow(&mut self, machine: &mut Machine, run: Option<&Instruction>) {
        let moves = machine.moves.as_deref().unwrap_or_default();
        // Floating-point registers that were owed a save get it before the instruction.
        let is_lazy = matches!(moves.first(), Some(Move { bank: Bank::Float, to_memory: true, .. }));
        let (earlier, later) = moves.split_at(is_lazy.into());
        self.follow_moves(earlier);
        if let Some(instruction) = run {
            let passed = self.before.passes(instruction);
            if self.lacks_float_context && instruction.needs_fpu(passed) {
                self.begin_float_context();
            }
            self.follow_instruction(instruction, passed, machine);
            if passed && later.is_empty() && matches!(instruction.class, Class::SystemCall | Class::Breakpoint) {
                self.follow_host(machine.memory.written.as_deref().unwrap_or_default());
            }
        }
        self.follow_moves(later);
        machine.moves.iter_mut().for_each(Vec::clear);
    }

    pub fn report(&self, machine: &Machine) -> Value {
        let Self { memory, sources, operations, reads_index, .. } = self;
        json!({
            "operations": operations.iter().map(Findings::report).collect::<Value>(),
            "has_secrets": memory.has_had_secrets,
            "origins": memory.origins,
            "draws_random_bytes": sources.draws_random_bytes,
            "reads_index": reads_index,
            "flash": [machine.program.flash.start, machine.program.flash.end],
        })
    }

    /// A handler's first use of the FPU finds none of the interrupted code's flags or predication.
    #[cold]
    fn begin_float_context(&mut self) {
        (self.before.vpr, self.before.tail) = (0, 0);
        (self.registers.vpr, self.registers.float_status) = (0, 0);
    }

    #[inline]
    fn follow_moves(&mut self, moves: &[Move]) {
        for made in moves {
            self.trials.interrupt();
            self.suspended.follow(*made, &mut self.registers, &mut self.context, &mut self.memory.shadow);
        }
    }

    /// What the host answers is public.
    #[cold]
    fn follow_host(&mut self, written: &[Range<u32>]) {
        self.registers.core[0] = 0;
        for addresses in written {
            self.memory.set(addresses.clone(), false);
            self.memory.restore_variables(addresses.clone());
        }
    }
}
