use lasca_arena::MAX_PLIES;
use lasca_rules::{Outcome, Position};
use lasca_run::Config;
use lasca_search::Tree;

use crate::driver::PausableGame;

/// A game between two candidates, each of which plays the best move of its own tree.
pub(super) struct GateGame<'a> {
    config: &'a Config,
    /// By colour.
    trees: [Tree; 2],
    /// The candidate that plays White.
    white: usize,
    plies: usize,
    is_searching: bool,
}

impl<'a> GateGame<'a> {
    pub(super) fn new(config: &'a Config, opening: Position, white: usize) -> Self {
        let tree = || Tree::new(config.rules(), config.tree_settings(), opening);
        Self { config, trees: [tree(), tree()], white, plies: 0, is_searching: false }
    }

    fn position(&self) -> &Position {
        self.trees[0].position()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.config.rules().outcome(self.position())
    }
}

impl PausableGame for GateGame<'_> {
    type Output = Outcome;

    fn advance(&mut self) -> Option<usize> {
        let (variant, simulations) = (self.config.rules().variant, self.config.gate.simulations);
        while self.is_searching || (self.outcome().is_none() && self.plies < MAX_PLIES) {
            let played = if self.is_searching {
                if self.tree().find_leaves(simulations) {
                    return Some(self.white ^ self.position().mover().index());
                }
                self.is_searching = false;
                self.tree().best_move().expect("the root is expanded").played
            } else if let [forced] = self.position().legal_moves(variant)[..] {
                forced
            } else {
                self.is_searching = true;
                continue;
            };
            self.trees.iter_mut().for_each(|tree| tree.advance(played));
            self.plies += 1;
        }
        None
    }

    fn tree(&mut self) -> &mut Tree {
        &mut self.trees[self.position().mover().index()]
    }

    fn finish(self) -> Outcome {
        self.outcome().unwrap_or(Outcome::Draw)
    }
}
