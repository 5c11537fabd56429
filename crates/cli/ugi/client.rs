//! An outside engine as a player. Whatever it does wrong costs it one game.

use std::io::{BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use lasca_arena::{Forfeit, Player};
use lasca_rules::{Game, Move, Rules};
use lasca_search::{Limits, Seed};

use super::commands::{write_go, write_position};
use crate::output::printable;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
const TIME_TO_QUIT: Duration = Duration::from_millis(200);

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
        let process = Process::start(&self.command)
            .map_err(|cause| Forfeit::Crashed(format!("it did not start: {cause}")))?;
        let settings = [
            ("Rules", self.rules.variant.to_string()),
            ("DrawPlies", self.rules.draw_plies.to_string()),
        ];
        process.ask("ugi".to_owned(), "ugiok", self.timeout, |line| {
            for (name, value) in settings
                .iter()
                .filter(|(name, _)| line.starts_with(&format!("option name {name} ")))
            {
                process.tell(format!("setoption name {name} value {value}"));
            }
        })?;
        Ok(process)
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
        let process = self.take_process()?;
        let request = format!("{}\n{}", write_position(game), write_go(&self.limits));
        let reply = process.ask(
            request,
            "bestmove",
            self.limits.time.unwrap_or_default() + self.timeout,
            |_| {},
        )?;
        let played = game
            .read_move(&reply)
            .map_err(|cause| Forfeit::IllegalMove(printable(&cause.to_string())))?;
        self.process = Some(process);
        Ok(played)
    }
}

/// A child process behind two threads, so that neither reading nor writing can block for ever.
struct Process {
    child: Child,
    requests: Sender<String>,
    replies: Receiver<String>,
}

impl Process {
    fn start(OutsideCommand(words): &OutsideCommand) -> std::io::Result<Self> {
        let mut child = Command::new(&words[0])
            .args(&words[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let (mut input, output) =
            child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let (requests, to_send) = mpsc::channel::<String>();
        let (received, replies) = mpsc::sync_channel(256);
        thread::spawn(move || {
            to_send.into_iter().try_for_each(|request| input.write_all((request + "\n").as_bytes()))
        });
        thread::spawn(move || {
            crate::text_file::lines(BufReader::new(output))
                .map_while(Result::ok)
                .try_for_each(|line| received.send(line))
        });
        Ok(Self { child, requests, replies })
    }

    /// A request that cannot be sent shows up as a missing reply.
    fn tell(&self, request: String) {
        let _ = self.requests.send(request);
    }

    /// Waits for a line that starts with `reply`, and returns its next word. `other` sees the rest.
    fn ask(
        &self,
        request: String,
        reply: &str,
        patience: Duration,
        mut other: impl FnMut(&str),
    ) -> Result<String, Forfeit> {
        self.tell(request);
        let deadline = Instant::now() + patience;
        let hung =
            || Forfeit::Hung(format!("no {reply} within {}", humantime::format_duration(patience)));
        loop {
            let left = deadline.checked_duration_since(Instant::now()).ok_or_else(hung)?;
            let line = self.replies.recv_timeout(left).map_err(|cause| match cause {
                RecvTimeoutError::Timeout => hung(),
                RecvTimeoutError::Disconnected => {
                    Forfeit::Crashed(format!("its output ended before {reply}"))
                }
            })?;
            let mut words = line.split_whitespace();
            if words.next() == Some(reply) {
                return Ok(words.next().unwrap_or_default().chars().take(80).collect());
            }
            other(&line);
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // No line starts with a space, so this returns when the output ends or the time is up.
        let _ = self.ask("quit".to_owned(), " ", TIME_TO_QUIT, |_| {});
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
