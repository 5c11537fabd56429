use lasca_net::{Family, Inference, Network};
use lasca_rules::{Rules, Variant};
use lasca_search::{
    AlphaBeta, AlphaBetaSettings, Classical, Engine, Limits, Memoised, ShortSighted, TreeEngine,
    TreeKind, TreeSettings,
};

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

/// An evaluation and a search, from which engines are made. The default is the classical baseline.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Searcher {
    /// Without one, the evaluation is the classical one and the search is alpha-beta.
    pub network: Option<Network>,
    /// Gives the network that takes the place of `network` under the `rejump` rules. It is called
    /// only under those, so it can put off loading until then.
    pub rejump_network: Option<fn() -> &'static Network>,
    /// The search.
    pub kind: SearchKind,
    /// Alpha-beta's threads, if more than one.
    pub threads: Option<usize>,
    /// The size of the table or the tree, if not the one that suits the limits.
    pub hash_bytes: Option<usize>,
    /// Whether it plays from the built-in atlas, under the rules that the atlas is of.
    pub uses_book: bool,
}

impl Searcher {
    /// A new engine, sized for `limits`.
    pub fn engine(&self, rules: Rules, limits: &Limits) -> Box<dyn Engine> {
        let engine = self.searching(rules, limits);
        match self.uses_book.then(Atlas::builtin).filter(|atlas| atlas.rules() == rules) {
            Some(atlas) => Box::new(WithBook { atlas, engine }),
            None => engine,
        }
    }

    fn searching(&self, rules: Rules, limits: &Limits) -> Box<dyn Engine> {
        let mut settings = AlphaBetaSettings::for_limits(limits);
        settings.threads = self.threads.unwrap_or(1);
        settings.table_bytes = self.hash_bytes.unwrap_or(settings.table_bytes);
        let Some(network) = self.network_for(rules) else {
            return Box::new(AlphaBeta::new(rules, Classical, settings));
        };
        let inference = Inference::new(network.clone(), rules);
        let mut tree = TreeSettings::new(match (self.kind, network.shape().family()) {
            (SearchKind::AlphaBeta, _) => {
                return Box::new(AlphaBeta::new(rules, inference, settings));
            }
            (SearchKind::Mcts, Family::Sparse | Family::Patterns) => TreeKind::BestFirst,
            // A tower's evaluations cost too much to spend one on every move.
            (SearchKind::Mcts, _) => TreeKind::Puct,
        });
        tree.tree_bytes = self.hash_bytes.unwrap_or(tree.tree_bytes);
        Box::new(TreeEngine::new(rules, Memoised::new(rules, inference), tree))
    }

    pub(crate) fn short_sighted(&self, rules: Rules) -> Box<dyn Engine> {
        match self.network_for(rules) {
            Some(network) => {
                Box::new(ShortSighted::new(rules, Inference::new(network.clone(), rules)))
            }
            None => Box::new(ShortSighted::new(rules, Classical)),
        }
    }

    fn network_for(&self, rules: Rules) -> Option<&Network> {
        let rejump = self.rejump_network.filter(|_| rules.variant == Variant::Rejump);
        rejump.map(|load| load()).or(self.network.as_ref())
    }
}
