//! One tab's WebSocket: orders come in, and snapshots go out.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use serde_json::json;
use tokio::sync::Semaphore;
use tokio::time::{MissedTickBehavior, interval, sleep};

use crate::refusal::blocking;
use crate::table::Table;

const MAX_TABS: usize = 32;
const MAX_ORDER_BYTES: usize = 64 << 10;
/// A game stays open this long after its last tab has gone, so that a reload finds it as it was.
const LINGER: Duration = Duration::from_secs(2);
/// A tab that has not answered one ping by the time of the next has gone, as when a tunnel breaks.
const BETWEEN_PINGS: Duration = Duration::from_secs(15);

static TABS: Semaphore = Semaphore::const_new(MAX_TABS);

/// A page cannot read why a handshake failed, so a refusal is sent as the socket's one message.
pub(crate) fn connect(
    upgrade: WebSocketUpgrade,
    open: impl FnOnce() -> anyhow::Result<Arc<Table>> + Send + 'static,
) -> Response {
    let upgrade = upgrade.max_message_size(MAX_ORDER_BYTES).max_frame_size(MAX_ORDER_BYTES);
    upgrade.on_upgrade(async move |mut socket| {
        let reason = match TABS.try_acquire() {
            Err(_) => format!("{MAX_TABS} tabs are open already; close one"),
            Ok(place) => match blocking(open).await {
                Err(refusal) => refusal.1,
                Ok(table) => {
                    relay(socket, &table).await;
                    drop(place);
                    sleep(LINGER).await;
                    // Its file lacks the last changes, so a tab that comes back must find it here.
                    let _ = table.snapshots.clone().wait_for(|it| !it.is_unsaved).await;
                    return;
                }
            },
        };
        let _ = socket.send(Message::text(json!({ "error": reason }).to_string())).await;
    })
}

/// A slow tab skips snapshots, and is never sent an old one.
async fn relay(mut socket: WebSocket, table: &Table) -> Option<()> {
    let (mut snapshots, mut pings) = (table.snapshots.clone(), interval(BETWEEN_PINGS));
    let (mut sent_record, mut is_alive) = (Arc::<str>::from(""), true);
    pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
    snapshots.mark_changed();
    loop {
        tokio::select! {
            changed = snapshots.changed() => {
                changed.ok()?;
                let snapshot = snapshots.borrow_and_update().clone();
                let record = if Arc::ptr_eq(&snapshot.record, &sent_record) { "null" } else { &snapshot.record };
                let text = format!(r#"{{"state":{},"record":{record}}}"#, snapshot.state);
                sent_record = snapshot.record;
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
