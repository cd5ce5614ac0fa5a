//! What the core pushes on entry to a handler, and pops on return.

use std::ops::Range;

use super::Stage;
use crate::isa::features::Feature;
use crate::isa::instruction::{Location, LR};
use crate::isa::system::SECURE_FLOATS;
use crate::isa::trap::{Abort, Use};
use crate::machine::controls::{Build, ALIGN_FRAMES, LAZY_SAVING, SAVE_IS_OWED};
use crate::machine::fault::Fault;
use crate::machine::Machine;

/// Then come the return address and xPSR.
pub const STACKED: [usize; 6] = [0, 1, 2, 3, 12, LR as usize];
const BASIC_BYTES: u32 = 32;
/// With s0 to s15, FPSCR, and VPR or a spare word.
const EXTENDED_BYTES: u32 = BASIC_BYTES + 72;
const THUMB_BIT: u32 = 1 << 24;
const HAS_SECURE_FLOATS: u32 = 1 << 20;
const IS_PADDED: u32 = 1 << 9;

/// EXC_RETURN: the value in LR that says where the frame is, and what it holds.
#[derive(Clone, Copy)]
pub struct ExceptionReturn(pub u32);

impl ExceptionReturn {
    const PROCESS_STACK: u32 = 1 << 2;
    const THREAD: u32 = 1 << 3;
    const BASIC: u32 = 1 << 4;
    const FIXED: u32 = 0xffff_ffe1;
    /// On ARMv8-M, these say that the handler and the stack are Secure.
    const SECURE: u32 = 0x41;

    fn new(build: &Build, to_thread: bool, to_process_stack: bool, is_extended: bool) -> Self {
        let fixed = Self::FIXED & !(u32::from(build.is_v8() && !build.is_secure) * Self::SECURE);
        let flags = [(to_thread, Self::THREAD), (to_process_stack, Self::PROCESS_STACK), (!is_extended, Self::BASIC)];
        Self(flags.into_iter().fold(fixed, |word, (is_set, bit)| word | (u32::from(is_set) * bit)))
    }

    pub fn to_thread(self) -> bool {
        self.0 & Self::THREAD != 0
    }

    pub fn to_process_stack(self) -> bool {
        self.0 & Self::PROCESS_STACK != 0
    }

    pub fn is_extended(self) -> bool {
        self.0 & Self::BASIC == 0
    }

    pub fn leaves_secure_state(self, build: &Build) -> bool {
        build.is_secure && self.0 >> 7 == Self::FIXED >> 7 && self.0 & Self::SECURE != Self::SECURE
    }

    pub fn is_defined(self, build: &Build) -> bool {
        let (to_thread, has_fpu) = (self.to_thread(), build.set.has(Feature::FloatRegisters));
        self.0 == Self::new(build, to_thread, to_thread && self.to_process_stack(), has_fpu && self.is_extended()).0
    }

    fn frame_bytes(self) -> u32 {
        if self.is_extended() {
            EXTENDED_BYTES
        } else {
            BASIC_BYTES
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bank {
    /// The `STACKED` registers, the return address and xPSR.
    Core,
    /// s0 to s15, FPSCR, and with Helium VPR.
    Float,
}

/// Registers that the core itself moved to or from consecutive words.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub bank: Bank,
    pub to_memory: bool,
    pub address: u32,
}

pub struct Pushed {
    pub bytes: Range<u32>,
    pub way_back: ExceptionReturn,
    /// They were saved at once, and not only given room.
    pub has_floats: bool,
}

impl Machine {
    pub(super) fn note_move(&mut self, bank: Bank, to_memory: bool, address: u32) {
        self.moves.iter_mut().for_each(|moves| moves.push(Move { bank, to_memory, address }));
    }

    fn admit_word(&self, address: u32, purpose: Use, privileged: bool) -> Result<(), Abort> {
        self.memory.check_protection(address, purpose, privileged)?;
        // A frame's words are aligned, so each lies in one memory.
        self.memory.check(address, purpose == Use::Store)
    }

    /// Stops at the first word that cannot be written.
    pub(super) fn store_words(&mut self, first: u32, words: &[u32], privileged: bool) -> Result<(), Abort> {
        let length = size_of_val(words) as u32;
        if self.memory.protection.is_none() && self.memory.is_one_open_region(first, length, true) {
            let places = self.memory.bytes_to_write(first, length).chunks_exact_mut(4);
            places.zip(words).for_each(|(place, word)| place.copy_from_slice(&word.to_le_bytes()));
            return Ok(());
        }
        (0..).map(|index| first.wrapping_add(4 * index)).zip(words).try_for_each(|(address, word)| {
            self.admit_word(address, Use::Store, privileged).map(|()| self.memory.write(address, 4, *word))
        })
    }

    pub(super) fn load_words<const N: usize>(&self, first: u32, privileged: bool) -> Result<[u32; N], Abort> {
        let addresses: [u32; N] = std::array::from_fn(|index| first.wrapping_add(4 * index as u32));
        if self.memory.protection.is_some() || !self.memory.is_one_open_region(first, 4 * N as u32, false) {
            addresses.iter().try_for_each(|address| self.admit_word(*address, Use::Load, privileged))?;
        }
        Ok(addresses.map(|address| self.memory.read(address, 4)))
    }

    /// A push that fails raises a fault, and still moves the stack pointer, but not past its limit.
    pub(super) fn push_frame(&mut self, now: u64) -> Result<Pushed, Fault> {
        let (cpu, controls) = (&self.cpu, &self.devices.controls);
        let (system, top, if_then) = (&cpu.system, cpu.stack_pointer(), u32::from(cpu.at.if_then));
        let way_back =
            ExceptionReturn::new(&self.build, system.exception == 0, system.on_process_stack, system.has_float_context);
        let padding = if controls.ccr & ALIGN_FRAMES != 0 || way_back.is_extended() { top & 4 } else { 0 };
        let frame = (top & !3).wrapping_sub(way_back.frame_bytes() + padding);
        let status = cpu.application_status()
            | (u32::from(cpu.at.thumb) * THUMB_BIT)
            | (u32::from(system.has_secure_floats) * HAS_SECURE_FLOATS)
            | (padding / 4 * IS_PADDED)
            | (if_then & 3) << 25
            | (if_then >> 2) << 10
            | u32::from(system.exception);
        let [r0, r1, r2, r3, r12, lr] = STACKED.map(|register| cpu.registers[register]);
        let words = [r0, r1, r2, r3, r12, lr, cpu.at.address, status];
        let has_floats = way_back.is_extended() && controls.fpccr & LAZY_SAVING == 0;
        let (privileged, floats) = (system.is_privileged(), frame.wrapping_add(BASIC_BYTES));
        let limit = system.limit_in_force();
        let mut outcome = Err(Abort::StackLimit(limit));
        if frame >= limit {
            self.note_move(Bank::Core, true, frame);
            outcome = self.store_words(frame, &words, privileged);
        }
        if has_floats {
            outcome = outcome.and_then(|()| self.save_floats(floats, privileged));
        } else if way_back.is_extended() {
            self.reserve_floats(floats);
        }
        if let Err(abort) = outcome {
            self.take_fault(abort, Stage::Entry, now)?;
        }
        self.cpu.adjust_stack(frame.max(limit));
        Ok(Pushed { bytes: frame.max(limit)..top, way_back, has_floats })
    }

    /// Floating-point registers that were never saved are still as they were.
    pub(super) fn must_restore_floats(&self, way_back: ExceptionReturn) -> bool {
        way_back.is_extended() && self.devices.controls.fpccr & SAVE_IS_OWED == 0
    }

    /// Changes nothing if it fails.
    pub(super) fn pop_frame(&mut self, way_back: ExceptionReturn) -> Result<Range<u32>, Abort> {
        self.follow_controls();
        let system = &self.cpu.system;
        let frame = if way_back.to_process_stack() { system.parked_stack } else { self.cpu.stack_pointer() };
        let privileged = !(way_back.to_thread() && system.unprivileged);
        let words @ [.., address, status] = self.load_words::<8>(frame, privileged)?;
        if way_back.to_thread() != (status & 0x1ff == 0) || status & 0x100 != 0 {
            return Err(Abort::BadReturn(way_back.0));
        }
        if self.must_restore_floats(way_back) {
            self.restore_floats(frame.wrapping_add(BASIC_BYTES), privileged)?;
        } else if way_back.is_extended() {
            self.devices.controls.fpccr &= !SAVE_IS_OWED;
        }
        self.note_move(Bank::Core, false, frame);
        let may_be_padded = self.devices.controls.ccr & ALIGN_FRAMES != 0 || way_back.is_extended();
        let padding = if may_be_padded && status & IS_PADDED != 0 { 4 } else { 0 };
        let (top, cpu) = (frame.wrapping_add(way_back.frame_bytes()) | padding, &mut self.cpu);
        cpu.select_stack(way_back.to_process_stack());
        cpu.adjust_stack(top);
        STACKED.into_iter().zip(words).for_each(|(register, word)| cpu.registers[register] = word);
        let if_then = if self.build.is_mainline() { (status >> 25 & 3 | status >> 8 & 0xfc) as u8 } else { 0 };
        // With no mask, those bits say where an LDM or STM goes on. Ours are never interrupted.
        let if_then = if if_then & 15 == 0 { 0 } else { if_then };
        cpu.at = Location { address: address & !1, thumb: status & THUMB_BIT != 0, if_then };
        cpu.set_application_status(status & self.set.application_status_bits(), true, true);
        (cpu.system.exception, cpu.system.has_float_context) = (status as u8, way_back.is_extended());
        cpu.system.has_secure_floats = status & HAS_SECURE_FLOATS != 0 && cpu.system.control_bits & SECURE_FLOATS != 0;
        Ok(frame..top)
    }
}
