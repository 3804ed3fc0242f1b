//! What the libraries record about their work. Where it goes is for the program's `main` to say.
//!
//! A [`Trace`] follows a future and travels in HTTP headers, whether or not anything is exported.
//! A [`Span`] is recorded only after [`record_spans_with`], and a [`Metric`] only if a recorder was
//! installed before its handle was made.
//!
//! ```
//! # async fn example() {
//! let run = async {
//!     let step = telemetry::traced("step planner", async { telemetry::Trace::current().id() });
//!     assert_eq!(step.await, telemetry::Trace::current().id());
//! };
//! telemetry::Trace::current().or_new().carry(run).await;
//! # }
//! ```

mod metric;
mod span;
mod trace;

pub use metric::{Held, Metric};
pub use metrics::{Counter, Gauge, Histogram};
pub use opentelemetry::trace::SpanKind;
pub use span::{Span, record_spans_with, traced};
pub use trace::Trace;
