//! Settings, in rising order of strength: built in, `--config FILE`, `CARAVAN_*`, flags.

use std::collections::BTreeMap;
use std::path::PathBuf;

use config::{Config, Environment, File, FileFormat};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{ModelChoice, ModelFlag, SetupError};

const BUILT_IN: &str = include_str!("../../../config/default.toml");

/// Other `CARAVAN_*` variables are not settings: platforms invent names such as `CARAVAN_PORT`.
const VARIABLES: [&str; 3] = ["CARAVAN_HOME", "CARAVAN_MODEL", "CARAVAN_OFFLINE"];
const SECTION_PREFIXES: [&str; 4] =
    ["CARAVAN_SERVER__", "CARAVAN_SOURCES__", "CARAVAN_LLM__", "CARAVAN_AGENTS__"];

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub model: ModelChoice,
    pub offline: bool,
    home: Option<PathBuf>,
    pub server: ServerSettings,
    #[serde(default)]
    pub llm: llm::Options,
    #[serde(default)]
    sources: config::Map<String, config::Value>,
    pub agents: BTreeMap<String, AgentSettings>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ServerSettings {
    pub host: String,
    pub allowed_hosts: Vec<String>,
    pub deadline_seconds: std::num::NonZeroU32,
    pub public_url: Option<String>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AgentSettings {
    pub port: Option<u16>,
    pub url: Option<String>,
    pub model: Option<ModelChoice>,
    pub default_model: Option<ModelChoice>,
}

/// The flags that every binary has.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct SettingsFlags {
    /// A TOML file of settings
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,

    /// none, default, PROVIDER/NAME, or STEP=PROVIDER/NAME for one agent
    #[arg(long, value_name = "SPEC")]
    pub model: Vec<ModelFlag>,

    /// Use no live data source (named agents and models are still called)
    #[arg(long)]
    pub offline: bool,
}

impl Settings {
    pub fn load(flags: &SettingsFlags) -> Result<Self, SetupError> {
        let mut layers = Config::builder().add_source(File::from_str(BUILT_IN, FileFormat::Toml));
        if let Some(path) = &flags.config {
            let mistake = |cause: &dyn std::fmt::Display| SetupError(format!("{}: {cause}", path.display()));
            let text = std::fs::read_to_string(path).map_err(|error| mistake(&error))?;
            layers = layers.add_source(File::from_str(&text, FileFormat::Toml));
            // Checked before the next layer, so that a mistake is laid at the right door.
            let checked = layers.build_cloned().and_then(Config::try_deserialize::<Self>);
            checked.map_err(|error| mistake(&error.to_string().trim_end()))?;
        }
        let settings = layers.add_source(variables()).build().and_then(Config::try_deserialize::<Self>);
        let mut settings =
            settings.map_err(|error| SetupError(format!("a CARAVAN_* variable is wrong: {error}")))?;
        settings.offline |= flags.offline;
        settings.apply(&flags.model);
        Ok(settings)
    }

    /// A flag for one agent wins over a flag for all, in whatever order they came.
    fn apply(&mut self, flags: &[ModelFlag]) {
        if let Some(for_all) = flags.iter().rfind(|flag| flag.step.is_none()) {
            self.model = for_all.choice.clone();
            self.agents.values_mut().for_each(|agent| agent.model = None);
        }
        for flag in flags {
            if let Some(step) = &flag.step {
                self.agents.entry(step.clone()).or_default().model = Some(flag.choice.clone());
            }
        }
    }

    /// The `[sources]` table, whose keys only the agents that have live sources know.
    pub fn sources<T: DeserializeOwned>(&self) -> Result<T, SetupError> {
        let table = config::Value::from(self.sources.clone());
        table.try_deserialize().map_err(|error| SetupError(format!("the settings under [sources]: {error}")))
    }

    /// For what can be fetched again.
    pub fn cache_dir(&self) -> Result<PathBuf, SetupError> {
        let usual = || Some(dirs::cache_dir()?.join("caravan"));
        self.home.as_ref().map(|home| home.join("cache")).or_else(usual).ok_or_else(homeless)
    }

    /// Where an agent runs, if that is somewhere else.
    pub fn url_of(&self, agent: &str) -> Option<&str> {
        self.agents.get(agent)?.url.as_deref().filter(|url| !url.trim().is_empty())
    }
}

fn homeless() -> SetupError {
    SetupError("this user has no home folder; set CARAVAN_HOME to a folder for Caravan's data".into())
}

fn variables() -> Environment {
    let is_setting =
        |name: &str| VARIABLES.contains(&name) || SECTION_PREFIXES.iter().any(|it| name.starts_with(it));
    let set = std::env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.to_str()?.trim().to_owned())))
        .filter(|(name, value)| is_setting(name) && !value.is_empty());
    Environment::with_prefix("CARAVAN")
        .prefix_separator("_")
        .separator("__")
        .try_parsing(true)
        .list_separator(",")
        .with_list_parse_key("server.allowed_hosts")
        .source(Some(set.collect()))
}
