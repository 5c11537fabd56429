//! The positions that a benchmark's pairs start from.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use lasca_arena::balanced_openings;
use lasca_rules::{Position, Record, RecordError, Rules};
use lasca_search::Seed;

use crate::output::note;
use crate::text_file;

pub(super) fn generate(rules: Rules, seed: Seed, pairs: usize) -> Result<Vec<Position>> {
    let openings = balanced_openings(rules, seed, pairs);
    ensure!(
        openings.len() == pairs,
        "only {} balanced openings were found under these rules; lower --pairs",
        openings.len()
    );
    Ok(openings)
}

/// The distinct openings in a user's file: the first `pairs`, or all.
pub(super) fn read(path: &Path, rules: Rules, pairs: Option<usize>) -> Result<Vec<Position>> {
    let name = path.display();
    let mut openings =
        parse(&text_file::read(path)?, rules).map_err(|cause| anyhow!("{name}, {cause:#}"))?;
    let (listed, mut seen) = (openings.len(), HashSet::new());
    openings.retain(|opening| seen.insert(opening.key()));
    if openings.len() < listed {
        note!("warning: {name} repeats {} openings; each is played once", listed - openings.len());
    }
    let (found, wanted) = (openings.len(), pairs.unwrap_or(openings.len()));
    ensure!(found > 0, "{name} has no openings; give a position or some moves on each line");
    ensure!(wanted <= found, "{name} has {found} distinct openings, too few for {wanted} pairs");
    openings.truncate(wanted);
    Ok(openings)
}

fn parse(text: &str, rules: Rules) -> Result<Vec<Position>> {
    let playable = |position: Position| {
        rules.outcome(&position).map_or(Ok(position), |_| Err(anyhow!("the game is already over")))
    };
    if text.lines().any(|line| line.trim_start().starts_with('[')) {
        let last_position = |(number, record): (u32, Record)| {
            playable(*record.game.position()).with_context(|| format!("game {number}"))
        };
        return (1..).zip(Record::read_all(text, rules)?).map(last_position).collect();
    }
    let mut openings = Vec::new();
    for (number, line) in (1..).zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim)) {
        if !line.is_empty() && !line.starts_with('#') {
            let opening = parse_line(line, rules, openings.is_empty())
                .and_then(|opening| opening.map(playable).transpose());
            openings.extend(opening.with_context(|| format!("line {number}"))?);
        }
    }
    Ok(openings)
}

/// A position, or moves from the start. Prose is `None` if it `may_be_title`.
fn parse_line(line: &str, rules: Rules, may_be_title: bool) -> Result<Option<Position>> {
    let as_position = line.parse::<Position>();
    let is_column = |word: &str| {
        matches!(
            word.as_bytes(),
            [b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9', b'w' | b'W' | b'b' | b'B', ..]
        )
    };
    match Record::read_all(line, rules) {
        _ if as_position.is_ok() => Ok(as_position.ok()),
        Ok(records) => Ok(Some(*records[0].game.position())),
        Err(RecordError::Move { cause, .. }) => Err(cause.into()),
        Err(_)
            if may_be_title
                && !line.split([' ', ',']).any(is_column)
                && line.matches('/').count() < 3 =>
        {
            Ok(None)
        }
        Err(_) => Ok(Some(as_position?)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> Result<Vec<Position>, String> {
        parse(text, Rules::default()).map_err(|cause| format!("{cause:#}"))
    }

    #[test]
    fn positions_moves_and_records_all_give_openings() {
        let clean = parsed("c3-d4 e5xc3\na1w g7b b 0\n").unwrap();
        assert_eq!(clean.len(), 2);
        for text in [
            "My openings, 2026\r\n\r\n1. C3-D4 E5xC3\r\n# a problem\r\ng7b, a1w b\r\n",
            "[White \"x\"]\n1. c3-d4\ne5xc3 *\n[Position \"a1w g7b b\"]\n",
        ] {
            assert_eq!(parsed(text).as_ref(), Ok(&clean), "{text}");
        }
    }

    #[test]
    fn a_wrong_line_is_named_and_never_taken_for_a_title() {
        for (text, message) in [
            ("a1w c4b w", "line 1: c4 is not a playing square"),
            ("c3-d4\n\nc3-c5", "line 3: c3-c5 is illegal"),
            ("c3-d4\nsome words", "line 2: cannot read"),
            ("a1w b2b c3b w", "line 1: the game is already over"),
        ] {
            assert!(parsed(text).unwrap_err().starts_with(message), "{:?}", parsed(text));
        }
    }
}
