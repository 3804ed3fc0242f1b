//! `a2a-client-lf`, over JSON-RPC.

use a2a::{
    Message, Part, PartContent, Role, SendMessageRequest, SendMessageResponse, StreamResponse, TaskState,
};
use a2a_client::A2AClient;
use a2a_client::jsonrpc::JsonRpcTransport;
use anyhow::{Result, bail, ensure};
use futures::TryStreamExt;

use crate::Caller;

pub fn connect(url: &str) -> Result<A2AClient<JsonRpcTransport>> {
    Ok(A2AClient::new(JsonRpcTransport::new(a2a_client::default_reqwest_client(None)?, url.into())))
}

impl Caller for A2AClient<JsonRpcTransport> {
    async fn send(&self, script: &str, file: &'static [u8]) -> Result<String> {
        let mut request = request(script);
        if !file.is_empty() {
            request.message.parts.insert(0, Part::raw(file.into()).with_media_type("text/plain"));
        }
        let SendMessageResponse::Task(task) = self.send_message(&request).await? else {
            bail!("it is no task")
        };
        ensure!(task.status.state == TaskState::Completed, "the task is {:?}", task.status.state);
        let echo = task.history.iter().flatten().next().and_then(|message| message.parts.first());
        let has_file =
            || echo.is_some_and(|part| matches!(&part.content, PartContent::Raw(raw) if raw == file));
        ensure!(file.is_empty() || has_file(), "the file did not come back");
        Ok(task.artifacts.iter().flatten().flat_map(|it| &it.parts).filter_map(Part::as_text).collect())
    }

    async fn stream(&self, script: &str) -> Result<String> {
        let mut events = self.send_streaming_message(&request(script)).await?;
        let (mut text, mut state) = (String::new(), None);
        while let Some(event) = events.try_next().await? {
            match event {
                StreamResponse::ArtifactUpdate(update) => {
                    text.extend(update.artifact.parts.iter().filter_map(Part::as_text));
                }
                StreamResponse::StatusUpdate(update) => state = Some(update.status.state),
                _ => {}
            }
        }
        ensure!(state == Some(TaskState::Completed), "the task is {state:?}");
        Ok(text)
    }
}

fn request(script: &str) -> SendMessageRequest {
    let message = Message::new(Role::User, vec![Part::text(script)]);
    SendMessageRequest { message, configuration: None, metadata: None, tenant: None }
}
