use std::{collections::BTreeMap, fmt};

use crate::{Colour, Game, Outcome, Position};

/// The version of the written form. A record without a `Format` tag is read as this one.
pub(crate) const FORMAT: u32 = 1;
const LINE_WIDTH: usize = 79;

/// A game with its players, result and comments, written in the layout of PGN and PDN.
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

    fn result_text(&self) -> &'static str {
        match self.result {
            Some(Outcome::Win(Colour::White)) => "1-0",
            Some(Outcome::Win(Colour::Black)) => "0-1",
            Some(Outcome::Draw) => "1/2-1/2",
            None => "*",
        }
    }

    fn all_tags(&self) -> Vec<(&str, String)> {
        let (rules, start) = (self.game.rules(), self.game.start());
        let mut tags: Vec<_> = self.tags.iter().map(|(k, v)| (k.as_str(), v.clone())).collect();
        tags.push(("Rules", rules.variant.to_string()));
        tags.push(("DrawPlies", rules.draw_plies.to_string()));
        if *start != Position::start() {
            tags.push(("Position", start.to_string()));
        }
        tags.push(("Result", self.result_text().to_owned()));
        tags.push(("Format", FORMAT.to_string()));
        tags
    }

    /// The pieces of the movetext, none of which is split across lines.
    fn movetext(&self) -> Vec<String> {
        let comment = |plies: usize| {
            let text = self.comments.get(&plies)?;
            Some(format!("{{{}}}", text.replace('}', ")")))
        };
        let mut pieces = Vec::from_iter(comment(0));
        for (ply, (position, played)) in self.game.plies().enumerate() {
            let (number, written) = (self.game.move_number(ply), position.write_move(played));
            pieces.push(match position.mover() {
                Colour::White => format!("{number}. {written}"),
                Colour::Black if ply == 0 => format!("{number}... {written}"),
                Colour::Black => written,
            });
            pieces.extend(comment(ply + 1));
        }
        pieces.push(self.result_text().to_owned());
        pieces
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, value) in self.all_tags() {
            let value = value.replace('\\', r"\\").replace('"', "\\\"");
            writeln!(f, "[{name} \"{}\"]", value.replace(char::is_control, " "))?;
        }
        let mut width = LINE_WIDTH;
        for piece in self.movetext() {
            let fits = width + 1 + piece.len() <= LINE_WIDTH;
            width = if fits { width + 1 } else { 0 } + piece.len();
            write!(f, "{}{piece}", if fits { ' ' } else { '\n' })?;
        }
        writeln!(f)
    }
}
