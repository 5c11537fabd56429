//! What the browser app's pages ask and are told, wherever the games are kept. A shell adds the
//! storage and the threads.

mod catalogue;
mod games;
mod table;

pub use catalogue::{
    About, BUILTIN, FILE_PREFIX, Opponents, PositionView, PuzzleList, RUN_PREFIX, opponent_name,
};
pub use games::{
    GameId, GameSummary, ListedGame, NewGame, Seat, is_next_turn, list_games, renamed,
};
pub use table::{GameRecord, Order, Presenter, Snapshot, State, Topic, notice_for, setup_for};
