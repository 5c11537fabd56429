//! An outside engine as a player. Whatever it does wrong costs it one game.

use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use lasca_arena::{Clock, Forfeit, Player, ReportedScore, Thought};
use lasca_rules::{Game, Move, Position, Rules};
use lasca_search::{Limits, Seed};
use lasca_store::{SizeLimit, printable};

use super::process::Process;
use crate::PlayerSpec;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
/// How far a move may overrun its time, for the pipes and the system's scheduling.
const DEFAULT_MARGIN: Duration = Duration::from_millis(50);
/// The first move of a process gets this much more, since many engines set themselves up only then.
const TIME_TO_SET_UP: Duration = Duration::from_secs(1);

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
    spec: PlayerSpec,
    rules: Rules,
    limits: Limits,
    timeout: Duration,
    /// `None` until the first game, and after a fault.
    process: Option<Process>,
    /// What this process last reported, if it has moved.
    thought: Option<Thought>,
}

impl OutsideEngine {
    pub(crate) fn new(
        command: OutsideCommand,
        spec: &PlayerSpec,
        rules: Rules,
        limits: &Limits,
    ) -> Self {
        let timeout = spec.options.timeout.unwrap_or(DEFAULT_TIMEOUT);
        Self {
            command,
            spec: spec.clone(),
            rules,
            limits: limits.clone(),
            timeout,
            process: None,
            thought: None,
        }
    }

    /// Starts the engine to see that it has every option that it is given.
    pub(crate) fn check_options(&self) -> Result<()> {
        let (_, offered) = self.start()?;
        let is_offered = |name: &str| offered.iter().any(|own| own.eq_ignore_ascii_case(name));
        let Some((name, _)) =
            self.spec.options.engine_options().into_iter().find(|(name, _)| !is_offered(name))
        else {
            return Ok(());
        };
        let known =
            if offered.is_empty() { "none".to_owned() } else { printable(&offered.join(", ")) };
        bail!("the engine has no option {name}; it offers {known}")
    }

    /// The running process, or a new one.
    fn take_process(&mut self) -> Result<Process, Forfeit> {
        self.process.take().map_or_else(
            || {
                self.thought = None;
                Ok(self.start()?.0)
            },
            Ok,
        )
    }

    /// A process that has been given its options, and the rules if it has options for them, with the
    /// names of all that it offers.
    fn start(&self) -> Result<(Process, Vec<String>), Forfeit> {
        let log = self.spec.log.clone().map(|log| (log, self.spec.name.as_str()));
        let process = Process::start(&self.command.0, self.limits.stop.clone(), log)
            .map_err(|cause| Forfeit::Crashed(format!("it did not start: {cause}")))?;
        let mut offered = Vec::new();
        process.ask("ugi".to_owned(), "ugiok", self.timeout, |line| {
            if let ["option", "name", rest @ ..] = &Vec::from_iter(line.split_whitespace())[..] {
                offered
                    .extend(rest.split(|&word| word == "type").next().map(|name| name.join(" ")));
            }
        })?;
        let rules = [
            ("Rules", self.rules.variant.to_string()),
            ("DrawPlies", self.rules.draw_plies.to_string()),
        ];
        for (name, value) in rules.into_iter().chain(self.spec.options.engine_options()) {
            let own = offered.iter().find(|own| own.eq_ignore_ascii_case(name));
            own.into_iter()
                .for_each(|name| process.tell(format!("setoption name {name} value {value}")));
        }
        self.await_ready(&process).map(|()| (process, offered))
    }

    /// UGI asks for this after the options, after a new game, and after each position.
    fn await_ready(&self, process: &Process) -> Result<(), Forfeit> {
        process.ask("isready".to_owned(), "readyok", self.timeout, |_| {}).map(drop)
    }

    fn ask_for_move(&mut self, game: &Game, go: &str, allowed: Duration) -> Result<Move, Forfeit> {
        let process = self.take_process()?;
        process.tell(write_position(game));
        self.await_ready(&process)?;
        let thought = self.thought.insert(Thought::default());
        let reply = process.ask(go.to_owned(), "bestmove", allowed + self.timeout, |info| {
            read_info(info, thought)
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

    fn thought(&self) -> Thought {
        self.thought.unwrap_or_default()
    }

    fn longest_move(&self) -> Option<Duration> {
        let set_up = if self.thought.is_none() { TIME_TO_SET_UP } else { Duration::ZERO };
        Some(self.limits.time? + self.spec.options.margin.unwrap_or(DEFAULT_MARGIN) + set_up)
    }
}

/// Takes what an `info` line says of the best move.
fn read_info(line: &str, thought: &mut Thought) {
    let words = Vec::from_iter(line.split_whitespace().take_while(|&word| word != "string"));
    let number =
        |key: &str| words.array_windows().find(|[word, _]| *word == key)?[1].parse::<i64>().ok();
    if words.first() == Some(&"info") && number("multipv").is_none_or(|rank| rank == 1) {
        let small = |key: &str| i32::try_from(number(key)?).ok();
        thought.nodes =
            number("nodes").and_then(|nodes| nodes.try_into().ok()).unwrap_or(thought.nodes);
        thought.depth = number("depth").and_then(|depth| depth.try_into().ok()).or(thought.depth);
        thought.score = small("cp")
            .map(ReportedScore::Centi)
            .or(small("mate").map(ReportedScore::Mate))
            .or(thought.score);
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
