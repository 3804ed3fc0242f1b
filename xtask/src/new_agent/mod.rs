//! `cargo xtask new-agent NAME`: a crate from `templates/`, and its place in the workspace.

mod name;
mod wiring;

use std::fs;

use anyhow::{Context, Result};

pub(crate) use name::Name;

use crate::Repository;

const LOCK: &str = "Cargo.lock";
const NEXT_STEPS: &str = include_str!("../../templates/next-steps.txt");
const FILES: [(&str, &str); 4] = [
    ("Cargo.toml", include_str!("../../templates/agent/Cargo.toml.in")),
    ("src/lib.rs", include_str!("../../templates/agent/lib.rs.in")),
    ("src/main.rs", include_str!("../../templates/agent/main.rs.in")),
    ("tests/%id%.rs", include_str!("../../templates/agent/test.rs.in")),
];

/// Makes every change, or none.
pub(crate) fn create(repository: &Repository, name: &Name) -> Result<()> {
    name.ensure_free(repository)?;
    let port = wiring::next_port(repository)?;
    let edits = wiring::edits(repository, name, port)?;
    let touched = edits.iter().map(|(path, _)| *path).chain([LOCK]);
    let originals = touched.map(|path| Ok((path, repository.read(path)?))).collect::<Result<Vec<_>>>()?;

    let fill = |template: &str| {
        (template.replace("%name%", &name.hyphenated()).replace("%id%", name.id()))
            .replace("%ID%", &name.id().to_uppercase())
            .replace("%Title%", &name.title())
            .replace("%port%", &port.to_string())
    };
    let apply = || {
        for (path, template) in FILES {
            repository.write(&format!("{}/{}", name.folder(), fill(path)), &fill(template))?;
        }
        edits.iter().try_for_each(|(path, text)| repository.write(path, text))?;
        // The image is built with --locked. This adds the new crate and moves no other.
        repository.cargo(&["update", "--workspace", "--offline"])
    };
    if let Err(error) = apply() {
        return match undo(repository, name, &originals) {
            Ok(()) => Err(error.context("nothing was changed")),
            Err(left) => Err(error.context(format!("some changes remain ({left:#}); see `git status`"))),
        };
    }
    print!("{}", fill(NEXT_STEPS));
    Ok(())
}

fn undo(repository: &Repository, name: &Name, originals: &[(&str, String)]) -> Result<()> {
    for (path, text) in originals {
        if repository.read(path).ok().as_ref() != Some(text) {
            repository.write(path, text)?;
        }
    }
    let folder = repository.path(&name.folder());
    if folder.exists() {
        fs::remove_dir_all(folder).with_context(|| format!("cannot remove {}", name.folder()))?;
    }
    Ok(())
}
