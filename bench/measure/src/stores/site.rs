//! An empty store for one sample, and our programs on it.

use std::process::Stdio;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use uuid::Uuid;

use crate::process::{Home, Running};
use crate::servers::Stage;

#[derive(Clone, PartialEq)]
pub enum Kind {
    Memory,
    Sqlite,
    /// A server on which `psql` may create databases.
    Postgres(String),
}

impl Kind {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Memory => "Memory",
            Self::Sqlite => "SQLite",
            Self::Postgres(_) => "PostgreSQL",
        }
    }
}

impl FromStr for Kind {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        match text {
            "memory" => Ok(Self::Memory),
            "sqlite" => Ok(Self::Sqlite),
            url if url.starts_with("postgres") && url.contains("://") => Ok(Self::Postgres(url.into())),
            _ => bail!("a store is memory, sqlite or a postgres:// URL"),
        }
    }
}

pub struct Site<'a> {
    stage: &'a Stage,
    pub kind: &'a Kind,
    folder: Home,
    database: String,
}

impl<'a> Site<'a> {
    pub fn new(stage: &'a Stage, kind: &'a Kind) -> Result<Self> {
        let site = Self {
            stage,
            kind,
            folder: Home::new()?,
            database: format!("bench_{}", Uuid::new_v4().simple()),
        };
        site.on_postgres(&format!("CREATE DATABASE {}", site.database))?;
        Ok(site)
    }

    pub async fn serve(&self, settings: &[(&str, &str)]) -> Result<Running> {
        let home = Home::new()?;
        let mut command = home.command(self.stage.cores.measured, self.stage.scripted())?;
        command.arg("--port=0").env("CARAVAN_STORE", self.location()).envs(settings.iter().copied());
        Running::start(command, home).await
    }

    /// A command that opens the store and does little else.
    pub async fn list_runs(&self) -> Result<()> {
        let mut command = self.folder.command(self.stage.cores.measured, self.stage.ours.join("caravan"))?;
        let status = command.arg("runs").env("CARAVAN_STORE", self.location()).status().await?;
        ensure!(status.success(), "{}", self.folder.last_words());
        Ok(())
    }

    fn location(&self) -> String {
        match self.kind {
            Kind::Memory => "memory".into(),
            Kind::Sqlite => format!("sqlite:{}", self.folder.file("tasks.db").display()),
            Kind::Postgres(url) => {
                format!("{url}{}dbname={}", if url.contains('?') { '&' } else { '?' }, self.database)
            }
        }
    }

    fn on_postgres(&self, statement: &str) -> Result<()> {
        let Kind::Postgres(url) = self.kind else { return Ok(()) };
        let mut psql = std::process::Command::new("psql");
        psql.args(["--no-psqlrc", "--command", statement, url]).stdout(Stdio::null());
        ensure!(psql.status().context("cannot run psql")?.success(), "psql failed: {statement}");
        Ok(())
    }
}

impl Drop for Site<'_> {
    fn drop(&mut self) {
        // psql says what went wrong.
        let _ = self.on_postgres(&format!("DROP DATABASE IF EXISTS {} WITH (FORCE)", self.database));
    }
}
