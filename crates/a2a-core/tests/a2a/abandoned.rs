//! After a broken stream, a task that nobody works on is told from one that is only slow.

use std::time::{Duration, Instant};

use a2a_core::Message;
use a2a_core::client::{Answer, ClientError};
use futures::StreamExt;
use serde_json::Value;

use crate::foreign::*;

/// The agent drops the connection after one event. `stored` gets the number of earlier reads.
async fn after_a_break(
    stored: impl Fn(usize) -> Value + Send + Sync + 'static,
) -> Result<Answer, ClientError> {
    let agent = foreign(true, move |method, before| match method {
        "message/stream" => {
            let opening = futures::stream::iter([Ok(events(&[task("working", &[])]))]);
            let breaking = futures::stream::once(async {
                tokio::time::sleep(Duration::from_millis(200)).await;
                Err(std::io::Error::other("raised"))
            });
            stream(axum::body::Body::from_stream(opening.chain(breaking)))
        }
        "tasks/get" => result(stored(before)),
        _ => stream(""),
    })
    .await;
    let call = agent.client().await.call(Message::user("go"));
    tokio::time::timeout(Duration::from_secs(30), call.finish()).await.expect("it waits for ever")
}

#[tokio::test]
async fn a_task_that_never_moves_again_is_given_up_and_one_that_has_moved_is_waited_for() {
    let began = Instant::now();
    let (dead, slow) = tokio::join!(
        after_a_break(|_| task("working", &[])),
        after_a_break(move |reads| match reads {
            0 => task("working", &[]),
            _ if began.elapsed() < Duration::from_secs(13) => task("working", &[artifact("a", "half")]),
            _ => task("completed", &[artifact("a", "half and half")]),
        }),
    );
    let error = dead.err().unwrap();
    assert!(!error.is_transient() && error.to_string().contains("has not moved"), "{error}");
    assert_eq!(slow.unwrap().text(), "half and half");
}
