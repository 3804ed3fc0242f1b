//! An agent's name, which has to serve as a folder, a crate, a variable and a host.

use std::str::FromStr;

use anyhow::{Result, ensure};

use super::LOCK;
use super::wiring::SETTINGS;
use crate::Repository;

/// Up to this length, the templates are laid out as rustfmt wants them.
const LONGEST: usize = 24;
const RUST_KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return \
    self static struct super trait true try type typeof unsafe unsized use virtual where while yield";
/// A compose service by one of these names would not be reached under it.
const UNFIT_FOR_SERVICES: [&str; 2] = ["localhost", "null"];
const COMPOSE_FILES: [&str; 2] = ["docker-compose.yml", "docker-compose.replicas.yml"];

/// Held with underscores, since `CARAVAN_AGENTS__ID__URL` can have no hyphen.
#[derive(Clone)]
pub(crate) struct Name(String);

impl FromStr for Name {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let id = typed.replace('-', "_");
        let is_word =
            |word: &str| !word.is_empty() && word.bytes().all(|it| matches!(it, b'a'..=b'z' | b'0'..=b'9'));
        if !id.starts_with(|it: char| it.is_ascii_lowercase()) || !id.split('_').all(is_word) {
            Err("use lower-case letters and digits, a letter first, and - between words, as in car-rental"
                .into())
        } else if id.len() > LONGEST {
            Err(format!("use at most {LONGEST} characters"))
        } else if RUST_KEYWORDS.split(' ').any(|keyword| keyword == id) {
            Err("that is a Rust keyword; choose another name".into())
        } else if UNFIT_FOR_SERVICES.contains(&typed) {
            Err("a compose service cannot have that name; choose another".into())
        } else if id.ends_with("_agent") {
            Err("leave out -agent, which is added to the crate's name".into())
        } else {
            Ok(Self(id))
        }
    }
}

impl Name {
    /// As settings and workflows spell it.
    pub(super) fn id(&self) -> &str {
        &self.0
    }

    pub(super) fn hyphenated(&self) -> String {
        self.0.replace('_', "-")
    }

    pub(super) fn title(&self) -> String {
        self.0[..1].to_uppercase() + &self.0[1..].replace('_', " ")
    }

    pub(super) fn package(&self) -> String {
        format!("{}-agent", self.hyphenated())
    }

    pub(super) fn folder(&self) -> String {
        format!("agents/{}", self.hyphenated())
    }

    pub(super) fn ensure_free(&self, repository: &Repository) -> Result<()> {
        let (name, folder) = (self.hyphenated(), self.folder());
        let free_of = |is_taken: bool, holder: String| {
            ensure!(!is_taken, "{holder} already exists; choose another name");
            Ok(())
        };
        free_of(repository.path(&folder).symlink_metadata().is_ok(), folder)?;

        let settings = repository.read_toml(SETTINGS)?;
        let own = settings.get("agents").and_then(|agents| agents.get(self.id()));
        free_of(own.is_some(), format!("[agents.{}] in {SETTINGS}", self.id()))?;

        let lock = repository.read_toml(LOCK)?;
        for package in lock.get("package").and_then(|it| it.as_array_of_tables()).into_iter().flatten() {
            let other = package.get("name").and_then(|it| it.as_str()).unwrap_or_default().replace('_', "-");
            let is_ours = !package.contains_key("source");
            free_of(other == self.package() || (is_ours && other == name), format!("the crate {other}"))?;
        }

        for file in COMPOSE_FILES {
            let text = repository.read(file)?;
            let after = text.lines().skip_while(|line| *line != "services:").skip(1);
            let mut services = after.take_while(|line| !line.starts_with(char::is_alphabetic));
            let is_service = services.any(|line| line == format!("  {name}:"));
            free_of(is_service, format!("the service {name} in {file}"))?;
        }
        Ok(())
    }
}
