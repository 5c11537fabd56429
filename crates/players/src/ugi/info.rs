//! The text of `info`.

use std::time::Duration;

use lasca_search::Analysis;

/// The effort of a search so far, as the words of an `info` line.
pub(super) fn write_effort(nodes: u64, elapsed: Duration) -> String {
    let nps = (nodes as f64 / elapsed.as_secs_f64().max(1e-6)) as u64;
    format!("nodes {nodes} time {} nps {nps}", elapsed.as_millis())
}

/// An `info` line for each of the analysis's lines, or one of its effort if it has none.
pub(super) fn write_info(analysis: &Analysis, elapsed: Duration) -> String {
    let (depth, effort) = (analysis.depth, write_effort(analysis.nodes, elapsed));
    if analysis.lines.is_empty() {
        return format!("info {effort}\n");
    }
    let mut text = String::new();
    for (rank, line) in (1..).zip(&analysis.lines) {
        let score = match line.score.plies_to_end() {
            Some(plies) => {
                format!("mate {}", plies as i32 * line.score.hundredths().signum())
            }
            None => format!("cp {}", line.score.hundredths()),
        };
        let moves: String = line.moves.iter().map(|played| format!(" {played}")).collect();
        text += &format!("info depth {depth} multipv {rank} score {score} {effort} pv{moves}\n");
    }
    text
}
