//! The report's charts: what each draws, and what it looks like in a healthy run.

use lasca_run::Metrics;

use super::chart::Mark::{self, Band, Dashed, Dots, Dotted, Rings, Solid};

pub(super) type Reading = fn(&Metrics) -> Option<f64>;

pub(super) struct Plan {
    pub title: &'static str,
    pub caption: &'static str,
    pub healthy: &'static str,
    pub unit: &'static str,
    /// Each series' mark, its column in a table, and its figure.
    pub readings: &'static [(Mark, &'static str, Reading)],
}

/// Its readings are drawn as a line in a band, and pooled over seeds.
pub(super) const RATING: Plan = Plan {
    title: "Rating",
    caption: "The best network on the fixed ladder, where random play is 0. The band is the 95% interval; for several seeds, the line is their mean and the band their range.",
    healthy: "a gain with each doubling of the time.",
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
    healthy: "most are above 50%, by less as the run ages.",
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
        healthy: "the two stay close; a widening gap means memorising. Both rise as games grow more level.",
        unit: "nats",
        readings: &[
            (Solid, "training", |m| Some(m.training_loss?.value.into())),
            (Dashed, "held_out", |m| Some(m.held_out_loss?.value.into())),
        ],
    },
    Plan {
        title: "Policy loss",
        caption: "Solid: training games. Dashed: held-out games.",
        healthy: "the two stay close.",
        unit: "nats",
        readings: &[
            (Solid, "training", |m| Some(m.training_loss?.policy.into())),
            (Dashed, "held_out", |m| Some(m.held_out_loss?.policy.into())),
        ],
    },
    Plan {
        title: "Samples",
        caption: "The positions to learn from that a game and its search tree give.",
        healthy: "it follows the length of the games.",
        unit: "positions a game",
        readings: &[(Solid, "positions", |m| {
            Some(m.selfplay.samples? as f64 / m.selfplay.games as f64)
        })],
    },
    Plan {
        title: "Decided positions",
        caption: "Searched positions whose value is beyond ±0.8, which teach little.",
        healthy: "under a third.",
        unit: "% of positions",
        readings: &[(Solid, "percent", |m| Some(100.0 * m.selfplay.decided_share?))],
    },
    Plan {
        title: "Distinct starts",
        caption: "Different positions from which search took over, in each generation.",
        healthy: "above a third. It falls as generations grow, since short openings repeat.",
        unit: "% of games",
        readings: &[(Solid, "percent", |m| percent(m, m.selfplay.distinct_starts?))],
    },
    Plan {
        title: "Results by colour",
        caption: "Solid: White wins. Dashed: Black wins. Dotted: draws.",
        healthy: "the colours stay close, and draws slowly rise.",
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
        healthy: "it settles, then slowly rises as both sides defend better.",
        unit: "plies",
        readings: &[(Solid, "plies", |m| Some(m.selfplay.mean_plies))],
    },
    Plan {
        title: "False resignations",
        caption: "Of games played on past the point of resigning, those that the losing side saved.",
        healthy: "under 5%. If not, raise selfplay.resign.",
        unit: "% of those games",
        readings: &[(Solid, "percent", |m| Some(100.0 * m.selfplay.false_resignations?))],
    },
    Plan {
        title: "Calibration error",
        caption: "The gap between the chances that the network gives and the points then won, in held-out games.",
        healthy: "under 10 points. The luck of a few games gives it a floor of about 3.",
        unit: "points in 100",
        readings: &[(Solid, "points", |m| points(m.diagnostics.calibration_error))],
    },
    Plan {
        title: "Error on proved endings",
        caption: "The gap between its chances and the result that the solver proves, up to 12 plies from the end.",
        healthy: "falling, to under 5 points.",
        unit: "points in 100",
        readings: &[(Solid, "points", |m| points(m.diagnostics.ending_error))],
    },
    Plan {
        title: "Policy entropy",
        caption: "How widely the policy spreads over the legal moves.",
        healthy: "an early fall, then level. Near 0, search has stopped exploring.",
        unit: "nats",
        readings: &[(Solid, "nats", |m| m.diagnostics.policy_entropy.map(f64::from))],
    },
    Plan {
        title: "Dead units",
        caption: "The value head's hidden units that were zero in every held-out position.",
        healthy: "a quarter of them or fewer. If not, lower learner.learning_rate.",
        unit: "units",
        readings: &[(Solid, "units", |m| m.diagnostics.dead_units.map(f64::from))],
    },
    Plan {
        title: "Gradient norm",
        caption: "The size of the gradient on one batch.",
        healthy: "noisy but level. Steady growth comes before divergence.",
        unit: "norm",
        readings: &[(Solid, "norm", |m| m.gradient_norm.map(f64::from))],
    },
    Plan {
        title: "Learning rate",
        caption: "The rate at the end of each generation.",
        healthy: "a smooth fall that never reaches 0.",
        unit: "thousandths",
        readings: &[(Solid, "thousandths", |m| Some(1000.0 * m.learning_rate?))],
    },
    Plan {
        title: "Throughput",
        caption: "Self-play games for each second of the run, with all other work included.",
        healthy: "it falls only as the games grow longer.",
        unit: "games/s",
        readings: &[(Solid, "games_per_second", |m| {
            Some(m.selfplay.games as f64 / m.stage_seconds.wall)
        })],
    },
];

fn gate_score(metrics: &Metrics, promoted: bool) -> Option<f64> {
    metrics.gate.filter(|verdict| verdict.promoted == promoted).map(|verdict| 100.0 * verdict.score)
}

fn percent(metrics: &Metrics, count: u64) -> Option<f64> {
    Some(100.0 * count as f64 / metrics.selfplay.games as f64)
}

fn points(share: Option<f32>) -> Option<f64> {
    Some(100.0 * f64::from(share?))
}
