//! An outside engine's process.

use std::io::{BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use lasca_arena::Forfeit;
use lasca_search::Stop;

use super::ProtocolLog;

const TIME_TO_QUIT: Duration = Duration::from_millis(200);
const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

/// A child process behind two threads, so that neither reading nor writing can block for ever.
pub(super) struct Process {
    child: Child,
    requests: Sender<String>,
    replies: Receiver<String>,
    /// Cuts any wait for a reply short.
    stop: Stop,
}

impl Process {
    /// A `log` comes with the engine's name.
    pub(super) fn start(
        words: &[String],
        stop: Stop,
        log: Option<(ProtocolLog, &str)>,
    ) -> std::io::Result<Self> {
        let mut command = Command::new(&words[0]);
        // In a process group of its own, whatever it starts can be ended with it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child =
            command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (mut input, output) =
            child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let (requests, to_send) = mpsc::channel::<String>();
        let (received, replies) = mpsc::sync_channel(256);
        let log = log.map(|(log, name)| (log, format!("{name} [{}]", child.id())));
        let noter = |arrow: char| {
            let log = log.clone();
            move |line: &String| log.iter().for_each(|(log, engine)| log.write(engine, arrow, line))
        };
        let (note_sent, note_received) = (noter('>'), noter('<'));
        thread::spawn(move || {
            to_send
                .into_iter()
                .inspect(note_sent)
                .try_for_each(|request| input.write_all((request + "\n").as_bytes()))
        });
        thread::spawn(move || {
            lasca_store::lines(BufReader::new(output))
                .map_while(Result::ok)
                .inspect(note_received)
                .try_for_each(|line| received.send(line))
        });
        Ok(Self { child, requests, replies, stop })
    }

    /// A request that cannot be sent shows up as a missing reply.
    pub(super) fn tell(&self, request: String) {
        let _ = self.requests.send(request);
    }

    /// Waits for a line that starts with `reply`, and returns its next word. `other` sees the rest.
    pub(super) fn ask(
        &self,
        request: String,
        reply: &str,
        patience: Duration,
        mut other: impl FnMut(&str),
    ) -> Result<String, Forfeit> {
        self.tell(request);
        let (mut deadline, mut is_told_to_stop) = (Instant::now() + patience, false);
        let hung =
            || Forfeit::Hung(format!("no {reply} within {}", humantime::format_duration(patience)));
        loop {
            if self.stop.is_requested() && !is_told_to_stop {
                self.tell("stop".to_owned());
                (deadline, is_told_to_stop) = (deadline.min(Instant::now() + TIME_TO_QUIT), true);
            }
            let left = deadline.checked_duration_since(Instant::now()).ok_or_else(hung)?;
            let line = match self.replies.recv_timeout(left.min(BETWEEN_LOOKS)) {
                Ok(line) => line,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Forfeit::Crashed(format!("its output ended before {reply}")));
                }
            };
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
        self.stop = Stop::default();
        let _ = self.ask("quit".to_owned(), " ", TIME_TO_QUIT, |_| {});
        // The group's id cannot have been given to another, because its leader is not yet reaped.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::KILL,
        );
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
