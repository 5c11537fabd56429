//! End-to-end tests: each runs the real program in a scratch folder.

mod bench;
mod closing;
mod commands;
mod export;
mod faults;
mod growing;
mod play;
mod report;
mod scratch;
mod stored;
mod study;
mod train;
mod ugi;
mod workers;
