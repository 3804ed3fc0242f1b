//! Adding up what agents say that they used.

use std::collections::BTreeMap;

use a2a_core::client::Answer;
use a2a_core::{Failure, Turn, Usage};
use serde::{Deserialize, Serialize};

use crate::saved::TOKENS;

/// By the agents' tasks, since each reports its total again after a question or a reattachment.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Tokens(BTreeMap<String, Usage>);

impl Tokens {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn total(&self) -> Option<Usage> {
        (!self.is_empty()).then(|| self.0.values().copied().sum())
    }

    /// An answer that is a bare message goes by its round.
    pub(crate) fn hear(&mut self, agent: &str, round: &str, answer: &Answer) {
        let task = answer.task().map_or(round, |(task, _)| task.as_str());
        self.0.extend(answer.usage().map(|usage| (format!("{agent}/{task}"), usage)));
    }

    pub(crate) fn merge(&mut self, later: Self) {
        self.0.extend(later.0);
    }

    /// Makes the run's own task report these with all before them.
    pub(crate) async fn charge(self, turn: &Turn) -> Result<(), Failure> {
        let (mut all, has_news) = (turn.saved::<Self>(TOKENS)?.unwrap_or_default(), !self.is_empty());
        all.merge(self);
        all.total().into_iter().for_each(|total| turn.spend_in_all(total));
        if has_news { turn.save(TOKENS, &all).await } else { Ok(()) }
    }
}
