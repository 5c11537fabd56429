use std::{collections::BTreeMap, fmt};

use crate::tree::annotation::append;
use crate::{Game, GameTree, NodeId, Outcome};

/// A game's main line with its players, result and comments, written in the layout of PGN and PDN.
/// A [`GameTree`] has the marks and variations too.
///
/// ```
/// use lasca_rules::{Record, Rules};
///
/// let records = Record::read_all("Lasker, 1911\n(1) 9-13, 17-13-9.", Rules::default())?;
/// assert!(records[0].to_string().ends_with("1. c3-d4 e5xc3 *\n"));
/// # Ok::<(), lasca_rules::RecordError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The rules, the start and the moves.
    pub game: Game,
    /// The stated result, which a resignation or a forfeit can settle before the board does.
    pub result: Option<Outcome>,
    /// Tags such as `White` and `Black`, but not those that the other fields stand for.
    pub tags: Vec<(String, String)>,
    /// Comments, by the number of plies played before each.
    pub comments: BTreeMap<usize, String>,
}

impl Record {
    /// A record with the game's result on the board, and no tags or comments.
    pub fn new(game: Game) -> Self {
        Self { result: game.outcome(), game, tags: Vec::new(), comments: BTreeMap::new() }
    }

    /// Adds a tag.
    #[must_use]
    pub fn with_tag(mut self, name: &str, value: &str) -> Self {
        self.tags.push((name.to_owned(), value.to_owned()));
        self
    }
}

impl From<&GameTree> for Record {
    /// Takes the main line.
    fn from(tree: &GameTree) -> Self {
        let mut comments = BTreeMap::<usize, String>::new();
        for id in tree.line_from(NodeId::ROOT) {
            let (annotation, ply) = (tree.annotation(id), tree.ply(id));
            let texts =
                [(ply.saturating_sub(1), annotation.introduction()), (ply, annotation.comment())];
            for (plies, text) in texts.into_iter().filter(|(_, text)| !text.is_empty()) {
                append(comments.entry(plies).or_default(), text);
            }
        }
        let game = tree.game(tree.end_of_line(NodeId::ROOT));
        Self { game, result: tree.result, tags: tree.tags.clone(), comments }
    }
}

impl From<&Record> for GameTree {
    fn from(record: &Record) -> Self {
        let mut tree = Self::new(record.game.rules(), *record.game.start());
        (tree.result, tree.tags) = (record.result, record.tags.clone());
        let mut line = vec![NodeId::ROOT];
        for &played in record.game.moves() {
            line.push(tree.add(line[line.len() - 1], played));
        }
        for (&plies, text) in record.comments.range(..line.len()) {
            tree.annotation_mut(line[plies]).set_comment(text);
        }
        tree
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        GameTree::from(self).fmt(f)
    }
}
