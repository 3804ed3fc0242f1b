//! The span and the metrics of one round of a step.

use std::time::Instant;

use a2a_core::TaskState;
use telemetry::{Metric, Span, SpanKind, Trace};

const STEPS: Metric = Metric("workflow_steps_total", "Steps that ended or asked a question.");
const DURATION: Metric = Metric("workflow_step_duration_seconds", "A step, up to its ending or a question.");

/// Records when it is dropped.
pub(crate) struct Stopwatch<'a> {
    step: &'a str,
    began: Instant,
    pub span: Span,
    /// A round that is dropped before it sets this was cut short.
    pub state: TaskState,
}

impl<'a> Stopwatch<'a> {
    pub(crate) fn start(step: &'a str) -> Self {
        let span = Trace::current().span(SpanKind::Internal, format_args!("step {step}"));
        Self { step, began: Instant::now(), span, state: TaskState::Canceled }
    }
}

impl Drop for Stopwatch<'_> {
    fn drop(&mut self) {
        self.span.set("workflow.step.state", self.state);
        if matches!(self.state, TaskState::Failed | TaskState::Rejected) {
            self.span.fail(self.state);
        }
        STEPS.counter(&[("step", self.step), ("state", &self.state.to_string())]).increment(1);
        DURATION.histogram(&[("step", self.step)]).record(self.began.elapsed());
    }
}
