//! A user's file of positions: one or some moves on each line, or game records.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use lasca_rules::{GameTree, NodeId, Position, Record, RecordError, Rules};

use crate::text_file;

const MAX_POSITIONS: usize = 500_000;

/// Every position in the file, each of which must pass `check`. A record gives its last.
pub(crate) fn read(
    path: &Path,
    rules: Rules,
    check: impl Fn(&Position) -> Result<()>,
) -> Result<Vec<Position>> {
    let all = parse(&text_file::read(path)?, rules, check)
        .map_err(|cause| anyhow!("{}, {cause:#}", path.display()))?;
    anyhow::ensure!(
        !all.is_empty(),
        "{} has no openings or positions; give a position or some moves on each line",
        path.display()
    );
    Ok(all)
}

pub(crate) fn check_playable(rules: Rules, position: &Position) -> Result<()> {
    rules.outcome(position).map_or(Ok(()), |_| Err(anyhow!("the game is already over")))
}

fn parse(
    text: &str,
    rules: Rules,
    check: impl Fn(&Position) -> Result<()>,
) -> Result<Vec<Position>> {
    let mut all = Vec::new();
    let add = |all: &mut Vec<Position>, position: Position| {
        anyhow::ensure!(all.len() < MAX_POSITIONS, "over the limit of {MAX_POSITIONS} positions");
        check(&position).map(|()| all.push(position))
    };
    if text.lines().any(|line| line.trim_start().starts_with('[')) {
        for (number, game) in (1..).zip(GameTree::read_each(text, rules)) {
            let (tree, _) = game?;
            add(&mut all, *tree.position(tree.end_of_line(NodeId::ROOT)))
                .with_context(|| format!("game {number}"))?;
        }
        return Ok(all);
    }
    for (number, line) in (1..).zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim)) {
        if !line.is_empty() && !line.starts_with('#') {
            let found = parse_line(line, rules, all.is_empty());
            let added =
                found.and_then(|found| found.map_or(Ok(()), |position| add(&mut all, position)));
            added.with_context(|| format!("line {number}"))?;
        }
    }
    Ok(all)
}

/// A position, or moves from the start. Prose is `None` if it `may_be_title`.
fn parse_line(line: &str, rules: Rules, may_be_title: bool) -> Result<Option<Position>> {
    let as_position = line.parse::<Position>();
    let is_column = |word: &str| {
        matches!(
            word.as_bytes(),
            [b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9', b'w' | b'W' | b'b' | b'B', ..]
                | [b'0'..=b'9', b'w' | b'W' | b'b' | b'B', ..]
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
        parse(text, Rules::default(), |it| check_playable(Rules::default(), it))
            .map_err(|cause| format!("{cause:#}"))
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
