//! Reviewing the games of a file, several at a time.

use std::io::{self, Write};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use lasca_players::EngineSpec;
use lasca_rules::{GameTree, Naming};
use lasca_search::{Limits, Value};
use lasca_study::view::ReviewView;
use lasca_study::{Mistake, Review};
use rayon::prelude::*;
use serde_json::json;

use super::Args;
use crate::options::thread_pool;
use crate::output::{counted, note, printable, say};
use crate::records::Records;
use crate::review_text;
use crate::user_files::{self, Output};

/// The games that each thread reviews between two rounds of printing.
const ROUND: usize = 4;

pub(super) fn run(
    args: &Args,
    records: &Records,
    engine_spec: &EngineSpec,
    limits: &Limits,
) -> Result<()> {
    let (count, naming) = (records.lengths.len(), args.naming.get());
    let wanted = args.game.map_or(1..=count, |number| number..=number);
    let name = args.file.as_deref().map(user_files::name).unwrap_or_default();
    ensure!(
        (1..=count).contains(wanted.start()),
        "{name} has no game {}; it has {count}",
        wanted.start()
    );
    let mut annotated = args.annotate.as_deref().map(Output::begin).transpose()?;
    let is_printing = !matches!(annotated, Some(Output::Stream(_)));
    let is_one_of_many = wanted.start() != wanted.end();

    let style = ProgressStyle::with_template("{bar:24} {pos}/{len} plies, {eta} left")?;
    let plies: usize = records.lengths[wanted.start() - 1..*wanted.end()].iter().sum();
    let bar = ProgressBar::new(plies as u64).with_style(style);
    let review = |(number, mut tree): (usize, GameTree)| {
        let end = tree.end();
        let review = (!limits.stop.is_requested() || number == *wanted.start())
            .then(|| Review::new(&tree.game(end), engine_spec, limits, |_| bar.inc(1)));
        review.iter().for_each(|review| review.annotate(&mut tree, end, naming));
        (number, tree, review)
    };
    let threads = (args.threads.count() / engine_spec.threads.unwrap_or(1)).max(1);
    let mut games = (1..=*wanted.end()).zip(records.games()).skip(wanted.start() - 1);
    let (pool, mut shown, mut saved, mut skipped) = (thread_pool(threads)?, Ok(()), Ok(()), 0);
    // A failure to print or to save does not cost the other its results.
    while let round = Vec::from_iter(games.by_ref().take(ROUND * threads))
        && !round.is_empty()
        && (shown.is_ok() || annotated.is_some())
    {
        let round: Vec<_> =
            pool.install(|| round.into_par_iter().with_max_len(1).map(review).collect());
        for (number, tree, review) in round {
            if let Some(file) = &mut annotated {
                let gap = if number == *wanted.start() { "" } else { "\n" };
                saved = saved.and_then(|()| write!(file, "{gap}{tree}"));
            }
            match review {
                None => skipped += 1,
                Some(review) if is_printing => {
                    let heading = is_one_of_many.then_some(count);
                    shown = shown
                        .and_then(|()| bar.suspend(|| show(args, number, heading, &tree, &review)));
                }
                Some(_) => {}
            }
        }
        if is_one_of_many && bar.is_hidden() && !limits.stop.is_requested() {
            note!("reviewed {} of {plies} plies", bar.position());
        }
    }
    bar.finish_and_clear();
    if skipped > 0 {
        note!("stopped early: this leaves {} unreviewed", counted(skipped, "game"));
    }
    saved
        .and_then(|()| annotated.map_or(Ok(()), Output::finish))
        .context("--annotate was not written")?;
    Ok(shown?)
}

/// A game that is one of a `count` gets a heading.
fn show(
    args: &Args,
    number: usize,
    count: Option<usize>,
    tree: &GameTree,
    review: &Review,
) -> io::Result<()> {
    let naming = args.naming.get();
    if args.json {
        let mistakes = Vec::from_iter(review.mistakes.iter().map(|it| mistake_json(it, naming)));
        let evaluations =
            Vec::from_iter(review.evaluations.iter().map(|chances| chances.map(short)));
        let complete = review.shortfall().is_none();
        return say!(
            "{}",
            json!({ "game": number, "evaluations": evaluations, "mistakes": mistakes, "complete": complete })
        );
    }
    if let Some(count) = count {
        let players = tree
            .tag("White")
            .zip(tree.tag("Black"))
            .map(|(white, black)| format!(": {white} – {black}"));
        let gap = if number == 1 { "" } else { "\n" };
        say!("{gap}Game {number} of {count}{}\n", printable(&players.unwrap_or_default()))?;
    }
    say!("{}", review_text::write(&ReviewView::of(tree, naming).expect("it was just annotated")))
}

fn mistake_json(mistake: &Mistake, naming: Naming) -> serde_json::Value {
    let Mistake { ply, position, played, score, better, .. } = mistake;
    json!({
        "ply": ply,
        "colour": position.mover(),
        "played": naming.write(position, *played),
        "mark": mistake.mark(),
        "kind": mistake.kind(),
        "before": short(Value::from(better.score).chances()),
        "after": short(Value::from(*score).chances()),
        "better": naming.write(position, better.moves[0]),
        "line": better.moves.iter().map(ToString::to_string).collect::<Vec<_>>(),
    })
}

/// Chances without the digits that widening to `f64` would invent.
fn short(chances: f32) -> f64 {
    (f64::from(chances) * 1e6).round() / 1e6
}
