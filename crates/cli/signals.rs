//! Signals that ask the program to finish.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::Result;
use lasca_search::Stop;
use signal_hook::consts::{SIGINT, SIGTERM};

/// Returns a flag that Ctrl-C and SIGTERM set. SIGHUP is left alone, so that `nohup` works.
pub(crate) fn catch() -> Result<Stop> {
    flag_for(&[SIGINT, SIGTERM])
}

/// The same, and also when the terminal is closed.
pub(crate) fn catch_with_hang_up() -> Result<Stop> {
    flag_for(&[
        SIGINT,
        SIGTERM,
        #[cfg(unix)]
        signal_hook::consts::SIGHUP,
    ])
}

fn flag_for(signals: &[c_int]) -> Result<Stop> {
    let flag = Arc::<AtomicBool>::default();
    for &signal in signals {
        signal_hook::flag::register(signal, flag.clone())?;
    }
    Ok(flag.into())
}
