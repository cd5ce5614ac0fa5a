//! The simulated program's address space, and the one table that says what lies where.
//!
//! All 4 GiB of it lie in one private host mapping, so no 32-bit address can reach anything else of the host.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::io;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::devices::DeviceNumber;
use super::mapping::Mapping;
use super::mpu::Protection;
use crate::isa::trap::{Abort, Use};

pub const PAGE: u32 = 4096;
/// Past the last address: room for the tail of a word.
const MARGIN: usize = PAGE as usize;
/// Read-only code is known to have been decoded in blocks of this size.
const CODE_BLOCK: u32 = 256;
/// `Memory::admit` remembers so many blocks of this size.
const OPEN_BLOCKS: usize = 256;
const OPEN_BLOCK: u32 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rights {
    pub write: bool,
    pub execute: bool,
}

impl Rights {
    pub const DATA: Self = Self { write: true, execute: false };
    pub const CODE: Self = Self { write: false, execute: true };
}

#[derive(Clone, Copy)]
enum Content {
    Bytes(Rights),
    Device(DeviceNumber),
}

struct Region {
    addresses: Range<u32>,
    content: Content,
}

pub struct Memory {
    bytes: Mapping,
    /// Where regions overlap, the earlier one decides.
    regions: Vec<Region>,
    /// The numbers of blocks that were lately found open to any load, and to any store.
    open_blocks: [[u32; OPEN_BLOCKS]; 2],
    /// The addresses of the halfwords that somebody has translated and the program may write.
    watched: BTreeSet<u32>,
    /// One of them that has been written since.
    pub written_code: Option<u32>,
    /// If there is a list, each write is added to it.
    pub written: Option<Vec<Range<u32>>>,
    /// What the MPU allows the running code. The host's calls are not bound by it.
    pub protection: Option<Protection>,
    /// The device that stores to read-only memory go to.
    pub(super) programmer: Option<DeviceNumber>,
    /// Rises whenever read-only code changes that has been decoded.
    pub edition: u64,
    decoded_blocks: RefCell<FxHashSet<u32>>,
}

impl Memory {
    pub fn new() -> io::Result<Self> {
        let bytes = Mapping::data((1 << 32) + MARGIN)?;
        let (regions, watched, decoded_blocks) = Default::default();
        Ok(Self {
            bytes,
            regions,
            open_blocks: [[u32::MAX; OPEN_BLOCKS]; 2],
            watched,
            written_code: None,
            written: None,
            protection: None,
            programmer: None,
            edition: 0,
            decoded_blocks,
        })
    }

    /// Gives the region's number, for `grow`.
    pub(super) fn map(&mut self, addresses: Range<u32>, rights: Rights) -> usize {
        self.regions.push(Region { addresses, content: Content::Bytes(rights) });
        self.regions.len() - 1
    }

    pub(super) fn map_device(&mut self, addresses: Range<u32>, device: DeviceNumber) {
        if !self.regions.iter().any(|region| region.addresses == addresses) {
            self.regions.push(Region { addresses, content: Content::Device(device) });
        }
    }

    pub(super) fn grow(&mut self, region: usize, end: u32) {
        let addresses = &mut self.regions[region].addresses;
        addresses.end = addresses.end.max(end);
        self.open_blocks.as_flattened_mut().fill(u32::MAX);
    }

    #[inline]
    fn content(&self, address: u32) -> Option<Content> {
        self.regions.iter().find(|region| region.addresses.contains(&address)).map(|region| region.content)
    }

    #[inline]
    pub fn rights(&self, address: u32) -> Option<Rights> {
        let Content::Bytes(rights) = self.content(address)? else { return None };
        Some(rights)
    }

    #[inline]
    pub fn device_for(&self, address: u32, store: bool) -> Option<DeviceNumber> {
        match self.content(address)? {
            Content::Device(device) => Some(device),
            Content::Bytes(rights) => self.programmer.filter(|_| store && !rights.write),
        }
    }

    /// The regions that hold bytes.
    pub fn mapped(&self) -> impl Iterator<Item = &Range<u32>> {
        let holds_bytes = |region: &&Region| matches!(region.content, Content::Bytes(_));
        self.regions.iter().filter(holds_bytes).map(|region| &region.addresses)
    }

    /// Rights change nowhere else.
    fn edges(&self) -> impl Iterator<Item = u32> + '_ {
        self.regions.iter().flat_map(|region| [region.addresses.start, region.addresses.end])
    }

    /// The lowest address from which all can be written, up to `end`.
    pub fn start_of_writable(&self, end: u32) -> u32 {
        let follows_gap = |edge: &u32| *edge <= end && self.check(edge.wrapping_sub(1), true).is_err();
        self.edges().filter(follows_gap).max().unwrap_or(0)
    }

    #[inline]
    pub fn check(&self, address: u32, write: bool) -> Result<(), Abort> {
        match self.rights(address) {
            None if write => Err(Abort::WildStore(address)),
            None => Err(Abort::WildLoad(address)),
            Some(rights) if write && !rights.write => Err(Abort::ReadOnly(address)),
            Some(_) => Ok(()),
        }
    }

    /// The same, and quicker for an address near a recent one.
    #[inline(always)]
    pub fn admit(&mut self, address: u32, write: bool) -> Result<(), Abort> {
        let block = address / OPEN_BLOCK;
        if self.open_blocks[usize::from(write)][block as usize % OPEN_BLOCKS] == block {
            return Ok(());
        }
        self.admit_afresh(address, write)
    }

    #[inline(never)]
    fn admit_afresh(&mut self, address: u32, write: bool) -> Result<(), Abort> {
        let block = address / OPEN_BLOCK;
        if self.is_one_open_region(block * OPEN_BLOCK, OPEN_BLOCK, write) {
            self.open_blocks[usize::from(write)][block as usize % OPEN_BLOCKS] = block;
            return Ok(());
        }
        self.check(address, write)
    }

    #[inline]
    pub fn check_protection(&self, address: u32, purpose: Use, privileged: bool) -> Result<(), Abort> {
        let is_allowed = self.protection.as_ref().is_none_or(|mpu| mpu.allows_as(privileged, address, purpose));
        is_allowed.then_some(()).ok_or(Abort::Protected(address, purpose))
    }

    /// Whether one region holds all these bytes and allows it. The MPU has no say.
    #[inline]
    pub fn is_one_open_region(&self, start: u32, length: u32, write: bool) -> bool {
        let Some(end) = start.checked_add(length) else { return false };
        let first = self.regions.iter().find(|region| region.addresses.start < end && start < region.addresses.end);
        first.is_some_and(|Region { addresses, content }| {
            addresses.start <= start
                && end <= addresses.end
                && matches!(content, Content::Bytes(rights) if rights.write || !write)
        })
    }

    /// Checks every byte of a range.
    pub fn check_all(&self, start: u32, length: u32, write: bool) -> Result<(), Abort> {
        if length > 0 && self.is_one_open_region(start, length, write) {
            return Ok(());
        }
        self.check(start, write)?;
        self.edges().filter(|edge| *edge > start && edge - start < length).try_for_each(|edge| self.check(edge, write))
    }

    /// How many bytes from `start` on can be read or written with no abort, and with no write to watched code.
    pub fn room(&self, start: u32, write: bool) -> u32 {
        let edges = self.edges().chain(self.protection.iter().flat_map(Protection::edges));
        let is_protected = |edge| self.protection.as_ref().is_some_and(|mpu| !mpu.allows(edge, Use::of_data(write)));
        let watched = self.watched.range(start & !1..).next().filter(|_| write);
        let is_closed = |edge| is_protected(edge) || self.check(edge, write).is_err();
        if is_closed(start) {
            return 0;
        }
        let farthest = watched.copied().unwrap_or(u32::MAX);
        let end =
            edges.fold(farthest, |end, edge| if start < edge && edge < end && is_closed(edge) { edge } else { end });
        end.saturating_sub(start)
    }

    /// Any write to these addresses will show in `written_code`.
    pub fn watch(&mut self, code: Range<u32>) {
        self.watched.extend(code.step_by(2));
    }

    pub fn end_watching(&mut self) {
        (self.watched, self.written_code) = Default::default();
    }

    /// Whoever keeps what it has decoded from read-only memory must mind the `edition`.
    pub(super) fn note_decoded(&self, code: Range<u32>) {
        for block in code.start / CODE_BLOCK..=(code.end - 1) / CODE_BLOCK {
            self.decoded_blocks.borrow_mut().insert(block);
        }
    }

    /// Writes even to what the program can only read.
    pub fn reprogram(&mut self, address: u32, bytes: &[u8]) {
        let last = address.saturating_add(bytes.len().saturating_sub(1) as u32);
        let decoded = self.decoded_blocks.get_mut();
        if (address / CODE_BLOCK..=last / CODE_BLOCK).any(|block| decoded.contains(&block)) {
            decoded.clear();
            self.edition += 1;
        }
        self.write_bytes(address, bytes);
    }

    /// Unchecked, as the next four are.
    #[inline]
    pub fn read(&self, address: u32, bytes: u32) -> u32 {
        let word = self.bytes[address as usize..].first_chunk().map_or(0, |word| u32::from_le_bytes(*word));
        word & u32::MAX >> (32 - 8 * bytes)
    }

    #[inline]
    pub fn write(&mut self, address: u32, bytes: u32, value: u32) {
        self.write_bytes(address, &value.to_le_bytes()[..bytes as usize]);
    }

    pub fn bytes(&self, address: u32, length: u32) -> &[u8] {
        &self.bytes[address as usize..][..length as usize]
    }

    #[inline]
    pub fn write_bytes(&mut self, address: u32, bytes: &[u8]) {
        self.bytes_to_write(address, bytes.len() as u32).copy_from_slice(bytes);
    }

    #[inline]
    pub fn bytes_to_write(&mut self, address: u32, length: u32) -> &mut [u8] {
        if !self.watched.is_empty() && length > 0 {
            let written = self.watched.range(address & !1..address.saturating_add(length)).next();
            self.written_code = self.written_code.or(written.copied());
        }
        self.written.iter_mut().for_each(|list| list.push(address..address.saturating_add(length)));
        &mut self.bytes[address as usize..][..length as usize]
    }

    /// The host address of guest address 0. Whoever writes through it must keep within `room`.
    pub fn base(&mut self) -> *mut u8 {
        self.bytes.as_mut_ptr()
    }
}
