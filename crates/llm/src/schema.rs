//! Checks an answer against its schema, because servers may ignore one without saying so.

use boon::{Compiler, SchemaIndex, Schemas, SchemeUrlLoader};
use serde_json::Value;

use crate::{ErrorKind, fault::Fault};

const LOCATION: &str = "urn:llm:answer";

pub(crate) struct SchemaCheck {
    schemas: Schemas,
    root: SchemaIndex,
    text: String,
}

impl SchemaCheck {
    pub(crate) fn new(schema: &Value) -> Result<Self, Fault> {
        let invalid = |error| Fault::new(ErrorKind::Rejected, format!("invalid JSON schema: {error:#}"));
        let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
        // The default loader would follow a `$ref` into the file system.
        compiler.use_loader(Box::new(SchemeUrlLoader::new()));
        compiler.add_resource(LOCATION, schema.clone()).map_err(invalid)?;
        let root = compiler.compile(LOCATION, &mut schemas).map_err(invalid)?;
        Ok(Self { schemas, root, text: String::new() })
    }

    pub(crate) fn fits(schema: &Value, text: &str) -> bool {
        Self::new(schema).and_then(|check| Self { text: text.to_owned(), ..check }.verdict()).is_ok()
    }

    pub(crate) fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub(crate) fn verdict(self) -> Result<(), Fault> {
        let answer = serde_json::from_str(&self.text)
            .map_err(|error| Fault::new(ErrorKind::SchemaMismatch, format!("not JSON: {error}")))?;
        self.schemas
            .validate(&answer, self.root)
            .map_err(|error| Fault::new(ErrorKind::SchemaMismatch, error.causes.first().unwrap_or(&error)))
    }
}
