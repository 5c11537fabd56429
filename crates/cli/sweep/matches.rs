//! Rating a sweep's runs by a round robin.

use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Result, ensure};
use lasca_arena::{Arena, Entrant, Meeting, Openings, ratings};
use lasca_net::{Checkpoint, Network};
use lasca_rules::Rules;
use lasca_search::{Limits, Seed};
use lasca_study::Searcher;
use lasca_train::{Run, read_stored};

/// The standard error of a rating, in Elo, from one pair of games between equals is at least this.
const NOISE_OF_A_PAIR: f64 = 180.0;

/// A run's last candidate, which no lucky or unlucky gate has had a say in.
pub(super) fn entrant(path: &Path, limits: &Limits) -> Result<Entrant> {
    let run = Run::open(path)?;
    let checkpoint: Checkpoint = read_stored(&run.checkpoint(Some(run.progress()?.generation))?)?;
    let (mut searcher, rules, sized_for) = (Searcher::default(), checkpoint.rules, limits.clone());
    searcher.network = Some(Network::new(&checkpoint.weights)?);
    Ok(Entrant::engine(limits.clone(), move || searcher.engine(rules, &sized_for)))
}

/// Each entrant's Elo from about so many `pairs`, and the least standard error that they give it.
pub(super) fn rate(
    entrants: &[&Entrant],
    rules: Rules,
    pairs: usize,
    limits: &Limits,
    mut on_match: impl FnMut(usize, usize),
) -> Result<(Vec<f64>, f64)> {
    let (count, opponents) = (entrants.len(), entrants.len().saturating_sub(1).max(1));
    let each = pairs.div_ceil(opponents);
    let pool = Openings::balanced(rules, Seed(1), each * count);
    let pairings = Vec::from_iter(
        (0..count).flat_map(|first| (first + 1..count).map(move |second| [first, second])),
    );
    let mut meetings = Vec::new();
    for &players in &pairings {
        // No entrant meets the same openings twice.
        let first = (players[0] + players[1]) % count * each;
        let openings: Vec<_> = (first..first + each).map_while(|index| pool.get(index)).collect();
        ensure!(
            openings.len() == each,
            "there are too few balanced openings under these rules; lower --pairs"
        );
        let arena = Arena::new(rules, &openings, Seed(1)).until(&limits.stop);
        meetings.push(Meeting {
            players,
            tally: arena.play(players.map(|it| entrants[it]), |_, _| ControlFlow::Continue(())),
        });
        if limits.stop.is_requested() {
            break;
        }
        on_match(meetings.len(), pairings.len());
    }
    let anchors = Vec::from_iter((0..count).map(|index| (index == 0).then_some(0.0)));
    let elos = ratings(&anchors, &meetings).iter().map(|rating| rating.elo).collect();
    Ok((elos, NOISE_OF_A_PAIR / ((each * opponents) as f64).sqrt()))
}
