//! A load or store in the execute stage: when it gets its bus, and what may overlap it.

use super::{single_transfer, CortexM3, Executing, Overlap, State};
use crate::isa::class::Class;
use crate::isa::instruction::{Addressing, Instruction, Operand, Operation, PC, SP};
use crate::isa::usage::bit;
use crate::timing::memory::bus::{Reach, Target};
use crate::timing::pipelines::cortex_m::prefetch::Prefetch;
use crate::timing::{Hardware, Step};

impl CortexM3 {
    /// All that follows from the instruction alone, and the memory that it goes to.
    fn begin_transfer(&self, instruction: &Instruction, target: Target) -> Executing {
        let (usage, base) = (instruction.usage, instruction.usage.moved_base);
        let mut executing = Executing {
            is_slow: true,
            is_store: usage.stores > 0,
            written_first: base,
            written_early: usage.writes & !base,
            ..Executing::default()
        };
        let is_narrow_block = instruction.class == Class::TransferMultiple && instruction.size == 2;
        if base != 0 || is_narrow_block {
            executing.written_last = match instruction.operation {
                Operation::TransferMultiple { load: true, list } => list.iter().last().map_or(0, bit),
                _ => usage.writes & !base,
            };
        }
        match single_transfer(instruction) {
            Some(_) if usage.loads > 0 && usage.writes & !base & (bit(SP) | bit(PC)) == 0 => {
                executing.overlap = Overlap::Transfer(target)
            }
            Some(_) if usage.loads > 0 => {}
            Some(Addressing { offset: Operand::Immediate { .. }, .. }) if self.buffers_writes => {
                executing.buffered_store = true
            }
            Some(Addressing { offset: Operand::Immediate { .. }, writeback, .. }) => {
                executing.overlap = if writeback { Overlap::Skipped } else { Overlap::Transfer(target) }
            }
            Some(_) => executing.overlap = Overlap::Nop,
            None => {}
        }
        executing
    }

    /// Gives the instruction's cycles in the execute stage, and apart from them those for which it waits for memory.
    pub(super) fn transfer(
        &self,
        state: &mut State,
        step: Step,
        first: Reach,
        executing: &mut Executing,
        hardware: &mut impl Hardware,
    ) -> (u16, u16) {
        let (previous, prefetch, target) = (state.executing, &mut state.prefetch, first.target);
        *executing = self.begin_transfer(step.instruction, target);
        let (is_store, is_unaligned) = (executing.is_store, first.extra_transfers > 0);
        let runs_from_ram = Prefetch::uses_system_bus(step.instruction.at.address);
        let meets_fetches = runs_from_ram && target.is_ram();

        // The address goes out in the last cycle of a transfer on the same bus, and after that of any other.
        let changes_bus = previous.busy > 0 && previous.overlap != Overlap::Transfer(target);
        let last_of_previous = previous.busy.saturating_sub(1);
        let follows_store =
            previous.buffered_store || previous.is_store && previous.busy > 0 && !changes_bus && target != Target::Core;
        // The bus needs a cycle to turn round from a write to a read. Among fetches, `SystemBus` sees to that.
        let turns_bus = follows_store && !is_store && !meets_fetches;
        let behind_data = last_of_previous + u16::from(changes_bus) + u16::from(turns_bus);

        // The splitting of an unaligned transfer and a fetch from RAM exclude each other, whatever their buses.
        let is_split = is_unaligned && runs_from_ram;
        let mut behind_fetch = u16::from(is_split) * prefetch.left_in_ram();
        if target == Target::Flash {
            if changes_bus && self.flash.is_shared {
                prefetch.overtake();
            }
            behind_fetch = behind_fetch.max(prefetch.finish_reads(first, &self.flash, hardware));
        }
        let begins = behind_data.max(behind_fetch);

        let delay = if self.flash.is_shared { begins } else { last_of_previous };
        let transfers = self.flash.transfers(&mut prefetch.flash, step, first, delay, hardware);
        if target == Target::Flash {
            if previous.overlap != Overlap::Transfer(Target::Flash) {
                prefetch.begin_run_of_constants(&self.flash);
            }
            prefetch.hold(behind_fetch.max(delay), &transfers, is_store);
        } else if meets_fetches {
            state.system_bus.enqueue(transfers.cycles, is_store, begins);
        }

        // A slow bank delays the first transfer of an unbroken run, unless the write buffer hides that.
        let continues_run = previous.busy > 0 && !changes_bus || is_store && previous.buffered_store;
        let begins = begins + u16::from(target == Target::SlowRam && !continues_run && !executing.buffered_store);
        (executing.base_cycle, executing.join_cycle) = (behind_fetch, begins + u16::from(is_unaligned));
        if is_split {
            prefetch.held_by_split = begins + 1 + transfers.cycles;
        }
        let accesses = u16::from(step.instruction.usage.accesses());
        let cycles = if executing.buffered_store { 1 } else { 1 + accesses };
        (cycles + behind_data, begins - behind_data + transfers.cycles - accesses)
    }
}
