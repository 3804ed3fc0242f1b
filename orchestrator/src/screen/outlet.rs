//! A thread that writes to the terminal. A reader that stalls, such as a paused pager, must not stop
//! the runtime that stores the run and listens for Ctrl-C.

use std::io::{self, Write};
use std::sync::mpsc;

use tokio::sync::oneshot;

use super::text;

/// One queue for both streams keeps them in order.
pub(super) enum Output {
    Answer(String),
    Aside(String),
}

pub(super) struct Outlet {
    queue: mpsc::Sender<Output>,
    failure: oneshot::Receiver<io::Error>,
    /// Closed when the thread has written everything.
    done: oneshot::Receiver<()>,
}

impl Outlet {
    pub(super) fn new() -> Self {
        let ((queue, outputs), (fail, failure), (finish, done)) =
            (mpsc::channel(), oneshot::channel(), oneshot::channel());
        std::thread::spawn(move || {
            let (mut fail, _finish) = (Some(fail), finish);
            for output in outputs {
                match output {
                    Output::Aside(text) => _ = io::stderr().write_all(text.as_bytes()),
                    Output::Answer(text) => {
                        _ = text::write_out(&text).map_err(|error| fail.take().map(|fail| fail.send(error)))
                    }
                }
            }
        });
        Self { queue, failure, done }
    }

    pub(super) fn send(&self, output: Output) {
        self.queue.send(output).expect("the thread lasts as long as the queue");
    }

    pub(super) fn is_broken(&self) -> bool {
        !self.failure.is_empty()
    }

    /// Waits for everything to be written, or for Ctrl-C.
    pub(super) async fn close(mut self) -> io::Result<()> {
        drop(self.queue);
        tokio::select! {
            _ = self.done => self.failure.try_recv().map_or(Ok(()), Err),
            () = agent_host::stop_signal() => Err(io::ErrorKind::Interrupted.into()),
        }
    }
}
