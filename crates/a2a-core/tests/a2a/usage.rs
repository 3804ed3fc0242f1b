//! Tokens, from `Turn::spend` to the client.

use a2a_core::client::Answer;
use a2a_core::*;
use serde_json::json;

use crate::agent::*;

const ONE_TURN: Usage = Usage { input_tokens: 30, output_tokens: 4 };

struct Spender;

impl AgentExecutor for Spender {
    fn profile(&self) -> Profile {
        Profile::new("spender", "Uses tokens")
    }

    async fn execute(&self, turn: &Turn) -> Result<Outcome, Failure> {
        turn.spend(ONE_TURN);
        match turn.request() {
            "fail" => Err(Failure::new("no")),
            "ask" if turn.answer("city").is_none() => Ok(Outcome::ask("city", "Which city?")),
            _ => Ok(Outcome::Completed),
        }
    }
}

#[tokio::test]
async fn every_generation_hears_the_total_however_the_task_ends() {
    let (listener, address) = listen().await;
    tokio::spawn(Server::new(Engine::new(Spender)).serve(listener, std::future::pending()));
    for generation in [Generation::V1, Generation::V0_3, Generation::V0_1] {
        let client = Client::connect_as(&address.to_string(), generation).await.unwrap();
        for request in ["finish", "fail", "ask"] {
            let answer = ask(&client, request).await;
            assert_eq!(answer.usage(), Some(ONE_TURN), "{generation:?} {request}");
            assert_eq!((answer.text(), answer.attachments().count()), ("", 0));
            let again = client.attach(answer.task().unwrap().0.clone()).finish().await.unwrap();
            assert_eq!(again.usage(), Some(ONE_TURN), "{generation:?} {request}");
        }
        let question = ask(&client, "ask").await;
        let answer = client.call(reply_to(&question, "Lisbon")).finish().await.unwrap();
        assert_eq!(answer.usage(), Some(ONE_TURN + ONE_TURN), "{generation:?}");
    }
}

#[tokio::test]
async fn an_agent_that_used_no_model_reports_nothing() {
    assert_eq!(ask(&serve().await.client(Generation::V1).await, "echo").await.usage(), None);
}

#[test]
fn adks_calls_are_added_up_once_each() {
    let call = |id: &str| {
        let counts = json!({ "promptTokenCount": 30.0, "candidatesTokenCount": 3, "thoughtsTokenCount": 1 });
        json!({ "artifactId": id, "metadata": { "adk_event_id": id, "adk_usage_metadata": counts } })
    };
    let mut answer = Answer::default();
    for artifacts in [json!([call("a")]), json!([call("a"), call("b")])] {
        let task = json!({ "id": "t", "status": { "state": "working" }, "artifacts": artifacts });
        answer.apply(Event::Task(serde_json::from_value(task).unwrap()));
    }
    assert_eq!(answer.usage(), Some(ONE_TURN + ONE_TURN));
}
