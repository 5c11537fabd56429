//! An open board, on the page's own thread.

use std::mem;
use std::time::Duration;

use lasca_study::app::{
    self, BUILTIN, GameId, Opponents, Order, Presenter, Snapshot, Topic, notice_for, setup_for,
};
use lasca_study::{Action, Attempted, Effect, Sequel, Session, Task};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::{answer, read_game, read_progress};

/// A session, with what it has asked of the shell.
#[wasm_bindgen]
pub struct Table {
    session: Session,
    topic: Topic,
    presenter: Presenter,
    sent: Snapshot,
    searches: Vec<Value>,
    attempts: Vec<Attempted>,
    sequel: Option<Sequel>,
}

#[wasm_bindgen]
impl Table {
    /// A stored game comes with its `record`. `networks` has the ids of a person's own.
    #[wasm_bindgen(constructor)]
    pub fn new(
        topic: &str,
        record: Option<String>,
        progress: Option<String>,
        networks: Vec<String>,
    ) -> Result<Self, JsError> {
        answer(|| {
            let topic: Topic = serde_json::from_str(topic)?;
            let session = match record.as_deref().map(read_game).transpose()? {
                Some(tree) => {
                    let setup = setup_for(&tree, |id| {
                        Opponents::is_fixed(id) || networks.iter().any(|own| own == id)
                    });
                    Session::new(tree, setup)
                }
                None => topic.session(|| read_progress(progress))?,
            };
            let (presenter, sent) = Default::default();
            Ok(Self {
                session,
                topic,
                presenter,
                sent,
                searches: Vec::new(),
                attempts: Vec::new(),
                sequel: None,
            })
        })
    }

    /// Takes in a page's order.
    pub fn obey(&mut self, order: &str) -> Result<(), JsError> {
        let command = serde_json::from_str::<Order>(order)?.command_for(&self.session);
        command.into_iter().for_each(|command| self.apply(Action::Command(command)));
        Ok(())
    }

    /// Moves the clocks on.
    pub fn tick(&mut self, milliseconds: f64) {
        self.apply(Action::Tick(
            Duration::try_from_secs_f64(milliseconds / 1000.0).unwrap_or_default(),
        ));
    }

    /// Takes in a Worker's answer to the search with an id.
    pub fn hear(&mut self, id: &str, answer: &str) -> Result<(), JsError> {
        self.apply(Action::Answer(serde_json::from_str(id)?, serde_json::from_str(answer)?));
        Ok(())
    }

    /// Shows a message.
    pub fn say(&mut self, text: String) {
        self.apply(Action::Notice(text));
    }

    /// The searches to start, each with its `task`, and those to stop, since this was last called.
    pub fn searches(&mut self) -> String {
        json!(mem::take(&mut self.searches)).to_string()
    }

    /// The `stored` progress with puzzles brought up to date, if there is anything to add.
    pub fn progress(&mut self, stored: Option<String>) -> Result<Option<String>, JsError> {
        let attempts = mem::take(&mut self.attempts);
        if attempts.is_empty() {
            return Ok(None);
        }
        let mut progress = answer(|| read_progress(stored))?;
        attempts.iter().for_each(|attempted| progress.note(attempted));
        Ok(Some(json!(progress).to_string()))
    }

    /// Goes on to the next game, if one has been asked for, and returns whether it did.
    pub fn go_on(&mut self) -> bool {
        let sequel = self.sequel.take().filter(|_| self.topic.is_kept());
        sequel.map(|sequel| self.session = self.session.sequel(sequel)).is_some()
    }

    /// The record, if it is one that is stored.
    pub fn record(&self) -> Option<String> {
        self.topic.is_kept().then(|| self.session.tree().to_string())
    }

    /// A number that changes whenever the record does, but for its clocks.
    pub fn revision(&self) -> f64 {
        self.session.revision() as f64
    }

    /// Whether the game is the next turn of a stored one.
    pub fn is_next_turn_of(&self, record: &str) -> bool {
        read_game(record).is_ok_and(|earlier| app::is_next_turn(self.session.tree(), &earlier))
    }

    /// Notes the name that the record has been stored under.
    pub fn stored_as(&mut self, file: String) {
        self.topic = Topic::Game { id: GameId { file, number: 1 } };
    }

    /// The message for the pages, unless nothing has changed. If it `is_whole` there always is one.
    pub fn message(&mut self, save_error: Option<String>, is_whole: bool) -> Option<String> {
        if is_whole {
            (self.presenter, self.sent) = Default::default();
        }
        let snapshot = self.presenter.next(&self.session, &self.topic, save_error.as_deref())?;
        Some(snapshot.message(&mem::replace(&mut self.sent, snapshot.clone())))
    }

    fn apply(&mut self, action: Action) {
        for effect in self.session.apply(action) {
            notice_for(&effect).into_iter().for_each(|text| self.say(text));
            match effect {
                Effect::Start(id, task) => {
                    let (lane, player) = match *task {
                        Task::Reply { .. } => ("reply", self.session.opponent()),
                        Task::Analyse(..) | Task::Defend(..) => ("analysis", BUILTIN),
                        Task::Review(..) => ("review", BUILTIN),
                        Task::Solve(..) => ("proof", ""),
                    };
                    let (rules, task) = (self.session.tree().rules(), json!(task).to_string());
                    self.searches.push(json!({ "id": json!(id).to_string(), "job": { "lane": lane, "player": player, "rules": rules, "task": task } }));
                }
                Effect::Stop(id) => self.searches.push(json!({ "id": json!(id).to_string() })),
                Effect::Attempted(attempted) => self.attempts.push(*attempted),
                Effect::New(sequel) => self.sequel = Some(sequel),
                Effect::Save(_) | Effect::Tell(_) => {}
            }
        }
    }
}
