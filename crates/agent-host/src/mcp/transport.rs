//! The two ways to reach an MCP server: a child process, or streamable HTTP.

use std::collections::HashMap;
use std::error::Error;
use std::ffi::OsString;
use std::process::Stdio;
use std::time::Duration;

use futures::StreamExt;
use reqwest::header::{HeaderName, HeaderValue};
use rmcp::model::{ClientConfig, Implementation, ProtocolVersion};
use rmcp::service::{ClientInitializeError, ClientLifecycleMode, ClientServiceExt, RunningService};
use rmcp::transport::streamable_http_client::{StreamableHttpClientTransportConfig, StreamableHttpError};
use rmcp::transport::{IntoTransport, StreamableHttpClientTransport, TokioChildProcess};
use rmcp::{RoleClient, ServiceError};
use tokio::process::{ChildStderr, Command};
use tokio_util::codec::{AnyDelimiterCodec, FramedRead};
use url::Url;

use super::McpSettings;
use crate::Secret;

/// All that a child inherits. Windows starts no program without the last.
const INHERITED: [&str; 3] = ["PATH", "HOME", "SYSTEMROOT"];
const LONGEST_LOG_LINE: usize = 16 * 1024;
const WAIT_FOR_LAST_WORDS: Duration = Duration::from_secs(1);
/// Shorter values, such as `1` or `debug`, are no secrets, and hiding them would garble messages.
const SHORTEST_SECRET: usize = 6;

pub(super) type Session = RunningService<RoleClient, ClientConfig>;

pub(super) struct Transport {
    way: Way,
    secrets: Secrets,
}

enum Way {
    Child { program: String, settings: McpSettings, variables: Vec<(String, OsString)> },
    Http { client: reqwest::Client, config: StreamableHttpClientTransportConfig, origin: String },
}

#[derive(Clone)]
struct Secrets(Vec<String>);

impl Transport {
    pub(super) fn new(settings: &McpSettings) -> Result<Self, String> {
        let McpSettings { command, args, cwd, env, pass_env, url, token, headers } = settings;
        let for_child = !args.is_empty() || cwd.is_some() || !env.is_empty() || !pass_env.is_empty();
        let way = match (command, url) {
            (Some(_), Some(_)) | (None, None) => Err("give either command or url".to_owned()),
            (Some(_), _) if token.is_some() || !headers.is_empty() => {
                Err("token and headers go with url".into())
            }
            (_, Some(_)) if for_child => Err("args, cwd, env and pass_env go with command".into()),
            (Some(program), _) => child(program, settings),
            (_, Some(url)) => http(url, settings),
        }?;
        let given = url.iter().chain(token).chain(headers.values()).chain(env.values());
        let passed = pass_env.iter().filter_map(|name| std::env::var(name).ok());
        let secrets = given.map(|secret| secret.expose().to_owned()).chain(passed);
        Ok(Self { way, secrets: Secrets(secrets.filter(|secret| secret.len() >= SHORTEST_SECRET).collect()) })
    }

    pub(super) async fn open(&self, name: &str) -> Result<Session, String> {
        match &self.way {
            Way::Http { client, config, origin } => {
                let transport = StreamableHttpClientTransport::with_client(client.clone(), config.clone());
                greet(transport)
                    .await
                    .map_err(|error| format!("no connection to {origin}: {}", self.cause(&*error)))
            }
            Way::Child { program, settings, variables } => {
                let mut command = Command::new(program);
                command.args(&settings.args).env_clear().envs(variables.iter().cloned()).kill_on_drop(true);
                if let Some(folder) = &settings.cwd {
                    command.current_dir(folder);
                }
                let spawned = TokioChildProcess::builder(command).stderr(Stdio::piped()).spawn();
                let (child, stderr) =
                    spawned.map_err(|error| format!("{program} cannot be started: {error}"))?;
                let log = tokio::spawn(log(
                    stderr.expect("stderr is piped"),
                    name.to_owned(),
                    self.secrets.clone(),
                ));
                let error = match greet(child).await {
                    Ok(session) => return Ok(session),
                    Err(error) => self.cause(&*error),
                };
                let last_words = tokio::time::timeout(WAIT_FOR_LAST_WORDS, log).await;
                let why = last_words.ok().and_then(Result::ok).flatten().unwrap_or(error);
                Err(format!("{program} did not start as an MCP server: {why}"))
            }
        }
    }

    /// The innermost cause, which says why, with no secret in it.
    pub(super) fn cause(&self, error: &(dyn Error + 'static)) -> String {
        let innermost = std::iter::successors(Some(error), |error| inner(*error)).last().unwrap_or(error);
        self.secrets.hide(&innermost.to_string())
    }
}

/// rmcp leaves some causes out of the chain of sources.
fn inner<'a>(error: &'a (dyn Error + 'static)) -> Option<&'a (dyn Error + 'static)> {
    match (
        error.downcast_ref(),
        error.downcast_ref(),
        error.downcast_ref::<StreamableHttpError<reqwest::Error>>(),
    ) {
        (Some(ClientInitializeError::TransportError { error, .. }), ..) => Some(error),
        (Some(ClientInitializeError::LegacyFallbackFailed { fallback, .. }), ..) => Some(&**fallback),
        (_, Some(ServiceError::TransportSend(error)), _) => Some(error),
        (.., Some(StreamableHttpError::Client(error))) => Some(error),
        _ => error.source(),
    }
}

fn child(program: &str, settings: &McpSettings) -> Result<Way, String> {
    let own = |name: &str| Some((name.to_owned(), std::env::var_os(name)?));
    let mut variables: Vec<_> = INHERITED.into_iter().filter_map(own).collect();
    for name in &settings.pass_env {
        variables.push(own(name).ok_or_else(|| format!("pass_env names {name}, which is not set"))?);
    }
    variables.extend(settings.env.iter().map(|(name, value)| (name.clone(), value.expose().into())));
    if let Some(folder) = settings.cwd.as_ref().filter(|folder| !folder.is_dir()) {
        return Err(format!("cwd is {}, which is not a folder", folder.display()));
    }
    Ok(Way::Child { program: program.to_owned(), settings: settings.clone(), variables })
}

fn http(url: &Secret, settings: &McpSettings) -> Result<Way, String> {
    let parsed = Url::parse(url.expose()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let parsed = parsed.ok_or("url must be an address that starts with http:// or https://")?;
    let mut headers = HashMap::new();
    for (name, value) in &settings.headers {
        let header = HeaderName::try_from(name).ok().zip(HeaderValue::try_from(value.expose()).ok());
        let (name, mut value) = header.ok_or_else(|| format!("headers.{name} is not a valid HTTP header"))?;
        value.set_sensitive(true);
        headers.insert(name, value);
    }
    let mut config = StreamableHttpClientTransportConfig::with_uri(url.expose()).custom_headers(headers);
    config.auth_header = settings.token.as_ref().map(|token| token.expose().to_owned());
    let client = llm::http_client(&parsed).map_err(|error| error.to_string())?;
    Ok(Way::Http { client, config, origin: parsed.origin().ascii_serialization() })
}

/// Speaks the newest version of the protocol, or the handshake of the older ones.
async fn greet<E: Error + Send + Sync + 'static, A>(
    transport: impl IntoTransport<RoleClient, E, A>,
) -> Result<Session, Box<ClientInitializeError>> {
    let mut client = ClientConfig::default();
    client.client_info = Implementation::new("caravan", env!("CARGO_PKG_VERSION"));
    let lifecycle = ClientLifecycleMode::Auto {
        preferred_versions: vec![ProtocolVersion::LATEST],
        legacy_version: Some(ProtocolVersion::LATEST_WITH_INITIALIZE),
    };
    client.serve_with_lifecycle(transport, lifecycle).await.map_err(Box::new)
}

/// Logs what a child writes to stderr, and gives its last line.
async fn log(stderr: ChildStderr, server: String, secrets: Secrets) -> Option<String> {
    let codec = AnyDelimiterCodec::new_with_max_length(b"\n".into(), Vec::new(), LONGEST_LOG_LINE);
    let (mut lines, mut last) = (FramedRead::new(stderr, codec), None);
    while let Some(Ok(line)) = lines.next().await {
        let line = secrets.hide(String::from_utf8_lossy(&line).trim());
        tracing::debug!(server, line, "an MCP server wrote to stderr");
        last = Some(line).filter(|line| !line.is_empty()).or(last);
    }
    // After an endless line, since a child whose stderr is not read would block.
    let _ = tokio::io::copy(&mut lines.into_inner(), &mut tokio::io::sink()).await;
    last
}

impl Secrets {
    fn hide(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, secret| text.replace(secret, "[secret]"))
    }
}
