//! A workflow as an executor: one step after another, over a growing blackboard.

use a2a_core::{
    AgentExecutor, Client, Content, Failure, Message, Outcome, Part, Profile, Role, TaskId, Turn,
};
use futures::future::try_join_all;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::exchange::exchange;
use crate::flight::Errand;
use crate::report::StepNote;
use crate::saved::{self, Conversation, Ending};
use crate::workflow::{EarlierAnswer, Variables};
use crate::{Step, Workflow, metadata};

/// A step, and the agent that takes it.
pub struct Seat {
    pub step: Step,
    /// A resumed run needs none for a step that it has finished.
    pub client: Option<Client>,
    /// What the agent runs on, for the report.
    pub backend: Option<String>,
}

pub struct Blackboard {
    workflow: Workflow,
    seats: Vec<Seat>,
    record: Option<(&'static str, serde_json::Value)>,
}

/// What a run knows so far.
struct Board<'a> {
    conversation: Conversation,
    answers: Vec<(&'a Step, String, Vec<Part>)>,
    lang: Option<String>,
    lang_chosen: bool,
}

impl Blackboard {
    /// Runs `seats` in order, with the workflow's template for those that have none.
    pub fn new(workflow: Workflow, seats: Vec<Seat>) -> Self {
        Self { workflow, seats, record: None }
    }

    /// Also saves something of the host's with the run, such as how it was set up this time.
    pub fn saving(self, key: &'static str, value: serde_json::Value) -> Self {
        Self { record: Some((key, value)), ..self }
    }

    /// Takes a step to its answer, or to a question that the user has not answered yet.
    async fn take<'a>(
        &self,
        turn: &Turn,
        run: &TaskId,
        seat: &'a Seat,
        board: &mut Board<'a>,
    ) -> Result<Option<Outcome>, Failure> {
        let (mut round, mut reply) = (1, None);
        loop {
            let key = saved::round_key(&seat.step.id, round);
            let work = async {
                let client = seat
                    .client
                    .as_ref()
                    .ok_or_else(|| Failure::new(format!("{} has no agent", seat.step.id)))?;
                let opening = self.opening_message(&seat.step, client, board)?;
                StepNote::started(seat, board.lang(), (round == 1).then(|| opening.text())).send(turn);
                exchange(
                    turn,
                    Errand { step: &seat.step, client, run, key: &key, opening, reply: reply.take() },
                )
                .await
            };
            match turn.step(&key, work).await? {
                Ending::Completed { text, attachments, context } => {
                    board
                        .conversation
                        .contexts
                        .extend(context.map(|context| (seat.step.id.clone(), context)));
                    board.answers.push((&seat.step, text, attachments));
                    return Ok(None);
                }
                Ending::Asked { task, context, question } => {
                    // Saved as a step, so that a later task of the run has it too.
                    let said = match (turn.saved(&saved::reply_key(&key))?, turn.answers(&key).last()) {
                        (Some(said), _) => said,
                        (None, Some(said)) => {
                            turn.step(&saved::reply_key(&key), async { Ok(said.parts.clone()) }).await?
                        }
                        (None, None) => return Ok(Some(Outcome::Ask { key, question })),
                    };
                    let said = Message::new(Role::User, said).in_task(&task, &context);
                    board.conversation.replies.push(said.text());
                    board.conversation.contexts.insert(seat.step.id.clone(), context);
                    (round, reply) = (round + 1, Some(said));
                }
            }
        }
    }

    fn opening_message(&self, step: &Step, client: &Client, board: &Board) -> Result<Message, Failure> {
        let Conversation { request, replies, contexts } = &board.conversation;
        let answers = board.answers.iter();
        let variables = Variables {
            request: &[request].into_iter().chain(replies).cloned().collect::<Vec<_>>().join("\n"),
            lang: board.lang(),
            lang_chosen: board.lang_chosen,
            answers: answers
                .map(|(step, text, _)| EarlierAnswer { id: &step.id, title: step.title(board.lang()), text })
                .collect(),
        };
        let mut parts = vec![Part::text(self.workflow.render(step, &variables)?)];
        if client.card().profile.accepts("application/json") {
            for (step, _, attachments) in &board.answers {
                let data = attachments.iter().filter(|part| matches!(part.content, Content::Data(_)));
                parts.extend(
                    data.map(|part| {
                        Part::from(part.content.clone()).with_metadata(metadata::STEP, &*step.id)
                    }),
                );
            }
        }
        let mut message = Message::new(Role::User, parts).with_metadata(metadata::USER_REQUEST, &**request);
        message.context_id = contexts.get(&step.id).filter(|id| !id.as_str().is_empty()).cloned();
        if !replies.is_empty() {
            message = message.with_metadata(metadata::USER_REPLIES, replies.clone());
        }
        Ok(match &board.lang {
            Some(lang) => message.with_metadata(metadata::LANG, &**lang),
            None => message,
        })
    }
}

impl Board<'_> {
    fn lang(&self) -> &str {
        self.lang.as_deref().unwrap_or("en")
    }
}

impl AgentExecutor for Blackboard {
    fn profile(&self) -> Profile {
        Profile::new("caravan", &self.workflow.description)
    }

    async fn execute(&self, turn: &Turn) -> Result<Outcome, Failure> {
        let earlier: Vec<TaskId> = given(turn, metadata::RESUMES).unwrap_or_default();
        if let Some((key, value)) = &self.record {
            turn.save(key, value).await?;
        }
        adopt(turn, &earlier).await?;
        let mut board = Board {
            conversation: turn.step(saved::OPENING, open(turn)).await?,
            answers: Vec::new(),
            lang: given(turn, metadata::LANG),
            lang_chosen: given(turn, metadata::LANG_CHOSEN).unwrap_or(false),
        };
        for seat in &self.seats {
            if let Some(question) =
                self.take(turn, earlier.first().unwrap_or(turn.task_id()), seat, &mut board).await?
            {
                return Ok(question);
            }
        }
        turn.save(saved::CLOSING, &board.conversation).await?;
        Ok(Outcome::Completed)
    }
}

fn given<T: DeserializeOwned>(turn: &Turn, key: &str) -> Option<T> {
    T::deserialize(turn.message().metadata.get(key)?).ok()
}

/// A final state never changes, so a run that failed goes on as a new task with all that was saved.
async fn adopt(turn: &Turn, earlier: &[TaskId]) -> Result<(), Failure> {
    for task in earlier.iter().rev() {
        let mut steps = turn.saved_by(task).await?;
        steps.retain(|key, _| matches!(turn.saved::<serde::de::IgnoredAny>(key), Ok(None)));
        try_join_all(steps.iter().map(|(key, value)| turn.save(key, value))).await?;
    }
    Ok(())
}

async fn open(turn: &Turn) -> Result<Conversation, Failure> {
    let words = turn.request().to_owned();
    let Some(followed) = given::<TaskId>(turn, metadata::FOLLOWS) else {
        return Ok(Conversation { request: words, replies: Vec::new(), contexts: Default::default() });
    };
    let closing = turn.saved_by(&followed).await?.remove(saved::CLOSING);
    let mut conversation = Conversation::deserialize(
        closing.ok_or_else(|| Failure::new("only a completed run takes a follow-up"))?,
    )?;
    conversation.replies.push(words);
    Ok(conversation)
}
