//! One game's place in a file of records.

use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use lasca_files::{MAX_TEXT_BYTES, NewFile, read_text};
use lasca_rules::{GameTree, Rules};

/// A game in a file, and the file's text as it was last read or written.
#[derive(Debug)]
pub struct RecordFile {
    path: PathBuf,
    text: String,
    /// The game's number, from 1, and its bytes in `text`.
    number: usize,
    span: Range<usize>,
    /// The rules of any game that has no tags for them.
    rules: Rules,
}

impl RecordFile {
    /// Reads the `number`th game of a file, from 1. A game without tags for its rules follows
    /// `rules`. A fault anywhere in the file is a [`lasca_rules::RecordError`].
    pub fn open(path: &Path, number: usize, rules: Rules) -> Result<(Self, GameTree)> {
        let text = read_text(path).with_context(|| path.display().to_string())?;
        let (count, found) = find_game(&text, number, rules)?;
        let missing = || format!("{} has no game {number}; it has {count}", path.display());
        let (tree, span) = found.with_context(missing)?;
        Ok((Self { path: path.to_owned(), text, number, span, rules }, tree))
    }

    /// Writes a game as a new file.
    pub fn create(path: &Path, tree: &GameTree) -> Result<Self> {
        let text = tree.to_string();
        check_size(&text)?;
        NewFile::create(path, text.as_bytes()).with_context(|| path.display().to_string())?;
        Ok(Self {
            path: path.to_owned(),
            number: 1,
            span: 0..text.trim_end().len(),
            text,
            rules: tree.rules(),
        })
    }

    /// The same, under the first free name `lasca-game-N.txt` in a folder.
    pub fn create_in(folder: &Path, tree: &GameTree) -> Result<Self> {
        Self::create(&Self::free_name(folder), tree).or_else(|cause| {
            // Another program may have taken the name in the meantime.
            let is_taken = cause
                .downcast_ref()
                .is_some_and(|io: &std::io::Error| io.kind() == ErrorKind::AlreadyExists);
            if is_taken { Self::create(&Self::free_name(folder), tree) } else { Err(cause) }
        })
    }

    /// The first path `lasca-game-N.txt` in a folder that is not taken.
    pub fn free_name(folder: &Path) -> PathBuf {
        let mut names = (1_u64..).map(|number| folder.join(format!("lasca-game-{number}.txt")));
        names.find(|path| path.symlink_metadata().is_err()).expect("numbers go on")
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Which game in it, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    pub(crate) fn is_at(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|full| self.path.canonicalize().is_ok_and(|own| own == full))
    }

    /// Replaces the game, and leaves the rest of the text as it is.
    pub(crate) fn update(&mut self, tree: &GameTree) -> Result<()> {
        let (name, way_out) = (self.path.display().to_string(), "save the game under another name");
        let now = read_text(&self.path).with_context(|| name.clone())?;
        ensure!(now == self.text, "{name} has changed since it was opened; {way_out}");
        let (before, after) = (&self.text[..self.span.start], &self.text[self.span.end..]);
        ensure!(
            !before.contains('\u{fffd}') && !after.contains('\u{fffd}'),
            "{name} has letters that are not UTF-8, which saving would spoil; {way_out}"
        );
        let line_end = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let gap = if after.starts_with(char::is_whitespace) { "" } else { line_end };
        let game = tree.to_string().trim_end().replace('\n', line_end);
        let text = [before, &game, gap, after].concat();
        check_size(&text)?;

        let count = find_game(&self.text, self.number, self.rules)?.0;
        let (new_count, found) = find_game(&text, self.number, self.rules)?;
        let span = before.len()..before.len() + game.len();
        ensure!(
            new_count == count && found.is_some_and(|(_, read)| read == span),
            "in {name}, the game would run into its neighbours; {way_out}"
        );
        // Through a link, so that the link stays one.
        let target = self.path.canonicalize().with_context(|| name.clone())?;
        ensure!(!target.metadata()?.permissions().readonly(), "{name} is read-only; {way_out}");
        lasca_files::replace(&target, text.as_bytes()).context(name)?;
        (self.text, self.span) = (text, span);
        Ok(())
    }
}

type Found = (GameTree, Range<usize>);

/// Counts the games, and keeps the one with this number.
fn find_game(text: &str, number: usize, rules: Rules) -> Result<(usize, Option<Found>)> {
    let (mut count, mut found) = (0, None);
    for game in GameTree::read_each(text, rules) {
        count += 1;
        found = Some(game?).filter(|_| count == number).or(found);
    }
    Ok((count, found))
}

fn check_size(text: &str) -> Result<()> {
    ensure!(
        text.len() <= MAX_TEXT_BYTES,
        "the file would be over {} MiB, and could not be read",
        MAX_TEXT_BYTES >> 20
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use lasca_rules::NodeId;

    use super::*;

    const BOOK: &str = "My games\r\n(1) 9-13, 17-13-9. 1-0\r\n\r\nThe second\r\n(1) 9-12 *\r\n[Position \"a1W g7B\"]\r\n";

    fn second_game(path: &Path) -> (RecordFile, GameTree) {
        fs::write(path, BOOK).unwrap();
        let (file, mut tree) = RecordFile::open(path, 2, Rules::default()).unwrap();
        tree.annotation_mut(NodeId::ROOT).set_comment("new");
        (file, tree)
    }

    #[test]
    fn saving_back_changes_that_game_alone() {
        let folder = tempfile::tempdir().unwrap();
        let (mut file, tree) = second_game(&folder.path().join("book.txt"));
        for _ in 0..2 {
            file.update(&tree).unwrap();
            let expected =
                BOOK.replace("(1) 9-12 *", &tree.to_string().trim_end().replace('\n', "\r\n"));
            assert_eq!(fs::read_to_string(file.path()).unwrap(), expected);
        }
    }

    #[test]
    fn a_file_that_has_changed_meanwhile_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let (mut file, tree) = second_game(&folder.path().join("book.txt"));
        fs::write(file.path(), "c3-b4").unwrap();
        assert!(
            file.update(&tree).unwrap_err().to_string().contains("has changed since it was opened")
        );
        assert_eq!(fs::read_to_string(file.path()).unwrap(), "c3-b4");
    }
}
