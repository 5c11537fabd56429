//! The loop of an open game: take orders, save changes, and publish what to show.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use lasca_host::{Event, Host};
use lasca_rules::{Naming, NodeId};
use lasca_search::Stop;
use lasca_study::view::View;
use lasca_study::{Command, Lesson, News};
use serde::Deserialize;
use serde_json::json;
use tokio::sync::watch;

use crate::wire::{GameId, GameRecord, State};

/// The longest wait for a command before looking at the engines and the clocks again.
const FRAME: Duration = Duration::from_millis(25);
const BETWEEN_SAVE_TRIES: Duration = Duration::from_secs(1);

/// What a page sends.
#[derive(Debug, Deserialize)]
pub(crate) struct Order {
    #[serde(flatten)]
    command: Command,
    /// The node that the page was showing. The command is dropped if the board has moved on.
    at: Option<NodeId>,
}

/// What the pages are to show, as JSON.
#[derive(Clone, Debug, Default)]
pub(crate) struct Snapshot {
    pub id: Option<GameId>,
    pub state: Arc<str>,
    /// The same allocation for as long as the record is unchanged.
    pub record: Arc<str>,
    pub is_unsaved: bool,
}

pub(crate) enum Topic {
    Game(GameId),
    /// It is not saved, and belongs to one tab.
    Lesson(&'static Lesson),
    /// Nor is this.
    Puzzle,
}

pub(crate) struct Runner {
    host: Host,
    topic: Topic,
    publisher: watch::Sender<Snapshot>,
    /// The last view that was published, and what its record depended on.
    shown: Option<(View, (u64, Naming))>,
    /// The revision that saving was last tried for, when, and why that failed.
    tried_revision: u64,
    tried_at: Instant,
    save_error: Option<String>,
}

impl Runner {
    /// Publishes the first snapshot.
    pub(crate) fn new(host: Host, topic: Topic, publisher: watch::Sender<Snapshot>) -> Self {
        let mut runner = Self {
            host,
            topic,
            publisher,
            shown: None,
            tried_revision: 0,
            tried_at: Instant::now(),
            save_error: None,
        };
        runner.publish();
        runner
    }

    /// Returns when no tab is left to give orders, and the game is saved or the server is `closing`.
    pub(crate) fn run(mut self, orders: &Receiver<Order>, closing: &Stop) -> Result<()> {
        loop {
            match orders.recv_timeout(FRAME) {
                Ok(Order { command, at })
                    if at.is_none_or(|at| at == self.host.session().view().node) =>
                {
                    self.host.obey(command);
                    // The move is drawn before the disk is waited for.
                    self.publish();
                }
                Ok(_) | Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return self.close(closing),
            }
            while let Some(event) = self.host.poll() {
                self.handle(&event);
            }
            if self.is_save_due() {
                self.keep();
            }
            self.publish();
        }
    }

    fn is_save_due(&self) -> bool {
        self.host.session().revision() != self.tried_revision
            || (self.save_error.is_some() && self.tried_at.elapsed() >= BETWEEN_SAVE_TRIES)
    }

    /// A review under way is cut short, and what it has found is saved.
    fn close(&mut self, closing: &Stop) -> Result<()> {
        self.host.finish_review();
        loop {
            let is_last_try = closing.is_requested();
            self.keep();
            match &self.save_error {
                None => return Ok(()),
                Some(cause) if is_last_try => bail!(
                    "a game could not be saved ({cause}), so here it is:\n{}",
                    self.host.session().tree()
                ),
                Some(_) => thread::sleep(BETWEEN_SAVE_TRIES),
            }
        }
    }

    fn handle(&mut self, event: &Event) {
        match event {
            Event::NewGameWanted if matches!(self.topic, Topic::Game(_)) => {
                self.keep();
                if self.save_error.is_none() {
                    self.host.rematch();
                    let saved = self
                        .host
                        .save(None)
                        .map(|file| Some(GameId::of(file.path(), file.number())));
                    self.note_saving(saved);
                }
            }
            // A page never chooses a file's name.
            Event::SaveWanted(_) => {
                self.keep();
                self.host
                    .say("Games are saved as they change. Download gives you a copy.".to_owned());
            }
            Event::News(News::Help) => {
                self.host.say("Type a move such as c3-d4 or 9-13, or undo, hint or flip. Learn has the rules.".to_owned());
            }
            Event::NewGameWanted | Event::News(_) => {}
        }
    }

    fn keep(&mut self) {
        if let Topic::Game(old) = &self.topic {
            let saved = self
                .host
                .keep()
                .map(|file| file.map(|file| GameId::of(file.path(), file.number())));
            if let Some(new) =
                saved.as_ref().ok().and_then(Option::as_ref).filter(|&new| new != old)
            {
                self.host.say(format!(
                    "{} could not take the change, so this game is now {}.",
                    old.file, new.file
                ));
            }
            self.note_saving(saved);
        }
    }

    fn note_saving(&mut self, saved: Result<Option<GameId>>) {
        let (was_failing, is_moved) =
            (self.save_error.is_some(), |id: &GameId| self.id() != Some(id));
        let moved = saved.as_ref().ok().cloned().flatten().filter(is_moved);
        (self.tried_revision, self.save_error) =
            (self.host.session().revision(), saved.err().map(|it| format!("{it:#}")));
        self.tried_at = Instant::now();
        if moved.is_some() || was_failing != self.save_error.is_some() {
            self.shown = None;
        }
        if let Some(id) = moved {
            self.topic = Topic::Game(id);
        }
    }

    fn id(&self) -> Option<&GameId> {
        if let Topic::Game(id) = &self.topic { Some(id) } else { None }
    }

    fn publish(&mut self) {
        let (session, view) = (self.host.session(), self.host.session().view());
        let key = (session.revision(), view.naming);
        let record = match &self.shown {
            Some((old, old_key)) if (old, old_key) == (&view, &key) => return,
            Some((_, old_key)) if *old_key == key => self.publisher.borrow().record.clone(),
            _ => {
                json!(GameRecord { tree: session.record_view(), text: session.tree().to_string() })
                    .to_string()
                    .into()
            }
        };
        let is_solved = match self.topic {
            Topic::Lesson(lesson) => lesson.is_solved_at(session.tree(), view.node),
            Topic::Game(_) | Topic::Puzzle => None,
        };
        let state =
            State { id: self.id().cloned(), view, is_solved, save_error: self.save_error.clone() };
        self.publisher.send_replace(Snapshot {
            id: self.id().cloned(),
            state: json!(state).to_string().into(),
            record,
            is_unsaved: self.save_error.is_some(),
        });
        self.shown = Some((state.view, key));
    }
}
