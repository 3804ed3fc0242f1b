//! Recorded requests, sent to our server, which should answer as the recorded one did.

use a2a_core::{Client, Generation, Message, Method};
use serde_json::Value;

use crate::demo::{self, PLAN};
use crate::exchange::{Direction, Exchange, Request, Response, redirect};
use crate::gist::{Gist, strings};
use crate::loopback::{self, Hosted};
use crate::operation::Operation;
use crate::recording::Recording;
use crate::schema::Schemas;
use crate::{Checked, Tally, same};

struct Session<'a> {
    recording: &'a Recording,
    schemas: &'a Schemas,
    agent: Hosted,
    webhook: Hosted,
    /// The recorded server's ids and page tokens, each with ours.
    ids: Vec<(String, String)>,
}

pub(crate) async fn check(recording: &Recording, schemas: &Schemas, tally: &mut Tally) -> Checked {
    if recording.exchanges.iter().any(|exchange| exchange.request.is_legacy_rest()) {
        println!("not served: {} (0.3 REST, which only the client speaks)", recording.name);
        return Ok(());
    }
    let (webhook, _) = Hosted::webhook().await?;
    let agent = demo::serve(&recording.protocol, &webhook.origin).await?;
    if recording.name.ends_with("list-tasks") {
        let client = Client::connect(&agent.origin).await?;
        for _ in 0..3 {
            client.send(&Message::user("plan"), true).await?;
        }
    }
    let mut session = Session { recording, schemas, agent, webhook, ids: Vec::new() };
    for (name, exchange) in recording.numbered().filter(|(_, it)| it.direction == Direction::ClientToAgent) {
        tally.run(&format!("{name} to the server"), session.resend(exchange)).await;
    }
    Ok(())
}

impl Session<'_> {
    async fn resend(&mut self, recorded: &Exchange) -> Checked {
        let rewrite = |text: &str| {
            self.ids
                .iter()
                .fold(redirect(text, &self.webhook.origin), |text, (theirs, ours)| text.replace(theirs, ours))
        };
        let (mut recorded, protocol) = (recorded.clone(), &self.recording.protocol);
        recorded.response.body = redirect(&recorded.response.body, &self.webhook.origin);
        let Request { target, body, .. } = &recorded.request;
        let (target, body) =
            (rewrite(&target.trim_start_matches("/rest").replace("%3D", "=")), rewrite(body));
        let request = Request { target, body, ..recorded.request.clone() };
        if strings(&request.json(), "url")
            .iter()
            .any(|url| !url.starts_with(&format!("{}/", self.webhook.origin)))
        {
            return Err("it names a URL that is not ours to call".into());
        }
        let response = loopback::send(&self.agent.origin, &request).await?;
        let ours = Exchange { request, response, ..recorded.clone() };
        for (theirs, ours) in ids(&recorded.response)?.into_iter().zip(ids(&ours.response)?) {
            self.ids.extend(theirs.zip(ours));
        }

        let operation = Operation::of(&ours.request, protocol);
        let method = operation.map(|(operation, _)| operation.method);
        let expected = expected(Gist::of_json(method, &recorded)?, &ours.request, operation);
        same(comparable(Gist::of_json(method, &ours)?), comparable(expected))?;
        if ours.request.rpc_method().is_some() {
            ours.response
                .documents()?
                .iter()
                .try_for_each(|it| same(&it["id"], &ours.request.json()["id"]))?;
        }
        self.schemas.check_response(&ours, protocol)
    }
}

/// The task's id, its context's, and the next page's token.
fn ids(response: &Response) -> Checked<[Option<String>; 3]> {
    let results: Value =
        response.documents()?.iter().map(|it| it.get("result").unwrap_or(it).clone()).collect();
    let first = |key| strings(&results, key).into_iter().find(|id| id.len() > 8);
    Ok([first("id").or_else(|| first("taskId")), first("contextId"), first("nextPageToken")])
}

/// The recorded outcome, except where that server lacked something that ours has.
fn expected(recorded: Gist, request: &Request, operation: Option<(&Operation, Generation)>) -> Gist {
    let Some((operation, generation)) = operation else { return recorded };
    let answer = |state: &str, text: &str, question: &str| Gist::Answer {
        state: state.into(),
        text: text.into(),
        question: question.into(),
        attachments: Vec::new(),
    };
    if request.headers.get("a2a-version").is_some_and(|version| version != generation.version()) {
        return Gist::Refused(-32009);
    }
    match (recorded, operation.method, generation) {
        // Another generation's name for a send.
        (Gist::Refused(-32600 | -32601 | -32009), Method::Send, _) => answer("completed", "Hello", ""),
        // An agent with streaming turned off.
        (Gist::Refused(-32603), Method::Stream, _) => answer("completed", &PLAN.concat(), ""),
        // The 0.1 sample can neither cancel nor resubscribe.
        (Gist::Refused(-32002), Method::Cancel, Generation::V0_1) => answer("canceled", "", ""),
        (Gist::Refused(-32004), Method::Subscribe, Generation::V0_1) => {
            answer("input-required", "", "Which city?")
        }
        // The Python 0.2 server cancels a task that has finished.
        (Gist::Answer { text, .. }, Method::Cancel, _) if text == PLAN.concat() => Gist::Refused(-32002),
        // The Python 0.2 server waits even when it is asked not to.
        (_, Method::Send, _) if request.json()["params"]["configuration"]["blocking"] == false => {
            answer("working", "", "")
        }
        (recorded, ..) => recorded,
    }
}

/// Leaves out what two right servers may differ in.
fn comparable(gist: Gist) -> Gist {
    match gist {
        Gist::Answer { state, text, question, attachments } => {
            let question = if state == "input-required" { question } else { String::new() };
            Gist::Answer { state: state.replace("submitted", "working"), text, question, attachments }
        }
        Gist::Card { name, skills, .. } => Gist::Card {
            name: name.replace(" (extended)", ""),
            skills: skills.into_iter().take(1).collect(),
            streaming: true,
            signatures: 0,
            schemes: 0,
        },
        Gist::Page { tasks, total, .. } => {
            Gist::Page { tasks: vec![String::new(); tasks.len()], total: total.min(1), token: String::new() }
        }
        other => other,
    }
}
