//! Going over a game: where each side's chances fell, and what was better.

use std::fmt;

use lasca_rules::{Colour, Game, Move, Position, Record};
use lasca_search::{Engine, Limits, Line, Value};
use serde::Serialize;

use crate::notation::{Naming, move_label, whites_chances};

/// The least fall in the mover's chances for each mark, worst first.
const MARKS: [(f32, &str, &str); 3] =
    [(0.3, "??", "blunder"), (0.16, "?", "mistake"), (0.08, "?!", "inaccuracy")];
const PLIES_OF_A_BETTER_LINE: usize = 5;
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
    pub line: String,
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
        let mut best_line =
            |position: &Position| engine.think(position, limits, &mut |_| {}).lines.swap_remove(0);
        let last = match game.outcome() {
            Some(outcome) => outcome.score_for(Colour::White),
            None => whites_chances(game.position(), best_line(game.position()).score),
        };
        let (mut evaluations, mut mistakes) = (vec![last], Vec::new());
        // From the end backwards, so that each search starts out knowing what came of the position.
        for (ply, (position, played)) in
            game.plies().collect::<Vec<_>>().into_iter().enumerate().rev()
        {
            let later = evaluations[evaluations.len() - 1];
            let best = (position.legal_moves(game.rules().variant).len() > 1)
                .then(|| best_line(&position));
            evaluations
                .push(best.as_ref().map_or(later, |best| whites_chances(&position, best.score)));
            mistakes.extend(best.and_then(|best| {
                Mistake::find(game, ply, (&position, played), &best, later, naming)
            }));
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
        best: &Line,
        white_later: f32,
        naming: Naming,
    ) -> Option<Self> {
        let colour = position.mover();
        let (before, after) = (
            Value::from(best.score).chances(),
            if colour == Colour::White { white_later } else { 1.0 - white_later },
        );
        let &(_, mark, kind) =
            MARKS.iter().find(|(fall, ..)| before - after >= *fall && best.moves[0] != played)?;
        Some(Self {
            ply: ply + 1,
            label: move_label(game, ply),
            played: naming.write(position, played),
            better: naming.write(position, best.moves[0]),
            line: naming
                .sequence(position, &best.moves[..best.moves.len().min(PLIES_OF_A_BETTER_LINE)]),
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
            self.line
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
