//! The protocol's operations, and what each binding calls them.

use super::Generation;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Method {
    Send,
    Stream,
    Get,
    List,
    Cancel,
    Subscribe,
    SetWebhook,
    GetWebhook,
    ListWebhooks,
    DeleteWebhook,
    ExtendedCard,
}

/// JSON-RPC names in 0.1, 0.3 and 1.0 (empty where a generation has none), and the REST route.
/// A route's `{name}` is the parameter of that name.
#[rustfmt::skip]
const METHODS: [(Method, [&str; 3], &str, &str); 11] = [
    (Method::Send, ["tasks/send", "message/send", "SendMessage"], "POST", "message:send"),
    (Method::Stream, ["tasks/sendSubscribe", "message/stream", "SendStreamingMessage"], "POST", "message:stream"),
    (Method::Cancel, ["tasks/cancel", "tasks/cancel", "CancelTask"], "POST", "tasks/{id}:cancel"),
    (Method::Subscribe, ["tasks/resubscribe", "tasks/resubscribe", "SubscribeToTask"], "POST", "tasks/{id}:subscribe"),
    (Method::Get, ["tasks/get", "tasks/get", "GetTask"], "GET", "tasks/{id}"),
    (Method::List, ["", "", "ListTasks"], "GET", "tasks"),
    (Method::SetWebhook, ["tasks/pushNotification/set", "tasks/pushNotificationConfig/set", "CreateTaskPushNotificationConfig"],
        "POST", "tasks/{taskId}/pushNotificationConfigs"),
    (Method::GetWebhook, ["tasks/pushNotification/get", "tasks/pushNotificationConfig/get", "GetTaskPushNotificationConfig"],
        "GET", "tasks/{taskId}/pushNotificationConfigs/{id}"),
    (Method::ListWebhooks, ["", "tasks/pushNotificationConfig/list", "ListTaskPushNotificationConfigs"],
        "GET", "tasks/{taskId}/pushNotificationConfigs"),
    (Method::DeleteWebhook, ["", "tasks/pushNotificationConfig/delete", "DeleteTaskPushNotificationConfig"],
        "DELETE", "tasks/{taskId}/pushNotificationConfigs/{id}"),
    (Method::ExtendedCard, ["", "agent/getAuthenticatedExtendedCard", "GetExtendedAgentCard"], "GET", "extendedAgentCard"),
];

impl Method {
    pub fn streams(self) -> bool {
        matches!(self, Self::Stream | Self::Subscribe)
    }

    /// The name tells the generation. One that 0.1 shares with 0.3 counts as 0.3.
    pub(crate) fn named(name: &str) -> Option<(Self, Generation)> {
        let generations = [Generation::V1, Generation::V0_3, Generation::V0_1].into_iter();
        let mut all = generations.flat_map(|generation| METHODS.iter().map(move |row| (row.0, generation)));
        all.find(|(method, generation)| method.name(*generation) == Some(name))
    }

    pub(crate) fn name(self, generation: Generation) -> Option<&'static str> {
        METHODS
            .iter()
            .find(|row| row.0 == self)
            .map(|row| row.1[generation as usize])
            .filter(|name| !name.is_empty())
    }

    /// Every method with its HTTP verb and path, the more particular paths first.
    pub(crate) fn routes() -> impl Iterator<Item = (Self, &'static str, &'static str)> {
        METHODS.iter().map(|&(method, _, verb, path)| (method, verb, path))
    }
}
