//! The Universal Game Interface, from both ends.

mod client;
mod commands;
#[cfg(not(target_family = "wasm"))]
mod info;
mod log;
mod process;
#[cfg(not(target_family = "wasm"))]
mod server;

pub(crate) use client::{OutsideCommand, OutsideEngine};
pub use commands::{read_go, read_position};
pub use log::ProtocolLog;
#[cfg(not(target_family = "wasm"))]
pub use server::serve;
