//! An open game: one session on a thread of its own, shared by every tab that shows it.

use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Mutex, Weak};
use std::thread;

use anyhow::{Result, ensure};
use lasca_host::{Host, Storage};
use lasca_study::{Engines, Level, Session, Setup};
use tokio::sync::watch;

use crate::folder::Folder;
use crate::games::GameId;
use crate::players::{BUILTIN, Players};
use crate::runner::{Order, Runner, Snapshot, Topic};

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
pub(crate) struct Tables(Mutex<Vec<Weak<Table>>>);

impl Tables {
    /// The game's table, which is set up if no tab has it open.
    pub(crate) fn join(
        &self,
        games: &Folder,
        players: &Players,
        id: &GameId,
    ) -> Result<Arc<Table>> {
        let mut open = self.0.lock().expect("no holder panics");
        open.retain(|table| {
            table.upgrade().is_some_and(|table| table.snapshots.has_changed().is_ok())
        });
        let is_wanted = |table: &Arc<Table>| table.snapshots.borrow().id.as_ref() == Some(id);
        if let Some(table) = open.iter().filter_map(Weak::upgrade).find(is_wanted) {
            return Ok(table);
        }
        ensure!(
            open.len() < MAX_OPEN_GAMES,
            "{MAX_OPEN_GAMES} games are open already; close a tab"
        );
        let (file, tree) = id.open(games)?;
        let mut setup = Setup::resuming(&tree);
        // A record can name anything as its engine, so only a player of the list is taken up.
        let opponent = players.searcher(&setup.opponent.name).unwrap_or_else(|_| {
            setup.opponent.name = BUILTIN.to_owned();
            players.builtin.clone()
        });
        setup.opponent.level.get_or_insert(Level::MEDIUM);
        setup.analysis_nodes = Some(ANALYSIS_NODES);
        let engines = Engines::new(tree.rules(), opponent.opponent(), players.builtin.clone());
        let storage = Storage { file: Some(file), owns_file: true, folder: games.0.clone() };
        let table = Table::start(
            Host::new(Session::new(tree, setup), engines, storage),
            Topic::Game(id.clone()),
        );
        open.push(Arc::downgrade(&table));
        Ok(table)
    }
}

impl Table {
    /// A table for one tab, whose game is not saved.
    pub(crate) fn private(
        games: &Folder,
        players: &Players,
        session: Session,
        topic: Topic,
    ) -> Arc<Self> {
        let (rules, builtin) = (session.tree().rules(), &players.builtin);
        let engines = Engines::new(rules, builtin.clone().opponent(), builtin.clone());
        let storage = Storage { file: None, owns_file: false, folder: games.0.clone() };
        Self::start(Host::new(session, engines, storage), topic)
    }

    fn start(host: Host, topic: Topic) -> Arc<Self> {
        let ((orders, inbox), (publisher, snapshots)) =
            (mpsc::sync_channel(64), watch::channel(Snapshot::default()));
        let runner = Runner::new(host, topic, publisher);
        thread::spawn(move || runner.run(&inbox));
        Arc::new(Self { orders, snapshots })
    }
}
