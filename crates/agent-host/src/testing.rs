//! For an agent's own tests.

use std::process::Stdio;

use a2a_core::client::Answer;
use a2a_core::{Client, Message};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Command;

/// Starts an agent's binary, sends it one request over HTTP, and stops it.
///
/// It runs offline, stores nothing, and sees no variables but these, so it finds none of the developer's keys.
///
/// # Panics
///
/// If the agent does not start or cannot be reached.
pub async fn ask(program: &str, flags: &[&str], variables: &[(String, String)], request: &str) -> Answer {
    let mut command = Command::new(program);
    command.args(["--port", "0", "--store", "memory", "--offline"]).args(flags);
    command.env_clear().envs(variables.iter().cloned()).stderr(Stdio::piped()).kill_on_drop(true);
    let mut agent = command.spawn().unwrap_or_else(|error| panic!("cannot start {program}: {error}"));

    let mut log = BufReader::new(agent.stderr.take().expect("stderr is piped")).lines();
    let address = loop {
        let line = log.next_line().await.ok().flatten().expect("the agent ended before it listened");
        match line.split_once(" is listening on ") {
            Some((_, address)) => break address.to_owned(),
            None => eprintln!("{line}"),
        }
    };
    // A failing test shows the log, and a full pipe would stop the agent.
    tokio::spawn(async move {
        while let Ok(Some(line)) = log.next_line().await {
            eprintln!("{line}");
        }
    });
    let client = Client::connect(&address).await.expect("the agent serves its card");
    client.call(Message::user(request)).finish().await.expect("the agent answers")
}
