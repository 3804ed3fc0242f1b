//! What the kit expects an agent to do. It says which by the start of a message's id.

use std::time::Duration;

use a2a_core::{AgentExecutor, Content, Failure, Message, Outcome, Part, Profile, Skill, Turn};
use serde_json::json;

/// Twice the time that the 0.3 kit waits for an event.
const LONG_WORK: Duration = Duration::from_secs(4);

pub(crate) struct Scenarios {
    /// The 0.3 kit cancels or continues the tasks that it starts, so they must not complete.
    pub keeps_tasks_open: bool,
}

impl AgentExecutor for Scenarios {
    fn profile(&self) -> Profile {
        Profile::new("conformance", "Acts out the scenarios of the A2A compatibility kit")
            .skill(Skill::new("scenarios", "Scenarios", "Does what a message's id begins with"))
            .extended_skill(Skill::new("extended", "Extended", "Is listed on the extended card only"))
            .takes("*/*")
            // The 0.3 kit sends data parts only to an agent that lists this informal mode.
            .takes("data")
            .gives("application/json")
    }

    async fn reply(&self, message: &Message) -> Option<Vec<Part>> {
        let is_wanted = message.message_id.as_str().starts_with("tck-message-response");
        is_wanted.then(|| vec![Part::text("Direct message response")])
    }

    async fn execute(&self, turn: &Turn) -> Result<Outcome, Failure> {
        let id = turn.answers("more").last().unwrap_or(turn.message()).message_id.as_str();
        if id.starts_with("test-resubscribe-message-id") {
            tokio::time::sleep(LONG_WORK).await;
        }
        if let Some(part) = result(id) {
            turn.artifact("result", vec![part]);
        }
        Ok(match self.keeps_tasks_open || id.starts_with("tck-input-required") {
            true => Outcome::ask("more", "What next?"),
            false => Outcome::CompletedWith("Hello from TCK".into()),
        })
    }
}

fn result(id: &str) -> Option<Part> {
    let text = "Generated text content";
    let file = |content| Part::file("output.txt", "text/plain", content);
    let longest_first = [
        ("tck-artifact-file-url", file(Content::Url("http://localhost/output.txt".into()))),
        ("tck-artifact-file", file(Content::Raw(text.into()))),
        ("tck-artifact-data", Part::data(json!({ "key": "value", "count": 42 }))),
        ("tck-artifact-text", Part::text(text)),
        ("tck-stream", Part::text(text)),
    ];
    longest_first.into_iter().find(|(prefix, _)| id.starts_with(prefix)).map(|(_, part)| part)
}
