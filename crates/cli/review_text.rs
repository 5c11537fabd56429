//! A review as text: a graph of White's chances, and each side's mistakes.

use lasca_rules::Colour;
use lasca_study::view::{MistakeView, ReviewView};

const GRAPH_WIDTH: usize = 66;
const GRAPH_HEIGHT: usize = 6;

pub(crate) fn write(review: &ReviewView) -> String {
    let mut parts =
        vec![graph(&Vec::from_iter(review.chances.iter().map(|&(_, chances)| chances)))];
    parts.extend(review.shortfall.clone());
    for colour in Colour::ALL {
        let line = |MistakeView { ply, mark, verdict, .. }: &MistakeView| {
            format!("\n{:>6} {:<12} {verdict}", ply.label, format!("{}{mark}", ply.text))
        };
        let own: String =
            review.mistakes.iter().filter(|it| it.ply.mover == colour).map(line).collect();
        parts.push(match &review.shortfall {
            _ if !own.is_empty() => format!("{colour}:{own}"),
            None => format!("{colour} made no mistake that this search can see."),
            Some(_) => format!("{colour} made no mistake in the part that was reviewed."),
        });
    }
    parts.join("\n\n")
}

fn graph(chances: &[Option<f32>]) -> String {
    let bars: Vec<Option<f32>> =
        chances.iter().copied().step_by(chances.len().div_ceil(GRAPH_WIDTH)).collect();
    let mut text = format!("White's chances, from the start to ply {}:\n", chances.len() - 1);
    for row in (0..GRAPH_HEIGHT).rev() {
        let block = |chances: f32| {
            let eighths =
                ((chances * GRAPH_HEIGHT as f32 - row as f32) * 8.0).round().clamp(0.0, 8.0);
            [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][eighths as usize]
        };
        let cells: String = bars.iter().map(|bar| bar.map_or('·', block)).collect();
        let label = if (row + 1) % 3 == 0 {
            format!("{}%", 100 * (row + 1) / GRAPH_HEIGHT)
        } else {
            String::new()
        };
        text += &format!("{label:>4} │{}\n", cells.trim_end());
    }
    text + &format!("  0% └{}", "─".repeat(bars.len()))
}
