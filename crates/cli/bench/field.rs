//! Who takes part, and who meets whom.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use lasca_train::{Generation, RUNGS, Run, Rung, Standing, UPPER_RUNGS};

use crate::player::Contender;

const MAX_PLAYERS: usize = 64;
/// A run is sampled at these shares of its best's games, because strength grows with their logarithm.
const SPREAD: [f64; 5] = [1.0 / 256.0, 1.0 / 64.0, 1.0 / 16.0, 1.0 / 4.0, 1.0];

pub(super) struct Field {
    pub contenders: Vec<Contender>,
    /// For each, its rating if that is fixed.
    pub anchors: Vec<Option<f64>>,
}

impl Field {
    /// The players as named, with the last at 0 Elo; or one run's checkpoints and the ladder.
    pub(super) fn load(players: &[String]) -> Result<Self> {
        ensure!(players.len() <= MAX_PLAYERS, "a tournament takes at most {MAX_PLAYERS} players");
        let entries = match players {
            [run] => run_and_ladder(run)?,
            _ => (1..)
                .zip(players)
                .map(|(place, text)| (text.clone(), (place == players.len()).then_some(0.0)))
                .collect(),
        };
        let contenders =
            entries.iter().map(|(text, _)| Contender::load(text)).collect::<Result<_>>()?;
        Ok(Self { contenders, anchors: entries.into_iter().map(|(_, anchor)| anchor).collect() })
    }

    /// Every two players, unless both have fixed ratings.
    pub(super) fn pairings(&self) -> Vec<[usize; 2]> {
        let count = self.contenders.len();
        let all =
            (0..count).flat_map(|first| (first + 1..count).map(move |second| [first, second]));
        all.filter(|players| players.iter().any(|&player| self.anchors[player].is_none())).collect()
    }
}

fn run_and_ladder(text: &str) -> Result<Vec<(String, Option<f64>)>> {
    ensure!(
        Path::new(text).is_dir(),
        "one player alone must be a run directory, and {text} is not; name two for a match"
    );
    let run = Run::open(Path::new(text))?;
    let (Standing { best, rated, .. }, history) = (run.standing(&run.progress()?)?, run.metrics()?);
    let games = history
        .iter()
        .find(|metrics| metrics.generation == best)
        .map_or(0, |metrics| metrics.games);
    let reached =
        |share: &f64| history.iter().find(|metrics| metrics.games as f64 >= share * games as f64);
    let mut generations: BTreeSet<Generation> =
        SPREAD.iter().filter_map(reached).map(|metrics| metrics.best).collect();
    generations.extend([Generation(0), best]);
    let checkpoints = generations
        .into_iter()
        .map(|generation| (format!("{}@{generation}", text.trim_end_matches('/')), None));
    let rung = |nodes: Option<u64>| {
        nodes.map_or("random".to_owned(), |nodes| format!("alphabeta,nodes={nodes}"))
    };
    // The upper rungs are slow, so they take part only as far as the first that is above the run.
    let ladder = [&RUNGS[..], UPPER_RUNGS].concat();
    let is_passed = |fixed: &&Rung| rated.is_some_and(|(_, rating)| fixed.elo < rating.elo);
    let needed = RUNGS.len().max(ladder.iter().filter(is_passed).count() + 1);
    let rungs = ladder.iter().take(needed).map(|fixed| (rung(fixed.nodes), Some(fixed.elo)));
    Ok(checkpoints.chain(rungs).collect())
}
