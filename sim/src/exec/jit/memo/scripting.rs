//! When the memo has scripts, writes one, and runs them.

use super::replay::Replay;
pub use super::scripts::Scripts;
use super::scripts::{Cursor, Sample, World};
use super::tables::{Outcome, Progress, Start, StateNumber};
use super::Memo;
use crate::exec::jit::trace::Passage;
use crate::exec::optimisations::Optimisation;
use crate::machine::memory::Memory;
use crate::measure::meter::{Instruments, Meter};
use crate::timing::memory::hierarchy::Hierarchy;
use crate::timing::Pipeline;

impl<P: Pipeline> Memo<P> {
    /// None too if the host allows no generated code.
    pub(super) fn new_scripts(&self, hierarchy: &Hierarchy) -> Option<Scripts> {
        let has = |optimisation| self.optimisations.has(optimisation);
        let is_wanted = has(Optimisation::Scripts) && has(Optimisation::NativeCode);
        is_wanted
            .then(|| Scripts::new(hierarchy, self.nature, has(Optimisation::Patience), self.profiled.is_some()).ok())?
    }

    /// Follows each replay, of a stretch whose first access is at `position` and whose passage takes at most `longest`.
    #[inline(always)]
    pub(super) fn offer_script(
        &mut self,
        start: Start,
        outcome: Outcome,
        position: usize,
        longest: u64,
        meter: &Meter<P>,
    ) {
        let Some(scripts) = &mut self.scripts else { return };
        if scripts.is_due(outcome) {
            let open = meter.pipeline.open_jump(&self.tables.states[start.state as usize]);
            let is_written = scripts.write(&Sample {
                start,
                outcome,
                longest,
                guesses: self.guesses.as_ref().map(|guesses| (guesses, open)),
                log: &meter.instruments.log,
                position,
                own_code: self
                    .walks
                    .own_code(start.passage)
                    .filter(|_| start.progress == Progress::NONE)
                    .unwrap_or_default(),
                tree: &self.tables.tree,
                hierarchy: &meter.instruments.hierarchy,
                known_hits: &self.known_hits,
                nature: self.nature,
            });
            self.scripts_written += u64::from(is_written);
            if scripts.is_full {
                self.scripts = self.new_scripts(&meter.instruments.hierarchy);
            }
        }
    }

    /// The first way, for as many stretches as it can take. Gives the node that the next one has reached, if any.
    #[inline(never)]
    pub(super) fn run_scripts(
        &mut self,
        passages: &[Passage],
        done: &mut usize,
        memory: &Memory,
        instruments: &mut Instruments,
        deadline: u64,
    ) -> Option<u32> {
        let start = Start { passage: passages[*done], state: self.state, progress: self.progress };
        let scripts = self.scripts.as_ref().filter(|scripts| scripts.may_begin(start))?;
        let (start, position, now) = (start.without_passage(), self.position, instruments.hierarchy.now);
        let mut cursor = Cursor { passage: *done, start, position, now };
        let replay = Replay::new(instruments, &mut self.known_hits, memory, self.nature, position);
        let (counts, guesses) = (&mut self.outcome_counts, self.guesses.as_ref());
        let world = World { replay, tree: &self.tables.tree, counts, guesses };
        let profiled = self.profiled.as_mut().map(|profiled| &mut profiled.outcomes);
        let fork = scripts.run(passages, &mut cursor, deadline, world, profiled);
        (self.state, self.progress) = (cursor.start as StateNumber, Progress((cursor.start >> 32) as u32));
        (*done, self.position, instruments.hierarchy.now) = (cursor.passage, cursor.position, cursor.now);
        fork.map(|(node, answer)| self.tables.tree.after(node, answer))
    }
}
