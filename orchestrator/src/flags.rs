//! The command line.

use agent_host::{ServeFlags, SettingsFlags};
use travel::Lang;

const EXAMPLES: &str = "\
Examples:
  caravan \"3 days in Lisbon\"
  caravan \"ウズベキスタンへの一泊の旅行を計画してください。\" --offline
  caravan \"a week in Peru\" --model ollama/qwen3:4b-instruct-2507-q4_K_M
  caravan \"4 days in Paris for under 600 euros\" --workflow reviewed
  caravan \"what is 50 euros in baht\" --workflow routed
  caravan \"make it cheaper\" --continue RUN
  caravan export RUN --format ics > trip.ics
  caravan \"a weekend in Rome\" --agents localhost:10001,localhost:10004
  caravan send localhost:10004 \"what is 50 euros in baht\"
  caravan agents add localhost:8080
  caravan serve

RUN is a run's id, or the start of it.
Exit codes: 0 completed, 1 failed, 2 wrong usage or settings, 3 waiting for an answer, 130 interrupted";

/// Plans a trip with four A2A agents, each reading the answers before it
#[derive(clap::Parser)]
#[command(name = "caravan", version, disable_help_subcommand = true, after_help = EXAMPLES)]
pub(crate) struct Flags {
    /// What you want, in Japanese or English
    pub prompt: Vec<String>,

    /// sequential, parallel, reviewed, routed, or a workflow file
    #[arg(long, value_name = "NAME|FILE", default_value = "sequential")]
    pub workflow: String,

    /// Run these agents, in this order, in place of the bundled four
    #[arg(long, global = true, value_name = "URL,URL,...", value_delimiter = ',')]
    pub agents: Vec<String>,

    /// Follow a completed run up, in the same conversation and with the same agents
    #[arg(long = "continue", value_name = "RUN", conflicts_with = "workflow")]
    pub follows: Option<String>,

    /// The language of the answers [default: that of the prompt]
    #[arg(long, global = true, value_name = "ja|en")]
    pub lang: Option<Lang>,

    /// Print one JSON document in place of the text
    #[arg(long, global = true, conflicts_with = "format")]
    json: bool,

    /// Print the run in this form
    #[arg(long, global = true)]
    format: Option<Format>,

    #[command(flatten)]
    pub settings: SettingsFlags,

    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Format {
    /// The answers, as Markdown
    Md,
    /// Every step with its prompt, text and data
    Json,
    /// The plan's stops, for a calendar
    Ics,
    /// The plan's stops, for a map
    Geojson,
}

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Go on with a run that was interrupted, failed, or waits for an answer
    Resume {
        run: String,
        /// The answer to the run's question
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        answer: Option<String>,
        /// Go on with this corrected workflow file; steps that have finished keep their answers
        #[arg(long, value_name = "FILE")]
        workflow: Option<String>,
    },
    /// List the runs, newest first
    Runs,
    /// Print a run
    Show { run: String },
    /// Print a run in the form that --format names
    Export { run: String },
    /// Delete a run
    Delete { run: String },
    /// Send one message to any A2A agent
    Send {
        /// host:port, a URL, the URL of the agent's card, or a name from `caravan agents list`
        url: String,
        text: Vec<String>,
    },
    /// Show an agent's card
    Card {
        /// host:port, a URL, or the URL of the card
        url: String,
    },
    /// Add, list and remove the agents that steps can call by name or skill
    #[command(subcommand)]
    Agents(AgentsCommand),
    /// Offer the workflows as one A2A agent, on port 10000
    Serve(Serve),
}

#[derive(clap::Subcommand)]
pub(crate) enum AgentsCommand {
    /// Register an agent
    Add {
        /// host:port, a URL, or the URL of the agent's card
        url: String,
        /// Its name here [default: made from its card's]
        #[arg(long)]
        name: Option<String>,
    },
    /// List every known agent, with its health and skills
    List,
    /// Remove a registered agent
    Remove { name: String },
}

#[derive(clap::Args)]
pub(crate) struct Serve {
    /// Offer this workflow in place of the shipped ones; repeat it for more, and the first is the default
    #[arg(long, value_name = "NAME|FILE")]
    pub workflow: Vec<String>,

    /// Serve this one bundled or declared agent instead
    #[arg(long, value_name = "NAME", conflicts_with = "workflow")]
    pub agent: Option<String>,

    #[command(flatten)]
    pub door: ServeFlags,
}

impl Flags {
    pub(crate) fn format(&self) -> Format {
        self.format.unwrap_or(if self.json { Format::Json } else { Format::Md })
    }
}
