//! The files in `pages/`, built in.

use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

use crate::refusal::Refusal;

macro_rules! files {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../pages/", $name)))),*] };
}

const FILES: &[(&str, &str)] = files! {
    "index.html" "icon.svg" "base.css" "board.css" "pages.css"
    "main.js" "api.js" "dom.js" "socket.js" "games.js"
    "play.js" "study.js" "editor.js" "learn.js" "puzzles.js" "train.js"
    "board/board.js" "board/column.js" "board/geometry.js" "board/image.js" "board/input.js"
    "board/marks.js" "board/motion.js"
    "game/page.js" "game/actions.js" "game/analysis.js" "game/moves.js" "game/prompt.js"
    "game/atlas.js" "game/review.js" "game/share.js"
};

pub(crate) async fn serve(uri: Uri) -> Result<Response, Refusal> {
    let name = Some(uri.path().trim_start_matches('/'))
        .filter(|name| !name.is_empty())
        .unwrap_or("index.html");
    let found = FILES.iter().find(|(own, _)| *own == name);
    let &(_, text) = found.ok_or(Refusal::new(StatusCode::NOT_FOUND, "There is no such page."))?;
    let kind = match name.rsplit('.').next() {
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        _ => "text/html",
    };
    Ok(([(header::CONTENT_TYPE, format!("{kind}; charset=utf-8"))], text).into_response())
}
