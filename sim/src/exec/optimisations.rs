//! A switch for each of the JIT's optimisations. None changes a count, so turning them off in turn finds a faulty one.

use serde::de::value::{Error, StrDeserializer};
use serde::Deserialize;

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Optimisation {
    /// A trace goes on past a branch.
    LongTraces,
    /// Passages that keep following each other become one trace.
    JoinedTraces,
    /// Code is translated, and traces are joined, only once that is likely to pay.
    Patience,
    /// Near an interrupt, translated code runs on, and what goes too far is undone.
    RunningAhead,
    /// Short traces run the last stretch before an interrupt, and the first after it.
    BriefTraces,
    /// Code that the program could write is translated too.
    WritableCode,
    /// A flag that nothing reads is not computed.
    DeadFlags,
    /// One guard covers the accesses near one address.
    MergedGuards,
    /// A register that is known to hold a constant is not read.
    Constants,
    /// The host's own back end, in place of the portable one.
    NativeCode,
    /// That back end's own code for what the IR leaves to a call.
    Intrinsics,
    /// One trace jumps straight to the next.
    Links,
    /// The log holds a block transfer as one access.
    Spans,
    /// What the pipeline did is remembered.
    Memo,
    /// A miss that changes nothing but the time has no outcome of its own.
    SplitWaits,
    /// Nor has each set of a passage's lines that a flash's cache has lost by chance.
    Walks,
    /// Remembered questions that are asked most become code of the host.
    Scripts,
}

/// By default all are on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Optimisations {
    off: u32,
}

impl Optimisations {
    /// All but those that are named, with commas between them.
    pub fn without(names: &str) -> Result<Self, String> {
        let parse =
            |name| Optimisation::deserialize(StrDeserializer::<Error>::new(name)).map_err(|error| error.to_string());
        let mut names = names.split(',').map(str::trim).filter(|name| !name.is_empty());
        Ok(Self { off: names.try_fold(0, |off, name| parse(name).map(|each| off | 1 << each as u32))? })
    }

    /// Without those that keep single steps and words from the meter.
    pub fn step_by_step(self) -> Self {
        Self { off: self.off | 1 << Optimisation::Memo as u32 | 1 << Optimisation::Spans as u32 }
    }

    #[inline]
    pub fn has(self, optimisation: Optimisation) -> bool {
        self.off >> optimisation as u32 & 1 == 0
    }
}
