use std::{
    fmt,
    pin::Pin,
    task::{Context, Poll, ready},
};

use futures::{Stream, StreamExt, stream::BoxStream};

use crate::{Error, tools::Round};

/// A model's text as it arrives. It is whole only if the stream ends without an error.
///
/// Nothing is sent until it is polled, and dropping it closes the connection.
#[must_use = "nothing is sent until the answer is read"]
pub struct Answer {
    pieces: BoxStream<'static, Result<Piece, Error>>,
    usage: Option<Usage>,
    /// The calls that the answer ended in.
    pub(crate) round: Option<Round>,
}

/// A whole answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    pub text: String,
    pub usage: Option<Usage>,
}

/// Tokens as the provider counted them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub input_tokens: u64,
    pub output_tokens: u64,
}

impl Usage {
    pub(crate) fn plus(self, more: Self) -> Self {
        Self {
            input_tokens: self.input_tokens.saturating_add(more.input_tokens),
            output_tokens: self.output_tokens.saturating_add(more.output_tokens),
        }
    }
}

pub(crate) enum Piece {
    Text(String),
    Usage(Usage),
    Round(Round),
}

impl Answer {
    pub(crate) fn new(pieces: impl Stream<Item = Result<Piece, Error>> + Send + 'static) -> Self {
        Self { pieces: pieces.boxed(), usage: None, round: None }
    }

    /// Known once the stream has ended, also in an error, if the provider reported it.
    pub fn usage(&self) -> Option<Usage> {
        self.usage
    }
}

impl Stream for Answer {
    type Item = Result<String, Error>;

    fn poll_next(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        loop {
            match ready!(self.pieces.poll_next_unpin(cx)?) {
                Some(Piece::Usage(usage)) => self.usage = Some(usage),
                Some(Piece::Round(round)) => self.round = Some(round),
                Some(Piece::Text(text)) => return Poll::Ready(Some(Ok(text))),
                None => return Poll::Ready(None),
            }
        }
    }
}

impl fmt::Debug for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Answer").field("usage", &self.usage).finish_non_exhaustive()
    }
}
