use crate::KEY;

/// The provider that a stand-in plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// Answers in the format it is asked in, COHERE or GENERIC.
    Oci,
    Gemini,
    Anthropic,
    OpenAi,
    Azure,
    Ollama,
}

impl Protocol {
    pub const ALL: [Self; 6] =
        [Self::Oci, Self::Gemini, Self::Anthropic, Self::OpenAi, Self::Azure, Self::Ollama];

    pub(crate) fn model(self) -> &'static str {
        match self {
            Self::Oci => "oci/meta.stand-in",
            Self::Gemini => "gemini/stand-in",
            Self::Anthropic => "anthropic/stand-in",
            Self::OpenAi => "openai/stand-in",
            Self::Azure => "azure/stand-in",
            Self::Ollama => "ollama/stand-in",
        }
    }

    pub(crate) fn routes(self) -> &'static [&'static str] {
        match self {
            Self::Oci => &["/20231130/actions/chat"],
            Self::Gemini => &["/v1beta/models/{model_and_method}"],
            Self::Anthropic => &["/v1/messages"],
            Self::OpenAi => &["/v1/chat/completions"],
            Self::Azure => &["/openai/v1/chat/completions", "/openai/deployments/{name}/chat/completions"],
            Self::Ollama => &["/api/chat"],
        }
    }

    pub(crate) fn variables(self, url: &str) -> Vec<(String, String)> {
        let with_version = format!("{url}/v1");
        let variables: &[(&str, &str)] = match self {
            Self::Oci => {
                &[("OCI_GENAI_ENDPOINT", url), ("OCI_COMPARTMENT_ID", "ocid1.compartment.oc1..standin")]
            }
            // Both names, so that neither can be inherited from the developer's shell.
            Self::Gemini => {
                &[("GOOGLE_GEMINI_BASE_URL", url), ("GEMINI_API_KEY", KEY), ("GOOGLE_API_KEY", KEY)]
            }
            Self::Anthropic => &[("ANTHROPIC_BASE_URL", url), ("ANTHROPIC_API_KEY", KEY)],
            Self::OpenAi => &[("OPENAI_BASE_URL", &with_version), ("OPENAI_API_KEY", KEY)],
            Self::Azure => &[("AZURE_OPENAI_ENDPOINT", url), ("AZURE_OPENAI_API_KEY", KEY)],
            Self::Ollama => &[("OLLAMA_HOST", url), ("OLLAMA_API_KEY", KEY)],
        };
        variables.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect()
    }
}
