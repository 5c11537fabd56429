use lasca_run::Metrics;

/// What the charts are drawn against.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Axis {
    /// Wall time
    #[default]
    Time,
    /// Core time
    Cpu,
    /// Self-play games
    Games,
    /// Generations
    Generations,
}

impl Axis {
    /// Each with its name.
    pub const NAMED: [(&str, Self); 4] = [
        ("time", Self::Time),
        ("cpu", Self::Cpu),
        ("games", Self::Games),
        ("generations", Self::Generations),
    ];

    pub(super) fn label(self) -> &'static str {
        ["minutes of training", "core-minutes of training", "thousands of games", "generations"]
            [self as usize]
    }

    /// Where each generation lies along it.
    pub(super) fn places(self, history: &[Metrics]) -> Vec<f64> {
        let place = |core_seconds: &mut f64, metrics: &Metrics| {
            *core_seconds += metrics.stage_seconds.core_time();
            Some(match self {
                Self::Time => metrics.seconds / 60.0,
                Self::Cpu => *core_seconds / 60.0,
                Self::Games => metrics.games as f64 / 1000.0,
                Self::Generations => metrics.generation.0.into(),
            })
        };
        history.iter().scan(0.0, place).collect()
    }
}
