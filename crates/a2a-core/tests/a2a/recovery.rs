//! A stream that ends early is not an answer.

use a2a_core::client::ClientError;
use a2a_core::{Client, Message, TaskState};

use crate::agent::{GENERATIONS, listen, numbered, serve};
use crate::chunk_styles::screen;
use crate::foreign::*;
use crate::proxy::relay;

#[tokio::test]
async fn cut_connections_lose_and_double_nothing() {
    for generation in GENERATIONS {
        let agent = serve().await;
        let (listener, address) = listen().await;
        let cut = relay(listener, agent.address);
        let client = Client::connect_as(&address.to_string(), generation).await.unwrap();
        let mut call = client.call(Message::user("chunks 200 3"));
        let mut updates = 0;
        while call.next().await.unwrap().is_some() {
            updates += 1;
            if updates % 30 == 0 {
                cut.notify_waiters();
            }
        }
        assert_eq!((call.answer().state(), call.answer().text()), (TaskState::Completed, &*numbered(200)));
        assert_eq!(agent.paid(), 1);
    }
}

#[tokio::test]
async fn a_subscription_with_no_snapshot_is_not_trusted() {
    let agent = foreign(true, |method, before| match (method, before) {
        ("message/stream", _) => stream(events(&[chunk(artifact("a", "one "), false)])),
        ("tasks/get", 0) => result(task("working", &[artifact("a", "one two ")])),
        ("tasks/resubscribe", _) => {
            stream(events(&[chunk(artifact("a", "four"), true), status("completed", None)]))
        }
        _ => result(task("completed", &[artifact("a", "one two three four")])),
    })
    .await;
    assert_eq!(screen(&agent.client().await, "go").await, "one two three four");
}

#[tokio::test]
async fn an_agent_that_does_not_stream_is_polled_whatever_its_card_says() {
    for claims_to_stream in [false, true] {
        let agent = foreign(claims_to_stream, |method, before| match (method, before) {
            ("message/send", _) => result(task("submitted", &[])),
            ("tasks/get", 0) => error(-32603),
            ("tasks/get", 1) => result(task("working", &[artifact("a", "half")])),
            ("tasks/get", _) => result(task("completed", &[artifact("a", "half and half")])),
            _ => error(-32004),
        })
        .await;
        assert_eq!(screen(&agent.client().await, "go").await, "half and half");
        assert_eq!(agent.methods.lock().iter().filter(|method| *method == "message/send").count(), 1);
    }
}

#[tokio::test]
async fn half_an_answer_from_an_agent_that_forgot_the_task_is_an_error() {
    let agent = foreign(true, |method, _| match method {
        "message/stream" => stream(events(&[chunk(artifact("a", "half"), false)])),
        _ => error(-32001),
    })
    .await;
    let error = agent.client().await.call(Message::user("go")).finish().await.unwrap_err();
    assert!(matches!(error, ClientError::Disconnected { .. }), "{error}");
}

#[tokio::test]
async fn an_empty_stream_is_an_error_and_the_message_is_not_sent_twice() {
    let agent = foreign(true, |_, _| stream("")).await;
    let error = agent.client().await.call(Message::user("go")).finish().await.unwrap_err();
    assert!(matches!(error, ClientError::Disconnected { .. }), "{error}");
    assert_eq!(*agent.methods.lock(), ["message/stream"]);
}

#[tokio::test]
async fn a_reply_whose_stream_opens_with_the_old_question_goes_on() {
    let agent = foreign(true, |method, _| match method {
        "tasks/get" => result(task("input-required", &[artifact("a", "Before. ")])),
        _ => stream(events(&[
            task("input-required", &[]),
            chunk(artifact("a", "After."), true),
            status("completed", None),
        ])),
    })
    .await;
    let reply = Message::user("Lisbon").in_task(&"t".into(), &"c".into());
    let answer = agent.client().await.call(reply).finish().await.unwrap();
    assert_eq!((answer.state(), answer.text()), (TaskState::Completed, "Before. After."));
}

#[tokio::test]
async fn an_error_in_the_stream_is_reported_although_the_task_stays_working() {
    let agent = foreign(true, |method, _| match method {
        "message/stream" => {
            let raised = r#"data: {"jsonrpc":"2.0","id":1,"error":{"code":-32603,"message":"KeyError"}}"#;
            stream(format!("{}{raised}\n\n", events(&[task("working", &[])])))
        }
        _ => result(task("working", &[])),
    })
    .await;
    let error = agent.client().await.call(Message::user("go")).finish().await.unwrap_err();
    assert!(!error.is_transient() && error.to_string().contains("KeyError"), "{error}");
}
