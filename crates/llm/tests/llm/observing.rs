use std::cell::Cell;

use llm::Usage;
use model_stand_ins::{INPUT_TOKENS, OUTPUT_TOKENS, Reply};
use telemetry::Trace;

use crate::support::*;

#[tokio::test]
async fn every_attempt_carries_the_callers_trace_and_no_other() {
    for_every_case(|case| async move {
        let scene = case.playing([Reply::status(503, "busy"), Reply::words("fine")]).await;
        let trace = Trace::default().or_new();
        trace.carry(scene.text()).await;
        scene.text().await;
        let requests = scene.server.requests();
        let ids: Vec<_> = requests.iter().map(|request| Trace::from_headers(&request.headers).id()).collect();
        assert_eq!(ids, [trace.id(), trace.id(), None], "{case:?}");
    })
    .await;
}

#[tokio::test]
async fn work_that_is_dropped_halfway_reports_its_own_calls_however_they_ended() {
    for_every_case(|case| async move {
        let scene = case.playing([Reply::words("half").cut_off(), Reply::words("fine")]).await;
        let (reported, halfway) = (Cell::new(None), tokio::sync::Notify::new());
        let work = || async {
            scene.failure().await;
            scene.text().await;
            halfway.notify_one();
            std::future::pending().await
        };
        let beside = async {
            halfway.notified().await;
            scene.text().await
        };
        tokio::select! {
            () = llm::metered(work, |total| reported.set(Some(total))) => unreachable!(),
            _ = beside => {}
        }
        let twice = Usage { input_tokens: 2 * INPUT_TOKENS, output_tokens: 2 * OUTPUT_TOKENS };
        assert_eq!(reported.get(), Some(twice), "{case:?}");
    })
    .await;
}
