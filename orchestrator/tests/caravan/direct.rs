//! A bundled agent served inside the test, for messages that a workflow would send it.

use a2a_core::{Client, ContextId, Message, Part, Recovery, TaskState};
use a2a_store::{DEFAULT_LEASE, Database, Location};
use agent_host::{HostedAgent, Settings, SettingsFlags};
use serde_json::Value;
use tokio::net::TcpListener;

pub(crate) struct Said {
    pub text: String,
    pub data: Value,
    pub context: Option<ContextId>,
}

/// Offline, and with no model.
pub(crate) async fn served<A: HostedAgent>() -> Client {
    let flags = SettingsFlags { offline: true, model: vec!["none".parse().unwrap()], ..Default::default() };
    let agent = agent_host::prepare::<A>(&Settings::load(&flags).unwrap()).unwrap();
    let database = Database::open(&Location::Memory, DEFAULT_LEASE).await.unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap().to_string();
    tokio::spawn(agent.start(&database, Recovery::Automatic).serve(listener, std::future::pending()));
    Client::connect(&address).await.unwrap()
}

/// The user's request and their later messages.
pub(crate) fn saying(words: &[&str]) -> Message {
    let message = Message::user(words.join("\n")).with_metadata("userRequest", words[0]);
    message.with_metadata("userReplies", words[1..].to_vec())
}

pub(crate) async fn ask(agent: &Client, message: Message) -> Said {
    let answer = agent.call(message).finish().await.unwrap();
    assert_eq!(answer.state(), TaskState::Completed, "{}", answer.status().text());
    let data = answer.attachments().find_map(Part::as_data).cloned().unwrap_or_default();
    Said { text: answer.text().to_owned(), data, context: answer.context().cloned() }
}

#[track_caller]
pub(crate) fn has(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "no {phrase:?} in:\n{text}");
    }
}
