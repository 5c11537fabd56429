//! Everything under `/api/`.

use std::sync::Arc;

use anyhow::Context;
use axum::body::Bytes;
use axum::extract::ws::WebSocketUpgrade;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use lasca_host::Progress;
use lasca_players::Level;
use lasca_report::{Axis, Report};
use lasca_rules::{GameTree, Position, Square, Variant};
use lasca_run::Run;
use lasca_study::view::Board;
use lasca_study::{LESSONS, Puzzle, Session, Setup};
use serde_json::{Value, json};

use crate::app::App;
use crate::games::{self, NewGame};
use crate::live;
use crate::refusal::{Refusal, blocking};
use crate::runner::Topic;
use crate::table::Table;
use crate::wire::{About, GameId, LevelName};

const MAX_UPLOAD_BYTES: usize = 2 << 20;
const SELF_PLAY_GAMES: usize = 12;

type Shared = State<Arc<App>>;
type Reply = Result<Json<Value>, Refusal>;

pub(crate) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/api/about", get(about))
        .route("/api/players", get(players))
        .route("/api/positions", post(read_position))
        .route("/api/games", get(list_games).post(create_game))
        .route("/api/games/{file}", get(list_file))
        .route("/api/uploads/{rules}", post(upload))
        .route("/api/games/{file}/{number}", get(join_game))
        .route("/api/lessons/{number}", get(join_lesson))
        .route("/api/puzzles", get(list_puzzles))
        .route("/api/puzzles/{number}", get(join_puzzle))
        .route("/api/runs", get(list_runs))
        .route("/api/runs/{name}", get(report))
        .route("/api/runs/{name}/games", get(self_play_games))
        .layer(DefaultBodyLimit::max(MAX_UPLOAD_BYTES))
}

async fn about(State(app): Shared) -> Json<About> {
    Json(About {
        squares: Square::all().collect(),
        levels: Level::all().map(|it| LevelName { number: it.number(), name: it.name() }).collect(),
        lessons: LESSONS.to_vec(),
        games_folder: app.games.0.display().to_string(),
        runs_folder: app.players.runs.0.display().to_string(),
        max_upload_bytes: MAX_UPLOAD_BYTES,
    })
}

async fn players(State(app): Shared) -> Reply {
    blocking(move || Ok(Json(json!({ "players": app.players.list() })))).await
}

async fn read_position(Json(text): Json<String>) -> Reply {
    let position: Position = text.parse()?;
    Ok(Json(
        json!({ "board": Board(position), "mover": position.mover(), "text": position.to_string() }),
    ))
}

async fn list_games(State(app): Shared) -> Reply {
    blocking(move || Ok(Json(json!({ "games": games::list(&app.games) })))).await
}

async fn create_game(State(app): Shared, Json(game): Json<NewGame>) -> Reply {
    blocking(move || Ok(Json(json!(game.create(&app.games, &app.players)?)))).await
}

async fn list_file(State(app): Shared, Path(file): Path<String>) -> Reply {
    blocking(move || Ok(Json(json!({ "games": games::list_file(&app.games, &file)? })))).await
}

/// A file comes as its bytes, so that it is decoded as one on the disk is.
async fn upload(app: Shared, Path(rules): Path<Variant>, file: Bytes) -> Reply {
    let text = blocking(move || Ok(lasca_store::decode(&file)?)).await?;
    create_game(app, Json(NewGame::Study { text, rules })).await
}

async fn join_game(
    State(app): Shared,
    Path(id): Path<GameId>,
    upgrade: WebSocketUpgrade,
) -> Response {
    live::connect(upgrade, move || app.tables.join(&app.games, &app.players, &id))
}

async fn join_lesson(
    State(app): Shared,
    Path(number): Path<usize>,
    upgrade: WebSocketUpgrade,
) -> Response {
    live::connect(upgrade, move || {
        let lesson = LESSONS.get(number.wrapping_sub(1)).context("there is no such lesson")?;
        let session = Session::new(lesson.tree(), Setup::default());
        Table::private(&app.games, session, Topic::Lesson(lesson))
    })
}

async fn list_puzzles(State(app): Shared) -> Reply {
    blocking(move || {
        let progress = Progress::read(&app.games.0)?;
        let describe = |(number, puzzle): (usize, &Puzzle)| {
            json!({
                "number": number,
                "difficulty": puzzle.difficulty(),
                "themes": puzzle.themes(),
                "credit": progress.credit(puzzle.position()),
            })
        };
        Ok(Json(json!({ "puzzles": Vec::from_iter((1..).zip(Puzzle::builtin()).map(describe)) })))
    })
    .await
}

async fn join_puzzle(
    State(app): Shared,
    Path(number): Path<usize>,
    upgrade: WebSocketUpgrade,
) -> Response {
    live::connect(upgrade, move || {
        let puzzle =
            Puzzle::builtin().get(number.wrapping_sub(1)).context("there is no such puzzle")?;
        let session = Session::on_puzzles(vec![puzzle.clone()], Setup::default());
        Table::private(&app.games, session, Topic::Puzzle)
    })
}

async fn list_runs(State(app): Shared) -> Reply {
    blocking(move || Ok(Json(json!({ "runs": app.players.summaries() })))).await
}

async fn report(State(app): Shared, Path(name): Path<String>) -> Reply {
    blocking(move || {
        let report = Report::read(&[app.players.runs.entry(&name)?], Axis::Time)?;
        Ok(Json(json!({ "summary": app.players.summary(&name)?, "report": { "figures": report.figures } })))
    })
    .await
}

async fn self_play_games(State(app): Shared, Path(name): Path<String>) -> Reply {
    let with_text =
        |tree: &GameTree| json!({ "about": games::describe(tree), "text": tree.to_string() });
    blocking(move || {
        let games = Run::open(&app.players.runs.entry(&name)?)?.games()?.flatten();
        let trees = Vec::from_iter(games.take(SELF_PLAY_GAMES).map(|game| game.record()));
        Ok(Json(json!({ "games": trees.iter().map(with_text).collect::<Vec<_>>() })))
    })
    .await
}
