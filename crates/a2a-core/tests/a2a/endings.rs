//! How a stream ends for Google ADK, which keeps no unfinished chunk, and for everyone else.

use a2a_core::client::Answer;
use a2a_core::limits::MIB;
use a2a_core::*;
use futures::TryStreamExt;

use crate::agent::*;

fn from_adk(text: &str) -> Message {
    Message { parts: vec![Part::text(text).with_metadata("is_user_input", true)], ..Message::user("") }
}

async fn events(client: &Client, message: Message) -> Vec<Event> {
    client.stream(&message).await.unwrap().try_collect().await.unwrap()
}

/// The text of each event with artifacts, and whether ADK keeps that event.
fn texts(events: &[Event]) -> impl Iterator<Item = (String, bool)> {
    events.iter().filter_map(|event| match event {
        Event::Artifact { chunk, .. } => Some((text_of(&chunk.artifact.parts), chunk.last_chunk)),
        Event::Task(task) if !task.artifacts.is_empty() => {
            Some((task.artifacts.iter().map(|artifact| text_of(&artifact.parts)).collect(), true))
        }
        _ => None,
    })
}

fn kept(events: &[Event]) -> Vec<String> {
    texts(events).filter_map(|(text, is_kept)| is_kept.then_some(text)).collect()
}

fn ending(events: &[Event]) -> &TaskStatus {
    events.last().unwrap().status().unwrap()
}

#[tokio::test]
async fn other_callers_get_the_text_once() {
    let agent = serve().await;
    for generation in GENERATIONS {
        let events = events(&agent.client(generation).await, Message::user("chunks 300 0")).await;
        assert_eq!(texts(&events).map(|(text, _)| text).collect::<String>(), numbered(300));
    }
}

#[tokio::test]
async fn adk_is_shown_the_chunks_and_keeps_the_whole() {
    let agent = serve().await;
    let relayed = Part::text("For context: below is a transcript of what another agent did, quoted");
    for generation in GENERATIONS {
        let mut later_round = Message::user("chunks 300 0 ");
        later_round.parts.push(relayed.clone());
        for message in [from_adk("chunks 300 0"), later_round] {
            let events = events(&agent.client(generation).await, message).await;
            let shown: String = texts(&events).filter_map(|(text, kept)| (!kept).then_some(text)).collect();
            assert_eq!((shown, kept(&events)), (numbered(300), vec![numbered(300)]));

            let mut answer = Answer::default();
            events.into_iter().for_each(|event| drop(answer.apply(event)));
            assert_eq!((answer.state(), answer.text()), (TaskState::Completed, &*numbered(300)));
        }
    }
}

#[tokio::test]
async fn adk_keeps_what_was_finished_before_a_question_but_not_half_an_answer() {
    let client = serve().await.client(Generation::V1).await;
    let asked = events(&client, from_adk("ask")).await;
    assert_eq!(kept(&asked), ["receipt 1."]);
    assert_eq!(ending(&asked).text(), "Which city?");

    let half = events(&client, from_adk("half")).await;
    assert_eq!((kept(&half).len(), ending(&half).state), (0, TaskState::Failed));
}

struct Verbose;

impl AgentExecutor for Verbose {
    fn profile(&self) -> Profile {
        Profile::new("verbose", "Says more than one event holds")
    }

    async fn execute(&self, turn: &Turn) -> Result<Outcome, Failure> {
        let mut long = turn.writer("long");
        // 3 MiB of text, which JSON makes 18.
        (0..3).for_each(|_| long.push("\u{1}".repeat(MIB)));
        long.finish();
        turn.text("short", "In brief");
        Ok(Outcome::Completed)
    }
}

#[tokio::test]
async fn what_one_event_cannot_hold_is_not_sent_again() {
    let (listener, address) = listen().await;
    tokio::spawn(Server::new(Engine::new(Verbose)).serve(listener, std::future::pending()));
    let client = Client::connect_as(&address.to_string(), Generation::V1).await.unwrap();
    let events = events(&client, from_adk("go")).await;
    assert_eq!(kept(&events), ["", "In brief"]);
    assert_eq!(ending(&events).state, TaskState::Completed);
}
