//! PLAYER text, and the engines that it stands for.

mod options;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use lasca_arena::Entrant;
use lasca_net::{Checkpoint, Family, Inference, Network, Stored};
use lasca_rules::Rules;
use lasca_search::{
    AlphaBeta, AlphaBetaSettings, Classical, Engine, Limits, Tactical, TreeEngine, TreeSettings,
};
use lasca_train::{Generation, Run, read_stored};

use crate::level::Levelled;
use crate::output::printable;
use crate::ugi::{OutsideCommand, OutsideEngine};
pub(crate) use options::{MAX_HASH_MEBIBYTES, PlayerOptions, SearchKind};

/// `scripts/train-builtin.sh` replaces it.
const BUILTIN: &[u8] = include_bytes!("builtin.ckpt");

/// What `--help` says about PLAYER.
pub(crate) const HELP: &str = "\
A PLAYER is builtin (the network in this program), random, alphabeta (the classical baseline), a
checkpoint file, a run directory (its best), DIR@N (its generation N), or ugi:COMMAND (an outside
engine). Options follow commas: search=alphabeta|mcts, nodes=N, movetime=MS, depth=N,
level=easy|medium|hard|max, threads=N, hash=MB, timeout=MS, name=TEXT.";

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
    Trained(Arc<Checkpoint>, Network),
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
        ensure!(
            self.options.level.is_none() || self.has_search(),
            "only a network or alphabeta has levels"
        );
        Ok(())
    }

    pub(crate) fn has_search(&self) -> bool {
        matches!(self.brain, Brain::Classical | Brain::Trained(..))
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

    /// Its search, sized for `limits`, unless it has none of its own.
    pub(crate) fn engine(&self, rules: Rules, limits: &Limits) -> Option<Box<dyn Engine>> {
        let mut settings = AlphaBetaSettings::for_limits(limits);
        let mut tree_settings = TreeSettings::default();
        settings.threads = self.options.threads.unwrap_or(1);
        if let Some(mebibytes) = self.options.hash_mebibytes {
            (settings.table_bytes, tree_settings.tree_bytes) = (mebibytes << 20, mebibytes << 20);
        }
        Some(match (&self.brain, self.options.search) {
            (Brain::Random | Brain::Outside(_), _) => return None,
            (Brain::Classical, _) => Box::new(AlphaBeta::new(rules, Classical, settings)),
            (Brain::Trained(_, network), SearchKind::AlphaBeta) => {
                Box::new(AlphaBeta::new(rules, Inference::new(network.clone(), rules), settings))
            }
            (Brain::Trained(_, network), SearchKind::Mcts) => {
                let inference = Inference::new(network.clone(), rules);
                match network.shape().family() {
                    Family::Sparse | Family::Patterns => Box::new(TreeEngine::new(
                        rules,
                        Tactical::new(rules, inference),
                        tree_settings,
                    )),
                    // A tower's evaluations cost far more than the tree's nodes do.
                    _ => Box::new(TreeEngine::new(rules, inference, tree_settings)),
                }
            }
        })
    }

    /// It as one side of a match, within its own limits or else `limits`.
    pub(crate) fn entrant(&self, rules: Rules, limits: &Limits) -> Entrant {
        let (Self { brain, options, .. }, limits) = (self.clone(), self.options.limits_or(limits));
        let (contender, sized_for) = (self.clone(), limits.clone());
        let engine = move || contender.engine(rules, &sized_for).expect("it has a search");
        match (brain, options.level) {
            (Brain::Random, _) => Entrant::random(),
            (Brain::Outside(command), _) => Entrant::new(move || {
                OutsideEngine::new(command.clone(), rules, &limits, options.timeout)
            }),
            (_, Some(level)) => {
                Entrant::new(move || Levelled::new(level, limits.clone(), engine()))
            }
            (_, None) => Entrant::engine(limits, engine),
        }
    }
}

impl Brain {
    fn trained(checkpoint: Checkpoint) -> Self {
        let network = Network::new(&checkpoint.weights);
        Self::Trained(Arc::new(checkpoint), network)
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
            ("builtin", _) => return Ok(Self::trained(Checkpoint::from_bytes(BUILTIN)?)),
            ("alphabeta", _) => return Ok(Self::Classical),
            _ if path.is_dir() => Run::open(path)?.checkpoint(None)?,
            _ if path.exists() => path.to_owned(),
            (_, Some((run, generation))) => Run::open(run)?.checkpoint(Some(generation))?,
            _ => bail!("no such run or checkpoint (`lasca train` makes one)\n{HELP}"),
        };
        Ok(Self::trained(read_stored(&file)?))
    }
}
