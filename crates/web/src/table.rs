//! An open board: one session on a thread of its own. Tabs that show one stored game share its table.

use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow, ensure};
use lasca_host::{Host, Storage, read_progress};
use lasca_players::{EngineSpec, PlayerSpec};
use lasca_search::Stop;
use lasca_study::app::{BUILTIN, GameId, Order, Topic, setup_for};
use lasca_study::{Engines, Session};
use tokio::sync::watch;

use crate::games::Games;
use crate::runner::{Published, Runner};
use crate::runs::Runs;

/// Each has a table of 32 MB, and at most four searches at a time.
const MAX_OPEN_GAMES: usize = 12;

/// Dropping the last handle ends the game's thread and its searches.
pub(crate) struct Table {
    pub orders: SyncSender<Order>,
    pub published: watch::Receiver<Published>,
}

/// Each table whose thread has not ended. That outlives the table until its game is saved.
#[derive(Default)]
pub(crate) struct Tables(Mutex<Vec<Running>>);

struct Running {
    table: Weak<Table>,
    published: watch::Receiver<Published>,
    closing: Stop,
    thread: JoinHandle<Result<()>>,
}

impl Running {
    fn id(&self) -> Option<GameId> {
        self.published.borrow().id.clone()
    }
}

impl Tables {
    /// A topic's table, which is set up unless it is a stored game that another tab has open.
    pub(crate) fn join(&self, games: &Games, runs: &Runs, topic: Topic) -> Result<Arc<Table>> {
        let mut running = self.running();
        let is_same = |it: &Running| topic.id().is_some() && it.id().as_ref() == topic.id();
        if let Some(table) =
            running.iter().filter(|it| is_same(it)).find_map(|it| it.table.upgrade())
        {
            return Ok(table);
        }
        // Its last tab has only just gone, so its file may still be being written.
        close(&mut running, is_same)?;
        let open = running.iter().filter(|it| it.table.strong_count() > 0).count();
        ensure!(open < MAX_OPEN_GAMES, "{MAX_OPEN_GAMES} boards are open already; close a tab");

        let ((orders, inbox), (publisher, published)) =
            (mpsc::sync_channel(64), watch::channel(Published::default()));
        let runner = Runner::new(host(games, runs, &topic)?, topic, publisher);
        let (table, closing) =
            (Arc::new(Table { orders, published: published.clone() }), Stop::default());
        let its_closing = closing.clone();
        let thread = thread::spawn(move || runner.run(&inbox, &its_closing));
        running.push(Running { table: Arc::downgrade(&table), published, closing, thread });
        Ok(table)
    }

    /// Changes a file while none of its games is open. Their tabs then open them again.
    pub(crate) fn with_file_closed<T>(
        &self,
        file: &str,
        change: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let (mut running, is_of_file) =
            (self.running(), |it: &Running| it.id().is_some_and(|id| id.file == file));
        let is_unsaved =
            running.iter().any(|it| is_of_file(it) && it.published.borrow().is_unsaved);
        ensure!(!is_unsaved, "{file} has changes that could not yet be saved");
        close(&mut running, is_of_file)?;
        change()
    }

    /// Saves every game. The error has those that could not be saved.
    pub(crate) fn close(&self) -> Result<()> {
        close(&mut self.running(), |_| true)
    }

    fn running(&self) -> MutexGuard<'_, Vec<Running>> {
        let mut running = self.0.lock().expect("no holder panics");
        running.retain(|it| !it.thread.is_finished());
        running
    }
}

fn close(running: &mut Vec<Running>, is_chosen: impl Fn(&Running) -> bool) -> Result<()> {
    let chosen = Vec::from_iter(running.extract_if(.., |it| is_chosen(it)));
    chosen.iter().for_each(|it| it.closing.request());
    let failures = chosen.into_iter().filter_map(|it| it.thread.join().ok()?.err());
    let unsaved = Vec::from_iter(failures.map(|cause| cause.to_string()));
    if unsaved.is_empty() { Ok(()) } else { Err(anyhow!(unsaved.join("\n"))) }
}

fn host(games: &Games, runs: &Runs, topic: &Topic) -> Result<Host> {
    let (mut opponent, mut file) = (PlayerSpec::load(BUILTIN)?, None);
    let session = match topic.id().map(|id| games.open(id)).transpose()? {
        Some((opened, tree)) => {
            let setup = setup_for(&tree, |id| runs.load(id).map(|named| opponent = named).is_ok());
            file = Some(opened);
            Session::new(tree, setup)
        }
        None => topic.session(|| read_progress(games.folder()))?,
    };
    let engines = Engines::new(session.tree().rules(), opponent, EngineSpec::builtin());
    let storage = Storage { owns_file: file.is_some(), file, folder: games.folder().to_owned() };
    Ok(Host::new(session, engines, storage))
}
