//! Each generation's JSON Schema.

use std::collections::HashMap;
use std::path::Path;

use a2a_core::{Generation, Method};
use boon::{Compiler, SchemaIndex};
use serde_json::{Value, json};

use crate::Checked;
use crate::exchange::Exchange;
use crate::operation::Operation;

const VERSIONS: [(&str, Generation); 4] = [
    ("0.1.0", Generation::V0_1),
    ("0.2.6", Generation::V0_3),
    ("0.3.0", Generation::V0_3),
    ("1.0.0", Generation::V1),
];

pub(crate) struct Schemas {
    compiled: boon::Schemas,
    /// By version and name.
    definitions: HashMap<(&'static str, String), SchemaIndex>,
}

impl Schemas {
    pub(crate) fn read(folder: &Path) -> Checked<Self> {
        let mut schemas = Self { compiled: boon::Schemas::new(), definitions: HashMap::new() };
        let mut compiler = Compiler::new();
        compiler.enable_format_assertions();
        for (version, generation) in VERSIONS {
            let file = folder.join(format!("a2a-v{version}.json"));
            let text =
                std::fs::read(&file).map_err(|error| format!("cannot read {}: {error}", file.display()))?;
            let mut schema: Value = serde_json::from_slice(&text)?;
            let key = if generation == Generation::V0_1 { "$defs" } else { "definitions" };
            let named = schema[key].as_object().ok_or("a schema with no definitions")?.clone();
            let names: Vec<_> = named.keys().map(|name| name.replace(' ', "")).collect();
            schema[key] = names.iter().zip(named.into_values()).collect();
            make_references_local(&mut schema);
            let url = format!("schema:///{version}");
            compiler.add_resource(&url, schema)?;
            for name in names {
                let index = compiler.compile(&format!("{url}#/{key}/{name}"), &mut schemas.compiled)?;
                schemas.definitions.insert((version, name), index);
            }
            if schemas.validate(version, "Task", &json!({ "id": "t", "status": { "status": 1 } })).is_ok() {
                return Err(format!("the {version} schema lets anything pass").into());
            }
        }
        Ok(schemas)
    }

    pub(crate) fn check_request(&self, exchange: &Exchange, protocol: &str) -> Checked {
        let Some((operation, generation)) = Operation::of(&exchange.request, protocol) else { return Ok(()) };
        match (exchange.request.json(), generation) {
            (Value::Null, _) => Ok(()),
            (body, Generation::V1) => {
                self.check(generation, operation.params, body.get("params").unwrap_or(&body))
            }
            // 0.1's list of all requests leaves this one out.
            (body, Generation::V0_1) if operation.method == Method::Stream => {
                self.check(generation, "SendTaskStreamingRequest", &body)
            }
            (body, _) => self.check_since_introduced(operation, generation, "A2ARequest", &body),
        }
    }

    pub(crate) fn check_response(&self, exchange: &Exchange, protocol: &str) -> Checked {
        let operation = Operation::of(&exchange.request, protocol);
        let is_rpc = exchange.request.rpc_method().is_some();
        exchange.response.documents()?.iter().try_for_each(|body| match operation {
            // The 1.0 schema has no errors.
            Some((_, Generation::V1)) if body.get("error").is_some() => Ok(()),
            Some((operation, generation @ Generation::V1)) => self.check(
                generation,
                operation.response(generation),
                if is_rpc { &body["result"] } else { body },
            ),
            Some((operation, generation)) if is_rpc => {
                self.check_since_introduced(operation, generation, operation.response(generation), body)
            }
            _ if protocol == "1.0" => self.check(Generation::V1, "AgentCard", body),
            _ => [Generation::V0_1, Generation::V0_3]
                .into_iter()
                .try_for_each(|it| self.check(it, "AgentCard", body)),
        })
    }

    pub(crate) fn check(&self, generation: Generation, name: &str, json: &Value) -> Checked {
        VERSIONS
            .iter()
            .filter(|it| it.1 == generation)
            .try_for_each(|(version, _)| self.validate(version, name, json))
    }

    /// 0.2 has every call of 0.3 but one.
    fn check_since_introduced(
        &self,
        operation: &Operation,
        generation: Generation,
        name: &str,
        json: &Value,
    ) -> Checked {
        match operation.method {
            Method::ExtendedCard => self.validate("0.3.0", name, json),
            _ => self.check(generation, name, json),
        }
    }

    fn validate(&self, version: &'static str, name: &str, json: &Value) -> Checked {
        let index =
            self.definitions.get(&(version, name.into())).ok_or(format!("{version} has no {name}"))?;
        Ok(self
            .compiled
            .validate(json, *index)
            .map_err(|error| format!("{json} is no {name} of {version}: {error:#}"))?)
    }
}

/// 1.0's references name files, such as `lf.a2a.v1.Message.jsonschema.json`.
fn make_references_local(schema: &mut Value) {
    let file =
        schema["$ref"].as_str().and_then(|file| file.strip_suffix(".jsonschema.json")?.rsplit('.').next());
    if let Some(local) = file.map(|name| format!("#/definitions/{name}")) {
        schema["$ref"] = local.into();
    }
    match schema {
        Value::Object(fields) => fields.values_mut().for_each(make_references_local),
        Value::Array(items) => items.iter_mut().for_each(make_references_local),
        _ => {}
    }
}
