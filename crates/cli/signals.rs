use anyhow::Result;
use lasca_search::Stop;

/// Catches Ctrl-C, SIGTERM and SIGHUP, and returns a flag that they set. A process can do this once.
pub(crate) fn catch() -> Result<Stop> {
    let stop = Stop::default();
    let on_signal = stop.clone();
    ctrlc::set_handler(move || on_signal.request())?;
    Ok(stop)
}
