//! What a player says of the move that it has chosen, and the time that moves take.

use std::fmt;
use std::iter::Sum;
use std::time::Duration;

use lasca_search::{Analysis, Score};
use serde::{Serialize, Serializer};

/// A player's report on its last move. The default suits one with no search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Thought {
    /// The nodes that it searched.
    pub nodes: u64,
    /// How deep.
    pub depth: Option<u32>,
    /// Its own prospects.
    pub score: Option<ReportedScore>,
}

/// A score as UGI gives it, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReportedScore {
    /// An estimate, in hundredths.
    Centi(i32),
    /// A forced result in so many plies, which are negative for a loss.
    Mate(i32),
}

impl From<Score> for ReportedScore {
    fn from(score: Score) -> Self {
        let sign = if score > Score::DRAW { 1 } else { -1 };
        score
            .plies_to_end()
            .map_or(Self::Centi(score.hundredths()), |plies| Self::Mate(sign * plies as i32))
    }
}

impl From<&Analysis> for Thought {
    fn from(analysis: &Analysis) -> Self {
        let score = analysis.lines.first().map(|line| line.score.into());
        Self { nodes: analysis.nodes, depth: Some(analysis.depth as u32), score }
    }
}

/// A move that a player was asked for. It displays as fastchess comments one: `+0.35/12 0.021s`.
#[derive(Clone, Copy, Debug)]
pub struct TimedThought {
    /// What it said.
    pub thought: Thought,
    /// The real time that it took.
    pub time: Duration,
}

impl fmt::Display for TimedThought {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Thought { score, depth, .. } = self.thought;
        match score {
            Some(ReportedScore::Centi(hundredths)) => {
                write!(f, "{:+.2}", f64::from(hundredths) / 100.0)?
            }
            Some(ReportedScore::Mate(plies)) => {
                write!(f, "{}M{}", if plies > 0 { '+' } else { '-' }, plies.unsigned_abs())?
            }
            None => {}
        }
        depth.iter().try_for_each(|depth| write!(f, "/{depth}"))?;
        let gap = if score.is_some() || depth.is_some() { " " } else { "" };
        write!(f, "{gap}{:.3}s", self.time.as_secs_f64())
    }
}

/// The real time of some moves. It is serialised as their mean in milliseconds, or `null` with none.
#[derive(Clone, Copy, Debug, Default)]
pub struct MoveTimes {
    total: Duration,
    moves: u64,
}

impl MoveTimes {
    pub(crate) fn add(&mut self, time: Duration) {
        (self.total, self.moves) = (self.total + time, self.moves + 1);
    }

    /// The mean, if there was a move.
    pub fn milliseconds(self) -> Option<f64> {
        (self.moves > 0).then(|| 1000.0 * self.total.as_secs_f64() / self.moves as f64)
    }
}

impl Sum for MoveTimes {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            total: sum.total + part.total,
            moves: sum.moves + part.moves,
        })
    }
}

impl Serialize for MoveTimes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.milliseconds().serialize(serializer)
    }
}

impl fmt::Display for MoveTimes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.milliseconds() {
            Some(mean) => write!(f, "{mean:.*}", if mean < 1.0 { 3 } else { 1 }),
            None => f.write_str("-"),
        }
    }
}
