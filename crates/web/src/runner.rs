//! The loop of an open board: take orders, save changes, and publish what to show.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use lasca_host::{Host, RecordFile};
use lasca_search::Stop;
use lasca_study::Effect;
use lasca_study::app::{GameId, Order, Presenter, Snapshot, Topic, notice_for};
use tokio::sync::watch;

use crate::games::id_of;

/// The longest wait for a command before looking at the engines and the clocks again.
const FRAME: Duration = Duration::from_millis(25);
/// A running clock is saved this often, so that even a kill refunds no more. A failed save is
/// tried again as often.
const BETWEEN_SAVES: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, Default)]
pub(crate) struct Published {
    pub id: Option<GameId>,
    pub snapshot: Snapshot,
    pub is_unsaved: bool,
}

pub(crate) struct Runner {
    host: Host,
    topic: Topic,
    presenter: Presenter,
    publisher: watch::Sender<Published>,
    /// When saving was last tried, and why that failed.
    tried_at: Instant,
    save_error: Option<String>,
}

impl Runner {
    /// Publishes the first snapshot.
    pub(crate) fn new(host: Host, topic: Topic, publisher: watch::Sender<Published>) -> Self {
        let presenter = Presenter::default();
        let mut runner =
            Self { host, topic, presenter, publisher, tried_at: Instant::now(), save_error: None };
        runner.publish();
        runner
    }

    /// Returns when it is `closing`, or when no tab is left to give orders and the game is saved.
    pub(crate) fn run(mut self, orders: &Receiver<Order>, closing: &Stop) -> Result<()> {
        loop {
            match orders.recv_timeout(FRAME) {
                Ok(order) => {
                    if let Some(command) = order.command_for(self.host.session()) {
                        self.host.obey(command);
                    }
                    // The move is drawn before the disk is waited for.
                    self.publish();
                }
                Err(RecvTimeoutError::Timeout) if !closing.is_requested() => {}
                Err(_) => return self.close(closing),
            }
            while let Some(effect) = self.host.poll() {
                self.handle(&effect);
            }
            if (self.host.is_edited() && self.save_error.is_none())
                || self.tried_at.elapsed() >= BETWEEN_SAVES
            {
                self.keep();
            }
            self.publish();
        }
    }

    /// A review under way is cut short, and what it has found is saved.
    fn close(&mut self, closing: &Stop) -> Result<()> {
        self.host.finish_review();
        self.host.tick();
        loop {
            let is_last_try = closing.is_requested();
            self.keep();
            match &self.save_error {
                None => return Ok(()),
                Some(cause) if is_last_try => bail!(
                    "a game could not be saved ({cause}), so here it is:\n{}",
                    self.host.session().tree()
                ),
                Some(_) => thread::sleep(BETWEEN_SAVES),
            }
        }
    }

    fn handle(&mut self, effect: &Effect) {
        if let Effect::New(sequel) = effect
            && self.topic.is_kept()
        {
            self.keep();
            if self.save_error.is_none() {
                self.host.go_on(*sequel);
                let saved = self.host.save(None).map(|file| Some(place(file)));
                self.note_saving(saved);
            }
        }
        notice_for(effect).into_iter().for_each(|text| self.host.say(text));
    }

    fn keep(&mut self) {
        if self.topic.is_kept() {
            let saved = self.host.keep().map(|file| file.map(place));
            if let (Some(old), Ok(Some(new))) = (self.topic.id(), &saved)
                && old != new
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
        (self.tried_at, self.save_error) =
            (Instant::now(), saved.as_ref().err().map(|it| format!("{it:#}")));
        if let Ok(Some(id)) = saved {
            self.topic = Topic::Game { id };
        }
    }

    fn publish(&mut self) {
        if let Some(snapshot) =
            self.presenter.next(self.host.session(), &self.topic, self.save_error.as_deref())
        {
            let (id, is_unsaved) = (self.topic.id().cloned(), self.save_error.is_some());
            self.publisher.send_replace(Published { id, snapshot, is_unsaved });
        }
    }
}

fn place(file: &RecordFile) -> GameId {
    id_of(file.path(), file.number())
}
