use futures::StreamExt;
use llm::{Environment, Error, Model, Options, Prompt, SetupError, Usage};
use model_stand_ins::{INPUT_TOKENS, OUTPUT_TOKENS, Protocol, Reply, Request, StandIn};

pub(crate) const USAGE: Option<Usage> =
    Some(Usage { input_tokens: INPUT_TOKENS, output_tokens: OUTPUT_TOKENS });

/// A model spec, and the protocol its stand-in speaks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Case(pub &'static str, pub Protocol);

pub(crate) const COHERE: Case = Case("oci/cohere.command", Protocol::Oci);
pub(crate) const GENERIC: Case = Case("oci/meta.llama", Protocol::Oci);
pub(crate) const GEMINI: Case = Case("gemini/flash", Protocol::Gemini);
pub(crate) const ANTHROPIC: Case = Case("anthropic/claude", Protocol::Anthropic);
pub(crate) const OPENAI: Case = Case("openai/gpt", Protocol::OpenAi);
pub(crate) const AZURE: Case = Case("azure/mine", Protocol::Azure);
pub(crate) const OLLAMA: Case = Case("ollama/qwen3:4b", Protocol::Ollama);
pub(crate) const XAI: Case = Case("xai/grok", Protocol::OpenAi);

/// Runs one check over every adapter and format at once.
pub(crate) async fn for_every_case<F: Future<Output = ()>>(check: impl Fn(Case) -> F) {
    futures::future::join_all([COHERE, GENERIC, GEMINI, ANTHROPIC, OPENAI, AZURE, OLLAMA, XAI].map(check))
        .await;
}

pub(crate) fn connect(
    spec: &str,
    options: &Options,
    variables: &[(&str, &str)],
) -> Result<Model, SetupError> {
    Model::connect(&spec.parse()?, options, &variables.iter().copied().collect())
}

/// A stand-in, and the settings with which a model will be connected to it.
pub(crate) struct Scene {
    pub spec: &'static str,
    pub server: StandIn,
    pub options: Options,
    pub variables: Vec<(String, String)>,
}

impl Case {
    pub(crate) async fn playing(self, script: impl IntoIterator<Item = Reply>) -> Scene {
        let Self(spec, protocol) = self;
        let server = StandIn::start(protocol, script).await;
        let mut variables = server.env();
        if protocol == Protocol::OpenAi {
            let provider = spec.split('/').next().unwrap().to_uppercase();
            variables.iter_mut().for_each(|(name, _)| *name = name.replace("OPENAI", &provider));
        }
        Scene {
            spec,
            server,
            options: Options { max_retry_wait_seconds: 0, ..Options::default() },
            variables,
        }
    }

    pub(crate) async fn answering(self) -> Scene {
        self.playing([Reply::words("fine")]).await
    }
}

impl Scene {
    pub(crate) fn set(&mut self, name: &str, value: impl Into<String>) {
        self.variables.push((name.to_owned(), value.into()));
    }

    pub(crate) fn connect(&self) -> Result<Model, SetupError> {
        Model::connect(&self.spec.parse()?, &self.options, &Environment::from_iter(self.variables.clone()))
    }

    pub(crate) fn model(&self) -> Model {
        self.connect().unwrap()
    }

    pub(crate) async fn text(&self) -> String {
        self.model().complete("Hello").await.unwrap().text
    }

    /// The request that a prompt becomes, whatever the answer is.
    pub(crate) async fn request_for(&self, prompt: impl Into<Prompt>) -> Request {
        let outcome = self.model().complete(prompt).await;
        self.server.requests().pop().unwrap_or_else(|| panic!("nothing was sent: {outcome:?}"))
    }

    /// The text that came, and the error after it: one line that names the model.
    pub(crate) async fn failure(&self) -> (String, Error) {
        let mut items: Vec<_> = self.model().stream("Hello").collect().await;
        let error = items.pop().unwrap().expect_err(self.spec);
        let message = error.to_string();
        assert!(message.starts_with(self.spec) && !message.contains(char::is_control), "{message}");
        (items.into_iter().map(Result::unwrap).collect(), error)
    }
}

#[track_caller]
pub(crate) fn assert_says(error: impl ToString, words: &str) {
    let message = error.to_string();
    assert!(message.contains(words), "{words:?} is not in {message:?}");
}
