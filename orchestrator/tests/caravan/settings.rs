//! Built-in settings, then the file, then variables, then flags.

use model_stand_ins::{Protocol, Reply, StandIn};

use crate::command::*;

fn file(text: &str) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    file
}

#[tokio::test]
async fn each_layer_wins_over_the_one_before() {
    let server = StandIn::start(Protocol::Ollama, [Reply::words("fine")]).await;
    // As Windows saves it.
    let file = file("\u{feff}# モデル\r\nmodel = 'ollama/file'  \r\n[agents.currency]\r\nmodel = 'none'\r\n");
    let backends = async |variable: &str, flags: &[&str]| {
        let mut command = caravan(&["Peru", "--json", "--config", file.path().to_str().unwrap()]);
        command.args(flags).envs(server.env()).env("CARAVAN_MODEL", variable).env("CARAVAN_PORT", "tcp://x");
        run(&mut command)
            .await
            .steps()
            .iter()
            .map(|step| text(step, "backend").replace("ollama/", ""))
            .collect::<Vec<_>>()
    };
    assert_eq!(backends("", &[]).await, ["file", "file", "file", "none"]);
    assert_eq!(backends("ollama/env", &[]).await, ["env", "env", "env", "none"]);
    let flags = ["--model", "language=ollama/one", "--model", "ollama/all"];
    assert_eq!(backends("ollama/env", &flags).await, ["all", "one", "all", "all"]);
}

#[tokio::test]
async fn an_unknown_key_is_an_error() {
    for (text, key) in [
        ("modle = 'default'", "modle"),
        ("[llm]\nmax_token = 1", "max_token"),
        ("[agents.planner]\nuri = 'x'", "uri"),
    ] {
        let file = file(text);
        let path = file.path().to_str().unwrap();
        run(&mut caravan(&["Peru", "--config", path])).await.refused(2, &[path, key]);
    }
    run(caravan(&["Peru"]).env("CARAVAN_OFFLINE", "maybe")).await.refused(2, &["CARAVAN_", "offline"]);
}
