//! The stored runs. A run is a series of tasks, named after the first.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use a2a_core::store::{TaskLog, TaskStore};
use a2a_core::{Caller, EngineOptions, Message, Recovery, TaskId, TaskState};
use a2a_store::{Location, Selection, Summary};
use agent_host::{Settings, SettingsFlags};
use blackboard::{Report, metadata, saved};
use travel::Lang;

use crate::Abort;
use crate::directory::Directory;
use crate::recipe::{self, Recipe};

/// The name of the orchestrator's file, and of its tasks among the agents'.
pub(crate) const NAME: &str = "caravan";
/// Each step has a deadline of its own, so a run needs none.
const NO_DEADLINE: Duration = Duration::from_secs(365 * 24 * 3600);

pub(crate) struct Archive {
    pub directory: Directory,
    pub runs: Arc<dyn TaskStore>,
    /// The flags that lead a later command to this store. `None` if it ends with the process.
    pub flags_to_find_it: Option<String>,
}

/// Oldest task first, and never empty.
pub(crate) struct StoredRun(pub Vec<Summary>);

impl Archive {
    pub(crate) async fn open(settings: Settings, flags: &SettingsFlags) -> Result<Self, Abort> {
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
        Ok(Self {
            runs: database.tasks(NAME, None),
            directory: Directory::new(settings, database),
            flags_to_find_it,
        })
    }

    pub(crate) fn engine_options(&self, recovery: Recovery) -> EngineOptions {
        EngineOptions {
            store: self.runs.clone(),
            deadline: NO_DEADLINE,
            recovery,
            ..EngineOptions::default()
        }
    }

    /// Newest first.
    pub(crate) async fn list(&self) -> Result<Vec<StoredRun>, Abort> {
        Ok(runs_of(self.directory.database.list(NAME).await?))
    }

    /// The conversations that hold these tasks, newest run first. A run's tasks are all in one.
    pub(crate) async fn conversations(
        &self,
        caller: &Caller,
        tasks: &[Summary],
    ) -> Result<Vec<StoredRun>, Abort> {
        let contexts = Some(tasks.iter().map(|task| task.context.clone()).collect());
        Ok(runs_of(self.tasks_of(caller, Selection { contexts, ..Selection::default() }).await?))
    }

    /// Oldest first.
    pub(crate) async fn tasks_of(
        &self,
        caller: &Caller,
        selection: Selection,
    ) -> Result<Vec<Summary>, Abort> {
        Ok(self
            .directory
            .database
            .select(NAME, &Selection { caller: Some(caller.clone()), ..selection })
            .await?)
    }

    /// The tasks of agents that ran inside `caravan` hold the user's words too, so they go with it.
    pub(crate) async fn delete(&self, run: &StoredRun) -> Result<(), Abort> {
        let mut tasks: Vec<_> = run.0.iter().map(|task| task.id.clone()).collect();
        // A run that is too damaged to read can still be deleted.
        tasks.extend(self.logs(run).await.unwrap_or_default().iter().flat_map(saved::agents_tasks));
        Ok(self.directory.database.delete(&tasks).await?)
    }

    pub(crate) async fn find(&self, typed: &str) -> Result<StoredRun, Abort> {
        let start = typed.trim().to_lowercase();
        let database = &self.directory.database;
        let named = Selection { id_start: Some(start.clone()), ..Selection::default() };
        let contexts =
            Some(database.select(NAME, &named).await?.into_iter().map(|task| task.context).collect());
        let mut runs = runs_of(database.select(NAME, &Selection { contexts, ..Selection::default() }).await?);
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

/// Takes the oldest task first, and gives the newest run first.
fn runs_of(tasks: Vec<Summary>) -> Vec<StoredRun> {
    let (mut runs, mut index_of) = (Vec::<StoredRun>::new(), HashMap::new());
    for task in tasks {
        let resumed = task.message.metadata.get(metadata::RESUMES).and_then(|tasks| tasks[0].as_str());
        // Naming another caller's run does not join it.
        let run = (task.caller.clone(), resumed.map_or(task.id.clone(), TaskId::from));
        let index = *index_of.entry(run).or_insert(runs.len());
        match runs.get_mut(index) {
            Some(run) => run.0.push(task),
            None => runs.push(StoredRun(vec![task])),
        }
    }
    runs.reverse();
    runs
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

    pub(crate) fn lang(&self, recipe: Option<&Recipe>) -> Lang {
        let given = self.message().metadata.get(metadata::LANG).and_then(|lang| lang.as_str());
        given.or_else(|| recipe?.lang.as_deref()).and_then(|lang| lang.parse().ok()).unwrap_or(Lang::En)
    }

    /// Starts the next task of a run that failed or was canceled. Two processes that resume at once
    /// send the same message, and so get the same task.
    pub(crate) fn resuming_message(&self) -> Message {
        let message_id = format!("{}-resumed", self.latest().id).into();
        let mut message = Message { message_id, task_id: None, ..self.message().clone() };
        message.metadata.remove(recipe::KEY);
        message
            .with_metadata(metadata::RESUMES, self.0.iter().map(|task| task.id.as_str()).collect::<Vec<_>>())
    }

    /// Its task's state, or `interrupted` if that was left working by a process that is gone.
    pub(crate) fn state_name(&self) -> String {
        match self.latest() {
            task if task.state.is_settled() => task.state.to_string(),
            _ if self.is_running() => TaskState::Working.to_string(),
            _ => "interrupted".into(),
        }
    }

    pub(crate) fn is_running(&self) -> bool {
        self.latest().is_running_here || self.latest().is_running_elsewhere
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
