use std::time::Duration;

use lasca_players::{Asset, Atlas, opening_name};
use lasca_rules::{Colour, Move, NodeId, Outcome, Position};
use lasca_search::Line;

use super::{Board, ClocksView, Ending, Evaluation, MoveView, Ply, View};
use crate::Session;
use crate::review::annotation::verdict;
use crate::session::Purpose;
use crate::session::advice::LINES_SHOWN;
use crate::wording::{outlook, whites_chances};

/// The plies of the line that are given on each side of the board. No terminal shows more.
const NEARBY_PLIES: usize = 100;

impl Session {
    /// All that is about the position on the board.
    pub fn view(&self) -> View {
        let (tree, naming, position) = (&self.tree, self.naming(), self.position());
        let (annotation, verdict, is_retrying) =
            (tree.annotation(self.at), verdict(tree, self.at), self.retrying.is_some());
        let analysis = self.advice.analysis.as_ref().filter(|_| !is_retrying);
        let best = analysis.map_or(&[][..], |analysis| &analysis.lines);
        let shown = if self.advice.shows_lines { LINES_SHOWN } else { 0 };
        let in_place_of_last =
            |played: Move| Some(MoveView::new(naming, tree.last_move(self.at)?.0, played));
        let plies =
            |nodes: &[NodeId]| nodes.iter().filter_map(|&id| Ply::new(tree, naming, id)).collect();
        View {
            rules: tree.rules(),
            naming,
            viewer: self.viewer,
            players: Colour::ALL.map(|colour| self.player_name(colour)),
            engine_side: self.setup.engine_side,
            level: self.setup.opponent.level,
            is_study: self.setup.is_study,
            is_in_play: self.is_in_play(),
            is_looking_back: self.is_looking_back(),
            can_take_back: self.is_in_play() && self.last_persons_turn().is_some(),
            is_own_game: self.is_own_game(),
            can_resume: self.can_resume(),
            can_restore: self.deleted.is_some(),
            node: self.at,
            has_next: !tree.children(self.at).is_empty(),
            position: naming.position(position),
            mover: position.mover(),
            board: Board(self.position_on_route()),
            route: self.route.clone(),
            targets: self.targets(),
            legal: self.written(&self.playable()),
            must_capture: position.must_capture(),
            last_move: tree.last_move(self.at).and_then(|(_, played)| in_place_of_last(played)),
            comment: verdict.as_ref().map_or(annotation.comment(), |it| it.own_comment).to_owned(),
            introduction: annotation.introduction().to_owned(),
            better: verdict.as_ref().and_then(|it| in_place_of_last(it.better)),
            verdict: verdict.map(|it| format!("{} {}", it.mark, it.text)),
            alternatives: plies(if is_retrying || self.is_in_play() {
                &[]
            } else {
                self.alternatives()
            }),
            is_in_variation: tree.variation_start(self.at).is_some(),
            line: plies(&self.nearby_line()),
            status: self.status(),
            is_over: self.ending().is_some(),
            ending: self
                .reason_for_result()
                .map(|reason| Ending { winner: tree.result.and_then(Outcome::winner), reason }),
            suggested_level: self.suggested_level(),
            message: self.message.clone(),
            clocks: self.clocks.map(|clocks| ClocksView {
                times: clocks.remaining.map(clock_face),
                running: self.running_clock(),
                is_low: clocks.remaining.map(|left| left < clocks.warning_time()),
            }),
            hint: self.advice.hint().map(|hint| MoveView::new(naming, position, hint)),
            shows_evaluation: self.advice.shows_evaluation,
            evaluation: best
                .first()
                .filter(|_| self.advice.shows_evaluation)
                .map(|it| evaluation(position, it)),
            shows_lines: self.advice.shows_lines,
            lines: best.iter().take(shown).map(|line| self.continuation(line)).collect(),
            depth: analysis.map_or(0, |analysis| analysis.depth),
            is_analysing: self.requests.get(Purpose::Analysis).is_some(),
            is_solving: self.requests.get(Purpose::Proof).is_some(),
            proof: self.proofs.get(&self.at).filter(|_| !is_retrying).map(|it| self.proof(it)),
            review_progress: self.reviewing.map(|(end, done)| (done, tree.ply(end))),
            is_retrying,
            opening: self.opening(),
            atlas: (self.setup.is_study && !is_retrying && Asset::Atlas.is_there())
                .then(Atlas::builtin)
                .filter(|atlas| atlas.rules() == tree.rules())
                .map_or_else(Vec::new, |atlas| {
                    atlas.lines(position).iter().map(|it| self.continuation(it)).collect()
                }),
            puzzle: self.puzzle_view(),
        }
    }

    fn opening(&self) -> Option<&'static str> {
        let line = Vec::from_iter(self.tree.ancestors(self.at));
        opening_name(line.into_iter().rev().map(|id| *self.tree.position(id)))
    }

    fn nearby_line(&self) -> Vec<NodeId> {
        let mut nodes: Vec<NodeId> = self.tree.ancestors(self.at).take(NEARBY_PLIES).collect();
        nodes.reverse();
        nodes.extend(self.tree.line_from(self.at).skip(1).take(NEARBY_PLIES));
        nodes
    }
}

fn evaluation(position: &Position, best: &Line) -> Evaluation {
    Evaluation {
        chances: whites_chances(position, best.score),
        text: outlook(position, best.score),
    }
}

/// Minutes and seconds, with tenths in the last ten.
fn clock_face(left: Duration) -> String {
    match left.as_secs() {
        seconds @ ..10 => format!("0:0{seconds}.{}", left.subsec_millis() / 100),
        seconds => format!("{}:{:02}", seconds / 60, seconds % 60),
    }
}
