//! A benchmark's results, as JSON and as text.

use std::collections::BTreeMap;
use std::fmt;

use lasca_arena::{Decision, Meeting, Rating, Sprt, Tally, ratings};
use lasca_rules::{Outcome, Rules, Variant};
use lasca_search::Limits;
use lasca_study::TimeControl;
use serde::Serialize;

use super::field::Field;
use super::saved::Finished;
use crate::output::{counted, table};
use crate::seeds::{self, Spread};
use crate::trend::Trend;

#[derive(Debug, Serialize)]
pub(super) struct Results {
    rules: Variant,
    draw_plies: u16,
    nodes: Option<u64>,
    movetime: Option<u128>,
    /// In seconds, such as `1+0.01`.
    clock: Option<String>,
    players: Vec<PlayerResult>,
    matches: Vec<MatchResult>,
    /// Networks that differ only by seed.
    groups: Vec<Group>,
    /// For a run alone: whether it is still learning, and its gain over the last doubling of its time.
    learning: Option<String>,
    gain: Option<Rating>,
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

impl ForfeitResult {
    /// Who forfeited a game, and why.
    pub(super) fn of(game: &Finished) -> Option<Self> {
        let Outcome::Win(winner) = game.outcome else { return None };
        Some(Self { player: game.names[(!winner).index()].clone(), reason: game.forfeit.clone()? })
    }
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
        clock: Option<TimeControl>,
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
        let gain = |(earlier, best): (Option<usize>, usize)| match earlier? {
            earlier if earlier == best => None,
            earlier => matches
                .iter()
                .filter_map(|it| it.seen_by(best))
                .find(|&(other, _)| other == earlier)
                .map(|(_, tally)| tally.rating()),
        };
        let learning = |doubling: (Option<usize>, usize)| match doubling {
            (earlier, best) if earlier == Some(best) => {
                "No candidate has passed the gate in the last doubling of its time.".to_owned()
            }
            _ => Trend(gain(doubling)).to_string(),
        };
        Self {
            learning: field.doubling.map(learning),
            gain: field.doubling.and_then(gain),
            clock: clock.map(|clock| clock.to_string()),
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
        writeln!(f, "{first} against {second}, {}", counted(pairs, "pair"))?;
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
        let limit = describe_limit(self.nodes, self.movetime, self.clock.as_deref());
        write!(
            f,
            "\nPlayed under {} rules at {limit}, unless a player has its own limit.",
            self.rules
        )?;
        self.learning.iter().try_for_each(|words| write!(f, "\n{words}"))?;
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

pub(super) fn describe_limit(
    nodes: Option<u64>,
    movetime: Option<u128>,
    clock: Option<&str>,
) -> String {
    match (nodes, clock) {
        (Some(nodes), _) => format!("{nodes} nodes a move"),
        (_, Some(clock)) => format!("{clock} seconds a game"),
        _ => format!("{} ms a move", movetime.unwrap_or(0)),
    }
}
