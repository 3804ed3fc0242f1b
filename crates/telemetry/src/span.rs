//! One timed piece of a trace. Nothing is formatted or allocated unless spans are recorded.

use std::fmt::Display;
use std::sync::OnceLock;

use opentelemetry::KeyValue;
use opentelemetry::trace::{SpanKind, Status, TraceContextExt, Tracer};
use opentelemetry_sdk::trace::SdkTracer;

use crate::Trace;

/// Other agents choose some values, such as their names and their tasks' ids.
const LONGEST_VALUE: usize = 256;

static TRACER: OnceLock<SdkTracer> = OnceLock::new();

/// Only the first call in a process counts.
pub fn record_spans_with(tracer: SdkTracer) {
    TRACER.get_or_init(|| tracer);
}

/// Ends when it is dropped. It must never be given a prompt, an answer or a secret.
pub struct Span {
    trace: Trace,
    is_recorded: bool,
}

impl Trace {
    /// Starts a span at this place, or as the root of a new trace.
    pub fn span(self, kind: SpanKind, name: impl Display) -> Span {
        let Some(tracer) = TRACER.get() else { return Span { trace: self, is_recorded: false } };
        let span = tracer.span_builder(bounded(name)).with_kind(kind).start_with_context(tracer, &self.0);
        Span { trace: Self(self.0.with_span(span)), is_recorded: true }
    }
}

impl Span {
    /// The place for what happens inside this span.
    pub fn trace(&self) -> &Trace {
        &self.trace
    }

    pub fn set(&self, key: &'static str, value: impl Display) {
        if self.is_recorded {
            self.trace.0.span().set_attribute(KeyValue::new(key, bounded(value)));
        }
    }

    pub fn count(&self, key: &'static str, value: u64) {
        if self.is_recorded {
            self.trace.0.span().set_attribute(KeyValue::new(key, i64::try_from(value).unwrap_or(i64::MAX)));
        }
    }

    /// Takes the kind of failure and not its message, which may quote the user.
    pub fn fail(&self, kind: impl Display) {
        if self.is_recorded {
            self.set("error.type", kind);
            self.trace.0.span().set_status(Status::error(""));
        }
    }

    /// Ends it before it is dropped.
    pub fn end(&mut self) {
        if std::mem::take(&mut self.is_recorded) {
            self.trace.0.span().end();
        }
    }
}

impl Drop for Span {
    fn drop(&mut self) {
        self.end();
    }
}

fn bounded(value: impl Display) -> String {
    value.to_string().chars().take(LONGEST_VALUE).collect()
}
