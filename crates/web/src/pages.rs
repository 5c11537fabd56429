//! The files in `pages/`, built in.

use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

use crate::refusal::Refusal;

#[derive(rust_embed::Embed)]
#[folder = "pages"]
struct Pages;

pub(crate) async fn serve(uri: Uri) -> Result<Response, Refusal> {
    let name = Some(uri.path().trim_start_matches('/')).filter(|name| !name.is_empty());
    let file = Pages::get(name.unwrap_or("index.html"));
    let file = file.ok_or(Refusal::new(StatusCode::NOT_FOUND, "There is no such page."))?;
    let kind = format!("{}; charset=utf-8", file.metadata.mimetype());
    Ok(([(header::CONTENT_TYPE, kind)], file.data).into_response())
}
