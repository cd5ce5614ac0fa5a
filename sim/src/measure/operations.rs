//! Adds the stretches between cuts up into named operations.

use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

use super::counts::Counts;
use super::footprint::Footprint;
use crate::machine::fault::Fault;

pub const WHOLE_RUN: &str = "program";
const MOST_OPERATIONS: usize = 1000;

/// What was used up to a cut.
pub struct Reading<'a> {
    pub counts: Counts,
    pub footprint: &'a Footprint,
    /// None where it cannot be known.
    pub stack_bytes: Option<u32>,
    pub heap_bytes: Option<u32>,
}

#[derive(Default)]
struct Totals {
    name: String,
    counts: Counts,
    pages: FxHashSet<u32>,
    instructions: FxHashSet<(u32, u8)>,
    stack_bytes: Option<u32>,
    heap_bytes: Option<u32>,
}

impl Totals {
    fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    fn add(&mut self, reading: &Reading, before: &Counts) {
        let value = |counts: &Counts, index: usize| counts.get(index).and_then(|(_, value)| *value).unwrap_or(0);
        let grown = |(index, &(name, now)): (usize, &(&'static str, Option<u64>))| {
            (name, now.map(|now| value(&self.counts, index) + now - value(before, index)))
        };
        self.counts = reading.counts.iter().enumerate().map(grown).collect();
        self.pages.extend(&reading.footprint.pages);
        self.instructions.extend(&reading.footprint.instructions);
        self.stack_bytes = reading.stack_bytes.and(self.stack_bytes.max(reading.stack_bytes));
        self.heap_bytes = reading.heap_bytes;
    }

    fn report(&self) -> Map<String, Value> {
        let sizes = [
            ("pages", Some(self.pages.len() as u64)),
            ("stack_bytes", self.stack_bytes.map(u64::from)),
            ("heap_bytes", self.heap_bytes.map(u64::from)),
            ("code_bytes", Some(self.instructions.iter().map(|(_, size)| u64::from(*size)).sum())),
        ];
        let counters = self.counts.iter().copied().chain(sizes);
        counters
            .map(|(name, value)| (name.into(), value.into()))
            .chain([("name".into(), self.name.clone().into())])
            .collect()
    }
}

pub struct Operations {
    named: Vec<Totals>,
    whole_run: Totals,
    /// The operation that is under way, as an index in the order of first appearance.
    pub current: Option<usize>,
}

impl Default for Operations {
    fn default() -> Self {
        Self { named: Vec::new(), whole_run: Totals::named(WHOLE_RUN), current: None }
    }
}

impl Operations {
    /// Ends the current operation and starts `next`, unless that is empty.
    pub fn cut(&mut self, reading: &Reading, next: &str) -> Result<(), Fault> {
        let before = self.whole_run.counts.clone();
        self.whole_run.add(reading, &before);
        if let Some(index) = self.current.take() {
            self.named[index].add(reading, &before);
        }
        if !next.is_empty() {
            let index = self.named.iter().position(|totals| totals.name == next).unwrap_or(self.named.len());
            if index == MOST_OPERATIONS {
                return Err(Fault::TooManyOperations(MOST_OPERATIONS));
            } else if index == self.named.len() {
                self.named.push(Totals::named(next));
            }
            self.current = Some(index);
        }
        Ok(())
    }

    /// Those of the whole run.
    pub fn pages(&self) -> impl Iterator<Item = u32> + '_ {
        self.whole_run.pages.iter().copied()
    }

    pub fn current_name(&self) -> Option<&str> {
        self.current.map(|index| self.named[index].name.as_str())
    }

    /// Each operation with its index, and last the whole run, which has none.
    pub fn report(&self) -> impl Iterator<Item = (Option<usize>, Map<String, Value>)> + '_ {
        let named = self.named.iter().enumerate().map(|(index, totals)| (Some(index), totals.report()));
        named.chain([(None, self.whole_run.report())])
    }
}
