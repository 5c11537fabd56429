//! A tournament's games as records. The file grows by a whole pair at a time, so that the tournament
//! can be resumed from it.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use lasca_rules::{GameTree, RecordError, Rules};
use lasca_store::{NewFile, SizeLimit};

const CONDITIONS_TAG: &str = "Conditions";

/// The file that a tournament's games go to, and the pairs that it had already.
#[derive(Debug)]
pub struct GameLog {
    path: PathBuf,
    /// The limits and the seed, in words.
    conditions: String,
    /// Opened for the first new pair, so that a match that fails before it changes nothing.
    file: Option<File>,
    /// The bytes up to the result of the last whole pair.
    whole: u64,
    /// The pairs that were read back and are not yet counted, without their moves.
    pub(crate) resumed: VecDeque<[GameTree; 2]>,
}

impl GameLog {
    /// A log for a file that does not exist yet. `conditions` says how the games are played.
    pub fn new(path: &Path, conditions: String) -> Self {
        Self { path: path.to_owned(), conditions, file: None, whole: 0, resumed: VecDeque::new() }
    }

    /// Reads back the whole pairs in the file. One that a crash cut off is played again.
    pub fn resume(mut self, rules: Rules) -> Result<Self> {
        let name = self.path.display().to_string();
        let bytes = File::open(&self.path)
            .and_then(|file| SizeLimit::DATA.read_file(&file))
            .context(name.clone())?;
        let text = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let (mut games, mut count, mut first) =
            (GameTree::read_each(text, rules).peekable(), 0, None);
        let is_whole = |tree: &GameTree, written: &str| {
            tree.result.is_some() && written.ends_with(tree.result_text())
        };
        while let Some(Ok((tree, span))) = games.next_if(|game| {
            game.as_ref().is_ok_and(|(tree, span)| {
                tree.tag("White").is_some() && is_whole(tree, &text[span.clone()])
            })
        }) {
            let own = tree.tag(CONDITIONS_TAG).unwrap_or(&self.conditions);
            ensure!(tree.rules() == rules, "{name} was played under other rules");
            ensure!(
                own == self.conditions,
                "{name} was played at {own}, and this is at {}",
                self.conditions
            );
            let mut header = GameTree::new(rules, *tree.main_line().start());
            (header.result, header.tags, count) = (tree.result, tree.tags, count + 1);
            match first.take() {
                None => first = Some(header),
                Some(first) => {
                    self.resumed.push_back([first, header]);
                    self.whole = span.end as u64;
                }
            }
        }
        // A crash leaves at most one game unfinished, and can damage only the last line.
        let is_cut_off = match games.next() {
            None => true,
            Some(Ok((tree, _))) => tree.tag("White").is_some() && games.next().is_none(),
            Some(Err(RecordError::Malformed { line, .. } | RecordError::Move { line, .. })) => {
                line == text.lines().count()
            }
            Some(Err(_)) => false,
        };
        ensure!(
            self.whole > 0 && is_cut_off && bytes.len() - text.len() < char::MAX.len_utf8(),
            "{name} is not as --save wrote it, from game {} on",
            count + 1
        );
        Ok(self)
    }

    /// The games of the whole pairs that were read back, with their tags but not their moves.
    pub fn resumed_games(&self) -> impl Iterator<Item = &GameTree> {
        self.resumed.iter().flatten()
    }

    /// If the write fails, the file is cut back to its whole pairs.
    pub(crate) fn add(&mut self, pair: [GameTree; 2]) -> Result<()> {
        let [first, second] = pair.map(|game| game.with_tag(CONDITIONS_TAG, &self.conditions));
        let text = format!("{}{first}\n{second}", if self.whole > 0 { "\n\n" } else { "" });
        self.write(text.as_bytes())
            .with_context(|| format!("{} takes no more games", self.path.display()))?;
        self.whole += text.trim_end().len() as u64;
        Ok(())
    }

    /// Writes from the end of the last result, over the line end that follows it.
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        SizeLimit::DATA.check(self.whole + bytes.len() as u64)?;
        if self.whole == 0 {
            return NewFile::create(&self.path, bytes).map(drop);
        }
        let file = match &mut self.file {
            Some(file) => file,
            closed => closed.insert(File::options().write(true).open(&self.path)?),
        };
        file.set_len(self.whole)?;
        file.seek(io::SeekFrom::End(0))?;
        file.write_all(bytes).inspect_err(|_| drop(file.set_len(self.whole)))
    }
}
