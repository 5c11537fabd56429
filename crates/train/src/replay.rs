//! Playing a stored game again, which checks it and gives its positions.

use lasca_net::FormatError;
use lasca_rules::{Game, Move, MoveList, Outcome, Position, Rules};
use rayon::prelude::*;

use crate::Generation;
use crate::shard::{Branch, MoveIndex, Search, Shard, StoredGame};

/// The games that one thread replays at a time.
const GAMES_A_TASK: usize = 128;

/// A stored game that follows the rules.
#[derive(Debug)]
pub(crate) struct Replay<'a> {
    /// Its producer's number for it.
    pub number: u64,
    /// The generation that played it.
    pub network: Generation,
    pub rules: Rules,
    pub outcome: Outcome,
    pub opening_plies: usize,
    pub plies: Vec<Ply<'a>>,
    /// The position after the last ply.
    pub end: Position,
    pub branches: Vec<(Position, Branch)>,
}

#[derive(Debug)]
pub(crate) struct Ply<'a> {
    pub position: Position,
    pub played: Move,
    /// Absent for a forced move and in the opening.
    pub search: Option<Search>,
    /// PUCT's weight for each legal move, or none.
    pub visits: &'a [u8],
}

impl Shard {
    /// Replays the games on the current `rayon` pool. Each task adds a run of them to a `T` of its
    /// own, and those are returned in the order of the games.
    pub(crate) fn replay<T: Default + Send>(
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
    pub(crate) fn new(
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

    pub(crate) fn game(&self) -> Game {
        let mut game =
            Game::new(self.rules, self.plies.first().map_or(self.end, |ply| ply.position));
        self.plies.iter().for_each(|ply| game.play(ply.played));
        game
    }

    /// Whether the rules ended it, and not a resignation or the cap on its length.
    pub(crate) fn is_played_out(&self) -> bool {
        self.rules.outcome(&self.end).is_some()
    }

    /// The first ply from which on no move was random or a mistake.
    pub(crate) fn sound_from(&self) -> usize {
        self.plies.iter().rposition(Ply::is_mistake).map_or(self.opening_plies, |last| last + 1)
    }
}

impl Ply<'_> {
    pub(crate) fn is_mistake(&self) -> bool {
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

#[cfg(test)]
mod tests {
    use lasca_net::Stored;
    use lasca_search::Seed;
    use rand::RngExt;

    use super::*;
    use crate::selfplay::tests::{PUCT, shard};
    use crate::{Config, Sample};

    #[test]
    fn games_are_numbered_and_kept_in_order_across_tasks() {
        let numbers = 7..7 + 2 * GAMES_A_TASK as u64;
        let shard = shard(&Config::for_tests(&[]), numbers.clone());
        let seen = shard.replay(|seen: &mut Vec<u64>, game| seen.push(game.number)).unwrap();
        assert_eq!(seen.concat(), Vec::from_iter(numbers));
    }

    #[test]
    fn a_mangled_game_is_refused_or_gives_sound_samples() {
        let (mut rng, mut outcomes) = (Seed(1).rng(), [0; 2]);
        for settings in [&[][..], PUCT] {
            let whole = shard(&Config::for_tests(settings), 0..1);
            assert_eq!(Shard::from_bytes(&whole.to_bytes()).as_ref(), Ok(&whole));
            for _ in 0..1000 {
                let (mut shard, small) = (whole.clone(), rng.random_range(0..12));
                let game = &mut shard.games[0];
                let mut any = |count: usize| rng.random_range(0..count.max(1));
                let (ply, search) = (any(game.moves.len()), any(game.searches.len()));
                let place = any(game.branches.len());
                match (any(7), game.branches.get_mut(place)) {
                    (0, _) => game.moves[ply] = small,
                    (1, _) => game.opening_plies = any(300),
                    (2, _) => game.searches[search].best = small,
                    (3, Some(branch)) => branch.best = small,
                    (4, Some(branch)) => branch.fork = 20 * small,
                    (5, Some(branch)) => branch.length = small,
                    _ => game.visits.truncate(small.into()),
                }
                let read = shard.replay(|(): &mut (), game| {
                    for Sample { position, policy, .. } in Sample::all_in(game, 0.8) {
                        assert_eq!(policy.len(), position.legal_moves(game.rules.variant).len());
                        assert!((policy.iter().sum::<f32>() - 1.0).abs() < 1e-5);
                    }
                });
                outcomes[usize::from(read.is_ok())] += 1;
            }
        }
        assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
    }
}
