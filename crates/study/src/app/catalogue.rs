//! What there is to choose from: levels, opponents, lessons, puzzles and positions.

use lasca_players::Level;
use lasca_rules::{Colour, Position, Square};
use serde::Serialize;
use ts_rs::TS;

use crate::view::Board;
use crate::{Credit, LESSONS, Lesson, Progress, Puzzle, Theme};

/// The id of the built-in network.
pub const BUILTIN: &str = "builtin";
/// A run's id is `run:NAME`, or `run:NAME@N` for one generation.
pub const RUN_PREFIX: &str = "run:";
/// A network that a person has added is `file:NAME`.
pub const FILE_PREFIX: &str = "file:";
const FIXED: [(&str, &str); 2] = [(BUILTIN, "Built-in network"), ("alphabeta", "Classical engine")];

/// What never changes while the app runs.
#[derive(Serialize, TS)]
pub struct About {
    /// In the order of Lasker's numbers.
    squares: Vec<Square>,
    start: Board,
    levels: Vec<LevelName>,
    lessons: Vec<Lesson>,
    /// Where the games are kept, in words.
    games_place: String,
    /// The folder of training runs, if the shell has one.
    runs_folder: Option<String>,
    max_upload_bytes: usize,
}

#[derive(Serialize, TS)]
struct LevelName {
    number: u8,
    name: Option<&'static str>,
}

impl About {
    /// The largest record that a page may send.
    pub const MAX_UPLOAD_BYTES: usize = 2 << 20;

    /// The facts for a shell that keeps its games in `games_place`.
    pub fn new(games_place: String, runs_folder: Option<String>) -> Self {
        Self {
            squares: Square::all().collect(),
            start: Board(Position::start()),
            levels: Level::all()
                .map(|it| LevelName { number: it.number(), name: it.name() })
                .collect(),
            lessons: LESSONS.to_vec(),
            games_place,
            runs_folder,
            max_upload_bytes: Self::MAX_UPLOAD_BYTES,
        }
    }
}

/// The opponents that a page can choose. It names one of these, and never a path or a program.
#[derive(Serialize, TS)]
pub struct Opponents {
    players: Vec<Opponent>,
}

#[derive(Serialize, TS)]
struct Opponent {
    id: String,
    name: String,
    /// For a run, those that it keeps.
    generations: Vec<u32>,
    /// For a network, the rules that it was trained under.
    rules: Option<lasca_rules::Variant>,
}

impl Opponents {
    /// Those that every shell has.
    pub fn fixed() -> Self {
        let opponent = |(id, name): (&str, &str)| Opponent {
            id: id.to_owned(),
            name: name.to_owned(),
            generations: Vec::new(),
            rules: None,
        };
        Self { players: FIXED.map(opponent).into() }
    }

    /// Whether an id is one of those.
    pub fn is_fixed(id: &str) -> bool {
        FIXED.iter().any(|&(own, _)| own == id)
    }

    /// Adds a trained network.
    pub fn add(&mut self, id: String, rules: lasca_rules::Variant, generations: Vec<u32>) {
        self.players.push(Opponent {
            name: opponent_name(&id),
            id,
            generations,
            rules: Some(rules),
        });
    }
}

/// What the pages call the opponent with an id.
pub fn opponent_name(id: &str) -> String {
    let fixed = FIXED.iter().find(|&&(own, _)| own == id).map(|&(_, name)| name.to_owned());
    let run = id.strip_prefix(RUN_PREFIX).map(|run| match run.rsplit_once('@') {
        Some((run, number)) if number.parse::<u32>().is_ok() => {
            format!("Run {run}, generation {number}")
        }
        _ => format!("Run {run}"),
    });
    fixed.or(run).unwrap_or_else(|| id.strip_prefix(FILE_PREFIX).unwrap_or(id).to_owned())
}

/// The built-in puzzles, with a person's progress.
#[derive(Serialize, TS)]
pub struct PuzzleList {
    puzzles: Vec<ListedPuzzle>,
    /// The difficulty that suits the solver's form.
    form: u8,
}

#[derive(Serialize, TS)]
struct ListedPuzzle {
    number: usize,
    difficulty: u8,
    #[ts(as = "Vec<String>")]
    themes: Vec<Theme>,
    credit: Option<Credit>,
    was_helped: bool,
}

impl PuzzleList {
    /// All of them.
    pub fn new(progress: &Progress) -> Self {
        let describe = |(number, puzzle): (usize, &Puzzle)| ListedPuzzle {
            number,
            difficulty: puzzle.difficulty(),
            themes: puzzle.themes(),
            credit: progress.credit(puzzle.position()),
            was_helped: progress.was_helped(puzzle.position()),
        };
        Self {
            puzzles: (1..).zip(Puzzle::builtin()).map(describe).collect(),
            form: progress.difficulty(),
        }
    }
}

/// A position that was read from text.
#[derive(Serialize, TS)]
pub struct PositionView {
    board: Board,
    mover: Colour,
    text: String,
}

impl From<Position> for PositionView {
    fn from(position: Position) -> Self {
        Self { board: Board(position), mover: position.mover(), text: position.to_string() }
    }
}
