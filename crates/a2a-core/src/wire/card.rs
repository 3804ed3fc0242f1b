//! Agent cards: read in any generation, written as one document that all of them accept.

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

use super::read::or_default;
use super::write::object;
use super::{Generation, JSONRPC_BINDING};
use crate::model::*;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct AnyCard {
    name: String,
    description: Option<String>,
    version: Option<String>,
    capabilities: Option<Capabilities>,
    skills: Option<Vec<Skill>>,
    #[serde(alias = "default_input_modes")]
    default_input_modes: Option<Vec<String>>,
    #[serde(alias = "default_output_modes")]
    default_output_modes: Option<Vec<String>>,
    #[serde(alias = "supported_interfaces")]
    supported_interfaces: Option<Vec<Interface>>,
    url: Option<String>,
    #[serde(alias = "preferred_transport")]
    preferred_transport: Option<String>,
    #[serde(alias = "additional_interfaces")]
    additional_interfaces: Option<Vec<Interface>>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Capabilities {
    #[serde(deserialize_with = "or_default")]
    streaming: bool,
    #[serde(deserialize_with = "or_default", skip_serializing_if = "Vec::is_empty")]
    extensions: Vec<Extension>,
}

impl From<AnyCard> for AgentCard {
    fn from(card: AnyCard) -> Self {
        // Only cards from before 1.0 have a `url`, whatever their `protocolVersion` claims.
        let legacy = card.url.map(|url| Interface {
            url,
            protocol_binding: card.preferred_transport.unwrap_or_else(|| JSONRPC_BINDING.into()),
            ..Interface::default()
        });
        let interfaces = match card.supported_interfaces {
            Some(interfaces) if !interfaces.is_empty() => interfaces,
            _ => (legacy.into_iter().chain(card.additional_interfaces.unwrap_or_default()))
                .map(|interface| Interface {
                    protocol_version: Generation::V0_3.version().into(),
                    ..interface
                })
                .collect(),
        };
        let capabilities = card.capabilities.unwrap_or_default();
        let profile = Profile {
            name: card.name,
            description: card.description.unwrap_or_default(),
            version: card.version.unwrap_or_default(),
            skills: card.skills.unwrap_or_default(),
            input_modes: card.default_input_modes.unwrap_or_default(),
            output_modes: card.default_output_modes.unwrap_or_default(),
            extensions: capabilities.extensions,
        };
        Self { profile, interfaces, streaming: capabilities.streaming }
    }
}

/// A 1.0 card plus the keys that earlier clients require.
impl Serialize for AgentCard {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let profile = &self.profile;
        let legacy = self.interfaces.iter().find(|it| it.protocol_version == Generation::V0_3.version());
        object!(serializer, {
            "name" => profile.name,
            "description" => profile.description,
            "version" => profile.version,
            "supportedInterfaces" => self.interfaces,
            "capabilities" => Capabilities { streaming: self.streaming, extensions: profile.extensions.clone() },
            "defaultInputModes" => profile.input_modes,
            "defaultOutputModes" => profile.output_modes,
            "skills" => profile.skills,
            "url" if legacy.is_some() => legacy.map(|it| &it.url),
            "preferredTransport" if legacy.is_some() => legacy.map(|it| &it.protocol_binding),
            "protocolVersion" if legacy.is_some() => "0.3.0",
        })
    }
}
