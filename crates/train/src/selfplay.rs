use std::ops::Range;

use lasca_learn::Device;
use lasca_net::Weights;
use lasca_rules::{Outcome, Position};
use lasca_search::{Rng, Stop, Tree};
use rand::RngExt;

use crate::driver::{Agent, Cost, PausableGame, play_all};
use crate::effort::Effort;
use crate::error::Halt;
use crate::labels::add_labels;
use crate::shard::{SearchResult, Shard, StoredGame, StoredPly};
use crate::{Config, Generation, Producer};

/// The share of games that are never resigned, so that the network still learns to finish them.
const PLAYED_OUT: f64 = 0.2;
/// A position whose search value is beyond this counts as decided, and gets no extra effort.
pub(crate) const DECIDED: f32 = 0.8;
/// The leaves of the search that judges whether a random start is level.
const PROBE_LEAVES: u64 = 12;
/// A game takes its last random start however lopsided, so that none goes on drawing for ever.
const MAX_STARTS: u32 = 16;

/// Plays self-play games on the current `rayon` pool and the CPU, only so that they can be timed.
pub fn play_for_timing(config: &Config, weights: &Weights, games: u64) {
    let agent = Agent::new(Generation(0), weights, &Device::default());
    play(config, &agent, Effort::default(), Producer::TRAINER, 0..games, &Stop::default())
        .expect("nothing stops it, and a CPU does not fail");
}

/// Plays a producer's games with these numbers on the current `rayon` pool.
pub(crate) fn play(
    config: &Config,
    agent: &Agent,
    effort: Effort,
    producer: Producer,
    numbers: Range<u64>,
    stop: &Stop,
) -> Result<(Shard, Cost), Halt> {
    let (seed, first_game) =
        (config.seed.for_purpose("self-play").nth(producer.0.into()), numbers.start);
    let simulations = effort.simulations(config);
    let start = |index: usize| {
        SelfPlayGame::new(config, simulations, seed.nth(first_game + index as u64).rng())
    };
    let (games, mut cost) = play_all(config, &[agent], numbers.count(), start, stop)?;
    let (rules, start) = (config.rules(), Position::start().to_string());
    let mut shard =
        Shard { rules, start, producer, stamp: None, network: agent.generation, first_game, games };
    if let Some(nodes) = effort.label_nodes(config) {
        cost.add(add_labels(&mut shard, &agent.network, nodes, stop)?);
    }
    Ok((shard, cost))
}

struct SelfPlayGame<'a> {
    config: &'a Config,
    rng: Rng,
    tree: Tree,
    stage: Stage,
    opening_plies: usize,
    /// The further random starts that may be drawn. It is 0 once one is accepted.
    starts_left: u32,
    /// For a position that is not decided.
    simulations: u64,
    is_decided: bool,
    /// The game is resigned once a search value is beyond this.
    resign: f32,
    plies: Vec<StoredPly>,
}

#[derive(Clone, Copy)]
enum Stage {
    NewPly,
    /// The random plies are over, and a short search is judging where they led.
    Probing,
    /// The root needs priors before it can have noise.
    Expanding,
    Searching,
    Over(Outcome),
}

impl<'a> SelfPlayGame<'a> {
    fn new(config: &'a Config, simulations: u64, mut rng: Rng) -> Self {
        let opening_plies = rng.random_range(0..=config.selfplay.opening_plies);
        let may_redraw = opening_plies > 0 && config.selfplay.opening_balance < 1.0;
        Self {
            config,
            tree: Tree::new(config.rules(), config.tree_settings(), Position::start()),
            stage: Stage::NewPly,
            opening_plies,
            starts_left: if may_redraw { MAX_STARTS - 1 } else { 0 },
            simulations,
            is_decided: false,
            resign: if rng.random_bool(PLAYED_OUT) { 1.0 } else { config.selfplay.resign as f32 },
            plies: Vec::new(),
            rng,
        }
    }

    /// Plays on from a level start, and otherwise draws another.
    fn end_probe(&mut self) -> Stage {
        let best = self.tree.best_move();
        let found = self.tree.root_moves().into_iter().find(|found| Some(found.played) == best);
        let value = found.expect("the root is expanded").value.get();
        if value.abs() <= self.config.selfplay.opening_balance as f32 {
            self.starts_left = 0;
            return Stage::Expanding;
        }
        self.starts_left -= 1;
        self.tree = Tree::new(self.config.rules(), self.config.tree_settings(), Position::start());
        self.plies.clear();
        Stage::NewPly
    }

    /// Makes a forced move or a random opening one at once, and otherwise begins a search.
    fn begin_ply(&mut self) -> Stage {
        let legal = self.tree.position().legal_moves(self.config.rules().variant);
        if legal.len() > 1 && self.plies.len() >= self.opening_plies {
            return if self.starts_left > 0 { Stage::Probing } else { Stage::Expanding };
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
        self.is_decided = value.get().abs() > DECIDED;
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

impl PausableGame for SelfPlayGame<'_> {
    type Output = StoredGame;

    #[inline]
    fn advance(&mut self) -> Option<usize> {
        let settings = &self.config.selfplay;
        loop {
            let simulations = if self.is_decided { settings.simulations } else { self.simulations };
            self.stage = match self.stage {
                Stage::NewPly => self.begin_ply(),
                Stage::Probing if self.tree.next_leaf(PROBE_LEAVES.min(simulations)).is_some() => {
                    return Some(0);
                }
                Stage::Probing => self.end_probe(),
                Stage::Expanding if self.tree.next_leaf(1).is_some() => return Some(0),
                Stage::Expanding => {
                    self.tree.add_noise(settings.noise as f32, &mut self.rng);
                    Stage::Searching
                }
                Stage::Searching if self.tree.next_leaf(simulations).is_some() => {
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
        StoredGame::new(self.plies, outcome)
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use std::collections::HashSet;

    use lasca_net::Stored;
    use lasca_rules::Colour;
    use lasca_search::{Seed, Value};

    use super::*;

    fn played(config: &Config, producer: Producer, numbers: Range<u64>) -> (Shard, Cost) {
        let agent = Agent::new(
            Generation(0),
            &Weights::random(config.shape(), Seed(1)),
            &Device::default(),
        );
        play(config, &agent, Effort::default(), producer, numbers, &Stop::default()).unwrap()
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
    fn a_high_effort_adds_labels_to_the_same_games_and_they_are_stored() {
        let config = Config::for_tests(&["selfplay.label_nodes=20"]);
        let (mut effort, weights) = (Effort::default(), Weights::random(config.shape(), Seed(1)));
        for games in [1_000_000, 16_000_000] {
            effort.record_gate(&config.selfplay, games, 0.0);
        }
        let agent = Agent::new(Generation(0), &weights, &Device::default());
        let (labelled, _) =
            play(&config, &agent, effort, Producer::TRAINER, 0..4, &Stop::default()).unwrap();
        for (with, without) in labelled.games.iter().zip(shard(&config, 0..4).games) {
            assert_eq!(with.plies, without.plies);
            assert_eq!((with.labels.len(), without.labels.len()), (with.plies.len(), 0));
        }
        assert_eq!(Shard::from_bytes(&labelled.to_bytes()), Ok(labelled));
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
        let (shard, cost) = played(&config, Producer::TRAINER, 0..240);
        assert_eq!(shard.replay().unwrap().len(), 240);
        assert!(cost.batch_fill().unwrap() > 0.9, "{cost:?}");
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

    /// The size of each game's search values, in order.
    fn search_values(settings: &[&str]) -> Vec<Vec<f32>> {
        let values = |game: &StoredGame| {
            let searches = game.plies.iter().filter_map(|ply| ply.search.as_ref());
            searches.map(|search| search.value().get().abs()).collect()
        };
        shard(&Config::for_tests(settings), 0..60).games.iter().map(values).collect()
    }

    #[test]
    fn lopsided_starts_are_drawn_again() {
        let lopsided = |balance: &str| {
            let games =
                search_values(&["selfplay.opening_plies=100", "selfplay.simulations=12", balance]);
            games.iter().filter(|values| values.first().is_some_and(|&first| first > 0.9)).count()
        };
        assert!(lopsided("selfplay.opening_balance=1") > 0);
        assert_eq!(lopsided("selfplay.opening_balance=0.5"), 0);
    }

    #[test]
    fn most_games_end_at_the_first_value_beyond_the_threshold_and_the_rest_go_on() {
        let games = search_values(&["selfplay.resign=0.5"]);
        let beyond = |values: &Vec<f32>| values.iter().filter(|&&value| value > 0.5).count();
        let [resigned, played_out] = [1..2, 2..1000]
            .map(|range| games.iter().filter(|game| range.contains(&beyond(game))).count());
        assert!(resigned > 30 && (1..20).contains(&played_out), "{resigned}, {played_out}");
    }

    #[test]
    fn it_is_the_side_that_is_behind_that_resigns() {
        let shard = shard(&Config::for_tests(&["selfplay.resign=0.5"]), 0..60);
        let mut signs = HashSet::new();
        for (game, stored) in shard.replay().unwrap().iter().zip(&shard.games) {
            let is_resigned = game.outcome().is_none() && stored.outcome != Outcome::Draw;
            if let (true, Some(search)) = (is_resigned, &stored.plies.last().unwrap().search) {
                let (mover, is_ahead) = (!game.position().mover(), search.value().get() > 0.0);
                assert_eq!(stored.outcome, Outcome::Win(if is_ahead { mover } else { !mover }));
                signs.insert(is_ahead);
            }
        }
        assert_eq!(signs.len(), 2);
    }

    #[test]
    fn after_the_opening_every_choice_is_searched_and_no_forced_move_is() {
        let shard = shard(&Config::for_tests(&["selfplay.opening_plies=0"]), 0..5);
        for (game, stored) in shard.replay().unwrap().iter().zip(&shard.games) {
            for ((position, _), ply) in game.plies().zip(&stored.plies) {
                assert_eq!(
                    ply.search.is_some(),
                    position.legal_moves(game.rules().variant).len() > 1
                );
            }
        }
    }

    /// Answers the next leaf as a network would that gives White this value everywhere.
    fn step(game: &mut SelfPlayGame<'_>, white: f32) {
        game.advance();
        game.tree.expand(|leaf, _| {
            Value::of_mover(if leaf.position.mover() == Colour::White { white } else { -white })
        });
    }

    #[test]
    fn a_game_is_played_even_if_no_start_is_level_enough() {
        let config = Config::for_tests(&["selfplay.opening_balance=0.01"]);
        let mut game = SelfPlayGame::new(&config, 8, Seed(1).rng());
        let mut left = vec![game.starts_left];
        while let Stage::NewPly | Stage::Probing = game.stage {
            step(&mut game, 0.5);
            left.push(game.starts_left);
        }
        left.dedup();
        assert_eq!(left, Vec::from_iter((0..MAX_STARTS).rev()));
    }

    #[test]
    fn a_position_counts_as_decided_when_either_side_is_far_ahead() {
        let config = Config::for_tests(&["selfplay.opening_plies=0", "selfplay.resign=1"]);
        let is_decided_at = |value: f32| {
            let mut game = SelfPlayGame::new(&config, 40, Seed(1).rng());
            while game.plies.is_empty() {
                step(&mut game, value);
            }
            game.is_decided
        };
        assert_eq!([0.7, 0.9, -0.9].map(is_decided_at), [false, true, true]);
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
