//! A game and everything that can be done with it, whichever way it is shown.
//!
//! The game is the tree's main line, and only playing and taking back change it. The board shows
//! any node, so looking back changes nothing. Moves that are tried in study go in variations.

mod action;
mod advice;
mod clocks;
mod editing;
mod ending;
mod entry;
mod navigation;
mod playing;
mod puzzling;
mod requests;
mod reviewing;
mod sequel;
mod setup;
mod status;
mod typed;
pub mod view;

use std::collections::HashMap;
use std::mem;

use lasca_rules::{Colour, GameTree, Naming, NodeId, Position, Square};
use lasca_search::Solution;

pub use action::{Action, Command, Effect, News, RequestId};
use advice::Advice;
use clocks::Clocks;
use puzzling::Attempt;
use requests::{Purpose, Requests};
pub use sequel::Sequel;
pub use setup::{Opponent, Setup};
pub(crate) use setup::{PERSON, nameless};

use crate::Answer;

/// Why a command was not obeyed.
type Refusal = String;

/// A game in progress or under study.
#[derive(Clone, Debug)]
pub struct Session {
    tree: GameTree,
    /// Counts changes to the tree.
    revision: u64,
    /// The node on the board.
    at: NodeId,
    setup: Setup,
    /// Where the game stood before each take-back since its last move.
    taken_back: Vec<NodeId>,
    clocks: Option<Clocks>,
    /// The chosen column's square, then the landings chosen so far.
    route: Vec<Square>,
    advice: Advice,
    proofs: HashMap<NodeId, Solution>,
    /// The end of the line being reviewed, and its plies done so far.
    reviewing: Option<(NodeId, usize)>,
    /// The mistake that is being tried again.
    retrying: Option<NodeId>,
    /// The tree and the node as they were before a deletion, until the next change.
    deleted: Option<Box<(GameTree, NodeId)>>,
    /// The puzzle that the game began from.
    attempt: Option<Attempt>,
    requests: Requests,
    message: Option<String>,
    viewer: Colour,
    /// What the action in hand has led to so far.
    effects: Vec<Effect>,
}

impl Session {
    /// Takes in an action, and returns what the host must do about it. A new session asks for
    /// nothing until its first action, which can be a tick.
    pub fn apply(&mut self, action: Action) -> Vec<Effect> {
        match action {
            Action::Command(command) => {
                self.message = None;
                self.obey(command).unwrap_or_else(|refusal| self.say(refusal));
            }
            Action::Tick(elapsed) => self.tick(elapsed),
            Action::Answer(id, answer) if self.requests.awaits(id) => self.take_answer(answer),
            Action::Answer(..) => {}
            Action::Notice(text) => self.say(text),
        }
        self.check_solved();
        self.ask_for_reply();
        self.ask_for_analysis();
        mem::take(&mut self.effects)
    }

    /// The whole game, as a record has it.
    pub fn tree(&self) -> &GameTree {
        &self.tree
    }

    /// A number that changes whenever [`Self::tree`] does, but for the [time left](Self::time_left).
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// What the engine that can take a side is called.
    pub fn opponent(&self) -> &str {
        &self.setup.opponent.name
    }

    /// The node on the board.
    pub fn node(&self) -> NodeId {
        self.at
    }

    /// Whether any answer is awaited.
    pub fn is_busy(&self) -> bool {
        self.requests.is_any_open()
    }

    fn obey(&mut self, command: Command) -> Result<(), Refusal> {
        let Some(command) = self.obey_in_puzzle(command)? else { return Ok(()) };
        match command {
            Command::Type(text) => self.enter(&text)?,
            Command::Choose(square) => self.choose(square)?,
            Command::Follow { moves, to } => self.follow(&moves, to)?,
            Command::Unchoose => drop(self.route.pop()),
            Command::LetGo => self.route.clear(),
            Command::Undo if self.is_in_play() => self.take_back()?,
            Command::Redo if self.is_in_play() && self.at == self.tree.end() => self.put_back()?,
            Command::Back | Command::Undo => self.step_back()?,
            Command::Forward | Command::Redo => self.step_forward()?,
            Command::First => self.go_to(NodeId::ROOT),
            Command::Last => self.go_to_last(),
            Command::GoTo(id) if self.tree.contains(id) => self.go_to(id),
            Command::GoTo(_) => return Err("That move has been deleted.".into()),
            Command::Variation(number) => self.switch_variation(number)?,
            Command::MainLine => self.go_to_main_line()?,
            Command::Promote => self.promote()?,
            Command::Delete => self.delete()?,
            Command::Restore => self.restore()?,
            Command::Comment(text) => self.comment(&text)?,
            Command::Mark(text) => self.mark(&text)?,
            Command::Hint => self.hint()?,
            Command::Moves => self.list_moves()?,
            Command::Resign => self.resign()?,
            Command::Draw => self.agree_draw()?,
            Command::Go if self.is_in_play() && self.at == self.tree.end() => self.hand_over(),
            Command::Go => self.play_on()?,
            Command::Study => self.study(),
            Command::Resume => self.resume()?,
            Command::Level(level) => self.set_level(level)?,
            Command::Evaluation => self.advice.shows_evaluation ^= true,
            Command::Lines => self.advice.shows_lines ^= true,
            Command::Deeper => self.deepen(),
            Command::Solve => self.solve()?,
            Command::Review(nodes) => self.review(nodes),
            Command::Stop => self.cut_short()?,
            Command::NextMistake => self.go_to(self.next_mistake(None)?),
            Command::Retry => self.retry()?,
            Command::Flip => self.viewer = !self.viewer,
            Command::Numbers if self.naming() == Naming::Lasker => {
                self.setup.naming = Naming::Algebraic
            }
            Command::Numbers => self.setup.naming = Naming::Lasker,
            Command::Position => self.say(self.naming().position(self.position())),
            Command::Save(name) => self.effects.push(Effect::Save(name)),
            Command::New => self.effects.push(Effect::New(Sequel::Again)),
            Command::Rematch(level) => self.effects.push(Effect::New(Sequel::Rematch(level))),
            Command::Help => self.tell(News::Help),
            Command::Quit => self.tell(News::Quit),
        }
        Ok(())
    }

    fn take_answer(&mut self, answer: Answer) {
        match answer {
            Answer::Reply(reply) => self.take_reply(reply),
            Answer::Deepening(analysis) => self.advice.analysis = Some(analysis),
            Answer::Analysis(analysis) => self.take_analysis(analysis),
            Answer::Reviewing(plies) => {
                self.reviewing.iter_mut().for_each(|(_, done)| *done = plies)
            }
            Answer::Review(review) => self.take_review(&review),
            Answer::Solution(solution) => self.take_solution(solution),
            Answer::Defence(defence) => self.take_defence(defence),
        }
    }

    /// Puts a node on the board, and drops all that was about the last one.
    fn go_to(&mut self, id: NodeId) {
        (self.at, self.retrying) = (id, None);
        self.route.clear();
        self.advice.forget_position();
        self.abandon(Purpose::Analysis);
        self.abandon(Purpose::Proof);
    }

    /// The tree, to change.
    fn edit(&mut self) -> &mut GameTree {
        (self.revision, self.deleted) = (self.revision + 1, None);
        &mut self.tree
    }

    fn position(&self) -> &Position {
        self.tree.position(self.at)
    }

    fn naming(&self) -> Naming {
        self.setup.naming
    }

    fn say(&mut self, text: impl Into<String>) {
        let text = text.into();
        self.message = Some(text.clone());
        self.tell(News::Message(text));
    }

    fn tell(&mut self, news: News) {
        self.effects.push(Effect::Tell(news));
    }
}
