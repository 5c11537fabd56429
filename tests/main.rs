//! End-to-end tests: each runs the real program in a scratch folder.

mod bench;
mod commands;
mod report;
mod scratch;
mod train;
mod ugi;
