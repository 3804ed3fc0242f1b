use llm::{Meter, Usage};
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
async fn a_meter_adds_up_its_own_calls_whether_or_not_they_end_well() {
    for_every_case(|case| async move {
        let scene = case.playing([Reply::words("half").cut_off(), Reply::words("fine")]).await;
        let meter = Meter::default();
        assert_eq!(meter.total(), None);
        meter.measure(scene.failure()).await;
        meter.measure(scene.text()).await;
        scene.text().await;
        let twice = Usage { input_tokens: 2 * INPUT_TOKENS, output_tokens: 2 * OUTPUT_TOKENS };
        assert_eq!(meter.total(), Some(twice), "{case:?}");
    })
    .await;
}
