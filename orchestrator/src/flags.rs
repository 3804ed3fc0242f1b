//! The command line.

use agent_host::SettingsFlags;
use travel::Lang;

const EXAMPLES: &str = "\
Examples:
  caravan \"3 days in Lisbon\"
  caravan \"ウズベキスタンへの一泊の旅行を計画してください。\" --offline
  caravan \"a week in Peru\" --model ollama/qwen3:4b-instruct
  caravan \"a weekend in Rome\" --agents localhost:10001,localhost:10004
  caravan send localhost:10004 \"what is 50 euros in baht\"

Exit codes: 0 completed, 1 failed, 2 wrong usage or settings, 3 waiting for an answer, 130 interrupted";

/// Plans a trip with four A2A agents, each reading the answers before it
#[derive(clap::Parser)]
#[command(name = "caravan", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
#[command(disable_help_subcommand = true)]
pub(crate) struct Flags {
    /// What you want, in Japanese or English
    pub prompt: Vec<String>,

    /// A shipped workflow, or a workflow file
    #[arg(long, value_name = "NAME|FILE", default_value = "sequential")]
    pub workflow: String,

    /// Run these agents, in this order, in place of the bundled four
    #[arg(long, value_name = "URL,URL,...", value_delimiter = ',')]
    pub agents: Vec<String>,

    #[command(flatten)]
    pub settings: SettingsFlags,

    #[command(flatten)]
    pub output: OutputFlags,

    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(clap::Args)]
pub(crate) struct OutputFlags {
    /// The language of the answers [default: that of the prompt]
    #[arg(long, value_name = "ja|en")]
    pub lang: Option<Lang>,

    /// Print one JSON document in place of the text
    #[arg(long)]
    pub json: bool,
}

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Send one message to any A2A agent
    Send {
        /// host:port, a URL, or the URL of the agent's card
        url: String,
        text: Vec<String>,
        #[command(flatten)]
        output: OutputFlags,
    },
    /// Show an agent's card
    Card {
        /// host:port, a URL, or the URL of the card
        url: String,
        /// Print the card as the agent serves it
        #[arg(long)]
        json: bool,
    },
}
