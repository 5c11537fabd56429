//! Everything under `/api/`.

use std::sync::Arc;

use anyhow::{Result, ensure};
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::routing::{get, post};
use axum::{Json, Router};
use lasca_host::read_progress;
use lasca_report::{Axis, Dashboard};
use lasca_rules::{Position, Variant};
use lasca_study::app::{About, GameId, ListedGame, NewGame, PositionView, PuzzleList};
use serde::Serialize;
use serde_json::{Value, json};

use crate::app::App;
use crate::live;
use crate::refusal::{Refusal, blocking};

const MAX_OVERLAID_RUNS: usize = 64;

type Shared = State<Arc<App>>;
type Reply = Result<Json<Value>, Refusal>;

pub(crate) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/api/about", get(about))
        .route("/api/players", get(|app| answer(app, |app| Ok(app.runs.opponents()))))
        .route("/api/positions", post(read_position))
        .route("/api/table", get(live::connect))
        .route("/api/games", get(|app| answer(app, |app| Ok(app.games.list()))).post(create_game))
        .route("/api/games/{file}", get(list_file))
        .route("/api/uploads/{rules}", post(upload))
        .route("/api/rename", post(rename))
        .route("/api/delete", post(delete))
        .route("/api/restore", post(restore))
        .route("/api/puzzles", get(puzzles))
        .route("/api/runs", get(|app| answer(app, |app| Ok(app.runs.list()))))
        .route("/api/runs/{name}/games", get(self_play_games))
        .route("/api/dashboard", post(dashboard))
        .layer(DefaultBodyLimit::max(About::MAX_UPLOAD_BYTES))
}

async fn answer<T: Serialize>(
    State(app): Shared,
    work: impl FnOnce(&App) -> Result<T> + Send + 'static,
) -> Reply {
    blocking(move || Ok(Json(json!(work(&app)?)))).await
}

async fn about(State(app): Shared) -> Json<About> {
    let place = format!("They are ordinary records in {}", app.games.folder().display());
    Json(About::new(place, Some(app.runs.0.0.display().to_string())))
}

async fn read_position(Json(text): Json<String>) -> Result<Json<PositionView>, Refusal> {
    Ok(Json(text.parse::<Position>()?.into()))
}

async fn create_game(app: Shared, Json(game): Json<NewGame>) -> Reply {
    answer(app, |app| {
        if let NewGame::Play { player, .. } = &game {
            app.runs.load(player)?;
        }
        app.games.create(game)
    })
    .await
}

async fn list_file(app: Shared, Path(file): Path<String>) -> Reply {
    answer(app, move |app| app.games.list_file(&file, ListedGame::MOST_OF_A_FILE)).await
}

/// A file comes as its bytes, so that it is decoded as one on the disk is.
async fn upload(app: Shared, Path(rules): Path<Variant>, file: Bytes) -> Reply {
    answer(app, move |app| {
        app.games.create(NewGame::Study { text: lasca_store::decode(&file)?, rules })
    })
    .await
}

async fn rename(app: Shared, Json((id, name)): Json<(GameId, String)>) -> Reply {
    answer(app, move |app| app.tables.with_file_closed(&id.file, || app.games.rename(&id, &name)))
        .await
}

async fn delete(app: Shared, Json(file): Json<String>) -> Reply {
    answer(app, move |app| app.tables.with_file_closed(&file, || app.games.delete(&file))).await
}

async fn restore(app: Shared, Json(file): Json<String>) -> Reply {
    answer(app, move |app| app.games.restore(&file)).await
}

async fn puzzles(app: Shared) -> Reply {
    answer(app, |app| Ok(PuzzleList::new(&read_progress(app.games.folder())?))).await
}

async fn self_play_games(app: Shared, Path(name): Path<String>) -> Reply {
    answer(app, move |app| app.runs.self_play_games(&name)).await
}

/// Each of the runs, and their charts.
async fn dashboard(app: Shared, Json((names, axis)): Json<(Vec<String>, Axis)>) -> Reply {
    answer(app, move |app| {
        ensure!(
            names.len() <= MAX_OVERLAID_RUNS,
            "at most {MAX_OVERLAID_RUNS} runs can be laid over each other"
        );
        let paths = names.iter().map(|name| app.runs.path(name)).collect::<Result<Vec<_>>>()?;
        let runs = Vec::from_iter(names.iter().map(|name| app.runs.describe(name)));
        Ok((runs, Dashboard::read(&paths, axis)?))
    })
    .await
}
