//! Whether a candidate replaces the best.

mod game;

use std::ops::ControlFlow;
use std::time::Instant;

use lasca_arena::{Arena, Decision, Sprt, Tally, random_openings};
use lasca_net::Inference;
use lasca_rules::{Outcome, Position};
use lasca_search::{Scorer, Stop};
use serde::{Deserialize, Serialize};

use crate::budget::Budget;
use crate::config::GateConfig;
use crate::driver::{Agent, Cost, play_all};
use crate::error::Halt;
use crate::searchers::{cost_of, searcher, until};
use crate::{Config, Generation, Progress};
use game::GateGame;

/// The pairs that are played between looks at the test, unless a batch has room for more.
const PAIRS_A_ROUND: usize = 16;
/// The interval can always grow to one in so many of the generations so far. Gains follow the
/// logarithm of a run's age, so this keeps each one large enough for the test to see.
const AGE_PER_INTERVAL: u32 = 25;

/// A gate may play one pair for every so many self-play games so far...
const GAMES_PER_PAIR: u64 = 300;
/// ...and always this many.
const LEAST_PAIRS: usize = 32;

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

    /// The Elo that the best has surely gained: the low end of the interval, if that is a gain.
    /// The lead itself will not do, since lucky promotions add up even when nothing is learnt.
    pub(crate) fn clear_gain(&self) -> f64 {
        if self.promoted { self.tally.rating().elo_low.max(0.0) } else { 0.0 }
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

    pub(crate) fn has_judged(&self, generation: Generation) -> bool {
        self.last == generation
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

/// The cap on a gate during training. A young run gains fast, so short gates are enough, and a long
/// one would spend the budget of many generations while self-play waited for a better network.
/// A run that started on trained weights is never young.
pub(crate) fn most_pairs(config: &GateConfig, progress: &Progress) -> usize {
    match progress.sources.init {
        Some(_) => config.max_pairs,
        None => ((progress.games / GAMES_PER_PAIR) as usize).max(LEAST_PAIRS).min(config.max_pairs),
    }
}

/// Plays the candidate against the best until the test decides, the pairs run out or a `deadline`
/// passes. Pairs count in the order of their openings.
pub(crate) fn judge(
    config: &Config,
    candidate: &Agent,
    best: &Agent,
    pairs: usize,
    deadline: Option<Instant>,
    stop: &Stop,
) -> Result<(Verdict, Cost), Halt> {
    let (rules, gate) = (config.rules(), &config.gate);
    let seed = config.seed.for_purpose("gate").nth(candidate.generation.0.into());
    // The best network weeds out lopsided openings, so that no outside knowledge steers the run.
    let mut scorer = Inference::new(best.network.clone(), rules);
    let openings = random_openings(rules, seed, pairs, |opening| {
        scorer.score(opening).hundredths().abs() < 120
    });
    let (tally, cost) = if gate.nodes == 0 || best.is_batched() {
        by_tree_search(config, [candidate, best], &openings, deadline, stop)?
    } else {
        by_alpha_beta(config, [candidate, best], &openings, deadline, stop)?
    };
    Ok((Verdict::new(gate, tally, best.generation), cost))
}

/// This is how the network will play, and it is the cheaper way to a decision.
fn by_alpha_beta(
    config: &Config,
    agents: [&Agent; 2],
    openings: &[Position],
    deadline: Option<Instant>,
    stop: &Stop,
) -> Result<(Tally, Cost), Halt> {
    let (rules, gate, mut cost) = (config.rules(), &config.gate, Cost::default());
    let entrants = agents
        .map(|agent| searcher(rules, Inference::new(agent.network.clone(), rules), gate.nodes));
    let tally = Arena::new(rules, openings, config.seed).until(stop).play(
        entrants.each_ref(),
        |pair, tally| {
            cost.add(cost_of(pair, gate.nodes));
            until_decided(gate, tally)?;
            until(deadline)
        },
    );
    Halt::if_requested(stop).map(|()| (tally, cost))
}

fn by_tree_search(
    config: &Config,
    agents: [&Agent; 2],
    openings: &[Position],
    deadline: Option<Instant>,
    stop: &Stop,
) -> Result<(Tally, Cost), Halt> {
    let batched_pairs = if agents[0].is_batched() { config.selfplay.batch / 2 } else { 0 };
    let (mut tally, mut cost) = (Tally::default(), Cost::default());
    for round in openings.chunks(batched_pairs.max(PAIRS_A_ROUND)) {
        let start = |index: usize| GateGame::new(config, round[index / 2], index % 2);
        let (outcomes, spent) = play_all(config, &agents, 2 * round.len(), start, stop)?;
        cost.add(spent);
        if count_pairs(&config.gate, &mut tally, outcomes.as_chunks().0.iter().copied()).is_break()
            || until(deadline).is_break()
        {
            break;
        }
    }
    Ok((tally, cost))
}

/// Adds the candidate's results as White and as Black, until the test decides.
fn count_pairs(
    config: &GateConfig,
    tally: &mut Tally,
    mut pairs: impl Iterator<Item = [Outcome; 2]>,
) -> ControlFlow<()> {
    pairs.try_for_each(|[as_white, as_black]| {
        tally.add(as_white, as_black);
        until_decided(config, tally)
    })
}

fn until_decided(config: &GateConfig, tally: &Tally) -> ControlFlow<()> {
    if test(config).decide(tally).is_some() {
        ControlFlow::Break(())
    } else {
        ControlFlow::Continue(())
    }
}

#[cfg(test)]
mod tests {
    use lasca_learn::Device;
    use lasca_net::{Checkpoint, Layer, Stored, Weights};
    use lasca_rules::Colour;
    use lasca_search::Seed;
    use rand::RngExt;

    use super::*;

    fn default_gate() -> GateConfig {
        Config::from_toml("default", include_str!("../../../../configs/default.toml")).unwrap().gate
    }

    /// The verdict on a candidate whose games have these outcomes.
    fn verdict(config: &GateConfig, mut outcome: impl FnMut(Colour) -> Outcome) -> Verdict {
        let mut tally = Tally::default();
        let pairs = (0..config.max_pairs).map(|_| Colour::ALL.map(&mut outcome));
        let _ = count_pairs(config, &mut tally, pairs);
        Verdict::new(config, tally, Generation(0))
    }

    #[test]
    fn draws_alone_never_promote() {
        assert!(!verdict(&default_gate(), |_| Outcome::Draw).promoted);
    }

    #[test]
    fn gates_between_equals_add_up_to_little_gain_and_a_sweep_to_much() {
        let (config, mut rng) = (default_gate(), Seed(1).rng());
        let mut toss = |_| Outcome::Win(Colour::ALL[rng.random_range(0..2)]);
        let gained: f64 = (0..100).map(|_| verdict(&config, &mut toss).clear_gain()).sum();
        assert!(gained < 100.0, "{gained}");
        assert!(verdict(&config, Outcome::Win).clear_gain() > 100.0);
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
    fn a_clear_win_halves_the_interval() {
        let config = GateConfig { max_interval: 8, ..default_gate() };
        let mut schedule = GateSchedule { interval: 8, ..GateSchedule::default() };
        schedule.record(&config, Generation(10), &verdict(&config, Outcome::Win));
        assert_eq!([13, 14].map(|it| schedule.is_due(Generation(it))), [false, true]);
        assert_eq!([9, 10].map(|it| schedule.has_judged(Generation(it))), [false, true]);
    }

    #[test]
    fn gates_lengthen_as_a_run_from_scratch_ages() {
        let at =
            |games: u64| most_pairs(&default_gate(), &Progress { games, ..Progress::default() });
        assert_eq!([0, 60_000, 3_000_000].map(at), [32, 200, default_gate().max_pairs]);
    }

    #[test]
    fn gates_come_less_often_as_the_gains_shrink() {
        assert_eq!(gated(14), [1, 2, 3, 5, 9, 13]);
    }

    #[test]
    fn a_weeks_generations_have_under_250_gates() {
        assert!((150..250).contains(&gated(100_000).len()));
    }

    /// A network whose value head is turned upside down plays for a loss.
    #[test]
    fn the_real_gate_decides_early_for_the_better_network_with_either_search() {
        let stored = include_bytes!("../../../../tests/data/format-1/sparse.ckpt");
        let weights = Checkpoint::from_bytes(stored).unwrap().weights;
        let sign =
            |layer| if matches!(layer, Layer::Value | Layer::ValueBias) { -1.0 } else { 1.0 };
        let turned = Weights::new(weights.shape(), |layer| {
            weights[layer].iter().map(|it| sign(layer) * it).collect()
        });
        let [good, bad] = [weights.clone(), turned.unwrap()]
            .map(|it| Agent::new(Generation(0), &it, &Device::default()));
        for search in ["gate.nodes=0", "gate.nodes=32"] {
            let config = Config::for_tests(&[search]);
            for (candidate, best, decision) in
                [(&good, &bad, Decision::H1), (&bad, &good, Decision::H0)]
            {
                let verdict =
                    judge(&config, candidate, best, 1000, None, &Stop::default()).unwrap().0;
                assert_eq!(
                    (verdict.decision, verdict.promoted),
                    (Some(decision), decision == Decision::H1)
                );
                assert!(verdict.tally.pairs() < 500, "{verdict:?}");
            }
        }
    }

    #[test]
    fn a_network_does_not_displace_itself_and_gate_games_vary() {
        let [by_tree, by_alpha_beta] = ["gate.nodes=0", "gate.nodes=32"].map(check_against_itself);
        assert_ne!(by_tree, by_alpha_beta);
        assert_ne!(by_alpha_beta, check_against_itself("gate.nodes=200"));
    }

    /// Returns the results of one random network against another.
    fn check_against_itself(search: &str) -> Tally {
        let config = Config::for_tests(&[search]);
        let [one, other] = [1, 2].map(|seed| {
            Agent::new(
                Generation(0),
                &Weights::random(config.shape(), Seed(seed)),
                &Device::default(),
            )
        });
        let against_one = |candidate: &Agent| {
            judge(&config, candidate, &one, 30, None, &Stop::default()).unwrap().0
        };
        let itself = against_one(&one);
        assert!(!itself.promoted && itself.score == 0.5 && itself.tally.pairs() == 30);
        let tally = against_one(&other).tally;
        assert!(tally.pair_counts.iter().filter(|&&count| count > 0).count() >= 3);
        tally
    }
}
