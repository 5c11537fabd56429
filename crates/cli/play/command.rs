use std::path::PathBuf;

use clap::ValueEnum;

use crate::level::Level;

/// What a player can ask for at the prompt, other than a move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Command {
    Hint,
    Undo,
    Redo,
    First,
    Last,
    Moves,
    Resign,
    New,
    Go,
    Level(Level),
    Evaluation,
    Lines,
    Review,
    Flip,
    Numbers,
    Position,
    Save(Option<PathBuf>),
    Help,
    Quit,
}

impl Command {
    /// `None` if the text is not a command, and so should be a move.
    pub(super) fn parse(text: &str) -> Option<Result<Self, &'static str>> {
        let (word, rest) = text
            .trim()
            .split_once(' ')
            .map_or((text.trim(), ""), |(word, rest)| (word, rest.trim()));
        let command = match word.to_lowercase().as_str() {
            "level" => {
                return Some(
                    Level::from_str(rest, true)
                        .map(Self::Level)
                        .map_err(|_| "The levels are easy, medium, hard and max."),
                );
            }
            "save" => Self::Save((!rest.is_empty()).then(|| rest.into())),
            _ if !rest.is_empty() => return None,
            "hint" | "h" => Self::Hint,
            "undo" | "back" | "u" => Self::Undo,
            "redo" | "next" | "r" => Self::Redo,
            "first" => Self::First,
            "last" => Self::Last,
            "moves" | "m" => Self::Moves,
            "resign" => Self::Resign,
            "new" => Self::New,
            "go" => Self::Go,
            "eval" => Self::Evaluation,
            "lines" => Self::Lines,
            "review" => Self::Review,
            "flip" => Self::Flip,
            "numbers" => Self::Numbers,
            "position" | "board" => Self::Position,
            "help" | "rules" | "?" => Self::Help,
            "quit" | "exit" | "q" => Self::Quit,
            _ => return None,
        };
        Some(Ok(command))
    }
}
