//! ListTasks.

use std::time::Duration;

use a2a_core::*;

use crate::agent::serve;
use crate::way::{Way, refusal, send};

over!(current: filters_narrow_the_list, pages_hold_each_task_once, a_list_is_brief_unless_asked);
over!(earlier_generations_cannot_list: v0_3, v0_1);

/// Four tasks, the latest first. Those at 1 and 3 share a context, and the one at 1 is waiting.
async fn four_tasks(way: Way) -> (Client, Vec<Task>) {
    let (client, mut tasks) = (way.client(&serve().await).await, Vec::new());
    for (text, context) in [("echo", "a b&c"), ("echo", "second"), ("ask", "a b&c"), ("echo", "third")] {
        let message = Message { context_id: Some(context.into()), ..Message::user(text) };
        tasks.insert(0, send(&client, message).await);
        // Status times are whole milliseconds.
        tokio::time::sleep(Duration::from_millis(3)).await;
    }
    (client, tasks)
}

fn ids<'a>(tasks: impl IntoIterator<Item = &'a Task>) -> Vec<TaskId> {
    tasks.into_iter().map(|task| task.id.clone()).collect()
}

async fn filters_narrow_the_list(way: Way) {
    let (client, tasks) = four_tasks(way).await;
    let all = TaskQuery::default;
    let shared = || TaskQuery { context_id: Some("a b&c".into()), ..all() };
    for (query, places) in [
        (all(), &[0, 1, 2, 3][..]),
        (shared(), &[1, 3]),
        (TaskQuery { status: Some(TaskState::InputRequired), ..all() }, &[1]),
        (TaskQuery { status: Some(TaskState::Completed), ..shared() }, &[3]),
        (TaskQuery { status: Some(TaskState::Failed), ..all() }, &[]),
        (TaskQuery { status_timestamp_after: tasks[2].status.timestamp, ..all() }, &[0, 1, 2]),
    ] {
        let page = client.list(&query).await.unwrap();
        assert_eq!(ids(&page.tasks), ids(places.iter().map(|&place| &tasks[place])), "{query:?}");
        assert_eq!((page.total_size, &*page.next_page_token), (places.len(), ""));
    }
}

async fn pages_hold_each_task_once(way: Way) {
    let (client, tasks) = four_tasks(way).await;
    let page = |size, page_token| TaskQuery { page_size: Some(size), page_token, ..TaskQuery::default() };
    let first = client.list(&page(3, None)).await.unwrap();
    assert_eq!((ids(&first.tasks), first.page_size, first.total_size), (ids(&tasks[..3]), 3, 4));
    let last = client.list(&page(3, Some(first.next_page_token))).await.unwrap();
    assert_eq!((ids(&last.tasks), last.total_size, &*last.next_page_token), (ids(&tasks[3..]), 4, ""));
    for query in [page(0, None), page(101, None), page(3, Some("made up".into()))] {
        assert_eq!(refusal(client.list(&query).await).kind, ErrorKind::InvalidParams, "{query:?}");
    }
}

async fn a_list_is_brief_unless_asked(way: Way) {
    let (client, tasks) = four_tasks(way).await;
    let brief = client.list(&TaskQuery { history_length: Some(0), ..TaskQuery::default() }).await.unwrap();
    assert!(brief.tasks.iter().all(|task| task.artifacts.is_empty() && task.history.is_empty()));
    let full = client.list(&TaskQuery { include_artifacts: true, ..TaskQuery::default() }).await.unwrap();
    assert_eq!(full.tasks, tasks);
}

async fn earlier_generations_cannot_list(way: Way) {
    let listed = way.client(&serve().await).await.list(&TaskQuery::default()).await;
    assert_eq!(refusal(listed).kind, ErrorKind::UnsupportedOperation);
}
