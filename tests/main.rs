//! End-to-end tests: each runs the real program in a scratch folder.

mod bench;
mod commands;
mod play;
mod report;
mod scratch;
mod study;
mod train;
mod ugi;
