//! The access settings of an agent's binary.

use std::path::PathBuf;

use a2a_core::client::{ClientOptions, Credentials};
use a2a_core::{Client, Message};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::process::{Child, ChildStderr, Command};

use crate::binary::agent;

struct Running {
    child: Child,
    log: BufReader<ChildStderr>,
    address: String,
}

async fn start(command: &mut Command) -> Running {
    let mut child = command.args(["--port", "0"]).spawn().unwrap();
    let (mut log, mut said) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    loop {
        assert_ne!(log.read_line(&mut said).await.unwrap(), 0, "{said}");
        if let Some((_, address)) = said.split_once("listening on http://") {
            return Running { child, log, address: address.trim().into() };
        }
    }
}

/// The one line that it says before it gives up.
async fn refusal(command: &mut Command) -> String {
    let output = tokio::time::timeout(std::time::Duration::from_secs(30), command.output()).await;
    let output = output.expect("it kept running").unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), said.lines().count()), (Some(2), 1), "{said}");
    said
}

fn scratch(name: &str) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{}", std::process::id()));
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

#[tokio::test]
async fn tokens_are_taken_as_written_and_reach_no_log_card_or_store() {
    let (digits, float, key, wrong) = ("00123456789012345678901", "12345678e5", "0098765432", "wrong-s3cret");
    let home = scratch("secrets");
    let mut command = Command::new(env!("CARGO_BIN_EXE_currency-agent"));
    command.arg("--offline").env_clear().stderr(std::process::Stdio::piped()).kill_on_drop(true);
    command.env("CARAVAN_HOME", &home).envs([
        ("CARAVAN_LOG", "trace"),
        ("CARAVAN_AUTH__TOKENS__ALICE", digits),
        ("CARAVAN_AUTH__TOKENS__BOB", float),
        ("CARAVAN_AUTH__API_KEYS__CAROL", key),
        ("CARAVAN_SERVER__TENANT", "007"),
    ]);
    let Running { mut child, mut log, address } = start(&mut command).await;
    let log = tokio::spawn(async move {
        let mut all = String::new();
        log.read_to_string(&mut all).await.map(|_| all).unwrap()
    });
    let mut seen = String::new();
    for (credentials, is_known) in [
        (Credentials::Bearer(digits.into()), true),
        (Credentials::Bearer(float.into()), true),
        (Credentials::ApiKey(key.into()), true),
        (Credentials::Bearer(wrong.into()), false),
    ] {
        let options = ClientOptions { credentials: Some(credentials), ..ClientOptions::default() };
        let client = Client::connect_with(&address, options).await.unwrap();
        assert_eq!((&*client.card().interfaces[0].tenant, client.card().webhooks), ("007", true));
        let answer =
            client.call(Message::user("Vietnam")).finish().await.map(|answer| answer.text().to_owned());
        assert_eq!(answer.is_ok(), is_known, "{answer:?}");
        seen += &format!("{answer:?}{}", client.card_json());
    }
    child.kill().await.unwrap();
    seen += &log.await.unwrap();
    for bytes in home.read_dir().unwrap().filter_map(|file| std::fs::read(file.unwrap().path()).ok()) {
        seen += &String::from_utf8_lossy(&bytes);
    }
    std::fs::remove_dir_all(home).unwrap();
    assert!(seen.contains("token:alice") && seen.contains("TRACE"), "the store or the log was not read");
    assert_eq!([digits, float, key, wrong].iter().find(|secret| seen.contains(**secret)), None);
}

#[tokio::test]
async fn listening_beyond_loopback_needs_authentication_or_leave() {
    // The port is taken, so getting as far as that shows that the address was allowed.
    let holder = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let wide = ["--host", "0.0.0.0", "--port", &holder.local_addr().unwrap().port().to_string()];
    let (token, leave) = ("CARAVAN_AUTH__TOKENS__NAME", "CARAVAN_SERVER__ALLOW_UNAUTHENTICATED");
    for (name, value, is_allowed) in
        [(token, "", false), (leave, "false", false), (token, "t", true), (leave, "true", true)]
    {
        let said = refusal(agent(&wide).env(name, value)).await;
        let words = if is_allowed { ["is taken", "--port"] } else { [token, leave] };
        assert!(words.iter().all(|word| said.contains(word)), "{name}={value}: {said}");
    }
}

#[tokio::test]
async fn a_wrong_setting_is_named_and_its_value_is_not() {
    let folder = scratch("mistakes");
    let file = folder.join("settings.toml");
    for (text, words) in [
        ("[auth.tokens]\nalice = s3cret", "line 2"),
        ("[auth.tokens]\nalice = \"s3cret", "line 2"),
        ("[auth.tokens]\nalice = 's3cret'\nalice = 's3cret2'", "line 3"),
        ("[auth.tokens]\nalice = 53_000", "auth.tokens.alice"),
        ("[auth.tokens]\nalice = ['s3cret']", "auth.tokens.alice"),
        ("[auth.tokens]\nalice = ''", "auth.tokens.alice"),
        ("[auth.tokens]\nalice = 'Bearer s3cret'", "auth.tokens.alice"),
        ("[auth.tokens]\nAlice = 's3cret'", "lower-case"),
        ("[auth.api_keys]\na = 's3cret'\nb = 's3cret'", "auth.api_keys.b"),
        ("[auth]\ntokens = 's3cret, expected s3cret'", "auth.tokens"),
        ("[auth]\ntoken = 's3cret'", "token"),
        ("auth = 's3cret'", "auth"),
        ("[auth.jwt]\njwks_url = 'https://idp.example/?k=s3cret'\nissuer = 'i'", "audience"),
        ("[auth.jwt]\njwks_url = 'http://idp.example/?k=s3cret'\nissuer = 'i'\naudience = 'a'", "https"),
        ("[server]\nsigning_key = '-----BEGIN s3cret'", "server.signing_key"),
        ("[server]\nallowed_origins = ['*']", "server.allowed_origins"),
        ("[server]\nallowed_origins = ['trip.example']", "server.allowed_origins"),
        ("[server]\nwebhook_private_hosts = ['hooks:8080']", "server.webhook_private_hosts"),
        ("[server]\ntenant = 'a/b'", "server.tenant"),
    ] {
        std::fs::write(&file, text).unwrap();
        let said = refusal(agent(&["--port", "0", "--config"]).arg(&file)).await;
        assert!(
            said.contains(words) && !said.contains("s3cret") && !said.contains("53000"),
            "{text}: {said}"
        );
    }
    std::fs::remove_dir_all(folder).unwrap();
    for name in [
        "CARAVAN_AUTH__TOKENS",
        "CARAVAN_AUTH__TOKEN__A",
        "CARAVAN_AUTH_TOKENS_A",
        "CARAVAN_AUTH__TOKENS__A__B",
    ] {
        let said = refusal(agent(&["--port", "0"]).env(name, "s3cret")).await;
        assert!(said.contains("auth") && !said.contains("s3cret"), "{name}: {said}");
    }
}

#[tokio::test]
async fn pages_may_call_only_from_the_sites_that_are_listed() {
    let (listed, other) = ("https://trip.example", "https://other.example");
    for (origins, origin, is_allowed) in [
        ("", listed, false),
        ("http://a.example, HTTPS://Trip.example:443/", listed, true),
        (listed, other, false),
    ] {
        let running = start(agent(&[]).env("CARAVAN_SERVER__ALLOWED_ORIGINS", origins)).await;
        let ask = async |verb: &str| {
            let (mut stream, mut reply) =
                (TcpStream::connect(&running.address).await.unwrap(), String::new());
            let head = format!(
                "{verb} /tasks HTTP/1.1\r\nHost: localhost\r\nOrigin: {origin}\r\nA2A-Version: 1.0\r\n\
                 Access-Control-Request-Method: GET\r\nConnection: close\r\n\r\n"
            );
            stream.write_all(head.as_bytes()).await.unwrap();
            stream.read_to_string(&mut reply).await.unwrap();
            assert_eq!(reply.contains("access-control-allow-origin"), is_allowed, "{origins}: {reply}");
            reply
        };
        ask("OPTIONS").await;
        assert!(ask("GET").await.starts_with(if is_allowed { "HTTP/1.1 200" } else { "HTTP/1.1 403" }));
    }
}
