use std::collections::VecDeque;

use lasca_learn::{Batch, Target};
use lasca_rules::{Game, Move, PackedPosition, Position, Rules};
use lasca_search::{Rng, Value};
use rand::RngExt;
use rayon::prelude::*;

use crate::Generation;
use crate::config::WindowConfig;
use crate::diagnostics::Probes;
use crate::sample::{is_held_out, shares, targets};
use crate::shard::{GAMES_A_TASK, Shard, StoredGame};

/// The positions of one generation's games, with their targets.
#[derive(Debug, Default)]
pub(crate) struct Samples {
    games: u64,
    training: Vec<PackedSample>,
    held_out: Vec<PackedSample>,
    policies: Vec<u8>,
    probes: Probes,
}

#[derive(Clone, Copy, Debug)]
struct PackedSample {
    position: PackedPosition,
    value: Value,
    /// Where its weights start in `policies`.
    policy: u32,
}

/// Picks a generation's training samples or its held-out ones.
type List = fn(&Samples) -> &[PackedSample];

impl Samples {
    /// `games` are the shard's, replayed.
    pub(crate) fn add(&mut self, shard: &Shard, games: &[Game], td_lambda: f32) {
        let tasks = (shard.games.par_chunks(GAMES_A_TASK), games.par_chunks(GAMES_A_TASK));
        let sample = |(task, (stored, games)): (usize, (&[StoredGame], &[Game]))| {
            let mut part = Self::default();
            for (index, (stored, game)) in (task * GAMES_A_TASK..).zip(stored.iter().zip(games)) {
                part.add_game(shard.first_game.wrapping_add(index as u64), stored, game, td_lambda);
            }
            part
        };
        let parts: Vec<Self> = tasks.into_par_iter().enumerate().map(sample).collect();
        parts.into_iter().for_each(|part| self.append(part));
    }

    fn add_game(&mut self, number: u64, stored: &StoredGame, game: &Game, td_lambda: f32) {
        self.games += 1;
        let is_held_out = is_held_out(number);
        if is_held_out {
            self.probes.add_game(stored, game);
        }
        let list = if is_held_out { &mut self.held_out } else { &mut self.training };
        for (position, value, policy) in targets(stored, game, td_lambda) {
            let start = self.policies.len() as u32;
            list.push(PackedSample {
                position: PackedPosition::new(&position),
                value,
                policy: start,
            });
            self.policies.extend(policy);
        }
    }

    fn append(&mut self, other: Self) {
        let before = self.policies.len() as u32;
        let moved =
            |sample: PackedSample| PackedSample { policy: before + sample.policy, ..sample };
        self.games += other.games;
        self.training.extend(other.training.into_iter().map(moved));
        self.held_out.extend(other.held_out.into_iter().map(moved));
        self.policies.extend(other.policies);
        self.probes.append(other.probes);
    }

    /// The positions that have targets.
    pub(crate) fn positions(&self) -> u64 {
        (self.training.len() + self.held_out.len()) as u64
    }

    /// Gives back spare memory, once there is no more to add.
    pub(crate) fn shrink(&mut self) {
        self.training.shrink_to_fit();
        self.policies.shrink_to_fit();
    }

    /// A sample's position, its legal moves and their probabilities, in the mirror if asked.
    fn unpack(
        &self,
        rules: Rules,
        sample: &PackedSample,
        is_mirrored: bool,
        moves: &mut Vec<Move>,
        policy: &mut Vec<f32>,
    ) -> Position {
        let position = sample.position.unpack();
        moves.clear();
        position.for_each_move(rules.variant, |legal| {
            moves.push(if is_mirrored { legal.mirrored() } else { legal })
        });
        let weights = &self.policies[sample.policy as usize..][..moves.len()];
        policy.clear();
        policy.extend(shares(weights));
        if is_mirrored { position.mirrored() } else { position }
    }
}

/// The games of the newest generations, from which the learner draws its batches.
#[derive(Debug)]
pub(crate) struct Window {
    rules: Rules,
    oldest: Generation,
    generations: VecDeque<Samples>,
}

impl Window {
    /// `generations` run on from `oldest` without a gap.
    pub(crate) fn new(rules: Rules, oldest: Generation, generations: Vec<Samples>) -> Self {
        Self { rules, oldest, generations: generations.into() }
    }

    /// The oldest generation to keep once `fresh` games have brought the run's to `total`.
    pub(crate) fn oldest_after(&self, config: &WindowConfig, fresh: u64, total: u64) -> Generation {
        let wanted =
            ((total as f64 * config.share) as u64).clamp(config.min_games, config.max_games);
        let mut games = self.games() + fresh;
        let is_spare = |samples: &&Samples| {
            games -= samples.games;
            games >= wanted
        };
        Generation(self.oldest.0 + self.generations.iter().take_while(is_spare).count() as u32)
    }

    /// Adds the next generation's samples, and drops those from before `oldest`.
    pub(crate) fn push(&mut self, samples: Samples, oldest: Generation) {
        self.generations.drain(..(oldest.0 - self.oldest.0) as usize);
        self.generations.push_back(samples);
        self.oldest = oldest;
    }

    pub(crate) fn games(&self) -> u64 {
        self.generations.iter().map(|samples| samples.games).sum()
    }

    /// Each generation's positions for diagnostics, newest first.
    pub(crate) fn probes(&self) -> Vec<&Probes> {
        self.generations.iter().rev().map(|samples| &samples.probes).collect()
    }

    /// The positions to learn from in the newest generation.
    pub(crate) fn fresh_positions(&self) -> usize {
        self.generations.back().map_or(0, |samples| samples.training.len())
    }

    /// Positions drawn evenly from the training games, each mirrored half of the time.
    pub(crate) fn training_batch(&self, size: usize, rng: &mut Rng) -> Batch {
        self.batch(|samples| &samples.training, size, rng)
    }

    /// The same from the held-out games. It is empty if there are none yet.
    pub(crate) fn held_out_batch(&self, size: usize, rng: &mut Rng) -> Batch {
        self.batch(|samples| &samples.held_out, size, rng)
    }

    /// Samples drawn evenly. In a loop of their own, their cache misses overlap.
    fn draw(&self, list: List, size: usize, rng: &mut Rng) -> Vec<(&Samples, PackedSample)> {
        let mut ends = vec![0];
        self.generations
            .iter()
            .for_each(|samples| ends.push(ends[ends.len() - 1] + list(samples).len()));
        let total = ends[self.generations.len()];
        let draw = |_| {
            let index = rng.random_range(0..total);
            let at = ends.partition_point(|&end| end <= index) - 1;
            (&self.generations[at], list(&self.generations[at])[index - ends[at]])
        };
        (0..if total == 0 { 0 } else { size }).map(draw).collect()
    }

    fn batch(&self, list: List, size: usize, rng: &mut Rng) -> Batch {
        let (mut batch, mut moves, mut policy) = (Batch::default(), Vec::new(), Vec::new());
        for (samples, sample) in self.draw(list, size, rng) {
            let position =
                samples.unpack(self.rules, &sample, rng.random(), &mut moves, &mut policy);
            batch.push(
                self.rules,
                &position,
                &moves,
                Target { value: sample.value, policy: &policy },
            );
        }
        batch
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use lasca_search::Seed;

    use super::*;
    use crate::{Config, selfplay::tests::shard};

    fn samples(numbers: std::ops::Range<u64>) -> Samples {
        let shard = shard(&Config::for_tests(&[]), numbers);
        let mut samples = Samples::default();
        samples.add(&shard, &shard.replay().unwrap(), 0.8);
        samples
    }

    #[test]
    fn the_policy_is_mirrored_with_the_board() {
        let samples = samples(0..3);
        for sample in &samples.training {
            let [plain, mirrored] = [false, true].map(|is_mirrored| {
                let (mut moves, mut policy) = (Vec::new(), Vec::new());
                let position =
                    samples.unpack(Rules::default(), sample, is_mirrored, &mut moves, &mut policy);
                moves.iter().map(|&legal| position.after(legal)).zip(policy).collect::<Vec<_>>()
            });
            assert_eq!(
                plain.iter().map(|(next, p)| (next.mirrored(), *p)).collect::<Vec<_>>(),
                mirrored
            );
        }
    }

    #[test]
    fn games_give_the_same_samples_together_as_one_by_one() {
        let shard = shard(&Config::for_tests(&[]), 0..GAMES_A_TASK as u64 + 60);
        let (mut apart, games) = (Samples::default(), shard.replay().unwrap());
        for (number, (stored, game)) in (0..).zip(shard.games.iter().zip(&games)) {
            apart.add_game(number, stored, game, 0.8);
        }
        let mut together = Samples::default();
        together.add(&shard, &games, 0.8);
        let contents = |it: &Samples| format!("{:?}", (&it.training, &it.held_out, &it.policies));
        assert!(contents(&together) == contents(&apart) && together.games == games.len() as u64);
        assert_eq!(together.positions() as usize, apart.training.len() + apart.held_out.len());
    }

    #[test]
    fn every_position_of_every_generation_is_as_likely_to_be_drawn() {
        let generations = vec![samples(0..1), Samples::default(), samples(1..4)];
        let (total, newest) = (
            generations.iter().map(|it| it.training.len()).sum::<usize>(),
            generations[2].training.len(),
        );
        let (window, mut rng) =
            (Window::new(Rules::default(), Generation(0), generations), Seed(1).rng());
        let mut counts = HashMap::new();
        for (samples, sample) in window.draw(|it| &it.training, 400 * total, &mut rng) {
            *counts.entry((samples.games, sample.policy)).or_insert(0) += 1;
        }
        assert!(counts.len() == total && counts.values().all(|count| (300..500).contains(count)));
        assert_eq!(window.fresh_positions(), newest);
        assert_eq!(
            [Window::training_batch, Window::held_out_batch]
                .map(|it| it(&window, 7, &mut rng).len()),
            [7, 0]
        );
    }

    #[test]
    fn a_held_out_game_gives_the_learner_nothing() {
        let (kept, held_out) = (samples(48..49), samples(49..50));
        assert!(kept.held_out.is_empty() && !kept.training.is_empty());
        assert!(held_out.training.is_empty() && !held_out.held_out.is_empty());
    }

    #[test]
    fn the_window_grows_with_the_run_and_drops_its_oldest_generations() {
        let config = WindowConfig { share: 0.5, min_games: 20, max_games: 35 };
        let mut window = Window::new(Rules::default(), Generation(0), Vec::new());
        let sizes = (1..=9).map(|generations| {
            let oldest = window.oldest_after(&config, 10, 10 * generations);
            window.push(Samples { games: 10, ..Samples::default() }, oldest);
            window.games()
        });
        assert_eq!(sizes.collect::<Vec<_>>(), [10, 20, 20, 20, 30, 30, 40, 40, 40]);
    }
}
