//! Runs a [`Session`]: its searches on threads, its clocks by the system's, and its record in a
//! file. The terminal and the browser app are both screens on a [`Host`].

mod jobs;
mod progress;
mod record_file;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use lasca_study::{Action, Command, Effect, Engines, Sequel, Session};

use jobs::Jobs;
pub use progress::read_progress;
pub use record_file::RecordFile;

/// Where a host saves its game.
#[derive(Debug)]
pub struct Storage {
    /// The file that the game came from, if any.
    pub file: Option<RecordFile>,
    /// Whether changes go back to that file unasked.
    pub owns_file: bool,
    /// The folder for a game that has no file of its own yet, and for progress with puzzles.
    pub folder: PathBuf,
}

impl Storage {
    fn adopt(&mut self, made: RecordFile) {
        (self.file, self.owns_file) = (Some(made), true);
    }
}

/// A session with its threads, its clock and its file.
pub struct Host {
    session: Session,
    jobs: Jobs,
    storage: Storage,
    /// The revision and the clocks as they were last saved.
    saved: (u64, Option<[Duration; 2]>),
    last_tick: Instant,
    events: VecDeque<Effect>,
}

impl Host {
    /// Starts a session's clock, and any search that it begins with.
    pub fn new(session: Session, engines: Engines, storage: Storage) -> Self {
        let (jobs, saved) = (Jobs::new(engines), (session.revision(), session.time_left()));
        let mut host = Self {
            session,
            jobs,
            storage,
            saved,
            last_tick: Instant::now(),
            events: VecDeque::new(),
        };
        host.apply(Action::Tick(Duration::ZERO));
        host
    }

    /// The game.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Does what a person asks.
    pub fn obey(&mut self, command: Command) {
        self.tick();
        self.apply(Action::Command(command));
    }

    /// Shows a message in the session's view.
    pub fn say(&mut self, text: String) {
        self.apply(Action::Notice(text));
    }

    /// Moves the clocks on, takes in the answers that are ready, and returns the oldest effect
    /// that is for the screen: news, or a wish to save or for another game.
    /// A search that has panicked does so again here.
    pub fn poll(&mut self) -> Option<Effect> {
        self.tick();
        while self.events.is_empty()
            && let Some((id, answer)) = self.jobs.next_answer()
        {
            self.apply(Action::Answer(id, answer));
        }
        self.events.pop_front()
    }

    /// Saves the game as a new file, or back to the one that it has. Returns where it is.
    pub fn save(&mut self, path: Option<&Path>) -> Result<&RecordFile> {
        let (tree, storage) = (self.session.tree(), &mut self.storage);
        match (&mut storage.file, path) {
            (Some(file), _) if path.is_none_or(|path| file.is_at(path)) => file.update(tree)?,
            (_, Some(path)) => storage.adopt(RecordFile::create(path, tree)?),
            (_, None) => storage.adopt(RecordFile::create_in(&storage.folder, tree)?),
        }
        self.note_saved();
        Ok(self.storage.file.as_ref().expect("it was just saved"))
    }

    /// Saves any changes, and returns where to. They go to a new file unless the game's own file is
    /// the host's to change and takes them.
    pub fn keep(&mut self) -> Result<Option<&RecordFile>> {
        // Time that has passed is no reason for a new file.
        let has_clock_moved = self.storage.owns_file && self.session.time_left() != self.saved.1;
        if !(self.is_edited() || has_clock_moved) || self.session.is_on_puzzle() {
            return Ok(None);
        }
        if !self.storage.owns_file || self.save(None).is_err() {
            let file = RecordFile::create_in(&self.storage.folder, self.session.tree())?;
            self.storage.adopt(file);
            self.note_saved();
        }
        Ok(self.storage.file.as_ref())
    }

    /// Whether the record has changed since it was saved, in more than its clocks.
    pub fn is_edited(&self) -> bool {
        self.session.revision() != self.saved.0
    }

    fn note_saved(&mut self) {
        self.saved = (self.session.revision(), self.session.time_left());
    }

    /// Cuts any review short, and waits for what it has found to be in the record.
    pub fn finish_review(&mut self) {
        while self.session.view().review_progress.is_some() {
            self.apply(Action::Command(Command::Stop));
            while self.poll().is_some() {}
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// Goes on to another game. [`Self::keep`] this one first.
    pub fn go_on(&mut self, sequel: Sequel) {
        self.jobs.stop_all();
        self.session = self.session.sequel(sequel);
        (self.storage.file, self.storage.owns_file) = (None, false);
        self.note_saved();
        self.apply(Action::Tick(Duration::ZERO));
    }

    /// Moves the clocks on.
    pub fn tick(&mut self) {
        let elapsed = std::mem::replace(&mut self.last_tick, Instant::now()).elapsed();
        self.apply(Action::Tick(elapsed));
    }

    fn apply(&mut self, action: Action) {
        for effect in self.session.apply(action) {
            match effect {
                Effect::Start(id, task) => self.jobs.start(id, *task),
                Effect::Stop(id) => self.jobs.stop(id),
                Effect::Attempted(attempted) => {
                    if let Err(cause) = progress::note(&self.storage.folder, &attempted) {
                        self.say(format!("Your progress could not be saved: {cause:#}"));
                    }
                }
                Effect::Save(_) | Effect::New(_) | Effect::Tell(_) => self.events.push_back(effect),
            }
        }
    }
}
