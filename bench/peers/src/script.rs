//! The little language of the `scripted` example: `N[:MS[:BYTES]]`, or `sleep`.

use std::time::Duration;

use futures::Stream;

pub const USAGE: &str = "send N[:MS[:BYTES]], or sleep";

#[derive(Default)]
pub struct Script {
    sleeps: bool,
    chunks: usize,
    pause: Duration,
    bytes: usize,
}

pub struct Chunk {
    pub number: usize,
    pub text: String,
    pub is_last: bool,
}

impl Script {
    pub fn parse(message: &str) -> Option<Self> {
        let script = message.trim_end().lines().last()?.trim();
        if script == "sleep" {
            return Some(Self { sleeps: true, ..Self::default() });
        }
        let numbers: Vec<usize> = script.splitn(3, ':').map(|it| it.parse().ok()).collect::<Option<_>>()?;
        let nth = |index: usize| numbers.get(index).copied().unwrap_or(0);
        let pause = Duration::from_millis(nth(1) as u64);
        Some(Self { sleeps: false, chunks: nth(0), pause, bytes: nth(2) })
    }

    pub fn is_burst(&self) -> bool {
        self.pause.is_zero()
    }

    pub fn play(self) -> impl Stream<Item = Chunk> + Send {
        async_stream::stream! {
            if self.sleeps {
                tokio::time::sleep(Duration::from_secs(60)).await;
            }
            for number in 0..self.chunks {
                if number > 0 && !self.pause.is_zero() {
                    tokio::time::sleep(self.pause).await;
                }
                tokio::task::coop::consume_budget().await;
                let mut text = format!("chunk-{number:09} ");
                text.extend(std::iter::repeat_n(' ', self.bytes.saturating_sub(text.len())));
                yield Chunk { number, text, is_last: number + 1 == self.chunks };
            }
        }
    }
}
