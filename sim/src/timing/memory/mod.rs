//! Caches, TLBs and memories, which all pipelines share.

pub mod access;
pub mod bus;
pub mod cache;
pub mod classify;
pub mod hierarchy;
pub mod interfaces;
mod main_memory;
mod paths;
pub mod port;
pub mod random;
pub mod recency;
pub mod tags;
mod write_buffer;
