//! Monte Carlo tree search and alpha-beta for Lasca, over any evaluator.
//!
//! [`Tree`] hands out leaves and takes their evaluations back, so that its caller decides how they
//! are evaluated. [`TreeEngine`] and [`AlphaBeta`] are ready-made [`Engine`]s.
//!
//! ```
//! use lasca_rules::Rules;
//! use lasca_search::{AlphaBeta, Classical, Engine, Limits};
//!
//! let mut engine = AlphaBeta::new(Rules::default(), Classical, Default::default());
//! let analysis = engine.think(&"c3w d4b".parse()?, &Limits::nodes(100), &mut |_| {});
//! assert_eq!(analysis.best_move().unwrap().to_string(), "c3xe5");
//! # Ok::<(), lasca_rules::PositionError>(())
//! ```

mod alphabeta;
mod cache;
mod classical;
mod engine;
mod evaluator;
mod limits;
mod memoised;
mod proving;
mod seed;
mod short_sighted;
mod solver;
mod stand_pat;
mod tree;
mod value;

pub use alphabeta::{AlphaBeta, AlphaBetaSettings};
pub use classical::Classical;
pub use engine::{Analysis, Engine, Line};
pub use evaluator::{DRAW_HORIZON, Evaluator, Scorer, draw_horizon};
pub use limits::{Limits, Stop};
pub use memoised::Memoised;
pub use proving::Proving;
pub use seed::{Rng, Seed};
pub use short_sighted::ShortSighted;
pub use solver::{Solution, can_force_win, solve};
pub use tree::{Leaf, RootMove, SideNode, Tree, TreeEngine, TreeKind, TreeSettings};
pub use value::{Score, Value};
