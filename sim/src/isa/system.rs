//! M-profile's special registers, and the rare instructions that work on them.

use super::cpu::Cpu;
use super::instruction::{Reg, Width};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    /// A view of xPSR: with the flags, the number of the active exception, or both.
    Status {
        flags: bool,
        exception: bool,
    },
    Stack {
        process: bool,
    },
    Primask,
    Basepri,
    BasepriMax,
    Faultmask,
    Control,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    Read {
        special: Special,
        rd: Reg,
    },
    /// The last two fields say which parts of the status are written.
    Write {
        special: Special,
        rn: Reg,
        flags: bool,
        greater_or_equal: bool,
    },
    /// CPSID and CPSIE.
    Mask {
        masked: bool,
        interrupts: bool,
        faults: bool,
    },
    /// With no register, the comparison's result goes to the core's flags.
    ReadFloatStatus(Option<Reg>),
    WriteFloatStatus(Reg),
    LoadExclusive {
        width: Width,
        rt: Reg,
        rn: Reg,
        offset: u16,
    },
    StoreExclusive {
        width: Width,
        status: Reg,
        rt: Reg,
        rn: Reg,
        offset: u16,
    },
    ClearExclusive,
    DataBarrier,
    InstructionBarrier,
    WaitForInterrupt,
    Breakpoint(u8),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SystemRegisters {
    /// The number of the active exception; 0 in thread mode.
    pub exception: u8,
    pub primask: bool,
    pub faultmask: bool,
    pub basepri: u8,
    /// Whether SP is the process stack pointer. The other one is parked.
    pub on_process_stack: bool,
    pub parked_stack: u32,
    /// CONTROL without its choice of stack. Privilege is recorded, but nothing is withheld from a program without it.
    pub control: u32,
    /// Whether an LDREX still waits for its STREX.
    pub exclusive: bool,
}

const SELECTS_PROCESS_STACK: u32 = 2;

impl Special {
    pub fn from_number(number: u32) -> Option<Self> {
        Some(match number {
            0..=3 | 5..=7 => Self::Status { flags: number & 4 == 0, exception: number & 1 == 1 },
            8 | 9 => Self::Stack { process: number == 9 },
            16 => Self::Primask,
            17 => Self::Basepri,
            18 => Self::BasepriMax,
            19 => Self::Faultmask,
            20 => Self::Control,
            _ => return None,
        })
    }
}

impl Cpu {
    /// N, Z, C, V, Q and GE in their places.
    pub fn application_status(&self) -> u32 {
        let greater_or_equal = (0..4).fold(0, |bits, byte| bits | (self.greater_or_equal >> (8 * byte) & 1) << byte);
        self.flags() | u32::from(self.saturated) << 27 | greater_or_equal << 16
    }

    pub fn set_application_status(&mut self, word: u32, flags: bool, greater_or_equal: bool) {
        if flags {
            self.set_flags(word);
            self.saturated = word >> 27 & 1 == 1;
        }
        if greater_or_equal {
            self.greater_or_equal = u32::from_le_bytes([16, 17, 18, 19].map(|bit| 0xff * (word >> bit & 1) as u8));
        }
    }

    pub fn select_stack(&mut self, process: bool) {
        if self.system.on_process_stack != process {
            self.system.on_process_stack = process;
            let leaving = self.stack_pointer();
            let entering = std::mem::replace(&mut self.system.parked_stack, leaving);
            self.jump_stack(entering);
        }
    }

    pub fn read_special(&self, special: Special) -> u32 {
        let system = &self.system;
        match special {
            Special::Status { flags, exception } => {
                u32::from(flags) * self.application_status() + u32::from(exception) * u32::from(system.exception)
            }
            Special::Stack { process } if process == system.on_process_stack => self.stack_pointer(),
            Special::Stack { .. } => system.parked_stack,
            Special::Primask => system.primask.into(),
            Special::Basepri | Special::BasepriMax => system.basepri.into(),
            Special::Faultmask => system.faultmask.into(),
            Special::Control => system.control | if system.on_process_stack { SELECTS_PROCESS_STACK } else { 0 },
        }
    }

    /// The status is written by `set_application_status`.
    pub fn write_special(&mut self, special: Special, value: u32) {
        let system = &mut self.system;
        match special {
            Special::Stack { process } if process == system.on_process_stack => self.move_stack(value & !3),
            Special::Stack { .. } => system.parked_stack = value & !3,
            Special::Primask => system.primask = value & 1 == 1,
            Special::Basepri => system.basepri = value as u8,
            Special::BasepriMax if value as u8 != 0 && (system.basepri == 0 || (value as u8) < system.basepri) => {
                system.basepri = value as u8;
            }
            Special::Faultmask => system.faultmask = value & 1 == 1,
            Special::Control => {
                system.control = value & 0b101;
                if system.exception == 0 {
                    self.select_stack(value & SELECTS_PROCESS_STACK != 0);
                }
            }
            Special::Status { .. } | Special::BasepriMax => {}
        }
    }
}
