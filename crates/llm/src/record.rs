//! What is recorded of one call, retries included: its span, its metrics and its tokens.

use std::time::Instant;

use telemetry::{Metric, Span, SpanKind, Trace};

use crate::{ErrorKind, ModelSpec, Provider, Usage, meter};

const CALLS: Metric = Metric("llm_calls_total", "Model calls, each with its retries.");
const DURATION: Metric = Metric("llm_call_duration_seconds", "A model call, up to the end of its answer.");
const RETRIES: Metric = Metric("llm_retries_total", "Requests to a model that were made again.");
const TOKENS: Metric = Metric("llm_tokens_total", "Tokens as the provider counted them.");

/// Written out when it is dropped, so that a call that is abandoned counts too.
pub(crate) struct Record {
    spec: ModelSpec,
    span: Span,
    began: Instant,
    usage: Option<Usage>,
    pub retries: u32,
    pub ending: Option<Result<(), ErrorKind>>,
}

impl Record {
    pub(crate) fn begin(spec: &ModelSpec) -> Self {
        let span = Trace::current().span(SpanKind::Client, format_args!("chat {}", spec.name()));
        span.set("gen_ai.operation.name", "chat");
        span.set("gen_ai.provider.name", conventional_name(spec.provider()));
        span.set("gen_ai.request.model", spec.name());
        Self { spec: spec.clone(), span, began: Instant::now(), usage: None, retries: 0, ending: None }
    }

    pub(crate) fn trace(&self) -> &Trace {
        self.span.trace()
    }

    /// An attempt that failed may have been charged for too.
    pub(crate) fn attempt_used(&mut self, usage: Option<Usage>) {
        if let Some(usage) = usage {
            self.usage = Some(self.usage.unwrap_or_default().plus(usage));
            meter::add(usage);
        }
    }
}

impl Drop for Record {
    fn drop(&mut self) {
        let (provider, model) = (("provider", self.spec.provider().name()), ("model", self.spec.name()));
        let result = match self.ending {
            Some(Ok(())) => "Ok".into(),
            Some(Err(kind)) => format!("{kind:?}"),
            None => "Abandoned".into(),
        };
        if let Some(Err(_)) = self.ending {
            self.span.fail(&result);
        }
        self.span.count("llm.retries", self.retries.into());
        CALLS.counter(&[provider, model, ("result", &result)]).increment(1);
        DURATION.histogram(&[provider, model]).record(self.began.elapsed());
        RETRIES.counter(&[provider, model]).increment(self.retries.into());
        let Some(usage) = self.usage else { return };
        for (kind, attribute, tokens) in [
            ("input", "gen_ai.usage.input_tokens", usage.input_tokens),
            ("output", "gen_ai.usage.output_tokens", usage.output_tokens),
        ] {
            self.span.count(attribute, tokens);
            TOKENS.counter(&[provider, model, ("type", kind)]).increment(tokens);
        }
    }
}

/// As OpenTelemetry's GenAI conventions spell it.
fn conventional_name(provider: Provider) -> &'static str {
    match provider {
        Provider::Gemini => "gcp.gemini",
        Provider::Azure => "azure.ai.openai",
        Provider::Mistral => "mistral_ai",
        Provider::Xai => "x_ai",
        other => other.name(),
    }
}
