//! Finds the workflow that `--workflow` names.

use blackboard::Workflow;

use crate::Abort;

/// The first is the default.
pub(crate) const SHIPPED: [(&str, &str); 4] = [
    ("sequential", include_str!("../../config/workflows/sequential.toml")),
    ("parallel", include_str!("../../config/workflows/parallel.toml")),
    ("reviewed", include_str!("../../config/workflows/reviewed.toml")),
    ("routed", include_str!("../../config/workflows/routed.toml")),
];

pub(crate) fn load(name: &str) -> Result<Workflow, Abort> {
    let text = match SHIPPED.iter().find(|(shipped, _)| *shipped == name) {
        Some((_, text)) => (*text).to_owned(),
        None => std::fs::read_to_string(name).map_err(|error| {
            Abort::Usage(format!(
                "cannot read the workflow {name}: {error}; give a file or one of: {}",
                SHIPPED.map(|(name, _)| name).join(", ")
            ))
        })?,
    };
    Workflow::parse(&text).map_err(|error| Abort::Usage(format!("{name}: {error}")))
}

/// A file's name without its folder and ending.
pub(crate) fn short_name(name: &str) -> String {
    std::path::Path::new(name).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
