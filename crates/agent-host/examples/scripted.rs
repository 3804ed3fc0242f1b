//! An agent for tests and benchmarks, served exactly as the real ones are.
//!
//! The last line of a message is its script. `N[:MS[:BYTES]]` streams N chunks, MS milliseconds
//! apart, each padded to BYTES, into one artifact. `sleep` works for 60 s.

use std::process::ExitCode;
use std::time::Duration;

use a2a_core::{AgentExecutor, Failure, Outcome, Profile, Turn, limits};
use agent_host::{HostedAgent, Setup, SetupError};

struct Scripted;

impl HostedAgent for Scripted {
    const ID: &str = "scripted";

    fn new(_: &Setup) -> Result<Self, SetupError> {
        Ok(Self)
    }
}

impl AgentExecutor for Scripted {
    fn profile(&self) -> Profile {
        Profile::new(Self::ID, "Streams numbered chunks: send N[:MS[:BYTES]], or sleep")
    }

    async fn execute(&self, turn: &Turn) -> Result<Outcome, Failure> {
        let script = turn.request().trim_end().lines().last().unwrap_or_default().trim();
        if script == "sleep" {
            tokio::time::sleep(Duration::from_secs(60)).await;
            return Ok(Outcome::Completed);
        }
        let Some((chunks, pause, bytes)) = parse(script) else {
            return Ok(Outcome::Rejected("send N[:MS[:BYTES]], or sleep".into()));
        };
        let mut answer = turn.writer("answer");
        for number in 0..chunks {
            if number > 0 && !pause.is_zero() {
                tokio::time::sleep(pause).await;
            }
            tokio::task::coop::consume_budget().await;
            let mut chunk = format!("chunk-{number:09} ");
            chunk.extend(std::iter::repeat_n(' ', bytes.saturating_sub(chunk.len())));
            if number + 1 == chunks {
                answer.finish_with_text(chunk);
                return Ok(Outcome::Completed);
            }
            answer.push(chunk);
        }
        answer.finish();
        Ok(Outcome::Completed)
    }
}

fn parse(script: &str) -> Option<(usize, Duration, usize)> {
    let numbers: Vec<usize> =
        script.splitn(3, ':').map(|number| number.parse().ok()).collect::<Option<_>>()?;
    let nth = |index: usize| numbers.get(index).copied().unwrap_or(0);
    (nth(2) <= limits::TASK_OUTPUT).then(|| (nth(0), Duration::from_millis(nth(1) as u64), nth(2)))
}

fn main() -> ExitCode {
    agent_host::main::<Scripted>()
}
