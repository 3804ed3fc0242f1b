//! The agents that are built into `caravan`. No other file names them.

use a2a_core::Server;
use agent_host::{HostedAgent, Settings, SetupError};

pub(crate) struct Bundled {
    pub id: &'static str,
    pub server: fn(&Settings) -> Result<Server, SetupError>,
}

const fn bundle<A: HostedAgent>() -> Bundled {
    Bundled { id: A::ID, server: agent_host::server::<A> }
}

pub(crate) const AGENTS: &[Bundled] = &[
    bundle::<travel_planner_agent::Planner>(),
    bundle::<language_agent::Language>(),
    bundle::<restaurant_agent::Restaurant>(),
    bundle::<currency_agent::Currency>(),
];
