//! Writing the game to a file. No existing file is ever replaced.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::Session;
use crate::output::shell_word;

impl Session {
    /// Saves the game if it has moves that no file holds, and says where.
    pub(in crate::play) fn keep(&mut self) -> Result<Option<String>> {
        let is_safe = self.saved.starts_with(self.history.whole_game().moves());
        (!is_safe).then(|| self.save(None)).transpose()
    }

    /// Saves the game under a name, or else the first free one, and says where.
    pub(super) fn save(&mut self, path: Option<PathBuf>) -> Result<String> {
        let free = || {
            (1..)
                .map(|number| PathBuf::from(format!("lasca-game-{number}.txt")))
                .find(|path| path.symlink_metadata().is_err())
        };
        let (path, record) = (path.or_else(free).context("no file name is free")?, self.record());
        File::create_new(&path)
            .and_then(|mut file| file.write_all(record.to_string().as_bytes()))
            .with_context(|| path.display().to_string())?;
        self.saved = record.game.moves().to_vec();
        Ok(format!("Saved. Open it again with: lasca play {}", shell_word(&path)))
    }
}
