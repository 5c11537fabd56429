//! A board that a page has open: what is on it, the orders that come, and what is sent back.

use std::sync::Arc;

use anyhow::{Context, Result};
use lasca_players::Level;
use lasca_rules::{GameTree, Naming, NodeId, Variant};
use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;

use super::games::read_position_or_games;
use super::{BUILTIN, GameId, GameSummary};
use crate::view::{RecordView, View};
use crate::{
    Command, Effect, Feedback, LESSONS, Lesson, News, Opponent, Progress, Puzzle, Session, Setup,
};

/// A second or two of search.
const ANALYSIS_NODES: u64 = 4_000_000;

/// What a page asks to have on the board.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Topic {
    /// A stored game.
    Game {
        /// Which.
        id: GameId,
    },
    /// A position or a record, which is stored only once it is changed. It is studied, unless it is a
    /// game between two people with no clock, so that friends can play by sending links.
    Text {
        /// Its text.
        text: String,
        /// The rules, unless the text gives them.
        rules: Variant,
    },
    /// A lesson, which is never stored.
    Lesson {
        /// From 1.
        number: usize,
    },
    /// A puzzle, of which only the progress is stored.
    Puzzle {
        /// From 1.
        number: usize,
    },
}

impl Topic {
    /// Its session, unless it is a stored game. Any opponent is the built-in network.
    pub fn session(&self, progress: impl FnOnce() -> Result<Progress>) -> Result<Session> {
        let opponent =
            Opponent { name: BUILTIN.to_owned(), level: Some(Level::MEDIUM), has_levels: true };
        let usual = Setup { opponent, analysis_nodes: Some(ANALYSIS_NODES), ..Setup::default() };
        Ok(match self {
            Self::Game { id } => anyhow::bail!("{} is a stored game", id.file),
            Self::Text { text, rules } => {
                let tree = read_position_or_games(text, *rules)?.swap_remove(0);
                let setup = setup_for(&tree, |id| id == BUILTIN);
                let is_for_two_people =
                    !setup.is_study && setup.engine_side.is_none() && setup.clock.is_none();
                let mover = tree.position(tree.end()).mover();
                let session = Session::new(tree, Setup { is_study: !is_for_two_people, ..setup });
                if is_for_two_people { session.seen_by(mover) } else { session }
            }
            Self::Lesson { .. } => {
                Session::new(self.lesson().context("there is no such lesson")?.tree(), usual)
            }
            Self::Puzzle { number } => {
                let puzzle = Puzzle::builtin()
                    .get(number.wrapping_sub(1))
                    .context("there is no such puzzle")?;
                Session::on_puzzles(vec![puzzle.clone()], progress()?, usual)
            }
        })
    }

    /// Whether changes to it are stored.
    pub fn is_kept(&self) -> bool {
        matches!(self, Self::Game { .. } | Self::Text { .. })
    }

    /// The stored game that it is, if it is one.
    pub fn id(&self) -> Option<&GameId> {
        if let Self::Game { id } = self { Some(id) } else { None }
    }

    fn lesson(&self) -> Option<&'static Lesson> {
        if let Self::Lesson { number } = self { LESSONS.get(number.wrapping_sub(1)) } else { None }
    }
}

/// How a record is taken up. It can name anything as its engine, so the built-in network takes the
/// place of one that is not `available`.
pub fn setup_for(tree: &GameTree, available: impl FnOnce(&str) -> bool) -> Setup {
    let mut setup = Setup { analysis_nodes: Some(ANALYSIS_NODES), ..Setup::resuming(tree) };
    if !available(&setup.opponent.name) {
        setup.opponent.name = BUILTIN.to_owned();
    }
    setup.opponent.level.get_or_insert(Level::MEDIUM);
    setup
}

/// What a page sends.
#[derive(Debug, Deserialize)]
pub struct Order {
    #[serde(flatten)]
    command: Command,
    /// The node that the page was showing.
    at: Option<NodeId>,
}

impl Order {
    /// Its command, unless the board has moved on since it was given.
    pub fn command_for(self, session: &Session) -> Option<Command> {
        self.at.is_none_or(|at| at == session.node()).then_some(self.command)
    }
}

/// The answer to a typed command that means something else in a browser than in a terminal.
pub fn notice_for(effect: &Effect) -> Option<String> {
    let text = match effect {
        Effect::Save(_) => "Games are saved as they change. Download gives you a copy.",
        Effect::Tell(News::Help) => {
            "Type a move such as c3-d4 or 9-13, or undo, hint or flip. Learn has the rules."
        }
        _ => return None,
    };
    Some(text.to_owned())
}

/// All that is about the position on the board.
#[derive(Debug, PartialEq, Serialize, TS)]
pub struct State {
    id: Option<GameId>,
    view: View,
    /// In a lesson, what came of the move.
    feedback: Option<Feedback>,
    save_error: Option<String>,
}

/// All that changes only with the record.
#[derive(Serialize, TS)]
pub struct GameRecord {
    tree: RecordView,
    summary: GameSummary,
    text: String,
}

/// What a page is to show, as JSON.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    state: Arc<str>,
    /// The same allocation for as long as the record is unchanged.
    record: Arc<str>,
}

impl Snapshot {
    /// The message for a page that was last sent `earlier`. It has the record only if that has changed.
    pub fn message(&self, earlier: &Self) -> String {
        let record = if Arc::ptr_eq(&self.record, &earlier.record) { "null" } else { &self.record };
        format!(r#"{{"state":{},"record":{record}}}"#, self.state)
    }
}

/// Makes a session's snapshots.
#[derive(Default)]
pub struct Presenter {
    /// The last state, and what its record depended on.
    shown: Option<(State, (u64, Naming))>,
    record: Arc<str>,
}

impl Presenter {
    /// A snapshot, unless nothing has changed since the last.
    pub fn next(
        &mut self,
        session: &Session,
        topic: &Topic,
        save_error: Option<&str>,
    ) -> Option<Snapshot> {
        let (tree, view) = (session.tree(), session.view());
        let key = (session.revision(), view.naming);
        let feedback = topic.lesson().and_then(|lesson| lesson.feedback(tree, view.node));
        let state = State {
            id: topic.id().cloned(),
            view,
            feedback,
            save_error: save_error.map(str::to_owned),
        };
        match &self.shown {
            Some((old, old_key)) if (old, old_key) == (&state, &key) => return None,
            Some((old, old_key)) if (&old.id, old_key) == (&state.id, &key) => {}
            _ => {
                let record = GameRecord {
                    tree: session.record_view(),
                    summary: tree.into(),
                    text: tree.to_string(),
                };
                self.record = json!(record).to_string().into();
            }
        }
        let snapshot =
            Snapshot { state: json!(state).to_string().into(), record: self.record.clone() };
        self.shown = Some((state, key));
        Some(snapshot)
    }
}
