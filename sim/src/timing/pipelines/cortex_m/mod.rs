//! The Cortex-M pipelines, and the flash that feeds them. docs/reference/timing.md gives each rule with its source.

mod cost;
mod flash;
pub mod m0;
pub mod m3;
mod prefetch;

use crate::config::Core;

/// A bound on one instruction's cycles: the longest block transfer and a refill, with every read a miss.
pub fn slowest_instruction(core: &Core) -> u64 {
    let flash = core.flash();
    48 * (1 + u64::from(flash.wait_states) + u64::from(flash.miss_penalty))
}
