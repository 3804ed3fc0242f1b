//! An agent's binary as a user starts it. All four share this code, so one stands for them.

use std::process::Stdio;

use a2a_core::{Client, Message};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Command;

pub(crate) fn agent(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_currency-agent"));
    command
        .args(["--offline", "--store", "memory"])
        .args(args)
        .env_clear()
        .stderr(Stdio::piped())
        .kill_on_drop(true);
    command
}

#[tokio::test]
async fn it_answers_a_raw_prompt_and_ends_cleanly_on_sigterm() {
    let mut child = agent(&["--port", "0"]).spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
    let greeting = log.next_line().await.unwrap().unwrap();
    let client = Client::connect(greeting.strip_prefix("currency is listening on ").unwrap()).await.unwrap();
    let answer = client.call(Message::user("ベトナムの通貨は？")).finish().await.unwrap();
    assert!(answer.text().contains("VND"), "{}", answer.text());

    let terminate = format!("kill -TERM {}", child.id().unwrap());
    assert!(Command::new("sh").args(["-c", &terminate]).status().await.unwrap().success());
    assert!(child.wait().await.unwrap().success());
}

#[tokio::test]
async fn a_taken_port_and_a_missing_key_each_get_one_line() {
    let holder = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = holder.local_addr().unwrap().port().to_string();
    for (args, words) in [
        (["--port", &port], ["is taken", "--port"]),
        (["--model", "default"], ["currency", "OPENAI_API_KEY"]),
    ] {
        let output = agent(&args).output().await.unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), said.lines().count()), (Some(2), 1), "{said}");
        assert!(words.iter().all(|word| said.contains(word)), "{said}");
    }
}
