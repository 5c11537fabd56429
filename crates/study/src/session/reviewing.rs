//! Reviewing the game, stepping through its mistakes, and trying them again.

use lasca_rules::{Colour, Move, NodeId};
use lasca_search::{Line, Value};

use super::{Effect, News, Purpose, Refusal, Session};
use crate::review::annotation::verdict;
use crate::wording::outlook;
use crate::{REVIEW_NODES, Review, Task};

/// A second try is good if its chances are within this much of the best move's.
const GOOD_ENOUGH: f32 = 0.05;

impl Session {
    pub(super) fn review(&mut self, nodes: Option<u64>) {
        let end = self.tree.end_of_line(self.at);
        self.reviewing = Some((end, 0));
        self.request(
            Purpose::Review,
            Task::Review(self.tree.game(end), nodes.unwrap_or(REVIEW_NODES)),
        );
        self.say("Reviewing the game...");
    }

    /// The requests stay open, so what was found so far still comes in.
    pub(super) fn cut_short(&mut self) -> Result<(), Refusal> {
        let open = [Purpose::Review, Purpose::Proof].map(|purpose| self.requests.get(purpose));
        self.effects.extend(open.into_iter().flatten().map(Effect::Stop));
        if open == [None; 2] { Err("No review or proof is under way.".into()) } else { Ok(()) }
    }

    pub(super) fn take_review(&mut self, review: &Review) {
        self.requests.close(Purpose::Review);
        let Some((end, _)) = self.reviewing.take().filter(|&(end, _)| self.tree.contains(end))
        else {
            return self.say("The line under review has been deleted.");
        };
        let naming = self.naming();
        review.annotate(self.edit(), end, naming);
        self.tell(News::Reviewed);
        let found = match review.mistakes.len() {
            0 => "No mistake was found.".to_owned(),
            1 => "1 move is marked, with a better one.".to_owned(),
            count => format!("{count} moves are marked, each with a better one."),
        };
        self.say(review.shortfall().map_or(found.clone(), |cut| format!("{cut} {found}")));
    }

    /// The moves that a review has marked, on the line through the board.
    pub(super) fn mistakes(&self, through: NodeId) -> Vec<NodeId> {
        let line = self.tree.ancestors(self.tree.end_of_line(through));
        let mut marked: Vec<NodeId> =
            line.filter(|&id| verdict(&self.tree, id).is_some()).collect();
        marked.reverse();
        marked
    }

    /// The line's own mistakes, or in a variation that has none further on, the game's. Those of the
    /// `skipped` side are left out.
    pub(super) fn next_mistake(&self, skipped: Option<Colour>) -> Result<NodeId, Refusal> {
        let ply = self.tree.ply(self.retrying.unwrap_or(self.at));
        let [own, main] = [self.at, NodeId::ROOT].map(|through| {
            Vec::from_iter(
                self.mistakes(through)
                    .into_iter()
                    .filter(|&id| Some(!self.tree.position(id).mover()) != skipped),
            )
        });
        let later = own.iter().chain(&main).find(|&&id| self.tree.ply(id) > ply);
        let next = later.or(main.first()).or(own.first());
        Ok(*next.ok_or("No mistake is marked. A review finds them.")?)
    }

    /// Tries the mistake on the board again, or else the next one that a person made.
    pub(super) fn retry(&mut self) -> Result<(), Refusal> {
        let mistake = match verdict(&self.tree, self.at).filter(|_| self.retrying.is_none()) {
            Some(_) => self.at,
            None => {
                self.next_mistake(self.setup.engine_side).or_else(|_| self.next_mistake(None))?
            }
        };
        if !self.setup.is_study {
            self.study();
        }
        self.go_to(self.tree.parent(mistake).expect("a mistake is a move"));
        self.retrying = Some(mistake);
        self.say(format!("The game went {}. Find a better move.", self.numbered_move(mistake)));
        Ok(())
    }

    /// If a move is a second try: praise for it, or why it will not do.
    pub(super) fn judge_retry(&self, played: Move) -> Option<Result<&'static str, String>> {
        let mistake = self.retrying?;
        if played == verdict(&self.tree, mistake)?.better {
            return Some(Ok("Yes: that is the best move."));
        }
        if played == self.tree.last_move(mistake)?.1 {
            return Some(Err("That is the move of the game.".to_owned()));
        }
        let lines = self.advice.analysis.as_ref().map_or(&[][..], |analysis| &analysis.lines);
        let chances = |line: &Line| Value::from(line.score).chances();
        Some(match lines.iter().find(|line| line.moves[0] == played) {
            Some(own) if chances(&lines[0]) - chances(own) <= GOOD_ENOUGH => {
                Ok("Yes: that is as good as the best move.")
            }
            Some(own) => {
                Err(format!("There is better than that. {}.", outlook(self.position(), own.score)))
            }
            None => Err("That is not the best move.".to_owned()),
        })
    }
}
