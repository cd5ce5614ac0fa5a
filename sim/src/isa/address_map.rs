//! How the M profile divides the address space, whatever the chip.

use std::ops::Range;

pub const CODE: Range<u32> = 0..0x2000_0000;
pub const RAM: Range<u32> = CODE.end..0x4000_0000;
pub const DEVICES: Range<u32> = RAM.end..u32::MAX;
/// Among the devices, on a bus of their own.
pub const CORE_REGISTERS: Range<u32> = 0xe000_0000..0xe004_0000;
