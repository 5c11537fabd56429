//! The Universal Game Interface, from both ends.

mod client;
mod commands;
mod process;
mod server;

pub(crate) use client::{OutsideCommand, OutsideEngine};
pub use commands::{read_go, read_position};
pub use server::serve;
