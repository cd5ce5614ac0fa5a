//! What the engine is asked to do. docs/internals/architecture.md describes the JSON form.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::config::Core;

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    #[default]
    Jit,
    Interpreter,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    pub elf: PathBuf,
    pub core: Core,
    #[serde(default)]
    pub engine: Engine,
    pub max_instructions: Option<u64>,
    /// Measures each call of this function as an operation, in place of the marks.
    pub function: Option<Function>,
    pub rehearsal: Option<Rehearsal>,
    #[serde(default)]
    pub progress: bool,
    #[serde(default)]
    pub classify_misses: bool,
    pub profile: Option<Layout>,
    pub compare: Option<Comparison>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Function {
    pub name: String,
    /// Its first instruction, and those of its clones.
    pub entries: Vec<u32>,
    /// It may be no function, but a place in one: only a call shows that it is.
    pub is_label: bool,
    /// Where it was inlined, as starts and ends.
    pub inlined: Vec<[u32; 2]>,
}

/// The run stands in for one on another simulator, and fails where that one would go wrong in silence.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rehearsal {
    /// That simulator multiplies SMLAL's operands as unsigned.
    pub unsigned_smlal: bool,
}

/// How a profile divides the code. Both lists are in order.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Layout {
    /// Where functions begin.
    pub starts: Vec<u32>,
    /// Where anything that has a name begins or ends.
    pub cuts: Vec<u32>,
}

/// A second program to run in step with the first.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Comparison {
    pub elf: PathBuf,
    pub operation: Option<String>,
}
