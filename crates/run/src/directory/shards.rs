//! The games that a run has taken in: a folder of shards for each generation.

use std::path::{Path, PathBuf};

use lasca_search::Stop;
use lasca_store::FormatError;

use super::files::{files_in, make_folder, remove};
use super::{Run, SHARDS, Store, read_stored};
use crate::shard::Shard;
use crate::{Error, Generation};

const OWN_SHARD: &str = "trainer.shard";

/// Reads a shard. `digest` must check its games.
pub(super) fn read_shard<D>(
    path: &Path,
    digest: impl Fn(&Shard) -> Result<D, FormatError>,
) -> Result<(Shard, D), Error> {
    let shard: Shard = read_stored(path)?;
    let digest = digest(&shard).map_err(|cause| Error::Format(path.to_owned(), cause))?;
    Ok((shard, digest))
}

impl Run {
    /// What `digest` makes of each of a generation's shards, each read as it is reached.
    pub fn digests<D>(
        &self,
        generation: Generation,
        digest: impl Fn(&Shard) -> Result<D, FormatError>,
    ) -> Result<impl Iterator<Item = Result<D, Error>>, Error> {
        let paths = files_in(&self.shard_folder(generation))?;
        Ok(paths.into_iter().map(move |path| read_shard(&path, &digest).map(|(_, digest)| digest)))
    }

    pub(super) fn shards_newest_first(&self) -> Result<Vec<PathBuf>, Error> {
        let (last, mut paths) = (self.progress()?.generation, Vec::new());
        for generation in
            self.generations_in(SHARDS, "")?.into_iter().filter(|&found| found <= last)
        {
            paths.extend(files_in(&self.shard_folder(generation))?);
        }
        paths.reverse();
        Ok(paths)
    }
}

impl Store {
    /// Makes a generation's folder, and returns the workers' shards that earlier tries at it, or at
    /// later ones, took in. They are in the order in which they came. The trainer's own are dropped.
    pub fn reopen_shards(&self, generation: Generation) -> Result<Vec<PathBuf>, Error> {
        let (run, mut leftovers) = (self.own_run()?, Vec::new());
        make_folder(&run.shard_folder(generation))?;
        for tried in
            run.generations_in(SHARDS, "")?.into_iter().filter(|&tried| tried >= generation)
        {
            self.remove(&run.shard_folder(tried).join(OWN_SHARD))?;
            leftovers.extend(files_in(&run.shard_folder(tried))?);
        }
        Ok(leftovers)
    }

    /// Saves the trainer's own games of a generation.
    pub fn write_shard(&self, generation: Generation, shard: &Shard) -> Result<(), Error> {
        self.write_stored(&self.run().shard_folder(generation).join(OWN_SHARD), shard)
    }

    /// Makes generation 0's games a copy of the newest shards of `source`, if there is one, until
    /// they hold `wanted` games. Returns how many they hold, and notes any shard that is damaged.
    pub fn import_shards(
        &self,
        source: Option<&Run>,
        wanted: u64,
        damage: &mut Vec<Error>,
        stop: &Stop,
    ) -> Result<u64, Error> {
        let (folder, mut games) = (self.own_run()?.shard_folder(Generation(0)), 0);
        remove(&folder)?;
        make_folder(&folder)?;
        let paths = source.map_or(Ok(Vec::new()), Run::shards_newest_first)?;
        for (age, path) in paths.iter().enumerate() {
            if games >= wanted {
                break;
            }
            if stop.is_requested() {
                return Err(Error::Stopped);
            }
            let Some(shard) = Error::tolerate(read_stored::<Shard>(path), damage)? else {
                continue;
            };
            let name = format!("imported-{:09}.shard", paths.len() - age);
            self.write_stored(&folder.join(name), &shard)?;
            games += shard.games.len() as u64;
        }
        Ok(games)
    }
}
