//! Which accesses are known hits: counted in the footprint, and sure to hit in the cache and the TLB.

use std::io;
use std::ops::Range;

use super::latest_load::LatestLoad;
use crate::machine::mapping::Mapping;
use crate::machine::memory::{Memory, PAGE};
use crate::measure::meter::Instruments;
use crate::timing::memory::access::Access;
use crate::timing::memory::bus::Target;
use crate::timing::memory::cache::Cache;
use crate::timing::memory::hierarchy::Hierarchy;
use crate::timing::memory::port::Port;

/// Rights may change within a larger block, which could then never be a known hit.
pub const LARGEST_BLOCK_BITS: u32 = 6;
const RECENT_MISSES: usize = 32;
/// The byte of a block of code that is a known hit. A row of them reads as -1.
const KNOWN_CODE: u8 = u8::MAX;

/// Where data settles by region, marks a block whose page is counted, but that is no hit. One of `mark_of` may stand above it.
const UNSETTLED: u8 = 2;

/// The mark of a block whose answers are fixed, or 1 more if a span may begin in it.
fn mark_of(target: Target) -> u8 {
    UNSETTLED + if target == Target::Flash { 1 } else { 3 }
}

/// Those that a block may have, for an access with a fixed answer from that memory.
pub fn marks_of(access: Access, target: Target) -> Range<u8> {
    mark_of(target) + u8::from(access.span_words() > 0)..mark_of(target) + 2
}

/// A byte for each block of the address space. Only the parts in use take host memory.
struct Blocks {
    bytes: Mapping,
    /// False for a page whose bytes are all 0. It is far smaller than they are, and so quicker to read.
    page_in_use: Vec<bool>,
    bits: u32,
}

impl Blocks {
    fn new(bits: u32) -> io::Result<Self> {
        let bits = bits.min(LARGEST_BLOCK_BITS);
        Ok(Self { bytes: Mapping::data(1 << (32 - bits))?, page_in_use: vec![false; 1 << (32 - PAGE.ilog2())], bits })
    }

    #[inline(always)]
    fn glance(&self) -> Glance<'_> {
        Glance { bytes: &self.bytes, bits: self.bits }
    }

    #[inline(always)]
    fn get(&self, address: u32) -> u8 {
        self.glance().at(address)
    }

    #[inline]
    fn raise(&mut self, address: u32, value: u8) {
        let byte = &mut self.bytes[(address >> self.bits) as usize];
        *byte = value.max(*byte);
        self.page_in_use[(address / PAGE) as usize] = true;
    }

    #[inline(always)]
    fn remove(&mut self, start: u32, length_bits: u32) {
        let in_use = &mut self.page_in_use[(start / PAGE) as usize];
        if length_bits <= PAGE.ilog2() && !*in_use {
            return;
        }
        *in_use &= length_bits < PAGE.ilog2();
        let first = (start >> self.bits) as usize;
        if length_bits > self.bits {
            self.clear(first..first + (1 << (length_bits - self.bits)));
        } else {
            self.bytes[first] = 0;
        }
    }

    /// Writing only where there is something to clear keeps untouched pages free.
    #[inline(never)]
    fn clear(&mut self, blocks: Range<usize>) {
        if self.bytes[blocks.clone()].iter().fold(0, |any, byte| any | byte) != 0 {
            self.bytes[blocks].fill(0);
        }
    }
}

fn parts(port: &mut Port) -> [&mut Option<Cache>; 2] {
    [&mut port.cache, &mut port.tlb]
}

/// Empties a cache's list of unsettled lines, and takes each out of the blocks.
#[inline(always)]
fn forget_unsettled(cache: &mut Option<Cache>, blocks: &mut Blocks) {
    let Some(cache) = cache else { return };
    while let Some(address) = cache.unsettled.pop() {
        blocks.remove(address, cache.line_bits());
    }
}

pub struct KnownHits {
    /// The highest `Access::demand` that is a known hit.
    data: Blocks,
    code: Blocks,
    pub latest_load: LatestLoad,
    /// Blocks of data that missed lately, by their low bits.
    missed: [u32; RECENT_MISSES],
}

/// All that it takes to read `Blocks`, in a form that stays in registers.
#[derive(Clone, Copy)]
pub struct Glance<'a> {
    pub bytes: &'a [u8],
    pub bits: u32,
}

impl Glance<'_> {
    #[inline(always)]
    fn at(self, address: u32) -> u8 {
        // SAFETY: there is a byte for every block.
        unsafe { *self.bytes.get_unchecked((address >> self.bits) as usize) }
    }

    #[inline(always)]
    pub fn holds(self, access: Access) -> bool {
        access.is_aligned() && self.at(access.address()) >= access.demand()
    }

    /// It is the same only for aligned accesses of one kind to one block.
    #[inline(always)]
    pub fn block_of(self, access: Access) -> u64 {
        access.0 >> self.bits
    }

    #[inline(always)]
    pub fn holds_fetch(self, address: u32) -> bool {
        self.at(address) != 0
    }
}

impl KnownHits {
    pub fn new(hierarchy: &Hierarchy) -> io::Result<Self> {
        Ok(Self {
            latest_load: LatestLoad::NONE,
            missed: [u32::MAX; RECENT_MISSES],
            data: Blocks::new(hierarchy.data.block_bits())?,
            code: Blocks::new(hierarchy.code_block_bits())?,
        })
    }

    /// For code, and for data.
    #[inline(always)]
    pub fn glances(&self) -> [Glance<'_>; 2] {
        [self.code.glance(), self.data.glance()]
    }

    #[inline(always)]
    pub fn holds(&self, access: Access) -> bool {
        self.data.glance().holds(access)
    }

    /// Counts the pages of an access that was made.
    #[inline(always)]
    pub fn count_pages(
        &mut self,
        access: Access,
        settles_by_region: bool,
        memory: &Memory,
        instruments: &mut Instruments,
    ) {
        if settles_by_region {
            self.mark(access, memory, instruments);
        } else {
            instruments.note_new_pages(memory, access);
        }
    }

    /// Where data settles by region, counts the pages of an access that was made, and marks its block.
    #[inline(always)]
    fn mark(&mut self, access: Access, memory: &Memory, instruments: &mut Instruments) {
        if self.holds(access) {
            return;
        }
        instruments.note_pages(memory, access);
        let mark = self.data.get(access.address());
        let is_marked = (UNSETTLED..Access::LOAD_DEMAND).contains(&mark) && (mark % 2 == 0 || access.span_words() == 0);
        if !(is_marked || self.learn(access, memory, instruments)) {
            let block = access.address() >> self.data.bits << self.data.bits;
            let takes_spans = u8::from(self.has_next_page(block, instruments));
            let fixed = instruments.hierarchy.fixed_reach(access).map(|target| mark_of(target) + takes_spans);
            self.data.raise(block, fixed.unwrap_or(UNSETTLED));
        }
    }

    /// A span may reach into the next page, which must not be counted before it is used.
    fn has_next_page(&self, block: u32, instruments: &Instruments) -> bool {
        let last_word = block + ((1 << self.data.bits) - 4);
        instruments.footprint.has_page(last_word.wrapping_add(4 * (u32::from(Access::LONGEST_SPAN) - 1)))
    }

    /// Reads what will be looked up for these accesses. All at once, the host's cache misses overlap.
    #[inline(never)]
    pub fn read_ahead(&self, accesses: &[Access], dl1: Option<&Cache>) {
        let read = |address| usize::from(self.data.get(address)) ^ dl1.map_or(0, |cache| cache.hint(address));
        std::hint::black_box(accesses.iter().fold(0, |all, access| all ^ read(access.address())));
    }

    #[inline(always)]
    pub fn note_miss(&mut self, access: Access) {
        let block = access.address() >> self.data.bits;
        self.missed[block as usize % RECENT_MISSES] = block;
    }

    /// Whether its block has just missed, and not been hit since. Most such leave soon, so learning them would not pay.
    #[inline(always)]
    pub fn take_miss(&mut self, access: Access) -> bool {
        let block = access.address() >> self.data.bits;
        std::mem::replace(&mut self.missed[block as usize % RECENT_MISSES], u32::MAX) == block
    }

    /// Makes an access whose page is counted a known hit, with its whole block, if it can be.
    #[inline(never)]
    pub fn learn(&mut self, access: Access, memory: &Memory, instruments: &mut Instruments) -> bool {
        let size = 1 << self.data.bits;
        let block = access.address() & !(size - 1);
        let suits_block = || match access.span_words() {
            // A stray access may come to any address of the block, and is not made where the program has no rights.
            0 => memory.check_all(block, size, access.is_store()).is_ok(),
            _ => self.has_next_page(block, instruments),
        };
        let is_hit = instruments.hierarchy.is_settled(access) && suits_block();
        if is_hit {
            if !instruments.hierarchy.settles_by_region() {
                instruments.hierarchy.data.watch(access.address());
            }
            self.data.raise(access.address(), access.demand());
        }
        is_hit
    }

    /// By page, whether it has had a known hit of data since the last cut.
    #[inline(always)]
    pub fn pages_in_use(&self) -> &[bool] {
        &self.data.page_in_use
    }

    #[inline(always)]
    pub fn holds_fetch(&self, address: u32) -> bool {
        self.code.glance().holds_fetch(address)
    }

    /// Makes it a known hit if it can be, and gives whether it could.
    #[inline(never)]
    pub fn learn_fetch(&mut self, address: u32, hierarchy: &mut Hierarchy) -> bool {
        let is_hit = hierarchy.is_code_settled(address);
        if is_hit {
            hierarchy.watch_code(address);
            self.code.raise(address, KNOWN_CODE);
        }
        is_hit
    }

    /// Must follow whatever may evict code, and comes before `forget_evicted_data`.
    #[inline(always)]
    pub fn forget_evicted_code(&mut self, hierarchy: &mut Hierarchy) {
        for part in parts(&mut hierarchy.code) {
            forget_unsettled(part, &mut self.code);
        }
        if hierarchy.shares_a_cache() {
            self.forget_shared_code(hierarchy);
        }
    }

    /// What left dl1 stays listed, since it may be data.
    #[inline(never)]
    fn forget_shared_code(&mut self, hierarchy: &mut Hierarchy) {
        forget_unsettled(&mut hierarchy.l2, &mut self.code);
        if let Some(cache) = hierarchy.shared_cache() {
            cache.unsettled.iter().for_each(|address| self.code.remove(*address, cache.line_bits()));
        }
    }

    /// Must follow whatever may evict data.
    #[inline(always)]
    pub fn forget_evicted_data(&mut self, hierarchy: &mut Hierarchy) {
        for part in parts(&mut hierarchy.data) {
            forget_unsettled(part, &mut self.data);
        }
    }

    /// After a cut, each page must be seen again to be counted.
    pub fn forget_pages(&mut self, pages: &[u32]) {
        self.latest_load = LatestLoad::NONE;
        for page in pages {
            self.data.remove(page * PAGE, PAGE.ilog2());
        }
    }
}
