//! The scripted agent on `a2a-core` alone, with every binding and the memory store.

use std::pin::pin;

use a2a_core::{AgentExecutor, Engine, Failure, Outcome, Profile, Server, Turn};
use futures::StreamExt;
use tokio::net::TcpListener;

use crate::script::{Script, USAGE};

pub async fn serve() -> anyhow::Result<()> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    println!("listening on http://{}", listener.local_addr()?);
    let server = Server::new(Engine::new(Scripted)).binding(a2a_grpc::Grpc);
    Ok(server.serve(listener, std::future::pending()).await?)
}

struct Scripted;

impl AgentExecutor for Scripted {
    fn profile(&self) -> Profile {
        Profile::new("scripted", USAGE)
    }

    async fn execute(&self, turn: &Turn) -> Result<Outcome, Failure> {
        let Some(script) = Script::parse(turn.request()) else { return Ok(Outcome::Rejected(USAGE.into())) };
        let mut answer = turn.writer("answer");
        let mut chunks = pin!(script.play());
        while let Some(chunk) = chunks.next().await {
            if chunk.is_last {
                answer.finish_with_text(chunk.text);
                break;
            }
            answer.push(chunk.text);
        }
        Ok(Outcome::Completed)
    }
}
