//! Charging a task for the model calls that its executor makes.

use a2a_core::{AgentExecutor, Failure, Message, Outcome, Part, Profile, Turn, Usage};
use llm::Meter;

/// An executor whose tasks report the tokens that they used.
pub struct Metered<A>(pub A);

impl<A: AgentExecutor> AgentExecutor for Metered<A> {
    fn profile(&self) -> Profile {
        self.0.profile()
    }

    async fn execute(&self, turn: &Turn) -> Result<Outcome, Failure> {
        let bill = Bill { turn, meter: Meter::default() };
        bill.meter.measure(self.0.execute(turn)).await
    }

    fn reply(&self, message: &Message) -> impl Future<Output = Option<Vec<Part>>> + Send {
        self.0.reply(message)
    }
}

/// Settled when it is dropped, so also after a cancel, the deadline or a panic.
struct Bill<'a> {
    turn: &'a Turn,
    meter: Meter,
}

impl Drop for Bill<'_> {
    fn drop(&mut self) {
        if let Some(llm::Usage { input_tokens, output_tokens }) = self.meter.total() {
            self.turn.spend(Usage { input_tokens, output_tokens });
        }
    }
}
