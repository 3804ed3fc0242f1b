//! The servers that are compared, and how each is started.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::ValueEnum;
use tokio::process::Command;

use crate::process::{Cores, Home, Running};
use crate::rows::{Store, Work};

const PYTHON_FILES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../python");

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Server {
    Ours,
    Lf,
    Protocol,
    Python,
    Axum,
}

impl Server {
    /// A peer's name is that of its package.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ours => "Caravan",
            Self::Lf => "a2a-server-lf",
            Self::Protocol => "a2a-protocol-server",
            Self::Python => "a2a-sdk",
            Self::Axum => "axum",
        }
    }

    pub fn version(self) -> Option<&'static str> {
        let (pins, before) = match self {
            Self::Ours => return None,
            Self::Python => (include_str!("../../python/requirements.txt"), format!("{}==", self.name())),
            _ => (include_str!("../../Cargo.lock"), format!("name = \"{}\"\nversion = \"", self.name())),
        };
        pins.split_once(&before)?.1.split(['"', '\n']).next()
    }
}

/// Where the programs are, and the cores that they run on.
pub struct Stage {
    pub cores: Cores,
    pub ours: PathBuf,
    /// What `bench/run` has built beside this program.
    pub built: PathBuf,
}

impl Stage {
    pub fn new(ours: &Path, cores: Cores) -> Result<Self> {
        let ours = ours.canonicalize().with_context(|| format!("cannot open {}", ours.display()))?;
        let built = std::env::current_exe()?.parent().context("this program has no folder")?.to_owned();
        Ok(Self { cores, ours, built })
    }

    /// The interpreter and one of the Python peers.
    pub fn python(&self, file: &str) -> [PathBuf; 2] {
        [self.built.join("../python/bin/python"), Path::new(PYTHON_FILES).join(file)]
    }

    /// The scripted agent on the measured core, with the settings that suit this work best.
    pub async fn serve(&self, server: Server, work: &Work) -> Result<Running> {
        let home = Home::new()?;
        let file = (work.store() == Store::Sqlite).then(|| home.file("tasks.db").display().to_string());
        let [python, script] = self.python("server.py");
        let program = match (server, work) {
            (Server::Ours, _) => self.scripted(),
            (Server::Python, _) => python,
            (_, Work::IdleStreams(_)) => self.built.join("peers-malloc"),
            _ => self.built.join("peers-mimalloc"),
        };
        let mut command = home.command(self.cores.measured, program)?;
        match (server, file) {
            (Server::Ours, None) => command.args(["--port=0", "--store=memory"]),
            (Server::Ours, Some(file)) => command.args(["--port=0", &format!("--store=sqlite:{file}")]),
            (Server::Python, None) => command.arg(script),
            (Server::Python, Some(file)) => {
                command.arg(script).arg(file).env("PYTHONPATH", self.built.join("../python/sqlite"))
            }
            (Server::Protocol, file) => command
                .args(["protocol", &format!("--chunks={}", work.chunks())])
                .args(file.map(|file| format!("--sqlite={file}"))),
            (Server::Lf, _) => command.arg("lf"),
            (Server::Axum, _) => command.arg("axum"),
        };
        Running::start(command, home).await
    }

    /// Runs its arguments on the measured core, and leaves what they used in the home.
    pub fn metered(&self, home: &Home) -> Result<Command> {
        let mut command = home.command(self.cores.measured, self.built.join("meter"))?;
        command.arg(home.file("usage"));
        Ok(command)
    }

    pub fn callers(&self) -> PathBuf {
        self.built.join("../callers/release/callers")
    }

    pub fn scripted(&self) -> PathBuf {
        self.ours.join("examples/scripted")
    }
}
