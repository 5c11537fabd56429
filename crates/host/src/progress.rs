//! Which puzzles have been solved. The terminal and the browser share the file.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use lasca_rules::Position;
use lasca_study::Credit;
use serde::{Deserialize, Serialize};

const FILE_NAME: &str = "puzzles.json";
const FORMAT: u32 = 1;

/// A person's solved puzzles. They are kept by position, so they outlast a change of the collection.
#[derive(Debug, Serialize, Deserialize)]
pub struct Progress {
    format: u32,
    #[serde(default)]
    solved: BTreeMap<String, Credit>,
}

impl Progress {
    /// What a games' folder records, which is nothing if it has no such file.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        let progress: Self = match lasca_files::read_text(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => {
                return Ok(Self { format: FORMAT, solved: BTreeMap::new() });
            }
            text => serde_json::from_str(&text.with_context(|| path.display().to_string())?)
                .with_context(|| format!("{} is damaged; mend or delete it", path.display()))?,
        };
        ensure!(
            progress.format <= FORMAT,
            "{} was written by a newer release; upgrade lasca to read it",
            path.display()
        );
        Ok(progress)
    }

    /// How the puzzle at a position was solved at best, if it has been.
    pub fn credit(&self, position: &Position) -> Option<Credit> {
        self.solved.get(&position.to_string()).copied()
    }

    /// Reads the file afresh first, since another program may have added to it.
    pub(crate) fn record(folder: &Path, position: &Position, credit: Credit) -> Result<()> {
        let (mut progress, path) = (Self::read(folder)?, folder.join(FILE_NAME));
        let best = progress.solved.entry(position.to_string()).or_insert(credit);
        *best = credit.max(*best);
        let text = serde_json::to_string_pretty(&progress)? + "\n";
        fs::create_dir_all(folder)
            .and_then(|()| lasca_files::replace(&path, text.as_bytes()))
            .with_context(|| path.display().to_string())
    }
}
