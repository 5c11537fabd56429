//! Paired matches between Lasca players, with Elo ratings and sequential tests.
//!
//! ```
//! use std::ops::ControlFlow;
//! use lasca_arena::{Arena, Entrant, random_openings};
//! use lasca_rules::Rules;
//! use lasca_search::Seed;
//!
//! let openings = random_openings(Rules::default(), Seed(1), 10, |_| true);
//! let arena = Arena::new(Rules::default(), &openings, Seed(1));
//! let tally = arena.play([&Entrant::random(), &Entrant::random()], |_, _| ControlFlow::Continue(()));
//! assert_eq!(tally.score(), 0.5);
//! ```

mod arena;
mod openings;
mod player;
mod ratings;
mod sprt;
mod tally;

pub use arena::{Arena, MAX_PLIES, Pair, PlayedGame};
pub use openings::{Openings, balanced_openings, random_openings};
pub use player::{Entrant, Forfeit, Player};
pub use ratings::{Meeting, ratings};
pub use sprt::{Decision, Sprt};
pub use tally::{Rating, Tally};
