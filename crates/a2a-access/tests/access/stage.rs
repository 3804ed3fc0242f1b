//! An agent that counts its work, and ways to serve and call it.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use a2a_core::client::{ClientError, ClientOptions, Credentials};
use a2a_core::*;
use tokio::net::TcpListener;

#[derive(Clone, Default)]
pub(crate) struct Counter(Arc<AtomicUsize>);

impl Counter {
    pub(crate) fn runs(&self) -> usize {
        self.0.load(Ordering::SeqCst)
    }
}

impl AgentExecutor for Counter {
    fn profile(&self) -> Profile {
        Profile::new("counter", "数える")
    }

    async fn execute(&self, _: &Turn) -> Result<Outcome, Failure> {
        self.0.fetch_add(1, Ordering::SeqCst);
        Ok(Outcome::ask("month", "Which month?"))
    }
}

async fn listen() -> (TcpListener, String) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    (listener, url)
}

pub(crate) async fn agent(set_up: impl FnOnce(Server, &str) -> Server) -> (String, Counter) {
    let ((listener, url), counter) = (listen().await, Counter::default());
    let server = set_up(Server::new(Engine::new(counter.clone())), &url);
    tokio::spawn(server.serve(listener, std::future::pending()));
    (url, counter)
}

pub(crate) async fn site(router: axum::Router) -> String {
    let (listener, url) = listen().await;
    tokio::spawn(axum::serve(listener, router).into_future());
    url
}

pub(crate) fn bearer(token: &str) -> ClientOptions {
    ClientOptions { credentials: Some(Credentials::Bearer(token.into())), ..ClientOptions::default() }
}

pub(crate) fn api_key(key: &str) -> ClientOptions {
    ClientOptions { credentials: Some(Credentials::ApiKey(key.into())), ..ClientOptions::default() }
}

pub(crate) async fn start(client: &Client, message: &Message) -> Result<Task, ClientError> {
    match client.send(message, true).await? {
        Event::Task(task) => Ok(Task::clone(&task)),
        other => panic!("{other:?}"),
    }
}

#[track_caller]
pub(crate) fn refusal<T>(outcome: Result<T, ClientError>) -> Error {
    match outcome.map(drop) {
        Err(ClientError::Refused(error)) => error,
        other => panic!("no refusal: {other:?}"),
    }
}
