use std::collections::VecDeque;

use lasca_learn::{Batch, Target};
use lasca_rules::{Game, Move, PackedPosition, Position, Rules};
use lasca_search::{Rng, Value};
use rand::RngExt;

use crate::config::WindowConfig;
use crate::shard::Shard;
use crate::targets::{draw_target, value_targets};

/// One game in so many is kept from the learner, to show whether it is memorising.
const HELD_OUT_EVERY: u64 = 50;

/// The positions of one shard, with their targets.
#[derive(Debug, Default)]
pub(crate) struct Samples {
    games: u64,
    training: Vec<Sample>,
    held_out: Vec<Sample>,
    policies: Vec<u8>,
}

#[derive(Clone, Copy, Debug)]
struct Sample {
    position: PackedPosition,
    value: Value,
    draw: f32,
    /// Where its weights start in `policies`.
    policy: u32,
}

impl Samples {
    /// `games` are the shard's, replayed.
    pub(crate) fn new(shard: &Shard, games: &[Game], lookahead: f32) -> Self {
        let mut samples = Self { games: games.len() as u64, ..Self::default() };
        for (number, (stored, game)) in (shard.first_game..).zip(shard.games.iter().zip(games)) {
            let is_held_out = number % HELD_OUT_EVERY == HELD_OUT_EVERY - 1;
            let list = if is_held_out { &mut samples.held_out } else { &mut samples.training };
            let values = value_targets(stored, game.position().mover(), lookahead);
            for ((ply, value), (position, _)) in stored.plies.iter().zip(values).zip(game.plies()) {
                if let Some(search) = &ply.search {
                    let (draw, policy) =
                        (draw_target(stored.outcome, value), samples.policies.len() as u32);
                    list.push(Sample {
                        position: PackedPosition::new(&position),
                        value,
                        draw,
                        policy,
                    });
                    samples.policies.extend(&search.policy);
                }
            }
        }
        samples.training.shrink_to_fit();
        samples.policies.shrink_to_fit();
        samples
    }

    /// A sample's position, its legal moves and their probabilities, in the mirror if asked.
    fn unpack(
        &self,
        rules: Rules,
        sample: &Sample,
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
        let total: f32 = weights.iter().copied().map(f32::from).sum();
        policy.clear();
        policy.extend(weights.iter().map(|&weight| f32::from(weight) / total));
        if is_mirrored { position.mirrored() } else { position }
    }
}

/// The newest shards, from which the learner draws its batches.
#[derive(Debug)]
pub(crate) struct Window {
    rules: Rules,
    shards: VecDeque<Samples>,
}

impl Window {
    pub(crate) fn new(rules: Rules) -> Self {
        Self { rules, shards: VecDeque::new() }
    }

    /// The fewest games that the window holds when the run has played `total`.
    pub(crate) fn wanted_games(config: &WindowConfig, total: u64) -> u64 {
        ((total as f64 * config.share) as u64).clamp(config.min_games, config.max_games)
    }

    /// Adds the newest shard, and drops old ones that are not needed to make up `wanted_games`.
    pub(crate) fn push(&mut self, samples: Samples, wanted_games: u64) {
        self.shards.push_back(samples);
        while self.shards.iter().skip(1).map(|shard| shard.games).sum::<u64>()
            >= wanted_games.max(1)
        {
            self.shards.pop_front();
        }
    }

    pub(crate) fn games(&self) -> u64 {
        self.shards.iter().map(|shard| shard.games).sum()
    }

    /// The positions to learn from in the newest shard.
    pub(crate) fn fresh_positions(&self) -> usize {
        self.shards.back().map_or(0, |shard| shard.training.len())
    }

    /// Positions drawn evenly from the training games, each mirrored half of the time.
    pub(crate) fn training_batch(&self, size: usize, rng: &mut Rng) -> Batch {
        self.batch(|shard| &shard.training, size, rng)
    }

    /// The same from the held-out games. It is empty if there are none yet.
    pub(crate) fn held_out_batch(&self, size: usize, rng: &mut Rng) -> Batch {
        self.batch(|shard| &shard.held_out, size, rng)
    }

    fn batch(&self, list: fn(&Samples) -> &[Sample], size: usize, rng: &mut Rng) -> Batch {
        let mut ends = vec![0];
        self.shards.iter().for_each(|shard| ends.push(ends[ends.len() - 1] + list(shard).len()));
        let total = ends[self.shards.len()];
        let draw = |_| {
            let index = rng.random_range(0..total);
            let at = ends.partition_point(|&end| end <= index) - 1;
            (&self.shards[at], list(&self.shards[at])[index - ends[at]])
        };
        // Drawn in a loop of their own, the samples' cache misses overlap.
        let drawn: Vec<(&Samples, Sample)> =
            (0..if total == 0 { 0 } else { size }).map(draw).collect();
        let (mut batch, mut moves, mut policy) = (Batch::default(), Vec::new(), Vec::new());
        for (shard, sample) in drawn {
            let position = shard.unpack(self.rules, &sample, rng.random(), &mut moves, &mut policy);
            batch.push(
                self.rules,
                &position,
                &moves,
                Target { value: sample.value, draw: sample.draw, policy: &policy },
            );
        }
        batch
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Config, selfplay::tests::shard};

    fn samples(numbers: std::ops::Range<u64>) -> Samples {
        let shard = shard(&Config::for_tests(&[]), numbers);
        Samples::new(&shard, &shard.replay().unwrap(), 0.8)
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
    fn a_held_out_game_gives_the_learner_nothing() {
        let (kept, held_out) = (samples(48..49), samples(49..50));
        assert!(kept.held_out.is_empty() && !kept.training.is_empty());
        assert!(held_out.training.is_empty() && !held_out.held_out.is_empty());
    }

    #[test]
    fn the_window_grows_with_the_run_and_drops_its_oldest_shards() {
        let config = WindowConfig { share: 0.5, min_games: 20, max_games: 35 };
        let mut window = Window::new(Rules::default());
        let sizes = (1..=9).map(|shards| {
            window.push(
                Samples { games: 10, ..Samples::default() },
                Window::wanted_games(&config, 10 * shards),
            );
            window.games()
        });
        assert_eq!(sizes.collect::<Vec<_>>(), [10, 20, 20, 20, 30, 30, 40, 40, 40]);
    }
}
