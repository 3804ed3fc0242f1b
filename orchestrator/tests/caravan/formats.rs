//! What a release has stored opens whole in every later one. `formats/N.db` was written in format N,
//! and `N.json` is what that release read from it. Neither is ever written again.

use a2a_core::TaskId;
use a2a_store::{DEFAULT_LEASE, Database, Location};
use serde_json::{Value, json};

use crate::command::*;
use crate::resuming::User;

const FORMATS: [(&[u8], &str); 1] = [(include_bytes!("../formats/1.db"), include_str!("../formats/1.json"))];

fn stores() -> impl Iterator<Item = (User, Value)> {
    FORMATS.into_iter().map(|(database, expected)| {
        let user = User::new();
        std::fs::write(user.0.path().join("caravan.db"), database).unwrap();
        (user, serde_json::from_str(expected).unwrap())
    })
}

/// Later releases may add keys.
#[track_caller]
fn assert_holds(read: &Value, expected: &Value) {
    match (read, expected) {
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().for_each(|(key, it)| assert_holds(&read[key], it))
        }
        (Value::Array(read), Value::Array(expected)) if read.len() == expected.len() => {
            read.iter().zip(expected).for_each(|(read, expected)| assert_holds(read, expected));
        }
        _ => assert_eq!(read, expected),
    }
}

#[tokio::test]
async fn every_run_reads_as_it_did_and_goes_on() {
    for (user, expected) in stores() {
        let runs = expected["runs"].as_array().unwrap();
        assert_eq!(user.runs(&["runs", "--json"]).await.json().as_array().unwrap().len(), runs.len());
        for stored in runs {
            let id = text(stored, "run");
            assert_holds(&user.runs(&["show", id, "--json"]).await.json(), stored);
            let next = match text(stored, "state") {
                "completed" => vec!["2泊にして", "--continue", id],
                "input-required" => vec!["resume", id, "--answer", "Lisbon"],
                _ => vec!["resume", id, "--model", "none"],
            };
            assert_eq!(run(user.command(&next).arg("--json")).await.steps().len(), 4);
            let after = user.runs(&["show", id, "--json"]).await.steps();
            let finished =
                stored["steps"].as_array().unwrap().iter().filter(|step| step["state"] == "completed");
            after.iter().zip(finished).for_each(|(after, before)| assert_holds(after, before));
            assert!(user.runs(&["export", id, "--format", "ics"]).await.stdout.contains("BEGIN:VEVENT"));
        }
    }
}

#[tokio::test]
async fn an_agents_task_and_its_webhook_read_as_they_did() {
    for (user, expected) in stores() {
        let database =
            Database::open(&Location::Sqlite(user.0.path().join("caravan.db")), DEFAULT_LEASE).await.unwrap();
        let (store, id) = (database.tasks("currency", None), TaskId::from(text(&expected["task"], "id")));
        assert_holds(&json!(store.load(&id).await.unwrap().unwrap().task()), &expected["task"]);
        assert_holds(&json!(store.webhooks().of_task(&id).await.unwrap()[0].webhook), &expected["webhook"]);
    }
}
