use std::fs;

use model_stand_ins::{KEY, Protocol, Reply};
use tempfile::NamedTempFile;

use crate::support::*;

#[tokio::test]
async fn an_echoed_key_does_not_reach_the_log() {
    let log = NamedTempFile::new().unwrap();
    let subscriber = tracing_subscriber::fmt().with_max_level(tracing::Level::DEBUG);
    subscriber.with_writer(log.reopen().unwrap()).init();
    for_every_case(|case| async move {
        // OCI is never sent its key, so it has none to echo.
        let echo = if case.1 == Protocol::Oci { "echo".to_owned() } else { format!("echo {KEY}") };
        case.playing([Reply::status(500, &echo), Reply::words("so far").error(&echo)]).await.failure().await;
    })
    .await;
    let log = fs::read_to_string(log.path()).unwrap();
    assert_says(&log, "echo [key]");
    assert_eq!(log.lines().find(|line| line.contains(KEY)), None);
}
