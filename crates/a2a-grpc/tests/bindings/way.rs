//! A binding in a generation, and our client on it.

use std::sync::Arc;

use a2a_core::client::{Answer, ClientError, ClientOptions, Credentials};
use a2a_core::{Client, Error, Event, Generation, Message, Task, TaskId, binding};

#[derive(Clone, Copy)]
pub(crate) struct Way {
    pub binding: &'static str,
    pub generation: Generation,
}

impl Way {
    pub(crate) fn json_rpc() -> Self {
        Self { binding: binding::JSON_RPC, generation: Generation::V1 }
    }

    pub(crate) fn rest() -> Self {
        Self { binding: binding::REST, ..Self::json_rpc() }
    }

    pub(crate) fn grpc() -> Self {
        Self { binding: binding::GRPC, ..Self::json_rpc() }
    }

    pub(crate) fn v0_3() -> Self {
        Self { generation: Generation::V0_3, ..Self::json_rpc() }
    }

    pub(crate) fn v0_1() -> Self {
        Self { generation: Generation::V0_1, ..Self::json_rpc() }
    }

    pub(crate) fn is_early(self) -> bool {
        self.generation == Generation::V0_1
    }

    pub(crate) async fn client(self, address: &str) -> Client {
        self.client_with(address, ClientOptions::default()).await
    }

    pub(crate) async fn client_of(self, address: &str, token: &str) -> Client {
        let credentials = Some(Credentials::Bearer(token.into()));
        self.client_with(address, ClientOptions { credentials, ..ClientOptions::default() }).await
    }

    pub(crate) async fn client_with(self, address: &str, options: ClientOptions) -> Client {
        let options = ClientOptions {
            generation: Some(self.generation),
            binding: Some(self.binding.into()),
            connectors: vec![Arc::new(a2a_grpc::Grpc)],
            ..options
        };
        let client = Client::connect_with(address, options).await.unwrap();
        assert_eq!((client.binding(), client.generation()), (self.binding, self.generation));
        client
    }
}

pub(crate) async fn ask(client: &Client, text: &str) -> Answer {
    client.call(Message::user(text)).finish().await.unwrap()
}

/// Sends, and waits for the task to settle.
pub(crate) async fn send(client: &Client, message: Message) -> Task {
    match client.send(&message, true).await.unwrap() {
        Event::Task(task) => task,
        other => panic!("expected a task, got {other:?}"),
    }
}

/// Starts a task without waiting for it, which 0.1 can do only by stream.
pub(crate) async fn start(client: &Client, text: &str) -> TaskId {
    client.call(Message::user(text)).started().await.unwrap().unwrap()
}

pub(crate) fn reply_to(task: &Task, text: &str) -> Message {
    Message::user(text).in_task(&task.id, &task.context_id)
}

#[track_caller]
pub(crate) fn refusal<T>(result: Result<T, ClientError>) -> Error {
    match result.err() {
        Some(ClientError::Refused(error)) => error,
        other => panic!("expected a refusal, got {other:?}"),
    }
}

pub(crate) fn http() -> reqwest::Client {
    reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap()
}
