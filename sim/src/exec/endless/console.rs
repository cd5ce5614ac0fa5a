//! The ways in which a loop may print, other than by a store to a device.
//!
//! The digits of an unknown number cannot be followed through newlib, so its `printf` and the like are taken on trust:
//! they do what the C standard says, and hand their bytes to `_write`, which is followed, one unknown byte at a time.

use rustc_hash::FxHashMap;

use super::path::{Path, Stuck};
use super::values::{Loss, OUTSIDE};
use super::Search;
use crate::isa::instruction::{Instruction, Location, Operation, LR, SP};
use crate::isa::system::System;
use crate::isa::usage::ALL_FLAGS;
use crate::machine::Machine;

/// A call may change r0 to r3 and r12.
const SCRATCH: u16 = 0x100f;
const LONGEST_TEXT: u32 = 1024;
/// The digits of a long long in octal, with a prefix.
const LONGEST_INTEGER: [u32; 2] = [12, 23];
pub const SEMIHOSTING: [u32; 2] = [0xab, 0x12_3456];
pub const LINUX_WRITE: u32 = 4;

#[derive(Clone, Copy)]
pub enum Routine {
    /// With the number of the argument that is the format, or the text.
    Print {
        format: u8,
    },
    Put {
        text: Option<u8>,
    },
    /// Into a buffer, whose size may be the second argument.
    Format {
        is_bounded: bool,
    },
    Length,
    /// Where `_write` returns to.
    Resume,
}

const ROUTINES: [(&str, Routine); 13] = [
    ("printf", Routine::Print { format: 0 }),
    ("iprintf", Routine::Print { format: 0 }),
    ("fprintf", Routine::Print { format: 1 }),
    ("fiprintf", Routine::Print { format: 1 }),
    ("puts", Routine::Put { text: Some(0) }),
    ("fputs", Routine::Put { text: Some(0) }),
    ("putchar", Routine::Put { text: None }),
    ("fputc", Routine::Put { text: None }),
    ("fflush", Routine::Put { text: None }),
    ("sprintf", Routine::Format { is_bounded: false }),
    ("siprintf", Routine::Format { is_bounded: false }),
    ("snprintf", Routine::Format { is_bounded: true }),
    ("sniprintf", Routine::Format { is_bounded: true }),
];

#[derive(Default)]
pub struct Library {
    routines: FxHashMap<u32, Routine>,
    pub write: Option<u32>,
}

impl Library {
    /// It is empty if one of the `watched` addresses may lie inside it.
    pub fn of<'a>(machine: &Machine, mut watched: impl Iterator<Item = &'a u32>) -> Self {
        let program = &machine.program;
        let is_internal =
            |name: &str| ["_", "mem", "str", "malloc", "free"].iter().any(|start| name.starts_with(start));
        let has_two_states = machine.set.has_state(false) && machine.set.has_state(true);
        if has_two_states || watched.any(|address| program.function_at(*address).is_none_or(|it| is_internal(&it.name)))
        {
            return Self::default();
        }
        let only = |name| Some(program.entries_of(name)).filter(|all| all.len() == 1).map(|all| all[0]);
        let mut routines = FxHashMap::from_iter(only("strlen").map(|entry| (entry, Routine::Length)));
        for (name, routine) in ROUTINES {
            if let Some(entry) = only(name).filter(|entry| is_newlibs(*entry, machine)) {
                routines.extend([(entry, routine), (entry + 4, Routine::Resume)]);
            }
        }
        Self { routines, write: only("_write") }
    }

    pub fn at(&self, address: u32) -> Option<Routine> {
        self.routines.get(&address).copied()
    }
}

/// Each of newlib's hands its work to one whose name ends in `_r`. A program's own function of that name does not.
fn is_newlibs(entry: u32, machine: &Machine) -> bool {
    let Some(function) = machine.program.function_at(entry).filter(|it| it.size > 4) else { return false };
    let decode = |at: Location| machine.decode(at).ok().filter(|_| at.address < entry + function.size);
    let code =
        std::iter::successors(decode(Location::aligned(entry, machine.cpu.at.thumb)), |last| decode(last.next()));
    let mut called = code.filter_map(|each| machine.program.function_at(each.direct_target()?.address));
    called.any(|it| it.name.starts_with('_') && it.name.ends_with("_r"))
}

fn leave(mut path: Path, result: Option<u32>) -> Result<Path, Stuck> {
    path.cpu.at = Location::from_pointer(path.get(LR)?);
    path.lose(SCRATCH, OUTSIDE);
    path.lose_flags(ALL_FLAGS, OUTSIDE);
    path.set(0, result.ok_or(OUTSIDE));
    path.note_return();
    Ok(path)
}

impl Search<'_> {
    /// The paths that go on from the entry of a routine.
    pub(super) fn pass_routine(&mut self, mut path: Path, routine: Routine) -> Result<Vec<Path>, Stuck> {
        let (at, stack) = (path.cpu.at, path.get(SP)?);
        let lengths = match routine {
            Routine::Resume => return self.resume_printing(path),
            Routine::Length => 0..=self.longest_text(&path, path.get(0)?)?,
            Routine::Format { is_bounded } => 0..=self.format_into_buffer(&mut path, is_bounded)?,
            Routine::Print { .. } | Routine::Put { .. } => {
                match routine {
                    Routine::Print { format } => drop(self.longest_output(&path, format)?),
                    Routine::Put { text: Some(text) } => drop(self.longest_text(&path, path.get(text)?)?),
                    _ => {}
                }
                let link = path.get(LR);
                self.store(&mut path, (stack - 4, 4), link, None)?;
                path.cpu.adjust_stack(stack - 8);
                path.cpu.at = Location::aligned(at.address + 4, at.thumb);
                path.outputs += 1;
                return Ok(vec![path]);
            }
        };
        if matches!(routine, Routine::Length) && self.is_known_text(&path, path.get(0)?, *lengths.end()) {
            return Ok(vec![leave(path, Some(*lengths.end()))?]);
        }
        if !self.precision.enumerates(at.address) {
            let mut path = leave(path, None)?;
            path.set(0, Err(self.losses.cause(Loss::Narrowed { at: at.address })));
            return Ok(vec![path]);
        }
        lengths.map(|length| leave(path.clone(), Some(length))).collect()
    }

    /// Either `_write` gets one more byte, or the routine returns.
    fn resume_printing(&mut self, mut path: Path) -> Result<Vec<Path>, Stuck> {
        let (at, stack) = (path.cpu.at, path.get(SP)?);
        let mut done = path.clone();
        done.set(LR, path.read((stack + 4, 4), None));
        done.cpu.adjust_stack(stack + 8);
        self.store(&mut path, (stack, 4), Err(OUTSIDE), None)?;
        let write = self.library.write.ok_or(OUTSIDE)?;
        path.lose(SCRATCH, OUTSIDE);
        [(0, 1), (1, stack), (2, 1), (LR, at.address | u32::from(at.thumb))]
            .into_iter()
            .for_each(|(register, word)| path.set(register, Ok(word)));
        path.returns.push(at.address);
        path.cpu.at = Location::aligned(write, at.thumb);
        Ok(vec![leave(done, None)?, path])
    }

    /// Gives the most that it returns.
    fn format_into_buffer(&mut self, path: &mut Path, is_bounded: bool) -> Result<u32, Stuck> {
        let (buffer, longest) = (path.get(0)?, self.longest_output(path, 1 + u8::from(is_bounded))?);
        let room = if is_bounded { path.get(1)?.checked_sub(1).ok_or(OUTSIDE)? } else { LONGEST_TEXT };
        let length = Some(longest.min(room)).filter(|length| *length < LONGEST_TEXT).ok_or(OUTSIDE)?;
        // The last byte becomes the text's end, or stays as it is.
        let is_terminated = self.known_byte(path, buffer.wrapping_add(length))? == Some(0);
        for offset in 0..length + u32::from(!is_terminated) {
            self.store(path, (buffer.wrapping_add(offset), 1), Err(OUTSIDE), None)?;
        }
        Ok(longest.min(LONGEST_TEXT))
    }

    fn known_byte(&mut self, path: &Path, address: u32) -> Result<Option<u8>, Stuck> {
        if self.machine.memory.device_for(address, false).is_some() {
            return Err(OUTSIDE);
        }
        Ok(if let [Ok(byte)] = self.load(path, (address, 1), None)?[..] { Some(byte as u8) } else { None })
    }

    /// The distance to the first byte that is sure to be zero.
    fn longest_text(&mut self, path: &Path, start: u32) -> Result<u32, Stuck> {
        for length in 0..LONGEST_TEXT {
            if self.known_byte(path, start.wrapping_add(length))? == Some(0) {
                return Ok(length);
            }
        }
        Err(OUTSIDE)
    }

    fn is_known_text(&mut self, path: &Path, start: u32, length: u32) -> bool {
        (0..length).all(|offset| matches!(self.known_byte(path, start + offset), Ok(Some(_))))
    }

    fn argument(&mut self, path: &Path, number: u32) -> Result<u32, Stuck> {
        match number.checked_sub(4) {
            None => path.get(number as u8),
            Some(word) => path.read((path.get(SP)? + 4 * word, 4), None),
        }
    }

    /// The most bytes that the format in this argument may give. Each text that it takes must be readable.
    fn longest_output(&mut self, path: &Path, format: u8) -> Result<u32, Stuck> {
        let start = path.get(format)?;
        let bytes =
            (0..self.longest_text(path, start)?).map(|offset| self.known_byte(path, start + offset)?.ok_or(OUTSIDE));
        let mut rest = &bytes.collect::<Result<Vec<u8>, _>>()?[..];
        let (mut total, mut next) = (0u32, u32::from(format) + 1);
        while let Some((byte, after)) = rest.split_first() {
            (rest, total) = (after, total.saturating_add(1));
            if *byte != b'%' {
                continue;
            }
            let length = rest.iter().position(|byte| !b"0123456789.-+ #hlzt".contains(byte)).ok_or(OUTSIDE)?;
            let (modifiers, conversion) = (String::from_utf8_lossy(&rest[..length]), rest[length]);
            let is_wide = modifiers.contains("ll");
            let (words, longest) = match conversion {
                b'%' => (0, 1),
                b'c' => (1, 1),
                b's' => (1, self.argument(path, next).and_then(|text| self.longest_text(path, text))?),
                b'd' | b'i' | b'u' | b'o' | b'x' | b'X' | b'p' => {
                    (1 + u32::from(is_wide), LONGEST_INTEGER[usize::from(is_wide)])
                }
                b'f' | b'F' | b'e' | b'E' | b'g' | b'G' => (2, LONGEST_TEXT),
                _ => return Err(OUTSIDE),
            };
            let padding = modifiers.split(|it: char| !it.is_ascii_digit()).filter_map(|it| it.parse::<u32>().ok());
            total = padding.fold(total.saturating_add(longest), u32::saturating_add) - 1;
            next = next.next_multiple_of(words.max(1)) + words;
            rest = &rest[length + 1..];
        }
        Ok(total)
    }

    /// A call of the host that prints. None if the instruction is no call of the host.
    pub(super) fn print_by_call(&mut self, path: &mut Path, instruction: &Instruction) -> Option<Result<(), Stuck>> {
        let outcome = match instruction.operation {
            Operation::System(System::Breakpoint(0xab)) => self.semihost(path),
            Operation::SystemCall(_) if self.machine.takes_faults() => return None,
            Operation::SystemCall(0) => self.write_on_linux(path),
            Operation::SystemCall(number) if number == SEMIHOSTING[usize::from(!path.cpu.at.thumb)] => {
                self.semihost(path)
            }
            _ => return None,
        };
        path.cpu.at = instruction.next();
        Some(outcome)
    }

    fn semihost(&mut self, path: &mut Path) -> Result<(), Stuck> {
        let block = path.get(1)?;
        match path.get(0)? {
            3 => self.known_byte(path, block).map(drop),
            4 => self.longest_text(path, block).map(drop),
            5 if block % 4 == 0 && self.machine.memory.check_all(block, 12, false).is_ok() => {
                let [handle, start, length] =
                    [0, 4, 8].map(|at| path.read((block + at, 4), Some(&self.machine.memory)));
                self.require_console(handle? == 1, start?, length?)?;
                path.set(0, Ok(0));
                Ok(())
            }
            _ => Err(OUTSIDE),
        }
    }

    fn write_on_linux(&mut self, path: &mut Path) -> Result<(), Stuck> {
        let is_console = path.get(7)? == LINUX_WRITE && matches!(path.get(0)?, 1 | 2);
        self.require_console(is_console, path.get(1)?, path.get(2)?)?;
        path.set(0, path.get(2));
        Ok(())
    }

    fn require_console(&self, is_console: bool, start: u32, length: u32) -> Result<(), Stuck> {
        let is_readable = length == 0 || self.machine.memory.check_all(start, length, false).is_ok();
        (is_console && is_readable).then_some(()).ok_or(OUTSIDE)
    }
}
