//! The registers and flags of a running program.

use std::ops::Range;

use super::ieee::Status;
use super::instruction::{Condition, Instruction, Location, Operation, SP};
use super::system::SystemRegisters;
use super::v81m::Loop;

/// Translated code reads and writes the fields by offset.
#[derive(Clone, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Cpu {
    /// r0 to r14. The PC is in `at`.
    pub registers: [u32; 15],
    pub negative: bool,
    pub zero: bool,
    pub carry: bool,
    pub overflow: bool,
    pub at: Location,
    /// The lowest stack pointer since the last cut.
    pub stack_low: u32,
    /// A move of the stack pointer to anywhere else may be a switch of stacks or a longjmp, and sets `stack_jumped`.
    pub plain_stack_moves: Range<u32>,
    pub stack_jumped: bool,
    /// The Q flag.
    pub saturated: bool,
    /// The four GE flags, each as a byte of ones or zeros.
    pub greater_or_equal: u32,
    pub float_status: Status,
    pub float_registers: [u32; 32],
    pub system: SystemRegisters,
    pub vpr: u32,
    /// FPSCR.LTPSIZE, in a form that is 0 outside tail-predicated loops. See `tail_size` and `fpscr`.
    pub tail: u32,
    /// No part of the core: where translated code finds the addresses that a vector's transfer is timed by.
    pub timed_addresses: [u32; 16],
}

impl Cpu {
    pub fn new(entry: Location, stack_pointer: u32) -> Self {
        let mut cpu = Self { at: entry, stack_low: stack_pointer, ..Self::default() };
        cpu.adjust_stack(stack_pointer);
        cpu
    }

    pub fn stack_pointer(&self) -> u32 {
        self.registers[usize::from(SP)]
    }

    /// Sets the stack pointer to a value that may lie on another stack.
    pub fn move_stack(&mut self, pointer: u32) {
        if self.plain_stack_moves.contains(&pointer) {
            self.adjust_stack(pointer);
        } else {
            self.jump_stack(pointer);
        }
    }

    /// Leaves it to the machine to find out which stack the pointer is on.
    pub fn jump_stack(&mut self, pointer: u32) {
        self.stack_jumped |= pointer != self.stack_pointer();
        self.registers[usize::from(SP)] = pointer;
    }

    /// Sets the stack pointer to a value on the same stack.
    pub fn adjust_stack(&mut self, pointer: u32) {
        self.registers[usize::from(SP)] = pointer;
        self.stack_low = self.stack_low.min(pointer);
    }

    /// N, Z, C and V in the top four bits.
    pub fn flags(&self) -> u32 {
        [self.negative, self.zero, self.carry, self.overflow].iter().fold(0, |bits, flag| bits << 1 | u32::from(*flag))
            << 28
    }

    pub fn set_flags(&mut self, word: u32) {
        [self.negative, self.zero, self.carry, self.overflow] = [31, 30, 29, 28].map(|bit| word >> bit & 1 == 1);
    }

    pub fn passes(&self, instruction: &Instruction) -> bool {
        match instruction.operation {
            Operation::CompareBranch { rn, if_zero, .. } => (self.registers[usize::from(rn)] == 0) == if_zero,
            Operation::Loop(each @ (Loop::While { .. } | Loop::End { .. })) => each.branches(self),
            _ => self.satisfies(instruction.condition),
        }
    }

    /// Moves on past an instruction whose condition has failed. That is how WLS enters its loop, and LETP leaves one.
    #[inline]
    pub fn pass_over(&mut self, instruction: &Instruction) {
        self.at = instruction.next();
        if let Operation::Loop(each @ (Loop::While { .. } | Loop::End { .. })) = instruction.operation {
            each.go_on(self);
        }
    }

    #[inline]
    pub fn satisfies(&self, condition: Condition) -> bool {
        // A bit for each value of N, Z, C and V together, so that the host need not branch.
        const N: u16 = 0xff00;
        const Z: u16 = 0xf0f0;
        const C: u16 = 0xcccc;
        const V: u16 = 0xaaaa;
        const HI: u16 = C & !Z;
        const GT: u16 = !Z & !(N ^ V);
        const HOLDS: [u16; 15] = [Z, !Z, C, !C, N, !N, V, !V, HI, !HI, !(N ^ V), N ^ V, GT, !GT, u16::MAX];
        condition == Condition::Always || HOLDS[condition as usize] >> (self.flags() >> 28) & 1 == 1
    }
}
