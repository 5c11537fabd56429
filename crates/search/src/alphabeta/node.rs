//! The recursive search below the root.

use std::time::Instant;

use lasca_rules::{Move, Outcome, Position, Rules};

use super::history::{History, MoveKind};
use super::table::{Bound, Entry, Table};
use crate::{Limits, Score, Scorer, draw_horizon};

/// Captures can recur without end, so a line this long counts as even.
const MAX_PLY: usize = 200;
const NODES_BETWEEN_CLOCK_CHECKS: u64 = 256;
const CACHE_SLOTS: usize = 1 << 15;

/// What one thread keeps from search to search.
#[derive(Debug)]
pub(super) struct Memory<S> {
    scorer: S,
    history: History,
    /// Recent scores: the high 48 bits of the key, then the score.
    cache: Vec<u64>,
    /// The moves of every node on the current line, one node after another.
    moves: Vec<Move>,
    /// For each of those: its priority in the high bits, and its legal index in the low 10.
    order: Vec<i32>,
    logits: Vec<f32>,
}

impl<S> Memory<S> {
    pub(super) fn new(scorer: S) -> Self {
        Self {
            scorer,
            history: History::new(),
            cache: vec![0; CACHE_SLOTS],
            moves: Vec::new(),
            order: Vec::new(),
            logits: Vec::new(),
        }
    }

    pub(super) fn forget(&mut self) {
        self.history = History::new();
    }
}

/// Where a node stands: how far below the root, and after which move.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ply {
    height: u16,
    previous: Option<MoveKind>,
}

impl Ply {
    pub(super) const ROOT: Self = Self { height: 0, previous: None };

    #[inline]
    pub(super) fn after(self, position: &Position, played: Move) -> Self {
        Self { height: self.height + 1, previous: Some(MoveKind::new(position, played)) }
    }
}

/// One thread's search of one position.
pub(super) struct Search<'a, S> {
    pub rules: Rules,
    pub table: &'a Table,
    memory: &'a mut Memory<S>,
    pub limits: &'a Limits,
    pub started: Instant,
    pub nodes: u64,
    next_check: u64,
    pub may_abort: bool,
    /// Once this is set, every score returned is meaningless.
    pub is_aborted: bool,
    k: [i32; 32],
}

impl<'a, S: Scorer> Search<'a, S> {
    pub(super) fn new(
        rules: Rules,
        table: &'a Table,
        memory: &'a mut Memory<S>,
        limits: &'a Limits,
        started: Instant,
    ) -> Self {
        let mut k = [0; 32];
        for (i, d) in [
            (11, 4),
            (12, 50),
            (13, 30),
            (14, 4),
            (15, 60),
            (16, 4),
            (17, 0),
            (18, 50),
            (19, 2),
            (20, 1500),
            (21, 0),
            (22, 1),
            (23, 99),
            (24, 0),
            (25, 0),
            (26, 0),
        ] {
            k[i] = crate::knob(i, d as f32) as i32;
        }
        Self {
            rules,
            table,
            memory,
            limits,
            started,
            nodes: 0,
            next_check: 0,
            may_abort: false,
            is_aborted: false,
            k,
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
        let height = usize::from(ply.height);
        match self.rules.outcome(position) {
            Some(Outcome::Win(_)) => return Score::loss_in(height),
            Some(Outcome::Draw) => return Score::DRAW,
            None if height >= MAX_PLY || self.is_aborted => return Score::DRAW,
            None if depth <= 0 && !position.must_capture() => {
                return self.estimate(position, height);
            }
            None => {}
        }
        let first = self.memory.moves.len();
        position.for_each_move(self.rules.variant, |legal| self.memory.moves.push(legal));
        let score = match self.memory.moves[first..] {
            [forced] => -self.search(
                &position.after(forced),
                ply.after(position, forced),
                depth,
                -beta,
                -alpha,
            ),
            _ => self.choose(position, ply, depth.max(0), alpha, beta, first),
        };
        self.memory.moves.truncate(first);
        score
    }

    /// [`Self::search`] where there is a choice, between the moves on the stack from `first`.
    #[inline]
    fn choose(
        &mut self,
        position: &Position,
        ply: Ply,
        mut depth: i32,
        mut alpha: Score,
        beta: Score,
        first: usize,
    ) -> Score {
        let (key, height) = (self.key(position), i32::from(ply.height));
        let is_principal = alpha + 1 < beta;
        let is_quiet = !self.memory.moves[first].is_capture();
        let known = self.table.get(key);
        if let Some(entry) = known.filter(|entry| i32::from(entry.depth) >= depth && !is_principal)
        {
            let score = entry.score.sooner_by(-height);
            if entry.bound != if score >= beta { Bound::Upper } else { Bound::Lower } {
                return score;
            }
        }
        let mut hint = known.and_then(|entry| entry.best);
        let mut is_bleak = false;
        if !is_principal && !beta.is_forced() {
            if is_quiet && depth <= self.k[11] {
                let estimate = self.estimate(position, ply.height.into());
                if estimate - self.k[12] - self.k[13] * depth >= beta {
                    return estimate;
                }
                if self.k[21] > 0 && estimate + self.k[21] + self.k[24] * depth < beta {
                    is_bleak = true;
                    if self.k[25] == 1 {
                        depth -= 1;
                        if depth == 0 {
                            return estimate;
                        }
                    }
                }
            }
            if depth >= self.k[14] {
                let raised = beta + self.k[15] + self.k[17] * depth;
                let score = self.choose(
                    position,
                    ply,
                    (depth - self.k[16]).max(1).min(depth / 2),
                    raised - 1,
                    raised,
                    first,
                );
                if score >= raised {
                    return score;
                }
                hint = hint.or_else(|| self.table.get(key)?.best);
            }
        }

        let base = self.order_moves(position, ply, depth, first, hint);
        let count = self.memory.moves.len() - first;
        let (mut best, mut best_index) = (-Score::INFINITE, None);
        for rank in 0..count {
            let index = self.pick(base + rank);
            let played = self.memory.moves[first + index];
            let (next, next_ply) = (position.after(played), ply.after(position, played));
            if is_quiet
                && !is_principal
                && !best.is_forced()
                && rank > 0
                && (rank as i32 >= self.k[23] + depth * self.k[26]
                    || (is_bleak && self.k[25] == 2 && !next.must_capture()))
            {
                continue;
            }
            let next_depth = depth - i32::from(is_quiet || self.k[22] == 1);
            let score = if rank == 0 {
                -self.search(&next, next_ply, next_depth, -beta, -alpha)
            } else {
                let reduction =
                    if is_quiet { self.reduction(depth, rank, is_principal) } else { 0 };
                self.challenge(&next, next_ply, next_depth, reduction, alpha, beta)
            };
            best = best.max(score);
            if score > alpha {
                (alpha, best_index) = (score, Some(index));
            }
            if score >= beta {
                self.reward(position, ply, depth, first, base..base + rank + 1);
                break;
            }
        }
        self.memory.order.truncate(base);

        if !self.is_aborted {
            let bound = match best_index {
                None => Bound::Upper,
                Some(_) if best >= beta => Bound::Lower,
                Some(_) => Bound::Exact,
            };
            let best_move = best_index.and_then(|index| index.try_into().ok()).or(hint);
            self.table.put(
                key,
                Entry { score: best.sooner_by(height), bound, depth: depth as u8, best: best_move },
            );
        }
        best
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

    /// The plies to take off the search of the move that comes `rank`th in order, from 0.
    #[inline]
    pub(super) fn reduction(&self, depth: i32, rank: usize, is_principal: bool) -> i32 {
        const LN: [i32; 16] =
            [0, 0, 69, 110, 139, 161, 179, 195, 208, 220, 230, 240, 248, 256, 264, 271];
        let r = (LN[depth.min(15) as usize] * LN[(rank + 1).min(15)] * self.k[18] / 10000
            + self.k[19] * 25
            - i32::from(is_principal) * 50)
            / 100;
        r.min(depth - 1).max(0)
    }

    #[inline]
    pub(super) fn key(&self, position: &Position) -> u64 {
        position.key()
            ^ u64::from(draw_horizon(self.rules, position)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    #[inline]
    fn estimate(&mut self, position: &Position, height: usize) -> Score {
        let key = self.key(position);
        let slot = &mut self.memory.cache[key as usize % CACHE_SLOTS];
        if *slot >> 16 != key >> 16 {
            *slot =
                key >> 16 << 16 | u64::from(self.memory.scorer.score(position, height).0 as u16);
        }
        Score((*slot as i16).into())
    }

    /// Pushes a priority for each move, and returns where they start.
    #[inline]
    fn order_moves(
        &mut self,
        position: &Position,
        ply: Ply,
        depth: i32,
        first: usize,
        hint: Option<u8>,
    ) -> usize {
        let Memory { moves, order, history, scorer, logits, .. } = &mut *self.memory;
        let (moves, base) = (&moves[first..], order.len());
        logits.clear();
        logits.resize(moves.len(), 0.0);
        if self.k[20] > 0 && depth >= 1 {
            scorer.rate_moves(position, ply.height.into(), moves, logits);
        }
        order.extend(moves.iter().zip(logits).enumerate().map(|(index, (&played, logit))| {
            let priority = if hint.map(usize::from) == Some(index) {
                1 << 20
            } else {
                history.get(ply.previous.unwrap_or_default(), MoveKind::new(position, played))
                    + 2000 * played.jumps() as i32
                    + (logit.clamp(-20.0, 20.0) * self.k[20] as f32) as i32
            };
            priority << 10 | index as i32
        }));
        base
    }

    /// Brings the most promising of the remaining moves to `place`, and returns its legal index.
    #[inline]
    fn pick(&mut self, place: usize) -> usize {
        let rest = &mut self.memory.order[place..];
        let top = (0..rest.len()).max_by_key(|&at| rest[at]).unwrap_or(0);
        rest.swap(0, top);
        rest[0] as usize & 1023
    }

    /// Credits the last of the `tried` moves with a cut-off, and debits the others.
    #[inline]
    fn reward(
        &mut self,
        position: &Position,
        ply: Ply,
        depth: i32,
        first: usize,
        tried: std::ops::Range<usize>,
    ) {
        let Memory { moves, order, history, .. } = &mut *self.memory;
        let bonus = (60 * depth).min(900);
        for place in tried.clone() {
            let kind = MoveKind::new(position, moves[first + (order[place] as usize & 1023)]);
            history.add(
                ply.previous.unwrap_or_default(),
                kind,
                if place + 1 == tried.end { bonus } else { -bonus },
            );
        }
    }

    #[inline]
    fn count_node(&mut self) {
        self.nodes += 1;
        if self.nodes >= self.next_check && self.may_abort {
            let most = self.limits.nodes.unwrap_or(u64::MAX);
            self.is_aborted |= self.nodes >= most || self.limits.is_time_up(self.started);
            self.next_check = most.min(self.nodes + NODES_BETWEEN_CLOCK_CHECKS);
        }
    }
}
