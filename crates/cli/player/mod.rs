//! PLAYER text, and the engines that it stands for.

mod options;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use lasca_arena::Entrant;
use lasca_net::{Checkpoint, Inference, Network};
use lasca_rules::Rules;
use lasca_search::{
    AlphaBeta, AlphaBetaSettings, Classical, Engine, Limits, TreeEngine, TreeSettings,
};
use lasca_train::{Generation, Run, read_stored};

use crate::output::printable;
use crate::ugi::{OutsideCommand, OutsideEngine};
pub(crate) use options::{MAX_HASH_MEBIBYTES, MAX_MILLISECONDS, PlayerOptions, SearchKind};

/// What `--help` says about PLAYER.
pub(crate) const HELP: &str = "\
A PLAYER is random, alphabeta (the classical baseline), a checkpoint file, a run directory (its
best), DIR@N (its generation N), or ugi:COMMAND (an outside engine). Options follow commas:
search=alphabeta|mcts, nodes=N, movetime=MS, depth=N, threads=N, hash=MB, timeout=MS, name=TEXT.";

/// A PLAYER, with its files loaded.
#[derive(Clone, Debug)]
pub(crate) struct Contender {
    pub name: String,
    pub brain: Brain,
    pub options: PlayerOptions,
}

#[derive(Clone, Debug)]
pub(crate) enum Brain {
    Random,
    Classical,
    Trained(Box<Checkpoint>, Network),
    Outside(OutsideCommand),
}

impl Contender {
    pub(crate) fn load(text: &str) -> Result<Self> {
        let load = || {
            let (source, options) = PlayerOptions::split(text, text.starts_with("ugi:"), |rest| {
                Path::new(rest).exists()
            })?;
            let brain = Brain::load(source)?;
            let name = printable(options.name.as_deref().unwrap_or(text));
            let contender = Self { name, brain, options };
            contender.check().map(|()| contender)
        };
        load().with_context(|| format!("player {}", printable(text)))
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
        Ok(())
    }

    pub(crate) fn checkpoint(&self) -> Option<&Checkpoint> {
        match &self.brain {
            Brain::Trained(checkpoint, _) => Some(checkpoint),
            _ => None,
        }
    }

    /// The rules that its network was trained under.
    pub(crate) fn rules(&self) -> Option<Rules> {
        self.checkpoint().map(|checkpoint| checkpoint.rules)
    }

    /// Its search, sized for `limits` and reporting so many lines, unless it has none of its own.
    pub(crate) fn engine(
        &self,
        rules: Rules,
        limits: &Limits,
        lines: usize,
    ) -> Option<Box<dyn Engine>> {
        let mut settings = AlphaBetaSettings::for_limits(limits);
        let mut tree_settings = TreeSettings::default();
        (settings.threads, settings.lines) = (self.options.threads.unwrap_or(1), lines);
        if let Some(mebibytes) = self.options.hash_mebibytes {
            (settings.table_bytes, tree_settings.tree_bytes) = (mebibytes << 20, mebibytes << 20);
        }
        Some(match (&self.brain, self.options.search) {
            (Brain::Random | Brain::Outside(_), _) => return None,
            (Brain::Classical, _) => Box::new(AlphaBeta::new(rules, Classical, settings)),
            (Brain::Trained(_, network), SearchKind::AlphaBeta) => {
                Box::new(AlphaBeta::new(rules, Inference::new(network.clone(), rules), settings))
            }
            (Brain::Trained(_, network), SearchKind::Mcts) => Box::new(
                TreeEngine::new(rules, Inference::new(network.clone(), rules), tree_settings)
                    .with_lines(lines),
            ),
        })
    }

    /// It as one side of a match, within its own limits or else `limits`.
    pub(crate) fn entrant(&self, rules: Rules, limits: &Limits) -> Entrant {
        let (contender, limits) = (self.clone(), self.options.limits_or(limits));
        match self.brain.clone() {
            Brain::Random => Entrant::random(),
            Brain::Outside(command) => Entrant::new(move || {
                OutsideEngine::new(command.clone(), rules, &limits, contender.options.timeout)
            }),
            _ => Entrant::engine(limits.clone(), move || {
                contender.engine(rules, &limits, 1).expect("it has a search")
            }),
        }
    }
}

impl Brain {
    pub(crate) fn trained(checkpoint: Checkpoint) -> Self {
        let network = Network::new(&checkpoint.weights);
        Self::Trained(Box::new(checkpoint), network)
    }

    fn load(source: &str) -> Result<Self> {
        if let Some(command) = source.strip_prefix("ugi:") {
            return Ok(Self::Outside(OutsideCommand::parse(command)?));
        }
        let path = Path::new(source);
        let numbered = source
            .rsplit_once('@')
            .and_then(|(run, number)| Some((Path::new(run), Generation(number.parse().ok()?))));
        let file = match (source, numbered) {
            ("random", _) => return Ok(Self::Random),
            ("alphabeta", _) => return Ok(Self::Classical),
            _ if path.is_dir() => Run::open(path)?.checkpoint(None)?,
            _ if path.exists() => path.to_owned(),
            (_, Some((run, generation))) => Run::open(run)?.checkpoint(Some(generation))?,
            _ => bail!("no such run or checkpoint (`lasca train` makes one)\n{HELP}"),
        };
        Ok(Self::trained(read_stored(&file)?))
    }
}
