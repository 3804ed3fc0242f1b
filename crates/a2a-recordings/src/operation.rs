//! Which call a request is. The names are kept apart from a2a-core's, so that a slip there shows.

use a2a_core::{Generation, Method};

use crate::exchange::Request;

pub(crate) struct Operation {
    pub method: Method,
    /// In 0.1, 0.3 and 1.0: the JSON-RPC name, and the schema's name for the response.
    names: [(&'static str, &'static str); 3],
    /// The verb, with `*` for any, and the last segments of the REST path, with `*` for an id.
    route: (&'static str, &'static str),
    /// The 1.0 schema's name for the parameters.
    pub params: &'static str,
}

const NONE: (&str, &str) = ("", "");

#[rustfmt::skip]
const OPERATIONS: [Operation; 11] = [
    Operation { method: Method::Send, route: ("POST", "message:send"), params: "SendMessageRequest", names: [
        ("tasks/send", "SendTaskResponse"), ("message/send", "SendMessageResponse"), ("SendMessage", "SendMessageResponse")] },
    Operation { method: Method::Stream, route: ("POST", "message:stream"), params: "SendMessageRequest", names: [
        ("tasks/sendSubscribe", "SendTaskStreamingResponse"), ("message/stream", "SendStreamingMessageResponse"),
        ("SendStreamingMessage", "StreamResponse")] },
    Operation { method: Method::Cancel, route: ("POST", "tasks/*:cancel"), params: "CancelTaskRequest", names: [
        ("tasks/cancel", "CancelTaskResponse"), ("tasks/cancel", "CancelTaskResponse"), ("CancelTask", "Task")] },
    Operation { method: Method::Subscribe, route: ("*", "tasks/*:subscribe"), params: "SubscribeToTaskRequest", names: [
        ("tasks/resubscribe", "SendTaskStreamingResponse"), ("tasks/resubscribe", "SendStreamingMessageResponse"),
        ("SubscribeToTask", "StreamResponse")] },
    Operation { method: Method::Get, route: ("GET", "tasks/*"), params: "GetTaskRequest", names: [
        ("tasks/get", "GetTaskResponse"), ("tasks/get", "GetTaskResponse"), ("GetTask", "Task")] },
    Operation { method: Method::List, route: ("GET", "tasks"), params: "ListTasksRequest", names: [
        NONE, NONE, ("ListTasks", "ListTasksResponse")] },
    Operation { method: Method::SetWebhook, route: ("POST", "pushNotificationConfigs"), params: "TaskPushNotificationConfig", names: [
        ("tasks/pushNotification/set", "SetTaskPushNotificationResponse"),
        ("tasks/pushNotificationConfig/set", "SetTaskPushNotificationConfigResponse"),
        ("CreateTaskPushNotificationConfig", "TaskPushNotificationConfig")] },
    Operation { method: Method::GetWebhook, route: ("GET", "pushNotificationConfigs/*"), params: "GetTaskPushNotificationConfigRequest", names: [
        ("tasks/pushNotification/get", "GetTaskPushNotificationResponse"),
        ("tasks/pushNotificationConfig/get", "GetTaskPushNotificationConfigResponse"),
        ("GetTaskPushNotificationConfig", "TaskPushNotificationConfig")] },
    Operation { method: Method::ListWebhooks, route: ("GET", "pushNotificationConfigs"), params: "ListTaskPushNotificationConfigsRequest", names: [
        NONE, ("tasks/pushNotificationConfig/list", "ListTaskPushNotificationConfigResponse"),
        ("ListTaskPushNotificationConfigs", "ListTaskPushNotificationConfigsResponse")] },
    Operation { method: Method::DeleteWebhook, route: ("DELETE", "pushNotificationConfigs/*"), params: "DeleteTaskPushNotificationConfigRequest", names: [
        NONE, ("tasks/pushNotificationConfig/delete", "DeleteTaskPushNotificationConfigResponse"),
        ("DeleteTaskPushNotificationConfig", "Struct")] },
    Operation { method: Method::ExtendedCard, route: ("GET", "*xtended*Card"), params: "GetExtendedAgentCardRequest", names: [
        NONE, ("agent/getAuthenticatedExtendedCard", "GetAuthenticatedExtendedCardResponse"), ("GetExtendedAgentCard", "AgentCard")] },
];

impl Operation {
    /// `None` for the public card. `protocol` is the recording's, which settles what the request leaves open.
    pub(crate) fn of(request: &Request, protocol: &str) -> Option<(&'static Self, Generation)> {
        let Some(name) = request.rpc_method() else {
            let generation = if protocol == "1.0" { Generation::V1 } else { Generation::V0_3 };
            return OPERATIONS.iter().find(|it| it.is_at(request)).map(|it| (it, generation));
        };
        let mut generations = [Generation::V0_3, Generation::V0_1, Generation::V1];
        if protocol == "0.1" {
            generations.swap(0, 1);
        }
        generations.into_iter().find_map(|generation| {
            Some((OPERATIONS.iter().find(|it| it.names[generation as usize].0 == name)?, generation))
        })
    }

    pub(crate) fn response(&self, generation: Generation) -> &'static str {
        self.names[generation as usize].1
    }

    fn is_at(&self, request: &Request) -> bool {
        let (verb, path) = self.route;
        let fits = |(pattern, segment): (&str, &str)| match pattern.contains('*') {
            true => pattern.split('*').all(|piece| segment.contains(piece)),
            false => pattern == segment,
        };
        fits((verb, &request.method)) && path.rsplit('/').zip(request.path().rsplit('/')).all(fits)
    }
}
