//! Whether a candidate replaces the best.

mod game;

use lasca_arena::{Decision, Sprt, Tally, random_openings};
use lasca_net::Inference;
use lasca_search::{Scorer, Stop};
use serde::{Deserialize, Serialize};

use crate::budget::Budget;
use crate::config::GateConfig;
use crate::error::Halt;
use crate::playout::{Effort, Oracle, play_all};
use crate::{Config, Generation};
use game::GateGame;

/// The pairs that are played between looks at the test, unless a batch has room for more.
const PAIRS_A_ROUND: usize = 16;
/// The interval can always grow to one in so many of the generations so far. A level candidate
/// passes half of its gates and is then kept for good, so a fixed interval would fill the disk.
const AGE_PER_INTERVAL: u32 = 200;

/// The result of a candidate's match against the best.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Verdict {
    /// Whether the candidate became the best.
    pub promoted: bool,
    /// The candidate's share of the points.
    pub score: f64,
    /// The generation that it played.
    pub against: Generation,
    /// What the sequential test decided, unless the match reached its cap.
    pub decision: Option<Decision>,
    /// The candidate's results.
    #[serde(flatten)]
    pub tally: Tally,
}

impl Verdict {
    fn new(config: &GateConfig, tally: Tally, against: Generation) -> Self {
        let decision = test(config).decide(&tally);
        let promoted = decision.map_or(tally.score() > 0.5, |decision| decision == Decision::H1);
        Self { promoted, score: tally.score(), against, decision, tally }
    }
}

fn test(config: &GateConfig) -> Sprt {
    Sprt { elo0: -config.margin_elo, elo1: config.margin_elo, error: config.error }
}

/// When the next candidate is gated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct GateSchedule {
    last: Generation,
    interval: u32,
    pub budget: Budget,
}

impl GateSchedule {
    pub(crate) fn is_due(&self, generation: Generation) -> bool {
        generation.0 >= self.last.0 + self.interval && !self.budget.is_overdrawn()
    }

    /// A clear win shortens the interval. Anything less lengthens it, so that the next candidate
    /// has gained enough for the test to see.
    pub(crate) fn record(
        &mut self,
        config: &GateConfig,
        generation: Generation,
        verdict: &Verdict,
    ) {
        let interval = if verdict.decision == Some(Decision::H1) {
            self.interval / 2
        } else {
            self.interval.max(1) * 2
        };
        let longest = config.max_interval.max(generation.0 / AGE_PER_INTERVAL);
        (self.last, self.interval) = (generation, interval.clamp(1, longest));
    }
}

/// Plays the candidate against the best until the test decides or the pairs run out.
/// Pairs count in the order of their openings.
pub(crate) fn judge(
    config: &Config,
    candidate: &Oracle,
    best: &Oracle,
    stop: &Stop,
) -> Result<(Verdict, Effort), Halt> {
    let (rules, gate) = (config.rules(), &config.gate);
    let seed = config.seed.for_purpose("gate").nth(candidate.generation.0.into());
    // The best network weeds out lopsided openings, so that no outside knowledge steers the run.
    let mut scorer = Inference::new(best.network.clone(), rules);
    let openings = random_openings(rules, seed, gate.max_pairs, |opening| {
        scorer.score(opening).hundredths().abs() < 120
    });
    let batched_pairs = if best.is_batched() { config.selfplay.batch / 2 } else { 0 };
    let (mut tally, mut effort) = (Tally::default(), Effort::default());
    'rounds: for round in openings.chunks(batched_pairs.max(PAIRS_A_ROUND)) {
        let start = |index: usize| GateGame::new(config, round[index / 2], index % 2);
        let (outcomes, spent) = play_all(config, &[candidate, best], 2 * round.len(), start, stop)?;
        effort.add(spent);
        for &[as_white, as_black] in outcomes.as_chunks().0 {
            tally.add(as_white, as_black);
            if test(gate).decide(&tally).is_some() {
                break 'rounds;
            }
        }
    }
    Ok((Verdict::new(gate, tally, best.generation), effort))
}

#[cfg(test)]
mod tests {
    use lasca_learn::Device;
    use lasca_net::Weights;
    use lasca_rules::{Colour, Outcome};
    use lasca_search::Seed;
    use rand::RngExt;

    use super::*;

    fn default_gate() -> GateConfig {
        Config::from_toml("default", include_str!("../../../../configs/default.toml")).unwrap().gate
    }

    /// The verdict on a candidate whose games have these outcomes.
    fn verdict(config: &GateConfig, mut outcome: impl FnMut(Colour) -> Outcome) -> Verdict {
        let mut tally = Tally::default();
        while (tally.pairs() as usize) < config.max_pairs && test(config).decide(&tally).is_none() {
            tally.add(outcome(Colour::White), outcome(Colour::Black));
        }
        Verdict::new(config, tally, Generation(0))
    }

    #[test]
    fn draws_alone_never_promote() {
        assert!(!verdict(&default_gate(), |_| Outcome::Draw).promoted);
    }

    /// `docs/benchmarking.md` gives the rates that this prints.
    #[test]
    fn the_gate_passes_better_candidates_and_stops_worse_ones() {
        let (config, mut rng) = (default_gate(), Seed(1).rng());
        for (elo, expected) in [(-50.0, 0.0..=1.0), (0.0, 45.0..=52.0), (50.0, 99.0..=100.0)] {
            let score = 1.0 / (1.0 + 10_f64.powf(-elo / 400.0));
            let mut game = |own: Colour| match rng.random::<f64>() - score {
                luck if luck.abs() < 0.015 => Outcome::Draw,
                luck => Outcome::Win(if luck < 0.0 { own } else { !own }),
            };
            let passed =
                (0..10_000).filter(|_| verdict(&config, &mut game).promoted).count() as f64 / 100.0;
            println!("{elo:+} Elo: {passed}% pass");
            assert!(expected.contains(&passed), "{elo:+} Elo: {passed}% pass");
        }
    }

    /// The generations up to `last` that are gated, if only the first two are clear wins.
    fn gated(last: u32) -> Vec<u32> {
        let (config, mut schedule) =
            (GateConfig { max_interval: 4, ..default_gate() }, GateSchedule::default());
        let (clear, level) = (verdict(&config, Outcome::Win), verdict(&config, |_| Outcome::Draw));
        let is_gated = |&generation: &u32| {
            let is_due = schedule.is_due(Generation(generation));
            if is_due {
                let verdict = if generation < 3 { &clear } else { &level };
                schedule.record(&config, Generation(generation), verdict);
            }
            is_due
        };
        (1..=last).filter(is_gated).collect()
    }

    #[test]
    fn gates_come_less_often_as_the_gains_shrink() {
        assert_eq!(gated(14), [1, 2, 3, 5, 9, 13]);
    }

    #[test]
    fn a_weeks_generations_have_under_1500_gates() {
        assert!((1000..1500).contains(&gated(250_000).len()));
    }

    #[test]
    fn a_network_does_not_displace_itself_and_gate_games_vary() {
        let config = Config::for_tests(&["gate.max_pairs=30"]);
        let [one, other] = [1, 2].map(|seed| {
            Oracle::new(
                Generation(0),
                &Weights::random(config.shape(), Seed(seed)),
                &Device::default(),
            )
        });
        let against_one =
            |candidate: &Oracle| judge(&config, candidate, &one, &Stop::default()).unwrap().0;
        let itself = against_one(&one);
        assert!(!itself.promoted && itself.score == 0.5);
        assert!(
            against_one(&other).tally.pair_counts.iter().filter(|&&count| count > 0).count() >= 3
        );
    }
}
