use std::ops::Range;

use lasca_learn::Device;
use lasca_net::Weights;
use lasca_rules::{Outcome, Position};
use lasca_search::{Rng, Stop, Tree};
use rand::RngExt;

use crate::error::Halt;
use crate::playout::{Effort, Oracle, Playout, play_all};
use crate::shard::{SearchResult, Shard, StoredGame, StoredPly};
use crate::{Config, Generation, Producer};

/// The share of games that are never resigned, so that the network still learns to finish them.
const PLAYED_OUT: f64 = 0.2;

/// Plays self-play games on the current `rayon` pool and the CPU, only so that they can be timed.
pub fn rehearse(config: &Config, weights: &Weights, games: u64) {
    let oracle = Oracle::new(Generation(0), weights, &Device::default());
    play(config, &oracle, Producer::TRAINER, 0..games, &Stop::default())
        .expect("nothing stops it, and a CPU does not fail");
}

/// Plays a producer's games with these numbers on the current `rayon` pool.
pub(crate) fn play(
    config: &Config,
    oracle: &Oracle,
    producer: Producer,
    numbers: Range<u64>,
    stop: &Stop,
) -> Result<(Shard, Effort), Halt> {
    let (seed, first_game) =
        (config.seed.for_purpose("self-play").nth(producer.0.into()), numbers.start);
    let start = |index: usize| SelfPlayGame::new(config, seed.nth(first_game + index as u64).rng());
    let (games, effort) = play_all(config, &[oracle], numbers.count(), start, stop)?;
    let (rules, start) = (config.rules(), Position::start().to_string());
    Ok((
        Shard {
            rules,
            start,
            producer,
            stamp: None,
            network: oracle.generation,
            first_game,
            games,
        },
        effort,
    ))
}

struct SelfPlayGame<'a> {
    config: &'a Config,
    rng: Rng,
    tree: Tree,
    stage: Stage,
    opening_plies: usize,
    /// The game is resigned once a search value is beyond this.
    resign: f32,
    plies: Vec<StoredPly>,
}

#[derive(Clone, Copy)]
enum Stage {
    NewPly,
    /// The root needs priors before it can have noise.
    Expanding,
    Searching,
    Over(Outcome),
}

impl<'a> SelfPlayGame<'a> {
    fn new(config: &'a Config, mut rng: Rng) -> Self {
        Self {
            config,
            tree: Tree::new(config.rules(), config.tree_settings(), Position::start()),
            stage: Stage::NewPly,
            opening_plies: rng.random_range(0..=config.selfplay.opening_plies),
            resign: if rng.random_bool(PLAYED_OUT) { 1.0 } else { config.selfplay.resign as f32 },
            plies: Vec::new(),
            rng,
        }
    }

    /// Makes a forced move or a random opening one at once, and otherwise begins a search.
    fn begin_ply(&mut self) -> Stage {
        let legal = self.tree.position().legal_moves(self.config.rules().variant);
        if legal.len() > 1 && self.plies.len() >= self.opening_plies {
            return Stage::Expanding;
        }
        let played = self.rng.random_range(0..legal.len() as u16);
        self.tree.advance(legal[usize::from(played)]);
        self.record(StoredPly { played, search: None }, None)
    }

    /// Plays the move that the search has found, or now and then a random one.
    fn end_search(&mut self) -> Stage {
        let (settings, moves) = (&self.config.selfplay, self.tree.root_moves());
        let sampled = self.tree.sample_move(settings.temperature as f32, &mut self.rng);
        let chosen = moves.iter().position(|found| Some(found.played) == sampled);
        let chosen = chosen.expect("the root is expanded");
        let is_random = self.rng.random_bool(settings.random_moves);
        let played = if is_random { self.rng.random_range(0..moves.len()) } else { chosen };

        let (mover, value) = (self.tree.position().mover(), moves[chosen].value);
        let winner = if value.get() > 0.0 { mover } else { !mover };
        let resigned = (value.get().abs() > self.resign).then_some(Outcome::Win(winner));
        let shares: Vec<f32> = moves.iter().map(|found| found.share).collect();
        let search = Some(SearchResult::new(chosen as u16, value, &shares));
        self.tree.advance(moves[played].played);
        self.record(StoredPly { played: played as u16, search }, resigned)
    }

    fn record(&mut self, ply: StoredPly, resigned: Option<Outcome>) -> Stage {
        self.plies.push(ply);
        let capped = (self.plies.len() >= self.config.selfplay.max_plies).then_some(Outcome::Draw);
        let outcome = self.config.rules().outcome(self.tree.position()).or(resigned).or(capped);
        outcome.map_or(Stage::NewPly, Stage::Over)
    }
}

impl Playout for SelfPlayGame<'_> {
    type Output = StoredGame;

    #[inline]
    fn advance(&mut self) -> Option<usize> {
        let settings = &self.config.selfplay;
        loop {
            self.stage = match self.stage {
                Stage::NewPly => self.begin_ply(),
                Stage::Expanding if self.tree.next_leaf(1).is_some() => return Some(0),
                Stage::Expanding => {
                    self.tree.add_noise(settings.noise as f32, &mut self.rng);
                    Stage::Searching
                }
                Stage::Searching if self.tree.next_leaf(settings.simulations).is_some() => {
                    return Some(0);
                }
                Stage::Searching => self.end_search(),
                Stage::Over(_) => return None,
            };
        }
    }

    fn tree(&mut self) -> &mut Tree {
        &mut self.tree
    }

    fn finish(self) -> StoredGame {
        let Stage::Over(outcome) = self.stage else {
            unreachable!("only a game that is over ends")
        };
        StoredGame { plies: self.plies, outcome }
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use std::collections::HashSet;

    use lasca_search::Seed;

    use super::*;

    fn played(config: &Config, producer: Producer, numbers: Range<u64>) -> (Shard, Effort) {
        let oracle = Oracle::new(
            Generation(0),
            &Weights::random(config.shape(), Seed(1)),
            &Device::default(),
        );
        play(config, &oracle, producer, numbers, &Stop::default()).unwrap()
    }

    pub(crate) fn shard(config: &Config, numbers: Range<u64>) -> Shard {
        played(config, Producer::TRAINER, numbers).0
    }

    #[test]
    fn a_game_depends_on_its_producer_and_number_and_not_on_its_shard() {
        let config = Config::for_tests(&[]);
        let (own, other) =
            (shard(&config, 0..12).games, played(&config, Producer(1), 0..12).0.games);
        assert_eq!(own[7..], shard(&config, 7..12).games);
        assert!(other.iter().all(|game| !own.contains(game)));
    }

    #[test]
    fn a_towers_batches_stay_full_while_there_are_games_to_start() {
        let config = Config::for_tests(&[
            "network.family=tower",
            "network.width=16",
            "network.blocks=1",
            "selfplay.batch=8",
            "selfplay.simulations=2",
        ]);
        let (shard, effort) = played(&config, Producer::TRAINER, 0..240);
        assert_eq!(shard.replay().unwrap().len(), 240);
        assert!(effort.batch_fill().unwrap() > 0.9, "{effort:?}");
        assert!(played(&config, Producer::TRAINER, 0..4).1.batch_fill().unwrap() <= 0.5);
    }

    #[test]
    fn noise_alone_makes_every_game_different() {
        let config = Config::for_tests(&[
            "selfplay.opening_plies=0",
            "selfplay.random_moves=0",
            "selfplay.temperature=0",
        ]);
        let games = shard(&config, 0..20).replay().unwrap();
        assert_eq!(games.iter().map(|game| game.moves()).collect::<HashSet<_>>().len(), 20);
    }

    #[test]
    fn a_game_has_the_result_on_its_board_or_is_drawn_at_the_cap() {
        let shard =
            shard(&Config::for_tests(&["selfplay.max_plies=70", "selfplay.resign=1"]), 0..40);
        let results: Vec<_> = shard
            .replay()
            .unwrap()
            .iter()
            .map(|game| (game.outcome(), game.moves().len()))
            .collect();
        assert!(
            results.contains(&(None, 70)) && results.iter().any(|(outcome, _)| outcome.is_some())
        );
        for ((outcome, _), stored) in results.iter().zip(&shard.games) {
            assert_eq!(stored.outcome, outcome.unwrap_or(Outcome::Draw));
        }
    }
}
