//! What the libraries record about their work. Where it goes is for the program's `main` to say.
//!
//! A [`Trace`] follows a future and travels in HTTP headers, whether or not anything is exported.
//! A [`Span`] is recorded only after [`record_spans_with`], and a [`Metric`] only if a recorder was
//! installed before its handle was made.
//!
//! ```
//! use telemetry::{SpanKind, Trace};
//!
//! # async fn example(work: impl Future<Output = ()>) {
//! let span = Trace::current().span(SpanKind::Internal, "step planner");
//! span.trace().carry(work).await;
//! # }
//! ```

mod metric;
mod span;
mod trace;

pub use metric::{Held, Metric};
pub use metrics::{Counter, Gauge, Histogram};
pub use opentelemetry::trace::SpanKind;
pub use span::{Span, record_spans_with};
pub use trace::Trace;
