//! Openings, paired matches and tournaments between Lasca players, and all of their statistics.
//!
//! ```
//! use std::ops::ControlFlow;
//! use lasca_arena::{Arena, MakePlayer, Openings, RandomPlayer};
//! use lasca_rules::Rules;
//! use lasca_search::Seed;
//!
//! let openings = Openings::random(Rules::default(), Seed(1), 10, |_| true);
//! let random: MakePlayer = Box::new(|| Box::new(RandomPlayer::default()));
//! let arena = Arena::new(Rules::default(), &openings, Seed(1));
//! assert_eq!(arena.play([&random, &random], |_, _| ControlFlow::Continue(())).score(), 0.5);
//! ```

mod arena;
mod clock;
mod game_log;
pub mod ladder;
mod openings;
mod player;
pub mod positions;
mod standings;
mod statistics;
mod thought;
mod tournament;

pub use arena::{Arena, MAX_PLIES, Pair, PlayedGame};
pub use clock::{Clock, TimeControl, UnreadableClock, read_time};
pub use game_log::GameLog;
pub use openings::Openings;
pub use player::{EnginePlayer, Forfeit, MakePlayer, Player, RandomPlayer, searcher};
pub use standings::{ForfeitResult, MatchResult, PlayerResult, SprtResult, Standings};
pub use statistics::{Comparison, Decision, Meeting, Rating, Spread, Sprt, Tally, group, ratings};
pub use thought::{MoveTimes, ReportedScore, Thought, TimedThought};
pub use tournament::{Participant, Tournament};
