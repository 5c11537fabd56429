use std::ops::ControlFlow;
use std::time::Duration;

use lasca_arena::{Arena, Decision, Entrant, Sprt, Tally, random_openings};
use lasca_net::{Inference, Network};
use lasca_search::{Limits, Scorer, Stop, TreeEngine};
use serde::{Deserialize, Serialize};

use crate::budget::Budget;
use crate::config::GateConfig;
use crate::selfplay::Effort;
use crate::{Config, Generation};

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
        (self.last, self.interval) = (generation, interval.clamp(1, config.max_interval));
    }
}

/// Plays the candidate against the best until the test decides or the pairs run out.
pub(crate) fn judge(
    config: &Config,
    candidate: (Generation, &Network),
    best: (Generation, &Network),
    stop: &Stop,
) -> (Verdict, Effort) {
    let (rules, gate, settings) = (config.rules(), &config.gate, config.tree_settings());
    let seed = config.seed.for_purpose("gate").nth(candidate.0.0.into());
    // The best network weeds out lopsided openings, so that no outside knowledge steers the run.
    let mut judge = Inference::new(best.1.clone(), rules);
    let openings = random_openings(rules, seed, gate.max_pairs, |opening| {
        judge.score(opening, 0).hundredths().abs() < 120
    });
    let [challenger, holder] = [candidate.1, best.1].map(|network| {
        let inference = Inference::new(network.clone(), rules);
        Entrant::engine(Limits::nodes(gate.simulations), move || {
            Box::new(TreeEngine::new(rules, inference.clone(), settings))
        })
    });
    let (mut choices, mut time) = (0, Duration::ZERO);
    let tally = Arena::new(rules, &openings, seed).until(stop).play(
        [&challenger, &holder],
        |pair, tally| {
            choices += pair[0].choices + pair[1].choices;
            time += pair[0].duration + pair[1].duration;
            test(gate).decide(tally).map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
        },
    );
    (Verdict::new(gate, tally, best.0), Effort { leaves: choices * gate.simulations, time })
}
