//! What a run needs in order to go on days later, from another folder. It is stored in the run's
//! first message, and as a step whenever the run is resumed, so it only ever gains optional keys.

use std::path::PathBuf;

use a2a_core::store::TaskLog;
use agent_host::SettingsFlags;
use blackboard::Workflow;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Abort;
use crate::archive::StoredRun;

pub(crate) const KEY: &str = "recipe";

#[derive(Serialize, Deserialize)]
pub(crate) struct Recipe {
    /// With one step for each agent, and the address of each that came from `--agents`.
    pub workflow: Workflow,
    /// It is a `send`, whose answer has no heading.
    pub bare: bool,
    config: Option<PathBuf>,
    models: Vec<String>,
    offline: bool,
}

impl Recipe {
    pub(crate) fn new(workflow: Workflow, bare: bool, flags: &SettingsFlags) -> Self {
        let config =
            flags.config.as_ref().map(|path| std::path::absolute(path).unwrap_or_else(|_| path.clone()));
        let models = flags.model.iter().map(|flag| flag.text.clone()).collect();
        Self { workflow, bare, config, models, offline: flags.offline }
    }

    pub(crate) fn of(run: &StoredRun, logs: &[TaskLog]) -> Result<Self, Abort> {
        let saved = logs.last().and_then(|log| log.steps().remove(KEY));
        let stored = saved.as_ref().or(run.message().metadata.get(KEY)).unwrap_or(&Value::Null);
        Self::deserialize(stored)
            .map_err(|error| Abort::Failed(format!("the run's record cannot be read: {error}")))
    }

    pub(crate) fn to_json(&self) -> Result<Value, Abort> {
        serde_json::to_value(self).map_err(|error| Abort::Usage(format!("--config: {error}")))
    }

    /// Gives the steps, in order, agents that have moved.
    pub(crate) fn with_agents(mut self, addresses: &[String]) -> Result<Self, Abort> {
        let steps = &mut self.workflow.steps;
        if !addresses.is_empty() && addresses.len() != steps.len() {
            return Err(Abort::Usage(format!(
                "--agents needs one address for each step, and the run has {}",
                steps.len()
            )));
        }
        for (step, address) in steps.iter_mut().zip(addresses) {
            *step = step.clone().with_agent(crate::seating::as_address(address.trim()));
        }
        Ok(self)
    }

    /// The run's own flags, but for those that are given again.
    pub(crate) fn flags(&self, given: &SettingsFlags) -> Result<SettingsFlags, Abort> {
        let mut flags = given.clone();
        flags.config = flags.config.or(self.config.clone());
        flags.offline |= self.offline;
        // A later flag for one agent wins over earlier ones, but one for all has to replace them.
        if given.model.iter().all(|flag| flag.step.is_some()) {
            let earlier: Result<Vec<_>, _> = self.models.iter().map(|text| text.parse()).collect();
            flags.model.splice(..0, earlier.map_err(Abort::Usage)?);
        }
        Ok(flags)
    }
}
