//! Modules use one another one way.

use std::fs;
use std::path::Path;

/// Each may use those in the rows below it.
const LAYERS: [&[&str]; 6] =
    [&["front"], &["exec"], &["measure"], &["timing", "machine"], &["config", "error"], &["isa"]];

fn source_of(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| source_of(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path.with_extension("rs")).unwrap(),
    }
}

#[test]
fn no_module_uses_one_above_or_beside_it() {
    for (depth, layer) in LAYERS.iter().enumerate() {
        for module in *layer {
            let source = source_of(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module));
            for other in LAYERS[..=depth].concat().iter().filter(|other| *other != module) {
                assert!(!source.contains(&format!("crate::{other}")), "{module} uses {other}");
            }
        }
    }
}
