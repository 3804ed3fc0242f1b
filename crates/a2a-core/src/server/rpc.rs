//! JSON-RPC requests, translated into calls on the engine.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::address::Reached;
use super::{Server, sse};
use crate::engine::{Engine, Sent};
use crate::error::{Error, ErrorKind};
use crate::limits::{MIB, REQUEST};
use crate::model::{Caller, Message, Task};
use crate::wire::jsonrpc::{self, Method, Responder, SendParams, TaskParams};
use crate::wire::write::EventRef;
use crate::wire::{Generation, VERSION_HEADER};

enum Answer {
    Task(Task),
    /// A send's result, which 1.0 wraps to say whether it is a task or a message.
    SentTask(Task),
    SentReply(Box<Message>),
    Stream(Sent),
}

pub(super) async fn handle(State(server): State<Arc<Server>>, _: Reached, request: Request) -> Response {
    let (head, body) = request.into_parts();
    let mut responder = Responder { id: None, generation: Generation::V1 };
    let mut json = Vec::with_capacity(1024);
    let mut status = StatusCode::OK;
    let answer = match read_body(&head, body).await {
        Ok(body) => answer(&server.engine, &head, &body, &mut responder).await,
        Err((refusal, error)) => {
            status = refusal;
            Err(error)
        }
    };
    match answer {
        Ok(Answer::Stream(sent)) => return sse::respond(responder, sent),
        Ok(Answer::Task(task)) => responder.write_result(&mut json, &task),
        Ok(Answer::SentTask(task)) => responder.write_result(&mut json, &EventRef::Task(&task)),
        Ok(Answer::SentReply(message)) => responder.write_result(&mut json, &EventRef::Message(&message)),
        Err(error) => responder.write_error(&mut json, &error),
    }
    (status, [(header::CONTENT_TYPE, "application/json")], json).into_response()
}

async fn read_body(head: &Parts, body: Body) -> Result<bytes::Bytes, (StatusCode, Error)> {
    // A browser sends JSON to another site only after asking, which is never granted.
    let content_type = head.headers.get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok());
    let essence = content_type.unwrap_or_default().split(';').next().unwrap_or_default().trim();
    if !["application/json", "application/a2a+json"].iter().any(|json| json.eq_ignore_ascii_case(essence)) {
        let reason = "send the request with Content-Type: application/json";
        return Err((StatusCode::UNSUPPORTED_MEDIA_TYPE, ErrorKind::ContentTypeNotSupported.because(reason)));
    }
    axum::body::to_bytes(body, REQUEST).await.map_err(|_| {
        let reason = format!("the request is incomplete or over the limit of {} MiB", REQUEST / MIB);
        (StatusCode::PAYLOAD_TOO_LARGE, ErrorKind::InvalidRequest.because(reason))
    })
}

async fn answer(
    engine: &Engine,
    head: &Parts,
    body: &[u8],
    responder: &mut Responder,
) -> Result<Answer, Error> {
    let (method, params) = open_envelope(body, responder)?;
    check_version(head, responder.generation)?;
    let caller = Caller::default();
    match method {
        Method::Send | Method::Stream => {
            let SendParams { message, configuration } = parse(params)?;
            if configuration.push_notification_config.is_some() {
                return Err(no_webhooks());
            }
            let task = match engine.send(&caller, message).await? {
                sent if method == Method::Stream => return Ok(Answer::Stream(sent)),
                Sent::Reply(message) => return Ok(Answer::SentReply(message)),
                Sent::Task(follower) if configuration.waits() => follower.settled().await?,
                Sent::Task(follower) => follower.task(),
            };
            Ok(Answer::SentTask(task.with_history_length(configuration.history_length)))
        }
        Method::Get => {
            let TaskParams { id, history_length } = parse(params)?;
            Ok(Answer::Task(engine.get(&caller, &id).await?.with_history_length(history_length)))
        }
        Method::Cancel => Ok(Answer::Task(engine.cancel(&caller, &parse::<TaskParams>(params)?.id).await?)),
        Method::Subscribe => {
            let follower = engine.subscribe(&caller, &parse::<TaskParams>(params)?.id).await?;
            match responder.generation {
                Generation::V0_3 => Ok(Answer::Stream(Sent::Task(follower.ending_at_questions()))),
                Generation::V1 if follower.has_ended() => {
                    Err(ErrorKind::UnsupportedOperation.because("the task is over; read it with GetTask"))
                }
                Generation::V1 => Ok(Answer::Stream(Sent::Task(follower))),
            }
        }
        Method::Webhook => Err(no_webhooks()),
        Method::List => Err(ErrorKind::UnsupportedOperation.because("this agent does not list tasks")),
        Method::ExtendedCard => {
            Err(ErrorKind::UnsupportedOperation.because("this agent has no extended card"))
        }
    }
}

/// Fills in the responder as far as the request can be read, so that errors carry its id.
fn open_envelope<'a>(
    body: &'a [u8],
    responder: &mut Responder,
) -> Result<(Method, Option<&'a RawValue>), Error> {
    let request: jsonrpc::Request = serde_json::from_slice(body).map_err(|error| {
        let kind = if error.is_data() { ErrorKind::InvalidRequest } else { ErrorKind::Parse };
        kind.because(format!("the body is not one JSON-RPC request: {error}"))
    })?;
    if request.id.is_some_and(|id| id.get().starts_with(['{', '[', 't', 'f'])) {
        return Err(ErrorKind::InvalidRequest.because("a request's id is a string or a number"));
    }
    responder.id = request.id.map(ToOwned::to_owned);
    let (Some("2.0"), Some(name)) = (request.jsonrpc.as_deref(), request.method) else {
        return Err(ErrorKind::InvalidRequest.because(r#"a request needs "jsonrpc": "2.0" and a method"#));
    };
    let (method, generation) = Method::named(&name)
        .ok_or_else(|| ErrorKind::MethodNotFound.because(format!("unknown method {name:?}")))?;
    responder.generation = generation;
    Ok((method, request.params))
}

/// The method's name has told the generation already, so only a version that contradicts it is refused.
fn check_version(head: &Parts, generation: Generation) -> Result<(), Error> {
    let header = head.headers.get(VERSION_HEADER).map(|value| String::from_utf8_lossy(value.as_bytes()));
    let query = || {
        let mut pairs = url::form_urlencoded::parse(head.uri.query()?.as_bytes());
        pairs.find(|(key, _)| key.eq_ignore_ascii_case(VERSION_HEADER)).map(|(_, value)| value)
    };
    match header.or_else(query) {
        Some(version) if !version.is_empty() && Generation::of_version(&version) != Some(generation) => {
            let reason = format!("this method belongs to A2A {}, not {version:?}", generation.version());
            Err(ErrorKind::VersionNotSupported.because(reason))
        }
        _ => Ok(()),
    }
}

fn parse<'a, T: Deserialize<'a>>(params: Option<&'a RawValue>) -> Result<T, Error> {
    serde_json::from_str(params.map_or("{}", RawValue::get))
        .map_err(|error| ErrorKind::InvalidParams.because(format!("invalid params: {error}")))
}

fn no_webhooks() -> Error {
    ErrorKind::PushNotSupported.because("this agent does not call webhooks; stream or poll instead")
}
