//! The simulated program's address space.
//!
//! All 4 GiB of it lie in one private host mapping, so no 32-bit address can reach anything else of the host.
//! Which addresses the program may use is a separate matter, kept as a short list of regions.

use std::io;
use std::ops::Range;

use crate::fault::Fault;
use crate::mapping::Mapping;

pub const PAGE: u32 = 4096;
/// Past the last address: room for the tail of a block transfer.
const MARGIN: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rights {
    pub write: bool,
    pub execute: bool,
}

impl Rights {
    pub const DATA: Self = Self { write: true, execute: false };
    pub const CODE: Self = Self { write: false, execute: true };
}

pub struct Memory {
    bytes: Mapping,
    /// Where regions overlap, the earlier one decides.
    regions: Vec<(Range<u32>, Rights)>,
}

impl Memory {
    pub fn new() -> io::Result<Self> {
        Ok(Self { bytes: Mapping::data((1 << 32) + MARGIN)?, regions: Vec::new() })
    }

    /// Gives the region's number, for `grow`.
    pub fn map(&mut self, addresses: Range<u32>, rights: Rights) -> usize {
        self.regions.push((addresses, rights));
        self.regions.len() - 1
    }

    pub fn grow(&mut self, region: usize, end: u32) {
        let addresses = &mut self.regions[region].0;
        addresses.end = addresses.end.max(end);
    }

    pub fn mapped(&self) -> Vec<Range<u32>> {
        self.regions.iter().map(|(addresses, _)| addresses.clone()).collect()
    }

    /// The lowest address from which all can be written, up to `end`.
    pub fn start_of_writable(&self, end: u32) -> u32 {
        let edges = self.regions.iter().flat_map(|(addresses, _)| [addresses.start, addresses.end]);
        let follows_gap = |edge: &u32| *edge <= end && self.check(edge.wrapping_sub(1), true).is_err();
        edges.filter(follows_gap).max().unwrap_or(0)
    }

    #[inline]
    pub fn rights(&self, address: u32) -> Option<Rights> {
        self.regions.iter().find(|(addresses, _)| addresses.contains(&address)).map(|(_, rights)| *rights)
    }

    #[inline]
    pub fn check(&self, address: u32, write: bool) -> Result<(), Fault> {
        match self.rights(address) {
            None if write => Err(Fault::WildStore(address)),
            None => Err(Fault::WildLoad(address)),
            Some(rights) if write && !rights.write => Err(Fault::ReadOnly(address)),
            Some(_) => Ok(()),
        }
    }

    /// Checks every byte of a range: rights change only where a region starts or ends.
    pub fn check_all(&self, start: u32, length: u32, write: bool) -> Result<(), Fault> {
        let edges = self.regions.iter().flat_map(|(addresses, _)| [addresses.start, addresses.end]);
        let inside = edges.filter(|edge| *edge > start && edge - start < length);
        self.check(start, write)?;
        inside.into_iter().try_for_each(|edge| self.check(edge, write))
    }

    /// Unchecked, as `write` is.
    #[inline]
    pub fn read(&self, address: u32, bytes: u32) -> u32 {
        let word = self.bytes[address as usize..].first_chunk().map_or(0, |word| u32::from_le_bytes(*word));
        word & u32::MAX >> (32 - 8 * bytes)
    }

    #[inline]
    pub fn write(&mut self, address: u32, bytes: u32, value: u32) {
        self.slice(address, bytes).copy_from_slice(&value.to_le_bytes()[..bytes as usize]);
    }

    pub fn slice(&mut self, address: u32, length: u32) -> &mut [u8] {
        &mut self.bytes[address as usize..][..length as usize]
    }

    /// The host address of guest address 0.
    pub fn base(&mut self) -> *mut u8 {
        self.bytes.as_mut_ptr()
    }
}
