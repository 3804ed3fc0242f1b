//! The life of a task.

use a2a_core::client::Answer;
use a2a_core::*;
use futures::TryStreamExt;
use serde_json::json;

use crate::agent::{chapters, serve};
use crate::way::{Way, ask, refusal, reply_to, send, start};

over!(every_way:
    a_send_waits_for_the_result,
    a_greeting_gets_a_bare_reply,
    a_stream_brings_each_chunk_once,
    a_question_is_answered_in_the_same_task,
    a_task_waits_for_authorization,
    get_gives_the_latest_of_the_history,
    a_cancel_ends_the_task_and_its_subscription,
    text_data_and_files_come_back_unchanged,
    a_large_message_arrives_whole,
    a_request_over_the_limit_is_refused,
    a_failure_gives_its_reason,
    each_mistake_has_its_kind,
);
over!(since_0_3: a_send_can_return_at_once, a_finished_task_takes_no_message);
over!(current: a_subscriber_gets_the_whole_answer_and_then_is_refused);

async fn a_send_waits_for_the_result(way: Way) {
    let task = send(&way.client(&serve().await).await, Message::user("chunks 3")).await;
    assert_eq!(task.status.state, TaskState::Completed);
    assert_eq!(text_of(&task.artifacts[0].parts), chapters(3));
    assert!(task.status.timestamp.is_some());
}

async fn a_send_can_return_at_once(way: Way) {
    let event = way.client(&serve().await).await.send(&Message::user("hold"), false).await.unwrap();
    assert!(!event.status().unwrap().state.is_settled());
}

async fn a_greeting_gets_a_bare_reply(way: Way) {
    let client = way.client(&serve().await).await;
    let sent = client.send(&Message::user("hello"), true).await.unwrap();
    // 0.1 has only tasks.
    assert_eq!(matches!(sent, Event::Message(_)), !way.is_early(), "{sent:?}");
    let streamed = ask(&client, "hello").await;
    assert_eq!(streamed.task().is_some(), way.is_early());
    assert_eq!(streamed.text(), "こんにちは");
}

async fn a_stream_brings_each_chunk_once(way: Way) {
    let client = way.client(&serve().await).await;
    let events: Vec<_> =
        client.stream(&Message::user("chunks 20")).await.unwrap().try_collect().await.unwrap();
    assert!(events.iter().filter(|event| matches!(event, Event::Artifact { .. })).count() > 1);
    assert_eq!(events.last().unwrap().status().unwrap().state, TaskState::Completed);
    assert_eq!(answer_of(events).text(), chapters(20));
}

async fn a_question_is_answered_in_the_same_task(way: Way) {
    let client = way.client(&serve().await).await;
    let asked = send(&client, Message::user("ask")).await;
    assert_eq!((asked.status.state, asked.status.text()), (TaskState::InputRequired, "Which city?".into()));
    let answer = client.call(reply_to(&asked, "Porto")).finish().await.unwrap();
    assert_eq!((answer.state(), answer.text()), (TaskState::Completed, "Off to Porto"));
    assert_eq!(answer.task().unwrap().0, &asked.id);
}

async fn a_task_waits_for_authorization(way: Way) {
    let client = way.client(&serve().await).await;
    let asked = send(&client, Message::user("book")).await;
    let waiting = if way.is_early() { TaskState::InputRequired } else { TaskState::AuthRequired };
    assert_eq!((asked.status.state, asked.status.text()), (waiting, "May I?".into()));
    assert_eq!(send(&client, reply_to(&asked, "yes")).await.status.state, TaskState::Completed);
}

async fn get_gives_the_latest_of_the_history(way: Way) {
    let client = way.client(&serve().await).await;
    let asked = send(&client, Message::user("ask")).await;
    send(&client, reply_to(&asked, "Porto")).await;
    let said = |task: Task| task.history.iter().map(Message::text).collect::<Vec<_>>();
    let all = said(client.get(&asked.id).await.unwrap());
    assert_eq!(all[..3], ["ask", "Which city?", "Porto"]);
    for length in 0..=all.len() + 1 {
        let latest = said(client.get_with_history(&asked.id, length).await.unwrap());
        assert_eq!(latest, all[all.len().saturating_sub(length)..]);
    }
}

async fn a_cancel_ends_the_task_and_its_subscription(way: Way) {
    let client = way.client(&serve().await).await;
    let task = start(&client, "hold").await;
    let subscription = client.subscribe(&task).await.unwrap();
    assert_eq!(client.cancel(&task).await.unwrap().status.state, TaskState::Canceled);
    assert_eq!(answer_of(subscription.try_collect().await.unwrap()).state(), TaskState::Canceled);
    assert_eq!(client.get(&task).await.unwrap().status.state, TaskState::Canceled);
}

async fn a_subscriber_gets_the_whole_answer_and_then_is_refused(way: Way) {
    let client = way.client(&serve().await).await;
    let asked = send(&client, Message::user("ask")).await;
    let subscription = client.subscribe(&asked.id).await.unwrap();
    send(&client, reply_to(&asked, "Porto")).await;
    let events: Vec<_> = subscription.try_collect().await.unwrap();
    assert!(matches!(events[0], Event::Task(_)));
    assert_eq!(answer_of(events).text(), "Off to Porto");
    assert_eq!(refusal(client.subscribe(&asked.id).await).kind, ErrorKind::UnsupportedOperation);
}

async fn text_data_and_files_come_back_unchanged(way: Way) {
    let numbers = json!({ "count": 42, "debt": -7, "rate": 1.25, "exact": 9_007_199_254_740_991_u64 });
    let parts = vec![
        Part::text("東京 \"quoted\"\n").with_metadata("page", 3),
        Part::data(json!({ "numbers": numbers, "list": [0, null, true, "", [], {}] })),
        Part::file("dot.png", "image/png", Content::Raw((0..=255).collect::<Vec<u8>>().into())),
        Part::file("far.png", "image/png", Content::Url("https://files.example/far.png".into())),
    ];
    let message = Message::new(Role::User, parts.clone()).with_metadata("numbers", numbers);
    let task = send(&way.client(&serve().await).await, message.clone()).await;
    assert_eq!(task.artifacts[0].parts, parts);
    assert_eq!(task.history[0].metadata, message.metadata);
}

/// gRPC libraries stop at 4 MiB unless they are told otherwise.
async fn a_large_message_arrives_whole(way: Way) {
    let text = "x".repeat(5 * limits::MIB);
    let task = send(&way.client(&serve().await).await, Message::user(&text)).await;
    assert!(text_of(&task.artifacts[0].parts) == text);
}

async fn a_request_over_the_limit_is_refused(way: Way) {
    let message = Message::user("x".repeat(limits::REQUEST));
    let error = way.client(&serve().await).await.send(&message, true).await.unwrap_err();
    assert!(error.to_string().contains("limit of 16 MiB"), "{error}");
}

async fn a_failure_gives_its_reason(way: Way) {
    let answer = ask(&way.client(&serve().await).await, "fail").await;
    assert_eq!((answer.state(), answer.status().text()), (TaskState::Failed, "the model is on fire".into()));
}

async fn each_mistake_has_its_kind(way: Way) {
    let client = way.client(&serve().await).await;
    let done = send(&client, Message::user("echo")).await;
    let refused = async |parts| refusal(client.send(&Message::new(Role::User, parts), true).await).kind;
    let film = Part::file("a.mp4", "video/mp4", Content::Raw("film".into()));
    assert_eq!(refused(vec![film]).await, ErrorKind::ContentTypeNotSupported);
    assert_eq!(refused(Vec::new()).await, ErrorKind::InvalidParams);
    assert_eq!(refusal(client.get(&"unknown".into()).await).kind, ErrorKind::TaskNotFound);
    assert_eq!(refusal(client.cancel(&done.id).await).kind, ErrorKind::TaskNotCancelable);
    assert_eq!(refusal(client.webhook(&done.id, "any").await).kind, ErrorKind::PushNotSupported);
}

async fn a_finished_task_takes_no_message(way: Way) {
    let client = way.client(&serve().await).await;
    let done = send(&client, Message::user("echo")).await;
    let error = refusal(client.send(&reply_to(&done, "more"), true).await);
    assert_eq!(error.kind, ErrorKind::UnsupportedOperation);
}

fn answer_of(events: Vec<Event>) -> Answer {
    let mut answer = Answer::default();
    events.into_iter().for_each(|event| drop(answer.apply(event)));
    answer
}
