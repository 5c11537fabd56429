use std::collections::BTreeMap;

use toml::de::{DeTable, DeValue, ValueDeserializer};
use toml::{Table, Value};

use super::declaration::Key;
use super::{Config, ConfigError, FORMAT};
use crate::migrate;

/// Settings to lay over a config, from files and the command line. Later ones win.
#[derive(Clone, Debug, Default)]
pub struct Overrides(Vec<Override>);

#[derive(Clone, Debug)]
struct Override {
    /// Where the user wrote it.
    place: String,
    key: String,
    value: Value,
}

impl Overrides {
    /// Adds the keys of a TOML file, which messages call `name`.
    pub fn add_file(&mut self, name: &str, text: &str) -> Result<(), ConfigError> {
        let line_ends = Vec::from_iter(text.match_indices('\n').map(|(offset, _)| offset));
        let place = |offset: usize| {
            format!("{name}, line {}", line_ends.partition_point(|&end| end < offset) + 1)
        };
        let malformed = |cause: toml::de::Error| {
            ConfigError(format!(
                "{}: not TOML: {}",
                place(cause.span().map_or(0, |span| span.start)),
                cause.message()
            ))
        };
        let mut file = Self::default();
        let mut tables =
            vec![(String::new(), DeTable::parse(text).map_err(malformed)?.into_inner())];
        while let Some((prefix, table)) = tables.pop() {
            for (key, value) in table {
                let (place, key) = (place(key.span().start), format!("{prefix}{}", key.get_ref()));
                match value.get_ref() {
                    DeValue::Table(inner) => tables.push((format!("{key}."), inner.clone())),
                    _ => file.add(
                        place,
                        &key,
                        serde::Deserialize::deserialize(ValueDeserializer::from(value))
                            .map_err(malformed)?,
                    ),
                }
            }
        }
        if file.0.iter().any(|it| it.key == "format" && it.value.as_integer() == Some(1)) {
            migrate::PUCT_SETTINGS.into_iter().try_for_each(|set| self.add_assignment(set))?;
            let renamed =
                |it: Override| Some(Override { key: migrate::key_in_format_2(it.key)?, ..it });
            file.0 = file.0.into_iter().filter_map(renamed).collect();
        }
        self.0.append(&mut file.0);
        Ok(())
    }

    /// Adds `KEY=VALUE`, such as `learner.batch=512`. Text needs no quotes.
    pub fn add_assignment(&mut self, assignment: &str) -> Result<(), ConfigError> {
        let (key, value) = assignment.split_once('=').ok_or_else(|| {
            ConfigError(format!("{assignment:?} is not KEY=VALUE, such as learner.batch=512"))
        })?;
        let value = value.trim();
        let typed = value.parse().or_else(|_| value.parse::<f64>().map(Value::from));
        self.add("the command line".to_owned(), key, typed.unwrap_or_else(|_| value.into()));
        Ok(())
    }

    /// Takes out each setting of a key to some text.
    pub fn remove(&mut self, key: &str, text: &str) {
        self.0.retain(|it| it.key != key || it.value.as_str() != Some(text));
    }

    /// Whether any of them is of this key.
    pub(super) fn sets(&self, key: &str) -> bool {
        self.0.iter().any(|it| it.key == key)
    }

    fn add(&mut self, place: String, key: &str, value: Value) {
        let key = key.trim().to_lowercase().replace('-', "_");
        self.0.push(Override { place, key, value });
    }
}

impl Config {
    /// The defaults with the keys of one TOML file laid over them, which messages call `name`.
    pub fn from_toml(name: &str, text: &str) -> Result<Self, ConfigError> {
        let mut overrides = Overrides::default();
        overrides.add_file(name, text)?;
        Self::default().with(&overrides)
    }

    /// This config with the overrides laid over it. An unknown key or a bad value is refused.
    pub fn with(&self, overrides: &Overrides) -> Result<Self, ConfigError> {
        let keys = BTreeMap::from_iter(Self::keys().into_iter().map(|key| (key.path(), key)));
        let mut config = *self;
        for Override { place, key: path, value } in &overrides.0 {
            let changed = match (keys.get(path), path.as_str(), value.as_integer()) {
                (Some(key), ..) => config.with_value(key, value),
                (None, "format", Some(FORMAT)) => Ok(config),
                (None, "format", Some(newer)) if newer > FORMAT => {
                    Err(format!("this release reads format {FORMAT}, not {newer}; upgrade lasca"))
                }
                (None, "format", _) => Err(format!("`format` must be 1 or {FORMAT}, not {value}")),
                (None, ..) => Err(format!("unknown key `{path}`; {}", suggestion(path, &keys))),
            };
            config = changed.map_err(|cause| ConfigError(format!("{place}: {cause}")))?;
        }
        config.check().map(|()| config).map_err(ConfigError)
    }

    fn with_value(&self, key: &Key, value: &Value) -> Result<Self, String> {
        let mut table = Value::try_from(self).expect("a config is a table");
        let section = if key.section.is_empty() { &mut table } else { &mut table[key.section] };
        let current = &mut section[key.name];
        *current = match key.range {
            Some(range) => number(value, range, current.is_integer())
                .map_err(|wanted| format!("`{}` must be {wanted}, not {value}", key.path()))?,
            None => {
                let word = value.as_str().map_or_else(|| value.to_string(), str::to_lowercase);
                word.trim().replace(['_', ' '], "-").into()
            }
        };
        table
            .try_into()
            .map_err(|cause: toml::de::Error| format!("`{}`: {}", key.path(), cause.message()))
    }

    /// The checks that concern more than a key's own range.
    fn check(&self) -> Result<(), String> {
        let Self { network, selfplay, window, .. } = self;
        self.try_shape().map_err(|cause| {
            format!(
                "`network.width` is {} and `network.hidden` is {}: {cause}",
                network.width, network.hidden
            )
        })?;
        let plies = [selfplay.opening_plies, selfplay.max_plies].map(|plies| plies as u64);
        let bounds = [
            ("selfplay.min_games", "selfplay.max_games", [selfplay.min_games, selfplay.max_games]),
            ("window.min_games", "window.max_games", [window.min_games, window.max_games]),
            ("selfplay.opening_plies", "selfplay.max_plies", plies),
        ];
        match bounds.into_iter().find(|(.., [low, high])| low > high) {
            Some((lower, upper, [low, high])) => {
                Err(format!("`{lower}` ({low}) must not be above `{upper}` ({high})"))
            }
            None => Ok(()),
        }
    }

    /// Every value by its dotted key.
    pub(super) fn settings(&self) -> BTreeMap<String, Value> {
        let mut settings = BTreeMap::new();
        for (name, value) in Table::try_from(self).expect("a config is a table") {
            match value {
                Value::Table(section) => settings.extend(
                    section.into_iter().map(|(key, value)| (format!("{name}.{key}"), value)),
                ),
                value => settings.extend([(name, value)]),
            }
        }
        settings
    }
}

/// `value` as a number within a range, or else what the key takes.
fn number(value: &Value, (least, most): (f64, f64), is_whole: bool) -> Result<Value, String> {
    let number = value.as_float().or(value.as_integer().map(|whole| whole as f64));
    match (number.filter(|number| (least..=most).contains(number)), is_whole) {
        (Some(_), true) if value.is_integer() => Ok(value.clone()),
        (Some(number), true) if number.fract() == 0.0 => Ok((number as i64).into()),
        (Some(number), false) => Ok(number.into()),
        (_, true) => Err(format!("a whole number from {least} to {}", most as i64)),
        (_, false) => Err(format!("a number from {least} to {most}")),
    }
}

fn suggestion(unknown: &str, settings: &BTreeMap<String, Key>) -> String {
    if let Some(renamed) = migrate::key_in_format_2(unknown.to_owned()).filter(|it| it != unknown) {
        return format!("it is now called `{renamed}`");
    }
    if let Some((_, instead)) = migrate::GONE.iter().find(|(key, _)| *key == unknown) {
        return format!("it has gone, since {instead}, so leave it out");
    }
    let likeness = |key: &&String| {
        let bare = key.rsplit('.').next().unwrap_or(key);
        strsim::normalized_damerau_levenshtein(unknown, key)
            .max(strsim::normalized_damerau_levenshtein(unknown, bare))
    };
    match settings
        .keys()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
        .filter(|key| likeness(key) > 0.6)
    {
        Some(key) => format!("did you mean `{key}`?"),
        None => "`lasca config` lists the keys".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_file(text: &str) -> Result<Config, ConfigError> {
        let mut overrides = Overrides::default();
        overrides.add_file("my.toml", text)?;
        Config::for_tests(&[]).with(&overrides)
    }

    #[test]
    fn a_bad_setting_is_refused_by_line_and_name() {
        for (text, message) in [
            (
                "\n[selfplay]\nsimulatons = 9",
                "my.toml, line 3: unknown key `selfplay.simulatons`; did you mean `selfplay.simulations`?",
            ),
            (
                "learner.td_lambda = 1.5",
                "line 1: `learner.td_lambda` must be a number from 0 to 1, not 1.5",
            ),
            ("learner.reuse = nan", "`learner.reuse` must be a number"),
            ("learner.batch = 2.5", "`learner.batch` must be a whole number from 1 to 65536"),
            ("rules = 3", "`rules`: unknown variant `3`, expected `classic` or `rejump`"),
            ("network.width = 200", "multiple of 128"),
            ("network.family = 'dense'", "expected one of `sparse`, `tower`, `patterns`"),
            ("selfplay.max_games = 101", "`selfplay.min_games` (400) must not be above"),
            ("format = 3", "upgrade lasca"),
            ("format = 0", "`format` must be 1 or 2"),
            ("gate.max_interval = 2", "it has gone, since a gate is held whenever"),
            ("search.kind = 'uct'", "expected `best-first` or `puct`"),
            ("learner.lookahead = 1", "it is now called `learner.td_lambda`"),
            ("My settings\nseed = 1", "my.toml, line 1: not TOML"),
        ] {
            let error = with_file(text).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }

    /// A reader that counted the lines before each key would take many minutes over this.
    #[test]
    fn a_file_of_very_many_keys_is_refused_at_its_first() {
        let text = String::from_iter((0..200_000).map(|number| format!("key{number} = 1\n")));
        assert!(with_file(&text).unwrap_err().to_string().contains("line 1: unknown key `key0`"));
    }

    #[test]
    fn every_key_refuses_a_negative_value() {
        for key in Config::for_tests(&[]).settings().keys() {
            let error = with_file(&format!("{key} = -1")).unwrap_err().to_string();
            assert!(
                error.contains(key) && error.contains("classic") == (key == "rules"),
                "{error}"
            );
        }
    }

    #[test]
    fn case_dashes_and_line_ends_do_not_matter() {
        let config = with_file("RULES = \"Rejump\"\r\n\r\n[Learner]\r\npolicy-weight = 2\r\n");
        assert_eq!(config, Ok(Config::for_tests(&["rules=rejump", "learner.policy_weight = 2.0"])));
    }

    #[test]
    fn a_file_in_format_1_keeps_puct_and_loses_the_keys_that_have_gone() {
        let stored = with_file("format = 1\nselfplay.max_effort = 9\nlearner.lookahead = 0.5");
        let expected = [&migrate::PUCT_SETTINGS[..], &["learner.td_lambda=0.5"]].concat();
        assert_eq!(stored, Ok(Config::for_tests(&expected)));
    }

    #[test]
    fn a_written_config_reads_back() {
        let config = Config::for_tests(&["seed=9223372036854775807", "learner.learning_rate=1e-6"]);
        for text in [config.to_string(), config.explained()] {
            assert_eq!(Config::from_toml("stored", &text), Ok(config));
        }
    }
}
