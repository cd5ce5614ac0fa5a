//! How often each outcome came about since the meter's tally was last brought up to date.

use super::tables::{Details, Outcome};
use crate::exec::jit::trace::Trace;
use crate::measure::meter::Instruments;

#[derive(Default)]
pub struct OutcomeCounts {
    /// By the outcome's number.
    counts: Vec<u64>,
    /// The outcomes whose counts are not 0.
    used: Vec<u32>,
}

impl OutcomeCounts {
    #[inline(always)]
    pub fn count(&mut self, number: u32) {
        match self.counts.get_mut(number as usize) {
            Some(count @ 1..) => *count += 1,
            _ => self.count_first(number),
        }
    }

    #[cold]
    fn count_first(&mut self, number: u32) {
        self.counts.resize(self.counts.len().max(number as usize + 1), 0);
        self.counts[number as usize] = 1;
        self.used.push(number);
    }

    /// By outcome, for those that have been counted. Only a count that is not 0 may be raised there.
    pub fn table(&mut self) -> *mut u64 {
        self.counts.as_mut_ptr()
    }

    /// Moves them to the tally and the footprint.
    pub fn flush(
        &mut self,
        (outcomes, details): (&[Outcome], &[Details]),
        traces: &[Trace],
        instruments: &mut Instruments,
    ) {
        let mut stretches = Vec::with_capacity(self.used.len());
        for number in self.used.drain(..) {
            let (Details { start, tally, .. }, outcome) = (&details[number as usize], outcomes[number as usize]);
            instruments.tally.add(tally, std::mem::take(&mut self.counts[number as usize]));
            let first = start.progress.index();
            stretches.push((start.passage.trace(), first, first + usize::from(outcome.instructions)));
        }
        // Stretches of one trace overlap, and each instruction need be noted only once.
        stretches.sort_unstable();
        let mut noted = (0, 0);
        for (trace, first, end) in stretches {
            let first = if noted.0 == trace { first.max(noted.1) } else { first };
            for site in traces[trace].sites.get(first..end).unwrap_or_default() {
                instruments.footprint.note_instruction(&site.instruction);
            }
            noted = noted.max((trace, end));
        }
    }
}
