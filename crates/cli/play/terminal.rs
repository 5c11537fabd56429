//! What the full screen and the lines of text have in common: saving, and the words of the view.

use std::path::Path;

use anyhow::Result;
use lasca_host::{Host, RecordFile};
use lasca_study::view::{Ply, PuzzleStage, View};
use lasca_study::{Effect, News};

use crate::output::shell_word;
use crate::review_text;

/// Deals with what is wanted of the files, and returns the next news.
pub(super) fn poll(host: &mut Host) -> Option<News> {
    loop {
        let message = match host.poll()? {
            Effect::Tell(news) => return Some(news),
            Effect::Save(name) => match host.save(name.as_deref().map(Path::new)) {
                Ok(file) => saved(file),
                Err(cause) => format!("Not saved: {cause:#}"),
            },
            Effect::New(sequel) => match keep(host) {
                Ok(kept) => {
                    host.go_on(sequel);
                    if host.session().is_on_puzzle() {
                        continue;
                    }
                    let kept = kept.map(|saved| saved + "  ").unwrap_or_default();
                    format!("{kept}New game. {}", players(&host.session().view()))
                }
                Err(cause) => format!("This game stays, because it could not be saved: {cause:#}"),
            },
            Effect::Start(..) | Effect::Stop(_) | Effect::Attempted(_) => continue,
        };
        host.say(message);
    }
}

/// Saves the game if it has changed, and says where.
pub(super) fn keep(host: &mut Host) -> Result<Option<String>> {
    Ok(host.keep()?.map(saved))
}

fn saved(file: &RecordFile) -> String {
    let game = if file.number() > 1 { format!(" --game {}", file.number()) } else { String::new() };
    format!("Saved. Open it again with: lasca play {}{game}", shell_word(file.path()))
}

pub(super) fn players(view: &View) -> String {
    let [white, black] = &view.players;
    match view.engine_side {
        None if white == "player 1" => "You move both sides; go gives the engine one.".to_owned(),
        _ => format!("White: {white}. Black: {black}."),
    }
}

/// The puzzle or the named opening that is on the board.
pub(super) fn topic(view: &View) -> Option<String> {
    let puzzle = view.puzzle.as_ref().map(|puzzle| {
        let number = puzzle.number.map(|number| format!(" {number}")).unwrap_or_default();
        format!("Puzzle{number}, difficulty {}", puzzle.difficulty)
    });
    puzzle.or_else(|| Some(format!("{} opening", view.opening?)))
}

/// What to type to go on, in a puzzle that is not waiting for a move.
pub(super) fn puzzle_prompt(view: &View) -> Option<&'static str> {
    let puzzle = view.puzzle.as_ref()?;
    match (puzzle.stage, puzzle.has_next) {
        (PuzzleStage::Refuted, _) => Some("Type undo to try again."),
        (PuzzleStage::Shown, _) => Some("Type next to see it, or undo."),
        (PuzzleStage::Solved, true) => Some("Type next or study."),
        (PuzzleStage::Solved, false) => Some("Type quit or study."),
        (PuzzleStage::Studied, true) => Some("Type skip for the next puzzle."),
        (PuzzleStage::Studied, false) => Some("Type quit when you are done."),
        (PuzzleStage::Open, _) => None,
    }
}

/// The status, with what can be typed next.
pub(super) fn status(view: &View) -> String {
    if let Some(prompt) = puzzle_prompt(view).filter(|_| view.review_progress.is_none()) {
        return format!("{} {prompt}", view.status);
    }
    match (view.review_progress, view.suggested_level) {
        (Some((done, plies)), _) => {
            format!("Reviewing: {done} of {plies} plies. Type stop to cut it short.")
        }
        (_, Some(level)) if view.level == Some(level) => {
            format!("{} Type review or new.", view.status)
        }
        (_, Some(level)) => {
            format!("{} Type review or new; next, try level {}.", view.status, level.number())
        }
        _ if view.is_looking_back => format!("{} Type last to play on.", view.status),
        _ if view.can_resume => format!("{} Type resume to play on.", view.status),
        _ if view.is_over => format!("{} Type review or new.", view.status),
        _ => view.status.clone(),
    }
}

/// The comments and the verdict on the last move, and the moves that the record has in its place.
pub(super) fn notes(view: &View) -> Vec<String> {
    let comments = [&view.introduction, &view.comment].into_iter().filter(|text| !text.is_empty());
    let mut notes: Vec<String> =
        comments.map(|text| format!("{{{text}}}")).chain(view.verdict.clone()).collect();
    if let [first, ..] = &view.alternatives[..] {
        let numbered = |(number, ply): (u32, &Ply)| format!("({number}) {}{}", ply.text, ply.marks);
        let moves: Vec<String> = (1..).zip(&view.alternatives).map(numbered).collect();
        notes.push(format!("Variations at {} {}", first.label, moves.join(" ")));
    }
    notes
}

/// The summary of the review that has just ended, unless that was of a variation.
pub(super) fn review_summary(host: &Host) -> Option<String> {
    let review =
        host.session().record_view().review.filter(|_| !host.session().view().is_in_variation)?;
    let next = "Type mistake to see each on the board, or retry for a second try at it.";
    let text = review_text::write(&review);
    Some(if review.mistakes.is_empty() { text } else { format!("{text}\n\n{next}") })
}
