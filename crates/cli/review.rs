//! Going over a game: where each side's chances fell, and what was better.

use std::fmt;

use lasca_rules::{Colour, Game, Move, Position, Record};
use lasca_search::{Engine, Limits, Line, Value};
use serde::Serialize;

use crate::notation::{Naming, move_label, whites_chances};

/// The least fall in the mover's chances for each mark, worst first.
const MARKS: [(f32, &str, &str); 3] =
    [(0.3, "??", "blunder"), (0.16, "?", "mistake"), (0.08, "?!", "inaccuracy")];
/// This keeps a mistake on one line of an 80-column screen.
const WIDTH_OF_A_BETTER_LINE: usize = 28;
const GRAPH_WIDTH: usize = 66;
const GRAPH_HEIGHT: usize = 6;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Review {
    /// White's share of the point before each ply, and after the last.
    pub evaluations: Vec<f32>,
    pub mistakes: Vec<Mistake>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Mistake {
    /// The plies played, this one included.
    pub ply: usize,
    #[serde(skip)]
    label: String,
    pub colour: Colour,
    pub played: String,
    pub mark: &'static str,
    pub kind: &'static str,
    /// The mover's chances with the better move, and with the one played.
    pub before: f32,
    pub after: f32,
    pub better: String,
    /// The better move and the play expected after it.
    pub line: Vec<String>,
    /// As much of that as fits on the screen.
    #[serde(skip)]
    short_line: String,
}

impl Review {
    /// Searches every position that had a choice. `on_ply` is called as each ply is done.
    pub(crate) fn new(
        game: &Game,
        engine: &mut dyn Engine,
        limits: &Limits,
        naming: Naming,
        mut on_ply: impl FnMut(),
    ) -> Self {
        let mut search = |position: &Position, lines: usize| {
            let mut limits = limits.clone();
            limits.lines = lines;
            engine.think(position, &limits, &mut |_| {}).lines
        };
        let last = match game.outcome() {
            Some(outcome) => outcome.score_for(Colour::White),
            None => whites_chances(game.position(), search(game.position(), 1)[0].score),
        };
        let (mut evaluations, mut mistakes) = (vec![last], Vec::new());
        // From the end backwards, so that each search starts out knowing what came of the position.
        for (ply, (position, played)) in
            game.plies().collect::<Vec<_>>().into_iter().enumerate().rev()
        {
            let later = evaluations[evaluations.len() - 1];
            let best = (position.legal_moves(game.rules().variant).len() > 1)
                .then(|| search(&position, 1).swap_remove(0));
            let now = best.as_ref().map_or(later, |best| whites_chances(&position, best.score));
            let fall = if position.mover() == Colour::White { now - later } else { later - now };
            // Two searches can differ by chance, so a fall is confirmed by one that scores every move.
            if best.is_some_and(|best| best.moves[0] != played) && fall >= MARKS[2].0 {
                mistakes.extend(Mistake::find(
                    game,
                    ply,
                    (&position, played),
                    &search(&position, usize::MAX),
                    naming,
                ));
            }
            evaluations.push(now);
            on_ply();
        }
        evaluations.reverse();
        mistakes.reverse();
        Self { evaluations, mistakes }
    }

    /// Adds a comment to each mistake, after any that the record has.
    pub(crate) fn annotate(&self, record: &mut Record) {
        for mistake in &self.mistakes {
            let comment = record.comments.entry(mistake.ply).or_default();
            *comment =
                format!("{comment} {} {}", mistake.mark, mistake.verdict()).trim().to_owned();
        }
    }

    fn write_graph(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bars: Vec<f32> = self
            .evaluations
            .iter()
            .copied()
            .step_by(self.evaluations.len().div_ceil(GRAPH_WIDTH))
            .collect();
        writeln!(f, "White's chances, from the start to ply {}:", self.evaluations.len() - 1)?;
        for row in (0..GRAPH_HEIGHT).rev() {
            let eighths = |chances: &f32| {
                ((chances * GRAPH_HEIGHT as f32 - row as f32) * 8.0).round().clamp(0.0, 8.0)
                    as usize
            };
            let cells: String = bars
                .iter()
                .map(|bar| [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][eighths(bar)])
                .collect();
            let label = if (row + 1) % 3 == 0 {
                format!("{}%", 100 * (row + 1) / GRAPH_HEIGHT)
            } else {
                String::new()
            };
            writeln!(f, "{label:>4} │{}", cells.trim_end())?;
        }
        write!(f, "  0% └{}", "─".repeat(bars.len()))
    }
}

impl Mistake {
    fn find(
        game: &Game,
        ply: usize,
        (position, played): (&Position, Move),
        lines: &[Line],
        naming: Naming,
    ) -> Option<Self> {
        let (colour, best) = (position.mover(), lines.first()?);
        let own = lines.iter().find(|line| line.moves[0] == played)?;
        let [before, after] = [best, own].map(|line| Value::from(line.score).chances());
        let &(_, mark, kind) = MARKS.iter().find(|(fall, ..)| before - after >= *fall)?;
        Some(Self {
            ply: ply + 1,
            label: move_label(game, ply),
            played: naming.write(position, played),
            better: naming.write(position, best.moves[0]),
            line: best.moves.iter().map(Move::to_string).collect(),
            short_line: naming.sequence(position, &best.moves, WIDTH_OF_A_BETTER_LINE),
            colour,
            mark,
            kind,
            before,
            after,
        })
    }

    fn verdict(&self) -> String {
        format!(
            "{}, {:.0}% to {:.0}%; better {}",
            self.kind,
            100.0 * self.before,
            100.0 * self.after,
            self.short_line
        )
    }
}

impl fmt::Display for Review {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_graph(f)?;
        for colour in Colour::ALL {
            let own: Vec<&Mistake> =
                self.mistakes.iter().filter(|mistake| mistake.colour == colour).collect();
            write!(
                f,
                "\n\n{colour}{}",
                if own.is_empty() { " made no mistake that this search can see." } else { ":" }
            )?;
            for mistake in own {
                write!(
                    f,
                    "\n{:>6} {:<12} {}",
                    mistake.label,
                    format!("{}{}", mistake.played, mistake.mark),
                    mistake.verdict()
                )?;
            }
        }
        Ok(())
    }
}
