//! A static ARM ELF file, read and checked.

use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use elf::abi;
use elf::endian::LittleEndian;
use elf::section::SectionHeader;
use elf::ElfBytes;

use super::images::Attachments;
use super::vectors::{find_vectors, Vectors};
use crate::isa::features::Feature;
use crate::isa::instruction::Location;
use crate::isa::text::Text;
use crate::isa::InstructionSet;

const LARGEST_FILE: u64 = 256 << 20;
const LARGEST_IMAGE: u64 = 1 << 30;
/// Symbols can share one name, so that a small file could ask for any amount of memory.
const LONGEST_NAME: usize = 4096;
const MOST_SEGMENTS: usize = 64;
/// Nothing loads above this, so that an address plus a small offset never wraps.
const HIGHEST_ADDRESS: u64 = 0xffff_0000;
/// Where the linker's own script has it.
const USUAL_NEWLIB_STACK: u32 = 0x8_0000;

type Elf<'a> = ElfBytes<'a, LittleEndian>;

pub struct Segment {
    pub addresses: Range<u32>,
    /// Where a bare-metal program's start-up code finds `bytes`.
    pub load_address: u32,
    pub bytes: Vec<u8>,
    pub writable: bool,
    pub executable: bool,
    /// The first of `bytes` may be the file's own header, which no programmer writes to a chip.
    header_bytes: u32,
}

impl Segment {
    pub fn used(&self) -> Range<u32> {
        self.addresses.start + self.header_bytes..self.addresses.end
    }

    pub fn stored(&self) -> &[u8] {
        &self.bytes[self.header_bytes as usize..]
    }

    pub fn stored_at(&self) -> Range<u32> {
        self.load_address + self.header_bytes..self.load_address + self.bytes.len() as u32
    }

    pub fn stored_word(&self, address: u32) -> Option<u32> {
        let offset = address.checked_sub(self.load_address)?;
        self.bytes.get(offset as usize..)?.first_chunk().copied().map(u32::from_le_bytes)
    }
}

pub struct Symbol {
    pub name: String,
    /// Without the Thumb bit.
    pub address: u32,
    pub size: u32,
    pub is_code: bool,
    is_variable: bool,
}

impl Symbol {
    fn addresses(&self) -> Range<u32> {
        self.address..self.address.saturating_add(self.size)
    }
}

pub struct Program {
    pub entry: Location,
    pub segments: Rc<[Segment]>,
    /// Code that the program cannot change.
    pub fixed_code: Vec<Range<u32>>,
    /// The vector table of a bare-metal program.
    pub vectors: Option<Vectors>,
    /// What a microcontroller reads from its flash.
    pub flash: Range<u32>,
    /// The variables that have a symbol, and the sections that hold nothing else.
    pub variables: Vec<Range<u32>>,
    /// From the first section that holds no code to the end of the last.
    pub data_span: Range<u32>,
    pub text: Rc<Text>,
    /// Where newlib's start-up code puts the stack, if nobody tells it better.
    pub newlib_stack: Option<u32>,
    pub(super) has_sections: bool,
    pub(super) has_local_symbols: bool,
    /// The images that are loaded with it, and their names.
    pub(super) further: Vec<(String, Program)>,
    pub attachments: Attachments,
    /// Sorted by address.
    symbols: Vec<Symbol>,
}

fn damaged(error: elf::ParseError) -> String {
    format!("the ELF file is cut short or damaged ({error})")
}

fn check_header(bytes: &[u8]) -> Result<(), String> {
    let half = |offset: usize| u16::from_le_bytes([bytes[offset], bytes[offset + 1]]);
    let problem = if !bytes.starts_with(&abi::ELFMAGIC) {
        "not an ARM ELF file: it does not start with the ELF magic number"
    } else if bytes.len() < 52 {
        "the ELF file is cut short: it ends inside its header"
    } else if bytes[abi::EI_CLASS] != abi::ELFCLASS32
        || bytes[abi::EI_DATA] != abi::ELFDATA2LSB
        || half(18) != abi::EM_ARM
    {
        "not a 32-bit little-endian ARM ELF file"
    } else if half(16) != abi::ET_EXEC {
        "not a static ARM executable: link it, with -static and without -pie"
    } else {
        return Ok(());
    };
    Err(problem.into())
}

fn read_segments(file: &Elf) -> Result<Vec<Segment>, String> {
    let (mut segments, mut total) = (Vec::new(), 0);
    for header in file.segments().into_iter().flatten() {
        if matches!(header.p_type, abi::PT_INTERP | abi::PT_DYNAMIC) {
            return Err("not a static ARM executable: it needs a dynamic linker".into());
        }
        if header.p_type != abi::PT_LOAD || header.p_memsz == 0 {
            continue;
        }
        let end = header.p_vaddr + header.p_memsz;
        if header.p_filesz > header.p_memsz || end.max(header.p_paddr + header.p_filesz) > HIGHEST_ADDRESS {
            return Err(format!(
                "the ELF file is damaged: the segment at {:#010x} has an impossible size",
                header.p_vaddr
            ));
        }
        total += header.p_memsz;
        if total > LARGEST_IMAGE || segments.len() == MOST_SEGMENTS {
            return Err(format!("the ELF file needs more than 1 GiB of memory or {MOST_SEGMENTS} segments"));
        }
        let bytes = if header.p_filesz == 0 { &[] } else { file.segment_data(&header).map_err(damaged)? };
        let to_section = first_section(file).filter(|_| header.p_offset == 0).map(|offset| offset.min(header.p_filesz));
        segments.push(Segment {
            header_bytes: to_section.unwrap_or(0) as u32,
            addresses: header.p_vaddr as u32..end as u32,
            load_address: header.p_paddr as u32,
            bytes: bytes.to_vec(),
            writable: header.p_flags & abi::PF_W != 0,
            executable: header.p_flags & abi::PF_X != 0,
        });
    }
    Ok(segments)
}

/// Gives each range of code, and whether it is fixed. Sections are more exact than segments, but may be stripped.
fn find_code(file: &Elf, segments: &[Segment]) -> Vec<(Range<u32>, bool)> {
    let executable = || segments.iter().filter(|segment| segment.executable);
    let mut code = Vec::new();
    for section in file.section_headers().into_iter().flatten() {
        let (start, end) = (section.sh_addr, section.sh_addr + section.sh_size);
        let holder = executable().find(|held| start >= held.addresses.start.into() && end <= held.addresses.end.into());
        if let Some(holder) = holder.filter(|_| section.sh_flags & u64::from(abi::SHF_EXECINSTR) != 0 && start < end) {
            let copied_at_start = holder.load_address != holder.addresses.start;
            code.push((
                start as u32..end as u32,
                section.sh_flags & u64::from(abi::SHF_WRITE) == 0 && !copied_at_start,
            ));
        }
    }
    if code.is_empty() || code.len() > MOST_SEGMENTS {
        code = executable().map(|segment| (segment.addresses.clone(), !segment.writable)).collect();
    }
    code
}

fn word_at(segments: &[Segment], address: u32) -> u32 {
    let holder = segments.iter().find(|segment| segment.addresses.contains(&address));
    let bytes = holder.and_then(|segment| segment.bytes.get((address - segment.addresses.start) as usize..));
    bytes.unwrap_or_default().iter().take(4).rfold(0, |word, byte| word << 8 | u32::from(*byte))
}

fn variable_sections(file: &Elf) -> Vec<Range<u32>> {
    let sections = [".data", ".bss"].into_iter().filter_map(|name| file.section_header_by_name(name).ok()?);
    sections.map(|section| section.sh_addr as u32..(section.sh_addr + section.sh_size) as u32).collect()
}

fn data_span(file: &Elf) -> Range<u32> {
    let holds_data = |section: &SectionHeader| {
        matches!(section.sh_type, abi::SHT_PROGBITS | abi::SHT_NOBITS)
            && section.sh_flags & u64::from(abi::SHF_ALLOC | abi::SHF_EXECINSTR) == u64::from(abi::SHF_ALLOC)
            && section.sh_size > 0
    };
    let sections = file.section_headers().into_iter().flatten().filter(holds_data);
    let ranges = sections.map(|section| section.sh_addr as u32..(section.sh_addr + section.sh_size) as u32);
    ranges.reduce(|all, one| all.start.min(one.start)..all.end.max(one.end)).unwrap_or_default()
}

/// Its offset in the file.
fn first_section(file: &Elf) -> Option<u64> {
    let loaded = file.section_headers()?.iter().filter(|section| section.sh_flags & u64::from(abi::SHF_ALLOC) != 0);
    loaded.filter(|section| section.sh_type != abi::SHT_NOBITS).map(|section| section.sh_offset).min()
}

/// Only a C library brings constructors.
fn newlib_stack(file: &Elf) -> Option<u32> {
    file.section_header_by_name(".init_array").ok()??;
    let Some((table, names)) = file.symbol_table().ok()? else { return Some(USUAL_NEWLIB_STACK) };
    let named = |name| table.iter().find(|it| !it.is_undefined() && names.get(it.st_name as usize).ok() == Some(name));
    named("_mainCRTStartup").and(named("__stack").or_else(|| named("_stack"))).map(|top| top.st_value as u32)
}

/// Even code with no static function has those that mark where it begins.
fn has_local_symbols(file: &Elf) -> bool {
    let entries = file.symbol_table().ok().flatten().into_iter().flat_map(|(table, _)| table.iter());
    entries
        .filter(|entry| !entry.is_undefined() && entry.st_bind() == abi::STB_LOCAL)
        .any(|it| it.st_symtype() == abi::STT_NOTYPE)
}

fn read_symbols(file: &Elf, code: &[(Range<u32>, bool)]) -> Result<Vec<Symbol>, String> {
    let Some((table, names)) = file.symbol_table().map_err(damaged)? else { return Ok(Vec::new()) };
    let mut symbols = Vec::new();
    for entry in table.iter().filter(|entry| !entry.is_undefined() && entry.st_symtype() <= abi::STT_FUNC) {
        let name = names.get_raw(entry.st_name as usize).map_err(damaged)?;
        // Names that start with $ only mark where code and data alternate.
        if name.first().is_some_and(|first| *first != b'$') {
            let address = entry.st_value as u32 & !u32::from(entry.st_symtype() == abi::STT_FUNC);
            let is_code = entry.st_symtype() != abi::STT_OBJECT
                && entry.st_shndx != abi::SHN_ABS
                && code.iter().any(|(range, _)| range.contains(&address));
            let name = String::from_utf8_lossy(&name[..name.len().min(LONGEST_NAME)]).into_owned();
            let is_variable = entry.st_symtype() == abi::STT_OBJECT;
            symbols.push(Symbol { name, address, size: entry.st_size as u32, is_code, is_variable });
        }
    }
    symbols.sort_by_key(|symbol| (symbol.address, symbol.size));
    Ok(symbols)
}

impl Program {
    pub(super) fn read(path: &Path, instruction_set: InstructionSet) -> Result<Self, String> {
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
            .map_err(|error| format!("cannot read the file: {error}"))?;
        if bytes.len() as u64 > LARGEST_FILE {
            return Err("the file is larger than the limit of 256 MiB".into());
        }
        Self::parse(&bytes, instruction_set)
    }

    fn parse(bytes: &[u8], instruction_set: InstructionSet) -> Result<Self, String> {
        check_header(bytes)?;
        let file = Elf::minimal_parse(bytes).map_err(damaged)?;
        let segments: Rc<[Segment]> = read_segments(&file)?.into();
        let code = find_code(&file, &segments);
        let (held, ranges) = (segments.clone(), code.iter().map(|(range, _)| range.clone()));
        let text = Rc::new(Text::new(instruction_set, ranges, Box::new(move |address| word_at(&held, address))));
        let symbols = read_symbols(&file, &code)?;
        let objects = symbols.iter().filter(|symbol| symbol.is_variable).map(Symbol::addresses);
        let variables = objects.chain(variable_sections(&file)).filter(|variable| !variable.is_empty()).collect();
        let fixed_code: Vec<_> = code.into_iter().filter_map(|(range, fixed)| fixed.then_some(range)).collect();
        let entry = file.ehdr.e_entry as u32;
        let vectors = find_vectors(&segments, entry).filter(|_| instruction_set.has(Feature::MProfileSystem));
        Ok(Self {
            entry: Location::from_pointer(vectors.map_or(entry, |vectors| vectors.reset)),
            symbols,
            vectors,
            flash: 0..0,
            newlib_stack: newlib_stack(&file),
            has_sections: first_section(&file).is_some(),
            has_local_symbols: has_local_symbols(&file),
            further: Vec::new(),
            attachments: Attachments::default(),
            fixed_code,
            segments,
            variables,
            data_span: data_span(&file),
            text,
        })
    }

    pub fn symbol(&self, name: &str) -> Option<&Symbol> {
        self.symbols.iter().find(|symbol| symbol.name == name)
    }

    /// The function that holds an address: one with a size, or else the nearest label before it.
    pub fn function_at(&self, address: u32) -> Option<&Symbol> {
        self.images().find_map(|(_, image)| image.own_function_at(address))
    }

    fn own_function_at(&self, address: u32) -> Option<&Symbol> {
        let before = &self.symbols[..self.symbols.partition_point(|symbol| symbol.address <= address)];
        let mut code = before.iter().rev().filter(|symbol| symbol.is_code);
        let sized = code.clone().find(|symbol| symbol.size > 0).filter(|symbol| address - symbol.address < symbol.size);
        sized.or_else(|| code.next().filter(|label| label.size == 0 && self.text.holds(address)))
    }

    /// The entries of all the functions of one name, and of their clones.
    pub fn entries_of(&self, name: &str) -> Vec<u32> {
        let is_named = |symbol: &&Symbol| symbol.is_code && symbol.name.split('.').next() == Some(name);
        self.symbols.iter().filter(is_named).map(|symbol| symbol.address).collect()
    }
}
