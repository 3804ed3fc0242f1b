//! `a2a_core::Client`.

use std::sync::Arc;

use a2a_core::client::ClientOptions;
use a2a_core::{Client, Content, Event, Generation, Message, Part, TaskState, text_of};
use anyhow::{Context, Result, bail, ensure};

use crate::Caller;

pub async fn connect(url: &str, way: &str) -> Result<Client> {
    let (version, binding) = way.split_once(':').context("a client is lf or VERSION:BINDING")?;
    let generation = Generation::of_version(version).context("no such version")?;
    let options = ClientOptions {
        generation: Some(generation),
        binding: Some(binding.into()),
        connectors: vec![Arc::new(a2a_grpc::Grpc)],
        ..ClientOptions::default()
    };
    let client = Client::connect_with(url, options).await?;
    ensure!(client.generation() == generation && client.binding() == binding, "it does not speak {way}");
    Ok(client)
}

impl Caller for Client {
    async fn send(&self, script: &str, file: &'static [u8]) -> Result<String> {
        let mut message = Message::user(script);
        if !file.is_empty() {
            message.parts.insert(0, Part::file("file", "text/plain", Content::Raw(file.into())));
        }
        let Event::Task(task) = Client::send(self, &message, true).await? else { bail!("it is no task") };
        ensure!(task.status.state == TaskState::Completed, "the task is {}", task.status.state);
        let echo = task.history.first().and_then(|message| message.parts.first());
        let has_file = || echo.is_some_and(|part| matches!(&part.content, Content::Raw(raw) if raw == file));
        ensure!(file.is_empty() || has_file(), "the file did not come back");
        Ok(task.artifacts.iter().map(|artifact| text_of(&artifact.parts)).collect())
    }

    async fn stream(&self, script: &str) -> Result<String> {
        let answer = self.call(Message::user(script)).finish().await?;
        ensure!(answer.state() == TaskState::Completed, "the task is {}", answer.state());
        Ok(answer.text().into())
    }
}
