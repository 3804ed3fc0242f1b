//! One message to one agent, with its answer passed on as it comes.

use std::sync::Arc;

use a2a_core::client::{Answer, Call, ClientError, Update};
use a2a_core::{ContextId, Failure, Message, Part, TaskId, TaskState, TextWriter, Turn};
use serde::{Deserialize, Serialize};
use tokio::sync::Mutex;
use tokio::time::{Duration, timeout};

use crate::Seat;
use crate::report::StepNote;

/// How long an agent gets to acknowledge a cancel.
const CANCEL_TIME: Duration = Duration::from_secs(2);

/// The endings after which a run can go on.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Ending {
    Completed { text: String, attachments: Vec<Part> },
    Asked { task: TaskId, context: ContextId, question: Vec<Part> },
}

pub(crate) async fn exchange(turn: &Turn, seat: &Seat, message: Message) -> Result<Ending, Failure> {
    let step = &seat.step;
    // Shared with the clean-up, which runs after this future has been dropped.
    let shared = Arc::new(Mutex::new(Some(seat.client.call(message))));
    let left_running = shared.clone();
    turn.on_abort(async move {
        if let Some(call) = left_running.lock().await.as_mut() {
            cancel(call).await;
        }
    });

    let mut slot = shared.lock().await;
    let call = slot.as_mut().expect("only this function empties the slot");
    let mut writer = turn.writer(&step.id);
    let ended = match timeout(step.deadline(), relay(turn, seat, call, &mut writer)).await {
        Ok(Ok(())) => ending(call.answer()),
        Ok(Err(error)) => Err((TaskState::Failed, error.to_string())),
        Err(_) => {
            Err((TaskState::Failed, format!("no answer within the step's deadline of {:?}", step.deadline())))
        }
    };
    let ended = match ended {
        Ok(ending) => {
            writer.finish_with(call.answer().attachments().cloned());
            StepNote::ended(step, call.answer().state(), None).send(turn);
            Ok(ending)
        }
        Err((state, reason)) => {
            // Nobody will read the rest, so nobody should pay for it.
            cancel(call).await;
            StepNote::ended(step, state, Some(reason.clone())).send(turn);
            Err(Failure::new(format!("{}: {reason}", step.id)))
        }
    };
    *slot = None;
    ended
}

async fn relay(
    turn: &Turn,
    seat: &Seat,
    call: &mut Call,
    writer: &mut TextWriter<'_>,
) -> Result<(), ClientError> {
    while let Some(update) = call.next().await? {
        match update {
            Update::Text(text) => writer.push(text),
            Update::Rewrite(text) => writer.rewrite(text),
            Update::Note(note) => StepNote::progress(&seat.step, note).send(turn),
        }
    }
    Ok(())
}

/// Only `completed` advances a step.
fn ending(answer: &Answer) -> Result<Ending, (TaskState, String)> {
    let (state, said) = (answer.state(), answer.status().text());
    match (state, answer.task()) {
        (TaskState::Completed, _) => Ok(Ending::Completed {
            text: answer.text().to_owned(),
            attachments: answer.attachments().cloned().collect(),
        }),
        (TaskState::InputRequired, Some((task, context))) => {
            let asked = answer.status().message.as_ref().map(|message| message.parts.clone());
            let question = asked.filter(|parts| !parts.is_empty());
            let question = question.unwrap_or_else(|| vec![Part::text("The agent needs more information.")]);
            Ok(Ending::Asked { task: task.clone(), context: context.clone(), question })
        }
        (TaskState::Failed, _) if !said.is_empty() => Err((state, said)),
        _ if said.is_empty() => Err((state, format!("the agent's task ended as {state}"))),
        _ => Err((state, format!("the agent's task ended as {state}: {said}"))),
    }
}

async fn cancel(call: &mut Call) {
    if let Ok(Err(error)) = timeout(CANCEL_TIME, call.cancel()).await {
        tracing::warn!("could not cancel an agent's task: {:?}", error.to_string());
    }
}
