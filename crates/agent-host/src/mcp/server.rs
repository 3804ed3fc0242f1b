//! One MCP server: connected when first needed, and again whenever the connection is lost.

use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use llm::{Tool, Tools};
use rmcp::ServiceError;
use rmcp::model::{CallToolRequestParams, RequestParamsMeta};
use serde_json::{Map, Value};
use telemetry::Trace;
use tokio::sync::Mutex;

use super::content;
use super::transport::{Session, Transport};

/// A server that was connected earlier and takes longer than this to list its tools counts as hung.
const PATIENCE_WITH_AN_OLD_SESSION: Duration = Duration::from_secs(10);

pub(super) struct McpServer {
    name: String,
    transport: Transport,
    patience: Duration,
    /// The tools that the model may call, unless it may call all.
    allowed: Option<Vec<String>>,
    /// Held while connecting, so that tasks which start together share one process.
    session: Mutex<Option<Arc<Session>>>,
}

impl McpServer {
    /// Of the `timeout` for listing the tools, half is kept for replacing a hung server.
    pub(super) fn new(
        name: &str,
        transport: Transport,
        allowed: Option<Vec<String>>,
        timeout: Duration,
    ) -> Self {
        let patience = PATIENCE_WITH_AN_OLD_SESSION.min(timeout / 2);
        Self { name: name.to_owned(), transport, patience, allowed, session: Mutex::default() }
    }

    async fn session(&self) -> Result<Arc<Session>, String> {
        let mut current = self.session.lock().await;
        if let Some(session) = current.as_ref().filter(|session| !session.is_transport_closed()) {
            return Ok(Arc::clone(session));
        }
        let session = self.transport.open(&self.name).await?;
        tracing::info!(server = self.name, "connected to an MCP server");
        Ok(Arc::clone(current.insert(Arc::new(session))))
    }

    /// Calls that are still using the session keep it until they end.
    async fn forget(&self, broken: &Arc<Session>) {
        self.session.lock().await.take_if(|current| Arc::ptr_eq(current, broken));
    }

    async fn all_tools(&self) -> Result<Vec<rmcp::model::Tool>, String> {
        let old = self.session.lock().await.clone();
        if let Some(old) = old {
            match tokio::time::timeout(self.patience, old.list_all_tools()).await {
                Ok(Ok(tools)) => return Ok(tools),
                _ => self.forget(&old).await,
            }
        }
        self.session().await?.list_all_tools().await.map_err(|error| self.transport.cause(&error))
    }

    async fn allowed_tools(&self) -> Result<Vec<Tool>, String> {
        let mut tools = self.all_tools().await?;
        if let Some(allowed) = &self.allowed {
            let names: Vec<&str> = tools.iter().map(|tool| &*tool.name).collect();
            if let Some(missing) = allowed.iter().find(|name| !names.contains(&name.as_str())) {
                return Err(format!("it has no tool {missing:?}, only {}", names.join(", ")));
            }
            tools.retain(|tool| allowed.iter().any(|name| *name == tool.name));
        }
        Ok(tools.into_iter().map(content::tool).collect())
    }

    /// A call that fails is not sent again, since it may have had its effect.
    async fn call_once(&self, tool: &str, arguments: Map<String, Value>) -> Result<String, String> {
        let session = self.session().await.map_err(|cause| self.blame(&cause))?;
        let mut request = CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments);
        if let Some(parent) = Trace::current().headers().get("traceparent").and_then(|it| it.to_str().ok()) {
            request.set_traceparent(parent);
        }
        match session.call_tool(request).await {
            Ok(result) => content::result(result).map_err(|error| self.transport.secrets.hide(&error)),
            Err(error @ (ServiceError::TransportClosed | ServiceError::TransportSend(_))) => {
                self.forget(&session).await;
                let cause = self.transport.cause(&error);
                tracing::warn!(server = self.name, cause, "lost an MCP server during a call");
                Err(self
                    .blame(&format!("the connection was lost ({cause}); the call may have had an effect")))
            }
            Err(error) => Err(self.transport.cause(&error)),
        }
    }

    fn blame(&self, cause: &str) -> String {
        format!("the MCP server {}: {cause}", self.name)
    }
}

impl Tools for McpServer {
    fn name(&self) -> &str {
        &self.name
    }

    fn list(&self) -> BoxFuture<'_, Result<Vec<Tool>, String>> {
        Box::pin(async { self.allowed_tools().await.map_err(|cause| self.blame(&cause)) })
    }

    fn call<'a>(
        &'a self,
        tool: &'a str,
        arguments: Map<String, Value>,
    ) -> BoxFuture<'a, Result<String, String>> {
        Box::pin(self.call_once(tool, arguments))
    }
}
