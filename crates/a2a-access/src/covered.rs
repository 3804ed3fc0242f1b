//! The part of a card that its signature covers: the fields that 1.0 knows, less the empty ones.
//! That is what the official SDKs sign, since they read a card into protobuf first.

use serde_json::{Map, Value};

#[derive(Clone, Copy)]
enum Shape {
    Any,
    /// A boolean that protobuf leaves out when it is false.
    Flag,
    /// Keys that are kept whatever they hold, and keys with a shape of their own.
    Object(&'static [&'static str], &'static [(&'static str, Shape)]),
    /// An object whose keys are names.
    Named(&'static Shape),
}
use Shape::*;

const CARD: Shape = Object(
    &[
        "name",
        "description",
        "version",
        "documentationUrl",
        "iconUrl",
        "defaultInputModes",
        "defaultOutputModes",
    ],
    &[
        ("supportedInterfaces", Object(&["url", "protocolBinding", "protocolVersion", "tenant"], &[])),
        ("provider", Object(&["organization", "url"], &[])),
        (
            "capabilities",
            Object(&["streaming", "pushNotifications", "extendedAgentCard"], &[("extensions", EXTENSION)]),
        ),
        ("securitySchemes", Named(&SCHEME)),
        ("securityRequirements", Any),
        ("skills", SKILL),
    ],
);
const EXTENSION: Shape = Object(&["uri", "description", "params"], &[("required", Flag)]);
const SKILL: Shape = Object(
    &["id", "name", "description", "tags", "examples", "inputModes", "outputModes", "securityRequirements"],
    &[],
);
const SCHEME: Shape = Object(
    &[
        "apiKeySecurityScheme",
        "httpAuthSecurityScheme",
        "oauth2SecurityScheme",
        "openIdConnectSecurityScheme",
        "mtlsSecurityScheme",
    ],
    &[],
);

/// In the canonical form of RFC 8785.
pub(crate) fn payload(card: &Value) -> String {
    serde_json_canonicalizer::to_string(&keep(card, CARD)).expect("a JSON value has only finite numbers")
}

fn keep(value: &Value, shape: Shape) -> Option<Value> {
    match (value, shape) {
        (Value::Null, _) | (Value::Bool(false), Flag) => None,
        (Value::String(text), _) if text.is_empty() => None,
        (Value::Array(items), _) => {
            let kept: Vec<_> = items.iter().filter_map(|item| keep(item, shape)).collect();
            (!kept.is_empty()).then(|| kept.into())
        }
        (Value::Object(fields), _) => {
            let field = |(key, value): (&String, _)| Some((key.clone(), keep(value, shape.of(key)?)?));
            let kept: Map<_, _> = fields.iter().filter_map(field).collect();
            (!kept.is_empty()).then(|| kept.into())
        }
        _ => Some(value.clone()),
    }
}

impl Shape {
    fn of(self, key: &str) -> Option<Self> {
        match self {
            Any | Flag => Some(Any),
            Named(shape) => Some(*shape),
            Object(plain, _) if plain.contains(&key) => Some(Any),
            Object(_, shaped) => shaped.iter().find(|(name, _)| *name == key).map(|(_, shape)| *shape),
        }
    }
}
