//! Rare instructions that use registers alone run on the interpreter's semantics, without leaving the trace.

use dynasmrt::DynasmApi;

use super::control::Detour;
use super::flags::Test;
use super::gate::{load_resident, store_resident};
use super::Translator;
use crate::fault::Fault;
use crate::isa::cpu::Cpu;
use crate::isa::execute::{execute, Bus};
use crate::isa::instruction::SP;
use crate::isa::usage::bit;
use crate::isa::Architecture;
use crate::jit::trace::Site;

type Helper = extern "sysv64" fn(&mut Cpu, &Site, Architecture) -> u32;

struct NoMemory;

impl Bus for NoMemory {
    fn load(&mut self, address: u32, _: u32) -> Result<u32, Fault> {
        Err(Fault::WildLoad(address))
    }

    fn store(&mut self, address: u32, _: u32, _: u32) -> Result<(), Fault> {
        Err(Fault::WildStore(address))
    }
}

extern "sysv64" fn execute_or_fail(cpu: &mut Cpu, site: &Site, architecture: Architecture) -> u32 {
    execute(architecture, &site.instruction, cpu, &mut NoMemory).is_err().into()
}

/// A stack pointer that jumps is the interpreter's to set.
extern "sysv64" fn move_stack_or_fail(cpu: &mut Cpu, site: &Site, architecture: Architecture) -> u32 {
    let (registers, flags) = (cpu.registers, cpu.flags());
    let failed = execute_or_fail(cpu, site, architecture);
    if !std::mem::take(&mut cpu.stack_jumped) {
        return failed;
    }
    cpu.registers = registers;
    cpu.set_flags(flags);
    1
}

extern "sysv64" fn classify(cpu: &mut Cpu, site: &Site, _: Architecture) -> u32 {
    site.shape.map_or(0, |shape| shape.classify(cpu)).into()
}

impl Translator<'_> {
    pub fn call_execute(&mut self) {
        let moves_stack = self.site().instruction.usage().writes & bit(SP) != 0;
        self.call(if moves_stack { move_stack_or_fail } else { execute_or_fail });
        asm!(self.code; test eax, eax);
        self.detour_if(Test::NOT_ZERO, Detour::Interpret);
        self.known.aligned &= !self.site().instruction.usage().writes;
    }

    pub fn call_classify(&mut self) {
        self.call(classify);
    }

    fn call(&mut self, helper: Helper) {
        let site = self.site();
        self.clobber_flags(site.live_before);
        store_resident(&mut self.code);
        asm!(self.code
            ; mov rdi, rbp
            ; mov rsi, QWORD std::ptr::from_ref(site) as i64
            ; mov edx, self.surroundings.architecture as i32
            ; mov rax, QWORD helper as usize as i64
            ; call rax
        );
        load_resident(&mut self.code);
    }
}
