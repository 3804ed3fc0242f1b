//! What an agent says about itself.

use serde::{Deserialize, Serialize};

use super::Metadata;
use crate::wire::card::AnyCard;
use crate::wire::read::or_default;

/// A profile, and where and how to reach the agent.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(from = "AnyCard")]
pub struct AgentCard {
    pub profile: Profile,
    /// Best first.
    pub interfaces: Vec<Interface>,
    pub streaming: bool,
    pub webhooks: bool,
    pub has_extended_card: bool,
    /// The ways to authenticate, by name. Any one will do.
    pub security: Vec<(String, SecurityScheme)>,
    /// Each a JWS without its payload.
    pub signatures: Vec<serde_json::Value>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum SecurityScheme {
    Bearer,
    ApiKey {
        header: String,
    },
    /// OAuth and OpenID Connect, which end in a bearer token, and the rest.
    Other,
}

/// The part of the card that an agent's author writes.
#[derive(Debug, Clone, PartialEq)]
pub struct Profile {
    pub name: String,
    pub description: String,
    pub version: String,
    pub skills: Vec<Skill>,
    /// Shown only on the extended card, to callers who have authenticated.
    pub extended_skills: Vec<Skill>,
    /// Media types, which may hold `*`.
    pub input_modes: Vec<String>,
    pub output_modes: Vec<String>,
    pub extensions: Vec<Extension>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Skill {
    pub id: String,
    pub name: String,
    #[serde(deserialize_with = "or_default")]
    pub description: String,
    #[serde(deserialize_with = "or_default")]
    pub tags: Vec<String>,
    #[serde(deserialize_with = "or_default", skip_serializing_if = "Vec::is_empty")]
    pub examples: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Extension {
    pub uri: String,
    #[serde(deserialize_with = "or_default", skip_serializing_if = "String::is_empty")]
    pub description: String,
    #[serde(deserialize_with = "or_default", skip_serializing_if = "Metadata::is_empty")]
    pub params: Metadata,
    /// Callers who do not ask for it are refused.
    #[serde(deserialize_with = "or_default", skip_serializing_if = "std::ops::Not::not")]
    pub required: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Interface {
    pub url: String,
    #[serde(alias = "protocol_binding", alias = "transport")]
    pub protocol_binding: String,
    #[serde(alias = "protocol_version", deserialize_with = "or_default")]
    pub protocol_version: String,
    #[serde(deserialize_with = "or_default", skip_serializing_if = "String::is_empty")]
    pub tenant: String,
}

impl Profile {
    /// An agent that takes and gives plain text.
    pub fn new(name: impl Into<String>, description: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            description: description.into(),
            version: "0.1.0".into(),
            skills: Vec::new(),
            extended_skills: Vec::new(),
            input_modes: vec!["text/plain".into()],
            output_modes: vec!["text/plain".into()],
            extensions: Vec::new(),
        }
    }

    pub fn version(mut self, version: impl Into<String>) -> Self {
        self.version = version.into();
        self
    }

    pub fn skill(mut self, skill: Skill) -> Self {
        self.skills.push(skill);
        self
    }

    pub fn extended_skill(mut self, skill: Skill) -> Self {
        self.extended_skills.push(skill);
        self
    }

    /// Those that a caller asks for are added to its message's `extensions`.
    pub fn extension(mut self, extension: Extension) -> Self {
        self.extensions.push(extension);
        self
    }

    pub fn takes(mut self, media_type: &str) -> Self {
        self.input_modes.push(media_type.into());
        self
    }

    pub fn gives(mut self, media_type: &str) -> Self {
        self.output_modes.push(media_type.into());
        self
    }

    pub fn accepts(&self, media_type: &str) -> bool {
        let media_type = media_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
        self.input_modes.iter().any(|mode| match mode.strip_suffix('*') {
            Some(family) => family == "*/" || media_type.starts_with(family),
            None => mode.eq_ignore_ascii_case(&media_type),
        })
    }
}

impl Skill {
    pub fn new(id: impl Into<String>, name: impl Into<String>, description: impl Into<String>) -> Self {
        let id = id.into();
        // The protocol requires at least one tag.
        let tags = vec![id.clone()];
        Self { id, name: name.into(), description: description.into(), tags, examples: Vec::new() }
    }

    pub fn tags(mut self, tags: &[&str]) -> Self {
        self.tags.extend(tags.iter().map(|&tag| tag.to_owned()));
        self
    }

    pub fn examples(mut self, examples: &[&str]) -> Self {
        self.examples.extend(examples.iter().map(|&example| example.to_owned()));
        self
    }
}
