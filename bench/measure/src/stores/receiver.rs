//! A webhook on loopback, which keeps what it is told of each task.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use anyhow::{Result, ensure};
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::{Request, Response};
use serde_json::Value;
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use super::cases::{COMPLETED, text_of};
use crate::loopback;

pub struct Receiver {
    pub url: String,
    completed: mpsc::UnboundedReceiver<String>,
    _serving: JoinSet<()>,
}

impl Receiver {
    pub async fn start() -> Result<Self> {
        let (complete, completed) = mpsc::unbounded_channel();
        let texts = Arc::new(Mutex::new(HashMap::<String, String>::new()));
        let hear = move |request: Request<Incoming>| {
            let (texts, complete) = (texts.clone(), complete.clone());
            async move {
                let event: Value = serde_json::from_slice(&request.collect().await?.to_bytes())?;
                let (chunk, status) = (&event["artifactUpdate"], &event["statusUpdate"]);
                let mut texts = texts.lock().expect("nothing panics with it");
                if chunk.is_object() {
                    *texts.entry(chunk["taskId"].to_string()).or_default() += &text_of(&chunk["artifact"]);
                } else if status["status"]["state"] == COMPLETED {
                    complete.send(texts.remove(&status["taskId"].to_string()).unwrap_or_default())?;
                }
                anyhow::Ok(Response::new(String::new()))
            }
        };
        let (url, serving) = loopback::serve(hear).await?;
        Ok(Self { url, completed, _serving: serving })
    }

    /// Waits until so many tasks have completed, each with this text.
    pub async fn expect(&mut self, tasks: usize, text: &str) -> Result<()> {
        for _ in 0..tasks {
            ensure!(self.completed.recv().await.as_deref() == Some(text), "a webhook got another text");
        }
        Ok(())
    }
}
