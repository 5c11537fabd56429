//! Who takes part.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;

use anyhow::{Result, ensure};
use lasca_arena::ladder::{RUNGS, Rung};
use lasca_players::PlayerSpec;
use lasca_report::best_at_half_time;
use lasca_run::{Generation, Run};

const MAX_PLAYERS: usize = 64;
/// A run is sampled at the ends of so many equal parts of its generations.
const PARTS: usize = 5;
const QUICK_RUNGS: usize = 6;

pub(super) struct Field {
    pub specs: Vec<PlayerSpec>,
    /// For each, its rating if that is fixed.
    pub anchors: Vec<Option<f64>>,
    /// Only for a run alone: its best at half its time, if it had one by then, and its best now.
    pub doubling: Option<(Option<usize>, usize)>,
}

impl Field {
    /// The players as named, with the last at 0 Elo; or one run's checkpoints and the ladder.
    pub(super) fn load(players: &[OsString]) -> Result<Self> {
        ensure!(players.len() <= MAX_PLAYERS, "a tournament takes at most {MAX_PLAYERS} players");
        if let [run] = players {
            return run_and_ladder(Path::new(run));
        }
        let anchors =
            (1..=players.len()).map(|place| (place == players.len()).then_some(0.0)).collect();
        Ok(Self {
            specs: players.iter().map(PlayerSpec::load).collect::<Result<_>>()?,
            anchors,
            doubling: None,
        })
    }
}

fn run_and_ladder(path: &Path) -> Result<Field> {
    ensure!(
        path.is_dir(),
        "one player alone must be a run directory, and {} is not; name two for a match",
        path.display()
    );
    let run = Run::open(path)?;
    let (progress, history) = (run.progress()?, run.metrics()?);
    let (best, rated) = (progress.best(), progress.rated);
    let halfway = best_at_half_time(&history);
    let spread = (1..PARTS)
        .filter_map(|part| history.get(history.len() * part / PARTS))
        .map(|metrics| metrics.best);
    let generations =
        Vec::from_iter(BTreeSet::from_iter(spread.chain(halfway).chain([Generation(0), best])));
    let place = |wanted: Generation| generations.binary_search(&wanted).expect("it is among them");
    let checkpoints = generations.iter().map(|generation| {
        let mut text = path.components().as_path().as_os_str().to_owned();
        text.push(format!("@{generation}"));
        (text, None)
    });
    let rung = |nodes: Option<u64>| {
        nodes.map_or("random".to_owned(), |nodes| format!("alphabeta,nodes={nodes}"))
    };
    // The upper rungs are slow, so they take part only as far as the first that is above the run.
    let is_passed = |fixed: &&Rung| rated.is_some_and(|(_, rating)| fixed.elo < rating.elo);
    let needed = QUICK_RUNGS.max(RUNGS.iter().filter(is_passed).count() + 1);
    let rungs = RUNGS.iter().take(needed).map(|fixed| (rung(fixed.nodes).into(), Some(fixed.elo)));
    let (texts, anchors): (Vec<OsString>, _) = checkpoints.chain(rungs).unzip();
    let specs = texts.iter().map(PlayerSpec::load).collect::<Result<_>>()?;
    Ok(Field { specs, anchors, doubling: Some((halfway.map(place), place(best))) })
}
