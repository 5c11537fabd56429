//! Showing a tournament as it is played.

use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use lasca_arena::{Standings, Tournament};

use crate::output::{counted, note};

/// Without a terminal, the live line is printed this often.
const BETWEEN_LINES: Duration = Duration::from_secs(10);

pub(crate) fn play_with_progress(tournament: Tournament<'_>) -> Result<Standings> {
    let title = |both: [usize; 2]| {
        both.map(|it| tournament.participants[it].name.as_str()).join(" against ")
    };
    let titles = Vec::from_iter(tournament.pairings().into_iter().map(title));
    let style = ProgressStyle::with_template("{bar:24} {pos}/{len} pairs, {eta} left\n{wide_msg}")?;
    let bar = ProgressBar::new((titles.len() * tournament.pairs) as u64).with_style(style);
    let (pairs, sprt, mut begun, mut last_line) =
        (tournament.pairs, tournament.sprt, None, Instant::now());
    let standings = tournament.play(|number, tally| {
        let test = sprt.map(|test| format!(", LLR {:.2} of ±{:.2}", test.llr(tally), test.bound()));
        let (score, test) = (100.0 * tally.score(), test.unwrap_or_default());
        bar.set_position((number * pairs) as u64 + u64::from(tally.pairs()));
        bar.set_message(format!("{score:.1}%, Elo {}{test}: {}", tally.rating(), titles[number]));
        if bar.is_hidden() && begun.replace(number) != Some(number) {
            note!("match {} of {}: {}", number + 1, titles.len(), titles[number]);
            last_line = Instant::now();
        } else if bar.is_hidden() && last_line.elapsed() >= BETWEEN_LINES {
            note!("{}: {}", counted(tally.pairs(), "pair"), bar.message());
            last_line = Instant::now();
        }
    });
    bar.finish_and_clear();
    standings
}
