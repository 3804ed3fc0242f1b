//! The service's calls, with the messages that each takes and gives.

use a2a_core::Method;
use a2a_pb::protojson::*;

use crate::translate::Shape;

pub(crate) struct Call {
    pub method: Method,
    name: &'static str,
    pub request: Shape,
    pub response: Shape,
}

#[rustfmt::skip]
static CALLS: [Call; 11] = [
    call(Method::Send, "SendMessage", Shape::of::<SendMessageRequest>(), Shape::of::<SendMessageResponse>()),
    call(Method::Stream, "SendStreamingMessage", Shape::of::<SendMessageRequest>(), Shape::of::<StreamResponse>()),
    call(Method::Get, "GetTask", Shape::of::<GetTaskRequest>(), Shape::of::<Task>()),
    call(Method::List, "ListTasks", Shape::of::<ListTasksRequest>(), Shape::of::<ListTasksResponse>()),
    call(Method::Cancel, "CancelTask", Shape::of::<CancelTaskRequest>(), Shape::of::<Task>()),
    call(Method::Subscribe, "SubscribeToTask", Shape::of::<SubscribeToTaskRequest>(), Shape::of::<StreamResponse>()),
    call(Method::SetWebhook, "CreateTaskPushNotificationConfig",
        Shape::of::<TaskPushNotificationConfig>(), Shape::of::<TaskPushNotificationConfig>()),
    call(Method::GetWebhook, "GetTaskPushNotificationConfig",
        Shape::of::<GetTaskPushNotificationConfigRequest>(), Shape::of::<TaskPushNotificationConfig>()),
    call(Method::ListWebhooks, "ListTaskPushNotificationConfigs",
        Shape::of::<ListTaskPushNotificationConfigsRequest>(), Shape::of::<ListTaskPushNotificationConfigsResponse>()),
    call(Method::DeleteWebhook, "DeleteTaskPushNotificationConfig",
        Shape::of::<DeleteTaskPushNotificationConfigRequest>(), Shape::EMPTY),
    call(Method::ExtendedCard, "GetExtendedAgentCard", Shape::of::<GetExtendedAgentCardRequest>(), Shape::of::<AgentCard>()),
];

pub(crate) const SERVICE: &str = "/lf.a2a.v1.A2AService";

const fn call(method: Method, name: &'static str, request: Shape, response: Shape) -> Call {
    Call { method, name, request, response }
}

impl Call {
    pub(crate) fn of(method: Method) -> &'static Self {
        CALLS.iter().find(|call| call.method == method).expect("every method has a call")
    }

    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        CALLS.iter().find(|call| call.name == name)
    }

    pub(crate) fn path(&self) -> String {
        format!("{SERVICE}/{}", self.name)
    }
}
