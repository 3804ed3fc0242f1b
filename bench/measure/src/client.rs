//! One HTTP/1.1 connection that sends A2A messages.

use std::net::SocketAddr;

use anyhow::{Context, Result, ensure};
use bytes::Bytes;
use futures::StreamExt;
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper::client::conn::http1::{self, SendRequest};
use hyper::{Request, StatusCode, header};
use hyper_util::rt::TokioIo;
use serde_json::{Value, json};
use sse_stream::SseStream;
use tokio::net::TcpStream;
use uuid::Uuid;

use crate::check::{self, Progress};

pub struct Connection {
    sender: SendRequest<Full<Bytes>>,
    host: String,
    requests: u64,
}

impl Connection {
    pub async fn open(address: SocketAddr) -> Result<Self> {
        let socket = TcpStream::connect(address).await.context("cannot connect")?;
        socket.set_nodelay(true)?;
        let (sender, connection) = http1::handshake(TokioIo::new(socket)).await?;
        // It ends with the sender, which also hears of its errors.
        tokio::spawn(connection);
        Ok(Self { sender, host: address.to_string(), requests: 0 })
    }

    /// The text of the completed task.
    pub async fn send(&mut self, text: &str) -> Result<String> {
        let reply = self
            .post("SendMessage", "application/json", json!({"message": message(text)}))
            .await?
            .collect()
            .await?;
        check::answer(self.requests, &reply.to_bytes())
    }

    /// The result of any method that does not stream.
    pub async fn call(&mut self, method: &str, params: Value) -> Result<Value> {
        let reply = self.post(method, "application/json", params).await?.collect().await?;
        let mut reply: Value = serde_json::from_slice(&reply.to_bytes())?;
        ensure!(reply["error"].is_null(), "refused: {}", reply["error"]["message"]);
        Ok(reply["result"].take())
    }

    pub async fn stream(&mut self, script: &str, chunks: usize) -> Result<Events> {
        let body = self
            .post("SendStreamingMessage", "text/event-stream", json!({"message": message(script)}))
            .await?;
        Ok(Events { events: SseStream::new(body), progress: Progress::new(self.requests, chunks) })
    }

    pub async fn get(&mut self, path: &str) -> Result<String> {
        let request = Request::get(path).header(header::HOST, &self.host).body(Full::default())?;
        self.sender.ready().await?;
        let reply = self.sender.send_request(request).await?;
        ensure!(reply.status() == StatusCode::OK, "{path} gave {}", reply.status());
        Ok(String::from_utf8(reply.collect().await?.to_bytes().into())?)
    }

    async fn post(&mut self, method: &str, media_type: &str, params: Value) -> Result<Incoming> {
        self.requests += 1;
        let call = json!({"jsonrpc": "2.0", "id": self.requests, "method": method, "params": params});
        let request = Request::post("/")
            .header(header::HOST, &self.host)
            .header(header::CONTENT_TYPE, "application/json")
            .header(header::ACCEPT, media_type)
            .header("a2a-version", "1.0")
            .body(serde_json::to_vec(&call)?.into())?;
        self.sender.ready().await?;
        let (head, body) = self.sender.send_request(request).await?.into_parts();
        let given = head.headers.get(header::CONTENT_TYPE).map(|it| it.as_bytes()).unwrap_or_default();
        ensure!(
            head.status == StatusCode::OK && given.starts_with(media_type.as_bytes()),
            "refused with {}: {:.200}",
            head.status,
            String::from_utf8_lossy(&body.collect().await?.to_bytes())
        );
        Ok(body)
    }
}

pub fn message(text: &str) -> Value {
    json!({"messageId": Uuid::new_v4().to_string(), "role": "ROLE_USER", "parts": [{"text": text}]})
}

pub struct Events {
    events: SseStream<Incoming>,
    pub progress: Progress,
}

impl Events {
    /// Checks the next event. At the end it checks that nothing is missing, and gives `false`.
    pub async fn advance(&mut self) -> Result<bool> {
        while let Some(event) = self.events.next().await {
            if let Some(data) = event?.data {
                return self.progress.take(data.as_bytes()).map(|()| true);
            }
        }
        self.progress.end().map(|()| false)
    }
}
