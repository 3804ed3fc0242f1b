//! The process's metrics, kept for Prometheus.

use std::sync::LazyLock;
use std::time::Duration;

use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};

/// Every histogram is of seconds, from an answer out of memory up to the default deadline.
const BUCKETS: [f64; 14] =
    [0.001, 0.005, 0.025, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0, 180.0, 600.0];
const UPKEEP_EVERY: Duration = Duration::from_secs(1);

static RECORDER: LazyLock<PrometheusHandle> = LazyLock::new(|| {
    let recorder =
        PrometheusBuilder::new().set_buckets(&BUCKETS).expect("there are buckets").build_recorder();
    let handle = recorder.handle();
    if metrics::set_global_recorder(recorder).is_err() {
        tracing::warn!("this program has a metrics recorder of its own, so /metrics is empty");
    }
    handle
});

/// Handles that were made before this call count nothing.
pub(crate) fn start_recording() {
    LazyLock::force(&RECORDER);
}

pub(crate) fn render() -> String {
    RECORDER.render()
}

/// Samples pile up until they are sorted into buckets, which must not wait for a scrape.
pub(crate) async fn keep_up() -> ! {
    loop {
        tokio::time::sleep(UPKEEP_EVERY).await;
        RECORDER.run_upkeep();
    }
}
