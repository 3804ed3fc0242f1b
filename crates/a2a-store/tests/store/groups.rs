//! Writes that arrive together share a transaction, and each still has its own fate.

use std::time::Duration;

use a2a_core::TaskState;
use a2a_core::store::*;
use futures::future::join_all;
use sqlx::{Connection, PgConnection};

use crate::Site;
use crate::contract::{head, opening, status};

crate::on_stores!(
    [
        sqlite,
        #[ignore = "needs PostgreSQL"]
        postgres
    ],
    [
        a_stale_write_does_not_fail_its_neighbours,
        a_write_that_the_database_refuses_does_not_fail_its_neighbours,
        of_two_processes_that_write_to_the_same_tasks_one_wins_each,
        there_is_news_of_another_processs_writes_only,
    ]
);

async fn working(store: &dyn TaskStore, count: usize) -> Vec<TaskHead> {
    let create = async |_| {
        let head = head(None);
        assert_eq!(store.create(&head, &opening("go")).await.unwrap(), Created::New);
        head
    };
    join_all((0..count).map(create)).await
}

async fn a_stale_write_does_not_fail_its_neighbours(site: Site) {
    let store = site.open().await.tasks(&site.agent, None);
    let (heads, ending) = (working(&*store, 200).await, [status(TaskState::Completed)]);
    let writes = heads.iter().zip([2, 1, 3].into_iter().cycle()).map(async |(head, version)| {
        let result = store.append(&head.id, version, &ending).await;
        let stored = store.entries_after(&head.id, 2).await.unwrap();
        match result {
            Ok(()) => assert_eq!((version, &stored[..]), (2, &ending[..])),
            Err(error) => assert!(matches!(error, StoreError::Stale) && version != 2 && stored.is_empty()),
        }
    });
    join_all(writes).await;
}

async fn a_write_that_the_database_refuses_does_not_fail_its_neighbours(site: Site) {
    let store = site.open().await.tasks(&site.agent, None);
    let taken = working(&*store, 1).await.remove(0);
    let (heads, first) = ([head(None), taken, head(None)], opening("again"));
    let results = join_all(heads.iter().map(|head| store.create(head, &first))).await;
    assert_eq!(results.iter().map(Result::is_ok).collect::<Vec<_>>(), [true, false, true]);
    for (head, text) in heads.iter().zip(["again", "go", "again"]) {
        assert_eq!(store.load(&head.id).await.unwrap().unwrap().task().history[0].text(), text);
    }
}

async fn of_two_processes_that_write_to_the_same_tasks_one_wins_each(site: Site) {
    let (a, b) = (site.open().await.tasks(&site.agent, None), site.open().await.tasks(&site.agent, None));
    let heads = working(&*a, 150).await;
    let (completed, canceled) = ([status(TaskState::Completed)], [status(TaskState::Canceled)]);
    let (by_a, by_b) = tokio::join!(
        join_all(heads.iter().map(|head| a.append(&head.id, 2, &completed))),
        join_all(heads.iter().rev().map(|head| b.append(&head.id, 2, &canceled))),
    );
    for (head, results) in heads.iter().zip(by_a.into_iter().zip(by_b.into_iter().rev())) {
        let winner = match results {
            (Ok(()), Err(StoreError::Stale)) => &completed,
            (Err(StoreError::Stale), Ok(())) => &canceled,
            results => panic!("{results:?}"),
        };
        assert_eq!(a.entries_after(&head.id, 2).await.unwrap(), winner);
    }
}

async fn there_is_news_of_another_processs_writes_only(site: Site) {
    let (a, b) = (site.open().await.tasks(&site.agent, None), site.open().await.tasks(&site.agent, None));
    let (heads, note) = (working(&*a, 2).await, [status(TaskState::Working)]);
    let news = async || a.shared().unwrap().news().await.unwrap();
    news().await;
    a.append(&heads[0].id, 2, &note).await.unwrap();
    assert!(matches!(news().await, News::Of(ids) if !ids.contains(&heads[0].id)));
    // The first notifications may come before anyone listens.
    for version in 2.. {
        b.append(&heads[1].id, version, &note).await.unwrap();
        match news().await {
            News::Of(ids) if !ids.contains(&heads[1].id) => {
                tokio::time::sleep(Duration::from_millis(20)).await
            }
            _ => break,
        }
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_row_that_is_locked_on_postgres_holds_up_only_its_own_write() {
    let site = Site::new("postgres");
    let store = site.open().await.tasks(&site.agent, None);
    let (heads, ending) = (working(&*store, 10).await, [status(TaskState::Completed)]);
    let mut other = PgConnection::connect(&std::env::var("TEST_POSTGRES_URL").unwrap()).await.unwrap();
    let mut holding = other.begin().await.unwrap();
    let lock = sqlx::query("SELECT id FROM a2a_tasks WHERE id = $1 FOR UPDATE").bind(heads[0].id.as_str());
    lock.execute(&mut *holding).await.unwrap();

    let neighbours = async {
        let results = join_all(heads[1..].iter().map(|head| store.append(&head.id, 2, &ending))).await;
        assert!(results.iter().all(Result::is_ok), "{results:?}");
        holding.rollback().await.unwrap();
    };
    tokio::join!(store.append(&heads[0].id, 2, &ending), neighbours).0.unwrap();
}
