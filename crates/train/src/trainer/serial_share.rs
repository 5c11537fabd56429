//! Measuring how much of a generation only one thread can do.

use std::time::Instant;

use anyhow::{Result, bail};
use cpu_time::ProcessTime;
use lasca_net::Checkpoint;
use lasca_run::Overrides;
use lasca_search::Stop;
use rayon::ThreadPoolBuilder;

use super::generation::Sides;
use super::{Halt, Setup, Trainer};

/// The cores whose settings are measured.
const CORES: usize = 16;

/// Runs a whole generation of so many `games` on two threads, files and gate included, and returns
/// the time in which only one of them worked, as a share of all the work.
///
/// It errs high: the two sides run in turn, and a wait for the disk or for a core counts too.
pub(crate) fn serial_share(start: &Checkpoint, games: u64) -> Result<f64> {
    let (folder, stop, mut overrides) =
        (tempfile::tempdir()?, Stop::default(), Overrides::default());
    for key in ["selfplay.min_games", "selfplay.max_games"] {
        overrides.add_assignment(&format!("{key}={games}"))?;
    }
    let setup =
        Setup { init: Some((String::new(), start.clone())), cores: CORES, ..Setup::default() };
    let measure = || {
        let mut trainer = Trainer::open(folder.path(), &overrides, setup)?;
        // The first generation has costs that a run pays once, such as allocating the learner's workspace.
        trainer.try_advance(Sides::Together, &stop, &|_| {})?;
        let (wall, cpu) = (Instant::now(), ProcessTime::now());
        trainer.try_advance(Sides::InTurn, &stop, &|_| {})?;
        let (wall, cpu) = (wall.elapsed().as_secs_f64(), cpu.elapsed().as_secs_f64());
        Ok(((2.0 * wall - cpu) / cpu).clamp(0.0, 1.0))
    };
    match ThreadPoolBuilder::new().num_threads(2).build()?.install(measure) {
        Ok(share) => Ok(share),
        Err(Halt::Failed(cause)) => Err(cause.into()),
        Err(Halt::Stopped) => bail!("the measurement was stopped"),
    }
}
