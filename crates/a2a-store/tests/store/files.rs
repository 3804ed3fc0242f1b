//! The SQLite file: private, and unharmed by what can go wrong around it.

use std::path::Path;

use a2a_core::TaskState;
use a2a_store::{Database, Location};
use futures::future::join_all;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, SqliteConnection};

use crate::contract::{head, opening, status};
use crate::{LEASE, Site};

fn path(site: &Site) -> &Path {
    let Location::Sqlite(path) = &site.location else { panic!("not a file") };
    path
}

async fn meddle(site: &Site, sql: &'static str) -> SqliteConnection {
    let mut connection = SqliteConnectOptions::new().filename(path(site)).connect().await.unwrap();
    sqlx::raw_sql(sql).execute(&mut connection).await.unwrap();
    connection
}

async fn refusal(location: &Location) -> String {
    Database::open(location, LEASE).await.err().unwrap().to_string()
}

#[cfg(unix)]
#[tokio::test]
async fn many_may_create_it_at_once_and_only_its_user_can_read_it() {
    use std::os::unix::fs::PermissionsExt;

    let site = Site::new("sqlite");
    let _open = join_all((0..8).map(|_| site.open())).await;
    let folder = path(&site).parent().unwrap();
    let files: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(files.len(), 4, "{files:?}");
    for file in files.iter().map(|file| file.as_path()).chain([folder]) {
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o077, 0, "{file:?}");
    }
}

#[tokio::test]
async fn one_from_a_newer_release_and_one_that_is_no_database_are_refused_untouched() {
    let site = Site::new("sqlite");
    site.open().await.close().await;
    let future = "INSERT INTO a2a_migrations (version, description, success, checksum, execution_time) VALUES (999, 'x', 1, x'00', 0)";
    meddle(&site, future).await.close().await.unwrap();
    let newer = std::fs::read(path(&site)).unwrap();
    for (bytes, words) in [(newer, "newer release"), (b"Dear diary, ".repeat(500), "is damaged")] {
        std::fs::write(path(&site), &bytes).unwrap();
        let said = refusal(&site.location).await;
        assert!(said.contains(words) && said.contains("tasks 100%.db"), "{said}");
        assert!(std::fs::read(path(&site)).unwrap() == bytes);
    }
}

#[tokio::test]
async fn a_lock_held_by_another_program_is_named_and_harms_nothing() {
    let site = Site::new("sqlite");
    let (store, head) = (site.open().await.tasks(&site.agent, None), head(None));
    store.create(&head, &opening("go")).await.unwrap();
    let holder = meddle(&site, "BEGIN EXCLUSIVE").await;
    let said = store.append(&head.id, 2, &[status(TaskState::Completed)]).await.unwrap_err().to_string();
    assert!(said.contains("is locked by another program"), "{said}");
    holder.close().await.unwrap();
    store.append(&head.id, 2, &[status(TaskState::Completed)]).await.unwrap();
}

#[tokio::test]
async fn a_log_with_a_piece_missing_is_an_error_and_not_a_shorter_answer() {
    let site = Site::new("sqlite");
    let (store, head) = (site.open().await.tasks(&site.agent, None), head(None));
    store.create(&head, &opening("go")).await.unwrap();
    for version in [2, 3] {
        store.append(&head.id, version, &[status(TaskState::Working)]).await.unwrap();
    }
    meddle(&site, "DELETE FROM a2a_batches WHERE version = 2").await;
    assert!(store.load(&head.id).await.unwrap_err().to_string().contains("is damaged"));
}

#[tokio::test]
async fn a_database_that_is_down_is_named_without_its_password() {
    let said = refusal(&"postgres://me:hunter2@127.0.0.1:1/trips?password=hunter2".parse().unwrap()).await;
    assert!(said.contains("127.0.0.1:1/trips cannot be reached") && !said.contains("hunter2"), "{said}");
}

#[tokio::test]
async fn a_damaged_task_is_still_listed_beside_the_others() {
    let site = Site::new("sqlite");
    let database = site.open().await;
    for text in ["spoiled", "sound"] {
        database.tasks(&site.agent, None).create(&head(None), &opening(text)).await.unwrap();
    }
    meddle(&site, "UPDATE a2a_batches SET entries = '[{' WHERE entries LIKE '%spoiled%'").await;
    let listed = database.list(&site.agent).await.unwrap();
    assert_eq!(listed.iter().map(|task| task.message.text()).collect::<Vec<_>>(), ["(damaged)", "sound"]);
}
