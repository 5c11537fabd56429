//! The browser app: an HTTP server on loopback, and the pages that it has built in.
//!
//! The pages draw `lasca_study`'s view and send its commands over a WebSocket.

mod api;
mod app;
mod folder;
mod games;
mod guard;
mod live;
mod pages;
mod refusal;
mod runner;
mod runs;
mod table;
mod wire;

use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::middleware;
use axum::serve::ListenerExt;
use lasca_search::Stop;

use app::App;
use folder::Folder;
use games::Games;
use guard::Token;
use runs::Runs;
use table::Tables;
pub use wire::typescript;

const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

/// A server that has its port, and so can be connected to, but is not yet answering.
pub struct Server {
    listener: TcpListener,
    app: Arc<App>,
}

impl Server {
    /// Listens on a port of the loopback address, or with 0 on a free one.
    ///
    /// `games` is the folder of records, which is made when the first game is. `runs` is only read.
    pub fn bind(port: u16, games: &Path, runs: &Path) -> std::io::Result<Self> {
        let (games, runs) = (Games(Folder(games.to_owned())), Runs(Folder(runs.to_owned())));
        let app = App { token: Token::random(), games, runs, tables: Tables::default() };
        Ok(Self { listener: TcpListener::bind((Ipv4Addr::LOCALHOST, port))?, app: Arc::new(app) })
    }

    /// The address to open, with the token.
    pub fn address(&self) -> Result<String> {
        Ok(format!("http://{}/?token={}", self.listener.local_addr()?, self.app.token))
    }

    /// Answers requests until `stop` is requested. It then saves every open game, and fails with the
    /// text of any that it cannot.
    pub fn run(self, stop: &Stop) -> Result<()> {
        let routes = api::routes()
            .fallback(pages::serve)
            .layer(middleware::from_fn_with_state(self.app.token.clone(), guard::check))
            .with_state(self.app.clone());
        self.listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let served = runtime.block_on(async {
            // Nagle's algorithm would hold a view back until the last one is acknowledged.
            let listener = tokio::net::TcpListener::from_std(self.listener)?
                .tap_io(|it| drop(it.set_nodelay(true)));
            let stopped = async {
                while !stop.is_requested() {
                    tokio::time::sleep(BETWEEN_LOOKS).await;
                }
            };
            tokio::select! {
                served = axum::serve(listener, routes).into_future() => served,
                () = stopped => Ok(()),
            }
        });
        runtime.shutdown_timeout(Duration::from_secs(1));
        self.app.tables.close().and(served.context("the server failed"))
    }
}
