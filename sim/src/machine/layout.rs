//! Fills the table of regions with a program's segments and its stack.

use std::ops::Range;

use super::firmware;
use super::memory::{Memory, Rights, PAGE};
use super::program::{Program, Segment};
use crate::config::Core;
use crate::isa::address_map::RAM;
use crate::isa::features::Feature;

const STACK_BYTES: u32 = 8 << 20;
/// Left zero above the first stack pointer, where it reads as no arguments and no environment.
const ARGUMENT_BYTES: u32 = 16 << 10;
pub const USABLE_STACK_BYTES: u32 = STACK_BYTES - ARGUMENT_BYTES;
const LARGEST_HEAP: u32 = 256 << 20;
const TOP_OF_LINUX_USER_SPACE: u32 = 0xc000_0000;

/// Gives the first stack pointer and the room for a heap, or why the program does not fit the board.
pub fn lay_out(program: &Program, core: &Core, memory: &mut Memory) -> Result<(u32, Range<u32>), String> {
    let top = if core.instruction_set().has(Feature::MProfileSystem) { RAM.end } else { TOP_OF_LINUX_USER_SPACE };
    let heap = program.segments.iter().map(|segment| segment.addresses.end).fold(0, u32::max).next_multiple_of(PAGE);
    if let Some(vectors) = program.vectors {
        firmware::map(program, vectors, &firmware::board_for(program, core), memory)?;
    } else {
        map_segments(program, memory);
        memory.map(top - STACK_BYTES..top, Rights::DATA);
        // Without semihosting, newlib's heap and stack grow towards each other there.
        if let Some(stack) = program.newlib_stack.filter(|stack| (heap..top).contains(stack)) {
            memory.map(heap..stack, Rights::DATA);
        }
    }
    let stack_top = program.vectors.map_or(top - ARGUMENT_BYTES, |vectors| vectors.stack_top);
    Ok((stack_top, heap..heap.saturating_add(LARGEST_HEAP).min(top - STACK_BYTES)))
}

fn map_segments(program: &Program, memory: &mut Memory) {
    for code in &program.fixed_code {
        memory.map(code.clone(), Rights::CODE);
    }
    // Some linkers pad a segment from the file's header at address 0, where a null pointer must not be good.
    let start_of = |segment: &Segment| segment.addresses.start.max(segment.used().start / PAGE * PAGE);
    // As under Linux, the rest of a segment's first and last page belongs to it, unless another segment is there.
    for granule in [1, PAGE] {
        for segment in program.segments.iter() {
            let (start, end) = (start_of(segment), segment.addresses.end);
            let rights = Rights { write: segment.writable, execute: segment.executable };
            memory.map(start / granule * granule..end.next_multiple_of(granule), rights);
        }
    }
    for segment in program.segments.iter() {
        memory.write_bytes(start_of(segment), &segment.bytes[(start_of(segment) - segment.addresses.start) as usize..]);
    }
}
