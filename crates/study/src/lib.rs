//! Playing and studying Lasca, with no screen: analysis, reviews, puzzles and a game in progress.
//!
//! A [`Session`] is a state machine. [`Session::apply`] takes an [`Action`] and returns the
//! [`Effect`]s that its host must carry out, and [`Session::view`] is all that a screen draws.
//! Nothing here touches a file, a thread or the system clock.
//!
//! ```
//! use lasca_rules::{GameTree, Position, Rules};
//! use lasca_study::{Action, Command, Session, Setup};
//!
//! let mut session = Session::new(GameTree::new(Rules::default(), Position::start()), Setup::default());
//! session.apply(Action::Command(Command::Type("c3-d4".to_owned())));
//! assert_eq!(session.view().status, "Black must capture.");
//! ```

mod analyser;
pub mod app;
mod engines;
mod puzzle;
mod review;
mod session;
mod tutorial;
pub mod wording;

pub use analyser::Analyser;
pub use engines::{Answer, Engines, Task};
pub use puzzle::{Attempted, Credit, Defence, Progress, Puzzle, Theme};
pub use review::{Mistake, REVIEW_NODES, Review};
pub use session::view;
pub use session::{Action, Command, Effect, News, Opponent, RequestId, Sequel, Session, Setup};
pub use tutorial::{Feedback, LESSONS, Lesson};
