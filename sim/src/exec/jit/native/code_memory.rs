//! Memory for generated code. On AArch64 it is never writable and executable at once.

use std::io;
use std::ops::Range;

use dynasmrt::cache_control::{prepare_for_execution, synchronize_icache};
use libc::{PROT_EXEC, PROT_READ, PROT_WRITE};

use crate::machine::mapping::Mapping;

pub struct CodeMemory(Mapping);

impl CodeMemory {
    /// It begins with the `gate`. An error means that the host allows no generated code.
    pub fn new(length: usize, gate: &[u8]) -> io::Result<Self> {
        let mut memory = Self::map(length)?;
        memory.try_write(0, gate).map(|()| memory)
    }

    pub fn address_of(&self, offset: usize) -> *const u8 {
        &self.0[offset]
    }

    pub fn write(&mut self, offset: usize, code: &[u8]) {
        self.try_write(offset, code).expect("the host has allowed generated code before");
    }

    fn try_write(&mut self, offset: usize, code: &[u8]) -> io::Result<()> {
        let place = offset..offset + code.len();
        self.set_writable(&place, true)?;
        self.0[place.clone()].copy_from_slice(code);
        self.set_writable(&place, false)?;
        synchronize_icache(&self.0[place.clone()]);
        prepare_for_execution(&self.0[place]);
        Ok(())
    }
}

#[cfg(target_arch = "x86_64")]
impl CodeMemory {
    fn map(length: usize) -> io::Result<Self> {
        Mapping::new(length, PROT_READ | PROT_WRITE | PROT_EXEC, 0).map(Self)
    }

    fn set_writable(&mut self, _: &Range<usize>, _: bool) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(all(target_arch = "aarch64", not(target_os = "macos")))]
impl CodeMemory {
    fn map(length: usize) -> io::Result<Self> {
        Mapping::new(length, PROT_READ | PROT_EXEC, 0).map(Self)
    }

    fn set_writable(&mut self, place: &Range<usize>, is_writable: bool) -> io::Result<()> {
        let rights = PROT_READ | if is_writable { PROT_WRITE } else { PROT_EXEC };
        // SAFETY: the pages are ours, and no translation is running. A page has 4, 16 or 64 KiB.
        let status = unsafe {
            let start = place.start & !(libc::sysconf(libc::_SC_PAGESIZE) as usize - 1);
            libc::mprotect(self.0[start..place.end].as_ptr().cast_mut().cast(), place.end - start, rights)
        };
        (status == 0).then_some(()).ok_or_else(io::Error::last_os_error)
    }
}

/// Each thread sees memory with `MAP_JIT` as either writable or executable.
#[cfg(all(target_arch = "aarch64", target_os = "macos"))]
impl CodeMemory {
    fn map(length: usize) -> io::Result<Self> {
        Mapping::new(length, PROT_READ | PROT_WRITE | PROT_EXEC, libc::MAP_JIT).map(Self)
    }

    fn set_writable(&mut self, _: &Range<usize>, is_writable: bool) -> io::Result<()> {
        // SAFETY: no translation is running on this thread.
        unsafe { libc::pthread_jit_write_protect_np((!is_writable).into()) };
        Ok(())
    }
}
