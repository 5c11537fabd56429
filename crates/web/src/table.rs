//! An open game: one session on a thread of its own, shared by every tab that shows it.

use std::mem;
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Mutex, Weak};
use std::thread::{self, JoinHandle};

use anyhow::{Result, ensure};
use lasca_host::{Host, Storage};
use lasca_players::{EngineSpec, Level, PlayerSpec};
use lasca_search::Stop;
use lasca_study::{Engines, Session, Setup};
use tokio::sync::watch;

use crate::folder::Folder;
use crate::players::{BUILTIN, Players};
use crate::runner::{Order, Runner, Snapshot, Topic};
use crate::wire::GameId;

/// Each has a table of 32 MB, and at most four searches at a time.
const MAX_OPEN_GAMES: usize = 12;
/// A second or two of search.
const ANALYSIS_NODES: u64 = 4_000_000;

/// Dropping the last handle ends the game's thread and its searches.
pub(crate) struct Table {
    pub orders: SyncSender<Order>,
    pub snapshots: watch::Receiver<Snapshot>,
}

#[derive(Default)]
pub(crate) struct Tables {
    /// Each game whose thread has not ended. That outlives its table until the game is saved.
    running: Mutex<Vec<(Weak<Table>, GameThread)>>,
    closing: Stop,
}

type GameThread = JoinHandle<Result<()>>;

impl Tables {
    /// The game's table, which is set up if no tab has it open.
    pub(crate) fn join(
        &self,
        games: &Folder,
        players: &Players,
        id: &GameId,
    ) -> Result<Arc<Table>> {
        let mut running = self.running.lock().expect("no holder panics");
        running.retain(|(_, thread)| !thread.is_finished());
        let open = Vec::from_iter(running.iter().filter_map(|(table, _)| table.upgrade()));
        if let Some(table) = open.iter().find(|it| it.snapshots.borrow().id.as_ref() == Some(id)) {
            return Ok(table.clone());
        }
        ensure!(
            open.len() < MAX_OPEN_GAMES,
            "{MAX_OPEN_GAMES} games are open already; close a tab"
        );
        let (file, tree) = id.open(games)?;
        let mut setup = Setup::resuming(&tree);
        // A record can name anything as its engine, so only a player of the list is taken up.
        let opponent = players.load(&setup.opponent.name).or_else(|_| {
            setup.opponent.name = BUILTIN.to_owned();
            players.load(BUILTIN)
        })?;
        setup.opponent.level.get_or_insert(Level::MEDIUM);
        setup.analysis_nodes = Some(ANALYSIS_NODES);
        let engines = Engines::new(tree.rules(), opponent, EngineSpec::builtin());
        let storage = Storage { file: Some(file), owns_file: true, folder: games.0.clone() };
        let host = Host::new(Session::new(tree, setup), engines, storage);
        let (table, thread) = Table::start(host, Topic::Game(id.clone()), self.closing.clone());
        running.push((Arc::downgrade(&table), thread));
        Ok(table)
    }

    /// Waits for every game to be saved, once no tab is left. The error has those that were not.
    pub(crate) fn close(&self) -> Result<()> {
        self.closing.request();
        let running = mem::take(&mut *self.running.lock().expect("no holder panics"));
        let failures = running.into_iter().filter_map(|(_, thread)| thread.join().ok()?.err());
        let unsaved = Vec::from_iter(failures.map(|cause| cause.to_string()));
        ensure!(unsaved.is_empty(), "{}", unsaved.join("\n"));
        Ok(())
    }
}

impl Table {
    /// A table for one tab, whose game is not saved.
    pub(crate) fn private(games: &Folder, session: Session, topic: Topic) -> Result<Arc<Self>> {
        let opponent = PlayerSpec::load(BUILTIN)?.at_level(Some(Level::MEDIUM));
        let engines = Engines::new(session.tree().rules(), opponent, EngineSpec::builtin());
        let storage = Storage { file: None, owns_file: false, folder: games.0.clone() };
        Ok(Self::start(Host::new(session, engines, storage), topic, Stop::default()).0)
    }

    fn start(host: Host, topic: Topic, closing: Stop) -> (Arc<Self>, GameThread) {
        let ((orders, inbox), (publisher, snapshots)) =
            (mpsc::sync_channel(64), watch::channel(Snapshot::default()));
        let runner = Runner::new(host, topic, publisher);
        (Arc::new(Self { orders, snapshots }), thread::spawn(move || runner.run(&inbox, &closing)))
    }
}
