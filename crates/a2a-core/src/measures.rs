//! One agent's metrics, registered once so that a request only adds to them.

use telemetry::{Counter, Gauge, Histogram, Metric};

use crate::error::Error;
use crate::model::TaskState::{self, *};
use crate::wire::{Generation, Method};

const REQUESTS: Metric = Metric("a2a_requests_total", "A2A calls answered, or streams opened.");
const SETTLED: Metric =
    Metric("a2a_tasks_settled_total", "Tasks that ended or began to wait for their caller.");
const WORKING: Metric = Metric("a2a_tasks_working", "Tasks that this process is working on.");
const DURATION: Metric =
    Metric("a2a_task_duration_seconds", "Work on a task, up to its ending or a question.");
const STREAMS: Metric = Metric("a2a_streams_open", "Streams that callers are reading.");
pub(crate) const STORE_ERRORS: Metric = Metric("a2a_store_errors_total", "Store operations that failed.");

pub(crate) struct Measures {
    agent: String,
    answered: Vec<(Method, Counter)>,
    settled: [(TaskState, Counter); 6],
    pub working: Gauge,
    pub duration: Histogram,
    pub streams: Gauge,
}

impl Measures {
    pub(crate) fn new(agent: &str) -> Self {
        let label = ("agent", agent);
        STORE_ERRORS.counter(&[]).increment(0);
        Self {
            agent: agent.into(),
            answered: Method::routes()
                .map(|(method, ..)| (method, requests(agent, Some(method), "OK")))
                .collect(),
            settled: [Completed, Failed, Canceled, Rejected, InputRequired, AuthRequired]
                .map(|state| (state, SETTLED.counter(&[label, ("state", state.names().0)]))),
            working: WORKING.gauge(&[label]),
            duration: DURATION.histogram(&[label]),
            streams: STREAMS.gauge(&[label]),
        }
    }

    /// The method is not known of a request that was refused before it was read.
    pub(crate) fn request(&self, method: Option<Method>, refusal: Option<&Error>) {
        match refusal {
            None => add_one(&self.answered, method),
            Some(error) => requests(&self.agent, method, error.kind.spelling().status).increment(1),
        }
    }

    pub(crate) fn task_became(&self, state: TaskState) {
        add_one(&self.settled, Some(state));
    }
}

fn requests(agent: &str, method: Option<Method>, result: &str) -> Counter {
    let method = method.and_then(|method| method.name(Generation::V1)).unwrap_or("unknown");
    REQUESTS.counter(&[("agent", agent), ("method", method), ("result", result)])
}

fn add_one<K: PartialEq>(counters: &[(K, Counter)], key: Option<K>) {
    if let Some((_, counter)) = counters.iter().find(|(known, _)| Some(known) == key.as_ref()) {
        counter.increment(1);
    }
}
