//! How a task begins, waits and ends.

use std::sync::atomic::Ordering;
use std::time::Duration;

use a2a_core::*;
use futures::StreamExt;

use crate::agent::*;

#[tokio::test]
async fn every_bad_ending_is_a_final_state_with_a_reason() {
    let options = EngineOptions { deadline: Duration::from_secs(2), ..EngineOptions::default() };
    let client = serve_with(options, |server| server).await.client(Generation::V1).await;
    for (request, state, reason) in [
        ("fail", TaskState::Failed, "the model is on fire"),
        ("panic", TaskState::Failed, "internal error"),
        ("half", TaskState::Failed, "in the middle of its answer"),
        ("sleep 60000", TaskState::Failed, "deadline of 2s"),
        ("reject", TaskState::Rejected, "not my job"),
    ] {
        let answer = ask(&client, request).await;
        let said = answer.status().text();
        assert_eq!(answer.state(), state, "{request}");
        assert!(said.contains(reason) && !said.contains("secret"), "{said}");
    }
    assert_eq!(ask(&client, "chunks 1 0").await.state(), TaskState::Completed);
}

#[tokio::test]
async fn an_executor_that_never_stops_writing_is_stopped() {
    let engine = Engine::new(Puppet::default());
    let Ok(Sent::Task(follower)) = engine.send(&Caller::default(), Message::user("flood")).await else {
        panic!()
    };
    let status = follower.settled().await.unwrap().status;
    assert_eq!(status.state, TaskState::Failed);
    assert!(status.text().contains("limit of 64 MiB"));
}

#[tokio::test]
async fn a_question_is_answered_in_the_same_task_without_repeating_a_step() {
    for generation in GENERATIONS {
        let agent = serve().await;
        let client = agent.client(generation).await;
        let asked = ask(&client, "ask").await;
        assert_eq!((asked.state(), &*asked.status().text()), (TaskState::InputRequired, "Which city?"));

        let reply = reply_to(&asked, "ブハラ");
        for _ in 0..2 {
            let done = client.call(reply.clone()).finish().await.unwrap();
            assert_eq!((done.task(), done.text()), (asked.task(), "receipt 1.\n\nOff to ブハラ"));
        }
        assert_eq!(agent.paid(), 1);
        let history = client.get(asked.task().unwrap().0).await.unwrap().history;
        assert_eq!(history.iter().map(Message::text).collect::<Vec<_>>(), ["ask", "Which city?", "ブハラ"]);
        assert_eq!(
            refusal(client.call(reply_to(&asked, "more")).finish().await),
            ErrorKind::UnsupportedOperation
        );
    }
}

#[tokio::test]
async fn a_bare_reply_makes_no_task() {
    let agent = serve().await;
    for generation in GENERATIONS {
        let answer = ask(&agent.client(generation).await, "hello").await;
        assert_eq!(
            (answer.state(), answer.text(), answer.task()),
            (TaskState::Completed, "こんにちは", None)
        );
    }
}

#[tokio::test]
async fn cancel_stops_working_and_waiting_tasks_only() {
    for generation in GENERATIONS {
        let agent = serve().await;
        let client = agent.client(generation).await;
        let mut call = client.call(Message::user("chunks 100000 5"));
        call.next().await.unwrap();
        call.cancel().await.unwrap();
        assert_eq!(call.finish().await.unwrap().state(), TaskState::Canceled);
        assert_eq!(agent.puppet.aborted.load(Ordering::SeqCst), 1);

        let waiting = ask(&client, "ask").await;
        let id = waiting.task().unwrap().0;
        assert_eq!(client.cancel(id).await.unwrap().status.state, TaskState::Canceled);
        assert_eq!(refusal(client.cancel(id).await), ErrorKind::TaskNotCancelable);
        assert_eq!(refusal(client.cancel(&"nobody".into()).await), ErrorKind::TaskNotFound);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_final_state_never_changes_when_cancel_races_completion() {
    let client = serve().await.client(Generation::V1).await;
    for round in 0..100 {
        let id = start(&client, &format!("sleep {}", round % 4)).await;
        let expected = match client.cancel(&id).await {
            Ok(task) => task.status.state,
            refused => {
                assert_eq!(refusal(refused), ErrorKind::TaskNotCancelable);
                TaskState::Completed
            }
        };
        tokio::time::sleep(Duration::from_millis(4)).await;
        assert_eq!(client.get(&id).await.unwrap().status.state, expected);
    }
}

#[tokio::test]
async fn a_task_completes_after_its_caller_has_left() {
    let client = serve().await.client(Generation::V1).await;
    let first = client.stream(&Message::user("chunks 20 5")).await.unwrap().next().await.unwrap().unwrap();
    let answer = client.attach(first.task().unwrap().0.clone()).finish().await.unwrap();
    assert_eq!((answer.state(), answer.text()), (TaskState::Completed, &*numbered(20)));
}

#[tokio::test]
async fn a_repeated_message_gets_the_same_task_unless_that_failed() {
    let agent = serve().await;
    let client = agent.client(Generation::V1).await;
    let send = async |message: &Message| client.call(message.clone()).finish().await.unwrap();
    let message = Message::user("chunks 5 5");
    let (first, second) = tokio::join!(send(&message), send(&message));
    let later = send(&message).await;
    assert_eq!((first.task(), first.task(), later.text()), (second.task(), later.task(), &*numbered(5)));
    assert_eq!(agent.paid(), 1);

    let other_content = Message { parts: vec![Part::text("chunks 1 0")], ..message };
    assert_ne!(send(&other_content).await.task(), first.task());
    let failing = Message::user("fail");
    assert_ne!(send(&failing).await.task(), send(&failing).await.task());
}

#[tokio::test]
async fn tasks_and_conversations_belong_to_their_caller() {
    let engine = Engine::new(Puppet::default());
    let (alice, bob) = (Caller::from("a"), Caller::from("b"));
    let run = async |caller: &Caller, text: &str| {
        let message =
            Message { context_id: Some("trip".into()), message_id: "1".into(), ..Message::user(text) };
        let Ok(Sent::Task(follower)) = engine.send(caller, message).await else { panic!() };
        follower.settled().await.unwrap()
    };
    let first = run(&alice, "chunks 1 0").await;
    assert_ne!(run(&bob, "chunks 1 0").await.id, first.id);
    run(&bob, "chunks 2 0").await;
    assert_eq!(text_of(&run(&alice, "recall").await.artifacts[0].parts), "chunks 1 0;");
    assert_eq!(engine.get(&bob, &first.id).await.unwrap_err().kind, ErrorKind::TaskNotFound);
}

#[tokio::test(start_paused = true)]
async fn shutting_down_lets_short_work_finish_and_fails_the_rest() {
    let (engine, caller) = (Engine::new(Puppet::default()), Caller::default());
    let mut ids = Vec::new();
    for text in ["sleep 1000", "sleep 60000"] {
        let Ok(Sent::Task(follower)) = engine.send(&caller, Message::user(text)).await else { panic!() };
        ids.push(follower.task().id);
    }
    engine.shut_down(Duration::from_secs(5)).await;
    assert_eq!(engine.get(&caller, &ids[0]).await.unwrap().status.state, TaskState::Completed);
    assert_eq!(engine.get(&caller, &ids[1]).await.unwrap().status.state, TaskState::Failed);
    assert!(engine.send(&caller, Message::user("chunks 1 0")).await.is_err());
}

#[tokio::test]
async fn a_task_shows_each_state_that_it_has_been_in() {
    for generation in GENERATIONS {
        let client = serve().await.client(generation).await;
        let asked = ask(&client, "ask").await;
        client.send(&reply_to(&asked, "Khiva"), true).await.unwrap();
        let task = client.get(asked.task().unwrap().0).await.unwrap();
        let history = task.metadata["statusHistory"].as_array().unwrap();
        let states: Vec<_> = history.iter().map(|status| status["state"].as_str().unwrap()).collect();
        assert_eq!(states, ["submitted", "working", "input-required", "working", "completed"]);
        assert!(history.iter().all(|status| status["timestamp"].is_string()));
    }
}
