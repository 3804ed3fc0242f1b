//! The loop's limits and recovery, which are the same for every provider.

use std::sync::Arc;

use futures::TryStreamExt;
use llm::{ErrorKind, Prompt, Usage};
use model_stand_ins::{INPUT_TOKENS, OUTPUT_TOKENS, Reply};
use serde_json::json;

use crate::{support::*, toolbox::*};

fn asking(tool: &str, city: &str) -> Reply {
    Reply::default().calling(tool, json!({ "city": city }))
}

/// The answer, and each request's text.
async fn converse(scene: &Scene, tools: &Toolbox, prompt: impl Into<Prompt>) -> (String, Vec<String>) {
    let answer = scene.model().with_tools(tools.clone()).complete(prompt).await.expect(scene.spec);
    (answer.text, scene.server.requests().into_iter().map(|request| request.prompt).collect())
}

fn offers_tools(scene: &Scene) -> Vec<bool> {
    scene.server.requests().iter().map(|request| request.body.contains("Looks up")).collect()
}

#[tokio::test]
async fn results_of_parallel_and_later_calls_reach_the_model() {
    for_every_case(async |case| {
        let both = Reply::words("Looking.")
            .calling("weather", r#"{"city":"東京"}"#)
            .calling("weather", r#"{"city":"Oslo"}"#);
        let scene = case.playing([both, asking("weather", "Lima"), Reply::words("All sunny.")]).await;
        let answer = scene.model().with_tools(Toolbox::default()).complete("Weather?").await.expect(case.0);

        assert_eq!(answer.text, "Looking.\n\nAll sunny.", "{case:?}");
        assert_eq!(
            answer.usage,
            Some(Usage { input_tokens: 3 * INPUT_TOKENS, output_tokens: 3 * OUTPUT_TOKENS })
        );
        assert_says(&scene.server.requests()[2].prompt, "Weather?\nLooking.\nsunny in 東京\nsunny in Oslo\n");
        assert!(scene.server.requests()[2].prompt.ends_with("sunny in Lima"), "{case:?}");
    })
    .await;
}

#[tokio::test]
async fn mistakes_and_errors_go_back_to_the_model() {
    for_every_case(async |case| {
        let mistakes = asking("fail", "Oslo").calling("guess", "{}").calling("weather", r#"{"city": "Os"#);
        let (scene, tools) = (case.playing([mistakes, Reply::words("Sorry.")]).await, Toolbox::default());
        let (_, prompts) = converse(&scene, &tools, "Weather?").await;

        assert_says(&prompts[1], "the station is closed");
        assert_says(&prompts[1], "there is no tool \"guess\"; the tools are weather, fail");
        assert_says(&prompts[1], "the arguments are not a JSON object");
        assert_eq!(tools.calls(), ["fail"], "{case:?}");
    })
    .await;
}

#[tokio::test]
async fn a_call_in_an_answer_that_is_not_whole_is_not_run() {
    let call = json!({ "index": 0, "id": "a", "function": { "name": "weather", "arguments": "{}" } });
    let chunk = json!({ "choices": [{ "delta": { "tool_calls": [call] }, "finish_reason": "length" }] });
    let (scene, tools) =
        (OPENAI.playing([Reply::raw(200, format!("data: {chunk}\n\n"))]).await, Toolbox::default());
    assert!(scene.model().with_tools(tools.clone()).complete("Weather?").await.unwrap_err().is_cut_off());
    assert!(tools.calls().is_empty());
}

#[tokio::test]
async fn at_the_last_round_the_model_must_answer_without_tools() {
    let mut scene = ANTHROPIC
        .playing([asking("weather", "Oslo"), asking("weather", "Lima"), Reply::words("Done.")])
        .await;
    scene.options.tool_rounds = 2;
    let (text, prompts) = converse(&scene, &Toolbox::default(), "Weather?").await;

    assert_eq!((text.as_str(), offers_tools(&scene)), ("Done.", vec![true, true, false]));
    for words in ["sunny in Oslo", "sunny in Lima", "the limit is reached"] {
        assert_says(&prompts[2], words);
    }
}

#[tokio::test]
async fn a_model_that_calls_for_ever_fails() {
    let (scene, tools) = (OPENAI.playing([asking("weather", "Oslo")]).await, Toolbox::default());
    let error = scene.model().with_tools(tools.clone()).complete("Weather?").await.unwrap_err();
    assert_eq!((error.kind(), tools.calls().len()), (ErrorKind::ToolCall, 8));
}

#[tokio::test]
async fn too_many_calls_and_too_long_a_result_are_owned_up_to() {
    let many = (0..17)
        .fold(Reply::default(), |reply, _| reply.calling("weather", json!({ "city": "京".repeat(99) })));
    let (mut scene, tools) = (OPENAI.playing([many, Reply::words("Done.")]).await, Toolbox::default());
    scene.options.tool_result_bytes = 13;
    let (_, prompts) = converse(&scene, &tools, "Weather?").await;

    assert_says(&prompts[1], "sunny in 京\n[Cut off: only the first 12 of 306 bytes are shown.]");
    assert_says(&prompts[1], "at most 16 can be called at once");
    assert_eq!(tools.calls().len(), 16);
}

#[tokio::test]
async fn a_slow_call_is_stopped_by_either_time_limit() {
    for (each, total, still_has_tools) in [(1, 300, true), (300, 2, false)] {
        let mut scene = OPENAI.playing([asking("hang", "Oslo"), Reply::words("No luck.")]).await;
        (scene.options.tool_timeout_seconds, scene.options.tool_total_seconds) = (each, total);
        let (_, prompts) = converse(&scene, &Toolbox::default(), "Weather?").await;
        assert_says(&prompts[1], "the tool was stopped after");
        assert_eq!(offers_tools(&scene), [true, still_has_tools]);
    }
}

#[tokio::test]
async fn a_dropped_answer_stops_its_calls_and_goes_on_from_the_journal() {
    // The second model of a pair finishes what the first began.
    for (first, second) in [(GEMINI, GEMINI), (ANTHROPIC, ANTHROPIC), (XAI, ANTHROPIC), (ANTHROPIC, XAI)] {
        let both = Reply::words("Looking.").calling("weather", r#"{"city":"Oslo"}"#).calling("hang", "{}");
        let (scene, tools, journal) = (first.playing([both]).await, Toolbox::default(), Notebook::default());
        let model = scene.model().with_tools(tools.clone());
        let idle = Arc::strong_count(&tools.hanging);
        tokio::select! {
            _ = model.stream_with_journal("Weather?".into(), &journal).try_collect::<String>() => panic!("it ended"),
            () = tools.hanging.notified() => {}
        }
        assert_eq!(Arc::strong_count(&tools.hanging), idle);

        let mut scene = second.playing([Reply::words("Sunny.")]).await;
        scene.options.tool_timeout_seconds = 1;
        let answer = scene.model().with_tools(tools.clone()).stream_with_journal("Weather?".into(), &journal);
        assert_eq!(answer.try_collect::<String>().await.unwrap(), "Looking.\n\nSunny.");
        assert_eq!(tools.calls(), ["weather", "hang", "hang"]);
        assert_says(&scene.server.requests()[0].prompt, "Looking.\nsunny in Oslo");
    }
}

#[tokio::test]
async fn a_schema_is_never_sent_beside_tools() {
    let (prompt, fitting) =
        (Prompt::new("Warm?").schema(json!({ "required": ["warm"] })), r#"{"warm": true}"#);
    let call = Reply::words("Looking.").calling("weather", r#"{"city":"Oslo"}"#);
    let scene = OPENAI.playing([call.clone(), Reply::words("It is."), Reply::words(fitting)]).await;
    let (text, prompts) = converse(&scene, &Toolbox::default(), prompt.clone()).await;

    let has_schema = scene.server.requests().into_iter().map(|request| request.body.contains("json_schema"));
    assert_eq!(
        (offers_tools(&scene), has_schema.collect()),
        (vec![true, true, false], vec![false, false, true])
    );
    assert_eq!(text, fitting);
    assert_says(&prompts[2], "sunny in Oslo");

    let scene = OPENAI.playing([call, Reply::words(fitting)]).await;
    let (text, prompts) = converse(&scene, &Toolbox::default(), prompt).await;
    assert_eq!((text.as_str(), prompts.len()), (fitting, 2));
}

#[tokio::test]
async fn names_are_made_portable_and_distinct() {
    let scene = OPENAI.playing([asking("b_2_dotted_name", "Oslo"), Reply::words("Done.")]).await;
    let [a, b] = ["a", "b"].map(|name| Toolbox { name, ..Toolbox::default() });
    scene.model().with_tools(a.clone()).with_tools(b.clone()).complete("Weather?").await.unwrap();
    assert_eq!((a.calls(), b.calls()), (vec![], vec!["2.dotted-name".to_owned()]));
}

#[tokio::test]
async fn tools_that_cannot_be_listed_cost_no_model_call() {
    let scene = OPENAI.answering().await;
    let model = scene.model().with_tools(Toolbox { is_down: true, ..Toolbox::default() });
    let error = model.complete("Weather?").await.unwrap_err();
    assert_eq!((error.kind(), scene.server.requests().len()), (ErrorKind::ToolsUnavailable, 0));
    assert_says(error, "the shed is locked");
}
