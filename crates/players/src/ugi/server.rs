//! Being an engine: commands are read on one thread while a search runs on another.

use std::io::{self, Write};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use lasca_arena::Player;
use lasca_rules::{Colour, Game, Move, Outcome, Position, Rules};
use lasca_search::{Engine, Limits, Seed, Stop, TreeSettings};
use lasca_store::printable;

use super::commands::{read_go, read_position};
use super::info::{write_effort, write_info};
use crate::options::MAX_HASH_MEBIBYTES;
use crate::{MAX_THREADS, PlayerSpec, SearchKind};

/// Writes a line of the protocol. `println!` would panic on a closed pipe.
macro_rules! say {
    ($($format:tt)*) => { writeln!(io::stdout(), $($format)*) };
}

/// Reporting every iteration of a shorter search would cost it a noticeable share of its time.
const QUIET_TIME: Duration = Duration::from_millis(50);
const DEFAULT_HASH_MEBIBYTES: usize = 8;
const MAX_LINES: usize = 256;

struct Server {
    spec: PlayerSpec,
    rules: Rules,
    lines: usize,
    /// `None` after a position that could not be read, so that no move is given for a wrong one.
    game: Option<Game>,
    /// `None` while it is searching, and for a player that does not simply play its best line.
    engine: Option<Box<dyn Engine>>,
    search: Option<Search>,
}

struct Search {
    thread: JoinHandle<io::Result<Option<Box<dyn Engine>>>>,
    stop: Stop,
    is_endless: bool,
}

/// Obeys the lines of `input`, and answers on standard output.
pub fn serve(
    spec: PlayerSpec,
    rules: Rules,
    input: impl Iterator<Item = io::Result<String>>,
) -> Result<()> {
    let game = Some(Game::new(rules, Position::start()));
    let mut server = Server { spec, rules, lines: 1, game, engine: None, search: None };
    server.rebuild_engine();
    for line in input {
        let line = line?;
        let words: Vec<&str> = line.split_whitespace().collect();
        match server.obey(&words) {
            Err(error) if error.is::<io::Error>() => return Err(error),
            Err(error) => say!("info string error: {}", printable(&format!("{error:#}")))?,
            Ok(()) if words == ["quit"] => break,
            Ok(()) => {}
        }
    }
    server.finish_search(false)
}

impl Server {
    fn obey(&mut self, words: &[&str]) -> Result<()> {
        match words {
            [] => {}
            ["ugi"] => self.introduce()?,
            ["isready"] => say!("readyok")?,
            ["stop" | "quit"] => self.finish_search(true)?,
            ["uginewgame"] => {
                self.finish_search(false)?;
                self.engine.iter_mut().for_each(|engine| engine.forget());
                self.game = Some(Game::new(self.rules, Position::start()));
            }
            ["position", rest @ ..] => {
                self.game = None;
                self.game = Some(read_position(rest, self.rules)?);
            }
            ["setoption", "name", name, "value", value] => self.set_option(name, value)?,
            ["go", rest @ ..] => {
                self.finish_search(false)?;
                if let Err(error) = self.go(rest) {
                    // A runner waits for ever unless every `go` gets an answer.
                    say!("info string error: {}\nbestmove none", printable(&format!("{error:#}")))?;
                }
            }
            ["query", question] => {
                let answer = self.answer(question);
                say!("response {}", answer.as_deref().unwrap_or("none"))?;
                answer?;
            }
            _ => bail!("cannot read {:?}", words.join(" ")),
        }
        Ok(())
    }

    fn introduce(&self) -> io::Result<()> {
        let options = &self.spec.options;
        let (search, usual_hash) = match options.search {
            SearchKind::AlphaBeta => ("alphabeta", DEFAULT_HASH_MEBIBYTES),
            SearchKind::Mcts => ("mcts", TreeSettings::TREE_BYTES >> 20),
        };
        let (hash, threads) =
            (options.hash_mebibytes.unwrap_or(usual_hash), options.threads.unwrap_or(1));
        say!("id name lasca {} ({})", env!("CARGO_PKG_VERSION"), self.spec.name)?;
        say!("id author the lasca project")?;
        say!("option name Hash type spin default {hash} min 1 max {MAX_HASH_MEBIBYTES}")?;
        say!("option name Threads type spin default {threads} min 1 max {MAX_THREADS}")?;
        say!("option name MultiPV type spin default 1 min 1 max {MAX_LINES}")?;
        say!("option name Search type combo default {search} var alphabeta var mcts")?;
        say!("option name OwnBook type check default {}", options.uses_book)?;
        say!("option name Rules type combo default {} var classic var rejump", self.rules.variant)?;
        say!("option name DrawPlies type spin default {} min 0 max 65535", self.rules.draw_plies)?;
        say!("ugiok")
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        self.finish_search(false)?;
        let before = self.rules;
        match name.to_lowercase().as_str() {
            "rules" => self.rules.variant = value.parse()?,
            "drawplies" => {
                self.rules.draw_plies = value.parse().context("DrawPlies takes 0 to 65535")?
            }
            "multipv" => {
                self.lines = value
                    .parse()
                    .ok()
                    .filter(|lines| (1..=MAX_LINES).contains(lines))
                    .context("MultiPV takes 1 to 256")?
            }
            "hash" | "threads" | "search" | "ownbook" | "book" => {
                let mut changed = self.spec.clone();
                changed.options.set(name.to_lowercase().trim_start_matches("own"), value)?;
                // The new table must fit only in the old one's place, and not beside it.
                self.engine = None;
                changed.check().inspect_err(|_| self.rebuild_engine())?;
                self.spec = changed;
            }
            _ => bail!("unknown option {name:?}"),
        }
        if self.rules != before {
            self.game = self.game.as_ref().map(|game| Game::new(self.rules, *game.position()));
        }
        self.rebuild_engine();
        Ok(())
    }

    fn rebuild_engine(&mut self) {
        let mut sized = self.spec.clone();
        if sized.options.search == SearchKind::AlphaBeta {
            sized.options.hash_mebibytes.get_or_insert(DEFAULT_HASH_MEBIBYTES);
        }
        // The old table goes first, so that two are never in memory at once.
        self.engine = None;
        let engine_spec = sized.engine_spec().filter(|_| sized.options.level.is_none());
        self.engine =
            engine_spec.map(|engine_spec| engine_spec.engine(self.rules, &Limits::default()));
    }

    fn game(&self) -> Result<&Game> {
        self.game.as_ref().context("the last position could not be read")
    }

    fn answer(&self, question: &str) -> Result<String> {
        let game = self.game()?;
        Ok(match (question, game.outcome()) {
            ("p1turn", _) => (game.position().mover() == Colour::White).to_string(),
            ("gameover", outcome) => outcome.is_some().to_string(),
            ("result", Some(Outcome::Win(winner))) => format!("p{}win", winner.index() + 1),
            ("result", Some(Outcome::Draw)) => "draw".to_owned(),
            ("result", None) => "none".to_owned(),
            _ => bail!("query takes p1turn, gameover or result"),
        })
    }

    fn go(&mut self, words: &[&str]) -> Result<()> {
        let (started, game) = (Instant::now(), self.game()?.clone());
        let asked = read_go(words, game.position().mover())?;
        let is_infinite = words.contains(&"infinite");
        let mut limits = if is_infinite { asked } else { self.spec.options.limits_or(&asked) };
        limits.lines = self.lines;
        let is_forced = game.legal_moves().len() == 1;
        if is_forced && limits.enough_time.is_some() {
            limits.depth = Some(1);
        }
        let is_endless = limits.nodes.is_none() && limits.time.is_none() && limits.depth.is_none();
        let (stop, mut engine) = (limits.stop.clone(), self.engine.take());
        let plain = engine.is_none().then(|| self.spec.player(self.rules, &limits));
        let thread = thread::spawn(move || {
            let best = match (&mut engine, plain) {
                (Some(engine), _) => think(&mut **engine, game.position(), &limits, started)?,
                (None, plain) => {
                    choose(plain.filter(|_| game.outcome().is_none()), &game, started)?
                }
            };
            while is_endless && !limits.stop.is_requested() {
                thread::park();
            }
            say!("bestmove {}", best.map_or("none".to_owned(), |best| best.to_string()))?;
            Ok(engine)
        });
        self.search = Some(Search { thread, stop, is_endless });
        Ok(())
    }

    /// Waits for the search to give its move. One without limits is always stopped.
    fn finish_search(&mut self, at_once: bool) -> Result<()> {
        if let Some(Search { thread, stop, is_endless }) = self.search.take() {
            if at_once || is_endless {
                stop.request();
                thread.thread().unpark();
            }
            self.engine = thread.join().map_err(|_| anyhow!("the search failed"))??;
        }
        Ok(())
    }
}

fn choose(
    mut player: Option<Box<dyn Player>>,
    game: &Game,
    started: Instant,
) -> io::Result<Option<Move>> {
    let best = player.as_mut().and_then(|player| {
        player.new_game(Seed(rand::random())).and_then(|()| player.choose(game, None)).ok()
    });
    say!(
        "info {}",
        write_effort(player.map_or(0, |player| player.thought().nodes), started.elapsed())
    )?;
    Ok(best)
}

fn think(
    engine: &mut dyn Engine,
    position: &Position,
    limits: &Limits,
    started: Instant,
) -> io::Result<Option<Move>> {
    let report =
        |analysis: &_| io::stdout().write_all(write_info(analysis, started.elapsed()).as_bytes());
    let analysis = engine.think(position, limits, &mut |analysis| {
        if started.elapsed() > QUIET_TIME && report(analysis).is_err() {
            limits.stop.request();
        }
    });
    report(&analysis).map(|()| analysis.best_move())
}
