use std::{fmt, str::FromStr};

use crate::{Provider, SetupError};

/// A model, written `PROVIDER/NAME`. The name is the provider's own and may hold `/` and `:`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ModelSpec {
    provider: Provider,
    name: String,
}

impl ModelSpec {
    pub fn provider(&self) -> Provider {
        self.provider
    }

    pub fn name(&self) -> &str {
        &self.name
    }
}

impl FromStr for ModelSpec {
    type Err = SetupError;

    fn from_str(text: &str) -> Result<Self, SetupError> {
        match text.trim().split_once('/') {
            Some((provider, name)) if !name.is_empty() && !name.contains(char::is_whitespace) => {
                Ok(Self { provider: provider.parse()?, name: name.to_owned() })
            }
            _ => Err(SetupError::new(format!(
                "{text:?} is not a model; write PROVIDER/NAME, where PROVIDER is one of {}",
                Provider::all_names()
            ))),
        }
    }
}

impl fmt::Display for ModelSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.provider, self.name)
    }
}
