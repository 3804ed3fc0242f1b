//! Handles to metrics. Making one is a look-up, and using it is an atomic operation.

use metrics::{Counter, Gauge, Histogram, Label};

/// Label values must come from a small set, so never from a caller.
type Labels<'a> = &'a [(&'static str, &'a str)];

/// A name and its help text.
#[derive(Clone, Copy)]
pub struct Metric(pub &'static str, pub &'static str);

impl Metric {
    pub fn counter(self, labels: Labels) -> Counter {
        metrics::describe_counter!(self.0, self.1);
        metrics::counter!(self.0, owned(labels))
    }

    pub fn gauge(self, labels: Labels) -> Gauge {
        metrics::describe_gauge!(self.0, self.1);
        metrics::gauge!(self.0, owned(labels))
    }

    /// For durations, in seconds.
    pub fn histogram(self, labels: Labels) -> Histogram {
        metrics::describe_histogram!(self.0, self.1);
        metrics::histogram!(self.0, owned(labels))
    }
}

fn owned(labels: Labels) -> Vec<Label> {
    labels.iter().map(|&(key, value)| Label::new(key, value.to_owned())).collect()
}

/// Adds one to a gauge until it is dropped.
pub struct Held(Gauge);

impl Held {
    pub fn new(gauge: &Gauge) -> Self {
        gauge.increment(1);
        Self(gauge.clone())
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.0.decrement(1);
    }
}
