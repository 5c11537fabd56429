use std::collections::VecDeque;

use lasca_learn::{Batch, Target};
use lasca_net::Shape;
use lasca_rules::{Move, PackedPosition, Position, Rules};
use lasca_run::replay::Replay;
use lasca_run::sample::{is_held_out, shares, targets};
use lasca_run::{Config, Generation};
use lasca_search::{Rng, Value};
use rand::RngExt;
use rayon::prelude::*;

use crate::diagnostics::Probes;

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
pub(crate) struct PackedSample {
    pub position: PackedPosition,
    pub value: Value,
    /// Where its weights start in `policies`, or [`NO_POLICY`].
    policy: u32,
}

const NO_POLICY: u32 = u32::MAX;

/// Picks a generation's training samples or its held-out ones.
type List = fn(&Samples) -> &[PackedSample];

/// Whether a game is among the `share` that train the policy. Multiples of the golden ratio spread
/// them evenly over the numbers.
fn trains_policy(game_number: u64, share: f64) -> bool {
    (game_number as f64 * std::f64::consts::GOLDEN_RATIO).fract() < share
}

impl Samples {
    pub(crate) fn add_game(&mut self, game: &Replay<'_>, config: &Config) {
        self.games += 1;
        let is_held_out = is_held_out(game.number);
        if is_held_out {
            self.probes.add_game(game);
        }
        let has_policy = is_held_out || trains_policy(game.number, config.learner.policy_share);
        let list = if is_held_out { &mut self.held_out } else { &mut self.training };
        for (position, value, target) in targets(game, config.td_lambda(game.network)) {
            let mut policy = NO_POLICY;
            if has_policy {
                policy = self.policies.len() as u32;
                self.policies.extend(target.weights(game.rules, position));
            } else if position.must_capture() {
                continue;
            }
            list.push(PackedSample { position: PackedPosition::new(position), value, policy });
        }
    }

    /// Makes room for all of some `parts` at once.
    pub(crate) fn reserve_for<'a>(&mut self, parts: impl Iterator<Item = &'a Self>) {
        self.training.reserve_exact(parts.map(|part| part.training.len()).sum());
    }

    pub(crate) fn append(&mut self, other: Self) {
        if self.games == 0 && self.training.capacity() == 0 {
            *self = other;
            return;
        }
        let before = self.policies.len() as u32;
        let moved = |sample: PackedSample| PackedSample {
            policy: sample.policy.saturating_add(before),
            ..sample
        };
        self.games += other.games;
        // Most of the cost is the first touch of each page, which threads can share.
        self.training.par_extend(other.training.into_par_iter().with_min_len(1024).map(moved));
        self.held_out.extend(other.held_out.into_iter().map(moved));
        self.policies.extend(other.policies);
        self.probes.append(other.probes);
    }

    /// The training samples and the held-out ones.
    pub(crate) fn lists_mut(&mut self) -> [&mut [PackedSample]; 2] {
        [&mut self.training, &mut self.held_out]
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

    /// A sample's position, in the mirror if asked. If it has a policy, that also gives its legal
    /// moves and their probabilities.
    fn unpack(
        &self,
        rules: Rules,
        sample: &PackedSample,
        is_mirrored: bool,
        moves: &mut Vec<Move>,
        policy: &mut Vec<f32>,
    ) -> Position {
        moves.clear();
        policy.clear();
        if sample.policy != NO_POLICY {
            sample.position.unpack().for_each_move(rules.variant, |legal| {
                moves.push(if is_mirrored { legal.mirrored() } else { legal })
            });
            policy.extend(shares(&self.policies[sample.policy as usize..][..moves.len()]));
        }
        sample.position.unpack_mirrored_if(is_mirrored)
    }
}

/// The games of the newest generations, from which the learner draws its batches.
#[derive(Debug)]
pub(crate) struct Window {
    rules: Rules,
    shape: Shape,
    oldest: Generation,
    generations: VecDeque<Samples>,
}

impl Window {
    /// `generations` run on from `oldest` without a gap.
    pub(crate) fn new(config: &Config, oldest: Generation, generations: Vec<Samples>) -> Self {
        Self {
            rules: config.rules(),
            shape: config.shape(),
            oldest,
            generations: generations.into(),
        }
    }

    /// The oldest generation to keep in order to hold `wanted` games, once `fresh` ones are added.
    pub(crate) fn oldest_after(&self, fresh: u64, wanted: u64) -> Generation {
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

    pub(crate) fn empty_batch(&self) -> Batch {
        Batch::new(self.rules, self.shape)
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
        let (mut batch, mut moves, mut policy) = (self.empty_batch(), Vec::new(), Vec::new());
        for (samples, sample) in self.draw(list, size, rng) {
            let position =
                samples.unpack(self.rules, &sample, rng.random(), &mut moves, &mut policy);
            batch.push(&position, Target { value: sample.value, moves: &moves, policy: &policy });
        }
        batch
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use std::collections::HashMap;

    use lasca_search::Seed;

    use super::*;
    use crate::intake::Digest;
    use crate::selfplay::tests::shard;

    pub(crate) fn samples_under(config: &Config, numbers: std::ops::Range<u64>) -> Samples {
        Digest::of(config, &shard(config, numbers)).unwrap().samples
    }

    fn samples(numbers: std::ops::Range<u64>) -> Samples {
        samples_under(&crate::test_config(&["learner.policy_share=1"]), numbers)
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
    fn games_give_the_same_samples_in_parts_as_one_by_one() {
        let (config, mut apart) =
            (crate::test_config(&["learner.policy_share=0.3"]), Samples::default());
        for stored in (0..).zip(&shard(&config, 0..200).games) {
            let game =
                Replay::new(stored.0, Generation(0), config.rules(), Position::start(), stored.1)
                    .unwrap();
            apart.add_game(&game, &config);
        }
        let together = samples_under(&config, 0..200);
        let contents = |it: &Samples| format!("{:?}", (&it.training, &it.held_out, &it.policies));
        assert!(contents(&together) == contents(&apart) && together.games == 200);
    }

    #[test]
    fn only_a_share_of_the_samples_train_the_policy_and_the_rest_are_all_quiet() {
        let all =
            samples_under(&crate::test_config(&["learner.policy_share=0.2"]), 0..200).training;
        let values_only = Vec::from_iter(all.iter().filter(|sample| sample.policy == NO_POLICY));
        assert!((0.7..0.85).contains(&(values_only.len() as f32 / all.len() as f32)));
        assert!(values_only.iter().all(|sample| !sample.position.unpack().must_capture()));
    }

    #[test]
    fn every_position_of_every_generation_is_as_likely_to_be_drawn() {
        let generations = vec![samples(0..1), Samples::default(), samples(1..4)];
        let (total, newest) = (
            generations.iter().map(|it| it.training.len()).sum::<usize>(),
            generations[2].training.len(),
        );
        let (window, mut rng) =
            (Window::new(&crate::test_config(&[]), Generation(0), generations), Seed(1).rng());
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
        let config =
            crate::test_config(&["window.share=0.5", "window.min_games=20", "window.max_games=35"]);
        let mut window = Window::new(&config, Generation(0), Vec::new());
        let sizes = (1..=9).map(|generations| {
            let oldest = window.oldest_after(10, config.window_games(10 * generations));
            window.push(Samples { games: 10, ..Samples::default() }, oldest);
            window.games()
        });
        assert_eq!(sizes.collect::<Vec<_>>(), [10, 20, 20, 20, 30, 30, 40, 40, 40]);
    }
}
