//! Finding puzzles near the ends of games.

use lasca_arena::Player;
use lasca_players::{EngineSpec, Level};
use lasca_rules::{Game, Move, Outcome, Position, Rules};
use lasca_search::{Limits, Seed, can_force_win, solve};

use super::Puzzle;

/// Both sides play at this level, whose slips allow combinations.
const LEVEL: u8 = 5;
const MAX_GAME_PLIES: usize = 200;
/// A puzzle's proof takes no more nodes than this, so that a move in it is judged at once.
const PROOF_NODES: u64 = 40_000;
/// Every other first move must take at least this many plies longer, if it wins at all.
const LEAD_PLIES: u8 = 4;
/// A search of this depth must miss the first move.
const SHALLOW_PLIES: u8 = 3;
/// With fewer plies than this left, the draw rule would be part of the puzzle.
const LEAST_PLIES_TO_DRAW: u16 = 30;
const TABLE_BYTES: usize = 1 << 16;

impl Puzzle {
    /// Plays a game, and returns the longest puzzle in its winner's last moves, if there is one.
    pub fn mine(engine_spec: &EngineSpec, seed: Seed) -> Option<Self> {
        let small = |engine_spec: &EngineSpec| EngineSpec {
            hash_bytes: Some(TABLE_BYTES),
            ..engine_spec.clone()
        };
        let judges = [small(engine_spec), small(&EngineSpec::default())];
        let game = play(&judges[0], seed)?;
        let Outcome::Win(winner) = game.outcome()? else { return None };
        let (rules, positions) = (game.rules(), Vec::from_iter(game.plies().map(|(at, _)| at)));
        let has_choice =
            |at: &Position| at.mover() == winner && at.legal_moves(rules.variant).len() > 1;
        let proved = positions.into_iter().rev().filter(has_choice).map_while(|at| {
            let solution = solve(rules, &at, &Limits::nodes(PROOF_NODES))?;
            let mut game = Game::new(rules, at);
            solution.line.iter().for_each(|&played| game.play(played));
            (solution.outcome == Outcome::Win(winner)).then_some(Self(game))
        });
        let mut candidates = Vec::from_iter(proved);
        candidates.sort_by_key(|puzzle| puzzle.solution().len());
        candidates.into_iter().rev().find(|puzzle| {
            rules.plies_to_draw(puzzle.position()) >= LEAST_PLIES_TO_DRAW
                && judges.iter().all(|judge| puzzle.is_missed_by(judge))
                && puzzle.has_one_first_move()
        })
    }

    /// Whether both of an engine's shallow searches choose another move: the one that follows
    /// captures past its depth, and the one that does not.
    fn is_missed_by(&self, engine_spec: &EngineSpec) -> bool {
        let (rules, limits) = (self.0.rules(), Limits::depth(SHALLOW_PLIES));
        [engine_spec.engine(rules, &limits), engine_spec.short_sighted(rules)].iter_mut().all(
            |engine| {
                let chosen = engine.think(self.position(), &limits, &mut |_| {}).best_move();
                chosen != Some(self.solution()[0])
            },
        )
    }

    fn has_one_first_move(&self) -> bool {
        let (rules, start, limits) =
            (self.0.rules(), self.position(), Limits::nodes(4 * PROOF_NODES));
        // The other move is one ply, and only odd lengths are the mover's wins.
        let plies = self.solution().len() as u8 + LEAD_PLIES - 3;
        let is_slower = |&other: &Move| {
            can_force_win(rules, &start.after(other), start.mover(), plies, &limits) == Some(false)
        };
        let legal = start.legal_moves(rules.variant);
        legal.iter().filter(|&&it| it != self.solution()[0]).all(is_slower)
    }
}

fn play(engine_spec: &EngineSpec, seed: Seed) -> Option<Game> {
    let (rules, level) = (Rules::default(), Level::try_from(LEVEL).ok()?);
    let mut player = level.player(engine_spec, rules, level.limits());
    let mut game = Game::new(rules, Position::start());
    player.new_game(seed).ok()?;
    while game.outcome().is_none() && game.moves().len() < MAX_GAME_PLIES {
        game.play(player.choose(&game, None).ok()?);
    }
    Some(game)
}
