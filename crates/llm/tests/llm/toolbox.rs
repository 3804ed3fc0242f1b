//! Tools for the tests, with a record of how they were used.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use futures::future::BoxFuture;
use llm::{Journal, Tool, Tools};
use serde_json::{Map, Value, json};
use tokio::sync::Notify;

#[derive(Clone, Default)]
pub(crate) struct Toolbox {
    pub name: &'static str,
    pub is_down: bool,
    pub calls: Arc<Mutex<Vec<String>>>,
    /// Told when `hang` starts, which holds a clone for as long as it runs.
    pub hanging: Arc<Notify>,
}

impl Toolbox {
    pub(crate) fn calls(&self) -> Vec<String> {
        self.calls.lock().unwrap().clone()
    }
}

impl Tools for Toolbox {
    fn name(&self) -> &str {
        self.name
    }

    fn list(&self) -> BoxFuture<'_, Result<Vec<Tool>, String>> {
        let city = json!({ "type": "string", "description": "Its name" });
        let days = json!({ "anyOf": [{ "type": "integer" }, { "type": "null" }] });
        let parameters =
            json!({ "type": "object", "properties": { "city": city, "days": days }, "required": ["city"] });
        let tool = |name: &str| Tool {
            name: name.into(),
            description: "Looks up".into(),
            parameters: parameters.clone(),
        };
        let tools = ["weather", "fail", "hang", "2.dotted-name"].map(tool).into();
        Box::pin(async { if self.is_down { Err("the shed is locked".into()) } else { Ok(tools) } })
    }

    fn call<'a>(
        &'a self,
        tool: &'a str,
        arguments: Map<String, Value>,
    ) -> BoxFuture<'a, Result<String, String>> {
        self.calls.lock().unwrap().push(tool.to_owned());
        Box::pin(async move {
            match tool {
                "fail" => Err("the station is closed".into()),
                "hang" => {
                    let running = Arc::clone(&self.hanging);
                    running.notify_one();
                    std::future::pending().await
                }
                _ => Ok(format!("sunny in {}", arguments["city"].as_str().unwrap())),
            }
        })
    }
}

#[derive(Default)]
pub(crate) struct Notebook(Mutex<HashMap<String, Value>>);

impl Journal for Notebook {
    fn recall(&self, key: &str) -> Option<Value> {
        self.0.lock().unwrap().get(key).cloned()
    }

    fn record<'a>(&'a self, key: &'a str, entry: Value) -> BoxFuture<'a, ()> {
        self.0.lock().unwrap().insert(key.to_owned(), entry);
        Box::pin(async {})
    }

    fn note(&self, _: &str) {}
}
