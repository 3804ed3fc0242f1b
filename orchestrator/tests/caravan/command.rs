//! Running `caravan` with a cleared environment.

use std::process::Stdio;
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;
use tokio::process::{Child, Command};

pub(crate) const UZBEKISTAN: &str = "ウズベキスタンへの一泊の旅行を計画してください。";

pub(crate) struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// All tests share one home unless they ask for their own, as a user's terminals do.
static HOME: LazyLock<TempDir> = LazyLock::new(|| TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap());

pub(crate) fn caravan(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_caravan"));
    command
        .args(args)
        .env_clear()
        .env("CARAVAN_OFFLINE", "1")
        .env("CARAVAN_HOME", HOME.path())
        .kill_on_drop(true);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub(crate) async fn run(command: &mut Command) -> Ran {
    wait(command.spawn().unwrap()).await
}

pub(crate) async fn wait(child: Child) -> Ran {
    let output = child.wait_with_output().await.unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

pub(crate) async fn signal(child: &Child, name: &str) {
    let script = format!("kill -{name} {}", child.id().unwrap());
    assert!(Command::new("sh").args(["-c", &script]).status().await.unwrap().success());
}

impl Ran {
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{}{}", self.stdout, self.stderr))
    }

    pub(crate) fn run_id(&self) -> String {
        text(&self.json(), "run").to_owned()
    }

    /// The steps of a run that completed.
    pub(crate) fn steps(&self) -> Vec<Value> {
        assert_eq!((self.code, &self.json()["state"]), (0, &"completed".into()), "{}", self.stderr);
        self.json()["steps"].as_array().unwrap().clone()
    }

    /// Asserts that the command said nothing but one line, with these words in it.
    #[track_caller]
    pub(crate) fn refused(&self, code: i32, words: &[&str]) {
        assert_eq!((self.code, self.stderr.lines().count(), &*self.stdout), (code, 1, ""), "{}", self.stderr);
        for word in words {
            assert!(self.stderr.contains(word), "{word:?} is not in {}", self.stderr);
        }
    }
}

pub(crate) fn text<'a>(step: &'a Value, key: &str) -> &'a str {
    step[key].as_str().unwrap()
}
