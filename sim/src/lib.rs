//! A cycle-level simulator of ARM cores. The interpreter is the reference; the JIT gives the same counts, faster.
//!
//! Modules use one another one way: `front`, `exec`, `measure`, then `timing` and `machine` side by side, then `config`
//! and `error`, and last `isa`.

pub mod config;
pub mod error;
mod exec;
pub mod front;
pub mod isa;
mod machine;
mod measure;
pub mod timing;
