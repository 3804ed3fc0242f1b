//! A bundled agent, served inside this process and to this process alone.

use a2a_access::Gate;
use a2a_core::client::{ClientOptions, Credentials};
use a2a_core::{Client, Recovery};
use a2a_store::Database;
use agent_host::Prepared;
use tokio::net::TcpListener;

use crate::Abort;

/// Stored tasks belong to this caller, so the name never changes.
const CALLER: &str = "caravan";

pub(crate) async fn start(agent: Prepared, database: &Database) -> Result<Client, Abort> {
    let cannot_start = |error| Abort::Failed(format!("cannot listen on loopback: {error}"));
    let listener = TcpListener::bind("127.0.0.1:0").await.map_err(cannot_start)?;
    let address = listener.local_addr().map_err(cannot_start)?.to_string();
    // Any user of the machine can reach the port, and the store holds this user's past trips.
    let token = uuid::Uuid::new_v4().to_string();
    let gate = Gate::default().token(CALLER, &token).expect("a plain name and token");
    // Other runs' unfinished tasks are in this store too, and stay as they are.
    let server = agent.start(database, Recovery::WhenFollowed).authenticator(gate);
    tokio::spawn(server.serve(listener, std::future::pending()));

    let options = ClientOptions { credentials: Some(Credentials::Bearer(token)), ..ClientOptions::default() };
    let blocked = |error| Abort::Failed(format!("{error}; check that connections to 127.0.0.1 are allowed"));
    Client::connect_with(&address, options).await.map_err(blocked)
}
