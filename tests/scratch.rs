use std::fs;
use std::io::{BufRead, BufReader, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const PROGRAM: &str = env!("CARGO_BIN_EXE_lasca");

/// The flags of a run whose generations take a few hundredths of a second.
pub(crate) const TINY: &str = "--config smoke --set selfplay.min_games=20 --set selfplay.max_games=20 \
    --set gate.max_pairs=10 --set ladder.pairs=2 --set window.min_games=50";

/// The flags of the smallest tower.
pub(crate) const TOWER: &str =
    "--set network.family=tower --set network.width=16 --set network.blocks=1";

/// The flags of a small search by PUCT.
pub(crate) const PUCT: &str = "--set search.kind=puct --set search.exploration=1.1 \
    --set selfplay.simulations=4 --set learner.policy_share=1";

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

    /// The names in a folder, in order.
    pub(crate) fn list(&self, folder: &str) -> Vec<String> {
        let names =
            fs::read_dir(self.path(folder)).unwrap().map(|entry| entry.unwrap().file_name());
        let mut names: Vec<String> = names.map(|name| name.into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// See [`Running::start`].
    pub(crate) fn start(&self, arguments: &str, awaited: &str) -> Running {
        Running::start(self.command(arguments), awaited)
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.current_dir(self.0.path()).args(shlex::split(arguments).unwrap());
        command
    }

    /// See [`finish`].
    #[track_caller]
    pub(crate) fn run(&self, arguments: &str, input: &str, code: i32) -> (String, String) {
        let mut typed = tempfile::tempfile().unwrap();
        typed.write_all(input.as_bytes()).and_then(|()| typed.rewind()).unwrap();
        finish(self.command(arguments).stdin(typed), code)
    }

    /// The same under a `ulimit`, such as `-f 1`.
    #[cfg(unix)]
    #[track_caller]
    pub(crate) fn limited(
        &self,
        limit: &str,
        arguments: &str,
        input: &str,
        code: i32,
    ) -> (String, String) {
        let script = format!("trap '' XFSZ; ulimit {limit}; printf %s \"$1\" | \"$0\" {arguments}");
        finish(
            Command::new("sh").current_dir(self.0.path()).args(["-c", &script, PROGRAM, input]),
            code,
        )
    }

    #[track_caller]
    pub(crate) fn succeed(&self, arguments: &str, input: &str) -> (String, String) {
        self.run(arguments, input, 0)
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
        assert_has(&self.run(arguments, "", 1).1, expected);
    }

    /// Trains a tiny run up to a generation, and returns what it says on standard error.
    pub(crate) fn train(&self, run: &str, generations: u32, flags: &str) -> String {
        self.succeed(&format!("train --run {run} --generations {generations} {TINY} {flags}"), "").1
    }

    /// Each line of a run's metrics.
    pub(crate) fn metrics(&self, run: &str) -> Vec<Value> {
        let text = self.read(&format!("{run}/metrics.jsonl"));
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The generation of each of those.
    pub(crate) fn logged_generations(&self, run: &str) -> Vec<u64> {
        self.metrics(run).iter().map(|line| line["generation"].as_u64().unwrap()).collect()
    }
}

/// Standard output and standard error, of a command that must exit with `code`.
#[track_caller]
pub(crate) fn finish(command: &mut Command, code: i32) -> (String, String) {
    let output = command.output().unwrap();
    let [results, said] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert_eq!(output.status.code(), Some(code), "{command:?} said:\n{said}");
    (results, said)
}

/// A command that is killed outright when this is dropped.
pub(crate) struct Running(Child);

impl Running {
    pub(crate) fn adopt(child: Child) -> Self {
        Self(child)
    }

    pub(crate) fn spawn(mut command: Command) -> Self {
        Self(command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap())
    }

    /// Starts a command, and waits for a line on its standard error that has some text in it.
    pub(crate) fn start(command: Command, awaited: &str) -> Self {
        let mut running = Self::spawn(command);
        let mut lines = BufReader::new(running.0.stderr.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().contains(awaited)), "it never said {awaited:?}");
        running
    }

    /// Sends a signal such as `TERM`, and checks that the command then ends well.
    #[cfg(unix)]
    pub(crate) fn stop(self, signal: &str) {
        self.send(signal);
        self.wait();
    }

    #[cfg(unix)]
    pub(crate) fn send(&self, signal: &str) {
        let kill = format!("kill -{signal} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// The exit code that the command ends with.
    pub(crate) fn code(mut self) -> Option<i32> {
        self.0.wait().unwrap().code()
    }

    /// Checks that the command ends well.
    pub(crate) fn wait(mut self) {
        assert!(self.0.wait().unwrap().success());
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

/// Every file below a folder with its contents, by its path from there.
pub(crate) fn files_below(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let (mut waiting, mut files) = (vec![folder.to_owned()], Vec::new());
    while let Some(path) = waiting.pop() {
        if path.is_dir() {
            waiting.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else {
            files.push((path.strip_prefix(folder).unwrap().to_owned(), fs::read(path).unwrap()));
        }
    }
    files.sort();
    files
}

#[track_caller]
pub(crate) fn assert_has(text: &str, expected: &str) {
    assert!(text.contains(expected), "expected {expected:?} in:\n{text}");
}

/// Saved games without the real time that ends each move's comment.
pub(crate) fn without_times(games: &str) -> String {
    games
        .split("s}")
        .map(|part| part.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.'))
        .collect()
}
