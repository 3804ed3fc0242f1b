//! Agent cards: read in any generation, written as one document that all of them accept.

use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};

use super::read::or_default;
use super::{Generation, binding};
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
    #[serde(alias = "security_schemes")]
    security_schemes: Option<Metadata>,
    signatures: Option<Vec<Value>>,
    url: Option<String>,
    #[serde(alias = "preferred_transport")]
    preferred_transport: Option<String>,
    #[serde(alias = "additional_interfaces")]
    additional_interfaces: Option<Vec<Interface>>,
    supports_authenticated_extended_card: Option<bool>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Capabilities {
    #[serde(deserialize_with = "or_default")]
    streaming: bool,
    #[serde(alias = "push_notifications", deserialize_with = "or_default")]
    push_notifications: bool,
    #[serde(alias = "extended_agent_card", deserialize_with = "or_default")]
    extended_agent_card: bool,
    #[serde(deserialize_with = "or_default", skip_serializing_if = "Vec::is_empty")]
    extensions: Vec<Extension>,
}

impl From<AnyCard> for AgentCard {
    fn from(card: AnyCard) -> Self {
        // Only cards from before 1.0 have a `url`, whatever their `protocolVersion` claims.
        let legacy = card.url.map(|url| Interface {
            url,
            protocol_binding: card.preferred_transport.unwrap_or_else(|| binding::JSON_RPC.into()),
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
            extended_skills: Vec::new(),
            input_modes: card.default_input_modes.unwrap_or_default(),
            output_modes: card.default_output_modes.unwrap_or_default(),
            extensions: capabilities.extensions,
        };
        Self {
            profile,
            interfaces,
            streaming: capabilities.streaming,
            webhooks: capabilities.push_notifications,
            has_extended_card: capabilities.extended_agent_card
                || card.supports_authenticated_extended_card == Some(true),
            security: card
                .security_schemes
                .iter()
                .flatten()
                .map(|(name, scheme)| (name.clone(), read_scheme(scheme)))
                .collect(),
            signatures: card.signatures.unwrap_or_default(),
        }
    }
}

fn read_scheme(scheme: &Value) -> SecurityScheme {
    let (http, key) = (scheme.get("httpAuthSecurityScheme"), scheme.get("apiKeySecurityScheme"));
    let is_bearer =
        http.unwrap_or(scheme)["scheme"].as_str().is_some_and(|name| name.eq_ignore_ascii_case("bearer"));
    let key = key.unwrap_or(scheme);
    match key["name"].as_str().filter(|_| key["location"] == "header" || key["in"] == "header") {
        Some(header) => SecurityScheme::ApiKey { header: header.into() },
        None if is_bearer => SecurityScheme::Bearer,
        None => SecurityScheme::Other,
    }
}

impl AgentCard {
    /// The card with 1.0's keys alone. This is what a signature covers, since 1.0 clients drop the rest.
    pub fn current_json(&self) -> Value {
        let profile = &self.profile;
        let capabilities = Capabilities {
            streaming: self.streaming,
            push_notifications: self.webhooks,
            extended_agent_card: self.has_extended_card,
            extensions: profile.extensions.clone(),
        };
        let mut card = json!({
            "name": profile.name,
            "description": profile.description,
            "version": profile.version,
            "supportedInterfaces": self.interfaces,
            "capabilities": capabilities,
            "defaultInputModes": profile.input_modes,
            "defaultOutputModes": profile.output_modes,
            "skills": profile.skills,
        });
        if !self.security.is_empty() {
            card["securityRequirements"] = self
                .security
                .iter()
                .map(|(name, _)| json!({ "schemes": { name: { "list": [] } } }))
                .collect();
        }
        for (name, scheme) in &self.security {
            card["securitySchemes"][name] = match scheme {
                SecurityScheme::Bearer => json!({ "httpAuthSecurityScheme": { "scheme": "bearer" } }),
                SecurityScheme::ApiKey { header } => {
                    json!({ "apiKeySecurityScheme": { "location": "header", "name": header } })
                }
                SecurityScheme::Other => json!({}),
            };
        }
        if !self.signatures.is_empty() {
            card["signatures"] = json!(self.signatures);
        }
        card
    }

    fn add_legacy_keys(&self, card: &mut Value, interface: &Interface) {
        card["url"] = json!(interface.url);
        card["preferredTransport"] = json!(interface.protocol_binding);
        card["protocolVersion"] = json!("0.3.0");
        card["supportsAuthenticatedExtendedCard"] = json!(self.has_extended_card);
        card["capabilities"]["stateTransitionHistory"] = json!(true);
        // Both spellings in one object is the only form that every client reads rightly.
        let mut early_names = Vec::new();
        for (name, scheme) in &self.security {
            let (early_name, keys) = match scheme {
                SecurityScheme::Bearer => ("Bearer", vec![("type", "http"), ("scheme", "bearer")]),
                SecurityScheme::ApiKey { header } => {
                    ("ApiKey", vec![("type", "apiKey"), ("in", "header"), ("name", header)])
                }
                SecurityScheme::Other => continue,
            };
            early_names.push(early_name);
            keys.into_iter().for_each(|(key, value)| card["securitySchemes"][name][key] = value.into());
        }
        if !self.security.is_empty() {
            card["security"] = self.security.iter().map(|(name, _)| json!({ name: [] })).collect();
            card["authentication"] = json!({ "schemes": early_names });
        }
    }
}

/// A 1.0 card, plus the keys that earlier clients require if it has an interface for them.
impl Serialize for AgentCard {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut card = self.current_json();
        if let Some(legacy) =
            self.interfaces.iter().find(|it| it.protocol_version == Generation::V0_3.version())
        {
            self.add_legacy_keys(&mut card, legacy);
        }
        card.serialize(serializer)
    }
}
