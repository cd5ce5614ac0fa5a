//! The counters that add up over time.

use std::ops::Add;

use crate::config::FirstCache;
use crate::timing::memory::cache::Cache;
use crate::timing::memory::hierarchy::Hierarchy;
use crate::timing::wrong_path::Speculation;
use crate::timing::{Count, Pipeline, Question, Step};

/// What follows from the instructions and the pipeline's questions, whatever the caches hold.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub instructions: u64,
    micro_operations: u64,
    branches: u64,
    direct_branches: u64,
    branches_taken: u64,
    mispredictions: u64,
    loads: u64,
    stores: u64,
    pub fetches: u64,
    data_accesses: u64,
}

impl Tally {
    #[inline]
    pub fn count_step(&mut self, step: Step) {
        let (usage, passed) = (step.instruction.usage, u64::from(step.passed));
        self.instructions += 1;
        if usage.branches() {
            self.branches += 1;
            self.direct_branches += u64::from(step.instruction.direct_target().is_some());
            self.branches_taken += passed;
        }
        self.loads += passed * u64::from(usage.loads);
        self.stores += passed * u64::from(usage.stores);
    }

    #[inline]
    pub fn count_question(&mut self, question: Question) {
        self.fetches += u64::from(matches!(question, Question::Fetch(_)));
        self.data_accesses += u64::from(matches!(
            question,
            Question::Load(_) | Question::Store(_) | Question::Speculate(Speculation::Load(_))
        ));
    }

    #[inline]
    pub fn count(&mut self, what: Count) {
        match what {
            Count::Misprediction => self.mispredictions += 1,
            Count::MicroOperation => self.micro_operations += 1,
            Count::UnknownLoad => self.data_accesses += 1,
        }
    }

    pub fn add(&mut self, other: &Self, times: u64) {
        self.instructions += times * other.instructions;
        self.micro_operations += times * other.micro_operations;
        self.branches += times * other.branches;
        self.direct_branches += times * other.direct_branches;
        self.branches_taken += times * other.branches_taken;
        self.mispredictions += times * other.mispredictions;
        self.loads += times * other.loads;
        self.stores += times * other.stores;
        self.fetches += times * other.fetches;
        self.data_accesses += times * other.data_accesses;
    }
}

/// Counters by their names in a result row. None where the core has no such part.
pub type Counts = Vec<(&'static str, Option<u64>)>;

const MISS_CLASSES: [[&str; 3]; 3] = [
    ["il1_compulsory", "il1_capacity", "il1_conflict"],
    ["dl1_compulsory", "dl1_capacity", "dl1_conflict"],
    ["l2_compulsory", "l2_capacity", "l2_conflict"],
];

pub fn read_counts<P: Pipeline>(tally: &Tally, hierarchy: &Hierarchy) -> Counts {
    let (il1, dl1) = (&hierarchy.code.cache, &hierarchy.data.cache);
    // A separate il2 is counted with l2.
    let levels = [[il1, &None], [dl1, &None], [&hierarchy.l2, &hierarchy.il2]];
    let [il1, dl1, l2] = levels.map(|level| level.into_iter().flatten().map(|cache| cache.counts).reduce(Add::add));
    let misses = |tlb: &Option<Cache>| tlb.as_ref().map(|tlb| tlb.counts.misses);
    // A microcontroller's caches see only what is read from its flash.
    let bus = &hierarchy.bus;
    let (fetches, data_accesses) = match (hierarchy.uses_caches, bus.unified_cache) {
        (true, _) => hierarchy.accesses_of_caches(tally.fetches, tally.data_accesses - hierarchy.dropped_accesses),
        (false, true) => (tally.fetches + bus.cached_reads, 0),
        (false, false) => (tally.fetches, bus.cached_reads),
    };
    let fetches_through = |cache| if hierarchy.fetch_through == cache { fetches } else { 0 };
    let mut counts = vec![
        ("instructions", Some(tally.instructions)),
        ("micro_operations", P::SPLITS.then_some(tally.micro_operations)),
        ("cycles", Some(hierarchy.now)),
        ("branches", Some(tally.branches)),
        ("direct_branches", Some(tally.direct_branches)),
        ("branches_taken", Some(tally.branches_taken)),
        ("mispredictions", P::PREDICTS.then_some(tally.mispredictions)),
        ("loads", Some(tally.loads)),
        ("stores", Some(tally.stores)),
        ("il1_accesses", il1.and(Some(fetches))),
        ("il1_misses", il1.map(|cache| cache.misses)),
        ("il1_replacements", il1.map(|cache| cache.replacements)),
        ("dl1_accesses", dl1.and(Some(data_accesses + fetches_through(FirstCache::Dl1)))),
        ("dl1_misses", dl1.map(|cache| cache.misses)),
        ("dl1_replacements", dl1.map(|cache| cache.replacements)),
        ("dl1_writebacks", dl1.map(|cache| cache.writebacks)),
        ("l2_accesses", l2.and(Some(hierarchy.l2_accesses + fetches_through(FirstCache::L2)))),
        ("l2_misses", l2.map(|cache| cache.misses)),
        ("l2_replacements", l2.map(|cache| cache.replacements)),
        ("l2_writebacks", l2.map(|cache| cache.writebacks)),
        ("itlb_misses", misses(&hierarchy.code.tlb)),
        ("dtlb_misses", misses(&hierarchy.data.tlb)),
    ];
    for (names, level) in MISS_CLASSES.into_iter().zip(levels) {
        let classifiers = level.into_iter().flatten().filter_map(|cache| cache.classifier.as_ref());
        let count = |class: usize| classifiers.clone().map(|classifier| classifier.counts[class]).reduce(Add::add);
        counts.extend((0..).zip(names).filter_map(|(class, name)| Some((name, Some(count(class)?)))));
    }
    counts
}
