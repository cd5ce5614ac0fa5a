//! The system control block: the core's identity, and the program's view of the interrupt controller.

use std::ops::Range;

use super::settings::Settings;
use super::{Device, Refusal, World, Written};
use crate::isa::features::Feature;
use crate::isa::InstructionSet;
use crate::machine::fault::Fault;
use crate::machine::nvic::SYSTICK;

const CPUID: u32 = 0xe000_ed00;
const ICSR: u32 = 0xe000_ed04;
const VTOR: u32 = 0xe000_ed08;
const AIRCR: u32 = 0xe000_ed0c;
const SCR: u32 = 0xe000_ed10;
const SHPR1: u32 = 0xe000_ed18;
const SHPR3: u32 = 0xe000_ed20;
pub const REGISTERS: Range<u32> = CPUID..SHPR3 + 4;

const SLEEP_ON_EXIT: u32 = 1 << 1;
const CLEAR_SYSTICK: u32 = 1 << 25;
const PEND_SYSTICK: u32 = 1 << 26;
const PEND_OTHERS: u32 = 1 << 28 | 1 << 31;
const RESET_REQUEST: u32 = 0x05fa_0004;

pub struct SystemControl {
    identity: u32,
    others: Settings,
}

impl SystemControl {
    pub fn new(set: InstructionSet) -> Self {
        let identity = match [Feature::Mainline, Feature::Dsp].map(|feature| set.has(feature)) {
            [false, _] => 0x410c_c601,
            [true, false] => 0x412f_c231,
            [true, true] => 0x410f_c241,
        };
        Self { identity, others: Settings::default() }
    }
}

/// SHPR1 begins with that of exception 4.
fn priorities<'a>(register: u32, world: &'a mut World) -> &'a mut [u8] {
    &mut world.nvic.priorities[(4 + register - SHPR1) as usize..][..4]
}

impl Device for SystemControl {
    fn read(&mut self, register: u32, world: &mut World) -> Result<u32, Refusal> {
        Ok(match register {
            CPUID => self.identity,
            ICSR => u32::from(world.nvic.active) | if world.nvic.pending.contains(&SYSTICK) { PEND_SYSTICK } else { 0 },
            VTOR => world.nvic.vector_table,
            SHPR1..=SHPR3 => priorities(register, world).iter().rfold(0, |word, byte| word << 8 | u32::from(*byte)),
            _ => self.others.read(register, world)?,
        })
    }

    fn write(&mut self, register: u32, written: Written, world: &mut World) -> Result<(), Refusal> {
        let word = written.over(self.read(register, world)?);
        match register {
            AIRCR if word & 0xffff_0004 == RESET_REQUEST => return Err(|_| Fault::Reset),
            SCR if word & SLEEP_ON_EXIT != 0 => return Err(Fault::UnmodelledRegister),
            ICSR if word & PEND_OTHERS != 0 => return Err(Fault::UnmodelledRegister),
            ICSR if word & CLEAR_SYSTICK != 0 => drop(world.nvic.pending.remove(&SYSTICK)),
            ICSR if word & PEND_SYSTICK != 0 => drop(world.nvic.pending.insert(SYSTICK)),
            CPUID | ICSR => {}
            VTOR => world.nvic.vector_table = word,
            SHPR1..=SHPR3 => priorities(register, world).copy_from_slice(&word.to_le_bytes()),
            _ => self.others.write(register, written, world)?,
        }
        Ok(())
    }
}
