//! Group commit: the writes that wait at one moment share a transaction, which costs little more
//! than one of them would. No write is held back for company.

use std::collections::HashSet;
use std::sync::{Arc, Weak};
use std::time::Duration;

use sqlx::pool::PoolConnection;
use sqlx::{Any, Connection};
use tokio::sync::{mpsc, oneshot};

use crate::database::{Sql, in_time};
use crate::fault::{Fault, UNREACHABLE};
use crate::write::{self, Write};

const MOST_IN_A_GROUP: usize = 64;
/// A larger write would hold its neighbours up, and might fill the disk under them.
const MOST_BYTES_IN_COMPANY: usize = 256 * 1024;
/// After this long, the next group goes ahead on another connection if there is one.
const PATIENCE: Duration = Duration::from_millis(5);
/// A group does not wait for one row that another replica has locked.
const BEGIN_GROUP_ON_POSTGRES: &str = "BEGIN; SET LOCAL lock_timeout = '100ms'";

pub(crate) type Queue = mpsc::UnboundedSender<Waiting>;

/// Each has a caller who awaits it, which bounds the queue.
pub(crate) struct Waiting {
    write: Write,
    reply: oneshot::Sender<Reply>,
}

enum Reply {
    Done(Result<bool, Fault>),
    /// Nothing was written, perhaps because of a neighbour.
    TryAlone(Write),
}

enum Failure {
    /// A statement failed, so nothing was written.
    OfSomeWrite(Fault),
    OfAll(Fault),
}

impl Sql {
    /// Returns once the write is committed, with `false` if it was refused.
    pub(crate) async fn commit(&self, mut write: Write) -> Result<bool, Fault> {
        if write.batch.len() <= MOST_BYTES_IN_COMPANY {
            let (reply, replied) = oneshot::channel();
            let _ = self.writes.send(Waiting { write, reply });
            let abandoned = |_| Fault { what: UNREACHABLE, detail: "the write was abandoned".into() };
            match replied.await.map_err(abandoned)? {
                Reply::Done(result) => return result,
                Reply::TryAlone(returned) => write = returned,
            }
        }
        match self.transact(self.pool.acquire().await?, &[&write]).await {
            Ok(taken) => Ok(!taken.is_empty()),
            Err(Failure::OfSomeWrite(fault) | Failure::OfAll(fault)) => Err(fault),
        }
    }

    async fn transact(
        &self,
        mut connection: PoolConnection<Any>,
        writes: &[&Write],
    ) -> Result<HashSet<String>, Failure> {
        let begin = match (self.is_postgres(), writes.len()) {
            (true, 1) => "BEGIN",
            (true, _) => BEGIN_GROUP_ON_POSTGRES,
            (false, _) => "BEGIN IMMEDIATE",
        };
        let of_all = |error: sqlx::Error| Failure::OfAll(error.into());
        let mut transaction = connection.begin_with(begin).await.map_err(of_all)?;
        let taken = write::apply(self, &mut transaction, writes).await.map_err(Failure::OfSomeWrite)?;
        transaction.commit().await.map_err(of_all)?;
        Ok(taken)
    }
}

/// Ends when the database is dropped.
pub(crate) async fn keep_committing(sql: Weak<Sql>, mut queue: mpsc::UnboundedReceiver<Waiting>) {
    while let Some(first) = queue.recv().await
        && let Some(sql) = sql.upgrade()
    {
        // Tasks that are ready to run get to add their writes.
        tokio::task::yield_now().await;
        let connection = sql.pool.acquire().await;
        let waiting = std::iter::once(first).chain(std::iter::from_fn(|| queue.try_recv().ok()));
        match connection.map_err(Fault::from) {
            Ok(connection) => {
                let committing = tokio::spawn(commit_group(sql, connection, group(waiting)));
                if queue.len() < MOST_IN_A_GROUP {
                    let _ = tokio::time::timeout(PATIENCE, committing).await;
                }
            }
            Err(fault) => waiting.for_each(|it| drop(it.reply.send(Reply::Done(Err(fault.clone()))))),
        }
    }
}

/// Takes at most one write for each task, and none whose caller has given up.
fn group(waiting: impl Iterator<Item = Waiting>) -> Vec<Waiting> {
    let mut group: Vec<Waiting> = Vec::new();
    for next in waiting.filter(|it| !it.reply.is_closed()).take(MOST_IN_A_GROUP) {
        if group.iter().any(|it| it.write.id == next.write.id) {
            let _ = next.reply.send(Reply::TryAlone(next.write));
        } else {
            group.push(next);
        }
    }
    group
}

async fn commit_group(sql: Arc<Sql>, connection: PoolConnection<Any>, group: Vec<Waiting>) {
    let writes: Vec<_> = group.iter().map(|it| &it.write).collect();
    let result = in_time(async { Ok(sql.transact(connection, &writes).await) }).await;
    let (result, had_company) = (result.map_err(Failure::OfAll).flatten(), group.len() > 1);
    for Waiting { write, reply } in group {
        let _ = reply.send(match &result {
            Ok(taken) => Reply::Done(Ok(taken.contains(write.id.as_str()))),
            Err(Failure::OfSomeWrite(_)) if had_company => Reply::TryAlone(write),
            Err(Failure::OfSomeWrite(fault) | Failure::OfAll(fault)) => Reply::Done(Err(fault.clone())),
        });
    }
}
