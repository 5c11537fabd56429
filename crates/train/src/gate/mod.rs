//! Whether a candidate replaces the best.

mod game;
mod timing;

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use lasca_arena::{Arena, Decision, Openings, Sprt, Tally, searcher};
use lasca_net::Inference;
use lasca_rules::{Outcome, Position};
use lasca_run::config::GateConfig;
use lasca_run::{Config, Generation, Progress, Verdict};
use lasca_search::{AlphaBeta, AlphaBetaSettings, Engine, Limits, Scorer, Stop};

use crate::driver::{Candidate, play_all};
use crate::error::Halt;
use crate::schedule::{self, nodes_of};
use game::GateGame;
use timing::{time_of, until};

/// The pairs that are played between looks at the test, unless a batch has room for more.
const PAIRS_A_ROUND: usize = 16;
/// An opening is level if its score is within this. From a lopsided one, the same colour wins both
/// games, and the pair says nothing.
const LEVEL: i32 = 50;

fn verdict_on(config: &GateConfig, tally: Tally, against: Generation) -> Verdict {
    let decision = test(config).decide(&tally);
    let promoted = decision.map_or(tally.score() > 0.5, |decision| decision == Decision::H1);
    Verdict { promoted, score: tally.score(), against, decision, tally }
}

fn test(config: &GateConfig) -> Sprt {
    Sprt { elo0: -config.margin_elo, elo1: config.margin_elo, error: config.error }
}

fn uses_alpha_beta(config: &Config) -> bool {
    config.gate.nodes > 0 && !config.network.family.needs_batches()
}

/// The cap on a gate during training.
pub(crate) fn affordable_pairs(config: &Config, progress: &Progress) -> usize {
    let GateConfig { max_pairs, nodes, simulations, budget, .. } = config.gate;
    let nodes = if uses_alpha_beta(config) { nodes } else { nodes_of(config, simulations) };
    schedule::affordable_pairs(config, progress.games - progress.games_at_gate, budget, nodes)
        .min(max_pairs)
}

/// Plays the candidate against the best until the test decides, the pairs run out or a `deadline`
/// passes. Pairs count in the order of their openings.
pub(crate) fn judge(
    config: &Config,
    candidate: &Candidate,
    best: &Candidate,
    pairs: usize,
    deadline: Option<Instant>,
    stop: &Stop,
) -> Result<(Verdict, Duration), Halt> {
    let openings = level_openings(config, candidate.generation, best, pairs);
    let (tally, time) = if uses_alpha_beta(config) {
        by_alpha_beta(config, [candidate, best], &openings, deadline, stop)?
    } else {
        by_tree_search(config, [candidate, best], &openings, deadline, stop)?
    };
    Ok((verdict_on(&config.gate, tally, best.generation), time))
}

/// The best network judges them, so that no outside knowledge steers the run: by its estimate, and
/// then by a search if it is fast enough for one.
fn level_openings(
    config: &Config,
    candidate: Generation,
    best: &Candidate,
    pairs: usize,
) -> Openings {
    let (rules, seed) = (config.rules(), config.seed.for_purpose("gate").nth(candidate.0.into()));
    let (network, limits) = (best.network.clone(), Limits::nodes(2 * config.gate.nodes));
    let is_searched = uses_alpha_beta(config);
    Openings::random(rules, seed, pairs, move |opening: &Position| {
        let mut scorer = Inference::new(network.clone(), rules);
        let estimate = scorer.score(opening);
        let search = || {
            let mut engine = AlphaBeta::new(rules, scorer, AlphaBetaSettings::for_limits(&limits));
            engine.think(opening, &limits, &mut |_| {}).lines[0].score
        };
        estimate.hundredths().abs() < 2 * LEVEL
            && (!is_searched || search().hundredths().abs() < LEVEL)
    })
}

/// This is how the network will play, and it is the cheaper way to a decision.
fn by_alpha_beta(
    config: &Config,
    candidates: [&Candidate; 2],
    openings: &Openings,
    deadline: Option<Instant>,
    stop: &Stop,
) -> Result<(Tally, Duration), Halt> {
    let (rules, gate, mut time) = (config.rules(), &config.gate, Duration::ZERO);
    let makers = candidates.map(|candidate| {
        searcher(rules, Inference::new(candidate.network.clone(), rules), gate.nodes)
    });
    let tally = Arena::new(rules, openings, config.seed).until(stop).play(
        makers.each_ref(),
        |pair, tally| {
            time += time_of(pair);
            until_decided(gate, tally)?;
            until(deadline)
        },
    );
    Halt::if_requested(stop).map(|()| (tally, time))
}

fn by_tree_search(
    config: &Config,
    candidates: [&Candidate; 2],
    openings: &Openings,
    deadline: Option<Instant>,
    stop: &Stop,
) -> Result<(Tally, Duration), Halt> {
    let batched_pairs = candidates[0].games_in_flight(config).unwrap_or(0) / 2;
    let (mut tally, mut time) = (Tally::default(), Duration::ZERO);
    loop {
        let indices = (tally.pairs() as usize..).take(batched_pairs.max(PAIRS_A_ROUND));
        let round: Vec<Position> = indices.map_while(|index| openings.get(index)).collect();
        let start = |index: usize| GateGame::new(config, round[index / 2], index % 2);
        let (outcomes, cost) = play_all(config, &candidates, 2 * round.len(), start, stop)?;
        time += cost.time;
        if round.is_empty()
            || count_pairs(&config.gate, &mut tally, outcomes.as_chunks().0.iter().copied())
                .is_break()
            || until(deadline).is_break()
        {
            return Ok((tally, time));
        }
    }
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
    use lasca_net::{Checkpoint, Layer, Weights};
    use lasca_rules::Colour;
    use lasca_search::Seed;
    use rand::RngExt;

    use super::*;

    /// The verdict on a candidate whose games have these outcomes.
    fn verdict(config: &GateConfig, mut outcome: impl FnMut(Colour) -> Outcome) -> Verdict {
        let mut tally = Tally::default();
        let pairs = (0..config.max_pairs).map(|_| Colour::ALL.map(&mut outcome));
        let _ = count_pairs(config, &mut tally, pairs);
        verdict_on(config, tally, Generation(0))
    }

    #[test]
    fn draws_alone_never_promote() {
        assert!(!verdict(&GateConfig::default(), |_| Outcome::Draw).promoted);
    }

    /// `docs/benchmarking.md` gives the rates that this prints.
    #[test]
    fn the_gate_passes_better_candidates_and_stops_worse_ones() {
        let (config, mut rng) = (GateConfig::default(), Seed(1).rng());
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

    /// A network whose value head is turned upside down plays for a loss.
    #[test]
    fn the_real_gate_decides_early_for_the_better_network_with_either_search() {
        let stored = std::path::Path::new("../../tests/data/format-1/sparse.ckpt");
        let weights = lasca_run::read_stored::<Checkpoint>(stored).unwrap().weights;
        let sign =
            |layer| if matches!(layer, Layer::Value | Layer::ValueBias) { -1.0 } else { 1.0 };
        let turned = Weights::new(weights.shape(), |layer| {
            weights[layer].iter().map(|it| sign(layer) * it).collect()
        });
        let [good, bad] = [weights.clone(), turned.unwrap()]
            .map(|it| Candidate::new(Generation(0), &it, &Device::default()).unwrap());
        for search in ["gate.nodes=0", "gate.nodes=32"] {
            let config = crate::test_config(&[search]);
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
        let config = crate::test_config(&[search]);
        let [one, other] = [1, 2].map(|seed| {
            Candidate::new(
                Generation(0),
                &Weights::random(config.shape(), Seed(seed)),
                &Device::default(),
            )
            .unwrap()
        });
        let against_one = |candidate: &Candidate| {
            judge(&config, candidate, &one, 30, None, &Stop::default()).unwrap().0
        };
        let itself = against_one(&one);
        assert!(!itself.promoted && itself.score == 0.5 && itself.tally.pairs() == 30);
        let tally = against_one(&other).tally;
        assert!(tally.pair_counts.iter().filter(|&&count| count > 0).count() >= 3);
        tally
    }
}
