//! The parameters of requests, in 1.0 and 0.3.

use serde::Deserialize;
use serde_json::{Value, json};

use super::Generation::{self, V1};
use super::read::{non_empty, or_default};
use super::write::Wire;
use crate::model::{Message, TaskId, Webhook};

#[derive(Deserialize)]
pub(crate) struct SendParams {
    pub message: Message,
    #[serde(default, deserialize_with = "or_default")]
    pub configuration: SendConfiguration,
    #[serde(default, deserialize_with = "non_empty")]
    pub tenant: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SendConfiguration {
    blocking: Option<bool>,
    #[serde(alias = "return_immediately")]
    return_immediately: Option<bool>,
    #[serde(alias = "history_length")]
    pub history_length: Option<usize>,
    #[serde(
        rename = "taskPushNotificationConfig",
        alias = "pushNotificationConfig",
        alias = "task_push_notification_config"
    )]
    pub webhook: Option<Webhook>,
}

impl SendConfiguration {
    pub(crate) fn waits(&self) -> bool {
        self.blocking != Some(false) && self.return_immediately != Some(true)
    }
}

/// All that any call but a send or a list can carry.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct OtherParams {
    #[serde(deserialize_with = "non_empty")]
    pub id: Option<String>,
    #[serde(alias = "task_id", deserialize_with = "non_empty")]
    pub task_id: Option<TaskId>,
    #[serde(deserialize_with = "non_empty")]
    pub tenant: Option<String>,
    #[serde(alias = "history_length")]
    pub history_length: Option<usize>,
    pub push_notification_config: Option<Webhook>,
    #[serde(deserialize_with = "non_empty")]
    pub push_notification_config_id: Option<String>,
}

pub(crate) fn send(
    generation: Generation,
    message: &Message,
    wait: bool,
    webhook: Option<&Webhook>,
) -> Value {
    let (mut configuration, key) = match generation {
        V1 => (json!({ "returnImmediately": !wait }), "taskPushNotificationConfig"),
        // Early 0.2 requires the list; an empty one restricts nothing.
        _ => (json!({ "acceptedOutputModes": [], "blocking": wait }), "pushNotificationConfig"),
    };
    if let Some(webhook) = webhook {
        configuration[key] = bare_webhook(generation, webhook);
    }
    json!({ "message": Wire(generation, message), "configuration": configuration })
}

/// A webhook with its task: the parameters of setting one, and the result of setting or getting one.
pub(crate) fn webhook(generation: Generation, webhook: &Webhook) -> Value {
    match generation {
        V1 => json!(webhook),
        _ => {
            json!({ "taskId": webhook.task_id, "pushNotificationConfig": bare_webhook(generation, webhook) })
        }
    }
}

fn bare_webhook(generation: Generation, webhook: &Webhook) -> Value {
    let mut json = json!(Webhook { task_id: None, ..webhook.clone() });
    if let Some(authentication) =
        json.get_mut("authentication").and_then(Value::as_object_mut).filter(|_| generation != V1)
    {
        let scheme = authentication.remove("scheme");
        authentication.insert("schemes".into(), json!([scheme]));
    }
    json
}

pub(crate) fn read_webhook(json: &Value) -> serde_json::Result<Webhook> {
    let task_id = json["taskId"].as_str().or(json["task_id"].as_str()).map(TaskId::from);
    Ok(Webhook { task_id, ..Webhook::deserialize(json.get("pushNotificationConfig").unwrap_or(json))? })
}

/// Names a task's webhooks, or one of them.
pub(crate) fn webhook_name(generation: Generation, task: &TaskId, id: Option<&str>) -> Value {
    let (task_key, id_key) =
        if generation == V1 { ("taskId", "id") } else { ("id", "pushNotificationConfigId") };
    [(task_key, task.as_str())].into_iter().chain(id.map(|id| (id_key, id))).collect()
}
