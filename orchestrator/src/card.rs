//! `caravan card`: what an agent says about itself.

use std::process::ExitCode;

use a2a_core::Client;

use crate::screen::{print, printable, printable_json};
use crate::{Abort, seating};

pub(crate) async fn show(address: &str, json: bool) -> Result<ExitCode, Abort> {
    let client = seating::connect(address, "start that agent, or correct its address").await?;
    let text = if json { printable_json(client.card_json()) } else { describe(&client) };
    print(&format!("{}\n", printable(&text)))
}

fn describe(client: &Client) -> String {
    let card = client.card();
    let profile = &card.profile;
    let mut lines = vec![
        format!("{} {}", profile.name, profile.version),
        format!("{}\n", profile.description),
        format!("Address    {}", client.endpoint()),
        format!("Protocol   A2A {} over {}", client.generation().version(), client.binding()),
        format!("Streaming  {}", if card.streaming { "yes" } else { "no" }),
        format!("Takes      {}", profile.input_modes.join(", ")),
        format!("Gives      {}", profile.output_modes.join(", ")),
    ];
    lines.extend(agent_host::backend_of(profile).map(|backend| format!("Model      {backend}")));
    for skill in &profile.skills {
        lines.push(format!("\nSkill {} ({}): {}", skill.name, skill.id, skill.description));
        lines.extend(skill.examples.iter().map(|example| format!("  > {example}")));
    }
    lines.join("\n")
}
