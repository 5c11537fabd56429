//! How games get from workers to the trainer, with renames as the only means of agreement.
//!
//! A worker renames each whole shard into `inbox/`. The trainer renames it on into the folder of
//! the generation in progress, where it is found again if that generation has to be redone.

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::time::Duration;

use lasca_rules::Rules;
use lasca_store::{FormatError, Stored};

use super::files::{
    encode, files_in, make_folder, numbers_in, remove, scratch_files_in, write_checked,
    write_if_absent,
};
use super::shards::read_shard;
use super::{INBOX, REJECTED, Run, Store, WORKERS, read_stored};
use crate::error::{Error, at};
use crate::progress::Ledger;
use crate::shard::{Claim, Shard};
use crate::{Generation, Producer};

/// A scratch file this old was left by a worker that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

/// What became of a file that a worker was taken to have written.
pub enum Arrival<D> {
    /// It is counted. This has it with its digest.
    Accepted(Box<(Shard, D)>),
    /// Why it was refused, and where it is now.
    SetAside(Error, PathBuf),
    /// It could not be read just now, and stays in the inbox.
    Postponed(Error),
}

impl Run {
    /// Takes a producer id that no worker has had.
    pub fn claim_producer(&self) -> Result<(Producer, Claim), Error> {
        make_folder(&self.root.join(WORKERS))?;
        make_folder(&self.root.join(INBOX))?;
        let claim = Claim(RandomState::new().hash_one(()));
        let mut producer =
            Producer(numbers_in(&self.root.join(WORKERS), ".claim")?.pop().unwrap_or(0));
        loop {
            producer.0 += 1;
            if write_if_absent(&self.claim_path(producer), &claim.to_bytes())? {
                return Ok((producer, claim));
            }
        }
    }

    /// Hands a shard in, unless the path has come to lead to another run, which lacks the claim.
    pub fn post(&self, shard: &Shard, claim: Claim) -> Result<(), Error> {
        let path = self.root.join(INBOX).join(shard_name(shard));
        write_checked(&path, &encode(&path, shard)?, || {
            let is_ours = self.read_claim(shard.producer)? == Some(claim);
            if is_ours { Ok(()) } else { Err(Error::Moved(self.root.clone())) }
        })
    }

    fn read_claim(&self, producer: Producer) -> Result<Option<Claim>, Error> {
        Error::tolerate(read_stored(&self.claim_path(producer)), &mut Vec::new())
    }

    /// The shards that are waiting for the trainer. Each worker's are in the order of its games.
    pub fn inbox(&self) -> Result<Vec<PathBuf>, Error> {
        files_in(&self.root.join(INBOX))
    }

    fn claim_path(&self, producer: Producer) -> PathBuf {
        self.root.join(WORKERS).join(format!("{producer:06}.claim"))
    }

    /// Refuses a shard unless it is a new one from one of this run's workers.
    fn vet(&self, path: &Path, shard: &Shard, rules: Rules, ledger: &Ledger) -> Result<(), Error> {
        let claim = self.read_claim(shard.producer)?;
        let cause = match shard.stamp {
            Some(stamp) if Some(stamp.claim) == claim && shard.rules == rules => {
                if ledger.get(&shard.producer).is_none_or(|&next| shard.first_game >= next) {
                    return Ok(());
                }
                FormatError::Unwanted("the run is already past these games of its worker")
            }
            _ => FormatError::Unwanted("it is not from a worker of this run"),
        };
        Err(Error::Format(path.to_owned(), cause))
    }
}

fn shard_name(shard: &Shard) -> String {
    format!("{:06}-{:012}.shard", shard.producer, shard.first_game)
}

/// The worker's id, as it begins a shard's name.
pub fn worker_of(path: &Path) -> Option<&str> {
    Some(path.file_name()?.to_str()?.split_once('-')?.0)
}

impl Store {
    /// Moves a file to the generation's folder if it is fit to learn from, and else to `rejected/`.
    pub fn admit<D>(
        &self,
        path: &Path,
        generation: Generation,
        rules: Rules,
        ledger: &Ledger,
        digest: impl Fn(&Shard) -> Result<D, FormatError>,
    ) -> Result<Arrival<D>, Error> {
        let run = self.own_run()?;
        match read_shard(path, digest)
            .and_then(|read| run.vet(path, &read.0, rules, ledger).map(|()| read))
        {
            Err(passing) if !passing.is_damage() => {
                self.put_back(path).map(|()| Arrival::Postponed(passing))
            }
            Ok(read) => {
                let place = run.shard_folder(generation).join(shard_name(&read.0));
                fs::rename(path, place)
                    .map_err(at(path))
                    .map(|()| Arrival::Accepted(Box::new(read)))
            }
            Err(cause) => {
                let (folder, name) =
                    (run.root.join(REJECTED), path.file_name().unwrap_or_default());
                make_folder(&folder)?;
                let numbered = |number: u64| folder.join(format!("{number}-{}", name.display()));
                let place =
                    (1..).map(numbered).find(|place| !place.exists()).expect("numbers go on");
                fs::rename(path, &place).map_err(at(path)).map(|()| Arrival::SetAside(cause, place))
            }
        }
    }

    /// Makes sure that a shard that is not counted now is in the inbox, and not a generation's folder.
    pub fn put_back(&self, path: &Path) -> Result<(), Error> {
        let place = self.own_run()?.root.join(INBOX).join(path.file_name().unwrap_or_default());
        fs::rename(path, place).map_err(at(path))
    }

    pub(super) fn sweep_inbox(&self) -> Result<(), Error> {
        for scratch in scratch_files_in(&self.run().root.join(INBOX))? {
            let changed = fs::metadata(&scratch).and_then(|file| file.modified());
            if changed.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > ABANDONED_AFTER)) {
                remove(&scratch)?;
            }
        }
        Ok(())
    }
}
