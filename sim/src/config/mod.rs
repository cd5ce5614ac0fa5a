//! A resolved core file. The schema checks it first; the checks here keep the engine safe by itself.

pub mod board;
pub mod coupled;
pub mod dual_issue;
pub mod peripherals;
mod queue;

use serde::Deserialize;

use crate::isa::features::{Architecture, Feature};
use crate::isa::InstructionSet;
use board::BoardConfig;
use coupled::{CortexM55Config, Helium};
use dual_issue::CortexM7Config;
pub use queue::{PredictorConfig, PredictorKind, QueueConfig, Update};

/// A way's number fits 16 bits.
const MOST_WAYS: u32 = 1 << u16::BITS;
const MOST_LINES: u32 = 1 << 22;
const LONGEST_LATENCY: u32 = 1_000_000;

#[derive(Clone, Debug, Deserialize)]
pub struct Core {
    pub architecture: Architecture,
    #[serde(default)]
    pub fpu: bool,
    /// Only a program that asks for the time sees it.
    #[serde(default)]
    pub clock_mhz: f64,
    pub il1: Option<CacheConfig>,
    pub dl1: Option<CacheConfig>,
    pub l2: Option<CacheConfig>,
    pub il2: Option<CacheConfig>,
    #[serde(default)]
    pub fetch_through: FirstCache,
    pub itlb: Option<TlbConfig>,
    pub dtlb: Option<TlbConfig>,
    pub memory: Option<MemoryConfig>,
    pub predictor: Option<PredictorConfig>,
    pub pipeline: Pipelines,
    pub board: Option<BoardConfig>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Replacement {
    Lru,
    /// A tree of bits, each of which points away from the half that was used last.
    Plru,
    Fifo,
    Random,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct CacheConfig {
    pub size: u32,
    pub ways: u32,
    pub line: u32,
    pub replacement: Replacement,
    pub latency: u32,
    #[serde(default)]
    pub prefetch: bool,
    #[serde(default)]
    pub write_through: bool,
    pub write_allocate: Option<bool>,
    #[serde(default)]
    pub data_only: bool,
}

/// The cache that a fetch comes to first. With any but il1, the core is built without il1 and il2.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum FirstCache {
    #[default]
    Il1,
    Dl1,
    L2,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct TlbConfig {
    pub entries: u32,
    pub ways: u32,
    pub page: u32,
    pub replacement: Replacement,
    pub miss_latency: u32,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct MemoryConfig {
    pub first_latency: u32,
    pub next_latency: u32,
    pub bus_width: u32,
    pub pipelined: bool,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Pipelines {
    pub builtin: PipelineConfig,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "model", rename_all = "kebab-case")]
pub enum PipelineConfig {
    Queue(QueueConfig),
    Sa110 { write_buffer: u8 },
    CortexM0(CortexM0Config),
    CortexM3 { revision: u8 },
    CortexM4,
    CortexM33,
    CortexM55(CortexM55Config),
    CortexM7(CortexM7Config),
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct CortexM0Config {
    pub stages: u8,
    pub multiply_cycles: u8,
}

/// Names the key when `holds` is false.
pub fn require(holds: bool, key: &str, rule: &str) -> Result<(), String> {
    holds.then_some(()).ok_or_else(|| format!("core: {key}: {rule}"))
}

pub fn require_range(key: &str, value: impl Into<u64>, lowest: u32, highest: u32) -> Result<(), String> {
    let within = (lowest.into()..=highest.into()).contains(&value.into());
    require(within, key, &format!("must be from {lowest} to {highest}"))
}

fn check_geometry(name: &str, lines: u32, ways: u32, line: u32, latency: u32) -> Result<(), String> {
    require_range(&format!("{name}.ways"), ways, 1, MOST_WAYS)?;
    require(line >= 8 && line.is_power_of_two(), name, "a line or page must be a power of two, at least 8 bytes")?;
    require_range(&format!("{name}: the number of lines"), lines, 1, MOST_LINES)?;
    require(
        ways > 0 && lines % ways == 0 && (lines / ways).is_power_of_two(),
        name,
        "the sets must be a power of two",
    )?;
    require_range(&format!("{name}: the latency"), latency, 1, LONGEST_LATENCY)
}

impl Core {
    pub fn instruction_set(&self) -> InstructionSet {
        let set = InstructionSet::new(self.architecture, self.fpu);
        match self.pipeline.builtin {
            PipelineConfig::CortexM7(config) if self.fpu && config.double_precision => {
                set.with(&[Feature::FloatV5, Feature::Double])
            }
            PipelineConfig::CortexM7(_) if self.fpu => set.with(&[Feature::FloatV5]),
            PipelineConfig::CortexM55(config) => {
                let set = if self.fpu { set.with(&[Feature::Double]) } else { set };
                set.with(match config.helium {
                    Helium::None => &[],
                    Helium::Integer => &[Feature::Helium],
                    Helium::Float => &[Feature::Helium, Feature::HeliumFloat],
                })
            }
            _ => set,
        }
    }

    /// Whether its memory is timed as a microcontroller's flash and RAM, and not as caches before a main memory.
    pub fn runs_from_flash(&self) -> bool {
        match self.pipeline.builtin {
            PipelineConfig::CortexM0(_) | PipelineConfig::CortexM3 { .. } | PipelineConfig::CortexM4 => true,
            PipelineConfig::CortexM33 => true,
            PipelineConfig::Queue(_) | PipelineConfig::Sa110 { .. } => false,
            PipelineConfig::CortexM55(_) | PipelineConfig::CortexM7(_) => false,
        }
    }

    pub fn code_cache(&self) -> Option<CacheConfig> {
        match self.fetch_through {
            FirstCache::Il1 => self.il1,
            FirstCache::Dl1 => self.dl1,
            FirstCache::L2 => self.l2,
        }
    }

    fn check_fetch_path(&self) -> Result<(), String> {
        let is_queue = matches!(self.pipeline.builtin, PipelineConfig::Queue(_));
        require(self.il2.is_none() || is_queue, "il2", "needs the queue pipeline")?;
        let has_path = self.fetch_through == FirstCache::Il1 || is_queue && self.code_cache().is_some();
        require(has_path, "fetch_through", "needs that cache, and the queue pipeline")
    }

    pub fn check(&self) -> Result<(), String> {
        for (name, cache) in [("il1", self.il1), ("dl1", self.dl1), ("l2", self.l2), ("il2", self.il2)] {
            let Some(cache) = cache else { continue };
            require(cache.line > 0 && cache.size % cache.line == 0, name, "the size must be whole lines")?;
            check_geometry(name, cache.size / cache.line, cache.ways, cache.line, cache.latency)?;
            require(
                cache.replacement != Replacement::Plru || cache.ways.is_power_of_two(),
                name,
                "plru needs ways that are a power of two",
            )?;
            require(
                !cache.prefetch || !self.runs_from_flash(),
                &format!("{name}.prefetch"),
                "a Cortex-M core has board.flash.prefetch instead",
            )?;
            let chooses = name == "dl1" && matches!(self.pipeline.builtin, PipelineConfig::Queue(_));
            for (key, is_given) in
                [("write_through", cache.write_through), ("write_allocate", cache.write_allocate.is_some())]
            {
                require(
                    chooses || !is_given,
                    &format!("{name}.{key}"),
                    "only the dl1 of the queue pipeline has this choice",
                )?;
            }
        }
        for (name, tlb) in [("itlb", self.itlb), ("dtlb", self.dtlb)] {
            let Some(tlb) = tlb else { continue };
            check_geometry(name, tlb.entries, tlb.ways, tlb.page, tlb.miss_latency)?;
        }
        if let Some(memory) = self.memory {
            require_range("memory.first_latency", memory.first_latency, 0, LONGEST_LATENCY)?;
            require_range("memory.next_latency", memory.next_latency, 0, LONGEST_LATENCY)?;
            require(memory.bus_width.is_power_of_two(), "memory.bus_width", "must be a power of two")?;
        }
        self.predictor.iter().try_for_each(PredictorConfig::check)?;
        self.check_fetch_path()?;
        self.check_pipeline()?;
        if self.runs_from_flash() {
            self.check_microcontroller()
        } else if let Some(coupling) = self.coupling() {
            coupling.check(self)
        } else {
            require(self.flash().wait_states == 0, "board.flash.wait_states", "only a Cortex-M core models them")
        }
    }

    fn check_pipeline(&self) -> Result<(), String> {
        use Architecture::*;
        let runs: &[Architecture] = match self.pipeline.builtin {
            PipelineConfig::Queue(queue) => queue.check().map(|()| &[V4, V4T])?,
            PipelineConfig::Sa110 { write_buffer } => {
                require_range("pipeline.builtin.write_buffer", write_buffer, 1, 64).map(|()| &[V4, V4T])?
            }
            PipelineConfig::CortexM0(config) => {
                require_range("pipeline.builtin.stages", config.stages, 2, 3)?;
                require_range("pipeline.builtin.multiply_cycles", config.multiply_cycles, 1, 32).map(|()| &[V6M])?
            }
            PipelineConfig::CortexM3 { revision } => {
                require_range("pipeline.builtin.revision", revision, 1, 2).map(|()| &[V6M, V7M])?
            }
            PipelineConfig::CortexM4 => &[V6M, V7M, V7EM],
            PipelineConfig::CortexM7(config) => config.check(self).map(|()| &[V6M, V7M, V7EM])?,
            PipelineConfig::CortexM55(config) => config.check(self).map(|()| &[V81MMain])?,
            PipelineConfig::CortexM33 => &[V6M, V7M, V7EM, V8MMain],
        };
        let name = self.architecture.name();
        require(runs.contains(&self.architecture), "pipeline.builtin.model", &format!("it has no timing for {name}"))?;
        require(
            !self.fpu || self.instruction_set().has(Feature::Dsp),
            "fpu",
            &format!("{name} has no floating-point unit"),
        )?;
        let predicts = self.predictor.is_some_and(|predictor| predictor.kind != PredictorKind::NotTaken);
        let can_predict = matches!(self.pipeline.builtin, PipelineConfig::Queue(_) | PipelineConfig::CortexM7(_));
        require(can_predict || !predicts, "predictor.kind", "this pipeline predicts no branches")
    }
}
