//! An outside engine as a player. Whatever it does wrong costs it one game.

use std::time::Duration;

use anyhow::{Context, Result};
use lasca_arena::{Forfeit, Player};
use lasca_rules::{Game, Move, Position, Rules};
use lasca_search::{Limits, Seed};

use super::process::Process;
use crate::output::printable;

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
}

pub(crate) struct OutsideEngine {
    command: OutsideCommand,
    rules: Rules,
    limits: Limits,
    timeout: Duration,
    /// `None` until the first game, and after a forfeit.
    process: Option<Process>,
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
        Ok(process)
    }

    fn ask_for_move(&mut self, game: &Game, go: &str, allowed: Duration) -> Result<Move, Forfeit> {
        let process = self.take_process()?;
        let request = format!("{}\n{go}", write_position(game));
        let reply = process.ask(request, "bestmove", allowed + self.timeout, |_| {})?;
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
        process.ask("uginewgame\nisready".to_owned(), "readyok", self.timeout, |_| {})?;
        self.process = Some(process);
        Ok(())
    }

    fn choose(&mut self, game: &Game) -> Result<Move, Forfeit> {
        self.ask_for_move(game, &write_go(&self.limits), self.limits.time.unwrap_or_default())
    }

    fn choose_on_clock(
        &mut self,
        game: &Game,
        remaining: [Duration; 2],
        increment: Duration,
    ) -> Result<Move, Forfeit> {
        let ([white, black], gain) =
            (remaining.map(|time| time.as_millis()), increment.as_millis());
        let go = format!(
            "{} p1time {white} p2time {black} p1inc {gain} p2inc {gain}",
            write_go(&self.limits)
        );
        self.ask_for_move(game, &go, remaining[game.position().mover().index()])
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

fn write_go(limits: &Limits) -> String {
    let given = [
        ("movetime", limits.time.map(|time| time.as_millis() as u64)),
        ("nodes", limits.nodes),
        ("depth", limits.depth.map(u64::from)),
    ];
    given
        .into_iter()
        .filter_map(|(key, number)| Some(format!(" {key} {}", number?)))
        .fold("go".to_owned(), |go, limit| go + &limit)
}
