//! The words for commands.

use lasca_players::Level;

use super::Command;

impl Command {
    /// `None` if the text is not a command, and so should be a move.
    pub(super) fn parse(text: &str) -> Option<Result<Self, String>> {
        let (word, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
        let (rest, word) = (rest.trim(), word.to_lowercase());
        let number = || match rest.parse::<u64>() {
            _ if rest.is_empty() => Ok(None),
            Ok(number @ 1..) => Ok(Some(number)),
            _ => Err(format!("{word} takes a whole number from 1, or nothing.")),
        };
        Some(Ok(match word.as_str() {
            "level" => {
                let usage = "The levels are 1 to 10, and easy, medium, hard and max.";
                return Some(rest.parse::<Level>().map(Self::Level).map_err(|_| usage.to_owned()));
            }
            "review" => return Some(number().map(Self::Review)),
            "variation" | "var" | "v" => {
                return Some(number().map(|number| Self::Variation(number.map(|it| it as usize))));
            }
            "save" => Self::Save((!rest.is_empty()).then(|| rest.to_owned())),
            "comment" => Self::Comment(rest.to_owned()),
            "mark" => Self::Mark(rest.to_owned()),
            _ if !rest.is_empty() => return None,
            "hint" | "h" => Self::Hint,
            "undo" | "u" => Self::Undo,
            "redo" | "r" => Self::Redo,
            "back" => Self::Back,
            "next" => Self::Forward,
            "first" => Self::First,
            "last" => Self::Last,
            "main" => Self::MainLine,
            "promote" => Self::Promote,
            "delete" => Self::Delete,
            "restore" => Self::Restore,
            "resume" => Self::Resume,
            "moves" | "m" => Self::Moves,
            "resign" => Self::Resign,
            "draw" => Self::Draw,
            "rematch" => Self::Rematch(None),
            "new" | "skip" => Self::New,
            "go" => Self::Go,
            "study" => Self::Study,
            "eval" => Self::Evaluation,
            "lines" => Self::Lines,
            "deeper" => Self::Deeper,
            "solve" => Self::Solve,
            "stop" => Self::Stop,
            "mistake" => Self::NextMistake,
            "retry" => Self::Retry,
            "flip" => Self::Flip,
            "numbers" => Self::Numbers,
            "position" | "board" => Self::Position,
            "help" | "rules" | "?" => Self::Help,
            "quit" | "exit" | "q" => Self::Quit,
            _ => return None,
        }))
    }
}
