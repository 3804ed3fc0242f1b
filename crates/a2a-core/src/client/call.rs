//! One message on its way to an answer.

use futures::StreamExt;

use super::{Answer, Client, ClientError, Events, Update};
use crate::limits::TASK_OUTPUT;
use crate::model::TaskId;

/// Nothing is sent until [`next`](Self::next) or [`finish`](Self::finish) is awaited. Dropping a
/// call leaves the agent working; [`cancel`](Self::cancel) stops it.
pub struct Call {
    client: Client,
    task: Option<TaskId>,
    events: futures::stream::Fuse<Events>,
    answer: Answer,
    sent: bool,
    /// An update that came with the task's id.
    held: Option<Update>,
}

impl Call {
    pub(super) fn new(client: Client, task: Option<TaskId>, events: Events) -> Self {
        Self { client, task, events: events.fuse(), answer: Answer::default(), sent: false, held: None }
    }

    /// The next change to the answer, or `None` once the task is finished or waiting. Nothing is
    /// lost if the future is dropped.
    pub async fn next(&mut self) -> Result<Option<Update>, ClientError> {
        self.sent = true;
        if let Some(update) = self.held.take() {
            return Ok(Some(update));
        }
        while let Some(event) = self.events.next().await {
            let update = self.answer.apply(event?);
            if self.answer.text().len() > TASK_OUTPUT {
                return Err(ClientError::TooLarge { what: "the agent's answer", limit: TASK_OUTPUT });
            }
            if update.is_some() {
                return Ok(update);
            }
        }
        Ok(None)
    }

    pub fn answer(&self) -> &Answer {
        &self.answer
    }

    /// Waits for the end. Whether it was a good one is in [`Answer::state`].
    pub async fn finish(mut self) -> Result<Answer, ClientError> {
        while self.next().await?.is_some() {}
        Ok(self.answer)
    }

    /// Waits until the agent has named its task, without taking an update. `None` if it made none.
    pub async fn started(&mut self) -> Result<Option<TaskId>, ClientError> {
        self.sent = true;
        while self.task.is_none() && self.answer.task().is_none() {
            let Some(event) = self.events.next().await else { break };
            self.held = self.answer.apply(event?);
        }
        Ok(self.answer.task().map(|(id, _)| id).or(self.task.as_ref()).cloned())
    }

    /// Cancels the agent's task unless it is over, first waiting for its id if that has not come yet.
    pub async fn cancel(&mut self) -> Result<(), ClientError> {
        let task = if self.sent { self.started().await? } else { self.task.clone() };
        match task {
            Some(id) if !self.answer.state().is_final() => self.client.cancel(&id).await.map(drop),
            _ => Ok(()),
        }
    }
}
