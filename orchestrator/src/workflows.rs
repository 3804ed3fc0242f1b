//! Finds the workflow that `--workflow` names.

use blackboard::Workflow;

use crate::Abort;

const SHIPPED: &[(&str, &str)] = &[("sequential", include_str!("../../config/workflows/sequential.toml"))];

pub(crate) fn load(name: &str) -> Result<Workflow, Abort> {
    let text = match SHIPPED.iter().find(|(shipped, _)| *shipped == name) {
        Some((_, text)) => (*text).to_owned(),
        None => std::fs::read_to_string(name).map_err(|error| {
            let shipped: Vec<_> = SHIPPED.iter().map(|(name, _)| *name).collect();
            Abort::Usage(format!(
                "cannot read the workflow {name}: {error}; give a file or one of: {}",
                shipped.join(", ")
            ))
        })?,
    };
    Workflow::parse(&text).map_err(|error| Abort::Usage(format!("{name}: {error}")))
}
