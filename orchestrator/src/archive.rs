//! The stored runs. A run is a series of tasks, named after the first.

use std::collections::HashMap;
use std::sync::Arc;

use a2a_core::store::{TaskLog, TaskStore};
use a2a_core::{Message, TaskId, TaskState};
use a2a_store::{Database, Location, Summary};
use agent_host::{Settings, SettingsFlags};
use blackboard::{Report, metadata};
use travel::Lang;

use crate::Abort;

/// The name of the orchestrator's file, and of its tasks among the agents'.
const NAME: &str = "caravan";

pub(crate) struct Archive {
    pub database: Database,
    pub runs: Arc<dyn TaskStore>,
    /// The flags that lead a later command to this store. `None` if it ends with the process.
    pub flags_to_find_it: Option<String>,
}

/// Oldest task first, and never empty.
pub(crate) struct StoredRun(pub Vec<Summary>);

impl Archive {
    pub(crate) async fn open(flags: &SettingsFlags) -> Result<Self, Abort> {
        let settings = Settings::load(flags)?;
        let location = settings.store_location(NAME)?;
        let database =
            settings.open_store(&location).await.map_err(|error| Abort::Failed(error.to_string()))?;
        let quoted = |prefix: &str, path: &std::path::Path| {
            let text = format!("{prefix}{}", std::path::absolute(path).as_deref().unwrap_or(path).display());
            shlex::try_quote(&text).unwrap_or_default().into_owned()
        };
        let config =
            flags.config.as_ref().map(|path| format!(" --config {}", quoted("", path))).unwrap_or_default();
        let flags_to_find_it = match (&location, &flags.store) {
            (Location::Memory, _) => None,
            (_, None) => Some(config),
            (Location::Sqlite(path), Some(_)) => {
                Some(format!("{config} --store {}", quoted("sqlite:", path)))
            }
            // The URL may hold a password.
            (Location::Postgres(_), Some(_)) => Some(format!("{config} --store URL")),
        };
        Ok(Self { runs: database.tasks(NAME, None), database, flags_to_find_it })
    }

    /// Newest first.
    pub(crate) async fn list(&self) -> Result<Vec<StoredRun>, Abort> {
        let (mut runs, mut index_of) = (Vec::<StoredRun>::new(), HashMap::new());
        for task in self.database.list(NAME).await? {
            let resumed = task.message.metadata.get(metadata::RESUMES).and_then(|tasks| tasks[0].as_str());
            let index = *index_of.entry(resumed.map_or(task.id.clone(), TaskId::from)).or_insert(runs.len());
            match runs.get_mut(index) {
                Some(run) => run.0.push(task),
                None => runs.push(StoredRun(vec![task])),
            }
        }
        runs.reverse();
        Ok(runs)
    }

    pub(crate) async fn find(&self, typed: &str) -> Result<StoredRun, Abort> {
        let start = typed.trim().to_lowercase();
        let mut runs = self.list().await?;
        runs.retain(|run| !start.is_empty() && run.id().as_str().starts_with(&start));
        match (runs.pop(), runs.len()) {
            (Some(run), 0) => Ok(run),
            (Some(_), _) => {
                Err(Abort::Usage(format!("several runs start with {start}; give more of the id")))
            }
            (None, _) => Err(Abort::Usage(format!("there is no run {typed:?}; `caravan runs` lists them"))),
        }
    }

    pub(crate) async fn logs(&self, run: &StoredRun) -> Result<Vec<TaskLog>, Abort> {
        let mut logs = Vec::new();
        for task in &run.0 {
            logs.extend(self.runs.load(&task.id).await?);
        }
        Ok(logs)
    }
}

impl StoredRun {
    pub(crate) fn id(&self) -> &TaskId {
        &self.0[0].id
    }

    pub(crate) fn latest(&self) -> &Summary {
        &self.0[self.0.len() - 1]
    }

    pub(crate) fn message(&self) -> &Message {
        &self.latest().message
    }

    pub(crate) fn lang(&self) -> Lang {
        let stored = self.message().metadata.get(metadata::LANG).and_then(|lang| lang.as_str()?.parse().ok());
        stored.unwrap_or(Lang::En)
    }

    /// Its task's state, or `interrupted` if that was left working by a process that is gone.
    pub(crate) fn state_name(&self) -> String {
        match self.latest() {
            task if task.state.is_settled() => task.state.to_string(),
            task if task.is_running_elsewhere => TaskState::Working.to_string(),
            _ => "interrupted".into(),
        }
    }

    pub(crate) fn refuse_if_running(&self) -> Result<(), Abort> {
        match self.latest().is_running_elsewhere {
            true => Err(Abort::Failed(format!(
                "run {} is at work in another process; wait for it, or stop it there",
                self.id()
            ))),
            false => Ok(()),
        }
    }

    pub(crate) fn report(&self, logs: &[TaskLog]) -> Report {
        let mut report = Report::new(Some(self.id().clone()), self.message().text());
        logs.iter().flat_map(TaskLog::events).for_each(|event| drop(report.apply(event)));
        report
    }
}
