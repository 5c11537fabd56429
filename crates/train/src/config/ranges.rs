use toml::Value;

use super::{Config, ConfigError};

/// The least and the most for each numeric key.
const RANGES: &[(&str, f64, f64)] = &[
    ("seed", 0.0, i64::MAX as f64),
    ("draw_plies", 0.0, 65_535.0),
    ("network.width", 16.0, 2048.0),
    ("network.blocks", 1.0, 16.0),
    ("network.hidden", 16.0, 256.0),
    ("selfplay.growth", 0.0, 1.0),
    ("selfplay.min_games", 1.0, 100_000.0),
    ("selfplay.max_games", 1.0, 100_000.0),
    ("selfplay.simulations", 1.0, 100_000.0),
    ("selfplay.forks", 0.0, 1.0),
    ("selfplay.tree_samples", 0.0, 1.0),
    ("selfplay.opening_plies", 0.0, 100.0),
    ("selfplay.opening_balance", 0.01, 1.0),
    ("selfplay.temperature", 0.0, 1.0),
    ("selfplay.random_moves", 0.0, 1.0),
    ("selfplay.noise", 0.0, 1.0),
    ("selfplay.resign", 0.5, 1.0),
    ("selfplay.max_plies", 20.0, 2000.0),
    ("selfplay.batch", 1.0, 65_536.0),
    ("selfplay.shard_games", 1.0, 100_000.0),
    ("search.exploration", 0.01, 100.0),
    ("search.minimax", 0.0, 1.0),
    ("window.share", 0.0, 1.0),
    ("window.min_games", 1.0, 100_000_000.0),
    ("window.max_games", 1.0, 100_000_000.0),
    ("learner.batch", 1.0, 65_536.0),
    ("learner.reuse", 0.01, 1000.0),
    ("learner.learning_rate", 0.000_000_1, 1.0),
    ("learner.decay_steps", 1.0, 1e12),
    ("learner.weight_decay", 0.0, 1.0),
    ("learner.policy_weight", 0.0, 100.0),
    ("learner.policy_share", 0.0, 1.0),
    ("learner.td_lambda", 0.0, 1.0),
    ("learner.ramp_generations", 0.0, 1e6),
    ("learner.prior_games", 0.0, 1e12),
    ("learner.averaging", 0.0, 1.0),
    ("gate.max_pairs", 1.0, 10_000.0),
    ("gate.margin_elo", 1.0, 400.0),
    ("gate.error", 0.001, 0.4),
    ("gate.nodes", 0.0, 1_000_000.0),
    ("gate.simulations", 1.0, 100_000.0),
    ("gate.budget", 0.001, 10.0),
    ("ladder.pairs", 0.0, 10_000.0),
    ("ladder.budget", 0.001, 10.0),
    ("retention.generations", 0.0, 1e9),
];

/// Gives `value` the type of the key's `current` value, or says what the key takes.
pub(super) fn conform(key: &str, current: &Value, value: &Value) -> Result<Value, String> {
    let Some(&(_, least, most)) = RANGES.iter().find(|(name, ..)| *name == key) else {
        let words: &[&str] = match key {
            "rules" => &["classic", "rejump"],
            "search.kind" => &["best-first", "puct"],
            _ => &["patterns", "sparse", "tower"],
        };
        let given = value.as_str().unwrap_or_default().trim().replace(['_', ' '], "-");
        let word = words.iter().copied().find(|word| word.eq_ignore_ascii_case(&given));
        return word.map(Value::from).ok_or_else(|| words.join(" or "));
    };
    let number = value.as_float().or(value.as_integer().map(|whole| whole as f64));
    match (number.filter(|number| (least..=most).contains(number)), current.is_integer()) {
        (Some(_), true) if value.is_integer() => Ok(value.clone()),
        (Some(number), true) if number.fract() == 0.0 => Ok((number as i64).into()),
        (Some(number), false) => Ok(number.into()),
        (_, true) => Err(format!("a whole number from {least} to {}", most as i64)),
        (_, false) => Err(format!("a number from {least} to {most}")),
    }
}

impl Config {
    /// The checks that concern more than a key's own range.
    pub(super) fn check(&self) -> Result<(), ConfigError> {
        let Self { network, selfplay, window, .. } = self;
        network.shape().map_err(|cause| {
            ConfigError(format!(
                "`network.width` is {} and `network.hidden` is {}: {cause}",
                network.width, network.hidden
            ))
        })?;
        for (lower, low, upper, high) in [
            ("selfplay.min_games", selfplay.min_games, "selfplay.max_games", selfplay.max_games),
            ("window.min_games", window.min_games, "window.max_games", window.max_games),
            (
                "selfplay.opening_plies",
                selfplay.opening_plies as u64,
                "selfplay.max_plies",
                selfplay.max_plies as u64,
            ),
        ] {
            if low > high {
                return Err(ConfigError(format!(
                    "`{lower}` ({low}) must not be above `{upper}` ({high})"
                )));
            }
        }
        Ok(())
    }
}
