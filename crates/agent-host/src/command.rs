//! The command line of an agent's binary.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::process::ExitCode;

use a2a_core::{PublicUrl, Recovery};
use a2a_store::Location;
use clap::Parser;
use tokio::net::TcpListener;
use tracing::level_filters::LevelFilter;

use crate::*;

/// Serves this agent over A2A
#[derive(Parser)]
#[command(version, name = "agent")]
struct Flags {
    /// The port to listen on; 0 takes a free one
    #[arg(long, value_name = "N")]
    port: Option<u16>,

    /// The address to listen on [default: 127.0.0.1]
    #[arg(long, value_name = "H")]
    host: Option<String>,

    /// The address that the card gives, when callers come through a proxy
    #[arg(long, value_name = "URL")]
    public_url: Option<String>,

    #[command(flatten)]
    settings: SettingsFlags,
}

/// Serves the agent until Ctrl-C or SIGTERM.
#[tokio::main]
pub async fn main<A: HostedAgent>() -> ExitCode {
    let (error, code) = match ready::<A>(Flags::parse()).await {
        Err(error) => (error.to_string(), ExitCode::from(USAGE_EXIT_CODE)),
        Ok(ready) => match serve(A::ID, ready).await {
            Ok(()) => return ExitCode::SUCCESS,
            Err(error) => (error.to_string(), ExitCode::FAILURE),
        },
    };
    eprintln!("error: {error}");
    code
}

/// All that can be wrong with flags or settings has been ruled out, and no task has been touched.
struct Ready {
    agent: Prepared,
    settings: Settings,
    store: Location,
    public_url: Option<PublicUrl>,
    listener: TcpListener,
}

async fn serve(id: &str, ready: Ready) -> Result<(), Box<dyn std::error::Error>> {
    let Ready { agent, settings, store, public_url, listener } = ready;
    let database = settings.open_store(&store).await?;
    let stop = stop_signal();
    eprintln!("{id} is listening on http://{}", reachable(listener.local_addr()?));
    let allowed_hosts = settings.server.allowed_hosts.iter().map(|name| name.trim().to_owned());
    let server =
        agent.start(&database, Recovery::Automatic).public_url(public_url).allowed_hosts(allowed_hosts);
    let served = server.serve(listener, stop).await;
    database.close().await;
    Ok(served?)
}

async fn ready<A: HostedAgent>(flags: Flags) -> Result<Ready, SetupError> {
    init_logs(LevelFilter::INFO)?;
    if let Some(other) =
        flags.settings.model.iter().filter_map(|flag| flag.step.as_ref()).find(|step| *step != A::ID)
    {
        return Err(SetupError(format!("--model {other}=... is not for this agent, which is {}", A::ID)));
    }
    let settings = Settings::load(&flags.settings)?;
    let public_url = flags.public_url.or_else(|| settings.server.public_url.clone());
    let public_url = public_url.map(|url| url.parse::<PublicUrl>()).transpose().map_err(SetupError)?;
    let agent = prepare::<A>(&settings)?;

    let host = flags.host.as_ref().unwrap_or(&settings.server.host).trim_matches(['[', ']']);
    let port = flags.port.or_else(|| settings.agents.get(A::ID)?.port).unwrap_or(0);
    let listener = TcpListener::bind((host, port)).await.map_err(|error| {
        SetupError(match error.kind() {
            ErrorKind::AddrInUse => {
                format!("port {port} on {host} is taken; stop the program that holds it, or choose another with --port")
            }
            _ => format!("cannot listen on {host} port {port}: {error}; check --host and --port"),
        })
    })?;
    Ok(Ready { agent, store: settings.store_location(A::ID)?, settings, public_url, listener })
}

/// An address that can be pasted into a client.
fn reachable(mut address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() {
        address.set_ip(if address.is_ipv4() {
            Ipv4Addr::LOCALHOST.into()
        } else {
            Ipv6Addr::LOCALHOST.into()
        });
    }
    address
}
