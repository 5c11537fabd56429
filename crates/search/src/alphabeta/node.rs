//! The recursive search below the root.

use lasca_rules::{Move, Outcome, Position, Rules};
use web_time::Instant;

use super::estimator::Estimator;
use super::lazy::{LazyFeatures, LazyWeights};
use super::ordering::MoveStack;
use super::ply::{MAX_PLY, Path, Ply};
use super::pruning::{
    capture_cutoff, futile_score, is_reverse_futile, lazy_bound, reduced_depth, reduction,
    reduction_bonus, table_cutoff, trusted_lead,
};
use super::sharing::{Claims, Turns};
use super::table::{Bound, Entry, Table};
use crate::cache::{self, Cache};
use crate::stand_pat::is_idle;
use crate::{Limits, Score, Scorer};

/// What one thread keeps from search to search.
#[derive(Debug)]
pub(super) struct Memory<S> {
    estimator: Estimator<S>,
    lazy_weights: LazyWeights,
    moves: MoveStack,
}

impl<S: Scorer> Memory<S> {
    pub(super) fn new(scorer: S, cache: Cache) -> Self {
        Self {
            estimator: Estimator::new(scorer, cache),
            lazy_weights: LazyWeights::default(),
            moves: MoveStack::new(),
        }
    }

    pub(super) fn forget(&mut self) {
        self.estimator.forget();
        self.lazy_weights = LazyWeights::default();
        self.moves = MoveStack::new();
    }
}

/// A position whose moves are to be compared.
#[derive(Clone, Copy)]
struct Choice<'a> {
    position: &'a Position,
    key: u64,
    ply: Ply,
    is_quiet: bool,
    /// Present only where the search may be cut short on its word.
    estimate: Option<Score>,
}

/// One thread's search of one position.
pub(super) struct Search<'a, S> {
    pub rules: Rules,
    pub table: &'a Table,
    claims: &'a Claims,
    memory: &'a mut Memory<S>,
    pub path: Path,
    pub limits: &'a Limits,
    pub started: Instant,
    pub nodes: u64,
    next_check: u64,
    pub may_abort: bool,
    /// Once this is set, every score returned is meaningless.
    pub is_aborted: bool,
}

impl<'a, S: Scorer> Search<'a, S> {
    pub(super) fn new(
        rules: Rules,
        table: &'a Table,
        claims: &'a Claims,
        memory: &'a mut Memory<S>,
        limits: &'a Limits,
        started: Instant,
    ) -> Self {
        Self {
            rules,
            table,
            claims,
            memory,
            path: Path::new(),
            limits,
            started,
            nodes: 0,
            next_check: 0,
            may_abort: false,
            is_aborted: false,
        }
    }

    /// The position's score if it lies between `alpha` and `beta`, and otherwise a bound beyond them.
    pub(super) fn search(
        &mut self,
        position: &Position,
        ply: Ply,
        depth: i32,
        alpha: Score,
        beta: Score,
    ) -> Score {
        self.count_node();
        let (height, is_quiet) = (usize::from(ply.height), !position.must_capture());
        match self.rules.outcome(position) {
            Some(Outcome::Win(_)) => return Score::loss_in(height),
            Some(Outcome::Draw) => return Score::DRAW,
            None if height >= MAX_PLY || self.is_aborted => return Score::DRAW,
            None => {}
        }
        if !is_quiet && let Some(forced) = only_move(position, self.rules) {
            let mut next = *position;
            next.play(forced);
            return -self.search(&next, ply.after(position, forced), depth, -beta, -alpha);
        }
        let key = self.key(position);
        self.memory.estimator.prefetch(key);
        if depth > 0 {
            self.table.prefetch(key);
        }
        if is_quiet && self.path.revisits(position, ply) {
            return Score::DRAW;
        }
        if depth <= 0 && is_quiet {
            return self.score_leaf(position, key, ply.lazy, alpha, beta);
        }
        if !is_quiet
            && let Some(lazy) = ply.lazy
            && let Some(lead) = capture_cutoff(self.memory.lazy_weights.score(lazy), depth, beta)
        {
            return lead;
        }
        let choice = Choice { position, key, ply, is_quiet, estimate: None };
        self.choose(&choice, depth.max(0), alpha, beta)
    }

    #[inline]
    fn score_leaf(
        &mut self,
        position: &Position,
        key: u64,
        lazy: Option<LazyFeatures>,
        alpha: Score,
        beta: Score,
    ) -> Score {
        let Memory { estimator, lazy_weights, .. } = self.memory;
        let Some(lazy) = lazy else { return estimator.estimate(position, key) };
        lazy_bound(lazy_weights.score(lazy), alpha, beta).unwrap_or_else(|| {
            let estimate = estimator.estimate(position, key);
            lazy_weights.fit(lazy, estimate);
            estimate
        })
    }

    /// Settles a choice from the table or by pruning if it can, and otherwise tries the moves.
    fn choose(&mut self, choice: &Choice<'_>, mut depth: i32, alpha: Score, beta: Score) -> Score {
        // At depth 0, the table would cost more in cache misses than it saves.
        if depth == 0 {
            return self.try_moves(choice, depth, alpha, beta, None);
        }
        let Choice { position, key, mut ply, is_quiet, .. } = *choice;
        let may_prune = alpha + 1 == beta;
        // The estimate comes first, so that the table's entry has time to arrive from memory.
        let estimate = (may_prune && is_quiet && !beta.is_forced())
            .then(|| self.memory.estimator.estimate(position, key));
        let known = self.table.get(key);
        if may_prune && let Some(entry) = known {
            let score = entry.score.sooner_by(-i32::from(ply.height));
            if table_cutoff(entry, score, depth, beta) {
                return score;
            }
        }
        if let Some(estimate) = estimate {
            let lead = trusted_lead(position, estimate.0 - beta.0);
            if is_reverse_futile(lead, depth) {
                return estimate;
            }
            depth = reduced_depth(depth, lead, known.is_none());
        }
        if is_quiet {
            ply.lazy = estimate.map(LazyFeatures::starting_at);
        }
        let hint = known.and_then(|entry| entry.best);
        self.try_moves(&Choice { ply, estimate, ..*choice }, depth, alpha, beta, hint)
    }

    fn try_moves(
        &mut self,
        choice: &Choice<'_>,
        depth: i32,
        mut alpha: Score,
        beta: Score,
        hint: Option<u8>,
    ) -> Score {
        let Choice { position, key, ply, is_quiet, estimate } = *choice;
        let lead = estimate.map_or(0, |estimate| estimate.0 - alpha.0);
        let moves = &self.memory.moves.push(position, self.rules.variant);
        let next_depth = depth - i32::from(is_quiet && moves.len() > 1);
        let (mut best, mut best_index) = (-Score::INFINITE, None);
        self.memory.moves.rank(moves, position, ply.previous, hint);
        let (claims, mut turns) = (self.claims, Turns::new(moves.len()));
        let is_shared = claims.apply_at(depth);
        while let Some(tried) = turns.next() {
            let index = self.memory.moves.pick(moves, tried);
            let claim = (is_shared && tried > 0).then(|| claims.claim(key, index));
            if matches!(claim, Some(None)) && turns.defer(tried) {
                continue;
            }
            let (played, mut next) = (self.memory.moves.get(moves, index), *position);
            next.play(played);
            // Skip nothing until a move escapes a forced loss, or the loss would go unproved.
            if let Some(estimate) = estimate
                && let Some(futile) = futile_score(estimate, depth, tried, alpha)
                && !best.is_forced()
                && is_idle(&next)
            {
                best = best.max(futile);
                continue;
            }
            let next_ply = ply.after(position, played);
            let score = if tried == 0 {
                -self.search(&next, next_ply, next_depth, -beta, -alpha)
            } else {
                let priority = self.memory.moves.priority(moves, tried);
                let reduction_bonus =
                    if is_quiet { reduction_bonus(priority, lead, next.must_capture()) } else { 0 };
                let reduction = reduction(depth, tried, reduction_bonus);
                self.challenge(&next, next_ply, next_depth, reduction, alpha, beta)
            };
            best = best.max(score);
            if score > alpha {
                (alpha, best_index) = (score, Some(index));
            }
            if score >= beta {
                self.memory.moves.reward(moves, position, ply.previous, tried, depth);
                break;
            }
        }
        self.memory.moves.pop(moves);
        if !self.is_aborted && depth > 0 {
            let bound = match best_index {
                None => Bound::Upper,
                Some(_) if best >= beta => Bound::Lower,
                Some(_) => Bound::Exact,
            };
            let best_index = best_index.and_then(|index| index.try_into().ok()).or(hint);
            self.remember(
                choice,
                Entry { score: best, bound, depth: depth as u8, best: best_index },
            );
        }
        best
    }

    /// Keeps what a search found. A forced score in `found` counts its plies from the root.
    #[inline]
    fn remember(&mut self, choice: &Choice<'_>, found: Entry) {
        let Choice { position, key, ply, is_quiet, .. } = *choice;
        if is_quiet {
            let depth = found.depth.into();
            self.memory.estimator.correct(position, key, found.score, found.bound, depth);
        }
        self.table.put(key, Entry { score: found.score.sooner_by(ply.height.into()), ..found });
    }

    /// Scores a move that is expected to fall short of `alpha`, looking harder each time it does not.
    #[inline]
    pub(super) fn challenge(
        &mut self,
        next: &Position,
        ply: Ply,
        depth: i32,
        reduction: i32,
        alpha: Score,
        beta: Score,
    ) -> Score {
        let mut score = -self.search(next, ply, depth - reduction, -alpha - 1, -alpha);
        if score > alpha && reduction > 0 {
            score = -self.search(next, ply, depth, -alpha - 1, -alpha);
        }
        if score > alpha && score < beta {
            score = -self.search(next, ply, depth, -beta, -alpha);
        }
        score
    }

    #[inline]
    pub(super) fn key(&self, position: &Position) -> u64 {
        cache::key(self.rules, position)
    }

    #[inline]
    fn count_node(&mut self) {
        self.nodes += 1;
        if self.nodes >= self.next_check && self.may_abort {
            let most = self.limits.nodes.unwrap_or(u64::MAX);
            self.is_aborted |= self.nodes >= most || self.limits.is_time_up(self.started);
            self.next_check = self.limits.next_check(self.nodes);
        }
    }
}

#[inline]
fn only_move(position: &Position, rules: Rules) -> Option<Move> {
    let (mut last, mut count) = (None, 0);
    position.for_each_move(rules.variant, |legal| (last, count) = (Some(legal), count + 1));
    last.filter(|_| count == 1)
}
