//! A program with all that is loaded beside it.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::firmware::{board_for, find_flash};
use super::program::{Program, Segment};
use crate::config::peripherals::Svd;
use crate::config::Core;
use crate::isa::instruction::Location;

/// What a run has beyond its program and its core.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Attachments {
    /// Further images, each as its name and an ELF file.
    pub load: Vec<(String, PathBuf)>,
    pub svd: Svd,
    /// The folder that the program may read from.
    pub files: Option<PathBuf>,
}

impl Program {
    pub fn load(path: &Path, core: &Core, attachments: &Attachments) -> Result<Self, String> {
        let mut program = Self::read(path, core.instruction_set())?;
        if !program.segments.iter().any(|segment| segment.executable) {
            return Err("the ELF file holds no code".into());
        }
        for (name, path) in &attachments.load {
            let image = Self::read(path, core.instruction_set()).map_err(|error| format!("{name}: {error}"))?;
            program.further.push((name.clone(), image));
        }
        // A chip starts at the bottom of its flash, where a boot loader is.
        let rom = core.board.as_ref().and_then(|board| board.rom.as_ref()).map_or(0..0, |rom| rom.region.addresses());
        let tables = program.images().filter_map(|(_, image)| image.vectors).filter(|it| !rom.contains(&it.address));
        match tables.min_by_key(|table| table.address).filter(|_| program.vectors.is_some()) {
            Some(table) => (program.vectors, program.entry) = (Some(table), Location::from_pointer(table.reset)),
            None if program.entry == Location::from_pointer(0) && !program.has_sections => {
                let start = program.segments[0].addresses.start;
                return Err(format!(
                    "the image at {start:#010x} holds no vector table of a Cortex-M program \
                     (if a .bin file belongs elsewhere, say where with --load FILE@ADDRESS)"
                ));
            }
            None if !program.further.is_empty() => {
                return Err("--load needs firmware, and the program has no vector table".into())
            }
            None => {}
        }
        program.flash = find_flash(&program, &board_for(&program, core));
        program.attachments = attachments.clone();
        Ok(program)
    }

    /// This one first, and each with its name for a message.
    pub fn images(&self) -> impl Iterator<Item = (&str, &Self)> + Clone {
        let further = self.further.iter().map(|(name, image)| (name.as_str(), image));
        [("the program", self)].into_iter().chain(further)
    }

    pub fn has_code_at(&self, address: u32) -> bool {
        self.images().any(|(_, image)| image.text.holds(address))
    }

    pub fn names_all_functions(&self) -> bool {
        self.images().all(|(_, image)| image.has_local_symbols)
    }

    pub fn all_segments(&self) -> impl Iterator<Item = &Segment> + Clone {
        self.images().flat_map(|(_, image)| image.segments.iter())
    }
}
