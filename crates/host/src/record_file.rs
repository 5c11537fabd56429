//! One game's place in a file of records.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use lasca_rules::{GameTree, Rules};
use lasca_store::{Edit, NewFile, SizeLimit, clear_abandoned, decode, read_text};

/// A game in a file, and the file's text as it was last read or written.
#[derive(Debug)]
pub struct RecordFile {
    path: PathBuf,
    text: String,
    /// The game's number, from 1.
    number: usize,
    place: Place,
    /// The rules of any game that has no tags for them.
    rules: Rules,
}

/// Where a game is in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Place {
    game: Range<usize>,
    /// The game with the one before it and the one after it.
    surroundings: Range<usize>,
}

impl RecordFile {
    /// Reads the `number`th game of a file, from 1. A game without tags for its rules follows
    /// `rules`. A fault anywhere in the file is a [`lasca_rules::RecordError`].
    pub fn open(path: &Path, number: usize, rules: Rules) -> Result<(Self, GameTree)> {
        let text = read_text(path, SizeLimit::DATA).with_context(|| path.display().to_string())?;
        Self::with_text(path, text, number, rules)
    }

    /// The same, for a text that has been read already.
    pub fn with_text(
        path: &Path,
        text: String,
        number: usize,
        rules: Rules,
    ) -> Result<(Self, GameTree)> {
        let (count, found) = find_game(&text, number, rules)?;
        let missing = || format!("{} has no game {number}; it has {count}", path.display());
        let (tree, place) = found.with_context(missing)?;
        Ok((Self { path: path.to_owned(), text, number, place, rules }, tree))
    }

    /// Writes a game as a new file.
    pub fn create(path: &Path, tree: &GameTree) -> Result<Self> {
        let text = tree.to_string();
        path.parent().into_iter().for_each(clear_abandoned);
        NewFile::create(path, text.as_bytes()).with_context(|| path.display().to_string())?;
        Ok(Self::of_one_game(path.to_owned(), text, tree))
    }

    /// The same, under the first free name `lasca-game-N.txt` in a folder.
    pub fn create_in(folder: &Path, tree: &GameTree) -> Result<Self> {
        let text = tree.to_string();
        Ok(Self::of_one_game(Self::write_in(folder, &text)?, text, tree))
    }

    /// Writes any records under such a name, and returns it.
    pub fn write_in(folder: &Path, text: &str) -> Result<PathBuf> {
        let name = |number: u64| folder.join(format!("lasca-game-{number}.txt"));
        clear_abandoned(folder);
        std::fs::create_dir_all(folder)
            .and_then(|()| NewFile::create_numbered(name, text.as_bytes()))
            .with_context(|| format!("a new game in {}", Path::new(".").join(folder).display()))
    }

    fn of_one_game(path: PathBuf, text: String, tree: &GameTree) -> Self {
        let game = 0..text.trim_end().len();
        let place = Place { surroundings: game.clone(), game };
        Self { path, text, number: 1, place, rules: tree.rules() }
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

    /// Replaces the game, and leaves the rest of the text as it is now.
    pub fn update(&mut self, tree: &GameTree) -> Result<()> {
        self.path.parent().into_iter().for_each(clear_abandoned);
        self.try_update(tree).map_err(|cause| {
            anyhow::anyhow!("{}: {cause:#}; save the game under another name", self.path.display())
        })
    }

    fn try_update(&mut self, tree: &GameTree) -> Result<()> {
        let edit = Edit::begin(&self.path)?;
        if edit.contents() != self.text.as_bytes() {
            self.catch_up(decode(edit.contents())?)?;
        }
        let Place { game: old, surroundings } = &self.place;
        let (before, after) = (&self.text[..old.start], &self.text[old.end..]);
        let line_end = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let gap = if after.starts_with(char::is_whitespace) { "" } else { line_end };
        let written = tree.to_string().trim_end().replace('\n', line_end);
        let text = [before, &written, gap, after].concat();

        let game = old.start..old.start + written.len();
        let is_last = surroundings.end == old.end;
        let end =
            if is_last { game.end } else { text.len() - (self.text.len() - surroundings.end) };
        let place = Place { game, surroundings: surroundings.start..end };
        ensure!(place.reads_back(&text, self.rules), "the game would run into its neighbours");
        edit.commit(text.as_bytes())?;
        (self.text, self.place) = (text, place);
        Ok(())
    }

    /// Takes in changes that were made to the rest of the file.
    fn catch_up(&mut self, text: String) -> Result<()> {
        if text != self.text {
            let found = find_game(&text, self.number, self.rules).ok().and_then(|(_, found)| found);
            let is_same =
                |place: &Place| text[place.game.clone()] == self.text[self.place.game.clone()];
            let place = found.map(|(_, place)| place).filter(is_same);
            self.place = place.context("it has changed since it was opened")?;
            self.text = text;
        }
        Ok(())
    }
}

impl Place {
    /// Whether reading finds a game exactly here. Only its neighbours could get in the way.
    fn reads_back(&self, text: &str, rules: Rules) -> bool {
        let offset = self.surroundings.start;
        let wanted = self.game.start - offset..self.game.end - offset;
        let spans = GameTree::read_each(&text[self.surroundings.clone()], rules)
            .map(|game| game.map(|(_, span)| span));
        spans.collect::<Result<Vec<_>, _>>().is_ok_and(|spans| spans.contains(&wanted))
    }
}

/// Counts the games, and keeps the one with this number.
fn find_game(
    text: &str,
    number: usize,
    rules: Rules,
) -> Result<(usize, Option<(GameTree, Place)>)> {
    let (mut spans, mut found) = (Vec::new(), None);
    for game in GameTree::read_each(text, rules) {
        let (tree, span) = game?;
        spans.push(span);
        found = Some(tree).filter(|_| spans.len() == number).or(found);
    }
    let place = |index: usize| Place {
        game: spans[index].clone(),
        surroundings: spans[index.saturating_sub(1)].start
            ..spans[(index + 1).min(spans.len() - 1)].end,
    };
    Ok((spans.len(), found.map(|tree| (tree, place(number - 1)))))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use lasca_rules::NodeId;

    use super::*;

    const BOOK: &str = "My games\r\n(1) 9-13, 17-13-9. 1-0\r\n\r\nThe second\r\n(1) 9-12 *\r\n[Position \"a1W g7B\"]\r\n";

    fn commented(path: &Path, number: usize, comment: &str) -> (RecordFile, GameTree) {
        let (file, mut tree) = RecordFile::open(path, number, Rules::default()).unwrap();
        tree.annotation_mut(NodeId::ROOT).set_comment(comment);
        (file, tree)
    }

    fn book() -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("book.txt");
        fs::write(&path, BOOK).unwrap();
        (folder, path)
    }

    #[test]
    fn saving_back_changes_that_game_alone() {
        let (_folder, path) = book();
        let (mut file, tree) = commented(&path, 2, "new");
        for _ in 0..2 {
            file.update(&tree).unwrap();
            let written = tree.to_string().trim_end().replace('\n', "\r\n");
            let expected = BOOK.replace("The second\r\n(1) 9-12 *", &written);
            assert_eq!(fs::read_to_string(&path).unwrap(), expected);
        }
    }

    #[test]
    fn a_change_to_another_game_is_kept_and_one_to_the_same_game_is_left_alone() {
        let (_folder, path) = book();
        let saves = [(1, "one"), (3, "three"), (2, "two"), (2, "again")]
            .map(|(number, comment)| commented(&path, number, comment))
            .map(|(mut file, tree)| file.update(&tree).map_err(|cause| cause.to_string()));
        assert!(saves[..3].iter().all(Result::is_ok), "{saves:?}");
        assert!(saves[3].as_ref().unwrap_err().contains("has changed since it was opened"));
        let text = fs::read_to_string(&path).unwrap();
        assert!(["{one}", "{two}", "{three}"].iter().all(|comment| text.contains(comment)));
    }
}
