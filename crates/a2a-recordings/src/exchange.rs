//! One HTTP request with its response, recorded or live.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::Checked;

#[derive(Clone, Deserialize)]
pub(crate) struct Exchange {
    pub direction: Direction,
    pub request: Request,
    pub response: Response,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Direction {
    ClientToAgent,
    AgentToWebhook,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Request {
    pub method: String,
    pub target: String,
    pub headers: BTreeMap<String, String>,
    pub body: String,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Response {
    pub status: u16,
    pub headers: BTreeMap<String, String>,
    pub body: String,
}

impl Request {
    /// Null if there is no body.
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_default()
    }

    pub(crate) fn path(&self) -> &str {
        self.target.split('?').next().unwrap_or_default()
    }

    pub(crate) fn rpc_method(&self) -> Option<String> {
        self.json()["method"].as_str().map(Into::into)
    }

    pub(crate) fn is_legacy_rest(&self) -> bool {
        self.path().contains("/v1/")
    }
}

impl Response {
    pub(crate) fn json(body: &Value) -> Self {
        let headers = [("content-type".into(), "application/json".into())].into();
        Self { status: 200, headers, body: body.to_string() }
    }

    /// The body, or the data of each of its events.
    pub(crate) fn documents(&self) -> Checked<Vec<Value>> {
        if !self.headers.get("content-type").is_some_and(|it| it.starts_with("text/event-stream")) {
            return Ok(vec![if self.body.is_empty() {
                Value::Null
            } else {
                serde_json::from_str(&self.body)?
            }]);
        }
        let data =
            |event: &str| event.lines().filter_map(|line| line.strip_prefix("data:")).collect::<String>();
        let events: Vec<_> = self.body.replace('\r', "").split("\n\n").map(data).collect();
        events.iter().filter(|data| !data.is_empty()).map(|data| Ok(serde_json::from_str(data)?)).collect()
    }
}

/// Every value under this key at any depth, outside histories and metadata.
pub(crate) fn find<'a>(json: &'a Value, key: &str) -> Vec<&'a Value> {
    match json {
        Value::Array(items) => items.iter().flat_map(|item| find(item, key)).collect(),
        Value::Object(fields) => {
            (fields.iter().filter(|(name, _)| !["history", "metadata"].contains(&name.as_str())))
                .flat_map(|(name, value)| if name == key { vec![value] } else { find(value, key) })
                .collect()
        }
        _ => Vec::new(),
    }
}

/// Points the recorded loopback URLs at a server of ours.
pub(crate) fn redirect(text: &str, origin: &str) -> String {
    let mut pieces = text.split("http://127.0.0.1:");
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |text, rest| text + origin + rest.trim_start_matches(|c: char| c.is_ascii_digit()))
}
