//! The core's settings and fault status, which the program sees as registers and the exception model acts on.

use super::mpu::{self, Mpu, Protection};
use super::profiling::Profiling;
use crate::config::{Core, PipelineConfig};
use crate::isa::features::Feature;
use crate::isa::system::{SystemRegisters, FLOAT_CONTEXT, SECURE_FLOATS, SELECTS_PROCESS_STACK, UNPRIVILEGED};
use crate::isa::InstructionSet;
use crate::machine::nvic::MOST_INTERRUPTS;
use crate::machine::Machine;

/// ACTLR's DISDEFWBUF.
pub const WRITE_BUFFER_OFF: u32 = 1 << 1;

/// CCR's bits.
pub const THREAD_WITH_ACTIVE_HANDLERS: u32 = 1;
pub const USER_MAY_PEND: u32 = 1 << 1;
pub const TRAP_UNALIGNED: u32 = 1 << 3;
pub const TRAP_DIVISION: u32 = 1 << 4;
pub const IGNORE_BUS_FAULTS: u32 = 1 << 8;
pub const ALIGN_FRAMES: u32 = 1 << 9;
pub const DATA_CACHE_ON: u32 = 1 << 16;
pub const CODE_CACHE_ON: u32 = 1 << 17;
pub const PREDICTS_BRANCHES: u32 = 1 << 18;
pub const CACHES_LOOPS: u32 = 1 << 19;
const IGNORE_STACK_LIMITS: u32 = 1 << 10;

/// FPCCR's bits.
pub const SAVE_IS_OWED: u32 = 1;
pub const OWED_BY_USER: u32 = 1 << 1;
pub const FLOATS_ARE_SECURE: u32 = 1 << 2;
pub const ROOM_IS_PAST_LIMIT: u32 = 1 << 9;
pub const CLEAR_ON_RETURN: u32 = 1 << 28;
pub const LAZY_SAVING: u32 = 1 << 30;
pub const AUTOMATIC_SAVING: u32 = 1 << 31;

/// CPACR's fields for the FPU.
pub const FLOAT_ACCESS: u32 = 0xf << 20;

/// What the maker of a chip chooses for its core.
#[derive(Clone, Copy)]
pub struct Build {
    pub set: InstructionSet,
    /// A Cortex-M0, with a stage more than the M0+, no MPU and no unprivileged code.
    pub is_plain_m0: bool,
    pub is_m7: bool,
    pub is_m55: bool,
    /// Its caches work only while CCR says so. That is so for firmware on a board that lets it set its own speed.
    pub switches_caches: bool,
    /// The same for its cache of a loop's end, and for the FPU's part in long shifts, which CPACR decides.
    pub switches_loops: bool,
    /// ACTLR can turn its write buffer off.
    pub switches_write_buffer: bool,
    pub interrupts: u32,
    /// The bits of a priority that exist.
    pub priority_mask: u8,
    pub has_mpu: bool,
    pub has_bit_band: bool,
    /// It has ARMv8-M's Security Extension, and so runs in the Secure state.
    pub is_secure: bool,
    /// The bits of CPACR that exist.
    pub coprocessor_access: u32,
    /// The program has a vector table, and so finds the core as a reset leaves it. Any other finds it ready for use.
    pub starts_from_reset: bool,
}

impl Build {
    pub fn new(core: &Core, starts_from_reset: bool) -> Self {
        let set = core.instruction_set();
        let is_mainline = set.has(Feature::Mainline);
        let is_plain_m0 = matches!(core.pipeline.builtin, PipelineConfig::CortexM0(config) if config.stages > 2);
        let (most_interrupts, most_bits) = if is_mainline { (MOST_INTERRUPTS, 8) } else { (32, 2) };
        let board = core.board.as_ref();
        let is_m7 = matches!(core.pipeline.builtin, PipelineConfig::CortexM7(_));
        let is_m55 = core.is_m55();
        let sets_speed = starts_from_reset && !board.is_some_and(|board| board.chip.fixed_speed);
        let interrupts = board.and_then(|board| board.interrupts).map_or(most_interrupts, u32::from);
        let priority_bits = board.and_then(|board| board.priority_bits).unwrap_or(most_bits);
        Self {
            set,
            is_plain_m0,
            is_m7,
            is_m55,
            switches_caches: sets_speed
                && board.is_some_and(|it| is_m7 && it.chip.flash_control.is_some() || is_m55 && it.ram.is_some()),
            switches_loops: sets_speed && is_m55,
            switches_write_buffer: core.switches_write_buffer(),
            interrupts: interrupts.clamp(1, most_interrupts),
            priority_mask: (0xff00u32 >> priority_bits.min(most_bits)) as u8,
            has_mpu: !is_plain_m0 && board.and_then(|board| board.mpu).unwrap_or(true),
            has_bit_band: is_mainline
                && !is_m7
                && !set.has(Feature::V8M)
                && starts_from_reset
                && board.and_then(|board| board.bit_band).unwrap_or(true),
            is_secure: set.has(Feature::V8M) && board.and_then(|board| board.trustzone).unwrap_or(true),
            coprocessor_access: (u32::from(set.has(Feature::FloatRegisters)) * FLOAT_ACCESS)
                | (u32::from(board.is_some_and(|board| !board.coprocessors.is_empty())) * 0xffff),
            starts_from_reset,
        }
    }

    /// The special registers at reset.
    pub fn system_registers(&self) -> SystemRegisters {
        let has_privilege = self.is_mainline() || self.has_mpu;
        SystemRegisters {
            basepri_bits: if self.is_mainline() { self.priority_mask } else { 0 },
            control_bits: SELECTS_PROCESS_STACK
                + u32::from(has_privilege) * UNPRIVILEGED
                + u32::from(self.set.has(Feature::FloatRegisters)) * FLOAT_CONTEXT
                + u32::from(self.set.has(Feature::FloatRegisters) && self.is_secure) * SECURE_FLOATS,
            ..SystemRegisters::default()
        }
    }

    /// With nothing set, so that on ARMv8.1-M its LTPSIZE is 4.
    pub fn blank_fpscr(&self) -> u32 {
        u32::from(self.set.has(Feature::V81M)) << 18
    }

    pub fn is_v8(&self) -> bool {
        self.set.has(Feature::V8M)
    }

    pub fn is_mainline(&self) -> bool {
        self.set.has(Feature::Mainline)
    }
}

/// The fields that hold whole registers have the registers' names.
#[derive(Default)]
pub struct Controls {
    pub actlr: u32,
    pub ccr: u32,
    pub sleeps_on_exit: bool,
    pub wants_reset: bool,
    pub cfsr: u32,
    pub hfsr: u32,
    pub mmfar: u32,
    pub bfar: u32,
    pub cpacr: u32,
    pub fpccr: u32,
    pub fpcar: u32,
    pub fpdscr: u32,
    pub mpu: Mpu,
    pub profiling: Profiling,
}

impl Controls {
    pub fn new(build: &Build) -> Self {
        let has_fpu = build.set.has(Feature::FloatRegisters);
        Self {
            ccr: (u32::from(build.is_m7) * PREDICTS_BRANCHES)
                | (u32::from(build.is_m55 && !build.starts_from_reset) * CACHES_LOOPS)
                | ALIGN_FRAMES
                | (u32::from(!build.is_mainline()) * TRAP_UNALIGNED)
                | (u32::from(build.is_v8()) * THREAD_WITH_ACTIVE_HANDLERS),
            cpacr: if has_fpu && !build.starts_from_reset { FLOAT_ACCESS } else { 0 },
            fpccr: if has_fpu {
                AUTOMATIC_SAVING | LAZY_SAVING | (u32::from(build.is_secure) * FLOATS_ARE_SECURE)
            } else {
                0
            },
            fpdscr: build.blank_fpscr(),
            ..Self::default()
        }
    }
}

impl Machine {
    /// Tells the core and the memory what the controls, the masks and the mode now mean for them.
    pub fn follow_controls(&mut self) {
        let (controls, system) = (&self.devices.controls, &mut self.cpu.system);
        system.traps_unaligned = controls.ccr & TRAP_UNALIGNED != 0 && self.build.is_mainline();
        system.traps_division = controls.ccr & TRAP_DIVISION != 0;
        system.ignores_stack_limit =
            controls.ccr & IGNORE_STACK_LIMITS != 0 && self.devices.nvic.execution_priority(system) < 0;
        let is_in_force = controls.mpu.control & mpu::ENABLE != 0
            && (controls.mpu.control & mpu::ENABLE_IN_FAULTS != 0 || self.devices.nvic.execution_priority(system) >= 0);
        if is_in_force {
            self.memory.protection = Some(Protection { mpu: controls.mpu.clone(), privileged: system.is_privileged() });
        } else {
            self.memory.protection = None;
        }
    }

    /// The DWT's small counters and the PMU's, while any runs that must hear of each instruction.
    #[inline]
    pub fn profiling(&mut self) -> Option<&mut Profiling> {
        Some(&mut self.devices.controls.profiling).filter(|it| it.running != 0 || it.monitor.counts_instructions)
    }
}
