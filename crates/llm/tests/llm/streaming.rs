use std::time::Duration;

use futures::{StreamExt, TryStreamExt};
use llm::{Completion, ErrorKind};
use model_stand_ins::{Protocol, Reply};

use crate::support::*;

#[tokio::test]
async fn japanese_cut_inside_characters_arrives_whole_with_token_counts() {
    for_every_case(|case| async move {
        let scene = case.playing([Reply::words("サマルカンド へ ようこそ 🕌")]).await;
        let mut answer = scene.model().stream("旅行");
        let pieces: Vec<String> = (&mut answer).try_collect().await.unwrap();
        assert_eq!(pieces, ["サマルカンド ", "へ ", "ようこそ ", "🕌"], "{case:?}");
        assert_eq!(answer.usage(), USAGE, "{case:?}");
        assert!(answer.next().await.is_none());
        assert!(!scene.server.requests()[0].closed_early, "{case:?}");
    })
    .await;
}

#[tokio::test]
async fn the_smaller_providers_answer_through_genai() {
    for spec in ["deepseek/a", "groq/a", "mistral/a", "openrouter/org/a:free", "together/org/a", "xai/a"] {
        let scene = Case(spec, Protocol::OpenAi).answering().await;
        assert_eq!(scene.model().spec().provider().library(), "genai");
        let completion = scene.model().complete("Hello").await.unwrap();
        assert_eq!(completion, Completion { text: "fine".into(), usage: USAGE }, "{spec}");
        assert_eq!(scene.server.requests()[0].json()["model"], spec.split_once('/').unwrap().1);
    }
}

#[tokio::test]
async fn text_comes_before_the_end_and_dropping_the_answer_closes_the_connection() {
    for_every_case(|case| async move {
        let scene = case.playing([Reply::words("first").stall()]).await;
        let model = scene.model();
        let mut answer = model.stream("Hello");
        assert_eq!(answer.next().await.unwrap().unwrap(), "first");
        assert!(!scene.server.requests()[0].closed_early, "{case:?}");
        drop(answer);
        assert!(scene.server.closed_early_within(Duration::from_secs(5)).await, "{case:?}");
    })
    .await;
}

#[tokio::test]
async fn a_model_that_never_begins_times_out() {
    for_every_case(|case| async move {
        let mut scene = case.playing([Reply::words("").stall()]).await;
        scene.options.timeout_seconds = 2;
        let (_, error) = scene.failure().await;
        assert_eq!((error.kind(), scene.server.requests().len()), (ErrorKind::Timeout, 1), "{error}");
        assert_says(error, "llm.timeout_seconds");
    })
    .await;
}

#[tokio::test]
async fn the_idle_timeout_counts_silence_and_not_the_whole_answer() {
    for_every_case(|case| async move {
        let mut scene =
            case.playing([Reply::words("a b c d e f g").paced(Duration::from_millis(400)).stall()]).await;
        scene.options.idle_timeout_seconds = 2;
        let (text, error) = scene.failure().await;
        assert_eq!((text.as_str(), error.kind()), ("a b c d e f g", ErrorKind::Timeout), "{error}");
        assert_says(error, "llm.idle_timeout_seconds");
    })
    .await;
}
