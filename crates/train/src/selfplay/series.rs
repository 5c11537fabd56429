//! Consecutive self-play games, of which each after the first forks from the tree of the one before.

use std::mem;
use std::ops::Range;

use lasca_rules::{Move, Outcome, Position};
use lasca_run::shard::{Branch, MoveIndex, Regret, Search, StoredGame, StoredValue};
use lasca_run::{Config, Generation};
use lasca_search::{Rng, RootMove, Seed, Tree, TreeKind, Value};
use rand::RngExt;

use super::opening::{Fork, Opening};
use crate::driver::PausableGame;

/// The share of games that are never resigned, so that the network still learns to finish them.
const PLAYED_OUT: f64 = 0.1;
/// A game takes its last random opening however lopsided, so that none goes on drawing for ever.
const MAX_OPENINGS: u32 = 16;

pub(super) struct Series<'a> {
    config: &'a Config,
    seed: Seed,
    /// The share of side nodes that become samples.
    tree_samples: f32,
    /// The games that have not begun.
    numbers: Range<u64>,
    finished: Vec<StoredGame>,
    tree: Tree,
    // The rest is about the game in progress.
    game: StoredGame,
    stage: Stage,
    rng: Rng,
    fork: Fork,
    /// The further random openings that may be drawn. It is 0 once one is accepted.
    openings_left: u32,
    /// The game is resigned once a search value is beyond this.
    resign: f32,
}

#[derive(Clone, Copy)]
enum Stage {
    NewGame,
    NewPly,
    /// A short search is judging whether the random opening is level.
    Probing,
    /// Under PUCT, the root needs priors before it can have noise.
    Expanding,
    Searching,
}

impl<'a> Series<'a> {
    pub(super) fn new(
        config: &'a Config,
        network: Generation,
        seed: Seed,
        numbers: Range<u64>,
    ) -> Self {
        Self {
            config,
            seed,
            tree_samples: config.selfplay.tree_samples as f32 * config.trust_in(network),
            numbers,
            finished: Vec::new(),
            tree: Tree::new(config.rules(), config.tree_settings(), Position::start()),
            game: StoredGame::opening_with(Vec::new()),
            stage: Stage::NewGame,
            rng: seed.rng(),
            fork: Fork::default(),
            openings_left: 0,
            resign: 1.0,
        }
    }

    fn begin_game(&mut self, number: u64) -> Stage {
        let settings = &self.config.selfplay;
        self.rng = self.seed.nth(number).rng();
        self.resign = if self.rng.random_bool(PLAYED_OUT) { 1.0 } else { settings.resign as f32 };
        if let Some(fork) = mem::take(&mut self.fork).drawn {
            self.openings_left = 0;
            return self.open_with(fork);
        }
        let may_redraw = settings.opening_plies > 0 && settings.opening_balance < 1.0;
        self.openings_left = if may_redraw { MAX_OPENINGS - 1 } else { 0 };
        let plies = self.rng.random_range(0..=settings.opening_plies);
        self.open_at_random(plies)
    }

    fn open_at_random(&mut self, plies: usize) -> Stage {
        let opening = Opening::random(self.config.rules(), plies, &mut self.rng);
        self.open_with(opening)
    }

    fn open_with(&mut self, Opening { moves, position }: Opening) -> Stage {
        self.tree.reset(position);
        self.game = StoredGame::opening_with(moves);
        Stage::NewPly
    }

    /// Makes a forced move at once, and otherwise begins a search.
    fn begin_ply(&mut self) -> Stage {
        match self.tree.position().legal_moves(self.config.rules().variant)[..] {
            [forced] => self.play(0, forced, None),
            _ if self.openings_left > 0 => Stage::Probing,
            _ if self.config.search.kind == TreeKind::Puct => Stage::Expanding,
            _ => Stage::Searching,
        }
    }

    /// The simulations that judge an opening. Either kind of search then values about a dozen leaves.
    fn probe_simulations(&self) -> u64 {
        match self.config.search.kind {
            TreeKind::BestFirst => 1,
            TreeKind::Puct => self.config.selfplay.simulations.min(12),
        }
    }

    /// Plays on from a level opening, and otherwise draws another of the same length.
    fn end_probe(&mut self) -> Stage {
        if self.best().1.get().abs() <= self.config.selfplay.opening_balance as f32 {
            self.openings_left = 0;
            return Stage::NewPly;
        }
        self.openings_left -= 1;
        self.open_at_random(self.game.opening_plies)
    }

    /// The index of the root's best move, and its value.
    fn best(&self) -> (MoveIndex, Value) {
        let best = self.tree.best_move().expect("the root is expanded");
        (best.index as MoveIndex, best.value.unwrap_or(Value::DRAW))
    }

    /// Records the search, and plays one of its better moves or now and then a random one.
    fn end_search(&mut self) -> Stage {
        let (best, value) = self.best();
        let RootMove { index, played, value: worth, .. } = self.choose(value);
        let regret = worth.map_or(Regret::LARGE, |worth| Regret::between(value, worth));
        let search = Search { best, value: StoredValue::new(value), regret };
        self.game.searches.push(search);
        if self.config.search.kind == TreeKind::Puct {
            let visits = self.tree.root_visits();
            let most = visits.clone().fold(f32::MIN_POSITIVE, f32::max);
            self.game.visits.extend(visits.map(|visits| (visits / most * 255.0 + 0.5) as u8));
        }
        self.take_side_nodes(index);

        let (mover, value) = (self.tree.position().mover(), search.value.get().get());
        let winner = if value > 0.0 { mover } else { !mover };
        self.play(index, played, (value.abs() > self.resign).then_some(Outcome::Win(winner)))
    }

    fn choose(&mut self, value: Value) -> RootMove {
        let settings = &self.config.selfplay;
        let chosen = if self.rng.random_bool(settings.random_moves) {
            let mut moves = self.tree.root_moves();
            moves.nth(self.rng.random_range(0..moves.len()))
        } else {
            self.tree.sample_move(settings.temperature as f32 * value.spread(), &mut self.rng)
        };
        chosen.expect("the root is expanded")
    }

    /// Keeps samples, and a start for the next game, from what playing this move drops from the tree.
    fn take_side_nodes(&mut self, played: usize) {
        let Self { config, tree_samples, numbers, tree, game, rng, fork, .. } = self;
        tree.for_each_side_node(played, |node| {
            if rng.random::<f32>() < *tree_samples {
                game.branch_moves.extend(node.path);
                game.branches.push(Branch {
                    fork: game.moves.len() as u16,
                    length: node.path.len() as u16,
                    best: node.best,
                    value: StoredValue::new(node.value),
                });
            }
            if !numbers.is_empty() {
                fork.offer(&config.selfplay, &game.moves, node, rng);
            }
        });
    }

    fn play(&mut self, index: usize, played: Move, resigned: Option<Outcome>) -> Stage {
        self.tree.advance(played);
        self.game.moves.push(index as MoveIndex);
        let capped =
            (self.game.moves.len() >= self.config.selfplay.max_plies).then_some(Outcome::Draw);
        let ended = self.config.rules().outcome(self.tree.position()).or(resigned).or(capped);
        let Some(outcome) = ended else { return Stage::NewPly };
        let game = mem::replace(&mut self.game, StoredGame::opening_with(Vec::new()));
        self.finished.push(StoredGame { outcome, ..game });
        Stage::NewGame
    }
}

impl PausableGame for Series<'_> {
    type Output = Vec<StoredGame>;

    #[inline]
    fn advance(&mut self) -> Option<usize> {
        let settings = &self.config.selfplay;
        loop {
            self.stage = match self.stage {
                Stage::NewGame => {
                    let number = self.numbers.next()?;
                    self.begin_game(number)
                }
                Stage::NewPly => self.begin_ply(),
                Stage::Probing if self.tree.find_leaves(self.probe_simulations()) => {
                    return Some(0);
                }
                Stage::Probing => self.end_probe(),
                Stage::Expanding if self.tree.find_leaves(1) => return Some(0),
                Stage::Expanding => {
                    self.tree.add_noise(settings.noise as f32, &mut self.rng);
                    Stage::Searching
                }
                Stage::Searching if self.tree.find_leaves(settings.simulations) => return Some(0),
                Stage::Searching => self.end_search(),
            };
        }
    }

    fn tree(&mut self) -> &mut Tree {
        &mut self.tree
    }

    fn finish(self) -> Vec<StoredGame> {
        self.finished
    }
}
