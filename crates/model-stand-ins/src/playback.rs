//! Plays a [`Reply`] as an HTTP response.

use std::{io, time::Duration};

use async_stream::stream;
use axum::{
    body::{Body, Bytes},
    response::Response,
};
use futures::{Stream, StreamExt, stream};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use crate::{
    Reply,
    ledger::CloseWatch,
    reply::{Ending, Step},
    wire::Wire,
};

/// Lets the text before a disconnection leave the server's buffer.
const TIME_TO_FLUSH: Duration = Duration::from_millis(50);

pub(crate) fn respond(
    reply: Reply,
    wire: Box<dyn Wire>,
    watch: CloseWatch,
    stop: CancellationToken,
) -> Response {
    let status = reply.status.as_ref().map_or(200, |(status, _)| *status);
    let content_type = if status == 200 { wire.content_type() } else { "application/json" };
    let head = Response::builder().status(status).header("content-type", content_type);
    let head = reply.headers.iter().fold(head, |head, (name, value)| head.header(name, value));
    let body = match &reply.status {
        Some((_, message)) => {
            watch.played_out();
            let body = reply.raw_body.clone().unwrap_or_else(|| wire.error_body(status, message).to_string());
            Body::from_stream(stream::iter(split_inside_a_character(Ok(body))))
        }
        None => {
            let frames = frames(reply, wire, watch).take_until(stop.cancelled_owned());
            Body::from_stream(frames.flat_map(|frame| stream::iter(split_inside_a_character(frame))))
        }
    };
    head.body(body).expect("a valid status and valid headers in the reply")
}

fn frames(reply: Reply, wire: Box<dyn Wire>, watch: CloseWatch) -> impl Stream<Item = io::Result<String>> {
    stream! {
        yield Ok(wire.opening());
        let mut said = String::new();
        for step in reply.steps {
            let pause = match step {
                Step::Pause(pause) => pause,
                Step::Text(text) => {
                    said.push_str(&text);
                    yield Ok(wire.text(&text));
                    reply.pace
                }
            };
            if !pause.is_zero() {
                sleep(pause).await;
            }
        }
        let last = match reply.ending {
            Ending::Finished => Ok(wire.finish(None, &said)),
            Ending::Stopped(stop) => Ok(wire.finish(Some(&stop), &said)),
            Ending::Error(message) => Ok(wire.frame(wire.error_body(500, &message))),
            Ending::Unfinished => Ok(String::new()),
            Ending::Stalled => std::future::pending().await,
            Ending::Disconnected => {
                sleep(TIME_TO_FLUSH).await;
                Err(io::ErrorKind::ConnectionAborted.into())
            }
        };
        watch.played_out();
        yield last;
    }
}

/// Networks cut anywhere, so every frame that has a multi-byte character is cut inside the first.
fn split_inside_a_character(frame: io::Result<String>) -> Vec<io::Result<Bytes>> {
    let mut rest = match frame {
        Ok(frame) => Bytes::from(frame),
        Err(error) => return vec![Err(error)],
    };
    let cut = rest.iter().position(|byte| !byte.is_ascii()).map_or(0, |first| first + 1);
    [rest.split_to(cut), rest].into_iter().filter(|part| !part.is_empty()).map(Ok).collect()
}
