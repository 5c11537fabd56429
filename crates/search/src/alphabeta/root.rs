//! Iterative deepening over the root's moves.

use std::cmp::Reverse;

use lasca_rules::{Move, Position};

use super::node::Search;
use super::ply::Ply;
use super::pruning::reduction;
use crate::{Analysis, Line, Score, Scorer};

const MAX_DEPTH: i32 = 100;
const ASPIRATION_MARGIN: i32 = 15;
/// The longest line that is read back from the table.
const MAX_LINE: usize = 60;

impl<S: Scorer> Search<'_, S> {
    /// Searches one ply deeper at a time until a limit is met, scoring the best `lines` exactly.
    pub(super) fn deepen(
        &mut self,
        position: &Position,
        lines: usize,
        progress: &mut dyn FnMut(&Analysis),
    ) -> Analysis {
        let legal = position.legal_moves(self.rules.variant);
        let mut ranked: Vec<(Move, Score)> =
            legal.iter().map(|&played| (played, Score::DRAW)).collect();
        let lines = lines.min(ranked.len());
        self.path.revisits(position, Ply::ROOT);
        let mut depth = 0;
        while lines > 0 && depth < MAX_DEPTH {
            self.iterate(position, &mut ranked, lines, depth + 1);
            if self.is_aborted {
                break;
            }
            depth += 1;
            // The first iteration always finishes, so that there is a considered move to play.
            self.may_abort = true;
            progress(&self.analysis(position, &ranked[..lines], depth));
            let is_settled = |&(_, score): &(Move, Score)| {
                score.plies_to_end().is_some_and(|plies| plies as i32 <= depth)
            };
            if ranked[..lines].iter().all(is_settled)
                || self.limits.has_had_enough(self.started, depth as usize)
            {
                break;
            }
        }
        // An unfinished iteration can leave new scores out of order with old ones.
        ranked[..lines].sort_by_key(|&(_, score)| Reverse(score));
        self.analysis(position, &ranked[..lines], depth)
    }

    /// Keeps the best `lines` moves in order at the front. If it is cut short, the moves that it
    /// has finished with keep their new places.
    fn iterate(
        &mut self,
        position: &Position,
        ranked: &mut [(Move, Score)],
        lines: usize,
        depth: i32,
    ) {
        for index in 0..ranked.len() {
            let (played, expected) = ranked[index];
            let (next, ply) = (position.after(played), Ply::ROOT.after(position, played));
            let mut guess = expected;
            if index >= lines {
                let alpha = ranked[lines - 1].1;
                guess = self.challenge(
                    &next,
                    ply,
                    depth - 1,
                    reduction(depth, index, 0),
                    alpha,
                    alpha + 1,
                );
                if self.is_aborted {
                    return;
                }
                if guess <= alpha {
                    ranked[index].1 = -Score::INFINITE;
                    continue;
                }
            }
            let exact = self.aspire(&next, ply, depth - 1, guess);
            if self.is_aborted && index < lines {
                return;
            }
            // The move failed high, so rank it first even if time ran out before the re-search.
            ranked[index].1 = if self.is_aborted { guess } else { exact };
            ranked[..=index].sort_by_key(|&(_, score)| Reverse(score));
        }
    }

    /// The exact score of the move that led to `next`, found in a window that widens from `guess`.
    fn aspire(&mut self, next: &Position, ply: Ply, depth: i32, guess: Score) -> Score {
        let mut margin = if depth < 3 { 2 * Score::INFINITE.0 } else { ASPIRATION_MARGIN };
        let (mut alpha, mut beta) = (guess - margin, guess + margin);
        loop {
            (alpha, beta) = (alpha.max(-Score::INFINITE), beta.min(Score::INFINITE));
            let score = -self.search(next, ply, depth, -beta, -alpha);
            if self.is_aborted || (alpha < score && score < beta) {
                return score;
            }
            margin = (margin * 2).min(Score::INFINITE.0);
            if score <= alpha { alpha = score - margin } else { beta = score + margin }
        }
    }

    fn analysis(&self, position: &Position, best: &[(Move, Score)], depth: i32) -> Analysis {
        let line = |&(first, score): &(Move, Score)| {
            let (mut at, mut moves) = (position.after(first), vec![first]);
            while let Some(reply) = self.expected_move(&at).filter(|_| moves.len() < MAX_LINE) {
                moves.push(reply);
                at.play(reply);
            }
            Line { score, moves }
        };
        Analysis {
            lines: best.iter().map(line).collect(),
            depth: depth as usize,
            nodes: self.nodes,
        }
    }

    fn expected_move(&self, position: &Position) -> Option<Move> {
        match position.legal_moves(self.rules.variant)[..] {
            _ if self.rules.outcome(position).is_some() => None,
            [forced] => Some(forced),
            ref legal => legal.get(usize::from(self.table.get(self.key(position))?.best?)).copied(),
        }
    }
}
