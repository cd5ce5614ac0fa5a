//! The settings of the queue pipeline, and of the predictor that it alone has.

use serde::Deserialize;

use super::{require, require_range, Core, PipelineConfig, LONGEST_LATENCY};

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum PredictorKind {
    NotTaken,
    Taken,
    Bimodal,
    TwoLevel,
    Combined,
    Perfect,
}

impl PredictorKind {
    pub fn has_tables(self) -> bool {
        matches!(self, Self::Bimodal | Self::TwoLevel | Self::Combined)
    }
}

/// The stage in which the predictor hears how a branch went.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Update {
    Decode,
    Writeback,
    #[default]
    Commit,
}

fn value<T: TryFrom<u32> + Default, const VALUE: u32>() -> T {
    T::try_from(VALUE).unwrap_or_default()
}

fn yes() -> bool {
    true
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct PredictorConfig {
    pub kind: PredictorKind,
    pub entries: u32,
    pub btb_sets: u32,
    pub btb_ways: u32,
    #[serde(default = "value::<_, 1>")]
    pub histories: u32,
    #[serde(default = "value::<_, 8>")]
    pub history_bits: u32,
    #[serde(default = "value::<_, 1024>")]
    pub patterns: u32,
    #[serde(default)]
    pub xor_address: bool,
    #[serde(default = "value::<_, 1024>")]
    pub choosers: u32,
    #[serde(default)]
    pub update: Update,
}

impl PredictorConfig {
    pub(super) fn check(&self) -> Result<(), String> {
        require_range("predictor.btb_ways", self.btb_ways, 1, 4096)?;
        require_range("predictor.history_bits", self.history_bits, 1, 30)?;
        let tables = [
            ("entries", self.entries),
            ("btb_sets", self.btb_sets),
            ("histories", self.histories),
            ("patterns", self.patterns),
            ("choosers", self.choosers),
        ];
        tables.iter().try_for_each(|(key, size)| {
            let fits = size.is_power_of_two() && *size <= 1 << 20;
            require(fits, &format!("predictor.{key}"), "must be a power of two, at most 1048576")
        })
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct QueueConfig {
    pub fetch_queue: u16,
    #[serde(default = "value::<_, 1>")]
    pub fetch_speed: u8,
    pub decode_width: u8,
    pub issue_width: u8,
    pub commit_width: u8,
    pub window: u16,
    pub load_store_queue: u16,
    pub alus: u8,
    pub multipliers: u8,
    #[serde(default = "value::<_, 1>")]
    pub multiply_latency: u8,
    #[serde(default = "value::<_, 1>")]
    pub multiply_interval: u8,
    pub memory_ports: u8,
    #[serde(default)]
    pub out_of_order: bool,
    #[serde(default)]
    pub perfect_disambiguation: bool,
    #[serde(default)]
    pub same_cycle_issue: bool,
    pub early_branch: bool,
    pub branch_penalty: u32,
    pub failed_condition_uses_r0: bool,
    pub store_forwarding: bool,
    pub accumulator_is_free: bool,
    pub stray_accesses: bool,
    pub store_backlog: Option<u8>,
    pub free_memory_without_cache: bool,
    pub wrong_path_fetch: bool,
    #[serde(default = "yes")]
    pub wrong_path_dispatch: bool,
    pub static_prediction_has_no_target: bool,
    #[serde(default = "value::<_, 1>")]
    pub random_seed: u32,
}

impl QueueConfig {
    pub const LARGEST_WINDOW: u32 = 1024;
    pub const LONGEST_LOAD_STORE_QUEUE: u32 = 512;
    pub const MOST_UNITS: u32 = 16;

    /// The instructions that are fetched in a cycle, and those that are dispatched.
    pub fn front_width(&self) -> u16 {
        u16::from(self.decode_width) * u16::from(self.fetch_speed)
    }

    pub(super) fn check(&self) -> Result<(), String> {
        let counts: [(&str, u32, u32, u32); 15] = [
            ("fetch_queue", self.fetch_queue.into(), 1, 1024),
            ("fetch_speed", self.fetch_speed.into(), 1, 16),
            ("decode_width", self.decode_width.into(), 1, 128),
            ("issue_width", self.issue_width.into(), 1, 128),
            ("commit_width", self.commit_width.into(), 1, 128),
            ("window", self.window.into(), 2, Self::LARGEST_WINDOW),
            ("load_store_queue", self.load_store_queue.into(), 2, Self::LONGEST_LOAD_STORE_QUEUE),
            ("alus", self.alus.into(), 1, Self::MOST_UNITS),
            ("multipliers", self.multipliers.into(), 1, Self::MOST_UNITS),
            ("multiply_latency", self.multiply_latency.into(), 1, 32),
            ("multiply_interval", self.multiply_interval.into(), 1, 32),
            ("memory_ports", self.memory_ports.into(), 1, Self::MOST_UNITS),
            ("branch_penalty", self.branch_penalty, 0, LONGEST_LATENCY),
            ("store_backlog", self.store_backlog.unwrap_or(1).into(), 1, 32),
            ("random_seed", self.random_seed, 1, 0x7fff_fffe),
        ];
        counts.into_iter().try_for_each(|(key, value, lowest, highest)| {
            require_range(&format!("pipeline.builtin.{key}"), value, lowest, highest)
        })
    }
}

impl Core {
    /// Otherwise the wrong path only takes slots, if there is one.
    pub fn executes_wrong_path(&self) -> bool {
        let PipelineConfig::Queue(queue) = self.pipeline.builtin else { return false };
        let is_perfect = self.predictor.is_some_and(|predictor| predictor.kind == PredictorKind::Perfect);
        let trains_on_it = self.predictor.is_some_and(|predictor| predictor.update == Update::Writeback);
        // One instruction at a time and in order, the branch completes before anything after it but a stray issues.
        let gets_ahead = queue.out_of_order || queue.front_width() > 1 || trains_on_it;
        queue.wrong_path_fetch && queue.wrong_path_dispatch && !is_perfect && gets_ahead
    }

    pub fn makes_stray_accesses(&self) -> bool {
        matches!(self.pipeline.builtin, PipelineConfig::Queue(queue) if queue.stray_accesses)
    }
}
