//! The games of `--save`, which grow by a whole pair at a time, so that `--resume` can go on from them.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use lasca_arena::{MAX_PLIES, PlayedGame};
use lasca_files::{NewFile, SizeLimit};
use lasca_rules::{GameTree, NodeId, Outcome, Position, Record, Rules};

use crate::user_files::{self, Output};

/// White's and Black's [identity](crate::player::Contender::identity).
const IDENTITY_TAGS: [&str; 2] = ["WhiteIdentity", "BlackIdentity"];
const CONDITIONS_TAG: &str = "Conditions";
const FORFEIT_PREFIX: &str = "forfeit, ";

/// What a match needs to know of a game, whether it was just played or read back.
#[derive(Clone, Debug)]
pub(super) struct Finished {
    /// White's and Black's.
    pub names: [String; 2],
    /// Absent for a game that was just played, or that an earlier release saved.
    pub identities: Option<[String; 2]>,
    pub opening: Position,
    pub outcome: Outcome,
    pub forfeit: Option<String>,
}

impl Finished {
    pub(super) fn new(played: &PlayedGame, names: [&str; 2]) -> Self {
        let forfeit = played.forfeit.as_ref().map(ToString::to_string);
        Self {
            names: names.map(str::to_owned),
            identities: None,
            opening: *played.game.start(),
            outcome: played.outcome,
            forfeit,
        }
    }

    fn read(tree: &GameTree) -> Option<Self> {
        Some(Self {
            names: [tree.tag("White")?.to_owned(), tree.tag("Black")?.to_owned()],
            identities: tree
                .tag(IDENTITY_TAGS[0])
                .zip(tree.tag(IDENTITY_TAGS[1]))
                .map(|(white, black)| [white, black].map(str::to_owned)),
            opening: *tree.position(NodeId::ROOT),
            outcome: tree.result?,
            forfeit: tree
                .tag("Termination")
                .and_then(|it| it.strip_prefix(FORFEIT_PREFIX))
                .map(str::to_owned),
        })
    }
}

/// A player, as a saved game has it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Side<'a> {
    pub name: &'a str,
    pub identity: &'a str,
}

pub(super) struct SavedGames {
    path: PathBuf,
    /// The limits and the seed, in words.
    conditions: String,
    /// Opened for the first new pair, so that a match that fails before it changes nothing.
    file: Option<File>,
    /// The bytes up to the result of the last whole pair.
    whole: u64,
}

impl SavedGames {
    pub(super) fn begin(path: &Path, conditions: String) -> Result<Self> {
        Output::begin(path)?;
        Ok(Self { path: path.to_owned(), conditions, file: None, whole: 0 })
    }

    /// Also returns the whole pairs in the file. One that a crash cut off is played again.
    pub(super) fn resume(
        path: &Path,
        conditions: String,
        rules: Rules,
    ) -> Result<(Self, Vec<[Finished; 2]>)> {
        let name = || path.display().to_string();
        let bytes = user_files::read_bytes(path, SizeLimit::DATA)?;
        let text = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let (mut games, mut whole) = (Vec::new(), 0);
        for (tree, span) in GameTree::read_each(text, rules).map_while(Result::ok) {
            let is_whole = text[span.clone()].ends_with(tree.result_text());
            let Some(game) = Finished::read(&tree).filter(|_| is_whole) else { break };
            let own = tree.tag(CONDITIONS_TAG).unwrap_or(&conditions);
            ensure!(tree.rules() == rules, "{} was played under other rules", name());
            ensure!(
                own == conditions,
                "{} was played at {own}, and this is at {conditions}",
                name()
            );
            games.push(game);
            whole = if games.len() % 2 == 0 { span.end } else { whole };
        }
        let rest = String::from_utf8_lossy(&bytes[whole..]);
        let is_cut_off = rest.matches("[White ").count() <= 2
            && "[White ".starts_with(&rest.trim_start().chars().take(7).collect::<String>());
        ensure!(
            whole > 0 && is_cut_off,
            "{} is not as --save wrote it, from game {} on",
            name(),
            games.len() + 1
        );
        let saved = Self { path: path.to_owned(), conditions, file: None, whole: whole as u64 };
        Ok((saved, games.as_chunks().0.to_vec()))
    }

    /// If the write fails, the file is cut back to its whole pairs.
    pub(super) fn add(
        &mut self,
        pair: &[PlayedGame; 2],
        [first, second]: [Side<'_>; 2],
    ) -> Result<()> {
        let records =
            [self.record(&pair[0], [first, second]), self.record(&pair[1], [second, first])];
        let text =
            format!("{}{}\n{}", if self.whole > 0 { "\n\n" } else { "" }, records[0], records[1]);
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
        io::Seek::seek(file, io::SeekFrom::End(0))?;
        file.write_all(bytes).inspect_err(|_| drop(file.set_len(self.whole)))
    }

    fn record(&self, played: &PlayedGame, [white, black]: [Side<'_>; 2]) -> Record {
        let mut record = Record::new(played.game.clone())
            .with_tag("White", white.name)
            .with_tag("Black", black.name)
            .with_tag(IDENTITY_TAGS[0], white.identity)
            .with_tag(IDENTITY_TAGS[1], black.identity);
        record.result = Some(played.outcome);
        let record = record.with_tag(CONDITIONS_TAG, &self.conditions);
        match (&played.forfeit, played.game.outcome()) {
            (Some(forfeit), _) => {
                record.with_tag("Termination", &format!("{FORFEIT_PREFIX}{forfeit}"))
            }
            (None, None) => record.with_tag("Termination", &format!("drawn at {MAX_PLIES} plies")),
            (None, Some(_)) => record,
        }
    }
}
