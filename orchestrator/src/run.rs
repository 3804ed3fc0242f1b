//! One run: a task on an engine of its own, followed to its end.

use std::collections::HashMap;
use std::io::IsTerminal;
use std::pin::pin;
use std::process::ExitCode;
use std::time::Duration;

use a2a_core::{
    Caller, Engine, EngineOptions, Follower, Message, Part, Role, Sent, TaskId, TaskState, TaskStatus,
};
use blackboard::{Blackboard, Change, Report, Workflow, metadata};
use futures::FutureExt;
use futures::future::FusedFuture;
use travel::Lang;

use crate::Abort;
use crate::flags::OutputFlags;
use crate::screen::{Screen, Style};
use crate::seating::Cast;

const WAITING_EXIT_CODE: u8 = 3;
const INTERRUPTED_EXIT_CODE: u8 = 130;
/// Each step has a deadline of its own, so the run needs none.
const NO_DEADLINE: Duration = Duration::from_secs(365 * 24 * 3600);

pub(crate) struct Run {
    message: Message,
    report: Report,
    screen: Screen,
    lang: Lang,
    backends: HashMap<String, String>,
}

impl Run {
    pub(crate) fn new(words: &[String], output: &OutputFlags, style: Style) -> Result<Self, Abort> {
        let prompt = words.join(" ");
        if prompt.trim().is_empty() {
            return Err(Abort::Usage(
                "the prompt is empty; say what you want, as in: caravan \"3 days in Lisbon\"".into(),
            ));
        }
        let lang = output.lang.unwrap_or_else(|| Lang::detect(&prompt));
        let message = Message::user(&prompt)
            .with_metadata(metadata::LANG, lang.code())
            .with_metadata(metadata::LANG_CHOSEN, output.lang.is_some());
        let screen = Screen::new(if output.json { Style::Json } else { style }, lang);
        Ok(Self {
            message,
            report: Report::new(TaskId::random(), prompt),
            screen,
            lang,
            backends: HashMap::new(),
        })
    }

    pub(crate) async fn execute(mut self, cast: Cast, workflow: Workflow) -> Result<ExitCode, Abort> {
        let mut interrupt = pin!(agent_host::stop_signal().fuse());
        let seats = tokio::select! {
            seats = cast.take_seats(&workflow) => Some(seats),
            () = &mut interrupt => None,
        };
        let ran = match seats {
            Some(Ok(seats)) => {
                for seat in &seats {
                    self.screen.introduce(&seat.step.id, seat.step.title(self.lang.code()));
                    let backend = agent_host::backend_of(&seat.client.card().profile);
                    self.backends.extend(backend.map(|backend| (seat.step.id.clone(), backend.to_owned())));
                }
                let options = EngineOptions { deadline: NO_DEADLINE, ..EngineOptions::default() };
                let engine = Engine::with_options(Blackboard::new(workflow, seats), options);
                self.converse(&engine, &mut interrupt).await.map_err(|error| error.message)
            }
            Some(Err(Abort::Failed(cause))) => Err(cause),
            Some(Err(usage)) => return Err(usage),
            None => {
                self.settle(TaskState::Canceled, None);
                Ok(())
            }
        };
        if let Err(cause) = ran {
            self.settle(TaskState::Failed, Some(cause));
        }
        self.screen.finish(&self.report)?;
        Ok(match self.report.state {
            TaskState::Completed => ExitCode::SUCCESS,
            TaskState::Canceled => ExitCode::from(INTERRUPTED_EXIT_CODE),
            state if state.is_waiting() => ExitCode::from(WAITING_EXIT_CODE),
            _ => ExitCode::FAILURE,
        })
    }

    /// Sends the prompt, and then the user's replies for as long as agents ask and the user answers.
    async fn converse(
        &mut self,
        engine: &Engine,
        mut interrupt: impl FusedFuture<Output = ()> + Unpin,
    ) -> Result<(), a2a_core::Error> {
        let mut message = self.message.clone();
        loop {
            let Sent::Task(follower) = engine.send(&Caller::default(), message).await? else {
                unreachable!("a workflow always runs as a task");
            };
            let task = follower.task();
            self.report.run = task.id.clone();
            self.follow(engine, follower, &mut interrupt).await?;
            if !self.report.state.is_waiting() || !std::io::stdin().is_terminal() || !self.screen.can_ask() {
                return Ok(());
            }
            tokio::select! {
                reply = self.screen.ask(&self.report) => match reply {
                    Some(reply) => message = Message::user(reply).in_task(&task.id, &task.context_id),
                    None => return Ok(()),
                },
                () = &mut interrupt => {
                    self.settle(TaskState::Canceled, None);
                    return Ok(());
                }
            }
        }
    }

    async fn follow(
        &mut self,
        engine: &Engine,
        mut follower: Follower,
        mut interrupt: impl FusedFuture<Output = ()> + Unpin,
    ) -> Result<(), a2a_core::Error> {
        loop {
            let events = tokio::select! {
                events = follower.next() => events?,
                () = &mut interrupt, if !interrupt.is_terminated() => {
                    self.cancel(engine).await;
                    continue;
                }
            };
            let Some(events) = events else { return Ok(()) };
            for event in events {
                let change = self.report.apply(event);
                self.show(change);
            }
            // With nobody reading, as after `| head`, the rest is not worth paying for.
            if !self.screen.flush() {
                self.cancel(engine).await;
            }
        }
    }

    /// The run's own events tell how it ended, so a cancel that comes too late needs no handling.
    async fn cancel(&self, engine: &Engine) {
        let _ = engine.cancel(&Caller::default(), &self.report.run).await;
    }

    fn settle(&mut self, state: TaskState, reason: Option<String>) {
        let reason = reason.map(|reason| Message::new(Role::Agent, vec![Part::text(reason)]));
        let change = self.report.settle(&TaskStatus::now(state, reason));
        self.show(change);
    }

    fn show(&mut self, change: Option<Change>) {
        if let Some(Change::Started(index)) = change {
            let step = &mut self.report.steps[index];
            step.backend = self.backends.get(&step.id).cloned();
        }
        if let Some(change) = change {
            self.screen.show(&self.report, change);
        }
    }
}
