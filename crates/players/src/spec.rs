//! PLAYER text, and the players that it makes.

use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use lasca_arena::{EnginePlayer, Participant, Player, RandomPlayer};
use lasca_net::Checkpoint;
use lasca_rules::{Rules, Variant};
use lasca_run::{Config, Generation};
use lasca_search::Limits;
use lasca_store::{fits_in_memory, printable};

use crate::source::{self, Source};
use crate::ugi::{OutsideEngine, ProtocolLog};
use crate::{EngineSpec, Evaluation, Level, PlayerOptions, SearchKind};

/// What `--help` says about PLAYER.
pub const HELP: &str = "\
A PLAYER is builtin (this program's network for the rules in use), builtin-rejump (its network for
rejump), random, alphabeta (the classical baseline), a checkpoint or .safetensors file, a run
directory (its best), DIR@N (its generation N), or ugi:COMMAND (an outside engine). Options follow
commas: search=alphabeta|mcts, nodes=N, movetime=MS, depth=N, level=1..10|easy|medium|hard|max,
threads=N, hash=MB, book=on, name=TEXT, and for an outside engine timeout=MS, margin=MS and
option.NAME=VALUE.";

/// A PLAYER, with its files loaded.
#[derive(Clone, Debug)]
pub struct PlayerSpec {
    /// What results and records call it.
    pub name: String,
    source: Source,
    /// The options after its commas. [`Self::check`] them after a change.
    pub options: PlayerOptions,
    /// Where an outside engine's protocol is recorded.
    pub log: Option<ProtocolLog>,
}

impl PlayerSpec {
    /// Reads PLAYER text, as [`HELP`] describes it.
    pub fn load(text: impl AsRef<OsStr>) -> Result<Self> {
        let (text, lossy) = (text.as_ref(), text.as_ref().to_string_lossy());
        let load = || {
            let (source, options) =
                PlayerOptions::split(text, lossy.starts_with("ugi:"), source::is_on_disk)?;
            let source = Source::load(&source)?.with_context(|| {
                format!("no such run or checkpoint (`lasca train` makes one)\n{HELP}")
            })?;
            let name = printable(options.name.as_deref().unwrap_or(&lossy));
            let spec = Self { name, source, options, log: None };
            spec.check()?;
            if let Source::Outside(command) = &spec.source
                && !spec.options.engine_options().is_empty()
            {
                OutsideEngine::new(command.clone(), &spec, Rules::default(), &Limits::default())
                    .check_options()?;
            }
            anyhow::Ok(spec)
        };
        load().with_context(|| format!("player {}", printable(&lossy)))
    }

    /// A run's candidate of one generation, or else its best. Nothing in the path is taken for an option.
    pub fn of_run(path: &Path, generation: Option<Generation>) -> Result<Self> {
        let (name, source) =
            (printable(&path.to_string_lossy()), Source::of_run(path, generation)?);
        Ok(Self { name, source, options: PlayerOptions::default(), log: None })
    }

    /// A search on an evaluation, with no options.
    pub fn of_evaluation(name: &str, evaluation: Evaluation) -> Self {
        Self {
            name: printable(name),
            source: Source::Search(evaluation),
            options: PlayerOptions::default(),
            log: None,
        }
    }

    /// Refuses options that this player could not honour.
    pub fn check(&self) -> Result<()> {
        if self.options.search == SearchKind::Mcts {
            ensure!(self.checkpoint().is_some(), "search=mcts needs a network");
            ensure!(
                self.options.threads.is_none_or(|threads| threads == 1),
                "search=mcts runs on one thread"
            );
        }
        ensure!(
            self.options.level.is_none() || self.has_search(),
            "only a network or alphabeta has levels"
        );
        ensure!(
            !self.options.uses_book || self.has_search(),
            "only a network or alphabeta can use the book"
        );
        ensure!(
            self.options.engine.is_empty() || matches!(self.source, Source::Outside(_)),
            "only an outside engine takes option.NAME"
        );
        let PlayerOptions { nodes, movetime, depth, hash_mebibytes, .. } = self.options;
        let limits = [nodes.is_some(), movetime.is_some(), depth.is_some()];
        ensure!(
            !matches!(self.source, Source::Outside(_))
                || limits.iter().filter(|&&it| it).count() < 2,
            "UGI gives an engine one limit, so choose one of nodes, movetime and depth"
        );
        if let Some(mebibytes) = hash_mebibytes {
            ensure!(
                fits_in_memory(mebibytes << 20),
                "there is not enough memory for a hash of {mebibytes} MB"
            );
        }
        Ok(())
    }

    /// All that decides how it plays, whatever it is called and wherever its files are. Results that
    /// are added to later store this, so that they never mix two players under one name.
    pub fn identity(&self, variant: Variant) -> String {
        let source = match (&self.source, self.checkpoint_for(variant)) {
            (_, Some(checkpoint)) => format!("network {:08x}", checkpoint.weights.checksum()),
            (Source::Outside(command), _) => format!("engine {:08x}", command.checksum()),
            (Source::Random, _) => "random".to_owned(),
            _ => "alphabeta".to_owned(),
        };
        source + &self.options.playing_options()
    }

    /// Whether it is a network or the classical baseline.
    pub fn has_search(&self) -> bool {
        matches!(self.source, Source::Search(_))
    }

    /// Its network. For `builtin`, that is the classic one.
    pub fn checkpoint(&self) -> Option<&Checkpoint> {
        self.checkpoint_for(Variant::Classic)
    }

    /// Its network under a variant of the rules.
    pub fn checkpoint_for(&self, variant: Variant) -> Option<&Checkpoint> {
        let Source::Search(evaluation) = &self.source else { return None };
        evaluation.trained(variant).map(|trained| &*trained.checkpoint)
    }

    /// The rules that its network was trained under, unless it suits any.
    pub fn rules(&self) -> Option<Rules> {
        let Source::Search(Evaluation::Trained(trained)) = &self.source else { return None };
        Some(trained.checkpoint.rules)
    }

    /// Its search, unless it has none of its own.
    pub fn engine_spec(&self) -> Option<EngineSpec> {
        let Source::Search(evaluation) = self.source.clone() else { return None };
        let PlayerOptions { search: kind, threads, hash_mebibytes, uses_book, .. } = self.options;
        Some(EngineSpec {
            evaluation,
            kind,
            threads,
            hash_bytes: hash_mebibytes.map(|it| it << 20),
            uses_book,
        })
    }

    /// The same player at a level, which takes the place of any limits unless it is its level already.
    #[must_use]
    pub fn at_level(mut self, level: Option<Level>) -> Self {
        if level.is_some() && level != self.options.level {
            self.options =
                PlayerOptions { level, nodes: None, movetime: None, depth: None, ..self.options };
        }
        self
    }

    /// A new player, which keeps within its own limits or else `limits`.
    pub fn player(&self, rules: Rules, limits: &Limits) -> Box<dyn Player> {
        let limits = self.options.limits_or(limits);
        match (&self.source, self.engine_spec(), self.options.level) {
            (Source::Outside(command), ..) => {
                Box::new(OutsideEngine::new(command.clone(), self, rules, &limits))
            }
            (_, None, _) => Box::new(RandomPlayer::default()),
            (_, Some(engine), Some(level)) => Box::new(level.player(&engine, rules, limits)),
            (_, Some(engine), None) => {
                Box::new(EnginePlayer::new(engine.engine(rules, &limits), limits))
            }
        }
    }

    /// It as one of a tournament's participants.
    pub fn participant<'a>(
        &'a self,
        rules: Rules,
        limits: &'a Limits,
        anchor: Option<f64>,
    ) -> Participant<'a> {
        let (name, identity) = (self.name.clone(), self.identity(rules.variant));
        Participant { name, identity, anchor, make: Box::new(move || self.player(rules, limits)) }
    }

    /// Whether both are networks that play with the same options, whose configs differ only by seed,
    /// and of which neither has trained on twice the games of the other.
    pub fn differs_only_by_seed(&self, other: &Self) -> bool {
        let describe = |spec: &Self| {
            let origin = &spec.checkpoint()?.origin;
            Some((Config::from_toml("a checkpoint", &origin.config).ok()?, origin.games))
        };
        self.options.playing_options() == other.options.playing_options()
            && describe(self).zip(describe(other)).is_some_and(|((one, a), (other, b))| {
                one.differs_only_by_seed(&other) && a.max(b) <= 2 * a.min(b)
            })
    }
}
