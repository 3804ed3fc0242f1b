//! A workflow as an executor: one step after another, over a growing blackboard.

use a2a_core::{AgentExecutor, Client, Content, Failure, Message, Outcome, Part, Profile, Role, Turn};
use serde_json::Value;

use crate::exchange::{Ending, exchange};
use crate::report::StepNote;
use crate::workflow::{EarlierAnswer, Variables};
use crate::{Step, Workflow, metadata};

/// A step, and the agent that takes it.
pub struct Seat {
    pub step: Step,
    pub client: Client,
}

pub struct Blackboard {
    workflow: Workflow,
    seats: Vec<Seat>,
}

/// What a run knows so far.
#[derive(Default)]
struct Board<'a> {
    answers: Vec<(&'a Step, String, Vec<Part>)>,
    replies: Vec<String>,
}

impl Blackboard {
    /// Runs `seats` in order, with the workflow's template for those that have none.
    pub fn new(workflow: Workflow, seats: Vec<Seat>) -> Self {
        Self { workflow, seats }
    }

    fn opening_message(&self, turn: &Turn, seat: &Seat, board: &Board) -> Result<Message, Failure> {
        let asked_with = &turn.message().metadata;
        let lang = asked_with.get(metadata::LANG).and_then(Value::as_str);
        let request = [turn.request()].into_iter().chain(board.replies.iter().map(String::as_str));
        let variables = Variables {
            request: &request.collect::<Vec<_>>().join("\n"),
            lang: lang.unwrap_or("en"),
            lang_chosen: asked_with.get(metadata::LANG_CHOSEN) == Some(&Value::Bool(true)),
            answers: (board.answers.iter())
                .map(|(step, text, _)| EarlierAnswer {
                    id: &step.id,
                    title: step.title(lang.unwrap_or("en")),
                    text,
                })
                .collect(),
        };
        let mut parts = vec![Part::text(self.workflow.render(&seat.step, &variables)?)];
        if seat.client.card().profile.accepts("application/json") {
            for (step, _, attachments) in &board.answers {
                let data = attachments.iter().filter(|part| matches!(part.content, Content::Data(_)));
                parts.extend(
                    data.map(|part| {
                        Part::from(part.content.clone()).with_metadata(metadata::STEP, &*step.id)
                    }),
                );
            }
        }
        let mut message =
            Message::new(Role::User, parts).with_metadata(metadata::USER_REQUEST, turn.request());
        if !board.replies.is_empty() {
            message = message.with_metadata(metadata::USER_REPLIES, board.replies.clone());
        }
        Ok(match lang {
            Some(lang) => message.with_metadata(metadata::LANG, lang),
            None => message,
        })
    }
}

impl AgentExecutor for Blackboard {
    fn profile(&self) -> Profile {
        Profile::new("caravan", &self.workflow.description)
    }

    async fn execute(&self, turn: &Turn) -> Result<Outcome, Failure> {
        let mut board = Board::default();
        for seat in &self.seats {
            let mut message = self.opening_message(turn, seat, &board)?;
            for round in 1.. {
                let key = format!("{}-{round}", seat.step.id);
                // An agent that knows this id from an earlier attempt need not do the work again.
                message.message_id = format!("{}-{key}", turn.task_id()).into();
                let work = async {
                    StepNote::started(&seat.step, (round == 1).then(|| message.text())).send(turn);
                    exchange(turn, seat, message).await
                };
                match turn.step(&key, work).await? {
                    Ending::Completed { text, attachments } => {
                        board.answers.push((&seat.step, text, attachments));
                        break;
                    }
                    Ending::Asked { task, context, question } => {
                        let Some(reply) = turn.answers(&key).last() else {
                            return Ok(Outcome::Ask { key, question });
                        };
                        board.replies.push(reply.text());
                        message = Message::new(Role::User, reply.parts.clone()).in_task(&task, &context);
                    }
                }
            }
        }
        Ok(Outcome::Completed)
    }
}
