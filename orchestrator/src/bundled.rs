//! The agents that are built into `caravan`. No other file names them.

use agent_host::{HostedAgent, Prepared, Settings, SetupError};

pub(crate) struct Bundled {
    pub id: &'static str,
    pub prepare: fn(&Settings) -> Result<Prepared, SetupError>,
}

const fn bundle<A: HostedAgent>() -> Bundled {
    Bundled { id: A::ID, prepare: agent_host::prepare::<A> }
}

pub(crate) const AGENTS: &[Bundled] = &[
    bundle::<travel_planner_agent::Planner>(),
    bundle::<language_agent::Language>(),
    bundle::<restaurant_agent::Restaurant>(),
    bundle::<currency_agent::Currency>(),
    bundle::<reviewer_agent::Reviewer>(),
    bundle::<host_agent::Host>(),
];
