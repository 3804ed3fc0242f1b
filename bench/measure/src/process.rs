//! Processes pinned to a core, and what the kernel says that they used.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use nix::sched::{CpuSet, sched_getaffinity, sched_setaffinity};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::time::clock_getcpuclockid;
use nix::unistd::Pid;
use tempfile::TempDir;
use tokio::process::{Child, Command};
use tokio::time::sleep;

/// A process that uses under 1% of this spell has done the work that it put off.
const QUIET_SPELL: Duration = Duration::from_millis(300);

#[derive(Clone, Copy)]
pub struct Cores {
    pub measured: usize,
    pub load: usize,
}

impl Cores {
    /// Takes the last two cores that this process may use, and moves it to the load's.
    pub fn claim() -> Result<Self> {
        let allowed = sched_getaffinity(Pid::this())?;
        let allowed: Vec<_> = (0..CpuSet::count()).filter(|core| allowed.is_set(*core) == Ok(true)).collect();
        let [.., load, measured] = allowed[..] else { bail!("the benchmark needs two cores") };
        let mut own = CpuSet::new();
        own.set(load)?;
        sched_setaffinity(Pid::this(), &own)?;
        Ok(Self { measured, load })
    }
}

/// The servers inherit this limit.
pub fn allow_many_sockets() -> Result<()> {
    let (_, most) = getrlimit(Resource::RLIMIT_NOFILE)?;
    Ok(setrlimit(Resource::RLIMIT_NOFILE, most, most)?)
}

/// An empty folder for one process's store and log.
pub struct Home(TempDir);

impl Home {
    pub fn new() -> Result<Self> {
        Ok(Self(TempDir::new()?))
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Nothing of the user's environment reaches the program, so it runs on its default settings.
    pub fn command(&self, core: usize, program: impl AsRef<OsStr>) -> Result<Command> {
        let log = File::create(self.file("log"))?;
        let mut command = Command::new("taskset");
        command.args(["--cpu-list", &core.to_string()]).arg(program);
        command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command.env("CARAVAN_HOME", self.0.path()).env("CARAVAN_OFFLINE", "1");
        command.env("OTEL_INSTRUMENTATION_A2A_SDK_ENABLED", "false");
        command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log).kill_on_drop(true);
        Ok(command)
    }

    /// Runs one of this home's commands to its end, which must be a good one.
    pub async fn printed_by(&self, command: &mut Command) -> Result<String> {
        let output = command.stdout(Stdio::piped()).spawn()?.wait_with_output().await?;
        ensure!(output.status.success(), "{}", self.last_words());
        Ok(String::from_utf8(output.stdout)?)
    }

    pub fn last_words(&self) -> String {
        self.log().trim_end().lines().last().unwrap_or("it logged nothing").to_owned()
    }

    fn log(&self) -> String {
        fs::read_to_string(self.file("log")).unwrap_or_default()
    }
}

/// A server that ends when this is dropped.
pub struct Running {
    pub address: SocketAddr,
    pid: Pid,
    _child: Child,
    _home: Home,
}

impl Running {
    /// The server chooses its own port and logs it, so the load cannot reach another program.
    pub async fn start(mut command: Command, home: Home) -> Result<Self> {
        let mut child = command.spawn().context("cannot run taskset")?;
        let pid = Pid::from_raw(child.id().context("no process id")?.try_into()?);
        loop {
            if let Some(address) = announced(&home.log()) {
                return Ok(Self { address, pid, _child: child, _home: home });
            }
            if let Some(status) = child.try_wait()? {
                bail!("did not start ({status}): {}", home.last_words());
            }
            sleep(Duration::from_millis(10)).await;
        }
    }

    /// User and system time of all its threads, ended ones too.
    pub fn cpu(&self) -> Result<Duration> {
        Ok(clock_getcpuclockid(self.pid)?.now()?.into())
    }

    /// The same, once it has fallen quiet.
    pub async fn settled_cpu(&self) -> Result<Duration> {
        loop {
            let before = self.cpu()?;
            sleep(QUIET_SPELL).await;
            let after = self.cpu()?;
            if after - before < QUIET_SPELL / 100 {
                return Ok(after);
            }
        }
    }

    /// In bytes. The measure is `Rss` or `Pss`.
    pub fn memory(&self, measure: &str) -> Result<f64> {
        let kib = proc_field(format!("/proc/{}/smaps_rollup", self.pid), measure)?;
        Ok(kib.trim_end_matches(" kB").parse::<f64>()? * 1024.0)
    }
}

fn announced(log: &str) -> Option<SocketAddr> {
    let (_, rest) = log.split_once("listening on http://")?;
    rest.split_once(char::is_whitespace)?.0.parse().ok()
}

/// The value on the first line `name: value` of a file.
pub fn proc_field(file: impl AsRef<Path>, name: &str) -> Result<String> {
    let text = fs::read_to_string(&file)?;
    let field = text.lines().filter_map(|line| line.split_once(':')).find(|(key, _)| key.trim() == name);
    Ok(field.with_context(|| format!("no {name} in {}", file.as_ref().display()))?.1.trim().to_owned())
}
