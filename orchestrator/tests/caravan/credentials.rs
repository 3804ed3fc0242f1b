//! Agents that want credentials, and cards that must be signed.

use a2a_access::{CardSigner, Gate};
use aws_lc_rs::signature::Ed25519KeyPair;
use base64::prelude::{BASE64_STANDARD, Engine};
use tokio::net::TcpListener;
use tokio::process::Command;

use crate::command::*;
use crate::guests::*;

const SECRET: &str = "00112233445566778899001";
const TOKEN: &str = "CARAVAN_AGENTS__GUEST__TOKEN";
const API_KEY: &str = "CARAVAN_AGENTS__GUEST__API_KEY";
const TRUSTED_KEYS: &str = "CARAVAN_AGENTS__GUEST__TRUSTED_KEYS";

async fn wanting_token(habit: Habit) -> Guest {
    guest_served(habit, |server, _| server.authenticator(Gate::default().token("me", SECRET).unwrap())).await
}

fn knowing(url: &str, (setting, value): (&str, &str), args: &[&str]) -> Command {
    let mut command = caravan(args);
    command.env("CARAVAN_AGENTS__GUEST__URL", url).env(setting, value);
    command
}

async fn site(router: axum::Router) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async { axum::serve(listener, router).await });
    url
}

fn signer() -> CardSigner {
    let der = BASE64_STANDARD.encode(Ed25519KeyPair::generate().unwrap().to_pkcs8v1().unwrap());
    let label = "PRIVATE KEY-----\n";
    CardSigner::from_pem(format!("-----BEGIN {label}{der}\n-----END {label}").as_bytes()).unwrap()
}

#[tokio::test]
async fn a_missing_or_wrong_token_gets_one_line_before_any_agent_is_paid() {
    let (first, closed) = (guest(Habit::Says("paid")).await, wanting_token(Habit::Says("in")).await);
    let args = ["Peru", "--agents", &addresses(&[&first, &closed])];
    run(&mut caravan(&args)).await.refused(2, &[&closed.address, "agents.ID.url", "agents.ID.token"]);
    for token in ["", "wrong"] {
        run(&mut knowing(&closed.address, (TOKEN, token), &args))
            .await
            .refused(2, &["agents.guest.token", TOKEN]);
    }
    run(knowing(&closed.address, (TOKEN, "a"), &args).env(API_KEY, "b")).await.refused(2, &["not both"]);
    assert_eq!((first.calls(), closed.calls()), (0, 0));
}

#[tokio::test]
async fn a_401_that_the_card_did_not_foretell_names_the_setting_too() {
    let closed = guest_served(Habit::Says("in"), |server, _| server.authenticator(Gate::default())).await;
    let ran = run(&mut knowing(&closed.address, (TOKEN, ""), &["send", &closed.address, "hi"])).await;
    assert_eq!((ran.code, ran.stderr.matches(TOKEN).count()), (1, 1), "{}", ran.stderr);
}

#[tokio::test]
async fn a_named_step_sends_its_api_key() {
    let gate = Gate::default().api_key("me", SECRET).unwrap();
    let closed = guest_served(Habit::Says("let in"), |server, _| server.authenticator(gate)).await;
    let mut command = caravan(&["Peru", "--json"]);
    command.env("CARAVAN_AGENTS__CURRENCY__URL", &closed.address);
    let refused = run(&mut command).await;
    refused.refused(2, &["agents.currency.api_key"]);
    assert!(!refused.stderr.contains("token"), "{}", refused.stderr);
    let steps = run(command.env("CARAVAN_AGENTS__CURRENCY__API_KEY", SECRET)).await.steps();
    assert_eq!(text(&steps[3], "text"), "let in");
}

#[tokio::test]
async fn a_token_goes_to_its_own_address_alone() {
    let (own, other) = (wanting_token(Habit::Says("in")).await, wanting_token(Habit::Says("in")).await);
    let send =
        async |known: &str, to: &str| run(&mut knowing(known, (TOKEN, SECRET), &["send", to, "hi"])).await;
    let url = format!("http://{}/", own.address);
    for spelling in [&own.address, &url, &format!("{url}.well-known/agent-card.json")] {
        assert_eq!(send(&url, spelling).await.code, 0, "{spelling}");
    }
    send(&url, &other.address).await.refused(2, &["agents.ID.token"]);
    send(&format!("{url}?mine"), &format!("{url}?theirs")).await.refused(2, &["agents.ID.token"]);
    let under_a_path = |server: a2a_core::Server, url: &str| {
        let gate = a2a_access::Gate::default().token("alice", SECRET).unwrap();
        server.authenticator(gate).public_url(format!("{url}theirs").parse().ok())
    };
    let shared = guest_served(Habit::Says("in"), under_a_path).await.address;
    send(&format!("{shared}/mine"), &format!("{shared}/theirs")).await.refused(2, &["agents.ID.token"]);

    let card = a2a_core::Client::connect(&other.address).await.unwrap().card_json().to_owned();
    let pointer = site(axum::Router::new().fallback(async move || card)).await;
    send(&pointer, &pointer).await.refused(2, &["never follow a card", &other.address]);
    assert_eq!((own.calls(), other.calls()), (3, 0));
}

#[tokio::test]
async fn a_server_that_repeats_the_token_does_not_get_it_printed() {
    for (status, words) in [(401, "agents.guest.token"), (403, "[hidden]")] {
        let reply = (axum::http::StatusCode::from_u16(status).unwrap(), format!("bad token {SECRET}"));
        let url = site(axum::Router::new().fallback(reply)).await;
        let ran = run(&mut knowing(&url, (TOKEN, SECRET), &["card", &url])).await;
        assert!(ran.stderr.contains(words) && !ran.stderr.contains(SECRET), "{}", ran.stderr);
    }
}

#[tokio::test]
async fn a_resumed_run_takes_its_token_from_the_settings_since_none_is_stored_or_logged() {
    let (closed, home) = (wanting_token(Habit::Asks).await, tempfile::tempdir().unwrap());
    let call = async |token, log, args: &[&str]| {
        let mut command = knowing(&closed.address, (TOKEN, token), args);
        run(command.env("CARAVAN_HOME", home.path()).env("CARAVAN_LOG", log)).await
    };
    let asked = call(SECRET, "trace", &["Peru", "--json", "--agents", &closed.address]).await;
    let resume = ["resume", &asked.run_id(), "--answer", "May", "--json"];
    call("", "", &resume).await.refused(2, &[TOKEN]);
    let resumed = call(SECRET, "trace", &resume).await;
    assert_eq!(text(&resumed.steps()[0], "text"), "Packed for May.");

    let files = home.path().read_dir().unwrap().filter_map(|file| std::fs::read(file.unwrap().path()).ok());
    let stored = String::from_utf8_lossy(&files.flatten().collect::<Vec<_>>()).into_owned();
    assert!(stored.contains("Packed for May.") && resumed.stderr.contains("TRACE"));
    assert!(![stored, asked.stdout, asked.stderr, resumed.stdout, resumed.stderr].concat().contains(SECRET));
}

#[tokio::test]
async fn with_trusted_keys_only_a_card_that_they_signed_is_used() {
    let (own, file) = (signer(), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&file, own.public_keys().to_string()).unwrap();
    let keys_url = site(axum::Router::new().fallback(axum::Json(own.public_keys()))).await;
    let signed = guest_served(Habit::Says("genuine"), |server, url| {
        let server = server.authenticator(Gate::default().api_key("me", SECRET).unwrap());
        server.public_url(url.parse().ok()).sign_card(move |card| own.sign(card))
    })
    .await;
    let shown = run(&mut caravan(&["card", &signed.address])).await.stdout;
    for words in ["JSONRPC 1.0, HTTP+JSON 1.0", "API key in X-API-Key", "yes, but not verified"] {
        assert!(shown.contains(words), "{shown}");
    }

    let unsigned = guest(Habit::Says("forged")).await;
    let card = a2a_core::Client::connect(&signed.address).await.unwrap().card_json().to_owned();
    let card = card.replace(&signed.address, &unsigned.address);
    let tampered = site(axum::Router::new().fallback(async move || card)).await;
    for keys in [file.path().to_str().unwrap(), &keys_url] {
        let shown =
            run(&mut knowing(&signed.address, (TRUSTED_KEYS, keys), &["card", &signed.address])).await;
        assert!(shown.stdout.contains("yes, by a key in agents.guest.trusted_keys"), "{}", shown.stderr);
        let send = async |to: &str| {
            run(knowing(to, (TRUSTED_KEYS, keys), &["send", to, "hi"]).env(API_KEY, SECRET)).await
        };
        assert_eq!(send(&signed.address).await.stdout.trim(), "genuine");
        send(&tampered).await.refused(1, &["agents.guest.trusted_keys", "matches no trusted key"]);
        send(&unsigned.address).await.refused(1, &["agents.guest.trusted_keys", "not signed"]);
    }
    assert_eq!(unsigned.calls(), 0);
}
