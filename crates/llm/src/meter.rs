//! Counting the tokens of all the calls that a piece of work makes.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::Usage;

tokio::task_local! {
    static CURRENT: Meter;
}

/// A running total. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Meter(Arc<Mutex<Option<Usage>>>);

impl Meter {
    /// Counts each call that `work` starts, but not those of tasks that it spawns.
    pub fn measure<F: Future>(&self, work: F) -> impl Future<Output = F::Output> + use<F> {
        CURRENT.scope(self.clone(), work)
    }

    /// `None` until a provider has reported a count.
    pub fn total(&self) -> Option<Usage> {
        *self.0.lock()
    }

    pub(crate) fn current() -> Option<Self> {
        CURRENT.try_with(Self::clone).ok()
    }

    pub(crate) fn add(&self, usage: Usage) {
        let mut total = self.0.lock();
        let total = total.get_or_insert_default();
        total.input_tokens = total.input_tokens.saturating_add(usage.input_tokens);
        total.output_tokens = total.output_tokens.saturating_add(usage.output_tokens);
    }
}
