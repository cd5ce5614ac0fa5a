//! Each replacement policy against a plain list of the lines in each set.

use armcycles_engine::config::{CacheConfig, Replacement};
use armcycles_engine::timing::memory::cache::{Backing, Cache, CacheCounts};
use armcycles_engine::timing::memory::random::Random;

const LINE: u32 = 16;
const LATENCY: u64 = 50;

#[derive(Default)]
struct Memory {
    random: Random,
    written: Vec<u32>,
}

impl Backing for Memory {
    fn read(&mut self, _: u32, _: u32, _: u64) -> u64 {
        LATENCY
    }

    fn write(&mut self, address: u32, _: u64) {
        self.written.push(address);
    }

    fn random(&mut self) -> &mut Random {
        &mut self.random
    }
}

fn cache(sets: u32, ways: u32, replacement: Replacement) -> Cache {
    Cache::new(CacheConfig {
        data_only: false,
        size: sets * ways * LINE,
        ways,
        line: LINE,
        replacement,
        latency: 1,
        prefetch: false,
        write_through: false,
        write_allocate: None,
    })
}

fn check_against_lists(sets: u32, ways: u32, replacement: Replacement, stride: u32) {
    let (mut cache, mut memory, mut draws) = (cache(sets, ways, replacement), Memory::default(), Random::default());
    let mut lists = vec![Vec::<(u32, bool)>::new(); sets as usize];
    let (mut counts, mut written) = (CacheCounts::default(), Vec::new());
    for step in 0..20_000 {
        let (line, write) = (draws.draw() % (2 * sets * ways) * stride % (1 << 28), draws.draw() % 4 == 0);
        let list = &mut lists[(line % sets) as usize];
        let place = list.iter().position(|(held, _)| *held == line);
        match place {
            Some(place) => {
                list[place].1 |= write;
                if replacement == Replacement::Lru {
                    list[place..].rotate_left(1);
                }
            }
            None => {
                counts.misses += 1;
                list.push((line, write));
            }
        }
        if list.len() > ways as usize {
            let (victim, dirty) = list.remove(0);
            counts.replacements += 1;
            counts.writebacks += u64::from(dirty);
            written.extend(dirty.then_some(victim * LINE));
        }
        let cycles = cache.access(line * LINE + 4, write, step * 2 * LATENCY, &mut memory);
        assert_eq!(cycles, if place.is_some() { 1 } else { LATENCY });
    }
    assert_eq!((cache.counts, memory.written), (counts, written));
}

#[test]
fn fifo_and_lru_evict_the_right_lines() {
    for (sets, ways) in [(16, 1), (8, 3), (4, 32), (1, 256), (1, 512)] {
        // The wide strides make lines share their hints.
        for stride in [1, 0x1_0001, 0x4_0004, 0x10_0000] {
            check_against_lists(sets, ways, Replacement::Fifo, stride);
            check_against_lists(sets, ways, Replacement::Lru, stride);
        }
    }
}

#[test]
fn a_line_on_its_way_is_waited_for_but_misses_once() {
    let (mut cache, mut memory) = (cache(4, 2, Replacement::Fifo), Memory::default());
    assert_eq!(cache.access(0, false, 0, &mut memory), LATENCY);
    assert!(!cache.is_settled(8, false, 10));
    assert_eq!(cache.access(8, false, 10, &mut memory), LATENCY - 10);
    assert!(cache.is_settled(8, false, LATENCY) && !cache.is_settled(8, true, LATENCY));
    assert_eq!(cache.counts.misses, 1);
}

#[test]
fn pseudo_lru_of_two_ways_is_lru() {
    let (mut exact, mut pseudo) = (cache(4, 2, Replacement::Lru), cache(4, 2, Replacement::Plru));
    let (mut memory, mut draws) = (Memory::default(), Random::default());
    for step in 0..2000 {
        let (address, now) = (draws.draw() % 20 * LINE, step * 2 * LATENCY);
        assert_eq!(exact.access(address, false, now, &mut memory), pseudo.access(address, false, now, &mut memory));
    }
}

#[test]
fn pseudo_lru_evicts_from_the_half_that_was_not_used_last() {
    let (mut cache, mut memory) = (cache(1, 4, Replacement::Plru), Memory::default());
    for line in [0, 1, 2, 3, 0, 4] {
        cache.access(line * LINE, false, 0, &mut memory);
    }
    // True LRU would have evicted line 1.
    assert_eq!([0, 1, 2, 3, 4].map(|line| cache.holds(line * LINE)), [true, true, false, true, true]);
}

#[test]
fn long_runs_of_code_leave_the_lines_that_a_list_would() {
    for (sets, ways) in [(1, 16), (8, 1)] {
        let (mut cache, mut draws) = (cache(sets, ways, Replacement::Lru), Random::default());
        let (mut lists, mut misses) = (vec![Vec::new(); sets as usize], 0);
        for _ in 0..2000 {
            let (first, length) = (draws.draw() % 90, draws.draw() % 40);
            // Now and then a line is used again while the run goes on.
            let lines = (first..first + length).map(|line| if draws.draw() % 24 == 0 { line / 2 } else { line });
            let with_outcome = |line: u32| {
                let list = &mut lists[(line % sets) as usize];
                let hits = list.contains(&line);
                list.retain(|held| *held != line);
                list.insert(0, line);
                list.truncate(ways as usize);
                misses += u64::from(!hits);
                (line * LINE, hits)
            };
            let reads: Vec<_> = lines.map(with_outcome).collect();
            assert!(reads.iter().all(|(address, hits)| cache.read_instantly(*address, &mut draws) == *hits));
        }
        assert_eq!((cache.counts.misses, cache.counts.replacements), (misses, misses - u64::from(sets * ways)));
    }
}

/// Rows of lines about as long as the cache, each read a few times. They are so many that a timeline is numbered afresh.
#[test]
fn a_flash_cache_of_one_set_keeps_the_order_of_lru_through_loops_that_outgrow_it() {
    for ways in [16, 64, 128] {
        let (mut cache, mut draws, mut list) = (cache(1, ways, Replacement::Lru), Random::default(), Vec::new());
        let (mut misses, mut first, mut unused) = (0, 1 << 12, Random::default());
        cache.stand_before((1 << 10) * LINE..(1 << 15) * LINE);
        assert!(cache.timeline.is_some());
        for _ in 0..4000 {
            let length = [1, 3, ways / 3, ways - 1, ways, ways + 1, 3 * ways][draws.draw_below(7) as usize];
            for line in (0..=draws.draw_below(3)).flat_map(|_| first..first + length) {
                let place = list.iter().position(|held| *held == line);
                list.retain(|held| *held != line);
                list.push(line);
                list.drain(..list.len().saturating_sub(ways as usize));
                assert_eq!(cache.read_instantly(line * LINE, &mut unused), place.is_some());
                misses += u64::from(place.is_none());
            }
            first = (first + length + 2 - draws.draw_below(2 * ways)).clamp(1 << 10, 1 << 14);
        }
        assert_eq!(cache.counts, CacheCounts { misses, replacements: misses - u64::from(ways), writebacks: 0 });
    }
}
