//! Calling any A2A agent, in the generation that its card offers.
//!
//! ```no_run
//! # async fn example() -> Result<(), a2a_core::client::ClientError> {
//! use a2a_core::{Client, Message};
//!
//! let client = Client::connect("localhost:10001").await?;
//! let answer = client.call(Message::user("3 days in Lisbon")).finish().await?;
//! println!("{}: {}", answer.state(), answer.text());
//! # Ok(())
//! # }
//! ```

mod answer;
mod call;
mod discovery;
mod error;
mod http;
mod pursue;
mod sse;

use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use futures::stream::{self, BoxStream};
use reqwest::header;
use url::Url;

pub use answer::{Answer, Update};
pub use call::Call;
pub use error::ClientError;

use crate::limits;
use crate::model::{AgentCard, Event, Message, Task, TaskId};
use crate::wire::jsonrpc::{self, Method, Params, Subject};
use crate::wire::{Generation, VERSION_HEADER, read};

/// For calls that involve no work by the agent.
const QUICK_CALL_TIME: Duration = Duration::from_secs(30);

/// The raw events of one stream.
pub type Events = BoxStream<'static, Result<Event, ClientError>>;

/// One agent. Clones share its connections.
#[derive(Clone)]
pub struct Client(Arc<Agent>);

struct Agent {
    card: AgentCard,
    card_json: String,
    endpoint: Url,
    generation: Generation,
    tenant: String,
    http: reqwest::Client,
}

impl Client {
    /// Finds the agent at `host:port`, at a URL, or at the full URL of its card.
    pub async fn connect(address: &str) -> Result<Self, ClientError> {
        Ok(Self(Arc::new(discovery::discover(address, None).await?)))
    }

    /// Like [`connect`](Self::connect), but speaks this generation or fails.
    pub async fn connect_as(address: &str, generation: Generation) -> Result<Self, ClientError> {
        Ok(Self(Arc::new(discovery::discover(address, Some(generation)).await?)))
    }

    pub fn card(&self) -> &AgentCard {
        &self.0.card
    }

    /// The card as the agent wrote it.
    pub fn card_json(&self) -> &str {
        &self.0.card_json
    }

    pub fn generation(&self) -> Generation {
        self.0.generation
    }

    pub fn endpoint(&self) -> &Url {
        &self.0.endpoint
    }

    /// Sends a message and follows it to its answer, by whatever means the agent supports.
    pub fn call(&self, message: Message) -> Call {
        let task = message.task_id.clone();
        Call::new(self.clone(), task, pursue::message(self.clone(), message).boxed())
    }

    /// Follows a task that is under way, or over, to its answer.
    pub fn attach(&self, task: TaskId) -> Call {
        Call::new(self.clone(), Some(task.clone()), pursue::task(self.clone(), task).boxed())
    }

    /// One send. With `wait`, the agent replies when the task is finished or waiting.
    pub async fn send(&self, message: &Message, wait: bool) -> Result<Event, ClientError> {
        let response = self.post(Method::Send, Subject::Message { message, wait }).await?;
        http::read_result(response, read::event).await
    }

    /// One stream, which may end early. [`call`](Self::call) takes care of that.
    pub async fn stream(&self, message: &Message) -> Result<Events, ClientError> {
        events(self.post(Method::Stream, Subject::Message { message, wait: true }).await?).await
    }

    pub async fn subscribe(&self, task: &TaskId) -> Result<Events, ClientError> {
        events(self.post(Method::Subscribe, Subject::Task(task)).await?).await
    }

    pub async fn get(&self, task: &TaskId) -> Result<Task, ClientError> {
        let response = self.post(Method::Get, Subject::Task(task)).await?;
        http::read_result(response, |json| serde_json::from_str(json)).await
    }

    pub async fn cancel(&self, task: &TaskId) -> Result<Task, ClientError> {
        let response = self.post(Method::Cancel, Subject::Task(task)).await?;
        http::read_result(response, |json| serde_json::from_str(json)).await
    }

    async fn post(&self, method: Method, subject: Subject<'_>) -> Result<reqwest::Response, ClientError> {
        let Agent { endpoint, generation, tenant, http, .. } = &*self.0;
        let call = jsonrpc::Call(method, Params { generation: *generation, tenant, subject });
        let request = http.post(endpoint.clone()).header(VERSION_HEADER, generation.version()).json(&call);
        let request = match method {
            Method::Stream | Method::Subscribe => request.header(header::ACCEPT, "text/event-stream"),
            Method::Get | Method::Cancel => request.timeout(QUICK_CALL_TIME),
            _ => request,
        };
        request.send().await.map_err(|error| ClientError::connection(endpoint, &error))
    }
}

/// A refusal, and some agents' whole answer, comes as plain JSON in place of a stream.
async fn events(response: reqwest::Response) -> Result<Events, ClientError> {
    let content_type = response.headers().get(header::CONTENT_TYPE);
    if response.status().is_success()
        && content_type.is_some_and(|it| it.as_bytes().starts_with(b"text/event-stream"))
    {
        let data = sse::data(response, limits::EVENT);
        return Ok(data.map(|json| http::open_envelope(&json?, read::event)).boxed());
    }
    Ok(stream::iter([Ok(http::read_result(response, read::event).await?)]).boxed())
}
