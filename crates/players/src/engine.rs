use lasca_net::Inference;
use lasca_rules::{Rules, Variant};
use lasca_search::{
    AlphaBeta, AlphaBetaSettings, Classical, Engine, Limits, Memoised, ShortSighted, TreeEngine,
    TreeKind, TreeSettings,
};

use crate::Trained;
use crate::atlas::{Atlas, WithBook};

/// The search that a network plays with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SearchKind {
    /// The stronger at equal time.
    #[default]
    AlphaBeta,
    /// Monte Carlo tree search, as in self-play.
    Mcts,
}

/// What scores a search's positions.
#[derive(Clone, Debug, Default)]
pub enum Evaluation {
    /// The fixed baseline, which only alpha-beta can use.
    #[default]
    Classical,
    /// The built-in network for the rules in use.
    Builtin,
    /// One network, whatever the rules.
    Trained(Trained),
}

impl Evaluation {
    /// Its network under a variant of the rules, if it has one.
    pub fn trained(&self, variant: Variant) -> Option<&Trained> {
        match self {
            Self::Classical => None,
            Self::Builtin => Some(Trained::builtin(variant)),
            Self::Trained(trained) => Some(trained),
        }
    }
}

/// An evaluation and a search, from which engines are made. The default is the classical baseline.
#[derive(Clone, Debug, Default)]
pub struct EngineSpec {
    /// The evaluation.
    pub evaluation: Evaluation,
    /// The search.
    pub kind: SearchKind,
    /// Alpha-beta's threads, if more than one.
    pub threads: Option<usize>,
    /// The size of the table or the tree, if not the one that suits the limits.
    pub hash_bytes: Option<usize>,
    /// Whether it plays from the built-in atlas, under the rules that the atlas is of.
    pub uses_book: bool,
}

impl EngineSpec {
    /// Alpha-beta on the built-in networks.
    pub fn builtin() -> Self {
        Self { evaluation: Evaluation::Builtin, ..Self::default() }
    }

    /// A new engine, sized for `limits`.
    pub fn engine(&self, rules: Rules, limits: &Limits) -> Box<dyn Engine> {
        let engine = self.searching(rules, limits);
        match self.uses_book.then(Atlas::builtin).filter(|atlas| atlas.rules() == rules) {
            Some(atlas) => Box::new(WithBook { atlas, engine }),
            None => engine,
        }
    }

    /// The built-in atlas, if it is of these rules and was made by this evaluation. It then holds what
    /// a far longer search would find.
    pub fn own_atlas(&self, rules: Rules) -> Option<&'static Atlas> {
        let is_own = matches!(self.evaluation, Evaluation::Builtin) && rules == Rules::default();
        is_own.then(Atlas::builtin)
    }

    fn searching(&self, rules: Rules, limits: &Limits) -> Box<dyn Engine> {
        let mut settings = AlphaBetaSettings::for_limits(limits);
        settings.threads = self.threads.unwrap_or(1);
        settings.table_bytes = self.hash_bytes.unwrap_or(settings.table_bytes);
        let Some(Trained { network, .. }) = self.evaluation.trained(rules.variant) else {
            return Box::new(AlphaBeta::new(rules, Classical, settings));
        };
        let inference = Inference::new(network.clone(), rules);
        let mut tree = TreeSettings::new(match self.kind {
            SearchKind::AlphaBeta => return Box::new(AlphaBeta::new(rules, inference, settings)),
            SearchKind::Mcts if network.shape().family().needs_batches() => TreeKind::Puct,
            SearchKind::Mcts => TreeKind::BestFirst,
        });
        tree.tree_bytes = self.hash_bytes.unwrap_or(tree.tree_bytes);
        Box::new(TreeEngine::new(rules, Memoised::new(rules, inference), tree))
    }

    /// An engine that stops at its depth even in the middle of an exchange.
    pub fn short_sighted(&self, rules: Rules) -> Box<dyn Engine> {
        match self.evaluation.trained(rules.variant) {
            Some(it) => {
                Box::new(ShortSighted::new(rules, Inference::new(it.network.clone(), rules)))
            }
            None => Box::new(ShortSighted::new(rules, Classical)),
        }
    }
}
