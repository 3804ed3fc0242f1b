//! The JSON-RPC binding: method names, envelopes and parameters.

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::json;
use serde_json::value::RawValue;

use super::Generation::{self, V0_3, V1};
use super::read::or_default;
use super::write::{Wire, object};
use crate::error::{Error, ErrorKind};
use crate::model::{Message, TaskId};

const RETRY_INFO: &str = "type.googleapis.com/google.rpc.RetryInfo";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Method {
    Send,
    Stream,
    Get,
    Cancel,
    Subscribe,
    List,
    Webhook,
    ExtendedCard,
}

/// Each method with its names in 0.3 and in 1.0.
const METHODS: [(Method, Option<&str>, &str); 11] = [
    (Method::Send, Some("message/send"), "SendMessage"),
    (Method::Stream, Some("message/stream"), "SendStreamingMessage"),
    (Method::Get, Some("tasks/get"), "GetTask"),
    (Method::Cancel, Some("tasks/cancel"), "CancelTask"),
    (Method::Subscribe, Some("tasks/resubscribe"), "SubscribeToTask"),
    (Method::List, None, "ListTasks"),
    (Method::Webhook, Some("tasks/pushNotificationConfig/set"), "CreateTaskPushNotificationConfig"),
    (Method::Webhook, Some("tasks/pushNotificationConfig/get"), "GetTaskPushNotificationConfig"),
    (Method::Webhook, Some("tasks/pushNotificationConfig/list"), "ListTaskPushNotificationConfigs"),
    (Method::Webhook, Some("tasks/pushNotificationConfig/delete"), "DeleteTaskPushNotificationConfig"),
    (Method::ExtendedCard, Some("agent/getAuthenticatedExtendedCard"), "GetExtendedAgentCard"),
];

impl Method {
    /// The name alone tells the generation.
    pub(crate) fn named(name: &str) -> Option<(Self, Generation)> {
        METHODS.iter().find_map(|&(method, legacy, current)| {
            (name == current).then_some((method, V1)).or((legacy == Some(name)).then_some((method, V0_3)))
        })
    }

    pub(crate) fn name(self, generation: Generation) -> &'static str {
        let &(_, legacy, current) =
            METHODS.iter().find(|row| row.0 == self).expect("every method has a name");
        legacy.filter(|_| generation == V0_3).unwrap_or(current)
    }
}

#[derive(Deserialize)]
pub(crate) struct Request<'a> {
    pub jsonrpc: Option<String>,
    /// Kept as it was written, since it must come back unchanged.
    #[serde(borrow)]
    pub id: Option<&'a RawValue>,
    pub method: Option<String>,
    #[serde(borrow)]
    pub params: Option<&'a RawValue>,
}

#[derive(Deserialize)]
pub(crate) struct SendParams {
    pub message: Message,
    #[serde(default, deserialize_with = "or_default")]
    pub configuration: SendConfiguration,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SendConfiguration {
    blocking: Option<bool>,
    #[serde(alias = "return_immediately")]
    return_immediately: Option<bool>,
    #[serde(alias = "history_length")]
    pub history_length: Option<usize>,
    #[serde(alias = "taskPushNotificationConfig", alias = "task_push_notification_config")]
    pub push_notification_config: Option<serde::de::IgnoredAny>,
}

impl SendConfiguration {
    pub(crate) fn waits(&self) -> bool {
        self.blocking != Some(false) && self.return_immediately != Some(true)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct TaskParams {
    pub id: TaskId,
    #[serde(alias = "history_length")]
    pub history_length: Option<usize>,
}

/// The parameters of a request that a client writes.
pub(crate) struct Params<'a> {
    pub generation: Generation,
    pub tenant: &'a str,
    pub subject: Subject<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Subject<'a> {
    Message { message: &'a Message, wait: bool },
    Task(&'a TaskId),
}

impl Serialize for Params<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let has_tenant = self.generation == V1 && !self.tenant.is_empty();
        match self.subject {
            Subject::Task(id) => object!(serializer, { "tenant" if has_tenant => self.tenant, "id" => id }),
            Subject::Message { message, wait } => object!(serializer, {
                "tenant" if has_tenant => self.tenant,
                "message" => Wire(self.generation, message),
                "configuration" => match self.generation {
                    // Early 0.2 requires the list; an empty one restricts nothing.
                    V0_3 => json!({ "acceptedOutputModes": [], "blocking": wait }),
                    V1 => json!({ "returnImmediately": !wait }),
                },
            }),
        }
    }
}

pub(crate) struct Call<'a>(pub Method, pub Params<'a>);

impl Serialize for Call<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        object!(serializer, {
            "jsonrpc" => "2.0",
            "id" => uuid::Uuid::new_v4().to_string(),
            "method" => self.0.name(self.1.generation),
            "params" => self.1,
        })
    }
}

/// Writes the responses to one request.
pub(crate) struct Responder {
    pub id: Option<Box<RawValue>>,
    pub generation: Generation,
}

#[derive(Serialize)]
struct Success<'a, T> {
    jsonrpc: &'static str,
    id: &'a Option<Box<RawValue>>,
    result: T,
}

impl Responder {
    pub(crate) fn write_result<T>(&self, out: &mut Vec<u8>, result: &T)
    where
        for<'a> Wire<'a, T>: Serialize,
    {
        let response = Success { jsonrpc: "2.0", id: &self.id, result: Wire(self.generation, result) };
        serde_json::to_writer(out, &response).expect("the model always serializes");
    }

    pub(crate) fn write_error(&self, out: &mut Vec<u8>, error: &Error) {
        let mut body = json!({ "code": error.kind.code(), "message": error.message });
        if let (V1, Some(reason)) = (self.generation, error.kind.reason()) {
            body["data"] = json!([{
                "@type": "type.googleapis.com/google.rpc.ErrorInfo",
                "reason": reason,
                "domain": "a2a-protocol.org",
            }]);
        }
        if error.kind == ErrorKind::Unavailable {
            body["data"] = json!([{ "@type": RETRY_INFO, "retryDelay": "1s" }]);
        }
        let id = self.id.as_deref().map_or("null", RawValue::get);
        out.extend_from_slice(format!(r#"{{"jsonrpc":"2.0","id":{id},"error":{body}}}"#).as_bytes());
    }
}

/// A response as a client reads it.
#[derive(Deserialize)]
pub(crate) struct Response<'a> {
    #[serde(borrow)]
    pub result: Option<&'a RawValue>,
    pub error: Option<ResponseError>,
}

#[derive(Deserialize)]
pub(crate) struct ResponseError {
    code: i64,
    #[serde(default, deserialize_with = "or_default")]
    message: String,
    #[serde(default)]
    data: serde_json::Value,
}

impl From<ResponseError> for Error {
    fn from(error: ResponseError) -> Self {
        let may_retry =
            error.data.as_array().is_some_and(|details| details.iter().any(|it| it["@type"] == RETRY_INFO));
        if may_retry { ErrorKind::Unavailable } else { ErrorKind::from_code(error.code) }
            .because(error.message)
    }
}
