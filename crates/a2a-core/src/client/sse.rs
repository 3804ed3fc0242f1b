//! The data of each event in a `text/event-stream` body, within a size limit.

use std::io;

use eventsource_stream::{EventStreamError, Eventsource};
use futures::{Stream, StreamExt, TryStreamExt, future};
use tokio_util::codec::{FramedRead, LinesCodec, LinesCodecError};
use tokio_util::io::StreamReader;

use super::ClientError;

/// The event parser has no limit, rereads an unfinished line with every network chunk, and panics
/// on a byte-order mark. So it is fed whole, counted lines.
pub(super) fn data(
    response: reqwest::Response,
    limit: usize,
) -> impl Stream<Item = Result<String, ClientError>> {
    let url = response.url().clone();
    let too_large = ClientError::TooLarge { what: "an event from the agent", limit };
    let body = StreamReader::new(response.bytes_stream().map_err(io::Error::other));
    let mut event_bytes = 0;
    let lines = FramedRead::new(body, LinesCodec::new_with_max_length(limit)).map(move |line| match line {
        Ok(mut line) => {
            event_bytes = if line.is_empty() { 0 } else { event_bytes + line.len() };
            line.push('\n');
            match line.trim_start_matches('\u{feff}') {
                _ if event_bytes > limit => Err(too_large.clone()),
                rest if rest.len() < line.len() => Ok(rest.to_owned()),
                _ => Ok(line),
            }
        }
        Err(LinesCodecError::MaxLineLengthExceeded) => Err(too_large.clone()),
        Err(LinesCodecError::Io(error)) => {
            Err(ClientError::Disconnected { url: url.to_string(), cause: error.to_string() })
        }
    });
    lines.eventsource().try_filter(|event| future::ready(!event.data.is_empty())).map(|event| match event {
        Ok(event) => Ok(event.data),
        Err(EventStreamError::Transport(error)) => Err(error),
        Err(error) => Err(ClientError::Incompatible(format!("the agent's stream is not valid: {error}"))),
    })
}
