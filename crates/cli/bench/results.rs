//! A benchmark's results, as JSON and as text.

use std::collections::BTreeMap;
use std::fmt;

use lasca_arena::{Decision, Meeting, PlayedGame, Rating, Sprt, Tally, ratings};
use lasca_rules::{Outcome, Rules, Variant};
use lasca_search::Limits;
use serde::Serialize;

use super::field::Field;
use crate::output::table;
use crate::seeds::{self, Spread};

#[derive(Debug, Serialize)]
pub(super) struct Results {
    rules: Variant,
    draw_plies: u16,
    nodes: Option<u64>,
    movetime: Option<u128>,
    players: Vec<PlayerResult>,
    matches: Vec<MatchResult>,
    /// Networks that differ only by seed.
    groups: Vec<Group>,
}

#[derive(Debug, Serialize)]
struct PlayerResult {
    name: String,
    score: f64,
    #[serde(flatten)]
    rating: Rating,
    /// Whether the rating was given, not measured.
    anchor: bool,
    #[serde(flatten)]
    tally: Tally,
}

/// From the first player's side.
#[derive(Debug, Serialize)]
pub(super) struct MatchResult {
    /// Indices into the list of players.
    players: [usize; 2],
    pairs: u32,
    score: f64,
    #[serde(flatten)]
    rating: Rating,
    superiority: f64,
    #[serde(flatten)]
    tally: Tally,
    forfeits: Vec<ForfeitResult>,
    sprt: Option<SprtResult>,
}

#[derive(Debug, Serialize)]
pub(super) struct ForfeitResult {
    player: String,
    reason: String,
}

#[derive(Debug, Serialize)]
struct SprtResult {
    #[serde(flatten)]
    test: Sprt,
    llr: f64,
    bound: f64,
    decision: Option<Decision>,
}

#[derive(Debug, Serialize)]
struct Group {
    players: Vec<usize>,
    elo: Spread,
}

/// Who forfeited a game and why. `sides` has White's name first.
pub(super) fn forfeit(played: &PlayedGame, sides: [&str; 2]) -> Option<ForfeitResult> {
    let Outcome::Win(winner) = played.outcome else { return None };
    Some(ForfeitResult {
        player: sides[(!winner).index()].to_owned(),
        reason: played.forfeit.as_ref()?.to_string(),
    })
}

impl MatchResult {
    pub(super) fn new(
        players: [usize; 2],
        tally: Tally,
        forfeits: Vec<ForfeitResult>,
        sprt: Option<Sprt>,
    ) -> Self {
        let sprt = sprt.map(|test| SprtResult {
            test,
            llr: test.llr(&tally),
            bound: test.bound(),
            decision: test.decide(&tally),
        });
        let (pairs, score, rating, superiority) =
            (tally.pairs(), tally.score(), tally.rating(), tally.superiority());
        Self { players, pairs, score, rating, superiority, tally, forfeits, sprt }
    }

    /// A player's opponent and results, if it took part.
    fn seen_by(&self, player: usize) -> Option<(usize, Tally)> {
        let side = self.players.iter().position(|&other| other == player)?;
        Some((self.players[1 - side], [self.tally, self.tally.reversed()][side]))
    }
}

impl Results {
    pub(super) fn new(
        field: &Field,
        rules: Rules,
        limits: &Limits,
        matches: Vec<MatchResult>,
    ) -> Self {
        let meetings: Vec<Meeting> = matches
            .iter()
            .map(|played| Meeting { players: played.players, tally: played.tally })
            .collect();
        let mut ratings = ratings(&field.anchors, &meetings);
        if let ([only], [first, _]) = (&matches[..], &mut ratings[..]) {
            *first = only.rating;
        }
        let player = |index: usize| {
            let tally: Tally =
                matches.iter().filter_map(|played| Some(played.seen_by(index)?.1)).sum();
            let (name, anchor) =
                (field.contenders[index].name.clone(), field.anchors[index].is_some());
            PlayerResult { name, score: tally.score(), rating: ratings[index], anchor, tally }
        };
        let group = |players: Vec<usize>| Group {
            elo: Spread::of(players.iter().map(|&player| ratings[player].elo)),
            players,
        };
        Self {
            rules: rules.variant,
            draw_plies: rules.draw_plies,
            nodes: limits.nodes,
            movetime: limits.time.map(|time| time.as_millis()),
            players: (0..ratings.len()).map(player).collect(),
            groups: seeds::group_players(&field.contenders)
                .into_iter()
                .filter(|players| players.len() > 1)
                .map(group)
                .collect(),
            matches,
        }
    }

    fn write_match(&self, f: &mut fmt::Formatter<'_>, played: &MatchResult) -> fmt::Result {
        let MatchResult {
            players,
            pairs,
            score,
            rating,
            superiority,
            tally: Tally { wins, draws, losses, .. },
            ..
        } = played;
        let [first, second] = players.map(|player| &self.players[player].name);
        writeln!(f, "{first} against {second}, {pairs} pairs")?;
        writeln!(f, "wins {wins}, draws {draws}, losses {losses}: score {:.1}%", 100.0 * score)?;
        write!(f, "Elo {rating} at 95%; likelihood of superiority {:.1}%", 100.0 * superiority)?;
        let Some(SprtResult { test, llr, bound, decision }) = &played.sprt else { return Ok(()) };
        let verdict = match decision {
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
        let mut order: Vec<usize> = (0..self.players.len()).collect();
        order.sort_by(|&a, &b| self.players[b].rating.elo.total_cmp(&self.players[a].rating.elo));
        let headings =
            ["   player", "Elo", "95%", "score", "wins", "draws", "losses"].map(str::to_owned);
        let mut rows = vec![
            headings
                .into_iter()
                .chain((1..=order.len()).map(|place| place.to_string()))
                .collect::<Vec<_>>(),
        ];
        for (place, &index) in (1..).zip(&order) {
            let PlayerResult { name, score, rating, anchor, tally } = &self.players[index];
            let margin = if *anchor {
                "fixed".to_owned()
            } else {
                format!("±{:.0}", rating.elo_high - rating.elo)
            };
            let against: BTreeMap<usize, Tally> =
                self.matches.iter().filter_map(|played| played.seen_by(index)).collect();
            let mut row = vec![
                format!("{place:>2} {name}"),
                (rating.elo.round() as i64).to_string(),
                margin,
                format!("{:.1}%", 100.0 * score),
            ];
            row.extend([tally.wins, tally.draws, tally.losses].map(|count| count.to_string()));
            row.extend(order.iter().map(|other| {
                against
                    .get(other)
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
        match &self.matches[..] {
            [only] => self.write_match(f, only)?,
            _ => self.write_crosstable(f)?,
        }
        let limit = self.nodes.map_or_else(
            || format!("{} ms", self.movetime.unwrap_or(0)),
            |nodes| format!("{nodes} nodes"),
        );
        write!(
            f,
            "\nPlayed under {} rules at {limit} a move, unless a player has its own limit.",
            self.rules
        )?;
        for Group { players, elo } in &self.groups {
            let names: Vec<&str> =
                players.iter().map(|&player| self.players[player].name.as_str()).collect();
            write!(f, "\n{} differ only by seed: Elo {elo}", names.join(", "))?;
        }
        let mut forfeits = BTreeMap::<_, (u32, &str)>::new();
        for ForfeitResult { player, reason } in
            self.matches.iter().flat_map(|played| &played.forfeits)
        {
            forfeits.entry((player, reason.split(':').next())).or_insert((0, reason)).0 += 1;
        }
        forfeits.into_iter().try_for_each(|((player, _), (count, reason))| {
            write!(f, "\n{player} forfeited {count} of its games: {reason}")
        })
    }
}
