//! The URL and headers of an OpenAI or Azure request.

use async_openai::config::Config;
use reqwest::header::{HeaderMap, HeaderValue};
use secrecy::SecretString;

use crate::{Environment, Provider, SetupError, adapters::Setup};

/// Replaces the library's configurations, which read the process environment.
pub(super) struct Target {
    base: String,
    api_version: Option<String>,
    headers: HeaderMap,
    key: SecretString,
}

impl Target {
    pub(super) fn new(
        Setup { spec, access, .. }: &Setup,
        environment: &Environment,
    ) -> Result<Self, SetupError> {
        let key = access.key.clone();
        let mut wanted = vec![match access.key_variable {
            "AZURE_OPENAI_API_KEY" => ("api-key", access.key_variable, key.clone()),
            variable => ("authorization", variable, key.as_ref().map(|key| format!("Bearer {key}"))),
        }];
        let (mut base, mut api_version) = (access.base().to_owned(), None);
        if spec.provider() == Provider::Azure {
            // The portal shows endpoints both with and without the API's path.
            let prefix = access.url.path().split("/openai").next().unwrap_or_default().trim_end_matches('/');
            api_version = environment.get("OPENAI_API_VERSION").map(str::to_owned);
            base = match api_version {
                Some(_) => format!("{}{prefix}/openai/deployments/{}", access.origin(), spec.name()),
                None => format!("{}{prefix}/openai/v1", access.origin()),
            };
        } else {
            for (header, variable) in
                [("openai-organization", "OPENAI_ORG_ID"), ("openai-project", "OPENAI_PROJECT_ID")]
            {
                wanted.push((header, variable, environment.get(variable).map(str::to_owned)));
            }
        }
        let mut headers = HeaderMap::new();
        for (header, variable, value) in wanted {
            let Some(value) = value else { continue };
            let mut value = HeaderValue::try_from(value).map_err(|_| {
                SetupError::new(format!("{variable} holds a control character; copy it again"))
            })?;
            value.set_sensitive(true);
            headers.insert(header, value);
        }
        Ok(Self { base, api_version, headers, key: key.unwrap_or_default().into() })
    }
}

impl Config for Target {
    fn headers(&self) -> HeaderMap {
        self.headers.clone()
    }

    fn url(&self, path: &str) -> String {
        format!("{}{path}", self.base)
    }

    fn query(&self) -> Vec<(&str, &str)> {
        self.api_version.iter().map(|version| ("api-version", version.as_str())).collect()
    }

    fn api_base(&self) -> &str {
        &self.base
    }

    fn api_key(&self) -> &SecretString {
        &self.key
    }
}
