//! One tab's WebSocket: it names a topic, and then orders come in and snapshots go out.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use lasca_study::app::{About, Snapshot, Topic};
use serde_json::json;
use tokio::sync::Semaphore;
use tokio::time::{MissedTickBehavior, interval, sleep, timeout};

use crate::app::App;
use crate::refusal::blocking;
use crate::table::Table;

const MAX_TABS: usize = 32;
/// A game stays open this long after its last tab has gone, so that a reload finds it as it was.
const LINGER: Duration = Duration::from_secs(2);
/// A tab that has not answered one ping by the time of the next has gone, as when a tunnel breaks.
const BETWEEN_PINGS: Duration = Duration::from_secs(15);

static TABS: Semaphore = Semaphore::const_new(MAX_TABS);

/// A page cannot read why a handshake failed, so a refusal is sent as the socket's one message.
pub(crate) async fn connect(State(app): State<Arc<App>>, upgrade: WebSocketUpgrade) -> Response {
    let upgrade =
        upgrade.max_message_size(About::MAX_UPLOAD_BYTES).max_frame_size(About::MAX_UPLOAD_BYTES);
    upgrade.on_upgrade(async move |mut socket| {
        let reason = match TABS.try_acquire() {
            Err(_) => format!("{MAX_TABS} tabs are open already; close one"),
            Ok(place) => {
                let Ok(Some(Ok(first))) = timeout(BETWEEN_PINGS, socket.recv()).await else {
                    return;
                };
                let join = move || {
                    app.tables.join(
                        &app.games,
                        &app.runs,
                        serde_json::from_slice::<Topic>(&first.into_data())?,
                    )
                };
                match blocking(join).await {
                    Err(refusal) => refusal.1,
                    Ok(table) => {
                        relay(socket, &table).await;
                        drop(place);
                        return linger(&table).await;
                    }
                }
            }
        };
        let _ = socket.send(Message::text(json!({ "error": reason }).to_string())).await;
    })
}

async fn linger(table: &Table) {
    if table.published.borrow().id.is_some() {
        sleep(LINGER).await;
    }
    // Its file lacks the last changes, so a tab that comes back must find it here.
    let _ = table.published.clone().wait_for(|it| !it.is_unsaved).await;
}

/// A slow tab skips snapshots, and is never sent an old one.
async fn relay(mut socket: WebSocket, table: &Table) -> Option<()> {
    let (mut snapshots, mut pings) = (table.published.clone(), interval(BETWEEN_PINGS));
    let (mut sent, mut is_alive) = (Snapshot::default(), true);
    pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
    snapshots.mark_changed();
    loop {
        tokio::select! {
            changed = snapshots.changed() => {
                changed.ok()?;
                let snapshot = snapshots.borrow_and_update().snapshot.clone();
                let text = snapshot.message(&sent);
                sent = snapshot;
                socket.send(Message::text(text)).await.ok()?;
            }
            message = socket.recv() => {
                is_alive = true;
                if let Message::Text(text) = message?.ok()? {
                    // A full queue means that the keys are coming faster than anyone can follow.
                    let _ = table.orders.try_send(serde_json::from_str(&text).ok()?);
                }
            }
            _ = pings.tick() => {
                std::mem::take(&mut is_alive).then_some(())?;
                socket.send(Message::Ping(Default::default())).await.ok()?;
            }
        }
    }
}
