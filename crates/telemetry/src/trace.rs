//! The W3C trace that a piece of work belongs to.

use http::{HeaderMap, HeaderName, HeaderValue};
use opentelemetry::Context;
use opentelemetry::propagation::{Extractor, Injector, TextMapPropagator};
use opentelemetry::trace::{FutureExt, SpanContext, TraceContextExt, TraceFlags, TraceState, WithContext};
use opentelemetry_sdk::propagation::TraceContextPropagator;
use opentelemetry_sdk::trace::{IdGenerator, RandomIdGenerator};

const PARENT: HeaderName = HeaderName::from_static("traceparent");
const STATE: HeaderName = HeaderName::from_static("tracestate");
/// The standard asks that this much is passed on.
const LONGEST_STATE: usize = 512;

/// A place in a trace, or in none.
#[derive(Clone, Default)]
pub struct Trace(pub(crate) Context);

impl Trace {
    /// That of the nearest [`carry`](Self::carry) around the running future.
    pub fn current() -> Self {
        Self(Context::current())
    }

    /// The caller's. Headers that are not valid are ignored.
    pub fn from_headers(headers: &HeaderMap) -> Self {
        let mut parents = headers.get_all(PARENT).into_iter();
        let (Some(parent), None) = (parents.next(), parents.next()) else { return Self::default() };
        let states: Vec<_> = headers.get_all(STATE).iter().filter_map(|state| state.to_str().ok()).collect();
        Self::parse(parent.to_str().unwrap_or_default(), &states.join(","))
    }

    /// The one in `TRACEPARENT` and `TRACESTATE`, by which a script or a CI job passes its own on.
    pub fn from_environment() -> Self {
        let [parent, state] =
            ["TRACEPARENT", "TRACESTATE"].map(|name| std::env::var(name).unwrap_or_default());
        Self::parse(&parent, &state)
    }

    /// Starts a trace if this is none. It is sampled, since those who are called may export their part.
    pub fn or_new(self) -> Self {
        if self.0.has_active_span() {
            return self;
        }
        let ids = RandomIdGenerator::default();
        let root = SpanContext::new(
            ids.new_trace_id(),
            ids.new_span_id(),
            TraceFlags::SAMPLED,
            false,
            TraceState::NONE,
        );
        Self(self.0.with_remote_span_context(root))
    }

    /// As 32 hex digits.
    pub fn id(&self) -> Option<String> {
        self.0.has_active_span().then(|| self.0.span().span_context().trace_id().to_string())
    }

    /// Makes this the current trace of a future or a stream. Tasks that it spawns do not inherit it.
    pub fn carry<T>(&self, work: T) -> WithContext<T> {
        work.with_context(self.0.clone())
    }

    /// What a request needs in order to continue this trace.
    pub fn headers(&self) -> HeaderMap {
        let mut headers = Outgoing(HeaderMap::new());
        TraceContextPropagator::new().inject_context(&self.0, &mut headers);
        headers.0
    }

    fn parse(parent: &str, state: &str) -> Self {
        // The library would pad ids that are too short, and so join a trace that nobody began.
        let is_hex = |field: &str| field.bytes().all(|byte| byte.is_ascii_hexdigit());
        if !parent
            .split('-')
            .take(4)
            .map(|field| is_hex(field).then_some(field.len()))
            .eq([2, 32, 16, 2].map(Some))
        {
            return Self::default();
        }
        let state = Some(state).filter(|state| (1..=LONGEST_STATE).contains(&state.len()));
        Self(TraceContextPropagator::new().extract_with_context(&Context::new(), &Incoming { parent, state }))
    }
}

struct Incoming<'a> {
    parent: &'a str,
    state: Option<&'a str>,
}

impl Extractor for Incoming<'_> {
    fn get(&self, name: &str) -> Option<&str> {
        if PARENT == name { Some(self.parent) } else { self.state }
    }

    fn keys(&self) -> Vec<&str> {
        vec!["traceparent", "tracestate"]
    }
}

struct Outgoing(HeaderMap);

impl Injector for Outgoing {
    fn set(&mut self, name: &str, value: String) {
        if let Some(value) = HeaderValue::try_from(value).ok().filter(|value| !value.is_empty()) {
            self.0.insert(if PARENT == name { PARENT } else { STATE }, value);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GOOD: &str = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";

    fn passed_on(parents: &[&str], states: &[&str]) -> Vec<String> {
        let named = parents.iter().map(|it| (PARENT, it)).chain(states.iter().map(|it| (STATE, it)));
        let headers = Trace::from_headers(
            &named.map(|(name, it)| (name, HeaderValue::from_bytes(it.as_bytes()).unwrap())).collect(),
        )
        .headers();
        headers.values().map(|value| value.to_str().unwrap().to_owned()).collect()
    }

    #[test]
    fn good_headers_are_passed_on() {
        assert_eq!(passed_on(&[GOOD], &[]), [GOOD]);
        assert_eq!(passed_on(&[GOOD], &["a=1", "b=2"]), [GOOD, "a=1,b=2"]);
        assert_eq!(passed_on(&[&format!("01{}-later", &GOOD[2..])], &[]), [GOOD]);
    }

    #[test]
    fn a_bad_state_is_dropped_alone() {
        for state in ["no equals sign", "é=1", &"key=value,".repeat(60)] {
            assert_eq!(passed_on(&[GOOD], &[state]), [GOOD]);
        }
    }

    #[test]
    fn a_bad_parent_is_ignored() {
        let zeroes = format!("00-{:032}-{:016}-01", 0, 1);
        let (signed, unknown) = (GOOD.replace("-0a", "-+a"), format!("ff{}", &GOOD[2..]));
        for parent in ["", "é", "00-1-1-01", &GOOD.to_uppercase(), &GOOD[..52], &zeroes, &signed, &unknown] {
            assert!(passed_on(&[parent], &["a=1"]).is_empty(), "{parent}");
        }
        assert!(passed_on(&[GOOD, GOOD], &[]).is_empty());
    }
}
