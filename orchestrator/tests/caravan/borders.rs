//! What each crate must never know about, held against Cargo's own view.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

const AGENTS: [&str; 4] = ["travel-planner-agent", "language-agent", "restaurant-agent", "currency-agent"];

/// Every crate that a workspace member is built from: other members, and what they name directly.
fn dependencies() -> BTreeMap<String, BTreeSet<String>> {
    let mut cargo = std::process::Command::new(env!("CARGO"));
    let output = cargo.args(["metadata", "--format-version=1", "--no-deps", "--offline"]).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let name = |item: &Value| item["name"].as_str().unwrap().to_owned();
    let mut graph: BTreeMap<_, BTreeSet<_>> = (metadata["packages"].as_array().unwrap().iter())
        .map(|package| {
            let normal = package["dependencies"].as_array().unwrap().iter().filter(|it| it["kind"].is_null());
            (name(package), normal.map(name).collect())
        })
        .collect();
    for _ in 0..graph.len() {
        let direct = graph.clone();
        for known in graph.values_mut() {
            known.extend(known.clone().iter().filter_map(|name| direct.get(name)).flatten().cloned());
        }
    }
    graph
}

#[test]
fn crates_keep_to_their_side() {
    let graph = dependencies();
    let mut rules = vec![
        ("a2a-core", vec!["travel", "llm", "sqlx", "config"]),
        ("a2a-access", vec!["travel", "llm", "sqlx", "config"]),
        ("a2a-store", vec!["travel", "llm"]),
        ("travel-sources", vec!["a2a-core", "llm"]),
        ("llm", vec!["a2a-core", "travel"]),
        ("travel", vec!["a2a-core", "llm"]),
        ("blackboard", vec!["travel", "llm"]),
        ("agent-host", vec!["travel"]),
        ("host-agent", vec!["travel", "blackboard"]),
        ("reviewer-agent", vec!["blackboard"]),
    ];
    rules.extend(AGENTS.map(|agent| (agent, vec!["blackboard"])));
    for (member, strangers) in rules {
        for stranger in strangers.iter().chain(&AGENTS).chain(&["caravan"]) {
            assert!(!graph[member].contains(*stranger), "{member} depends on {stranger}");
        }
    }
}

#[test]
fn there_is_one_http_client_one_tls_library_and_no_openssl() {
    let lock = include_str!("../../../Cargo.lock");
    let versions = |name: &str| lock.matches(&format!("\nname = \"{name}\"")).count();
    assert_eq!([versions("reqwest"), versions("rustls"), versions("openssl-sys")], [1, 1, 0]);
}
