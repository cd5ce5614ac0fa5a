//! One model for each family of cores.

pub mod cortex_m;
pub mod queue;
pub mod sa110;
