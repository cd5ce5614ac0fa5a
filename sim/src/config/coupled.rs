//! The cores that have tightly coupled memories beside their caches: the Cortex-M7 and the Cortex-M55.

use serde::Deserialize;

use super::board::{MOST_WAIT_STATES, SECURE_ALIAS};
use super::{require, require_range, Core, PipelineConfig};

const LARGEST_TCM: u32 = 16 << 20;

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Helium {
    None,
    Integer,
    Float,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct CortexM55Config {
    pub itcm: u32,
    pub dtcm: u32,
    pub bus_divider: u32,
    pub helium: Helium,
}

#[derive(Clone, Copy, Debug)]
pub struct Coupling {
    /// The sizes of the tightly coupled memories, which begin at 0 and at 0x20000000.
    pub itcm: u32,
    pub dtcm: u32,
    /// The core's cycles in one of the bus.
    pub bus_divider: u32,
    /// The bit of an address that those memories ignore, if any.
    pub alias: u32,
}

impl Core {
    pub fn coupling(&self) -> Option<Coupling> {
        let (itcm, dtcm, bus_divider, alias) = match self.pipeline.builtin {
            PipelineConfig::CortexM7(it) => (it.itcm, it.dtcm, it.bus_divider, 0),
            PipelineConfig::CortexM55(it) => (it.itcm, it.dtcm, it.bus_divider, SECURE_ALIAS),
            _ => return None,
        };
        Some(Coupling { itcm, dtcm, bus_divider, alias })
    }

    pub fn is_m55(&self) -> bool {
        matches!(self.pipeline.builtin, PipelineConfig::CortexM55(_))
    }
}

impl Coupling {
    pub(super) fn check(self, core: &Core) -> Result<(), String> {
        let name = if core.is_m55() { "Cortex-M55" } else { "Cortex-M7" };
        for (key, size) in [("pipeline.builtin.itcm", self.itcm), ("pipeline.builtin.dtcm", self.dtcm)] {
            require(size % 4096 == 0 && size <= LARGEST_TCM, key, "must be a multiple of 4KiB, at most 16MiB")?;
        }
        require_range("pipeline.builtin.bus_divider", self.bus_divider, 1, 16)?;
        let (flash, slow_ram) = (core.flash(), core.board.as_ref().and_then(|board| board.slow_ram));
        let absent = [
            ("l2", core.l2.is_some()),
            ("itlb", core.itlb.is_some()),
            ("dtlb", core.dtlb.is_some()),
            ("board.slow_ram", slow_ram.is_some()),
            ("board.flash.prefetch", flash.prefetch),
            ("board.flash.miss_penalty", flash.miss_penalty > 0),
            ("board.flash.lookup_penalty", flash.lookup_penalty > 0),
            ("board.flash.shared_buffer", flash.shared_buffer.is_some()),
            ("board.flash.line_buffer", !flash.line_buffer),
            ("board.write_buffer", !core.flash_mode().write_buffer),
            ("board.flash.unified_cache", flash.unified_cache),
        ];
        absent.into_iter().try_for_each(|(key, is_given)| require(!is_given, key, &format!("a {name} has none")))?;
        for (key, cache) in [("il1.latency", core.il1), ("dl1.latency", core.dl1)] {
            require(cache.is_none_or(|cache| cache.latency == 1), key, &format!("a {name}'s caches hit in 1 cycle"))?;
        }
        require_range("board.flash.wait_states", flash.wait_states, 0, MOST_WAIT_STATES)?;
        core.check_system()
    }
}

impl CortexM55Config {
    pub(super) fn check(self, core: &Core) -> Result<(), String> {
        require(core.fpu || self.helium != Helium::Float, "pipeline.builtin.helium", "float needs fpu to be true")
    }
}
