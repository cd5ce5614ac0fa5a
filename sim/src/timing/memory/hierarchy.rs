//! The stateful hardware behind a pipeline: caches, TLBs, memory and the predictor, on one clock.

use std::ops::Range;

use super::access::Access;
use super::bus::{Bus, Target};
use super::cache::{Backing, Cache};
use super::interfaces::Interfaces;
use super::main_memory::{MainMemory, MemoryAt, SecondLevel};
use super::paths::{Path, Paths};
use super::port::{Backlog, Port};
use super::random::Random;
use super::recency::UseClock;
use super::write_buffer::WriteBuffer;
use crate::config::{Core, FirstCache, PipelineConfig};
use crate::timing::predictors::branch_cache::BranchCache;
use crate::timing::predictors::Predictor;
use crate::timing::wrong_path::Speculation;
use crate::timing::{Answer, Delay, Question};

const ONE_CYCLE: Delay = Delay { cycles: 1, from_tlb: false };

pub struct Hierarchy {
    pub now: u64,
    pub code: Port,
    pub data: Port,
    pub l2: Option<Cache>,
    pub il2: Option<Cache>,
    /// Those of il1 and dl1, to either of the two.
    pub l2_accesses: u64,
    l2_serves_code: bool,
    pub fetch_through: FirstCache,
    /// The answers to a settled fetch, and to a settled load or store.
    hit_answers: [Answer; 2],
    /// The program's memory. A stray load from anywhere else is dropped before it reaches dl1.
    pub mapped: Vec<Range<u32>>,
    /// SimpleScalar takes the gaps between sections of data for memory too.
    pub taken_for_mapped: Range<u32>,
    pub dropped_accesses: u64,
    /// So is a stray store to the word at 0, as in SimpleScalar, on a machine that executes the wrong path.
    drops_null_strays: bool,
    pub memory: MainMemory,
    pub predictor: Option<Predictor>,
    /// Empty, but on a Cortex-M7, which has it in place of that.
    pub branch_cache: BranchCache,
    /// The stream of random victims that the core names.
    first_stream: u64,
    paths: Paths,
    /// Whether any of them goes through the caches. Otherwise those stand before the flash alone.
    pub uses_caches: bool,
    /// A bit for each eighth of the address space in which data `is_plain`.
    pub(super) plain_eighths: u8,
    pub bus: Bus,
    pub use_clock: UseClock,
    pub interfaces: Option<Interfaces>,
}

impl Hierarchy {
    /// `flash` is the part of a microcontroller's program that lies in flash.
    pub fn new(core: &Core, flash: Range<u32>) -> Self {
        // A microcontroller's pipeline times its own memory.
        let memory_is_free = match core.pipeline.builtin {
            PipelineConfig::Queue(queue) => queue.free_memory_without_cache,
            _ => core.runs_from_flash(),
        };
        let is_shared = core.fetch_through != FirstCache::Il1;
        let [il1, il2] = [core.il1, core.il2].map(|cache| cache.filter(|_| !is_shared));
        let mut code = Port::new(il1, core.itlb, memory_is_free || is_shared);
        let (mut data, mut first_stream) = (Port::new(core.dl1, core.dtlb, memory_is_free), 0);
        match core.pipeline.builtin {
            PipelineConfig::Queue(queue) => {
                data.backlog = queue.store_backlog.map(|size| Backlog::new(size.into()));
                first_stream = u64::from(queue.random_seed - 1);
            }
            PipelineConfig::Sa110 { write_buffer } => {
                data.write_buffer = Some(WriteBuffer::new(write_buffer.into(), data.cache.as_ref()));
            }
            _ => {}
        }
        let paths = Paths::new(core, flash);
        if paths.to_code() != Path::Caches {
            code.cache.iter_mut().chain(&mut data.cache).for_each(Cache::fill_empty_ways_first);
        }
        if !paths.use_caches() {
            code.cache.iter_mut().for_each(|il1| il1.stand_before(paths.flash()));
        }
        let tables = core.predictor.filter(|config| config.kind.has_tables());
        let is_m7 = matches!(core.pipeline.builtin, PipelineConfig::CortexM7(_));
        let (mut l2, use_clock) = (core.l2.map(Cache::new), UseClock::default());
        let minded = [&mut code.cache, &mut code.tlb, &mut data.cache, &mut data.tlb, &mut l2];
        minded.into_iter().flatten().for_each(|cache| cache.share_clock(&use_clock));
        Self {
            now: 0,
            plain_eighths: if paths.to_code() == Path::Caches && data.writes_back_plainly() { u8::MAX } else { 0 },
            code,
            data,
            l2,
            il2: il2.map(Cache::new),
            l2_accesses: 0,
            l2_serves_code: is_shared || il2.is_none() && core.l2.is_some_and(|l2| !l2.data_only),
            fetch_through: core.fetch_through,
            hit_answers: [core.code_cache(), core.dl1]
                .map(|cache| Delay { cycles: cache.map_or(1, |cache| cache.latency.into()), from_tlb: false }.into()),
            mapped: Vec::new(),
            taken_for_mapped: 0..0,
            dropped_accesses: 0,
            drops_null_strays: core.executes_wrong_path(),
            memory: MainMemory::new(core.memory),
            predictor: tables.filter(|_| !is_m7).map(Predictor::new),
            branch_cache: BranchCache::new(tables.filter(|_| is_m7).map_or(0, |config| config.entries)),
            first_stream,
            uses_caches: paths.use_caches(),
            paths,
            bus: Bus::new(core),
            use_clock,
            interfaces: None,
        }
    }

    pub fn seed_replacement(&mut self, seed: u32) {
        self.memory.random = Random::new(self.first_stream + u64::from(seed));
        self.bus.seed_replacement(Random::new(seed.into()));
    }

    /// Takes over what an earlier run on the same core left in its caches, TLBs and predictor.
    pub fn inherit(&mut self, earlier: &mut Self) {
        self.code.inherit(&mut earlier.code);
        self.data.inherit(&mut earlier.data);
        self.l2.iter_mut().zip(&mut earlier.l2).for_each(|(new, old)| new.inherit(old));
        self.il2.iter_mut().zip(&mut earlier.il2).for_each(|(new, old)| new.inherit(old));
        self.predictor = earlier.predictor.take();
        std::mem::swap(&mut self.use_clock, &mut earlier.use_clock);
        std::mem::swap(&mut self.branch_cache, &mut earlier.branch_cache);
        std::mem::swap(&mut self.memory.random, &mut earlier.memory.random);
    }

    pub fn classify_misses(&mut self) {
        let caches = [&mut self.code.cache, &mut self.data.cache, &mut self.l2, &mut self.il2];
        caches.into_iter().flatten().for_each(Cache::classify_misses);
    }

    #[inline]
    pub fn shares_a_cache(&self) -> bool {
        self.fetch_through != FirstCache::Il1
    }

    /// The cache of data that fetches come to first, in place of the code port's own.
    #[inline]
    pub fn shared_cache(&self) -> Option<&Cache> {
        match self.fetch_through {
            FirstCache::Il1 => None,
            FirstCache::Dl1 => self.data.cache.as_ref(),
            FirstCache::L2 => self.l2.as_ref(),
        }
    }

    #[inline]
    pub fn shared_cache_mut(&mut self) -> Option<&mut Cache> {
        match self.fetch_through {
            FirstCache::Il1 => None,
            FirstCache::Dl1 => self.data.cache.as_mut(),
            FirstCache::L2 => self.l2.as_mut(),
        }
    }

    /// The cache that fetches come to first.
    pub fn code_cache(&self) -> Option<&Cache> {
        self.code.cache.as_ref().or(self.shared_cache())
    }

    #[inline]
    pub fn code_cache_mut(&mut self) -> Option<&mut Cache> {
        if self.shares_a_cache() {
            self.shared_cache_mut()
        } else {
            self.code.cache.as_mut()
        }
    }

    /// `Port::block_bits`, for fetches.
    pub fn code_block_bits(&self) -> u32 {
        self.shared_cache().map_or(u32::MAX, Cache::line_bits).min(self.code.block_bits())
    }

    /// Fetches within an aligned range of so many bits that are answered as hits change nothing that a later one can tell.
    pub fn code_order_bits(&self) -> u32 {
        let further = self.l2.iter().chain(&self.il2).map(Cache::hit_latency);
        let quickest_miss = further.chain(self.code.walk_latency()).fold(self.memory.latency(1), u64::min);
        if self.uses_caches && quickest_miss <= Delay::from(self.code_hit_answer()).cycles {
            return self.code_block_bits();
        }
        let caches = self.code.cache.iter().chain(&self.code.tlb).chain(self.shared_cache());
        caches.filter(|cache| cache.minds_hits()).map(Cache::line_bits).fold(u32::BITS, u32::min)
    }

    /// Whether it goes straight to a cache that writes back, so that a line that was loaded stays until the next miss.
    #[inline(always)]
    pub fn is_plain(&self, access: Access) -> bool {
        self.plain_eighths >> (access.address() >> 29) & 1 == 1 && access.is_aligned() & !access.is_stray()
    }

    /// `load` or `store`, with the commonest cases in the caller's own code.
    #[inline(always)]
    pub fn access(&mut self, access: Access, write: bool) -> Answer {
        let (address, now, is_plain) = (access.address(), self.now, self.is_plain(access));
        let plain = self.data.cache.as_mut().filter(|_| is_plain);
        let cycles = match plain.map(|cache| cache.access_if_held(address, write, now)) {
            Some(Some(cycles)) => cycles,
            _ if write => return self.store(access),
            Some(None) => self.miss_data(address),
            None => return self.load(access),
        };
        let answer = self.data.translate(address, cycles, now, &mut self.memory.random);
        if write {
            self.hit_answers[1]
        } else {
            answer
        }
    }

    /// `load`, if that goes to a microcontroller's flash.
    #[inline(always)]
    pub fn load_constant(&mut self, access: Access) -> Option<Answer> {
        self.is_constant(access).then(|| self.access_over_bus(access, Target::Flash))
    }

    #[inline(always)]
    pub fn is_constant(&self, access: Access) -> bool {
        self.flash().contains(&access.address())
    }

    /// The addresses that a microcontroller's bus leads to its flash.
    #[inline(always)]
    pub fn flash(&self) -> Range<u32> {
        self.paths.flash()
    }

    #[inline]
    fn miss_data(&mut self, address: u32) -> u64 {
        let (now, (port, mut behind)) = (self.now, self.data_path());
        port.cache.as_mut().map_or(0, |cache| cache.read_absent(address, now, &mut behind))
    }

    /// For any question but those that need the log of accesses or the wrong path.
    #[inline(always)]
    pub fn answer(&mut self, question: Question<Access>) -> Answer {
        match question {
            Question::Fetch(address) => self.fetch(address),
            Question::Load(access) | Question::Store(access) => {
                self.access(access, matches!(question, Question::Store(_)))
            }
            Question::Translate(access) => self.translate(access),
            Question::Predict { address, in_flight } => self.predict(address, in_flight),
            Question::Train { address, taken, place } => self.train(address, taken, place),
            Question::Guess(branch) => self.branch_cache.misguesses(branch).into(),
            _ => unreachable!("the instruments answer the others"),
        }
    }

    #[inline(always)]
    pub fn fetch(&mut self, address: u32) -> Answer {
        match self.paths.to_code() {
            Path::Caches => self.fetch_through_caches(address),
            Path::Bus(_) => self.bus.fetch(self.code.cache.as_mut(), address),
            Path::Interfaces => self.fetch_over_interfaces(address),
        }
    }

    #[inline(never)]
    fn load(&mut self, access: Access) -> Answer {
        match self.paths.to(access.address()) {
            Path::Caches if self.is_dropped(access) => {
                self.dropped_accesses += 1;
                ONE_CYCLE.into()
            }
            Path::Caches => {
                let (port, behind) = self.data_path();
                port.load(access.address(), behind)
            }
            Path::Bus(target) => self.access_over_bus(access, target),
            Path::Interfaces => self.access_over_interfaces(access),
        }
    }

    #[inline(never)]
    fn store(&mut self, access: Access) -> Answer {
        match self.paths.to(access.address()) {
            Path::Caches if access.address() < 4 && self.drops_null_strays && !self.is_mapped(access) => {
                self.dropped_accesses += 1;
                self.hit_answers[1]
            }
            Path::Caches => {
                let (port, behind) = self.data_path();
                port.store(access.address(), behind)
            }
            Path::Bus(target) => self.access_over_bus(access, target),
            Path::Interfaces => self.access_over_interfaces(access),
        }
    }

    #[inline]
    pub fn translate(&mut self, access: Access) -> Answer {
        if self.is_dropped(access) {
            return ONE_CYCLE.into();
        }
        self.data.translate(access.address(), 1, self.now, &mut self.memory.random)
    }

    #[inline(always)]
    fn data_path(&mut self) -> (&mut Port, SecondLevel<'_>) {
        let memory = MemoryAt(&mut self.memory, self.now);
        (&mut self.data, SecondLevel { cache: self.l2.as_mut(), accesses: &mut self.l2_accesses, memory })
    }

    #[inline(always)]
    fn access_over_bus(&mut self, access: Access, target: Target) -> Answer {
        let port = if self.bus.unified_cache { &mut self.code } else { &mut self.data };
        self.bus.access(port.cache.as_mut(), access, target)
    }

    #[inline]
    fn fetch_through_caches(&mut self, address: u32) -> Answer {
        let (now, memory) = (self.now, MemoryAt(&mut self.memory, self.now));
        let cache = if self.l2_serves_code { self.l2.as_mut() } else { self.il2.as_mut() };
        let mut behind = SecondLevel { cache, accesses: &mut self.l2_accesses, memory };
        let cycles = match (self.fetch_through, &mut self.data.cache, &mut behind.cache) {
            (FirstCache::Dl1, Some(dl1), _) => dl1.access(address, false, now, &mut behind),
            (FirstCache::L2, _, Some(l2)) => l2.access(address, false, now, &mut behind.memory),
            _ => return self.code.fetch(address, behind),
        };
        self.code.translate(address, cycles, now, behind.random())
    }

    #[inline(always)]
    pub fn predict(&mut self, address: u32, in_flight: u16) -> Answer {
        let Some(tables) = &mut self.predictor else { return 0 };
        tables.predict(address, in_flight) as Answer
    }

    #[inline(always)]
    pub fn train(&mut self, address: u32, taken: bool, place: u16) -> Answer {
        if let Some(tables) = &mut self.predictor {
            tables.train(address, taken, place);
        }
        0
    }

    #[inline(always)]
    pub fn is_dropped(&self, access: Access) -> bool {
        access.is_stray() && !self.is_mapped(access)
    }

    fn is_mapped(&self, access: Access) -> bool {
        self.mapped.iter().chain([&self.taken_for_mapped]).any(|addresses| addresses.contains(&access.address()))
    }

    /// Whether every question about this access gets its `settled_answer`, and does no more than `note_hit`.
    /// That stays so, for its whole aligned block, until a cache or TLB that watches the address lists it as unsettled.
    #[inline]
    pub fn is_settled(&self, access: Access) -> bool {
        match self.paths.to(access.address()) {
            Path::Bus(target) => self.bus.is_settled(access, target),
            Path::Interfaces => self.is_settled_over_interfaces(access),
            Path::Caches if self.is_dropped(access) => false,
            Path::Caches => access.is_aligned() && self.data.is_settled(access.address(), access.is_store(), self.now),
        }
    }

    /// The same for a fetch.
    #[inline]
    pub fn is_code_settled(&self, address: u32) -> bool {
        self.code.is_settled(address, false, self.now)
            && self.shared_cache().is_none_or(|cache| cache.is_settled(address, false, self.now))
    }

    pub fn watch_code(&mut self, address: u32) {
        self.code.watch(address);
        if let Some(cache) = self.shared_cache_mut() {
            cache.watch(address);
        }
    }

    /// Whether only its address makes data settled, as on a microcontroller, and never its being in a cache.
    pub fn settles_by_region(&self) -> bool {
        !self.uses_caches || self.interfaces.as_ref().is_some_and(Interfaces::has_coupled_memory)
    }

    /// Whether the code port, and the data port, must hear of settled accesses.
    pub fn minds_hits(&self) -> [bool; 2] {
        [
            self.code.minds_hits() || self.shared_cache().is_some_and(Cache::minds_hits),
            self.data.minds_hits() && !self.settles_by_region(),
        ]
    }

    /// Whether the code cache stands before a flash.
    pub fn has_flash_cache(&self) -> bool {
        !self.uses_caches && self.code.cache.is_some()
    }

    /// The same, if it is on and draws its victims at random.
    pub fn has_random_flash_cache(&self) -> bool {
        self.has_flash_cache() && self.bus.caches_code && self.code.cache.as_ref().is_some_and(Cache::draws_victims)
    }

    /// Whether data can evict code, or change the order in which it was used.
    pub fn mixes_code_and_data(&self) -> bool {
        self.shares_a_cache() || self.bus.unified_cache
    }

    #[inline(always)]
    pub fn note_code_hit(&mut self, address: u32) {
        self.code.note_hit(address, true);
        if let Some(cache) = self.shared_cache_mut() {
            cache.note_hit(address);
        }
    }

    /// For data that is not settled on a microcontroller's bus, the memory that it lies in, if that alone gives the answer.
    pub fn fixed_reach(&self, access: Access) -> Option<Target> {
        let Path::Bus(target) = self.paths.to(access.address()) else { return None };
        self.bus.is_fixed(access, target).then_some(target)
    }

    /// Whether an answer is a miss. A microcontroller's load is none for being in flash: it would be again.
    pub fn is_miss<A>(&self, question: &Question<A>, answer: Answer) -> bool {
        match question {
            Question::Load(_) if !self.uses_caches => self.bus.is_miss(answer.into()),
            Question::Speculate(Speculation::Load(_)) => answer > self.hit_answers[1],
            _ => self.settled_answer(question).is_some_and(|hit| hit != answer),
        }
    }

    #[inline(always)]
    pub fn code_hit_answer(&self) -> Answer {
        self.hit_answers[0]
    }

    /// The answer to a question about something settled. Other questions have none.
    #[inline(always)]
    pub fn settled_answer<A>(&self, question: &Question<A>) -> Option<Answer> {
        match question {
            Question::Fetch(_) => Some(self.hit_answers[0]),
            Question::Load(_) | Question::Store(_) => Some(self.hit_answers[1]),
            Question::Translate(_) => Some(ONE_CYCLE.into()),
            _ => None,
        }
    }
}
