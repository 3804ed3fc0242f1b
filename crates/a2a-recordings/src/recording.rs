//! The recorded files.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::Checked;
use crate::exchange::Exchange;

#[derive(Deserialize)]
pub(crate) struct Recording {
    /// Such as `python-1.4.1/stream`.
    #[serde(skip)]
    pub name: String,
    pub protocol: String,
    pub exchanges: Vec<Exchange>,
}

impl Recording {
    pub(crate) fn read_all(traffic: &Path) -> Checked<Vec<Self>> {
        let mut recordings = Vec::new();
        for implementation in entries(traffic)?.iter().filter(|path| path.is_dir()) {
            for file in entries(implementation)? {
                let name = file.strip_prefix(traffic)?.with_extension("").display().to_string();
                let recording: Self =
                    serde_json::from_slice(&fs::read(&file)?).map_err(|error| format!("{name}: {error}"))?;
                recordings.push(Self { name, ..recording });
            }
        }
        if recordings.iter().all(|recording| recording.exchanges.is_empty()) {
            return Err(format!("no recordings in {}", traffic.display()).into());
        }
        Ok(recordings)
    }

    /// Each exchange with a name to report it by.
    pub(crate) fn numbered(&self) -> impl Iterator<Item = (String, &Exchange)> {
        self.exchanges
            .iter()
            .zip(1..)
            .map(|(exchange, number)| (format!("{} #{number}", self.name), exchange))
    }
}

fn entries(folder: &Path) -> Checked<Vec<PathBuf>> {
    let entries =
        fs::read_dir(folder).map_err(|error| format!("cannot read {}: {error}", folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Checked<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
