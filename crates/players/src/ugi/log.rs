//! A record of all that is said to and by outside engines.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use lasca_store::printable;

/// Its clones share one file. Each line is written at once, so that a crash or a kill loses none.
#[derive(Clone, Debug)]
pub struct ProtocolLog {
    /// The file, until writing to it fails.
    file: Arc<Mutex<io::Result<File>>>,
    started: Instant,
}

impl ProtocolLog {
    /// Makes a new file.
    pub fn create(path: &Path) -> io::Result<Self> {
        Ok(Self {
            file: Arc::new(Mutex::new(Ok(File::create_new(path)?))),
            started: Instant::now(),
        })
    }

    /// Why it stopped, if it did.
    pub fn failure(&self) -> Option<String> {
        self.file.lock().expect("no holder panics").as_ref().err().map(ToString::to_string)
    }

    /// `arrow` is `>` for a line to the engine, and `<` for one from it.
    pub(super) fn write(&self, engine: &str, arrow: char, text: &str) {
        let mut file = self.file.lock().expect("no holder panics");
        let line = format!(
            "{:.3} {engine} {arrow} {}\n",
            self.started.elapsed().as_secs_f64(),
            printable(text.trim_end())
        );
        if let Ok(Err(cause)) = file.as_mut().map(|file| file.write_all(line.as_bytes())) {
            *file = Err(cause);
        }
    }
}
