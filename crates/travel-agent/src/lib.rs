//! What the four travel agents share: reading the request from a turn, and answering with facts
//! from code followed by a model's advice.

mod brief;
mod respond;

use a2a_core::{Profile, Skill};

pub use brief::Brief;
pub use respond::{Facts, respond};

/// A travel agent's profile. It reads earlier agents' data and adds its own.
pub fn profile(id: &str, skill: Skill) -> Profile {
    Profile::new(id, &skill.description)
        .version(env!("CARGO_PKG_VERSION"))
        .takes("application/json")
        .gives("application/json")
        .skill(skill)
}
