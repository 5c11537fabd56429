//! PLAYER text, and the engines that it stands for.

mod options;
mod outside;
mod process;
mod source;
pub(crate) mod tensors;
mod trained;

use std::ffi::OsStr;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use lasca_arena::Entrant;
use lasca_files::fits_in_memory;
use lasca_net::Checkpoint;
use lasca_rules::{Rules, Variant};
use lasca_search::Limits;
use lasca_study::{MakePlayer, SearchKind, Searcher};

use crate::output::printable;
pub(crate) use options::{MAX_HASH_MEBIBYTES, PlayerOptions};
use outside::OutsideEngine;
use source::Source;
use trained::Trained;

/// What `--help` says about PLAYER.
pub(crate) const HELP: &str = "\
A PLAYER is builtin (this program's network for the rules in use), builtin-rejump (its network for
rejump), random, alphabeta (the classical baseline), a checkpoint or .safetensors file, a run
directory (its best), DIR@N (its generation N), or ugi:COMMAND (an outside engine). Options follow
commas: search=alphabeta|mcts, nodes=N, movetime=MS, depth=N, level=1..10|easy|medium|hard|max,
threads=N, hash=MB, book=on, timeout=MS, name=TEXT.";

/// A PLAYER, with its files loaded.
#[derive(Clone, Debug)]
pub(crate) struct Contender {
    pub name: String,
    source: Source,
    pub options: PlayerOptions,
}

impl Contender {
    pub(crate) fn load(text: impl AsRef<OsStr>) -> Result<Self> {
        let (text, lossy) = (text.as_ref(), text.as_ref().to_string_lossy());
        let load = || {
            let (source, options) =
                PlayerOptions::split(text, lossy.starts_with("ugi:"), source::is_on_disk)?;
            let source = Source::load(&source)?.with_context(|| {
                format!("no such run or checkpoint (`lasca train` makes one)\n{HELP}")
            })?;
            let name = printable(options.name.as_deref().unwrap_or(&lossy));
            let contender = Self { name, source, options };
            contender.check().map(|()| contender)
        };
        load().with_context(|| format!("player {}", printable(&lossy)))
    }

    /// Refuses options that this player could not honour.
    pub(crate) fn check(&self) -> Result<()> {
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
    pub(crate) fn identity(&self, variant: Variant) -> String {
        let source = match (&self.source, self.checkpoint_for(variant)) {
            (_, Some(checkpoint)) => format!("network {:08x}", checkpoint.weights.checksum()),
            (Source::Outside(command), _) => format!("engine {:08x}", command.checksum()),
            (Source::Random, _) => "random".to_owned(),
            _ => "alphabeta".to_owned(),
        };
        source + &self.options.playing_options()
    }

    pub(crate) fn has_search(&self) -> bool {
        !matches!(self.source, Source::Random | Source::Outside(_))
    }

    /// Its network. For `builtin`, that is the classic one.
    pub(crate) fn checkpoint(&self) -> Option<&Checkpoint> {
        self.checkpoint_for(Variant::Classic)
    }

    pub(crate) fn checkpoint_for(&self, variant: Variant) -> Option<&Checkpoint> {
        self.source.trained(variant).map(|trained| &*trained.checkpoint)
    }

    /// The rules that its network was trained under, unless it suits any.
    pub(crate) fn rules(&self) -> Option<Rules> {
        match &self.source {
            Source::Trained(trained) => Some(trained.checkpoint.rules),
            _ => None,
        }
    }

    /// Its search, unless it has none of its own.
    pub(crate) fn searcher(&self) -> Option<Searcher> {
        let mut searcher = self.has_search().then(Searcher::default)?;
        searcher.network = self.source.trained(Variant::Classic).map(|it| it.network.clone());
        if matches!(self.source, Source::Builtin) {
            searcher.rejump_network = Some(|| &Trained::builtin(Variant::Rejump).network);
        }
        (searcher.kind, searcher.threads) = (self.options.search, self.options.threads);
        searcher.hash_bytes = self.options.hash_mebibytes.map(|mebibytes| mebibytes << 20);
        searcher.uses_book = self.options.uses_book;
        Some(searcher)
    }

    /// It as one side of a match, within its own limits or else `limits`.
    pub(crate) fn entrant(&self, rules: Rules, limits: &Limits) -> Entrant {
        let (limits, timeout) = (self.options.limits_or(limits), self.options.timeout);
        match (self.source.clone(), self.searcher(), self.options.level) {
            (Source::Outside(command), ..) => {
                Entrant::new(move || OutsideEngine::new(command.clone(), rules, &limits, timeout))
            }
            (_, None, _) => Entrant::random(),
            (_, Some(searcher), Some(level)) => {
                Entrant::new(move || level.player(&searcher, rules, limits.clone()))
            }
            (_, Some(searcher), None) => {
                Entrant::engine(limits.clone(), move || searcher.engine(rules, &limits))
            }
        }
    }

    /// It as a session's opponent, whose level can change.
    pub(crate) fn opponent(self) -> MakePlayer {
        Arc::new(move |rules, level, limits| {
            let mut contender = self.clone();
            if let Some(level) = level.filter(|_| level != self.options.level) {
                contender.options.set_level(level);
            }
            contender.entrant(rules, limits).player()
        })
    }
}

/// The engine that gives hints, lines and reviews in a game, whoever the opponent is.
pub(crate) fn adviser() -> Result<Searcher> {
    Contender::load("builtin")?.searcher().context("builtin is a network")
}
