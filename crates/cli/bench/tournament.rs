//! Playing a field's matches one after another.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use lasca_arena::{Arena, Openings, Sprt, Tally};
use lasca_rules::Rules;
use lasca_search::Limits;

use super::field::Field;
use super::results::{ForfeitResult, MatchResult};
use super::saved::{Finished, SavedGames, Side};
use crate::output::{counted, note};

/// Without a terminal, the live line is printed this often.
const BETWEEN_LINES: Duration = Duration::from_secs(10);

pub(super) struct Tournament<'a> {
    pub field: &'a Field,
    pub pairings: Vec<[usize; 2]>,
    /// The pairs in a match, unless a sequential test ends it sooner.
    pub pairs: usize,
    pub arena: Arena<'a>,
    pub openings: &'a Openings,
    pub rules: Rules,
    pub limits: &'a Limits,
    pub sprt: Option<Sprt>,
    pub saved: Option<SavedGames>,
    /// The pairs that were read back and are not yet counted.
    pub resumed: VecDeque<[Finished; 2]>,
    /// Why saving failed, which ends the tournament.
    pub failure: Option<anyhow::Error>,
}

impl Tournament<'_> {
    pub(super) fn play(&mut self) -> Result<Vec<MatchResult>> {
        let style =
            ProgressStyle::with_template("{bar:24} {pos}/{len} pairs, {eta} left\n{wide_msg}");
        let bar = ProgressBar::new((self.pairings.len() * self.pairs) as u64).with_style(style?);
        let mut results = Vec::new();
        for (number, players) in (1..).zip(self.pairings.clone()) {
            if self.limits.stop.is_requested() || self.failure.is_some() {
                break;
            }
            let names = players.map(|player| self.field.contenders[player].name.as_str());
            if bar.is_hidden() {
                note!(
                    "match {number} of {}: {} against {}",
                    self.pairings.len(),
                    names[0],
                    names[1]
                );
            }
            results.push(
                self.play_match(players, names, &bar).inspect_err(|_| bar.finish_and_clear())?,
            );
        }
        bar.finish_and_clear();
        ensure!(
            self.resumed.is_empty() || self.limits.stop.is_requested(),
            "--resume: the file has more games than this command plays"
        );
        Ok(results)
    }

    fn play_match(
        &mut self,
        players: [usize; 2],
        names: [&str; 2],
        bar: &ProgressBar,
    ) -> Result<MatchResult> {
        let (mut tally, mut forfeits, sprt) = (Tally::default(), Vec::new(), self.sprt);
        let identities =
            players.map(|player| self.field.contenders[player].identity(self.rules.variant));
        let sides = [0, 1].map(|side| Side { name: names[side], identity: &identities[side] });
        let is_decided = |tally: &Tally| sprt.is_some_and(|sprt| sprt.decide(tally).is_some());
        while (tally.pairs() as usize) < self.pairs
            && !is_decided(&tally)
            && let Some(pair) = self.resumed.pop_front()
        {
            let is_same = pair[0].names == names
                && self.openings.get(tally.pairs() as usize) == Some(pair[0].opening);
            ensure!(
                is_same,
                "--resume: the file has other players or openings; give the command that began it"
            );
            pair[0]
                .identities
                .iter()
                .flatten()
                .zip(sides)
                .try_for_each(|(then, now)| check_unchanged(then, now))?;
            tally.add(pair[0].outcome, pair[1].outcome);
            forfeits.extend(pair.iter().filter_map(ForfeitResult::of));
            bar.inc(1);
        }
        if !is_decided(&tally) {
            let entrants = players
                .map(|player| self.field.contenders[player].entrant(self.rules, self.limits));
            let (mut last_line, saved, failure) =
                (Instant::now(), &mut self.saved, &mut self.failure);
            tally = self.arena.clone().after(tally).play(entrants.each_ref(), |pair, tally| {
                let games =
                    [Finished::new(&pair[0], names), Finished::new(&pair[1], [names[1], names[0]])];
                forfeits.extend(games.iter().filter_map(ForfeitResult::of));
                *failure = saved.as_mut().and_then(|saved| saved.add(pair, sides).err());
                bar.inc(1);
                bar.set_message(live_line(names, tally, sprt));
                if bar.is_hidden() && last_line.elapsed() >= BETWEEN_LINES {
                    note!("{}: {}", counted(tally.pairs(), "pair"), bar.message());
                    last_line = Instant::now();
                }
                if is_decided(tally) || failure.is_some() {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
        }
        let found = tally.pairs() as usize;
        ensure!(
            found == self.pairs || is_decided(&tally) || self.openings.get(found).is_some(),
            "only {found} balanced openings were found under these rules; lower --pairs"
        );
        Ok(MatchResult::new(players, tally, forfeits, sprt))
    }
}

fn check_unchanged(then: &str, Side { name, identity }: Side<'_>) -> Result<()> {
    ensure!(
        then == identity,
        "--resume: {name} has changed since the file was begun: it was {then}, and is {identity}; start another file"
    );
    Ok(())
}

fn live_line([first, second]: [&str; 2], tally: &Tally, sprt: Option<Sprt>) -> String {
    let test = sprt.map(|test| format!(", LLR {:.2} of ±{:.2}", test.llr(tally), test.bound()));
    format!(
        "{:.1}%, Elo {}{}: {first} against {second}",
        100.0 * tally.score(),
        tally.rating(),
        test.unwrap_or_default()
    )
}
