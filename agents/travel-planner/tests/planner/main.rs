//! The planner's binary, on stand-ins for its model and its sources.

mod models;
mod sources;

use std::process::Stdio;

use a2a_core::{Client, Message, Part, TaskState};
use model_stand_ins::StandIn;
use serde::Deserialize;
use source_stand_ins::StandIns;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Command;
use travel::plan::{Plan, check};

struct Answer {
    state: TaskState,
    /// The answer, or else the question or refusal.
    text: String,
    plan: Option<Plan>,
}

/// Asks a fresh agent, which is offline unless it is given sources. Any plan has to pass the checker.
async fn ask(request: &str, sources: Option<&StandIns>, model: Option<&StandIn>) -> Answer {
    let home = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_travel-planner-agent"));
    command.env_clear().env("CARAVAN_HOME", home.path()).args(["--port", "0"]);
    match sources {
        Some(sources) => command.envs(sources.env()),
        None => command.arg("--offline"),
    };
    if let Some(model) = model {
        command.envs(model.env()).args(["--model", model.model()]);
    }
    let mut child = command.stderr(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
    let greeting = log.next_line().await.unwrap().unwrap();
    let url = greeting.split(' ').find(|word| word.starts_with("http")).expect(&greeting);

    let client = Client::connect(url).await.unwrap();
    let answer = client.call(Message::user(request)).finish().await.unwrap();
    let plan = answer.attachments().find_map(Part::as_data).map(|data| Plan::deserialize(data).unwrap());
    assert_eq!(plan.iter().flat_map(check).collect::<Vec<_>>(), []);
    let said = answer.status().message.iter().map(|message| message.text()).collect::<String>();
    Answer { state: answer.state(), text: format!("{}{said}", answer.text()), plan }
}

impl Answer {
    fn stops(&self) -> Vec<&str> {
        self.plan.iter().flat_map(Plan::stops).map(|stop| stop.name_en.as_str()).collect()
    }

    #[track_caller]
    fn says(&self, words: &str) {
        assert!(self.text.contains(words), "no {words:?} in:\n{}", self.text);
    }
}

#[tokio::test]
async fn with_no_network_and_no_model_there_is_still_a_plan() {
    let answer = ask("ウズベキスタンへの一泊の旅行を計画してください。", None, None).await;
    answer.says("レギスタン広場");
    let plan = answer.plan.unwrap();
    assert_eq!((plan.destination.country.as_str(), plan.nights, plan.days.len()), ("UZ", 1, 2));
}

#[tokio::test]
async fn it_asks_where_to_and_refuses_an_overlong_trip() {
    assert_eq!(ask("Plan me a holiday", None, None).await.state, TaskState::InputRequired);
    let answer = ask("120 nights in Lisbon", None, None).await;
    assert_eq!(answer.state, TaskState::Rejected);
    answer.says("the limit is 90");
}
