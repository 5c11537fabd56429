use std::ops::Range;
use std::time::{Duration, Instant};

use lasca_net::{Inference, Network};
use lasca_rules::{Move, Outcome, Position};
use lasca_search::{Evaluator, Rng, Stop, Tree};
use rand::RngExt;
use rayon::prelude::*;

use crate::shard::{SearchResult, Shard, StoredGame, StoredPly};
use crate::{Config, Generation};

/// The producer id of the trainer's own pool.
const OWN_POOL: u32 = 0;
/// The share of games that are never resigned, so that the network still learns to finish them.
const PLAYED_OUT: f64 = 0.2;

/// A network playing itself under a config.
#[derive(Clone, Copy, Debug)]
pub struct SelfPlay<'a> {
    config: &'a Config,
    network: &'a Network,
}

/// What playing some games took.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Effort {
    pub leaves: u64,
    /// Summed over the threads.
    pub time: Duration,
}

impl<'a> SelfPlay<'a> {
    /// Self-play by `network`.
    pub fn new(config: &'a Config, network: &'a Network) -> Self {
        Self { config, network }
    }

    /// Plays games on the current `rayon` pool only so that they can be timed.
    pub fn rehearse(self, games: u64) {
        self.play(0..games, Generation(0), &Stop::default());
    }

    /// Plays the games with these numbers on the current `rayon` pool, unless it is stopped.
    pub(crate) fn play(
        self,
        numbers: Range<u64>,
        network: Generation,
        stop: &Stop,
    ) -> Option<(Shard, Effort)> {
        let rules = self.config.rules();
        let games = (0..(numbers.end - numbers.start) as usize).into_par_iter();
        // Short runs of games let a thread that the learner frees take its share at once.
        let played: Vec<(StoredGame, Effort)> = games
            .with_max_len(4)
            .map_init(
                || {
                    (
                        Inference::new(self.network.clone(), rules),
                        Tree::new(rules, self.config.tree_settings(), Position::start()),
                    )
                },
                |(inference, tree), index| {
                    self.play_game(numbers.start + index as u64, inference, tree, stop)
                },
            )
            .collect::<Option<_>>()?;
        let effort = Effort {
            leaves: played.iter().map(|(_, effort)| effort.leaves).sum(),
            time: played.iter().map(|(_, effort)| effort.time).sum(),
        };
        let games = played.into_iter().map(|(game, _)| game).collect();
        let start = Position::start().to_string();
        Some((
            Shard { rules, start, producer: OWN_POOL, network, first_game: numbers.start, games },
            effort,
        ))
    }

    fn play_game(
        self,
        number: u64,
        evaluator: &mut impl Evaluator,
        tree: &mut Tree,
        stop: &Stop,
    ) -> Option<(StoredGame, Effort)> {
        let (started, rules, settings) =
            (Instant::now(), self.config.rules(), &self.config.selfplay);
        let mut rng =
            self.config.seed.for_purpose("self-play").nth(OWN_POOL.into()).nth(number).rng();
        let opening_plies = rng.random_range(0..=settings.opening_plies);
        let resign = if rng.random_bool(PLAYED_OUT) { 1.0 } else { settings.resign as f32 };
        let (mut plies, mut leaves, mut outcome) = (Vec::new(), 0, None);
        tree.reset(Position::start());
        while outcome.is_none() && plies.len() < settings.max_plies {
            if stop.is_requested() {
                return None;
            }
            let legal = tree.position().legal_moves(rules.variant);
            let search = (legal.len() > 1 && plies.len() >= opening_plies)
                .then(|| self.search(tree, &legal, evaluator, &mut rng));
            let played = match &search {
                Some(search) if !rng.random_bool(settings.random_moves) => search.chosen,
                _ => rng.random_range(0..legal.len() as u16),
            };
            leaves += tree.leaves();
            let (mover, value) = (
                tree.position().mover(),
                search.as_ref().map_or(0.0, |search| search.value().get()),
            );
            plies.push(StoredPly { played, search });
            tree.advance(legal[usize::from(played)]);
            let resigned = (value.abs() > resign).then_some(Outcome::Win(if value > 0.0 {
                mover
            } else {
                !mover
            }));
            outcome = rules.outcome(tree.position()).or(resigned);
        }
        let outcome = outcome.unwrap_or(Outcome::Draw);
        Some((StoredGame { plies, outcome }, Effort { leaves, time: started.elapsed() }))
    }

    fn search(
        self,
        tree: &mut Tree,
        legal: &[Move],
        evaluator: &mut impl Evaluator,
        rng: &mut Rng,
    ) -> SearchResult {
        // The root needs priors before it can have noise.
        tree.search(evaluator, 1);
        tree.add_noise(self.config.selfplay.noise as f32, rng);
        tree.search(evaluator, self.config.selfplay.simulations);
        let chosen = tree.sample_move(self.config.selfplay.temperature as f32, rng);
        let index =
            legal.iter().position(|&legal| Some(legal) == chosen).expect("the root is expanded");
        let moves = tree.root_moves();
        let shares: Vec<f32> = moves.iter().map(|found| found.share).collect();
        SearchResult::new(index as u16, moves[index].value, &shares)
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use std::collections::HashSet;

    use lasca_net::Weights;
    use lasca_search::Seed;

    use super::*;

    pub(crate) fn shard(config: &Config, numbers: Range<u64>) -> Shard {
        let network = Network::new(&Weights::random(config.shape(), Seed(1)));
        SelfPlay::new(config, &network).play(numbers, Generation(0), &Stop::default()).unwrap().0
    }

    #[test]
    fn a_game_depends_on_its_number_and_not_on_its_shard() {
        let config = Config::for_tests(&[]);
        assert_eq!(shard(&config, 0..12).games[7..], shard(&config, 7..12).games);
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
