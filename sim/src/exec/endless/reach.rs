//! Which instructions of a piece of code lead to others.

use rustc_hash::{FxHashMap, FxHashSet};

/// Those from which one or more of these steps, each from one address to another, lead to any of the goals.
pub fn leading_to(goals: impl IntoIterator<Item = u32>, steps: impl IntoIterator<Item = (u32, u32)>) -> FxHashSet<u32> {
    let mut sources: FxHashMap<u32, Vec<u32>> = FxHashMap::default();
    steps.into_iter().for_each(|(from, to)| sources.entry(to).or_default().push(from));
    let (mut open, mut leading) = (Vec::from_iter(goals), FxHashSet::default());
    while let Some(address) = open.pop() {
        open.extend(sources.remove(&address).into_iter().flatten().filter(|from| leading.insert(*from)));
    }
    leading
}
