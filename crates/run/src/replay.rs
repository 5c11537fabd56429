//! Playing a stored game again, which checks it and gives its positions.

use lasca_rules::{Game, Move, MoveList, Outcome, Position, Rules};
use lasca_store::FormatError;
use rayon::prelude::*;

use crate::Generation;
use crate::shard::{Branch, MoveIndex, Search, Shard, StoredGame};

/// The games that one thread replays at a time.
const GAMES_A_TASK: usize = 128;

/// A stored game that follows the rules.
#[derive(Debug)]
pub struct Replay<'a> {
    /// Its producer's number for it.
    pub number: u64,
    /// The generation that played it.
    pub network: Generation,
    /// The rules that it was played under.
    pub rules: Rules,
    /// The result.
    pub outcome: Outcome,
    /// The first plies, which were not searched.
    pub opening_plies: usize,
    /// Every ply from the start.
    pub plies: Vec<Ply<'a>>,
    /// The position after the last ply.
    pub end: Position,
    /// The samples from its search trees, each with its position.
    pub branches: Vec<(Position, Branch)>,
}

/// One move of a stored game.
#[derive(Debug)]
pub struct Ply<'a> {
    /// The position before the move.
    pub position: Position,
    /// The move.
    pub played: Move,
    /// Absent for a forced move and in the opening.
    pub search: Option<Search>,
    /// PUCT's weight for each legal move, or none.
    pub visits: &'a [u8],
}

impl Shard {
    /// Replays the games on the current `rayon` pool. Each task adds a run of them to a `T` of its
    /// own, and those are returned in the order of the games.
    pub fn replay<T: Default + Send>(
        &self,
        add: impl Fn(&mut T, &Replay<'_>) + Sync,
    ) -> Result<Vec<T>, FormatError> {
        let start = self.start()?;
        let replay = |(task, games): (usize, &[StoredGame])| {
            let mut total = T::default();
            for index in (task * GAMES_A_TASK..).take(games.len()) {
                add(&mut total, &self.replay_game(index, start)?);
            }
            Some(total)
        };
        let totals = self.games.par_chunks(GAMES_A_TASK).enumerate().map(replay);
        totals
            .collect::<Option<_>>()
            .ok_or_else(|| FormatError::Malformed("a game does not follow the rules".to_owned()))
    }

    /// The position that its games start from.
    pub(crate) fn start(&self) -> Result<Position, FormatError> {
        self.start.parse().map_err(|cause| FormatError::Malformed(format!("{cause}")))
    }

    /// `None` if the game does not follow the rules.
    pub(crate) fn replay_game(&self, index: usize, start: Position) -> Option<Replay<'_>> {
        let number = self.first_game.wrapping_add(index as u64);
        Replay::new(number, self.network, self.rules, start, &self.games[index])
    }
}

impl<'a> Replay<'a> {
    /// `None` if a move, a search or a branch does not fit its position.
    pub fn new(
        number: u64,
        network: Generation,
        rules: Rules,
        start: Position,
        stored: &'a StoredGame,
    ) -> Option<Self> {
        let (mut searches, mut all_visits) = (stored.searches.iter(), &stored.visits[..]);
        let (mut position, mut plies) = (start, Vec::with_capacity(stored.moves.len()));
        for &index in &stored.moves {
            let legal = legal_moves(rules, &position)?;
            let played = *legal.get(usize::from(index))?;
            let mut ply = Ply { position, played, search: None, visits: &[] };
            if plies.len() >= stored.opening_plies && legal.len() > 1 {
                let search = searches.next().filter(|it| usize::from(it.best) < legal.len())?;
                ply.search = Some(*search);
                if !stored.visits.is_empty() {
                    let visits = all_visits.split_off(..legal.len());
                    ply.visits = visits.filter(|all| all.iter().any(|&weight| weight > 0))?;
                }
            }
            plies.push(ply);
            position.play(played);
        }
        let mut branch_moves = &stored.branch_moves[..];
        let mut branches = Vec::with_capacity(stored.branches.len());
        for &branch in &stored.branches {
            let moves = branch_moves.split_off(..usize::from(branch.length))?;
            let tip = follow(rules, plies.get(usize::from(branch.fork))?.position, moves)?;
            let fits = !tip.must_capture() && usize::from(branch.best) < tip.mobility(tip.mover());
            branches.push(fits.then_some((tip, branch))?);
        }
        let (outcome, opening_plies) = (stored.outcome, stored.opening_plies);
        Some(Self {
            number,
            network,
            rules,
            outcome,
            opening_plies,
            plies,
            end: position,
            branches,
        })
    }

    /// Its moves.
    pub fn game(&self) -> Game {
        let mut game =
            Game::new(self.rules, self.plies.first().map_or(self.end, |ply| ply.position));
        self.plies.iter().for_each(|ply| game.play(ply.played));
        game
    }

    /// Whether the rules ended it, and not a resignation or the cap on its length.
    pub fn is_played_out(&self) -> bool {
        self.rules.outcome(&self.end).is_some()
    }

    /// The first ply from which on no move was random or a mistake.
    pub fn sound_from(&self) -> usize {
        self.plies.iter().rposition(Ply::is_mistake).map_or(self.opening_plies, |last| last + 1)
    }
}

impl Ply<'_> {
    /// Whether the move was far worse than the best.
    pub fn is_mistake(&self) -> bool {
        self.search.is_some_and(|search| search.regret.if_tolerable().is_none())
    }
}

/// The position after some moves, if they are legal.
fn follow(rules: Rules, mut position: Position, moves: &[MoveIndex]) -> Option<Position> {
    for &index in moves {
        position.play(*legal_moves(rules, &position)?.get(usize::from(index))?);
    }
    Some(position)
}

/// `None` in a drawn game.
fn legal_moves(rules: Rules, position: &Position) -> Option<MoveList> {
    (rules.plies_to_draw(position) > 0).then(|| position.legal_moves(rules.variant))
}
