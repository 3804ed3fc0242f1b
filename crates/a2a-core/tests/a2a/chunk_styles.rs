//! However an agent cuts its answer up, the client holds it whole and once.

use a2a_core::client::Update;
use a2a_core::{Client, Message, TaskState};
use serde_json::{Value, json};

use crate::foreign::*;

const WHOLE: &str = "サマルカンドへ行く";

/// The text as a screen would build it from the updates, which must also be the answer's.
pub(crate) async fn screen(client: &Client, request: &str) -> String {
    let mut call = client.call(Message::user(request));
    let mut shown = String::new();
    while let Some(update) = call.next().await.unwrap() {
        match update {
            Update::Text(more) => shown.push_str(&more),
            Update::Rewrite(whole) => shown = format!("rewritten: {whole}"),
            Update::Note(_) => {}
        }
    }
    assert_eq!(call.answer().state(), TaskState::Completed);
    assert_eq!(shown.trim_start_matches("rewritten: "), call.answer().text());
    shown
}

fn named(name: &str, text: &str) -> Value {
    let mut artifact = artifact(name, text);
    artifact["name"] = json!(name);
    chunk(artifact, false)
}

#[tokio::test]
async fn every_style_gives_the_same_text() {
    let set = |id, text| chunk(artifact(id, text), false);
    let add = |text| chunk(artifact("a", text), true);
    let done = || status("completed", None);
    let cases = [
        ("appended", vec![task("submitted", &[]), set("a", "サマル"), add("カンドへ"), add("行く"), done()]),
        ("appended from the start", vec![add("サマル"), add("カンドへ行く"), done()]),
        ("an artifact per chunk", vec![set("1", "サマル"), set("2", "カンドへ行く"), set("3", ""), done()]),
        ("numbered artifacts", vec![named("part-9", "サマル"), named("part-10", "カンドへ行く"), done()]),
        ("then a replacement", vec![set("a", "サマル"), add("カンドへ行く"), set("a", WHOLE), done()]),
        ("growing replacements", vec![set("a", "サマル"), set("a", "サマルカンド"), set("a", WHOLE), done()]),
        ("then the whole task", vec![set("a", "サマル"), task("completed", &[artifact("z", WHOLE)])]),
        ("then an empty task", vec![set("a", WHOLE), task("completed", &[])]),
        (
            "amid notes",
            vec![status("working", Some("Hm")), set("a", WHOLE), status("completed", Some("Done"))],
        ),
        ("in the last status", vec![status("working", Some("Hm")), status("completed", Some(WHOLE))]),
        (
            "in notes alone",
            vec![status("working", Some("サマル")), status("working", Some("カンドへ行く")), done()],
        ),
        ("a bare message", vec![message(WHOLE)]),
    ];
    for (style, script) in cases {
        let agent = foreign(true, move |_, _| stream(events(&script))).await;
        assert_eq!(screen(&agent.client().await, "go").await, WHOLE, "{style}");
    }
}

#[tokio::test]
async fn a_different_replacement_wins_and_separate_documents_stay_apart() {
    let revised = [named("a", "Bukhara"), named("a", "Khiva"), status("completed", None)];
    let agent = foreign(true, move |_, _| stream(events(&revised))).await;
    assert_eq!(screen(&agent.client().await, "go").await, "rewritten: Khiva");

    let documents = [named("summary", "Short."), named("details", "Long."), status("completed", None)];
    let agent = foreign(true, move |_, _| stream(events(&documents))).await;
    assert_eq!(screen(&agent.client().await, "go").await, "Short.\n\nLong.");
}

#[tokio::test]
async fn a_stream_cut_at_every_byte_with_a_byte_order_mark_is_read_whole() {
    let body = format!(
        "\u{feff}: hello\n\n{}",
        events(&[chunk(artifact("a", WHOLE), false), status("completed", None)])
    );
    let agent = foreign(true, move |_, _| {
        let bytes = body.clone().into_bytes().into_iter().map(|byte| Ok::<_, std::io::Error>(vec![byte]));
        stream(axum::body::Body::from_stream(futures::stream::iter(bytes)))
    })
    .await;
    assert_eq!(screen(&agent.client().await, "go").await, WHOLE);
}
