//! An outside engine as a player. Whatever it does wrong costs it one game.

use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use lasca_arena::{Clock, Forfeit, Player};
use lasca_rules::{Game, Move, Position, Rules};
use lasca_search::{Limits, Seed};
use lasca_store::{SizeLimit, printable};

use super::process::Process;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

/// A program that exists, and its arguments. No shell is involved.
#[derive(Clone, Debug)]
pub(crate) struct OutsideCommand(Vec<String>);

impl OutsideCommand {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let words = shlex::split(text).context("a quote is not closed")?;
        let program = words.first().context("give a command after `ugi:`")?;
        which::which(program)
            .ok()
            .with_context(|| format!("there is no program {program:?} to run"))?;
        Ok(Self(words))
    }

    /// A checksum of its words, its program, and a script if its first argument names one.
    pub(crate) fn checksum(&self) -> u32 {
        let files = which::which(&self.0[0]).into_iter().chain(self.0.get(1).map(PathBuf::from));
        let read = |path: PathBuf| SizeLimit::DATA.read_file(&File::open(path).ok()?).ok();
        let contents = files.filter(|path| path.is_file()).filter_map(read);
        let words = crc32c::crc32c(self.0.join("\0").as_bytes());
        contents.fold(words, |sum, bytes| crc32c::crc32c_append(sum, &bytes))
    }
}

pub(crate) struct OutsideEngine {
    command: OutsideCommand,
    rules: Rules,
    limits: Limits,
    timeout: Duration,
    /// `None` until the first game, and after a forfeit.
    process: Option<Process>,
    /// What it last reported.
    nodes: u64,
}

impl OutsideEngine {
    pub(crate) fn new(
        command: OutsideCommand,
        rules: Rules,
        limits: &Limits,
        timeout: Option<Duration>,
    ) -> Self {
        Self {
            command,
            rules,
            limits: limits.clone(),
            timeout: timeout.unwrap_or(DEFAULT_TIMEOUT),
            process: None,
            nodes: 0,
        }
    }

    /// The running process, or a new one that has been told the rules if it has options for them.
    fn take_process(&mut self) -> Result<Process, Forfeit> {
        if let Some(process) = self.process.take() {
            return Ok(process);
        }
        let process = Process::start(&self.command.0, self.limits.stop.clone())
            .map_err(|cause| Forfeit::Crashed(format!("it did not start: {cause}")))?;
        let settings = [
            ("Rules", self.rules.variant.to_string()),
            ("DrawPlies", self.rules.draw_plies.to_string()),
        ];
        process.ask("ugi".to_owned(), "ugiok", self.timeout, |line| {
            let words: Vec<&str> = line.split_whitespace().collect();
            if let ["option", "name", offered, "type", ..] | ["option", "name", offered] = words[..]
                && let Some((_, value)) =
                    settings.iter().find(|(name, _)| name.eq_ignore_ascii_case(offered))
            {
                process.tell(format!("setoption name {offered} value {value}"));
            }
        })?;
        self.await_ready(&process).map(|()| process)
    }

    /// UGI asks for this after the options, after a new game, and after each position.
    fn await_ready(&self, process: &Process) -> Result<(), Forfeit> {
        process.ask("isready".to_owned(), "readyok", self.timeout, |_| {}).map(drop)
    }

    fn ask_for_move(&mut self, game: &Game, go: &str, allowed: Duration) -> Result<Move, Forfeit> {
        let process = self.take_process()?;
        process.tell(write_position(game));
        self.await_ready(&process)?;
        self.nodes = 0;
        let reply = process.ask(go.to_owned(), "bestmove", allowed + self.timeout, |info| {
            let nodes = info.split_whitespace().skip_while(|&word| word != "nodes").nth(1);
            self.nodes = nodes.and_then(|number| number.parse().ok()).unwrap_or(self.nodes);
        })?;
        let played = game
            .read_move(&reply)
            .map_err(|cause| Forfeit::IllegalMove(printable(&cause.to_string())))?;
        self.process = Some(process);
        Ok(played)
    }
}

impl Player for OutsideEngine {
    fn new_game(&mut self, _: Seed) -> Result<(), Forfeit> {
        let process = self.take_process()?;
        process.tell("uginewgame".to_owned());
        self.await_ready(&process)?;
        self.process = Some(process);
        Ok(())
    }

    fn choose(&mut self, game: &Game, clock: Option<Clock>) -> Result<Move, Forfeit> {
        let Some(Clock { remaining, increment }) = clock else {
            let go = write_go(&self.limits).unwrap_or_else(|| "go infinite".to_owned());
            return self.ask_for_move(game, &go, self.limits.time.unwrap_or_default());
        };
        let ([white, black], gain) =
            (remaining.map(|time| time.as_millis().max(1)), increment.as_millis());
        let (left, mut limits) = (remaining[game.position().mover().index()], self.limits.clone());
        // A `go` has one kind of limit, so a fixed time takes the clock's place, and must fit in it.
        limits.time = limits.time.and(limits.on_clock(left, increment).time);
        let clock = || format!("go p1time {white} p2time {black} p1inc {gain} p2inc {gain}");
        self.ask_for_move(game, &write_go(&limits).unwrap_or_else(clock), left)
    }

    fn nodes(&self) -> u64 {
        self.nodes
    }
}

fn write_position(game: &Game) -> String {
    let start = if *game.start() == Position::start() {
        "startpos".to_owned()
    } else {
        format!("fen {}", game.start())
    };
    let moves: String = game.moves().iter().map(|played| format!(" {played}")).collect();
    format!("position {start}{}{moves}", if moves.is_empty() { "" } else { " moves" })
}

fn write_go(limits: &Limits) -> Option<String> {
    let given = [
        ("movetime", limits.time.map(|time| time.as_millis().max(1) as u64)),
        ("nodes", limits.nodes),
        ("depth", limits.depth.map(u64::from)),
    ];
    given.into_iter().find_map(|(key, number)| Some(format!("go {key} {}", number?)))
}
