//! Writing to the terminal. `println!` would panic on a closed pipe.

use std::fmt::Display;
use std::io;
use std::path::Path;

use serde::Serialize;

pub(crate) use lasca_store::printable;

/// Writes a line of results to standard output, and returns whether that worked.
macro_rules! say {
    ($($format:tt)*) => {{
        use std::io::Write;
        writeln!(std::io::stdout(), $($format)*)
    }};
}

/// Writes progress to standard error, with nothing in it that a terminal would obey. Work goes on
/// even if nobody is reading.
macro_rules! note {
    ($($format:tt)*) => {{
        use std::io::Write;
        let text = format!($($format)*);
        let lines: Vec<String> = text.split('\n').map($crate::output::printable).collect();
        let _ = writeln!(std::io::stderr(), "{}", lines.join("\n"));
    }};
}

pub(crate) use {note, say};

pub(crate) fn json(value: &impl Serialize) -> io::Result<()> {
    say!("{}", serde_json::to_string_pretty(value)?)
}

/// A path as one word of a shell command, which is not mistaken for a flag or a built-in player.
pub(crate) fn shell_word(path: &Path) -> String {
    let is_bare = path.components().count() == 1 && path.is_relative() && path != Path::new(".");
    let is_flag = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    let path = if is_bare || is_flag { Path::new(".").join(path) } else { path.to_owned() };
    match path.to_str().filter(|text| !text.contains(char::is_control)).map(shlex::try_quote) {
        Some(Ok(word)) => word.into_owned(),
        // ANSI-C quoting names the same bytes, and none of them reaches the terminal.
        _ => format!("$'{}'", path.as_os_str().as_encoded_bytes().escape_ascii()),
    }
}

/// Lines of cells in columns: the first to the left, and the others to the right.
pub(crate) fn table(rows: &[Vec<String>]) -> String {
    let width = |column: usize| {
        rows.iter().filter_map(|row| Some(row.get(column)?.chars().count())).max().unwrap_or(0)
    };
    let line = |row: &Vec<String>| {
        let cell = |(column, text): (usize, &String)| match column {
            0 => format!("{text:<0$}", width(0)),
            _ => format!("{text:>0$}", width(column) + 2),
        };
        row.iter().enumerate().map(cell).collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// A number with its noun, which takes an s in the plural.
pub(crate) fn counted(count: impl Display, noun: &str) -> String {
    match count.to_string().as_str() {
        "1" => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}
