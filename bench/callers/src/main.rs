//! `callers serve` is the scripted agent with gRPC. `callers CLIENT URL ROUNDS AT_ONCE CHUNKS BYTES` loads one.
//!
//! CLIENT is `lf`, or ours as `VERSION:BINDING`. A round streams CHUNKS chunks, or with none is a blocking send,
//! which carries a file of BYTES if there are any. It prints its own CPU time for each round in µs, after a warm-up.

mod agent;
mod lf;
mod ours;
#[expect(dead_code, reason = "the peers use the rest")]
#[path = "../../peers/src/script.rs"]
mod script;

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use futures::{StreamExt, TryStreamExt, stream};
use rustix::time::{ClockId, clock_gettime};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Each method gives the text of the completed task.
trait Caller {
    /// The file must come back in the task's history.
    async fn send(&self, script: &str, file: &'static [u8]) -> Result<String>;
    async fn stream(&self, script: &str) -> Result<String>;
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments[..] {
        [command] if command == "serve" => agent::serve().await,
        [client, url, work @ ..] if client == "lf" => load(lf::connect(url)?, work).await,
        [client, url, work @ ..] => load(ours::connect(url, client).await?, work).await,
        _ => bail!("usage: callers serve | callers CLIENT URL ROUNDS AT_ONCE CHUNKS BYTES"),
    }
}

async fn load(caller: impl Caller, work: &[String]) -> Result<()> {
    let work: Vec<usize> = work.iter().map(|number| number.parse()).collect::<Result<_, _>>()?;
    let [rounds, at_once, chunks, bytes] = work[..] else { bail!("give ROUNDS AT_ONCE CHUNKS BYTES") };
    let file: &[u8] = (0..=u8::MAX).cycle().take(bytes).collect::<Vec<_>>().leak();
    let expected: String = (0..chunks.max(1)).map(|number| format!("chunk-{number:09} ")).collect();
    let round = async |_| {
        let text = match chunks {
            0 => caller.send("1", file).await?,
            _ => caller.stream(&chunks.to_string()).await?,
        };
        ensure!(text == expected, "the answer is {text:.40}, of {} bytes", text.len());
        Ok(())
    };
    round(0).await?;
    let before = cpu()?;
    stream::iter(0..rounds).map(&round).buffer_unordered(at_once).try_collect::<()>().await?;
    println!("{}", (cpu()? - before).as_secs_f64() * 1e6 / rounds as f64);
    Ok(())
}

fn cpu() -> Result<Duration> {
    Ok(clock_gettime(ClockId::ProcessCPUTime).try_into()?)
}
