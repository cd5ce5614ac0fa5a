//! The Cortex-M0+ and M0: one bus for code and data, and nothing overlaps.

use std::ops::Range;

use super::flash::{Flash, FlashState};
use crate::config::board::FlashMode;
use crate::config::{Core, CortexM0Config};
use crate::isa::class::Class;
use crate::isa::instruction::Instruction;
use crate::timing::memory::bus::Target;
use crate::timing::probe::Probe;
use crate::timing::{Cause, Hardware, Pipeline, Step};

pub struct CortexM0 {
    config: CortexM0Config,
    flash: Flash,
}

impl CortexM0 {
    pub fn new(core: &Core, config: CortexM0Config, flash: Range<u32>) -> Self {
        Self { config, flash: Flash::new(core, flash) }
    }

    /// The cycles beyond those of its fetch and its accesses.
    #[deny(clippy::wildcard_enum_match_arm)]
    fn further_cycles(&self, instruction: &Instruction) -> (u16, Cause) {
        use Class::*;
        let (refill, branches) = (u16::from(self.config.stages) - 1, u16::from(instruction.usage.branches()));
        match instruction.class {
            Alu | Branch | BranchExchange => (branches * refill, Cause::Branch),
            // The manuals give POP with the PC 3+N cycles on the M0+ and 4+N on the M0.
            TransferMultiple => (branches * (refill + 1), Cause::Branch),
            Multiply => (u16::from(self.config.multiply_cycles) - 1, Cause::Multiply),
            ReadSpecial | WriteSpecial | DataBarrier | InstructionBarrier => (refill, Cause::Issue),
            WaitForInterrupt => (1, Cause::Issue),
            ShiftByRegister | Transfer | Nop | MaskInterrupts | Breakpoint | SystemCall => (0, Cause::Issue),
            MultiplyAccumulate | MultiplyLong | MultiplyDsp | Divide | TransferWords | Exclusive | ClearExclusive
            | Swap | CompareBranch | TableBranch | IfThen | FloatMove | FloatMovePair | FloatArithmetic
            | FloatAccumulate | FloatDivide | Loop | Vector | VectorTransfer | Undefined => {
                unreachable!("ARMv6-M lacks these")
            }
        }
    }
}

fn spend(flash: &mut FlashState, cycles: u16, cause: Cause, hardware: &mut impl Hardware) {
    if cycles > 0 {
        hardware.elapse(cycles.into(), cause, 0);
        flash.pass(cycles.try_into().unwrap_or(u8::MAX));
    }
}

impl Pipeline for CortexM0 {
    type State = FlashState;

    const PREDICTS: bool = false;

    fn step(&self, flash: &mut FlashState, step: Step, hardware: &mut impl Hardware) {
        let (instruction, usage) = (step.instruction, step.instruction.usage);
        for halfword in 0..u32::from(instruction.size / 2) {
            let wait = self.flash.fetch(flash, instruction.at.address.wrapping_add(2 * halfword), hardware);
            spend(flash, wait.into(), Cause::Il1, hardware);
            spend(flash, 1, Cause::Issue, hardware);
        }
        if !step.passed {
            return;
        }
        let (on_bus, target) = self.flash.transfer(flash, step, hardware);
        let on_bus = on_bus + u16::from(target == Target::SlowRam);
        spend(flash, usage.accesses().into(), Cause::Issue, hardware);
        spend(flash, on_bus - u16::from(usage.accesses()), Cause::Dl1, hardware);
        let (cycles, cause) = self.further_cycles(instruction);
        spend(flash, cycles, cause, hardware);
    }

    fn restart(&self, flash: &mut FlashState, _: u16, vector: Option<u32>, hardware: &mut impl Hardware) -> u64 {
        *flash = FlashState::default();
        vector.map_or(0, |address| self.flash.fetch(&mut FlashState::default(), address, hardware)).into()
    }

    fn probe(&self, instruction: &Instruction) -> Probe {
        Probe { joins_words: self.flash.joins_words(instruction), ..Probe::default() }
    }

    fn set_flash_mode(&mut self, mode: FlashMode) {
        self.flash.set_mode(mode);
    }
}
