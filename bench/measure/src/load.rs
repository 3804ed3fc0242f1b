//! The loads on a running server. Each warms it up, and returns the figures of its row.

use std::cell::Cell;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use futures::future::try_join_all;
use futures::{FutureExt, StreamExt, TryStreamExt, stream};

use crate::check;
use crate::client::{Connection, Events};
use crate::process::Running;

const PAUSE: Duration = Duration::from_millis(10);

/// CPU µs for each send.
pub async fn sends(server: Running) -> Result<Vec<f64>> {
    let mut connections = connect(&server, 32).await?;
    send_many(&mut connections, Quota::new(3_000, 0.3)).await?;
    Ok(vec![
        cpu_for_each(&server, async || send_many(&mut connections, Quota::new(30_000, 1.5)).await).await?,
    ])
}

/// CPU µs for each chunk, with one stream at a time.
pub async fn bursts(server: Running, chunks: usize) -> Result<Vec<f64>> {
    let mut connection = Connection::open(server.address).await?;
    let mut burst_many = async |chunks: usize, quota: Quota| {
        while quota.take(chunks) {
            let mut events = connection.stream(&chunks.to_string(), chunks).await?;
            while events.advance().await? {}
        }
        Ok(quota.taken.get())
    };
    burst_many(500, Quota::new(20_000, 0.2)).await?;
    Ok(vec![cpu_for_each(&server, async || burst_many(chunks, Quota::new(400_000, 1.0)).await).await?])
}

/// CPU µs for each chunk, then the 99th percentile and the longest of their delays in ms.
pub async fn paced(server: Running, chunks: usize) -> Result<Vec<f64>> {
    let mut connections = connect(&server, 50).await?;
    let mut pace_all = async |chunks| {
        let delays = try_join_all(connections.iter_mut().map(|connection| pace(connection, chunks))).await?;
        anyhow::Ok(delays.concat())
    };
    pace_all(5).await?;
    let mut delays = Vec::new();
    let cpu = cpu_for_each(&server, async || {
        delays = pace_all(chunks).await?;
        Ok(delays.len())
    })
    .await?;
    delays.sort();
    let percentile = |percent: usize| delays[(delays.len() - 1) * percent / 100].as_secs_f64() * 1e3;
    Ok(vec![cpu, percentile(99), percentile(100)])
}

/// The growth of resident memory, in KB for each stream whose task is working and silent.
pub async fn idle_streams(server: Running, count: usize) -> Result<Vec<f64>> {
    // Light, so that it leaves little freed memory for the streams to move into.
    send_many(&mut connect(&server, 1).await?, Quota::new(20, 1.0)).await?;
    server.settled_cpu().await?;
    let before = server.memory("Rss")?;
    let mut held = open_idle_streams(&server, count).await?;
    // Some servers poll each open stream, and so never fall quiet.
    tokio::time::sleep(Duration::from_millis(500)).await;
    let grown = server.memory("Rss")? - before;
    send_many(&mut connect(&server, 1).await?, Quota::new(1, 1.0)).await?;
    for (_, events) in &mut held {
        let next = tokio::task::unconstrained(events.advance()).now_or_never();
        ensure!(next.transpose()?.is_none(), "a stream did not stay open and idle");
    }
    Ok(vec![grown / count as f64 / 1e3])
}

pub async fn open_idle_streams(server: &Running, count: usize) -> Result<Vec<(Connection, Events)>> {
    let open = async |_| {
        let mut connection = Connection::open(server.address).await?;
        let mut events = connection.stream("sleep", 0).await?;
        while !events.progress.is_working() {
            ensure!(events.advance().await?, "a stream ended at once");
        }
        anyhow::Ok((connection, events))
    };
    stream::iter(0..count).map(open).buffer_unordered(32).try_collect().await
}

/// The server's CPU time in µs, over the count that the work returns.
pub async fn cpu_for_each(server: &Running, work: impl AsyncFnOnce() -> Result<usize>) -> Result<f64> {
    let before = server.settled_cpu().await?;
    let count = work().await?;
    Ok((server.settled_cpu().await? - before).as_secs_f64() * 1e6 / count as f64)
}

pub async fn connect(server: &Running, count: usize) -> Result<Vec<Connection>> {
    try_join_all((0..count).map(|_| Connection::open(server.address))).await
}

async fn send_many(connections: &mut [Connection], quota: Quota) -> Result<usize> {
    let expected = check::chunk(0);
    let sends = connections.iter_mut().map(async |connection| {
        while quota.take(1) {
            let text = connection.send("1").await?;
            ensure!(text == expected, "the answer is {text:.40}");
        }
        Ok(())
    });
    try_join_all(sends).await?;
    Ok(quota.taken.get())
}

/// How late each chunk is. The first is due with the request, and the others a pause after the one before.
async fn pace(connection: &mut Connection, chunks: usize) -> Result<Vec<Duration>> {
    let mut due = Instant::now();
    let mut events = connection.stream(&format!("{chunks}:{}", PAUSE.as_millis()), chunks).await?;
    let mut delays = Vec::with_capacity(chunks);
    while events.advance().await? {
        if events.progress.chunks > delays.len() {
            let now = Instant::now();
            delays.push(now.saturating_duration_since(due));
            due = now + PAUSE;
        }
    }
    Ok(delays)
}

/// Work is started until there has been enough of it or the time is up, so that slow servers get less.
struct Quota {
    most: usize,
    deadline: Instant,
    taken: Cell<usize>,
}

impl Quota {
    fn new(most: usize, seconds: f64) -> Self {
        Self { most, deadline: Instant::now() + Duration::from_secs_f64(seconds), taken: Cell::new(0) }
    }

    fn take(&self, amount: usize) -> bool {
        let taken = self.taken.get();
        let has_more = taken == 0 || (taken < self.most && Instant::now() < self.deadline);
        if has_more {
            self.taken.set(taken + amount);
        }
        has_more
    }
}
