//! The options that follow a PLAYER's name, after commas.

use std::ffi::{OsStr, OsString};
use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use lasca_search::Limits;
use lasca_store::printable;

use crate::source::split_last;
use crate::{Level, SearchKind};

const KEYS: [&str; 12] = [
    "search",
    "nodes",
    "movetime",
    "depth",
    "level",
    "threads",
    "hash",
    "book",
    "timeout",
    "margin",
    "option.NAME",
    "name",
];

/// The options that apply to an outside engine from outside, besides its own.
const RUNNER_KEYS: [&str; 8] =
    ["nodes", "movetime", "depth", "threads", "hash", "timeout", "margin", "name"];
const ENGINE_PREFIX: &str = "option.";

/// The most threads that anything may be given.
pub const MAX_THREADS: u16 = 1024;
pub(crate) const MAX_HASH_MEBIBYTES: u64 = 4096;

/// A player's options.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PlayerOptions {
    pub(crate) search: SearchKind,
    pub(crate) nodes: Option<u64>,
    pub(crate) movetime: Option<Duration>,
    pub(crate) depth: Option<u8>,
    /// How far below full strength it plays.
    pub level: Option<Level>,
    /// Alpha-beta's threads.
    pub threads: Option<usize>,
    pub(crate) hash_mebibytes: Option<usize>,
    pub(crate) uses_book: bool,
    /// How long an outside engine may be silent, beyond its time for the move.
    pub(crate) timeout: Option<Duration>,
    /// How far it may overrun that time in a match.
    pub(crate) margin: Option<Duration>,
    /// Its own options, by name.
    pub(crate) engine: Vec<(String, String)>,
    pub(crate) name: Option<String>,
}

impl PlayerOptions {
    /// Takes the options off the end of `text`, until what is left satisfies `is_whole`.
    /// With `is_command`, a key that only the engine could honour is taken to be part of the command.
    pub(super) fn split(
        text: &OsStr,
        is_command: bool,
        is_whole: impl Fn(&OsStr) -> bool,
    ) -> Result<(OsString, Self)> {
        let (mut text, mut assignments) = (text.to_owned(), Vec::new());
        while !is_whole(&text)
            && let Some((rest, option)) = split_last(&text, ",")
            && let Some((key, value)) = option.split_once('=')
            && (!is_command
                || engine_option(key).is_some()
                || RUNNER_KEYS.iter().any(|known| known.eq_ignore_ascii_case(key.trim())))
        {
            assignments.push((key.to_owned(), value.to_owned()));
            text = rest;
        }
        let mut options = Self::default();
        assignments.into_iter().rev().try_for_each(|(key, value)| options.set(&key, &value))?;
        Ok((text, options))
    }

    pub(crate) fn set(&mut self, key: &str, value: &str) -> Result<()> {
        if let Some(name) = engine_option(key) {
            self.engine.push((printable(name), printable(value.trim())));
            return Ok(());
        }
        let (key, value) = (key.trim().to_lowercase(), value.trim());
        let number = |range: RangeInclusive<u64>| {
            let within = value.parse().ok().filter(|number| range.contains(number));
            within.ok_or_else(|| {
                anyhow!(
                    "{key} must be a whole number from {} to {}, not {value:?}",
                    range.start(),
                    range.end()
                )
            })
        };
        match (key.as_str(), value.to_lowercase().as_str()) {
            ("search", "alphabeta") => self.search = SearchKind::AlphaBeta,
            ("search", "mcts") => self.search = SearchKind::Mcts,
            ("search", _) => bail!("search must be alphabeta or mcts, not {value:?}"),
            ("nodes", _) => self.nodes = Some(number(1..=1_000_000_000_000)?),
            ("movetime", _) => self.movetime = Some(milliseconds(value).context("movetime")?),
            ("depth", _) => self.depth = Some(number(1..=100)? as u8),
            ("level", _) => self.level = Some(value.parse()?),
            ("threads", _) => self.threads = Some(number(1..=MAX_THREADS.into())? as usize),
            ("hash", _) => self.hash_mebibytes = Some(number(1..=MAX_HASH_MEBIBYTES)? as usize),
            ("book", "on" | "true") => self.uses_book = true,
            ("book", "off" | "false") => self.uses_book = false,
            ("book", _) => bail!("book must be on or off, not {value:?}"),
            ("timeout", _) => self.timeout = Some(milliseconds(value).context("timeout")?),
            ("margin", _) => self.margin = Some(Duration::from_millis(number(0..=86_400_000)?)),
            ("name", _) => self.name = Some(value.to_owned()),
            _ => bail!("unknown option `{key}`; the options are {}", KEYS.join(", ")),
        }
        Ok(())
    }

    /// Those that affect its moves, as they are written after a name.
    pub(super) fn playing_options(&self) -> String {
        let given = [
            ("search", (self.search == SearchKind::Mcts).then(|| "mcts".to_owned())),
            ("nodes", self.nodes.map(|nodes| nodes.to_string())),
            ("movetime", self.movetime.map(|time| time.as_millis().to_string())),
            ("depth", self.depth.map(|depth| depth.to_string())),
            ("level", self.level.map(|level| level.number().to_string())),
            ("threads", self.threads.map(|threads| threads.to_string())),
            ("hash", self.hash_mebibytes.map(|size| size.to_string())),
            ("book", self.uses_book.then(|| "on".to_owned())),
        ];
        let own = self.engine.iter().map(|(name, value)| format!(",{ENGINE_PREFIX}{name}={value}"));
        given
            .into_iter()
            .filter_map(|(key, value)| Some(format!(",{key}={}", value?)))
            .chain(own)
            .collect()
    }

    /// Those that an outside engine is sent, by the names that UGI has for them.
    pub(crate) fn engine_options(&self) -> Vec<(&str, String)> {
        let usual = [("Hash", self.hash_mebibytes), ("Threads", self.threads)];
        let usual = usual.into_iter().filter_map(|(name, value)| Some((name, value?.to_string())));
        usual
            .chain(self.engine.iter().map(|(name, value)| (name.as_str(), value.clone())))
            .collect()
    }

    /// Whether it has a limit of its own, apart from any level.
    pub fn has_limits(&self) -> bool {
        self.nodes.is_some() || self.movetime.is_some() || self.depth.is_some()
    }

    /// The player's own limits if it has any, else its level's, else those that the command gives.
    pub fn limits_or(&self, given: &Limits) -> Limits {
        let Self { nodes, movetime: time, depth, .. } = *self;
        let own =
            Some(Limits { nodes, time, depth, ..Limits::default() }).filter(|_| self.has_limits());
        let own = own.or(self.level.map(Level::limits));
        own.map_or_else(|| given.clone(), |own| Limits { stop: given.stop.clone(), ..own })
    }
}

/// The name in a key such as `option.Contempt`.
fn engine_option(key: &str) -> Option<&str> {
    let (prefix, name) = key.trim().split_at_checked(ENGINE_PREFIX.len())?;
    prefix.eq_ignore_ascii_case(ENGINE_PREFIX).then_some(name)
}

/// Reads a time for a move, which can be up to a day.
pub fn milliseconds(text: &str) -> Result<Duration> {
    let within = text.parse().ok().filter(|milliseconds| (1..=86_400_000).contains(milliseconds));
    within
        .map(Duration::from_millis)
        .context("give a whole number of milliseconds, from 1 to 86400000")
}
