//! Writing the game to a file. No existing file is ever replaced.

use std::io::Write;
use std::iter;
use std::path::PathBuf;

use anyhow::{Context, Result};
use lasca_rules::{Colour, Record};

use super::Session;
use crate::output::shell_word;
use crate::text_file;

impl Session {
    /// Saves the game if it has moves that no file holds, and says where.
    pub(in crate::play) fn keep(&mut self) -> Result<Option<String>> {
        let is_safe = self.records().iter().all(|record| self.is_saved(record));
        (!is_safe).then(|| self.save(None)).transpose()
    }

    /// Saves the game under a name, or else the first free one, and says where.
    pub(super) fn save(&mut self, path: Option<PathBuf>) -> Result<String> {
        let mut names = (1..).map(|number| PathBuf::from(format!("lasca-game-{number}.txt")));
        let path = path
            .or_else(|| names.find(|path| path.symlink_metadata().is_err()))
            .context("no file name is free")?;
        text_file::create(&path)?.write_all(self.records_text().as_bytes())?;
        let records = self.records();
        let others = if records.len() > 1 { ", with your earlier lines after it" } else { "" };
        self.saved.extend(records.into_iter().map(|record| record.game));
        Ok(format!("Saved{others}. Open it again with: lasca play {}", shell_word(&path)))
    }

    pub(in crate::play) fn records_text(&self) -> String {
        self.records().iter().map(Record::to_string).collect::<Vec<_>>().join("\n")
    }

    /// The game, and then any lines that it has replaced and that no file holds.
    fn records(&self) -> Vec<Record> {
        let unsaved = self.history.abandoned().iter().filter(|record| !self.is_saved(record));
        let named = |mut record: Record| {
            record.tags = Colour::ALL.map(|colour| (colour.to_string(), self.name(colour))).into();
            record
        };
        iter::once(self.history.record()).chain(unsaved.cloned()).map(named).collect()
    }

    fn is_saved(&self, record: &Record) -> bool {
        self.saved.iter().any(|saved| saved.moves().starts_with(record.game.moves()))
    }
}
