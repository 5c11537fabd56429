//! The games' folder: listing its records, and adding, renaming and deleting them.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, ensure};
use lasca_host::RecordFile;
use lasca_rules::{GameTree, Rules};
use lasca_store::{NewFile, SizeLimit, clear_abandoned, read_text};
use lasca_study::app::{GameId, ListedGame, NewGame, list_games, renamed};

use crate::folder::Folder;

/// The newest files that are listed.
const MAX_FILES: usize = 300;
const EXTENSIONS: [&str; 3] = ["txt", "pdn", "pgn"];
/// Deleted files go to this folder among the games.
const DELETED: &str = "deleted";

pub(crate) struct Games(pub Folder);

pub(crate) fn id_of(path: &Path, number: usize) -> GameId {
    GameId { file: path.file_name().unwrap_or_default().to_string_lossy().into_owned(), number }
}

impl Games {
    pub(crate) fn folder(&self) -> &Path {
        &self.0.0
    }

    pub(crate) fn open(&self, id: &GameId) -> Result<(RecordFile, GameTree)> {
        RecordFile::open(&record_path(&self.0, &id.file)?, id.number, Rules::default())
    }

    /// Writes a new file, and returns its first game.
    pub(crate) fn create(&self, game: NewGame) -> Result<GameId> {
        Ok(id_of(&RecordFile::write_in(self.folder(), &game.into_records()?.join("\n"))?, 1))
    }

    pub(crate) fn rename(&self, id: &GameId, name: &str) -> Result<()> {
        let (mut file, tree) = self.open(id)?;
        file.update(&renamed(tree, name))
    }

    /// Sets a file aside, and returns its name there.
    pub(crate) fn delete(&self, file: &str) -> Result<String> {
        move_into(&record_path(&self.0, file)?, &self.folder().join(DELETED))
    }

    pub(crate) fn restore(&self, file: &str) -> Result<String> {
        move_into(&record_path(&Folder(self.0.entry(DELETED)?), file)?, self.folder())
    }

    /// The first games of the newest files.
    pub(crate) fn list(&self) -> Vec<ListedGame> {
        clear_abandoned(self.folder());
        let files = self
            .0
            .list()
            .into_iter()
            .filter_map(|(name, _)| self.list_file(&name, ListedGame::FIRST_OF_A_FILE).ok());
        files.take(MAX_FILES).flatten().collect()
    }

    pub(crate) fn list_file(&self, name: &str, most: usize) -> Result<Vec<ListedGame>> {
        let path = record_path(&self.0, name)?;
        let changed =
            path.metadata()?.modified()?.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        Ok(list_games(
            name,
            changed.as_secs_f64(),
            read_text(&path, SizeLimit::DATA).map_err(Into::into),
            most,
        ))
    }
}

/// Moves a file without replacing another, and returns its new name. That is the old one if it is free.
fn move_into(file: &Path, folder: &Path) -> Result<String> {
    let (stem, extension) =
        (file.file_stem().unwrap_or_default(), file.extension().unwrap_or_default());
    let name = |number: u64| match number {
        1 => folder.join(file.file_name().unwrap_or_default()),
        _ => folder.join(format!("{} ({number}).{}", stem.display(), extension.display())),
    };
    fs::create_dir_all(folder)?;
    // The empty file only claims the name.
    let place = NewFile::create_numbered(name, &[])?;
    fs::rename(file, &place).inspect_err(|_| drop(fs::remove_file(&place)))?;
    Ok(id_of(&place, 1).file)
}

/// Only a plain file counts, since reading a pipe or a device could wait for ever.
fn record_path(folder: &Folder, name: &str) -> Result<PathBuf> {
    let is_known = |own: &OsStr| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known));
    ensure!(
        Path::new(name).extension().is_some_and(is_known),
        "a record's name ends in .txt, .pdn or .pgn"
    );
    let path = folder.entry(name)?;
    ensure!(path.is_file(), "{name} is not a file");
    Ok(path)
}
