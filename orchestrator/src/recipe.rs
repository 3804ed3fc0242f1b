//! What a run needs in order to go on days later, from another folder. It is stored in the run's
//! first message, so it only ever gains optional keys.

use std::path::PathBuf;

use a2a_core::Message;
use agent_host::SettingsFlags;
use blackboard::Workflow;
use serde::{Deserialize, Serialize};

use crate::Abort;

const KEY: &str = "recipe";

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

    pub(crate) fn of(message: &Message) -> Result<Self, Abort> {
        let stored = message.metadata.get(KEY).unwrap_or(&serde_json::Value::Null);
        Self::deserialize(stored)
            .map_err(|error| Abort::Failed(format!("the run's record cannot be read: {error}")))
    }

    pub(crate) fn attach_to(&self, message: Message) -> Result<Message, Abort> {
        let stored =
            serde_json::to_value(self).map_err(|error| Abort::Usage(format!("--config: {error}")))?;
        Ok(message.with_metadata(KEY, stored))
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
