//! The loads on a store. Each checks its replies, and returns the figures of its case.

use std::cell::Cell;
use std::collections::HashSet;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use futures::future::try_join_all;
use serde_json::{Value, json};
use tokio::time::sleep;

use super::receiver::Receiver;
use super::site::{Kind, Site};
use crate::check;
use crate::client::{self, Connection};
use crate::load::{connect, cpu_for_each, open_idle_streams};
use crate::process::Running;

pub const COMPLETED: &str = "TASK_STATE_COMPLETED";
const PAGE: usize = 50;

pub async fn tasks(site: &Site<'_>, count: usize) -> Result<Vec<f64>> {
    let server = site.serve(&[]).await?;
    let mut connection = Connection::open(server.address).await?;
    let oldest =
        connection.call("SendMessage", json!({"message": client::message("1")})).await?["task"].take();
    let send = cpu_for_each(&server, async || send_all(&server, count - 1, "1", Value::Null).await).await?;

    let (mut seen, mut page) = (HashSet::new(), json!({}));
    let last_page = loop {
        let listed = connection.call("ListTasks", page.clone()).await?;
        seen.extend(each(&listed["tasks"]).map(|task| task["id"].to_string()));
        match listed["nextPageToken"].as_str() {
            None | Some("") => break page,
            Some(token) => page = json!({"pageToken": token}),
        }
    };
    ensure!(seen.len() == count, "the pages hold {} tasks", seen.len());

    let mut figures = vec![send];
    for (query, total) in [
        (json!({}), count),
        (last_page, count),
        (json!({"status": COMPLETED}), count),
        (json!({"statusTimestampAfter": oldest["status"]["timestamp"]}), count),
        (json!({"contextId": oldest["contextId"]}), 1),
    ] {
        let is_right = |it: &Value| it["totalSize"] == total && each(&it["tasks"]).count() == total.min(PAGE);
        figures.push(time_call(&mut connection, "ListTasks", || query.clone(), is_right).await?);
    }
    figures.push(
        time_call(&mut connection, "GetTask", || json!({"id": oldest["id"]}), |it| *it == oldest).await?,
    );
    if *site.kind != Kind::Memory {
        figures.push(fastest(async || site.list_runs().await, |()| true).await?);
    }
    Ok(figures)
}

pub async fn artifacts(site: &Site<'_>, chunks: usize) -> Result<Vec<f64>> {
    let server = site.serve(&[]).await?;
    send_all(&server, PAGE, &chunks.to_string(), Value::Null).await?;
    let (mut connection, mut figures) = (Connection::open(server.address).await?, Vec::new());
    for (included, text) in [(false, String::new()), (true, answer(chunks))] {
        let is_right = |it: &Value| {
            each(&it["tasks"]).filter(|task| text_of(&task["artifacts"][0]) == text).count() == PAGE
        };
        figures.push(
            time_call(&mut connection, "ListTasks", || json!({"includeArtifacts": included}), is_right)
                .await?,
        );
    }
    Ok(figures)
}

pub async fn file(site: &Site<'_>, megabytes: usize) -> Result<Vec<f64>> {
    let server = site.serve(&[]).await?;
    let mut connection = Connection::open(server.address).await?;
    // Random, so that PostgreSQL cannot compress it.
    let digits = || uuid::Uuid::new_v4().simple().to_string();
    let raw: String = std::iter::repeat_with(digits).take(megabytes * 1_000_000 / 24).collect();
    let params = || {
        let mut message = client::message("1");
        message["parts"] = json!([{"raw": raw, "mediaType": "text/plain"}, {"text": "1"}]);
        json!({"message": message})
    };
    let has_file = |task: &Value| task["history"][0]["parts"][0]["raw"] == raw;
    let id = connection.call("SendMessage", params()).await?["task"]["id"].take();
    Ok(vec![
        time_call(&mut connection, "SendMessage", params, |it| has_file(&it["task"])).await?,
        time_call(&mut connection, "GetTask", || json!({"id": id}), has_file).await?,
    ])
}

/// The chunks are a millisecond apart.
pub async fn webhooks(site: &Site<'_>, tasks: usize, chunks: usize) -> Result<Vec<f64>> {
    let server = site.serve(&[("CARAVAN_SERVER__WEBHOOK_PRIVATE_HOSTS", "127.0.0.1")]).await?;
    let mut receiver = Receiver::start().await?;
    let configuration = json!({"taskPushNotificationConfig": {"url": receiver.url}});
    let mut deliver = async |tasks, chunks| {
        send_all(&server, tasks, &format!("{chunks}:1"), configuration.clone()).await?;
        receiver.expect(tasks, &answer(chunks)).await.map(|()| tasks * chunks)
    };
    deliver(1, 1).await?;
    Ok(vec![cpu_for_each(&server, async || deliver(tasks, chunks).await).await?])
}

pub async fn idle(site: &Site<'_>, streams: usize) -> Result<Vec<f64>> {
    let server = site.serve(&[]).await?;
    // Open streams are kept alive, so the server never falls quiet.
    let rest = async |seconds| {
        sleep(Duration::from_secs(1)).await;
        let before = server.cpu()?;
        sleep(Duration::from_secs(seconds)).await;
        anyhow::Ok((server.cpu()? - before).as_secs_f64() * 1e3 / seconds as f64)
    };
    let with_none = rest(3).await?;
    let _held = open_idle_streams(&server, streams).await?;
    Ok(vec![rest(10).await?, with_none])
}

pub async fn expiry(site: &Site<'_>, count: usize) -> Result<Vec<f64>> {
    let server = site.serve(&[("CARAVAN_TASKS__KEEP_SECONDS", "2")]).await?;
    let come_and_go = async || {
        send_all(&server, count, "1", Value::Null).await?;
        let mut connection = Connection::open(server.address).await?;
        while each(&connection.call("ListTasks", json!({"pageSize": 1})).await?["tasks"]).count() > 0 {
            sleep(Duration::from_millis(500)).await;
        }
        Ok(count)
    };
    Ok(vec![cpu_for_each(&server, come_and_go).await?])
}

pub async fn replicas(site: &Site<'_>, count: usize) -> Result<Vec<f64>> {
    if *site.kind == Kind::Memory {
        return Ok(Vec::new());
    }
    let servers = [site.serve(&[]).await?, site.serve(&[]).await?];
    let both = async || anyhow::Ok(servers[0].settled_cpu().await? + servers[1].settled_cpu().await?);
    let before = both().await?;
    try_join_all(servers.iter().map(|server| send_all(server, count / 2, "1", Value::Null))).await?;
    Ok(vec![(both().await? - before).as_secs_f64() * 1e6 / count as f64])
}

/// Blocking sends over 32 connections.
async fn send_all(server: &Running, count: usize, script: &str, configuration: Value) -> Result<usize> {
    let sent = Cell::new(0);
    let sends = connect(server, 32).await?.into_iter().map(async |mut connection| {
        while sent.replace(sent.get() + 1) < count {
            let params = json!({"message": client::message(script), "configuration": configuration});
            let state = connection.call("SendMessage", params).await?["task"]["status"]["state"].take();
            ensure!(state == COMPLETED, "the task is {state}");
        }
        Ok(())
    });
    try_join_all(sends).await.map(|_| count)
}

async fn time_call(
    connection: &mut Connection,
    method: &str,
    params: impl Fn() -> Value,
    is_right: impl Fn(&Value) -> bool,
) -> Result<f64> {
    fastest(async || connection.call(method, params()).await, is_right).await
}

/// In milliseconds of wall time, so that PostgreSQL's share counts. The fastest of ten is the least disturbed.
async fn fastest<T>(mut work: impl AsyncFnMut() -> Result<T>, is_right: impl Fn(&T) -> bool) -> Result<f64> {
    let mut least = Duration::MAX;
    for _ in 0..10 {
        let began = Instant::now();
        let result = work().await?;
        least = least.min(began.elapsed());
        ensure!(is_right(&result), "a reply is wrong");
    }
    Ok(least.as_secs_f64() * 1e3)
}

fn answer(chunks: usize) -> String {
    (0..chunks).map(check::chunk).collect()
}

fn each(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

pub fn text_of(artifact: &Value) -> String {
    each(&artifact["parts"]).filter_map(|part| part["text"].as_str()).collect()
}
