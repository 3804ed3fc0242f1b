//! Our server, with an agent that behaves as the recorded one did.

use std::time::Duration;

use a2a_core::server::Authenticator;
use a2a_core::*;
use axum::http::HeaderMap;
use serde_json::json;

use crate::Checked;
use crate::loopback::Hosted;

/// The pieces of its answer.
pub(crate) const PLAN: [&str; 3] = ["Samarkand, ", "サマルカンド\n", "one night."];

/// For 1.0 the card has no earlier keys, which that generation's closed schema would refuse.
pub(crate) async fn serve(protocol: &str, link_origin: &str) -> Checked<Hosted> {
    let demo = Demo { link: format!("{link_origin}/b.txt") };
    let server = Server::new(Engine::new(demo)).authenticator(Anyone).webhooks(["127.0.0.1".into()]);
    let server = if protocol == "1.0" { server.current_card_only() } else { server };
    Hosted::start(|listener| server.serve(listener, std::future::pending())).await
}

pub(crate) fn parts(link: &str) -> Vec<Part> {
    vec![
        Part::text("text"),
        Part::data(json!({ "nights": 1, "rate": 0.5 })),
        Part::file("a.txt", "text/plain", Content::Raw("hi".into())),
        Part::file("b.txt", "text/plain", Content::Url(link.into())),
    ]
}

struct Demo {
    link: String,
}

impl AgentExecutor for Demo {
    fn profile(&self) -> Profile {
        Profile::new("Demo", "Demo agent")
            .skill(Skill::new("plan", "Plan", "Plans a trip").examples(&["plan"]))
            .extended_skill(Skill::new("book", "Book", "Books a trip"))
            .extension(Extension { uri: "urn:demo".into(), ..Extension::default() })
    }

    async fn reply(&self, message: &Message) -> Option<Vec<Part>> {
        (message.text() == "message").then(|| vec![Part::text("Hello")])
    }

    async fn execute(&self, turn: &Turn) -> Result<Outcome, Failure> {
        match turn.request() {
            "ask" if turn.answer("city").is_none() => return Ok(Outcome::ask("city", "Which city?")),
            "sign in" => {
                return Ok(Outcome::NeedsAuthorization { key: "key".into(), request: "Sign in".into() });
            }
            "reject" => return Ok(Outcome::Rejected("Not a trip".into())),
            "fail" => return Err(Failure::new("No luck")),
            "parts" => {
                turn.artifact("parts", parts(&self.link));
                return Ok(Outcome::Completed);
            }
            "slow" => {
                turn.note("Thinking");
                tokio::time::sleep(Duration::from_millis(500)).await;
            }
            _ => {}
        }
        let mut writer = turn.writer("plan");
        PLAN.into_iter().for_each(|piece| writer.push(piece));
        writer.finish();
        Ok(Outcome::Completed)
    }
}

/// The recorded clients had no credentials, but only an agent with some has an extended card.
struct Anyone;

#[async_trait::async_trait]
impl Authenticator for Anyone {
    fn schemes(&self) -> Vec<(String, SecurityScheme)> {
        let key = SecurityScheme::ApiKey { header: "x-api-key".into() };
        vec![("token".into(), SecurityScheme::Bearer), ("key".into(), key)]
    }

    async fn authenticate(&self, _: &HeaderMap) -> Result<Caller, Error> {
        Ok("anyone".into())
    }
}
