//! `new-agent` on a copy of this repository. `checks/test_new_agent.py` builds and runs what it makes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

const NEEDED: [&str; 10] = [
    "Cargo.lock",
    "Cargo.toml",
    "agents",
    "config",
    "crates",
    "docker-compose.replicas.yml",
    "docker-compose.yml",
    "orchestrator",
    "rustfmt.toml",
    "xtask",
];

struct Checkout(TempDir);

impl Checkout {
    fn new() -> Self {
        let (copy, root) = (Self(TempDir::new().unwrap()), Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
        for file in NEEDED.iter().flat_map(|name| paths_under(root.join(name))).filter(|it| it.is_file()) {
            let target = copy.0.path().join(file.strip_prefix(&root).unwrap());
            fs::create_dir_all(target.parent().unwrap()).unwrap();
            fs::copy(file, target).unwrap();
        }
        copy
    }

    fn run(&self, program: &str, arguments: &[&str], folder: &str) -> Output {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.0.path().join(folder)).output().unwrap()
    }

    fn new_agent(&self, name: &str) -> Output {
        self.run(env!("CARGO_BIN_EXE_xtask"), &["new-agent", name], "crates/llm/src")
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.0.path().join(path)).unwrap()
    }

    fn edit(&self, path: &str, change: impl Fn(String) -> String) {
        fs::write(self.0.path().join(path), change(self.read(path))).unwrap();
    }

    #[track_caller]
    fn refuses(&self, name: &str, cause: &str) {
        let contents = || -> BTreeMap<_, _> {
            paths_under(self.0.path().into()).into_iter().map(|it| (it.clone(), fs::read(it).ok())).collect()
        };
        let (before, output) = (contents(), self.new_agent(name));
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && said.contains(cause), "{name}: {said}");
        assert!(contents() == before, "{name} changed a file");
    }
}

fn paths_under(path: PathBuf) -> Vec<PathBuf> {
    let inside = fs::read_dir(&path).into_iter().flatten().flat_map(|it| paths_under(it.unwrap().path()));
    inside.chain([path]).collect()
}

#[track_caller]
fn succeeded(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn files_only_gain_lines_and_the_lock_stays_valid() {
    let copy = Checkout::new();
    copy.edit("orchestrator/Cargo.toml", |text| text.replace("\r\n", "\n").replace('\n', "\r\n"));
    let gains = [
        ("Cargo.toml", "kite-hire-agent = { path = \"agents/kite-hire\", version = "),
        ("orchestrator/Cargo.toml", "kite-hire-agent.workspace = true\r\n"),
        ("orchestrator/src/bundled.rs", "    bundle::<kite_hire_agent::Agent>(),"),
        ("config/default.toml", "[agents.kite_hire]"),
        ("Cargo.lock", "name = \"kite-hire-agent\""),
    ];
    let originals = gains.map(|(path, _)| copy.read(path));

    let printed = succeeded(copy.new_agent("kite-hire"));

    assert!(printed.contains("CARAVAN_AGENTS__KITE_HIRE__URL: http://kite-hire:"), "{printed}");
    for ((path, gain), original) in gains.into_iter().zip(originals) {
        let text = copy.read(path);
        let mut lines = text.split_inclusive('\n');
        assert!(
            original.split_inclusive('\n').all(|old| lines.any(|line| line == old)),
            "{path} lost a line"
        );
        assert!(text.contains(gain), "{text}");
    }
    succeeded(copy.run(env!("CARGO"), &["update", "--workspace", "--locked", "--offline"], ""));
    let code = copy.read("agents/kite-hire/src/lib.rs") + &copy.read("agents/kite-hire/src/main.rs");
    assert!(code.lines().filter(|line| !line.is_empty()).count() < 30);
}

#[test]
fn each_agent_gets_the_lowest_free_port() {
    let copy = Checkout::new();
    copy.edit("config/default.toml", |text| text.replace("port = 10002", "port = 20002"));

    for name in ["first", "second"] {
        succeeded(copy.new_agent(name));
    }

    let settings: toml_edit::DocumentMut = copy.read("config/default.toml").parse().unwrap();
    let agents = settings["agents"].as_table().unwrap();
    let holders =
        |port| agents.iter().filter(move |(_, it)| it.get("port").and_then(|it| it.as_integer()) == port);
    assert_eq!(agents["first"]["port"].as_integer(), Some(10002));
    assert_eq!(holders(agents["second"]["port"].as_integer()).count(), 1);
}

#[test]
fn a_bad_name_changes_nothing() {
    let copy = Checkout::new();
    for name in ["Kites", "kite hire", "../x", "a/b", "", "9lives", "a--b", "a-", "_a", "持ち物", "a\"b"] {
        copy.refuses(name, "lower-case letters");
    }
    for (name, cause) in [
        ("a-name-that-goes-on-and-on", "at most 24"),
        ("self", "Rust keyword"),
        ("match", "Rust keyword"),
        ("localhost", "compose service"),
        ("kite-agent", "leave out -agent"),
        ("currency", "agents/currency already exists"),
        ("travel_planner", "agents/travel-planner already exists"),
        ("planner", "[agents.planner]"),
        ("llm", "the crate llm"),
        ("travel", "the crate travel"),
        ("orchestrator", "the service orchestrator"),
        ("postgres", "the service postgres"),
    ] {
        copy.refuses(name, cause);
    }
}

#[test]
fn a_failure_on_the_way_changes_nothing() {
    let copy = Checkout::new();
    // Only the last step, which updates the lock, can notice this.
    copy.edit("crates/a2a-recordings/Cargo.toml", |text| text + "[build-dependencies]\nx.path = 'absent'\n");
    copy.refuses("kites", "nothing was changed");

    copy.edit("orchestrator/src/bundled.rs", |text| text.replace("AGENTS", "TEAM"));
    copy.refuses("kites", "cannot edit orchestrator/src/bundled.rs");
}
