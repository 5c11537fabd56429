use std::fs;
use std::path::PathBuf;
use std::process::Command;

use assert_cmd::assert::Assert;
use serde_json::Value;
use tempfile::TempDir;

pub(crate) const PROGRAM: &str = env!("CARGO_BIN_EXE_lasca");

/// The flags of a run whose generations take a few hundredths of a second.
pub(crate) const TINY: &str = "--config smoke --set selfplay.min_games=20 --set selfplay.max_games=20 \
    --set selfplay.simulations=8 --set gate.max_pairs=10 --set ladder.pairs=2 --set window.min_games=50";

/// An empty folder to run the program in. Arguments are split as a shell would split them.
pub(crate) struct Scratch(TempDir);

impl Scratch {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.current_dir(self.0.path()).args(shlex::split(arguments).unwrap());
        command
    }

    pub(crate) fn run(&self, arguments: &str, input: &str) -> Assert {
        assert_cmd::Command::from_std(self.command(arguments)).write_stdin(input).assert()
    }

    /// Standard output and standard error, of a command that must succeed.
    pub(crate) fn succeed(&self, arguments: &str, input: &str) -> (String, String) {
        let output = self.run(arguments, input).success().get_output().clone();
        (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
    }

    pub(crate) fn output(&self, arguments: &str) -> String {
        self.succeed(arguments, "").0
    }

    pub(crate) fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.output(&format!("{arguments} --json"))).unwrap()
    }

    /// Checks that a command exits with 1, and that its message has some text in it.
    #[track_caller]
    pub(crate) fn refuses(&self, arguments: &str, expected: &str) {
        assert_has(
            &String::from_utf8_lossy(&self.run(arguments, "").code(1).get_output().stderr),
            expected,
        );
    }

    /// Trains a tiny run up to a generation, and returns what it says on standard error.
    pub(crate) fn train(&self, run: &str, generations: u32, flags: &str) -> String {
        self.succeed(&format!("train --run {run} --generations {generations} {TINY} {flags}"), "").1
    }

    /// The generation of each line of a run's metrics.
    pub(crate) fn logged_generations(&self, run: &str) -> Vec<u64> {
        let generation = |line: &str| {
            serde_json::from_str::<Value>(line).unwrap()["generation"].as_u64().unwrap()
        };
        self.read(&format!("{run}/metrics.jsonl")).lines().map(generation).collect()
    }
}

#[track_caller]
pub(crate) fn assert_has(text: &str, expected: &str) {
    assert!(text.contains(expected), "expected {expected:?} in:\n{text}");
}
