//! Everyone who can play Lasca: the built-in networks, a run's checkpoints, the classical baseline,
//! weaker levels of those, and outside engines.
//!
//! A [`PlayerSpec`] is loaded from the text that the command line calls PLAYER, and makes any number
//! of [players](lasca_arena::Player). An [`EngineSpec`] is its search alone, for analysis.

mod assets;
mod atlas;
mod engine;
mod level;
mod opinion;
mod options;
mod source;
mod spec;
pub mod tensors;
mod trained;
pub mod ugi;

pub use assets::Asset;
pub use atlas::{Atlas, NAMED_OPENINGS, opening_name};
pub use engine::{EngineSpec, Evaluation, SearchKind};
pub use level::{Level, UnknownLevel};
pub use opinion::Opinion;
pub use options::{MAX_THREADS, PlayerOptions, milliseconds};
pub use spec::{HELP, PlayerSpec};
pub use trained::Trained;
