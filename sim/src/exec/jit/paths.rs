//! Finds passages that keep following each other, so that one longer trace can take their place.
//!
//! Now and then a sample of the log is kept. From each trace in it, a path goes on the way that most of its runs went.
//! A path is made of whole passages, so it ends where a trace already begins.

use super::trace::{Passage, Site, Size, Trace, MOST_INSTRUCTIONS};
use crate::isa::InstructionSet;

const SAMPLE: usize = 1024;
/// In passages. Each pause between two samples is a quarter longer than the last.
const FIRST_PAUSE: u64 = 1 << 12;
const LONGEST_PAUSE: u64 = 1 << 20;
/// A path must save so many passages in one pause. Its translation and timing cost several times as much.
const LEAST_SAVING: u64 = 1 << 11;
/// And one in so many of the sample.
const LEAST_SHARE: u64 = 64;
const PATHS_PER_SAMPLE: usize = 4;
/// Enough for a short program to be joined all through, and too few to slow a long one.
const HASTY_PASSAGES: usize = 1 << 14;
/// Stands in the sample where other code ran in between.
const GAP: Passage = Passage(0);

pub struct Paths {
    sample: Vec<Passage>,
    pause: u64,
    /// The passages that are still to go by before the next sample.
    wait: u64,
    /// Until so many more passages have been sampled, there is no pause and any saving is enough.
    haste: usize,
}

#[derive(Default)]
struct Path {
    passages: Vec<Passage>,
    /// How many fewer passages the sample would have had.
    saving: i64,
    /// Where in the sample it was taken.
    starts: Vec<usize>,
}

impl Paths {
    pub fn new(is_patient: bool) -> Self {
        let (wait, haste) = if is_patient { (FIRST_PAUSE, 0) } else { (0, HASTY_PASSAGES) };
        Self { sample: Vec::new(), pause: FIRST_PAUSE, wait, haste }
    }

    /// Gives whether the sample is complete.
    #[inline]
    pub fn note(&mut self, passages: &[Passage]) -> bool {
        if self.wait > 0 {
            self.wait = self.wait.saturating_sub(passages.len() as u64);
            return false;
        }
        self.sample.extend(passages.iter().map(|passage| passage.route_alone()));
        self.sample.len() >= if self.haste == 0 { SAMPLE } else { 8 }
    }

    /// Comes when the next passage will not go on from the last, or be of another mode.
    pub fn note_gap(&mut self) {
        self.sample.extend(self.sample.last().filter(|last| **last != GAP).map(|_| GAP));
    }

    pub fn forget(&mut self) {
        self.sample.clear();
    }

    /// Uses the sample up. Gives each new trace with the number of the one whose place it takes.
    #[cold]
    pub fn join(&mut self, traces: &[Trace], set: InstructionSet) -> Vec<(usize, Trace)> {
        let least = if self.haste == 0 { LEAST_SAVING * self.sample.len() as u64 / self.pause } else { 0 };
        let least = least.max(self.sample.len() as u64 / LEAST_SHARE).max(2) as i64;
        let mut places: Vec<usize> = (0..self.sample.len()).collect();
        places.sort_by_key(|place| self.sample[*place].trace());
        let mut joined = Vec::new();
        while joined.len() < PATHS_PER_SAMPLE {
            places.retain(|place| self.sample[*place] != GAP);
            let by_trace = places.chunk_by(|one, other| self.sample[*one].trace() == self.sample[*other].trace());
            let paths =
                by_trace.filter(|starts| 4 * starts.len() as i64 >= least).map(|starts| self.path_from(starts, traces));
            let Some(best) = paths.filter(|path| path.saving >= least).max_by_key(|path| path.saving) else { break };
            let replaced = best.passages[0].trace();
            best.starts.iter().for_each(|start| self.sample[*start..][..best.passages.len()].fill(GAP));
            self.sample.iter_mut().filter(|passage| passage.trace() == replaced).for_each(|passage| *passage = GAP);
            joined.push((replaced, Trace::new(sites_along(&best.passages, traces), set)));
        }
        self.haste = self.haste.saturating_sub(self.sample.len());
        self.sample.clear();
        if self.haste == 0 {
            self.pause = (self.pause + self.pause / 4).min(LONGEST_PAUSE);
            self.wait = self.pause;
        }
        joined
    }

    /// The best one from the trace that runs at these places of the sample.
    fn path_from(&self, starts: &[usize], traces: &[Trace]) -> Path {
        let (mut path, mut best, mut size) =
            (Path { starts: starts.into(), ..Path::default() }, Path::default(), Size::default());
        loop {
            let step = path.passages.len();
            let at_step = |start: &usize| self.sample.get(start + step).copied().unwrap_or(GAP);
            let mut ways: Vec<Passage> = path.starts.iter().map(at_step).filter(|way| *way != GAP).collect();
            ways.sort_unstable_by_key(|way| way.0);
            let Some(&[usual, ..]) = ways.chunk_by(|one, other| one == other).max_by_key(|same| same.len()) else {
                return best;
            };
            size = size.and(&traces[usual.trace()].sites[..usual.length()]);
            if !size.fits(MOST_INSTRUCTIONS) {
                return best;
            }
            // A run that comes this far saves a passage. If it goes beyond the usual one, it needs one more,
            // or one for each further round of the loop that the replaced trace has unrolled.
            let sites = &traces[usual.trace()].sites;
            let begins_round = |site: &&Site| step == 0 && site.instruction.at == sites[0].instruction.at;
            for same in ways.chunk_by(|one, other| one == other).filter(|same| same[0].trace() == usual.trace()) {
                let beyond = sites.get(usual.length()..same[0].length()).unwrap_or_default();
                let needed = beyond.iter().filter(begins_round).count().max((!beyond.is_empty()).into());
                path.saving += same.len() as i64 * (i64::from(step > 0) - needed as i64);
            }
            path.starts.retain(|start| at_step(start) == usual);
            path.passages.push(usual);
            if path.saving > best.saving {
                best = Path { passages: path.passages.clone(), starts: path.starts.clone(), ..path };
            }
        }
    }
}

fn sites_along(path: &[Passage], traces: &[Trace]) -> Vec<Site> {
    let mut sites: Vec<Site> = Vec::new();
    for passage in path {
        let more = &traces[passage.trace()].sites[..passage.length()];
        if let Some(last) = sites.last_mut().filter(|last| last.successor(last.follows_pass).is_none()) {
            last.expected_target = Some(more[0].instruction.at);
        }
        sites.extend_from_slice(more);
        let last = sites.last_mut().expect("a passage has an instruction");
        last.follows_pass = !last.may_leave() || passage.step(traces, more.len() - 1).passed;
        last.expected_target = None;
    }
    sites
}
