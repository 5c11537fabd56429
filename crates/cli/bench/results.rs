//! A benchmark's results, as JSON and as text.

use std::collections::BTreeMap;
use std::fmt;

use lasca_arena::{
    Decision, ForfeitResult, MatchResult, PlayerResult, Rating, Spread, SprtResult, Standings,
    Tally, TimeControl, group,
};
use lasca_report::Trend;
use lasca_rules::{Rules, Variant};
use lasca_search::Limits;
use serde::Serialize;

use super::field::Field;
use crate::output::{counted, table};

/// How the games were played. It displays as the limit.
#[derive(Debug, Serialize)]
pub(super) struct Conditions {
    rules: Variant,
    draw_plies: u16,
    nodes: Option<u64>,
    movetime: Option<u64>,
    /// In seconds, such as `1+0.01`.
    clock: Option<String>,
}

impl Conditions {
    pub(super) fn new(
        Rules { variant: rules, draw_plies }: Rules,
        limits: &Limits,
        clock: Option<TimeControl>,
    ) -> Self {
        let (movetime, clock) =
            (limits.time.map(|it| it.as_millis() as u64), clock.map(|it| it.to_string()));
        Self { rules, draw_plies, nodes: limits.nodes, movetime, clock }
    }
}

impl fmt::Display for Conditions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.nodes, &self.clock) {
            (Some(nodes), _) => write!(f, "{nodes} nodes a move"),
            (_, Some(clock)) => write!(f, "{clock} seconds a game"),
            _ => write!(f, "{} ms a move", self.movetime.unwrap_or(0)),
        }
    }
}

#[derive(Debug, Serialize)]
pub(super) struct Results {
    #[serde(flatten)]
    conditions: Conditions,
    #[serde(flatten)]
    standings: Standings,
    /// Networks that differ only by seed.
    groups: Vec<Group>,
    /// For a run alone: whether it is still learning, and its gain over the last doubling of its time.
    learning: Option<String>,
    gain: Option<Rating>,
}

#[derive(Debug, Serialize)]
struct Group {
    players: Vec<usize>,
    elo: Spread,
}

impl Results {
    pub(super) fn new(
        Field { specs, doubling, .. }: &Field,
        conditions: Conditions,
        standings: Standings,
    ) -> Self {
        let groups = group(specs.len(), |a, b| specs[a].differs_only_by_seed(&specs[b]));
        let groups = groups.into_iter().filter(|players| players.len() > 1).map(|players| Group {
            elo: Spread::of(players.iter().map(|&player| standings.players[player].rating.elo)),
            players,
        });
        let gain =
            doubling.and_then(|(earlier, best)| Some(standings.between(best, earlier?)?.rating()));
        let learning = doubling.map(|(earlier, best)| match earlier {
            Some(earlier) if earlier == best => {
                "No candidate has passed the gate in the last doubling of its time.".to_owned()
            }
            _ => Trend(gain).to_string(),
        });
        Self { conditions, groups: groups.collect(), standings, learning, gain }
    }

    fn write_match(&self, f: &mut fmt::Formatter<'_>, played: &MatchResult) -> fmt::Result {
        let MatchResult { players, tally: tally @ Tally { wins, draws, losses, .. }, .. } = played;
        let (pairs, score, rating, superiority) =
            (tally.pairs(), tally.score(), tally.rating(), tally.superiority());
        let [first, second] = players.map(|player| &self.standings.players[player].name);
        writeln!(f, "{first} against {second}, {}", counted(pairs, "pair"))?;
        writeln!(f, "wins {wins}, draws {draws}, losses {losses}: score {:.1}%", 100.0 * score)?;
        write!(f, "Elo {rating} at 95%; likelihood of superiority {:.1}%", 100.0 * superiority)?;
        let [own, other] = played.ms_per_move;
        write!(f, "\nReal time a move: {own} ms against {other} ms")?;
        let Some(SprtResult { test, .. }) = &played.sprt else { return Ok(()) };
        let (llr, bound) = (test.llr(tally), test.bound());
        let verdict = match test.decide(tally) {
            Some(Decision::H1) => {
                format!("passed: {:+} Elo fits better than {:+}", test.elo1, test.elo0)
            }
            Some(Decision::H0) => {
                format!("failed: {:+} Elo fits better than {:+}", test.elo0, test.elo1)
            }
            None => "undecided: it needs more pairs".to_owned(),
        };
        write!(f, "\nSPRT {verdict} (log-likelihood ratio {llr:.2}, bounds ±{bound:.2})")
    }

    fn write_crosstable(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut order: Vec<usize> = (0..self.standings.players.len()).collect();
        order.sort_by(|&a, &b| {
            self.standings.players[b].rating.elo.total_cmp(&self.standings.players[a].rating.elo)
        });
        let headings = ["   player", "Elo", "95%", "score", "wins", "draws", "losses", "ms/move"]
            .map(str::to_owned);
        let mut rows = vec![
            headings
                .into_iter()
                .chain((1..=order.len()).map(|place| place.to_string()))
                .collect::<Vec<_>>(),
        ];
        for (place, &index) in (1..).zip(&order) {
            let PlayerResult { name, score, rating, anchor, tally, ms_per_move } =
                &self.standings.players[index];
            let margin = if *anchor {
                "fixed".to_owned()
            } else {
                format!("±{:.0}", rating.elo_high - rating.elo)
            };
            let mut row = vec![
                format!("{place:>2} {name}"),
                (rating.elo.round() as i64).to_string(),
                margin,
                format!("{:.1}%", 100.0 * score),
            ];
            row.extend([tally.wins, tally.draws, tally.losses].map(|count| count.to_string()));
            row.push(ms_per_move.to_string());
            row.extend(order.iter().map(|other| {
                self.standings
                    .between(index, *other)
                    .map_or("-".to_owned(), |tally| format!("{:.0}", 100.0 * tally.score()))
            }));
            rows.push(row);
        }
        write!(
            f,
            "{}\nThe numbered columns give the percentage scored against each player.",
            table(&rows)
        )
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.standings.matches[..] {
            [only] => self.write_match(f, only)?,
            _ => self.write_crosstable(f)?,
        }
        let conditions @ Conditions { rules, .. } = &self.conditions;
        write!(
            f,
            "\nPlayed under {rules} rules at {conditions}, unless a player has its own limit."
        )?;
        self.learning.iter().try_for_each(|words| write!(f, "\n{words}"))?;
        for Group { players, elo } in &self.groups {
            let names: Vec<&str> = players
                .iter()
                .map(|&player| self.standings.players[player].name.as_str())
                .collect();
            write!(f, "\n{} differ only by seed: Elo {elo}", names.join(", "))?;
        }
        let mut forfeits = BTreeMap::<_, (u32, &str)>::new();
        for ForfeitResult { player, reason } in
            self.standings.matches.iter().flat_map(|played| &played.forfeits)
        {
            forfeits.entry((player, reason.split(':').next())).or_insert((0, reason)).0 += 1;
        }
        forfeits.into_iter().try_for_each(|((player, _), (count, reason))| {
            write!(f, "\n{player} forfeited {count} of its games: {reason}")
        })
    }
}
