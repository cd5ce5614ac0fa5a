//! Entry to an exception's handler, and the return from it. Handlers do not nest.

use super::fault::Fault;
use super::nvic::{Exception, Nvic};
use super::Machine;
use crate::isa::features::Feature;
use crate::isa::instruction::{Location, LR};

const RETURN_TO_MAIN_STACK: u32 = 0xffff_fff9;
const RETURN_TO_PROCESS_STACK: u32 = 0xffff_fffd;
/// Then come the return address and xPSR.
const STACKED: [usize; 6] = [0, 1, 2, 3, 12, LR as usize];
const FRAME_BYTES: u32 = 32;
const THUMB_BIT: u32 = 1 << 24;
const FRAME_IS_PADDED: u32 = 1 << 9;

impl Machine {
    /// The first cycle, from `now` on, at which the program as it stands would be interrupted.
    #[inline]
    pub fn next_interrupt(&mut self, now: u64) -> Option<u64> {
        let system = &self.cpu.system;
        let is_open = system.exception == 0 && !system.primask && !system.faultmask;
        let is_taken =
            |nvic: &Nvic, exception| is_open && (system.basepri == 0 || nvic.priority(exception) < system.basepri);
        self.devices.next_request(now, is_taken)
    }

    /// Enters or leaves the handler if it is time to, and gives the cycles that this takes before the next fetch.
    #[inline]
    pub fn change_context(&mut self, now: u64) -> Result<Option<u64>, Fault> {
        // The manuals' latencies, 15 and 12, less the three cycles in which an M3 or M4 fetches the handler.
        let (cycles, pointer) = (if self.set.has(Feature::Mainline) { 9 } else { 15 }, self.cpu.at.pointer());
        if self.cpu.system.exception != 0 && [RETURN_TO_MAIN_STACK, RETURN_TO_PROCESS_STACK].contains(&pointer) {
            self.leave_handler(pointer == RETURN_TO_PROCESS_STACK).map(|()| Some(cycles - 2))
        } else if self.next_interrupt(now) == Some(now) {
            self.devices.nvic.acknowledge().map(|exception| self.enter_handler(exception).map(|()| cycles)).transpose()
        } else {
            Ok(None)
        }
    }

    fn enter_handler(&mut self, exception: Exception) -> Result<(), Fault> {
        let (cpu, vector) = (&mut self.cpu, self.devices.nvic.vector_table.wrapping_add(4 * u32::from(exception)));
        let (padding, if_then) = (cpu.stack_pointer() & 4, u32::from(cpu.at.if_then));
        let frame = cpu.stack_pointer().wrapping_sub(FRAME_BYTES + padding);
        let status = cpu.application_status() | THUMB_BIT | padding << 7 | (if_then & 3) << 25 | (if_then >> 2) << 10;
        self.memory.check_all(frame, FRAME_BYTES, true)?;
        self.memory.check(vector, false)?;
        let words = STACKED.map(|register| cpu.registers[register]).into_iter().chain([cpu.at.address, status]);
        for (word, index) in words.zip(0..) {
            self.memory.write(frame.wrapping_add(4 * index), 4, word);
        }
        cpu.adjust_stack(frame);
        cpu.registers[usize::from(LR)] =
            if cpu.system.on_process_stack { RETURN_TO_PROCESS_STACK } else { RETURN_TO_MAIN_STACK };
        cpu.select_stack(false);
        (cpu.system.exception, cpu.system.exclusive) = (exception, false);
        cpu.at = Location::from_pointer(self.memory.read(vector, 4));
        self.interrupted_floats = (cpu.float_registers, cpu.float_status);
        Ok(())
    }

    fn leave_handler(&mut self, to_process_stack: bool) -> Result<(), Fault> {
        let cpu = &mut self.cpu;
        cpu.select_stack(to_process_stack);
        let frame = cpu.stack_pointer();
        self.memory.check_all(frame, FRAME_BYTES, false)?;
        let word = |index: u32| self.memory.read(frame.wrapping_add(4 * index), 4);
        for (register, index) in STACKED.into_iter().zip(0..) {
            cpu.registers[register] = word(index);
        }
        let status = word(7);
        let if_then = (status >> 25 & 3 | status >> 8 & 0xfc) as u8;
        cpu.at = Location { if_then, ..Location::aligned(word(6), status & THUMB_BIT != 0) };
        cpu.set_application_status(status, true, true);
        cpu.adjust_stack(frame.wrapping_add(FRAME_BYTES + if status & FRAME_IS_PADDED == 0 { 0 } else { 4 }));
        (cpu.system.exception, cpu.system.exclusive, cpu.system.faultmask) = (0, false, false);
        (cpu.float_registers, cpu.float_status) = self.interrupted_floats;
        self.devices.nvic.active = 0;
        Ok(())
    }
}
