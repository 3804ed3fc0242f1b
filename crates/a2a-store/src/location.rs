//! Where a store is.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use url::Url;

/// `memory`, `sqlite:PATH` or `postgres://...`. It never prints a password.
#[derive(Clone, PartialEq)]
pub enum Location {
    Memory,
    Sqlite(PathBuf),
    Postgres(Url),
}

impl FromStr for Location {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().split_once(':') {
            None if text.trim() == "memory" => Ok(Self::Memory),
            Some(("sqlite", path)) if !path.trim_start_matches('/').is_empty() => {
                Ok(Self::Sqlite(path.strip_prefix("//").unwrap_or(path).into()))
            }
            Some(("postgres" | "postgresql", _)) => {
                Url::parse(text.trim()).map(Self::Postgres).map_err(|error| {
                    format!("the store's URL is wrong: {error}; percent-encode signs in a password")
                })
            }
            _ => Err("a store is memory, sqlite:PATH or postgres://USER:PASSWORD@HOST/DATABASE".into()),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Memory => f.write_str("memory"),
            Self::Sqlite(path) => path.display().fmt(f),
            Self::Postgres(url) => {
                write!(
                    f,
                    "postgres://{}:{}{}",
                    url.host_str().unwrap_or_default(),
                    url.port().unwrap_or(5432),
                    url.path()
                )
            }
        }
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
