//! A user's file of positions: one or some moves on each line, or game records.

use std::io;

use anyhow::{Context, Result, anyhow, ensure};
use lasca_rules::{GameTree, Position, RecordError, Rules};
use lasca_store::SizeLimit;

/// Is given each position, with the rules that its record names or else the usual ones.
pub type Visit<'a> = &'a mut dyn FnMut(Rules, Position) -> Result<()>;

/// Visits every position in a text, which messages call `name`. A record gives its last.
pub fn read(name: &str, text: &str, rules: Rules, visit: Visit<'_>) -> Result<()> {
    if text.split(['\n', '\r']).any(is_tag_line) {
        return visit_records(name, text, rules, visit);
    }
    stream(name, text.lines().map(|line| Ok(line.to_owned())), rules, visit)
}

/// Visits the position on each line as it comes. From a line with a tag on, the rest is records.
pub fn stream(
    name: &str,
    mut lines: impl Iterator<Item = io::Result<String>>,
    rules: Rules,
    visit: Visit<'_>,
) -> Result<()> {
    let (mut number, mut count) = (0, 0);
    while let Some(line) = lines.next().transpose().with_context(|| name.to_owned())? {
        if is_tag_line(&line) {
            // The blank lines keep the line numbers of messages right.
            let mut text = "\n".repeat(number) + &line;
            lines
                .try_for_each(|line| {
                    text += &line?;
                    SizeLimit::DATA.check(text.len() as u64)
                })
                .with_context(|| name.to_owned())?;
            return visit_records(name, &text, rules, visit);
        }
        for line in line.trim_end_matches(['\n', '\r']).split('\r') {
            number += 1;
            let visited = parse_line(line, rules, count == 0).and_then(|found| {
                count += found.len();
                found.into_iter().try_for_each(|(rules, position)| visit(rules, position))
            });
            visited.with_context(|| format!("{name}, line {number}"))?;
        }
    }
    ensure!(
        count > 0,
        "{name} has no openings or positions; give a position or some moves on each line"
    );
    Ok(())
}

fn is_tag_line(line: &str) -> bool {
    line.trim_start_matches([' ', '\t', '\u{feff}']).starts_with('[')
}

fn visit_records(name: &str, text: &str, rules: Rules, visit: Visit<'_>) -> Result<()> {
    (1..).zip(GameTree::read_each(text, rules)).try_for_each(|(number, game)| {
        let (rules, position) = end_of(&game.map_err(|cause| anyhow!("{name}, {cause}"))?.0);
        visit(rules, position).with_context(|| format!("{name}, game {number}"))
    })
}

fn end_of(tree: &GameTree) -> (Rules, Position) {
    (tree.rules(), *tree.position(tree.end()))
}

/// A position, or moves from the start, either of which may follow a name. Prose has none if it
/// `may_be_title`.
fn parse_line(line: &str, rules: Rules, may_be_title: bool) -> Result<Vec<(Rules, Position)>> {
    let line = line.trim_start_matches('\u{feff}').trim();
    // A spreadsheet quotes a cell that has commas, and pads a row to the width of the longest.
    let bare = line.trim_matches(|c: char| c.is_whitespace() || "\",;".contains(c));
    if bare.is_empty() || bare.starts_with(['#', '%']) {
        return Ok(Vec::new());
    }
    let is_column = |word: &str| {
        matches!(
            word.as_bytes(),
            [b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9', b'w' | b'W' | b'b' | b'B', ..]
                | [b'0'..=b'9', b'w' | b'W' | b'b' | b'B', ..]
                | [b'0'..=b'9', b'0'..=b'9', b'w' | b'W' | b'b' | b'B', ..]
        )
    };
    let is_like_a_position = |text: &str| {
        text.split([' ', ',', '"', '\t']).any(is_column) || text.matches('/').count() >= 3
    };
    let named = bare.split_once(':').filter(|(name, _)| !is_like_a_position(name));
    let as_position =
        bare.parse().or_else(|cause| named.and_then(|(_, rest)| rest.parse().ok()).ok_or(cause));
    match as_position {
        Ok(position) => Ok(vec![(rules, position)]),
        Err(not_a_position) => match GameTree::read_all(line, rules) {
            Ok(games) => Ok(games.iter().map(end_of).collect()),
            Err(RecordError::Move { cause, .. }) => Err(cause.into()),
            Err(RecordError::Malformed { cause, .. }) => Err(anyhow!(cause)),
            Err(_) if may_be_title && !is_like_a_position(bare) => Ok(Vec::new()),
            Err(_) => Err(not_a_position.into()),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> Result<Vec<Position>, String> {
        let mut all = Vec::new();
        let read = read("file", text, Rules::default(), &mut |_, position| {
            all.push(position);
            Ok(())
        });
        read.map(|()| all).map_err(|cause| format!("{cause:#}").replace("file, ", ""))
    }

    #[test]
    fn positions_moves_and_records_all_give_openings() {
        let clean = parsed("c3-d4 e5xc3\na1w g7b b 0\n").unwrap();
        assert_eq!(clean.len(), 2);
        for text in [
            "My openings, 2026\r\n\r\n1. C3-D4 E5xC3\r\n# a problem\r\ng7b, a1w b\r\n",
            "Berlin: c3-d4 e5xc3\nAn ending: a1w g7b b\n",
            "\"c3-d4 e5xc3\",\n\"g7b, a1w b\",\n,\n",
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
            ("Hague: c3-b5 a5xc3 b2xd4\nc3-d4", "line 1: cannot read"),
            ("Mine 10w 99b\nc3-d4", "line 1: "),
        ] {
            assert!(parsed(text).unwrap_err().starts_with(message), "{:?}", parsed(text));
        }
    }
}
