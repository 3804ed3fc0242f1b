//! The command line of an agent's binary.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::process::ExitCode;

use a2a_core::{PublicUrl, Recovery};
use a2a_store::Location;
use clap::Parser;
use tokio::net::{TcpListener, lookup_host};
use tracing::level_filters::LevelFilter;

use crate::access::{self, Terms};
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

    /// Print the JWKS that callers verify the signed card with, and exit
    #[arg(long)]
    public_keys: bool,

    #[command(flatten)]
    settings: SettingsFlags,
}

/// Serves the agent until Ctrl-C or SIGTERM.
#[tokio::main]
pub async fn main<A: HostedAgent>() -> ExitCode {
    let (error, code) = match ready::<A>(Flags::parse()).await {
        Err(error) => (error.to_string(), ExitCode::from(USAGE_EXIT_CODE)),
        Ok(None) => return ExitCode::SUCCESS,
        Ok(Some(ready)) => match serve(A::ID, ready).await {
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
    terms: Terms,
    listener: TcpListener,
}

async fn serve(id: &str, ready: Ready) -> Result<(), Box<dyn std::error::Error>> {
    let Ready { agent, settings, store, public_url, terms, listener } = ready;
    let database = settings.open_store(&store).await?;
    let stop = stop_signal();
    eprintln!("{id} is listening on http://{}", reachable(listener.local_addr()?));
    let allowed_hosts = settings.server.allowed_hosts.iter().map(|name| name.trim().to_owned());
    let server =
        agent.start(&database, Recovery::Automatic).public_url(public_url).allowed_hosts(allowed_hosts);
    let served = terms.apply(server).serve(listener, stop).await;
    database.close().await;
    Ok(served?)
}

/// `None` if the flags asked only for something to be printed.
async fn ready<A: HostedAgent>(flags: Flags) -> Result<Option<Ready>, SetupError> {
    init_logs(LevelFilter::INFO)?;
    if let Some(other) =
        flags.settings.model.iter().filter_map(|flag| flag.step.as_ref()).find(|step| *step != A::ID)
    {
        return Err(SetupError(format!("--model {other}=... is not for this agent, which is {}", A::ID)));
    }
    let settings = Settings::load(&flags.settings)?;
    if flags.public_keys {
        println!("{}", access::public_keys(&settings)?);
        return Ok(None);
    }
    let public_url = flags.public_url.or_else(|| settings.server.public_url.clone());
    let public_url = public_url.map(|url| url.parse::<PublicUrl>()).transpose().map_err(SetupError)?;
    let terms = Terms::of(&settings, public_url.is_some())?;
    let agent = prepare::<A>(&settings)?;

    let host = flags.host.as_ref().unwrap_or(&settings.server.host).trim_matches(['[', ']']);
    let port = flags.port.or_else(|| settings.agents.get(A::ID)?.port).unwrap_or(0);
    let cannot_listen = |error: std::io::Error| {
        SetupError(match error.kind() {
            ErrorKind::AddrInUse => {
                format!(
                    "port {port} on {host} is taken; stop the program that holds it, or choose another with --port"
                )
            }
            _ => format!("cannot listen on {host} port {port}: {error}; check --host and --port"),
        })
    };
    let addresses: Vec<_> = lookup_host((host, port)).await.map_err(cannot_listen)?.collect();
    addresses.iter().try_for_each(|address| terms.allow_listening_on(address.ip()))?;
    let listener = TcpListener::bind(&addresses[..]).await.map_err(cannot_listen)?;
    Ok(Some(Ready { agent, store: settings.store_location(A::ID)?, settings, public_url, terms, listener }))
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

#[cfg(test)]
mod tests {
    #[test]
    fn a_wildcard_address_is_shown_as_loopback() {
        for (bound, shown) in [("0.0.0.0:1", "127.0.0.1:1"), ("[::]:1", "[::1]:1")] {
            assert_eq!(super::reachable(bound.parse().unwrap()).to_string(), shown);
        }
    }
}
