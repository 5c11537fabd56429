//! End-to-end tests: each runs the real program in a scratch folder.

mod bench;
mod builtin;
mod closing;
mod commands;
mod export;
mod faults;
mod growing;
mod hard_use;
mod play;
mod records;
mod report;
mod scratch;
mod serve;
mod stored;
mod study;
mod sweep;
mod theory;
mod train;
mod ugi;
mod workers;
