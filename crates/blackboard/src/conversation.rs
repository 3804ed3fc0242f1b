//! How a run opens: what the user has said, and what it takes over from earlier tasks.

use a2a_core::{Failure, Metadata, TaskId, Turn};
use futures::future::try_join_all;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::metadata;
use crate::saved::{self, Conversation};

/// Workflows may be steps of workflows. One that calls itself ends here.
const MOST_DEPTH: u32 = 4;

pub(crate) struct Opening {
    /// The first task of the run.
    pub run: TaskId,
    pub conversation: Conversation,
    lang: Option<String>,
    pub lang_chosen: bool,
    /// How many workflows this one runs inside.
    depth: u32,
}

impl Opening {
    /// `follows` and `lang` count when the message does not give its own.
    pub(crate) async fn of(
        turn: &Turn,
        follows: Option<&TaskId>,
        lang: Option<&str>,
    ) -> Result<Self, Failure> {
        let earlier: Vec<TaskId> = given(turn, metadata::RESUMES).unwrap_or_default();
        adopt(turn, &earlier).await?;
        let is_a_step = given::<String>(turn, metadata::USER_REQUEST).is_some();
        let depth = given(turn, metadata::DEPTH).unwrap_or(is_a_step.into());
        if depth >= MOST_DEPTH {
            return Err(Failure::new(format!(
                "workflows nest at most {MOST_DEPTH} deep; does one call itself?"
            )));
        }
        Ok(Self {
            run: earlier.first().unwrap_or(turn.task_id()).clone(),
            conversation: turn.step(saved::OPENING, open(turn, follows)).await?,
            lang: given(turn, metadata::LANG).or(lang.map(Into::into)),
            lang_chosen: given(turn, metadata::LANG_CHOSEN).unwrap_or(false),
            depth,
        })
    }

    pub(crate) fn lang(&self) -> &str {
        self.lang.as_deref().unwrap_or("en")
    }

    /// The words that set this run going.
    pub(crate) fn message(&self) -> &str {
        self.conversation.replies.last().unwrap_or(&self.conversation.request)
    }

    /// All that the user has said, with their `replies` to this run's questions last.
    pub(crate) fn request(&self, replies: &[String]) -> String {
        let said: Vec<_> = match &self.conversation {
            Conversation { prompt: Some(prompt), .. } => vec![prompt],
            Conversation { request, replies, .. } => [request].into_iter().chain(replies).collect(),
        };
        said.into_iter().chain(replies).map(String::as_str).collect::<Vec<_>>().join("\n")
    }

    pub(crate) fn metadata(&self, replies: &[String]) -> Metadata {
        let replies = [&self.conversation.replies, replies].concat();
        let entries = [
            (metadata::USER_REQUEST, Some(self.conversation.request.clone().into())),
            (metadata::USER_REPLIES, (!replies.is_empty()).then(|| replies.into())),
            (metadata::LANG, self.lang.clone().map(Into::into)),
            (metadata::DEPTH, (self.depth > 0).then(|| (self.depth + 1).into())),
        ];
        entries.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
    }
}

fn given<T: DeserializeOwned>(turn: &Turn, key: &str) -> Option<T> {
    T::deserialize(turn.message().metadata.get(key)?).ok()
}

/// A final state never changes, so a run that failed goes on as a new task with all that was saved.
async fn adopt(turn: &Turn, earlier: &[TaskId]) -> Result<(), Failure> {
    for task in earlier.iter().rev() {
        let mut steps = turn.saved_by(task).await?;
        steps.retain(|key, _| matches!(turn.saved::<IgnoredAny>(key), Ok(None)));
        try_join_all(steps.iter().map(|(key, value)| turn.save(key, value))).await?;
    }
    Ok(())
}

async fn open(turn: &Turn, follows: Option<&TaskId>) -> Result<Conversation, Failure> {
    let words = turn.request().to_owned();
    let so_far = match given::<TaskId>(turn, metadata::FOLLOWS).as_ref().or(follows) {
        Some(followed) => {
            let closing = turn.saved_by(followed).await?.remove(saved::CLOSING);
            let closing = closing.ok_or_else(|| Failure::new("only a completed run takes a follow-up"))?;
            Some(Conversation::deserialize(closing)?)
        }
        None => None,
    };
    Ok(match (given(turn, metadata::USER_REQUEST), so_far) {
        // As a step of another workflow it is told the whole conversation each time.
        (Some(request), so_far) => Conversation {
            request,
            replies: given(turn, metadata::USER_REPLIES).unwrap_or_default(),
            contexts: so_far.map(|it| it.contexts).unwrap_or_default(),
            prompt: Some(words),
        },
        (None, Some(so_far)) => {
            Conversation { replies: [so_far.replies, vec![words]].concat(), prompt: None, ..so_far }
        }
        (None, None) => Conversation { request: words, ..Conversation::default() },
    })
}
