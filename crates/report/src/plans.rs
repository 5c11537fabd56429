//! The report's charts: what each draws, and what it looks like when all is well.

use lasca_run::{Losses, Metrics};

use super::chart::Mark::{self, Band, Dashed, Dots, Dotted, Rings, Solid};

pub(super) type Reading = fn(&Metrics) -> Option<f64>;

/// Before this, a sound run's figures are still far from where they settle.
const GAMES_TO_SETTLE: u64 = 50_000;

pub(super) struct Plan {
    pub title: &'static str,
    pub caption: &'static str,
    pub expected: &'static str,
    pub limit: Option<Limit>,
    pub unit: &'static str,
    /// Each series' mark, its column in a table, and its figure.
    pub readings: &'static [(Mark, &'static str, Reading)],
}

/// A figure that is out of range above `most`.
#[derive(Clone, Copy)]
pub(super) struct Limit {
    reading: Reading,
    most: f64,
    warning: &'static str,
}

impl Plan {
    /// What is wrong, judged by the mean over the last fifth of a run's generations.
    pub(super) fn warning(&self, history: &[Metrics]) -> Option<&'static str> {
        let Limit { reading, most, warning } = self.limit?;
        let recent =
            history[history.len() * 4 / 5..].iter().filter(|it| it.games >= GAMES_TO_SETTLE);
        let figures = Vec::from_iter(recent.filter_map(reading));
        (figures.iter().sum::<f64>() > most * figures.len() as f64).then_some(warning)
    }
}

/// Every chart, in the order in which they are shown.
pub(super) fn all() -> impl Iterator<Item = &'static Plan> {
    [&RATING, &GATE].into_iter().chain(OTHERS)
}

/// Its readings are drawn as a line in a band, and pooled over seeds.
pub(super) const RATING: Plan = Plan {
    title: "Rating",
    caption: "The best network on the fixed ladder, where random play is 0. The band is the 95% interval, or where seeds are pooled, their range.",
    expected: "a gain with each doubling of the time.",
    limit: None,
    unit: "Elo",
    readings: &[
        (Solid, "elo", |m| Some(m.rating?.elo)),
        (Band, "elo_low", |m| Some(m.rating?.elo_low)),
        (Band, "elo_high", |m| Some(m.rating?.elo_high)),
    ],
};

pub(super) const GATE: Plan = Plan {
    title: "Gate verdicts",
    caption: "Each candidate's score against the best. Filled: promoted. Hollow: rejected.",
    expected: "most are above 50%, by less as the run ages.",
    limit: None,
    unit: "% of points",
    readings: &[
        (Dots, "promoted", |m| gate_score(m, true)),
        (Rings, "rejected", |m| gate_score(m, false)),
    ],
};

pub(super) const OTHERS: &[Plan] = &[
    Plan {
        title: "Value loss",
        caption: "Solid: training games. Dashed: held-out games.",
        expected: "the two stay close; a widening gap means memorising. Both rise as games grow more level.",
        limit: Some(Limit {
            reading: |m| gap(m, |it| it.value),
            most: 0.04,
            warning: "The held-out loss is well above the training loss, so the network is memorising. Lower learner.reuse.",
        }),
        unit: "nats",
        readings: &[
            (Solid, "training", |m| Some(m.training_loss?.value.into())),
            (Dashed, "held_out", |m| Some(m.held_out_loss?.value.into())),
        ],
    },
    Plan {
        title: "Policy loss",
        caption: "Solid: training games. Dashed: held-out games.",
        expected: "the two stay close.",
        limit: Some(Limit {
            reading: |m| gap(m, |it| it.policy),
            most: 0.25,
            warning: "The held-out loss is well above the training loss, so the policy is memorising. Lower learner.reuse.",
        }),
        unit: "nats",
        readings: &[
            (Solid, "training", |m| Some(m.training_loss?.policy.into())),
            (Dashed, "held_out", |m| Some(m.held_out_loss?.policy.into())),
        ],
    },
    Plan {
        title: "Samples",
        caption: "The positions to learn from that a game and its search tree give.",
        expected: "it follows the length of the games.",
        limit: None,
        unit: "positions a game",
        readings: &[(Solid, "positions", |m| {
            Some(m.selfplay.samples? as f64 / m.selfplay.games as f64)
        })],
    },
    Plan {
        title: "Decided positions",
        caption: "Searched positions whose value is beyond ±0.8, which teach little.",
        expected: "under a third.",
        limit: Some(Limit {
            reading: |m| m.selfplay.decided_share,
            most: 1.0 / 3.0,
            warning: "Over a third of the positions are decided already. Lower selfplay.resign.",
        }),
        unit: "% of positions",
        readings: &[(Solid, "percent", |m| Some(100.0 * m.selfplay.decided_share?))],
    },
    Plan {
        title: "Distinct starts",
        caption: "Different positions from which search took over, in each generation.",
        expected: "above a third. It falls as generations grow, since short openings repeat.",
        limit: Some(Limit {
            reading: |m| Some(100.0 - percent(m, m.selfplay.distinct_starts?)?),
            most: 200.0 / 3.0,
            warning: "Over two thirds of the games repeat another's start.",
        }),
        unit: "% of games",
        readings: &[(Solid, "percent", |m| percent(m, m.selfplay.distinct_starts?))],
    },
    Plan {
        title: "Results by colour",
        caption: "Solid: White wins. Dashed: Black wins. Dotted: draws.",
        expected: "the colours stay close, and draws slowly rise.",
        limit: Some(Limit {
            reading: |m| percent(m, m.selfplay.white_wins.abs_diff(m.selfplay.black_wins)),
            most: 20.0,
            warning: "One colour wins far more games than the other.",
        }),
        unit: "% of games",
        readings: &[
            (Solid, "white_wins", |m| percent(m, m.selfplay.white_wins)),
            (Dashed, "black_wins", |m| percent(m, m.selfplay.black_wins)),
            (Dotted, "draws", |m| percent(m, m.selfplay.draws)),
        ],
    },
    Plan {
        title: "Game length",
        caption: "The mean over self-play games.",
        expected: "it settles, then slowly rises as both sides defend better.",
        limit: None,
        unit: "plies",
        readings: &[(Solid, "plies", |m| Some(m.selfplay.mean_plies))],
    },
    Plan {
        title: "False resignations",
        caption: "Of games played on past the point of resigning, those that the losing side saved.",
        expected: "under 5%.",
        limit: Some(Limit {
            reading: |m| m.selfplay.false_resignations,
            most: 0.05,
            warning: "Over 5% of the resignations are false. Raise selfplay.resign.",
        }),
        unit: "% of those games",
        readings: &[(Solid, "percent", |m| Some(100.0 * m.selfplay.false_resignations?))],
    },
    Plan {
        title: "Calibration error",
        caption: "The gap between the chances that the network gives and the points then won, in held-out games.",
        expected: "about 10 points or less. The luck of a few games gives it a floor of about 3.",
        limit: Some(Limit {
            reading: |m| points(m.diagnostics.calibration_error),
            most: 15.0,
            warning: "Its chances are over 15 points from the results.",
        }),
        unit: "points in 100",
        readings: &[(Solid, "points", |m| points(m.diagnostics.calibration_error))],
    },
    Plan {
        title: "Error on proved endings",
        caption: "The gap between its chances and the result that the solver proves, up to 12 plies from the end.",
        expected: "falling, to under 5 points.",
        limit: Some(Limit {
            reading: |m| points(m.diagnostics.ending_error),
            most: 10.0,
            warning: "It is over 10 points wrong in proved endings.",
        }),
        unit: "points in 100",
        readings: &[(Solid, "points", |m| points(m.diagnostics.ending_error))],
    },
    Plan {
        title: "Policy entropy",
        caption: "How widely the policy spreads over the legal moves.",
        expected: "an early fall, then level. Near 0, search has stopped exploring.",
        limit: Some(Limit {
            reading: |m| m.diagnostics.policy_entropy.map(|nats| -f64::from(nats)),
            most: -0.3,
            warning: "The policy has collapsed onto single moves.",
        }),
        unit: "nats",
        readings: &[(Solid, "nats", |m| m.diagnostics.policy_entropy.map(f64::from))],
    },
    Plan {
        title: "Dead units",
        caption: "The value head's hidden units that were zero in every held-out position.",
        expected: "a few.",
        limit: Some(Limit {
            reading: |m| m.diagnostics.dead_units.map(f64::from),
            most: 8.0,
            warning: "Over eight units are dead. Lower learner.learning_rate.",
        }),
        unit: "units",
        readings: &[(Solid, "units", |m| m.diagnostics.dead_units.map(f64::from))],
    },
    Plan {
        title: "Gradient norm",
        caption: "The size of the gradient on one batch.",
        expected: "noisy but level. Steady growth comes before divergence.",
        limit: None,
        unit: "norm",
        readings: &[(Solid, "norm", |m| m.gradient_norm.map(f64::from))],
    },
    Plan {
        title: "Learning rate",
        caption: "The rate at the end of each generation.",
        expected: "a smooth fall that never reaches 0.",
        limit: None,
        unit: "thousandths",
        readings: &[(Solid, "thousandths", |m| Some(1000.0 * m.learning_rate?))],
    },
    Plan {
        title: "Throughput",
        caption: "Self-play games for each second of the run, with all other work included.",
        expected: "it falls only as the games grow longer.",
        limit: None,
        unit: "games/s",
        readings: &[(Solid, "games_per_second", |m| {
            Some(m.selfplay.games as f64 / m.stage_seconds.wall)
        })],
    },
];

fn gate_score(metrics: &Metrics, promoted: bool) -> Option<f64> {
    metrics.gate.filter(|verdict| verdict.promoted == promoted).map(|verdict| 100.0 * verdict.score)
}

fn gap(metrics: &Metrics, part: fn(Losses) -> f32) -> Option<f64> {
    Some(f64::from(part(metrics.held_out_loss?) - part(metrics.training_loss?)))
        .filter(|gap| gap.is_finite())
}

fn percent(metrics: &Metrics, count: u64) -> Option<f64> {
    Some(100.0 * count as f64 / metrics.selfplay.games as f64)
}

fn points(share: Option<f32>) -> Option<f64> {
    Some(100.0 * f64::from(share?))
}
