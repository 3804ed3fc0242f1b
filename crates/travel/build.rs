//! Builds the sorted index from folded place names to rows of `data/places.tsv`.
//!
//! It is made here rather than by the data generator so that names and requests go through the same folding.

use std::{env, fs, io, path::PathBuf};

#[path = "src/fold.rs"]
mod fold;

const NAME_COLUMNS: [usize; 3] = [2, 3, 11];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=guide");
    println!("cargo::rerun-if-changed=data/places.tsv");
    let mut entries = Vec::new();
    let mut offset = 0;
    for row in fs::read_to_string("data/places.tsv")?.split_inclusive('\n') {
        let columns: Vec<&str> = row.split('\t').collect();
        let names = NAME_COLUMNS.iter().flat_map(|&column| columns[column].split('|'));
        let keys = names.map(|name| fold::name_key(&fold::fold(name)));
        entries.extend(keys.filter(|key| key.chars().count() > 1).map(|key| (key, offset)));
        offset += row.len();
    }
    entries.sort_unstable();
    entries.dedup();
    let index: String = entries.iter().map(|(key, offset)| format!("{key}\t{offset}\n")).collect();
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out_dir.join("place-names.tsv"), index)
}
