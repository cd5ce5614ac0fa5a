//! The registers of a Cortex-M core itself: the cycle counter, SysTick, and those that start-up code sets.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::config::Core;
use crate::fault::Fault;
use crate::isa::Architecture;

/// From here up a microcontroller has devices, not memory.
pub const FIRST_DEVICE: u32 = 0x4000_0000;
const CORE_REGISTERS: Range<u32> = 0xe000_0000..0xe004_0000;

const DWT_CTRL: u32 = 0xe000_1000;
const DWT_CYCCNT: u32 = 0xe000_1004;
const SYST_CSR: u32 = 0xe000_e010;
const SYST_RVR: u32 = 0xe000_e014;
const SYST_CVR: u32 = 0xe000_e018;
const CPUID: u32 = 0xe000_ed00;
const ICSR: u32 = 0xe000_ed04;
const VTOR: u32 = 0xe000_ed08;
const AIRCR: u32 = 0xe000_ed0c;
const SCR: u32 = 0xe000_ed10;
const SHPR3: u32 = 0xe000_ed20;

const ENABLE: u32 = 1;
const TICKINT: u32 = 1 << 1;
const CORE_CLOCK: u32 = 1 << 2;
const COUNTFLAG: u32 = 1 << 16;
const SLEEP_ON_EXIT: u32 = 1 << 1;
const CLEAR_SYSTICK: u32 = 1 << 25;
const PEND_SYSTICK: u32 = 1 << 26;
const PEND_OTHERS: u32 = 1 << 28 | 1 << 31;
const RESET_REQUEST: u32 = 0x05fa_0004;

/// Registers that hold what is written, and change no count of a program that takes no exception but SysTick's.
const SETTINGS: [Range<u32>; 13] = [
    0xe000_0e00..0xe000_1000, // ITM: enables and lock
    0xe000_1fb0..0xe000_1fb8, // the DWT's lock
    0xe000_e01c..0xe000_e020, // SysTick's calibration
    0xe000_e100..0xe000_e120, // NVIC: enable
    0xe000_e180..0xe000_e1a0, // NVIC: disable
    0xe000_e280..0xe000_e2a0, // NVIC: clear pending
    0xe000_e400..0xe000_e4f0, // NVIC: priorities
    0xe000_ed08..0xe000_ed40, // VTOR to the faults' status
    0xe000_ed88..0xe000_ed8c, // CPACR
    0xe000_ed90..0xe000_edbc, // MPU
    0xe000_edf0..0xe000_edf4, // DHCSR
    0xe000_edfc..0xe000_ee00, // DEMCR
    0xe000_ef34..0xe000_ef38, // FPCCR
];

/// SysTick as it was in the cycle `since`.
#[derive(Default)]
struct SysTick {
    control: u32,
    reload: u32,
    value: u32,
    since: u64,
    pending: bool,
    /// The core's cycles in one of the reference clock. 1 where there is none.
    divider: u32,
}

impl SysTick {
    fn is_running(&self) -> bool {
        self.control & ENABLE != 0
    }

    fn cycles_per_step(&self) -> u64 {
        if self.control & CORE_CLOCK == 0 {
            self.divider.into()
        } else {
            1
        }
    }

    /// The cycle in which it next counts from 1 to 0.
    fn next_wrap(&self) -> Option<u64> {
        let steps = if self.value == 0 && self.reload > 0 { self.reload + 1 } else { self.value };
        let step = self.cycles_per_step();
        (self.is_running() && steps > 0).then(|| (self.since / step + u64::from(steps)) * step)
    }

    fn advance(&mut self, now: u64) {
        if let Some(wrap) = self.next_wrap() {
            let period = u64::from(self.reload) + 1;
            let [now, since, wrap] = [now, self.since, wrap].map(|cycle| cycle / self.cycles_per_step());
            if now >= wrap {
                self.control |= COUNTFLAG;
                self.pending |= self.control & TICKINT != 0;
                self.value = ((period - (now - wrap) % period) % period) as u32;
            } else if now > since {
                self.value = (wrap - now) as u32;
            }
        }
        self.since = self.since.max(now);
    }
}

pub struct Devices {
    architecture: Architecture,
    /// The cycle counter: its value while stopped, or else what the clock is ahead of it.
    counter: u32,
    systick: SysTick,
    stored: BTreeMap<u32, u32>,
    pub active_exception: u8,
}

impl Devices {
    /// The cycle counter runs from reset, as it does under a debugger.
    pub fn new(core: &Core, vector_table: u32) -> Self {
        let architecture = core.architecture;
        let identity = match architecture {
            Architecture::V6M => 0x410c_c601,
            Architecture::V7M => 0x412f_c231,
            _ => 0x410f_c241,
        };
        let stored = [(DWT_CTRL, ENABLE), (VTOR, vector_table), (CPUID, identity)].into();
        let divider = core.board.and_then(|board| board.systick_divider).unwrap_or(1).max(1);
        Self {
            architecture,
            counter: 0,
            systick: SysTick { divider, ..SysTick::default() },
            stored,
            active_exception: 0,
        }
    }

    fn stored(&self, register: u32) -> u32 {
        self.stored.get(&register).copied().unwrap_or(0)
    }

    pub fn vector_table(&self) -> u32 {
        self.stored(VTOR)
    }

    pub fn systick_priority(&self) -> u8 {
        (self.stored(SHPR3) >> 24) as u8
    }

    /// Turns the counter's value into what `counter` holds, and back.
    fn counter_at(&self, word: u32, now: u64) -> u32 {
        if self.stored(DWT_CTRL) & ENABLE == 0 {
            word
        } else {
            (now as u32).wrapping_sub(word)
        }
    }

    /// Refuses an address that is no modelled register of the core.
    pub fn check(&self, address: u32) -> Result<(), Fault> {
        let register = address & !3;
        if !CORE_REGISTERS.contains(&address) {
            return Err(Fault::Peripheral(address));
        } else if register == DWT_CYCCNT && self.architecture == Architecture::V6M {
            return Err(Fault::NoCycleCounter(address));
        }
        let known = [DWT_CTRL, DWT_CYCCNT, SYST_CSR, SYST_RVR, SYST_CVR, CPUID, ICSR].contains(&register)
            || SETTINGS.iter().any(|registers| registers.contains(&register));
        known.then_some(()).ok_or(Fault::UnmodelledRegister(address))
    }

    /// Changes nothing that the program can see.
    pub fn peek(&mut self, address: u32, bytes: u32, now: u64) -> u32 {
        self.systick.advance(now);
        let word = match address & !3 {
            DWT_CYCCNT => self.counter_at(self.counter, now),
            SYST_CSR => self.systick.control,
            SYST_RVR => self.systick.reload,
            SYST_CVR => self.systick.value,
            ICSR => u32::from(self.active_exception) | if self.systick.pending { PEND_SYSTICK } else { 0 },
            register => self.stored(register),
        };
        word >> (8 * (address % 4)) & u32::MAX >> (32 - 8 * bytes)
    }

    pub fn read(&mut self, address: u32, bytes: u32, now: u64) -> u32 {
        let value = self.peek(address, bytes, now);
        if address & !3 == SYST_CSR {
            self.systick.control &= !COUNTFLAG;
        }
        value
    }

    pub fn write(&mut self, address: u32, bytes: u32, value: u32, now: u64) -> Result<(), Fault> {
        let (register, shift) = (address & !3, 8 * (address % 4));
        let mask = u32::MAX >> (32 - 8 * bytes) << shift;
        let word = self.peek(register, 4, now) & !mask | value << shift & mask;
        match register {
            DWT_CTRL => {
                let count = self.counter_at(self.counter, now);
                self.stored.insert(register, word);
                self.counter = self.counter_at(count, now);
            }
            DWT_CYCCNT => self.counter = self.counter_at(word, now),
            // With no reference clock, the choice of the core's clock is fixed.
            SYST_CSR => {
                let clock = if self.systick.divider == 1 { CORE_CLOCK } else { word & CORE_CLOCK };
                self.systick.control = self.systick.control & COUNTFLAG | word & (ENABLE | TICKINT) | clock
            }
            SYST_RVR => self.systick.reload = word & 0x00ff_ffff,
            SYST_CVR => (self.systick.value, self.systick.control) = (0, self.systick.control & !COUNTFLAG),
            AIRCR if word & 0xffff_0004 == RESET_REQUEST => return Err(Fault::Reset),
            ICSR if word & PEND_OTHERS != 0 => return Err(Fault::UnmodelledRegister(address)),
            ICSR => {
                self.systick.pending = (self.systick.pending || word & PEND_SYSTICK != 0) && word & CLEAR_SYSTICK == 0
            }
            SCR if word & SLEEP_ON_EXIT != 0 => return Err(Fault::UnmodelledRegister(address)),
            CPUID => {}
            _ => drop(self.stored.insert(register, word)),
        }
        Ok(())
    }

    /// The first cycle, from `now` on, in which SysTick's interrupt is pending.
    #[inline]
    pub fn next_interrupt(&mut self, now: u64) -> Option<u64> {
        if self.systick.control & TICKINT == 0 && !self.systick.pending {
            return None;
        }
        self.systick.advance(now);
        if self.systick.pending {
            Some(now)
        } else {
            self.systick.next_wrap()
        }
    }

    pub fn acknowledge_interrupt(&mut self, exception: u8) {
        (self.systick.pending, self.active_exception) = (false, exception);
    }
}
