use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};

/// A folder whose own entries a page may name. Nothing else on the disk can be named.
#[derive(Clone, Debug)]
pub(crate) struct Folder(pub PathBuf);

impl Folder {
    /// An entry that exists, is not hidden, and is not a link to somewhere else.
    pub(crate) fn entry(&self, name: &str) -> Result<PathBuf> {
        let inside = || {
            let is_plain = Path::new(name).file_name()? == name && !name.starts_with('.');
            let path = is_plain.then(|| self.0.join(name))?;
            (path.canonicalize().ok()?.parent()? == self.0.canonicalize().ok()?).then_some(path)
        };
        inside().with_context(|| format!("there is no {name:?} in {}", self.0.display()))
    }

    /// The entries that can be named, newest first. A folder that is not there has none.
    pub(crate) fn list(&self) -> Vec<(String, SystemTime)> {
        let describe = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let changed = self.entry(&name).ok()?.metadata().ok()?.modified().ok()?;
            Some((name, changed))
        };
        let mut entries: Vec<_> =
            fs::read_dir(&self.0).into_iter().flatten().flatten().filter_map(describe).collect();
        entries.sort_by(|a, b| (b.1, &b.0).cmp(&(a.1, &a.0)));
        entries
    }
}
